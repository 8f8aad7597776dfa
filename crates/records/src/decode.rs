//! Text from the bytes that editors save: UTF-8, UTF-16, Windows-1251 or Latin-1, with any line ends.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

const CHUNK: usize = 1 << 16;

/// The text of a whole file, with `\n` line ends and no byte-order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    Decoding::of(bytes).decode(bytes, true)
}

/// The text of a stream as [`decode_text`] would give it, a piece at a time.
pub(crate) struct TextStream<R> {
    input: R,
    decoding: Option<Decoding>,
    /// The start of a line, or of a character, whose end is still to come.
    waiting: Vec<u8>,
}

impl<R: Read> TextStream<R> {
    pub fn new(input: R) -> Self {
        Self { input, decoding: None, waiting: Vec::new() }
    }
}

impl<R: Read> Iterator for TextStream<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut bytes = std::mem::take(&mut self.waiting);
        let is_last = match self.input.by_ref().take(CHUNK as u64).read_to_end(&mut bytes) {
            Ok(read) => read < CHUNK,
            Err(error) => return Some(Err(error)),
        };
        if bytes.is_empty() {
            return None;
        }
        let decoding = self.decoding.get_or_insert_with(|| Decoding::of(&bytes));
        if !is_last && decoding.wide.is_none() {
            let line = bytes.iter().rposition(|&byte| is_line_end(byte)).map(|end| end + 1);
            let character = || (bytes.len() - 4..bytes.len()).rfind(|&at| bytes[at] & 0xc0 != 0x80);
            self.waiting = bytes.split_off(line.or_else(character).unwrap_or(bytes.len()));
        }
        Some(Ok(decoding.decode(&bytes, is_last)))
    }
}

struct Decoding {
    /// For UTF-16.
    wide: Option<Decoder>,
    /// Above zero while the lines that are not UTF-8 have looked more Cyrillic than Western.
    cyrillic: i64,
    after_return: bool,
}

impl Decoding {
    fn of(start: &[u8]) -> Self {
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        let wide = marked.or_else(|| unmarked_utf16(start)).filter(|&encoding| encoding != UTF_8);
        Self { wide: wide.map(Encoding::new_decoder), cyrillic: 0, after_return: false }
    }

    fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
        let mut text = String::new();
        if let Some(decoder) = &mut self.wide {
            text.reserve(2 * bytes.len() + 16);
            _ = decoder.decode_to_string(bytes, &mut text, is_last);
        } else {
            // Collections are often joined from files in different encodings, so each line is judged alone.
            let lines = bytes.split_inclusive(|&byte| is_line_end(byte));
            self.cyrillic += lines.clone().filter(|line| str::from_utf8(line).is_err()).map(cyrillic_lead).sum::<i64>();
            let legacy = if self.cyrillic > 0 { WINDOWS_1251 } else { WINDOWS_1252 };
            for line in lines {
                match str::from_utf8(line) {
                    Ok(line) => text.push_str(line),
                    Err(_) => text.push_str(&legacy.decode_without_bom_handling(line).0),
                }
            }
        }
        self.with_plain_line_ends(text)
    }

    fn with_plain_line_ends(&mut self, mut text: String) -> String {
        text.retain(|sign| {
            let ends_a_pair = sign == '\n' && self.after_return;
            self.after_return = sign == '\r';
            !ends_a_pair && sign != '\u{feff}'
        });
        text.replace('\r', "\n")
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Rules and records are mostly ASCII, so in UTF-16 many of every other byte are zero.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let start = &start[..start.len().min(1024)];
    let zeros = |offset| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    (even.abs_diff(odd) * 5 > start.len()).then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// Cyrillic letters make whole words, or stand in moves like `Фd1`; accented ones stand in words with ASCII letters.
/// A detector made for prose cannot tell them apart in a file whose only such letter is the `с` of `с3`.
fn cyrillic_lead(line: &[u8]) -> i64 {
    const TIMES_SIGN: u8 = 0xd7;
    let is_high = |byte: &u8| *byte >= 0xc0;
    let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !is_high(byte));
    let lead = |word: &[u8]| match word.iter().filter(|byte| is_high(byte)).count() {
        0 => 0,
        high if high == word.len() => high as i64 - 1,
        _ if word.iter().any(u8::is_ascii_digit) => i64::from(!word.contains(&TIMES_SIGN)),
        _ => -2,
    };
    words.map(lead).sum()
}
