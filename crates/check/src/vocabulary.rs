//! The names that the checker itself gives a meaning. All others are defined in the language.

use std::ops::RangeInclusive;

pub use houserules_rules::body::{Function, Later, Noun};

const NOUNS: [(&str, Noun); 19] = [
    ("me", Noun::Me),
    ("mover", Noun::Mover),
    ("previous", Noun::Previous),
    ("next", Noun::Next),
    ("starter", Noun::Starter),
    ("players", Noun::Players),
    ("playing", Noun::Playing),
    ("board", Noun::Board),
    ("empty", Noun::Empty),
    ("dice", Noun::Dice),
    ("from", Noun::From),
    ("to", Noun::To),
    ("victim", Noun::Victim),
    ("piece", Noun::Piece),
    ("way", Noun::Way),
    ("last", Noun::Last),
    ("round_over", Noun::RoundOver),
    ("repetitions", Noun::Repetitions),
    ("clock", Noun::Clock),
];

/// Each with the way to write it.
const FUNCTIONS: [(&str, Function, &str); 17] = [
    ("count", Function::Count, "count(things)"),
    ("depth", Function::Depth, "depth(pieces)"),
    ("sum", Function::Sum, "sum(numbers)"),
    ("highest", Function::Highest, "highest(numbers)"),
    ("pick", Function::Pick, "pick(n, list)"),
    ("rank", Function::Rank, "rank(place)"),
    ("file", Function::File, "file(place)"),
    ("number", Function::Number, "number(place)"),
    ("kind", Function::Kind, "kind(place)"),
    ("owner", Function::Owner, "owner(place)"),
    ("offset", Function::Offset, "offset(right, forward)"),
    ("ahead", Function::Ahead, "ahead(places, directions)"),
    ("ray", Function::Ray, "ray(places, directions)"),
    ("reach", Function::Reach, "reach(step for x in start)"),
    ("longest", Function::Longest, "longest(places, directions)"),
    ("attacked", Function::Attacked, "attacked(places)"),
    ("flick", Function::Flick, "flick(place, angle, distance, radius, bounce)"),
];

const LATER: [(&str, Later); 12] = [
    ("turn_number", Later::TurnNumber),
    ("game_number", Later::GameNumber),
    ("winners", Later::Winners),
    ("restart", Later::Restart),
    ("change_sides", Later::ChangeSides),
    ("cards", Later::Cards),
    ("card", Later::Card),
    ("suits", Later::Suits),
    ("ranks", Later::Ranks),
    ("suit", Later::Suit),
    ("ends", Later::Ends),
    ("pairs", Later::Pairs),
];

/// How to write a later word, if it takes a value in brackets.
pub fn later_usage(word: Later) -> Option<&'static str> {
    match word {
        Later::Suit => Some("suit(card)"),
        Later::Ends => Some("ends(tile)"),
        Later::Pairs => Some("pairs(0..6)"),
        _ => None,
    }
}

pub fn later(name: &str) -> Option<Later> {
    LATER.iter().find(|row| row.0 == name).map(|row| row.1)
}

pub fn noun(name: &str) -> Option<Noun> {
    NOUNS.iter().find(|row| row.0 == name).map(|row| row.1)
}

pub fn function(name: &str) -> Option<Function> {
    FUNCTIONS.iter().find(|row| row.0 == name).map(|row| row.1)
}

pub fn usage(function: Function) -> &'static str {
    FUNCTIONS.iter().find(|row| row.1 == function).map_or("", |row| row.2)
}

pub fn arguments(function: Function) -> RangeInclusive<usize> {
    let needed = usage(function).split(',').count();
    needed..=needed + usize::from(function == Function::Ahead)
}

/// Every built-in name that is not defined in the library.
pub fn built_in_words() -> impl Iterator<Item = &'static str> {
    NOUNS.iter().map(|row| row.0).chain(FUNCTIONS.iter().map(|row| row.0)).chain(LATER.iter().map(|row| row.0))
}

/// The file, from 0, and the rank, from 1, of a name like `e4`.
pub fn square(name: &str) -> Option<(usize, usize)> {
    let (&letter, digits) = name.as_bytes().split_first()?;
    let is_square = letter.is_ascii_lowercase() && digits.iter().all(u8::is_ascii_digit);
    Some((usize::from(letter.checked_sub(b'a')?), name.get(1..).filter(|_| is_square)?.parse().ok()?))
}
