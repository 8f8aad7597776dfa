//! PGN for chess and PDN for draughts, which differ only in their moves and a few tags.

mod closing;
mod glyphs;
mod movetext;
mod read;
mod tags;
#[cfg(test)]
mod tests;
pub(crate) mod words;
mod write;

use houserules_notation::Family;
use houserules_rules::{Node, Rules, Stmt};

pub(crate) use read::{read, read_notes};
pub use write::{Writer, wrap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Pgn,
    Pdn,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Pgn, Self::Pdn];

    /// The ending of its files.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Pdn => "pdn",
        }
    }

    /// The one that can hold a game of these rules. Neither has a place for dice, or for decisions before the first
    /// turn. What chance does before it is given as the first position.
    pub fn of(rules: &Rules) -> Option<Self> {
        let mut is_decision = |node| matches!(node, Node::Stmt(Stmt::Move { random: false, .. }));
        let mut has_no_place = rules.opening.iter().any(|step| Node::Stmt(step).contains(&mut is_decision));
        let mut is_chance =
            |node| matches!(node, Node::Stmt(Stmt::Roll { .. } | Stmt::Keep { .. } | Stmt::Move { random: true, .. }));
        for side in &rules.sides {
            side.each_root(&mut |root| has_no_place |= root.contains(&mut is_chance));
        }
        match Family::of(rules).filter(|_| !has_no_place)? {
            Family::Chess => Some(Self::Pgn),
            Family::Draughts => Some(Self::Pdn),
        }
    }

    /// The tag that says which game is played.
    pub fn game_tag(self) -> &'static str {
        match self {
            Self::Pgn => "Variant",
            Self::Pdn => "GameType",
        }
    }
}
