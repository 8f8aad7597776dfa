//! Players, kinds of piece, and what a game remembers.

use crate::{EntryId, Num, Set, Slot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: String,
    /// Clockwise round the board from the side of rank 1: a multiple of 90, or on hexagons of 60, below 360.
    pub degrees: u16,
    /// Sits opposite, but keeps the first seat's left and right.
    pub mirrored: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    pub entry: EntryId,
    pub name: String,
    /// A capital that no other kind has.
    pub letter: char,
    /// One for each player, repeating if there are fewer. There may be none.
    pub symbols: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Game,
    Player,
    Place,
}

/// What a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Number,
    /// 0 is no and 1 is yes.
    Switch,
    Player,
    Kind,
    /// Of a card. 0 is none.
    Suit,
    Rank,
    /// Some dice: see [`Rules::dice_held`](crate::Rules::dice_held).
    Dice,
}

impl Unit {
    /// The number of dice that show a face is one digit in this base.
    pub const DICE_BASE: i32 = crate::limits::DICE_IN_A_THROW as i32 + 1;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    /// `None` for those that the checker adds: the state of a loop, where discs lie, and those of [`Course`](crate::Course).
    pub entry: Option<EntryId>,
    pub name: String,
    pub scope: Scope,
    pub unit: Unit,
    pub first_slot: Slot,
    /// The natural value of each slot, worked out once the pieces stand, in the order of declaration.
    /// For a counter per turn it is a constant.
    pub natural: Vec<Num>,
    pub bounds: (i32, i32),
    pub per_turn: bool,
    /// It keeps its value when the game is set up again.
    pub per_match: bool,
    /// False if only adjudications depend on it. It is then left out of the position's hash.
    pub identifies: bool,
    /// Its `as`.
    pub spelling: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub entry: EntryId,
    pub name: String,
    /// Never [`Scope::Place`].
    pub scope: Scope,
    pub first_slot: Slot,
    /// As for a counter. Marks are worked out after counters.
    pub natural: Vec<Set>,
    pub per_turn: bool,
    /// Moves with the piece on it, and is cleared when that piece is removed or goes to a shared place.
    pub per_piece: bool,
    pub spelling: Option<String>,
}

impl Counter {
    /// What players know it by: its `as`, unless that is a field of a FEN, or else its name.
    pub fn label(&self) -> String {
        let given = self.spelling.clone().filter(|spelling| spelling.contains(char::is_alphabetic));
        given.unwrap_or_else(|| self.name.replace('_', " "))
    }

    /// The slot of a player or a place, by its index; 0 for a counter of the whole game.
    pub fn slot(&self, index: usize) -> Slot {
        Slot::new(self.first_slot.index() + index)
    }
}

impl Mark {
    pub fn slot(&self, index: usize) -> Slot {
        Slot::new(self.first_slot.index() + index)
    }
}
