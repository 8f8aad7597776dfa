//! Which games a record may be of, when it does not say.

use super::{GameType, variants};
use crate::{Format, Record};

/// The values of the game's tag that are worth trying, the likeliest first. `ending` is what the file's name suggests.
pub fn candidates(record: &Record, ending: Option<Format>) -> Vec<(Format, String)> {
    let fen = record.tag("FEN");
    let is_pdn_fen = fen.map(|fen| !fen.contains('/'));
    let is_likely = |sign: &str| match sign {
        "always" => is_pdn_fen != Some(true),
        tag => is_pdn_fen == Some(false) || tag != "FEN" && record.tag(tag).is_some(),
    };
    let variants = variants().filter(|variant| variant.guessed.is_some_and(is_likely));
    let variants = variants.map(|variant| (Format::Pgn, variant.name.to_owned()));
    if is_pdn_fen == Some(false) || record.game_tags().next().is_some() {
        return variants.collect();
    }

    // A square's file is a small letter, and the letters of a FEN's sides and kings are capitals.
    let squares = record.moves.first().map(|written| written.text.as_str()).or(fen).unwrap_or_default();
    let is_numeric = !squares.contains(|sign: char| sign.is_lowercase() && !matches!(sign, 'x' | 'х' | 'k' | 'w'));
    let mut types: Vec<GameType> = GameType::all().collect();
    // A problem on a large board is likely to have a piece beyond the squares of a small one.
    types.sort_by_key(|it| (it.is_numeric() != is_numeric, record.scores_double() && !it.scores_double, it.area()));
    let types = types.into_iter().map(|it| (Format::Pdn, it.number));
    if ending == Some(Format::Pdn) { types.chain(variants).collect() } else { variants.chain(types).collect() }
}
