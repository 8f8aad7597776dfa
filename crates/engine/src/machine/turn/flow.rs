//! Running from one decision to the next.

use std::ops::ControlFlow;

use houserules_rules::{PlayerId, limits};

use super::Op;
use super::straight::Pace;
use crate::bits::Bits;
use crate::machine::layout::{DICE_COUNT, LAST};
use crate::machine::state::NO_MOVE;
use crate::machine::{Code, State};
use crate::{Action, FaultKind, Next, Outcome};

/// So many turns missed in a row will never stop.
const MOST_MISSED_TURNS: u32 = 10_000;
/// What an op may do before its code pays for itself.
const OP_WORK: usize = 4;

impl<B: Bits> Code<B> {
    /// Runs the ops that neither wait nor end a block, and gives the first other one. `None` after a fault.
    #[inline(always)]
    pub fn advance(&self, state: &mut State<B>) -> Option<&Op<B>> {
        while state.fault.is_none() {
            let at = state.head.op;
            state.head.op = match &self.ops[at as usize] {
                Op::Do { steps, exit } => {
                    state.work += OP_WORK;
                    if steps(self, state) { *exit } else { at + 1 }
                }
                Op::Unless { cond, skip_to, .. } => {
                    state.work += OP_WORK;
                    if cond.holds(self, state) { at + 1 } else { *skip_to }
                }
                Op::Jump { to, entry } => {
                    if state.work >= limits::WORK / 2 && state.trials == 0 {
                        state.fail(FaultKind::EndlessTurn, *entry);
                    }
                    state.spend(at.saturating_sub(*to) as usize, *entry);
                    *to
                }
                other => return Some(other),
            };
        }
        None
    }

    /// Runs on to the next decision, throw or ending.
    pub fn run(&self, state: &mut State<B>) {
        self.run_at(state, Pace::EXACT);
    }

    #[inline(never)]
    pub(super) fn run_at(&self, state: &mut State<B>, pace: Pace) {
        let (mut missed, mut restarts) = (0, 0);
        let status = loop {
            let Some(op) = self.advance(state) else { break Next::Broken };
            let (at, side) = (state.head.op, &self.entrances[state.head.mover.index()]);
            state.head.op = match op {
                Op::Move(step) => {
                    if !step.leaves_alone() || pace.hopes && !step.has_optional_exit || self.has_move(state, step) {
                        break step.status();
                    }
                    if step.may_be_skipped() { step.declined } else { step.exit }
                }
                Op::Throw { player, .. } if state.head.throwing > 0 => break Next::Throw(*player, state.head.throwing),
                Op::Throw { entry, player, dice, way_out, .. } => {
                    let count = dice.as_ref().map_or(state.cell(DICE_COUNT), |dice| dice.get(self, state));
                    if count > limits::DICE_IN_A_THROW as i32 {
                        state.fail(FaultKind::Impossible("too many dice in one throw"), *entry);
                    } else if count < 1 {
                        state.clear_dice();
                    } else if way_out.is_some() || dice.is_none() {
                        break Next::Choose(*player);
                    } else {
                        state.head.throwing = count as u8;
                        break Next::Throw(*player, count as u8);
                    }
                    at + 1
                }
                Op::ClearDice => {
                    state.clear_dice();
                    at + 1
                }
                Op::OpeningEnd => {
                    self.tidy(state);
                    let first = state.head.next.unwrap_or(state.head.starter);
                    state.head.previous =
                        PlayerId::new((first.index() + self.layout.players - 1) % self.layout.players);
                    self.hand_over(state, first)
                }
                Op::TurnEnd if !state.head.begun => {
                    missed += 1;
                    state.work += 2 * self.rules.entries.len() * self.layout.players;
                    if missed > MOST_MISSED_TURNS || state.work > limits::WORK / 2 {
                        state.fail(FaultKind::NoMove(state.head.mover), None);
                    }
                    side.tidy
                }
                Op::TurnEnd if at == self.turns[state.head.mover.index()].end => {
                    if self.pass_turn(state, &self.turns[state.head.mover.index()], pace) {
                        return;
                    }
                    state.head.op
                }
                Op::TurnEnd if at + 1 < side.tidy => at + 1,
                Op::Judge if let Some(outcome) = self.settled(state) => break Next::Over(outcome),
                Op::TurnEnd | Op::Tidy | Op::PassOn | Op::HandOver | Op::Judge => {
                    match self.change_turns(state, at, pace) {
                        ControlFlow::Break(outcome) if self.closing.is_none() => break Next::Over(outcome),
                        ControlFlow::Break(outcome) => match self.close(state, outcome, &mut restarts) {
                            Some(outcome) => break Next::Over(outcome),
                            None => 0,
                        },
                        ControlFlow::Continue(op) => op,
                    }
                }
                Op::Do { .. } | Op::Unless { .. } | Op::Jump { .. } => at,
            };
        };
        state.head.status = if state.fault.is_some() { Next::Broken } else { status };
    }

