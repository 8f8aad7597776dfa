//! The signs by which annotators judge a move or a position, and their numbers in PGN.

#[rustfmt::skip]
const NUMBERS: [(&str, u8); 37] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13), ("~", 13),
    ("+=", 14), ("+/=", 14), ("⩲", 14), ("=+", 15), ("=/+", 15), ("⩱", 15), ("+/-", 16), ("±", 16), ("-/+", 17), ("∓", 17),
    ("+-", 18), ("+−", 18), ("+–", 18), ("-+", 19), ("−+", 19), ("–+", 19), ("+--", 20), ("--+", 21), ("⨀", 22), ("⟳", 32),
    ("↑", 36), ("→", 40), ("=/∞", 44), ("⇆", 132), ("∆", 140), ("N", 146), ("TN", 146),
];

pub(super) fn number(sign: &str) -> Option<u8> {
    NUMBERS.iter().find(|(known, _)| *known == sign).map(|&(_, number)| number)
}

/// Like `!`, `?!` or PDN's `(?)`, which stand directly behind their move.
pub(super) fn is_strength(sign: &str) -> bool {
    let bare = sign.strip_prefix('(').and_then(|inside| inside.strip_suffix(')')).unwrap_or(sign);
    !bare.is_empty() && bare.chars().all(|sign| matches!(sign, '!' | '?'))
}

/// Parts a move from the signs behind it: its strength, and the verdict on the position. Either may be empty.
pub(super) fn split(word: &str) -> (&str, [&str; 2]) {
    // A lone `=` or a letter may belong to the move.
    let is_verdict = |sign: &&str| !sign.contains(char::is_alphabetic) && *sign != "=" && word.ends_with(sign);
    let verdict = NUMBERS.iter().map(|&(sign, _)| sign).filter(is_verdict).max_by_key(|sign| sign.len());
    let verdict = verdict.filter(|sign| !is_strength(sign)).unwrap_or_default();
    let rest = &word[..word.len() - verdict.len()];
    let bare = rest.trim_end_matches(['!', '?']);
    (bare, [&rest[bare.len()..], verdict])
}
