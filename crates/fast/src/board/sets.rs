//! What can be known about a set of places before play.

use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::{NOWHERE, OCCUPIED, Register};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::Reads;
use houserules_rules::{Cond, KindId, Node, Num, PlayerId, Selection, Set, Which};

/// What stands on a place. A piece of no kind is the one that `attacked` imagines.
pub(super) type Content = Option<(PlayerId, Option<KindId>)>;

/// The places of the board that a set holds if they have this content: those that it surely does, and those that it may.
pub(super) fn bounds<B: Bits>(code: &Code<B>, set: &Set, content: Content) -> (B, B) {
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
pub(super) fn holding_pieces<B: Bits>(code: &Code<B>, set: &Set, player: PlayerId) -> Option<B> {
    let (places, _) = bounds(code, set, Some((player, None)));
    let is_alike = |kind| bounds(code, set, Some((player, kind))) == (places, places);
    kinds(code).all(is_alike).then_some(places)
}

/// Every kind, and then no kind.
pub(super) fn kinds<B>(code: &Code<B>) -> impl Iterator<Item = Option<KindId>> + use<B> {
    (0..code.layout.kinds).map(|kind| Some(KindId::new(kind))).chain([None])
}

/// Whether a set is just the places of the board that are empty, or just those that are not.
pub(super) fn is_emptiness<B: Bits>(code: &Code<B>, set: &Set, empty: bool) -> bool {
    let places = |held: bool| if held { code.layout.on_board } else { B::NONE };
    bounds(code, set, None) == (places(empty), places(empty))
        && code.rules.player_ids().all(|player| holding_pieces(code, set, player) == Some(places(!empty)))
}

/// Whether it depends on nothing but the path of the move.
pub(super) fn is_static(root: Node) -> bool {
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

pub(super) fn everywhere<B: Bits>(code: &Code<B>) -> Set {
    Set::fixed(code.layout.everywhere.to_places())
}

/// Writes a set as one that does not ask about the move, within some that ask only where the move starts.
pub(super) fn split_by_origin<B: Bits>(code: &Code<B>, set: &Set, by_origin: &mut Vec<Set>) -> Option<Set> {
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

const MOST_FACTORS: usize = 3;

/// Registers or their complements, all intersected.
#[derive(Clone, Copy)]
pub(super) struct Factors<B>(pub [(Register, B); MOST_FACTORS]);

impl<B: Bits> Factors<B> {
    pub fn is_just_empty(&self) -> bool {
        self.0.iter().all(|&factor| factor == (OCCUPIED, B::ALL) || factor == (NOWHERE, B::ALL))
    }

    #[inline(always)]
    pub fn within(&self, state: &State<B>, places: B) -> B {
        self.0.iter().fold(places, |places, &(register, flip)| places & (state.low_set(register) ^ flip))
    }
}

/// Writes a set as [`Factors`] within a set that [`is_static`].
pub(super) fn factorise<B: Bits>(code: &Code<B>, set: &Set) -> Option<(Factors<B>, Set)> {
    let (mut factors, mut fixed) = (Vec::new(), Vec::new());
    collect_factors(code, set, &mut factors, &mut fixed)?;
    let padded = std::array::from_fn(|index| factors.get(index).copied().unwrap_or((NOWHERE, B::ALL)));
    (factors.len() <= MOST_FACTORS).then_some((Factors(padded), Set::Intersection(fixed)))
}

fn collect_factors<B: Bits>(
    code: &Code<B>,
    set: &Set,
    factors: &mut Vec<(Register, B)>,
    fixed: &mut Vec<Set>,
) -> Option<()> {
    let layout = &code.layout;
    match set {
        _ if is_static(Node::Set(set)) => fixed.push(set.clone()),
        Set::Empty => {
            factors.push((OCCUPIED, B::ALL));
            fixed.push(Set::fixed(layout.on_board.to_places()));
        }
        Set::Mark(slot) => factors.push((layout.mark(*slot), B::NONE)),
        Set::Pieces(pieces) => {
            let (&Which::Among(owners), &Which::Among(kinds)) = (&pieces.owners, &pieces.kinds) else { return None };
            let [register] = layout.registers_of(owners, kinds)[..] else { return None };
            factors.push((register, B::NONE));
            collect_factors(code, &pieces.places, factors, fixed)?;
        }
        Set::Intersection(items) => items.iter().try_for_each(|item| collect_factors(code, item, factors, fixed))?,
        Set::Except(whole, part) => {
            collect_factors(code, whole, factors, fixed)?;
            if is_static(Node::Set(part)) {
                fixed.push(Set::Except(Box::new(everywhere(code)), part.clone()));
                return Some(());
            }
            let (mut of_part, mut limits) = (Vec::new(), Vec::new());
            collect_factors(code, part, &mut of_part, &mut limits)?;
            let room = code.lowering().set(whole).bound() & layout.everywhere;
            let is_no_limit = |limit: &Set| matches!(limit, Set::Const(places) if !(room & !B::of(places)).any());
            let ([(register, flip)], true) = (&of_part[..], limits.iter().all(is_no_limit)) else { return None };
            factors.push((*register, !*flip));
        }
        _ => return None,
    }
    Some(())
}
