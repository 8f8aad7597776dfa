//! Features of pieces that only go forward, toward a goal: how they stand to each other, and whether the way is clear.

use houserules_engine::bits::Bits;
use houserules_rules::{PlaceId, limits};

use super::attacks::Patterns;
use super::battle::Battle;
use super::board::Board;
use super::features::Features;
use super::tables::{Feature, Sink, Tables};
use super::weights::Pair;
use crate::hashed::mix;
use crate::study::{Material, Study};

/// A soldier that is further from its goal counts as so many moves away.
pub(super) const FAR: usize = 6;
const FORMATIONS: usize = 512;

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
    /// Where it can come to without capturing, and those places with all that it would attack on the way.
    path: B,
    span: B,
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

    pub fn passed(&self, place: PlaceId, is_blocked: bool) -> Feature {
        self.ranks + 4 * self.to_goal(place) + usize::from(is_blocked)
    }
}

/// Soldiers move seldom, so what their places alone come to is remembered: a hash of those, the first player's lead
/// over the second, and the soldiers that no rival soldier can stop.
pub(super) struct Formations<B>(Vec<(u64, Pair, B)>);

impl<B: Bits> Formations<B> {
    pub fn new() -> Self {
        Self(vec![(0, Pair::default(), B::NONE); FORMATIONS])
    }

    /// Gives the soldiers that have passed those of the rivals.
    #[inline(always)]
    pub fn judge(
        &mut self,
        battle: &Battle<B>,
        features: &Features<B>,
        board: &Board<B>,
        attacks: &[B],
        soldiers: &[B; limits::PLAYERS],
        sink: &mut impl Sink,
    ) -> B {
        let troops =
            || battle.units.iter().enumerate().filter_map(|(troop, unit)| Some((troop, unit.soldier.as_ref()?)));
        let mut key = 0;
        for (troop, _) in troops() {
            key = (0..B::WIDTH / 64).fold(key, |key, word| mix(key, board.sets[troop].word(word)));
        }
        let (kept, before) = (&mut self.0[key as usize % FORMATIONS], sink.lead());
        if before.is_some() && kept.0 == key {
            sink.add_lead(kept.1);
            return kept.2;
        }
        let (all, mut passed) = (soldiers.iter().fold(B::NONE, |all, &own| all | own), B::NONE);
        for (troop, soldier) in troops() {
            let owner = features.pieces[troop].owner.index();
            let (own, alone) = (soldiers[owner], soldier.ranks + 4 * (FAR + 1));
            for place in (board.sets[troop] & features.on_board).places() {
                let march = &soldier.marches[place.index()];
                let by_rank = soldier.ranks + 4 * march.to_goal;
                sink.add(owner, by_rank + 2, attacks[troop].has(place).into());
                sink.add(owner, by_rank + 3, (march.beside & own).any().into());
                sink.add(owner, alone, (march.path & own).any().into());
                sink.add(owner, alone + 1, (!(march.next_files & own).any()).into());
                passed |= if (march.span & all & !own).any() { B::NONE } else { B::one(place) };
            }
        }
        if let Some((before, mut after)) = before.zip(sink.lead()) {
            after.add(before, -1);
            *kept = (key, after, passed);
        }
        passed
    }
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
    let none = March { to_goal: FAR, path: B::NONE, span: B::NONE, beside: B::NONE, next_files: B::NONE };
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
            span: later().fold(pattern.quiet | pattern.strikes, |all, later| all | later.span),
            beside: near(&|other| other.1 == at.1 && (other.0 - at.0).abs() == 1),
            next_files: near(&|other| (other.0 - at.0).abs() == 1),
        };
    }
    Some(marches.into())
}
