//! Reads one game of a PGN or PDN file as people really save them.

use std::io::Read;

use houserules_notation::{Epd, quotable};

use super::{closing, glyphs, tags, words};
use crate::source::{SIGHT, Source};
use crate::{Flaw, Note, Record, WrittenMove};

pub(crate) const MOST_TAGS: usize = 1000;
pub(crate) const MOST_MOVES: usize = 100_000;
const LONGEST_MOVE: usize = 500;
/// What the notes of one game may take up in memory.
const NOTE_BYTES: usize = 64 << 20;

/// `None` at the end of the file.
pub(crate) fn read(source: &mut Source<impl Read>) -> Option<Record> {
    let mut reader = Reader::new(source);
    reader.read_game();
    if reader.variations > 0 {
        reader.flaw(reader.variation_line, "this line opens a variation with `(`, and no `)` closes it");
    }
    let has_begun = reader.has_begun();
    let mut record = reader.record;
    // Where both players have lost, the last word is no castling.
    if record.ending.is_none() && record.tag("Result") == Some("0-0") {
        record.ending = record.moves.pop_if(|last| last.text == "0-0").map(|last| last.text);
    }
    record.score = record.score.or_else(|| words::score(record.tag("Result")?));
    has_begun.then_some(record)
}

/// Comments, glyphs and variations with no game around them.
pub(crate) fn read_notes(text: &str) -> impl Iterator<Item = Note> + use<> {
    let mut source = Source::new(text.as_bytes());
    let mut reader = Reader::new(&mut source);
    reader.read_game();
    reader.record.notes.into_iter().map(|(_, note)| note)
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
    /// How many are open, where the outermost began, and the move number before it.
    variations: usize,
    variation_line: usize,
    main_number: Option<u32>,
    note_bytes: usize,
}

impl<'a, R: Read> Reader<'a, R> {
    fn new(source: &'a mut Source<R>) -> Self {
        let record = Record::default();
        Self { source, record, number: None, variations: 0, variation_line: 0, main_number: None, note_bytes: 0 }
    }

    fn next_sign(&mut self) -> Option<char> {
        self.source.skip_to(|sign| !sign.is_whitespace() && !sign.is_control())
    }

    fn read_game(&mut self) {
        while let Some(sign) = self.next_sign() {
            if !self.has_begun() {
                self.record.line = self.source.line;
            }
            if self.read(sign) == Next::Game {
                break;
            }
        }
        // A comment close behind the result still belongs to its game.
        while self.record.ending.is_some() && self.next_sign() == Some('{') && self.source.line_ends < 2 {
            self.comment();
        }
    }

    fn note(&mut self, note: Note) {
        let text = match &note {
            Note::Comment(text) | Note::Glyph(text) | Note::Move(WrittenMove { text, .. }) => text.len(),
            Note::Open | Note::Close => 0,
        };
        self.note_bytes = self.note_bytes.saturating_add(text + size_of::<(usize, Note)>());
        self.record.lacks_notes |= self.note_bytes > NOTE_BYTES;
        if !self.record.lacks_notes {
            self.record.notes.push((self.record.moves.len(), note));
        }
    }

