//! Writes moves the way that `moves` lists them.

use std::fmt::Write as _;
use std::sync::Arc;

use houserules_engine::{Action, Dice, Game, Move, Next};
use houserules_rules::{Choice, PlaceId, Rules};

use super::description::Manner;
use super::search::{Reach, moves};
use super::template::{self, Part};
use super::{drops, own_numbers, read, turn};
use crate::names;

/// Writes legal actions that start from the game's present state, and leaves the game as it was. Turns are joined by
/// `; `. The text reads back to the same position.
pub fn write_actions(game: &mut dyn Game, actions: &[Action]) -> String {
    write_turns(game, actions, |_, _, text| text)
}

/// As [`write_actions`], with the points of a tables game as the player of each turn counts them.
pub fn write_as_player(game: &mut dyn Game, actions: &[Action]) -> String {
    write_turns(game, actions, |game, turn, text| {
        let Some(own) = own_numbers::from_board(game.rules(), game.mover(), &text) else { return text };
        let outcome = turn::outcome(game, turn);
        if read::read(game, &own, Reach::Any).is_ok_and(|reading| reading.outcome == outcome) { own } else { text }
    })
}

/// A move as those write it who see it made, and know neither the position nor what else was legal.
pub fn write_seen(rules: &Rules, made: Move) -> String {
    let unchanged = Move { becomes: made.piece, ..made };
    let legal = [Action::Move(made), Action::Move(if made.becomes().is_some() { unchanged } else { made })];
    Speller::new(rules, &legal).move_step(made).text
}

fn write_turns(
    game: &mut dyn Game,
    actions: &[Action],
    respell: impl Fn(&mut dyn Game, &[Action], String) -> String,
) -> String {
    let rules = Arc::clone(game.rules());
    let mut turns = Vec::new();
    let mut rest = actions;
    while !rest.is_empty() {
        let steps = spell_turn(game, &rules, rest);
        let (this, later) = rest.split_at(steps.len());
        let text = shortest(game, &steps);
        turns.push(respell(game, this, text));
        this.iter().for_each(|&action| game.apply(action));
        rest = later;
    }
    turn::take_back(game, actions.len());
    turns.join("; ")
}

/// One turn at most, with every detail that tells it from another.
pub(super) fn in_full(game: &mut dyn Game, actions: &[Action]) -> String {
    let rules = Arc::clone(game.rules());
    join(&spell_turn(game, &rules, actions), true)
}

/// One action as it is written where it stands.
#[derive(Clone)]
pub(super) struct Step {
    pub action: Action,
    pub text: String,
    /// Empty unless another legal move has the same text.
    pub details: String,
    /// How many bytes of the text name the place that the move starts from.
    from_length: usize,
    /// It follows another move with no space.
    attaches: bool,
}

/// Leaves out the details unless the text would then lead elsewhere. The game stands before the first step.
pub(super) fn shortest(game: &mut dyn Game, steps: &[Step]) -> String {
    let plain = join(steps, false);
    if steps.iter().all(|step| step.details.is_empty() && step.action != Action::Skip) {
        return plain;
    }
    // Whether two moves come to the same may depend on what is hidden.
    if game.rules().has_secrets() {
        return join(steps, true);
    }
    steps.iter().for_each(|step| game.apply(step.action));
    let outcome = (game.hash(), game.turns());
    turn::take_back(game, steps.len());
    if read::read(game, &plain, Reach::Any).is_ok_and(|reading| reading.outcome == outcome) {
        plain
    } else {
        join(steps, true)
    }
}

