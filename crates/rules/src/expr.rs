//! Questions about a position: numbers, conditions and sets of places.
//!
//! A player or a kind is its index as a number, and -1 where there is none. Where one place is needed, the lowest of a
//! set is taken.

use std::sync::Arc;

use crate::{DirectionId, LocalId, MoveId, Places, PlayerId, Slot, limits};

#[derive(Clone, Debug, PartialEq)]
pub enum Num {
    Const(i32),
    Counter(Slot),
    /// The slot this far after the first of a per-place counter; 0 for no place.
    PlaceCounter(Slot, Box<Set>),
    Local(LocalId),
    /// The move's first or second choice.
    Choice(u8),
    /// How many dice in play show this face.
    Showing(u8),
    DiceCount,
    DiceSum,
    Mover,
    Previous,
    /// Who moves next: the one set in this turn, or else the next seat still playing.
    Next,
    Starter,
    /// The kind that the move moves or puts.
    Piece,
    /// Of the position at which the turn began. Inside `Afterwards`, and where looking ahead ends, of the one that the
    /// turn would leave with no further decision.
    Repetitions,
    Clock,
    CountPlaces(Box<Set>),
    /// Every piece of a shared place counts, and the top of a column.
    CountPieces(Box<Selection>),
    /// How many pieces of these owners and kinds are on the places, wherever they stand in a column.
    CountAll(Box<Selection>),
    KindAt(Box<Set>),
    OwnerAt(Box<Set>),
    /// A table's entry for a place; 0 for no place.
    Lookup(Arc<[i32]>, Box<Set>),
    Longest(Box<Set>, Ways),
    Arithmetic(Arithmetic, Box<Num>, Box<Num>),
    /// Of one or more.
    Total(Total, Vec<Num>),
    /// Over each place of a set, bound to the local as a set of one; 0 for none.
    TotalOver(Total, LocalId, Box<Set>, Box<Num>),
    If(Box<Cond>, Box<Num>, Box<Num>),
    /// The item at an index from 0. Out of range it is the last field.
    Pick(Box<Num>, Vec<Num>, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    /// `None` on division by zero, and beyond [`limits::NUMBER`].
    #[inline]
    pub fn apply(self, left: i32, right: i32) -> Option<i32> {
        let exact = match self {
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
        };
        exact.filter(in_range)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Sum,
    Highest,
}

impl Total {
    /// `None` beyond [`limits::NUMBER`].
    #[inline]
    pub fn apply(self, left: i32, right: i32) -> Option<i32> {
        match self {
            Self::Sum => left.checked_add(right).filter(in_range),
            Self::Highest => Some(left.max(right)),
        }
    }
}

#[inline]
fn in_range(number: &i32) -> bool {
    (-limits::NUMBER..=limits::NUMBER).contains(number)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cond {
    Const(bool),
    /// The set is not empty.
    Any(Set),
    Same(Set, Set),
    Compare(Comparison, Num, Num),
    Not(Box<Cond>),
    /// Left to right, stopping once the answer is known; and so is `Or`.
    And(Vec<Cond>),
    Or(Vec<Cond>),
    IsMove(MoveId),
    Playing(PlayerId),
    RoundOver,
    /// Some other player still playing has a move, by its pattern and its own `where`, that would capture a piece of
    /// this player on one of the places. A place without such a piece is taken to hold one, of no kind.
    Attacked(PlayerId, Set),
    /// Some move of the offer passes the `forbid move` rules. While one of those that itself asks `Can` is being
    /// judged, all that do are left out.
    Can(Box<Offer>),
    /// Holds after the move being judged is made, with all its rules. `from`, `to` and the rest still describe it.
    Afterwards(Box<Cond>),
}

/// The moves that a step of the turn offers, or that `can move` asks about.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub player: PlayerId,
    pub moves: Vec<MoveId>,
    /// Worked out first, so `From` and `To` in it still describe the move before.
    pub from: Option<Set>,
    /// Judged for each move.
    pub condition: Cond,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    Const(Box<Places>),
    /// The places on the board with no piece.
    Empty,
    Pieces(Box<Selection>),
    Mark(Slot),
    From,
    To,
    Victim,
    /// `To` of the latest move of this turn that is wholly made, `after move` rules included.
    Last,
    Local(LocalId),
    /// The place with this number, if there is one.
    Numbered(Box<Num>),
    Union(Vec<Set>),
    Intersection(Vec<Set>),
    Except(Box<Set>, Box<Set>),
    /// So many steps in any one of the directions; backward if negative.
    Ahead(Box<Set>, Ways, Box<Num>),
    /// The union of [`Board::ray`](crate::Board::ray)s.
    Ray(Box<Set>, Ways),
    /// Starts as the first set, and adds the second, with the local bound to all found so far, until nothing is new.
    Reach(LocalId, Box<Set>, Box<Set>),
    /// The places for which the condition holds, each bound to the local as a set of one.
    Filter(LocalId, Box<Set>, Box<Cond>),
    /// The union of the second set over each place of the first.
    Gather(LocalId, Box<Set>, Box<Set>),
    If(Box<Cond>, Box<Set>, Box<Set>),
    /// The item at an index from 0; empty out of range.
    Pick(Box<Num>, Vec<Set>),
    /// The card that lies so far down among these, from 1; empty out of range.
    FromTop(Box<Set>, Box<Num>),
}

impl Set {
    pub fn fixed(places: Places) -> Self {
        Self::Const(Box::new(places))
    }
}

/// The pieces of some owners and kinds on some places. A column counts as its top.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub owners: Which,
    pub kinds: Which,
    pub places: Set,
}

/// Some players, or some kinds.
#[derive(Clone, Debug, PartialEq)]
pub enum Which {
    /// One bit for each index.
    Among(u32),
    Is(Num),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ways {
    /// In rising order, without repeats.
    Fixed(Vec<DirectionId>),
    /// The direction of the move, or of the leg being tried; none if it has none.
    Current,
    Opposite,
}
