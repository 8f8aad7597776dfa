//! Builds the parts of the rules, working out at once whatever does not depend on the position.

mod conditions;
mod numbers;
mod sets;
mod steps;

pub use conditions::*;
pub use numbers::*;
pub use sets::*;
pub use steps::*;
