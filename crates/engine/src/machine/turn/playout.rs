//! Playing at random for many turns in one call.

use super::choices::pick;
use super::straight::Pace;
use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::interpreter::ORDINARY_WORK;
use crate::machine::moves::{Drawn, Urn};
use crate::machine::{Code, State, Unobserved};
use crate::{Action, Next, Rng};

const PACE: Pace = Pace { hopes: true, skips_repetitions: false };

impl<B: Bits> Code<B> {
    /// As [`Game::play_out`](crate::Game::play_out). Gives its [heavy work](crate::Game::heavy_work).
    #[inline(never)]
    pub(crate) fn play_out(
        &self,
        state: &mut State<B>,
        urn: &mut Urn<B>,
        last_turn: u32,
        rng: &mut Rng,
        note: &mut dyn FnMut(Action),
    ) -> usize {
        let mut heavy_work = 0;
        while state.head.turns < last_turn {
            state.work = 0;
            let action = match (state.head.status, &self.ops[state.head.op as usize]) {
                (Next::Choose(_) | Next::Draw(_), Op::Move(step)) => {
                    let unused = rng.clone();
                    let drawn = self.draw(state, step, urn, rng);
                    if drawn == Drawn::Move && state.fault.is_none() {
                        note(Action::Move(urn.made));
                        heavy_work += std::mem::take(&mut state.work) / ORDINARY_WORK;
                        self.play(state, step, &self.patterns[usize::from(urn.pattern)], &urn.made, PACE);
                        heavy_work += state.work / ORDINARY_WORK;
                        continue;
                    }
                    let action = self.draw_slowly(state, step, drawn, rng);
                    if action.is_none() {
                        // A draw that comes to nothing must leave no trace, since play without hope may never make it.
                        *rng = unused;
                        if self.recover(state, step, drawn) || state.head.turns >= last_turn {
                            continue;
                        }
                    }
                    action
                }
                _ => None,
            };
            let Some(action) = action.or_else(|| self.random_action(state, urn, rng)) else { return heavy_work };
            note(action);
            heavy_work += state.work / ORDINARY_WORK;
            self.apply_at(state, action, PACE);
            heavy_work += state.work / ORDINARY_WORK;
        }
        self.settle(state);
        heavy_work
    }

    /// Goes on from a draw that gave no action. True if it hopes anew, and else it has settled.
    #[inline(never)]
    fn recover(&self, state: &mut State<B>, step: &MoveStep<B>, drawn: Drawn) -> bool {
        state.work = 0;
        if state.fault.take().is_none() && drawn == Drawn::NoMove {
            return self.give_up_hope(state, step, PACE);
        }
        self.settle(state);
        false
    }

    /// The action for a draw that gave no move. `None` if hope may have been wrong, or there is a fault.
    #[inline(never)]
    fn draw_slowly(&self, state: &mut State<B>, step: &MoveStep<B>, drawn: Drawn, rng: &mut Rng) -> Option<Action> {
        match drawn {
            _ if state.fault.is_some() => None,
            Drawn::Exit => step.exit_action(),
            // Nothing was hoped of such a step.
            Drawn::NoMove if state.head.begun && !step.leaves_alone() => step.exit_action(),
            Drawn::Undecided => state.with_list(|state, list| {
                state.work = 0;
                self.list_step(state, step, list, Unobserved);
                self.merge_copies(state, list);
                let has_move = matches!(list.first(), Some(Action::Move(_)));
                (has_move && state.fault.is_none()).then(|| pick(list, rng))?
            }),
            Drawn::Move | Drawn::NoMove => None,
        }
    }
}
