use std::sync::Arc;

use houserules_engine::{Piece, Position};
use houserules_rules::{Mark, PlaceId, Places, PlayerId, Rules, Scope};

use super::{Layout, castling, passing};
use crate::positions::memory::counted;
use crate::positions::{Epd, PositionError, pieces, sfen};
use crate::text::{fold, quotable};
use crate::{names, white_and_black};

/// The number of the move that a FEN stands before, if it gives one.
pub fn fen_move_number(text: &str) -> Option<u32> {
    sfen::move_number(text).or_else(|| {
        let fen = Epd::split(text)?.fen();
        let counts = fen.split_whitespace().skip(2).filter(|field| !field.contains('+'));
        counts.filter_map(|field| field.parse().ok()).nth(1).filter(|&number| number > 0)
    })
}

pub(in crate::positions) struct Read {
    pub position: Position,
    pub has_stale_rights: bool,
}

pub(in crate::positions) fn read(rules: &Arc<Rules>, text: &str) -> Result<Read, PositionError> {
    let layout = Layout::of(rules).ok_or(PositionError::Unsuited("FEN"))?;
    // Capitals matter here, so the text cannot be folded whole.
    let plain = |sign: char| match fold(sign) {
        folded if folded.is_ascii() && sign.is_uppercase() => folded.to_ascii_uppercase(),
        folded if folded.is_ascii() => folded,
        _ => sign,
    };
    let text = text.chars().map(plain).collect::<String>().replace(" [", "[");
    let mut reader = Reader { rules, layout: &layout, position: Position::empty(rules) };
    let mut fields = text.split_whitespace();
    reader.board(fields.next().unwrap_or_default())?;

    let [white, black] = white_and_black(rules);
    reader.position.mover = match fields.next().unwrap_or("w") {
        // Red moves first in Chinese chess.
        "w" | "W" | "r" => white,
        "b" | "B" => black,
        other => return Err(PositionError::value("the side to move", other, "`w` or `b`")),
    };
    let (counts, rights): (Vec<&str>, Vec<&str>) =
        fields.partition(|field| field.trim_start_matches(['+', '-']).starts_with(|sign: char| sign.is_ascii_digit()));
    if let Some(extra) = rights.get(2) {
        return Err(PositionError::value("a count of moves", extra, "a number"));
    }
    reader.counts(&counts)?;
    pieces::put_in_order(rules, &mut reader.position);
    // A game without castling or en passant ignores these fields, which programs fill in for every variant.
    let has_stale_rights = rights.first().map_or(Ok(false), |field| reader.castling(field))?;
    rights.get(1).map_or(Ok(()), |field| reader.passed(field))?;
    Ok(Read { position: reader.position, has_stale_rights })
}

struct Reader<'a> {
    rules: &'a Arc<Rules>,
    layout: &'a Layout<'a>,
    position: Position,
}

