//! A game with a house rule and without it, played side by side.

use std::sync::Arc;

use houserules_engine::{Action, Position};
use houserules_reading::Readings;
use houserules_rules::{Counter, Node, Num, Rules, Slot};

use crate::compare::{Aspect, Pair};
use crate::hunt::{Hunt, Sweep, Trail};

/// A short look for a difference takes so many positions.
const GLANCE: usize = 1500;
/// Going through a whole game may take so many.
const SWEEP: usize = 150_000;

/// How the two games differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Play(Aspect),
    /// A counter that players are shown, by its slot in each game.
    Counter([Slot; 2]),
}

pub(crate) struct Contrast {
    pub pair: Pair,
    /// The position to start from in each game, in place of its setup.
    pub start: Option<[Position; 2]>,
    /// Whether a counter alone makes a difference, before play comes to depend on it.
    pub heeds_counters: bool,
    counters: Vec<[Slot; 2]>,
}

impl Contrast {
    pub fn new(rules: [&Arc<Rules>; 2]) -> Self {
        let is_shown =
            |counter: &&Counter| counter.entry.is_some_and(|id| !rules[0].is_bookkeeping(rules[0].entry(id)));
        let mut counters = Vec::new();
        for ours in rules[0].counters.iter().filter(is_shown) {
            let twins =
                rules[1].counters.iter().filter(|it| (&it.name, it.natural.len()) == (&ours.name, ours.natural.len()));
            counters.extend(
                twins.flat_map(|theirs| (0..ours.natural.len()).map(|index| [ours.slot(index), theirs.slot(index)])),
            );
        }
        Self { pair: Pair::new(rules), start: None, heeds_counters: true, counters }
    }

    pub fn sign(&mut self, steps: &mut Vec<[Action; 2]>) -> Option<Sign> {
        let play = self.pair.difference(steps).map(Sign::Play);
        let [one, other] = &self.pair.games;
        let differs = |slots: &&[Slot; 2]| self.heeds_counters && one.counter(slots[0]) != other.counter(slots[1]);
        play.or_else(|| self.counters.iter().find(differs).map(|&slots| Sign::Counter(slots)))
    }

    /// Whether a little random play shows a difference.
    pub fn differs_at_a_glance(&mut self) -> bool {
        Hunt::new(self, 0).wander(GLANCE).is_some()
    }

    /// Whether it may be possible to go through every position that can arise.
    pub fn seems_small(&mut self) -> bool {
        // Positions count as the same whatever led to them, and these rules look at just that.
        let remembers = self.pair.games.iter().map(|game| game.rules()).any(|rules| {
            rules.sides[0].endings.iter().any(|ending| ending.adjudication)
                || rules.course.turn_number.is_some()
                || rules.contains(|node| matches!(node, Node::Num(Num::Repetitions | Num::Clock)))
        });
        !remembers && Hunt::new(self, 0).seems_small()
    }

    pub fn agrees_everywhere(&mut self) -> bool {
        self.seems_small() && matches!(Hunt::new(self, 0).sweep(SWEEP), Sweep::Nowhere) && self.pair.blind_spots == 0
    }
}

impl Trail for Contrast {
    type Step = [Action; 2];

    fn restart(&mut self) {
        match &self.start {
            Some(start) => _ = self.pair.load(start),
            None => self.pair.restart(),
        }
    }

    fn look(&mut self, steps: &mut Vec<Self::Step>) -> bool {
        self.sign(steps).is_some()
    }

    fn apply(&mut self, step: Self::Step) {
        self.pair.apply(step);
    }

    fn undo(&mut self) {
        self.pair.undo();
    }

    fn is_shuffle(&self, step: Self::Step) -> bool {
        self.pair.is_shuffle(step)
    }

    fn hash(&self) -> u64 {
        self.pair.hash()
    }

    fn heavy_work(&self) -> usize {
        self.pair.heavy_work()
    }
}
