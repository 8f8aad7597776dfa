use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use crate::{PlaceId, limits};

const WORDS: usize = limits::PLACES / 64;

/// A set of places. Place `n` is bit `n % 64` of word `n / 64`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Places(pub [u64; WORDS]);

impl Places {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn one(place: PlaceId) -> Self {
        std::iter::once(place).collect()
    }

    pub fn insert(&mut self, place: PlaceId) {
        self.0[place.index() / 64] |= 1 << (place.index() % 64);
    }

    pub fn contains(&self, place: PlaceId) -> bool {
        self.0.get(place.index() / 64).is_some_and(|word| word >> (place.index() % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn first(&self) -> Option<PlaceId> {
        self.iter().next()
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = PlaceId> + use<> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| PlaceId::new(index * 64 + rest.trailing_zeros() as usize))
        })
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| join(self.0[index], other.0[index])))
    }
}

impl FromIterator<PlaceId> for Places {
    fn from_iter<I: IntoIterator<Item = PlaceId>>(places: I) -> Self {
        let mut set = Self::NONE;
        places.into_iter().for_each(|place| set.insert(place));
        set
    }
}

impl BitOr for Places {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for Places {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Places {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl fmt::Debug for Places {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", self.iter().map(|place| place.0).collect::<Vec<_>>())
    }
}
