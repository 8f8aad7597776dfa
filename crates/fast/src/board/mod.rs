//! The compiled engine for games whose pieces step, leap, slide and are placed, as in chess.

mod calm;
mod danger;
mod foresight;
mod gaits;
mod generate;
mod guard;
mod plain;
mod program;
mod replies;
mod scripts;
mod sets;
mod sinks;
mod threats;

use std::sync::Arc;

use houserules_engine::bits::Bits;
use houserules_engine::cpu::{Cpu, Portable};
use houserules_engine::machine::layout::{Layout, OCCUPIED};
use houserules_engine::machine::{
    Accelerator, Code, Exposure, MoveStep, OfferCode, Op, Replies, State, Unobserved, tables,
};
use houserules_engine::{Action, Piece};
use houserules_rules::{Cond, EntryId, Holding, KindId, LimitKind, Node, Offer, PlaceId, PlayerId, limits};

use guard::Guard;
use program::Program;
use replies::Baseline;
use sinks::{Count, List, Sink};
use threats::{Threats, all_may_attack};

use crate::Lowered;

/// Inside so many questions the machine begins to leave rules out, so it has to answer by itself.
const DEEPEST_QUESTION: u8 = 3;
/// Games with more plans than this are not worth their tables.
const MOST_PLANS: usize = 400;
/// The replies to fewer moves are not worth a [`Baseline`].
const FEW_MOVES: usize = 5;

pub(crate) fn accelerate<B: Bits>(code: &Code<B>) -> Option<Lowered<B>> {
    if code.rules.board.holding != Holding::Single || code.plans.len() > MOST_PLANS {
        return None;
    }
    let guards: Vec<_> = code.rules.player_ids().map(|player| Guard::all(code, player)).collect();
    let side = |(player, guards): (_, &Vec<_>)| Arc::new(Side::new(code, player, guards.first().cloned()));
    let sides: Vec<_> = code.rules.player_ids().zip(&guards).map(side).collect();
    let lower = |offer: &Offer| Arc::new(Lists::new(code, sides[offer.player.index()].clone(), offer));
    let mut offers: Vec<Option<Arc<Lists<B>>>> = vec![None; code.offers.len()];
    let mut last_steps = Vec::new();
    for op in &code.ops {
        let step = if let Op::Move(step) = op { Some(step) } else { None };
        let lists = step.and_then(|step| {
            let lists = offers.get_mut(step.offer.id)?.get_or_insert_with(|| lower(&code.offers[step.offer.id]));
            let is_last = step.ends_turn && code.goals[step.offer.player.index()].is_empty();
            (is_last && !lists.needs_sorting() && !lists.defers())
                .then(|| (lists.clone(), step.optional_exit().is_some().into()))
        });
        last_steps.push(lists);
    }
    offers.iter().flatten().any(|lists| lists.all.has_gaits).then_some(())?;
    let of_offers = offers.iter().flatten().flat_map(|lists| lists.interpreted(code));
    let interpreted = of_offers.chain(sides.iter().flat_map(|side| side.interpreted(code))).collect();
    for (lists, offer) in offers.iter_mut().zip(&code.offers) {
        if offer.moves.len() > 1 && offer.from.is_none() && offer.condition == Cond::Const(true) {
            lists.get_or_insert_with(|| lower(offer));
        }
    }
    let accelerator: Box<dyn Accelerator<B>> = match code.cpu {
        Some(cpu) => Box::new(Compiled { cpu, sides, offers, last_steps }),
        None => Box::new(Compiled { cpu: Portable, sides, offers, last_steps }),
    };
    Some(Lowered { accelerator, foresights: foresight::all(code, &guards), interpreted })
}

struct Compiled<B, C> {
    cpu: C,
    sides: Vec<Arc<Side<B>>>,
    /// By [`OfferCode::id`]. Only the offers of steps have any, and those that `stuck` asks about.
    offers: Vec<Option<Arc<Lists<B>>>>,
    /// For each op at which every action ends the turn and need only be counted: its moves, and its ways out.
    last_steps: Vec<Option<(Arc<Lists<B>>, u32)>>,
}

