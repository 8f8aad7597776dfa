use crate::{DirectionId, EntryId, PlaceId, Places, PlayerId, Slot};

/// The places of a game and the directions between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    pub shape: Shape,
    pub holding: Holding,
    /// A grid's squares row by row from a1, holes included, or a track's places in rising order; then the areas, and the cards.
    pub places: Vec<Place>,
    /// Leaves out the holes of a grid, and the areas.
    pub on_board: Places,
    /// The places off the board. They are always shared.
    pub areas: Places,
    /// The places that are [`Cards`](crate::Cards).
    pub cards: Places,
    /// All the ways to type each card, of which the first copy stands for all.
    pub card_names: Vec<(PlaceId, String)>,
    /// Every direction in use, and the opposite of each.
    pub directions: Vec<Direction>,
    /// Where to draw places, if the file says so.
    pub layout: Vec<Cell>,
    pub drawings: Vec<Drawing>,
    /// In a game with flicks: the first slots of the two per-place counters that hold how far right of and above the
    /// middle of its square a disc lies.
    pub disc_shift: Option<(Slot, Slot)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    None,
    Grid {
        files: usize,
        ranks: usize,
        hex: bool,
    },
    Track,
}

/// What a place on the board can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holding {
    /// One piece; landing on it captures it.
    #[default]
    Single,
    /// Any pieces, in no order; landing captures nothing.
    Shared,
    /// A column that moves whole and counts as its top piece; landing captures the top and stands on the rest.
    Stacked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// As it is printed: the number on a track or a `numbered` grid, else like `e4`, or the name of an area or a card.
    pub name: String,
    /// A grid square's name like `e4`, whether or not it is printed so.
    pub square: Option<String>,
    /// A track's number, or a grid square's count from the top left, holes skipped.
    pub number: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Direction {
    /// For each place, the next one. A route may be a ring.
    pub next: Vec<Option<PlaceId>>,
    pub opposite: DirectionId,
    /// Files to the right and ranks up as the first seat of a grid sees it, unless this is a route.
    pub offset: Option<(i32, i32)>,
}

/// One place in a `show` layout. Rows count from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
    pub place: PlaceId,
    /// Shows only this player's pieces.
    pub share: Option<PlayerId>,
}

/// A `show` declaration, for all players together.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub entry: EntryId,
    pub symbol: Option<String>,
    pub figure: Figure,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Zone(Places),
    /// Each step of some directions.
    Links(Vec<(PlaceId, PlaceId)>),
    /// The places that a mark holds at the time: its slot for each player.
    Marked(Vec<Slot>),
}

impl Board {
    /// All but the holes of a grid.
    pub fn everywhere(&self) -> Places {
        self.on_board | self.areas | self.cards
    }

    /// The place with this name, in lower case. A grid's square answers to its number too, if it is printed as one.
    pub fn find(&self, name: &str) -> Option<PlaceId> {
        let answers = |place: &Place| place.name == name || place.square.as_deref() == Some(name);
        (self.on_board | self.areas).iter().find(|id| answers(&self.places[id.index()]))
    }

    pub fn numbered(&self, number: i32) -> Option<PlaceId> {
        self.places.iter().position(|place| place.number == Some(number)).map(PlaceId::new)
    }

    pub fn name(&self, place: PlaceId) -> &str {
        &self.places[place.index()].name
    }

    /// A grid square's file and rank, from 0.
    pub fn coordinates(&self, place: PlaceId) -> Option<(usize, usize)> {
        match self.shape {
            Shape::Grid { files, ranks, .. } if place.index() < files * ranks => {
                Some((place.index() % files, place.index() / files))
            }
            _ => None,
        }
    }

    pub fn next(&self, place: PlaceId, direction: DirectionId) -> Option<PlaceId> {
        self.directions[direction.index()].next[place.index()]
    }

    /// The places further on, nearest first. A ring stops short of where it began.
    pub fn ray(&self, start: PlaceId, direction: DirectionId) -> impl Iterator<Item = PlaceId> + '_ {
        let mut seen = Places::one(start);
        std::iter::successors(self.next(start, direction), move |&place| self.next(place, direction)).take_while(
            move |&place| {
                let fresh = !seen.contains(place);
                seen.insert(place);
                fresh
            },
        )
    }
}
