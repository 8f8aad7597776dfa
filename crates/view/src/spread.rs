//! The piles of a position as they lie on the table, for the terminal and for SVG alike.

use houserules_rules::{Face, PlaceId, PlayerId};

use crate::text::spoken;
use crate::{Accent, Scene};

/// Of a pile that nobody chooses from, no more cards than these show.
pub(crate) const MOST_IN_HEAP: usize = 12;

/// From the far side of the table to the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Band {
    /// The other players' hands.
    Rivals,
    /// Piles that are not for looking at, such as a stock.
    Aside,
    Middle,
    /// One pile of each player, such as their card in a trick, by the index of the first of them.
    Before(usize),
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// Always the first copy.
    Face(PlaceId),
    /// So many unseen cards that lie together.
    Backs(usize),
}

/// One pile.
pub(crate) struct Laid {
    pub pile: usize,
    pub owner: Option<PlayerId>,
    pub band: Band,
    /// Like `p2 hand`.
    pub label: String,
    pub count: usize,
    /// From left to right. The top of a pile is at the right, but a line of tiles starts with it.
    pub items: Vec<Item>,
    /// The first items may be left out.
    pub may_shorten: bool,
    /// If these are tiles that join up, the left and the right number of each.
    pub line: Option<Vec<(i32, i32)>>,
}

impl Laid {
    pub fn is_hand(&self) -> bool {
        matches!(self.band, Band::Rivals | Band::Own)
    }

    /// The last of the items, as many as may show, and how many cards that leaves out.
    pub fn shown(&self, most: usize) -> (&[Item], usize) {
        let cut = if self.may_shorten { self.items.len().saturating_sub(most) } else { 0 };
        let cards = |item: &Item| if let Item::Backs(count) = item { *count } else { 1 };
        (&self.items[cut..], self.items[..cut].iter().map(cards).sum())
    }
}

