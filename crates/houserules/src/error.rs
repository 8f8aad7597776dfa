use std::fmt;

use houserules_rules::{Diagnostic, Source};

/// Why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No built-in game has this name.
    #[error("there is no game `{0}`")]
    UnknownGame(String),
    /// The rule text, or an option given for it, is wrong. There is at least one mistake.
    #[error("{}", .0.iter().map(Mistake::to_string).collect::<Vec<_>>().join("\n"))]
    Rules(Vec<Mistake>),
    /// The text is no position of the game.
    #[error("{0}")]
    Position(String),
    /// The move is unreadable, ambiguous or illegal.
    #[error("{0}")]
    Move(String),
    /// Play has brought out a mistake in the rules, such as a player with no move and no ending.
    #[error("the rules cannot go on: {0}")]
    Broken(String),
    /// The text is no saved game that this release can open.
    #[error("cannot load the game: {0}")]
    Saved(String),
}

/// One mistake in a rule text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Like `E014`. `docs/errors.md` lists the codes.
    pub code: &'static str,
    /// The built-in file that it is in, or `rules` for the text that was given.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

impl Mistake {
    pub(crate) fn new(sources: &[Source], diagnostic: Diagnostic) -> Self {
        let Diagnostic { code, message, at, help, .. } = diagnostic;
        let source = &sources[usize::from(at.span.file.0)];
        let (line, column) = source.line_and_column(at.span.start);
        Self { code: code.as_str(), file: source.name.clone(), line, column, message, help }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { code, file, line, column, message, help } = self;
        write!(out, "{file}:{line}:{column}: {code}: {message} ({help})")
    }
}
