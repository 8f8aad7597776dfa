//! Features of pieces that move and capture: their freedom, and the threats to them.

use houserules_engine::bits::Bits;
use houserules_engine::{Move, Piece};
use houserules_rules::{Holding, PlaceId, PlayerId, limits};

use super::attacks::{Attacks, Patterns};
use super::board::Board;
use super::features::Features;
use super::recall::Recall;
use super::royal::Royals;
use super::soldiers::{FAR, Soldier, judge_formation};
use super::tables::{Feature, Sink, Tables};
use crate::hashed::mix;
use crate::study::{Material, Study, Troop, UNIT};

/// Having fewer moves than this is a feature of its own.
const CRAMPED: usize = 3;
const SLIGHT: u32 = 4 * UNIT as u32;
/// What the last check but one seems to gain, where checks are counted. Earlier ones gain less.
const BOUNTY: i32 = 4 * UNIT;

pub(super) struct Battle<B> {
    pub patterns: Patterns<B>,
    pub units: Vec<Unit<B>>,
    pub royals: Royals<B>,
    /// For each place, its file.
    files: Vec<B>,
    pub has_threats: bool,
    /// Whether the patterns hold every capture that a piece can usually make.
    pub is_whole: bool,
    /// Between two players: a slight lead in force, with no soldier left that could add to it.
    barren: Option<Feature>,
}

/// What is known of one troop.
pub(super) struct Unit<B> {
    pub worth: i32,
    pub is_royal: bool,
    pub soldier: Option<Soldier<B>>,
    /// The rivals' troops that are worth clearly less.
    pub lesser: Vec<usize>,
    /// The places from which it reaches its goal in one move.
    brink: B,
    /// Its moves, and then having none, one or two.
    freedom: Feature,
    /// With its owner to move and not: unguarded under attack, and attacked by a lesser piece. Then guarded, and
    /// guarded by a soldier.
    threats: Feature,
    /// On a file with no soldier of its owner's, and with none at all.
    open: Feature,
}

/// What a move seems to do, before it is tried.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impression {
    /// What it takes and what it promotes to, less what it promotes from.
    pub gain: i32,
    /// What it stands to lose when the piece is taken in turn.
    pub risk: i32,
    pub worth: i32,
    pub checks: bool,
    /// Whether the piece leaves a place where it stands to be lost.
    pub escapes: bool,
}

impl<B: Bits> Battle<B> {
    pub fn new(study: &Study, tables: &mut Tables) -> Option<Self> {
        let (board, army) = (&study.rules.board, &study.army);
        let mut reaches = army.troops.iter().flat_map(|troop| &troop.movement.from);
        let is_wanted = army.material != Material::Idle || army.needs_room;
        if board.holding == Holding::Shared || !is_wanted || reaches.all(|reach| reach.rays.is_empty()) {
            return None;
        }
        let patterns = Patterns::<B>::new(study);
        let units: Vec<_> = (0..army.troops.len()).map(|troop| Unit::new(study, troop, &patterns, tables)).collect();
        let file = |place| board.coordinates(place).map(|(file, _)| file);
        let alike = |place| B::of(&board.on_board.iter().filter(|&other| file(other) == file(place)).collect());
        let files = (0..board.places.len()).map(PlaceId::new).map(alike).collect();
        let has_threats = patterns.all.iter().flatten().any(|pattern| pattern.strikes.any());
        let is_whole = army.troops.iter().zip(&patterns.all).all(|(troop, patterns)| {
            let mut from = troop.movement.from.iter().zip(patterns);
            from.all(|(reach, pattern)| reach.targets().all(|(to, captures)| !captures || pattern.strikes.has(to)))
        });
        let has_soldiers = units.iter().any(|unit| unit.soldier.is_some());
        let barren = (has_soldiers && army.material == Material::Good && study.rules.players.len() == 2)
            .then(|| tables.blank("barren", 0, UNIT, 1));
        Some(Self { royals: Royals::new(study, tables), patterns, units, files, has_threats, is_whole, barren })
    }

