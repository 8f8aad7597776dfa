//! Counts turns without listing the last moves.

use std::convert::identity;

use houserules_engine::machine::layout::OCCUPIED;
use houserules_engine::machine::lower::CondCode;
use houserules_engine::machine::{Code, MoveStep, NO_MOVE, Op, State};
use houserules_engine::plan::{Facts, Reads};
use houserules_engine::{FaultKind, Move, Next};
use houserules_rules::{Cond, Form, Node, Offer, PlayerId, Stmt};

use super::geometry::Word;
use super::plain_move::{Hook, PlainMove};
use super::sinks::{Count, Found};
use super::{Compiled, Lists};
use crate::cpu::Cpu;

/// The registers of most games fit in so many, which are then saved on the stack.
const FEW_REGISTERS: usize = 32;
/// Turns that are longer, and counts that go deeper, are left to the caller.
const MOST_STEPS: u16 = 40;
const MOST_DEPTH: u32 = 40;

pub(super) struct Perft<B> {
    /// Set if every turn is one move, and the players take turns.
    direct: Option<Direct<B>>,
    /// The caller counts two removals in either order as one turn.
    declines: bool,
}

/// A game without what only adjudications need.
struct Direct<B> {
    sides: [DirectSide<B>; 2],
    /// For each pattern, its rules before and after a piece goes on the board, unless it needs all that the machine does.
    hooks: Vec<Option<PlainMove<B>>>,
    /// Whether anything is left over from a turn that the next could see.
    needs_tidying: bool,
}

struct DirectSide<B> {
    op: u32,
    offer: usize,
    after_turn: Vec<Hook<B>>,
    /// Whether the game ends with this side to move, taking it that it can move.
    is_over: Option<CondCode<B>>,
}

/// The condition, given that the offer has a move.
fn given_a_move(cond: &Cond, offer: &Offer) -> Cond {
    let each = |items: &[Cond]| items.iter().map(|item| given_a_move(item, offer)).collect();
    match cond {
        Cond::And(items) => Cond::And(each(items)),
        Cond::Or(items) => Cond::Or(each(items)),
        Cond::Not(inner) => Cond::Not(Box::new(given_a_move(inner, offer))),
        Cond::Can(asked) if **asked == *offer => Cond::Const(true),
        other => other.clone(),
    }
}

impl<B: Word> Perft<B> {
    pub fn new(code: &Code<B>) -> Self {
        Self {
            direct: Direct::new(code),
            declines: code.plans.iter().any(|plan| matches!(plan.rule.form, Form::Take(_))),
        }
    }
}

impl<B: Word> Direct<B> {
    fn new(code: &Code<B>) -> Option<Self> {
        let (rules, tells) = (&*code.rules, code.tells);
        let steers = |node: Node| matches!(node, Node::Stmt(Stmt::SetNext(_) | Stmt::AddDice { .. }));
        if tells.round_over
            || tells.repetitions_in_play
            || rules.contains(steers)
            || code.layout.registers > FEW_REGISTERS
        {
            return None;
        }
        let asks_move = |side: &houserules_rules::Side| {
            let mut reads = Reads::NOTHING;
            side.endings.iter().for_each(|ending| reads = reads | Reads::cond(&ending.condition));
            reads.any(Reads::MOVE)
        };
        let needs_tidying = tells.last_move
            || rules.sides.iter().any(asks_move)
            || rules.counters.iter().any(|counter| counter.per_turn)
            || rules.marks.iter().any(|mark| mark.per_turn);
        let mut after_turns = rules.sides.iter().flat_map(|side| &side.after_turn);
        let is_recalled = after_turns.any(|stmt| Reads::of(Node::Stmt(stmt)).any(Reads::MOVE));
        Some(Self {
            sides: [DirectSide::new(code, PlayerId(0))?, DirectSide::new(code, PlayerId(1))?],
            hooks: code.plans.iter().map(|plan| PlainMove::new(code, plan, is_recalled)).collect(),
            needs_tidying,
        })
    }
}

