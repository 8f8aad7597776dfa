//! Moves that only a mark stands in the way of: a right that was lost, or a chance that has gone by.

use houserules_engine::{Action, Game, Move, Piece, Sketch};
use houserules_notation::write_actions;
use houserules_reading::Readings;
use houserules_rules::{EntryId, EntryKind, Mark, Node, PlaceId, Places, PlayerId, Rules, Scope, Slot, Stmt};

use super::causes::{Cause, cause};

/// Tries each mark on the places that it could matter on, until the move is legal.
pub(super) fn missing(game: &dyn Game, player: PlayerId, sketch: Sketch) -> Option<Cause> {
    let (rules, mut start, mut probe) = (game.rules(), game.fork(), game.fork());
    start.restart();
    rules.marks.iter().filter(|mark| !mark.per_turn).find_map(|mark| {
        let slot = mark.slot(if mark.scope == Scope::Player { player.index() } else { 0 });
        let bearer = |place| Some((place, Some(start.top(place).filter(|piece| piece.owner == player)?)));
        let bearers = start.mark(slot).iter().filter(|_| mark.per_piece).filter_map(bearer);
        let mut trials = bearers.chain(sketch.to.map(|to| (to, None)));
        trials.find_map(|(place, piece)| {
            let mut position = game.position();
            position.marks[slot.index()] = Some(game.mark(slot) | Places::one(place));
            // The piece may have lost its mark by leaving.
            if game.top(place).is_none() {
                position.pieces[place.index()].extend(piece);
            }
            probe.load(&position).ok().filter(|()| !game.mark(slot).contains(place))?;
            let made = legal_move(probe.as_mut(), sketch)?;
            Some(cause(particulars(game, slot, place, piece), bearing_on(rules, made, mark, slot)))
        })
    })
}

fn legal_move(game: &mut dyn Game, sketch: Sketch) -> Option<Move> {
    let mut legal = Vec::new();
    game.actions(&mut legal);
    legal.iter().filter_map(Action::as_move).find(|made| sketch.fits(made))
}

fn particulars(game: &dyn Game, slot: Slot, place: PlaceId, bearer: Option<Piece>) -> String {
    let (rules, ended) = (game.rules(), unmarking(game, slot, place));
    let name = rules.board.name(place);
    match (bearer.map(|piece| &rules.kinds[piece.kind.index()].name), ended) {
        (Some(kind), Some(text)) => format!("the right to play it with the {kind} from {name} was lost by `{text}`"),
        (Some(kind), None) => format!("the right to play it with the {kind} from {name} has been lost"),
        (None, Some(text)) => format!("the chance to play it on {name} ended with `{text}`"),
        (None, None) => format!("no earlier move gives the chance to play it on {name}"),
    }
}

/// The latest move that took a mark from a place, if the game's history reaches back to it.
fn unmarking(game: &dyn Game, slot: Slot, place: PlaceId) -> Option<String> {
    let mut game = game.fork();
    let after = loop {
        let after = game.hash();
        game.undo().then_some(())?;
        if game.mark(slot).contains(place) {
            break after;
        }
    };
    let mut legal = Vec::new();
    game.actions(&mut legal);
    let played =
        legal.into_iter().find(|&action| crate::start::peek(game.as_mut(), &[action], |game| game.hash() == after))?;
    Some(write_actions(game.as_mut(), &[played]))
}

/// The move, the mark, and the rules that change the mark.
fn bearing_on(rules: &Rules, made: Move, mark: &Mark, slot: Slot) -> Vec<EntryId> {
    let mut found = vec![rules.moves[made.rule.index()].entry, mark.entry];
    rules.contains(|node| {
        if let Node::Stmt(Stmt::Rule(id, _)) = node
            && rules.entry(*id).kind == EntryKind::Rule
            && !found.contains(id)
            && node.contains(&mut |inner| matches!(inner, Node::Stmt(Stmt::SetMark(set, _)) if *set == slot))
        {
            found.push(*id);
        }
        false
    });
    found.retain(|&id| !rules.is_bookkeeping(rules.entry(id)));
    found
}