    #[inline(always)]
    pub fn judge(
        &self,
        features: &Features<B>,
        board: &Board<B>,
        attacks: &mut Attacks<B>,
        formations: &mut Recall<B>,
        mover: usize,
        sink: &mut impl Sink,
    ) {
        attacks.update(board, features, &self.patterns);
        let (mut soldiers, mut all_soldiers, mut royals) = ([B::NONE; limits::PLAYERS], B::NONE, B::NONE);
        let (mut backed, mut formation) = ([B::NONE; limits::PLAYERS], 0);
        for (troop, ((unit, &set), piece)) in self.units.iter().zip(&board.sets).zip(&features.pieces).enumerate() {
            if unit.soldier.is_some() {
                soldiers[piece.owner.index()] |= set;
                backed[piece.owner.index()] |= attacks.by_troop[troop];
                all_soldiers |= set;
                formation = (0..B::WIDTH / 64).fold(formation, |hash, word| mix(hash, set.word(word)));
            }
            royals |= if unit.is_royal { set & features.on_board } else { B::NONE };
        }
        if let Some(barren) = self.barren {
            let (leader, lead) =
                (usize::from(board.force[1] > board.force[0]), board.force[0].abs_diff(board.force[1]));
            sink.add(leader, barren, if soldiers[leader].any() || lead > SLIGHT { 0 } else { lead as i32 });
        }
        (attacks.soldiers, attacks.backed, attacks.formation, attacks.royals) = (soldiers, backed, formation, royals);
        let passed = formations.or_find(formation, sink, |sink| judge_formation(self, features, board, attacks, sink));
        attacks.passed = passed;
        for (troop, unit) in self.units.iter().enumerate() {
            let (owner, set) = (features.pieces[troop].owner.index(), board.sets[troop] & features.on_board);
            if !set.any() {
                continue;
            }
            let feared = unit.lesser.iter().fold(B::NONE, |all, &lesser| all | attacks.by_troop[lesser]);
            attacks.by_lesser[troop] = feared;
            if self.has_threats && !unit.is_royal {
                let (guarded, threats) = (set & attacks.once[owner], unit.threats + 2 * usize::from(owner != mover));
                add_count(sink, owner, threats, set & attacks.hostile[owner] & !guarded);
                add_count(sink, owner, threats + 1, set & feared);
                add_count(sink, owner, unit.threats + 4, guarded);
                add_count(sink, owner, unit.threats + 5, set & backed[owner]);
            }
            if let Some(soldier) = &unit.soldier {
                sink.add(owner, unit.freedom, attacks.steps[troop].count() as i32);
                for place in (set & passed).places() {
                    let (next, to_goal) = (self.patterns.all[troop][place.index()].quiet, soldier.to_goal(place));
                    sink.add(owner, soldier.passed(place, !(next & !board.occupied).any()), 1);
                    let is_hindered = (soldier.path(place) & (board.occupied | attacks.hostile[owner])).any();
                    sink.add(owner, soldier.unhindered + to_goal, (!is_hindered).into());
                    for royal in royals.places().filter(|_| next.any()) {
                        let gap = self.royals.gap(royal, next.first()).min(FAR as i32) - 3;
                        let is_rival = usize::from(!board.owned[owner].has(royal));
                        sink.add(owner, soldier.escort + is_rival, gap * (FAR - to_goal) as i32);
                    }
                }
            } else if !unit.is_royal {
                let (empty, prey) = (!board.occupied & !feared, board.occupied & !board.owned[owner]);
                for place in set.places() {
                    let pattern = &self.patterns.all[troop][place.index()];
                    let moves =
                        (attacks.sights[place.index()] & (pattern.quiet & empty | pattern.strikes & prey)).count();
                    sink.add(owner, unit.freedom, moves as i32);
                    sink.add(
                        owner,
                        unit.freedom + 1 + (moves as usize).min(CRAMPED - 1),
                        (moves < CRAMPED as u32).into(),
                    );
                    if pattern.slides() && all_soldiers.any() {
                        let file = self.files[place.index()];
                        let is_bare = usize::from(!(file & all_soldiers).any());
                        sink.add(owner, unit.open + is_bare, (!(file & soldiers[owner]).any()).into());
                    }
                }
            }
        }
        self.royals.judge(self, features, board, attacks, mover, sink);
    }