impl<B: Word> DirectSide<B> {
    fn new(code: &Code<B>, player: PlayerId) -> Option<Self> {
        let (rules, entrances) = (&*code.rules, code.entrances[player.index()]);
        let [Op::Move(MoveStep { offer, way_out: None, .. })] =
            &code.ops[entrances.judge as usize + 1..entrances.turn_end as usize]
        else {
            return None;
        };
        let (side, source) = (&rules.sides[player.index()], code.offers.get(offer.id)?);
        let waits = code.ops[entrances.turn_end as usize + 1..entrances.tidy as usize]
            .iter()
            .any(|op| !matches!(op, Op::Do { .. }));
        if waits || offer.player != player || !side.after_round.is_empty() || !code.goals[player.index()].is_empty() {
            return None;
        }
        let endings = rules.sides.iter().flat_map(|side| &side.endings).filter(|ending| !ending.adjudication);
        let any_ending = Cond::Or(endings.map(|ending| given_a_move(&ending.condition, source)).collect());
        let is_over = Facts { mover: Some(player), ..Facts::default() }.cond(&any_ending);
        Some(Self {
            op: entrances.judge + 1,
            offer: offer.id,
            after_turn: Hook::all(code, &side.after_turn),
            is_over: (is_over != Cond::Const(false)).then(|| code.lowering().cond(&is_over)),
        })
    }
}

impl<B: Word, C: Cpu> Compiled<B, C> {
    pub(super) fn count_from(&self, code: &Code<B>, state: &mut State<B>, depth: u32) -> Option<u64> {
        let may_throw = code.in_opening(state) && code.rules.has_chance();
        (!self.perft.declines && !may_throw && depth <= MOST_DEPTH).then(|| self.count(code, state, depth))
    }

    /// Counts from a state that the machine has run on to. A fault ends the count.
    fn count(&self, code: &Code<B>, state: &mut State<B>, depth: u32) -> u64 {
        if depth == 0 || state.fault.is_some() {
            return 1;
        }
        let (Op::Move(step), Next::Choose(_) | Next::Draw(_)) = (&code.ops[state.head.op as usize], state.head.status)
        else {
            return 0;
        };
        state.work = 0;
        let lists = self.lists(state, &step.offer).filter(|lists| !lists.needs_sorting() && !code.in_opening(state));
        if let (Some(direct), Some(_)) = (&self.perft.direct, lists) {
            state.save();
            let count = self.count_directly(direct, code, state, depth);
            state.restore();
            return count;
        }
        if depth == 1
            && ends_turn(code, state.head.op + 1)
            && code.goals[step.offer.player.index()].is_empty()
            && let Some(moves @ 1..) = lists.and_then(|lists| self.count_moves(code, state, lists))
        {
            return moves + u64::from(step.optional_exit().is_some());
        }
        self.count_by_machine(code, state, depth)
    }

    fn count_by_machine(&self, code: &Code<B>, state: &mut State<B>, depth: u32) -> u64 {
        if state.head.steps > MOST_STEPS {
            state.fail(FaultKind::EndlessTurn, None);
        }
        let (head, mut total) = (state.head, 0);
        let exits_turn = matches!(&code.ops[head.op as usize], Op::Move(step) if ends_turn(code, step.exit));
        state.with_list(|state, actions| {
            code.list_actions(state, actions);
            state.head = head;
            state.save();
            for &action in actions.iter() {
                if depth == 1 && action.as_move().is_none() && exits_turn {
                    total += 1;
                    continue;
                }
                code.apply(state, action);
                total += self.count(code, state, depth - u32::from(state.head.turns != head.turns));
                state.rewind();
            }
            state.forget();
        });
        total
    }

    #[inline(always)]
    fn count_moves(&self, code: &Code<B>, state: &mut State<B>, lists: &Lists<B>) -> Option<u64> {
        self.cpu.run(
            #[inline(always)]
            || {
                let mut count = Count::<false>(0);
                self.generate(code, state, lists, &mut count).then_some(count.0.into())
            },
        )
    }

