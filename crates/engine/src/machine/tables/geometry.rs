//! Tables of where a piece gets to from each place.

use std::sync::Arc;

use houserules_rules::{DirectionId, PlaceId};

use crate::Move;
use crate::bits::Bits;
use crate::cpu::Cpu;
use crate::machine::layout::Layout;

/// One item for each place.
pub struct Table<T>(Arc<[T]>);

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// It has no items, and must not be asked for any.
impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Table<T> {
    pub fn new<B>(layout: &Layout<B>, item: impl FnMut(PlaceId) -> T) -> Self {
        Self((0..layout.places).map(PlaceId::new).map(item).collect())
    }

    #[inline(always)]
    pub fn at(&self, place: PlaceId) -> &T {
        &self.0[place.index()]
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The direction of the move from each place to each other.
#[derive(Clone, Default)]
pub struct Headings(Arc<[DirectionId]>);

impl Headings {
    pub fn new<B: Bits>(layout: &Layout<B>, mut each: impl FnMut(PlaceId, &mut dyn FnMut(DirectionId, B))) -> Self {
        let mut all = vec![Move::NO_WAY; layout.places * B::WIDTH];
        for (from, row) in all.chunks_mut(B::WIDTH).enumerate() {
            each(PlaceId::new(from), &mut |way, targets| targets.places().for_each(|to| row[to.index()] = way));
        }
        Self(all.into())
    }

    /// The directions from one place, by where the move ends. `None` from the default table.
    #[inline(always)]
    pub fn from<B: Bits>(&self, from: PlaceId) -> Option<&[DirectionId]> {
        self.0.get(from.index() * B::WIDTH..(from.index() + 1) * B::WIDTH)
    }

    /// `None` from the default table, which is empty.
    #[inline(always)]
    pub fn get<B: Bits>(&self, from: PlaceId, to: PlaceId) -> Option<DirectionId> {
        self.0.get(from.index() * B::WIDTH + to.index()).copied()
    }
}

/// The places before and after one on a straight line.
#[derive(Clone, Copy)]
pub struct Line<B> {
    pub below: B,
    pub above: B,
    pub all: B,
}

/// Two lines through a place.
pub struct Cross<B> {
    lines: [Line<B>; 2],
    pub all: B,
    /// Set if the lines are short, and lie in the lowest word.
    slides: Option<Box<[Slides; 2]>>,
}

/// A line of eight places has six between its ends.
const BLOCKINGS: usize = 1 << 6;

/// How far a piece slides along a line, for each way of occupying the places that can stop it.
struct Slides {
    stoppers: u64,
    ends: [u64; BLOCKINGS],
}

impl<B: Bits> Line<B> {
    #[inline(always)]
    fn slide(&self, occupied: B) -> B {
        // Taking the nearest blocker below from those above flips just the bits between the two.
        let above = self.above & occupied;
        self.all & (above ^ above.minus((self.below & occupied).highest()))
    }

    fn slides(&self) -> Option<Slides> {
        let stoppers = self.below.without_first() | self.above & !self.above.highest();
        (self.all.last().index() < 64 && stoppers.count() <= BLOCKINGS.ilog2()).then(|| {
            let mut occupied = B::NONE;
            // Subtracting and masking goes through the subsets in rising order.
            let mut next_subset = || {
                let next = occupied.minus(stoppers) & stoppers;
                std::mem::replace(&mut occupied, next)
            };
            Slides { stoppers: stoppers.word(0), ends: std::array::from_fn(|_| self.slide(next_subset()).word(0)) }
        })
    }
}

impl<B: Bits> Cross<B> {
    pub fn new(lines: [Line<B>; 2]) -> Self {
        let all = lines[0].all | lines[1].all;
        let slides = all.any().then(|| Some(Box::new([lines[0].slides()?, lines[1].slides()?])));
        Self { lines, all, slides: slides.flatten() }
    }

    /// The places along the lines, up to and including the nearest that is occupied.
    #[inline(always)]
    pub fn slide(&self, occupied: B) -> B {
        self.lines[0].slide(occupied) | self.lines[1].slide(occupied)
    }

    /// As [`Self::slide`], but looked up where the processor makes that quicker.
    #[inline(always)]
    pub fn slide_on(&self, cpu: impl Cpu, occupied: B) -> B {
        if let Some([one, other]) = self.slides.as_deref()
            && let Some(first) = cpu.extract(occupied.word(0), one.stoppers)
            && let Some(second) = cpu.extract(occupied.word(0), other.stoppers)
        {
            return (one.ends[first as usize % BLOCKINGS] | other.ends[second as usize % BLOCKINGS]).resize();
        }
        self.slide(occupied)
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
        let [first, second] = self.lines.map(|line| line.all);
        let lowest = B::one(PlaceId(0));
        (if (first & end).any() { first } else { second }) & (middle.minus(lowest) ^ end.minus(lowest)) & !end
    }
}

/// Ends of paths, with the places on the way that must be empty.
pub type Paths<B> = Vec<(B, B)>;

#[derive(Clone)]
pub enum Geometry<B> {
    Leap(Table<B>),
    Slide(Table<Cross<B>>),
    /// Over exactly one piece.
    Hop(Table<Cross<B>>),
    /// A leap that pieces on the way can block.
    Lame(Table<Paths<B>>),
    Anywhere,
}

impl<B: Bits> Geometry<B> {
    pub fn lines(&self) -> Option<&Table<Cross<B>>> {
        if let Self::Slide(lines) | Self::Hop(lines) = self { Some(lines) } else { None }
    }

    #[inline(always)]
    pub fn targets(&self, cpu: impl Cpu, from: PlaceId, occupied: B) -> B {
        match self {
            Self::Leap(table) => *table.at(from),
            Self::Slide(table) => table.at(from).slide_on(cpu, occupied),
            Self::Hop(table) => table.at(from).hop(occupied),
            Self::Lame(table) => open_ends(table.at(from), occupied),
            Self::Anywhere => !B::one(from),
        }
    }
}

#[inline(always)]
pub fn open_ends<B: Bits>(paths: &Paths<B>, occupied: B) -> B {
    paths.iter().fold(B::NONE, |all, &(ends, via)| all | if (via & occupied).any() { B::NONE } else { ends })
}
