//! Asking one condition of many places.

use houserules_rules::{Cond, LocalId, Node, Set};

use super::sets::each_place;
use super::{Lowering, SetCode};
use crate::Move;
use crate::bits::Bits;
use crate::machine::{Code, NO_MOVE, State};

/// Gives those of some places for which a condition holds.
pub type Selector<B> = Box<dyn Fn(&Code<B>, &mut State<B>, B) -> B + Send + Sync>;

/// What stands for each place in turn.
#[derive(Clone, Copy)]
pub(in crate::machine) enum Each {
    Local(LocalId),
    From,
    To,
}

impl Each {
    fn is(self, set: &Set) -> bool {
        match (self, set) {
            (Self::Local(local), Set::Local(other)) => local == *other,
            (Self::From, Set::From) | (Self::To, Set::To) => true,
            _ => false,
        }
    }

    fn is_in(self, cond: &Cond) -> bool {
        Node::Cond(cond).contains(&mut |node| matches!(node, Node::Set(set) if self.is(set)))
    }

    /// Whether `and`, `or` and `not` lead to a question that an accelerator may answer for all the places at once.
    fn is_asked_at_once(self, cond: &Cond) -> bool {
        match cond {
            Cond::And(items) | Cond::Or(items) => items.iter().any(|item| self.is_asked_at_once(item)),
            Cond::Not(inner) => self.is_asked_at_once(inner),
            Cond::Attacked(_, places) => self.is(places),
            Cond::Can(offer) => offer.from.as_ref().is_some_and(|from| self.is(from)) && !self.is_in(&offer.condition),
            _ => false,
        }
    }
}

impl<B: Bits> Lowering<'_, B> {
    pub(super) fn filter(&mut self, local: LocalId, places: &Set, cond: &Cond) -> SetCode<B> {
        let (places, select) = (self.set(places), self.selector(Each::Local(local), cond));
        let bound = places.bound();
        SetCode::call(move |code, state| {
            let places = places.get(code, state);
            select(code, state, places)
        })
        .within(bound)
    }

    /// With [`Each::From`] or [`Each::To`], the condition must ask nothing else about the move.
    pub(in crate::machine) fn selector(&mut self, each: Each, cond: &Cond) -> Selector<B> {
        if !each.is_asked_at_once(cond) || !self.take_room(1) {
            return self.one_by_one(each, cond);
        }
        match cond {
            Cond::And(items) | Cond::Or(items) => {
                let items: Vec<_> = items.iter().map(|item| self.selector(each, item)).collect();
                let flip = if matches!(cond, Cond::Or(_)) { B::ALL } else { B::NONE };
                Box::new(move |code, state, places| {
                    let undecided = items.iter().fold(places, |left, item| left & (item(code, state, left) ^ flip));
                    places & (undecided ^ flip)
                })
            }
            Cond::Not(inner) => {
                let inner = self.selector(each, inner);
                Box::new(move |code, state, places| places & !inner(code, state, places))
            }
            &Cond::Attacked(player, _) => {
                let rest = self.one_by_one(each, cond);
                Box::new(move |code, state, places| {
                    let fast = code.accelerator.as_ref().filter(|_| !state.attacking);
                    let [attacked, doubtful] =
                        fast.map_or([B::NONE, places], |fast| fast.attacked_among(code, state, player, places));
                    state.work += places.count() as usize;
                    attacked | if doubtful.any() { rest(code, state, doubtful) } else { B::NONE }
                })
            }
            Cond::Can(offer) => {
                let (offer, rest) = (self.offer(offer), self.one_by_one(each, cond));
                Box::new(move |code, state, places| {
                    let movers = code.accelerator.as_ref().and_then(|fast| fast.movers(code, state, &offer, places));
                    movers.unwrap_or_else(|| rest(code, state, places))
                })
            }
            _ => self.one_by_one(each, cond),
        }
    }

    fn one_by_one(&mut self, each: Each, cond: &Cond) -> Selector<B> {
        let (cond, toll) = self.tolled(|lowering| lowering.cond(cond));
        if let Each::Local(local) = each {
            return Box::new(move |code, state, places| {
                let mut kept = B::NONE;
                each_place(state, (local, toll), places, |state, place| {
                    kept |= if cond.holds(code, state) { place } else { B::NONE };
                    true
                });
                kept
            });
        }
        Box::new(move |code, state, places| {
            let (outer, mut kept) = (state.head.now, B::NONE);
            for place in places.places() {
                state.focus(Move { from: place, to: place, ..NO_MOVE });
                if toll.pay(state) && cond.holds(code, state) {
                    kept |= B::at(place);
                }
            }
            state.focus(outer);
            kept
        })
    }
}
