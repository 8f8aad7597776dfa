//! Reads one game of a PGN or PDN file as people really save them. Comments and variations are passed over.

use std::io::Read;

use houserules_notation::quotable;

use super::{closing, tags, words};
use crate::source::{SIGHT, Source};
use crate::{Flaw, Record, WrittenMove};

const MOST_TAGS: usize = 1000;
const MOST_MOVES: usize = 100_000;
const LONGEST_MOVE: usize = 500;

/// `None` at the end of the file.
pub(crate) fn read(source: &mut Source<impl Read>) -> Option<Record> {
    let mut reader = Reader { source, record: Record::default(), number: None, variations: 0, variation_line: 0 };
    while let Some(sign) = reader.source.skip_to(|sign| !sign.is_whitespace() && !sign.is_control()) {
        if !reader.has_begun() {
            reader.record.line = reader.source.line;
        }
        if reader.read(sign) == Next::Game {
            break;
        }
    }
    if reader.variations > 0 {
        reader.flaw(reader.variation_line, "this line opens a variation with `(`, and no `)` closes it");
    }
    reader.record.score = reader.record.score.or_else(|| words::score(reader.record.tag("Result")?));
    reader.has_begun().then_some(reader.record)
}

#[derive(PartialEq)]
enum Next {
    Word,
    Game,
}

struct Reader<'a, R> {
    source: &'a mut Source<R>,
    record: Record,
    number: Option<u32>,
    /// How many are open, and where the outermost began.
    variations: usize,
    variation_line: usize,
}

