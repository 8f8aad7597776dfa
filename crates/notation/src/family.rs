//! Which of the established notations suits a game, judged by its board, its letters and its moves.

use houserules_rules::{Form, Holding, PlayerId, Rules, Shape, Test};

use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// FEN, algebraic notation and PGN: there is a piece with the letter `K` or `P`.
    Chess,
    /// PDN and its FEN: pieces capture by jumping, one has the letter `K`, and none has `P`.
    Draughts,
}

impl Family {
    /// `None` unless two players play on a grid of squares.
    pub fn of(rules: &Rules) -> Option<Self> {
        let board = &rules.board;
        if rules.players.len() != 2 || !matches!(board.shape, Shape::Grid { hex: false, .. }) {
            return None;
        }
        let has = |letter| names::lettered(rules, letter).is_some();
        let jumps = rules.sides.iter().flat_map(|side| &side.moves).any(|rule| {
            matches!(&rule.form, Form::Go { legs, .. }
                if legs.iter().flat_map(|leg| &leg.tests).any(|test| matches!(test, Test::Take(_))))
        });
        if jumps && has('K') && !has('P') {
            Some(Self::Draughts)
        } else {
            let flicks = board.disc_shift.is_some();
            let takes_turns_on_squares = board.holding == Holding::Single && !flicks && !rules.has_secrets();
            (takes_turns_on_squares && (has('K') || has('P'))).then_some(Self::Chess)
        }
    }
}

/// The seats of a game for two that FEN, PGN and PDN call White and Black.
pub fn white_and_black(rules: &Rules) -> [PlayerId; 2] {
    let (first, second) = (PlayerId(0), PlayerId(1));
    let swapped =
        names::player_named(rules, "white") == Some(second) || names::player_named(rules, "black") == Some(first);
    if swapped { [second, first] } else { [first, second] }
}
