//! The games of a file, whatever its format, one at a time.

use std::io::{self, Read};

use crate::portable::{self, words};
use crate::source::Source;
use crate::{Flaw, Record, SavedGame, SavedGameError, WrittenMove, mat};

/// Reads saved games, PGN, PDN, EPD or match files in any of the usual encodings. Only the game being read is held in memory.
pub struct Records<R> {
    source: Source<R>,
    saved: bool,
    matches: Option<mat::Reader>,
}

impl<R: Read> Records<R> {
    pub fn new(input: R) -> Self {
        let source = Source::new(input);
        let matches = mat::is_one(source.ahead()).then(mat::Reader::default);
        Self { saved: SavedGame::is_one(source.ahead()), matches, source }
    }

    fn next_saved(&mut self) -> Option<Record> {
        const BETWEEN: &str = "\nSavedGame(";
        let source = &mut self.source;
        source.skip_to(|sign| !sign.is_whitespace())?;
        let (line, mut text) = (source.line, String::new());
        let flawed = |line, cause| Record { line, flaw: Some(Flaw { line, cause }), ..Record::default() };
        while !(source.ahead().is_empty() || source.ahead().starts_with(BETWEEN) && text.trim_end().ends_with(')')) {
            if text.len() > SavedGame::MOST_BYTES {
                source.skip_to(|_| false);
                return Some(flawed(
                    line,
                    format!("it is larger than the limit of {} MB", SavedGame::MOST_BYTES >> 20),
                ));
            }
            let ahead = source.ahead();
            let end = ahead.bytes().skip(1).position(|byte| byte == b'\n').map_or(ahead.len(), |at| at + 1);
            text.push_str(&ahead[..end]);
            source.advance(end);
        }
        Some(match SavedGame::from_ron(&text) {
            Ok(saved) => of_saved(saved, line, &text),
            Err(SavedGameError::Unreadable { line: within, cause, .. }) => {
                flawed(line + within.saturating_sub(1), format!("the saved game is damaged: {cause}"))
            }
            Err(error) => flawed(line, error.to_string()),
        })
    }
}

fn of_saved(saved: SavedGame, line: usize, text: &str) -> Record {
    // As it is written, the list has a line for each move.
    let list = text.lines().position(|line| line.trim() == "moves: [");
    let written = |(index, text): (usize, &String)| WrittenMove {
        text: text.clone(),
        line: line + list.map_or(0, |list| list + 1 + index),
        number: None,
    };
    let moves = saved.moves.iter().enumerate().map(written).collect();
    let mut record = Record { line, tags: saved.tags.clone(), moves, ..Record::default() };
    let notes = saved.notes.iter().flat_map(|(moves, text)| portable::read_notes(text).map(|note| (*moves, note)));
    record.notes = notes.collect();
    record.score = record.tag("Result").and_then(words::score);
    Record { saved: Some(Box::new(saved)), ..record }
}

impl<R: Read> Iterator for Records<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = match &mut self.matches {
            _ if self.saved => self.next_saved(),
            Some(matches) => matches.read(&mut self.source),
            None => portable::read(&mut self.source),
        };
        self.source.error.take().map(Err).or(record.map(Ok))
    }
}