impl<R: Read> Reader<'_, R> {
    fn has_begun(&self) -> bool {
        !self.record.tags.is_empty() || !self.record.moves.is_empty() || self.record.flaw.is_some()
    }

    fn flaw(&mut self, line: usize, cause: impl Into<String>) {
        self.record.flaw.get_or_insert_with(|| Flaw { line, cause: cause.into() });
    }

    fn read(&mut self, sign: char) -> Next {
        match sign {
            '[' => return self.tag(),
            '{' => return self.comment(),
            ';' => self.source.skip_line(),
            '%' if self.source.line_ends > 0 => self.source.skip_line(),
            '(' => {
                if self.variations == 0 {
                    self.variation_line = self.source.line;
                }
                self.variations += 1;
                self.source.advance(1);
            }
            ')' | ']' | '}' => {
                self.variations = self.variations.saturating_sub((sign == ')').into());
                self.source.advance(1);
            }
            '$' => self.source.advance(1 + words::first(&self.source.ahead()[1..]).len()),
            _ if self.variations > 0 => self.source.advance(words::first(self.source.ahead()).len()),
            _ if self.is_title() => self.source.skip_line(),
            _ => return self.word(),
        }
        Next::Word
    }

    /// Prose may stand between games, and above the tags even where the game before has no result.
    fn is_title(&self) -> bool {
        let tags_follow = || {
            let mut lines = self.source.ahead().lines().skip(1).map(str::trim);
            lines.find(|line| !line.is_empty()).is_some_and(|line| line.starts_with('['))
        };
        let is_result = || words::result(self.source.ahead()).is_some();
        let may_be = if self.has_begun() {
            self.source.line_ends > 1 && !self.record.moves.is_empty() && tags_follow() && !is_result()
        } else {
            self.number.is_none()
        };
        may_be && !words::starts_with_a_move(self.source.rest_of_line())
    }

    fn tag(&mut self) -> Next {
        let (line, text) = (self.source.line, self.source.rest_of_line());
        let Some((name, value, length)) = tags::read(text) else {
            // Without quotes it is a remark, like `[%clk 0:03:00]`.
            let length = text.find(']').map_or(text.len(), |end| end + 1);
            if text.len() + 4 > SIGHT && length == text.len() {
                self.flaw(line, format!("a tag is longer than the limit of {} KB", SIGHT >> 10));
                self.source.skip_line();
                return Next::Word;
            }
            if text[..length].contains('"') && self.record.moves.is_empty() {
                self.flaw(
                    line,
                    format!("`{}` is not a tag, which looks like `[Event \"Club match\"]`", quotable(text)),
                );
            }
            self.source.advance(length);
            return Next::Word;
        };
        let opens_again =
            self.record.tags.first().is_some_and(|(first, _)| *first == name) && self.source.line_ends > 1;
        if !self.record.moves.is_empty() || self.variations > 0 || opens_again {
            return Next::Game;
        }
        if self.record.tags.len() < MOST_TAGS {
            self.record.tags.push((name, value));
        } else {
            self.flaw(line, format!("the game has more than the limit of {MOST_TAGS} tags"));
        }
        self.source.advance(length);
        Next::Word
    }

    /// One that is never closed ends at the tags of the next game, so that it cannot swallow the file.
    fn comment(&mut self) -> Next {
        let line = self.source.line;
        while let Some(sign) = self.source.skip_to(|sign| matches!(sign, '}' | '[')) {
            if sign == '[' && self.source.line_ends > 1 && tags::read(self.source.rest_of_line()).is_some() {
                break;
            }
            self.source.advance(1);
            if sign == '}' {
                return Next::Word;
            }
        }
        self.flaw(line, "this line opens a comment with `{`, and no `}` closes it");
        Next::Game
    }

    fn word(&mut self) -> Next {
        let whole = words::first(self.source.ahead()).to_owned();
        if let Some((score, length)) = words::result(self.source.ahead()) {
            self.record.score = score;
            self.source.advance(length);
            return if self.has_begun() { Next::Game } else { Next::Word };
        }
        let (number, text) = words::numbered(&whole);
        let start = whole.len() - text.len();
        if !text.is_empty()
            && let Some((length, closing)) = closing::read(&self.source.ahead()[start..])
        {
            self.record.closing = closing;
            self.source.advance(start + length);
            return Next::Word;
        }
        if !self.joins_last_move(&whole) {
            let is_square = words::goes_on(words::first(self.source.ahead()[whole.len()..].trim_start()));
            let (number, text) =
                if is_square && !whole.contains('.') { (None, whole.as_str()) } else { (number, text) };
            if number == Some(1) && self.number > Some(1) && self.source.line_ends > 0 {
                return Next::Game;
            }
            self.number = number.or(self.number);
            if !words::is_remark(text) {
                self.add_move(text);
            }
        }
        self.source.advance(whole.len());
        Next::Word
    }

    /// Draughts programs line up columns with spaces inside a move, as in `12- 7` and `c3 - d4`.
    fn joins_last_move(&mut self, word: &str) -> bool {
        let Some(last) = self.record.moves.last_mut().filter(|last| last.text.len() < LONGEST_MOVE) else {
            return false;
        };
        let is_digit = |sign: char| sign.is_ascii_digit();
        let hangs = last
            .text
            .strip_suffix(|sign| words::is_joiner(sign) && sign != ':')
            .is_some_and(|rest| rest.ends_with(is_digit));
        // Some set a dash between the two players' moves.
        let is_whole = word.starts_with(words::is_dash) && last.text.contains(words::is_joiner);
        let joins = hangs && !word.contains('.') || words::goes_on(word) && !is_whole && last.text.ends_with(is_digit);
        if joins {
            last.text.push_str(&word.replace(':', "x"));
        }
        joins
    }

    fn add_move(&mut self, text: &str) {
        let line = self.source.line;
        // What seemed to close the game was only a remark, like `draw offered`.
        self.record.closing = None;
        if text.len() > LONGEST_MOVE {
            self.flaw(line, format!("`{}` is too long to be a move", quotable(text)));
        } else if self.record.moves.len() == MOST_MOVES {
            self.flaw(line, format!("the game has more than the limit of {MOST_MOVES} moves"));
        } else if self.record.flaw.is_none() {
            self.record.moves.push(WrittenMove { text: text.to_owned(), line, number: self.number });
        }
    }
}
