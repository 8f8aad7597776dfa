//! Whether a place is attacked, and whether a player is in check.

use houserules_rules::{EntryId, PlaceId, PlayerId};

use super::{Narrowing, Pattern};
use crate::bits::Bits;
use crate::machine::layout::{Layout, OCCUPIED};
use crate::machine::lower::{CondCode, Lowering};
use crate::machine::{Code, State};
use crate::plan::Capture;
use crate::{Attack, Check};

/// A [`CheckRule`](houserules_rules::CheckRule) as code.
pub struct CheckCode<B> {
    entry: EntryId,
    condition: CondCode<B>,
    royal_kinds: u32,
}

impl<B: Bits> Lowering<'_, B> {
    pub(in crate::machine) fn checks(&mut self, player: PlayerId) -> Vec<CheckCode<B>> {
        let checks = self.rules.check_rules(player).into_iter().map(|rule| {
            let condition = self.within(Some(rule.entry), None, |lowering| lowering.cond(rule.condition));
            CheckCode { entry: rule.entry, condition, royal_kinds: rule.royal_kinds }
        });
        checks.collect()
    }
}

impl<B: Bits> Code<B> {
    /// The rules were not asked this in play, so no fault comes of it.
    pub fn in_check(&self, state: &mut State<B>, player: PlayerId) -> Option<Check> {
        let (fault, mut first, mut royal) = (state.fault, None, B::NONE);
        state.work = 0;
        for check in &self.checks[player.index()] {
            if !check.condition.holds(self, state) {
                continue;
            }
            first = first.or(Some(check.entry));
            for piece in self.layout.pieces(1 << player.0, check.royal_kinds) {
                let places = (state.set(self.layout.piece(piece)) & self.layout.on_board).places().map(B::one);
                places.filter(|&place| self.attacked(state, player, place)).for_each(|place| royal |= place);
            }
        }
        state.fault = fault;
        first.map(|rule| Check { rule, royal: royal.to_places() })
    }

    /// See [`Cond::Attacked`](houserules_rules::Cond::Attacked).
    pub fn attacked(&self, state: &mut State<B>, player: PlayerId, places: B) -> bool {
        if state.attacking {
            return false;
        }
        if let Some(answer) = self.accelerator.as_ref().and_then(|fast| fast.attacked(self, state, player, places)) {
            return answer;
        }
        self.attacked_by(state, player, places, &self.attackers)
    }

    /// The same, by some patterns only.
    pub fn attacked_by(&self, state: &mut State<B>, player: PlayerId, places: B, patterns: &[u16]) -> bool {
        let held = state.set(Layout::<B>::owner(player));
        state.attacking = true;
        let attacked = self.is_captured(state, player, places & held, patterns)
            || (places & !held).places().any(|place| {
                state.trial(|state| {
                    self.imagine(state, player, place);
                    self.is_captured(state, player, B::one(place), patterns)
                })
            });
        state.attacking = false;
        attacked
    }

    /// Puts a piece of no kind on a place.
    fn imagine(&self, state: &mut State<B>, player: PlayerId, place: PlaceId) {
        state.blank(&self.layout, B::one(place) & !self.layout.shared);
        *state.set_mut(Layout::<B>::owner(player)) |= B::one(place);
        *state.set_mut(OCCUPIED) |= B::one(place);
    }

    #[inline]
    fn is_captured(&self, state: &mut State<B>, player: PlayerId, targets: B, patterns: &[u16]) -> bool {
        let threatens = |&index: &u16| {
            let pattern = &self.patterns[usize::from(index)];
            pattern.player != player && state.head.is_playing(pattern.player) && self.captures(state, pattern, targets)
        };
        targets.any() && patterns.iter().any(threatens)
    }

    #[inline]
    fn captures(&self, state: &mut State<B>, pattern: &Pattern<B>, targets: B) -> bool {
        let mut from = B::ALL;
        if pattern.is_go() && pattern.choices.is_empty() {
            let movers = pattern.movers.get(self, state);
            if !movers.any() {
                return false;
            }
            let spans = pattern.spans(&self.layout, &self.plans[usize::from(pattern.index)]);
            let in_line = |from: &PlaceId| (spans[from.index()].victims & targets).any();
            from = movers.places().filter(in_line).fold(B::NONE, |all, from| all | B::one(from));
            if !from.any() {
                return false;
            }
        }
        let to = if pattern.capture == Capture::Taking && pattern.is_go() { B::ALL } else { targets };
        self.generate(
            state,
            pattern,
            &Narrowing { sieves: [Some(&pattern.own), None], from, to },
            &mut |state, batch| {
                batch.targets.places().any(|to| {
                    let capture = self.complete(state, &batch, to);
                    let hits = targets.has(capture.victim) && pattern.own.lets_through(self, state, &capture);
                    if hits && self.is_observed {
                        let target = state.top(&self.layout, capture.victim);
                        state.trace.attack = Some(Attack { player: pattern.player, capture, target });
                    }
                    hits
                })
            },
        )
    }
}