/// The steps of the actions up to the end of their first turn.
fn spell_turn(game: &mut dyn Game, rules: &Rules, actions: &[Action]) -> Vec<Step> {
    let (mut steps, mut legal) = (Vec::new(), Vec::new());
    for &action in actions {
        legal.clear();
        if matches!(action, Action::Move(_)) && !action.is_shuffle(rules) {
            game.actions(&mut legal);
        }
        let speller = Speller::new(rules, &legal);
        let mut step = speller.step(game, action);
        if action.is_shuffle(rules) {
            let goes_on = steps.last().is_some_and(|last: &Step| last.action.is_shuffle(rules));
            step.text.insert_str(0, if goes_on { "" } else { "shuffle " });
        } else if let Action::Move(made) = action {
            let anywhere = !template::names_target(&rules.moves[made.rule.index()]);
            let same_file =
                |other: &Move| file_of(rules, other.to).is_some_and(|file| Some(file) == file_of(rules, made.to));
            let near = moves(&legal).filter(|other| anywhere || other.to == made.to || same_file(other));
            let alike = near.filter(|other| speller.step(game, Action::Move(**other)).text == step.text);
            step.details = details(rules, &made, &alike.copied().collect::<Vec<_>>());
        }
        steps.push(step);
        if turn::apply(game, action) {
            break;
        }
    }
    turn::take_back(game, steps.len());
    steps
}

fn file_of(rules: &Rules, place: PlaceId) -> Option<usize> {
    Some(rules.board.coordinates(place)?.0)
}

/// What tells a move from the others that are written alike, among which it is itself.
pub(super) fn details(rules: &Rules, made: &Move, alike: &[Move]) -> String {
    if alike.len() < 2 {
        return String::new();
    }
    let name = &rules.moves[made.rule.index()];
    let mut out = format!("[{}", name.name);
    for (choice, value) in name.choices.iter().zip(made.choices) {
        let _ = write!(out, " {}", names::write_choice(rules, choice, value));
    }
    let twins = alike.iter().filter(|other| (other.rule, other.choices) == (made.rule, made.choices));
    if twins.clone().count() > 1 {
        let _ = write!(out, " #{}", twins.filter(|&other| other <= made).count());
    }
    out + "]"
}

fn join(steps: &[Step], with_details: bool) -> String {
    let mut out = String::new();
    let mut previous = None;
    for (step, number) in steps.iter().zip(1..) {
        // What follows a step that was declined shows that it was.
        if step.action == Action::Skip && number < steps.len() && !with_details {
            continue;
        }
        match (previous, step.action) {
            (Some(Action::Roll), Action::Throw(_)) => out.push_str(&step.text["roll".len()..]),
            (Some(Action::Move(last)), Action::Move(made))
                if last.from().is_some() && last.to == made.from && step.from_length > 0 =>
            {
                out.push_str(&step.text[step.from_length..]);
            }
            (Some(Action::Move(_)), _) if step.attaches => out.push_str(&step.text),
            (Some(_), _) => out.extend([" ", &step.text]),
            (None, _) => out.push_str(&step.text),
        }
        if with_details {
            out.push_str(&step.details);
        }
        previous = Some(step.action);
    }
    out
}

/// Writes the actions of one decision.
pub(super) struct Speller<'a> {
    rules: &'a Rules,
    legal: &'a [Action],
    drops_one_kind: bool,
}

impl<'a> Speller<'a> {
    pub fn new(rules: &'a Rules, legal: &'a [Action]) -> Self {
        let any_drop = moves(legal).any(|made| Manner::of(rules, made) == Manner::Entering);
        Self { rules, legal, drops_one_kind: any_drop && drops::of_one_kind(rules) }
    }

    pub fn step(&self, game: &dyn Game, action: Action) -> Step {
        let with_faces =
            |word: &str, dice: Dice| dice.faces().iter().fold(word.to_owned(), |out, face| format!("{out} {face}"));
        let text = match action {
            Action::Move(made) => {
                let mut step = self.move_step(made);
                step.text.extend(self.marks_a_hit(game, &made).then_some('*'));
                return step;
            }
            Action::Pass => "pass".to_owned(),
            Action::Stop => "stop".to_owned(),
            Action::Skip => "skip".to_owned(),
            Action::Roll => "roll".to_owned(),
            Action::Keep(dice) => with_faces("keep", dice),
            Action::Throw(dice) => with_faces("roll", dice),
            Action::Time(minutes) => format!("time {minutes}"),
        };
        Step { action, text, details: String::new(), from_length: 0, attaches: false }
    }

