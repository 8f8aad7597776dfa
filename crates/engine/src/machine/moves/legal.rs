//! Which moves of an offer the `forbid move` and `prefer move` rules leave.

use houserules_rules::limits;

use super::pattern::Preference;
use super::{Narrowing, OfferCode, Offered, Pattern};
use crate::bits::Bits;
use crate::machine::{Code, Observer, State, Unobserved};
use crate::{Action, FaultKind, Move, Refusal};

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
    pub fn passes(&self, state: &mut State<B>, offered: &Offered<B>, tried: &Move) -> bool {
        let pattern = &self.patterns[usize::from(offered.pattern)];
        state.spend(pattern.work, None)
            && offered.sieve.as_ref().is_none_or(|sieve| sieve.lets_through(self, state, tried))
            && pattern.legal.lets_through(self, state, tried)
    }

    /// As [`Self::passes`], for a move that the rules that forbid have not narrowed down.
    fn passes_each_rule(
        &self,
        state: &mut State<B>,
        offered: &Offered<B>,
        tried: Move,
        observer: impl Observer,
    ) -> bool {
        let pattern = &self.patterns[usize::from(offered.pattern)];
        let mut sieves = offered.sieve.iter().chain([&pattern.own]);
        if !(state.spend(pattern.work, None) && sieves.all(|sieve| sieve.lets_through(self, state, &tried))) {
            return false;
        }
        let mut passes = true;
        for &(rule, ref clause) in &pattern.forbids {
            if let Err(attack) = clause.judge(self, state, tried) {
                observer.refuse(Action::Move(tried), Refusal::Forbidden { tried, rule, attack });
                passes = false;
            }
        }
        passes
    }

    /// Whether an earlier rule of the offer gives the very same move.
    #[inline(always)]
    pub fn is_repeat(&self, state: &mut State<B>, offer: &OfferCode<B>, pattern: &Pattern<B>, tried: Move) -> bool {
        !pattern.twins.is_empty() && self.has_twin(state, offer, pattern, tried)
    }

    #[inline(never)]
    fn has_twin(&self, state: &mut State<B>, offer: &OfferCode<B>, pattern: &Pattern<B>, tried: Move) -> bool {
        let mut gives_it = |offered: &Offered<B>| {
            let (twin, narrowing) = self.narrowing(offered, B::one(tried.from));
            self.generate(state, twin, &Narrowing { to: B::one(tried.to), ..narrowing }, &mut |state, batch| {
                let other = self.complete(state, &batch, tried.to);
                Move { rule: tried.rule, way: tried.way, ..other } == tried && self.passes(state, offered, &other)
            })
        };
        offer.moves.iter().any(|other| pattern.twins.contains(&other.pattern) && gives_it(other))
    }

    /// Visits the moves that no `forbid move` rule forbids, until `visit` has enough. Then it is true.
    #[inline]
    pub fn any_move(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        observer: impl Observer,
        mut visit: impl FnMut(&mut State<B>, &Pattern<B>, Move) -> bool,
    ) -> bool {
        let from = offer.from.get(self, state);
        offer.moves.iter().any(|offered| self.any_of(state, offered, from, observer, &mut visit))
    }

    #[inline(always)]
    pub(super) fn any_of<O: Observer>(
        &self,
        state: &mut State<B>,
        offered: &Offered<B>,
        from: B,
        observer: O,
        mut visit: impl FnMut(&mut State<B>, &Pattern<B>, Move) -> bool,
    ) -> bool {
        let (pattern, mut narrowing) = self.narrowing(offered, from);
        if O::IS_PRESENT {
            narrowing.sieves[0] = Some(&pattern.own);
        }
        self.generate(state, pattern, &narrowing, &mut |state, batch| {
            batch.targets.places().any(|to| {
                let tried = self.complete(state, &batch, to);
                let passes = match O::IS_PRESENT {
                    true => self.passes_each_rule(state, offered, tried, observer),
                    false => self.passes(state, offered, &tried),
                };
                passes && visit(state, pattern, tried) || state.fault.is_some()
            })
        })
    }

    #[inline(never)]
    pub fn can_move(&self, state: &mut State<B>, offer: &OfferCode<B>) -> bool {
        if self.accelerator.as_ref().is_some_and(|fast| fast.sees_a_move(self, state, offer)) {
            return true;
        }
        let found = if self.is_observed { None } else { self.has_candidate_that_passes(state, offer) };
        found.unwrap_or_else(|| self.searches_a_move(state, offer))
    }

    #[inline(never)]
    fn searches_a_move(&self, state: &mut State<B>, offer: &OfferCode<B>) -> bool {
        let from = offer.from.get(self, state);
        offer.moves.iter().any(|offered| self.any_of(state, offered, from, Unobserved, |_, _, _| true))
    }

    /// Fills an empty list with the moves that are neither forbidden nor passed over for others.
    pub fn list_moves<O: Observer>(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        out: &mut Vec<Action>,
        observer: O,
    ) {
        if !O::IS_PRESENT && self.accelerator.as_ref().is_some_and(|fast| fast.list_moves(self, state, offer, out)) {
            return;
        }
        self.list_unforbidden(state, offer, out, observer);
        self.keep_preferred(state, offer, out, observer);
    }

    #[inline(never)]
    pub fn list_unforbidden(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        out: &mut Vec<Action>,
        observer: impl Observer,
    ) {
        self.any_move(state, offer, observer, |state, pattern, legal| {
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
    pub(super) fn standing(&self, state: &mut State<B>, offer: &OfferCode<B>, rule: usize, tried: Move) -> (u64, bool) {
        let pattern = self.pattern_of(offer.player, &tried);
        let Preference { condition, per, .. } = &pattern.prefers[rule];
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

    /// Applies the `prefer` rules to a list of moves.
    #[inline(always)]
    pub fn keep_preferred(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        list: &mut Vec<Action>,
        observer: impl Observer,
    ) {
        offer.prefers.iter().for_each(|&rule| self.prefer(state, offer, rule, list, observer));
    }

    #[inline(never)]
    fn prefer<O: Observer>(
        &self,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        rule: usize,
        list: &mut Vec<Action>,
        observer: O,
    ) {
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
        let stays = |&(group, is): &(u64, bool)| is || preferred.binary_search(&(group, true)).is_err();
        if O::IS_PRESENT {
            let moves = || list.iter().filter_map(Action::as_move).zip(&*each);
            for (tried, &(group, _)) in moves().filter(|(_, standing)| !stays(standing)) {
                let better = moves().find(|(_, standing)| **standing == (group, true)).map_or(tried, |(it, _)| it);
                let rule = self.pattern_of(offer.player, &tried).prefers[rule].entry;
                observer.refuse(Action::Move(tried), Refusal::Preferred { tried, rule, better });
            }
        }
        let mut each = each.iter();
        list.retain(|_| each.next().is_some_and(stays));
        state.spare_standings = standings;
    }
}