impl Scene<'_> {
    /// Band by band. Players follow each other from the viewer's left, and the viewer comes last.
    pub(crate) fn spread(&self) -> Vec<Laid> {
        let mut all: Vec<Laid> = (0..self.layout.piles.len()).map(|pile| self.laid(pile)).collect();
        let seats = self.rules.players.len();
        let seat = |owner: PlayerId| (owner.index() + seats - 1 - self.viewer.index()) % seats;
        all.sort_by_key(|laid| (laid.band, laid.owner.map(seat)));
        all
    }

    fn laid(&self, index: usize) -> Laid {
        let (cards, manner) = (&self.rules.cards, &self.layout.piles[index]);
        let (pile, held) = (&cards.piles[index], &self.position.piles[index]);
        let is_chosen_from = !manner.choosers.is_empty();
        let is_hand = pile
            .owner
            .is_some_and(|owner| manner.choosers.contains(&owner) || manner.is_hidden && !self.has_chosen_pile(owner));
        let band = match pile.owner {
            Some(owner) if is_hand && owner == self.viewer => Band::Own,
            Some(_) if is_hand => Band::Rivals,
            Some(_) => Band::Before(cards.piles.iter().position(|other| other.entry == pile.entry).unwrap_or(index)),
            None if manner.is_hidden && !is_chosen_from => Band::Aside,
            None => Band::Middle,
        };
        let mut order: Vec<Option<PlaceId>> = held.iter().map(|card| card.map(|it| cards.first_copy(it))).collect();
        let line = (band == Band::Middle).then(|| self.joined(&order)).flatten();
        if is_hand && !manner.is_ordered {
            order.sort_by_key(|card| (card.is_none(), *card));
        } else if line.is_none() {
            order.reverse();
        }
        let runs = order.chunk_by(|one, other| one.is_none() && other.is_none());
        let owner = pile.owner.map(|owner| format!("{} ", self.rules.players[owner.index()].name));
        Laid {
            pile: index,
            owner: pile.owner,
            band,
            label: spoken(&(owner.unwrap_or_default() + &pile.name)),
            count: held.len(),
            items: runs.map(|run| run[0].map_or(Item::Backs(run.len()), Item::Face)).collect(),
            may_shorten: !is_chosen_from && line.is_none() && (!is_hand || manner.is_ordered),
            line,
        }
    }

    fn has_chosen_pile(&self, owner: PlayerId) -> bool {
        let mut piles = self.rules.cards.piles.iter().zip(&self.layout.piles);
        piles.any(|(pile, manner)| pile.owner == Some(owner) && manner.choosers.contains(&owner))
    }

    pub(crate) fn face_of(&self, card: PlaceId) -> Face {
        self.rules.cards.card(card).map_or(Face::Card { suit: 0, rank: 0 }, |card| card.face)
    }

    /// Whether the backs of a pile are those of tiles.
    pub(crate) fn has_tiles(&self, laid: &Laid) -> bool {
        let cards = &self.rules.cards;
        let first = cards.piles[laid.pile].start.first().or(cards.all.first().map(|card| &card.place));
        first.is_some_and(|&card| matches!(self.face_of(card), Face::Tile { .. }))
    }

    /// Each tile turned so that like numbers touch, if that can be done.
    fn joined(&self, tiles: &[Option<PlaceId>]) -> Option<Vec<(i32, i32)>> {
        let ends = |tile: &Option<PlaceId>| match self.face_of((*tile)?) {
            Face::Tile { high, low } => Some((low, high)),
            Face::Card { .. } => None,
        };
        let ends: Vec<(i32, i32)> = tiles.iter().map(ends).collect::<Option<_>>()?;
        let from = |mut open: i32| {
            let turn = |&(low, high): &(i32, i32)| {
                let turned = [(low, high), (high, low)].into_iter().find(|turned| turned.0 == open)?;
                open = turned.1;
                Some(turned)
            };
            ends.iter().map(turn).collect::<Option<Vec<_>>>()
        };
        let &(low, high) = ends.first()?;
        from(low).or_else(|| from(high))
    }

    /// Copies of a card may lie in several piles. Of those, one that is chosen from takes the marks of a choice, and
    /// one that is not takes that of the last move.
    pub(crate) fn card_accent(&self, laid: &Laid, card: PlaceId) -> Option<Accent> {
        let on_card = self.accents.iter().filter(|(place, _)| self.rules.cards.first_copy(*place) == card);
        on_card.map(|&(_, accent)| accent).filter(|&it| self.is_meant(laid, card, it != Accent::LastMove)).max()
    }

    pub(crate) fn is_meant(&self, laid: &Laid, card: PlaceId, is_choice: bool) -> bool {
        let fits = |pile: usize| {
            let choosers = &self.layout.piles[pile].choosers;
            if is_choice { choosers.contains(&self.decider) } else { choosers.is_empty() }
        };
        let holds = |held: &[Option<PlaceId>]| held.iter().flatten().any(|&it| self.rules.cards.first_copy(it) == card);
        fits(laid.pile) || !self.position.piles.iter().enumerate().any(|(pile, held)| fits(pile) && holds(held))
    }

    /// Like `stock: 6 of clubs, 23 face down`.
    pub(crate) fn spoken_pile(&self, laid: &Laid) -> String {
        let (items, left_out) = laid.shown(MOST_IN_HEAP);
        let words = items.iter().enumerate().map(|(index, item)| match (item, &laid.line) {
            (_, Some(line)) => format!("{}-{}", line[index].0, line[index].1),
            (Item::Face(card), None) => spoken(&self.rules.cards.spoken(self.face_of(*card))),
            (Item::Backs(count), None) => format!("{count} face down"),
        });
        let words: Vec<String> = (left_out > 0).then(|| format!("{left_out} under")).into_iter().chain(words).collect();
        format!("{}: {}", laid.label, if words.is_empty() { "empty".into() } else { words.join(", ") })
    }
}
