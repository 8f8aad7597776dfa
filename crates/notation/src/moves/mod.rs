//! Moves as text. Reading turns text into [`phrases`], which [`search`] matches against the legal actions.

mod algebraic;
mod captures;
mod castling;
mod description;
mod drops;
mod error;
mod list;
mod own_numbers;
mod phrases;
mod read;
mod relative;
mod search;
mod template;
mod turn;
mod usi;
mod write;

pub use algebraic::{Algebraic, write_coordinates, write_coordinates_with};
pub use captures::pdn_squares;
pub use error::{Illegal, MoveError};
pub use list::list_moves;
pub use read::{play_as_player, play_text, play_turn, read_decision};
pub use relative::{counted_from_one, may_count_from_zero};
pub use turn::is_shuffling;
pub use write::{write_actions, write_as_player, write_seen};
