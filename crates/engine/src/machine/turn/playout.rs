//! Playing at random for many turns in one call.

use super::choices::pick;
use super::straight::Pace;
use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::machine::moves::{Drawn, Lot};
use crate::machine::{Code, State, Unobserved};
use crate::{Action, Next, Rng};

const PACE: Pace = Pace { hopes: true, skips_repetitions: false };

impl<B: Bits> Code<B> {
    /// As [`Game::play_out`](crate::Game::play_out). `note` hears of each action after it is applied, and of its work.
    #[inline(always)]
    pub(crate) fn play_out(
        &self,
        state: &mut State<B>,
        lots: &mut Vec<Lot<B>>,
        last_turn: u32,
        rng: &mut Rng,
        mut note: impl FnMut(Action, usize),
    ) {
        while state.head.turns < last_turn {
            state.work = 0;
            if let (Next::Choose(_) | Next::Draw(_), Op::Move(step)) =
                (state.head.status, &self.ops[state.head.op as usize])
            {
                // A draw that comes to nothing must leave no trace, since play without hope may never make it.
                let unused = rng.clone();
                let drawn = self.draw(state, step, lots, rng);
                if let (Drawn::Move(made, pattern), None) = (&drawn, &state.fault) {
                    let work = std::mem::take(&mut state.work);
                    self.play(state, step, &self.patterns[usize::from(*pattern)], made, PACE);
                    note(Action::Move(*made), work + state.work);
                    continue;
                } else if let Some(action) = self.draw_slowly(state, step, &drawn, rng) {
                    let work = state.work;
                    self.apply_at(state, action, PACE);
                    note(action, work + state.work);
                    continue;
                }
                *rng = unused;
                let has_no_move = matches!(drawn, Drawn::NoMove) && state.fault.is_none();
                (state.fault, state.work) = (None, 0);
                if !has_no_move {
                    self.settle(state);
                } else if self.give_up_hope(state, step, PACE) {
                    continue;
                }
                if state.head.turns >= last_turn {
                    return;
                }
            }
            let Some(action) = self.random_action(state, lots, rng) else { return };
            let work = state.work;
            self.apply_at(state, action, PACE);
            note(action, work + state.work);
        }
        self.settle(state);
    }

    /// The action for a draw that gave no move. `None` if hope may have been wrong, or there is a fault.
    #[inline(never)]
    fn draw_slowly(&self, state: &mut State<B>, step: &MoveStep<B>, drawn: &Drawn, rng: &mut Rng) -> Option<Action> {
        match drawn {
            _ if state.fault.is_some() => None,
            Drawn::Exit => step.exit_action(),
            Drawn::Undecided => state.with_list(|state, list| {
                state.work = 0;
                self.list_step(state, step, list, Unobserved);
                let has_move = matches!(list.first(), Some(Action::Move(_)));
                (has_move && state.fault.is_none()).then(|| pick(list, rng))?
            }),
            Drawn::Move(..) | Drawn::NoMove => None,
        }
    }
}
