//! What follows `#` in the page's address. A browser sends it to no server, and it says where a screen belongs.

use std::collections::BTreeMap;
use std::fmt;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use houserules_rules::limits;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Its parts are joined by `&`, and those that are not known are passed over.
#[derive(Debug, Default, PartialEq)]
pub struct Address {
    /// `k=`
    pub secret: String,
    /// `g=`: the id of a game, to be set up.
    pub game: Option<String>,
    /// `rules=`: a packed [`Parcel`], to be played at once.
    pub rules: Option<String>,
    /// `draft=`: the same, to be edited.
    pub draft: Option<String>,
    /// `t=`: the id of a table, which comes before all those if it is still there.
    pub table: Option<String>,
    /// `s=`: the seats of the host's screen, a digit for each.
    pub seats: Option<Vec<usize>>,
}

impl Address {
    pub fn read(fragment: &str) -> Self {
        let part = |key: &str| {
            let value = fragment.split('&').find_map(|part| part.strip_prefix(key)?.strip_prefix('='))?;
            Some(percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        let digits = |text: String| text.chars().filter_map(|sign| Some(sign.to_digit(10)? as usize)).collect();
        Self {
            secret: part("k").unwrap_or_default(),
            game: part("g"),
            rules: part("rules"),
            draft: part("draft"),
            table: part("t"),
            seats: part("s").map(digits),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seats = self.seats.as_ref().map(|seats| seats.iter().map(usize::to_string).collect::<String>());
        let parts = [
            ("k", Some(&self.secret).filter(|secret| !secret.is_empty())),
            ("t", self.table.as_ref()),
            ("s", seats.as_ref()),
            ("g", self.game.as_ref()),
            ("rules", self.rules.as_ref()),
            ("draft", self.draft.as_ref()),
        ];
        let write =
            |(key, value): (_, Option<&String>)| Some(format!("{key}={}", utf8_percent_encode(value?, ESCAPED)));
        out.write_str(&parts.into_iter().filter_map(write).collect::<Vec<_>>().join("&"))
    }
}

/// A game as a link carries it: JSON, compressed by zlib, in the base64 of URLs.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Parcel {
    /// A file's name, or the id of a built-in game.
    pub name: String,
    /// A built-in game has none.
    pub text: Option<String>,
    pub options: BTreeMap<String, String>,
}

impl Parcel {
    pub fn pack(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&serde_json::to_vec(self).unwrap_or_default(), 6))
    }

    pub fn unpack(packed: &str) -> Result<Self, String> {
        let unpack = || {
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(packed).ok()?;
            serde_json::from_slice(&decompress_to_vec_zlib_with_limit(&bytes, 2 * limits::FILE_BYTES).ok()?).ok()
        };
        unpack().ok_or_else(|| "The rules in this link are damaged. It may have been cut short on its way.".into())
    }
}

#[cfg(test)]
mod tests {
    use super::{Address, Parcel};

    fn parcel(text: String) -> Parcel {
        Parcel { name: "ба&бушка.game".into(), text: Some(text), options: [("size".into(), "5".into())].into() }
    }

    #[test]
    fn an_address_reads_back() {
        let address = Address {
            secret: "abc".into(),
            game: Some("a&t=1 ю.game".into()),
            seats: Some(vec![]),
            ..Address::default()
        };
        assert_eq!(Address::read(&address.to_string()), address);
    }

    #[test]
    fn a_parcel_reads_back_whole_or_not_at_all() {
        let packed = parcel("game \"Ю\" extends chess".into()).pack();
        assert_eq!(Parcel::unpack(&packed), Ok(parcel("game \"Ю\" extends chess".into())));
        assert!((0..packed.len()).all(|length| Parcel::unpack(&packed[..length]).is_err()));
    }

    #[test]
    fn a_small_link_cannot_unfold_into_a_huge_text() {
        assert!(Parcel::unpack(&parcel(" ".repeat(3 << 20)).pack()).is_err());
    }
}
