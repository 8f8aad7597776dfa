//! Why a player who has begun to throw may not stop yet.

use houserules_engine::{Game, Next};
use houserules_reading::Readings;
use houserules_rules::body::{Op, Term};
use houserules_rules::{Cond, EntryId, EntryKind, Node, Num, Rules, StepId, Stmt, Unit};

use super::causes::{Cause, cause};
use crate::words::listed;

/// `None` where no throw of the turn could be declined, or the turn has not begun.
pub(super) fn too_early(game: &dyn Game) -> Option<Cause> {
    let (rules, Next::Throw(_, dice)) = (game.rules(), game.next()) else { return None };
    let (step, steps) = (game.position().progress?.step, &rules.sides[game.mover().index()].turn);
    if !game.turn_begun() || !anywhere(steps, |node| matches!(node, Node::Stmt(stmt) if offers_stop(stmt))) {
        return None;
    }
    let turn = rules.entries.iter().position(|entry| entry.kind == EntryKind::Turn).map(EntryId::new)?;
    let must = format!("you may not stop yet, and must throw {dice} {}", if dice == 1 { "die" } else { "dice" });
    let Some(guard) = guard_of(steps, step) else { return Some(cause(must, [turn])) };
    let particulars = match &figures(game, guard)[..] {
        [] => must,
        figures => format!("{must}, with {}", listed(figures)),
    };
    Some(cause(particulars, guarding_definitions(rules, turn).into_iter().chain([turn])))
}

fn anywhere<'a>(steps: &'a [Stmt], mut test: impl FnMut(Node<'a>) -> bool) -> bool {
    steps.iter().any(|stmt| Node::Stmt(stmt).contains(&mut test))
}

fn offers_stop(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Roll { way_out: Some(_), .. } | Stmt::Keep { way_out: Some(_), .. })
}

/// The condition of the `if` that chose this throw over one that may be declined.
fn guard_of(steps: &[Stmt], due: StepId) -> Option<&Cond> {
    let is_due = |stmt: &Stmt| matches!(stmt, Stmt::Roll { step, .. } if *step == due);
    let chose = |taken: &[Stmt], other: &[Stmt]| taken.iter().any(is_due) && other.iter().any(offers_stop);
    let mut found = None;
    anywhere(steps, |node| {
        if let Node::Stmt(Stmt::If(guard, yes, no)) = node
            && (chose(yes, no) || chose(no, yes))
        {
            found = Some(guard);
        }
        found.is_some()
    });
    found
}

/// The numbers that a condition reads, like `the pot at 5`.
fn figures(game: &dyn Game, guard: &Cond) -> Vec<String> {
    let rules = game.rules();
    let mut figures = Vec::new();
    for counter in &rules.counters {
        let is_told =
            counter.unit == Unit::Number && counter.entry.is_some_and(|id| !rules.is_bookkeeping(rules.entry(id)));
        let is_read = |slot: &_| {
            Node::Cond(guard).contains(&mut |node| matches!(node, Node::Num(Num::Counter(read)) if read == slot))
        };
        let read = (0..counter.natural.len()).map(|index| counter.slot(index)).find(|slot| is_told && is_read(slot));
        figures.extend(read.map(|slot| format!("the {} at {}", counter.label(), game.counter(slot))));
    }
    figures
}

/// Those that head a block with an `or stop` in it, and those that they rest on.
fn guarding_definitions(rules: &Rules, turn: EntryId) -> Vec<EntryId> {
    let may_stop = |step: &Term| step.parts.iter().any(|part| matches!(part.op, Op::Exit { optional: true, .. }));
    let is_guard = |term: &&Term| term.op == Op::If && term.rest(1).iter().any(|arm| arm.parts.iter().any(may_stop));
    let guards = rules.body(rules.entry(turn)).all().filter(is_guard);
    let named: Vec<EntryId> = guards.flat_map(|guard| rules.named_in(&guard[0])).collect();
    let deeper = named.iter().flat_map(|&id| rules.named_in(rules.body(rules.entry(id))));
    let is_told = |id: &EntryId| {
        let entry = rules.entry(*id);
        entry.kind == EntryKind::Definition && !rules.is_bookkeeping(entry)
    };
    named.iter().copied().chain(deeper).filter(is_told).collect()
}
