//! Features of a piece that its owner must keep: its shelter, the attack on it, and the hunt at the end.

use houserules_engine::Game;
use houserules_engine::bits::Bits;
use houserules_rules::PlaceId;

use super::attacks::Attacks;
use super::battle::{Battle, add_count};
use super::board::Board;
use super::features::Features;
use super::tables::{Feature, Sink, Tables};
use crate::study::{CheckCount, MIDDLE, Material, Study, UNIT, centrality};

/// A player with no more force than this is hunted by one who has clearly more.
const HELPLESS: i32 = 4 * UNIT;
const EXITS: usize = 4;

pub(super) struct Royals<B> {
    /// The royal troops, each with whether its owner starts with one.
    troops: Vec<(usize, bool)>,
    coordinates: Vec<(i32, i32)>,
    centrality: Vec<i32>,
    /// For each place: those next to it, and those up to two steps away.
    pub zones: Vec<[B; 2]>,
    /// For each of two players.
    counts: [Option<CheckCount>; 2],
    /// The usual one. Where checks are counted, one more for when the next check wins, and one for the check before.
    dangers: Vec<Danger>,
    lost: Feature,
    /// The prey's distance from the middle, the nearness of the hunter's royal piece, and that of the other hunters.
    hunt: Feature,
    is_prized: bool,
}

