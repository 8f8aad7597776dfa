//! Cuts a text into words, numbers, quoted texts and signs, whichever editor or word processor it came from.

use std::borrow::Cow;

use houserules_rules::{FileId, Span};

use crate::quotes;
use crate::words::{fold_name, is_invisible, is_reserved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Any word that is not reserved.
    Name,
    Reserved,
    Number,
    Text,
    /// A name after `extends`, without quotes.
    FileName,
    Sign,
    Comment,
    /// A quote that is never closed, and the rest of its line.
    OpenText,
    /// What the language has no use for.
    Stray,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// The plain spelling of a word or a sign. Anything else is as it was written.
    pub text: Cow<'a, str>,
    pub span: Span,
    pub starts_line: bool,
    /// Of the line that it is on.
    pub indent: u16,
}

impl Token<'_> {
    /// Whether it is this word or sign.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, TokenKind::Name | TokenKind::Reserved | TokenKind::Sign)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Reserved)
    }

    pub fn opens(&self) -> bool {
        self.kind == TokenKind::Sign && matches!(&*self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        self.kind == TokenKind::Sign && matches!(&*self.text, ")" | "]" | "}")
    }

    /// Another word, sign or empty text, in this one's place or else just after it.
    pub(crate) fn respelt(&self, text: &'static str, in_place: bool) -> Self {
        let (kind, ..) = read(text, text.chars().next().unwrap_or('?'), 0, false);
        let kind = if text == "?" { TokenKind::Sign } else { kind };
        Self { kind, text: text.into(), starts_line: in_place && self.starts_line, ..*self }
    }
}

const SIGNS: [&str; 25] = [
    "==", "!=", "<=", ">=", "+=", "-=", "->", "..", "(", ")", "[", "]", "{", "}", ":", ",", ";", "=", "<", ">", "+",
    "-", "*", "/", "%",
];
const TAB_WIDTH: u16 = 4;

/// Every token of a text, comments included. Only blanks lie between them.
pub fn tokens(file: FileId, text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 8);
    let (mut at, mut starts_line, mut indent) = (0, true, 0);
    let mut parents = Parents::Outside;
    while let Some(first) = text[at..].chars().next() {
        if (is_blank(first) || is_line_end(first)) && !splits_a_sign(text, at) {
            if is_line_end(first) {
                (starts_line, indent) = (true, 0);
            } else if starts_line {
                indent = width(first).saturating_add(indent);
            }
            at += first.len_utf8();
            continue;
        }
        let rest = &text[at..];
        let wants_parent = parents == Parents::Wanted && !(starts_line && indent == 0);
        let (kind, length, plain) = read(rest, first, indent, wants_parent);
        let text = plain.unwrap_or(Cow::Borrowed(&rest[..length]));
        let token = Token { kind, text, span: Span::new(file, at..at + length), starts_line, indent };
        parents = parents.after(&token);
        tokens.push(token);
        (at, starts_line) = (at + length, false);
    }
    tokens
}

/// Whether a character with no width stands here, between the two halves of a sign like `>=`.
fn splits_a_sign(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    let completes = |first: char| {
        let after = rest.trim_start_matches(is_invisible);
        SIGNS.iter().any(|sign| sign.strip_prefix(first).is_some_and(|end| !end.is_empty() && after.starts_with(end)))
    };
    rest.starts_with(is_invisible)
        && before.chars().next_back().is_some_and(|first| first.is_ascii() && completes(first))
}

/// How far a list of files after `extends` has come.
#[derive(Clone, Copy, PartialEq)]
enum Parents {
    Outside,
    Wanted,
    Given,
}

impl Parents {
    fn after(self, token: &Token) -> Self {
        match (self, token.kind) {
            (_, TokenKind::Comment) => self,
            (Self::Wanted, TokenKind::FileName | TokenKind::Text) => Self::Given,
            (Self::Given, _) if token.is(",") => Self::Wanted,
            _ if token.is("extends") => Self::Wanted,
            _ => Self::Outside,
        }
    }
}

