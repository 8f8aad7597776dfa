//! Compiles the rules of two-player board games to bitboards.

use std::sync::Arc;

use houserules_engine::Game;
use houserules_rules::{EntryId, Rules};

/// Why a game is left to the interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotCompiled {
    /// The declaration that holds it back, if it is any one.
    pub rule: Option<EntryId>,
    /// A clause like "the game has dice".
    pub reason: String,
}

/// Starts a game on the compiled engine.
///
/// # Errors
/// If the rules are of a kind that only the interpreter plays.
pub fn compile(_rules: &Arc<Rules>) -> Result<Box<dyn Game>, NotCompiled> {
    Err(NotCompiled { rule: None, reason: "the compiled engine is not built yet".into() })
}
