//! Phrases that several reports share.

use houserules_engine::{Game, Next, Outcome};
pub use houserules_rules::words::{counted, in_words, joined, listed, possessive};
use houserules_rules::{Pile, PlayerId, Rules, Span};

/// Like `white's pawn`. A name that is not in English letters takes no English ending: `the шашка of чёрные`.
pub(crate) fn owned(owner: &str, thing: &str) -> String {
    if owner.is_ascii() { format!("{} {thing}", possessive(owner)) } else { format!("the {thing} of {owner}") }
}

/// Like `p1's hand` or `the stock`.
pub(crate) fn pile_name(rules: &Rules, pile: &Pile) -> String {
    let own = pile.name.replace('_', " ");
    pile.owner.map_or_else(|| format!("the {own}"), |owner| owned(name(rules, owner), &own))
}

/// Three phrases, or two and the number of the `rest`.
pub(crate) fn some_of(mut phrases: Vec<String>, rest: &str) -> String {
    if phrases.len() > 3 {
        let more = phrases.split_off(2).len();
        phrases.push(format!("{more} {rest}"));
    }
    listed(&phrases)
}

/// Like `chess/chess.game:12`.
pub fn cite(rules: &Rules, span: Span) -> String {
    let (file, line) = location(rules, span);
    format!("{file}:{line}")
}

/// The name of the file, and the line.
pub(crate) fn location(rules: &Rules, span: Span) -> (&str, usize) {
    let source = rules.source(span.file);
    (&source.name, source.line_and_column(span.start).0)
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
