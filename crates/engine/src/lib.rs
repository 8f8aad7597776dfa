//! The interface to a game in play, and the interpreter behind it.

mod action;
pub mod bits;
pub mod cpu;
mod explain;
mod game;
mod interpreter;
pub mod machine;
pub mod physics;
pub mod plan;
mod position;
mod refusal;
mod rng;
mod secrets;

pub use action::{Action, Dice, Move};
pub use explain::{Effect, Inquiry, Tally, refusal};
pub use game::{Check, Fault, FaultKind, Game, Next, Outcome, finished_game};
pub use interpreter::{interpreter, start};
pub use position::{Piece, Position, Progress, Unseen};
pub use refusal::{Attack, Refusal, Sketch, Wish};
pub use rng::Rng;
pub use secrets::{Observation, Showing, Shown, Told, Veil, Viewer, observe, pile_of};
