use crate::{Cond, DirectionId, EntryId, KindId, Num, Selection, Set, Stmt, Unit};

/// What all players' versions of a `move` declaration share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveName {
    pub entry: EntryId,
    pub name: String,
    /// Its `as`. A move that is only a word or an answer is spelt so without one.
    pub spelling: Option<String>,
    pub choices: Vec<ChoiceName>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChoiceName {
    pub name: String,
    pub unit: Unit,
    /// What each value from 0 on is called, where the choice is among answers or directions.
    pub words: Vec<String>,
}

/// One player's version of a `move` declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveRule {
    /// At most two. They are made first, so the form may use them.
    pub choices: Vec<Choice>,
    pub form: Form,
    /// Judged before any promotion is chosen.
    pub condition: Cond,
    pub effects: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// Each of these values whose condition holds.
    Among(Vec<(i16, Cond)>),
    /// Each face that some die in play shows.
    Die,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// One of the player's pieces goes along the legs, or with no legs straight, to another place, among the landings.
    /// Tests, distances and the landings may use `From`, `Piece` and the direction being tried.
    Go { pieces: Selection, legs: Vec<Leg>, landings: Set },
    /// A new piece arrives on one of the places, as if it landed there.
    Put { kind: KindId, places: Set },
    /// The piece on one of the places is captured. That place is both `To` and `Victim`.
    Take(Set),
    /// One of the places is named, as `To`.
    Point(Set),
    /// Only the choices are made.
    Plain,
}

/// A straight part of a path. The last leg ends one step after its tests, on the landing; any other leg ends on the
/// place of its last test, which is never an `Over`.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub ways: Vec<DirectionId>,
    /// Exactly this many steps, landing included; none if it is below 1. Only a last leg has it, and its tests are then
    /// one `Over` or nothing, which lets it pass anything.
    pub distance: Option<Num>,
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// Any number of places in the set, or none.
    Over(Set),
    /// One place in the set.
    Via(Set),
    /// One occupied place in the set, which is the `Victim`. A piece on the landing is then simply removed.
    Take(Set),
}

/// A `becomes` rule: a `Go` move of one of the kinds to one of the places is offered once for each new kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Promotion {
    pub entry: EntryId,
    /// One bit for each kind.
    pub kinds: u32,
    pub places: Set,
    pub into: Vec<KindId>,
}
