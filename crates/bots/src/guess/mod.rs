//! Playing a game with secrets from what one seat has seen.

mod history;

pub(crate) use history::{History, Moment, by_face};
