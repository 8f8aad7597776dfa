//! The castling field, whose letters stand for rooks: `K` and `Q` for the outermost on each wing, or a file's letter.

use houserules_engine::{Piece, Position};
use houserules_rules::{PlaceId, Places, PlayerId, Rules};

use super::Layout;
use crate::positions::PositionError;
use crate::{names, white_and_black};

/// The rook that a letter stands for, if it and its king are there.
fn rook(rules: &Rules, layout: &Layout, position: &Position, letter: char) -> Option<(PlayerId, PlaceId)> {
    let owner = white_and_black(rules)[usize::from(letter.is_lowercase())];
    let rank = if owner == PlayerId(0) { 0 } else { layout.ranks - 1 };
    let square = |file: usize| PlaceId::new(rank * layout.files + file);
    let piece = |letter| Some(Piece { owner, kind: names::lettered(rules, letter)? });
    let (king, rook) = (piece('K')?, piece('R')?);
    let king_file = (0..layout.files).find(|&file| position.top(square(file)) == Some(king))?;
    let mut rooks = (0..layout.files).filter(|&file| position.top(square(file)) == Some(rook));
    let file = match letter.to_ascii_lowercase() {
        'k' => rooks.next_back().filter(|&file| file > king_file)?,
        'q' => rooks.next().filter(|&file| file < king_file)?,
        named => rooks.find(|&file| names::file_letter(file) == named)?,
    };
    // Where the pieces are set out anew for each game, any square may be home.
    let at_home = |piece: Piece, file| {
        let mut homes = rules.setup.iter().filter(|&&(_, owner, kind)| piece == Piece { owner, kind }).peekable();
        homes.peek().is_none() || homes.any(|&(place, ..)| place == square(file))
    };
    let by_file = !matches!(letter.to_ascii_lowercase(), 'k' | 'q');
    (by_file || at_home(king, king_file) && at_home(rook, file)).then(|| (owner, square(file)))
}

pub(super) fn read(
    rules: &Rules,
    layout: &Layout,
    position: &Position,
    field: &str,
) -> Result<Vec<(PlayerId, PlaceId)>, PositionError> {
    if !field.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-') {
        return Err(PositionError::value("the castling rights", field, "`-` or letters of `KQkq`"));
    }
    let letters = field.chars().filter(|&letter| letter != '-');
    letters.map(|letter| rook(rules, layout, position, letter).ok_or(PositionError::Castling(letter))).collect()
}

pub(super) fn write(rules: &Rules, layout: &Layout, position: &Position, mut rights: Places) -> String {
    let files = (0..layout.files).map(names::file_letter).rev();
    let letters: Vec<char> = ['k', 'q'].into_iter().chain(files).collect();
    let mut field = String::new();
    for letter in letters.iter().map(char::to_ascii_uppercase).chain(letters.iter().copied()) {
        if let Some((_, place)) = rook(rules, layout, position, letter).filter(|&(_, place)| rights.contains(place)) {
            rights = rights - Places::one(place);
            field.push(letter);
        }
    }
    field
}
