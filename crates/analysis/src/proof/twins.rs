//! Rules that do come into play, but whose work another rule does or undoes.

use houserules_rules::{Cond, EntryId, LimitKind, MoveId, MoveRule, Node, Num, Offer, Rules, Side, Slot, Stmt};

use super::log::Cause;
use super::trips::{Trip, starts, trips};
use super::world::World;
use super::{Prover, Reckoner};

pub(super) fn find(prover: &mut Prover) {
    let rules = prover.stock.rules;
    let Some(world) = prover.anywhere.as_ref().map(|world| world.loosened(&prover.stock)) else { return };
    for id in (0..rules.entries.len()).map(EntryId::new).filter(|&id| rules.entry(id).span.file.0 == 0) {
        let by_move = || {
            let index = rules.moves.iter().position(|rule| rule.entry == id)?;
            covering_move(&mut prover.reckoner(&world), &world, MoveId::new(index))
        };
        let twin = || earlier_limit(rules, id).or_else(by_move).map(Cause::Repeats);
        let cause = prover.log.has_fired(id).then(|| twin().or_else(|| forgotten(rules, id).map(Cause::Forgotten)));
        if let Some(cause) = cause.flatten() {
            prover.log.causes[id.index()] = Some(cause);
        }
    }
}

/// What every side that has a rule finds for it, if they all find something.
fn on_every_side<T>(rules: &Rules, find: impl Fn(&Side) -> Option<Option<T>>) -> Option<T> {
    rules.sides.iter().filter_map(find).collect::<Option<Vec<T>>>()?.pop()
}

fn earlier_limit(rules: &Rules, id: EntryId) -> Option<EntryId> {
    on_every_side(rules, |side| {
        let index = side.limits.iter().position(|limit| limit.entry == id)?;
        let kind = &side.limits[index].kind;
        let twin =
            side.limits[..index].iter().find(|other| other.kind == *kind && !matches!(kind, LimitKind::Forbid(_)));
        Some(twin.map(|twin| twin.entry))
    })
}

/// The counter per turn, if that is all that an `after turn` rule changes and no later rule reads it.
fn forgotten(rules: &Rules, id: EntryId) -> Option<Slot> {
    let is_per_turn = |slot: Slot| rules.counter_of(slot).per_turn;
    on_every_side(rules, |side| {
        let index = side.after_turn.iter().position(|stmt| matches!(stmt, Stmt::Rule(entry, _) if *entry == id))?;
        let mut written = Vec::new();
        let does_more = Node::Stmt(&side.after_turn[index]).contains(&mut |node| match node {
            Node::Stmt(Stmt::SetCounter(slot, _)) if is_per_turn(*slot) => {
                written.push(*slot);
                false
            }
            Node::Stmt(Stmt::Rule(..) | Stmt::If(..) | Stmt::Repeat(..) | Stmt::ForPlaces(..) | Stmt::Let(..)) => false,
            other => matches!(other, Node::Stmt(_)),
        });
        let is_read = side.after_turn[index + 1..].iter().any(|stmt| {
            Node::Stmt(stmt).contains(&mut |node| match node {
                Node::Num(Num::Counter(slot)) => written.contains(slot),
                other => matches!(
                    other,
                    Node::Cond(Cond::Can(_) | Cond::Attacked(..))
                        | Node::Stmt(Stmt::Move { .. } | Stmt::Roll { .. } | Stmt::Keep { .. })
                ),
            })
        });
        Some(written.first().copied().filter(|_| !does_more && !is_read))
    })
}

/// One of the other rules that, between them, give every move that this one does.
fn covering_move(reckoner: &mut Reckoner, world: &World, id: MoveId) -> Option<EntryId> {
    let rules = reckoner.stock.rules;
    let is_named = |id: MoveId| rules.contains(|node| matches!(node, Node::Cond(Cond::IsMove(named)) if *named == id));
    let is_offered_with = |other: MoveId| {
        let lacks = |offer: &Offer| offer.moves.contains(&id) && !offer.moves.contains(&other);
        !rules.contains(|node| match node {
            Node::Stmt(Stmt::Move { offer, .. }) => lacks(offer),
            Node::Cond(Cond::Can(offer)) => lacks(offer),
            _ => false,
        })
    };
    let others = (0..rules.moves.len()).map(MoveId::new).filter(|&other| other != id && !is_named(id));
    let mut twin = None;
    for side in &rules.sides {
        let rule = &side.moves[id.index()];
        let does_the_same = |other: &MoveRule| {
            (&other.choices, &other.effects) == (&rule.choices, &rule.effects)
                && (other.condition == rule.condition || other.condition == Cond::Const(true))
        };
        let others = others.clone().filter(|&other| does_the_same(&side.moves[other.index()]));
        let others: Vec<_> = others.filter(|&other| !is_named(other) && is_offered_with(other)).collect();
        if let Some(&same) = others.iter().find(|&&other| other < id && side.moves[other.index()].form == rule.form) {
            twin = Some(same);
            continue;
        }
        let others = others.iter().filter(|other| side.moves[other.index()].form != rule.form);
        for start in starts(reckoner, world, &rule.form)? {
            let theirs: Vec<_> = others
                .clone()
                .map(|&other| (other, trips(reckoner, &side.moves[other.index()].form, start, true)))
                .collect();
            for trip in trips(reckoner, &rule.form, start, false)? {
                let allows = |other: &Trip| other.way == trip.way && other.allows(&trip, reckoner.stock.pieces);
                twin = Some(theirs.iter().find(|(_, trips)| trips.iter().flatten().any(allows))?.0);
            }
        }
    }
    twin.map(|twin| rules.moves[twin.index()].entry)
}
