//! Features of pieces that only go forward, toward a goal: how they stand to each other, and whether the way is clear.

use houserules_engine::bits::Bits;
use houserules_rules::PlaceId;

use super::attacks::{Attacks, Patterns};
use super::battle::Battle;
use super::board::Board;
use super::features::Features;
use super::tables::{Feature, Sink, Tables};
use crate::study::{Material, Study};

/// A soldier that is further from its goal counts as so many moves away.
pub(super) const FAR: usize = 6;

pub(super) struct Soldier<B> {
    /// For each place.
    marches: Box<[March<B>]>,
    /// By the moves to go: passed, passed but blocked, guarded by a soldier, and abreast of one. Then doubled, and alone.
    ranks: Feature,
    /// Passed, and how far its owner's royal piece is from the next step, and how far a rival's.
    pub escort: Feature,
    /// By the moves to go: passed, with nothing that stands in its whole path or attacks that.
    pub unhindered: Feature,
}

#[derive(Clone, Copy)]
struct March<B> {
    to_goal: usize,
    /// Where it can come to without capturing, the last such place, and all that it would attack on the way.
    path: B,
    goal: PlaceId,
    reach: B,
    beside: B,
    next_files: B,
}

impl<B: Bits> Soldier<B> {
    pub fn new(study: &Study, index: usize, patterns: &Patterns<B>, tables: &mut Tables) -> Option<Self> {
        let (marches, troop) = (marches(study, index, patterns)?, &study.army.troops[index]);
        let (name, signature, mut ranks) = (study.name(troop), study.signature(troop), [[0; 2]; 4 * (FAR + 1) + 2]);
        for to_goal in (1..=FAR).filter(|_| study.army.material == Material::Good) {
            let promise = 3 * (FAR + 1 - to_goal).pow(2) as i32;
            ranks[4 * to_goal..][..2].copy_from_slice(&[[promise / 3, promise], [promise / 6, promise / 2]]);
        }
        let ranks = tables.add(&format!("march.{name}"), signature, 1, &ranks);
        let escort = tables.add(&format!("escort.{name}"), signature, 4, &[[0, -4], [0, 8]]);
        let unhindered = tables.blank(&format!("unhindered.{name}"), signature, 1, FAR + 1);
        Some(Self { marches, ranks, escort, unhindered })
    }

    pub fn to_goal(&self, place: PlaceId) -> usize {
        self.marches[place.index()].to_goal
    }

    pub fn path(&self, place: PlaceId) -> B {
        self.marches[place.index()].path
    }

    pub fn goal(&self, place: PlaceId) -> PlaceId {
        self.marches[place.index()].goal
    }

    pub fn reach(&self, place: PlaceId) -> B {
        self.marches[place.index()].reach
    }

    pub fn passed(&self, place: PlaceId, is_blocked: bool) -> Feature {
        self.ranks + 4 * self.to_goal(place) + usize::from(is_blocked)
    }
}

/// Gives the soldiers that have passed those of the rivals.
pub(super) fn judge_formation<B: Bits>(
    battle: &Battle<B>,
    features: &Features<B>,
    board: &Board<B>,
    attacks: &Attacks<B>,
    sink: &mut impl Sink,
) -> B {
    let (all, mut passed) = (attacks.soldiers.iter().fold(B::NONE, |all, &own| all | own), B::NONE);
    for (troop, unit) in battle.units.iter().enumerate() {
        let (owner, Some(soldier)) = (features.pieces[troop].owner.index(), &unit.soldier) else { continue };
        let (own, alone) = (attacks.soldiers[owner], soldier.ranks + 4 * (FAR + 1));
        for place in (board.sets[troop] & features.on_board).places() {
            let march = &soldier.marches[place.index()];
            let by_rank = soldier.ranks + 4 * march.to_goal;
            sink.add(owner, by_rank + 2, attacks.by_troop[troop].has(place).into());
            sink.add(owner, by_rank + 3, (march.beside & own).any().into());
            sink.add(owner, alone, (march.path & own).any().into());
            sink.add(owner, alone + 1, (!(march.next_files & own).any()).into());
            passed |= if ((march.path | march.reach) & all & !own).any() { B::NONE } else { B::one(place) };
        }
    }
    passed
}

/// `None` unless the piece has a goal, and every quiet step takes it further up the board.
fn marches<B: Bits>(study: &Study, index: usize, patterns: &Patterns<B>) -> Option<Box<[March<B>]>> {
    let (troop, patterns) = (&study.army.troops[index], &patterns.all[index]);
    let (view, to_goal) = (&study.views[troop.piece.owner.index()], troop.to_goal.as_ref()?);
    let squares = || study.rules.board.on_board.iter().filter_map(|place| Some((place, view.at(place)?)));
    let advances = |(from, at): (PlaceId, (i32, i32))| {
        let pattern = &patterns[from.index()];
        !pattern.slides() && pattern.quiet.places().all(|to| view.at(to).is_some_and(|to| to.1 > at.1))
    };
    if !squares().all(advances) || squares().all(|(from, _)| !patterns[from.index()].quiet.any()) {
        return None;
    }
    let (goal, nowhere) = (PlaceId(0), B::NONE);
    let none = March { to_goal: FAR, path: nowhere, goal, reach: nowhere, beside: nowhere, next_files: nowhere };
    let (mut marches, mut furthest_first) = (vec![none; patterns.len()], squares().collect::<Vec<_>>());
    furthest_first.sort_by_key(|(_, at)| -at.1);
    for (place, at) in furthest_first {
        let pattern = &patterns[place.index()];
        let later = || pattern.quiet.places().map(|to| marches[to.index()]);
        let near = |is_near: &dyn Fn((i32, i32)) -> bool| {
            B::of(&squares().filter(|&(_, other)| is_near(other)).map(|(other, _)| other).collect())
        };
        marches[place.index()] = March {
            to_goal: to_goal[place.index()].map_or(FAR, |moves| (moves as usize).min(FAR)),
            path: later().fold(pattern.quiet, |all, later| all | later.path),
            goal: later().next().map_or(place, |later| later.goal),
            reach: later().fold(pattern.strikes, |all, later| all | later.reach),
            beside: near(&|other| other.1 == at.1 && (other.0 - at.0).abs() == 1),
            next_files: near(&|other| (other.0 - at.0).abs() == 1),
        };
    }
    Some(marches.into())
}
