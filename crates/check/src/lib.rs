//! Checks rule files and resolves them into rules.
//!
//! The work has three stages. `files` reads a file and all that it extends. `book` merges their declarations and checks
//! the names in them. `lower` works out each declaration once for each player, building with `fold`, which leaves no
//! constant uncomputed.

mod book;
mod built_in;
mod bundle;
mod files;
mod fold;
mod identity;
mod later;
mod lower;
mod program;
mod trials;
mod vocabulary;
mod wording;

pub use built_in::built_in_names;
pub use files::{Files, NoFiles};
pub use program::Program;
pub use vocabulary::built_in_words;
