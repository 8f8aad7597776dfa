//! Counting the legal moves of a step from the lots that a draw picks among.

use super::Urn;
use super::tiers::{Rivalry, Tier};
use crate::Action;
use crate::bits::Bits;
use crate::cpu::Portable;
use crate::machine::{Code, MoveStep, NO_MOVE, State};

impl<B: Bits> Code<B> {
    /// Counts the legal moves of the patterns for which `is_counted`, and adds the other legal actions to a list.
    /// `None`, with nothing added, if there is no move or it takes the whole list to decide.
    #[inline(never)]
    pub(in crate::machine) fn count_or_list(
        &self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        urn: &mut Urn<B>,
        is_counted: &dyn Fn(u16) -> bool,
        out: &mut Vec<Action>,
    ) -> Option<u64> {
        let tier = self.gather_legal(state, step, urn);
        // Listing finds any fault again.
        let (None, Some(tier)) = (state.fault.take(), tier) else { return None };
        let ((lots, shared), mut made, mut count) = (urn.contents(), NO_MOVE, 0);
        for lot in lots.iter() {
            let family = || &tier.sources.families[usize::from(lot.family)];
            if step.ends_turn || is_counted(family().pattern) {
                count += u64::from(lot.size);
                continue;
            }
            for to in lot.targets.places() {
                lot.fill(self, state, (family(), shared), to, &mut made);
                out.push(Action::Move(made));
            }
        }
        out.extend(step.optional_exit());
        Some(count)
    }

    /// Leaves just the legal moves in the urn, and gives their tier.
    fn gather_legal<'s>(&self, state: &mut State<B>, step: &'s MoveStep<B>, urn: &mut Urn<B>) -> Option<&'s Tier<B>> {
        let from = step.offer.from.get(self, state);
        for tier in self.tiers_of(step) {
            let candidates = match self.cpu {
                Some(cpu) => urn.fill(cpu, self, state, tier, from),
                None => urn.fill(Portable, self, state, tier, from),
            };
            if candidates? == 0 || self.sift_lots(state, (step, tier), urn) == 0 {
                continue;
            }
            let (lots, shared) = urn.contents();
            match tier.rivalry {
                Rivalry::None | Rivalry::Ranked => {}
                Rivalry::Scored(_) | Rivalry::Ceiling => {
                    (self.keep_best_lots(state, (step, tier), tier.contests?, lots, shared) > 0).then_some(())?;
                }
                Rivalry::Grouped => {
                    self.keep_preferred_lots(state, (step, tier), tier.groups.as_ref()?, (lots, shared))
                }
                Rivalry::Listed => return None,
            }
            return Some(tier);
        }
        None
    }
}
