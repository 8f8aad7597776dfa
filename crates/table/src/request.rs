//! What a client can ask of a table.

use houserules_rules::{KindId, PlaceId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// One move, command or answer as a person typed it. An empty one does what is the only thing to do.
    Typed(String),
    Point(Spot),
    /// The button of the view that has this label.
    Press(String),
    Steer(Steer),
    /// Puts back the piece in the hand, drops a question, or comes back from an earlier position.
    Cancel,
    /// Takes back the latest step of a turn that is still under way.
    Retract,
    Answer(bool),
    Browse(Step),
    /// Ends the one look at pieces that are then hidden, covers a shared screen, or lifts its cover.
    Proceed,
}

/// Something in the game that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spot {
    /// Or a card, by its first copy.
    Place(PlaceId),
    /// By its index among the piles.
    Pile(usize),
    /// The player's pieces of one kind in an area beside the board.
    Held(PlaceId, KindId),
    /// By its index among the dice in play.
    Die(usize),
}

/// A change to the aim of a flick. Degrees count counter-clockwise from the direction of rising files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Steer {
    To(i16),
    /// A direction, and a length in hundredths of a square.
    Toward(i16, i32),
    By(i16),
    Stronger,
    Weaker,
}

/// A step through the turns that have been played. It changes only what the party sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    First,
    Back,
    Forward,
    Last,
    /// To when so many of the listed turns had been played.
    To(usize),
    /// To just before the previous or the next move that the review has marked.
    MarkBefore,
    MarkAfter,
}
