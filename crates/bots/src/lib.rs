//! Computer players and a solver that work from the rules alone.

mod bot;
mod budget;
mod course;
mod critic;
mod guess;
mod hashed;
mod judge;
mod learn;
mod level;
mod player;
mod search;
mod sight;
mod solve;
mod study;
mod thinker;

pub use bot::{bot, trial_bot};
pub use course::Course;
pub use critic::{Critic, Lapse, Outlook};
pub use guess::{Imagined, SeatCritic, imagine};
pub use learn::{Damage, Lessons, Pace, Training, Trial, Untrainable, Worth, set_shelf, train};
pub use level::{DEFAULT_LEVEL, LEVELS};
pub use player::{Player, random_player};
pub use search::{Iteration, Score, Step};
pub use sight::{Sight, Sights};
pub use solve::{Progress, Solution, Unsolvable, Value, solve};
pub use thinker::{Limits, Thinker};
