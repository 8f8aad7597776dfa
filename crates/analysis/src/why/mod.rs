//! Why a move is not legal.

mod blind;
mod causes;
mod rights;
mod spoken;
mod stopping;

use std::fmt;

use houserules_engine::{Game, Next};
use houserules_notation::{MoveError, quotable};
use houserules_reading::Readings;
use houserules_rules::{Entry, EntryId, EntryKind, Rules};

use crate::words::{describe_state, location};
use causes::Cause;

/// What the rules say to a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// In one line.
    pub reason: String,
    /// The rule that decides, and then any others that bear on it.
    pub rules: Vec<Quote>,
}

/// A declaration as people are shown it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote {
    pub name: String,
    /// Its own sentence, or else its reading.
    pub sentence: String,
    pub file: String,
    pub line: usize,
}

impl Quote {
    pub fn of(rules: &Rules, id: EntryId) -> Self {
        Self::of_entry(rules, rules.entry(id))
    }

    pub(crate) fn of_entry(rules: &Rules, entry: &Entry) -> Self {
        let (file, line) = location(rules, entry.span);
        Self { name: entry.name.clone(), sentence: rules.told(entry), file: file.to_owned(), line }
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\"{}\" ({}, {}:{})", self.sentence, self.name, self.file, self.line)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)?;
        self.rules.iter().try_for_each(|quote| write!(out, "\n  {quote}"))
    }
}

/// Explains the error that `play_text` gave for a text. The game is left as it was.
pub fn explain(game: &mut dyn Game, text: &str, error: &MoveError) -> Explanation {
    let (reason, entries) = match (error, game.next()) {
        (MoveError::Illegal(illegal), _) => {
            let Cause { particulars, rules } =
                if game.rules().has_secrets() { blind::find(game, illegal) } else { causes::find(game, illegal) };
            if particulars.is_empty() {
                (illegal.to_string(), rules)
            } else {
                (format!("`{}` is not a legal move: {particulars}", illegal.text), rules)
            }
        }
        (MoveError::GameOver { .. }, Next::Over(outcome)) => {
            let reason =
                format!("`{}` cannot be played: the game is over, as {}", quotable(text), describe_state(game));
            (reason, vec![outcome.rule])
        }
        (MoveError::NoSuchPlace { .. }, _) => {
            let board = game.rules().entries.iter().position(|entry| entry.kind == EntryKind::Board);
            (error.to_string(), board.map(EntryId::new).into_iter().collect())
        }
        (MoveError::Unreadable { .. }, Next::Throw(_, dice)) => {
            let faces = game.rules().faces.iter().rev().cycle().take(dice.into()).map(u8::to_string);
            let throw = faces.collect::<Vec<_>>().join(" ");
            (format!("{error}: a throw is due, which gives each die, like `roll {throw}`"), Vec::new())
        }
        _ => (error.to_string(), Vec::new()),
    };
    Explanation { reason, rules: entries.into_iter().map(|id| Quote::of(game.rules(), id)).collect() }
}
