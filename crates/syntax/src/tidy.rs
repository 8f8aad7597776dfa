//! The plain text of one declaration, which is what the grammar reads.

use houserules_grammar::{Grammar, Rule};
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use crate::layout;
use crate::token::{Token, TokenKind};

pub(crate) struct Tidy<'t> {
    pub tokens: &'t [Token<'t>],
    text: String,
    /// Where each token starts in `text`.
    starts: Vec<usize>,
}

/// Where the grammar could go no further.
pub(crate) struct Stuck {
    /// The index of the token that it could not take, which is past the last one at the end.
    pub at: usize,
    /// It was the line break before that token that it could not take.
    pub at_line_end: bool,
    pub expected: Vec<Rule>,
}

impl<'t> Tidy<'t> {
    pub fn new(tokens: &'t [Token<'t>]) -> Self {
        let mut text = String::with_capacity(6 * tokens.len());
        let mut starts = Vec::with_capacity(tokens.len());
        for (token, is_separated) in tokens.iter().zip(layout::separations(tokens)) {
            if !starts.is_empty() {
                text.push(if is_separated { '\n' } else { ' ' });
            }
            starts.push(text.len());
            text += match token.kind {
                TokenKind::Text | TokenKind::FileName => "\"\"",
                TokenKind::OpenText | TokenKind::Stray | TokenKind::Comment => "!",
                TokenKind::Name if !token.text.is_ascii() => "_",
                _ => &token.text,
            };
        }
        Self { tokens, text, starts }
    }

    pub fn parse(&self) -> Result<Pair<'_, Rule>, Stuck> {
        let error = match Grammar::parse(Rule::whole, &self.text) {
            Ok(mut pairs) => return Ok(pairs.next().expect("the grammar begins with a declaration")),
            Err(error) => error,
        };
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let expected = match error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives,
            ErrorVariant::CustomError { .. } => Vec::new(),
        };
        Err(Stuck { at: self.index(offset), at_line_end: self.text[offset..].starts_with('\n'), expected })
    }

    /// The index of the first token that starts at this offset or later.
    fn index(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start < offset)
    }

    /// The tokens of a part. The grammar has no empty parts.
    pub fn tokens_of(&self, pair: &Pair<Rule>) -> &'t [Token<'t>] {
        let span = pair.as_span();
        &self.tokens[self.index(span.start())..self.index(span.end())]
    }
}
