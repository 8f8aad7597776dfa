//! The course of a race with dice, as the endings and the moves lay it out.

use houserules_engine::{Piece, Position};
use houserules_rules::{Places, PlayerId, Rules, Shape};

use crate::study::{Aim, Movement, distances_to, has_bit, pieces_of, wishes};

#[derive(Default)]
pub struct Course {
    /// The places of the track that end the race for a piece.
    pub finish: Places,
    /// For each racing piece, how far it has to go from each place.
    to_go: Vec<(Piece, Vec<Option<i32>>)>,
}

impl Course {
    /// It is empty unless dice drive pieces along a track toward some goal.
    pub fn of(rules: &Rules) -> Self {
        let (mut course, board) = (Self::default(), &rules.board);
        if board.shape != Shape::Track || !rules.has_chance() {
            return course;
        }
        for wish in wishes(rules) {
            let (Aim::Enter { kinds, zone } | Aim::Gather { kinds, zone }) = wish.aim else { continue };
            let goal = zone & board.on_board;
            if goal.len() == 1 {
                course.finish = course.finish | goal;
            }
            for piece in pieces_of(rules, wish.player).filter(|piece| has_bit(kinds, piece.kind.index())) {
                let by_moves = distances_to(zone, &Movement::of(rules, piece));
                let to_go = match goal.first() {
                    _ if by_moves.iter().any(|distance| *distance > Some(0)) => by_moves,
                    // A token that the throw moves by itself has no moves to measure.
                    Some(goal) => {
                        (0..board.places.len()).map(|place| Some(goal.index().abs_diff(place) as i32)).collect()
                    }
                    None => continue,
                };
                if course.to_go.iter().all(|(known, _)| *known != piece) {
                    course.to_go.push((piece, to_go));
                }
            }
        }
        course
    }

    /// The pips that a player needs to bring every piece to its goal. `None` if that cannot be told.
    pub fn pips(&self, position: &Position, player: PlayerId) -> Option<i32> {
        let mut pips = None;
        for (piece, to_go) in self.to_go.iter().filter(|(piece, _)| piece.owner == player) {
            for (pieces, distance) in position.pieces.iter().zip(to_go) {
                for _ in pieces.iter().filter(|&there| there == piece) {
                    *pips.get_or_insert(0) += (*distance)?;
                }
            }
        }
        pips
    }
}
