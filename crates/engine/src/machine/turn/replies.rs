//! Counting the replies to many moves after one change of turns.
//!
//! Most moves only shift a piece, and the rules that run with them and after the turn are idle. It then makes no
//! difference whether the piece is shifted before the turn ends or after, so the turn is ended once for them all.

use super::straight::Pace;
use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::machine::layout::OCCUPIED;
use crate::machine::{Accelerator, Code, NO_MOVE, State, Unobserved};
use crate::{Action, Move};

impl<B: Bits> Code<B> {
    /// Counts the whole turns that can follow such moves, and takes those moves out of the list. The state has been
    /// saved, and it goes back to that.
    #[inline(never)]
    pub(super) fn count_replies(
        &self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        actions: &mut Vec<Action>,
        (fast, pace): (Option<&dyn Accelerator<B>>, Pace),
    ) -> u64 {
        let (layout, turn) = (&self.layout, &self.turns[state.head.mover.index()]);
        let marked = layout.per_piece_marks.iter().fold(B::NONE, |all, &mark| all | state.set(mark));
        let busy = turn.after_turn.iter().try_fold(marked, |all, hook| Some(all | hook.idle_except_on(layout, state)?));
        let Some(busy) = busy else { return 0 };
        // Moves of one pattern mostly stand together. The idle ones go to the end.
        let (mut sort, mut barred, mut piece, mut others) = (None, B::ALL, B::NONE, actions.len());
        for index in (0..actions.len()).rev() {
            let Action::Move(made @ Move { victim: Move::NO_PLACE, becomes: Move::NO_KIND, .. }) = &actions[index]
            else {
                continue;
            };
            if sort.replace((made.rule, made.piece)) != Some((made.rule, made.piece)) {
                let pattern = self.pattern_of(step.offer.player, made);
                let ends_turn = step.leads.after(pattern.index, made) == turn.end;
                barred = pattern.idle_except_on(layout, state).filter(|_| ends_turn).map_or(B::ALL, |it| it | busy);
                piece = state.set(pattern.registers()[0]);
            }
            let (from, to) = (B::one(made.from), B::at(made.to));
            if !((from | to) & barred | from & !piece | to & state.set(OCCUPIED)).any() {
                others -= 1;
                actions.swap(index, others);
            }
        }
        if actions.len() < others + 2 {
            return 0;
        }
        (state.head.op, state.head.begun) = (turn.end, true);
        state.focus(NO_MOVE);
        let mut total = 0;
        if self.pass_turn(state, turn, pace)
            && let Op::Move(reply) = &self.ops[state.head.op as usize]
        {
            let alarms = &self.turns[state.head.mover.index()].alarms;
            while let Some(Action::Move(made)) = actions[others..].last() {
                let registers = self.pattern_of(step.offer.player, made).registers();
                let places = B::one(made.from) | B::at(made.to);
                let shift = |state: &mut State<B>| registers.iter().for_each(|&it| *state.set_mut(it) ^= places);
                shift(state);
                state.work = 0;
                let count = if alarms.ring(self, state, pace) { 0 } else { self.count_last(state, reply, fast) };
                shift(state);
                if count == 0 || state.fault.is_some() {
                    // Making the move tells what comes of it.
                    state.fault = None;
                    break;
                }
                total += count;
                actions.pop();
            }
        }
        state.rewind();
        total
    }

    /// In how many ways the turn can be finished from a step, or 0 if that takes more than listing its moves.
    #[inline(always)]
    fn count_last(&self, state: &mut State<B>, step: &MoveStep<B>, fast: Option<&dyn Accelerator<B>>) -> u64 {
        match fast.map_or(0, |fast| fast.count_last_moves(self, state, step)) {
            0 if step.ends_turn => self.count_listed(state, step),
            count => count,
        }
    }

    #[inline(never)]
    fn count_listed(&self, state: &mut State<B>, step: &MoveStep<B>) -> u64 {
        state.with_list(|state, list| {
            self.list_step(state, step, list, Unobserved);
            self.merge_copies(state, list);
            if matches!(list.first(), Some(Action::Move(_))) { list.len() as u64 } else { 0 }
        })
    }
}
