//! Playing at random for many turns in one call.

use super::choices::pick;
use super::straight::Pace;
use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::cpu::{Cpu, with_cpu};
use crate::interpreter::ORDINARY_WORK;
use crate::machine::moves::{Drawn, Urn};
use crate::machine::{Code, NO_MOVE, State, Unobserved, dice};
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
        with_cpu!(self.cpu, cpu => self.play_out_on(cpu, state, (urn, rng), last_turn, note))
    }

    #[inline(always)]
    fn play_out_on(
        &self,
        cpu: impl Cpu,
        state: &mut State<B>,
        (urn, rng): (&mut Urn<B>, &mut Rng),
        last_turn: u32,
        note: &mut dyn FnMut(Action),
    ) -> usize {
        let mut heavy_work = 0;
        while state.head.turns < last_turn {
            state.work = 0;
            let action = match (state.head.status, &self.ops[state.head.op as usize]) {
                (Next::Choose(_) | Next::Draw(_), Op::Move(step)) => {
                    let (unused, mut action) = (rng.clone(), Action::Move(NO_MOVE));
                    let Action::Move(made) = &mut action else { continue };
                    let drawn = self.draw(cpu, state, step, (urn, rng), made);
                    if let Drawn::Move(pattern) = drawn
                        && state.fault.is_none()
                    {
                        heavy_work += std::mem::take(&mut state.work) / ORDINARY_WORK;
                        self.play(state, step, &self.patterns[usize::from(pattern)], made, PACE);
                        heavy_work += state.work / ORDINARY_WORK;
                        // A move is filled in field by field, and copying it whole any sooner stalls the processor.
                        note(action);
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
                (Next::Throw(_, count), _) => dice::throw(&self.rules.faces, count, rng).map(Action::Throw),
                _ => None,
            };
            let Some(action) = action.or_else(|| self.random_action(state, urn, rng)) else { return heavy_work };
            note(action);
            heavy_work += state.work / ORDINARY_WORK;
            state.work = 0;
            self.decide(state, action);
            self.run_at(state, PACE);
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
            Drawn::Move(_) | Drawn::NoMove => None,
        }
    }
}
