//! Reads the games of a match one at a time, with each entry as the moves that a player would type.

use std::io::Read;

use houserules_notation::quotable;
use houserules_rules::PlayerId;

use super::{POINTS_TAG, Stakes};
use crate::portable::{MOST_MOVES, MOST_TAGS, tags};
use crate::source::Source;
use crate::{Flaw, Note, Record, Score, WrittenMove};

/// An entry that starts this far along its line is in the right column.
const RIGHT_COLUMN: usize = 20;

/// Whether the text comes to the heading of a match before any tag or move of PGN.
pub(crate) fn is_one(text: &str) -> bool {
    let is_foreign = |line: &str| line.starts_with(['[', '{']) || line.starts_with("1.");
    let mut lines = text.lines().map(str::trim).take_while(|line| !is_foreign(line));
    lines.any(|line| match_length(line).is_some()) && text.lines().any(is_game_heading)
}

/// Of a line like `7 point match`.
fn match_length(line: &str) -> Option<u32> {
    let line = line.to_lowercase().replace('-', " ");
    let [length, "point" | "points", "match"] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    length.parse().ok()
}

fn is_game_heading(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    matches!(words[..], [game, number] if game.eq_ignore_ascii_case("game") && number.parse::<u32>().is_ok())
}

/// The names and scores of a line like `Anna : 0    Boris : 3`.
fn players(line: &str) -> Option<[(&str, i32); 2]> {
    let (rest, right_score) = line.rsplit_once(':')?;
    rest.match_indices(':').find_map(|(at, _)| {
        let (left_score, right) = rest[at + 1..].trim_start().split_once(char::is_whitespace)?;
        Some([(rest[..at].trim(), left_score.parse().ok()?), (right.trim(), right_score.trim().parse().ok()?)])
    })
}

/// What one player does in one row.
struct Entry<'a> {
    column: usize,
    words: Vec<&'a str>,
}

/// The move for a word of the cube.
fn cube_move(word: &str) -> Option<&'static str> {
    match word.to_lowercase().as_str() {
        "doubles" | "redoubles" => Some("double"),
        "takes" | "accepts" => Some("take"),
        "drops" | "passes" | "rejects" => Some("drop"),
        "beavers" => Some("beaver"),
        "raccoons" => Some("raccoon"),
        _ => None,
    }
}

/// The two dice of a word like `65:`, and what follows them.
fn throw(word: &str) -> Option<(char, char, &str)> {
    let [one @ b'0'..=b'9', other @ b'0'..=b'9', b':', ..] = *word.as_bytes() else { return None };
    Some((one.into(), other.into(), &word[3..]))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

const ENDINGS: [&str; 4] = ["wins", "loses", "losses", "resigns"];

fn entries(line: &str) -> Vec<Entry<'_>> {
    let (mut entries, mut column) = (Vec::<Entry>::new(), 0);
    for word in line.split(' ') {
        let begins = throw(word).is_some() || cube_move(word).is_some() || is_among(word, &ENDINGS);
        match entries.last_mut().filter(|_| !begins) {
            _ if word.is_empty() => {}
            Some(entry) => entry.words.push(word),
            None => entries.push(Entry { column, words: vec![word] }),
        }
        column += word.len() + 1;
    }
    entries
}

/// What the games of one match share.
#[derive(Default)]
pub(crate) struct Reader {
    tags: Vec<(String, String)>,
    length: u32,
    games: usize,
    has_had_crawford_game: bool,
}

impl Reader {
    /// `None` at the end of the file.
    pub fn read(&mut self, source: &mut Source<impl Read>) -> Option<Record> {
        while !is_game_heading(source.rest_of_line()) {
            self.heading(next_line(source)?.trim());
        }
        let record = Record { line: source.line, tags: self.tags.clone(), ..Record::default() };
        let mut game =
            OneGame { record, stakes: Stakes { length: self.length, ..Stakes::default() }, last: None, rows: 0 };
        next_line(source);
        while !ends_game(source.rest_of_line())
            && let (number, Some(line)) = (source.line, next_line(source))
        {
            game.read(number, &line);
        }
        let OneGame { mut record, mut stakes, .. } = game;
        // A player may resign with the dice on the board.
        record.moves.pop_if(|last| last.text == "pass");
        let is_one_away = stakes.scores.iter().any(|&score| i64::from(score) + 1 == i64::from(self.length));
        // A file may begin after the Crawford game.
        let is_past = self.games == 0 && record.moves.iter().any(|written| written.text == "double");
        stakes.is_crawford_game = is_one_away && !self.has_had_crawford_game && !is_past;
        self.has_had_crawford_game |= is_one_away;
        self.games += 1;
        Some(Record { stakes: Some(stakes), ..record })
    }