impl Reader<'_> {
    /// Hands come in brackets, or as one more rank.
    fn board(&mut self, field: &str) -> Result<(), PositionError> {
        let (rows, hand) = field.split_once('[').map_or((field, None), |(rows, hand)| (rows, Some(hand)));
        let mut rows: Vec<&str> = rows.split('/').collect();
        let is_hand = |row: &&str| !row.contains(|sign: char| sign.is_ascii_digit());
        let has_hand = names::hand(&self.rules.board).is_some();
        let extra_rank = hand.is_none() && has_hand && rows.len() == self.layout.ranks + 1;
        let hand = if extra_rank { rows.pop_if(|row| is_hand(row)) } else { hand };
        if rows.len() != self.layout.ranks {
            return Err(PositionError::Ranks { found: rows.len(), wanted: self.layout.ranks });
        }
        self.layout.signs.iter().for_each(|(_, mark)| self.clear(mark));
        rows.iter().rev().enumerate().try_for_each(|(rank, row)| self.row(rank, row))?;
        for letter in hand.unwrap_or_default().chars().filter(|&sign| !matches!(sign, ']' | '-')) {
            let (place, piece) = (pieces::place(self.rules, "hand")?, self.piece(letter)?);
            pieces::add(self.rules, &mut self.position, place, piece, 1)?;
        }
        Ok(())
    }

    fn row(&mut self, rank: usize, row: &str) -> Result<(), PositionError> {
        let (rules, files) = (self.rules, self.layout.files);
        let (mut file, mut latest) = (0usize, None);
        let mut signs = row.chars().peekable();
        while let Some(sign) = signs.next() {
            if let Some(digit) = sign.to_digit(10) {
                let units = signs.next_if(|sign| files > 9 && sign.is_ascii_digit()).and_then(|sign| sign.to_digit(10));
                file += units.map_or(digit, |units| 10 * digit + units) as usize;
            } else if let Some((owner, place)) = latest
                && let Some((_, mark)) = self.layout.signs.iter().find(|&&(known, _)| known == sign)
            {
                self.mark(mark, owner, place);
            } else if sign != '~' {
                let piece = self.piece(sign)?;
                if file < files {
                    let place = pieces::place(rules, &format!("{}{}", names::file_letter(file), rank + 1))?;
                    pieces::add(rules, &mut self.position, place, piece, 1)?;
                    latest = Some((piece.owner, place));
                }
                file += 1;
            }
        }
        if file == files { Ok(()) } else { Err(PositionError::Files { rank: rank + 1, found: file, wanted: files }) }
    }

    fn piece(&self, letter: char) -> Result<Piece, PositionError> {
        let owner = white_and_black(self.rules)[usize::from(!letter.is_uppercase())];
        let kind = names::lettered_or_initialled(self.rules, letter).ok_or_else(|| {
            let known: Vec<String> = self.rules.kinds.iter().map(|kind| kind.letter.to_string()).collect();
            PositionError::unknown("piece", &letter.to_string(), known.iter().map(String::as_str))
        })?;
        Ok(Piece { owner, kind })
    }

    /// Tells whether a right had to be dropped.
    fn castling(&mut self, field: &str) -> Result<bool, PositionError> {
        let Some(mark) = self.layout.castling else { return Ok(false) };
        self.clear(mark);
        let rooks = castling::read(self.rules, self.layout, &self.position, field)?;
        rooks.iter().flatten().for_each(|&(owner, place)| self.mark(mark, owner, place));
        Ok(rooks.contains(&None))
    }

    fn passed(&mut self, field: &str) -> Result<(), PositionError> {
        let Some(mark) = self.layout.passed.filter(|_| field != "-") else { return Ok(()) };
        let place = pieces::place(self.rules, field)?;
        if !passing::is_possible(self.rules, self.layout, mark, &self.position, place) {
            return Err(PositionError::Passed(quotable(field)));
        }
        let without = self.position.clone();
        self.mark(mark, PlayerId(1 - without.mover.0), place);
        if passing::makes_no_difference(self.rules, &self.position, &without) {
            self.position = without;
        }
        Ok(())
    }

    /// The halfmove clock and the move number. Before them `3+3` counts checks left, or after them `+0+0` those given.
    fn counts(&mut self, fields: &[&str]) -> Result<(), PositionError> {
        let rules = self.rules;
        let (checks, clocks): (Vec<&str>, Vec<&str>) = fields.iter().partition(|field| field.contains('+'));
        if let Some(extra) = clocks.get(2).or(checks.get(1)) {
            return Err(PositionError::value("a field of a FEN", extra, "over after the move number"));
        }
        if let Some(wrong) = clocks.iter().find(|field| field.parse::<u32>().is_err()) {
            return Err(PositionError::value("a count of moves", wrong, "a number from 0 on"));
        }
        if let Some((slot, Ok(number))) = rules.course.turn_number.zip(clocks.get(1).map(|field| field.parse::<u16>()))
        {
            let is_second = self.position.mover != white_and_black(rules)[0];
            self.position.counters[slot.index()] = Some(2 * i32::from(number.max(1)) - 1 + i32::from(is_second));
        }
        if let Some((counter, field)) = self.layout.halfmoves.zip(clocks.first()) {
            self.position.counters[counter.first_slot.index()] = Some(counted(rules, counter, field)?);
        }
        if let Some(((counter, limit), field)) = self.layout.checks.zip(checks.first()) {
            let wrong =
                || PositionError::value("the count of checks", field, format!("like `{limit}+{limit}` or `+0+0`"));
            let (white, black) = field.trim_start_matches('+').split_once('+').ok_or_else(wrong)?;
            for (player, count) in white_and_black(rules).into_iter().zip([white, black]) {
                let count: i32 = count.parse().ok().filter(|count| (0..=limit).contains(count)).ok_or_else(wrong)?;
                let given = if field.starts_with('+') { count } else { limit - count };
                self.position.counters[counter.slot(player.index()).index()] = Some(given);
            }
        }
        Ok(())
    }

    fn clear(&mut self, mark: &Mark) {
        (0..mark.natural.len()).for_each(|index| self.position.marks[mark.slot(index).index()] = Some(Places::NONE));
    }

    fn mark(&mut self, mark: &Mark, owner: PlayerId, place: PlaceId) {
        let slot = mark.slot(if mark.scope == Scope::Player { owner.index() } else { 0 });
        self.position.marks[slot.index()].get_or_insert_default().insert(place);
    }
}
