//! SFEN, like `4k4/9/4+P4/9/9/9/9/9/4K4 b 2Pg 41`. It is a FEN with a `+` before each promoted piece, `b` for the side
//! in capitals, the hands as a field of their own, and a count of single moves.

use std::sync::Arc;

use houserules_engine::{Game, Position};
use houserules_rules::{KindId, Rules, limits};

use super::{PositionError, fen};
use crate::text::fold;
use crate::{names, promoted};

/// Also reads a FEN with the same `+` signs, which is known by its brackets or by its field for en passant.
pub(super) fn read(rules: &Arc<Rules>, text: &str) -> Result<Position, PositionError> {
    let text: String = text.chars().map(|sign| if fold(sign) == '-' { '-' } else { sign }).collect();
    let fields = fields(&text);
    let board = without_signs(rules, fields.first().unwrap_or(&""))?;
    let rest = fields.get(1..).unwrap_or_default();
    if text.contains('[') || rest.get(2) == Some(&"-") {
        return fen::read(rules, &format!("{board} {}", rest.join(" "))).map(|read| read.position);
    }
    let side = match *rest.first().unwrap_or(&"b") {
        "b" | "B" => 'w',
        "w" | "W" => 'b',
        other => return Err(PositionError::value("the side to move", other, "`b` or `w`")),
    };
    let hands = one_by_one(rules, rest.get(1).unwrap_or(&"-"))?;
    if let Some(number) = rest.get(2).filter(|number| number.parse::<u32>().is_err()) {
        return Err(PositionError::value("a count of moves", number, "a number from 0 on"));
    }
    if let Some(extra) = rest.get(3) {
        return Err(PositionError::value("a field of an SFEN", extra, "over after the move number"));
    }
    fen::read(rules, &format!("{board}[{hands}] {side}")).map(|read| read.position)
}

/// The number of the pair of moves that an SFEN stands in. No FEN has a number as its fourth and last field.
pub(super) fn move_number(text: &str) -> Option<u32> {
    let [board, "b" | "w", _, number] = fields(text)[..] else { return None };
    number.parse().ok().filter(|&number| number > 0 && board.contains('/')).map(|number: u32| number.div_ceil(2))
}

fn fields(text: &str) -> Vec<&str> {
    text.split_whitespace().skip_while(|word| ["position", "sfen"].contains(word)).collect()
}

fn in_case_of(model: char, rules: &Rules, kind: KindId) -> char {
    let capital = rules.kinds[kind.index()].letter;
    if model.is_uppercase() { capital } else { capital.to_lowercase().next().unwrap_or(capital) }
}

/// Each `+P` becomes the letter of the promoted kind.
fn without_signs(rules: &Rules, board: &str) -> Result<String, PositionError> {
    let mut parts = board.split('+');
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut signs = part.chars();
        let letter = signs.next().unwrap_or('+');
        let kind = names::lettered(rules, letter).and_then(|kind| promoted::form_of(rules, kind)).ok_or_else(|| {
            PositionError::value("what follows a `+`", &letter.to_string(), "the letter of a piece that promotes")
        })?;
        out.push(in_case_of(letter, rules, kind));
        out.extend(signs);
    }
    Ok(out)
}

/// `2Pg` becomes `PPg`.
fn one_by_one(rules: &Rules, hands: &str) -> Result<String, PositionError> {
    let held = |item: &str| {
        let letter = item.chars().next_back().filter(|letter| letter.is_alphabetic())?;
        let count = match &item[..item.len() - letter.len_utf8()] {
            "" => 1,
            digits if digits.starts_with('+') => return None,
            digits => digits.parse().ok().filter(|count| (1..=limits::PILE).contains(count))?,
        };
        let is_promoted = names::lettered(rules, letter).is_some_and(|kind| promoted::origin(rules, kind).is_some());
        (!is_promoted).then(|| letter.to_string().repeat(count))
    };
    if hands == "-" {
        return Ok(String::new());
    }
    let items: Option<String> = hands.split_inclusive(char::is_alphabetic).map(held).collect();
    items.ok_or_else(|| PositionError::value("the pieces in hand", hands, "`-`, or letters and counts like `2Pg`"))
}

/// `None` if a hand holds what an SFEN cannot.
pub(super) fn write(game: &dyn Game, move_number: u32) -> Option<String> {
    let (rules, fen) = (game.rules(), fen::write(game, move_number)?);
    let (pieces, rest) = fen.split_once(' ')?;
    let (board, held) = pieces.trim_end_matches(']').split_once('[').unwrap_or((pieces, ""));
    let origin = |letter| promoted::origin(rules, names::lettered(rules, letter)?);
    if held.chars().any(|letter| origin(letter).is_some()) {
        return None;
    }
    let signed = |sign| origin(sign).map_or(String::from(sign), |kind| format!("+{}", in_case_of(sign, rules, kind)));
    let board: String = board.chars().map(signed).collect();
    let letters = ['A', 'a'].map(|model| names::kind_ids(rules).map(move |kind| in_case_of(model, rules, kind)));
    let counted = |letter: char| match held.matches(letter).count() {
        0 => String::new(),
        1 => letter.to_string(),
        count => format!("{count}{letter}"),
    };
    let hands = if held.is_empty() { "-".to_owned() } else { letters.into_iter().flatten().map(counted).collect() };
    let second = 2 * u64::from(move_number.max(1));
    let (side, number) = if rest.starts_with('w') { ('b', second - 1) } else { ('w', second) };
    Some(format!("{board} {side} {hands} {number}"))
}
