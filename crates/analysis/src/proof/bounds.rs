//! What is known of a condition, of a set of places, and of what stands on a place.

use std::ops::{BitAnd, BitOr, Not, Sub};

use houserules_engine::Piece;
use houserules_rules::{KindId, PlaceId, Places, PlayerId, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    No,
    Maybe,
    Yes,
}

impl Truth {
    pub fn of(may_hold: bool, may_fail: bool) -> Self {
        match (may_hold, may_fail) {
            (true, true) => Self::Maybe,
            (true, false) => Self::Yes,
            (false, _) => Self::No,
        }
    }

    pub fn may_be(self, wanted: bool) -> bool {
        self != Self::from(!wanted)
    }

    pub fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::Maybe }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        Self::of(self.may_be(false), self.may_be(true))
    }
}

/// A set that holds all of `must`, nothing beyond `may`, and from `least` to `most` places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub may: Places,
    pub must: Places,
    pub least: usize,
    pub most: usize,
}

impl Region {
    pub const NONE: Self = Self { may: Places::NONE, must: Places::NONE, least: 0, most: 0 };

    pub fn new(may: Places, must: Places, least: usize, most: usize) -> Self {
        let (size, must) = (may.len(), must & may);
        if size == 0 || most == 0 {
            return Self::NONE;
        }
        let least = if must.is_empty() { least } else { least.max(must.len()) }.min(size);
        Self { may, must: if least == size { may } else { must }, least, most: most.min(size).max(least) }
    }

    pub fn exactly(places: Places) -> Self {
        let size = places.len();
        Self { may: places, must: places, least: size, most: size }
    }

    pub fn among(places: Places) -> Self {
        Self::new(places, Places::NONE, 0, usize::MAX)
    }

    pub fn one_of(places: Places) -> Self {
        Self::new(places, Places::NONE, 1, 1)
    }

    pub fn at(place: PlaceId) -> Self {
        Self::exactly(Places::one(place))
    }

    pub fn any(&self) -> Truth {
        Truth::of(self.most > 0, self.least == 0)
    }

    pub fn join(&self, other: &Self) -> Self {
        let (may, must) = (self.may | other.may, self.must & other.must);
        Self { may, must, least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::new(self.may | other.may, self.must | other.must, self.least.max(other.least), self.most + other.most)
    }

    pub fn and(&self, other: &Self) -> Self {
        let kept = |one: &Self, other: &Self| if (one.may - other.must).is_empty() { one.least } else { 0 };
        let least = kept(self, other).max(kept(other, self));
        Self::new(self.may & other.may, self.must & other.must, least, self.most.min(other.most))
    }

    pub fn except(&self, other: &Self) -> Self {
        let lost = if (self.may & other.may).is_empty() { 0 } else { other.most };
        let taken = if (other.may - self.must).is_empty() { other.least } else { 0 };
        let (least, most) = (self.least.saturating_sub(lost), self.most.saturating_sub(taken));
        Self::new(self.may - other.must, self.must - other.may, least, most)
    }
}

/// Some sorts of piece: for each player, one bit for each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Army(pub [u32; limits::PLAYERS]);

impl Army {
    pub const NONE: Self = Self([0; limits::PLAYERS]);

    pub fn of(owners: u32, kinds: u32) -> Self {
        Self(std::array::from_fn(|owner| if owners >> owner & 1 == 1 { kinds } else { 0 }))
    }

    pub fn one(piece: Piece) -> Self {
        Self::of(1 << piece.owner.0, 1 << piece.kind.0)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, piece: Piece) -> bool {
        self.0[piece.owner.index()] >> piece.kind.0 & 1 == 1
    }

    pub fn single(self) -> Option<Piece> {
        let mut pieces = self.iter();
        pieces.next().filter(|_| pieces.next().is_none())
    }

    pub fn iter(self) -> impl Iterator<Item = Piece> + Clone {
        self.0.into_iter().enumerate().flat_map(|(owner, kinds)| {
            let rests = std::iter::successors(Some(kinds), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| Piece { owner: PlayerId::new(owner), kind: KindId(rest.trailing_zeros() as u8) })
        })
    }

    pub fn filter(self, mut test: impl FnMut(Piece) -> bool) -> Self {
        self.iter().filter(|&piece| test(piece)).fold(Self::NONE, |all, piece| all | Self::one(piece))
    }
}

impl BitOr for Army {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|owner| self.0[owner] | other.0[owner]))
    }
}

impl BitAnd for Army {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|owner| self.0[owner] & other.0[owner]))
    }
}

impl Sub for Army {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|owner| self.0[owner] & !other.0[owner]))
    }
}

/// What may be found on one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contents {
    pub pieces: Army,
    pub nothing: bool,
}

impl Contents {
    pub const ANY: Self = Self { pieces: Army([!0; limits::PLAYERS]), nothing: true };
    pub const EMPTY: Self = Self { pieces: Army::NONE, nothing: true };
    pub const IMPOSSIBLE: Self = Self::of(Army::NONE);

    pub const fn of(pieces: Army) -> Self {
        Self { pieces, nothing: false }
    }

    pub fn or(self, other: Self) -> Self {
        Self { pieces: self.pieces | other.pieces, nothing: self.nothing || other.nothing }
    }

    pub fn and(self, other: Self) -> Self {
        Self { pieces: self.pieces & other.pieces, nothing: self.nothing && other.nothing }
    }

    pub fn except(self, other: Self) -> Self {
        Self { pieces: self.pieces - other.pieces, nothing: self.nothing && !other.nothing }
    }
}
