//! What reaches beyond one turn or one game: their numbers, who plays which side, and what follows an ending.

use crate::{PlayerId, Slot, Stmt};

/// The slots are of counters that the checker adds when a rule needs them, and that the engine writes too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    /// From 1 in each game. It is no part of what makes two positions the same.
    pub turn_number: Option<Slot>,
    /// From 1, and one more each time that the game is set up again.
    pub game_number: Option<Slot>,
    /// How many sides each person has moved on, in playing order, from the one at which they began.
    pub sides_changed: Option<Slot>,
    /// Who threw the dice in play, in a game that hides some.
    pub thrower: Option<Slot>,
    pub closing: Option<Closing>,
}

/// The `after game` rules, which run when an ending holds and never wait.
#[derive(Clone, Debug, PartialEq)]
pub struct Closing {
    /// Those that cannot restart the game. They settle its result.
    pub steps: Vec<Stmt>,
    /// Those that can. They run last.
    pub sequel: Vec<Stmt>,
    /// One bit for each winner.
    pub winners: Slot,
    /// One more than the entry of the rule that gave the result, or 0 while the game is on.
    pub rule: Slot,
    /// Set to 1 by `restart`.
    pub restarts: Slot,
    /// 1 while the rules run for a game that is looked at alone, whose players then keep their sides.
    pub is_single: Slot,
}

impl Course {
    /// Whether one game can lead to another.
    pub fn is_match(&self) -> bool {
        self.closing.as_ref().is_some_and(|closing| !closing.sequel.is_empty())
    }

    /// All the steps of the `after game` rules.
    pub fn after_game(&self) -> impl Iterator<Item = &Stmt> {
        self.closing.iter().flat_map(|closing| closing.steps.iter().chain(&closing.sequel))
    }
}

impl crate::Rules {
    /// The slot of a player's points in a match.
    pub fn match_slot(&self, player: PlayerId) -> Option<Slot> {
        self.slot_per_player("match_score", player).filter(|_| self.course.is_match())
    }
}
