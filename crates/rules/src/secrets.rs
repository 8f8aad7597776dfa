//! What a player cannot see, and what a rule shows them.

use std::sync::Arc;

use crate::{Cond, EntryId, MoveId, PlayerId, Selection, Set, Slot};

/// Something that can be hidden or shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Pieces(Selection),
    /// Only of what kinds these are. Hidden so, they lie face down.
    Kinds(Selection),
    Cards(Set),
    Counter(Slot),
    Mark(Slot),
    /// The first slot of a counter per place, and which places.
    PlaceCounter(Slot, Set),
    /// Those that this player throws.
    Dice(PlayerId),
    /// That this player makes this move, and how.
    Move(PlayerId, MoveId),
    /// Words to say. They are only ever shown.
    Words(Arc<str>),
}

/// One part of a `hide` rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Hidden {
    pub entry: EntryId,
    pub subject: Subject,
    pub condition: Cond,
}

/// A `show` step.
#[derive(Clone, Debug, PartialEq)]
pub struct Show {
    /// Whose point of view the step has, unless it is for all.
    pub by: Option<PlayerId>,
    pub subject: Subject,
    /// Each player to whom it may be shown, with the condition that it is. `None` for everybody, onlookers too.
    pub to: Option<Vec<(PlayerId, Cond)>>,
}
