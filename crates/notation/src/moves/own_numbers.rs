//! Plays of the dice in the numbers of the player who makes them, like `25/22 6/0`.

use houserules_engine::{Game, Next, Piece};
use houserules_rules::{PlaceId, PlayerId, Rules};

use crate::course::Course;
use crate::names;
use crate::text::Text;

/// The text with its points as the board names them. `None` in a game whose players have no numbers of their own.
pub(super) fn to_board(game: &dyn Game, text: &str) -> Option<String> {
    let (rules, course) = (game.rules(), Course::of(game.rules(), decider(game))?);
    let name = |number: i32| Some(rules.board.name(course.place(number as usize)?).to_owned());
    Some(renumber(text, joiners(game), name))
}

/// The reverse, for a text that was written here.
pub(super) fn from_board(rules: &Rules, player: PlayerId, text: &str) -> Option<String> {
    let course = Course::against_the_numbers(rules, player)?;
    Some(renumber(text, "/", |number| Some(course.number(rules.board.numbered(number)?)?.to_string())))
}

/// Whether the text's first step leads onward from one of the player's pieces by the board's numbers. Such a text means
/// those numbers even if it is illegal, and must not turn into another move.
pub(super) fn suits_the_board(game: &dyn Game, text: &str) -> bool {
    let (rules, owner, text) = (game.rules(), decider(game), Text::new(text));
    let first = points(&text, joiners(game)).next();
    let step = first.zip(Course::of(rules, owner)).and_then(|((number, _, end), course)| {
        let (from, (_, at)) = (rules.board.numbered(number)?, text.one_of(end, joiners(game))?);
        let to: PlaceId = rules.board.numbered(text.number(at)?.0)?;
        let is_held = names::kind_ids(rules).any(|kind| game.count(from, Piece { owner, kind }) > 0);
        Some(is_held && course.number(to)? < course.number(from)?)
    });
    step == Some(true)
}

fn decider(game: &dyn Game) -> PlayerId {
    if let Next::Choose(player) = game.next() { player } else { game.mover() }
}

/// Before the throw, `6-5` gives the dice.
fn joiners(game: &dyn Game) -> &'static str {
    if game.dice().is_empty() { "/" } else { "/-" }
}

/// Each number that stands beside a joiner, with its start and end.
fn points<'a>(text: &'a Text, joiners: &'a str) -> impl Iterator<Item = (i32, usize, usize)> + 'a {
    let is_digit = |at: usize| text.get(at).is_some_and(|sign| sign.is_ascii_digit());
    let starts = (0..text.len()).filter(move |&at| is_digit(at) && (at == 0 || !is_digit(at - 1)));
    starts.filter_map(move |start| {
        let (number, end) = text.number(start)?;
        let before = (0..start).rev().filter_map(|at| text.get(at)).find(|&sign| sign != ' ');
        let is_joined = before.is_some_and(|sign| joiners.contains(sign)) || text.one_of(end, joiners).is_some();
        is_joined.then_some((number, start, end))
    })
}

fn renumber(text: &str, joiners: &str, rename: impl Fn(i32) -> Option<String>) -> String {
    let (text, mut out, mut done) = (Text::new(text), String::new(), 0);
    for (number, start, end) in points(&text, joiners) {
        if let Some(name) = rename(number) {
            out.extend([text.between(done, start), name]);
            done = end;
        }
    }
    out + &text.between(done, text.len())
}
