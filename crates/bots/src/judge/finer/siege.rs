//! The attack on a royal piece. Its parts count for more together than apart, so each combination has a weight.

use houserules_engine::bits::Bits;

use super::forces::Muster;
use super::{Scene, cell};
use crate::judge::tables::{Feature, Sink, Tables};

/// Each table is first by whether the attacker has a piece of the best kind.
pub(super) struct Siege {
    /// By the soldiers that shelter it: the officers that attack next to it, and those that attack near it.
    close: Feature,
    near: Feature,
    /// The attacks near it, less the spare guards.
    balance: Feature,
    /// By who is to move: the places next to it that are attacked twice and that it alone guards.
    breaches: Feature,
    /// By who is to move and its exits: the safe checks.
    checks: Feature,
}

/// What the attacker's pieces do about the royal piece.
#[derive(Clone, Copy)]
pub(super) struct Besiegers<B> {
    pub close: i32,
    pub near: i32,
    /// The places that they can check from.
    pub checks: B,
}

impl Siege {
    pub fn new(tables: &mut Tables) -> Self {
        let mut table = |name: &str, features: usize| tables.blank(&format!("siege.{name}"), 0, 1, 2 * features);
        Self {
            close: table("close", 4 * 5),
            near: table("near", 4 * 6),
            balance: table("balance", 12),
            breaches: table("breaches", 2 * 3),
            checks: table("checks", 2 * 4 * 4),
        }
    }

    #[inline(always)]
    pub fn judge<B: Bits>(
        &self,
        scene: Scene<B>,
        owner: usize,
        by: Besiegers<B>,
        muster: Muster,
        sink: &mut impl Sink,
    ) {
        let (Scene { board, attacks, .. }, rival) = (scene, 1 - owner);
        let Some(place) = scene.royal(rival) else { return };
        let (royal, [zone, near]) =
            (usize::from(board.troop_at[place.index()]), scene.battle.royals.zones[place.index()]);
        let count = |places: B| places.count() as i32;
        let (champion, tempo) = ((muster.has_champion.into(), 2), (i32::from(owner == scene.mover), 2));
        let shelter = (count(attacks.soldiers[rival] & near), 4);
        sink.add(owner, self.close + cell([champion, shelter, (by.close, 5)]), 1);
        sink.add(owner, self.near + cell([champion, shelter, (by.near, 6)]), 1);
        let (once, twice) = (attacks.once[owner], attacks.twice[owner]);
        let balance = count(near & once) + count(near & twice) - count(near & attacks.twice[rival]);
        sink.add(owner, self.balance + cell([champion, (balance / 2 + 4, 12)]), 1);
        let breaches = twice & !(attacks.twice[rival] | attacks.once[rival] & !attacks.by_troop[royal]);
        sink.add(owner, self.breaches + cell([champion, tempo, (count(zone & breaches), 3)]), 1);
        let checks = by.checks & !board.owned[owner] & (!attacks.once[rival] | breaches);
        let exits = (count(attacks.steps[royal] & !once), 4);
        sink.add(owner, self.checks + cell([champion, tempo, exits, (count(checks), 4)]), 1);
    }
}
