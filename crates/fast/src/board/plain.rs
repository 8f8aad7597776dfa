//! The moves that need no test beyond a few masks. Most moves of most games are of this sort.

use houserules_engine::Move;
use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::State;
use houserules_engine::machine::tables::{Cross, Table};

use super::gaits::{EMPTY, ENEMY, Gait, OPEN};
use super::generate::Outset;
use super::guard::Guard;
use super::sinks::{Lot, Sink};

pub(super) struct Plain<B> {
    /// All pieces at once, each with the rotation that makes one step. They start only where they stay on the board.
    pub steps: Vec<(Gait<B>, u32)>,
    pub double_steps: Vec<(Gait<B>, u32)>,
    /// These three have only gaits that are [`Gait::is_plain`].
    pub leaps: Vec<(Gait<B>, Table<B>)>,
    pub slides: Vec<(Gait<B>, Table<Cross<B>>)>,
    pub royal: Option<(Gait<B>, Table<B>)>,
}

impl<B> Default for Plain<B> {
    fn default() -> Self {
        Self { steps: Vec::new(), double_steps: Vec::new(), leaps: Vec::new(), slides: Vec::new(), royal: None }
    }
}

impl<B: Bits> Plain<B> {
    /// Generates the moves, but for the royal piece's, from some of the player's own places to the allowed ones.
    #[inline(always)]
    pub fn generate(
        &self,
        cpu: impl Cpu,
        state: &State<B>,
        [occupied, own]: [B; 2],
        [from, allowed]: [B; 2],
        sink: &mut impl Sink<B>,
    ) {
        self.step(state, [occupied, own], [from, allowed], sink);
        self.leap(state, from, allowed & !own, sink);
        self.slide(cpu, state, occupied, [from, allowed & !own], sink);
    }

    /// Whether a glance finds a legal move. It may overlook some.
    #[inline(always)]
    pub fn has_move(&self, cpu: impl Cpu, guard: Option<&Guard<B>>, state: &State<B>, outset: &Outset<B>) -> bool {
        let (occupied, open) = (outset.occupied, outset.safety.allowed & !outset.own & !outset.safety.doubtful_to);
        let free = outset.free();
        for (gait, by) in &self.steps {
            let ends = open & if gait.lands == ENEMY { occupied } else { !occupied };
            if ((state.low_set(gait.register) & gait.from & free).rotate(*by) & ends).any() {
                return true;
            }
        }
        for (gait, table) in &self.leaps {
            if (state.low_set(gait.register) & free).places().any(|from| (*table.at(from) & open).any()) {
                return true;
            }
        }
        for (gait, table) in &self.slides {
            for from in (state.low_set(gait.register) & free).places() {
                if (table.at(from).slide_on(cpu, occupied) & open).any() {
                    return true;
                }
            }
        }
        let (Some((gait, table)), Some(guard), royal) = (&self.royal, guard, outset.safety.royal) else { return false };
        if !(state.low_set(gait.register) & outset.from & B::one(royal)).any() {
            return false;
        }
        let is_safe = |to| guard.threats.attack(state, to, occupied ^ B::at(royal), B::at(to)) == Some(false);
        (*table.at(royal) & !outset.own).places().any(is_safe)
    }

    #[inline(always)]
    pub fn step(&self, state: &State<B>, [occupied, own]: [B; 2], [from, allowed]: [B; 2], sink: &mut impl Sink<B>) {
        let (open, mut ends) = (allowed & !own, [B::NONE; 4]);
        for (id, places) in [(EMPTY, open & !occupied), (ENEMY, open & occupied), (OPEN, open)] {
            ends[usize::from(id)] = places;
        }
        for (gait, by) in &self.steps {
            let movers = state.low_set(gait.register) & gait.from & from;
            sink.lot(Lot::new(gait, Move::NO_PLACE, movers.rotate(*by) & ends[usize::from(gait.lands) % 4]));
        }
        for (gait, by) in &self.double_steps {
            let halfway = (state.low_set(gait.register) & gait.from & from).rotate(*by) & !occupied;
            sink.lot(Lot::new(gait, Move::NO_PLACE, halfway.rotate(*by) & ends[usize::from(gait.lands) % 4]));
        }
    }

    /// The places whose contents bear on the steps from some places.
    #[inline(always)]
    pub fn in_front(&self, state: &State<B>, from: B) -> B {
        let first = |(gait, by): &(Gait<B>, u32)| (state.low_set(gait.register) & gait.from & from).rotate(*by);
        let mut places = B::NONE;
        self.steps.iter().for_each(|step| places |= first(step));
        self.double_steps.iter().for_each(|step| places |= first(step) | first(step).rotate(step.1));
        places
    }

    #[inline(always)]
    pub fn leap(&self, state: &State<B>, from: B, open: B, sink: &mut impl Sink<B>) {
        for (gait, table) in &self.leaps {
            for from in (state.low_set(gait.register) & from).places() {
                sink.lot(Lot::new(gait, from, *table.at(from) & open));
            }
        }
    }

    #[inline(always)]
    fn slide(&self, cpu: impl Cpu, state: &State<B>, occupied: B, [from, open]: [B; 2], sink: &mut impl Sink<B>) {
        for (gait, table) in &self.slides {
            for from in (state.low_set(gait.register) & from).places() {
                sink.lot(Lot::new(gait, from, table.at(from).slide_on(cpu, occupied) & open));
            }
        }
    }
}
