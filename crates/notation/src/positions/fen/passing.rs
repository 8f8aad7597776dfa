//! The field for the square that a pawn has just passed.

use std::sync::Arc;

use houserules_engine::{Next, Piece, Position, interpreter};
use houserules_rules::{Form, Mark, MoveRule, Node, PlaceId, PlayerId, Rules, Set, Stmt, Test};

use super::Layout;
use crate::names;

/// Whether the last move can have been a pawn's over this square.
pub(super) fn is_possible(rules: &Rules, layout: &Layout, mark: &Mark, position: &Position, place: PlaceId) -> bool {
    let passer = PlayerId(1 - position.mover.0);
    let step = if passer == PlayerId(0) { 1 } else { -1 } * layout.files as isize;
    let ahead = |steps: isize| {
        let index = place.index().checked_add_signed(steps * step)?;
        (index < layout.files * layout.ranks).then(|| PlaceId::new(index))
    };
    let pawn = names::unlettered(rules);
    let is_passer = |piece: Piece| piece.owner == passer && pawn.is_none_or(|pawn| piece.kind == pawn);
    let left_behind = (1..).map_while(|steps| ahead(-steps).filter(|&place| position.top(place).is_none()));
    let long_steps = long_steps(rules, mark, passer);
    let is_origin = |(origin, passed): (PlaceId, usize)| {
        long_steps.is_empty() || long_steps.iter().any(|rule| may_pass(rule, origin, passed))
    };
    position.top(place).is_none()
        && ahead(1).and_then(|beyond| position.top(beyond)).is_some_and(is_passer)
        && left_behind.zip(1..).any(is_origin)
}

/// The moves that set the mark.
fn long_steps<'a>(rules: &'a Rules, mark: &Mark, player: PlayerId) -> Vec<&'a MoveRule> {
    let mut sets_it = |node| matches!(node, Node::Stmt(Stmt::SetMark(slot, _)) if (0..mark.natural.len()).any(|index| mark.slot(index) == *slot));
    let moves = rules.sides[player.index()].moves.iter();
    moves.filter(|rule| rule.effects.iter().any(|step| Node::Stmt(step).contains(&mut sets_it))).collect()
}

/// False only if the move's pattern plainly cannot start there and go over so many squares.
fn may_pass(rule: &MoveRule, origin: PlaceId, squares: usize) -> bool {
    let Form::Go { pieces, legs, .. } = &rule.form else { return true };
    let goes_so_far = match &legs[..] {
        [leg] if leg.distance.is_none() && leg.tests.iter().all(|test| matches!(test, Test::Via(_))) => {
            leg.tests.len() == squares
        }
        _ => true,
    };
    goes_so_far && !matches!(&pieces.places, Set::Const(places) if !places.contains(origin))
}

/// Whether two positions offer the same moves. Many programs name the square after every double step, and the
/// position would then not count as the same when it comes again.
pub(super) fn makes_no_difference(rules: &Arc<Rules>, with: &Position, without: &Position) -> bool {
    let mut game = interpreter(Arc::clone(rules));
    game.set_adjudication(false);
    let [with, without] = [with, without].map(|position| {
        let mut legal = Vec::new();
        game.load(position).ok()?;
        game.actions(&mut legal);
        // Until the dice have been thrown, there is no telling.
        (!matches!(game.next(), Next::Throw(..))).then_some(legal)
    });
    with.is_some() && with == without
}
