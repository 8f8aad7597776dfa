//! What the words between the tags can be, as far as that can be told without the rules.

use crate::Score;

pub(super) fn is_dash(sign: char) -> bool {
    matches!(sign, '-' | '\u{2010}'..='\u{2015}' | '−')
}

/// A sign between the two squares of a move.
pub(super) fn is_joiner(sign: char) -> bool {
    is_dash(sign) || matches!(sign, 'x' | 'х' | '×' | ':')
}

/// Whether a word can only be the rest of a move, like the `-14` of `9 -14`.
pub(super) fn goes_on(word: &str) -> bool {
    word.strip_prefix(is_joiner).is_some_and(|rest| rest.chars().all(|sign| sign.is_ascii_digit()))
}

/// The word that a text starts with. It keeps the brackets of `e8(Q)` and of `e4[push]`.
pub(super) fn first(text: &str) -> &str {
    let mut end = 0;
    loop {
        let is_end = |sign: char| sign.is_whitespace() || sign.is_control() || "{}()[];$%".contains(sign);
        end += text[end..].find(is_end).unwrap_or(text.len() - end);
        let rest = &text[end..];
        let closed = |closer| {
            rest.find(|sign: char| sign == closer || sign.is_whitespace()).filter(|&at| rest[at..].starts_with(closer))
        };
        let bracket = match rest.chars().next().filter(|_| end > 0) {
            Some('(') => {
                closed(')').filter(|&at| rest[1..at].chars().count() == 1 && rest[1..].starts_with(char::is_uppercase))
            }
            Some('[') => closed(']').filter(|&at| !rest[..at].contains('"')),
            _ => None,
        };
        match bracket {
            Some(at) => end += at + 1,
            None => return &text[..end],
        }
    }
}

/// Splits `12.e4` into the number and the move. Either may be missing.
pub(super) fn numbered(word: &str) -> (Option<u32>, &str) {
    const DOTS: [char; 2] = ['.', '…'];
    let (digits, rest) = word.split_at(word.find(|sign: char| !sign.is_ascii_digit()).unwrap_or(word.len()));
    let stands_alone = rest.is_empty() && digits.len() <= 3 && !digits.starts_with('0');
    if rest.starts_with(DOTS) || stands_alone {
        (digits.parse().ok(), rest.trim_start_matches(DOTS))
    } else {
        (None, word)
    }
}

/// A score with one kind of dash, and no spaces.
pub(crate) fn plain_score(text: &str) -> String {
    text.replace(|sign| is_dash(sign) || sign == ':', "-").replace(' ', "")
}

/// The FEN of PDN's command `/FEN "…"/`, if the text is one.
pub(crate) fn setup(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('/')?.strip_suffix('/')?.trim();
    Some(inside.strip_prefix("FEN")?.trim().trim_matches('"'))
}

pub(crate) fn is_null_move(word: &str) -> bool {
    matches!(word, "--" | "Z0" | "0000" | "@@@@")
}

pub(crate) fn score(word: &str) -> Option<Score> {
    match plain_score(word).split_once('-')? {
        ("1" | "2", "0") => Some(Score::First),
        ("0", "1" | "2") => Some(Score::Second),
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") | ("0,5", "0,5") => Some(Score::Draw),
        ("1", "1") => Some(Score::Draw),
        _ => None,
    }
}

/// The result that a text starts with, which is `None` for `*`, and its length. It may have spaces, as in `1 - 0`.
pub(super) fn result(text: &str) -> Option<(Option<Score>, usize)> {
    let word = first(text);
    let spaced = || {
        let rest = text[word.len()..].strip_prefix(' ')?.strip_prefix(is_dash)?.strip_prefix(' ')?;
        let second = first(rest);
        Some((Some(score(&format!("{word}-{second}"))?), text.len() - rest.len() + second.len()))
    };
    spaced().or_else(|| (word == "*" || score(word).is_some()).then(|| (score(word), word.len())))
}

/// A glyph or a note that stands apart from its move, like `!?`, `+-` or `e.p.`.
pub(super) fn is_remark(word: &str) -> bool {
    !is_null_move(word) && !word.contains(char::is_alphanumeric)
        || matches!(word, "e.p." | "e.p" | "ep" | "N" | "TN" | "D" | "check" | "шах")
}

/// Whether a line starts as moves do, and not as a title or other prose.
pub(super) fn starts_with_a_move(line: &str) -> bool {
    let mut words = line.split_whitespace().map(|word| numbered(first(word)).1).filter(|word| !word.is_empty());
    let Some(word) = words.find(|word| !goes_on(word) || word.contains(|sign: char| sign.is_ascii_digit())) else {
        return line.trim().split('.').next() == Some("1");
    };
    let signs: Vec<char> = word.chars().collect();
    let longest_run = |test: fn(&char) -> bool| signs.split(|sign| !test(sign)).map(<[char]>::len).max().unwrap_or(0);
    let is_castling = word.starts_with(['O', 'О']) && signs.get(1).is_some_and(|&sign| is_dash(sign));
    let is_numbered = line.trim_start().starts_with("1.") && (word.contains(['_', ',']) || is_null_move(word));
    is_castling
        || is_numbered
        || (1..=2).contains(&longest_run(char::is_ascii_digit))
            && longest_run(|sign| sign.is_alphabetic()) <= 4
            && score(word).is_none()
}
