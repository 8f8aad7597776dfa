//! The declarations in which two games differ.

use houserules_reading::Readings;
use houserules_rules::{Entry, EntryKind, OptionValue, Rules};

use crate::Quote;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Added(Quote),
    Removed(Quote),
    /// Where the sentences are the same, the quotes hold the readings instead.
    Changed {
        before: Quote,
        after: Quote,
    },
    Set {
        option: Quote,
        before: OptionValue,
        after: OptionValue,
    },
}

/// What the second game has changed, removed and added, in that order. Notes and drawings are no rules.
pub fn changes(first: &Rules, second: &Rules) -> Vec<Change> {
    let mut changed = Vec::new();
    for entry in rules_of(second) {
        let Some(old) = namesake(first, entry) else { continue };
        let (mut before, mut after) = (Quote::of_entry(first, old), Quote::of_entry(second, entry));
        let value = |rules: &Rules| Some(rules.options.iter().find(|option| option.name == entry.name)?.value.clone());
        let is_changed = !first.declaration(old).does_the_same_as(second.declaration(entry));
        // A range of players is an option too, but has more to it than its value.
        if let (Some(old), Some(new)) = (value(first), value(second))
            && (entry.kind == EntryKind::Option || old != new)
        {
            if entry.kind == EntryKind::Players && entry.sentence.is_empty() {
                after.sentence = "How many play.".into();
            }
            changed.extend((old != new).then_some(Change::Set { option: after, before: old, after: new }));
        } else if before.sentence != after.sentence && (old.sentence != entry.sentence || is_changed) {
            changed.push(Change::Changed { before, after });
        } else if is_changed {
            (before.sentence, after.sentence) = (first.reading(old), second.reading(entry));
            changed.push(Change::Changed { before, after });
        }
    }
    changed.extend(only_in(first, second).map(Change::Removed));
    changed.extend(only_in(second, first).map(Change::Added));
    changed
}

fn rules_of(rules: &Rules) -> impl Iterator<Item = &Entry> {
    rules.entries.iter().filter(|entry| !matches!(entry.kind, EntryKind::Note | EntryKind::Show))
}

fn namesake<'a>(rules: &'a Rules, entry: &Entry) -> Option<&'a Entry> {
    rules_of(rules).filter(|other| other.name == entry.name).min_by_key(|other| other.kind != entry.kind)
}

fn only_in<'a>(rules: &'a Rules, other: &'a Rules) -> impl Iterator<Item = Quote> {
    let alone = rules_of(rules).filter(|entry| namesake(other, entry).is_none());
    alone.map(|entry| Quote::of_entry(rules, entry))
}
