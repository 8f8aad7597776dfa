//! Drawing a move at random, judging only those that are drawn.

use houserules_rules::{PlaceId, limits};

use super::sources::{Family, Sink, Sources, Trial};
use super::tiers::{Rivalry, Tier};
use super::{OfferCode, Offered};
use crate::bits::Bits;
use crate::cpu::{Cpu, Portable};
use crate::machine::{Code, MoveStep, NO_MOVE, State};
use crate::{Move, Rng};

/// Each draw goes through the lots. Once so many have been gone through, listing the moves is quicker.
const MOST_LOOKS: usize = 1 << 16;
/// From this number on, but for [`Move::NO_PLACE`], the `from` of a lot counts the items of [`Urn::shared`].
const ALIKE: u16 = limits::PLACES as u16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drawn {
    /// It is in the urn.
    Move,
    /// The way out that is offered beside the moves.
    Exit,
    /// Every move is forbidden.
    NoMove,
    /// It takes the whole list to decide.
    Undecided,
}

/// Room to draw in, and the move that was drawn last.
pub(crate) struct Urn<B> {
    lots: Vec<Lot<B>>,
    /// What the candidates of some lots share.
    shared: Vec<Move>,
    pub made: Move,
    pub pattern: u16,
}

impl<B> Default for Urn<B> {
    fn default() -> Self {
        Self { lots: Vec::new(), shared: Vec::new(), made: NO_MOVE, pattern: 0 }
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
    pub fn is_plain(&self) -> bool {
        !(ALIKE..Move::NO_PLACE.0).contains(&self.from)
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
        (self.len, self.total) = (self.len + 1, self.total + size);
    }
}

/// Has enough at the first candidate that is not forbidden.
struct FirstPassing<'c, B> {
    code: &'c Code<B>,
    offer: &'c OfferCode<B>,
    sources: &'c Sources<B>,
    is_found: bool,
}

impl<B: Bits> Sink<B> for FirstPassing<'_, B> {
    #[inline(always)]
    fn take(&mut self, state: &mut State<B>, family: u16, from: PlaceId, targets: B) -> bool {
        targets.any()
            && self.try_each(state, family, targets, |family, state, to, tried| family.fill(state, from, to, tried))
    }

    #[inline(never)]
    fn take_alike(&mut self, state: &mut State<B>, family: u16, shared: &Move, targets: B) -> bool {
        let code = self.code;
        self.try_each(state, family, targets, |family, state, to, tried| {
            family.fill_alike(code, state, shared, to, tried)
        })
    }
}

impl<B: Bits> FirstPassing<'_, B> {
    #[inline(never)]
    fn try_each(
        &mut self,
        state: &mut State<B>,
        family: u16,
        targets: B,
        fill: impl Fn(&Family<B>, &State<B>, PlaceId, &mut Move),
    ) -> bool {
        let (family, mut tried) = (&self.sources.families[usize::from(family)], NO_MOVE);
        self.is_found = targets.places().any(|to| {
            matches!(family.trial, Trial::None) || {
                fill(family, state, to, &mut tried);
                self.code.passes(state, &self.offer.moves[usize::from(family.part)], &tried) || state.fault.is_some()
            }
        });
        self.is_found
    }
}

impl<B: Bits> Code<B> {
    /// Whether some candidate of the offer is not forbidden. `None` if there are too many to go through.
    pub(super) fn has_candidate_that_passes(&self, state: &mut State<B>, offer: &OfferCode<B>) -> Option<bool> {
        let (sources, from) = (offer.sources.get_or_init(|| self.sources(offer)), offer.from.get(self, state));
        let mut sink = FirstPassing { code: self, offer, sources, is_found: false };
        state.work += sources.work;
        let is_cut_short = sources.find_plain(Portable, self, state, from, &mut sink)
            || (sources.others.iter()).any(|other| {
                !other.is_idle(state) && other.find(Portable, self, (sources, offer), state, from, &mut sink)
            });
        (sink.is_found || !is_cut_short).then_some(sink.is_found)
    }

    /// Draws evenly from the legal moves of a step and its optional way out. After a fault the answer means nothing.
    #[inline(always)]
    pub(crate) fn draw(&self, state: &mut State<B>, step: &MoveStep<B>, urn: &mut Urn<B>, rng: &mut Rng) -> Drawn {
        let (from, mut drawn) = (step.offer.from.get(self, state), Drawn::Undecided);
        for tier in step.tiers.get_or_init(|| self.tiers(step)) {
            let draw = Draw { code: self, step, tier, state, urn, rng, from };
            drawn = match self.cpu {
                Some(cpu) => draw.run(cpu),
                None => draw.run(Portable),
            };
            if drawn != Drawn::NoMove {
                break;
            }
        }
        drawn
    }
}

