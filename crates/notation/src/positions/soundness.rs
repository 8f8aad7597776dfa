//! Refuses positions that can be read, and that the rules never lead to.

use std::sync::Arc;

use houserules_engine::{Next, Position, interpreter};
use houserules_rules::{EntryId, Form, Holding, Node, Num, Places, PlayerId, Rules, Selection, Set, Stmt, Which};

use super::{PositionError, fen, pieces};

/// The kinds that a rule promotes wherever they come to stand on some places.
struct Crowning {
    entry: EntryId,
    kinds: u32,
    places: Places,
}

/// Those of the `becomes` rules, and those of a rule like `after turn { own man on far_rank becomes king }`.
fn crownings(rules: &Rules, player: PlayerId) -> Vec<Crowning> {
    let side = &rules.sides[player.index()];
    // A kind that pieces are promoted to may well stand there.
    let results = side.promotions.iter().flat_map(|rule| &rule.into).fold(0, |kinds, kind| kinds | 1 << kind.0);
    let on_arrival = side.promotions.iter().filter_map(|rule| {
        let Set::Const(places) = &rule.places else { return None };
        Some(Crowning { entry: rule.entry, kinds: rule.kinds & !results, places: **places })
    });
    let afterwards = side.after_move.iter().chain(&side.after_turn).filter_map(|step| {
        let Stmt::Rule(entry, steps) = step else { return None };
        let [Stmt::Become { pieces, owner: None, kind: Some(Num::Const(into)) }] = &steps[..] else { return None };
        let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places: Set::Const(places) } = pieces
        else {
            return None;
        };
        let kinds = kinds & !1u32.checked_shl(*into as u32)?;
        (owners >> player.0 & 1 == 1).then_some(Crowning { entry: *entry, kinds, places: **places })
    });
    on_arrival.chain(afterwards).collect()
}

/// No pawn or man stands where it would have been promoted.
pub(super) fn all_promoted(rules: &Rules, position: Position) -> Result<Position, PositionError> {
    unpromoted(rules, &position).map_or(Ok(position), Err)
}

fn unpromoted(rules: &Rules, position: &Position) -> Option<PositionError> {
    let crownings: Vec<_> = rules.player_ids().map(|player| crownings(rules, player)).collect();
    rules.board.on_board.iter().filter(|_| rules.board.holding == Holding::Single).find_map(|place| {
        let piece = position.top(place).filter(|piece| !rules.setup.contains(&(place, piece.owner, piece.kind)))?;
        let applies = |rule: &&Crowning| rule.kinds >> piece.kind.0 & 1 == 1 && rule.places.contains(place);
        let rule = rules.entry(crownings[piece.owner.index()].iter().find(applies)?.entry).name.clone();
        let (piece, place) = (pieces::name(rules, piece), rules.board.name(place).to_owned());
        Some(PositionError::Unpromoted { piece, place, rule })
    })
}

/// Holds a position in the general form to what a FEN is held to, where the rules have no other means to bring it about.
/// This is for what people type: a saved game opens with whatever position it was begun from.
///
/// # Errors
/// For a piece that would have been promoted, or a square that no pawn has passed.
pub fn check_typed_position(rules: &Rules, position: &Position) -> Result<(), PositionError> {
    let crowns = |entry| rules.player_ids().flat_map(|player| crownings(rules, player)).any(|rule| rule.entry == entry);
    let mut rearranges =
        |node| matches!(node, Node::Stmt(Stmt::Put { .. } | Stmt::Send(..) | Stmt::Become { .. } | Stmt::SetNext(_)));
    let is_plain = rules.sides.iter().all(|side| {
        // The rook that castling moves is no pawn.
        let moves = side
            .moves
            .iter()
            .zip(&rules.moves)
            .filter(|(_, name)| !name.spelling.as_ref().is_some_and(|text| text.starts_with("O-O")));
        let rest = [
            &rules.opening,
            &side.before_move,
            &side.on_capture,
            &side.after_move,
            &side.turn,
            &side.after_turn,
            &side.after_round,
        ];
        let mut steps = moves.flat_map(|(rule, _)| &rule.effects).chain(rest.into_iter().flatten());
        side.moves.iter().all(|rule| !matches!(rule.form, Form::Put { .. }))
            && steps.all(|step| {
                matches!(step, Stmt::Rule(entry, _) if crowns(*entry)) || !Node::Stmt(step).contains(&mut rearranges)
            })
    });
    if !is_plain || position.progress.is_some() {
        return Ok(());
    }
    let passed =
        fen::never_passed(rules, position).map(|place| PositionError::Passed(rules.board.name(place).to_owned()));
    unpromoted(rules, position).or(passed).map_or(Ok(()), Err)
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
