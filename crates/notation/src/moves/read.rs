//! Plays a move as it was typed.

use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Next, Rng};
use houserules_rules::{Choice, Exit, ExitWord, Node, Rules, Shape, Stmt};

use super::error::{Illegal, MoveError};
use super::search::{Failure, Reach, Reading, Search};
use super::{own_numbers, relative, turn, write};
use crate::names;
use crate::text::{Text, alike, quotable};

/// Plays one move as typed: a whole turn or a part of one, or several of those with `;` between them. A bare `roll`
/// throws with `rng`. The result is empty for a `stop` that follows a turn which had stopped by itself.
///
/// # Errors
/// The game is then as it was.
pub fn play_text(game: &mut dyn Game, text: &str, mut rng: Option<&mut Rng>) -> Result<Vec<Action>, MoveError> {
    let mut played = Vec::new();
    let mut parts = text.split(';').filter(|part| !part.trim().is_empty()).peekable();
    parts.peek().ok_or(MoveError::Empty)?;
    for part in parts {
        match play(game, part, Reach::Any, rng.as_deref_mut()) {
            Ok(actions) => played.extend(actions),
            Err(mut error) => {
                turn::take_back(game, played.len());
                if let MoveError::Illegal(illegal) = &mut error {
                    illegal.played.splice(..0, played);
                }
                return Err(error);
            }
        }
    }
    Ok(played)
}

/// Plays one move of a record. Unlike [`play_text`] it takes the text for a whole turn wherever it can be one, and adds
/// the `stop` that such a turn needs.
///
/// # Errors
/// The game is then as it was.
pub fn play_turn(game: &mut dyn Game, text: &str) -> Result<Vec<Action>, MoveError> {
    play(game, text, Reach::WholeTurn, None)
}

/// As [`play_turn`], for a text that is known to count the points from its player's side.
///
/// # Errors
/// The game is then as it was.
pub fn play_as_player(game: &mut dyn Game, text: &str) -> Result<Vec<Action>, MoveError> {
    is_going_on(game, text)?;
    let on_board = own_numbers::to_board(game, text);
    let Reading { actions, .. } = read_parts(game, on_board.as_deref().unwrap_or(text), text, Reach::WholeTurn)?;
    actions.iter().for_each(|&action| game.apply(action));
    Ok(actions)
}

/// The first decision in a text and the rest of that text, for a game with secrets. The answer follows from the legal
/// decisions alone, and the game is left as it was. A throw goes with the choice to throw, and a shuffle is read whole.
///
/// # Errors
/// If the text does not begin with a legal decision.
pub fn read_decision<'a>(game: &mut dyn Game, text: &'a str) -> Result<(Vec<Action>, &'a str), MoveError> {
    /// In bytes.
    const LONGEST: usize = 60;
    let first = &text[..text.find(';').unwrap_or(text.len())];
    let (reading, end) = match read(game, first, Reach::Blind) {
        Err(MoveError::Illegal(illegal)) if illegal.turn_over => {
            let ends = (1..first.len().min(LONGEST)).rev().filter(|&end| first.is_char_boundary(end));
            let mut ends = ends.filter(|&end| !first[end..].starts_with(|sign: char| sign.is_ascii_digit()));
            let found = ends.find_map(|end| Some((read(game, &first[..end], Reach::Blind).ok()?, end)));
            found.ok_or(MoveError::Unreadable { text: illegal.text })?
        }
        Err(_) if first.trim().is_empty() => return Err(MoveError::Empty),
        reading => (reading?, first.len()),
    };
    if reading.actions.is_empty() {
        return Err(MoveError::DiceNotGiven);
    }
    Ok((reading.actions, text[end..].trim_start_matches([' ', ',', '-', ';'])))
}

fn play(game: &mut dyn Game, text: &str, reach: Reach, rng: Option<&mut Rng>) -> Result<Vec<Action>, MoveError> {
    let Reading { mut actions, throw_open, .. } = match read(game, text, reach) {
        Err(_) if alike(text.trim(), "stop") && stopped_by_itself(game) => return Ok(Vec::new()),
        Err(_) if alike(text.trim(), "pass") && left_a_die(game) => return Ok(Vec::new()),
        reading => reading?,
    };
    actions.iter().for_each(|&action| game.apply(action));
    match rng {
        Some(rng) if throw_open => {
            while let Some(outcome) = game.random_action(rng) {
                game.apply(outcome);
                actions.push(outcome);
                if !outcome.is_shuffle(game.rules()) || !turn::is_shuffling(game) {
                    break;
                }
            }
        }
        None if actions.is_empty() => return Err(MoveError::DiceNotGiven),
        _ => {}
    }
    Ok(actions)
}

fn is_going_on(game: &dyn Game, typed: &str) -> Result<(), MoveError> {
    match (game.next(), game.fault()) {
        (Next::Over(_), _) => Err(MoveError::GameOver { text: quotable(typed) }),
        (_, Some(fault)) => Err(MoveError::Broken(fault)),
        _ => Ok(()),
    }
}

