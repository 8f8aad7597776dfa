//! What happens in a race when a piece lands where a rival stands.

use houserules_rules::{Comparison, Cond, Holding, LimitKind, Node, Num, Rules, Set, Stmt, Which};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Contact {
    /// So many pieces close a place to rivals.
    pub holders: Option<usize>,
    /// Whether fewer can be hit.
    pub hits: bool,
}

impl Contact {
    pub fn of(rules: &Rules) -> Self {
        let side = &rules.sides[0];
        let holders = side.limits.iter().filter_map(|limit| match &limit.kind {
            LimitKind::Forbid(cond) => rivals_met(cond),
            _ => None,
        });
        let mut sends_back = |node| match node {
            Node::Stmt(Stmt::Send(pieces, _) | Stmt::Remove(pieces)) => are_rivals(&pieces.owners),
            _ => false,
        };
        let hits = side.after_move.iter().any(|stmt| Node::Stmt(stmt).contains(&mut sends_back));
        Self {
            holders: holders.min(),
            hits: hits || rules.board.holding == Holding::Single && !side.on_capture.is_empty(),
        }
    }
}

/// As the first player sees it.
fn are_rivals(owners: &Which) -> bool {
    matches!(owners, Which::Among(owners) if owners & 1 == 0)
}

/// How many rivals on the landing make the condition hold, if that is what it asks.
fn rivals_met(cond: &Cond) -> Option<usize> {
    let (root, needed) = match cond {
        Cond::Any(set) => (Node::Set(set), 1),
        Cond::Compare(Comparison::AtLeast, count, Num::Const(least)) => (Node::Num(count), *least),
        Cond::Compare(Comparison::Greater, count, Num::Const(most)) => (Node::Num(count), most + 1),
        _ => return None,
    };
    let mut names_rivals = |node| match node {
        Node::Set(Set::Pieces(pieces)) | Node::Num(Num::CountPieces(pieces)) => are_rivals(&pieces.owners),
        _ => false,
    };
    let on_landing = root.contains(&mut |node| matches!(node, Node::Set(Set::To)));
    (on_landing && root.contains(&mut names_rivals)).then_some(needed.max(1) as usize)
}
