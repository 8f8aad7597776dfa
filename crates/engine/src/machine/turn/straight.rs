//! Straight code for what follows most moves: the rest of the turn, the change of players and a glance at the endings.
//!
//! Play, playouts and counting all make their moves by [`Code::play`]. Whatever it does not cover, the ops do.

use houserules_rules::{Cond, Exit, ExitWord, Node, PlayerId};

use super::alarms::Alarms;
use super::program::stands_apart;
use super::{Entrances, MoveStep, Op};
use crate::bits::Bits;
use crate::machine::lower::{Hook, Lowering};
use crate::machine::{Code, Pattern, State};
use crate::plan::{self, Capture, Facts};
use crate::{Move, Next};

/// How many tests and jumps after a step are worked out beforehand.
const MOST_HOPS: usize = 16;

/// What running on may leave undone.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// It takes for granted that the next step has a move, and so shares one search with whoever then looks for one.
    /// If they find none, they call [`Code::settle`].
    pub hopes: bool,
    /// Nothing will ask how often a position has arisen.
    pub skips_repetitions: bool,
}

impl Pace {
    pub const EXACT: Self = Self { hopes: false, skips_repetitions: false };
}

/// The op that each move of a step leads to, past the tests that its rule, its piece and its capturing decide.
pub(super) struct Leads {
    first_pattern: u16,
    /// For each pattern from that one on: without a capture, and with one.
    ops: Vec<[u32; 2]>,
    otherwise: u32,
}

impl Leads {
    pub fn all_to(op: u32) -> Self {
        Self { first_pattern: 0, ops: Vec::new(), otherwise: op }
    }

    pub fn of(&self, pattern: u16) -> [u32; 2] {
        self.ops.get(usize::from(pattern.wrapping_sub(self.first_pattern))).copied().unwrap_or([self.otherwise; 2])
    }

    #[inline(always)]
    pub fn after(&self, pattern: u16, made: &Move) -> u32 {
        let ops = self.ops.get(usize::from(pattern.wrapping_sub(self.first_pattern)));
        ops.map_or(self.otherwise, |ops| ops[usize::from(made.victim != Move::NO_PLACE)])
    }
}

/// How one player's turn begins and ends.
pub struct TurnCode<B> {
    judge: u32,
    pub(super) alarms: Alarms<B>,
    /// What the turn waits for at once, if that is certain: without hope, and with it.
    first: [Option<Next>; 2],
    /// The op that ends the turn, if no step and no `after round` rule follows it. Else no op has this number.
    pub(super) end: u32,
    pub(super) after_turn: Vec<Hook<B>>,
    next_seat: PlayerId,
}

/// For each op, whether play from there ends the turn with no further decision.
pub(in crate::machine) fn finishing_ops<B>(ops: &[Op<B>]) -> Vec<bool> {
    let mut finishes = vec![false; ops.len() + 1];
    for (at, op) in ops.iter().enumerate().rev() {
        finishes[at] = match *op {
            Op::Tidy => true,
            Op::TurnEnd | Op::ClearDice => finishes[at + 1],
            Op::Do { exit: other, .. } | Op::Unless { skip_to: other, .. } => {
                finishes[at + 1] && finishes[other as usize]
            }
            Op::Jump { to, .. } => finishes[to as usize],
            _ => false,
        };
    }
    finishes
}

fn follow<B>(ops: &[Op<B>], facts: Facts, mut at: u32) -> u32 {
    for _ in 0..MOST_HOPS {
        at = match &ops[at as usize] {
            Op::Jump { to, .. } => *to,
            Op::Unless { source, skip_to, .. } => match facts.cond(source) {
                Cond::Const(holds) => {
                    if holds {
                        at + 1
                    } else {
                        *skip_to
                    }
                }
                _ => break,
            },
            _ => break,
        };
    }
    at
}

impl<B> MoveStep<B> {
    /// Whether its way out is taken by itself if it has no move.
    pub(super) fn leaves_alone(&self) -> bool {
        matches!(self.way_out, Some(Exit { word: ExitWord::Stop | ExitWord::Skip { .. }, .. }))
    }

    pub(super) fn status(&self) -> Next {
        if self.random { Next::Draw(self.offer.player) } else { Next::Choose(self.offer.player) }
    }
}

