//! The course of a game: a flat program of [`Op`]s that waits at each decision and throw.

mod choices;
mod closing;
mod endings;
mod flow;
mod lookahead;
mod program;

pub use closing::ClosingCode;
pub use endings::EndingCode;
pub use lookahead::{Goals, Score};
pub use program::{Entrances, MoveStep, Op};
