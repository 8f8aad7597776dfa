//! Playing at a terminal. A [`table::Table`] is the game and a [`session::Session`] adds its files, its clock and the
//! commands. [`plain`] and [`screen`] are its two faces.

pub mod catalogue;
mod command;
pub mod plain;
mod prompt;
pub mod saves;
pub mod screen;
pub mod session;
pub mod signals;
pub mod table;
