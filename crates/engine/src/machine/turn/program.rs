//! Lays out the opening and each player's turn as ops.

use std::sync::OnceLock;

use houserules_rules::{Cond, EntryId, Exit, ExitWord, Node, Offer, PlayerId, StepId, Stmt};

use super::stakes::Stakes;
use super::straight::Leads;
use crate::bits::Bits;
use crate::machine::lower::{CondCode, Lowering, NumCode, StmtCode};
use crate::machine::moves::{OfferCode, Tier};

/// `exit` is always the op at the end of the block, where a `stop` leads. Declining a step leads to `declined`.
#[expect(clippy::large_enum_variant, reason = "a turn has few ops, and a box would cost every move a load")]
pub enum Op<B> {
    Do {
        steps: StmtCode<B>,
        exit: u32,
    },
    Unless {
        cond: CondCode<B>,
        source: Box<Cond>,
        skip_to: u32,
    },
    Jump {
        to: u32,
        entry: Option<EntryId>,
    },
    /// Stands apart because looking ahead ends here.
    ClearDice,
    Move(MoveStep<B>),
    /// Without `dice`, the player chooses which to keep.
    Throw {
        step: StepId,
        entry: Option<EntryId>,
        player: PlayerId,
        dice: Option<NumCode<B>>,
        way_out: Option<ExitWord>,
        exit: u32,
        declined: u32,
    },
    OpeningEnd,
    /// Judges the endings. Each side's ops begin with it.
    Judge,
    /// Skips the `after turn` rules of a missed turn.
    TurnEnd,
    /// Forgets what is kept per turn.
    Tidy,
    /// Skips the `after round` rules unless a round ends, and then hands over.
    PassOn,
    HandOver,
}

pub struct MoveStep<B> {
    pub step: StepId,
    pub entry: Option<EntryId>,
    pub offer: OfferCode<B>,
    pub random: bool,
    pub way_out: Option<Exit>,
    pub exit: u32,
    pub declined: u32,
    /// Whether every action ends the turn, with no further decision.
    pub ends_turn: bool,
    pub(in crate::machine) has_optional_exit: bool,
    /// By pattern. Empty if no move has any.
    pub(in crate::machine) stakes: Vec<Option<Stakes<B>>>,
    pub(in crate::machine) source: Offer,
    pub(in crate::machine) tiers: OnceLock<Vec<Tier<B>>>,
    pub(super) leads: Leads,
}

/// Where some of a side's ops are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entrances {
    pub judge: u32,
    pub turn_end: u32,
    pub tidy: u32,
    pub pass_on: u32,
    pub hand_over: u32,
}

fn waits(stmt: &Stmt) -> bool {
    Node::Stmt(stmt).contains(&mut |node| {
        matches!(node, Node::Stmt(Stmt::Move { .. } | Stmt::Roll { .. } | Stmt::Keep { .. } | Stmt::While(..)))
    })
}

/// Whether it needs ops of its own.
pub(super) fn stands_apart(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::ClearDice => true,
        Stmt::Rule(_, body) => body.iter().any(stands_apart),
        Stmt::If(_, yes, no) => yes.iter().chain(no).any(stands_apart),
        _ => waits(stmt),
    }
}

