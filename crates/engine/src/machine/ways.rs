//! Directions, prepared for moving whole sets of places.

use std::sync::OnceLock;

use houserules_rules::{Direction, DirectionId, PlaceId};

use crate::Move;
use crate::bits::Bits;

/// Moves some places all by the same amount.
#[derive(Clone, Copy, Debug)]
pub struct Shift<B> {
    pub sources: B,
    pub by: u32,
}

impl<B: Bits> Shift<B> {
    #[inline(always)]
    pub fn apply(&self, places: B) -> B {
        (places & self.sources).rotate(self.by)
    }

    /// How many rounds [`Self::fill`] needs for the longest line.
    pub(super) fn rounds_to_fill(&self) -> u32 {
        let steps = std::iter::successors(Some(self.apply(B::ALL)), |&ends| Some(self.apply(ends)));
        (steps.take_while(|ends| ends.any()).count() + 1).next_power_of_two().ilog2()
    }

    /// As [`Way::run`], with steps that double in length and no branch that depends on the places.
    #[inline(always)]
    pub(super) fn fill(&self, mut found: B, within: B, rounds: u32) -> B {
        let (mut open, mut by) = (within & self.apply(B::ALL), self.by);
        for _ in 0..rounds {
            found |= found.rotate(by) & open;
            open &= open.rotate(by);
            by = by * 2 % B::WIDTH as u32;
        }
        found
    }
}

pub struct Way<B> {
    next: Vec<PlaceId>,
    pub opposite: DirectionId,
    /// Set if every step changes a place's number by the same amount, as on a grid.
    pub shift: Option<Shift<B>>,
    rises: bool,
    rays: OnceLock<Vec<B>>,
}

impl<B: Bits> Way<B> {
    pub fn new(direction: &Direction) -> Self {
        let steps = || direction.next.iter().enumerate().filter_map(|(from, to)| Some((from as i32, (*to)?.0.into())));
        let delta = steps().next().map_or(1, |(from, to): (i32, i32)| to - from);
        let shift = Shift {
            sources: steps().fold(B::NONE, |set, (from, _)| set | B::one(PlaceId(from as u16))),
            by: delta.rem_euclid(B::WIDTH as i32) as u32,
        };
        Self {
            next: direction.next.iter().map(|next| next.unwrap_or(Move::NO_PLACE)).collect(),
            opposite: direction.opposite,
            shift: (delta != 0 && steps().all(|(from, to)| to - from == delta)).then_some(shift),
            rises: delta > 0,
            rays: OnceLock::new(),
        }
    }

    /// [`Move::NO_PLACE`] where there is none, and after that.
    #[inline(always)]
    pub fn next(&self, place: PlaceId) -> PlaceId {
        self.next.get(place.index()).copied().unwrap_or(Move::NO_PLACE)
    }

    #[inline(always)]
    pub fn step(&self, places: B) -> B {
        match &self.shift {
            Some(shift) => shift.apply(places),
            None => places.places().fold(B::NONE, |set, place| set | B::one(self.next(place))),
        }
    }

    /// The places, with all that can be reached from them by steps within a set.
    #[inline]
    pub fn run(&self, start: B, within: B) -> B {
        let (mut found, mut fresh) = (start, start);
        while fresh.any() {
            fresh = self.step(fresh) & within & !found;
            found |= fresh;
        }
        found
    }

    /// For each place, those further on. A ring stops short of where it began.
    #[inline]
    pub fn rays(&self) -> &[B] {
        self.rays.get_or_init(|| {
            let ones = (0..self.next.len()).map(|index| B::one(PlaceId::new(index)));
            ones.map(|start| self.run(start, B::ALL) ^ start).collect()
        })
    }

    /// The places further on, up to and including the first that is not clear.
    #[inline]
    pub fn slide(&self, from: PlaceId, clear: B) -> B {
        let Some(shift) = &self.shift else { return self.step(self.run(B::one(from), clear)) };
        let rays = self.rays();
        let ray = rays[from.index()];
        // The last place of a ray counts as a blocker, so only an empty ray has none.
        let blockers = ray & !(clear & shift.sources);
        let nearest = if self.rises { blockers.first() } else { blockers.last() };
        ray & !rays[nearest.index().min(rays.len() - 1)]
    }

    /// The length of the longest unbroken line of these places.
    pub fn longest(&self, places: B) -> u32 {
        let (mut ends, mut length) = (places, 0);
        while ends.any() {
            let further = self.step(ends) & places;
            length += 1;
            if further == ends {
                // Only full rings are left.
                return ends.places().map(|place| self.rays()[place.index()].count() + 1).fold(length, u32::max);
            }
            ends = further;
        }
        length
    }
}

/// Some directions that are shifts, prepared for following all of them from one place.
pub(super) struct Fan<B> {
    /// For each place the rays that rise, and then those that fall.
    rays: Vec<B>,
    ways: usize,
    rising: usize,
}

impl<B: Bits> Fan<B> {
    pub fn new(mut ways: Vec<&Way<B>>, places: usize) -> Self {
        ways.sort_by_key(|way| !way.rises);
        let rays = (0..places).flat_map(|place| ways.iter().map(move |way| way.rays()[place])).collect();
        Self { rays, ways: ways.len(), rising: ways.iter().filter(|way| way.rises).count() }
    }

    /// The unbroken rows within a set that begin next to a place.
    #[inline(always)]
    pub fn rows(&self, from: PlaceId, within: B) -> B {
        let start = from.index() * self.ways;
        let Some(rays) = self.rays.get(start..start + self.ways) else { return B::NONE };
        let ((rising, falling), lowest, mut rows) = (rays.split_at(self.rising), B::one(PlaceId(0)), B::NONE);
        for &ray in rising {
            let stops = ray & !within;
            rows |= ray & (stops ^ stops.minus(lowest));
        }
        for &ray in falling {
            rows |= ray & !(ray & !within).highest().minus(lowest);
        }
        rows & within
    }
}
