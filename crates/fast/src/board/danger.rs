//! Which of several places are attacked, found by looking outward from the attackers.

use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::State;
use houserules_engine::machine::layout::{Layout, Register};
use houserules_engine::machine::tables::Table;
use houserules_engine::machine::ways::Shift;
use houserules_rules::PlaceId;

use super::threats::Threats;

/// Pieces that leap in no more ways than this are moved all at once.
const MOST_SHIFTS: usize = 3;

/// What is known about attacks on some places, in a position without check.
#[derive(Clone, Copy)]
pub(super) struct Survey<B> {
    /// The places for which `calm` is the answer to `attacked`. They are empty, or hold the royal piece.
    pub known: B,
    /// The royal piece would not be attacked on these.
    pub calm: B,
}

impl<B: Bits> Survey<B> {
    pub const NONE: Self = Self { known: B::NONE, calm: B::NONE };

    #[inline(always)]
    pub fn is_calm(&self, places: B) -> bool {
        !(places & !self.calm).any()
    }
}

/// The leaps of some [`Threats`], turned round.
pub(super) struct Danger<B> {
    shifts: Vec<(Register, Shift<B>)>,
    leaps: Vec<(Register, Table<B>)>,
}

impl<B: Bits> Danger<B> {
    /// `None` unless all the threats are leaps and slides.
    pub fn new(layout: &Layout<B>, threats: &Threats<B>) -> Option<Self> {
        let board = layout.on_board;
        threats.rare.is_none().then_some(())?;
        let mut danger = Self { shifts: Vec::new(), leaps: Vec::new() };
        for (register, sources) in &threats.leapers {
            let (mut targets, mut shifts) = (vec![B::NONE; layout.places], Vec::<Shift<B>>::new());
            for (from, to) in board.places().flat_map(|to| sources.at(to).places().map(move |from| (from, to))) {
                targets[from.index()] |= B::one(to);
                let by = u32::from(to.0.wrapping_sub(from.0)) % B::WIDTH as u32;
                match shifts.iter_mut().find(|shift| shift.by == by) {
                    Some(shift) => shift.sources |= B::one(from),
                    None => shifts.push(Shift { sources: B::one(from), by }),
                }
            }
            if shifts.len() <= MOST_SHIFTS {
                danger.shifts.extend(shifts.into_iter().map(|shift| (*register, shift)));
            } else {
                danger.leaps.push((*register, Table::new(layout, |from: PlaceId| targets[from.index()])));
            }
        }
        Some(danger)
    }

    /// Those of the places that would be attacked if these were the occupied ones.
    #[inline(always)]
    pub fn among(&self, cpu: impl Cpu, threats: &Threats<B>, state: &State<B>, places: B, occupied: B) -> B {
        let mut attacked = B::NONE;
        for (register, shift) in &self.shifts {
            attacked |= shift.apply(state.low_set(*register));
        }
        for (register, targets) in &self.leaps {
            for from in state.low_set(*register).places() {
                attacked |= *targets.at(from);
            }
        }
        for riders in &threats.sliders {
            for from in riders.places(state).places() {
                let lines = riders.outward.at(from);
                if (lines.all & places).any() {
                    attacked |= lines.slide_on(cpu, occupied);
                }
            }
        }
        attacked & places
    }
}
