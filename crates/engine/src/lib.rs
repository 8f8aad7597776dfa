//! The interface to a game in play, and the interpreter behind it.

mod action;
mod game;
pub mod physics;
mod position;
mod rng;

pub use action::{Action, Dice, Move};
pub use game::{Fault, FaultKind, Game, Next, Outcome};
pub use position::{Piece, Position, Progress};
pub use rng::Rng;
