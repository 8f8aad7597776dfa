//! Setting a drawn move against the others, without listing them.

use houserules_rules::PlaceId;

use super::OfferCode;
use super::sources::{Family, Sink};
use super::tiers::{Rivalry, Tier};
use super::urn::Lot;
use crate::bits::Bits;
use crate::cpu::Portable;
use crate::machine::turn::Scorer;
use crate::machine::{Code, MoveStep, NO_MOVE, State, Unobserved};
use crate::{Action, Move};

/// A `prefer` rule under which only the moves of one group compete.
pub(super) struct Groups<B> {
    pub rule: usize,
    /// The moves of the tier that it prefers.
    pub preferred: OfferCode<B>,
    /// Whether all moves of a group start on one place.
    pub is_per_start: bool,
}

/// Notes the places from which candidates start.
struct Starts<'c, B> {
    families: &'c [Family<B>],
    places: B,
}

impl<B: Bits> Sink<B> for Starts<'_, B> {
    #[inline(never)]
    fn take(&mut self, _: &mut State<B>, family: u16, from: PlaceId, targets: B) -> bool {
        let (lot, family) = (Lot { targets, size: 0, family, from: from.0 }, &self.families[usize::from(family)]);
        let has_no_start = from == Move::NO_PLACE && family.stride == 0 && targets.any();
        self.places |= if has_no_start { B::ALL } else { lot.starts(family) };
        false
    }

    fn take_alike(&mut self, state: &mut State<B>, family: u16, shared: &Move, targets: B) -> bool {
        self.take(state, family, shared.from, targets)
    }
}

impl<B: Bits> Code<B> {
    /// Whether a drawn move that is not forbidden is legal.
    #[inline(never)]
    pub(super) fn beats_rivals(&self, state: &mut State<B>, step: &MoveStep<B>, tier: &Tier<B>, made: &Move) -> bool {
        match &tier.groups {
            Some(groups) => !self.is_passed_over(state, step, groups, made),
            None => tier.rivalry != Rivalry::Ceiling || self.reaches_ceiling(state, step, Some(Action::Move(*made))),
        }
    }

    #[inline(never)]
    pub(super) fn reaches_ceiling(&self, state: &mut State<B>, step: &MoveStep<B>, action: Option<Action>) -> bool {
        let (player, ceiling) = (step.offer.player, self.goals[step.offer.player.index()].ceiling);
        action.and_then(|action| self.outlook(state, player, action, Unobserved)) == Some(ceiling)
    }

    fn is_passed_over(&self, state: &mut State<B>, step: &MoveStep<B>, groups: &Groups<B>, made: &Move) -> bool {
        let (group, is_preferred) = self.standing(state, &step.offer, groups.rule, *made);
        if is_preferred {
            return false;
        }
        let start = made.from().filter(|_| groups.is_per_start).map_or(B::ALL, B::one);
        let from = groups.preferred.from.get(self, state) & start;
        groups.preferred.moves.iter().any(|offered| {
            self.any_of(state, offered, from, Unobserved, |state, pattern, rival| {
                self.standing(state, &step.offer, groups.rule, rival).0 == group
                    && !self.is_repeat(state, &step.offer, pattern, rival)
            })
        })
    }

    /// Takes out of some lots of moves that are not forbidden those that another of their group is preferred to.
    #[inline(never)]
    pub(super) fn keep_preferred_lots(
        &self,
        state: &mut State<B>,
        (step, tier): (&MoveStep<B>, &Tier<B>),
        groups: &Groups<B>,
        (lots, shared): (&mut [Lot<B>], &[Move]),
    ) {
        let (offer, from) = (&groups.preferred, groups.preferred.from.get(self, state));
        let sources = offer.sources.get_or_init(|| self.sources(offer));
        let mut starts = Starts { families: &sources.families, places: B::NONE };
        if sources.find_all(Portable, self, offer, state, from, &mut starts) {
            starts.places = B::ALL;
        }
        for lot in lots.iter_mut().filter(|_| starts.places.any()) {
            let family = &tier.sources.families[usize::from(lot.family)];
            let has_starts =
                groups.is_per_start && lot.is_plain() && self.patterns[usize::from(family.pattern)].is_go();
            let rivalled = if has_starts { lot.ends_from(family, starts.places) } else { B::ALL };
            let is_passed_over = |state: &mut _, made: &_| self.is_passed_over(state, step, groups, made);
            lot.targets ^=
                Lot { targets: lot.targets & rivalled, ..*lot }.select(self, state, (family, shared), is_passed_over);
            lot.size = lot.targets.count();
        }
    }

    /// Leaves candidates that score alike, and no worse than any move that is not forbidden. Gives their number.
    #[inline(never)]
    pub(super) fn keep_best_lots(
        &self,
        state: &mut State<B>,
        (step, tier): (&MoveStep<B>, &Tier<B>),
        contests: u8,
        lots: &mut [Lot<B>],
        shared: &[Move],
    ) -> u32 {
        let (scorer, mut made) = (Scorer::new(self, step, contests), NO_MOVE);
        let mut best = scorer.as_it_stands(state);
        // The lots before `first` are worse.
        let (mut keeps_idle, mut first, mut total) = (best.is_some(), 0, 0);
        for (index, lot) in lots.iter_mut().enumerate().filter(|(_, lot)| lot.size > 0) {
            let family = &tier.sources.families[usize::from(lot.family)];
            let stakes = step.stakes_of(family.pattern).filter(|_| lot.is_plain() && family.blank.becomes().is_none());
            let touching = stakes.map_or(lot.targets, |stakes| {
                stakes.bearing.touching(state, lot.targets, B::NONE, |places| lot.ends_from(family, places))
            });
            if keeps_idle && !touching.any() {
                total += lot.size;
                continue;
            }
            let mut kept = if keeps_idle { lot.targets ^ touching } else { B::NONE };
            for to in touching.places() {
                lot.fill(self, state, (family, shared), to, &mut made);
                if state.fault.is_some() {
                    break;
                }
                // A fault in the score counts only if the move is allowed, and making the move then finds it again.
                let previewed = scorer.previewed(state, family.pattern, &made).filter(|_| state.fault.take().is_none());
                let is_worse = previewed.is_some_and(|score| score < best);
                if is_worse || !self.allows(state, (step, tier), family, &made) {
                    continue;
                }
                let score = previewed.unwrap_or_else(|| scorer.once_made(state, &made));
                if score > best {
                    (best, kept, keeps_idle, first, total) = (score, B::at(to), false, index, 0);
                } else if score == best && score.is_some() {
                    kept |= B::at(to);
                }
            }
            (lot.targets, lot.size) = (kept, if kept.any() { kept.count() } else { 0 });
            total += lot.size;
        }
        lots[..first].iter_mut().for_each(|lot| (lot.targets, lot.size) = (B::NONE, 0));
        total
    }
}
