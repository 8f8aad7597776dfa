//! Why a move is not legal.

mod blind;
mod causes;
mod rights;
mod spoken;
mod stopping;

use std::fmt;

use houserules_engine::{Action, Game, Next, Rng};
use houserules_notation::{MoveError, play_text, quotable, read_decision, write_actions};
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

/// What the rules say to a move: why it is legal, or why not. Where something is hidden, the answer comes from the view
/// of the player to move, and is about the text's first decision. The game is left after the move if it was tried out.
///
/// # Errors
/// If the move is not legal.
pub fn judge(game: &mut dyn Game, text: &str, rng: &mut Rng) -> Result<Explanation, Explanation> {
    let read = match game.next() {
        Next::Choose(_) if game.rules().has_secrets() => read_decision(game, text),
        _ => play_text(game, text, Some(rng)).map(|actions| (actions, "")),
    };
    let (actions, rest) = read.map_err(|error| explain(game, text, &error))?;
    let text = if rest.is_empty() { quotable(text) } else { write_actions(game, &actions) };
    let (rules, mut quotes) = (game.rules(), Vec::new());
    for made in actions.iter().filter_map(Action::as_move) {
        let quote = Quote::of(rules, rules.moves[made.rule.index()].entry);
        quotes.extend((!quotes.contains(&quote)).then_some(quote));
    }
    Ok(Explanation { reason: format!("`{text}` is legal"), rules: quotes })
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