struct Side<B> {
    player: PlayerId,
    guard: Option<Arc<Guard<B>>>,
    /// What can capture each of the player's kinds, and then a piece of no kind. Empty if no rule asks.
    threats: Vec<Threats<B>>,
}

impl<B: Bits> Side<B> {
    fn new(code: &Code<B>, player: PlayerId, guard: Option<Arc<Guard<B>>>) -> Self {
        let is_asked = code.rules.contains(|node| matches!(node, Node::Cond(Cond::Attacked(..))));
        let threats = tables::kinds(code).filter(|_| is_asked).map(|kind| Threats::new(code, player, &[kind]));
        Self { player, guard, threats: threats.collect() }
    }

    /// The rules that look ahead, for which the machine makes moves one by one.
    fn interpreted<'c>(&self, code: &'c Code<B>) -> impl Iterator<Item = EntryId> + 'c {
        let goals = &code.goals[self.player.index()];
        goals.forbidden.iter().map(|(rule, _)| *rule).chain(goals.most.iter().map(|(rule, ..)| *rule))
    }

    /// What can capture the player's piece on a place, or else one of no kind.
    #[inline(always)]
    fn threats_on(&self, layout: &Layout<B>, state: &State<B>, place: PlaceId) -> Option<&Threats<B>> {
        let holds = |register| (state.low_set(register) & B::at(place)).any();
        let is_kind = |kind: &usize| holds(layout.piece(Piece { owner: self.player, kind: KindId::new(*kind) }));
        let kind = if holds(Layout::<B>::owner(self.player)) { (0..layout.kinds).find(is_kind) } else { None };
        self.threats.get(kind.unwrap_or(layout.kinds))
    }

    /// As [`Accelerator::expose`]. `None` if only the machine can tell.
    #[inline(always)]
    fn expose(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        state: &State<B>,
        places: B,
        exposure: &mut Exposure<B>,
    ) -> Option<()> {
        (all_may_attack(code, state) && !(places & !code.layout.on_board).any()).then_some(())?;
        for place in places.places() {
            let threats = self.threats_on(&code.layout, state, place)?;
            threats.expose(cpu, state, B::at(place), state.low_set(OCCUPIED), exposure);
        }
        Some(())
    }

    /// Whether any of the places is attacked. `None` if only the machine can tell.
    #[inline(never)]
    fn attacked(&self, code: &Code<B>, state: &State<B>, places: B) -> Option<bool> {
        self.attacked_on(code, state, places)
    }

    #[inline(always)]
    fn attacked_on(&self, code: &Code<B>, state: &State<B>, places: B) -> Option<bool> {
        let layout = &code.layout;
        all_may_attack(code, state).then_some(())?;
        let mut answer = (!(places & !layout.on_board).any()).then_some(false);
        for place in (places & layout.on_board).places() {
            match self.threats_on(layout, state, place)?.attack(state, place, state.low_set(OCCUPIED), B::one(place)) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
        }
        answer
    }

    /// As [`Accelerator::attacked_among`].
    #[inline(always)]
    fn attacked_among(&self, cpu: impl Cpu, code: &Code<B>, state: &State<B>, places: B) -> [B; 2] {
        let (layout, mut attacked) = (&code.layout, B::NONE);
        let mut left = if all_may_attack(code, state) { places & layout.on_board } else { B::NONE };
        let mut doubtful = places ^ left;
        for (kind, threats) in self.threats.iter().enumerate() {
            let piece = Piece { owner: self.player, kind: KindId::new(kind) };
            let asked = if kind < layout.kinds { left & state.low_set(layout.piece(piece)) } else { left };
            left ^= asked;
            for place in asked.places() {
                match threats.attack_on(cpu, state, place, state.low_set(OCCUPIED), B::at(place)) {
                    Some(true) => attacked |= B::at(place),
                    Some(false) => {}
                    None => doubtful |= B::at(place),
                }
            }
        }
        [attacked, doubtful | left]
    }
}

