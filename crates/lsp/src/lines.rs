//! Between offsets in bytes and the protocol's positions, whose columns count UTF-16 units.

use houserules_rules::Span;
use serde_json::{Value, json};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// The text has `\n` line ends.
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    pub fn position(&self, offset: usize) -> Value {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.starts[line]..offset].encode_utf16().count() })
    }

    pub fn range(&self, span: Span) -> Value {
        json!({ "start": self.position(span.range().start), "end": self.position(span.range().end) })
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let number = |key: &str| usize::try_from(position[key].as_u64()?).ok();
        let (line, column) = (number("line")?, number("character")?);
        let Some(&start) = self.starts.get(line) else { return Some(self.text.len()) };
        let mut units = 0;
        let is_reached = |sign: char| {
            units += sign.len_utf16();
            units > column || sign == '\n'
        };
        Some(self.text[start..].find(is_reached).map_or(self.text.len(), |at| start + at))
    }
}
