//! Playing at a terminal. The sitting itself is a [`houserules_table::Table`], to which a [`session::Session`] adds files
//! and the time. [`plain`], [`json`] and [`screen`] are its three clients.

pub mod catalogue;
pub mod json;
pub mod memory;
pub mod opening;
pub mod plain;
mod prompt;
pub mod saves;
pub mod screen;
pub mod session;
pub mod signals;