/// Other numberings of the board are tried only where its own gives no move. Leaves the game as it was.
pub(super) fn read(game: &mut dyn Game, typed: &str, reach: Reach) -> Result<Reading, MoveError> {
    is_going_on(game, typed)?;
    let text = without_move_number(typed);
    read_parts(game, text, typed, reach).or_else(|error| {
        if !matches!(error, MoveError::Illegal(_) | MoveError::NoSuchPlace { .. } | MoveError::Unreadable { .. }) {
            return Err(error);
        }
        if let Some(coordinates) = relative::translate(game, text) {
            return read_parts(game, &coordinates?, typed, reach);
        }
        match own_numbers::to_board(game, text).filter(|on_board| on_board != text.trim()) {
            Some(on_board) if !own_numbers::suits_the_board(game, text) => {
                let is_meant = own_numbers::suits_the_board(game, &on_board) || !matches!(error, MoveError::Illegal(_));
                read_parts(game, &on_board, typed, reach).map_err(|own| if is_meant { own } else { error })
            }
            _ => Err(error),
        }
    })
}

/// A play of the dice may have a `pass` for each die that is left over.
fn read_parts(game: &mut dyn Game, text: &str, typed: &str, reach: Reach) -> Result<Reading, MoveError> {
    read_in_any_order(game, text, typed, reach).or_else(|error| {
        let (passes, played): (Vec<&str>, Vec<&str>) = text.split_whitespace().partition(|word| alike(word, "pass"));
        if passes.is_empty() || reach == Reach::Blind {
            return Err(error);
        }
        let played = if played.is_empty() { "pass".to_owned() } else { played.join(" ") };
        let reading = read_in_any_order(game, &played, typed, Reach::WholeTurn).ok().filter(|reading| {
            let Some((&last, earlier)) = reading.actions.split_last() else { return false };
            earlier.iter().for_each(|&action| game.apply(action));
            let has_dice_left = game.dice().len() >= passes.len() + usize::from(last != Action::Pass);
            let ends = turn::apply(game, last);
            turn::take_back(game, reading.actions.len());
            has_dice_left && ends
        });
        reading.ok_or(error)
    })
}

fn read_in_any_order(game: &mut dyn Game, text: &str, typed: &str, reach: Reach) -> Result<Reading, MoveError> {
    let written_out = super::usi::respelled(game, text).or_else(|| write_out_repeats(text));
    let text = written_out.as_deref().unwrap_or(text);
    read_in_order(game, text, typed, reach).or_else(|error| {
        // Players list the parts of a throw from the highest point down, whichever must be played first.
        let parts: Vec<&str> = text.split_whitespace().collect();
        let free_order = matches!(error, MoveError::Illegal(_)) && parts.len() <= 4 && !game.dice().is_empty();
        let orders = if free_order { permutations(&parts) } else { Vec::new() };
        orders.iter().skip(1).find_map(|order| read_in_order(game, order, typed, reach).ok()).ok_or(error)
    })
}

fn read_in_order(game: &mut dyn Game, text: &str, typed: &str, reach: Reach) -> Result<Reading, MoveError> {
    let (rules, text) = (Arc::clone(game.rules()), Text::new(text));
    let Search { mut readings, failure, bad_throw, gave_up, .. } = Search::run(game, &rules, &text, reach);
    if let Some(fault) = game.fault() {
        return Err(MoveError::Broken(fault));
    }
    if gave_up {
        return Err(MoveError::TooVague { text: quotable(typed) });
    }
    // Sorting puts the smaller die first, and makes the choice the same on every engine.
    readings.sort_by(|one, other| one.actions.cmp(&other.actions));
    let mut distinct: Vec<Reading> = Vec::new();
    for reading in readings {
        let same = |kept: &Reading| kept.outcome == reading.outcome || same_but_for_dice(&rules, kept, &reading);
        if distinct.len() < 8 && !distinct.iter().any(same) {
            distinct.push(reading);
        }
    }
    if distinct.len() > 1 {
        let readings = distinct.iter().map(|reading| write::in_full(game, &reading.actions)).collect();
        return Err(MoveError::Ambiguous { text: quotable(typed), readings });
    }
    distinct.pop().ok_or_else(|| bad_throw.unwrap_or_else(|| explain(&rules, &text, typed, failure)))
}

fn same_but_for_dice(rules: &Rules, one: &Reading, other: &Reading) -> bool {
    let without_dice = |action: &Action| match *action {
        Action::Move(made) => {
            let choices = rules.sides.iter().flat_map(|side| &side.moves[made.rule.index()].choices);
            let mut dice = choices.peekable();
            let by_dice = dice.peek().is_some() && dice.all(|choice| *choice == Choice::Die);
            Action::Move(if by_dice {
                Move { to: made.to, from: made.from, ..Move::of(Default::default()) }
            } else {
                made
            })
        }
        other => other,
    };
    one.actions.iter().map(without_dice).eq(other.actions.iter().map(without_dice))
}

