//! Tables of where a piece gets to from each place.

use std::sync::Arc;

use houserules_engine::Move;
use houserules_engine::bits::Bits;
use houserules_rules::{DirectionId, PlaceId};

use crate::MOST_PLACES;

/// One item for each place. Its size is a power of two, so that looking up needs no check.
pub(super) struct Table<T>(Arc<[T; MOST_PLACES]>);

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Table<T> {
    pub fn new(mut item: impl FnMut(PlaceId) -> T) -> Self {
        Self(Arc::new(std::array::from_fn(|index| item(PlaceId::new(index)))))
    }

    #[inline(always)]
    pub fn at(&self, place: PlaceId) -> &T {
        &self.0[place.index() % MOST_PLACES]
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The direction of the move from each place to each other.
pub(super) type Headings = Table<[DirectionId; MOST_PLACES]>;

pub(super) fn headings<B: Bits>(mut each: impl FnMut(PlaceId, &mut dyn FnMut(DirectionId, B))) -> Headings {
    Table::new(|from| {
        let mut row = [Move::NO_WAY; MOST_PLACES];
        each(from, &mut |way, targets| targets.places().for_each(|to| row[to.index()] = way));
        row
    })
}

/// The places before and after one on a straight line.
#[derive(Clone, Copy)]
pub(super) struct Line<B> {
    pub below: B,
    pub above: B,
}

/// Two lines through a place.
#[derive(Clone, Copy)]
pub(super) struct Cross<B> {
    pub lines: [Line<B>; 2],
    pub all: B,
}

/// A width whose sets can be subtracted as numbers.
pub(crate) trait Word: Bits {
    fn minus(self, other: Self) -> Self;
}

impl Word for u64 {
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }
}

impl Word for u128 {
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }
}

impl<B: Word> Cross<B> {
    /// The places along the lines, up to and including the nearest that is occupied.
    #[inline(always)]
    pub fn slide(&self, occupied: B) -> B {
        let along = |line: &Line<B>| {
            // Taking the nearest blocker below from those above flips just the bits between the two.
            let (above, nearest_below) = (line.above & occupied, B::one((line.below & occupied).last()));
            (line.below | line.above) & (above ^ above.minus(nearest_below))
        };
        along(&self.lines[0]) | along(&self.lines[1])
    }

    /// The places beyond the nearest occupied ones, up to and including the next.
    #[inline(always)]
    pub fn hop(&self, occupied: B) -> B {
        let near = self.slide(occupied);
        self.slide(occupied & !near) & !near
    }

    /// The places between the middle and one of the places of the lines.
    #[inline(always)]
    pub fn between(&self, middle: B, end: B) -> B {
        let [first, second] = self.lines.map(|line| line.below | line.above);
        let lowest = B::one(PlaceId(0));
        (if (first & end).any() { first } else { second }) & (middle.minus(lowest) ^ end.minus(lowest)) & !end
    }
}

/// Ends of paths, with the places on the way that must be empty.
pub(super) type Paths<B> = Vec<(B, B)>;

#[derive(Clone)]
pub(super) enum Geometry<B> {
    Leap(Table<B>),
    Slide(Table<Cross<B>>),
    /// Over exactly one piece.
    Hop(Table<Cross<B>>),
    /// A leap that pieces on the way can block.
    Lame(Table<Paths<B>>),
    Anywhere,
}

impl<B: Word> Geometry<B> {
    #[inline(always)]
    pub fn targets(&self, from: PlaceId, occupied: B) -> B {
        match self {
            Self::Leap(table) => *table.at(from),
            Self::Slide(table) => table.at(from).slide(occupied),
            Self::Hop(table) => table.at(from).hop(occupied),
            Self::Lame(table) => open_ends(table.at(from), occupied),
            Self::Anywhere => !B::one(from),
        }
    }
}

#[inline(always)]
pub(super) fn open_ends<B: Bits>(paths: &Paths<B>, occupied: B) -> B {
    paths.iter().fold(B::NONE, |all, &(ends, via)| all | if (via & occupied).any() { B::NONE } else { ends })
}
