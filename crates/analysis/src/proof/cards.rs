//! What moving cards does to a world.

use houserules_rules::{Lying, Places};

use super::bounds::Region;
use super::range::Range;
use super::stock::Stock;
use super::world::World;

impl World<'_> {
    /// Tells whether any card may move. The order of a pile is not followed.
    pub fn lay(&mut self, stock: &Stock, cards: &Region, dealt: Option<Range>, pile: Option<Range>) -> bool {
        let all = &stock.rules.cards;
        let most = dealt.map_or(cards.most, |dealt| cards.most.min(dealt.high.max(0) as usize));
        if most == 0 || pile.is_some_and(|pile| pile.high < 0) {
            return false;
        }
        for (index, slot) in (0..).zip(all.piles.iter().map(|pile| pile.slot.index())) {
            let old = self.marks[slot];
            let may_get = pile.is_some_and(|pile| pile.contains(index));
            let may_lose = pile.is_none_or(|pile| pile.single() != Some(index)) && !(old.may & cards.may).is_empty();
            self.marks[slot] = Region::new(
                old.may | if may_get { cards.may } else { Places::NONE },
                old.must - if may_lose { cards.may } else { Places::NONE },
                old.least.saturating_sub(if may_lose { most } else { 0 }),
                old.most + if may_get { most } else { 0 },
            );
        }
        let anywhere = Range::between(0, Lying::at(all.piles.len(), 0).into());
        for (card, first) in all.all.iter().filter_map(|card| Some((card, all.lying?))) {
            self.counters[first.index() + card.place.index()] = anywhere;
        }
        true
    }
}
