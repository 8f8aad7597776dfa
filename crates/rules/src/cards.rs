//! Cards and tiles, and the piles that hold them.
//!
//! Each card is a place of its own, after the areas, so that some cards are a [`Places`] and a move names its card as
//! `to`. No piece ever stands there. A pile is a mark that the engine keeps together with an order.

use crate::{EntryId, MoveId, PlaceId, Places, PlayerId, Slot, limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cards {
    /// In the order of their places.
    pub all: Vec<Card>,
    /// A suit is its index here plus 1.
    pub suits: Vec<Suit>,
    /// In rising order.
    pub ranks: Vec<Rank>,
    /// A pile that is `per player` is here once for each of them.
    pub piles: Vec<Pile>,
    /// The first slot of the counter per place that says where each card lies: see [`Lying`].
    pub lying: Option<Slot>,
    pub shuffling: Option<Shuffling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card {
    pub entry: EntryId,
    pub place: PlaceId,
    /// The first card with this face. Players cannot tell copies apart, so their views have only that one.
    pub first_copy: PlaceId,
    pub face: Face,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// The suit is 0 where there is none.
    Card {
        suit: i32,
        rank: i32,
    },
    Tile {
        high: i32,
        low: i32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suit {
    pub name: String,
    /// What stands for it in the name of a card: a capital, or else the whole name.
    pub short: String,
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rank {
    pub number: i32,
    /// Its word, or else its number.
    pub name: String,
    /// As for a suit, or its number.
    pub short: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pile {
    pub entry: EntryId,
    pub name: String,
    pub owner: Option<PlayerId>,
    /// Of the mark that holds its cards.
    pub slot: Slot,
    /// Its cards at the start, top first.
    pub start: Vec<PlaceId>,
}

/// A shuffle is a move of chance for each card, which names the cards of the pile from the top down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shuffling {
    pub rule: MoveId,
    /// The mark that holds the cards which chance has yet to name.
    pub left: Slot,
}

/// Where a card lies, as one number. It is 0 for a card in no pile.
pub struct Lying;

impl Lying {
    /// What the next pile adds.
    pub const PILE: i32 = limits::PLACES as i32;

    /// With so many cards under it.
    pub fn at(pile: usize, height: usize) -> i32 {
        (pile as i32 + 1) * Self::PILE + height as i32
    }

    pub fn pile(lying: i32) -> Option<usize> {
        usize::try_from(lying / Self::PILE - 1).ok()
    }

    pub fn height(lying: i32) -> usize {
        (lying % Self::PILE) as usize
    }
}

impl Cards {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn card(&self, place: PlaceId) -> Option<&Card> {
        self.all.get(place.index().checked_sub(self.all.first()?.place.index())?)
    }

    /// The place that stands for this one in a player's view. Any but a card stands for itself.
    pub fn first_copy(&self, place: PlaceId) -> PlaceId {
        self.card(place).map_or(place, |card| card.first_copy)
    }

    pub fn suit(&self, suit: i32) -> Option<&Suit> {
        self.suits.get(usize::try_from(suit - 1).ok()?)
    }

    pub fn rank(&self, number: i32) -> Option<&Rank> {
        self.ranks.iter().find(|rank| rank.number == number)
    }

    pub fn with(&self, has: impl Fn(Face) -> bool) -> Places {
        self.all.iter().filter(|card| has(card.face)).map(|card| card.place).collect()
    }

    /// The index of the pile that this mark is.
    pub fn pile_of(&self, mark: Slot) -> Option<usize> {
        self.piles.iter().position(|pile| pile.slot == mark)
    }

    pub fn is_shuffle(&self, rule: MoveId) -> bool {
        self.shuffling.is_some_and(|shuffling| shuffling.rule == rule)
    }

    /// Like `QS`, `10H` or `6-4`. With `symbols` it is like `Q♠`, if the suit has one.
    pub fn written(&self, face: Face, symbols: bool) -> String {
        let (suit, rank) = match face {
            Face::Tile { high, low } => return format!("{high}-{low}"),
            Face::Card { suit, rank } => (self.suit(suit), self.rank(rank)),
        };
        let Some(rank) = rank else { return String::new() };
        let Some(suit) = suit else { return if self.suits.is_empty() { &rank.short } else { &rank.name }.clone() };
        let is_word = |short: &str| short.chars().filter(|sign| sign.is_alphabetic()).count() > 1;
        match suit.symbol.as_ref().filter(|_| symbols) {
            Some(symbol) => format!("{}{symbol}", rank.short),
            None if is_word(&rank.short) || is_word(&suit.short) => format!("{}-{}", rank.short, suit.short),
            None => format!("{}{}", rank.short, suit.short),
        }
    }

    /// Such as `QS`, `Q♠`, `♠Q` and `queen of spades`.
    pub fn spellings(&self, face: Face) -> Vec<String> {
        let mut all = vec![self.written(face, false), self.written(face, true), self.spoken(face)];
        match face {
            Face::Tile { high, low } => {
                let both_ways = |sign| [format!("{high}{sign}{low}"), format!("{low}{sign}{high}")];
                all.extend(["-", "|", ":", "/"].into_iter().flat_map(both_ways));
            }
            Face::Card { suit, rank } if let (Some(suit), Some(rank)) = (self.suit(suit), self.rank(rank)) => {
                let is_ten = rank.short == "10" && self.ranks.iter().all(|other| other.short != "T");
                let signs = [Some(&suit.short), suit.symbol.as_ref()].into_iter().flatten();
                all.extend(signs.filter(|_| is_ten).map(|sign| format!("T{sign}")));
                all.extend(suit.symbol.as_ref().map(|symbol| format!("{symbol}{}", rank.short)));
                all.extend([format!("{} {}", rank.name, suit.name), format!("{} {}", suit.name, rank.name)]);
            }
            Face::Card { .. } => {}
        }
        all
    }

    /// Like `queen of spades`.
    pub fn spoken(&self, face: Face) -> String {
        match face {
            Face::Card { suit, rank } if let Some(rank) = self.rank(rank) => {
                self.suit(suit).map_or_else(|| rank.name.clone(), |suit| format!("{} of {}", rank.name, suit.name))
            }
            _ => self.written(face, false),
        }
    }
}

impl Face {
    /// Whether this is the rank of a card, or an end of a tile.
    pub fn shows(self, number: i32) -> bool {
        match self {
            Self::Card { rank, .. } => rank == number,
            Self::Tile { high, low } => high == number || low == number,
        }
    }
}
