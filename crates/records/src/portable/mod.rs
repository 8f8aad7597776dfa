//! PGN for chess and PDN for draughts, which differ only in their moves and a few tags.

mod closing;
mod glyphs;
mod movetext;
mod read;
pub(crate) mod tags;
#[cfg(test)]
mod tests;
pub(crate) mod words;
mod write;

use houserules_notation::{Course, Family};
use houserules_rules::{Node, Rules, Stmt};

pub(crate) use read::{MOST_MOVES, MOST_TAGS, read, read_notes};
pub use write::{Writer, wrap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Pgn,
    Pdn,
    /// A match of backgammon.
    Mat,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Pgn, Self::Pdn, Self::Mat];

    /// The ending of its files.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Pgn => "pgn",
            Self::Pdn => "pdn",
            Self::Mat => "mat",
        }
    }

    /// The one that can hold a game of these rules. PGN and PDN have no place for dice, a match, or decisions before
    /// the first turn. What chance does before it is given as the first position.
    pub fn of(rules: &Rules) -> Option<Self> {
        if Course::opposed(rules).is_some() {
            return Some(Self::Mat);
        }
        let mut is_decision = |node| matches!(node, Node::Stmt(Stmt::Move { random: false, .. }));
        let has_no_place =
            rules.has_chance_in_play() || rules.opening.iter().any(|step| Node::Stmt(step).contains(&mut is_decision));
        match Family::of(rules).filter(|_| !has_no_place && !rules.course.is_match())? {
            Family::Chess => Some(Self::Pgn),
            Family::Draughts => Some(Self::Pdn),
        }
    }

    /// The tag that says which game is played.
    pub fn game_tag(self) -> &'static str {
        match self {
            Self::Pgn => "Variant",
            Self::Pdn => "GameType",
            Self::Mat => "Variation",
        }
    }
}
