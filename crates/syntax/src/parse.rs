//! Reads a file one declaration at a time.

use houserules_rules::{Code, Diagnostic, FileId};

use crate::ast::File;
use crate::build::Builder;
use crate::salvage::salvage;
use crate::tidy::Tidy;
use crate::token::{TokenKind, tokens};
use crate::{layout, size};

/// The tree of a file, and every mistake in its spelling. The tree holds whatever could be read.
pub fn parse(file: FileId, text: &str) -> (File, Vec<Diagnostic>) {
    let mut tokens = tokens(file, text);
    let comments = tokens.extract_if(.., |token| token.kind == TokenKind::Comment).map(|token| token.span).collect();
    let (mut declarations, mut mistakes) = (Vec::new(), Vec::new());
    for tokens in layout::declarations(&tokens) {
        let read = size::check(tokens).and_then(|()| {
            let tidy = Tidy::new(tokens);
            match tidy.parse() {
                Ok(pair) => Builder::new(&tidy, &mut mistakes).declarations(pair),
                Err(stuck) => {
                    let span = tokens[(stuck.at - usize::from(stuck.at_line_end)).min(tokens.len() - 1)].span;
                    Err(Diagnostic::new(Code::Syntax, span, "this cannot be read", format!("{:?}", stuck.expected)))
                }
            }
        });
        declarations.extend(read.unwrap_or_else(|mistake| {
            mistakes.push(mistake);
            salvage(tokens)
        }));
    }
    (File { declarations, comments }, mistakes)
}