fn explain(rules: &Rules, text: &Text, typed: &str, failure: Option<Failure>) -> MoveError {
    let typed = quotable(typed);
    let understood =
        failure.as_ref().is_some_and(|failure| super::phrases::skip_remarks(text, failure.end) == text.len());
    match (failure, missing_place(rules, text).filter(|_| !understood)) {
        (_, Some(place)) => MoveError::NoSuchPlace { text: typed, place },
        (Some(Failure { start, end, played, wish, turn_over, must_throw, .. }), None) => {
            let refused = quotable(&text.between(start, end));
            MoveError::Illegal(Box::new(Illegal { text: typed, played, refused, wish, turn_over, must_throw }))
        }
        (None, None) => MoveError::Unreadable { text: typed },
    }
}

/// The first thing in the text that has the shape of a place's name and is none.
fn missing_place(rules: &Rules, text: &Text) -> Option<String> {
    let board = &rules.board;
    let is_digit = |at: usize| text.get(at).is_some_and(|sign| sign.is_ascii_digit());
    let mut numbers = (0..text.len()).filter(|&at| is_digit(at) && (at == 0 || !is_digit(at - 1)));
    numbers.find_map(|at| {
        let end = text.number(at)?.1;
        let letter = at.checked_sub(1).and_then(|before| text.get(before)).filter(|sign| sign.is_alphabetic());
        let start = match (board.shape, letter) {
            (Shape::Grid { .. }, Some(letter)) if letter != 'x' && !text.typed(at - 1).is_uppercase() => at - 1,
            (Shape::Grid { .. } | Shape::Track, None) if text.one_of(end, "-x:/").is_some() => at,
            (Shape::Grid { .. } | Shape::Track, _) if at > 0 && text.one_of(at - 1, "-x:/").is_some() => at,
            _ => return None,
        };
        let name = text.between(start, end);
        (name != "0" && names::place_named(board, &name).is_none()).then(|| quotable(&name))
    })
}

/// A move that is copied from a book comes with its number, as in `12. e4` or `12... e5`.
fn without_move_number(text: &str) -> &str {
    const DOTS: [char; 2] = ['.', '…'];
    let rest = text.trim_start().trim_start_matches(|sign: char| sign.is_ascii_digit());
    let unnumbered = rest.trim_start_matches(DOTS);
    if rest.starts_with(DOTS) && !unnumbered.trim().is_empty() { unnumbered } else { text }
}

/// `8/5(2)` becomes `8/5 8/5`. `None` if nothing is repeated.
fn write_out_repeats(text: &str) -> Option<String> {
    const MOST: usize = 16;
    let (before, rest) = text.split_once('(')?;
    let mut out = before.to_owned();
    for part in rest.split('(') {
        let repeat = part.split_once(')').and_then(|(times, after)| Some((times.trim().parse().ok()?, after)));
        match (repeat, out.split_whitespace().next_back()) {
            (Some((times @ 1..=MOST, after)), Some(word)) if word.len() < 64 => {
                out = format!("{}{}{after}", out.trim_end(), format!(" {word}").repeat(times - 1));
            }
            _ => out.extend(["(", part]),
        }
    }
    Some(out)
}

/// The given order first.
fn permutations(parts: &[&str]) -> Vec<String> {
    if parts.len() < 2 {
        return vec![parts.concat()];
    }
    let starting_with = |first: usize| {
        let others = [&parts[..first], &parts[first + 1..]].concat();
        permutations(&others).into_iter().map(move |rest| format!("{} {rest}", parts[first]))
    };
    (0..parts.len()).flat_map(starting_with).collect()
}

/// Whether a turn has just ended with a die that could not be played.
fn left_a_die(game: &dyn Game) -> bool {
    let mut before = game.fork();
    !game.turn_begun() && before.undo() && before.dice().len() > 1 && stopped_by_itself(game)
}

/// Whether a move has just ended its turn, in a game whose turns the player usually has to stop.
fn stopped_by_itself(game: &dyn Game) -> bool {
    let optional_stop = Some(Exit { word: ExitWord::Stop, optional: true });
    if game.turn_begun()
        || !game.rules().contains(|node| matches!(node, Node::Stmt(Stmt::Move { exit, .. }) if *exit == optional_stop))
    {
        return false;
    }
    let (mut before, mut legal) = (game.fork(), Vec::new());
    if before.undo() {
        before.actions(&mut legal);
    }
    legal.into_iter().filter(|action| matches!(action, Action::Move(_))).any(|action| {
        before.apply(action);
        let leads_here = before.hash() == game.hash();
        before.undo();
        leads_here
    })
}
