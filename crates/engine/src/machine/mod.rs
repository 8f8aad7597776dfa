//! The inside of the interpreter. It is public so that the compiled engine can build on it.
//!
//! [`Code`] is all that is fixed, made once from the rules and shared between threads. [`State`] is all that changes.

mod accelerator;
mod cards;
mod dice;
mod discs;
pub mod layout;
pub mod lower;
mod moves;
mod observer;
mod pieces;
mod positions;
mod repetitions;
mod secrets;
mod state;
pub mod tables;
mod tells;
mod turn;
pub mod ways;

use std::sync::{Arc, OnceLock};

use houserules_rules::{Num, Offer, PlayerId, Rules, Slot, limits};

pub use accelerator::{Accelerator, Exposure, Replies};
pub(crate) use dice::weight;
use layout::{Cell, Layout, Register};
use lower::{HiddenCode, Lowering, NumCode, SetCode};
pub(crate) use moves::Urn;
pub use moves::{Batch, Foresight, LegCode, Narrowing, OfferCode, Offered, Pattern, Shape, SieveCode, TestCode};
pub use observer::{Observer, Unobserved};
pub use state::{Head, NO_MOVE, State};
pub use tells::Tells;
pub use turn::{Entrances, Goals, MoveStep, Op, Score};

use crate::Move;
use crate::bits::Bits;
use crate::cpu::Modern;
use crate::plan::{self, Capture, Plan};

const KIND_SLOTS: usize = limits::KINDS + 1;

pub struct Code<B> {
    pub rules: Arc<Rules>,
    pub layout: Layout<B>,
    pub plans: Vec<Plan>,
    /// One for each plan.
    pub patterns: Vec<Pattern<B>>,
    pub ops: Vec<Op<B>>,
    /// What the steps offer and what `can move` asks about, by [`OfferCode::id`].
    pub offers: Vec<Offer>,
    pub tells: Tells,
    pub accelerator: Option<Box<dyn Accelerator<B>>>,
    /// The patterns that may capture.
    pub attackers: Vec<u16>,
    /// The rules could not be made into code within the limits, so the game is broken from the start.
    pub is_too_large: bool,
    // These have one item for each player.
    pub entrances: Vec<Entrances>,
    pub goals: Vec<Goals<B>>,
    turns: Vec<turn::TurnCode<B>>,
    endings: Vec<Vec<turn::EndingCode<B>>>,
    hidden: Vec<Vec<HiddenCode<B>>>,
    telling: crate::secrets::Telling,
    checks: Vec<Vec<moves::CheckCode<B>>>,

    closing: Option<turn::ClosingCode<B>>,
    /// Whether some cards are alike.
    has_copies: bool,
    turn_number: Option<Cell>,
    thrower: Option<Cell>,
    /// By rule, kind and player.
    pattern_index: Vec<[[u16; limits::PLAYERS]; KIND_SLOTS]>,
    natural_counters: Vec<(Slot, NumCode<B>)>,
    natural_marks: Vec<(Slot, SetCode<B>)>,
    per_turn_counters: Vec<(Cell, i32)>,
    per_turn_marks: Vec<(Register, SetCode<B>)>,
    is_observed: bool,
    pub cpu: Option<Modern>,
    tables: OnceLock<tables::Tables<B>>,
    /// For each op, whether play from there ends the turn with no further decision.
    finishes: OnceLock<Vec<bool>>,
}

impl<B: Bits> Code<B> {
    /// The width must hold every place of the game.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self::build(rules, false)
    }

    /// Observed code has the same ops and runs on the same state, and it also serves an [`Observer`].
    #[inline(never)]
    pub(crate) fn build(rules: Arc<Rules>, is_observed: bool) -> Self {
        let layout = Layout::new(&rules);
        let plans = plan::plans(&rules, lower::ROOM).filter(|_| rules.mark_slots() <= limits::MARK_SLOTS);
        let room = if plans.is_some() { lower::ROOM } else { 0 };
        let plans = plans.unwrap_or_default();
        let mut lowering = Lowering { is_observed, room, ..Lowering::new(&rules, &layout, &plans) };

        let patterns = lowering.patterns();
        let mut pattern_index = vec![[[0; limits::PLAYERS]; KIND_SLOTS]; rules.moves.len()];
        for (plan, index) in plans.iter().zip(0..) {
            pattern_index[plan.id.index()][plan.kind.index() % KIND_SLOTS][plan.player.index()] = index;
        }
        let (mut natural_counters, mut per_turn_counters) = (Vec::new(), Vec::new());
        // Cards are set up as pieces are, and not as the memory that holds them.
        for counter in rules.counters.iter().filter(|counter| Some(counter.first_slot) != rules.cards.lying) {
            for (index, natural) in counter.natural.iter().enumerate() {
                natural_counters
                    .push((counter.slot(index), lowering.within(counter.entry, None, |it| it.num(natural))));
                if let (true, &Num::Const(start)) = (counter.per_turn, natural) {
                    per_turn_counters.push((Layout::<B>::counter(counter.slot(index)), start));
                }
            }
        }
        let (mut natural_marks, mut per_turn_marks) = (Vec::new(), Vec::new());
        for mark in rules.marks.iter().filter(|mark| rules.cards.pile_of(mark.first_slot).is_none()) {
            for (index, natural) in mark.natural.iter().enumerate() {
                natural_marks.push((mark.slot(index), lowering.set(natural)));
                per_turn_marks.extend(mark.per_turn.then(|| (layout.mark(mark.slot(index)), lowering.set(natural))));
            }
        }
        let (ops, entrances) = lowering.program();
        let mut remembered = Vec::new();
        let sides = || rules.sides.iter();
        Self {
            goals: sides().map(|side| lowering.goals(side)).collect(),
            endings: lowering.endings(&mut remembered),
            closing: rules.course.closing.as_ref().map(|closing| lowering.closing(closing)),
            turn_number: rules.course.turn_number.map(Layout::<B>::counter),
            hidden: sides().map(|side| side.hidden.iter().map(|hidden| lowering.hidden(hidden)).collect()).collect(),
            telling: crate::secrets::Telling::of(&rules),
            thrower: rules.course.thrower.map(Layout::<B>::counter),
            has_copies: rules.cards.all.iter().any(|card| card.first_copy != card.place),
            checks: rules.player_ids().map(|player| lowering.checks(player)).collect(),
            turns: lowering.turns(&ops, &entrances, &mut remembered),
            is_too_large: lowering.room == 0,
            offers: lowering.offers.into_owned(),
            attackers: patterns
                .iter()
                .filter(|pattern| pattern.capture != Capture::Never)
                .map(|pattern| pattern.index)
                .collect(),
            tells: Tells::of(&rules),
            accelerator: None,
            rules,
            layout,
            plans,
            patterns,
            ops,
            entrances,
            pattern_index,
            natural_counters,
            natural_marks,
            per_turn_counters,
            per_turn_marks,
            is_observed,
            cpu: Modern::detect(),
            tables: OnceLock::new(),
            finishes: OnceLock::new(),
        }
    }

    /// For lowering more expressions, which may then run with this code.
    pub fn lowering(&self) -> Lowering<'_, B> {
        Lowering { offers: self.offers.as_slice().into(), ..Lowering::new(&self.rules, &self.layout, &self.plans) }
    }

    #[inline(always)]
    pub fn pattern_of(&self, player: PlayerId, made: &Move) -> &Pattern<B> {
        let by_player = &self.pattern_index[made.rule.index()][made.piece.index() % KIND_SLOTS];
        &self.patterns[usize::from(by_player[player.index() % limits::PLAYERS])]
    }
}
