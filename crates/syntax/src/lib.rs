//! Reads and formats the text of a rule file.

pub mod ast;
mod words;

use houserules_rules::{Diagnostic, FileId, limits};

pub use words::{fold_name, nearest};

/// The most levels that the tree of one declaration has, counting each link of a chain such as `a or b or c`.
pub const DEPTH: usize = 4 * limits::NESTING;

/// The tree of a file, and every mistake in its spelling. The tree holds whatever could be read.
pub fn parse(_file: FileId, _text: &str) -> (ast::File, Vec<Diagnostic>) {
    (ast::File::default(), Vec::new())
}
