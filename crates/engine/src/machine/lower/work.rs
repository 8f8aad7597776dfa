//! Counting the work of code toward [`limits::WORK`](houserules_rules::limits::WORK).
//!
//! Each part adds to a load as it is lowered. A loop spends the load of its body in each round, and any other code
//! spends only where a great load has built up, so that ordinary rules pay nothing for the limit.

use std::mem;

use houserules_rules::EntryId;

use super::Lowering;
use crate::bits::Bits;
use crate::machine::State;

/// So many simple parts make one unit of work.
const PARTS_IN_A_UNIT: usize = 16;
const GREAT_LOAD: usize = 256;
/// Each write is noted for undo, so its load also bounds the memory of one move.
pub(super) const WRITE_LOAD: usize = 12;

/// The work of running some code once, and the declaration to blame if it is too much.
#[derive(Clone, Copy)]
pub struct Toll {
    pub work: usize,
    pub entry: Option<EntryId>,
}

impl Toll {
    /// False once there has been too much work.
    #[inline(always)]
    pub fn pay<B: Bits>(self, state: &mut State<B>) -> bool {
        state.spend(self.work, self.entry)
    }
}

impl<B: Bits> Lowering<'_, B> {
    /// Notes that the code being lowered takes as long as so many more simple parts.
    pub(in crate::machine) fn add_load(&mut self, parts: usize) {
        self.load += parts * (1 + B::WIDTH / 160);
    }

    /// The same, for a part that may go over the whole board so many times.
    pub(super) fn add_sweeps(&mut self, sweeps: usize) {
        self.add_load(sweeps * self.rules.board.places.len() / 8);
    }

    fn weighed<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, usize) {
        let outer = mem::take(&mut self.load);
        let lowered = lower(self);
        (lowered, mem::replace(&mut self.load, outer))
    }

    /// Lowers code whose caller pays each time that it runs.
    pub(in crate::machine) fn tolled<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Toll) {
        let (lowered, load) = self.weighed(lower);
        (lowered, Toll { work: 1 + load / PARTS_IN_A_UNIT, entry: self.entry })
    }

    /// Lowers one part, which must pay for itself if it comes with a toll.
    pub(super) fn metered<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Option<Toll>) {
        let (lowered, load) = self.weighed(lower);
        self.add_load(1);
        if load < GREAT_LOAD {
            self.load += load;
            return (lowered, None);
        }
        (lowered, Some(Toll { work: load / PARTS_IN_A_UNIT, entry: self.entry }))
    }

    /// Lowers items of which only one runs at a time.
    pub(in crate::machine) fn alternatives<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        lower: impl Fn(&mut Self, I) -> T,
    ) -> Vec<T> {
        let (lowered, loads): (_, Vec<_>) = items.into_iter().map(|item| self.weighed(|it| lower(it, item))).unzip();
        self.load += loads.into_iter().max().unwrap_or(0);
        lowered
    }
}