    fn heading(&mut self, line: &str) {
        let (tag, length) = (tag(line), match_length(line));
        if self.games > 0 && (tag.is_some() || length.is_some()) {
            *self = Self::default();
        }
        self.tags.extend(tag.filter(|_| self.tags.len() < MOST_TAGS));
        self.length = length.unwrap_or(self.length);
    }
}

fn tag(line: &str) -> Option<(String, String)> {
    tags::read(line.trim().strip_prefix(';')?.trim()).map(|(name, value, _)| (name, value))
}

fn ends_game(line: &str) -> bool {
    is_game_heading(line) || match_length(line).is_some() || tag(line).is_some()
}

fn next_line(source: &mut Source<impl Read>) -> Option<String> {
    let line = (!source.ahead().is_empty())
        .then(|| source.rest_of_line().replace('\t', "        ").replace(char::is_whitespace, " "))?;
    source.skip_line();
    source.advance(source.ahead().len().min(1));
    Some(line)
}

struct OneGame {
    record: Record,
    stakes: Stakes,
    /// The column of the latest entry.
    last: Option<usize>,
    rows: usize,
}

impl OneGame {
    fn flaw(&mut self, line: usize, cause: String) {
        self.record.flaw.get_or_insert(Flaw { line, cause });
    }

    fn read(&mut self, number: usize, line: &str) {
        if let Some(comment) = line.trim().strip_prefix([';', '#']) {
            let has_room = self.record.notes.len() < MOST_MOVES;
            return self
                .record
                .notes
                .extend(has_room.then(|| (self.record.moves.len(), Note::Comment(comment.trim().to_owned()))));
        }
        let row = line.split_once(')').and_then(|(row, _)| row.trim().parse::<u32>().ok());
        if row.is_none()
            && self.rows == 0
            && let Some([left, right]) = players(line)
        {
            self.stakes.scores = [left.1, right.1];
            return self
                .record
                .tags
                .extend([("White", left.0), ("Black", right.0)].map(|(tag, name)| (tag.to_owned(), name.to_owned())));
        }
        // The row's number is blanked out, so that the columns stay where they are.
        let skipped = row.and_then(|_| line.find(')')).map_or(0, |at| at + 1);
        let line = " ".repeat(skipped) + &line[skipped..];
        let entries = entries(&line);
        if self.rows == 1
            && self.record.moves.len() <= 2
            && self.last == Some(0)
            && row.is_some()
            && !entries.is_empty()
        {
            // Whatever its spaces, a first row with one entry and another row below it has that entry on the right.
            (self.stakes.starter, self.last) = (PlayerId(1), Some(1));
        }
        self.rows += usize::from(row.is_some());
        for (index, entry) in entries.iter().enumerate() {
            let side = if entries.len() == 2 { index } else { usize::from(entry.column >= RIGHT_COLUMN) };
            self.enter(WrittenMove { text: String::new(), line: number, number: row }, side, &entry.words);
        }
    }

    fn enter(&mut self, place: WrittenMove, side: usize, words: &[&str]) {
        let texts = if let Some((one, other, first)) = throw(words[0]) {
            let play = [&[first], &words[1..]].concat().join(" ");
            let is_none =
                is_among(play.trim(), &["", "cannot move", "can't move", "no play", "no move", "???", "????", "0/0"]);
            vec![format!("roll {one} {other}"), if is_none { "pass".to_owned() } else { play.trim().to_owned() }]
        } else if let Some(text) = cube_move(words[0]) {
            vec![text.to_owned()]
        } else if is_among(words[0], &ENDINGS) {
            let wins = is_among(words[0], &["wins"]);
            let (score, result) = if (side == 0) == wins { (Score::First, "1-0") } else { (Score::Second, "0-1") };
            (self.record.score, self.record.ending) = (Some(score), Some(result.to_owned()));
            if let Some(points) =
                words.get(1).filter(|points| points.parse::<u32>().is_ok() && self.record.tag(POINTS_TAG).is_none())
            {
                self.record.tags.push((POINTS_TAG.to_owned(), (*points).to_owned()));
            }
            return;
        } else if place.number.is_none() && self.record.score.is_some() {
            // Prose may follow a game.
            return;
        } else {
            let cause =
                format!("`{}` is no throw like `31: 8/5 6/5`, and no word of the cube", quotable(&words.join(" ")));
            return self.flaw(place.line, cause);
        };
        // Since each player counts from their own side, a play could pass for the other's.
        match self.last.replace(side) {
            None => self.stakes.starter = PlayerId::new(side),
            Some(last) if last == side => self.flaw(place.line, "one player has two entries in a row".to_owned()),
            Some(_) => {}
        }
        if self.record.moves.len() >= MOST_MOVES {
            self.flaw(place.line, format!("the game has more than the limit of {MOST_MOVES} moves"));
        } else if self.record.flaw.is_none() {
            self.record.moves.extend(texts.into_iter().map(|text| WrittenMove { text, ..place.clone() }));
        }
    }
}