impl<B: Bits> Lowering<'_, B> {
    /// Fills in what each step knows about the ops after it.
    pub(super) fn look_past_steps(&mut self, ops: &mut [Op<B>], entrances: &[Entrances]) {
        let finishes = finishing_ops(ops);
        let size = |op: &Op<B>| if let Op::Unless { source, .. } = op { plan::size(Node::Cond(source)) } else { 0 };
        let largest_test = ops.iter().map(size).max().unwrap_or(0);
        for at in 0..ops.len() {
            let Op::Move(step) = &ops[at] else { continue };
            let (mut leads, moves) = (Leads::all_to(at as u32 + 1), &step.offer.moves);
            if let (Some(first), Some(last), Op::Unless { .. } | Op::Jump { .. }) =
                (moves.first(), moves.last(), &ops[at + 1])
                && let plans = &self.plans[usize::from(first.pattern)..=usize::from(last.pattern)]
                && self.afford(plans.len() * (1 + largest_test))
            {
                leads.first_pattern = first.pattern;
                leads.ops.extend(plans.iter().map(|plan| {
                    let facts =
                        |captures| if plan.capture == Capture::Maybe { plan.facts_if(captures) } else { plan.facts };
                    [false, true].map(|captures| follow(ops, facts(captures), at as u32 + 1))
                }));
            }
            let finishes_after = |pattern| leads.of(pattern).iter().all(|&op| finishes[op as usize]);
            let ends_turn = finishes[step.exit as usize]
                && (finishes[step.declined as usize] || !step.may_be_skipped())
                && moves.iter().all(|offered| finishes_after(offered.pattern));
            let (turn_end, mut stakes) = (entrances[step.offer.player.index()].turn_end, Vec::new());
            for offered in moves.iter().filter(|_| !step.random && step.exit == turn_end) {
                let ends_turn = leads.of(offered.pattern).map(|op| op == turn_end);
                if let Some(found) = self.stakes(&self.plans[usize::from(offered.pattern)], ends_turn) {
                    stakes.resize_with(offered.pattern.into(), || None);
                    stakes.push(Some(found));
                }
            }
            if let Op::Move(step) = &mut ops[at] {
                (step.leads, step.ends_turn, step.stakes) = (leads, ends_turn, stakes);
            }
        }
    }

    pub(in crate::machine) fn turns(
        &mut self,
        ops: &[Op<B>],
        entrances: &[Entrances],
        remembered: &mut Vec<Cond>,
    ) -> Vec<TurnCode<B>> {
        let rules = self.rules;
        let turns = rules.player_ids().zip(&rules.sides).zip(entrances).map(|((player, side), entrances)| {
            let step = if let Op::Move(step) = &ops[entrances.judge as usize + 1] { Some(step) } else { None };
            let is_straight = !self.is_observed
                && side.after_round.is_empty()
                && !side.after_turn.iter().any(stands_apart)
                && self.afford(side.after_turn.iter().map(Node::Stmt).map(plan::size).sum());
            let after_turn = Facts { mover: Some(player), ..Facts::default() }.block(&side.after_turn);
            let hoped = step.filter(|step| !step.has_optional_exit);
            let certain = step.filter(|step| !step.leaves_alone());
            TurnCode {
                judge: entrances.judge,
                alarms: self.alarms(player, hoped.map(|step| &step.source), remembered),
                first: [certain, hoped.or(certain)].map(|step| step.map(MoveStep::status)),
                end: if is_straight { entrances.turn_end } else { u32::MAX },
                after_turn: if is_straight { self.hooks(None, &after_turn) } else { Vec::new() },
                next_seat: PlayerId::new((player.index() + 1) % rules.players.len()),
            }
        });
        turns.collect()
    }
}

impl<B: Bits> Code<B> {
    /// Makes a legal move at the step that the game waits at, and runs on.
    #[inline(always)]
    pub(crate) fn play(&self, state: &mut State<B>, step: &MoveStep<B>, pattern: &Pattern<B>, made: &Move, pace: Pace) {
        if self.begin_step(state) {
            let stops = self.make(state, pattern, made);
            state.head.op = if stops { step.exit } else { step.leads.after(pattern.index, made) };
        }
        let turn = &self.turns[state.head.mover.index()];
        if state.head.op != turn.end {
            self.advance(state);
        }
        if state.head.op != turn.end || state.fault.is_some() || !self.pass_turn(state, turn, pace) {
            self.run_at(state, pace);
        }
    }

    /// Runs on from the end of a turn that has begun. True if it came to the next decision, and else the ops go on.
    #[inline(always)]
    pub(super) fn pass_turn(&self, state: &mut State<B>, turn: &TurnCode<B>, pace: Pace) -> bool {
        state.head.op += 1;
        for hook in &turn.after_turn {
            if hook.run(self, state) {
                break;
            }
        }
        if state.fault.is_some() {
            return false;
        }
        self.count_turn(state);
        self.tidy(state);
        let head = &mut state.head;
        let next = if head.next.is_none() && head.is_playing(turn.next_seat) {
            head.round_over = head.starter == turn.next_seat;
            turn.next_seat
        } else {
            head.round_over = false;
            self.ends_round(state);
            state.head.next_player()
        };
        self.give_turn(state, next, pace);
        let turn = &self.turns[next.index()];
        state.head.op = turn.judge;
        if turn.alarms.ring(self, state, pace) {
            return false;
        }
        state.head.op += 1;
        turn.first[usize::from(pace.hopes)].map(|status| state.head.status = status).is_some()
    }

    /// Does what hope left undone, so that the game stands as it would without.
    #[inline(never)]
    pub(crate) fn settle(&self, state: &mut State<B>) {
        if let (Next::Choose(_) | Next::Draw(_), Op::Move(_)) = (state.head.status, &self.ops[state.head.op as usize]) {
            let judge = self.turns[state.head.mover.index()].judge;
            if !state.head.begun && state.head.op == judge + 1 {
                state.head.op = judge;
            }
            self.run(state);
        }
    }

    /// Goes on from a step that was hoped to have a move, and has none. True if it hopes anew, and else it has settled.
    #[inline]
    pub(crate) fn give_up_hope(&self, state: &mut State<B>, step: &MoveStep<B>, pace: Pace) -> bool {
        if state.head.begun && step.leaves_alone() && !step.has_optional_exit {
            state.head.op = if step.may_be_skipped() { step.declined } else { step.exit };
            self.run_at(state, pace);
            return true;
        }
        self.settle(state);
        false
    }
}
