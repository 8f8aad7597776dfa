//! Refuses what is too large to be read safely.

use houserules_rules::{Code, Diagnostic, Span, limits};

use crate::token::Token;

/// The most words and signs in one declaration.
pub const DECLARATION_TOKENS: usize = 50_000;

/// The grammar recurses once for each open bracket and for each `if` that has not reached its `else` or its block.
pub(crate) fn check(tokens: &[Token]) -> Result<(), Diagnostic> {
    if tokens.len() > DECLARATION_TOKENS {
        let message = format!("this declaration has more than {DECLARATION_TOKENS} words and signs");
        let help = "split it into several, with `define`";
        return Err(Diagnostic::new(Code::TooLarge, tokens[0].span, message, help).labelled("it begins here"));
    }
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        if token.is_any(&["else", "{", ":"]) {
            open.pop_if(|last| last.is("if"));
        }
        if token.closes() {
            while open.pop().is_some_and(|last| last.is("if")) {}
        } else if token.opens() || token.is("if") {
            open.push(token);
        }
        if open.len() > limits::NESTING {
            let message = format!("this is nested more than {} deep", limits::NESTING);
            let help = "give the inner parts names with `define`";
            return Err(Diagnostic::new(Code::TooLarge, token.span, message, help).labelled("too deep"));
        }
    }
    Ok(())
}

pub(crate) fn too_many_declarations(span: Span) -> Diagnostic {
    let message = format!("this file has more than {} declarations", limits::DECLARATIONS);
    Diagnostic::new(Code::TooLarge, span, message, "say what is alike once, with a list or a `for`")
        .labelled("one too many")
}