/// The kind and the length of the token that `rest` begins with, and its plain spelling where that differs.
fn read(rest: &str, first: char, indent: u16, wants_parent: bool) -> (TokenKind, usize, Option<Cow<'static, str>>) {
    let run = |belongs: fn(char) -> bool| rest.find(|sign| !belongs(sign)).unwrap_or(rest.len());
    // What a reader sees as one word is one, whatever hides inside it.
    let word = |belongs: fn(char) -> bool| {
        rest.split(|sign| !belongs(sign) && !is_invisible(sign)).next().unwrap_or(rest).trim_end_matches(is_invisible)
    };
    let line = || run(|sign| !is_line_end(sign));
    if first == '#' {
        (TokenKind::Comment, line(), None)
    } else if quotes::opens(first) {
        quotes::length(rest, indent)
            .map_or_else(|| (TokenKind::OpenText, line(), None), |end| (TokenKind::Text, end, None))
    } else if wants_parent && is_in_path(first) {
        let length = word(is_in_path).len();
        (TokenKind::FileName, length, Some(rest[..length].replace(is_dash, "-").replace(is_invisible, "").into()))
    } else if first.is_alphanumeric() || first == '_' {
        let word = word(is_in_word);
        if first.is_numeric() {
            let is_number = word.chars().all(|sign| sign.is_ascii_digit() || is_invisible(sign));
            let plain = (!word.is_ascii()).then(|| word.replace(is_invisible, "").into());
            return (if is_number { TokenKind::Number } else { TokenKind::Stray }, word.len(), plain);
        }
        let is_plain = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        let plain = (!is_plain).then(|| fold_name(word));
        (word_kind(plain.as_deref().unwrap_or(word)), word.len(), plain.map(Cow::Owned))
    } else {
        match sign(rest, first) {
            Some((sign, length)) => (TokenKind::Sign, length, Some(sign.into())),
            None => (TokenKind::Stray, rest.len() - rest.trim_start_matches(first).len(), None),
        }
    }
}

fn word_kind(word: &str) -> TokenKind {
    if is_reserved(word) { TokenKind::Reserved } else { TokenKind::Name }
}

fn sign(rest: &str, first: char) -> Option<(&'static str, usize)> {
    let second = rest[first.len_utf8()..].chars().next();
    let (plain, more) = match (first, second) {
        (dash, Some('>')) if is_dash(dash) => ("->", 1),
        (dash, Some('=')) if is_dash(dash) => ("-=", 1),
        (dash, _) if is_dash(dash) => ("-", 0),
        // Word turns a typed arrow into the last of these.
        ('→' | '➔' | '\u{f0e0}', _) => ("->", 0),
        ('…', _) => ("..", 0),
        ('≠', _) => ("!=", 0),
        ('≤', _) => ("<=", 0),
        ('≥', _) => (">=", 0),
        ('×', _) => ("*", 0),
        _ => return SIGNS.iter().find(|sign| rest.starts_with(**sign)).map(|sign| (*sign, sign.len())),
    };
    Some((plain, first.len_utf8() + more))
}

pub(crate) fn is_line_end(sign: char) -> bool {
    matches!(sign, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

/// Old editors end a file with Ctrl-Z.
pub(crate) fn is_blank(sign: char) -> bool {
    sign.is_whitespace() && !is_line_end(sign) || is_invisible(sign) || sign == '\u{1a}'
}

/// How much a blank indents its line.
pub(crate) fn width(blank: char) -> u16 {
    if blank == '\t' { TAB_WIDTH } else { u16::from(!is_invisible(blank)) }
}

pub(crate) fn is_dash(sign: char) -> bool {
    matches!(sign, '-' | '\u{2010}'..='\u{2015}' | '−')
}

fn is_in_word(sign: char) -> bool {
    sign.is_alphanumeric() || matches!(sign, '_' | '\u{ad}' | '\u{300}'..='\u{36f}')
}

fn is_in_path(sign: char) -> bool {
    is_in_word(sign) || is_dash(sign) || matches!(sign, '.' | '/' | '\\')
}
