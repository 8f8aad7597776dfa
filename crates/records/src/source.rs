//! A window that slides over the text of a file, so that a file of any size takes the same memory.

use std::io::{self, Read};

use crate::decode::TextStream;

/// How far a reader can always see ahead, in bytes. No tag or move may be longer.
pub(crate) const SIGHT: usize = 1 << 14;

pub(crate) struct Source<R> {
    stream: TextStream<R>,
    window: String,
    at: usize,
    ended: bool,
    /// Reading stops at an error, as at the end of the file.
    pub error: Option<io::Error>,
    pub line: usize,
    /// Line ends since the last thing that was not a space.
    pub line_ends: usize,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        let mut source = Self {
            stream: TextStream::new(input),
            window: String::new(),
            at: 0,
            ended: false,
            error: None,
            line: 1,
            line_ends: 2,
        };
        source.advance(0);
        source
    }

    /// Empty only at the end of the file.
    pub fn ahead(&self) -> &str {
        let rest = &self.window[self.at..];
        &rest[..rest.floor_char_boundary(SIGHT)]
    }

    pub fn rest_of_line(&self) -> &str {
        self.ahead().split('\n').next().unwrap_or_default()
    }

    pub fn advance(&mut self, bytes: usize) {
        for byte in self.window[self.at..self.at + bytes].bytes() {
            if byte == b'\n' {
                self.line += 1;
                self.line_ends += 1;
            } else if !byte.is_ascii_whitespace() {
                self.line_ends = 0;
            }
        }
        self.at += bytes;
        while !self.ended && self.window.len() - self.at < SIGHT {
            self.window.drain(..std::mem::take(&mut self.at));
            match self.stream.next() {
                Some(Ok(text)) => self.window.push_str(&text),
                end => (self.ended, self.error) = (true, end.and_then(Result::err)),
            }
        }
    }

    /// Stops before the first sign that passes the test, and returns it.
    pub fn skip_to(&mut self, test: impl Fn(char) -> bool) -> Option<char> {
        self.pass_to(test, |_| ())
    }

    /// As [`Self::skip_to`], and shows what is passed to `see`, piece by piece.
    pub fn pass_to(&mut self, test: impl Fn(char) -> bool, mut see: impl FnMut(&str)) -> Option<char> {
        while !self.ahead().is_empty() {
            let found = self.ahead().char_indices().find(|&(_, sign)| test(sign));
            let length = found.map_or(self.ahead().len(), |(at, _)| at);
            see(&self.ahead()[..length]);
            self.advance(length);
            if let Some((_, sign)) = found {
                return Some(sign);
            }
        }
        None
    }

    pub fn skip_line(&mut self) {
        self.skip_to(|sign| sign == '\n');
    }
}
