//! Goes through the rules one at a time, to say which of them did what.

mod paths;
mod refuse;
mod tally;

pub use refuse::refusal;
pub use tally::Tally;
