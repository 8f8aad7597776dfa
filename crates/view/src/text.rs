//! Styled text, and making users' text safe to show.

use std::fmt::Write as _;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Colours are indices into a terminal's table of 256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Paint {
    pub ink: Option<u8>,
    pub ground: Option<u8>,
    pub bold: bool,
}

impl Paint {
    pub const PLAIN: Self = Self { ink: None, ground: None, bold: false };
    pub const BOLD: Self = Self { bold: true, ..Self::PLAIN };

    pub const fn ink(ink: u8) -> Self {
        Self { ink: Some(ink), ..Self::PLAIN }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub paint: Paint,
}

/// One line of styled text, free of control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(Vec<Span>);

impl Line {
    pub fn new(text: &str, paint: Paint) -> Self {
        Self::default().with(text, paint)
    }

    pub fn plain(text: &str) -> Self {
        Self::new(text, Paint::PLAIN)
    }

    pub fn with(mut self, text: &str, paint: Paint) -> Self {
        match self.0.last_mut() {
            Some(last) if last.paint == paint => last.text.push_str(&printable(text)),
            _ if text.is_empty() => {}
            _ => self.0.push(Span { text: printable(text), paint }),
        }
        self
    }

    pub fn then(self, rest: Self) -> Self {
        rest.0.iter().fold(self, |line, span| line.with(&span.text, span.paint))
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|span| span.text.width()).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let gap = " ".repeat(width.saturating_sub(self.width()));
        self.with(&gap, Paint::PLAIN)
    }

    /// What is left when so many columns are cut off its start.
    pub fn without_first(&self, columns: usize) -> Self {
        let (mut rest, mut passed) = (Self::default(), 0);
        for Span { text, paint } in &self.0 {
            let mut kept = String::new();
            for c in text.chars() {
                let start = passed;
                passed += c.width().unwrap_or(0);
                if start >= columns {
                    kept.push(c);
                } else if passed > columns {
                    kept.push(' ');
                }
            }
            rest = rest.with(&kept, *paint);
        }
        rest
    }

    pub(crate) fn on(mut self, ground: u8) -> Self {
        self.0.iter_mut().for_each(|span| span.paint.ground = Some(ground));
        self
    }

    /// With `colour`, the paint is written as ANSI escapes.
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = String::new();
        for Span { text, paint } in &self.0 {
            if !colour || *paint == Paint::PLAIN {
                out.push_str(text);
                continue;
            }
            let ink = paint.ink.map(|ink| format!(";38;5;{ink}")).unwrap_or_default();
            let ground = paint.ground.map(|ground| format!(";48;5;{ground}")).unwrap_or_default();
            let _ = write!(out, "\x1b[{}{ink}{ground}m{text}\x1b[0m", u8::from(paint.bold));
        }
        out.truncate(out.trim_end().len());
        out
    }
}

/// The text on one line, without the characters that would steer a terminal or reorder what it shows.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if matches!(c, '\n' | '\t') { ' ' } else { c }).filter(|&c| !steers(c)).collect()
}

/// Breaks text between words. A word wider than the line stays whole.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// As much of the start of the text as fits.
pub(crate) fn clip(text: &str, width: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).collect()
}

/// A declaration's name as words.
pub(crate) fn spoken(name: &str) -> String {
    printable(name).replace('_', " ")
}
