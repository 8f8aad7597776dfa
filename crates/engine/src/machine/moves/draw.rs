//! Drawing a move at random, judging only those that are drawn.

use houserules_rules::limits;

use super::{Batch, OfferCode, Offered};
use crate::bits::Bits;
use crate::machine::{Code, State};
use crate::{Move, Rng};

/// Each draw goes through the batches. Once so many have been gone through, listing the moves is quicker.
const MOST_LOOKS: usize = 1 << 16;

/// A batch to draw from.
#[derive(Clone)]
pub struct Lot<B> {
    batch: Batch<B>,
    size: u32,
    /// An index into the moves of the offer.
    part: u16,
}

impl<B: Bits> Code<B> {
    /// The part of an offer whose moves are all of the offer's, and come in one batch.
    #[inline(always)]
    pub(in crate::machine) fn only_batch<'o>(&self, offer: &'o OfferCode<B>) -> Option<&'o Offered<B>> {
        let [offered] = &offer.moves[..] else { return None };
        self.patterns[usize::from(offered.pattern)].is_one_batch.then_some(offered)
    }

    /// Draws evenly from the moves of [`Self::only_batch`] that are not forbidden.
    #[inline(always)]
    pub(in crate::machine) fn draw_from_batch(
        &self,
        state: &mut State<B>,
        offered: &Offered<B>,
        rng: &mut Rng,
    ) -> Option<Move> {
        let (pattern, narrowing) = self.narrowing(offered, B::ALL);
        let mut targets = self.named(state, pattern, &narrowing);
        while targets.any() {
            let to = targets.nth(rng.below(targets.count() as usize) as u32);
            let tried = self.complete_with(state, pattern, pattern.blank, to);
            if self.passes(state, offered, tried) {
                return Some(tried);
            }
            targets ^= B::one(to);
        }
        None
    }

    /// Draws from the moves that are not forbidden, and `others` more that are no moves, until one is accepted. All that
    /// would be accepted are equally likely. `Some(None)` is one of the others. It may give up early.
    #[inline(never)]
    pub fn draw_move(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        mut others: u32,
        rng: &mut Rng,
        mut accept: impl FnMut(&mut State<B>, Option<Move>) -> bool,
    ) -> Option<Option<Move>> {
        let mut lots = std::mem::take(&mut state.spare_lots);
        lots.clear();
        let (from, mut total) = (offer.from.get(self, state), 0);
        let too_many = offer.moves.iter().zip(0..).any(|(offered, part)| {
            let (pattern, narrowing) = self.narrowing(offered, from);
            self.search(state, pattern, &narrowing, true, &mut |_, batch| {
                let size = batch.targets.count();
                lots.push(Lot { batch, size, part });
                total += size;
                total as usize > limits::ACTIONS
            })
        });
        let (mut drawn, mut looks) = (None, 0);
        while drawn.is_none() && total + others > 0 && !too_many && looks < MOST_LOOKS && state.fault.is_none() {
            looks += lots.len();
            let mut index = rng.below((total + others) as usize) as u32;
            let holds_it = |lot: &&mut Lot<B>| index.checked_sub(lot.size).map(|rest| index = rest).is_none();
            let Some(lot) = lots.iter_mut().find(holds_it) else {
                others -= 1;
                drawn = accept(state, None).then_some(None);
                continue;
            };
            let to = lot.batch.targets.nth(index);
            let (tried, offered) = (self.complete(state, &lot.batch, to), &offer.moves[usize::from(lot.part)]);
            let pattern = &self.patterns[usize::from(offered.pattern)];
            if self.passes(state, offered, tried)
                && !self.is_repeat(state, offer, pattern, tried)
                && accept(state, Some(tried))
            {
                drawn = Some(Some(tried));
            }
            lot.batch.targets ^= B::one(to);
            (lot.size, total) = (lot.size - 1, total - 1);
        }
        state.spare_lots = lots;
        drawn
    }
}
