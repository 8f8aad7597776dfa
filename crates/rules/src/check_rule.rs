//! What "check" means in any game: an attack on a player's pieces that the rules forbid them to leave standing.

use crate::{Cond, EntryId, LimitKind, Node, Num, PlayerId, Rules, Selection, Set, Which};

/// A `forbid move where afterwards …` or `forbid turn where …` that asks whether the player is attacked.
#[derive(Clone, Copy, Debug)]
pub struct CheckRule<'r> {
    pub entry: EntryId,
    /// Holds when the player is in check. It asks nothing about a move.
    pub condition: &'r Cond,
    /// The player's kinds that it guards, one bit for each.
    pub royal_kinds: u32,
    /// Whether it forbids exactly the moves after which the condition holds, with no exception.
    pub is_absolute: bool,
}

impl Rules {
    /// Empty for a player who cannot be in check.
    pub fn check_rules(&self, player: PlayerId) -> Vec<CheckRule<'_>> {
        let mut found = Vec::new();
        for limit in &self.sides[player.index()].limits {
            let (conditions, is_absolute) = match &limit.kind {
                LimitKind::Forbid(cond) => (asked_afterwards(cond), matches!(cond, Cond::Afterwards(_))),
                LimitKind::ForbidTurn(cond) => (vec![cond], false),
                LimitKind::Prefer { .. } | LimitKind::Most { .. } => continue,
            };
            found.extend(conditions.into_iter().filter(|cond| !is_about_the_move(cond)).filter_map(|condition| {
                let royal_kinds = guarded_kinds(condition, player)?;
                Some(CheckRule { entry: limit.entry, condition, royal_kinds, is_absolute })
            }));
        }
        found
    }
}

fn asked_afterwards(cond: &Cond) -> Vec<&Cond> {
    match cond {
        Cond::Afterwards(inner) => vec![inner],
        Cond::And(items) | Cond::Or(items) => items.iter().flat_map(asked_afterwards).collect(),
        _ => Vec::new(),
    }
}

fn is_about_the_move(cond: &Cond) -> bool {
    Node::Cond(cond).contains(&mut |node| {
        matches!(
            node,
            Node::Set(Set::From | Set::To | Set::Victim | Set::Last)
                | Node::Num(Num::Piece | Num::Choice(_))
                | Node::Cond(Cond::IsMove(_) | Cond::Afterwards(_))
        )
    })
}

/// `None` if the condition does not ask whether this player is attacked.
fn guarded_kinds(cond: &Cond, player: PlayerId) -> Option<u32> {
    let mut guarded = None;
    Node::Cond(cond).contains(&mut |node| {
        if let Node::Cond(Cond::Attacked(attacked, places)) = node
            && *attacked == player
        {
            *guarded.get_or_insert(0) |= own_kinds(Node::Set(places), player);
        }
        false
    });
    // In `square in own king where attacked(square)`, the kind is named outside the question.
    guarded.map(|kinds| if kinds == 0 { own_kinds(Node::Cond(cond), player) } else { kinds })
}

fn own_kinds(root: Node, player: PlayerId) -> u32 {
    let mut found = 0;
    root.contains(&mut |node| {
        if let Node::Set(Set::Pieces(pieces)) = node
            && let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), .. } = **pieces
            && owners == 1 << player.0
        {
            found |= kinds;
        }
        false
    });
    found
}