/// The programs of one offer.
struct Lists<B> {
    side: Arc<Side<B>>,
    all: Program<B>,
    /// The moves that the only `prefer` rule puts first, if there is just one and it compares all moves.
    preferred: Option<Program<B>>,
}

impl<B: Bits> Lists<B> {
    fn new(code: &Code<B>, side: Arc<Side<B>>, offer: &Offer) -> Self {
        let guard = side.guard.as_deref();
        let all = Program::new(code, guard, offer);
        let mut prefers = code.rules.sides[offer.player.index()].limits.iter().filter_map(|limit| match &limit.kind {
            LimitKind::Prefer { condition, per } => Some((condition, per)),
            _ => None,
        });
        let only = if let [rule] = all.offer.prefers[..] { prefers.nth(rule) } else { None };
        // Of two rules that give the same move, it is the first that must be preferred.
        let has_twins =
            all.offer.moves.iter().any(|offered| !code.patterns[usize::from(offered.pattern)].twins.is_empty());
        let preferred = only.filter(|(_, per)| per.is_empty() && !has_twins).map(|(condition, _)| {
            let condition = Cond::And(vec![offer.condition.clone(), condition.clone()]);
            Program::new(code, guard, &Offer { condition, ..offer.clone() })
        });
        Self { side, all, preferred }
    }

    fn interpreted(&self, code: &Code<B>) -> Vec<EntryId> {
        let limits = code.rules.sides[self.all.offer.player.index()].limits.iter();
        let prefers = limits.filter(|limit| matches!(limit.kind, LimitKind::Prefer { .. })).enumerate();
        let is_judged = |program: &Program<B>| program.interpreted.len() > self.all.interpreted.len();
        let is_slow = self.needs_sorting() || self.preferred.as_ref().is_some_and(is_judged);
        let sorted = prefers.filter(|(rule, _)| is_slow && self.all.offer.prefers.contains(rule));
        sorted.map(|(_, limit)| limit.entry).chain(self.all.interpreted.iter().copied()).collect()
    }

    /// Whether `prefer` rules are left for the machine to apply.
    fn needs_sorting(&self) -> bool {
        self.preferred.is_none() && !self.all.offer.prefers.is_empty()
    }

    fn defers(&self) -> bool {
        self.preferred.iter().chain([&self.all]).any(|program| !program.deferred.is_empty())
    }

    /// Generates the preferred moves, or with none of those all. False if the machine has to. `finish` takes out those
    /// that fail a program's deferred clauses.
    #[inline(always)]
    fn generate<S: Sink<B>>(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        state: &mut State<B>,
        sink: &mut S,
        finish: impl Fn(&Program<B>, &mut State<B>, &mut S),
    ) -> bool {
        let mut program = self.preferred.as_ref().unwrap_or(&self.all);
        loop {
            let generated = program.generate(cpu, code, &self.side, state, sink);
            finish(program, state, sink);
            if !generated || sink.len() > 0 || std::ptr::eq(program, &self.all) {
                return generated && sink.len() <= limits::ACTIONS;
            }
            program = &self.all;
        }
    }
}

impl<B: Bits, C: Cpu> Compiled<B, C> {
    #[inline(always)]
    fn lists_of(&self, state: &State<B>, offer: &OfferCode<B>) -> Option<&Lists<B>> {
        self.offers.get(offer.id)?.as_deref().filter(|_| !state.attacking && state.questions <= DEEPEST_QUESTION)
    }

    /// The number of legal moves, or 0 if the machine has to list them.
    #[inline(always)]
    fn count(&self, code: &Code<B>, state: &mut State<B>, lists: &Lists<B>) -> u32 {
        let cpu = self.cpu;
        cpu.run(
            #[inline(always)]
            move || {
                let mut count = Count(0);
                if lists.generate(cpu, code, state, &mut count, |_, _, _| {}) { count.0 } else { 0 }
            },
        )
    }
}

