//! Features of the numbers of the pieces alone: which kinds go well together, and which leads are hard to win.

use houserules_engine::bits::Bits;

use super::{Maker, Scene};
use crate::hashed::mix;
use crate::judge::battle::Battle;
use crate::judge::recall::Recall;
use crate::judge::tables::{Feature, Sink};
use crate::study::UNIT;

/// The classes of a leader's number of soldiers, lead in officers, and force of officers.
const SOLDIERS: usize = 5;
const LEADS: usize = 5;
const FORCES: usize = 3;

pub(super) struct Forces {
    /// Two troops, and the product of their numbers.
    products: Vec<(usize, usize, Feature)>,
    leads: Feature,
    /// The worth of the best kind.
    most: i32,
}

/// What one player has. An officer is a piece that is neither royal nor a soldier.
#[derive(Clone, Copy, Default)]
pub(super) struct Muster {
    /// The derived worth of the officers.
    pub officers: i32,
    soldiers: i32,
    /// Whether one of them is of about the best kind.
    pub has_champion: bool,
}

impl Forces {
    pub fn new<B: Bits>(battle: &Battle<B>, maker: &mut Maker) -> Self {
        let (units, kinds, mut products) = (&battle.units, battle.units.len() / 2, Vec::new());
        let common = || (0..units.len()).filter(|&troop| !units[troop].is_royal);
        for troop in common() {
            for other in common().filter(|other| other % kinds < troop % kinds) {
                let title = if other / kinds == troop / kinds { "with" } else { "against" };
                products.push((troop, other, maker.table(title, &[troop, other], 4, 1)));
            }
        }
        let most = common().map(|troop| units[troop].worth).max().unwrap_or(0);
        Self { products, leads: maker.table("leads", &[], 1, SOLDIERS * LEADS * FORCES), most }
    }

    #[inline(always)]
    pub fn judge<B: Bits>(
        &self,
        scene: Scene<B>,
        known: &mut Recall<[Muster; 2]>,
        sink: &mut impl Sink,
    ) -> [Muster; 2] {
        let key =
            scene.board.numbers.iter().fold(0u64, |key, &number| key.wrapping_mul(37).wrapping_add(number as u64));
        known.or_find(mix(key, 0), sink, |sink| self.find(scene, sink))
    }

    fn find<B: Bits>(&self, scene: Scene<B>, sink: &mut impl Sink) -> [Muster; 2] {
        let (Scene { board, features, .. }, mut musters) = (scene, [Muster::default(); 2]);
        for ((unit, &number), piece) in scene.battle.units.iter().zip(&board.numbers).zip(&features.pieces) {
            let muster = &mut musters[piece.owner.index()];
            if unit.soldier.is_some() {
                muster.soldiers += number;
            } else {
                muster.officers += number * unit.worth;
                muster.has_champion |= number > 0 && 4 * unit.worth > 3 * self.most;
            }
        }
        for &(troop, other, feature) in &self.products {
            let product = board.numbers[troop].saturating_mul(board.numbers[other]);
            sink.add(features.pieces[troop].owner.index(), feature, product);
        }
        if let Some(leader) = (0..2).find(|&player| board.force[player] > board.force[1 - player]) {
            let Muster { officers, soldiers, .. } = musters[leader];
            let lead = (officers - musters[1 - leader].officers + 2 * UNIT) / (3 * UNIT / 2);
            let classes = [(soldiers, SOLDIERS), (lead, LEADS), (officers / (5 * UNIT), FORCES)];
            sink.add(leader, self.leads + super::cell(classes), 1);
        }
        musters
    }
}
