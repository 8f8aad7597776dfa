//! Counting sequences of whole turns, by the moves of play. The last decision of a sequence is not made.

use houserules_rules::Form;

use super::straight::{Pace, finishing_ops};
use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::machine::{Accelerator, Code, State, Unobserved, Urn};
use crate::{Action, FaultKind, Move, Next};

/// Longer turns, and longer sequences of actions, are left to the caller.
const MOST_STEPS: u16 = 100;
const LONGEST_LINE: u32 = 400;

pub(super) struct Counter<'c, B> {
    pub code: &'c Code<B>,
    /// Only a list tells which cards are copies of each other.
    pub accelerator: Option<&'c dyn Accelerator<B>>,
    pub pace: Pace,
    pub urn: &'c mut Urn<B>,
    /// For each op, whether play from there ends the turn with no further decision.
    finishes: &'c [bool],
    /// For each move rule, whether it only takes a piece.
    takes: Vec<bool>,
    /// Whether a change of turns by itself does the same wherever the pieces stand.
    shares_turn_ends: bool,
}

/// How far a sequence has got.
#[derive(Clone, Copy)]
struct Line<'m> {
    /// The turns still to come, the present one included.
    depth: u32,
    length: u32,
    /// The latest action of the present turn, if it was a move.
    latest: Option<&'m Move>,
}

impl<B: Bits> Code<B> {
    /// As [`Game::count_turns`](crate::Game::count_turns). Adjudications are off.
    pub(crate) fn count_turns(&self, state: &mut State<B>, urn: &mut Urn<B>, depth: u32) -> Option<u64> {
        let mut counter = Counter {
            urn,
            code: self,
            accelerator: self.accelerator.as_deref().filter(|_| !self.has_copies),
            pace: Pace { hopes: true, skips_repetitions: !self.tells.repetitions_in_play },
            finishes: self.finishes.get_or_init(|| finishing_ops(&self.ops)),
            takes: self.rules.sides[0].moves.iter().map(|rule| matches!(rule.form, Form::Take(_))).collect(),
            shares_turn_ends: !self.tells.repetitions_in_play
                && self.per_turn_marks.iter().all(|(_, start)| start.as_fixed().is_some()),
        };
        state.save();
        let count = counter.count(state, Line { depth, length: 0, latest: None });
        state.restore();
        // The caller finds any fault again, with the line that leads to it.
        state.fault.take().is_none().then_some(count)
    }
}

