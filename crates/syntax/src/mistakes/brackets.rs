//! Finds the bracket that lacks a partner. Counting cannot tell which it is, so the indents decide.

use houserules_rules::{Code, Diagnostic, Span};

use super::Site;
use crate::token::Token;

/// The numbers are indices of tokens.
#[derive(Clone, Copy)]
pub(super) enum Unmatched {
    /// Its partner belongs before `due`.
    Open {
        opener: usize,
        due: usize,
    },
    Stray {
        closer: usize,
    },
    Mismatch {
        opener: usize,
        closer: usize,
    },
}

fn partner(bracket: &Token) -> &'static str {
    match &*bracket.text {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        ")" => "(",
        "]" => "[",
        _ => "{",
    }
}

pub(super) fn find(tokens: &[Token]) -> Option<Unmatched> {
    let count = |sign: &str| tokens.iter().filter(|token| token.is(sign)).count().cast_signed();
    let surplus =
        ["(", "[", "{"].into_iter().zip([")", "]", "}"]).map(|(open, close)| (open, count(open) - count(close)));
    let surplus: Vec<_> = surplus.collect();
    let left_open = |opener: &str| surplus.iter().find(|kind| kind.0 == opener).map_or(0, |kind| kind.1);
    let ends_line = |at: usize| tokens.get(at + 1).is_none_or(|next| next.starts_line);
    let mut open: Vec<usize> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if let Some(&opener) = open.last()
            && token.starts_line
            && left_open(&tokens[opener].text) > 0
            && token.indent.saturating_add(token.closes().into()) <= tokens[opener].indent
        {
            return Some(Unmatched::Open { opener, due: at });
        }
        if token.opens() {
            open.push(at);
        } else if token.closes() {
            let Some(opener) = open.pop() else { return Some(Unmatched::Stray { closer: at }) };
            let (is_lacking, is_spare) = (left_open(&tokens[opener].text) > 0, left_open(partner(token)) < 0);
            if !token.is(partner(&tokens[opener])) {
                return Some(match (is_lacking, is_spare) {
                    (true, false) => Unmatched::Open { opener, due: at },
                    (false, true) => Unmatched::Stray { closer: at },
                    _ => Unmatched::Mismatch { opener, closer: at },
                });
            }
            let is_in_line = token.starts_line && token.indent <= tokens[opener].indent;
            if is_spare && ends_line(opener) && !is_in_line {
                return Some(Unmatched::Stray { closer: at });
            }
            if is_lacking && token.starts_line && !ends_line(opener) {
                return Some(Unmatched::Open { opener, due: at });
            }
        }
    }
    open.pop().map(|opener| Unmatched::Open { opener, due: tokens.len() })
}

impl Unmatched {
    /// Whether the grammar may have got stuck because of it, and not at another mistake before it.
    pub fn is_near(self, site: &Site) -> bool {
        match self {
            Self::Open { opener, due: last } | Self::Mismatch { opener, closer: last } => {
                last <= site.clause.end || site.clause.contains(&opener)
            }
            Self::Stray { closer } => closer <= site.clause.end,
        }
    }

    pub fn describe(self, site: &Site) -> Diagnostic {
        let tokens = site.tokens;
        match self {
            Self::Open { opener, due } => {
                let due = if tokens[opener].is("{") { due } else { due.min(site.stuck.at).max(opener + 1) };
                let is_one_line = !tokens[opener + 1..due].iter().any(|token| token.starts_line);
                let (opener, last) = (&tokens[opener], tokens[due - 1].span);
                let message = format!("a `{}` is never closed", opener.text);
                let help = format!("add `{}` where it should end", partner(opener));
                let at = |span| Diagnostic::new(Code::Unclosed, span, message, help);
                if is_one_line {
                    return at(opener.span).labelled("it opens here");
                }
                let end = Span { start: last.end, ..last };
                at(end)
                    .labelled(format!("`{}` is missing after this", partner(opener)))
                    .also(opener.span, "it opens here")
            }
            Self::Stray { closer } => {
                let closer = &tokens[closer];
                let help = format!("add the `{}` that belongs to it, or delete it", partner(closer));
                Diagnostic::new(Code::Unclosed, closer.span, format!("this `{}` closes nothing", closer.text), help)
                    .labelled("it has no partner")
            }
            Self::Mismatch { opener, closer } => {
                let (opener, closer) = (&tokens[opener], &tokens[closer]);
                let message = format!("a `{}` is closed by `{}`", opener.text, closer.text);
                let help = format!("`{}` goes with `{}`", opener.text, partner(opener));
                Diagnostic::new(Code::Unclosed, closer.span, message, help)
                    .labelled(format!("expected `{}`", partner(opener)))
                    .also(opener.span, "it opens here")
            }
        }
    }
}
