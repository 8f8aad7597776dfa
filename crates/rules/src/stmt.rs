use crate::{Cond, EntryId, LocalId, Num, Offer, PlayerId, Selection, Set, Show, Slot, StepId};

/// Something that happens. `While`, `Move`, `Roll` and `Keep` stand only in the opening, the turn and the rules after
/// it, and never inside `Repeat` or `ForPlaces`.
#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    /// The steps of one declaration, so that a fault or a statistic can name it.
    Rule(EntryId, Vec<Stmt>),
    If(Cond, Vec<Stmt>, Vec<Stmt>),
    While(Cond, Vec<Stmt>),
    Repeat(Num, Vec<Stmt>),
    /// The set is worked out once; each place is bound to the local as a set of one.
    ForPlaces(LocalId, Set, Vec<Stmt>),
    Let(LocalId, Num),
    SetCounter(Slot, Num),
    /// For each of the places, sets the slot that far after the first, or with `add` adds to it.
    SetPlaceCounter {
        first: Slot,
        places: Set,
        value: Num,
        add: bool,
    },
    SetMark(Slot, Set),
    SetNext(Num),
    /// In the opening, this is also who moves first.
    SetStarter(Num),
    /// No dice are in play. Looking ahead stops just before this.
    ClearDice,
    /// Adds so many dice with this face, or takes away as many as there are, up to that.
    AddDice {
        face: Num,
        amount: Num,
    },
    /// On each place. What a single place held is removed.
    Put {
        owner: Num,
        kind: Num,
        places: Set,
        amount: Num,
        under: bool,
    },
    /// All of them from a shared place; the top of a column.
    Remove(Selection),
    /// All of them, and whole columns, to one place. With no place they stay. What a single place held is removed.
    Send(Selection, Set),
    Become {
        pieces: Selection,
        owner: Option<Num>,
        kind: Option<Num>,
    },
    Flick(Box<Flick>),
    Lay(Box<Lay>),
    /// Changes nothing.
    Show(Box<Show>),
    /// Leaves the opening, the turn or the rules after it. Inside a move, the move is finished first.
    Stop,
    Move {
        step: StepId,
        offer: Offer,
        random: bool,
        exit: Option<Exit>,
    },
    /// With a way out the player first chooses between throwing and that. With no dice to throw, the dice are cleared.
    Roll {
        step: StepId,
        player: PlayerId,
        dice: Num,
        way_out: Option<ExitWord>,
    },
    /// With no dice in play, nothing happens.
    Keep {
        step: StepId,
        player: PlayerId,
        way_out: Option<ExitWord>,
    },
}

/// A way out of a `move` step. `Stop` and `Pass` act as [`Stmt::Stop`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub word: ExitWord,
    /// Offered beside the moves (`or`), and not only when there is none (`else`).
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitWord {
    /// Happens by itself when nothing else is legal.
    Stop,
    /// Is always a decision.
    Pass,
    /// Goes on after the step, or after the innermost `While`. It happens by itself when nothing else is legal.
    Skip { leaves_loop: bool },
}

/// Cards go to a pile.
#[derive(Clone, Debug, PartialEq)]
pub struct Lay {
    pub cards: Set,
    /// Only so many from the top, and one by one, which reverses their order. Otherwise they keep it.
    pub dealt: Option<Num>,
    /// Its index among the piles. With -1 they stay, and with `None` they leave the game.
    pub pile: Option<Num>,
    pub under: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flick {
    pub disc: Set,
    /// Degrees counter-clockwise from the direction of rising files, for every player.
    pub angle: Num,
    /// How far the disc would slide alone, in hundredths of a square.
    pub distance: Num,
    /// In hundredths of a square.
    pub radius: Num,
    /// Restitution, in percent.
    pub bounce: Num,
}
