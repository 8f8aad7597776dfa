//! Which moves of an offer the `forbid move` and `prefer move` rules leave.

use houserules_rules::limits;

use super::{Narrowing, OfferCode, Offered, Pattern};
use crate::bits::Bits;
use crate::machine::{Code, State};
use crate::{Action, FaultKind, Move};

impl<B: Bits> Code<B> {
    #[inline(always)]
    pub fn narrowing<'c>(&'c self, offered: &'c Offered<B>, from: B) -> (&'c Pattern<B>, Narrowing<'c, B>) {
        let pattern = &self.patterns[usize::from(offered.pattern)];
        (
            pattern,
            Narrowing {
                sieves: [Some(&pattern.legal).filter(|sieve| sieve.narrows), offered.sieve.as_ref()],
                from,
                to: B::ALL,
            },
        )
    }

    /// Judges a move that was generated for this part of an offer.
    #[inline(always)]
    pub fn passes(&self, state: &mut State<B>, offered: &Offered<B>, tried: Move) -> bool {
        let pattern = &self.patterns[usize::from(offered.pattern)];
        state.spend(pattern.work, None)
            && offered.sieve.as_ref().is_none_or(|sieve| sieve.lets_through(self, state, tried))
            && pattern.legal.lets_through(self, state, tried)
    }

    /// Whether an earlier rule of the offer gives the very same move.
    #[inline]
    pub fn is_repeat(&self, state: &mut State<B>, offer: &OfferCode<B>, pattern: &Pattern<B>, tried: Move) -> bool {
        let mut gives_it = |offered: &Offered<B>| {
            let (twin, narrowing) = self.narrowing(offered, B::one(tried.from));
            self.generate(state, twin, &Narrowing { to: B::one(tried.to), ..narrowing }, &mut |state, batch| {
                let other = self.complete(state, &batch, tried.to);
                Move { rule: tried.rule, way: tried.way, ..other } == tried && self.passes(state, offered, other)
            })
        };
        !pattern.twins.is_empty()
            && offer.moves.iter().any(|other| pattern.twins.contains(&other.pattern) && gives_it(other))
    }

    /// Visits the moves that no `forbid move` rule forbids, until `visit` has enough. Then it is true.
    #[inline]
    pub fn any_move(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        mut visit: impl FnMut(&mut State<B>, &Pattern<B>, Move) -> bool,
    ) -> bool {
        let from = offer.from.get(self, state);
        offer.moves.iter().any(|offered| self.any_of(state, offered, from, &mut visit))
    }

    #[inline(always)]
    fn any_of(
        &self,
        state: &mut State<B>,
        offered: &Offered<B>,
        from: B,
        mut visit: impl FnMut(&mut State<B>, &Pattern<B>, Move) -> bool,
    ) -> bool {
        let (pattern, narrowing) = self.narrowing(offered, from);
        self.generate(state, pattern, &narrowing, &mut |state, batch| {
            batch.targets.places().any(|to| {
                let tried = self.complete(state, &batch, to);
                self.passes(state, offered, tried) && visit(state, pattern, tried) || state.fault.is_some()
            })
        })
    }

    pub fn can_move(&self, state: &mut State<B>, offer: &OfferCode<B>) -> bool {
        if let Some(answer) = self.accelerator.as_ref().and_then(|fast| fast.can_move(self, state, offer)) {
            return answer;
        }
        let from = offer.from.get(self, state);
        offer.moves.iter().any(|offered| {
            let (pattern, narrowing) = self.narrowing(offered, from);
            if pattern.legal.rest.is_empty() && offered.sieve.is_none() {
                return self.generate(state, pattern, &narrowing, &mut |_, _| true);
            }
            self.any_of(state, offered, from, |_, _, _| true)
        })
    }

    /// Fills an empty list with the moves that are neither forbidden nor passed over for others.
    pub fn list_moves(&self, state: &mut State<B>, offer: &OfferCode<B>, out: &mut Vec<Action>) {
        if self.accelerator.as_ref().is_some_and(|fast| fast.list_moves(self, state, offer, out)) {
            return;
        }
        self.list_unforbidden(state, offer, out);
        offer.prefers.iter().for_each(|&rule| self.prefer(state, offer, rule, out));
    }

    pub fn list_unforbidden(&self, state: &mut State<B>, offer: &OfferCode<B>, out: &mut Vec<Action>) {
        self.any_move(state, offer, |state, pattern, legal| {
            if !self.is_repeat(state, offer, pattern, legal) {
                out.push(Action::Move(legal));
            }
            if out.len() > limits::ACTIONS {
                state.fail(FaultKind::TooMuchWork, Some(self.rules.moves[legal.rule.index()].entry));
            }
            false
        });
    }

    /// What a move must share with others to compete under a `prefer` rule, and whether it is preferred.
    pub fn standing(&self, state: &mut State<B>, offer: &OfferCode<B>, rule: usize, tried: Move) -> (u64, bool) {
        let pattern = self.pattern_of(offer.player, &tried);
        let (condition, per) = &pattern.prefers[rule];
        state.spend(pattern.work, None);
        let outer = state.head.now;
        state.focus(tried);
        let mix = |key: u64, word: u64| (key.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ word >> 32;
        let group = per.iter().fold(1, |key, set| {
            let set = set.get(self, state);
            (0..B::WIDTH / 64).map(|index| set.word(index)).fold(key, mix)
        });
        let preferred = condition.holds(self, state);
        state.focus(outer);
        (group, preferred)
    }

    /// Applies one `prefer` rule to a list of moves.
    pub fn prefer(&self, state: &mut State<B>, offer: &OfferCode<B>, rule: usize, list: &mut Vec<Action>) {
        if list.len() < 2 || state.fault.is_some() {
            return;
        }
        let mut standings = std::mem::take(&mut state.spare_standings);
        standings.clear();
        standings.extend(list.iter().filter_map(Action::as_move).map(|tried| self.standing(state, offer, rule, tried)));
        // The groups with a preferred move go after the standings, in order.
        for index in 0..list.len() {
            if standings[index].1 {
                standings.push(standings[index]);
            }
        }
        let (each, preferred) = standings.split_at_mut(list.len());
        preferred.sort_unstable();
        let mut each = each.iter();
        list.retain(|_| each.next().is_some_and(|&(group, is)| is || preferred.binary_search(&(group, true)).is_err()));
        state.spare_standings = standings;
    }
}
