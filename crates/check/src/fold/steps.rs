use houserules_rules::{Cond, EntryId, LocalId, Node, Num, Set, Stmt};

pub fn when(cond: Cond, yes: Vec<Stmt>, no: Vec<Stmt>) -> Vec<Stmt> {
    match cond {
        Cond::Const(false) => no,
        _ if cond == super::YES || yes.is_empty() && no.is_empty() => yes,
        _ if yes.is_empty() => vec![Stmt::If(super::not(cond), no, yes)],
        _ => vec![Stmt::If(cond, yes, no)],
    }
}

pub fn repeat(times: Num, body: Vec<Stmt>) -> Vec<Stmt> {
    match times {
        Num::Const(..=0) => Vec::new(),
        _ if body.is_empty() || times == super::ONE => body,
        _ => vec![Stmt::Repeat(times, body)],
    }
}

pub fn for_places(local: LocalId, among: Set, body: Vec<Stmt>) -> Vec<Stmt> {
    if body.is_empty() || super::is_none(&among) { Vec::new() } else { vec![Stmt::ForPlaces(local, among, body)] }
}

pub fn rule(entry: EntryId, body: Vec<Stmt>) -> Option<Stmt> {
    (!body.is_empty()).then_some(Stmt::Rule(entry, body))
}

/// Whether play may wait in these steps for a decision or a throw.
pub fn waits(steps: &[Stmt]) -> bool {
    steps.iter().any(|step| match step {
        Stmt::Move { .. } | Stmt::Roll { .. } | Stmt::Keep { .. } | Stmt::While(..) => true,
        Stmt::Rule(_, body) => waits(body),
        Stmt::If(_, yes, no) => waits(yes) || waits(no),
        _ => false,
    })
}

pub fn size(node: Node) -> usize {
    let mut total = 1;
    node.each_child(&mut |child| total += size(child));
    total
}
