//! Moves as text. Reading turns text into [`phrases`], which [`search`] matches against the legal actions.

mod algebraic;
mod description;
mod drops;
mod error;
mod list;
mod phrases;
mod read;
mod search;
mod template;
mod turn;
mod usi;
mod write;

pub use algebraic::{Algebraic, write_coordinates};
pub use error::{Illegal, MoveError};
pub use list::list_moves;
pub use read::{play_text, play_turn};
pub use write::write_actions;
