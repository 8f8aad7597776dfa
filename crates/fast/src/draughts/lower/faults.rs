//! Which steps can never come to a fault, so that leaving them out hides none.
//!
//! All this assumes that no counter starts further from zero than [`SMALL`](crate::draughts::chain::SMALL).

use houserules_rules::{Arithmetic, Cond, Holding, LimitKind, Node, Num, Rules, Slot, Stmt, Total, limits};

/// No step that is left out adds more to a counter.
const GROWTH: i64 = 1000;
/// No number on the way is more than so many times the largest counter, or [`GROWTH`] squared.
const FACTOR: i64 = 8;

/// A number is no further from zero than `counters` times the largest counter, plus `rest`.
#[derive(Clone, Copy)]
struct Size {
    counters: i64,
    rest: i64,
}

fn size(num: &Num) -> Option<Size> {
    let at_most = |rest: i64| Size { counters: 0, rest };
    let add = |one: Size, two: Size| Size { counters: one.counters + two.counters, rest: one.rest + two.rest };
    let max = |one: Size, two: Size| Size { counters: one.counters.max(two.counters), rest: one.rest.max(two.rest) };
    let size = match num {
        Num::Const(value) => at_most(value.abs().into()),
        Num::Counter(_) => Size { counters: 1, rest: 0 },
        Num::Mover | Num::Previous | Num::Next | Num::Starter | Num::Piece | Num::KindAt(_) | Num::OwnerAt(_) => {
            at_most(limits::KINDS as i64)
        }
        Num::CountPlaces(_) | Num::CountPieces(_) => at_most(crate::MOST_PLACES as i64),
        Num::Lookup(table, _) => at_most(table.iter().map(|value| value.abs()).max().unwrap_or(0).into()),
        Num::If(_, yes, no) => max(size(yes)?, size(no)?),
        Num::Total(total, items) => {
            let join = if *total == Total::Sum { add } else { max };
            items.iter().try_fold(at_most(0), |all, item| Some(join(all, size(item)?)))?
        }
        Num::Arithmetic(operation, left, right) => match (operation, &**left, &**right) {
            (Arithmetic::Subtract, ..) => add(size(left)?, size(right)?),
            (Arithmetic::Multiply, &Num::Const(by), other) | (Arithmetic::Multiply, other, &Num::Const(by)) => {
                let (other, by) = (size(other)?, i64::from(by.abs()));
                Size { counters: other.counters * by, rest: other.rest * by }
            }
            (Arithmetic::Divide, _, Num::Const(1..)) => size(left)?,
            (Arithmetic::Remainder, _, &Num::Const(by @ 1..)) => size(left).map(|_| at_most(by.into()))?,
            _ => return None,
        },
        _ => return None,
    };
    (size.counters <= FACTOR && size.rest <= GROWTH * GROWTH).then_some(size)
}

fn stays_within(value: &Num, bounds: (i32, i32)) -> bool {
    match value {
        Num::Const(value) => (bounds.0..=bounds.1).contains(value),
        Num::If(_, yes, no) => stays_within(yes, bounds) && stays_within(no, bounds),
        _ => {
            bounds == (-limits::NUMBER, limits::NUMBER)
                && size(value).is_some_and(|size| size.counters <= 1 && size.rest <= GROWTH)
        }
    }
}

pub fn counter_at(rules: &Rules, slot: Slot) -> Option<&houserules_rules::Counter> {
    rules.counters.iter().find(|counter| (counter.first_slot..counter.slot(counter.natural.len())).contains(&slot))
}

/// Whether this node alone may be at fault, given that asking about moves is not.
fn is_risky(rules: &Rules, node: Node) -> bool {
    match node {
        Node::Num(num @ (Num::Arithmetic(..) | Num::Total(..) | Num::TotalOver(..))) => size(num).is_none(),
        Node::Stmt(Stmt::SetCounter(slot, value)) => {
            !counter_at(rules, *slot).is_some_and(|counter| stays_within(value, counter.bounds))
        }
        Node::Stmt(Stmt::Put { .. } | Stmt::Send(..)) => rules.board.holding != Holding::Single,
        Node::Stmt(
            Stmt::Rule(..) | Stmt::If(..) | Stmt::ForPlaces(..) | Stmt::Let(..) | Stmt::SetMark(..) | Stmt::SetNext(_),
        )
        | Node::Stmt(Stmt::Remove(_) | Stmt::Become { .. } | Stmt::Stop) => false,
        Node::Stmt(_) => true,
        Node::Set(houserules_rules::Set::Ahead(_, _, steps)) => size(steps).is_none_or(|size| size.counters > 0),
        Node::Num(_) | Node::Cond(_) | Node::Set(_) => false,
    }
}

pub fn may_fail(rules: &Rules, stmt: &Stmt) -> bool {
    let asks = |node| matches!(node, Node::Cond(Cond::Can(_) | Cond::Attacked(..) | Cond::Afterwards(_)));
    let stmt = Node::Stmt(stmt);
    stmt.contains(&mut |node| is_risky(rules, node)) || stmt.contains(&mut |node| asks(node)) && asking_may_fail(rules)
}

fn asking_may_fail(rules: &Rules) -> bool {
    let mut may_fail = false;
    let mut look = |root: Node<'_>| may_fail |= root.contains(&mut |node| is_risky(rules, node));
    for side in &rules.sides {
        side.moves.iter().for_each(|rule| rule.each_root(&mut look));
        for limit in &side.limits {
            if let LimitKind::Forbid(cond) = &limit.kind {
                look(Node::Cond(cond));
            }
        }
    }
    may_fail
}