    fn parts(&self, made: &Move) -> Vec<Part<'a>> {
        let name = &self.rules.moves[made.rule.index()];
        if name.spelling.is_some() { template::parts(name).collect() } else { self.usual_parts(made) }
    }

    fn move_step(&self, made: Move) -> Step {
        let parts = self.parts(&made);
        let mut text: String = parts.iter().map(|&part| self.fill(part, &made)).collect();
        let another_kind =
            |other: &Move| other.becomes != made.becomes && made == Move { becomes: made.becomes, ..*other };
        if made.becomes().is_some() && !parts.contains(&Part::New) && moves(self.legal).any(another_kind) {
            text.extend(["=", &self.fill(Part::New, &made)]);
        }
        let is_sign = |word: &str| word == "x" || word.starts_with(|sign: char| !sign.is_alphanumeric() && sign != ' ');
        let (from_length, attaches) = match parts[..] {
            [Part::From, Part::Word(sign), ..] if is_sign(sign) => (self.fill(Part::From, &made).len(), false),
            [Part::Word(sign), ..] => (0, is_sign(sign)),
            _ => (0, false),
        };
        Step { action: Action::Move(made), text, details: String::new(), from_length, attaches }
    }

    fn marks_a_hit(&self, game: &dyn Game, made: &Move) -> bool {
        let Next::Choose(player) = game.next() else { return false };
        self.rules.sides[player.index()].moves[made.rule.index()].choices.contains(&Choice::Die)
            && self.parts(made) == [Part::From, Part::Word("/"), Part::To]
            && !self.rules.has_secrets()
            && turn::hits(game, made)
    }

    fn usual_parts(&self, made: &Move) -> Vec<Part<'a>> {
        let rules = self.rules;
        let name = &rules.moves[made.rule.index()];
        let is_drop = made.from().is_none() || made.from() == names::hand(&rules.board);
        match Manner::of(rules, made) {
            Manner::Entering if is_drop => {
                if self.drops_one_kind && !drops::needs_letter(rules, made, self.legal) {
                    vec![Part::To]
                } else {
                    vec![Part::Piece, Part::Word("@"), Part::To]
                }
            }
            Manner::Going | Manner::Entering => vec![Part::From, Part::Word("-"), Part::To],
            Manner::Taking => vec![Part::Word("x"), Part::To],
            Manner::Naming => {
                let only_naming = || {
                    moves(self.legal).all(|other| {
                        rules.cards.first_copy(other.to) != rules.cards.first_copy(made.to) || other == made
                    })
                };
                if made.to().is_some() && name.choices.is_empty() && only_naming() {
                    return vec![Part::To];
                }
                let fields = made.to().map(|_| Part::To).into_iter().chain((0..name.choices.len()).map(Part::Choice));
                std::iter::once(Part::Word(&name.name))
                    .chain(fields.flat_map(|field| [Part::Word(" "), field]))
                    .collect()
            }
        }
    }

    fn fill(&self, part: Part, made: &Move) -> String {
        let rules = self.rules;
        let place = |place: Option<PlaceId>| place.map(|place| rules.board.name(place).to_owned());
        let letter =
            |kind: Option<houserules_rules::KindId>| kind.map(|kind| rules.kinds[kind.index()].letter.to_string());
        let text = match part {
            Part::Word(word) => Some(word.to_owned()),
            Part::From => place(made.from()),
            Part::To => place(made.to()),
            Part::File => file_of(rules, made.to).map(|file| names::file_letter(file).to_string()),
            Part::Piece => letter(made.piece()),
            Part::New => letter(made.becomes()),
            Part::Choice(index) => {
                Some(names::write_choice(rules, &rules.moves[made.rule.index()].choices[index], made.choices[index]))
            }
        };
        text.unwrap_or_default()
    }
}
