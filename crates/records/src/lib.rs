//! Reads and writes saved games, PGN and PDN.

mod saved;

pub use saved::{Concession, SavedGame, SavedGameError};