    /// Lets the machine judge a position in which no move was found or none could be, and count on from there.
    #[cold]
    fn count_judged(&self, code: &Code<B>, state: &mut State<B>, depth: u32) -> u64 {
        state.save();
        code.tidy(state);
        state.head.op = code.entrances[state.head.mover.index()].judge;
        code.run(state);
        let count =
            if matches!(state.head.status, Next::Over(_)) { 0 } else { self.count_by_machine(code, state, depth) };
        state.restore();
        count
    }

    /// It leaves the pieces and the memory as they were, but not the head.
    fn count_directly(&self, direct: &Direct<B>, code: &Code<B>, state: &mut State<B>, depth: u32) -> u64 {
        let mover = state.head.mover;
        let (side, other) = (&direct.sides[mover.index() % 2], &direct.sides[(mover.index() + 1) % 2]);
        let (lists, next_lists) = (&self.offers[side.offer], &self.offers[other.offer]);
        if lists.needs_sorting() || next_lists.needs_sorting() {
            return self.count_judged(code, state, depth);
        }
        if depth == 1 {
            return self
                .count_moves(code, state, lists)
                .filter(|&moves| moves > 0)
                .unwrap_or_else(|| self.count_judged(code, state, 1));
        }
        let mut found = Found::new();
        state.work = 0;
        if !self.find(code, state, lists, &mut found) || found.total == 0 || state.fault.is_some() {
            return self.count_judged(code, state, depth);
        }
        self.cpu.run(
            #[inline(always)]
            || {
                let mut registers = [B::NONE; FEW_REGISTERS];
                registers.copy_from_slice(&state.registers[..FEW_REGISTERS]);
                let (changes, occupied, previous, mut total) =
                    (state.cell_changes(), state.set(OCCUPIED), state.head.previous, 0);
                let mut count_after = identity(
                    #[inline(always)]
                    |state: &mut State<B>| {
                        side.after_turn.iter().any(|hook| hook.run(code, state));
                        if direct.needs_tidying {
                            code.tidy(state);
                        }
                        (state.head.mover, state.head.previous, state.head.op) =
                            (PlayerId(mover.0 ^ 1), mover, other.op);
                        if other.is_over.as_ref().is_none_or(|is_over| !is_over.holds(code, state)) {
                            total += match depth {
                                2 => match self.count_moves(code, state, next_lists) {
                                    Some(moves @ 1..) => moves,
                                    _ => self.count_judged(code, state, 1),
                                },
                                _ => self.count_directly(direct, code, state, depth - 1),
                            };
                        }
                        state.registers[..FEW_REGISTERS].copy_from_slice(&registers);
                        state.rewind_cells(changes);
                        (state.head.mover, state.head.previous) = (mover, previous);
                    },
                );
                for lot in &found.lots {
                    let plain = direct.hooks[usize::from(lot.gait.pattern)].as_ref();
                    for end in lot.targets.places() {
                        match plain.filter(|plain| plain.removes || !occupied.has(end)) {
                            Some(plain) => plain.make(code, state, mover, lot, end),
                            None => make_fully(code, state, mover, lot.complete(end, occupied)),
                        }
                        count_after(state);
                    }
                }
                for &made in &found.singles {
                    make_fully(code, state, mover, made);
                    count_after(state);
                }
                state.head.now = NO_MOVE;
                total
            },
        )
    }
}

/// Whether play from this op on comes to the end of a turn with no further decision.
fn ends_turn<B>(code: &Code<B>, mut op: u32) -> bool {
    loop {
        op = match &code.ops[op as usize] {
            Op::Do { .. } | Op::TurnEnd => op + 1,
            Op::Jump { to, .. } if *to > op => *to,
            other => return matches!(other, Op::Tidy),
        };
    }
}

#[cold]
#[inline(never)]
fn make_fully<B: Word>(code: &Code<B>, state: &mut State<B>, mover: PlayerId, made: Move) {
    code.make(state, code.pattern_of(mover, &made), made);
}
