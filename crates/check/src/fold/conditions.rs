use houserules_rules::{Comparison, Cond, Num, Set};

use super::{fixed, is_none};

pub const YES: Cond = Cond::Const(true);
pub const NO: Cond = Cond::Const(false);

pub fn and(items: impl IntoIterator<Item = Cond>) -> Cond {
    join(items, true)
}

pub fn or(items: impl IntoIterator<Item = Cond>) -> Cond {
    join(items, false)
}

fn join(items: impl IntoIterator<Item = Cond>, all: bool) -> Cond {
    let mut flat = Vec::new();
    for item in items {
        match item {
            Cond::Const(holds) if holds == all => {}
            Cond::Const(_) => return item,
            Cond::And(inner) if all => flat.extend(inner),
            Cond::Or(inner) if !all => flat.extend(inner),
            Cond::Any(more @ Set::Pieces(_))
                if !all && let Some(Cond::Any(last @ Set::Pieces(_))) = flat.last_mut() =>
            {
                *last = super::union([std::mem::replace(last, Set::Empty), more]);
            }
            other => flat.push(other),
        }
    }
    match flat.len() {
        0 => Cond::Const(all),
        1 => flat.remove(0),
        _ if all => Cond::And(flat),
        _ => Cond::Or(flat),
    }
}

pub fn not(cond: Cond) -> Cond {
    use Comparison::*;
    match cond {
        Cond::Const(holds) => Cond::Const(!holds),
        Cond::Not(inner) => *inner,
        Cond::Compare(how, left, right) => {
            let opposite = match how {
                Equal => Unequal,
                Unequal => Equal,
                Less => AtLeast,
                AtMost => Greater,
                Greater => AtMost,
                AtLeast => Less,
            };
            Cond::Compare(opposite, left, right)
        }
        other => Cond::Not(other.into()),
    }
}

/// A constant always ends up on the right.
pub fn compare(how: Comparison, left: Num, right: Num) -> Cond {
    use Comparison::*;
    match (left, right) {
        (Num::Const(left), Num::Const(right)) => Cond::Const(how.holds(left, right)),
        (left @ Num::Const(_), right) => {
            let mirrored = match how {
                Less => Greater,
                AtMost => AtLeast,
                Greater => Less,
                AtLeast => AtMost,
                Equal | Unequal => how,
            };
            compare(mirrored, right, left)
        }
        (Num::If(cond, yes, no), Num::Const(right)) => match (&*yes, &*no) {
            (&Num::Const(yes), &Num::Const(no)) => match (how.holds(yes, right), how.holds(no, right)) {
                (true, false) => *cond,
                (false, true) => not(*cond),
                (always, _) => Cond::Const(always),
            },
            _ => Cond::Compare(how, Num::If(cond, yes, no), Num::Const(right)),
        },
        (left, right) if left == right => Cond::Const(how.holds(0, 0)),
        (left, right) => Cond::Compare(how, left, right),
    }
}

pub fn equals(num: Num, constant: i32) -> Cond {
    compare(Comparison::Equal, num, Num::Const(constant))
}

pub fn positive(num: Num) -> Cond {
    compare(Comparison::Greater, num, Num::Const(0))
}

pub fn any(set: Set) -> Cond {
    match set {
        Set::Const(places) => Cond::Const(!places.is_empty()),
        Set::If(cond, yes, no) if is_none(&no) => and([*cond, any(*yes)]),
        Set::Union(items) if items.iter().any(|item| fixed(item).is_some()) => YES,
        other => Cond::Any(other),
    }
}

pub fn same(left: Set, right: Set) -> Cond {
    match (fixed(&left), fixed(&right)) {
        (Some(left), Some(right)) => Cond::Const(left == right),
        _ if is_none(&right) => not(any(left)),
        _ if is_none(&left) => not(any(right)),
        _ => Cond::Same(left, right),
    }
}

/// Whether two conditions agree.
pub fn alike(left: Cond, right: Cond) -> Cond {
    compare(Comparison::Equal, super::one_if(left), super::one_if(right))
}
