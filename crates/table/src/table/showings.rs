//! What `show` steps show, and what is seen to happen to the piles.

use houserules_engine::{Piece, Showing, Shown};
use houserules_notation::write_value;
use houserules_rules::{PlaceId, PlayerId, Scope, Slot};

use super::effects::{Account, Change};
use crate::wording::card_or_tile;
use crate::{CardNews, Effect};

type Pile = [Option<PlaceId>];

impl Change<'_> {
    pub fn note_showings(&self, account: &mut Account) {
        for Showing { rule, shown, .. } in self.showings {
            account.add(rule.and_then(|rule| self.named(rule)), self.of_shown(shown));
        }
    }

    fn of_shown(&self, shown: &Shown) -> Vec<Effect> {
        match shown {
            Shown::Words(words) => vec![Effect::Says(words.to_string())],
            Shown::Pieces(pieces) => self.of_pieces(pieces),
            Shown::Cards(cards) => {
                let piles = cards.chunk_by(|one, other| one.0 == other.0);
                let names = |alike: &[(_, PlaceId)]| alike.iter().map(|card| (self.name)(card.1)).collect();
                piles.map(|alike| self.of_pile(alike[0].0, CardNews::Shows(names(alike)))).collect()
            }
            Shown::Counters(values) => values.iter().map(|&(slot, value)| self.of_value(slot, value)).collect(),
            Shown::Mark(slot, places) => {
                let mark = self.rules.marks.iter().rfind(|mark| mark.first_slot <= *slot);
                let places: Vec<_> = places.iter().map(|place| self.rules.cards.first_copy(place)).collect();
                let value = if places.is_empty() { "none".to_owned() } else { self.names(&places).join(" ") };
                Vec::from_iter(mark.map(|mark| Effect::ShowsValue {
                    player: self.owner(mark.scope, slot.index() - mark.first_slot.index()),
                    label: mark.name.replace('_', " "),
                    value,
                }))
            }
            Shown::Dice(faces) => {
                let value = faces.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
                vec![Effect::ShowsValue { player: None, label: "the throw".into(), value }]
            }
            Shown::Move => Vec::new(),
        }
    }

    fn owner(&self, scope: Scope, index: usize) -> Option<String> {
        (scope == Scope::Player).then(|| self.player_name(PlayerId::new(index)))
    }

    pub fn of_value(&self, slot: Slot, value: i32) -> Effect {
        let counter = self.rules.counter_of(slot);
        let (index, mut label) = (slot.index() - counter.first_slot.index(), counter.label());
        if counter.scope == Scope::Place {
            label = format!("{label} on {}", (self.name)(PlaceId::new(index)));
        }
        let value = write_value(self.rules, counter.unit, value);
        Effect::ShowsValue { player: self.owner(counter.scope, index), label, value }
    }

    fn of_pieces(&self, pieces: &[(PlaceId, Piece)]) -> Vec<Effect> {
        if pieces.is_empty() {
            return vec![Effect::ShowsPieces { piece: String::new(), owner: String::new(), places: Vec::new() }];
        }
        let mut pieces = pieces.to_vec();
        pieces.sort_by_key(|&(_, piece)| piece);
        let effect = |alike: &[(PlaceId, Piece)]| Effect::ShowsPieces {
            piece: self.kind_name(alike[0].1),
            owner: self.player_name(alike[0].1.owner),
            places: alike.iter().map(|&(place, _)| (self.name)(place)).collect(),
        };
        pieces.chunk_by(|one, other| one.1 == other.1).map(effect).collect()
    }

    fn of_pile(&self, index: Option<usize>, news: CardNews) -> Effect {
        let piles = &self.rules.cards.piles;
        let pile = index.map(|index| &piles[index]);
        let owner = pile.and_then(|pile| pile.owner);
        let is_only = owner.is_some() && piles.iter().filter(|other| other.owner == owner).count() == 1;
        let pile = pile.filter(|_| !is_only).map(|pile| pile.name.replace('_', " "));
        Effect::Cards { player: owner.map(|owner| self.player_name(owner)), pile, news }
    }

    /// The cards that are seen in one pile, and not as often in the other.
    fn beyond(&self, one: &Pile, other: &Pile) -> Vec<PlaceId> {
        let faces = |pile: &Pile| pile.iter().flatten().map(|&card| self.rules.cards.first_copy(card)).collect();
        let (mut found, others): (Vec<_>, Vec<_>) = (faces(one), faces(other));
        others.into_iter().for_each(|card| take_out(&mut found, card));
        found.sort_unstable();
        found
    }

    /// What the move itself does not say: cards that come to a player or leave one, and those that are turned up.
    pub fn of_piles(&self) -> Vec<Effect> {
        let played = self.moves.iter().filter_map(|made| made.to()).map(|card| self.rules.cards.first_copy(card));
        let unseen = |pile: &Pile| pile.iter().filter(|card| card.is_none()).count();
        let piles = || self.before.piles.iter().zip(&self.after.piles);
        let lay_open: Vec<PlaceId> = piles().flat_map(|(before, after)| self.beyond(before, after)).collect();
        let mut effects = Vec::new();
        for (index, (pile, (before, after))) in self.rules.cards.piles.iter().zip(piles()).enumerate() {
            let [mut come, mut gone] = [self.beyond(after, before), self.beyond(before, after)];
            let is_uncovered = unseen(after) < unseen(before);
            let mut tell = |news| effects.push(self.of_pile(Some(index), news));
            played.clone().for_each(|card| take_out(&mut gone, card));
            if pile.owner.is_none_or(|owner| owner == self.player) && played.clone().all(|it| come.contains(&it)) {
                played.clone().for_each(|card| take_out(&mut come, card));
            }
            if pile.owner.is_none() {
                come.retain(|card| !is_uncovered && (self.opening || !lay_open.contains(card)));
            } else if !gone.is_empty() && unseen(after) <= unseen(before) {
                tell(CardNews::GivesUp(self.names(&gone)));
            }
            if !come.is_empty() {
                tell(if is_uncovered { CardNews::Has } else { CardNews::Gets }(self.names(&come)));
            }
            if after.len() > before.len() && unseen(after) > unseen(before) {
                tell(CardNews::Grows(after.len(), card_or_tile(self.rules)));
            }
        }
        effects
    }
}

fn take_out(cards: &mut Vec<PlaceId>, card: PlaceId) {
    if let Some(index) = cards.iter().position(|&other| other == card) {
        cards.remove(index);
    }
}
