//! Positions as text: the form that serves every game, FEN, and the FEN of PDN.

mod epd;
mod error;
mod fen;
mod ids;
mod memory;
mod pdn_fen;
mod pieces;
mod piles;
mod progress;
mod sfen;
mod soundness;

use std::sync::Arc;

use houserules_engine::{Game, Position};
use houserules_rules::Rules;

pub use epd::Epd;
pub use error::PositionError;
pub(crate) use fen::castling_rights;
pub use fen::{fen_move_number, is_shuffled, without_a_move};
pub use ids::write_ids;
pub use soundness::check_typed_position;

use crate::Family;
use crate::text::quotable;

/// Reads a position in the general form, or as a FEN, an EPD, a PDN FEN or an ID of backgammon.
///
/// # Errors
/// If it cannot be read, or cannot arise under these rules.
pub fn read_position(rules: &Arc<Rules>, text: &str) -> Result<Position, PositionError> {
    let text = unwrapped(text);
    if text.is_empty() {
        return Err(PositionError::Empty);
    }
    let position = if let Some(position) = ids::read(rules, text) {
        position?
    } else if pdn_fen::is_one(text) {
        soundness::all_promoted(rules, pdn_fen::read(rules, text)?)?
    } else if text.contains('/') && !text.contains(['=', ':']) && crate::promoted::in_game(rules) {
        sfen::read(rules, text)?
    } else if let Some(epd) = Epd::split(text) {
        soundness::all_promoted(rules, fen::read(rules, &epd.fen())?.position)?
    } else if text.contains(['=', ':']) {
        read_fields(rules, text)?
    } else {
        return Err(PositionError::Unreadable(quotable(text)));
    };
    soundness::nobody_left_in_check(rules, position)
}

/// Whether the text is a FEN with a right to castle that its pieces rule out. Reading drops such a right.
pub fn has_stale_rights(rules: &Arc<Rules>, text: &str) -> bool {
    Epd::split(unwrapped(text)).is_some_and(|epd| fen::read(rules, &epd.fen()).is_ok_and(|read| read.has_stale_rights))
}

/// Without the quotes or the `[FEN "…"]` that come along when a position is pasted.
fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let tag = text.strip_prefix("[FEN").and_then(|rest| rest.strip_suffix(']'));
    tag.unwrap_or(text).trim_matches(|sign: char| sign.is_whitespace() || "\"'“”‘’«»\u{feff}".contains(sign))
}

fn read_fields(rules: &Rules, text: &str) -> Result<Position, PositionError> {
    let mut position = Position::empty(rules);
    let (mut settings, mut turn) = (memory::Reader::new(rules), progress::Reader::default());
    for field in text.split([';', '\n']).map(str::trim).filter(|field| !field.is_empty()) {
        let sign = field.find(['=', ':']).ok_or_else(|| PositionError::Field(quotable(field)))?;
        let (key, value) = (field[..sign].trim(), field[sign + 1..].trim());
        if value.starts_with('?') || value.contains(" ?") || key.ends_with('?') {
            return Err(PositionError::View(quotable(field)));
        } else if let Some(pile) = piles::named(rules, key) {
            piles::read(rules, &mut position, pile, value)?;
        } else if field[sign..].starts_with(':')
            && rules.kinds.is_empty()
            && !rules.cards.is_empty()
            && !crate::text::alike(key, "turn")
        {
            return Err(piles::unknown(rules, key));
        } else if field[sign..].starts_with(':') && !crate::text::alike(key, "turn") {
            pieces::read(rules, &mut position, key, value)?;
        } else if !turn.read(rules, key, value)? {
            settings.read(&mut position, key, value)?;
        }
    }
    pieces::put_in_order(rules, &mut position);
    position.progress = turn.finish()?;
    Ok(position)
}

/// The general form, like `turn=white; white man: c3 e3; black king: h8`. Natural values are left out, and in a view
/// `?` stands for what is not seen.
pub fn write_position(rules: &Rules, position: &Position) -> String {
    let mut fields = vec![format!("turn={}", rules.players[position.mover.index()].name)];
    pieces::write(rules, position, &mut fields);
    piles::write(rules, position, &mut fields);
    memory::write(rules, position, &mut fields);
    progress::write(rules, position, &mut fields);
    fields.join("; ")
}

/// A FEN with this move number, or in a game of draughts a PDN FEN. `None` if neither can hold the pieces.
pub fn write_fen(game: &dyn Game, move_number: u32) -> Option<String> {
    match Family::of(game.rules())? {
        Family::Chess if crate::promoted::in_game(game.rules()) => sfen::write(game, move_number),
        Family::Chess => fen::write(game, move_number),
        Family::Draughts => pdn_fen::write(game),
    }
}
