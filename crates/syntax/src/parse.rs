//! Reads a file one declaration at a time, and goes on past each mistake.

use std::borrow::Cow;

use houserules_rules::{Diagnostic, FileId, limits};

use crate::ast::{Declaration, DeclarationKind, File};
use crate::build::Builder;
use crate::mistakes::{self, Effort, Resume};
use crate::salvage::salvage;
use crate::tidy::Tidy;
use crate::token::{Token, TokenKind, tokens};
use crate::{layout, size};

/// A file with more mistakes than this is hardly a rule file, and the rest of it is not read.
const MOST_MISTAKES: usize = 200;

/// The tree of a file, and every mistake in its spelling. The tree holds whatever could be read.
pub fn parse(file: FileId, text: &str) -> (File, Vec<Diagnostic>) {
    let mut tokens = tokens(file, text);
    let comments = tokens.extract_if(.., |token| token.kind == TokenKind::Comment).map(|token| token.span).collect();
    let (mut declarations, mut mistakes, mut effort) = (Vec::new(), Vec::new(), Effort::default());
    for tokens in layout::declarations(&tokens) {
        let span = tokens[0].span;
        let is_full = declarations.len() >= limits::DECLARATIONS;
        if is_full || mistakes.len() >= MOST_MISTAKES {
            mistakes.extend(is_full.then(|| size::too_many_declarations(span)));
            declarations.push(Declaration { kind: DeclarationKind::Invalid(Vec::new()), span });
            break;
        }
        let words = tokens
            .iter()
            .filter(|token| !matches!(token.kind, TokenKind::Text | TokenKind::OpenText | TokenKind::Stray));
        mistakes.extend(words.filter_map(|word| mistakes::invisible(word.span, &text[word.span.range()])).take(1));
        declarations.extend(declaration(tokens, &mut mistakes, &mut effort));
    }
    mistakes.sort_by_key(|mistake| mistake.at.span);
    mistakes.truncate(MOST_MISTAKES);
    (File { declarations, comments }, mistakes)
}

fn declaration(written: &[Token], mistakes: &mut Vec<Diagnostic>, effort: &mut Effort) -> Vec<Declaration> {
    let mut tokens = Cow::Borrowed(written);
    // Set once the tokens hold a guess, which is good for finding more mistakes but not for building on.
    let mut salvaged = None;
    loop {
        if let Err(mistake) = size::check(&tokens) {
            mistakes.push(mistake);
            break;
        }
        let tidy = Tidy::new(&tokens);
        let stuck = match tidy.parse() {
            Err(stuck) => stuck,
            Ok(_) if salvaged.is_some() => break,
            Ok(pair) => match Builder::new(&tidy, mistakes).declarations(pair) {
                Ok(declarations) => return declarations,
                Err(mistake) => {
                    mistakes.push(mistake);
                    break;
                }
            },
        };
        if let Some(renamed) = effort.past_known_mistake(&tokens, &stuck) {
            salvaged.get_or_insert_with(|| salvage(&renamed));
            tokens = Cow::Owned(renamed);
            continue;
        }
        let (mistake, resume) = mistakes::explain(&tokens, &stuck, effort);
        mistakes.push(mistake);
        tokens = Cow::Owned(match resume {
            _ if mistakes.len() >= MOST_MISTAKES => break,
            Resume::Nowhere => break,
            Resume::Skipped(rest) => rest,
            Resume::Mended(guess) => {
                salvaged.get_or_insert_with(|| salvage(&guess));
                guess
            }
            Resume::BlockOnly(block) => {
                salvaged.get_or_insert_with(|| salvage(written));
                block
            }
        });
    }
    salvaged.unwrap_or_else(|| salvage(written))
}
