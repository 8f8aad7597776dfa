//! `None` means a division by zero, or a number beyond the limit.

use std::sync::Arc;

use houserules_rules::{Arithmetic, Cond, Num, Set, Slot, Total};

use super::fixed;

pub const ZERO: Num = Num::Const(0);
pub const ONE: Num = Num::Const(1);
/// No player, or no kind.
pub const NOBODY: Num = Num::Const(-1);

pub fn constant(num: &Num) -> Option<i32> {
    if let Num::Const(value) = num { Some(*value) } else { None }
}

pub fn arithmetic(how: Arithmetic, left: Num, right: Num) -> Option<Num> {
    use Arithmetic::*;
    Some(match (how, left, right) {
        (_, Num::Const(left), Num::Const(right)) => Num::Const(how.apply(left, right)?),
        (Divide | Remainder, _, Num::Const(0)) => return None,
        (Multiply, Num::Const(0), _) | (Multiply, _, Num::Const(0)) | (Remainder, _, Num::Const(1)) => ZERO,
        (Subtract, only, Num::Const(0)) | (Multiply | Divide, only, Num::Const(1)) => only,
        (Multiply, Num::Const(1), only) => only,
        (Subtract, Num::Const(0), right) => negated(right),
        (Subtract, left @ Num::Total(Total::Sum, _), Num::Const(right)) => {
            total(Total::Sum, [left, Num::Const(-right)])?
        }
        (_, left, right) => Num::Arithmetic(how, left.into(), right.into()),
    })
}

pub fn negated(num: Num) -> Num {
    match num {
        Num::Const(value) => Num::Const(-value),
        Num::Arithmetic(Arithmetic::Subtract, zero, inner) if *zero == ZERO => *inner,
        other => Num::Arithmetic(Arithmetic::Subtract, ZERO.into(), other.into()),
    }
}

/// Of nothing it is 0.
pub fn total(how: Total, items: impl IntoIterator<Item = Num>) -> Option<Num> {
    let (mut flat, mut known) = (Vec::new(), None);
    for item in items {
        let parts = match item {
            Num::Total(inner, parts) if inner == how => parts,
            other => vec![other],
        };
        for part in parts {
            match part {
                Num::Const(value) => known = Some(known.map_or(Some(value), |known| how.apply(known, value))?),
                other => flat.push(other),
            }
        }
    }
    flat.extend(known.filter(|&known| how == Total::Highest || known != 0).map(Num::Const));
    Some(if flat.len() > 1 { Num::Total(how, flat) } else { flat.pop().unwrap_or(ZERO) })
}

pub fn number_if(cond: Cond, yes: Num, no: Num) -> Num {
    match cond {
        Cond::Const(false) => no,
        _ if cond == super::YES || yes == no => yes,
        Cond::Not(inner) => Num::If(inner, no.into(), yes.into()),
        _ => Num::If(cond.into(), yes.into(), no.into()),
    }
}

pub fn one_if(cond: Cond) -> Num {
    number_if(cond, ONE, ZERO)
}

pub fn pick_number(index: Num, items: Vec<Num>, otherwise: i32) -> Num {
    match index {
        Num::Const(index) => nth(items, index).unwrap_or(Num::Const(otherwise)),
        _ if items.iter().all(|item| *item == Num::Const(otherwise)) => Num::Const(otherwise),
        _ => Num::Pick(index.into(), items, otherwise),
    }
}

pub fn nth<T>(items: Vec<T>, index: i32) -> Option<T> {
    items.into_iter().nth(usize::try_from(index).ok()?)
}

pub fn count_places(set: Set) -> Num {
    match fixed(&set) {
        Some(places) => Num::Const(places.len() as i32),
        None => Num::CountPlaces(set.into()),
    }
}

pub fn lookup(table: &Arc<[i32]>, set: Set) -> Num {
    match fixed(&set) {
        Some(places) => Num::Const(places.first().map_or(0, |place| table[place.index()])),
        None => Num::Lookup(Arc::clone(table), set.into()),
    }
}

pub fn place_counter(first: Slot, set: Set) -> Num {
    if super::is_none(&set) { ZERO } else { Num::PlaceCounter(first, set.into()) }
}
