//! Lays a rule file out in the one usual way. The author's line breaks, brackets and comments stay as they are.

use houserules_rules::{Code, Diagnostic, FileId, Span};

use crate::token::{Token, TokenKind, is_blank, is_line_end, tokens};
use crate::words::FUNCTIONS;
use crate::{layout, parse, quotes};

const STEP: u16 = 2;

/// The text with two-space indents, single spaces, small letters, plain signs and `\n` line ends.
///
/// # Errors
/// The mistakes in a text that does not parse, since what it means is then not known.
pub fn format(file: FileId, text: &str) -> Result<String, Vec<Diagnostic>> {
    let (_, mistakes) = parse(file, text);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let (code, comments) = code_and_comments(file, text);
    let mut page = Page { source: text, comments: &comments, written: String::with_capacity(text.len()), read: 0 };
    for declaration in layout::declarations(&code) {
        page.declaration(declaration);
    }
    page.comments_before(u32::MAX, 0);
    let formatted = if page.written.is_empty() { page.written } else { page.written + "\n" };
    if meaning(file, text) != meaning(file, &formatted) {
        let help = "lay it out by hand: begin each declaration at the left edge, and indent its other lines";
        let message = "this file cannot be formatted without changing how it is read";
        return Err(vec![Diagnostic::new(Code::Syntax, Span::new(file, 0..0), message, help)]);
    }
    Ok(formatted)
}

fn code_and_comments(file: FileId, text: &str) -> (Vec<Token<'_>>, Vec<Token<'_>>) {
    tokens(file, text).into_iter().partition(|token| token.kind != TokenKind::Comment)
}

/// All that the tree and the comments are made from, apart from spans.
fn meaning(file: FileId, text: &str) -> Vec<String> {
    let (code, comments) = code_and_comments(file, text);
    let mut meaning = vec![comments.iter().flat_map(|comment| [comment.text.trim_end(), "\n"]).collect()];
    for tokens in layout::declarations(&code) {
        let mut words = String::new();
        for (at, is_separated) in layout::separations(tokens).into_iter().enumerate() {
            words += if is_separated {
                "\n"
            } else if is_call(tokens, at) {
                ""
            } else {
                "\t"
            };
            match tokens[at].kind {
                TokenKind::Text => words += &format!("\"{}", quotes::content(&tokens[at].text)),
                _ => words += &tokens[at].text,
            }
        }
        meaning.push(words);
    }
    meaning
}

/// Whether this token is a bracket that belongs to the name before it.
fn is_call(tokens: &[Token], at: usize) -> bool {
    let [.., name, bracket] = &tokens[..=at] else { return false };
    let is_joined = name.span.end == bracket.span.start || FUNCTIONS.contains(&&*name.text);
    bracket.is("(") && name.kind == TokenKind::Name && is_joined
}

fn has_space_before(tokens: &[Token], at: usize) -> bool {
    let (before, token) = (&tokens[at - 1], &tokens[at]);
    let is_negation = before.is("-") && (layout::wants_more(&tokens[..at - 1]) || tokens[0].is("example"));
    !(token.is_any(&[",", ";", ":", ")", "]", ".."])
        || before.is_any(&["(", "[", ".."])
        || before.is("{") && token.is("}")
        || is_negation
        || is_call(tokens, at))
}

/// What stands in one pair of brackets.
struct Frame {
    /// The indent of the line on which it opened, which is also that of a line that closes it.
    outer: u16,
    /// The indent of the step or body that it is part of.
    item: u16,
    has_steps: bool,
}

struct Page<'a> {
    source: &'a str,
    /// Those still to be written.
    comments: &'a [Token<'a>],
    written: String,
    /// The end in the source of what has been written.
    read: usize,
}

impl Page<'_> {
    fn declaration(&mut self, tokens: &[Token]) {
        let mut brackets: Vec<Frame> = Vec::new();
        // Of the present line, and of the line on which the present step or body began.
        let (mut indent, mut item) = (0, 0);
        for (at, is_separated) in layout::separations(tokens).into_iter().enumerate() {
            let token = &tokens[at];
            if at == 0 || token.starts_line {
                let begins_item = is_separated || at > 0 && tokens[at - 1].is_any(&[":", ",", ";", "{"]);
                let follows_block = at > 0 && tokens[at - 1].is("}") && token.is("else") || token.is("{");
                let goes_on;
                (indent, goes_on) = match brackets.last() {
                    None if at == 0 || token.is("{") => (item, false),
                    None if begins_item => (STEP, false),
                    None => (item + STEP, true),
                    Some(frame) if token.closes() => (frame.outer, false),
                    Some(frame) if begins_item || follows_block || !frame.has_steps => (frame.outer + STEP, false),
                    Some(frame) => (frame.outer + 2 * STEP, true),
                };
                item = if goes_on { item } else { indent };
                self.comments_before(token.span.start, if token.closes() { indent + STEP } else { indent });
                self.new_line(token, indent);
            } else if has_space_before(tokens, at) {
                self.written.push(' ');
            }
            self.token(token, indent);
            if token.opens() {
                brackets.push(Frame {
                    outer: if token.is("{") { item } else { indent },
                    item,
                    has_steps: token.is("{"),
                });
            } else if let Some(frame) = brackets.pop_if(|_| token.closes()) {
                item = frame.item;
            }
        }
    }

    fn comments_before(&mut self, offset: u32, indent: u16) {
        while let [comment, rest @ ..] = self.comments
            && comment.span.start < offset
        {
            if comment.starts_line {
                self.new_line(comment, indent)
            } else {
                self.written.push(' ')
            }
            self.written += comment.text.trim_end();
            (self.comments, self.read) = (rest, comment.span.range().end);
        }
    }

    /// Starts the line of a token, after one empty line if the source has any there.
    fn new_line(&mut self, token: &Token, indent: u16) {
        if !self.written.is_empty() {
            let gap = self.source[self.read..token.span.range().start].replace("\r\n", "\n");
            self.written += if gap.matches(is_line_end).count() > 1 { "\n\n" } else { "\n" };
        }
        self.written += &" ".repeat(indent.into());
    }

    fn token(&mut self, token: &Token, indent: u16) {
        match token.kind {
            TokenKind::Text => self.written += &text(&token.text, indent),
            _ => self.written += &token.text,
        }
        self.read = token.span.range().end;
    }
}

/// A quoted text with its later lines indented, and with straight quotes unless it would then end too soon.
fn text(quoted: &str, indent: u16) -> String {
    let margin = format!("\n{}", " ".repeat((indent + STEP).into()));
    let mut lines = quoted.split(is_line_end);
    let mut laid_out = lines.next().unwrap_or_default().to_owned();
    for line in lines.map(|line| line.trim_start_matches(is_blank)).filter(|line| !line.is_empty()) {
        laid_out.truncate(laid_out.trim_end().len());
        laid_out = laid_out + &margin + line;
    }
    let straight = format!("\"{}\"", quotes::inside(&laid_out));
    if quotes::length(&straight, indent) == Some(straight.len()) { straight } else { laid_out }
}
