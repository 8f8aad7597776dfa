//! Refuses positions that can be read, and that the rules never lead to.

use std::sync::Arc;

use houserules_engine::{Next, Position, interpreter};
use houserules_rules::{Holding, Node, PlayerId, Promotion, Rules, Set, Stmt};

use super::{PositionError, pieces};

/// No pawn or man stands where it would have been promoted. Only a FEN is held to this, since a house rule could put a
/// piece there by other means, and the general form must hold whatever arises.
pub(super) fn all_promoted(rules: &Rules, position: Position) -> Result<Position, PositionError> {
    if rules.board.holding != Holding::Single {
        return Ok(position);
    }
    for place in rules.board.on_board.iter() {
        let Some(piece) = position.top(place) else { continue };
        let promotions = &rules.sides[piece.owner.index()].promotions;
        let applies = |rule: &&Promotion| {
            rule.kinds >> piece.kind.0 & 1 == 1 && matches!(&rule.places, Set::Const(places) if places.contains(place))
        };
        if let Some(rule) = promotions.iter().find(applies)
            && !promotions.iter().any(|rule| rule.into.contains(&piece.kind))
            && !rules.setup.contains(&(place, piece.owner, piece.kind))
        {
            return Err(PositionError::Unpromoted {
                piece: pieces::name(rules, piece),
                place: rules.board.name(place).to_owned(),
                rule: rules.entry(rule.entry).name.clone(),
            });
        }
    }
    Ok(position)
}

/// Where two players move strictly in turn, the one who has just moved is not in check, unless that ended the game.
pub(super) fn nobody_left_in_check(rules: &Arc<Rules>, position: Position) -> Result<Position, PositionError> {
    let alternate = rules.players.len() == 2 && !rules.contains(|node| matches!(node, Node::Stmt(Stmt::SetNext(_))));
    if !alternate || position.progress.is_some() {
        return Ok(position);
    }
    let waiting = PlayerId(1 - position.mover.0);
    let absolute: Vec<_> = rules.check_rules(waiting).into_iter().filter(|rule| rule.is_absolute).collect();
    if absolute.is_empty() {
        return Ok(position);
    }
    let mut game = interpreter(Arc::clone(rules));
    game.set_adjudication(false);
    if game.load(&position).is_ok()
        && !matches!(game.next(), Next::Over(_))
        && let Some(check) = game.check(waiting).filter(|check| absolute.iter().any(|rule| rule.entry == check.rule))
    {
        let (player, rule) = (rules.players[waiting.index()].name.clone(), rules.entry(check.rule).name.clone());
        return Err(PositionError::LeftInCheck { player, rule });
    }
    Ok(position)
}