/// The number of actions, or 0 with no move.
#[inline(always)]
fn with_exits(moves: u32, exits: u32) -> u64 {
    if moves > 0 { (moves + exits).into() } else { 0 }
}

impl<B: Bits, C: Cpu> Accelerator<B> for Compiled<B, C> {
    fn list_moves(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>, out: &mut Vec<Action>) -> bool {
        let Some(lists) = self.lists_of(state, offer) else { return false };
        let is_listed = self.cpu.run(
            #[inline(always)]
            || {
                let mut list = List { out, occupied: state.low_set(OCCUPIED) & code.layout.on_board };
                lists.generate(self.cpu, code, state, &mut list, |program, state, list| {
                    if !program.deferred.is_empty() {
                        program.judge_deferred(code, state, list.out);
                    }
                })
            },
        );
        if !is_listed {
            out.clear();
        } else if lists.needs_sorting() {
            code.keep_preferred(state, offer, out, Unobserved);
        }
        is_listed
    }

    fn attacked(&self, code: &Code<B>, state: &mut State<B>, player: PlayerId, places: B) -> Option<bool> {
        let side = &self.sides[player.index()];
        self.cpu.run(
            #[inline(always)]
            move || side.attacked_on(code, state, places),
        )
    }

    fn attacked_among(&self, code: &Code<B>, state: &State<B>, player: PlayerId, places: B) -> [B; 2] {
        self.cpu.run(
            #[inline(always)]
            move || self.sides[player.index()].attacked_among(self.cpu, code, state, places),
        )
    }

    fn sees_a_move(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>) -> bool {
        let Some(lists) = self.lists_of(state, offer).filter(|lists| lists.all.deferred.is_empty()) else {
            return false;
        };
        self.cpu.run(
            #[inline(always)]
            move || {
                let outset = lists.all.outset(code, &lists.side, state);
                outset.is_some_and(
                    #[inline(always)]
                    |outset| lists.all.plain.has_move(self.cpu, lists.side.guard.as_deref(), state, &outset),
                )
            },
        )
    }

    fn expose(&self, code: &Code<B>, state: &State<B>, (player, places): (PlayerId, B), exposure: &mut Exposure<B>) {
        self.cpu.run(
            #[inline(always)]
            move || {
                if self.sides[player.index()].expose(self.cpu, code, state, places, exposure).is_none() {
                    exposure.add_lines(B::ALL);
                }
            },
        )
    }

    fn count_last_moves(&self, code: &Code<B>, state: &mut State<B>, _: &MoveStep<B>) -> u64 {
        let Some((lists, exits)) = &self.last_steps[state.head.op as usize] else { return 0 };
        with_exits(self.count(code, state, lists), *exits)
    }

    fn count_replies(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        player: PlayerId,
        moves: &mut [Action],
    ) -> Option<Replies> {
        let (lists, exits) = self.last_steps[state.head.op as usize].as_ref()?;
        (moves.len() >= FEW_MOVES && lists.preferred.is_none() && lists.side.player != player).then_some(())?;
        self.cpu.run(
            #[inline(always)]
            move || {
                let outset = lists.all.outset(code, &lists.side, state)?;
                let mut baseline = Baseline::new(self.cpu, code, &lists.side, &lists.all, outset);
                baseline.count(state)?;
                Some(Replies::sum(
                    moves,
                    #[inline(always)]
                    |made| {
                        let count = baseline.after(state, player, made).unwrap_or_else(|| {
                            state.shift(&code.layout, player, made);
                            let count = self.count(code, state, lists);
                            state.shift(&code.layout, player, made);
                            count
                        });
                        with_exits(count, *exits)
                    },
                ))
            },
        )
    }
}
