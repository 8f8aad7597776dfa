//! The castling field, whose letters stand for rooks: `K` and `Q` for the outermost on each wing, or a file's letter.

use houserules_engine::{Piece, Position};
use houserules_rules::{Node, PlaceId, Places, PlayerId, Rules, Stmt};

use super::Layout;
use crate::positions::PositionError;
use crate::{names, white_and_black};

/// Whether the pieces are set out anew for each game, so that any file may be a king's or a rook's home.
pub fn is_shuffled(rules: &Rules) -> bool {
    let mut arranges =
        |node| matches!(node, Node::Stmt(Stmt::Move { .. } | Stmt::Put { .. } | Stmt::Send(..) | Stmt::Become { .. }));
    rules.opening.iter().any(|step| Node::Stmt(step).contains(&mut arranges))
}

/// What a letter of the field comes to in a position.
enum Right {
    Held(PlayerId, PlaceId),
    /// The king and the rook are there, and not on the squares from which these rules castle.
    Elsewhere,
    Stale,
}

fn right(rules: &Rules, layout: &Layout, position: &Position, letter: char) -> Right {
    let owner = white_and_black(rules)[usize::from(letter.is_lowercase())];
    let rank = if owner == PlayerId(0) { 0 } else { layout.ranks - 1 };
    let square = |file: usize| PlaceId::new(rank * layout.files + file);
    let files_of = |letter| -> Vec<usize> {
        let piece = names::lettered(rules, letter).map(|kind| Piece { owner, kind });
        (0..layout.files).filter(|&file| piece.is_some() && position.top(square(file)) == piece).collect()
    };
    let at_home = |file: &usize| {
        let piece = position.top(square(*file));
        let mut homes = rules.setup.iter().filter(|&&(_, owner, kind)| piece == Some(Piece { owner, kind })).peekable();
        homes.peek().is_none() || homes.any(|&(place, ..)| place == square(*file)) || is_shuffled(rules)
    };
    let (kings, rooks) = (files_of('K'), files_of('R'));
    let Some(king) = kings.iter().copied().find(at_home).or(kings.first().copied()) else { return Right::Stale };
    let rook = match letter.to_ascii_lowercase() {
        'k' => rooks.last().filter(|&&file| file > king),
        'q' => rooks.first().filter(|&&file| file < king),
        named => rooks.iter().find(|&&file| names::file_letter(file) == named),
    };
    match rook {
        Some(rook) if at_home(&king) && at_home(rook) => Right::Held(owner, square(*rook)),
        Some(_) => Right::Elsewhere,
        None => Right::Stale,
    }
}

/// For each letter its rook, or `None` if the pieces rule it out, as they do where an editor fills in `KQkq` unasked.
pub(super) fn read(
    rules: &Rules,
    layout: &Layout,
    position: &Position,
    field: &str,
) -> Result<Vec<Option<(PlayerId, PlaceId)>>, PositionError> {
    let is_wing = |letter: char| "KQkq".contains(letter);
    let is_file =
        |letter: char| (0..layout.files).map(names::file_letter).any(|file| letter.eq_ignore_ascii_case(&file));
    let letters = field.chars().filter(|&letter| letter != '-');
    let rook = |letter: char| match right(rules, layout, position, letter) {
        _ if !is_wing(letter) && !is_file(letter) => {
            Err(PositionError::value("the castling rights", field, "`-`, or letters of `KQkq` or of the rooks' files"))
        }
        Right::Held(owner, place) => Ok(Some((owner, place))),
        Right::Elsewhere if !is_wing(letter) => Err(PositionError::Castling(letter)),
        Right::Elsewhere | Right::Stale => Ok(None),
    };
    letters.map(rook).collect()
}

/// As X-FEN has it: a file's letter only for a rook that is not the outermost.
pub(super) fn write(rules: &Rules, layout: &Layout, position: &Position, rights: Places) -> String {
    let letter = |place: PlaceId| {
        let (file, _) = rules.board.coordinates(place)?;
        let is_white = position.top(place)?.owner == white_and_black(rules)[0];
        let letters =
            ['k', 'q', names::file_letter(file)].map(|sign| if is_white { sign.to_ascii_uppercase() } else { sign });
        let names_it =
            |&letter: &char| matches!(right(rules, layout, position, letter), Right::Held(_, rook) if rook == place);
        Some((!is_white, std::cmp::Reverse(file), letters.into_iter().find(names_it)?))
    };
    let mut letters: Vec<_> = rights.iter().filter_map(letter).collect();
    letters.sort_unstable();
    letters.into_iter().map(|(.., letter)| letter).collect()
}
