//! Reads and formats the text of a rule file.
//!
//! A text is cut into [`tokens`], and those into declarations. The grammar reads each declaration alone, so that a
//! mistake in one spoils no other, and what it matched is built into the [`ast`].

pub mod ast;
mod build;
mod format;
mod layout;
mod mistakes;
mod parse;
mod quotes;
mod salvage;
mod size;
mod tidy;
mod token;
mod words;

use houserules_rules::limits;

pub use format::format;
pub use mistakes::{FORMS, Form};
pub use parse::parse;
pub use size::DECLARATION_TOKENS;
pub use token::{Token, TokenKind, tokens};
pub use words::{CONTEXTUAL, FUNCTIONS, RESERVED, declaration_words, fold_name, keywords, nearest};

/// The most levels that the tree of one declaration has, counting each link of a chain such as `a or b or c`.
pub const DEPTH: usize = 4 * limits::NESTING;
