//! Phrases that several reports share.

use std::fmt::Display;

use houserules_engine::{Game, Next, Outcome};
use houserules_rules::{Entry, PlayerId, Rules, Span};

/// Like `chess/chess.game:12`.
pub fn cite(rules: &Rules, span: Span) -> String {
    let (file, line) = location(rules, span);
    format!("{file}:{line}")
}

/// The name of the file, and the line.
pub(crate) fn location(rules: &Rules, span: Span) -> (&str, usize) {
    let source = &rules.sources[usize::from(span.file.0)];
    (&source.name, source.line_and_column(span.start).0)
}

/// A declaration as it is written, on one line.
pub(crate) fn declaration(rules: &Rules, entry: &Entry) -> String {
    let text = rules.sources[usize::from(entry.span.file.0)].text.get(entry.span.range()).unwrap_or_default();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Like `two`, or `12`.
pub(crate) fn in_words(count: usize) -> String {
    let words = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    words.get(count).map_or_else(|| count.to_string(), |&word| word.to_owned())
}

/// Like `1 move` or `2 moves`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Like `a, b and c`.
pub(crate) fn listed<S: AsRef<str>>(items: &[S]) -> String {
    joined(items, "and")
}

pub(crate) fn joined<S: AsRef<str>>(items: &[S], word: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.as_ref().to_owned(),
        [rest @ .., last] => {
            format!("{} {word} {}", rest.iter().map(S::as_ref).collect::<Vec<_>>().join(", "), last.as_ref())
        }
    }
}

pub(crate) fn name(rules: &Rules, player: PlayerId) -> &str {
    &rules.players[player.index()].name
}

/// The winners' names; none in a draw.
pub fn winners(rules: &Rules, outcome: Outcome) -> Vec<&str> {
    rules.player_ids().filter(|&player| outcome.won_by(player)).map(|player| name(rules, player)).collect()
}

/// Like `white is to move` or ``black has won by `checkmate` ``.
pub fn describe_state(game: &dyn Game) -> String {
    let rules = game.rules();
    match game.next() {
        Next::Choose(player) => format!("{} is to move", name(rules, player)),
        Next::Throw(player, _) => format!("{} is to throw", name(rules, player)),
        Next::Draw(player) => format!("chance is to move for {}", name(rules, player)),
        Next::Broken => "the rules have broken down".to_owned(),
        Next::Over(outcome) => {
            let rule = &rules.entry(outcome.rule).name;
            match winners(rules, outcome).as_slice() {
                [] => format!("the game is drawn by `{rule}`"),
                [one] => format!("{one} has won by `{rule}`"),
                several => format!("{} have won by `{rule}`", listed(several)),
            }
        }
    }
}

/// Each player's score, in a game that keeps one.
pub fn scores(game: &dyn Game) -> Option<Vec<i32>> {
    game.rules().player_ids().map(|player| Some(game.counter(game.rules().score_slot(player)?))).collect()
}

/// Whether a declaration is one of those that every game has.
pub(crate) fn is_standard(rules: &Rules, entry: &Entry) -> bool {
    let source = &rules.sources[usize::from(entry.span.file.0)];
    source.built_in && source.name.ends_with("/standard.game")
}
