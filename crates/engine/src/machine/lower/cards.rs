//! Finding and moving cards.

use houserules_rules::{Lay, Num, Set};

use super::statements::step;
use super::{Lowering, SetCode, StmtCode};
use crate::bits::Bits;

impl<B: Bits> Lowering<'_, B> {
    pub(super) fn nth_from_top(&mut self, cards: &Set, nth: &Num) -> SetCode<B> {
        let (cards, nth) = (self.set(cards), self.num(nth));
        self.add_load(self.rules.cards.all.len());
        SetCode::call(move |code, state| {
            let (cards, index) = (cards.get(code, state), nth.get(code, state) - 1);
            code.in_order(state, cards, |_, list| list.get(index as usize).map_or(B::NONE, |held| B::one(held.card())))
        })
    }

    pub(super) fn lay(&mut self, lay: &Lay) -> StmtCode<B> {
        let (cards, under) = (self.set(&lay.cards), lay.under);
        let [dealt, pile] = [&lay.dealt, &lay.pile].map(|number| number.as_ref().map(|number| self.num(number)));
        self.add_load(self.rules.cards.all.len());
        step(move |code, state| {
            let cards = cards.get(code, state);
            let dealt = dealt.as_ref().map(|dealt| dealt.get(code, state).max(0) as usize);
            let pile = pile.as_ref().map(|pile| pile.get(code, state) as usize);
            if pile.is_some_and(|pile| pile >= code.rules.cards.piles.len()) {
                return;
            }
            code.in_order(state, cards, |state, list| {
                let list = &list[..dealt.unwrap_or(usize::MAX).min(list.len())];
                let is_top_first = dealt.is_some() || under;
                for index in 0..list.len() {
                    let held = list[if is_top_first { index } else { list.len() - 1 - index }];
                    code.lay_card(state, held.card(), pile, under);
                }
            });
        })
    }
}
