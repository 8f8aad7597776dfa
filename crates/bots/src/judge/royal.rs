//! Features of a piece that its owner must keep: its shelter, the attack on it, and the hunt at the end.

use houserules_engine::bits::Bits;
use houserules_rules::PlaceId;

use super::attacks::Attacks;
use super::battle::{Battle, add_count};
use super::board::Board;
use super::features::Features;
use super::tables::{Feature, Sink, Tables};
use crate::study::{MIDDLE, Material, Study, UNIT, centrality};

/// A player with no more force than this is hunted by one who has clearly more.
const HELPLESS: i32 = 4 * UNIT;
const EXITS: usize = 4;

pub(super) struct Royals<B> {
    /// The royal troops, each with whether its owner starts with one.
    troops: Vec<(usize, bool)>,
    coordinates: Vec<(i32, i32)>,
    centrality: Vec<i32>,
    /// For each place: those next to it, and those up to two steps away.
    zones: Vec<[B; 2]>,
    /// For each troop, its features about a royal piece.
    roles: Vec<Feature>,
    /// The pressure on the zone, that squared, and that times the weak places, with the owner to move and not.
    pressure: Feature,
    /// With the owner to move and not: weak places in the zone, and pieces there under attack. Then the counts of exits.
    zone: Feature,
    lost: Feature,
    /// The prey's distance from the middle, the nearness of the hunter's royal piece, and that of the other hunters.
    hunt: Feature,
    is_prized: bool,
}

/// The features in a troop's role.
const SHIELDS: usize = 0;
const STANDS_NEAR: usize = 1;
const PRESSES: usize = 2;
const CLOSES_IN: usize = 3;
const WAITS: usize = 4;
/// Each with the royal piece's owner to move and not.
const CHECKS_SAFELY: usize = 5;
const CHECKS: usize = 7;

impl<B: Bits> Royals<B> {
    pub fn new(study: &Study, tables: &mut Tables) -> Self {
        let (rules, troops) = (study.rules, &study.army.troops);
        let at = |place| rules.board.coordinates(PlaceId::new(place)).unwrap_or((place, 0));
        let coordinates: Vec<_> = (0..rules.board.places.len()).map(at).map(|(x, y)| (x as i32, y as i32)).collect();
        let within = |at: (i32, i32), steps: i32| {
            let is_near = |other: (i32, i32)| (1..=steps).contains(&(other.0 - at.0).abs().max((other.1 - at.1).abs()));
            B::of(&rules.board.on_board.iter().filter(|other| is_near(coordinates[other.index()])).collect())
        };
        let royal = (0..troops.len()).filter(|&troop| troops[troop].is_royal);
        let royal: Vec<_> =
            royal.map(|troop| (troop, !crate::study::starts(rules, troops[troop].piece).is_empty())).collect();
        let role = [[8, 0], [2, 0], [-2, 0], [-4, 0], [-4, -2], [-8, -2], [-30, -6], [0, 0], [-4, 0]];
        let roles = troops.iter().filter(|_| !royal.is_empty());
        let roles =
            roles.map(|troop| tables.add(&format!("royal.{}", study.name(troop)), study.signature(troop), 1, &role));
        Self {
            roles: roles.collect(),
            zones: coordinates.iter().map(|&at| [within(at, 1), within(at, 2)]).collect(),
            pressure: tables.add("pressure", 0, 16, &[[-16, 0], [-12, 0], [-24, 0], [-12, 0]]),
            zone: tables.blank("zone", 0, 1, 4 + EXITS),
            lost: tables.add("uncrowned", 0, 1, &[[-20 * UNIT; 2]]),
            hunt: tables.add("hunt", 0, 64, &[[192; 2], [640; 2], [128; 2]]),
            is_prized: study.army.material == Material::Good,
            centrality: centrality(rules),
            troops: royal,
            coordinates,
        }
    }

    /// In the steps of a piece that moves every way.
    #[inline(always)]
    pub fn gap(&self, one: PlaceId, other: PlaceId) -> i32 {
        let (one, other) = (self.coordinates[one.index()], self.coordinates[other.index()]);
        (one.0 - other.0).abs().max((one.1 - other.1).abs())
    }

