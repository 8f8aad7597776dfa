//! The course of a game: a flat program of [`Op`]s that waits at each decision and throw.

mod alarms;
mod choices;
mod closing;
mod count;
mod endings;
mod flow;
mod lookahead;
mod playout;
mod program;
mod replies;
mod stakes;
mod straight;

pub use closing::ClosingCode;
pub use endings::EndingCode;
pub use lookahead::{Goals, Score};
pub use program::{Entrances, MoveStep, Op};
pub(super) use stakes::Scorer;
pub use straight::TurnCode;
