//! Reads and writes saved games, PGN and PDN.

mod decode;
mod saved;

pub use decode::{TextStream, decode_text};
pub use saved::{Concession, SavedGame, SavedGameError};
