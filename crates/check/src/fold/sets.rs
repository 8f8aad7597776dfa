use houserules_rules::{Board, Cond, LocalId, Num, Places, Selection, Set, Which};

use super::{NO, YES, nth};

/// Unions longer than this are not searched for parts to merge, which would take quadratic time.
const WORTH_MERGING: usize = 32;

pub fn nowhere() -> Set {
    Set::fixed(Places::NONE)
}

pub fn fixed(set: &Set) -> Option<Places> {
    if let Set::Const(places) = set { Some(**places) } else { None }
}

pub fn is_none(set: &Set) -> bool {
    fixed(set).is_some_and(|places| places.is_empty())
}

/// The places that a set cannot go beyond, as far as its top few levels show.
pub fn extent(board: &Board, set: &Set) -> Places {
    fn within(board: &Board, set: &Set, levels: usize) -> Places {
        let anywhere = board.everywhere();
        let inner = |set| if levels == 0 { anywhere } else { within(board, set, levels - 1) };
        match set {
            Set::Const(places) => **places,
            Set::Empty | Set::Numbered(_) => board.on_board,
            Set::Pieces(selection) => inner(&selection.places),
            Set::Except(left, _) | Set::Filter(_, left, _) => inner(left),
            Set::FromTop(..) => board.cards,
            Set::Union(items) => items.iter().fold(Places::NONE, |all, item| all | inner(item)),
            Set::Intersection(items) => items.iter().fold(anywhere, |all, item| all & inner(item)),
            _ => anywhere,
        }
    }
    within(board, set, 3)
}

pub fn is_nobody(selection: &Selection) -> bool {
    selection.owners == Which::Among(0) || selection.kinds == Which::Among(0) || is_none(&selection.places)
}

pub fn pieces(selection: Selection) -> Set {
    if is_nobody(&selection) { nowhere() } else { Set::Pieces(selection.into()) }
}

/// Makes `one` take in the `other`, if they differ only in their owners or only in their kinds.
pub fn absorb(one: (&mut Which, &mut Which), other: (&Which, &Which)) -> bool {
    match (one, other) {
        ((Which::Among(mine), same), (Which::Among(theirs), also)) if same == also => *mine |= theirs,
        ((same, Which::Among(mine)), (also, Which::Among(theirs))) if same == also => *mine |= theirs,
        _ => return false,
    }
    true
}

pub fn union(items: impl IntoIterator<Item = Set>) -> Set {
    let (mut flat, mut known) = (Vec::<Set>::new(), Places::NONE);
    for item in items.into_iter().flat_map(|item| if let Set::Union(parts) = item { parts } else { vec![item] }) {
        let merges = |earlier: &mut Set| match (earlier, &item) {
            (Set::Pieces(one), Set::Pieces(other)) if one.places == other.places => {
                absorb((&mut one.owners, &mut one.kinds), (&other.owners, &other.kinds))
            }
            (Set::Pieces(one), Set::Pieces(other)) if one.owners == other.owners && one.kinds == other.kinds => {
                one.places = union([std::mem::replace(&mut one.places, Set::Empty), other.places.clone()]);
                true
            }
            (earlier, item) => earlier == item,
        };
        if let Some(places) = fixed(&item) {
            known = known | places;
        } else if flat.len() > WORTH_MERGING || !flat.iter_mut().any(merges) {
            flat.push(item);
        }
    }
    if !known.is_empty() {
        flat.push(Set::fixed(known));
    }
    if flat.len() > 1 { Set::Union(flat) } else { flat.pop().unwrap_or_else(nowhere) }
}

pub fn intersection(board: &Board, left: Set, right: Set) -> Set {
    let anywhere = board.everywhere();
    let (mut flat, mut known) = (Vec::new(), anywhere);
    let parts = |item| if let Set::Intersection(parts) = item { parts } else { vec![item] };
    for item in [left, right].into_iter().flat_map(parts) {
        match fixed(&item) {
            Some(places) => known = known & places,
            None => flat.push(item),
        }
    }
    let reached = flat.iter().fold(anywhere, |all, item| all & extent(board, item));
    if flat.is_empty() || (reached & known).is_empty() {
        return Set::fixed(reached & known);
    }
    if !(reached - known).is_empty() {
        match flat.iter_mut().find_map(fixed_bound) {
            Some(bound) => *bound = *bound & known,
            None => flat.push(Set::fixed(known)),
        }
    }
    if flat.len() > 1 { Set::Intersection(flat) } else { flat.remove(0) }
}

/// The constant that a set is drawn from, which can be narrowed in its place.
fn fixed_bound(set: &mut Set) -> Option<&mut Places> {
    let bound = match set {
        Set::Pieces(selection) => &mut selection.places,
        Set::Except(left, _) | Set::Filter(_, left, _) => &mut **left,
        _ => return None,
    };
    if let Set::Const(places) = bound { Some(places) } else { None }
}

pub fn except(board: &Board, left: Set, right: Set) -> Set {
    let reached = extent(board, &left);
    match right {
        _ if (reached & extent(board, &right)).is_empty() => left,
        Set::Const(places) => intersection(board, left, Set::fixed(board.everywhere() - *places)),
        Set::Except(all, inner) if fixed(&all).is_some_and(|all| (reached - all).is_empty()) => {
            intersection(board, left, *inner)
        }
        right => Set::Except(left.into(), right.into()),
    }
}

pub fn set_if(cond: Cond, yes: Set, no: Set) -> Set {
    match cond {
        Cond::Const(false) => no,
        _ if cond == YES || yes == no => yes,
        _ => Set::If(cond.into(), yes.into(), no.into()),
    }
}

pub fn pick_set(index: Num, items: Vec<Set>) -> Set {
    match index {
        Num::Const(index) => nth(items, index).unwrap_or_else(nowhere),
        _ if items.iter().all(is_none) => nowhere(),
        _ => Set::Pick(index.into(), items),
    }
}

pub fn filter(local: LocalId, among: Set, cond: Cond) -> Set {
    match cond {
        _ if cond == NO || is_none(&among) => nowhere(),
        Cond::Const(_) => among,
        _ => Set::Filter(local, among.into(), cond.into()),
    }
}

pub fn gather(local: LocalId, among: Set, each: Set) -> Set {
    match each {
        _ if is_none(&each) || is_none(&among) => nowhere(),
        Set::Local(bound) if bound == local => among,
        Set::If(cond, yes, no) if *yes == Set::Local(local) && is_none(&no) => filter(local, among, *cond),
        each => Set::Gather(local, among.into(), each.into()),
    }
}
