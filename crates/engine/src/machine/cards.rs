//! Keeps the cards of each pile in their order.

use houserules_rules::{Lying, PlaceId, Slot, limits};

use super::layout::{Cell, Layout};
use super::{Code, State};
use crate::bits::Bits;
use crate::{Action, Move, Next};

impl<B: Bits> Code<B> {
    fn lying(&self, card: PlaceId) -> Cell {
        Layout::<B>::counter(self.rules.cards.lying.unwrap_or(Slot(0))) + Cell::from(card.0)
    }

    fn cards_in(&self, state: &State<B>, pile: usize) -> B {
        state.set(self.layout.mark(self.rules.cards.piles[pile].slot))
    }

    /// Lends some cards as a list, top first. Those of a later pile come before those of an earlier one.
    pub(super) fn in_order<T>(
        &self,
        state: &mut State<B>,
        cards: B,
        work: impl FnOnce(&mut State<B>, &[Held]) -> T,
    ) -> T {
        let (mut list, mut count) = ([Held(0); limits::PLACES], 0);
        for card in (cards & B::of(&self.rules.board.cards)).places() {
            list[count] = Held((state.cell(self.lying(card)) as u32) * limits::PLACES as u32 + u32::from(card.0));
            count += 1;
        }
        list[..count].sort_unstable_by(|one, other| other.cmp(one));
        state.work += count;
        work(state, &list[..count])
    }

    /// Top first.
    pub(super) fn pile(&self, state: &State<B>, pile: usize) -> Vec<Option<PlaceId>> {
        let cards = self.cards_in(state, pile);
        let mut list = vec![None; cards.count() as usize];
        cards.places().for_each(|card| list[Lying::height(state.cell(self.lying(card)))] = Some(card));
        list.reverse();
        list
    }

    /// Fills an empty pile with cards that are in none, top first.
    pub(super) fn fill_pile(&self, state: &mut State<B>, pile: usize, cards: impl DoubleEndedIterator<Item = PlaceId>) {
        cards.rev().for_each(|card| self.lay_card(state, card, Some(pile), false));
    }

    /// With no pile, the card leaves the game.
    pub(super) fn lay_card(&self, state: &mut State<B>, card: PlaceId, pile: Option<usize>, under: bool) {
        let register = |pile: usize| self.layout.mark(self.rules.cards.piles[pile].slot);
        let lay = state.cell(self.lying(card));
        if let Some(old) = Lying::pile(lay) {
            *state.set_mut(register(old)) &= !B::one(card);
            self.shift(state, old, lay, -1);
        }
        let Some(pile) = pile else { return state.write(self.lying(card), 0) };
        let height = if under { 0 } else { self.cards_in(state, pile).count() as usize };
        self.shift(state, pile, Lying::at(pile, height), 1);
        *state.set_mut(register(pile)) |= B::one(card);
        state.write(self.lying(card), Lying::at(pile, height));
    }

    /// Copies of a card in one pile are one choice: the topmost. For chance it is listed once for each of them.
    #[inline(always)]
    pub(super) fn merge_copies(&self, state: &State<B>, actions: &mut Vec<Action>) {
        if self.has_copies && matches!(actions.first(), Some(Action::Move(_))) {
            self.keep_topmost_copies(state, actions);
        }
    }

    fn keep_topmost_copies(&self, state: &State<B>, actions: &mut Vec<Action>) {
        let cards = &self.rules.cards;
        // What copies share, and then what puts the topmost first.
        let key = |action: &Action| match *action {
            Action::Move(made) if let Some(card) = cards.card(made.to) => {
                let (first, lying) = (Move { to: card.first_copy, ..made }, state.cell(self.lying(card.place)));
                ((Action::Move(first), Lying::pile(lying)), (-lying, made.to))
            }
            other => ((other, None), (0, Move::NO_PLACE)),
        };
        actions.sort_unstable_by_key(key);
        actions.chunk_by_mut(|one, other| key(one).0 == key(other).0).for_each(|copies| {
            let topmost = copies[0];
            copies.fill(topmost);
        });
        if matches!(state.head.status, Next::Choose(_)) {
            actions.dedup();
        }
    }

    /// Moves the cards that lie so high or higher.
    fn shift(&self, state: &mut State<B>, pile: usize, lowest: i32, by: i32) {
        let cards = self.cards_in(state, pile);
        if Lying::height(lowest) >= cards.count() as usize {
            return;
        }
        state.work += cards.count() as usize / 4;
        for cell in cards.places().map(|card| self.lying(card)) {
            if state.cell(cell) >= lowest {
                state.write(cell, state.cell(cell) + by);
            }
        }
    }
}

/// A card, which sorts by where it lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Held(u32);

impl Held {
    pub fn card(self) -> PlaceId {
        PlaceId::new(self.0 as usize % limits::PLACES)
    }

    pub fn pile(self) -> Option<usize> {
        Lying::pile((self.0 / limits::PLACES as u32) as i32)
    }
}
