//! Whether a place is attacked.

use houserules_rules::{PlaceId, PlayerId};

use super::{Narrowing, Pattern};
use crate::Attack;
use crate::bits::Bits;
use crate::machine::layout::{Layout, OCCUPIED};
use crate::machine::{Code, State};
use crate::plan::Capture;

impl<B: Bits> Code<B> {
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
                    let hits = targets.has(capture.victim) && pattern.own.lets_through(self, state, capture);
                    if hits && state.wants_witness {
                        let target = state.top(&self.layout, capture.victim);
                        state.witness = Some(Attack { player: pattern.player, capture, target });
                    }
                    hits
                })
            },
        )
    }
}
