//! Which line breaks matter: those that start a declaration, and those that separate two steps.
//!
//! Indents only break ties, so a file still reads the same after a mail program has added or dropped them.

use crate::ast::ItemKind;
use crate::token::{Token, TokenKind};
use crate::words::declaration_words;

/// The tokens of each declaration. There are no comments among `tokens`.
pub(crate) fn declarations<'t, 'a>(mut tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    // How many tokens are known to come before the next sure start, with brackets left open there.
    let mut broken = 0_usize;
    std::iter::from_fn(move || {
        tokens.first()?;
        let mut length = broken;
        if broken == 0 {
            let (end, is_open) = extent(tokens);
            (length, broken) = (end, if is_open { end } else { 0 });
        }
        if broken > 0 {
            let is_flush = |token: &Token| token.starts_line && token.indent <= tokens[0].indent;
            let is_start = |token: &Token| is_flush(token) && is_declaration_word(token);
            length = (1..broken).find(|&at| is_start(&tokens[at])).unwrap_or(broken);
            broken -= length;
        }
        tokens.split_off(..length)
    })
}

/// The length of the first declaration, and whether it leaves a bracket open.
fn extent(tokens: &[Token]) -> (usize, bool) {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && token.starts_line {
            let is_flush = token.indent <= tokens[0].indent;
            let is_secret = !is_flush && token.is_any(&["counter", "mark"]) && tokens[at - 1].is_any(&[",", "hide"]);
            let is_sure = is_heading(&tokens[at..]) && !is_secret;
            let stands_alone = || !wants_more(&tokens[..at]) && !continues(token) && !token.closes();
            if if depth > 0 { is_flush && is_sure } else { is_sure || token.is("remove") || is_flush && stands_alone() }
            {
                return (at, depth > 0);
            }
        }
        depth = (depth + usize::from(token.opens())).saturating_sub(usize::from(token.closes()));
    }
    (tokens.len(), depth > 0)
}

pub(crate) fn is_declaration_word(token: &Token) -> bool {
    declaration_words().any(|word| token.is(word))
}

/// Whether a line begins as only a declaration can, and no step, value or line of an example.
fn is_heading(line: &[Token]) -> bool {
    let on_line = |at: usize| line.get(at).filter(|token| !token.starts_line);
    let (first, Some(second)) = (&line[0], on_line(1)) else { return false };
    let is_text = |token: &Token| matches!(token.kind, TokenKind::Text | TokenKind::OpenText);
    let is_named = second.kind == TokenKind::Name;
    if !is_declaration_word(first) {
        return first.kind == TokenKind::Name && is_named && on_line(2).is_some_and(is_text);
    }
    match ItemKind::of_word(&first.text) {
        Some(ItemKind::Move | ItemKind::Show | ItemKind::Cards | ItemKind::Pile) => {
            is_named
                && on_line(2).is_some_and(|third| is_text(third) || third.is_any(&[":", "as", "if", "once", "per"]))
        }
        Some(ItemKind::Board | ItemKind::Dice | ItemKind::Turn) => is_text(second) || second.is_any(&[":", "{"]),
        _ => {
            !first.is("remove")
                && (is_named || is_text(second) || matches!(second.kind, TokenKind::Number | TokenKind::FileName))
        }
    }
}

/// Whether nothing can end with the last of these tokens.
pub(crate) fn wants_more(tokens: &[Token]) -> bool {
    let [before @ .., last] = tokens else { return false };
    match last.kind {
        TokenKind::Sign => !last.closes() && !last.is("?"),
        TokenKind::Reserved if last.is("to") => before.last().is_some_and(|token| token.is("goes")),
        TokenKind::Reserved => {
            !last.is_any(&["from", "keep", "move", "no", "numbered", "pass", "shared", "stacked", "stop", "yes"])
        }
        _ => false,
    }
}

/// Whether nothing can begin with this token.
fn continues(token: &Token) -> bool {
    const WORDS: [&str; 18] = [
        "and", "as", "becomes", "by", "else", "except", "goes", "in", "of", "on", "or", "over", "per", "then", "under",
        "via", "when", "where",
    ];
    token.is_any(&WORDS) || token.kind == TokenKind::Sign && !token.is_any(&["(", "[", "}", "?"])
}

/// For each token of a declaration, whether a line break that separates two things comes before it.
pub(crate) fn separations(tokens: &[Token]) -> Vec<bool> {
    let mut open: Vec<&Token> = Vec::new();
    let mut is_body = false;
    let separates = |(at, token): (usize, _)| {
        let token: &Token = token;
        let separates = at > 0
            && token.starts_line
            && match open.last() {
                Some(bracket) => bracket.is("{") && !wants_more(&tokens[..at]) && !continues(token),
                // A setup may give each placement a line, with no commas.
                None => {
                    is_body && ends_value(&tokens[at - 1]) && matches!(token.kind, TokenKind::Name | TokenKind::Number)
                }
            };
        is_body |= token.is(":");
        if token.opens() {
            open.push(&tokens[at]);
        } else if token.closes() {
            open.pop();
        }
        separates
    };
    tokens.iter().enumerate().map(separates).collect()
}

fn ends_value(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Name | TokenKind::Number) || token.is_any(&[")", "]"])
}
