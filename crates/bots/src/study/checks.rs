//! Checks that are counted toward the end of a game.

use houserules_engine::Game;
use houserules_rules::{Cond, Node, Num, PlayerId, Slot, Stmt};

use super::{Aim, Study};

/// The counter that one player's checks bring nearer to its figure.
#[derive(Clone, Copy)]
pub(crate) struct CheckCount {
    slot: Slot,
    start: i32,
    span: i32,
}

impl CheckCount {
    /// `None` unless a rule changes a counter of the endings if something is attacked after the player has moved.
    pub fn of(study: &Study, player: PlayerId) -> Option<Self> {
        let side = &study.rules.sides[player.index()];
        study.wishes.iter().find_map(|wish| {
            let Aim::Count { slot, span: Some(span) } = wish.aim else { return None };
            let mut sets = |node| matches!(node, Node::Stmt(Stmt::SetCounter(set, _)) if *set == slot);
            let mut counts = |node| {
                matches!(node, Node::Stmt(Stmt::If(cond, then, _))
                    if Node::Cond(cond).contains(&mut |node| matches!(node, Node::Cond(Cond::Attacked(..))))
                        && then.iter().any(|step| Node::Stmt(step).contains(&mut sets)))
            };
            let counter = study.rules.counter_of(slot);
            let Num::Const(start) = counter.natural[slot.index() - counter.first_slot.index()] else { return None };
            let mut steps = side.after_move.iter().chain(&side.after_turn);
            steps.any(|step| Node::Stmt(step).contains(&mut counts)).then_some(Self { slot, start, span })
        })
    }

    /// How many more it takes, and at least one.
    #[inline]
    pub fn left(self, game: &dyn Game) -> u32 {
        (self.span as u32).saturating_sub(game.counter(self.slot).abs_diff(self.start)).max(1)
    }
}
