//! Typed text, with the differences that do not matter taken out.

/// Lower case, one kind of dash and of space, and Latin letters for the Cyrillic ones that look like them.
pub(crate) fn fold(typed: char) -> char {
    // Where a move has to be one word, `_` stands for its spaces.
    if typed.is_whitespace() || typed == '_' {
        return ' ';
    }
    if typed.is_ascii() {
        return typed.to_ascii_lowercase();
    }
    match typed.to_lowercase().next().unwrap_or(typed) {
        '\u{2010}'..='\u{2015}' | '−' | '→' => '-',
        '\u{200b}' | '\u{feff}' | '\u{fe0e}' | '\u{fe0f}' => ' ',
        '♤' => '♠',
        '♡' | '❤' => '♥',
        '♢' => '♦',
        '♧' => '♣',
        'х' | '×' | '✕' => 'x',
        'а' => 'a',
        'в' | 'ь' => 'b',
        'с' => 'c',
        'е' => 'e',
        'н' => 'h',
        'і' => 'i',
        'к' => 'k',
        'м' => 'm',
        'о' => 'o',
        'р' => 'p',
        'т' => 't',
        'у' => 'y',
        other => other,
    }
}

/// A Cyrillic `х` is the sign of a capture, as in `ехд5` and `11х18`, unless it stands before a rank, as in `х2х4`.
fn names_file_h(typed: &[char], at: usize) -> bool {
    if !matches!(typed[at], 'х' | 'Х') || !typed.get(at + 1).is_some_and(char::is_ascii_digit) {
        return false;
    }
    let digits = typed[..at].iter().rev().take_while(|sign| sign.is_ascii_digit()).count();
    match typed[..at - digits].last() {
        Some('х' | 'Х') if digits > 0 => {
            typed.iter().find(|sign| sign.is_alphanumeric()).is_some_and(|it| it.is_alphabetic())
        }
        before => digits == 0 || before.is_some_and(|sign| sign.is_alphabetic()),
    }
}

/// Whether two names differ only in ways that do not matter.
pub(crate) fn alike(one: &str, other: &str) -> bool {
    one.chars().map(fold).eq(other.chars().map(fold))
}

/// A user's text as a message may quote it: short, and with no control characters.
pub fn quotable(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut characters = text.trim().chars().map(|typed| if typed.is_control() { ' ' } else { typed });
    let mut shown: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
}

/// Text that is read from an offset, in characters. Each reader skips spaces and returns the offset after what it read.
pub(crate) struct Text {
    typed: Vec<char>,
    folded: Vec<char>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let typed: Vec<char> = text.trim().chars().collect();
        let fold_at = |at: usize| if names_file_h(&typed, at) { 'h' } else { fold(typed[at]) };
        Self { folded: (0..typed.len()).map(fold_at).collect(), typed }
    }

    pub fn len(&self) -> usize {
        self.typed.len()
    }

    pub fn get(&self, at: usize) -> Option<char> {
        self.folded.get(at).copied()
    }

    pub fn typed(&self, at: usize) -> char {
        self.typed[at]
    }

    pub fn between(&self, start: usize, end: usize) -> String {
        self.typed[start..end].iter().collect()
    }

    /// Someone who types nothing but capitals means nothing by them.
    pub fn all_capitals(&self) -> bool {
        !self.typed.iter().any(|typed| typed.is_lowercase())
    }

    pub fn skip(&self, at: usize, signs: &str) -> usize {
        at + self.folded[at..].iter().take_while(|&&sign| sign == ' ' || signs.contains(sign)).count()
    }

    pub fn next(&self, at: usize) -> Option<(char, usize)> {
        let at = self.skip(at, "");
        Some((self.get(at)?, at + 1))
    }

    pub fn one_of(&self, at: usize, signs: &str) -> Option<(char, usize)> {
        self.next(at).filter(|&(sign, _)| signs.contains(sign))
    }

    pub fn number(&self, at: usize) -> Option<(i32, usize)> {
        let start = self.skip(at, "");
        let digits = self.folded[start..].iter().map_while(|digit| digit.to_digit(10));
        let (value, end) = digits.fold((0i32, start), |(value, end), digit| {
            (value.saturating_mul(10).saturating_add(digit as i32), end + 1)
        });
        (end > start).then_some((value, end))
    }

    pub fn signed_number(&self, at: usize) -> Option<(i32, usize)> {
        match self.one_of(at, "-") {
            Some((_, at)) => self.number(at).map(|(value, end)| (-value, end)),
            None => self.number(at),
        }
    }

    /// Spaces and dashes in the word may be left out, and a zero does for an `O`.
    pub fn word(&self, mut at: usize, word: &str) -> Option<usize> {
        for wanted in word.chars().map(fold) {
            match self.next(at) {
                Some((found, end)) if found == wanted || (wanted, found) == ('o', '0') => at = end,
                _ if matches!(wanted, ' ' | '-') => {}
                _ => return None,
            }
        }
        let is_digit = |sign: char| sign.is_ascii_digit();
        let cuts_a_number = word.ends_with(is_digit) && self.get(at).is_some_and(is_digit);
        (!cuts_a_number).then_some(at)
    }
}
