//! What an expression depends on.

use std::ops::BitOr;

use houserules_rules::{Arithmetic, Cond, Node, Num, Offer, Set, Stmt, Ways};

/// A set of the things that an expression asks about, beyond the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads(u16);

impl Reads {
    pub const NOTHING: Self = Self(0);
    pub const FROM: Self = Self(1);
    pub const TO: Self = Self(2);
    pub const VICTIM: Self = Self(4);
    pub const WAY: Self = Self(8);
    pub const CHOICE: Self = Self(16);
    /// Which rule the move is of, or which kind makes it.
    pub const RULE: Self = Self(32);
    /// What tells apart the moves of one plan with the same choices.
    pub const PATH: Self = Self(15);
    pub const MOVE: Self = Self(63);
    pub const AFTERWARDS: Self = Self(64);
    pub const CAN: Self = Self(128);
    pub const ATTACKED: Self = Self(256);
    /// It divides by something that may be zero, so it must not be worked out before its turn.
    pub const RISK: Self = Self(512);

    pub fn of(node: Node) -> Self {
        let own = match node {
            Node::Cond(Cond::Can(offer)) => return Self::of_offer(offer) | Self::CAN,
            Node::Stmt(Stmt::Move { offer, .. }) => return Self::of_offer(offer),
            Node::Set(Set::From) => Self::FROM,
            Node::Set(Set::To) => Self::TO,
            Node::Set(Set::Victim) => Self::VICTIM,
            Node::Set(Set::Ahead(_, ways, _) | Set::Ray(_, ways)) | Node::Num(Num::Longest(_, ways))
                if !matches!(ways, Ways::Fixed(_)) =>
            {
                Self::WAY
            }
            Node::Num(Num::Choice(_)) => Self::CHOICE,
            Node::Num(Num::Piece) | Node::Cond(Cond::IsMove(_)) => Self::RULE,
            Node::Num(Num::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, _, divisor))
                if !matches!(**divisor, Num::Const(1..)) =>
            {
                Self::RISK
            }
            Node::Cond(Cond::Afterwards(_)) => Self::AFTERWARDS | Self::MOVE,
            Node::Cond(Cond::Attacked(..)) => Self::ATTACKED,
            _ => Self::NOTHING,
        };
        let mut all = own;
        node.each_child(&mut |child| all = all | Self::of(child));
        all
    }

    pub fn cond(cond: &Cond) -> Self {
        Self::of(Node::Cond(cond))
    }

    pub fn set(set: &Set) -> Self {
        Self::of(Node::Set(set))
    }

    /// The condition of an offer is about other moves.
    fn of_offer(offer: &Offer) -> Self {
        let about_others = Self::MOVE | Self::AFTERWARDS;
        Self(Self::cond(&offer.condition).0 & !about_others.0) | offer.from.as_ref().map_or(Self::NOTHING, Self::set)
    }

    pub fn any(self, these: Self) -> bool {
        self.0 & these.0 != 0
    }
}

impl BitOr for Reads {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How many parts it has.
pub fn size(node: Node) -> usize {
    let mut parts = 1;
    node.each_child(&mut |child| parts += size(child));
    parts
}
