//! The candidates of a tier, a lot at a time.

use houserules_rules::{PlaceId, limits};

use super::sources::{Family, Sink};
use super::tiers::Tier;
use crate::Move;
use crate::bits::Bits;
use crate::cpu::Cpu;
use crate::machine::{Code, NO_MOVE, State};

/// From this number on, but for [`Move::NO_PLACE`], the `from` of a lot counts the items of [`Urn::shared`].
const ALIKE: u16 = limits::PLACES as u16;

/// Room to draw in.
pub(crate) struct Urn<B> {
    /// Only the first `len` are in use.
    lots: Vec<Lot<B>>,
    len: usize,
    /// What the candidates of some lots share.
    shared: Vec<Move>,
}

impl<B> Default for Urn<B> {
    fn default() -> Self {
        Self { lots: Vec::new(), len: 0, shared: Vec::new() }
    }
}

/// Candidates that differ only in where they end, and in what follows from that.
#[derive(Clone, Copy)]
pub(super) struct Lot<B> {
    pub targets: B,
    pub size: u32,
    pub family: u16,
    pub from: u16,
}

impl<B: Bits> Lot<B> {
    /// Whether its candidates share no more than their family and their start.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        !(ALIKE..Move::NO_PLACE.0).contains(&self.from)
    }

    /// Where its moves start. It must be plain.
    #[inline(always)]
    pub fn starts(&self, family: &Family<B>) -> B {
        match u32::from(family.stride) % B::WIDTH as u32 {
            0 if self.targets.any() => B::one(PlaceId(self.from)),
            0 => B::NONE,
            stride => self.targets.rotate(B::WIDTH as u32 - stride),
        }
    }

    /// The ends of its moves that start within some places, among others. It must be plain.
    #[inline(always)]
    pub fn ends_from(&self, family: &Family<B>, places: B) -> B {
        match family.stride {
            0 if places.has(PlaceId(self.from)) => B::ALL,
            0 => B::NONE,
            stride => places.rotate(u32::from(stride) % B::WIDTH as u32),
        }
    }

    /// The targets of the candidates that pass a test.
    #[inline(always)]
    pub fn select(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        filling: (&Family<B>, &[Move]),
        mut test: impl FnMut(&mut State<B>, &Move) -> bool,
    ) -> B {
        let (mut made, mut selected) = (NO_MOVE, B::NONE);
        for to in self.targets.places() {
            self.fill(code, state, filling, to, &mut made);
            if test(state, &made) {
                selected |= B::at(to);
            }
        }
        selected
    }

    /// Fills in one of its candidates.
    #[inline(always)]
    pub fn fill(
        &self,
        code: &Code<B>,
        state: &State<B>,
        (family, shared): (&Family<B>, &[Move]),
        to: PlaceId,
        made: &mut Move,
    ) {
        match shared.get(usize::from(self.from.wrapping_sub(ALIKE))) {
            None => family.fill(state, PlaceId(self.from), to, made),
            Some(shared) => family.fill_alike(code, state, shared, to, made),
        }
    }
}

/// Counts on when the lots are full, so that the hot loop never has to make room.
struct Filling<'u, B> {
    lots: &'u mut [Lot<B>],
    shared: &'u mut Vec<Move>,
    len: usize,
    total: u32,
}

impl<B: Bits> Sink<B> for Filling<'_, B> {
    #[inline(always)]
    fn take(&mut self, _: &mut State<B>, family: u16, from: PlaceId, targets: B) -> bool {
        self.add(family, from.0, targets);
        false
    }

    #[inline(always)]
    fn take_alike(&mut self, _: &mut State<B>, family: u16, shared: &Move, targets: B) -> bool {
        self.add(family, ALIKE + self.shared.len() as u16, targets);
        self.shared.push(*shared);
        self.shared.len() >= usize::from(Move::NO_PLACE.0 - ALIKE) - 1
    }
}

impl<B: Bits> Filling<'_, B> {
    #[inline(always)]
    fn add(&mut self, family: u16, from: u16, targets: B) {
        let size = targets.count();
        if let Some(lot) = self.lots.get_mut(self.len) {
            *lot = Lot { targets, size, family, from };
        }
        (self.len, self.total) = (self.len + usize::from(size > 0), self.total + size);
    }
}

impl<B: Bits> Urn<B> {
    /// The lots, and what the candidates of some of them share.
    #[inline(always)]
    pub(super) fn contents(&mut self) -> (&mut [Lot<B>], &[Move]) {
        (&mut self.lots[..self.len], &self.shared)
    }

    /// Gives the number of candidates. `None` if they are too many.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        cpu: impl Cpu,
        code: &Code<B>,
        state: &mut State<B>,
        tier: &Tier<B>,
        from: B,
    ) -> Option<u32> {
        cpu.run(
            #[inline(always)]
            move || loop {
                let Self { lots, shared, .. } = self;
                shared.clear();
                let mut filling = Filling { lots, shared, len: 0, total: 0 };
                tier.sources.find_plain(cpu, code, state, from, &mut filling);
                let Filling { mut len, mut total, .. } = filling;
                for other in tier.sources.others.iter() {
                    if !other.is_idle(state) {
                        let (mut filling, state) = (Filling { lots, shared, len, total }, &mut *state);
                        let is_cut_short = cpu.run(
                            #[inline(always)]
                            || other.find(cpu, code, (&tier.sources, &tier.offer), state, from, &mut filling),
                        );
                        (!is_cut_short && filling.total <= limits::ACTIONS as u32).then_some(())?;
                        (len, total) = (filling.len, filling.total);
                    }
                }
                if len <= lots.len() {
                    self.len = len;
                    return (total <= tier.most_candidates).then_some(total);
                }
                lots.resize(2 * len, Lot { targets: B::NONE, size: 0, family: 0, from: 0 });
            },
        )
    }
}
