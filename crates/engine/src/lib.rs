//! The interface to a game in play, and the interpreter behind it.

mod action;
mod game;
mod interpreter;
pub mod physics;
mod position;
mod refusal;
mod rng;

pub use action::{Action, Dice, Move};
pub use game::{Fault, FaultKind, Game, Next, Outcome};
pub use interpreter::{Tally, interpreter, refusal};
pub use position::{Piece, Position, Progress};
pub use refusal::{Attack, Refusal, Sketch, Wish};
pub use rng::Rng;
