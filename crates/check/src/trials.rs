//! Resolves a game under many settings of its options, to find what the defaults hide.

use std::collections::HashSet;

use houserules_rules::{Code, Diagnostic, GameOption, OptionRange, OptionValue, limits};

use crate::book::Book;
use crate::lower::{Lowered, lower};

/// Up to so many combinations are all tried. With more, options are changed one at a time, and then all together.
const EVERY_COMBINATION: usize = 32;
/// A range this narrow is tried whole; of a wider one, only the ends.
const NARROW: i32 = 8;

type Settings = Vec<(String, String)>;

pub fn run(book: &Book) -> Vec<Diagnostic> {
    let usual = lower(book, &[]);
    // All other trials together get as much work as one may take, which bounds the time of a check.
    let mut work_left = limits::EXPANSION;
    let overhead = book.declared.len() + book.family.sources.iter().map(|source| source.text.len() / 16).sum::<usize>();
    let plans = plans(&usual.rules.options);
    let is_heavy = usual.work > work_left / 2;
    let mut found = mistakes(book, usual);
    let mut seen: HashSet<_> = found.iter().map(|mistake| mistake.at.span).collect();
    for settings in plans.take_while(|_| !is_heavy) {
        let trial = lower(book, &settings);
        let work = trial.work + overhead;
        let shown: Vec<String> = settings.iter().map(|(name, value)| format!("--set {name}={value}")).collect();
        // One option may narrow the range of another, so a refused setting is no mistake in the file.
        let is_refused = trial.refused_setting;
        for mut mistake in mistakes(book, trial) {
            if !is_refused && seen.insert(mistake.at.span) {
                mistake.message += &format!(", with `{}`", shown.join(" "));
                found.push(mistake);
            }
        }
        match work_left.checked_sub(work) {
            Some(left) => work_left = left,
            None => break,
        }
    }
    found
}

fn mistakes(book: &Book, lowered: Lowered) -> Vec<Diagnostic> {
    let is_sound = lowered.mistakes.is_empty() && book.is_sound();
    let has_ending = lowered.rules.sides.iter().any(|side| !side.endings.is_empty());
    if has_ending || !is_sound {
        return lowered.mistakes;
    }
    let help = "add a rule such as `rule blocked \"A player with no move loses.\": lose when stuck`";
    let mistake = Diagnostic::new(Code::NoEnding, book.family.heading(), "this game has no way to end", help);
    vec![mistake.labelled("no `win`, `lose`, `draw` or `finish` rule can ever hold")]
}

/// The settings to try, those with the fewest changes first.
fn plans(options: &[GameOption]) -> impl Iterator<Item = Settings> + use<> {
    let changes: Vec<Settings> = options.iter().map(changes).collect();
    let combinations = changes.iter().fold(1_usize, |count, values| count.saturating_mul(values.len() + 1));
    let mut plans: Vec<Settings> = vec![Vec::new()];
    if combinations <= EVERY_COMBINATION {
        for values in &changes {
            let longer = |plan: &Settings, change| plan.iter().chain([change]).cloned().collect();
            let more: Vec<Settings> =
                plans.iter().flat_map(|plan| values.iter().map(move |change| longer(plan, change))).collect();
            plans.extend(more);
        }
        plans.sort_by_key(Vec::len);
    } else {
        plans.extend(changes.iter().flatten().map(|change| vec![change.clone()]));
        plans.push(changes.iter().filter_map(|values| values.last().cloned()).collect());
    }
    plans.into_iter().skip(1)
}

fn changes(option: &GameOption) -> Settings {
    let values = match option.range {
        OptionRange::Between(low, high) if high - low < NARROW => (low..=high).map(OptionValue::Number).collect(),
        OptionRange::Between(low, high) => vec![OptionValue::Number(low), OptionValue::Number(high)],
        OptionRange::OneOf(ref values) => values.clone(),
    };
    let others = values.into_iter().filter(|value| *value != option.default);
    others.map(|value| (option.name.clone(), value.to_string())).collect()
}
