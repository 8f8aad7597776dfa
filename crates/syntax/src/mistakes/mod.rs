//! Says in an author's words why the grammar got stuck, and finds where to go on reading.
//!
//! The best account comes first: a sign that has no meaning, an unmatched bracket, a small change that would mend the
//! text, and last what the grammar expected.

mod brackets;
mod cards;
mod expected;
mod forms;
mod repair;
mod signs;

use std::ops::Range;

use houserules_rules::Diagnostic;

pub use forms::{FORMS, Form};
pub(crate) use signs::{control, invisible};

use crate::tidy::{Stuck, Tidy};
use crate::token::{Token, TokenKind};
use crate::{layout, size};

/// How many more tokens may be read again in one file, which keeps a file full of mistakes quick to refuse.
pub(crate) struct Effort {
    tokens_left: usize,
    /// The reserved words that have been reported as names. Their uses are the same mistake.
    misnamed: Vec<String>,
}

impl Default for Effort {
    fn default() -> Self {
        Self { tokens_left: 300_000, misnamed: Vec::new() }
    }
}

impl Effort {
    fn spend(&mut self, tokens: &[Token]) -> bool {
        self.tokens_left = self.tokens_left.saturating_sub(tokens.len() + 8);
        self.tokens_left > 0
    }

    /// The tokens with a name in place of the one that does not fit, if that is a mistake already reported.
    pub fn past_known_mistake<'a>(&mut self, tokens: &[Token<'a>], stuck: &Stuck) -> Option<Vec<Token<'a>>> {
        let word = tokens.get(stuck.at).filter(|token| token.kind == TokenKind::Reserved)?;
        let is_known = self.misnamed.iter().any(|known| word.is(known)) && self.spend(tokens);
        is_known.then(|| repair::Repair::Rename(stuck.at).apply(tokens))
    }
}

/// What to read next in a declaration that has a mistake.
pub(crate) enum Resume<'a> {
    /// The same, with `?` for the step that has the mistake.
    Skipped(Vec<Token<'a>>),
    /// The same, as it was probably meant.
    Mended(Vec<Token<'a>>),
    /// Its block, under a heading that is right.
    BlockOnly(Vec<Token<'a>>),
    Nowhere,
}

/// The place of a mistake.
struct Site<'t, 'a> {
    tokens: &'t [Token<'a>],
    stuck: &'t Stuck,
    /// The step, the line or the heading that it is in, as far as any block.
    clause: Range<usize>,
    is_in_block: bool,
}

impl<'t, 'a> Site<'t, 'a> {
    fn new(tokens: &'t [Token<'a>], stuck: &'t Stuck) -> Self {
        let separations = layout::separations(tokens);
        let count = |sign| tokens[..stuck.at].iter().filter(|token| token.is(sign)).count();
        let is_in_block = count("{") > count("}");
        let is_boundary = |at: usize| tokens[at].is_any(&["{", "}"]) || is_in_block && tokens[at].is(";");
        let is_new_line = |at: usize| is_in_block && separations[at] && !(stuck.at_line_end && at == stuck.at);
        let is_start = |&at: &usize| is_boundary(at - 1) || at < tokens.len() && is_new_line(at);
        let start = (1..=stuck.at).rfind(is_start).unwrap_or(0);
        let is_end = |&at: &usize| is_boundary(at) || is_in_block && at > start && separations[at];
        let end = (stuck.at..tokens.len()).find(is_end).unwrap_or(tokens.len());
        Self { tokens, stuck, clause: start..end, is_in_block }
    }

    /// The token that does not fit, unless the trouble is that the line has ended.
    fn found(&self) -> Option<&'t Token<'a>> {
        self.tokens.get(self.stuck.at).filter(|_| !self.stuck.at_line_end)
    }

    fn before(&self) -> Option<&'t Token<'a>> {
        self.tokens[..self.stuck.at].last()
    }

    fn has_block(&self) -> bool {
        self.tokens.get(self.clause.end).is_some_and(|token| token.is("{"))
    }

    /// Leaves out the clause, but keeps its block, which may have mistakes of its own.
    fn skip(&self) -> Resume<'a> {
        let (tokens, Range { start, end }) = (self.tokens, self.clause.clone());
        let hides_bracket =
            |token: &Token| token.kind == TokenKind::OpenText && token.text.contains(['{', '}', '[', ']']);
        if start == end || tokens[start].is("?") || tokens[start..end].iter().any(hides_bracket) {
            return Resume::Nowhere;
        }
        let with = |start: usize, words: &[&'static str]| {
            let words = words.iter().enumerate().map(|(at, word)| tokens[start].respelt(word, at == 0));
            tokens[..start].iter().cloned().chain(words).chain(tokens[end..].iter().cloned()).collect::<Vec<_>>()
        };
        let is_after_block = start > 0 && tokens[start - 1].is("}") && !tokens[start].starts_line;
        let is_example = tokens[0].is("example");
        match (self.is_in_block, self.has_block()) {
            _ if is_after_block => Resume::Nowhere,
            (true, false) => Resume::Skipped(with(start, &["?"])),
            (true, true) if !is_example => Resume::Mended(with(start, &["if", "yes"])),
            (false, true) if start == 0 && is_example => Resume::BlockOnly(with(0, &["example", "\"\""])),
            (false, true) if start == 0 && layout::is_declaration_word(&tokens[0]) => {
                Resume::BlockOnly(with(0, &["turn"]))
            }
            _ => Resume::Nowhere,
        }
    }
}

