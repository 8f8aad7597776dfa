//! Pointing at a card to play it, and at a pile to take from it.

use houserules_engine::{Move, Sketch};
use houserules_rules::{Node, PlaceId, Places, Set, Stmt};

use crate::table::Answer;
use crate::{Party, Table, Wait};

impl Table {
    pub(super) fn is_card(&self, place: PlaceId) -> bool {
        self.rules().cards.card(place).is_some()
    }

    /// Whether there is nothing to point at for it: it has no place, or names a card that the player cannot see.
    pub(super) fn is_placeless(&self, made: &Move) -> bool {
        made.to().is_none_or(|to| self.is_card(to) && !self.in_sight.contains(self.rules().cards.first_copy(to)))
    }

    pub(super) fn playable_cards(&self) -> Places {
        self.legal_moves().filter_map(|made| Some(self.rules().cards.first_copy(made.to()?))).collect::<Places>()
            & self.in_sight
    }

    pub(super) fn point_at_card(&mut self, party: Party, card: PlaceId) -> Answer {
        let cards = &self.rules().cards;
        let fitting: Vec<Move> = self.legal_moves().filter(|made| cards.first_copy(made.to) == card).collect();
        self.put_back();
        if fitting.is_empty() {
            return Err(self.why_not(Sketch { to: Some(card), ..Sketch::default() }));
        }
        self.offer(party, &fitting)
    }

    /// The legal moves that name no card, and take some from a pile.
    fn taking_from(&self, pile: usize) -> Vec<Move> {
        let (Wait::Person(player), rules) = (self.wait(), self.rules()) else { return Vec::new() };
        let mut is_pile = |node| matches!(node, Node::Set(Set::Mark(slot)) if *slot == rules.cards.piles[pile].slot);
        let mut takes =
            |node| matches!(node, Node::Stmt(Stmt::Lay(lay)) if Node::Set(&lay.cards).contains(&mut is_pile));
        let fits = |made: &Move| {
            let effects = &rules.sides[player.index()].moves[made.rule.index()].effects;
            made.to().is_none() && effects.iter().any(|step| Node::Stmt(step).contains(&mut takes))
        };
        self.legal_moves().filter(fits).collect()
    }

    pub(super) fn live_piles(&self) -> Vec<usize> {
        let is_few = |pile: &usize| (1..=super::MOST_BUTTONS).contains(&self.taking_from(*pile).len());
        (0..self.rules().cards.piles.len()).filter(is_few).collect()
    }

    pub(super) fn point_at_pile(&mut self, party: Party, pile: usize) -> Answer {
        let fitting = self.taking_from(pile);
        if fitting.is_empty() { Ok(()) } else { self.offer(party, &fitting) }
    }
}