impl<B: Bits> Counter<'_, B> {
    /// Whether every move counts, whichever came before it.
    #[inline(always)]
    fn is_in_order(&self, line: Line) -> bool {
        line.latest.is_none_or(|latest| !self.takes[latest.rule.index()])
    }

    /// Counts the legal moves that finish the turn, and lists the other actions. `None` if that saves nothing.
    pub(super) fn count_finishing(
        &mut self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        out: &mut Vec<Action>,
    ) -> Option<u64> {
        let finishes = self.finishes;
        let is_last = |pattern| step.leads.of(pattern).iter().all(|&op| finishes[op as usize]);
        (finishes[step.exit as usize] && step.offer.moves.iter().any(|offered| is_last(offered.pattern)))
            .then_some(())?;
        self.code.count_or_list(state, step, self.urn, &is_last, out)
    }

    /// It may leave the state further on. After a fault the count means nothing.
    #[inline(always)]
    fn count(&mut self, state: &mut State<B>, line: Line) -> u64 {
        if line.depth == 0 {
            return 1;
        }
        if line.depth == 1
            && let Some(fast) = self.accelerator
            && let (Next::Choose(_), Op::Move(step)) = (state.head.status, &self.code.ops[state.head.op as usize])
            && self.is_in_order(line)
            && let count @ 1.. = fast.count_last_moves(self.code, state, step)
        {
            return count;
        }
        self.count_each(state, line)
    }

    #[inline(never)]
    fn count_each(&mut self, state: &mut State<B>, line: Line) -> u64 {
        let (code, turns) = (self.code, state.head.turns);
        if state.head.steps > MOST_STEPS || line.length > LONGEST_LINE {
            state.fail(FaultKind::EndlessTurn, None);
        }
        if state.fault.is_some() || matches!(state.head.status, Next::Over(_)) {
            return 0;
        }
        state.with_list(|state, actions| {
            state.work = 0;
            if let Op::Move(step) = &code.ops[state.head.op as usize] {
                if line.depth == 1
                    && self.is_in_order(line)
                    && let Some(count) = self.count_finishing(state, step, actions)
                {
                    return count + if actions.is_empty() { 0 } else { self.count_at_step(state, step, actions, line) };
                }
                code.list_step(state, step, actions, Unobserved);
                code.merge_copies(state, actions);
                if matches!(actions.first(), Some(Action::Move(_))) && state.fault.is_none() {
                    return self.count_at_step(state, step, actions, line);
                }
                // Rules that look ahead may have left no move where play without hope finds one.
                let is_stuck = state.fault.take().is_none()
                    && (code.goals[step.offer.player.index()].is_empty() || !code.can_move(state, &step.offer));
                if !is_stuck || state.fault.take().is_some() {
                    code.settle(state);
                } else if code.give_up_hope(state, step, self.pace) {
                    return self.count(state, line.after(state.head.turns != turns, line.latest));
                }
            }
            let line = line.after(state.head.turns != turns, line.latest);
            if line.depth == 0 {
                return 1;
            }
            code.list_choices(state, actions);
            state.save();
            let total = actions.iter().map(|action| self.count_after(state, action, line)).sum();
            state.forget();
            total
        })
    }

    #[inline(always)]
    fn count_at_step(
        &mut self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        actions: &mut Vec<Action>,
        line: Line,
    ) -> u64 {
        let (code, turns, mut total) = (self.code, state.head.turns, 0);
        let is_in_order = self.is_in_order(line);
        if line.depth == 1 && step.ends_turn && is_in_order {
            return actions.len() as u64;
        }
        let may_finish = line.depth == 1 && self.finishes[step.exit as usize];
        state.save();
        if line.depth == 2 && is_in_order && self.shares_turn_ends {
            total = self.count_replies(state, step, actions);
        }
        for action in actions.iter() {
            let (Action::Move(made), true) = (action, is_in_order) else {
                total += self.count_after(state, action, line);
                continue;
            };
            let pattern = code.pattern_of(step.offer.player, made);
            if may_finish && self.finishes[step.leads.after(pattern.index, made) as usize] {
                total += 1;
                continue;
            }
            state.work = 0;
            code.play(state, step, pattern, made, self.pace);
            total += self.count(state, line.after(state.head.turns != turns, Some(made)));
            state.rewind();
        }
        state.forget();
        total
    }

    /// For any action. It goes back to the latest save.
    #[inline(never)]
    fn count_after(&mut self, state: &mut State<B>, action: &Action, line: Line) -> u64 {
        let (turns, made) = (state.head.turns, action.as_move());
        // Two pieces taken in a row by one rule are the same turn in either order, so only the rising order counts.
        if let (Some(first), Some(second)) = (line.latest, made)
            && (first.rule == second.rule && self.takes[first.rule.index()] && second.to < first.to)
        {
            return 0;
        }
        self.code.apply_at(state, *action, self.pace);
        let count = self.count(state, line.after(state.head.turns != turns, made.as_ref()));
        state.rewind();
        count
    }
}

impl Line<'_> {
    #[inline(always)]
    fn after(self, ends_turn: bool, latest: Option<&Move>) -> Line<'_> {
        Line {
            depth: self.depth - u32::from(ends_turn),
            length: self.length + 1,
            latest: latest.filter(|_| !ends_turn),
        }
    }
}