    pub fn judge(
        &self,
        battle: &Battle<B>,
        features: &Features<B>,
        board: &Board<B>,
        attacks: &mut Attacks<B>,
        mover: usize,
        sink: &mut impl Sink,
    ) {
        attacks.checks.fill(B::NONE);
        for &(royal, is_crowned) in &self.troops {
            let (owner, set) = (features.pieces[royal].owner.index(), board.sets[royal] & features.on_board);
            if !set.any() {
                sink.add(owner, self.lost, is_crowned.into());
                continue;
            }
            let (place, tempo) = (set.first(), usize::from(owner != mover));
            let ([zone, near], hostile) = (self.zones[place.index()], attacks.hostile[owner]);
            let guarded = attacks.twice[owner] | attacks.once[owner] & !attacks.by_troop[royal];
            let mut pressure = 0;
            for (troop, &role) in self.roles.iter().enumerate().filter(|&(troop, _)| board.sets[troop].any()) {
                let (piece, pieces) = (features.pieces[troop], board.sets[troop]);
                if piece.owner.index() == owner {
                    add_count(sink, owner, role + SHIELDS, pieces & zone);
                    add_count(sink, owner, role + STANDS_NEAR, pieces & near);
                    continue;
                }
                add_count(sink, owner, role + CLOSES_IN, pieces & near);
                if battle.units[troop].is_royal {
                    continue;
                }
                let pressed = (attacks.by_troop[troop] & zone).count() as i32;
                sink.add(owner, role + PRESSES, pressed);
                // The owner's piece of the same kind attacks from here just the places from which the rival's would.
                let reversed =
                    &battle.patterns.all[features.troops_of(owner).start + piece.kind.index()][place.index()];
                let checks = battle.patterns.sight(reversed, board.occupied) & reversed.strikes;
                attacks.checks[troop] |= checks;
                let mut reached = attacks.steps[troop] | attacks.by_troop[troop] & board.owned[owner];
                if (pieces & !features.on_board).any()
                    && board.numbers[troop] > (pieces & features.on_board).count() as i32
                {
                    reached |= !board.occupied;
                    sink.add(owner, role + WAITS, (zone & !board.occupied & !guarded).count() as i32);
                    pressure += 1;
                }
                let safe = !attacks.once[owner] | !guarded & attacks.twice[piece.owner.index()];
                let is_safe = (checks & reached & safe).any();
                sink.add(owner, role + CHECKS_SAFELY + tempo, is_safe.into());
                sink.add(owner, role + CHECKS + tempo, (checks & reached).any().into());
                pressure += pressed + i32::from(is_safe);
            }
            let weak = (zone & hostile & !guarded).count() as i32;
            sink.add(owner, self.pressure + 2 * tempo, pressure.min(12).pow(2));
            sink.add(owner, self.pressure + 2 * tempo + 1, 2 * pressure.min(12) * weak);
            sink.add(owner, self.zone + tempo, weak);
            sink.add(owner, self.zone + 2 + tempo, (zone & hostile & board.owned[owner]).any().into());
            sink.add(owner, self.zone + 4 + ((attacks.steps[royal] & !hostile).count() as usize).min(EXITS - 1), 1);
        }
        if self.is_prized && features.players == 2 {
            let hunter = usize::from(board.force[1] > board.force[0]);
            let (force, prey) = (board.force[hunter], board.force[1 - hunter]);
            if prey <= HELPLESS && force - prey >= 3 * UNIT / 2 {
                self.hunt(battle, board, hunter, sink);
            }
        }
    }

    /// The stronger side drives the rival's royal piece to a corner, or else closes in on any piece.
    fn hunt(&self, battle: &Battle<B>, board: &Board<B>, hunter: usize, sink: &mut impl Sink) {
        let unit = |place: PlaceId| &battle.units[usize::from(board.troop_at[place.index()])];
        let royal = board.owned[1 - hunter].places().find(|&place| unit(place).is_royal);
        let Some(prey) = royal.or(board.owned[1 - hunter].places().next()) else { return };
        sink.add(hunter, self.hunt, royal.map_or(0, |place| MIDDLE - self.centrality[place.index()]));
        for place in board.owned[hunter].places().filter(|&place| unit(place).soldier.is_none()) {
            let (one, other) = (self.coordinates[place.index()], self.coordinates[prey.index()]);
            let nearness = (14 - (one.0 - other.0).abs() - (one.1 - other.1).abs()).max(0);
            sink.add(hunter, self.hunt + if unit(place).is_royal { 1 } else { 2 }, nearness);
        }
    }
}
