//! What the tags `Variant` and `GameType` mean to other programs. The facts are in the two tables beside this file.

mod game_type;
mod guess;

pub(crate) use game_type::GameType;
pub use guess::candidates;

use crate::alias::key;

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

struct Variant {
    name: &'static str,
    other_spellings: &'static str,
    guessed: Option<&'static str>,
    start: Option<&'static str>,
}

fn variants() -> impl Iterator<Item = Variant> {
    rows(include_str!("variants.tsv")).map(|row| Variant {
        name: row[0],
        other_spellings: row.get(1).copied().unwrap_or_default(),
        guessed: row.get(2).copied(),
        start: row.get(3).copied(),
    })
}

pub(crate) fn variant_named(value: &str) -> Option<&'static str> {
    let wanted = key(value);
    let answers = |variant: &Variant| {
        variant.other_spellings.split_terminator(',').chain([variant.name]).any(|name| key(name) == wanted)
    };
    variants().find(answers).map(|variant| variant.name)
}

/// The name by which a game file claims a variant that other programs spell in several ways.
pub fn standard_name(value: &str) -> &str {
    variant_named(value).unwrap_or(value)
}

/// The FEN that other programs start from when none is given, and the rules leave the first position to chance.
pub(crate) fn shuffled_start() -> &'static str {
    variants().find_map(|variant| variant.start).unwrap_or_default()
}