    /// Runs the ops between two turns from this one on, as far as no rule's steps come between them.
    #[inline(always)]
    fn change_turns(&self, state: &mut State<B>, at: u32, pace: Pace) -> ControlFlow<Outcome, u32> {
        if at != self.entrances[state.head.mover.index()].judge
            && let Some(after_round) = self.close_turn(state, at)
        {
            return ControlFlow::Continue(after_round);
        }
        let may_end = state.fault.is_some() || self.turns[state.head.mover.index()].alarms.ring(self, state, pace);
        match if may_end { self.judge(state) } else { None } {
            Some(outcome) => ControlFlow::Break(outcome),
            None if state.head.is_playing(state.head.mover) => ControlFlow::Continue(state.head.op + 1),
            None => ControlFlow::Continue(self.entrances[state.head.mover.index()].pass_on),
        }
    }

    /// Hands over to the next player, or else gives the op of the `after round` rules that must run first.
    #[inline(always)]
    pub(in crate::machine) fn close_turn(&self, state: &mut State<B>, at: u32) -> Option<u32> {
        let side = &self.entrances[state.head.mover.index()];
        if at <= side.tidy {
            if state.head.begun {
                self.count_turn(state);
            }
            self.tidy(state);
            state.head.round_over = false;
        }
        if at <= side.pass_on && self.ends_round(state) & (side.pass_on + 1 < side.hand_over) {
            return Some(side.pass_on + 1);
        }
        state.head.op = self.hand_over(state, state.head.next_player());
        None
    }

    #[inline(always)]
    pub(super) fn count_turn(&self, state: &mut State<B>) {
        state.head.turns += 1;
        state.head.previous = state.head.mover;
        if let Some(cell) = self.turn_number {
            state.write(cell, limits::NUMBER.min(state.cell(cell) + 1));
        }
    }

    /// Forgets what is kept per turn.
    #[inline(always)]
    pub fn tidy(&self, state: &mut State<B>) {
        state.clear_dice();
        state.focus(NO_MOVE);
        *state.set_mut(LAST) = B::NONE;
        for &(cell, start) in &self.per_turn_counters {
            if state.cell(cell) != start {
                state.write(cell, start);
            }
        }
        for (register, start) in &self.per_turn_marks {
            *state.set_mut(*register) = start.get(self, state);
        }
    }

    /// Whether play is about to pass the starter's seat, which it notes.
    #[inline]
    pub(super) fn ends_round(&self, state: &mut State<B>) -> bool {
        let head = &mut state.head;
        let seats_on = |to: PlayerId| to.0.wrapping_sub(head.mover.0 + 1);
        let plays_again = head.next == Some(head.mover) && head.is_playing(head.mover);
        let ends = !plays_again & (seats_on(head.starter) <= seats_on(head.next_player()));
        head.round_over |= ends;
        ends
    }

    /// Gives the op at which the next turn begins.
    #[inline]
    pub fn hand_over(&self, state: &mut State<B>, to: PlayerId) -> u32 {
        self.give_turn(state, to, Pace::EXACT);
        self.entrances[to.index()].judge
    }

    #[inline(always)]
    pub(super) fn give_turn(&self, state: &mut State<B>, to: PlayerId, pace: Pace) {
        let head = &mut state.head;
        (head.mover, head.next, head.begun, head.steps) = (to, None, false, 0);
        // Also while adjudications are off: a replay turns them on for its last position.
        if self.tells.repetitions && !pace.skips_repetitions {
            state.repetitions.push(self.hash_at_rest(state));
        }
    }

    /// Applies one of the listed actions and runs on. The caller saves the state first.
    #[inline]
    pub fn apply(&self, state: &mut State<B>, action: Action) {
        self.apply_at(state, action, Pace::EXACT);
    }

