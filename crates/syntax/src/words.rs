//! The words of the language, and which spellings count as the same word.

/// Cyrillic letters, and the Latin ones that they or their capitals look like.
const LOOKALIKES: [(char, char); 13] = [
    ('а', 'a'),
    ('в', 'b'),
    ('с', 'c'),
    ('е', 'e'),
    ('н', 'h'),
    ('і', 'i'),
    ('к', 'k'),
    ('м', 'm'),
    ('о', 'o'),
    ('р', 'p'),
    ('т', 't'),
    ('х', 'x'),
    ('у', 'y'),
];

/// The spelling by which names are compared: small letters, and Latin ones where a Cyrillic letter has strayed into
/// a square such as `c3` or into a Latin word.
pub fn fold_name(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let small = word.to_lowercase();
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
    let length = typed.chars().count();
    let allowed = (length / 3).clamp(1, 4);
    let near = candidates
        .into_iter()
        .filter(|candidate| length <= 100 && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(typed, candidate), candidate));
    near.filter(|&(slips, _)| (1..=allowed).contains(&slips)).min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}
