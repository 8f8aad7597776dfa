//! Which rules have been seen to come into play, and what has kept each of the others from it.

use houserules_rules::{Cond, EntryId, LimitKind, MoveId, PlayerId, Rules, Slot};

use super::bounds::Army;
use super::range::Range;
use super::world::World;

/// What kept a rule from having an effect. The later ones let it get further, and so tell more.
pub(super) enum Cause<'r> {
    /// Play never comes to it.
    Unreached,
    /// Its steps are begun, and lead nowhere.
    Reached,
    /// A move's form fits nowhere.
    NoPath,
    /// A part of its condition, with so many before it, cannot be as it must in this world.
    Part {
        index: usize,
        cond: &'r Cond,
        wanted: bool,
        world: Box<World<'r>>,
    },
    /// The places that its condition asks for are not joined by any move.
    NoMoveFits,
    /// No step of the turn asks for such a move.
    NotOffered,
    /// An ending has already ended the game.
    ComesFirst(EntryId),
    /// A `forbid move` rule rules out all of these moves.
    Forbidden(EntryId),
    /// A later ending gives the same result.
    SameResult(EntryId),
    Repeats(EntryId),
    /// It prefers every move, or rates all turns the same.
    AllAlike,
    /// Its steps leave everything as it is.
    DoesNothing,
    /// It changes only this counter, which is reset before anything reads it.
    Forgotten(Slot),
}

impl Cause<'_> {
    fn rank(&self) -> (u8, usize) {
        match self {
            Self::Unreached => (0, 0),
            Self::Reached | Self::NoPath => (1, 0),
            Self::Part { index, .. } => (2, *index),
            Self::NoMoveFits => (3, 0),
            Self::NotOffered => (4, 0),
            Self::ComesFirst(_) | Self::Forbidden(_) => (5, 0),
            _ => (6, 0),
        }
    }
}

pub(super) struct Log<'r> {
    /// For each declaration, `None` once it has come into play.
    pub causes: Vec<Option<Cause<'r>>>,
    /// For each ending, whether it may hold for one player and not for another.
    pub tells_apart: Vec<bool>,
    /// For each `prefer`, `most` and `fewest` rule, whether it has applied, and how it has rated moves.
    pub ratings: Vec<(bool, Option<Range>)>,
    /// The pieces that may go from one place to another by a move.
    pub movers: Army,
    pub has_moves: bool,
    pub has_captures: bool,
    /// Pairs of conditions that have not been seen to differ, the first of them in the rules at hand.
    pub doubles: Vec<(&'r Cond, &'r Cond)>,
}

impl<'r> Log<'r> {
    pub fn new(rules: &Rules, doubles: Vec<(&'r Cond, &'r Cond)>) -> Self {
        let count = rules.entries.len();
        Self {
            causes: (0..count).map(|_| Some(Cause::Unreached)).collect(),
            tells_apart: vec![false; count],
            ratings: vec![(false, None); count],
            movers: Army::NONE,
            has_moves: false,
            has_captures: false,
            doubles,
        }
    }

    pub fn has_fired(&self, entry: EntryId) -> bool {
        self.causes[entry.index()].is_none()
    }

    /// Whether judging a move once more could show nothing new.
    pub fn is_settled(&self, rules: &Rules, player: PlayerId, id: MoveId) -> bool {
        let forbids =
            rules.sides[player.index()].limits.iter().filter(|limit| matches!(limit.kind, LimitKind::Forbid(_)));
        let mut entries = forbids.map(|limit| limit.entry).chain([rules.moves[id.index()].entry]);
        self.doubles.is_empty() && entries.all(|entry| self.has_fired(entry))
    }

    pub fn note(&mut self, entry: EntryId, cause: Cause<'r>) {
        let Some(known) = &mut self.causes[entry.index()] else { return };
        match (known, cause) {
            (Cause::Part { cond, world, .. }, Cause::Part { cond: other, world: more, .. }) if *cond == other => {
                world.join(&more);
            }
            (known, cause) if cause.rank() > known.rank() => *known = cause,
            _ => {}
        }
    }
}
