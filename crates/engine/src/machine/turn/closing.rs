//! What follows an ending: the `after game` rules, and perhaps the next game.

use houserules_rules::{Closing, EntryId, Node, Stmt};

use crate::bits::Bits;
use crate::machine::layout::{Cell, Layout};
use crate::machine::lower::{Lowering, StmtCode};
use crate::machine::{Code, State};
use crate::{FaultKind, Outcome};

/// So many games in a row in which nobody does anything will never stop.
const MOST_EMPTY_GAMES: u32 = 200;

pub struct ClosingCode<B> {
    steps: Vec<StmtCode<B>>,
    sequel: Vec<StmtCode<B>>,
    winners: Cell,
    rule: Cell,
    restarts: Cell,
    is_single: Cell,
    /// It changes nothing but the result, so a finished game that is read back can simply run it again.
    is_repeatable: bool,
}

impl<B: Bits> Lowering<'_, B> {
    pub(in crate::machine) fn closing(&mut self, closing: &Closing) -> ClosingCode<B> {
        let mut changes_more = |node: Node| match node {
            Node::Stmt(Stmt::SetCounter(slot, _)) => *slot != closing.winners && *slot != closing.rule,
            Node::Stmt(stmt) => !matches!(stmt, Stmt::Rule(..) | Stmt::If(..) | Stmt::Let(..) | Stmt::Stop),
            _ => false,
        };
        let [winners, rule, restarts] = [closing.winners, closing.rule, closing.restarts].map(Layout::<B>::counter);
        ClosingCode {
            is_repeatable: !self.rules.course.after_game().any(|stmt| Node::Stmt(stmt).contains(&mut changes_more)),
            steps: closing.steps.iter().map(|stmt| self.stmt(stmt)).collect(),
            sequel: closing.sequel.iter().map(|stmt| self.stmt(stmt)).collect(),
            winners,
            rule,
            restarts,
            is_single: Layout::<B>::counter(closing.is_single),
        }
    }
}

impl<B: Bits> ClosingCode<B> {
    fn note(&self, state: &mut State<B>, outcome: Option<Outcome>) {
        state.write(self.winners, outcome.map_or(0, |outcome| outcome.winners.into()));
        state.write(self.rule, outcome.map_or(0, |outcome| i32::from(outcome.rule.0) + 1));
    }
}

impl<B: Bits> Code<B> {
    /// The result, if the `after game` rules have given it already.
    #[inline]
    pub(super) fn settled(&self, state: &State<B>) -> Option<Outcome> {
        let closing = self.closing.as_ref()?;
        let rule = EntryId(u16::try_from(state.cell(closing.rule) - 1).ok()?);
        Some(Outcome { winners: state.cell(closing.winners) as u8, rule })
    }

    /// Runs the `after game` rules. `None` if they have set the game up again, which `restarts` counts.
    #[cold]
    pub(super) fn close(&self, state: &mut State<B>, outcome: Outcome, restarts: &mut u32) -> Option<Outcome> {
        let Some(closing) = &self.closing else { return Some(outcome) };
        closing.note(state, Some(outcome));
        state.write(closing.is_single, state.is_single_game.into());
        closing.steps.iter().for_each(|rule| _ = rule(self, state));
        let of_game = self.settled(state);
        closing.sequel.iter().for_each(|rule| _ = rule(self, state));
        if state.is_single_game {
            state.write(closing.restarts, 0);
            state.write(closing.is_single, 0);
            closing.note(state, of_game);
        } else if state.cell(closing.restarts) != 0 {
            *restarts += 1;
            if *restarts > MOST_EMPTY_GAMES {
                state.fail(
                    FaultKind::Impossible("one game after another, each over before it begins"),
                    Some(outcome.rule),
                );
            }
            self.set_up_again(state);
            return None;
        }
        let result = self.settled(state);
        if closing.is_repeatable {
            closing.note(state, None);
        }
        result.or(Some(outcome))
    }
}
