//! What may be done at the step that the game waits at.

use houserules_rules::{Exit, ExitWord};

use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::cpu::with_cpu;
use crate::machine::moves::{Drawn, Urn};
use crate::machine::{Code, NO_MOVE, Observer, State, Unobserved, dice};
use crate::{Action, FaultKind, Next, Rng};

fn action_of(word: ExitWord) -> Action {
    match word {
        ExitWord::Stop => Action::Stop,
        ExitWord::Pass => Action::Pass,
        ExitWord::Skip { .. } => Action::Skip,
    }
}

impl<B> MoveStep<B> {
    pub fn may_be_skipped(&self) -> bool {
        matches!(self.way_out, Some(Exit { word: ExitWord::Skip { .. }, .. }))
    }

    /// The way out, whether or not it is optional.
    pub fn exit_action(&self) -> Option<Action> {
        self.way_out.map(|Exit { word, .. }| action_of(word))
    }

    pub fn optional_exit(&self) -> Option<Action> {
        self.exit_action().filter(|_| self.has_optional_exit)
    }
}

impl<B: Bits> Code<B> {
    fn looks_ahead(&self, step: &MoveStep<B>) -> bool {
        !step.random && !self.goals[step.offer.player.index()].is_empty()
    }

    /// Fills an empty list with the legal actions of a step.
    pub fn list_step<O: Observer>(&self, state: &mut State<B>, step: &MoveStep<B>, out: &mut Vec<Action>, observer: O) {
        let fast = self.accelerator.as_ref().filter(|_| !O::IS_PRESENT && !step.may_be_skipped());
        if fast.is_some_and(|fast| fast.list_step(self, state, step, out)) {
            return;
        }
        self.list_moves(state, &step.offer, out, observer);
        let has_moves = !out.is_empty();
        out.extend(step.optional_exit());
        if has_moves && self.looks_ahead(step) {
            self.keep_best(state, step, out, observer);
        }
        if out.is_empty() {
            out.extend(step.exit_action());
        }
    }

    /// Whether any move is legal at a step.
    pub fn has_move(&self, state: &mut State<B>, step: &MoveStep<B>) -> bool {
        let (player, offer) = (step.offer.player, &step.offer);
        let goals = &self.goals[player.index()];
        let may_be_outdone = step.optional_exit().is_some() && goals.most.iter().any(|(.., all)| *all);
        if step.random || goals.forbidden.is_empty() && !may_be_outdone {
            return self.can_move(state, offer);
        }
        if offer.prefers.is_empty() {
            let mut any = false;
            let is_perfect = self.any_move(state, offer, Unobserved, |state, _, tried| {
                any = true;
                self.outlook(state, player, Action::Move(tried), Unobserved) == Some(goals.ceiling)
            });
            if is_perfect || !any {
                return is_perfect;
            }
        }
        state.with_list(|state, list| {
            self.list_step(state, step, list, Unobserved);
            list.iter().any(|action| action.as_move().is_some())
        })
    }

    /// Replaces the list with the legal decisions or the possible outcomes.
    pub fn list_actions(&self, state: &mut State<B>, out: &mut Vec<Action>) {
        out.clear();
        state.work = 0;
        let op = &self.ops[state.head.op as usize];
        match (state.head.status, op) {
            (Next::Choose(player) | Next::Draw(player), Op::Move(step)) => {
                self.list_step(state, step, out, Unobserved);
                if out.is_empty() {
                    state.fail(FaultKind::NoMove(player), step.entry);
                }
            }
            (Next::Choose(_), Op::Throw { dice, way_out, .. }) => {
                if dice.is_some() {
                    out.push(Action::Roll)
                } else {
                    dice::list_keeps(state, out)
                }
                out.extend(way_out.map(action_of));
            }
            (Next::Throw(_, dice), _) if !dice::list_throws(&self.rules.faces, dice, out) => {
                state.fail(FaultKind::TooMuchWork, op.entry());
            }
            _ => {}
        }
        if state.fault.is_some() {
            state.head.status = Next::Broken;
            out.clear();
        }
    }

    /// As [`Self::list_actions`], with the copies of a card as one choice.
    pub(crate) fn list_choices(&self, state: &mut State<B>, out: &mut Vec<Action>) {
        self.list_actions(state, out);
        self.merge_copies(state, out);
    }

    /// A decision picked evenly, or an outcome by its weight.
    #[inline(never)]
    pub(crate) fn random_action(&self, state: &mut State<B>, urn: &mut Urn<B>, rng: &mut Rng) -> Option<Action> {
        let mut made = NO_MOVE;
        state.work = 0;
        match (state.head.status, &self.ops[state.head.op as usize]) {
            (Next::Over(_) | Next::Broken, _) => return None,
            (Next::Throw(_, dice), _) => return dice::throw(&self.rules.faces, dice, rng).map(Action::Throw),
            (_, Op::Move(step)) => match with_cpu!(self.cpu, cpu => self.draw(cpu, state, step, (urn, rng), &mut made))
            {
                _ if state.fault.is_some() => {}
                Drawn::Move(_) => return Some(Action::Move(made)),
                Drawn::Exit => return step.exit_action(),
                Drawn::NoMove if step.way_out.is_some() => return step.exit_action(),
                Drawn::NoMove | Drawn::Undecided => {}
            },
            _ => {}
        }
        self.draw_from_list(state, rng)
    }

    #[inline(never)]
    fn draw_from_list(&self, state: &mut State<B>, rng: &mut Rng) -> Option<Action> {
        state.with_list(|state, list| {
            self.list_choices(state, list);
            pick(list, rng)
        })
    }
}

/// Each engine lists moves in an order of its own, which must not bear on the one that is picked.
pub(super) fn pick(list: &mut [Action], rng: &mut Rng) -> Option<Action> {
    let index = rng.below(list.len());
    if let [Action::Move(_), _, ..] = list {
        list.select_nth_unstable(index);
    }
    list.get(index).copied()
}
