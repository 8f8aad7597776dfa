//! What can be learnt from reading the rules, before any move is tried.

mod aims;
mod contact;
mod distances;
mod movement;
mod partial;
mod traits;
mod worth;

pub(crate) use aims::{Aim, Wish, wishes};
pub(crate) use contact::Contact;
pub(crate) use distances::distances_to;
pub(crate) use movement::Movement;
pub(crate) use traits::Traits;
pub(crate) use worth::{Promotion, UNIT, promotions, worths};

use houserules_engine::Piece;
use houserules_rules::{KindId, Places, PlayerId, Rules, Selection, Set, Which};

/// Some pieces on places that never change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Group {
    /// One bit for each player, and for each kind.
    pub owners: u32,
    pub kinds: u32,
    pub zone: Places,
}

impl Group {
    fn selected(selection: &Selection) -> Option<Self> {
        match selection {
            Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places: Set::Const(zone) } => {
                Some(Self { owners: *owners, kinds: *kinds, zone: **zone })
            }
            _ => None,
        }
    }

    fn of(set: &Set) -> Option<Self> {
        match set {
            Set::Pieces(selection) => Self::selected(selection),
            Set::Intersection(items) => match &items[..] {
                [Set::Const(zone), pieces] | [pieces, Set::Const(zone)] => {
                    Self::of(pieces).map(|group| Self { zone: group.zone & **zone, ..group })
                }
                _ => None,
            },
            Set::Except(pieces, zone) => match &**zone {
                Set::Const(zone) => Self::of(pieces).map(|group| Self { zone: group.zone - **zone, ..group }),
                _ => None,
            },
            _ => None,
        }
    }
}

pub(crate) fn has_bit(bits: u32, index: usize) -> bool {
    bits >> index & 1 == 1
}

fn all_kinds(rules: &Rules) -> u32 {
    (1 << rules.kinds.len()) - 1
}

pub(crate) fn pieces_of(rules: &Rules, owner: PlayerId) -> impl Iterator<Item = Piece> + use<> {
    (0..rules.kinds.len()).map(move |kind| Piece { owner, kind: KindId::new(kind) })
}

/// Where such pieces stand at the start.
pub(crate) fn starts(rules: &Rules, piece: Piece) -> Places {
    let own = rules.setup.iter().filter(|&&(_, owner, kind)| Piece { owner, kind } == piece);
    own.map(|&(place, ..)| place).collect()
}
