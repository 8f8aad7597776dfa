//! Whether the rules around a move leave the pieces on the board as the move itself does.

use houserules_engine::bits::Bits;
use houserules_engine::machine::Code;
use houserules_engine::plan::{Plan, Reads};
use houserules_rules::{Cond, Node, Num, Selection, Set, Stmt, Which, limits};

/// For each player, one bit for each kind.
pub(super) type PieceMask = [u32; limits::PLAYERS];

/// The pieces that an expression asks about, if it asks about nothing but pieces on the board.
pub(super) fn pieces_read<B: Bits>(code: &Code<B>, root: Node) -> Option<PieceMask> {
    let mut read = PieceMask::default();
    let mut note = |pieces: &Selection| {
        let (Which::Among(owners), Which::Among(kinds)) = (&pieces.owners, &pieces.kinds) else { return false };
        (0..limits::PLAYERS).filter(|owner| owners >> owner & 1 == 1).for_each(|owner| read[owner] |= kinds);
        !(code.lowering().set(&pieces.places).bound() & code.layout.shared).any()
    };
    let asks_more = root.contains(&mut |node| match node {
        Node::Set(Set::Pieces(pieces)) | Node::Num(Num::CountPieces(pieces)) => !note(pieces),
        Node::Set(
            Set::Const(_) | Set::Union(_) | Set::Intersection(_) | Set::Except(..) | Set::Ahead(..) | Set::Ray(..),
        )
        | Node::Num(Num::Const(_))
        | Node::Cond(Cond::Const(_) | Cond::Any(_) | Cond::Compare(..) | Cond::Not(_) | Cond::And(_) | Cond::Or(_)) => {
            false
        }
        _ => true,
    });
    (!asks_more && !Reads::of(root).any(Reads::MOVE)).then_some(read)
}

/// The rules that run when a plan's move captures, or when it does not, in order.
pub(super) struct Hooks {
    pub before: Vec<Stmt>,
    pub on_capture: Vec<Stmt>,
    pub after: Vec<Stmt>,
}

impl Hooks {
    pub fn of(plan: &Plan, captures: bool) -> Self {
        let facts = plan.facts_if(captures);
        let on_capture = plan.on_capture.as_deref().filter(|_| captures).unwrap_or_default();
        Self { before: facts.block(&plan.before), on_capture: facts.block(on_capture), after: facts.block(&plan.after) }
    }

    /// The conditions that must not hold for the rules to be calm. Each asks only about pieces on the board.
    pub fn calm_unless<B: Bits>(&self, code: &Code<B>) -> Option<Vec<Cond>> {
        let mut calm = Calm { code, unless: Vec::new(), may_remove_landing: false };
        let is_calm = calm.block(&self.before) && calm.block(&self.after);
        calm.may_remove_landing = true;
        (is_calm && calm.block(&self.on_capture)).then_some(calm.unless)
    }
}

struct Calm<'c, B> {
    code: &'c Code<B>,
    unless: Vec<Cond>,
    /// The piece that the move lands on leaves anyway.
    may_remove_landing: bool,
}

impl<B: Bits> Calm<'_, B> {
    fn block(&mut self, block: &[Stmt]) -> bool {
        block.iter().all(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> bool {
        let is_area =
            |set: &Set| matches!(set, Set::Const(places) if !(B::of(places) & self.code.layout.on_board).any());
        let leaves =
            |pieces: &Selection| is_area(&pieces.places) || self.may_remove_landing && pieces.places == Set::To;
        match stmt {
            Stmt::Rule(_, body) | Stmt::Repeat(_, body) | Stmt::ForPlaces(_, _, body) => self.block(body),
            Stmt::If(cond, yes, no) => {
                let known = self.unless.len();
                if !self.block(yes) {
                    self.unless.truncate(known);
                    self.unless.push(cond.clone());
                    return pieces_read(self.code, Node::Cond(cond)).is_some() && self.block(no);
                }
                self.block(no)
            }
            Stmt::Let(..) | Stmt::SetCounter(..) | Stmt::SetPlaceCounter { .. } | Stmt::SetMark(..) => true,
            Stmt::SetNext(_) | Stmt::SetStarter(_) | Stmt::Stop | Stmt::Show(_) | Stmt::Lay(_) => true,
            Stmt::Put { places, .. } => is_area(places),
            Stmt::Remove(pieces) => leaves(pieces),
            Stmt::Send(pieces, to) => leaves(pieces) && is_area(to),
            Stmt::Become { pieces, .. } => leaves(pieces),
            _ => false,
        }
    }
}
