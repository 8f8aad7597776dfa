//! Messages on a stream of bytes. Whatever is wrong with one, the next is still found.

use std::io::{self, BufRead, Write};

use serde_json::Value;

/// Many times the largest file, even with every letter escaped.
const LONGEST_MESSAGE: usize = 32 << 20;
/// Of a line between messages, so much of its end is looked at.
const LONGEST_HEADER: usize = 256;
const LENGTH_HEADER: &[u8] = b"content-length:";

/// A message, or why it cannot be read.
pub type Incoming = Result<Value, String>;

pub struct Messages<R> {
    bytes: io::Bytes<R>,
    /// The header of the next message, if it was met inside one that was shorter than it said.
    early_header: Vec<u8>,
}

impl<R: BufRead> Messages<R> {
    pub fn new(input: R) -> Self {
        Self { bytes: input.bytes(), early_header: Vec::new() }
    }

    /// `None` at the end of the input.
    fn line(&mut self) -> Option<Vec<u8>> {
        let mut line = std::mem::take(&mut self.early_header);
        while line.last() != Some(&b'\n') {
            if line.len() >= 2 * LONGEST_HEADER {
                line.drain(..LONGEST_HEADER);
            }
            line.push(self.bytes.next()?.ok()?);
        }
        Some(line)
    }

    fn body(&mut self, length: usize) -> Option<Vec<u8>> {
        let mut body = Vec::new();
        while body.len() < length {
            body.push(self.bytes.next()?.ok()?);
            // No JSON has these words at the end of a line.
            if body.ends_with(b"\n")
                && let Some((at, Some(_))) = length_header(&body)
            {
                self.early_header = body.split_off(at);
                break;
            }
        }
        Some(body)
    }
}

impl<R: BufRead> Iterator for Messages<R> {
    type Item = Incoming;

    fn next(&mut self) -> Option<Incoming> {
        let mut announced = None;
        let length = loop {
            let line = self.line()?;
            announced = length_header(&line).map(|(_, length)| length).or(announced);
            if let Some(length) = announced.filter(|_| line.trim_ascii().is_empty()) {
                break length;
            }
        };
        let Some(length) = length.filter(|&length| length <= LONGEST_MESSAGE) else {
            return Some(Err(format!("`Content-Length` must be a number up to {LONGEST_MESSAGE}")));
        };
        let text = without_lone_surrogates(&String::from_utf8_lossy(&self.body(length)?));
        Some(serde_json::from_str(&text).map_err(|error| format!("this is not JSON: {error}")))
    }
}

/// Where the header that ends these bytes begins, and its number if it has one.
fn length_header(bytes: &[u8]) -> Option<(usize, Option<usize>)> {
    let start = bytes.len().saturating_sub(LONGEST_HEADER);
    let at =
        start + bytes[start..].windows(LENGTH_HEADER.len()).rposition(|it| it.eq_ignore_ascii_case(LENGTH_HEADER))?;
    Some((at, str::from_utf8(bytes[at + LENGTH_HEADER.len()..].trim_ascii()).ok().and_then(|it| it.parse().ok())))
}

/// An editor may hold half of a pair, and sends it as an escape. Its stand-in is as wide, so the columns stay right.
fn without_lone_surrogates(mut json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    while let Some(at) = json.find('\\') {
        let (before, escape) = json.split_at(at);
        let (length, is_lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.extend([before, if is_lone { "\u{fffd}" } else { &escape[..length] }]);
        json = &escape[length..];
    }
    mended + json
}

/// If the editor has gone, the next message to be read will show it.
pub fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let (text, mut out) = (message.to_string(), io::stdout().lock());
    _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}
