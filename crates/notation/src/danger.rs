//! What "check" means in any game: an attack that the rules forbid a player to leave standing.

use std::sync::Arc;

use houserules_engine::{Game, Next, Position, interpreter};
use houserules_rules::{Cond, Ending, EntryId, Limit, LimitKind, Node, Num, PlayerId, Rules, Set, Verdict};

/// Asks an engine who is in check, through a copy of the rules in which that is the only way to win.
pub(crate) struct Danger {
    probe: Box<dyn Game>,
    /// The first of the rules that forbid it.
    pub rule: EntryId,
}

impl Danger {
    /// `None` in a game that has no check.
    pub fn new(rules: &Rules) -> Option<Self> {
        let mut limits = rules.sides.iter().flat_map(|side| &side.limits);
        let rule = limits.find(|limit| forbidden_attack(limit).is_some())?.entry;
        let mut probe = Rules { opening: Vec::new(), ..rules.clone() };
        for side in &mut probe.sides {
            let attacks = side.limits.iter().filter_map(forbidden_attack).cloned();
            let condition = Cond::Or(attacks.chain([Cond::Const(false)]).collect());
            side.endings = vec![Ending { entry: rule, verdict: Verdict::Win, adjudication: false, condition }];
        }
        Some(Self { probe: interpreter(Arc::new(probe)), rule })
    }

    pub fn threatens(&mut self, position: &Position, player: PlayerId) -> bool {
        self.probe.load(&Position { progress: None, ..position.clone() }).is_ok()
            && matches!(self.probe.next(), Next::Over(outcome) if outcome.won_by(player))
    }
}

/// The condition of `forbid move where afterwards …`, if it is about attacks and not about the move.
fn forbidden_attack(limit: &Limit) -> Option<&Cond> {
    let LimitKind::Forbid(Cond::Afterwards(condition)) = &limit.kind else { return None };
    let mut is_attack = |node| matches!(node, Node::Cond(Cond::Attacked(..)));
    let mut is_about_the_move = |node| {
        matches!(
            node,
            Node::Set(Set::From | Set::To | Set::Victim | Set::Last)
                | Node::Num(Num::Piece | Num::Choice(_))
                | Node::Cond(Cond::IsMove(_) | Cond::Afterwards(_))
        )
    };
    let root = Node::Cond(condition);
    (root.contains(&mut is_attack) && !root.contains(&mut is_about_the_move)).then_some(&**condition)
}
