//! Computer players and a solver that work from the rules alone.

mod bot;
mod budget;
mod player;
mod playouts;

pub use bot::{DEFAULT_LEVEL, LEVELS, bot};
pub use player::{Player, random_player};
