//! Sets of places as machine words. A game is played with the narrowest that holds its board.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use houserules_rules::{PlaceId, Places, limits};

use crate::Move;
use crate::cpu::Cpu;

pub trait Bits:
    Copy
    + Debug
    + Eq
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const NONE: Self;
    const ALL: Self;
    const WIDTH: usize;

    /// Empty for a place beyond the width, such as [`Move::NO_PLACE`].
    fn one(place: PlaceId) -> Self;
    fn count(self) -> u32;
    /// The lowest place, or [`Move::NO_PLACE`].
    fn first(self) -> PlaceId;
    /// The highest place of a set that is not empty.
    fn last(self) -> PlaceId;
    fn without_first(self) -> Self;
    /// Adds to the number of every place, modulo the width.
    fn rotate(self, by: u32) -> Self;
    /// Subtracts the sets as numbers, going round.
    fn minus(self, other: Self) -> Self;
    /// Just the highest place, or with none the lowest that there can be.
    fn highest(self) -> Self;
    /// 0 beyond the width.
    fn word(self, index: usize) -> u64;
    /// Drops the places beyond the width.
    fn from_words(word: impl Fn(usize) -> u64) -> Self;

    /// As [`Self::one`], for a place that is known to be within the width.
    #[inline(always)]
    fn at(place: PlaceId) -> Self {
        Self::one(PlaceId(place.0 % Self::WIDTH as u16))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn has(self, place: PlaceId) -> bool {
        (self & Self::one(place)).any()
    }

    #[inline(always)]
    fn places(self) -> Each<Self> {
        Each { rest: self, word: 0, start: 0, later: if Self::WIDTH > 128 { used_words(self) } else { 0 } }
    }

    /// The place with so many lower ones.
    #[inline(always)]
    fn nth(self, cpu: impl Cpu, mut lower: u32) -> PlaceId {
        for index in 0..Self::WIDTH / 64 {
            let word = self.word(index);
            if index + 1 == Self::WIDTH / 64 || lower < word.count_ones() {
                let bit = cpu.deposit(1 << (lower % 64), word).map(|bit| bit.trailing_zeros() as usize % 64);
                return PlaceId::new(index * 64 + bit.unwrap_or_else(|| nth_bit(word, lower)));
            }
            lower -= word.count_ones();
        }
        Move::NO_PLACE
    }

    fn of(places: &Places) -> Self {
        Self::from_words(|index| places.0[index])
    }

    fn to_places(self) -> Places {
        Places(std::array::from_fn(|index| self.word(index)))
    }

    /// The same places in another width.
    #[inline(always)]
    fn resize<Other: Bits>(self) -> Other {
        Other::from_words(|index| self.word(index))
    }
}

