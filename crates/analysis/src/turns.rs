//! Going through every way to finish a turn.

use std::collections::HashSet;

use houserules_engine::{Action, Fault, Game};
use houserules_rules::{Form, Rules};

/// No turn that can be counted is this long, and dice that may be thrown for ever get here at once.
const LONGEST_TURN: usize = 300;

/// The positions within one turn that are remembered, which take about 200 MB.
const MOST_POSITIONS: usize = 7_000_000;

/// Why turns cannot be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Uncountable {
    #[error(transparent)]
    Fault(Fault),
    #[error("a turn can go on for more than {LONGEST_TURN} steps, so the turns cannot be counted")]
    Endless,
    #[error("there are too many turns to go through")]
    TooMany,
    #[error("the ways to play one turn are too many to count: their number has about {digits} digits")]
    Vast { digits: u32 },
}

pub(crate) type Visit<'v> = dyn FnMut(&mut Turns, &mut dyn Game) -> Result<(), Uncountable> + 'v;

pub(crate) struct Turns {
    distinct: bool,
    /// For each move rule, whether it only takes a piece.
    takes: Vec<bool>,
    /// The actions applied since the walk began.
    pub path: Vec<Action>,
    /// How many more actions may be tried.
    pub budget: u64,
    /// The turns counted that no watcher has been told of.
    pub untold: u64,
    spare_lists: Vec<Vec<Action>>,
}

/// What one walk has to remember.
struct Turn {
    number: u32,
    first_step: usize,
    /// Hashes of positions, each with whether the turn had ended.
    seen: HashSet<(u64, bool)>,
}

impl Turns {
    /// With `distinct`, turns that reach the same position are one turn.
    pub fn new(rules: &Rules, distinct: bool) -> Self {
        let takes = rules.sides[0].moves.iter().map(|rule| matches!(rule.form, Form::Take(_))).collect();
        Self { distinct, takes, path: Vec::new(), budget: u64::MAX, untold: 0, spare_lists: Vec::new() }
    }

    /// Visits the game at the end of each turn, and leaves it as it was. A visit may begin another walk.
    pub fn each(&mut self, game: &mut dyn Game, visit: &mut Visit) -> Result<(), Uncountable> {
        let mut turn = Turn { number: game.turns(), first_step: self.path.len(), seen: HashSet::new() };
        self.go_on(game, &mut turn, visit)
    }

    fn go_on(&mut self, game: &mut dyn Game, turn: &mut Turn, visit: &mut Visit) -> Result<(), Uncountable> {
        if self.path.len() - turn.first_step > LONGEST_TURN {
            return Err(Uncountable::Endless);
        }
        if turn.seen.len() > MOST_POSITIONS {
            return Err(Uncountable::TooMany);
        }
        let mut actions = self.spare_lists.pop().unwrap_or_default();
        game.actions(&mut actions);
        if let Some(fault) = game.fault() {
            return Err(Uncountable::Fault(fault));
        }
        self.budget = self.budget.checked_sub(actions.len() as u64).ok_or(Uncountable::TooMany)?;
        let before = self.path[turn.first_step..].last().copied();
        for &action in &actions {
            if !self.distinct && before.is_some_and(|before| self.is_other_order(before, action)) {
                continue;
            }
            game.apply(action);
            self.path.push(action);
            let ended = game.turns() != turn.number;
            let result = if self.distinct && !turn.seen.insert((game.hash(), ended)) {
                Ok(())
            } else if ended {
                visit(self, game)
            } else {
                self.go_on(game, turn, visit)
            };
            self.path.pop();
            game.undo();
            result?;
        }
        self.spare_lists.push(actions);
        Ok(())
    }

    /// Two pieces taken in a row by one rule are the same turn in either order, so only the rising order counts.
    fn is_other_order(&self, first: Action, second: Action) -> bool {
        matches!((first, second), (Action::Move(first), Action::Move(second))
            if first.rule == second.rule && self.takes[first.rule.index()] && second.to < first.to)
    }
}
