//! The ways to look ahead.

mod alpha_beta;
mod beginner;
mod expectation;
mod memory;
mod ordering;
mod partner;
mod playouts;
mod quiescence;
mod root;
mod stakes;
mod traps;

pub(crate) use alpha_beta::{AlphaBeta, PLAIN_LEAD};
pub(crate) use beginner::as_a_beginner;
pub(crate) use expectation::{Patience, estimate, rank_by_expectation};
pub(crate) use memory::{Memory, signature};
pub(crate) use partner::both;
pub(crate) use playouts::rank_by_playouts;
pub use root::{Iteration, Score};
pub(crate) use stakes::Stakes;
pub(crate) use traps::best_trap;

use houserules_engine::{Action, Game, Next, Outcome};
use houserules_rules::PlayerId;

use crate::budget::Budget;

/// A part of a bot that can be left out, to measure what it gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Learned weights, in place of derived ones.
    Learning,
    Quiescence,
    /// The transposition table.
    Table,
    /// Killers and the records of moves.
    History,
    /// Late move reductions.
    Reductions,
    /// Pruning where a player is ahead even without a move.
    NullMove,
    /// Pruning by the static estimate, and of late quiet moves.
    Futility,
    /// Ordering and pruning by what a move stands to lose.
    Exchanges,
    /// Trying checks early, and past the horizon.
    Checks,
    /// Playouts that repeat the reply which last won.
    Replies,
    /// The second thread.
    Partner,
}

/// 1 for a win, 0 for a loss and a half for a draw. A win that everybody shares is a draw.
pub(crate) fn points(game: &dyn Game, outcome: Outcome, player: PlayerId) -> f64 {
    let is_draw = outcome.winners == 0 || outcome.winners.count_ones() as usize == game.rules().players.len();
    if is_draw { 0.5 } else { f64::from(u8::from(outcome.won_by(player))) }
}

/// The player's points, if an action ends the game.
pub(crate) fn result_of(budget: &mut Budget, player: PlayerId, action: Action) -> Option<f64> {
    budget.apply(action);
    let result =
        if let Next::Over(outcome) = budget.game.next() { Some(points(budget.game, outcome, player)) } else { None };
    budget.undo(1);
    result
}

/// The hashes of the latest positions between turns before this one, the earliest first.
pub(crate) fn recent_positions(game: &dyn Game, most: usize) -> Vec<u64> {
    let (mut earlier, mut hashes) = (game.fork(), Vec::new());
    while hashes.len() < most && earlier.undo() {
        if !earlier.turn_begun() {
            hashes.push(earlier.hash());
        }
    }
    hashes.reverse();
    hashes
}