/// Finds the byte from running totals, without a branch that depends on the word.
#[inline]
fn nth_bit(word: u64, lower: u32) -> usize {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    const TOPS: u64 = BYTES << 7;
    let totals_up_to = |counts: u64, bound: u64| ((((bound * BYTES) | TOPS) - counts) & TOPS) >> 7;
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    let totals = ((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(BYTES);
    let shift = (totals_up_to(totals, lower.into()).wrapping_mul(BYTES) >> 56) * 8 % 64;
    let rest = u64::from(lower) - (totals << 8 >> shift & 0xff);
    let one_bit_a_byte = ((word >> shift & 0xff) * BYTES) & 0x8040_2010_0804_0201;
    let spread = ((one_bit_a_byte + !TOPS) & TOPS) >> 7;
    (shift + (totals_up_to(spread.wrapping_mul(BYTES), rest).wrapping_mul(BYTES) >> 56)) as usize
}

/// The places of a set, in rising order.
pub struct Each<B> {
    rest: B,
    /// A set of many words stays whole. These are what is left of one word, its first place, and the words to come.
    word: u64,
    start: usize,
    later: u32,
}

/// One bit for each word that holds a place.
#[inline(always)]
fn used_words<B: Bits>(set: B) -> u32 {
    (0..B::WIDTH / 64).fold(0, |used, index| used | u32::from(set.word(index) != 0) << index)
}

impl<B: Bits> Iterator for Each<B> {
    type Item = PlaceId;

    #[inline(always)]
    fn next(&mut self) -> Option<PlaceId> {
        if B::WIDTH <= 128 {
            let first = self.rest.any().then(|| self.rest.first())?;
            self.rest = self.rest.without_first();
            return Some(first);
        }
        if self.word == 0 {
            let index = (self.later != 0).then(|| self.later.trailing_zeros() as usize % (B::WIDTH / 64))?;
            (self.word, self.start, self.later) = (self.rest.word(index), index * 64, self.later & (self.later - 1));
        }
        let place = PlaceId::new(self.start + self.word.trailing_zeros() as usize);
        self.word &= self.word - 1;
        Some(place)
    }
}

macro_rules! integer_bits {
    ($($word:ty),*) => {$(
        impl Bits for $word {
            const NONE: Self = 0;
            const ALL: Self = !0;
            const WIDTH: usize = Self::BITS as usize;

            #[inline(always)]
            fn one(place: PlaceId) -> Self {
                Self::from(place.index() < Self::WIDTH) << (place.index() % Self::WIDTH)
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> PlaceId {
                if self == 0 { Move::NO_PLACE } else { PlaceId(self.trailing_zeros() as u16) }
            }

            #[inline(always)]
            fn last(self) -> PlaceId {
                PlaceId((self | 1).ilog2() as u16)
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn rotate(self, by: u32) -> Self {
                self.rotate_left(by)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn highest(self) -> Self {
                1 << (Self::BITS - 1) >> (self | 1).leading_zeros()
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                self.checked_shr(index as u32 * 64).unwrap_or(0) as u64
            }

            #[inline(always)]
            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                (0..Self::WIDTH / 64).fold(0, |set, index| set | Self::from(word(index)) << (index * 64))
            }
        }
    )*};
}

integer_bits!(u64, u128);

/// A set of so many words.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Words<const N: usize>([u64; N]);

pub type Quad = Words<4>;
/// Holds the largest board.
pub type Wide = Words<{ limits::PLACES / 64 }>;

/// The derived comparison calls `memcmp`, which would take almost half of a game's time.
impl<const N: usize> PartialEq for Words<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (0..N).fold(0, |differences, index| differences | self.0[index] ^ other.0[index]) == 0
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident $assigning:ident $assign:ident,)*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_words(|index| self.0[index].$method(other.0[index]))
            }
        }

        impl<const N: usize> $assigning for Words<N> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

word_by_word! {
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign,
}

impl<const N: usize> Not for Words<N> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// Each place of the widest set by itself.
static SINGLES: [[u64; limits::PLACES / 64]; limits::PLACES + 1] = {
    let (mut singles, mut place) = ([[0; limits::PLACES / 64]; limits::PLACES + 1], 0);
    while place < limits::PLACES {
        singles[place][place / 64] = 1 << (place % 64);
        place += 1;
    }
    singles
};

impl<const N: usize> Bits for Words<N> {
    const NONE: Self = Self([0; N]);
    const ALL: Self = Self([!0; N]);
    const WIDTH: usize = N * 64;

    #[inline]
    fn one(place: PlaceId) -> Self {
        let words = &SINGLES[place.index().min(limits::PLACES)];
        Self::from_words(|index| words[index])
    }

    #[inline]
    fn has(self, place: PlaceId) -> bool {
        self.word(place.index() / 64) >> (place.index() % 64) & 1 == 1
    }

    #[inline]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    fn first(self) -> PlaceId {
        let index = used_words(self).trailing_zeros() as usize;
        self.0.get(index).map_or(Move::NO_PLACE, |word| PlaceId::new(index * 64 + word.trailing_zeros() as usize))
    }

    #[inline]
    fn last(self) -> PlaceId {
        let index = (used_words(self) | 1).ilog2() as usize % N;
        PlaceId::new(index * 64 + self.0[index].last().index())
    }

    #[inline]
    fn without_first(self) -> Self {
        self & self.minus(Self::from_words(|index| (index == 0).into()))
    }

    #[inline(always)]
    fn rotate(self, by: u32) -> Self {
        let (words, bits) = (by as usize / 64 % N, by % 64);
        let shifted = |words: usize| {
            let below = |index: usize, further: usize| self.0[(index + 2 * N - words - further) % N];
            Self::from_words(|index| below(index, 0) << bits | below(index, 1) >> 1 >> (63 - bits))
        };
        // Most steps are short, and with a constant number of words the set stays in registers.
        match words {
            0 => shifted(0),
            _ if words == N - 1 => shifted(N - 1),
            _ => shifted(words),
        }
    }

    #[inline]
    fn minus(mut self, other: Self) -> Self {
        let mut borrow = false;
        for (word, less) in self.0.iter_mut().zip(other.0) {
            (*word, borrow) = word.borrowing_sub(less, borrow);
        }
        self
    }

    #[inline]
    fn highest(self) -> Self {
        Self::one(self.last())
    }

    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::cpu::{Modern, Portable};

    fn agrees_with_a_list<B: Bits>() {
        let mut rng = Rng::new(1);
        for _ in 0..300 {
            let sparseness = 1 + rng.below(12);
            let list: Vec<_> = (0..B::WIDTH).filter(|_| rng.below(sparseness) == 0).map(PlaceId::new).collect();
            let set = B::of(&list.iter().copied().collect());
            assert_eq!(set.places().collect::<Vec<_>>(), list);
            assert_eq!((0..set.count()).map(|lower| set.nth(Portable, lower)).collect::<Vec<_>>(), list);
            if let Some(cpu) = Modern::detect() {
                assert_eq!((0..set.count()).map(|lower| set.nth(cpu, lower)).collect::<Vec<_>>(), list);
            }
            assert_eq!(set.highest(), B::one(list.last().copied().unwrap_or_default()));
            assert_eq!(set.any().then(|| set.last()), list.last().copied());
            let by = rng.below(B::WIDTH);
            let rotated = list.iter().map(|place| PlaceId::new((place.index() + by) % B::WIDTH));
            assert_eq!(set.rotate(by as u32).to_places(), rotated.collect());
        }
        assert_eq!((B::one(Move::NO_PLACE), B::NONE.first()), (B::NONE, Move::NO_PLACE));
    }

    #[test]
    fn every_width_agrees_with_a_list_of_places() {
        agrees_with_a_list::<u64>();
        agrees_with_a_list::<u128>();
        agrees_with_a_list::<Quad>();
        agrees_with_a_list::<Wide>();
    }
}
