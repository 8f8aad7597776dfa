//! What each viewer gets to know of a game with secrets.
//!
//! A viewer's [`Observation`]s and, when they are to decide, their legal actions are all that they know. Whatever is
//! made from these alone cannot leak.

mod observe;
mod open_play;
mod veil;

use std::sync::Arc;

use houserules_rules::{EntryId, PlaceId, Places, PlayerId, Slot};
pub use observe::{observe, pile_of};
pub(crate) use veil::Telling;
pub use veil::Veil;

use crate::{Action, Next, Piece, Position};

/// A side, or `None` for an onlooker, who sees only what all the players see.
pub type Viewer = Option<PlayerId>;

/// All that one viewer learns from one action. A card is always its first copy here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Observation {
    pub told: Told,
    pub showings: Vec<Showing>,
    /// The position afterwards.
    pub view: Position,
    pub next: Next,
}

/// As much of an action as a viewer sees. What it changed shows in their views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Told {
    Whole(Action),
    /// A move of which only these ends are seen, if any.
    Move {
        from: Option<PlaceId>,
        to: Option<PlaceId>,
    },
    /// Dice are thrown, or kept, out of sight.
    Dice,
    /// One card of a shuffle.
    Shuffle,
}

/// What one `show` step showed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Showing {
    pub rule: Option<EntryId>,
    /// From whose point of view the step was taken, unless it was for all.
    pub by: Option<PlayerId>,
    /// One bit for each player who sees it. `None` for everybody, onlookers too.
    pub to: Option<u8>,
    pub shown: Shown,
}

impl Showing {
    pub fn is_for(&self, viewer: Viewer) -> bool {
        self.to.is_none_or(|players| viewer.is_some_and(|viewer| players >> viewer.0 & 1 == 1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shown {
    /// There may be none.
    Pieces(Vec<(PlaceId, Piece)>),
    /// Each with the index of the pile that it is in.
    Cards(Vec<(Option<usize>, PlaceId)>),
    Counters(Vec<(Slot, i32)>),
    Mark(Slot, Places),
    Dice(Vec<u8>),
    /// The move that is being made. An observation has it as [`Told::Whole`] instead.
    Move,
    Words(Arc<str>),
}
