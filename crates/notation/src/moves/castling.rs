//! The moves that are spelled `O-O` and `O-O-O`, which engines write as the king taking its own rook.

use houserules_engine::{Game, Move, Piece};
use houserules_rules::{PlaceId, Rules, Shape};

use super::description::Description;
use crate::names;
use crate::positions::castling_rights;

/// Whether the move castles toward the last file. `None` if it does not castle.
pub(super) fn is_short(rules: &Rules, made: &Move) -> Option<bool> {
    match rules.moves[made.rule.index()].spelling.as_deref()? {
        "O-O" => Some(true),
        "O-O-O" => Some(false),
        _ => None,
    }
}

/// Where the king and its rook stand, if this legal move castles.
pub(super) fn king_and_rook(game: &dyn Game, made: &Move) -> Option<(PlaceId, PlaceId)> {
    let (rules, owner) = (game.rules(), game.mover());
    let (is_short, kind) = (is_short(rules, made)?, names::lettered(rules, 'K')?);
    let kings = game.places_of(Piece { owner, kind });
    let king = made.from().filter(|&from| kings.contains(from)).or(kings.first())?;
    let (file, rank) = rules.board.coordinates(king)?;
    let is_partner = |place: &PlaceId| {
        game.top(*place).is_some_and(|piece| piece.owner == owner && piece.kind != kind)
            && rules.board.coordinates(*place).is_some_and(|at| at.1 == rank && (at.0 > file) == is_short)
    };
    Some((king, castling_rights(game).iter().find(is_partner)?))
}

/// Whether the text gives this castling by the king's square, and that of its rook or the one where it lands.
pub(super) fn is_described(game: &dyn Game, said: &Description, made: &Move) -> bool {
    let says_no_more = said.rule.is_none_or(|rule| rule == made.rule) && said.becomes.is_none();
    let Some((from, to)) = said.from.zip(said.to).filter(|_| says_no_more) else { return false };
    let Shape::Grid { files, .. } = game.rules().board.shape else { return false };
    king_and_rook(game, made).is_some_and(|(king, rook)| {
        let rank_start = king.index() - king.index() % files;
        let landing = rank_start + if rook > king { files - 2 } else { 2 };
        // A step of one square is the king's own move.
        let lands = made.to == rook && to.index() == landing && landing.abs_diff(king.index()) > 1;
        from == king && (to == rook || lands)
    })
}
