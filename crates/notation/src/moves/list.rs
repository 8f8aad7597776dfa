//! Lists the legal moves as text.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Next};
use houserules_rules::Rules;

use super::search::Reach;
use super::write::{self, Speller, Step};
use super::{read, turn};
use crate::names;

/// Beyond this many whole turns, single decisions are listed.
const MOST_TURNS: usize = 5000;
/// The choices along one path, multiplied together. Beyond this there is no hope of staying within `MOST_TURNS`.
const MOST_CHOICES: usize = 200_000;
const LONGEST_TURN: usize = 200;

/// The legal moves: whole turns where they are few, and otherwise single decisions. A move never reaches past a throw
/// or into another player's decision, and plays of the dice that come to the same position are listed once. Where
/// chance is to act, the one move is `roll` or `shuffle`, with no actions. The order is that of the texts, on every engine.
pub fn list_moves(game: &mut dyn Game) -> Vec<(String, Vec<Action>)> {
    match game.next() {
        Next::Choose(_) => {}
        Next::Draw(_) if turn::is_shuffling(game) => return vec![("shuffle".to_owned(), Vec::new())],
        Next::Throw(..) | Next::Draw(_) => return vec![("roll".to_owned(), Vec::new())],
        Next::Over(_) | Next::Broken => return Vec::new(),
    }
    let rules = Arc::clone(game.rules());
    let seen = (!game.dice().is_empty()).then(HashSet::new);
    let mut lister = Lister { rules: &rules, seen, path: Vec::new(), turns: Vec::new() };
    // How a turn goes on may give away what is hidden.
    if rules.has_secrets() || !lister.explore(game, 1) {
        lister.turns = steps(game, &rules).into_iter().map(|step| vec![step]).collect();
    }
    let mut listed: Vec<_> = lister.turns.iter().map(|steps| entry(game, steps)).collect();
    listed.sort_by_cached_key(|(text, _)| names::natural_order(text));
    listed.dedup_by(|one, other| one.0 == other.0);
    listed
}

fn entry(game: &mut dyn Game, steps: &[Step]) -> (String, Vec<Action>) {
    if game.rules().has_secrets() {
        return (write::shortest(game, steps), steps.iter().map(|step| step.action).collect());
    }
    if let [Step { action: Action::Skip, .. }] = steps
        && read::read(game, "roll", Reach::Any).is_ok_and(|reading| reading.actions == [Action::Skip])
    {
        return ("roll".to_owned(), vec![Action::Skip]);
    }
    let text = write::shortest(game, steps);
    let has_twins = steps.iter().any(|step| !step.details.is_empty());
    let as_read = has_twins.then(|| read::read(game, &text, Reach::Any).ok()).flatten();
    let actions = as_read.map_or_else(|| steps.iter().map(|step| step.action).collect(), |reading| reading.actions);
    (text, actions)
}

struct Lister<'a> {
    rules: &'a Rules,
    /// The positions reached, when dice are being played.
    seen: Option<HashSet<(u64, u32)>>,
    path: Vec<Step>,
    turns: Vec<Vec<Step>>,
}

impl Lister<'_> {
    /// False if there are too many turns.
    fn explore(&mut self, game: &mut dyn Game, choices: usize) -> bool {
        let (decider, steps) = (game.next(), steps(game, self.rules));
        let choices = choices.saturating_mul(steps.len());
        if choices > MOST_CHOICES || steps.len() > MOST_TURNS || self.path.len() > LONGEST_TURN {
            return false;
        }
        if steps.is_empty() && !self.path.is_empty() {
            self.turns.push(self.path.clone());
        }
        steps.into_iter().all(|step| {
            let ends = turn::apply(game, step.action) || game.next() != decider;
            let fresh = !matches!(step.action, Action::Move(_))
                || self.seen.as_mut().is_none_or(|seen| seen.insert((game.hash(), game.turns())));
            self.path.push(step);
            if fresh && ends {
                self.turns.push(self.path.clone());
            }
            let few = (!fresh || ends || self.explore(game, choices)) && self.turns.len() <= MOST_TURNS;
            self.path.pop();
            game.undo();
            few
        })
    }
}

/// The legal actions as they are written, in an order that is the same on every engine.
fn steps(game: &mut dyn Game, rules: &Rules) -> Vec<Step> {
    let mut legal = Vec::new();
    game.actions(&mut legal);
    legal.sort_unstable();
    let speller = Speller::new(rules, &legal);
    let mut steps: Vec<Step> = legal.iter().map(|&action| speller.step(game, action)).collect();
    let mut alike: HashMap<String, Vec<Move>> = HashMap::new();
    for step in &steps {
        if let Action::Move(made) = step.action {
            alike.entry(step.text.clone()).or_default().push(made);
        }
    }
    for step in &mut steps {
        if let Action::Move(made) = &step.action {
            step.details = write::details(rules, made, &alike[&step.text]);
        }
    }
    steps
}
