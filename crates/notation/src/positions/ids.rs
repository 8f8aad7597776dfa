//! The short codes that backgammon programs exchange: GNU Backgammon's position and match IDs, and XGID.

mod gnubg;
mod xgid;

use std::sync::Arc;

use houserules_engine::{Game, Next, Piece, Position, interpreter};
use houserules_rules::{KindId, PlayerId, Rules};

use super::{PositionError, pieces};
use crate::{Course, Cube, play_text};

/// The number of the bar, as each player counts.
const BAR: usize = 25;

/// What both codes describe. Of each pair, the first is for the player at the bottom, who has the first seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Snapshot {
    /// By the player's own numbers, from 1.
    checkers: [[usize; BAR + 1]; 2],
    /// Whose turn it is, though the other may have to answer a double.
    mover: usize,
    dice: Option<[u8; 2]>,
    is_doubled: bool,
    /// How often the cube has been doubled.
    doublings: u32,
    owner: Option<usize>,
    scores: [i32; 2],
    /// 0 for no match.
    length: i32,
    is_crawford_game: bool,
}

/// `None` unless the text has the look of one of the codes.
pub(super) fn read(rules: &Arc<Rules>, text: &str) -> Option<Result<Position, PositionError>> {
    let snapshot = xgid::read(text).or_else(|| Course::of(rules, PlayerId(0)).and_then(|_| gnubg::read(text)))?;
    Some(snapshot.and_then(|snapshot| snapshot.position(rules)))
}

/// GNU Backgammon's two IDs with a colon between them, and the XGID. `None` in a game that they cannot describe, once it
/// is over, and in the middle of a play.
pub fn write_ids(game: &dyn Game) -> Option<[String; 2]> {
    let snapshot = Snapshot::of(game)?;
    Some([gnubg::write(&snapshot)?, xgid::write(&snapshot)?])
}

fn wrong(cause: impl Into<String>) -> PositionError {
    PositionError::Id(cause.into())
}

impl Snapshot {
    fn position(&self, rules: &Arc<Rules>) -> Result<Position, PositionError> {
        let courses = Course::opposed(rules).ok_or(PositionError::Unsuited("backgammon ID"))?;
        let mut position = Position { mover: PlayerId::new(self.mover), ..Position::empty(rules) };
        for ((owner, course), mut checkers) in rules.player_ids().zip(&courses).zip(self.checkers) {
            let (all, name) =
                (rules.setup.iter().filter(|piece| piece.1 == owner).count(), &rules.players[owner.index()].name);
            checkers[0] = all
                .checked_sub(checkers.iter().sum())
                .ok_or_else(|| wrong(format!("{name} has more than {all} checkers")))?;
            for (place, times) in (0..).map_while(|number| course.place(number)).zip(checkers) {
                if times > 0 && rules.board.on_board.contains(place) && position.top(place).is_some() {
                    return Err(wrong(format!("both players have checkers on {}", rules.board.name(place))));
                }
                pieces::add(rules, &mut position, place, Piece { owner, kind: KindId(0) }, times)?;
            }
        }
        pieces::put_in_order(rules, &mut position);
        // A game with no cube ignores it and the score, as a FEN's fields are ignored where they mean nothing.
        if let Some(cube) = Cube::of(rules) {
            self.set_match(&cube, &mut position)?;
        }
        let begun = match self.dice {
            _ if self.is_doubled => "double".to_owned(),
            Some([one, other]) => format!("roll {one} {other}"),
            None => return Ok(position),
        };
        let mut game = interpreter(Arc::clone(rules));
        game.load(&position).map_err(|fault| wrong(fault.to_string()))?;
        if !matches!(game.next(), Next::Over(_)) {
            play_text(game.as_mut(), &begun, None)
                .map_err(|_| wrong(format!("these rules allow no `{begun}` there")))?;
        }
        Ok(game.position())
    }

    fn set_match(&self, cube: &Cube, position: &mut Position) -> Result<(), PositionError> {
        let length = self.length;
        cube.set_cube(position, 1 << self.doublings, self.owner.map(PlayerId::new));
        if length == 0 {
            // In play for money the score does not matter.
            return Ok(());
        }
        if length != cube.length {
            return Err(wrong(format!(
                "it is of a match to {length} points, which takes `--set match_length={length}`"
            )));
        }
        if self.scores.iter().any(|&score| score >= length) {
            return Err(wrong("a player has already won the match"));
        }
        cube.set_score(position, self.scores, self.is_crawford_game);
        Ok(())
    }

    fn of(game: &dyn Game) -> Option<Self> {
        let (rules, mover) = (game.rules(), game.mover());
        let courses = Course::opposed(rules).filter(|_| !game.in_opening())?;
        let (Next::Choose(decider) | Next::Throw(decider, _)) = game.next() else { return None };
        let dice = match game.dice()[..] {
            [] => None,
            [high, low] if high != low => Some([high, low]),
            [high, _, _, low] if high == low => Some([high, low]),
            _ => return None,
        };
        let mut snapshot = Self { mover: mover.index(), dice, is_doubled: decider != mover, ..Self::default() };
        for ((owner, course), checkers) in rules.player_ids().zip(&courses).zip(&mut snapshot.checkers) {
            for (number, count) in checkers.iter_mut().enumerate().skip(1) {
                *count = game.count(course.place(number)?, Piece { owner, kind: KindId(0) });
            }
        }
        if let Some(cube) = Cube::of(rules) {
            (snapshot.doublings, snapshot.owner) =
                (cube.value(game).checked_ilog2()?, cube.owner(game).map(PlayerId::index));
            snapshot.scores = [0, 1].map(|seat| cube.score(game, PlayerId(seat)));
            (snapshot.length, snapshot.is_crawford_game) = (cube.length, cube.is_crawford_game(game));
        }
        Some(snapshot)
    }
}
