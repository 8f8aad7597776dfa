//! A breakdown of the rules in play, as a mistake in the file.

use houserules_engine::{Fault, FaultKind, Game};
use houserules_rules::words::listed;
use houserules_rules::{Code, Diagnostic, EntryKind, FileId, Rules, Span};

use crate::words::name;

pub(crate) const IF_NO_MOVE: &str =
    "add an ending such as `rule blocked: lose when stuck`, or let the turn say `move else pass`";
const MOST_RULES_SHOWN: usize = 3;

pub fn describe_fault(rules: &Rules, fault: Fault) -> Diagnostic {
    let span = fault.rule.map_or_else(|| title_line(rules), |rule| rules.entry(rule).span);
    let found = |code, message: String, help: &str| {
        let label = if fault.rule.is_some() { "while this is applied" } else { "in this game" };
        Diagnostic::new(code, span, message, help).labelled(label)
    };
    let is_deal = fault.rule.is_some_and(|rule| rules.entry(rule).kind == EntryKind::Setup);
    let found = match fault.kind {
        FaultKind::NoMove(_) | FaultKind::EndlessTurn if is_deal => found(
            Code::NoMove,
            "chance finds no arrangement that meets the condition of this setup".into(),
            "loosen what follows `where`, or set out the pieces that it fixes in a setup of their own",
        ),
        FaultKind::NoMove(player) => found(
            Code::NoMove,
            format!("{} can be left with no move, and no rule says what happens then", name(rules, player)),
            IF_NO_MOVE,
        ),
        FaultKind::EndlessTurn => found(
            Code::EndlessTurn,
            "a turn can go on for ever".into(),
            "make sure that the condition of each `while` stops holding, and that some player gets to move",
        ),
        FaultKind::OutOfBounds { slot, value } => {
            let counter = rules.counter_of(slot);
            let (counter_name, (low, high)) = (&counter.name, counter.bounds);
            let found = found(
                Code::OutOfBounds,
                format!("`{counter_name}` can become {value}, but must stay within {low}..{high}"),
                "widen the counter's bounds, or change it only while there is room",
            );
            match counter.entry {
                Some(entry) => found.also(rules.entry(entry).span, "the counter is declared here"),
                None => found,
            }
        }
        FaultKind::Arithmetic => found(
            Code::BadArithmetic,
            fault.to_string(),
            "test for zero before dividing, and keep numbers below a thousand million",
        ),
        FaultKind::Impossible(_) => {
            found(Code::OutOfBounds, fault.to_string(), "add a condition, so that the rule acts only where it can")
        }
        FaultKind::TooMuchWork => found(
            Code::TooLarge,
            fault.to_string(),
            "use fewer loops within loops, or let `most` and `forbid turn` look ahead over a shorter turn",
        ),
    };
    // The author can only change their own file, so it is always shown.
    if span.file == FileId(0) { found } else { found.also(title_line(rules), "with these house rules") }
}

/// As [`describe_fault`] for the game that has the fault, which can tell what left a player with no move.
pub fn describe_breakdown(game: &dyn Game, fault: Fault) -> Diagnostic {
    let (rules, mut found) = (game.rules(), describe_fault(game.rules(), fault));
    let mut forbidding = if found.code == Code::NoMove { game.inquiry().forbidding_rules() } else { Vec::new() };
    forbidding.sort_unstable();
    forbidding.dedup();
    let names: Vec<_> = forbidding.iter().map(|&rule| format!("`{}`", rules.entry(rule).name)).collect();
    if !names.is_empty() {
        let verb = if names.len() == 1 { "forbids" } else { "forbid" };
        found.help = format!("{} {verb} every move there; if that is meant, {}", listed(&names), found.help);
    }
    forbidding
        .iter()
        .take(MOST_RULES_SHOWN)
        .fold(found, |found, &rule| found.also(rules.entry(rule).span, "this forbids the moves"))
}

/// The first declaration of the game's own file, which is its `game` line.
pub(crate) fn title_line(rules: &Rules) -> Span {
    let mut start = 0;
    for line in rules.sources[0].text.split('\n') {
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            return Span::new(FileId(0), start..start + line.len());
        }
        start += line.len() + 1;
    }
    Span::default()
}
