//! Makes a move that takes one piece from place to place, without the steps that only adjudications need.

use houserules_engine::machine::layout::{FROM, LAST, Layout, OCCUPIED, Register, TO, VICTIM};
use houserules_engine::machine::lower::{CondCode, StmtCode, Window};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::{Facts, Plan, conjuncts};
use houserules_engine::{Move, Piece};
use houserules_rules::{Cond, Node, PlaceId, PlayerId, Rules, Set, Slot, Stmt};

use super::geometry::Word;
use super::sinks::Lot;

pub(super) struct PlainMove<B> {
    piece: Register,
    /// Whether some rule may ask more about the move than its places.
    is_described: bool,
    before: Vec<Hook<B>>,
    after: Vec<Hook<B>>,
    /// Whether a capture just removes the piece.
    pub removes: bool,
}

/// A rule that runs with a move or a turn. The commonest need no call.
pub(super) enum Hook<B> {
    /// The places become the mark, or else are taken from it.
    Mark { mark: Register, places: Window<B>, replaces: bool },
    /// The steps do nothing unless the condition holds.
    Steps(CondCode<B>, StmtCode<B>),
}

/// Without the steps that write to counters which only adjudications read.
fn essentials(rules: &Rules, block: &[Stmt]) -> Vec<Stmt> {
    let matters = |slot: Slot| {
        let is_it = |counter: &&houserules_rules::Counter| {
            (counter.first_slot..counter.slot(counter.natural.len())).contains(&slot)
        };
        rules.counters.iter().find(is_it).is_none_or(|counter| counter.identifies)
    };
    let kept = block.iter().filter_map(|stmt| match stmt {
        Stmt::SetCounter(slot, _) if !matters(*slot) => None,
        Stmt::Rule(entry, body) => Some(Stmt::Rule(*entry, essentials(rules, body))),
        Stmt::If(cond, yes, no) => Some(Stmt::If(cond.clone(), essentials(rules, yes), essentials(rules, no))),
        other => Some(other.clone()),
    });
    Facts::default().block(&kept.collect::<Vec<_>>())
}

impl<B: Word> Hook<B> {
    pub fn all(code: &Code<B>, block: &[Stmt]) -> Vec<Self> {
        essentials(&code.rules, block).iter().map(|stmt| Self::new(code, stmt)).collect()
    }

    fn new(code: &Code<B>, rule: &Stmt) -> Self {
        let window = |set| code.lowering().set(set).as_window();
        let steps = |gate: &Cond| Self::Steps(code.lowering().cond(gate), code.lowering().stmt(rule));
        match if let Stmt::Rule(_, body) = rule { &body[..] } else { std::slice::from_ref(rule) } {
            [Stmt::SetMark(slot, places)] if let Some(places) = window(places) => {
                Self::Mark { mark: code.layout.mark(*slot), places, replaces: true }
            }
            [Stmt::SetMark(slot, Set::Except(whole, part))]
                if **whole == Set::Mark(*slot)
                    && let Some(part) = window(part) =>
            {
                Self::Mark { mark: code.layout.mark(*slot), places: part, replaces: false }
            }
            [Stmt::If(cond, _, no)] if no.is_empty() => match conjuncts(cond).first() {
                Some(gate @ Cond::Any(places)) if window(places).is_some() => steps(gate),
                _ => steps(&Cond::Const(true)),
            },
            _ => steps(&Cond::Const(true)),
        }
    }

    /// Answers whether it came to a `stop`.
    #[inline(always)]
    pub fn run(&self, code: &Code<B>, state: &mut State<B>) -> bool {
        match self {
            Self::Mark { mark, places, replaces } => {
                let places = places.get(state);
                *state.set_mut(*mark) = if *replaces { places } else { state.set(*mark) & !places };
                false
            }
            Self::Steps(gate, steps) => gate.holds(code, state) && steps(code, state),
        }
    }
}

impl<B: Word> PlainMove<B> {
    /// `None` if the move needs all that the machine does. `is_recalled` is whether later rules ask about it.
    pub fn new(code: &Code<B>, plan: &Plan, is_recalled: bool) -> Option<Self> {
        let mut stirs = |node: Node| {
            matches!(
                node,
                Node::Stmt(Stmt::Put { .. } | Stmt::Remove(_) | Stmt::Send(..) | Stmt::Become { .. } | Stmt::Flick(_))
            )
        };
        let is_plain = !plan.legs().is_empty() && !plan.before.iter().any(|stmt| Node::Stmt(stmt).contains(&mut stirs));
        is_plain.then_some(())?;
        let (before, after) = (Hook::all(code, &plan.before), Hook::all(code, &plan.after));
        Some(Self {
            piece: code.layout.piece(Piece { owner: plan.player, kind: plan.kind }),
            is_described: is_recalled || before.iter().chain(&after).any(|hook| matches!(hook, Hook::Steps(..))),
            removes: plan.on_capture.is_none(),
            before,
            after,
        })
    }

    /// Makes the move of a lot that ends on this place.
    #[inline(always)]
    pub fn make(&self, code: &Code<B>, state: &mut State<B>, owner: PlayerId, lot: &Lot<B>, end: PlaceId) {
        let (layout, occupied) = (&code.layout, state.set(OCCUPIED));
        let (from, to) = (B::one(lot.gait.start(lot.from, end)), B::one(end));
        if self.is_described {
            state.head.now = lot.complete(end, occupied);
        }
        (*state.set_mut(FROM), *state.set_mut(TO), *state.set_mut(VICTIM)) = (from, to, to & occupied);
        self.before.iter().for_each(|hook| _ = hook.run(code, state));
        if (to & occupied).any() {
            state.sweep(layout, to);
        }
        for register in [self.piece, Layout::<B>::owner(owner), OCCUPIED] {
            *state.set_mut(register) ^= from | to;
        }
        if lot.becomes != Move::NO_KIND {
            *state.set_mut(self.piece) ^= to;
            *state.set_mut(layout.piece(Piece { owner, kind: lot.becomes })) ^= to;
        }
        state.carry_marks(layout, from, to);
        self.after.iter().for_each(|hook| _ = hook.run(code, state));
        *state.set_mut(LAST) = to;
    }
}
