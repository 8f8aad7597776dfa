//! When a drop is written as a place alone, like `d2`, and when as `N@f3`.

use houserules_engine::{Action, Move};
use houserules_rules::{Form, Node, Rules, Set, Which};

use super::description::Manner;
use super::search::moves;
use crate::names;

/// Whether all of the game's drops are of one kind.
pub(super) fn of_one_kind(rules: &Rules) -> bool {
    let hand = names::hand(&rules.board);
    let mut in_hand =
        |node| matches!(node, Node::Set(Set::Const(places)) if hand.is_some_and(|hand| places.contains(hand)));
    let kinds = rules.sides.iter().flat_map(|side| &side.moves).map(|rule| match &rule.form {
        Form::Put { kind, .. } => 1 << kind.0,
        Form::Go { pieces, .. } if Node::Set(&pieces.places).contains(&mut in_hand) => match pieces.kinds {
            Which::Among(kinds) => kinds,
            Which::Is(_) => u32::MAX,
        },
        _ => 0,
    });
    let every_kind = (1u32 << rules.kinds.len()) - 1;
    (kinds.fold(0, |all, kinds| all | kinds) & every_kind).count_ones() <= 1
}

/// Where pawns move and several kinds drop, `e5` is a pawn's move or nothing.
pub(super) fn reads_bare(rules: &Rules, legal: &[Action]) -> bool {
    names::unlettered(rules).is_none()
        || of_one_kind(rules)
        || moves(legal).all(|made| Manner::of(rules, made) == Manner::Entering)
}

/// Whether the place alone would be read as another legal move.
pub(super) fn needs_letter(rules: &Rules, drop: &Move, legal: &[Action]) -> bool {
    let pawn = names::unlettered(rules);
    moves(legal).filter(|other| other.to == drop.to).any(|other| match Manner::of(rules, other) {
        Manner::Going => pawn.is_some() && other.piece() == pawn,
        Manner::Entering => other.from != drop.from,
        Manner::Taking | Manner::Naming => false,
    })
}
