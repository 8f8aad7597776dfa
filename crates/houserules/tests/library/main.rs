//! The public interface, and through it the meaning of the rule language.

mod folding;
mod interface;
mod moves;
mod released;
mod steps;
mod values;

use houserules::{Game, Rules};

#[track_caller]
fn start(text: &str) -> Game {
    Rules::from_text(text).unwrap_or_else(|error| panic!("{error}\n{text}")).start()
}
