//! The checked rules of a game, with every name resolved to an index.
//!
//! The checker works out each rule once for each player (a [`Side`]), with options, definitions, directions and zones
//! already folded in. So nothing here has a point of view, and nothing needs a name to be played. The [`Declaration`]s are
//! the exception: they keep what the files say, for telling it to people.

mod board;
pub mod body;
mod cards;
mod check_rule;
mod course;
mod declaration;
mod diagnostic;
mod entry;
mod equipment;
mod expr;
mod ids;
pub mod limits;
mod moves;
mod places;
mod secrets;
mod side;
mod source;
mod stmt;
mod walk;
pub mod words;

pub use board::{Board, Cell, Direction, Drawing, Figure, Holding, Place, Shape};
pub use cards::{Card, Cards, Face, Lying, Pile, Rank, Shuffling, Suit};
pub use check_rule::CheckRule;
pub use course::{Closing, Course};
pub use declaration::{Declaration, Version};
pub use diagnostic::{Code, Diagnostic, Label, Severity};
pub use entry::{Entry, EntryKind, Example, ExampleStep, GameOption, OptionRange, OptionValue};
pub use equipment::{Counter, Kind, Mark, Player, Scope, Unit};
pub use expr::{Arithmetic, Comparison, Cond, Num, Offer, Selection, Set, Total, Ways, Which};
pub use ids::{DeclarationId, DirectionId, EntryId, KindId, LocalId, MoveId, PlaceId, PlayerId, Slot, StepId};
pub use moves::{Choice, ChoiceName, Form, Leg, MoveName, MoveRule, Promotion, Test};
pub use places::Places;
pub use secrets::{Hidden, Show, Subject};
pub use side::{Ending, Limit, LimitKind, Side, Verdict};
pub use source::{FileId, Source, Span};
pub use stmt::{Exit, ExitWord, Flick, Lay, Stmt};
pub use walk::Node;

/// A game as the checker resolved it, for one setting of its options.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub title: String,
    pub other_names: Vec<String>,
    pub about: String,
    /// The title of each of the sources. A part of a game has none.
    pub titles: Vec<Option<String>>,
    /// The game's own file first, then every file that it builds on.
    pub sources: Vec<Source>,
    /// The declarations in force, parents first.
    pub entries: Vec<Entry>,
    /// The declarations that a house rule removed; [`Entry::replaces`] holds the place of the `remove`.
    pub removed: Vec<Entry>,
    /// What every declaration says, in force or not. The entries index into these.
    pub declarations: std::sync::Arc<[Declaration]>,
    pub options: Vec<GameOption>,
    pub examples: Vec<Example>,
    pub players: Vec<Player>,
    pub board: Board,
    pub kinds: Vec<Kind>,
    pub cards: Cards,
    /// The faces of a die in rising order; a repeated face is that much more likely.
    pub faces: Vec<u8>,
    pub counters: Vec<Counter>,
    pub marks: Vec<Mark>,
    pub moves: Vec<MoveName>,
    /// The pieces at the start, in the order in which they are put down.
    pub setup: Vec<(PlaceId, PlayerId, KindId)>,
    /// The `before game` rules. They do not run for a typed position, and are no turn of their own.
    pub opening: Vec<Stmt>,
    pub course: Course,
    /// One for each player.
    pub sides: Vec<Side>,
    /// How many [`LocalId`]s there are. Every binder has its own.
    pub locals: usize,
}

impl Rules {
    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id.index()]
    }

    pub fn player_ids(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.players.len()).map(PlayerId::new)
    }

    /// The slot of a player's score, in a game that keeps one, or else of their points in a match.
    pub fn score_slot(&self, player: PlayerId) -> Option<Slot> {
        self.slot_per_player("score", player).or_else(|| self.match_slot(player))
    }

    fn slot_per_player(&self, name: &str, player: PlayerId) -> Option<Slot> {
        let is_it = |counter: &&Counter| counter.name == name && counter.scope == Scope::Player;
        self.counters.iter().find(is_it).map(|counter| counter.slot(player.index()))
    }

    pub fn counter_slots(&self) -> usize {
        self.counters.iter().map(|counter| counter.natural.len()).sum()
    }

    /// The counter that has this slot.
    pub fn counter_of(&self, slot: Slot) -> &Counter {
        &self.counters[self.counters.partition_point(|counter| counter.first_slot <= slot) - 1]
    }

    /// The dice that a counter of [`Unit::Dice`] holds, highest first.
    pub fn dice_held(&self, value: i32) -> Vec<u8> {
        let held = |(face, worth): (u8, i32)| std::iter::repeat_n(face, (value / worth % Unit::DICE_BASE) as usize);
        let mut dice: Vec<u8> = self.dice_worths().flat_map(held).collect();
        dice.reverse();
        dice
    }

    /// Each different face, with what a die that shows it adds to such a counter.
    pub fn dice_worths(&self) -> impl Iterator<Item = (u8, i32)> {
        let worths = std::iter::successors(Some(1), |worth: &i32| worth.checked_mul(Unit::DICE_BASE));
        self.faces.chunk_by(u8::eq).map(|alike| alike[0]).zip(worths)
    }

    pub fn mark_slots(&self) -> usize {
        self.marks.iter().map(|mark| mark.natural.len()).sum()
    }

    /// Whether anything in the game is left to chance.
    pub fn has_chance(&self) -> bool {
        self.contains(is_chance)
    }

    /// Whether anything is, once the `before game` rules are done.
    pub fn has_chance_in_play(&self) -> bool {
        let mut found = false;
        self.sides.iter().for_each(|side| side.each_root(&mut |root| found |= root.contains(&mut is_chance)));
        found
    }

    /// Whether a rule hides anything from a player.
    pub fn has_secrets(&self) -> bool {
        self.sides.iter().any(|side| !side.hidden.is_empty())
    }
}

fn is_chance(node: Node) -> bool {
    matches!(node, Node::Stmt(Stmt::Roll { .. } | Stmt::Keep { .. } | Stmt::Move { random: true, .. }))
}
