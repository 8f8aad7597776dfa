//! Reads and writes the moves and positions of any game, knowing nothing but its rules.

mod course;
mod cube;
mod family;
mod moves;
mod names;
mod positions;
mod promoted;
mod text;

pub use course::{Course, own_name};
pub use cube::Cube;
pub use family::{Family, white_and_black};
pub use moves::{
    Algebraic, Illegal, MoveError, counted_from_one, is_shuffling, list_moves, may_count_from_zero, pdn_squares,
    play_as_player, play_text, play_turn, read_decision, write_actions, write_as_player, write_coordinates,
    write_coordinates_with, write_seen,
};
pub use names::{place_named, write_choice, write_value};
pub use positions::{
    Epd, PositionError, check_typed_position, fen_move_number, has_stale_rights, is_shuffled, read_position,
    without_a_move, write_fen, write_ids, write_position,
};
pub use text::quotable;
