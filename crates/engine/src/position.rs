use houserules_rules::{KindId, PlaceId, Places, PlayerId, Rules, Slot, StepId};

use crate::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Piece {
    pub owner: PlayerId,
    pub kind: KindId,
}

/// A position as plain data, the same for every engine. `None` stands for the natural value: an engine fills it in on
/// loading, and leaves out every natural value when it reports a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Whose turn it is.
    pub mover: PlayerId,
    /// For each place: a column top first, or the pieces of a shared place in rising order.
    pub pieces: Vec<Vec<Piece>>,
    /// For each pile: its cards, top first. Only a view has `None`, for a card that is not seen.
    pub piles: Vec<Vec<Option<PlaceId>>>,
    /// For each slot.
    pub counters: Vec<Option<i32>>,
    pub marks: Vec<Option<Places>>,
    /// Naturally the first seat. Reported only where the rules can tell.
    pub starter: Option<PlayerId>,
    /// Naturally the seat before the mover that is still playing. Reported only where the rules can tell.
    pub previous: Option<PlayerId>,
    /// Naturally whether the mover is the first from the starter on who is playing. Reported only where the rules can tell.
    pub round_over: Option<bool>,
    /// Players who have finished, the first first.
    pub finished: Vec<PlayerId>,
    /// Players who have lost, the first first.
    pub lost: Vec<PlayerId>,
    pub clock: u16,
    /// `None` where starting the mover's turn afresh leads to this very position.
    pub progress: Option<Progress>,
    /// Only in a view that may lack something. Such a position cannot be loaded.
    pub unseen: Option<Box<Unseen>>,
}

/// What a viewer knows of the things that their view leaves out. Its `progress` holds nothing but the dice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Unseen {
    /// Each piece of which only the place and the owner are known.
    pub face_down: Vec<(PlaceId, PlayerId)>,
    /// The places on the board that look empty, and may hold a piece.
    pub fog: Places,
    /// The counters that a rule hides. Those that only keep the books are left out too, and are not listed.
    pub counters: Vec<Slot>,
    pub marks: Vec<Slot>,
    /// How many dice are in play, if they are hidden.
    pub dice: usize,
}

/// How far a turn, or the opening, has got.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    pub step: StepId,
    /// Whether anything has been decided or thrown in this turn.
    pub begun: bool,
    /// How many dice the player has chosen to throw, at a step that begins with that choice.
    pub throwing: Option<u8>,
    /// The dice in play, highest first.
    pub dice: Vec<u8>,
    /// Reported only where the rules can tell.
    pub last: Option<Move>,
    pub next: Option<PlayerId>,
}

impl Position {
    /// No pieces, the first seat to move, and everything else natural.
    pub fn empty(rules: &Rules) -> Self {
        Self {
            mover: PlayerId(0),
            pieces: vec![Vec::new(); rules.board.places.len()],
            piles: vec![Vec::new(); rules.cards.piles.len()],
            counters: vec![None; rules.counter_slots()],
            marks: vec![None; rules.mark_slots()],
            starter: None,
            previous: None,
            round_over: None,
            finished: Vec::new(),
            lost: Vec::new(),
            clock: 0,
            progress: None,
            unseen: None,
        }
    }

    pub fn top(&self, place: PlaceId) -> Option<Piece> {
        self.pieces[place.index()].first().copied()
    }
}
