//! What an expression comes to, before it is known what is wanted of it.

use std::rc::Rc;

use houserules_rules::{Cond, LocalId, Num, PlaceId, Places, PlayerId, Set, Slot, Unit, Which};

use crate::fold;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The name of a declaration that an option has switched off: no place, 0, or no.
    Nothing,
    Number(Num),
    Truth(Cond),
    /// A value of an option, or an answer.
    Word(Rc<str>),
    Player(Num),
    Kind(Num),
    /// These two stand for their cards where places are needed. A rank is a number as well.
    Suit(Num),
    Rank(Num),
    /// Players or kinds that stand for their pieces, as `enemy` and `rook or bishop` do.
    Group(Vec<Item>),
    Pieces(Vec<Part>),
    Places(Set),
    Way(Way),
    /// It runs downward only if both ends are constants.
    Range(Num, Num),
    Dice,
    /// A counter that waits for `of` and a place.
    PerPlace(Slot),
    List(Vec<Item>),
}

/// A value that is in a list as often as its clauses say, the outermost first.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub value: Value,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    If(Cond),
    Times(Num),
    /// Once for each place, bound to the local.
    Over(LocalId, Set),
}

/// Some pieces, while the guard holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub owners: Which,
    pub kinds: Which,
    /// The board, unless places are named later.
    pub places: Option<Set>,
    pub guard: Cond,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    /// As the first seat of a grid sees it.
    Offset(i32, i32),
    Route(Rc<[PlaceId]>),
    /// That of the move, and its opposite.
    Current,
    Opposite,
}

/// What a value is, or what a list is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Nothing,
    Number,
    Truth,
    Word,
    Player,
    Kind,
    Pieces,
    Places,
    Way,
    Other,
}

impl Class {
    pub fn is_pieces(self) -> bool {
        matches!(self, Self::Player | Self::Kind | Self::Pieces)
    }

    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (only, Self::Nothing) | (Self::Nothing, only) => only,
            _ if self == other => self,
            _ if self.is_pieces() && other.is_pieces() => Self::Pieces,
            (Self::Truth | Self::Word | Self::Other, _) | (_, Self::Truth | Self::Word | Self::Other) => Self::Other,
            _ => Self::Places,
        }
    }
}

impl Item {
    pub fn plain(value: Value) -> Self {
        Self { value, clauses: Vec::new() }
    }

    /// `None` if it can never be there.
    pub fn only_if(mut self, cond: Cond) -> Option<Self> {
        match cond {
            Cond::Const(false) => return None,
            Cond::Const(true) => {}
            cond => self.clauses.push(Clause::If(cond)),
        }
        Some(self)
    }

    pub fn is_fixed(&self) -> bool {
        self.clauses.is_empty() && self.value.is_fixed()
    }
}

impl Value {
    /// A list of one item has room for four, which the limit on parts would not count.
    pub fn compacted(mut self) -> Self {
        match &mut self {
            Self::List(items) | Self::Group(items) => items.shrink_to_fit(),
            Self::Pieces(parts) => parts.shrink_to_fit(),
            _ => {}
        }
        self
    }

    pub fn number(value: i32) -> Self {
        Self::Number(Num::Const(value))
    }

    pub fn player(player: PlayerId) -> Self {
        Self::Player(Num::Const(player.0.into()))
    }

    pub fn place(place: PlaceId) -> Self {
        Self::Places(Set::fixed(Places::one(place)))
    }

    /// What a stored number stands for.
    pub fn of_unit(unit: Unit, num: Num) -> Self {
        match unit {
            Unit::Number | Unit::Dice => Self::Number(num),
            Unit::Suit => Self::Suit(num),
            Unit::Rank => Self::Rank(num),
            Unit::Switch => Self::Truth(fold::not(fold::equals(num, 0))),
            Unit::Player => Self::Player(num),
            Unit::Kind => Self::Kind(num),
        }
    }

    /// How it would be stored, if it is one thing that can be.
    pub fn unit(&self) -> Option<Unit> {
        match self {
            Self::Number(_) => Some(Unit::Number),
            Self::Truth(_) => Some(Unit::Switch),
            Self::Player(_) => Some(Unit::Player),
            Self::Kind(_) => Some(Unit::Kind),
            Self::Suit(_) => Some(Unit::Suit),
            Self::Rank(_) => Some(Unit::Rank),
            _ => None,
        }
    }

    /// A rank as the number that it is.
    pub fn plain(self) -> Self {
        if let Self::Rank(number) = self { Self::Number(number) } else { self }
    }

    pub fn class(&self) -> Class {
        match self {
            Self::Nothing => Class::Nothing,
            Self::Number(_) | Self::Suit(_) | Self::Rank(_) | Self::Range(..) | Self::Dice => Class::Number,
            Self::Truth(_) => Class::Truth,
            Self::Word(_) => Class::Word,
            Self::Player(_) => Class::Player,
            Self::Kind(_) => Class::Kind,
            Self::Pieces(_) => Class::Pieces,
            Self::Places(_) => Class::Places,
            Self::Way(_) => Class::Way,
            Self::PerPlace(_) => Class::Other,
            Self::Group(items) | Self::List(items) => {
                items.iter().fold(Class::Nothing, |class, item| class.with(item.value.class()))
            }
        }
    }

    pub fn is_nothing(&self) -> bool {
        self.class() == Class::Nothing
    }

    pub fn is_several(&self) -> bool {
        matches!(self, Self::Group(_) | Self::List(_) | Self::Range(..) | Self::Dice)
    }

    /// Whether it is the same in every position.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Nothing | Self::Word(_) | Self::Way(Way::Offset(..) | Way::Route(_)) => true,
            Self::Number(num) | Self::Player(num) | Self::Kind(num) | Self::Suit(num) | Self::Rank(num) => {
                matches!(num, Num::Const(_))
            }
            Self::Truth(Cond::Const(_)) | Self::Places(Set::Const(_)) | Self::Range(Num::Const(_), Num::Const(_)) => {
                true
            }
            Self::Group(items) | Self::List(items) => items.iter().all(Item::is_fixed),
            _ => false,
        }
    }

    /// What it is, as an author would say.
    pub fn described(&self) -> &'static str {
        match self {
            Self::Nothing => "switched off by an option",
            Self::Number(_) => "a number",
            Self::Truth(_) => "a condition",
            Self::Word(_) => "a word",
            Self::Player(_) => "a player",
            Self::Kind(_) => "a kind of piece",
            Self::Suit(_) => "a suit",
            Self::Rank(_) => "a rank",
            Self::Pieces(_) => "some pieces",
            Self::Places(set) if fold::fixed(set).is_some_and(|places| places.len() == 1) => "a place",
            Self::Places(Set::From | Set::To | Set::Victim | Set::Last | Set::Local(_) | Set::FromTop(..)) => "a place",
            Self::Places(_) => "a set of places",
            Self::Way(_) => "a direction",
            Self::Range(..) => "a range of numbers",
            Self::Dice => "all the dice",
            Self::PerPlace(_) => "a counter per place",
            Self::Group(_) | Self::List(_) => match self.class() {
                Class::Nothing => "nothing",
                Class::Number => "a list of numbers",
                Class::Truth => "a list of conditions",
                Class::Player => "several players",
                Class::Kind => "several kinds of piece",
                Class::Pieces => "some pieces",
                Class::Places => "a list of places",
                Class::Way => "several directions",
                Class::Word => "one of several words",
                Class::Other => "a list",
            },
        }
    }
}
