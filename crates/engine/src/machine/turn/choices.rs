//! What may be done at the step that the game waits at.

use houserules_rules::{Exit, ExitWord};

use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::machine::{Code, Observer, State, Unobserved, dice};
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
        self.exit_action().filter(|_| !self.random && self.way_out.is_some_and(|way_out| way_out.optional))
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
            self.keep_best(state, step.offer.player, out, observer);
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

    /// A decision picked evenly, or an outcome by its weight.
    #[inline]
    pub fn random_action(&self, state: &mut State<B>, rng: &mut Rng) -> Option<Action> {
        state.work = 0;
        match (state.head.status, &self.ops[state.head.op as usize]) {
            (Next::Over(_) | Next::Broken, _) => return None,
            (Next::Throw(_, dice), _) => return dice::throw(&self.rules.faces, dice, rng).map(Action::Throw),
            (_, Op::Move(step)) => {
                if let Some(action) = self.draw_quickly(state, step, rng).filter(|_| state.fault.is_none()) {
                    return Some(action);
                }
            }
            _ => {}
        }
        self.draw_from_list(state, rng)
    }

    #[inline(never)]
    fn draw_from_list(&self, state: &mut State<B>, rng: &mut Rng) -> Option<Action> {
        state.with_list(|state, list| {
            self.list_actions(state, list);
            list.get(rng.below(list.len())).copied()
        })
    }

    /// Judges only the moves that are drawn. `None` if it takes the whole list to decide.
    #[inline]
    fn draw_quickly(&self, state: &mut State<B>, step: &MoveStep<B>, rng: &mut Rng) -> Option<Action> {
        let fast = self.accelerator.as_ref().filter(|_| !step.may_be_skipped());
        if let Some(action) = fast.and_then(|fast| fast.random_action(self, state, step, rng)) {
            return Some(action);
        }
        let (player, way_out) = (step.offer.player, step.optional_exit());
        let goals = self.looks_ahead(step).then(|| &self.goals[player.index()]);
        if !step.offer.prefers.is_empty()
            || goals.is_some_and(|goals| !goals.all_compete() || goals.ceiling.contains(&i32::MAX))
        {
            return None;
        }
        if let (None, None, Some(offered)) = (goals, way_out, self.only_batch(&step.offer)) {
            return self.draw_from_batch(state, offered, rng).map(Action::Move);
        }
        let action = |drawn: Option<crate::Move>| drawn.map_or(way_out.unwrap_or(Action::Stop), Action::Move);
        let drawn = self.draw_move(state, &step.offer, way_out.is_some().into(), rng, |state, drawn| {
            goals.is_none_or(|goals| self.outlook(state, player, action(drawn), Unobserved) == Some(goals.ceiling))
        });
        drawn.map(action)
    }
}
