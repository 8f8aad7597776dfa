//! Computer players and a solver that work from the rules alone.

mod bot;
mod budget;
mod course;
mod critic;
mod hashed;
mod judge;
mod player;
mod recall;
mod search;
mod sight;
mod solve;
mod study;
mod thinker;

pub use bot::{DEFAULT_LEVEL, LEVELS, bot};
pub use course::Course;
pub use critic::{Critic, Lapse};
pub use player::{Player, random_player};
pub use search::{Iteration, Score};
pub use sight::Sight;
pub use solve::{Progress, Solution, Unsolvable, Value, solve};
pub use thinker::{Limits, Thinker};
