//! The text format for backgammon matches that came with Jellyfish: numbered rows, with a column for each player.

mod read;
mod write;

use houserules_engine::{Piece, Position};
use houserules_notation::Cube;
use houserules_rules::{PlayerId, Rules};
pub(crate) use read::{Reader, is_one};
pub(crate) use write::Writer;

/// The tag in which a record keeps what its game was worth.
pub(crate) const POINTS_TAG: &str = "Points";
/// The value of the tag `Variation` in a file that has none.
pub(crate) const USUAL_VARIATION: &str = "Backgammon";
/// Play for money is replayed as a match that no game comes near to deciding.
const LONGEST_MATCH: u32 = 99;

/// How a match stands when one of its games begins. The player of the left column has the first seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stakes {
    /// 0 in play for money.
    pub length: u32,
    pub scores: [i32; 2],
    pub is_crawford_game: bool,
    /// Who has won the opening throw.
    pub starter: PlayerId,
}

impl Stakes {
    pub(crate) fn settings(&self, has_crawford_rule: bool) -> Vec<(String, String)> {
        let length = if self.length == 0 { LONGEST_MATCH } else { self.length };
        let crawford = (!has_crawford_rule).then(|| ("crawford".to_owned(), "no".to_owned()));
        [("match_length".to_owned(), length.to_string())].into_iter().chain(crawford).collect()
    }

    pub(crate) fn start(&self, rules: &Rules) -> Position {
        let mut position = setup(rules);
        position.mover = self.starter;
        if let Some(cube) = Cube::of(rules) {
            cube.set_first_turn(&mut position);
            if self.length > 0 {
                cube.set_score(&mut position, self.scores, self.is_crawford_game);
            }
        }
        position
    }
}

fn setup(rules: &Rules) -> Position {
    let mut position = Position::empty(rules);
    rules.setup.iter().for_each(|&(place, owner, kind)| position.pieces[place.index()].push(Piece { owner, kind }));
    position.pieces.iter_mut().for_each(|pile| pile.sort_unstable());
    position
}
