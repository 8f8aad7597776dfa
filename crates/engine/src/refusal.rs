//! Why a decision is not legal, as data for others to put into words.

use houserules_rules::{EntryId, KindId, MoveId, PlaceId, PlayerId};

use crate::{Action, Move, Next, Piece};

/// What a player asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Move(Sketch),
    /// Anything but a move.
    Action(Action),
}

/// As much of a move as its text gave. `None` fits anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sketch {
    pub rule: Option<MoveId>,
    pub from: Option<PlaceId>,
    pub to: Option<PlaceId>,
    pub piece: Option<KindId>,
    pub becomes: Option<KindId>,
    pub choices: [Option<i16>; 2],
}

impl Sketch {
    /// Whether it could be this move, leaving aside what the piece becomes.
    pub fn fits(&self, made: &Move) -> bool {
        self.rule.is_none_or(|rule| rule == made.rule)
            && self.from.is_none_or(|from| from == made.from)
            && self.to.is_none_or(|to| to == made.to)
            && self.piece.is_none_or(|piece| piece == made.piece)
            && self.choices.iter().zip(made.choices).all(|(wanted, choice)| wanted.is_none_or(|it| it == choice))
    }
}

/// A capture that `attacked` found. With `afterwards`, it is one in the position after the refused move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    pub player: PlayerId,
    pub capture: Move,
    /// `None` if the place is only crossed or looked at.
    pub target: Option<Piece>,
}

/// Where several moves fit a wish, the one that came nearest to being legal gives the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The game is over or broken, or waits for another sort of action, such as a throw.
    NotNow(Next),
    /// The player may not pass or stop, since there is this move.
    MustMove(Move),
    NoPiece(PlaceId),
    NotYours {
        place: PlaceId,
        piece: Piece,
    },
    /// No move goes that way. These are the moves of that piece; without a piece, those on offer.
    NoSuchMove {
        rules: Vec<MoveId>,
    },
    /// The path fails at a place on the way, which holds this piece or none.
    Blocked {
        rule: MoveId,
        place: PlaceId,
        piece: Option<Piece>,
    },
    /// The move may not end on this place, which holds this piece or none.
    Landing {
        rule: MoveId,
        place: PlaceId,
        piece: Option<Piece>,
    },
    /// The move's own `where` does not hold, or that of one of its choices.
    Condition {
        tried: Move,
        attack: Option<Attack>,
    },
    /// The piece must become one of these kinds; with none, it cannot change.
    Promotion {
        tried: Move,
        rule: Option<EntryId>,
        into: Vec<KindId>,
    },
    /// This step of the turn asks for another move. `rule` is the declaration that holds the step.
    NotOffered {
        tried: Move,
        rule: Option<EntryId>,
        instead: Option<Action>,
    },
    /// A `forbid move` rule.
    Forbidden {
        tried: Move,
        rule: EntryId,
        attack: Option<Attack>,
    },
    /// A `prefer move` rule.
    Preferred {
        tried: Move,
        rule: EntryId,
        better: Move,
    },
    /// Every way to go on ends as this `forbid turn` rule forbids; with no rule, the turn could not be finished.
    DeadEnd {
        tried: Action,
        rule: Option<EntryId>,
        attack: Option<Attack>,
    },
    /// A `most` or `fewest` rule, whose value is negated for `fewest`. `line` is the best way to go on from the action.
    Outdone {
        rule: EntryId,
        line: Vec<Action>,
        value: i32,
        better: Vec<Action>,
        best: i32,
    },
}
