//! What can be learnt from reading the rules, before any move is tried.

mod aims;
mod army;
mod checks;
mod contact;
mod distances;
mod movement;
mod partial;
mod traits;
mod view;
mod worth;

pub(crate) use aims::{Aim, Wish, wishes};
pub(crate) use army::{Army, Material, Troop};
pub(crate) use checks::CheckCount;
pub(crate) use contact::Contact;
pub(crate) use distances::distances_to;
pub(crate) use movement::Movement;
pub(crate) use traits::Traits;
pub(crate) use view::{MIDDLE, View, centrality};
pub(crate) use worth::{Promotion, UNIT, promotions, worths};

use houserules_engine::Piece;
use houserules_rules::{KindId, Places, PlayerId, Rules, Selection, Set, Which};

use crate::hashed::mix;

/// All of it together.
pub(crate) struct Study<'r> {
    pub rules: &'r Rules,
    pub traits: Traits,
    pub wishes: Vec<Wish>,
    pub army: Army,
    /// One for each player.
    pub views: Vec<View>,
    /// For each of two players.
    pub check_counts: [Option<CheckCount>; 2],
}

impl<'r> Study<'r> {
    pub fn of(rules: &'r Rules) -> Self {
        let (traits, wishes) = (Traits::of(rules), wishes(rules));
        let views = rules.player_ids().map(|player| View::of(rules, player)).collect();
        let mut study =
            Self { rules, army: Army::new(rules, &traits, &wishes), traits, wishes, views, check_counts: [None; 2] };
        if rules.players.len() == 2 {
            study.check_counts = [0, 1].map(|player| CheckCount::of(&study, PlayerId(player)));
        }
        study
    }

    pub fn name(&self, troop: &Troop) -> &str {
        &self.rules.kinds[troop.piece.kind.index()].name
    }

    /// A number that is the same for two troops that move alike, as their owners see it, whatever the size of the board.
    pub fn signature(&self, troop: &Troop) -> u64 {
        let (view, mut offsets) = (&self.views[troop.piece.owner.index()], Vec::new());
        for from in self.rules.board.on_board.iter() {
            for (to, captures) in troop.movement.from[from.index()].targets() {
                let offset = view.at(from).zip(view.at(to)).map(|(from, to)| (to.0 - from.0, to.1 - from.1));
                offsets.extend(offset.filter(|(files, ranks)| files.abs().max(ranks.abs()) <= 3).zip(Some(captures)));
            }
        }
        offsets.sort_unstable();
        offsets.dedup();
        let parts = offsets.into_iter().flat_map(|((files, ranks), captures)| [files, ranks, captures.into()]);
        parts.fold(troop.is_royal.into(), |hash, part| mix(hash, part as u64))
    }
}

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
