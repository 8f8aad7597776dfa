//! Reads and writes the moves and positions of any game, knowing nothing but its rules.

mod family;
mod moves;
mod names;
mod positions;
mod promoted;
mod text;

pub use family::{Family, white_and_black};
pub use moves::{Algebraic, Illegal, MoveError, list_moves, play_text, play_turn, write_actions, write_coordinates};
pub use positions::{PositionError, fen_move_number, read_position, write_fen, write_position};
pub use text::quotable;
