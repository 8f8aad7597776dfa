//! Reads the command line, in which a game's name of several words needs no quotes.

use std::ffi::OsString;

use clap::Parser;
use houserules_check::Program;

use crate::commands::Cli;

/// No name has more.
const MOST_WORDS: usize = 8;

pub fn parse() -> Cli {
    let words: Vec<OsString> = std::env::args_os().collect();
    let as_typed = Cli::try_parse_from(&words);
    // `compare atomic chess` names two games. But `why` would take the rest of a name for the start of its move.
    let is_settled = as_typed.is_ok() && words.get(1).is_none_or(|command| command != "why");
    let joined = (!is_settled).then(|| Cli::try_parse_from(with_names_joined(&words)).ok()).flatten();
    joined.unwrap_or_else(|| as_typed.unwrap_or_else(|error| error.exit()))
}

/// Makes one word of each run of words that names a built-in game, the longest first.
fn with_names_joined(words: &[OsString]) -> Vec<OsString> {
    let (mut joined, mut rest) =
        (words.iter().take(2).cloned().collect::<Vec<_>>(), words.get(2..).unwrap_or_default());
    while let Some(first) = rest.first() {
        let is_word = |word: &&str| !word.starts_with('-') && word.contains(char::is_alphanumeric);
        let run: Vec<&str> = rest.iter().take(MOST_WORDS).map_while(|word| word.to_str().filter(is_word)).collect();
        let length = (2..=run.len()).rev().find(|&length| Program::built_in(&run[..length].join(" ")).is_some());
        joined.push(length.map_or_else(|| first.clone(), |length| run[..length].join(" ").into()));
        rest = &rest[length.unwrap_or(1)..];
    }
    joined
}
