//! Moves as shogi programs write them: `7g7f`, `8h2b+` and `P*5e`, or with a chess board's names `b2h8+`.

use houserules_engine::Game;
use houserules_rules::{PlaceId, Rules, Shape};

use super::search::moves;
use crate::{names, promoted};

/// The same move in the usual spelling. `None` for any other text, and in a game with no `+` pieces.
pub(super) fn respelled(game: &mut dyn Game, text: &str) -> Option<String> {
    let rules = promoted::in_game(game.rules()).then(|| game.rules().clone())?;
    let name = |place| rules.board.name(place);
    let text = text.trim().to_lowercase();
    if let Some((letter, to)) = text.split_once('*') {
        return Some(format!("{}@{}", letter.to_uppercase(), name(place(&rules, to)?)));
    }
    let squares = text.trim_end_matches(['+', '=']).replacen(['-', 'x'], "", 1);
    let halves = |(at, _)| Some((place(&rules, &squares[..at])?, place(&rules, &squares[at..])?));
    let (from, to) = squares.char_indices().take(4).find_map(halves)?;
    let piece = game.position().top(from).map(|piece| piece.kind);
    let becomes = if text.ends_with('+') {
        piece.and_then(|kind| promoted::form_of(&rules, kind))
    } else {
        // With no sign, a piece that has the choice stays as it is.
        let mut legal = Vec::new();
        game.actions(&mut legal);
        piece.filter(|_| moves(&legal).any(|made| (made.from, made.to, made.becomes()) == (from, to, piece)))
    };
    let choice = becomes.map(|kind| format!("={}", rules.kinds[kind.index()].letter));
    Some(format!("{}-{}{}", name(from), name(to), choice.unwrap_or_default()))
}

/// USI counts files from the first player's right, and letters ranks from the far side.
fn place(rules: &Rules, text: &str) -> Option<PlaceId> {
    let Shape::Grid { files, ranks, .. } = rules.board.shape else { return None };
    if !text.starts_with(|sign: char| sign.is_ascii_digit()) {
        return names::place_named(&rules.board, text);
    }
    let letter = text.bytes().next_back().filter(u8::is_ascii_lowercase)?;
    let file = files.checked_sub(text[..text.len() - 1].parse().ok().filter(|&file| file > 0)?)?;
    let rank = (ranks - 1).checked_sub(usize::from(letter - b'a'))?;
    Some(PlaceId::new(rank * files + file))
}
