//! Odd positions, in which rules come up that ordinary play seldom reaches.

use houserules_engine::{Piece, Position, Rng};
use houserules_rules::{Cond, Holding, KindId, Node, Num, Rules, Set};

/// A position with some of its pieces taken away, moved or changed. It may be one that cannot arise.
pub(super) fn scramble(rules: &Rules, position: &Position, rng: &mut Rng) -> Position {
    let places: Vec<_> = rules.board.on_board.iter().collect();
    let [dropped, moved, changed] = [[0, 3, 6, 8], [0, 0, 3, 10], [0, 0, 0, 5]].map(|tenths| tenths[rng.below(4)]);
    let mut pieces = position.pieces.clone();
    for &place in &places {
        for Piece { owner, kind } in std::mem::take(&mut pieces[place.index()]) {
            let is_only_one =
                position.pieces.iter().flatten().filter(|&&other| other == Piece { owner, kind }).count() == 1;
            // Without its only piece of a kind, a side has often lost.
            if rng.below(10) < dropped && (!is_only_one || rng.below(4) == 0) {
                continue;
            }
            let kind =
                if rng.below(10) < changed && !is_only_one { KindId::new(rng.below(rules.kinds.len())) } else { kind };
            let target = if rng.below(10) < moved { places[rng.below(places.len())] } else { place };
            let has_room = pieces[target.index()].is_empty() || rules.board.holding == Holding::Shared;
            pieces[if has_room { target } else { place }.index()].push(Piece { owner, kind });
        }
    }
    if rules.board.holding == Holding::Shared {
        pieces.iter_mut().for_each(|pile| pile.sort());
    }
    Position { pieces, marks: vec![None; position.marks.len()], progress: None, ..position.clone() }
}

/// Whether this asks only about the move and the places that it touches. Scrambled positions then bring out all that it
/// can do, which they do not for a rule that waits for some count, memory or pattern.
pub(super) fn is_plain(node: Node) -> bool {
    let is_local = |set: &Set| matches!(set, Set::From | Set::To | Set::Victim);
    let mut inside = true;
    node.each_child(&mut |child| inside = inside && is_plain(child));
    match node {
        Node::Set(Set::Pieces(pieces)) => is_local(&pieces.places),
        Node::Set(Set::Intersection(sets)) if sets.iter().any(is_local) => sets.iter().all(is_plain_test),
        Node::Set(Set::Const(_) | Set::Union(_) | Set::Intersection(_) | Set::Except(..)) => inside,
        Node::Set(set) => is_local(set),
        Node::Num(num) => {
            inside && matches!(num, Num::Const(_) | Num::Piece | Num::Lookup(..) | Num::KindAt(_) | Num::OwnerAt(_))
        }
        Node::Cond(Cond::Attacked(..) | Cond::Can(_) | Cond::Afterwards(_) | Cond::Playing(_) | Cond::RoundOver) => {
            false
        }
        Node::Cond(_) => inside,
        Node::Stmt(_) => false,
    }
}

/// The same for a set that is only asked whether it holds a place of the move.
pub(super) fn is_plain_test(set: &Set) -> bool {
    match set {
        Set::Empty => true,
        Set::Pieces(pieces) => is_plain_test(&pieces.places),
        Set::Union(sets) | Set::Intersection(sets) => sets.iter().all(is_plain_test),
        Set::Except(one, other) => is_plain_test(one) && is_plain_test(other),
        _ => is_plain(Node::Set(set)),
    }
}