    /// The most that one capture or promotion may gain without a clear loss, if the patterns are whole.
    #[inline]
    pub fn best_gain(&self, features: &Features<B>, board: &Board<B>, attacks: &Attacks<B>, owner: usize) -> i32 {
        let own = features.troops_of(owner);
        if own.clone().any(|troop| (board.sets[troop] & self.units[troop].brink).any()) {
            return 20 * UNIT;
        }
        let (mut best, prey) = (0, attacks.once[owner] & board.occupied & !board.owned[owner]);
        for place in prey.places() {
            let worth = features.worths[usize::from(board.troop_at[place.index()])];
            let is_cheap = |troop: usize| attacks.by_troop[troop].has(place) && 4 * features.worths[troop] <= 5 * worth;
            if worth > best
                && ((!attacks.hostile[owner] | attacks.twice[owner]).has(place) || own.clone().any(is_cheap))
            {
                best = worth;
            }
        }
        best
    }

    /// Adds to what is known of a move from its victim alone.
    #[inline(always)]
    pub fn foresee(
        &self,
        features: &Features<B>,
        attacks: &Attacks<B>,
        me: PlayerId,
        made: &Move,
        seen: &mut Impression,
    ) {
        let Some(kind) = made.becomes().or(made.piece()) else { return };
        let (troop, to, owner) = (features.troop(Piece { owner: me, kind }), B::one(made.to), me.index());
        let from = B::one(made.from);
        seen.checks = (attacks.checks[troop] & to | attacks.screens & from).any();
        seen.escapes = (from & (attacks.by_lesser[troop] | attacks.hostile[owner] & !attacks.once[owner])).any();
        if seen.checks {
            seen.gain += match attacks.checks_left[owner % 2] {
                0 => 0,
                1 => 20 * UNIT,
                left => 2 * BOUNTY / left as i32,
            };
        }
        if !(attacks.hostile[owner] & to).any() || self.units[troop].is_royal {
            return;
        }
        let own = made.piece().zip(made.from()).map(|(kind, from)| {
            self.patterns.all[features.troop(Piece { owner: me, kind })][from.index()].strikes & to
        });
        let helpers = if own.is_some_and(Bits::any) { attacks.twice[owner] } else { attacks.once[owner] };
        let (unit, is_helped) = (&self.units[troop], (helpers & to).any());
        let takers = unit.lesser.iter().filter(|&&lesser| (attacks.by_troop[lesser] & to).any());
        seen.risk = match takers.map(|&lesser| self.units[lesser].worth).min() {
            _ if !is_helped => unit.worth,
            Some(least) => unit.worth - least,
            None => 0,
        };
    }
}

#[inline(always)]
pub(super) fn add_count<B: Bits>(sink: &mut impl Sink, owner: usize, feature: Feature, places: B) {
    // Counting one word costs less than a branch that is hard to foresee.
    if B::WIDTH <= 128 || places.any() {
        sink.add(owner, feature, places.count() as i32);
    }
}

impl<B: Bits> Unit<B> {
    fn new(study: &Study, index: usize, patterns: &Patterns<B>, tables: &mut Tables) -> Self {
        let (army, troop) = (&study.army, &study.army.troops[index]);
        let (name, signature, is_prized) = (study.name(troop), study.signature(troop), army.material == Material::Good);
        let is_lesser = |other: &Troop| {
            other.piece.owner != troop.piece.owner && !other.is_royal && 4 * other.worth < 3 * troop.worth && is_prized
        };
        let breadth = troop.movement.from.iter().map(|reach| reach.breadth()).fold(1.0, f32::max);
        let step = ((32.0 / breadth) as i32).clamp(1, 4) * if army.needs_room { 2 } else { 1 };
        let soldier = Soldier::new(study, index, patterns, tables);
        let is_at_brink = |place: &PlaceId| troop.to_goal.as_ref().is_some_and(|all| all[place.index()] == Some(1));
        let brink = B::of(&study.rules.board.on_board.iter().filter(is_at_brink).collect());
        let peril = if is_prized { -(troop.worth / 8).min(UNIT / 2) } else { 0 };
        let mut add =
            |table: &str, span, derived: &[_]| tables.add(&format!("{table}.{name}"), signature, span, derived);
        Self {
            worth: troop.worth,
            is_royal: troop.is_royal,
            lesser: (0..army.troops.len()).filter(|&other| is_lesser(&army.troops[other])).collect(),
            brink,
            freedom: add("freedom", 4, &[[4 * step; 2], [0; 2], [0; 2], [0; 2]]),
            threats: add("threats", 1, &[peril / 4, peril / 4, peril, peril, 0, 0].map(|weight| [weight; 2])),
            open: add("open", 1, &[[0; 2]; 2]),
            soldier,
        }
    }
}