struct Danger {
    /// For each troop, its features about a royal piece.
    roles: Vec<Feature>,
    /// The pressure on the zone, that squared, and that times the weak places, with the owner to move and not.
    pressure: Feature,
    /// With the owner to move and not: weak places in the zone, and pieces there under attack. Then the counts of exits.
    zone: Feature,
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
/// The empty places from which it would check, and those of them that are not guarded.
const HAS_OPENINGS: usize = 9;
/// It would check but for one piece, which is the owner's, or its own side's.
const PINS: usize = 11;
const LURKS: usize = 12;

impl Danger {
    /// The attack weighs so many times as much as it usually does.
    fn new(study: &Study, tables: &mut Tables, suffix: &str, times: i32) -> Self {
        let mut role = [[0; 2]; LURKS + 1];
        role[..CHECKS + 2].copy_from_slice(&[
            [8, 0],
            [2, 0],
            [-2, 0],
            [-4, 0],
            [-4, -2],
            [-8 * times, -2 * times],
            [-30 * times, -6 * times],
            [8 - 8 * times; 2],
            [20 - 24 * times, 24 - 24 * times],
        ]);
        role[HAS_OPENINGS] = [1 - times; 2];
        let mut add = |name: &str, signature, span, derived: &[_]| {
            tables.add(&format!("{name}{suffix}"), signature, span, derived)
        };
        let troops = study.army.troops.iter();
        Self {
            roles: troops.map(|it| add(&format!("royal.{}", study.name(it)), study.signature(it), 1, &role)).collect(),
            pressure: add("pressure", 0, 16, &[[-16, 0], [-12, 0], [-24, 0], [-12, 0]]),
            zone: add("zone", 0, 1, &[[0; 2]; 4 + EXITS]),
        }
    }
}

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
        let sorts = [("", 1), (".last", 8), (".last_but_one", 4)];
        let is_counted = study.check_counts.iter().any(Option::is_some);
        let sorts = sorts.into_iter().take(if is_counted { 3 } else { 1 }).filter(|_| !royal.is_empty());
        Self {
            dangers: sorts.map(|(suffix, times)| Danger::new(study, tables, suffix, times)).collect(),
            counts: study.check_counts,
            zones: coordinates.iter().map(|&at| [within(at, 1), within(at, 2)]).collect(),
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

    /// Notes how many more checks each player needs.
    #[inline(always)]
    pub fn count_checks(&self, game: &dyn Game, attacks: &mut Attacks<B>) {
        for (left, count) in attacks.checks_left.iter_mut().zip(self.counts) {
            *left = count.map_or(0, |count| count.left(game));
        }
    }

    #[inline(always)]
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
        attacks.screens = B::NONE;
        for &(royal, is_crowned) in &self.troops {
            let (owner, set) = (features.pieces[royal].owner.index(), board.sets[royal] & features.on_board);
            if !set.any() {
                sink.add(owner, self.lost, is_crowned.into());
                continue;
            }
            let danger = self.dangers.get(attacks.checks_left[!owner % 2] as usize).unwrap_or(&self.dangers[0]);
            let (place, tempo) = (set.first(), usize::from(owner != mover));
            let ([zone, near], hostile) = (self.zones[place.index()], attacks.hostile[owner]);
            let guarded = attacks.twice[owner] | attacks.once[owner] & !attacks.by_troop[royal];
            let mut pressure = 0;
            for (troop, (&role, &pieces)) in danger.roles.iter().zip(&board.sets).enumerate() {
                let piece = features.pieces[troop];
                if piece.owner.index() == owner {
                    add_count(sink, owner, role + SHIELDS, pieces & zone);
                    add_count(sink, owner, role + STANDS_NEAR, pieces & near);
                    continue;
                }
                add_count(sink, owner, role + CLOSES_IN, pieces & near);
                if !pieces.any() || battle.units[troop].is_royal {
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
                add_count(sink, owner, role + HAS_OPENINGS, checks & !board.occupied);
                add_count(sink, owner, role + HAS_OPENINGS + 1, checks & !board.occupied & !attacks.once[owner]);
                pressure += pressed + i32::from(is_safe);
                for aligned in (pieces & reversed.strikes & !checks).places() {
                    let line = battle.patterns.line_to(reversed, aligned);
                    let screen = line & checks & attacks.sights[aligned.index()] & board.occupied;
                    add_count(sink, owner, role + PINS, screen & board.owned[owner]);
                    add_count(sink, owner, role + LURKS, screen & !board.owned[owner]);
                    attacks.screens |= screen & !board.owned[owner];
                }
            }
            let weak = (zone & hostile & !guarded).count() as i32;
            sink.add(owner, danger.pressure + 2 * tempo, pressure.min(12).pow(2));
            sink.add(owner, danger.pressure + 2 * tempo + 1, 2 * pressure.min(12) * weak);
            sink.add(owner, danger.zone + tempo, weak);
            sink.add(owner, danger.zone + 2 + tempo, (zone & hostile & board.owned[owner]).any().into());
            sink.add(owner, danger.zone + 4 + ((attacks.steps[royal] & !hostile).count() as usize).min(EXITS - 1), 1);
        }
        if self.is_prized && features.players == 2 {
            let hunter = usize::from(board.force[1] > board.force[0]);
            let (force, prey) = (board.force[hunter], board.force[1 - hunter]);
            if prey <= HELPLESS && force - prey >= 3 * UNIT / 2 {
                for (feature, value) in (self.hunt..).zip(self.hunt(battle, board, hunter)) {
                    sink.add(hunter, feature, value);
                }
            }
        }
    }

    /// The stronger side drives the rival's royal piece to a corner, or else closes in on any piece.
    fn hunt(&self, battle: &Battle<B>, board: &Board<B>, hunter: usize) -> [i32; 3] {
        let unit = |place: PlaceId| &battle.units[usize::from(board.troop_at[place.index()])];
        let royal = board.owned[1 - hunter].places().find(|&place| unit(place).is_royal);
        let Some(prey) = royal.or(board.owned[1 - hunter].places().next()) else { return [0; 3] };
        let mut values = [royal.map_or(0, |place| MIDDLE - self.centrality[place.index()]), 0, 0];
        for place in board.owned[hunter].places().filter(|&place| unit(place).soldier.is_none()) {
            let (one, other) = (self.coordinates[place.index()], self.coordinates[prey.index()]);
            let nearness = (14 - (one.0 - other.0).abs() - (one.1 - other.1).abs()).max(0);
            values[if unit(place).is_royal { 1 } else { 2 }] += nearness;
        }
        values
    }
}
