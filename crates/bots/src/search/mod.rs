//! The ways to look ahead.

mod alpha_beta;
mod expectation;
mod memory;
mod playouts;
mod quiescence;
mod root;
mod stakes;
mod traps;

pub(crate) use alpha_beta::AlphaBeta;
pub(crate) use expectation::{glance, rank_by_expectation};
pub(crate) use memory::Memory;
use memory::{SIGNATURES, signature};
pub(crate) use playouts::rank_by_playouts;
pub use root::{Iteration, Score};
pub(crate) use stakes::Stakes;
pub(crate) use traps::best_trap;

use houserules_engine::{Game, Outcome};
use houserules_rules::PlayerId;

/// 1 for a win, 0 for a loss and a half for a draw. A win that everybody shares is a draw.
pub(crate) fn points(game: &dyn Game, outcome: Outcome, player: PlayerId) -> f64 {
    let is_draw = outcome.winners == 0 || outcome.winners.count_ones() as usize == game.rules().players.len();
    if is_draw { 0.5 } else { f64::from(u8::from(outcome.won_by(player))) }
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
