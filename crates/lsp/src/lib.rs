//! The language server for rule files.

mod client;
mod completion;
mod diagnostics;
mod documents;
mod hover;
mod lines;
mod names;
mod requests;
mod server;
mod transport;
mod uri;

use std::path::PathBuf;

use houserules_check::{Files, Program};
use houserules_rules::Diagnostic;

pub use server::serve;

/// What the server needs from the program that runs it.
pub struct Host {
    /// A fresh view of the files on disk.
    pub files: fn() -> Box<dyn Files>,
    /// The mistakes that only play brings out, in a game whose text has no error.
    pub check_by_play: fn(&Program) -> Vec<Diagnostic>,
    /// Puts a copy of a built-in file, given by name and text, where an editor can open it.
    pub copy_built_in: fn(&str, &str) -> Option<PathBuf>,
}
