use crate::{Cond, EntryId, Hidden, MoveRule, Num, Promotion, Set, Stmt};

/// The rules from one player's point of view.
///
/// A turn runs `turn`, and then `after_turn` unless nothing was decided or thrown. What is kept per turn is then reset,
/// with the dice and the last move. If play now passes the starter's seat, `after_round` runs; a turn that the same
/// player takes again by `next` passes nobody. Then the next player is the mover, and the endings are judged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Side {
    /// Indexed by [`MoveId`](crate::MoveId).
    pub moves: Vec<MoveRule>,
    /// The first that fits a move applies.
    pub promotions: Vec<Promotion>,
    pub limits: Vec<Limit>,
    pub before_move: Vec<Stmt>,
    /// If there is any, it runs in place of removing the victim.
    pub on_capture: Vec<Stmt>,
    pub after_move: Vec<Stmt>,
    /// The `before round` and `before turn` rules, and the turn itself.
    pub turn: Vec<Stmt>,
    pub after_turn: Vec<Stmt>,
    pub after_round: Vec<Stmt>,
    /// In the order in which they are judged. All sides have the same ones, each with its own condition.
    pub endings: Vec<Ending>,
    pub hidden: Vec<Hidden>,
}

/// A rule that narrows the legal moves. All `Forbid`s apply first, then each `Prefer`, then the rest together.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub entry: EntryId,
    pub kind: LimitKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LimitKind {
    Forbid(Cond),
    /// Among the moves that agree in all the `per` sets. It never takes away a `stop` or a `pass`.
    Prefer {
        condition: Cond,
        per: Vec<Set>,
    },
    /// Judged where looking ahead ends. If it would leave nothing at all, a `stop` or `pass` stays legal.
    ForbidTurn(Cond),
    /// Judged where looking ahead ends; several compare in order. Moves that are not `among` neither compete nor are
    /// ruled out, and `stop` and `pass` compete only if `among` is the constant yes.
    Most {
        value: Num,
        among: Cond,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub entry: EntryId,
    pub verdict: Verdict,
    pub adjudication: bool,
    pub condition: Cond,
}

/// `Win` is judged for every player, the others for those still playing. When `Lose` or `Finish` leaves two or more
/// playing, the turn moves on from anyone who left, and the endings are judged afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win,
    Draw,
    Lose,
    Finish,
}