impl<B: Bits> Lowering<'_, B> {
    pub(in crate::machine) fn program(&mut self) -> (Vec<Op<B>>, Vec<Entrances>) {
        let (rules, mut ops) = (self.rules, Vec::new());
        self.whole_block(&mut ops, &rules.opening, Op::OpeningEnd);
        let entrances = rules.sides.iter().map(|side| {
            let judge = self.whole_block(&mut ops, &[], Op::Judge);
            let turn_end = self.whole_block(&mut ops, &side.turn, Op::TurnEnd);
            let tidy = self.whole_block(&mut ops, &side.after_turn, Op::Tidy);
            let pass_on = self.whole_block(&mut ops, &[], Op::PassOn);
            let hand_over = self.whole_block(&mut ops, &side.after_round, Op::HandOver);
            Entrances { judge, turn_end, tidy, pass_on, hand_over }
        });
        let entrances: Vec<_> = entrances.collect();
        self.look_past_steps(&mut ops, &entrances);
        (ops, entrances)
    }

    /// Gives the index of the last op.
    fn whole_block(&mut self, ops: &mut Vec<Op<B>>, block: &[Stmt], last: Op<B>) -> u32 {
        let start = ops.len();
        self.ops(ops, block);
        let end = ops.len() as u32;
        for op in &mut ops[start..] {
            if let Op::Do { exit, .. } | Op::Throw { exit, .. } | Op::Move(MoveStep { exit, .. }) = op {
                *exit = end;
            }
        }
        ops.push(last);
        end
    }

    fn ops(&mut self, ops: &mut Vec<Op<B>>, block: &[Stmt]) {
        let entry = self.entry;
        for run in block.chunk_by(|one, two| !stands_apart(one) && !stands_apart(two)) {
            let (exit, declined) = (0, ops.len() as u32 + 1);
            let op = match &run[0] {
                first if !stands_apart(first) => Op::Do { steps: self.tallied_block(run), exit },
                Stmt::Rule(entry, body) => {
                    self.within(Some(*entry), None, |lowering| lowering.ops(ops, body));
                    continue;
                }
                Stmt::If(cond, yes, no) => {
                    let test = self.test(ops, cond);
                    self.ops(ops, yes);
                    let jump = ops.len();
                    ops.extend((!no.is_empty()).then_some(Op::Jump { to: 0, entry }));
                    land(ops, test);
                    if !no.is_empty() {
                        self.ops(ops, no);
                        land(ops, jump);
                    }
                    continue;
                }
                Stmt::While(cond, body) => {
                    let test = self.test(ops, cond);
                    self.ops(ops, body);
                    ops.push(Op::Jump { to: test as u32, entry });
                    leave_loop(ops, test);
                    land(ops, test);
                    continue;
                }
                &Stmt::Move { step, ref offer, random, exit: way_out } => Op::Move(MoveStep {
                    step,
                    entry,
                    offer: self.offer(offer),
                    random,
                    way_out,
                    exit,
                    declined,
                    ends_turn: false,
                    has_optional_exit: !random && way_out.is_some_and(|way_out| way_out.optional),
                    stakes: Vec::new(),
                    source: offer.clone(),
                    tiers: OnceLock::new(),
                    leads: Leads::all_to(declined),
                }),
                &Stmt::Roll { step, player, ref dice, way_out } => {
                    Op::Throw { step, entry, player, dice: Some(self.num(dice)), way_out, exit, declined }
                }
                &Stmt::Keep { step, player, way_out } => {
                    Op::Throw { step, entry, player, dice: None, way_out, exit, declined }
                }
                Stmt::ClearDice => Op::ClearDice,
                other => Op::Do { steps: self.stmt(other), exit },
            };
            ops.push(op);
        }
    }

    fn test(&mut self, ops: &mut Vec<Op<B>>, cond: &Cond) -> usize {
        ops.push(Op::Unless { cond: self.cond(cond), source: Box::new(cond.clone()), skip_to: 0 });
        ops.len() - 1
    }
}

/// Makes a jump lead to the op that comes next.
fn land<B>(ops: &mut [Op<B>], jump: usize) {
    let here = ops.len() as u32;
    if let Op::Unless { skip_to: to, .. } | Op::Jump { to, .. } = &mut ops[jump] {
        *to = here;
    }
}

/// Makes the steps that leave the loop from this op on lead to the op that comes next. Inner loops have had their turn.
fn leave_loop<B>(ops: &mut [Op<B>], start: usize) {
    const LEAVES: ExitWord = ExitWord::Skip { leaves_loop: true };
    let here = ops.len() as u32;
    for (op, at) in ops.iter_mut().zip(0..).skip(start) {
        if let Op::Move(MoveStep { way_out: Some(Exit { word: LEAVES, .. }), declined, .. })
        | Op::Throw { way_out: Some(LEAVES), declined, .. } = op
            && *declined == at + 1
        {
            *declined = here;
        }
    }
}