    fn remark(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.note(Note::Comment(text.trim().to_owned()));
        }
    }

    /// Adds the text before the first sign that passes the test, as far as notes are kept.
    fn gather(&mut self, text: &mut String, test: impl Fn(char) -> bool) -> Option<char> {
        self.source.pass_to(test, |piece| text.extend((text.len() <= NOTE_BYTES).then_some(piece)))
    }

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
            '%' if !self.has_begun() => self.source.skip_line(),
            ';' | '%' => {
                let mut text = String::new();
                self.source.advance(1);
                self.gather(&mut text, |sign| sign == '\n');
                self.remark(&text);
            }
            '(' => self.open(),
            ')' | ']' | '}' => {
                if sign == ')' && self.variations > 0 {
                    self.variations -= 1;
                    self.number = if self.variations == 0 { self.main_number } else { self.number };
                    self.note(Note::Close);
                }
                self.source.advance(1);
            }
            '$' => {
                let digits = self.source.ahead()[1..].bytes().take_while(u8::is_ascii_digit).count();
                if digits > 0 {
                    self.note(Note::Glyph(self.source.ahead()[..=digits].to_owned()));
                }
                self.source.advance(1 + words::first(&self.source.ahead()[1..]).len());
            }
            '/' if let Some(length) = self.setup() => self.source.advance(length),
            _ if self.variations > 0 => return self.word(),
            _ if !self.has_begun()
                && let Some(next) = self.position_line() =>
            {
                return next;
            }
            _ if self.is_title() => self.source.skip_line(),
            _ => return self.word(),
        }
        Next::Word
    }

    fn open(&mut self) {
        const LONGEST_STRENGTH: usize = 8;
        let ahead = self.source.ahead();
        let bracketed = ahead.bytes().take(LONGEST_STRENGTH).position(|byte| byte == b')').map(|end| &ahead[..=end]);
        if let Some(strength) = bracketed.filter(|text| glyphs::is_strength(text)).map(str::to_owned) {
            self.source.advance(strength.len());
            return self.note(Note::Glyph(strength));
        }
        if self.variations == 0 {
            (self.variation_line, self.main_number) = (self.source.line, self.number.take());
        }
        self.variations += 1;
        self.note(Note::Open);
        self.source.advance(1);
    }

    /// PDN's `/FEN "…"/`, which stands among the moves. Gives its length.
    fn setup(&mut self) -> Option<usize> {
        let ahead = self.source.ahead();
        let command = ahead[..ahead[1..].find('/')? + 2].replace('\n', " ");
        // With no pieces it only passes the turn.
        let is_null_move = words::setup(&command)?.get(1..) == Some("::");
        self.add_move(if is_null_move { "--" } else { &command });
        Some(command.len())
    }

    /// A line of EPD, or a FEN without its tag, is a game of its own, which has the numbered moves that follow it.
    fn position_line(&mut self) -> Option<Next> {
        const FEWEST_RANKS: usize = 4;
        let line = self.source.rest_of_line().to_owned();
        let mut fields = line.split_whitespace();
        let is_board = fields.next()?.split('/').count() >= FEWEST_RANKS;
        let epd = Epd::split(&line).filter(|_| is_board && matches!(fields.next(), Some("w" | "b" | "r")))?;
        self.record.tags.extend(epd.operand("id").map(|id| ("Event".to_owned(), id.to_owned())));
        self.record.tags.push(("FEN".to_owned(), epd.fen()));
        let operations = epd.operations.iter().filter(|(name, _)| !["id", "hmvc", "fmvn"].contains(name));
        self.remark(&operations.map(|(name, operands)| format!("{name} {operands}; ")).collect::<String>());
        self.source.skip_line();
        let next = words::first(self.source.ahead().trim_start());
        Some(if next.contains('.') && words::numbered(next).0.is_some() { Next::Word } else { Next::Game })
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
        let Some((name, value, length)) = tags::read(self.source.ahead()) else {
            // Without quotes it is a remark, like `[%clk 0:03:00]`.
            let length = text.find(']').map_or(text.len(), |end| end + 1);
            if text.len() + 4 > SIGHT && length == text.len() {
                self.flaw(line, format!("a tag is longer than the limit of {} KB", SIGHT >> 10));
                self.source.skip_line();
                return Next::Word;
            }
            let remark = text.to_owned();
            if text[..length].contains('"') && self.record.moves.is_empty() {
                let example = "`[Event \"Club match\"]`";
                self.flaw(line, format!("`{}` is not a tag, which looks like {example}", quotable(&remark)));
            }
            self.remark(&remark[..length]);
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

    /// One that is never closed ends at the tags of the next game, so that it cannot swallow the file. Tags are part of
    /// a comment if the next brace after them closes it.
    fn comment(&mut self) -> Next {
        let (line, mut text) = (self.source.line, String::new());
        self.source.advance(1);
        while let Some(sign) = self.gather(&mut text, |sign| matches!(sign, '}' | '[')) {
            let ahead = self.source.ahead();
            let is_closed = || ahead.chars().find(|sign| matches!(sign, '{' | '}')) == Some('}');
            if sign == '[' && self.source.line_ends > 1 && tags::read(ahead).is_some() && !is_closed() {
                break;
            }
            self.source.advance(1);
            if sign == '}' {
                self.remark(&text);
                return Next::Word;
            }
            text.extend((text.len() <= NOTE_BYTES).then_some(sign));
        }
        self.flaw(line, "this line opens a comment with `{`, and no `}` closes it");
        Next::Game
    }

    fn word(&mut self) -> Next {
        let whole = words::first(self.source.ahead()).to_owned();
        if let Some((score, length)) = words::result(self.source.ahead()) {
            let ending = self.source.ahead()[..length].to_owned();
            self.source.advance(length);
            if self.variations > 0 {
                self.remark(if score.is_some() { &ending } else { "" });
            } else if self.has_begun() {
                (self.record.score, self.record.ending) = (score, Some(ending));
                return Next::Game;
            }
            return Next::Word;
        }
        let (number, text) = words::numbered(&whole);
        let start = whole.len() - text.len();
        if !text.is_empty()
            && let Some((length, closing)) = closing::read(&self.source.ahead()[start..])
        {
            if self.variations == 0 {
                self.record.closing = closing;
            }
            let phrase = self.source.ahead()[start..start + length].to_owned();
            self.remark(&phrase);
            self.source.advance(start + length);
            return Next::Word;
        }
        if !self.joins_last_move(&whole) {
            let is_square = words::goes_on(words::first(self.source.ahead()[whole.len()..].trim_start()));
            let (number, text) =
                if is_square && !whole.contains('.') { (None, whole.as_str()) } else { (number, text) };
            if number == Some(1) && self.number > Some(1) && self.source.line_ends > 0 && self.variations == 0 {
                return Next::Game;
            }
            self.number = number.or(self.number);
            let (text, signs) = glyphs::split(text);
            if words::is_remark(text) {
                self.sign(text);
            } else {
                self.add_move(text);
            }
            signs.into_iter().for_each(|sign| self.sign(sign));
        }
        self.source.advance(whole.len());
        Next::Word
    }

    /// Keeps a sign that judges, and drops those that only punctuate or say what the rules know.
    fn sign(&mut self, sign: &str) {
        let is_symbol = |sign: char| !sign.is_ascii() && !sign.is_alphabetic() && !words::is_dash(sign) && sign != '…';
        if glyphs::number(sign).is_some() || glyphs::is_strength(sign) || sign.contains(is_symbol) || sign == "D" {
            self.note(Note::Glyph(sign.to_owned()));
        }
    }

    /// Draughts programs line up columns with spaces inside a move, as in `12- 7` and `c3 - d4`.
    fn joins_last_move(&mut self, word: &str) -> bool {
        let last = match self.record.notes.last_mut() {
            _ if self.variations == 0 => self.record.moves.last_mut(),
            Some((_, Note::Move(last))) => Some(last),
            _ => None,
        };
        let Some(last) = last.filter(|last| last.text.len() < LONGEST_MOVE) else { return false };
        let (word, signs) = glyphs::split(word);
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
            signs.into_iter().for_each(|sign| self.sign(sign));
        }
        joins
    }

    fn add_move(&mut self, text: &str) {
        let line = self.source.line;
        if self.variations > 0 {
            return self.note(Note::Move(WrittenMove { text: text.to_owned(), line, number: self.number }));
        }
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
