//! Whether the rules that run with a move can change what an expression asks about.

use houserules_rules::{Cond, Node, Num, Rules, Set, Slot, Stmt};

use super::{Plan, Reads};

impl Plan {
    /// Whether an expression's value after a move follows from the pieces that the move itself puts, shifts and takes.
    pub fn hooks_spare(&self, rules: &Rules, captures: bool, asked: Node) -> bool {
        if Reads::of(asked).any(Reads::RISK) || asked.contains(&mut |part| !is_settled(rules, part)) {
            return false;
        }
        let facts = self.facts_if(captures);
        let on_capture = self.on_capture.as_deref().filter(|_| captures).unwrap_or_default();
        let hooks = [&self.before[..], on_capture, &self.after].map(|block| facts.block(block));
        let stirs = |hook: Node| Reads::of(hook).any(Reads::RISK) || hook.contains(&mut |part| may_change(part, asked));
        !hooks.iter().flatten().map(Node::Stmt).any(stirs)
    }
}

/// Whether only a move's own pieces, and the steps that [`may_change`] knows, can change this part.
fn is_settled(rules: &Rules, part: Node) -> bool {
    let follows_pieces = |slot: Slot| {
        let mut marks = rules.marks.iter().filter(|mark| mark.per_piece);
        marks.any(|mark| mark.first_slot <= slot && slot < mark.slot(mark.natural.len()))
    };
    match part {
        Node::Set(&Set::Mark(slot)) => !follows_pieces(slot),
        Node::Set(Set::Const(_) | Set::Empty | Set::Pieces(_) | Set::From | Set::To | Set::Victim | Set::Local(_))
        | Node::Set(Set::Numbered(_) | Set::Union(_) | Set::Intersection(_) | Set::Except(..) | Set::Ahead(..))
        | Node::Set(Set::Ray(..) | Set::Reach(..) | Set::Filter(..) | Set::Gather(..) | Set::If(..) | Set::Pick(..))
        | Node::Num(Num::Const(_) | Num::Counter(_) | Num::PlaceCounter(..) | Num::Mover | Num::Piece)
        | Node::Num(Num::CountPlaces(_) | Num::CountPieces(_) | Num::KindAt(_) | Num::OwnerAt(_) | Num::Lookup(..))
        | Node::Num(Num::Longest(..) | Num::Arithmetic(..) | Num::Total(..) | Num::TotalOver(..) | Num::If(..))
        | Node::Num(Num::Pick(..) | Num::Showing(_) | Num::DiceCount | Num::DiceSum)
        | Node::Cond(Cond::Const(_) | Cond::Any(_) | Cond::Same(..) | Cond::Compare(..) | Cond::Not(_))
        | Node::Cond(Cond::And(_) | Cond::Or(_) | Cond::IsMove(_) | Cond::Playing(_)) => true,
        _ => false,
    }
}

/// Leaves out the steps inside this part.
fn may_change(part: Node, asked: Node) -> bool {
    let Node::Stmt(stmt) = part else { return false };
    match *stmt {
        Stmt::Rule(..) | Stmt::If(..) | Stmt::Repeat(..) | Stmt::ForPlaces(..) | Stmt::Let(..) | Stmt::Stop => false,
        Stmt::SetNext(_) | Stmt::SetStarter(_) | Stmt::Show(_) => false,
        Stmt::SetMark(slot, _) => asked.contains(&mut |it| matches!(it, Node::Set(Set::Mark(read)) if *read == slot)),
        Stmt::SetCounter(slot, _) => asked.contains(&mut |it| match it {
            Node::Num(Num::Counter(read)) => *read == slot,
            other => matches!(other, Node::Num(Num::PlaceCounter(..))),
        }),
        Stmt::SetPlaceCounter { .. } => {
            asked.contains(&mut |it| matches!(it, Node::Num(Num::Counter(_) | Num::PlaceCounter(..))))
        }
        _ => true,
    }
}