/// One draw from one tier.
struct Draw<'t, B> {
    code: &'t Code<B>,
    step: &'t MoveStep<B>,
    tier: &'t Tier<B>,
    state: &'t mut State<B>,
    urn: &'t mut Urn<B>,
    rng: &'t mut Rng,
    from: B,
}

impl<B: Bits> Draw<'_, B> {
    #[inline(always)]
    fn run(mut self, cpu: impl Cpu) -> Drawn {
        cpu.run(
            #[inline(always)]
            move || match self.fill(cpu) {
                None => Drawn::Undecided,
                Some((_, 0)) if !self.step.has_optional_exit => Drawn::NoMove,
                Some((len, total)) => self.draw(cpu, len, total),
            },
        )
    }

    /// Gives the numbers of lots and of candidates. `None` if they are too many.
    #[inline(always)]
    fn fill(&mut self, cpu: impl Cpu) -> Option<(usize, u32)> {
        let (code, tier, state, from) = (self.code, self.tier, &mut *self.state, self.from);
        loop {
            let Urn { lots, shared, .. } = &mut *self.urn;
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
                return (total <= tier.most_candidates).then_some((len, total));
            }
            lots.resize(2 * len, Lot { targets: B::NONE, size: 0, family: 0, from: 0 });
        }
    }

    #[inline(always)]
    fn draw(&mut self, cpu: impl Cpu, len: usize, total: u32) -> Drawn {
        let (code, step, tier, state) = (self.code, self.step, self.tier, &mut *self.state);
        let Urn { lots, shared, made, pattern } = &mut *self.urn;
        let (lots, mut left) = (&mut lots[..len], total + u32::from(step.has_optional_exit));
        let (mut failing, mut looks) = (Drawn::NoMove, 0);
        if let Rivalry::Scored(contests) = tier.rivalry {
            (left, failing) = (code.keep_best_lots(state, (step, tier), contests, lots, shared), Drawn::Undecided);
            if left == 0 {
                return failing;
            }
        }
        loop {
            let mut number = self.rng.below(left as usize) as u32;
            let holds_it = |lot: &&mut Lot<B>| number.checked_sub(lot.size).map(|rest| number = rest).is_none();
            if let Some(lot) = lots.iter_mut().find(holds_it) {
                let (family, to) = (&tier.sources.families[usize::from(lot.family)], lot.targets.nth(cpu, number));
                lot.fill(code, state, (family, shared), to, made);
                if code.allows(state, (step, tier), family, made) {
                    if tier.rivalry == Rivalry::None || code.beats_rivals(state, step, tier, made) {
                        *pattern = family.pattern;
                        return Drawn::Move;
                    }
                    failing = Drawn::Undecided;
                }
                (lot.targets, lot.size) = (lot.targets ^ B::at(to), lot.size - 1);
            } else if tier.rivalry != Rivalry::Ceiling || code.reaches_ceiling(state, step, step.optional_exit()) {
                return Drawn::Exit;
            } else {
                failing = Drawn::Undecided;
            }
            (left, looks) = (left - 1, looks + len);
            if left == 0 {
                return failing;
            } else if looks > MOST_LOOKS || state.fault.is_some() {
                return Drawn::Undecided;
            }
        }
    }
}

impl<B: Bits> Code<B> {
    /// Whether a candidate is not forbidden, and no earlier rule gives it.
    #[inline(always)]
    pub(super) fn allows(
        &self,
        state: &mut State<B>,
        (step, tier): (&MoveStep<B>, &Tier<B>),
        family: &Family<B>,
        tried: &Move,
    ) -> bool {
        let foreseen = match &family.trial {
            Trial::None => Some(true),
            Trial::Foreseen(foresight) => foresight(self, state, tried),
            Trial::Full => None,
        };
        foreseen.unwrap_or_else(|| self.passes_once(state, step, &tier.offer.moves[usize::from(family.part)], tried))
    }

    #[inline(never)]
    fn passes_once(&self, state: &mut State<B>, step: &MoveStep<B>, offered: &Offered<B>, tried: &Move) -> bool {
        let pattern = &self.patterns[usize::from(offered.pattern)];
        self.passes(state, offered, tried) && !self.is_repeat(state, &step.offer, pattern, *tried)
    }
}
