//! The words of the language, and which spellings count as the same word.

use crate::ast::ItemKind;

/// The words that cannot be names, in order.
#[rustfmt::skip]
pub const RESERVED: &[&str] = &[
    "adjudicate", "after", "afterwards", "and", "as", "becomes", "before", "by", "can", "choose", "else", "except",
    "extends", "fewest", "for", "forbid", "from", "goes", "hide", "if", "in", "keep", "most", "move", "no", "not",
    "numbered", "of", "on", "or", "over", "pass", "per", "prefer", "put", "random", "remove", "repeat", "roll",
    "shared", "stacked", "stop", "take", "then", "to", "turned", "under", "via", "when", "where", "while", "yes",
];

/// The words that have a meaning of their own in some places, and can be names in all others.
#[rustfmt::skip]
pub const CONTEXTUAL: &[&str] = &[
    "about", "allow", "area", "board", "capture", "cards", "counter", "deal", "define", "dice", "draw", "example",
    "finish", "game", "grid", "hex", "kind", "lose", "mark", "match", "may", "moves", "note", "once", "option", "piece",
    "pile", "place", "player", "players", "position", "replace", "round", "rule", "score", "setup", "show", "shuffle",
    "track", "turn", "win",
];

/// The built-in names that take values in round brackets.
pub const FUNCTIONS: &[&str] = &[
    "ahead", "attacked", "count", "depth", "file", "flick", "highest", "kind", "longest", "number", "offset", "owner",
    "pick", "rank", "ray", "reach", "sum",
];

/// Every word of the grammar.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    RESERVED.iter().chain(CONTEXTUAL).copied()
}

pub(crate) fn is_reserved(word: &str) -> bool {
    RESERVED.binary_search(&word).is_ok()
}

/// The words that a declaration can begin with.
pub fn declaration_words() -> impl Iterator<Item = &'static str> {
    let others = ["game", "extends", "about", "remove", "replace", "example"];
    ItemKind::ALL.into_iter().map(ItemKind::word).chain(others)
}

/// Signs with no width, which word processors and web pages leave in a text.
pub(crate) fn is_invisible(sign: char) -> bool {
    matches!(sign, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Cyrillic letters, and the Latin ones that they or their capitals look like.
#[rustfmt::skip]
const LOOKALIKES: [(char, char); 13] = [
    ('а', 'a'), ('в', 'b'), ('с', 'c'), ('е', 'e'), ('н', 'h'), ('і', 'i'), ('к', 'k'),
    ('м', 'm'), ('о', 'o'), ('р', 'p'), ('т', 't'), ('х', 'x'), ('у', 'y'),
];

/// The spelling by which names are compared: small letters, and Latin ones where a Cyrillic letter has strayed into
/// a square such as `c3` or into a Latin word.
pub fn fold_name(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let small = word.replace(is_invisible, "").to_lowercase();
    let latin: String = small
        .chars()
        .map(|letter| LOOKALIKES.iter().find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1))
        .collect();
    if !latin.is_ascii() {
        return small;
    }
    let is_square = latin.len() > 1 && latin.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    if is_square || small.contains(|letter: char| letter.is_ascii_alphabetic()) { latin } else { small }
}

/// The candidate that `typed` is most likely a slip for, if any is close enough.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    near_misses(typed, candidates).first().copied()
}

/// The candidates that `typed` could be a slip for, the closest first.
pub(crate) fn near_misses<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let length = typed.chars().count();
    let allowed = (length / 3).clamp(1, 4);
    let mut near: Vec<_> = candidates
        .into_iter()
        .filter(|candidate| length <= 100 && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(typed, candidate), candidate))
        .filter(|(slips, _)| (1..=allowed).contains(slips))
        .collect();
    near.sort_by_key(|&(slips, _)| slips);
    near.into_iter().map(|(_, word)| word).collect()
}