    #[inline(never)]
    pub(super) fn apply_at(&self, state: &mut State<B>, action: Action, pace: Pace) {
        state.work = 0;
        if let Action::Time(minutes) = action {
            state.head.clock = minutes;
            return self.judge_again(state);
        }
        if matches!(state.head.status, Next::Over(_) | Next::Broken) {
            return;
        }
        if let (Op::Move(step), Action::Move(made)) = (&self.ops[state.head.op as usize], &action) {
            return self.play(state, step, self.pattern_of(step.offer.player, made), made, pace);
        }
        self.decide(state, action);
        self.run_at(state, pace);
    }

    /// Counts a decision or a throw. False if the turn has had too many.
    #[inline(always)]
    pub(super) fn begin_step(&self, state: &mut State<B>) -> bool {
        state.head.begun = true;
        state.head.steps += 1;
        let is_allowed = usize::from(state.head.steps) <= limits::TURN_STEPS;
        if !is_allowed {
            state.fail(FaultKind::EndlessTurn, self.ops[state.head.op as usize].entry());
        }
        is_allowed
    }

    /// Applies an action, and leaves the state at the op that follows it.
    #[inline(never)]
    pub fn decide(&self, state: &mut State<B>, action: Action) {
        let at = state.head.op;
        let op = &self.ops[at as usize];
        if !self.begin_step(state) {
            return;
        }
        state.head.op = match (op, action) {
            (Op::Move(step), Action::Move(made)) => {
                let pattern = self.pattern_of(step.offer.player, &made);
                if self.make(state, pattern, &made) { step.exit } else { step.leads.after(pattern.index, &made) }
            }
            (Op::Move(super::MoveStep { exit, .. }) | Op::Throw { exit, .. }, Action::Pass | Action::Stop) => *exit,
            (Op::Move(super::MoveStep { declined, .. }) | Op::Throw { declined, .. }, Action::Skip) => *declined,
            (Op::Throw { dice: Some(dice), .. }, Action::Roll) => {
                state.head.throwing = dice.get(self, state) as u8;
                at
            }
            (Op::Throw { dice: None, .. }, Action::Roll | Action::Keep(_)) => {
                let kept = if let Action::Keep(kept) = &action { kept.faces() } else { &[] };
                state.head.throwing = (state.cell(DICE_COUNT) as u8).saturating_sub(kept.len() as u8);
                state.clear_dice();
                kept.iter().for_each(|&face| _ = state.add_dice(face.into(), 1));
                at
            }
            (Op::Throw { dice, player, .. }, Action::Throw(thrown)) => {
                if let Some(cell) = self.thrower {
                    state.write(cell, player.0.into());
                }
                if dice.is_some() {
                    state.clear_dice();
                }
                thrown.faces().iter().for_each(|&face| _ = state.add_dice(face.into(), 1));
                state.head.throwing = 0;
                at + 1
            }
            _ => return state.fail(FaultKind::Impossible("an action that does not fit this step"), None),
        };
    }

    /// Judges the endings afresh, if the game is between turns.
    pub fn judge_again(&self, state: &mut State<B>) {
        if state.head.begun || self.in_opening(state) || state.fault.is_some() {
            return;
        }
        let side = self.entrances[state.head.mover.index()];
        if !matches!(state.head.status, Next::Over(_)) {
            // The turn's own first steps have run, and must not run twice.
            let (ended, mover) = (self.judge(state), state.head.mover);
            if ended.is_some() && self.closing.is_some() {
                (state.head.op, state.head.throwing) = (side.judge, 0);
            } else if let Some(outcome) = ended {
                (state.head.status, state.head.op, state.head.throwing) = (Next::Over(outcome), side.judge, 0);
                return;
            } else if !state.head.is_playing(mover) {
                (state.head.op, state.head.throwing) = (side.pass_on, 0);
            }
        }
        self.run(state);
    }

    pub fn in_opening(&self, state: &State<B>) -> bool {
        state.head.op < self.entrances[0].judge
    }
}

impl<B> Op<B> {
    /// The declaration of a step that waits.
    pub fn entry(&self) -> Option<houserules_rules::EntryId> {
        if let Self::Move(super::MoveStep { entry, .. }) | Self::Throw { entry, .. } = self { *entry } else { None }
    }
}
