//! Counts, simulates, tests and explains games.

mod compare;
mod estimate;
mod examples;
mod faults;
pub mod figures;
mod house;
mod hunt;
mod perft;
mod playout;
mod proof;
mod report;
mod route;
mod simulate;
mod start;
mod threads;
mod trial;
mod turns;
mod why;
mod words;

pub use compare::{Aspect, Change, Difference, Figure, Parting, changes, parting};
pub use estimate::Estimate;
pub use examples::run_examples;
pub use faults::{describe_breakdown, describe_fault};
pub use house::{Account, Board, Edit, Finding, HouseRule, Lapsed, Witness, account};
pub use perft::Perft;
pub use playout::Strategy;
pub use report::{Report, Study, Usage};
pub use route::Route;
pub use simulate::{Breakdown, Progress, Simulation};
pub use start::{LineError, Start, load_position, new_game, play_line, set_out};
pub use trial::{check_all, check_by_play};
pub use turns::Uncountable;
pub use why::{Explanation, Quote, explain, judge};
pub use words::{cite, counted, describe_state, scores, winners};
