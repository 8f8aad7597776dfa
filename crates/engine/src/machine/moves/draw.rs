//! Drawing a move at random, judging only those that are drawn.

use houserules_rules::PlaceId;

use super::sources::{Family, Sink, Sources, Trial};
use super::tiers::{Rivalry, Tier};
use super::urn::Lot;
use super::{OfferCode, Offered, Urn};
use crate::bits::Bits;
use crate::cpu::{Cpu, Portable};
use crate::machine::{Code, MoveStep, NO_MOVE, State};
use crate::{Move, Rng};

/// Each draw goes through the lots. Once so many have been gone through, listing the moves is quicker.
const MOST_LOOKS: usize = 1 << 16;
/// After so many candidates in a row have failed, it is likely that most do, and a survey is quicker.
const FEW_FAILURES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drawn {
    /// It has been filled in, and is of the pattern with this index.
    Move(u16),
    /// The way out that is offered beside the moves.
    Exit,
    /// Every move is forbidden.
    NoMove,
    /// It takes the whole list to decide.
    Undecided,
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
    #[inline(never)]
    pub(super) fn has_candidate_that_passes(&self, state: &mut State<B>, offer: &OfferCode<B>) -> Option<bool> {
        let (sources, from) = (offer.sources.get_or_init(|| self.sources(offer)), offer.from.get(self, state));
        let mut sink = FirstPassing { code: self, offer, sources, is_found: false };
        state.work += sources.work;
        let is_cut_short = sources.find_all(Portable, self, offer, state, from, &mut sink);
        (sink.is_found || !is_cut_short).then_some(sink.is_found)
    }

    /// Draws evenly from the legal moves of a step and its optional way out. After a fault the answer means nothing.
    #[inline(always)]
    pub(crate) fn draw(
        &self,
        cpu: impl Cpu,
        state: &mut State<B>,
        step: &MoveStep<B>,
        (urn, rng): (&mut Urn<B>, &mut Rng),
        made: &mut Move,
    ) -> Drawn {
        let mut drawn = Drawn::Undecided;
        for tier in self.tiers_of(step) {
            drawn = if let (true, [(_, places, _)], [family]) =
                (tier.is_one_set, &tier.sources.named[..], &tier.sources.families[..])
            {
                let targets = places.get(self, state);
                if targets.any() {
                    let to = targets.nth(cpu, rng.below(targets.count() as usize) as u32);
                    family.fill(state, Move::NO_PLACE, to, made);
                    return Drawn::Move(family.pattern);
                }
                Drawn::NoMove
            } else {
                let from = step.offer.from.get(self, state);
                match urn.fill(cpu, self, state, tier, from) {
                    None => Drawn::Undecided,
                    Some(0) if !step.has_optional_exit => Drawn::NoMove,
                    Some(total) => self.draw_from_urn(cpu, state, (step, tier), (urn, rng), total, made),
                }
            };
            if drawn != Drawn::NoMove {
                break;
            }
        }
        drawn
    }

    #[inline(always)]
    fn draw_from_urn(
        &self,
        cpu: impl Cpu,
        state: &mut State<B>,
        (step, tier): (&MoveStep<B>, &Tier<B>),
        (urn, rng): (&mut Urn<B>, &mut Rng),
        mut total: u32,
        made: &mut Move,
    ) -> Drawn {
        if tier.is_sifted_first {
            total = self.sift_lots(state, (step, tier), urn);
            if total == 0 {
                return Drawn::NoMove;
            }
        }
        let ((lots, shared), mut left) = (urn.contents(), total + u32::from(step.has_optional_exit));
        let (mut failing, mut looks) = (Drawn::NoMove, 0);
        if let Rivalry::Scored(contests) = tier.rivalry {
            (left, failing) = (self.keep_best_lots(state, (step, tier), contests, lots, shared), Drawn::Undecided);
            if left == 0 {
                return failing;
            }
        }
        loop {
            let mut number = rng.below(left as usize) as u32;
            let holds_it = |lot: &&mut Lot<B>| number.checked_sub(lot.size).map(|rest| number = rest).is_none();
            if let Some(lot) = lots.iter_mut().find(holds_it) {
                let (family, to) = (&tier.sources.families[usize::from(lot.family)], lot.targets.nth(cpu, number));
                lot.fill(self, state, (family, shared), to, made);
                if self.allows(state, (step, tier), family, made) {
                    if tier.rivalry == Rivalry::None || self.beats_rivals(state, step, tier, made) {
                        return Drawn::Move(family.pattern);
                    }
                    failing = Drawn::Undecided;
                }
                (lot.targets, lot.size) = (lot.targets ^ B::at(to), lot.size - 1);
            } else if tier.rivalry != Rivalry::Ceiling || self.reaches_ceiling(state, step, step.optional_exit()) {
                return Drawn::Exit;
            } else {
                failing = Drawn::Undecided;
            }
            (left, looks) = (left - 1, looks + lots.len());
            if !tier.surveys.is_empty() && looks == FEW_FAILURES * lots.len() {
                left -= self.survey_lots(state, &tier.surveys, &tier.sources.families, lots);
            }
            if left == 0 {
                return failing;
            } else if looks > MOST_LOOKS || state.fault.is_some() {
                return Drawn::Undecided;
            }
        }
    }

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
