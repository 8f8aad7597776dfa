//! Plays as a beginner does: sees only some of the moves, takes what looks good, and seldom asks what the reply will be.

use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::{PlaceId, PlayerId, Rules};

use super::{AlphaBeta, Memory, points};
use crate::budget::Budget;
use crate::judge::{Judge, MOST};

/// The chance in percent of playing one of the first few moves that come to mind, best one that goes up to a rival.
const HURRIES: usize = 50;
const IN_MIND: usize = 2;
/// The chance in percent of noticing a move to the next square. It falls with the distance.
const NOTICES: usize = 55;
/// The chance in percent of thinking about the reply.
const TAKES_CARE: usize = 12;
const MOST_NOTICED: usize = 16;

/// The actions must be in no order.
pub(crate) fn as_a_beginner(
    budget: &mut Budget,
    judge: &mut Judge,
    me: PlayerId,
    actions: Vec<Action>,
    blur: i32,
    rng: &mut Rng,
) -> Action {
    if rng.below(100) < HURRIES {
        let mut in_mind = actions.iter().take(IN_MIND);
        return *in_mind.find(|action| closes_in(budget.game, me, action)).unwrap_or(&actions[0]);
    }
    let rules = budget.game.rules().clone();
    let is_noticed = |action: &Action| rng.below(100) * (2 + distance(&rules, action)) < 3 * NOTICES;
    let noticed: Vec<Action> = actions.iter().copied().filter(is_noticed).take(MOST_NOTICED).collect();
    if noticed.len() > 1 && rng.below(100) < TAKES_CARE {
        let mut memory = Memory::new(0);
        return AlphaBeta::new(budget, judge, &mut memory).blurred(blur, rng.next_u64()).deepen(
            noticed,
            2,
            &mut |_, _| {},
        )[0];
    }
    let mut look = |&action: &Action| {
        budget.apply(action);
        let lead = match budget.game.next() {
            Next::Over(outcome) => (4.0 * points(budget.game, outcome, me) - 2.0) as i32 * MOST,
            _ => judge.lead(budget.game, me),
        };
        budget.undo(1);
        (lead + rng.below(2 * blur as usize + 1) as i32, action)
    };
    noticed.iter().map(&mut look).max().map_or(actions[0], |(_, action)| action)
}

fn closes_in(game: &dyn Game, me: PlayerId, action: &Action) -> bool {
    let (rules, Action::Move(made)) = (game.rules(), action) else { return false };
    let is_rivals = |place| game.top(place).is_some_and(|piece| piece.owner != me);
    rules.board.on_board.iter().any(|place| gap(rules, made.to, place) == Some(1) && is_rivals(place))
}

/// In squares, and 1 for what is no move across a grid.
fn distance(rules: &Rules, action: &Action) -> usize {
    action.as_move().and_then(|made| gap(rules, made.from, made.to)).unwrap_or(1)
}

fn gap(rules: &Rules, one: PlaceId, other: PlaceId) -> Option<usize> {
    let (one, other) = rules.board.coordinates(one).zip(rules.board.coordinates(other))?;
    Some(one.0.abs_diff(other.0).max(one.1.abs_diff(other.1)))
}
