//! Counts, simulates, tests and explains games.

mod estimate;
mod examples;
mod faults;
mod perft;
mod playout;
mod report;
mod simulate;
mod start;
mod threads;
mod turns;
mod why;
mod words;

pub use estimate::Estimate;
pub use examples::run_examples;
pub use faults::describe_fault;
pub use perft::Perft;
pub use playout::Strategy;
pub use report::{Report, Study, Usage};
pub use simulate::{Breakdown, Progress, Sample, Simulation};
pub use start::{LineError, Start, load_position, new_game, play_line, set_out};
pub use turns::Uncountable;
pub use why::{Explanation, Quote, explain};
pub use words::{cite, counted, describe_state, scores, winners};
