//! The finer points of a game for two on a grid, in which pieces capture where they land. The rules suggest no weight
//! for any of them, so a judge that has learned nothing leaves them out.

mod forces;
mod siege;
mod structure;
mod tactics;
#[cfg(test)]
mod tests;

use houserules_engine::bits::Bits;
use houserules_rules::{Holding, PlaceId};

use super::attacks::Attacks;
use super::battle::Battle;
use super::board::Board;
use super::features::Features;
use super::recall::Recall;
use super::tables::{Feature, Sink, Tables};
use crate::study::{Material, Study};
use forces::{Forces, Muster};
use siege::Siege;
use structure::Structure;
use tactics::Tactics;

pub(super) struct Finer<B> {
    forces: Forces,
    structure: Structure<B>,
    tactics: Tactics<B>,
    siege: Siege,
}

/// What is remembered by the numbers of the pieces, by the places of the soldiers, and by those with the royal pieces'.
pub(super) struct Notes<B> {
    forces: Recall<[Muster; 2]>,
    soldiers: Recall<[B; 2]>,
    shelters: Recall<()>,
}

/// A position of which [`Battle::judge`] has found the attacks.
#[derive(Clone, Copy)]
pub(super) struct Scene<'s, B> {
    pub features: &'s Features<B>,
    pub battle: &'s Battle<B>,
    pub board: &'s Board<B>,
    pub attacks: &'s Attacks<B>,
    pub mover: usize,
}

impl<B: Bits> Finer<B> {
    /// Larger boards go without them, which spares the program a third copy of this code.
    pub const FITS: bool = B::WIDTH <= 128;

    pub fn new(study: &Study, battle: &Battle<B>, tables: &mut Tables) -> Option<Self> {
        let is_fight = study.rules.players.len() == 2 && study.army.material == Material::Good && battle.has_threats;
        let is_flat = study.views[0].files > 0 && study.rules.board.holding != Holding::Stacked;
        (is_fight && is_flat).then(|| {
            let names = study.army.troops.iter().map(|troop| (study.name(troop).to_owned(), study.signature(troop)));
            let mut maker = Maker { names: names.collect(), tables };
            Self {
                forces: Forces::new(battle, &mut maker),
                structure: Structure::new(study, battle, &mut maker),
                tactics: Tactics::new(study, battle, &mut maker),
                siege: Siege::new(maker.tables),
            }
        })
    }

    #[inline(always)]
    pub fn judge(&self, scene: Scene<B>, notes: &mut Notes<B>, sink: &mut impl Sink) {
        let musters = self.forces.judge(scene, &mut notes.forces, sink);
        let reach = self.structure.judge(scene, musters, notes, sink);
        for owner in 0..2 {
            let besiegers = self.tactics.judge(scene, owner, reach[1 - owner], sink);
            self.siege.judge(scene, owner, besiegers, musters[owner], sink);
        }
        self.tactics.judge_shades(scene, musters, sink);
    }
}

impl<B: Bits> Notes<B> {
    pub fn new() -> Self {
        Self {
            forces: Recall::new(256, Default::default()),
            soldiers: Recall::new(2048, [B::NONE; 2]),
            shelters: Recall::new(2048, ()),
        }
    }
}

impl<B: Bits> Scene<'_, B> {
    /// The place of the player's first royal piece.
    #[inline(always)]
    fn royal(self, owner: usize) -> Option<PlaceId> {
        let royals = self.attacks.royals & self.board.owned[owner];
        royals.any().then(|| royals.first())
    }
}

/// Makes the tables of troops. A variant inherits those of the troops that move as they did.
struct Maker<'t> {
    names: Vec<(String, u64)>,
    tables: &'t mut Tables,
}

impl Maker<'_> {
    fn table(&mut self, title: &str, troops: &[usize], span: i32, features: usize) -> Feature {
        let named = troops.iter().map(|&troop| &self.names[troop]);
        let (name, signature) = named.fold((title.to_owned(), 0), |(name, signature), troop| {
            (format!("{name}.{}", troop.0), crate::hashed::mix(signature, troop.1))
        });
        self.tables.blank(&name, signature, span, features)
    }
}

/// The index in a table of several dimensions, given a value and a size for each. A value past an end counts as that end.
#[inline(always)]
fn cell<const N: usize>(dimensions: [(i32, usize); N]) -> usize {
    dimensions.iter().fold(0, |index, &(value, size)| index * size + (value.max(0) as usize).min(size - 1))
}
