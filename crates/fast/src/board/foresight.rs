//! Judges one move by one rule without making it. Each rule that forbids is taken by itself.

use std::sync::Arc;

use houserules_engine::Move;
use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::layout::{OCCUPIED, Register};
use houserules_engine::machine::tables::starts;
use houserules_engine::machine::{Code, Foresight, State};
use houserules_engine::plan::{Capture, Plan, Sieve};
use houserules_rules::{Cond, Form, Set};

use super::calm::Hooks;
use super::gaits::failing_targets;
use super::guard::Guard;

/// As [`Lowered::foresights`](crate::Lowered::foresights). `guards` has a list for each player.
pub(super) fn all<B: Bits>(code: &Code<B>, guards: &[Vec<Arc<Guard<B>>>]) -> Vec<(usize, usize, Foresight<B>)> {
    let mut all = Vec::new();
    for (pattern, plan) in code.plans.iter().enumerate() {
        for (clause, (entry, cond)) in Sieve::of_legal_moves(&code.rules, plan).rest.iter().enumerate() {
            let foresight = match guards[plan.player.index()].iter().find(|guard| Some(guard.entry) == *entry) {
                Some(guard) => of_guard(code, plan, guard.clone()),
                None => of_landing(code, plan, cond),
            };
            all.extend(foresight.map(|foresight| (pattern, clause, foresight)));
        }
    }
    all
}

/// Passes the moves that end where none can fail.
fn of_landing<B: Bits>(code: &Code<B>, plan: &Plan, cond: &Cond) -> Option<Foresight<B>> {
    let failing = code.lowering().set(&Set::Intersection(failing_targets(code, plan, cond))).bound();
    let is_of_use = (code.layout.on_board & !failing).any() && plan.rule.form != Form::Plain;
    is_of_use.then(|| Arc::new(move |_: &_, _: &mut _, made: &Move| (!failing.has(made.to)).then_some(true)) as _)
}

/// Looks outward from each royal piece, with the places that the move leaves and fills.
fn of_guard<B: Bits>(code: &Code<B>, plan: &Plan, guard: Arc<Guard<B>>) -> Option<Foresight<B>> {
    let (layout, player) = (&code.layout, plan.player);
    let Form::Go { landings, .. } = &plan.rule.form else { return None };
    let is_calm = |captures| Hooks::of(plan, captures).calm_unless(code).is_some();
    let is_royal = guard.watches(player, plan.kind);
    let is_simple = starts::<B>(plan).is_some_and(|starts| !is_royal || !(starts & layout.shared).any())
        && !(code.lowering().set(landings).bound() & layout.shared).any()
        && (!is_royal || guard.plainly_royal >> plan.kind.0 & 1 == 1);
    let (quiet, capturing) =
        (is_calm(false), is_calm(true) && (plan.capture != Capture::Taking || plan.on_capture.is_none()));
    (is_simple && (quiet || capturing)).then_some(())?;
    let watched: Vec<Register> = guard.watched_pieces(code).into_iter().map(|piece| layout.piece(piece)).collect();
    let board = layout.on_board;
    Some(on_best_cpu(
        code,
        #[inline(always)]
        move |code, state, made| {
            let (from, to) = (B::at(made.from), B::at(made.to));
            let (mut occupied, mut gone) = (state.low_set(OCCUPIED) & board & !from | to, to);
            if made.victim != Move::NO_PLACE {
                gone |= B::one(made.victim);
                occupied &= !gone | to;
                (capturing && !watched.iter().any(|&register| (state.low_set(register) & gone).any())).then_some(())?;
            } else if !quiet {
                return None;
            }
            if made.becomes != Move::NO_KIND && (is_royal || guard.watches(player, made.becomes)) {
                return None;
            }
            let mut royal = guard.royal(code, state)?;
            if is_royal && royal.any() {
                royal ^= from | to;
            }
            if royal.any() && !royal.without_first().any() {
                return guard.threats.attack(state, royal.first(), occupied, gone).map(|attacked| !attacked);
            }
            are_all_safe(&guard, state, royal, occupied, gone)
        },
    ))
}

/// Only sets of several words gain more from the processor's own instructions than the further call costs.
fn on_best_cpu<B: Bits>(
    code: &Code<B>,
    foresight: impl Fn(&Code<B>, &mut State<B>, &Move) -> Option<bool> + Send + Sync + 'static,
) -> Foresight<B> {
    match code.cpu {
        Some(cpu) if B::WIDTH > 128 => Arc::new(move |code, state, made| {
            cpu.run(
                #[inline(always)]
                || foresight(code, state, made),
            )
        }),
        _ => Arc::new(foresight),
    }
}

#[inline(never)]
fn are_all_safe<B: Bits>(guard: &Guard<B>, state: &State<B>, royal: B, occupied: B, gone: B) -> Option<bool> {
    for place in royal.places() {
        if guard.threats.attack(state, place, occupied, gone)? {
            return Some(false);
        }
    }
    Some(true)
}
