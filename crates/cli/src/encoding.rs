//! How a user's file was saved, so that it can be saved in the same way again.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};
use houserules_records::decode_text;

pub struct Encoding {
    letters: &'static encoding_rs::Encoding,
    has_mark: bool,
    line_end: &'static str,
}

impl Encoding {
    /// The one encoding in which all of `bytes` give `text`, if there is one.
    pub fn of(bytes: &[u8], text: &str) -> Option<Self> {
        [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1251, WINDOWS_1252].into_iter().find_map(|letters| {
            let whole = letters.decode_without_bom_handling_and_without_replacement(bytes)?;
            let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| whole.contains(end)).unwrap_or("\n");
            let encoding = Self { letters, has_mark: whole.starts_with('\u{feff}'), line_end };
            (decode_text(whole.as_bytes()) == text).then_some(encoding)
        })
    }

    /// `None` if the bytes would not read back as this text.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let whole = format!("{}{}", if self.has_mark { "\u{feff}" } else { "" }, text.replace('\n', self.line_end));
        let bytes: Vec<u8> = if self.letters == UTF_16LE {
            whole.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.letters == UTF_16BE {
            whole.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.letters.encode(&whole).0.into_owned()
        };
        (decode_text(&bytes) == text).then_some(bytes)
    }
}
