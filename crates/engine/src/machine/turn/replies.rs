//! Counting the replies to many moves after one change of turns.
//!
//! Most moves only shift a piece, and the rules that run with them and after the turn are idle. It then makes no
//! difference whether the piece is shifted before the turn ends or after, so the turn is ended once for them all.

use super::count::Counter;
use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::machine::layout::OCCUPIED;
use crate::machine::{NO_MOVE, Replies, State, Unobserved};
use crate::{Action, Move};

impl<B: Bits> Counter<'_, B> {
    /// Counts the whole turns that can follow such moves, and takes those moves out of the list. The state has been
    /// saved, and it goes back to that.
    #[inline(never)]
    pub(super) fn count_replies(&mut self, state: &mut State<B>, step: &MoveStep<B>, actions: &mut Vec<Action>) -> u64 {
        let (code, player, turn) = (self.code, step.offer.player, &self.code.turns[state.head.mover.index()]);
        let mut others = self.put_idle_last(state, step, actions);
        if actions.len() < others + 2 {
            return 0;
        }
        (state.head.op, state.head.begun) = (turn.end, true);
        state.focus(NO_MOVE);
        let mut total = 0;
        if code.pass_turn(state, turn, self.pace)
            && let Op::Move(reply) = &code.ops[state.head.op as usize]
        {
            let alarms = &code.turns[state.head.mover.index()].alarms;
            if !alarms.is_mute(self.pace) {
                let goes_on = |made: &Move| {
                    self.shifted(state, step, made, |it, state| (!alarms.ring(code, state, it.pace)).into())
                };
                others += Replies::sum(&mut actions[others..], goes_on).left;
            }
            if let Some(fast) = self.accelerator
                && let Some(replies) = fast.count_replies(code, state, player, &mut actions[others..])
                && state.fault.take().is_none()
            {
                total += replies.count;
                actions.truncate(others + replies.left);
            }
            // Where this gives up, making the move tells what comes of it.
            while let Some(Action::Move(made)) = actions[others..].last()
                && let count = self.shifted(state, step, made, |it, state| it.count_last(state, reply))
                && state.fault.take().is_none()
                && count > 0
            {
                total += count;
                actions.pop();
            }
        }
        state.rewind();
        total
    }

    /// Sorts the moves whose rules are idle to the end of the list, and gives the number of other actions.
    #[inline(always)]
    fn put_idle_last(&self, state: &State<B>, step: &MoveStep<B>, actions: &mut [Action]) -> usize {
        let (code, layout, turn) = (self.code, &self.code.layout, &self.code.turns[state.head.mover.index()]);
        let marked = layout.per_piece_marks.iter().fold(B::NONE, |all, &mark| all | state.set(mark));
        let busy = turn.after_turn.iter().try_fold(marked, |all, hook| Some(all | hook.idle_except_on(layout, state)?));
        let Some(busy) = busy else { return actions.len() };
        // Moves of one pattern mostly stand together.
        let (mut sort, mut barred, mut others) = (None, [B::ALL; 2], actions.len());
        for index in (0..actions.len()).rev() {
            let Action::Move(made @ Move { victim: Move::NO_PLACE, becomes: Move::NO_KIND, .. }) = &actions[index]
            else {
                continue;
            };
            if sort.replace((made.rule, made.piece)) != Some((made.rule, made.piece)) {
                let pattern = code.pattern_of(step.offer.player, made);
                let ends_turn = step.leads.after(pattern.index, made) == turn.end;
                let busy = pattern.idle_except_on(layout, state).filter(|_| ends_turn).map_or(B::ALL, |it| it | busy);
                barred = [busy | !state.set(pattern.registers()[0]), busy | state.set(OCCUPIED)];
            }
            if !(B::one(made.from) & barred[0] | B::at(made.to) & barred[1]).any() {
                others -= 1;
                if index != others {
                    actions.swap(index, others);
                }
            }
        }
        others
    }

    #[inline(always)]
    fn shifted(
        &mut self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        made: &Move,
        look: impl FnOnce(&mut Self, &mut State<B>) -> u64,
    ) -> u64 {
        state.shift(&self.code.layout, step.offer.player, made);
        state.work = 0;
        let seen = look(self, state);
        state.shift(&self.code.layout, step.offer.player, made);
        seen
    }

    /// In how many ways the turn can be finished from a step, or 0 if that takes more than listing its moves.
    #[inline(always)]
    fn count_last(&mut self, state: &mut State<B>, step: &MoveStep<B>) -> u64 {
        match self.accelerator.map_or(0, |fast| fast.count_last_moves(self.code, state, step)) {
            0 if step.ends_turn => self.count_actions(state, step),
            count => count,
        }
    }

    #[inline(never)]
    fn count_actions(&mut self, state: &mut State<B>, step: &MoveStep<B>) -> u64 {
        state.with_list(|state, list| {
            if let Some(count) = self.count_finishing(state, step, list) {
                return count + list.len() as u64;
            }
            self.code.list_step(state, step, list, Unobserved);
            self.code.merge_copies(state, list);
            if matches!(list.first(), Some(Action::Move(_))) { list.len() as u64 } else { 0 }
        })
    }
}
