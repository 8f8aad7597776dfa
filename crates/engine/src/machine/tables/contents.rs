//! What can be known about a set of places before play.

use houserules_rules::{Cond, Form, KindId, Node, Num, PlayerId, Selection, Set, Slot, Which};

use crate::bits::Bits;
use crate::machine::Code;
use crate::plan::{self, Plan, Reads};

/// What stands on a place. A piece of no kind is the one that `attacked` imagines.
pub type Content = Option<(PlayerId, Option<KindId>)>;

/// The places of the board that a set holds if they have this content: those that it surely does, and those that it may.
pub fn bounds<B: Bits>(code: &Code<B>, set: &Set, content: Content) -> (B, B) {
    let board = code.layout.on_board;
    let only_if = |holds: bool, places: (B, B)| if holds { places } else { (B::NONE, B::NONE) };
    let each = |items: &[Set]| items.iter().map(|item| bounds(code, item, content)).collect::<Vec<_>>().into_iter();
    match set {
        Set::Const(places) => (B::of(places) & board, B::of(places) & board),
        Set::Empty => only_if(content.is_none(), (board, board)),
        Set::Pieces(pieces) => match (&pieces.owners, &pieces.kinds, content) {
            (_, _, None) => (B::NONE, B::NONE),
            (Which::Among(owners), Which::Among(kinds), Some((owner, kind))) => {
                let every_kind = kinds.trailing_ones() as usize >= code.layout.kinds;
                let selected = owners >> owner.0 & 1 == 1 && kind.map_or(every_kind, |kind| kinds >> kind.0 & 1 == 1);
                only_if(selected, bounds(code, &pieces.places, content))
            }
            _ => (B::NONE, board),
        },
        Set::Union(items) => each(items).fold((B::NONE, B::NONE), |all, item| (all.0 | item.0, all.1 | item.1)),
        Set::Intersection(items) => each(items).fold((board, board), |all, item| (all.0 & item.0, all.1 & item.1)),
        Set::Except(whole, part) => {
            let (whole, part) = (bounds(code, whole, content), bounds(code, part, content));
            (whole.0 & !part.1, whole.1 & !part.0)
        }
        _ => (B::NONE, board),
    }
}

/// The places that a set holds for any piece of a player, if that is known and the same for every kind.
pub fn holding_pieces<B: Bits>(code: &Code<B>, set: &Set, player: PlayerId) -> Option<B> {
    let (places, _) = bounds(code, set, Some((player, None)));
    let is_alike = |kind| bounds(code, set, Some((player, kind))) == (places, places);
    kinds(code).all(is_alike).then_some(places)
}

/// Every kind, and then no kind.
pub fn kinds<B>(code: &Code<B>) -> impl Iterator<Item = Option<KindId>> + use<B> {
    (0..code.layout.kinds).map(|kind| Some(KindId::new(kind))).chain([None])
}

/// Whether a set is just the places of the board that are empty, or just those that are not.
pub fn is_emptiness<B: Bits>(code: &Code<B>, set: &Set, empty: bool) -> bool {
    let places = |held: bool| if held { code.layout.on_board } else { B::NONE };
    bounds(code, set, None) == (places(empty), places(empty))
        && code.rules.player_ids().all(|player| holding_pieces(code, set, player) == Some(places(!empty)))
}

/// Whether a set plainly holds no empty place of the board, and no area.
pub fn is_occupied<B: Bits>(code: &Code<B>, set: &Set) -> bool {
    !bounds(code, set, None).1.any() && !(code.lowering().set(set).bound() & B::of(&code.rules.board.areas)).any()
}

/// Whether it depends on nothing but the path of the move.
pub fn is_static(root: Node) -> bool {
    !Reads::of(root).any(Reads::RISK)
        && !root.contains(&mut |node| {
            !matches!(
                node,
                Node::Set(Set::Const(_) | Set::From | Set::To | Set::Ahead(..) | Set::Ray(..) | Set::Numbered(_))
                    | Node::Set(Set::Union(_) | Set::Intersection(_) | Set::Except(..) | Set::If(..) | Set::Pick(..))
                    | Node::Num(Num::Const(_) | Num::Lookup(..) | Num::CountPlaces(_) | Num::If(..) | Num::Pick(..))
                    | Node::Num(Num::Arithmetic(..) | Num::Total(..))
                    | Node::Cond(Cond::Const(_) | Cond::Any(_) | Cond::Same(..) | Cond::Compare(..))
                    | Node::Cond(Cond::Not(_) | Cond::And(_) | Cond::Or(_))
            )
        })
}

pub fn everywhere<B: Bits>(code: &Code<B>) -> Set {
    Set::fixed(code.layout.everywhere.to_places())
}

/// Writes a set as one that does not ask about the move, within some that ask only where the move starts.
pub fn split_by_origin<B: Bits>(code: &Code<B>, set: &Set, by_origin: &mut Vec<Set>) -> Option<Set> {
    let reads = Reads::set(set);
    if !reads.any(Reads::MOVE) {
        return Some(set.clone());
    }
    if is_static(Node::Set(set)) && !reads.any(Reads::TO | Reads::WAY) {
        by_origin.push(set.clone());
        return Some(everywhere(code));
    }
    let rest = match set {
        Set::Intersection(items) => {
            Set::Intersection(items.iter().map(|item| split_by_origin(code, item, by_origin)).collect::<Option<_>>()?)
        }
        Set::Except(whole, part) => Set::Except(Box::new(split_by_origin(code, whole, by_origin)?), part.clone()),
        Set::Pieces(pieces) => {
            let places = split_by_origin(code, &pieces.places, by_origin)?;
            Set::Pieces(Box::new(Selection { places, ..(**pieces).clone() }))
        }
        _ => return None,
    };
    (!Reads::set(&rest).any(Reads::MOVE)).then_some(rest)
}

/// A mark that is not empty whenever a plan has a move.
pub fn needed_mark(plan: &Plan) -> Option<Slot> {
    fn around(set: &Set) -> Option<Slot> {
        match set {
            Set::Mark(slot) => Some(*slot),
            Set::Intersection(items) => items.iter().find_map(around),
            Set::Pieces(pieces) => around(&pieces.places),
            Set::Except(whole, _) => around(whole),
            _ => None,
        }
    }
    let Form::Go { landings, .. } = &plan.rule.form else { return None };
    let asked = |cond: &Cond| if let Cond::Any(set) = cond { around(set) } else { None };
    around(landings).or_else(|| plan::conjuncts(&plan.rule.condition).iter().find_map(asked))
}
