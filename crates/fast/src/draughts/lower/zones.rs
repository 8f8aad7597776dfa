//! Sets of which each place decides for itself, by where it is, what stands on it and one mark.
//!
//! Such a set is understood by working it out for every piece that could stand there, so its wording does not matter.

use houserules_engine::Piece;
use houserules_rules::{KindId, Node, Places, PlayerId, Rules, Selection, Set, Slot, Which};

/// The places that are among `places`, hold one of `contents`, and do not bear the mark.
pub struct Zone {
    pub places: Places,
    /// `None` stands for an empty place.
    pub contents: Vec<Option<Piece>>,
    pub unless: Option<Slot>,
}

impl Zone {
    /// What some sets share.
    pub fn of<'s>(rules: &Rules, sets: impl IntoIterator<Item = &'s Set>) -> Option<Self> {
        let set = Set::Intersection(sets.into_iter().cloned().collect());
        let mut unless = None;
        let has_two_marks = Node::Set(&set)
            .contains(&mut |node| matches!(node, Node::Set(&Set::Mark(slot)) if *unless.get_or_insert(slot) != slot));
        let mut zone = Self { places: Places::NONE, contents: Vec::new(), unless };
        for content in all_contents(rules) {
            let places = places_if(rules, &set, content, false)?;
            if has_two_marks || unless.is_some() && !places_if(rules, &set, content, true)?.is_empty() {
                return None;
            }
            if !places.is_empty() {
                if !zone.contents.is_empty() && zone.places != places {
                    return None;
                }
                zone.places = places;
                zone.contents.push(content);
            }
        }
        Some(zone)
    }

    /// The places of a set that depends on nothing.
    pub fn fixed(rules: &Rules, set: &Set) -> Option<Places> {
        let is_fixed = |zone: &Self| zone.places.is_empty() || zone.contents.len() == all_contents(rules).count();
        Self::of(rules, [set]).filter(|zone| zone.unless.is_none() && is_fixed(zone)).map(|zone| zone.places)
    }
}

fn all_contents(rules: &Rules) -> impl Iterator<Item = Option<Piece>> {
    let kinds = rules.kinds.len();
    let pieces = move |owner: PlayerId| (0..kinds).map(move |kind| Some(Piece { owner, kind: KindId::new(kind) }));
    rules.player_ids().flat_map(pieces).chain([None])
}

/// The set if every place held this, and if every place or none bore the mark.
fn places_if(rules: &Rules, set: &Set, content: Option<Piece>, is_marked: bool) -> Option<Places> {
    let board = rules.board.on_board;
    let all_if = |holds: bool| if holds { board } else { Places::NONE };
    let of = |set: &Set| places_if(rules, set, content, is_marked);
    Some(match set {
        Set::Const(places) => **places & board,
        Set::Empty => all_if(content.is_none()),
        Set::Mark(_) => all_if(is_marked),
        Set::Pieces(pieces) => {
            let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places } = &**pieces else {
                return None;
            };
            of(places)? & all_if(content.is_some_and(|piece| owners >> piece.owner.0 & kinds >> piece.kind.0 & 1 == 1))
        }
        Set::Union(items) => items.iter().try_fold(Places::NONE, |all, item| Some(all | of(item)?))?,
        Set::Intersection(items) => items.iter().try_fold(board, |all, item| Some(all & of(item)?))?,
        Set::Except(whole, part) => of(whole)? - of(part)?,
        _ => return None,
    })
}