pub(crate) fn explain<'a>(tokens: &[Token<'a>], stuck: &Stuck, effort: &mut Effort) -> (Diagnostic, Resume<'a>) {
    let site = Site::new(tokens, stuck);
    let (mistake, resume) = account(&site, effort);
    // Going on is of use only if the grammar then gets further.
    let gets_on = |next: &[Token]| {
        let shift = next.len().cast_signed() - tokens.len().cast_signed();
        let stuck_again = Tidy::new(next).parse().err().map(|stuck| stuck.at);
        stuck_again.is_none_or(|at| at > site.clause.end.saturating_add_signed(shift))
    };
    match &resume {
        Resume::Skipped(next) | Resume::Mended(next) | Resume::BlockOnly(next)
            if effort.spend(next) && size::check(next).is_ok() && gets_on(next) =>
        {
            (mistake, resume)
        }
        _ => (mistake, Resume::Nowhere),
    }
}

fn account<'a>(site: &Site<'_, 'a>, effort: &mut Effort) -> (Diagnostic, Resume<'a>) {
    let clause = &site.tokens[site.clause.clone()];
    if let Some(open) = clause.iter().find(|token| token.kind == TokenKind::OpenText) {
        return (signs::open_quote(open, clause), site.skip());
    }
    if let Some(mistake) = cards::slip(site).or_else(|| signs::stray(site)) {
        return (mistake, site.skip());
    }
    let unmatched = brackets::find(site.tokens).filter(|unmatched| unmatched.is_near(site));
    let repair = repair::find(site, effort);
    match (unmatched, repair) {
        (Some(unmatched), repair) if repair.as_ref().is_none_or(|repair| !repair.gives_opening_bracket()) => {
            let resume = match site.skip() {
                Resume::Skipped(next) if brackets::find(&next).is_none() => Resume::Skipped(next),
                _ => Resume::Nowhere,
            };
            (unmatched.describe(site), resume)
        }
        (_, Some(repair)) => {
            if let repair::Repair::Rename(at) = repair {
                effort.misnamed.push(site.tokens[at].text.to_string());
            }
            let mended = Resume::Mended(repair.apply(site.tokens));
            let is_whole_step = site.is_in_block && !site.has_block() && !repair.gives_opening_bracket();
            (repair.describe(site), if is_whole_step { site.skip() } else { mended })
        }
        (_, None) => (expected::describe(site), site.skip()),
    }
}

/// A token as a message names it.
fn quoted(token: &Token) -> String {
    const LONGEST: usize = 40;
    match token.kind {
        TokenKind::Text | TokenKind::OpenText => "this text".into(),
        _ if token.text.chars().nth(LONGEST).is_some() => {
            format!("`{}…`", token.text.chars().take(LONGEST).collect::<String>())
        }
        _ => format!("`{}`", token.text),
    }
}
