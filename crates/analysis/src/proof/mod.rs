//! Proves from the rules alone that one of them can never come into play.
//!
//! This is abstract interpretation. The game is played on *worlds*, each of which stands for many positions: where each
//! piece may stand, how many there may be, and what each counter may hold. Turn follows turn until no world grows, and
//! the worlds then cover every position that can arise, along with many that cannot. So a rule that comes into play in
//! no world never does in a game, while one that does may or may not.
//!
//! Every step must keep all the real positions: where something is unknown, anything goes. If the work runs out, nothing
//! is proved.

mod assume;
mod bounds;
mod cards;
mod causes;
mod doubles;
mod endings;
mod imagined;
mod log;
mod moves;
mod paths;
mod pieces;
mod places;
mod probes;
mod range;
mod reckon;
mod shares;
mod steps;
mod stock;
#[cfg(test)]
mod tests;
mod trips;
mod turns;
mod twins;
mod world;

use std::collections::HashMap;
use std::rc::Rc;

use houserules_engine::Piece;
use houserules_rules::{Cond, DirectionId, EntryId, EntryKind, MoveId, Node, PlaceId, Places, PlayerId, Rules, Stmt};

pub(crate) use assume::parts;
pub(crate) use bounds::{Army, Region, Truth};
pub(crate) use causes::Idle;
pub(crate) use doubles::go_on_alike;
use log::Log;
use paths::Tried;
pub(crate) use paths::span;
pub(crate) use range::Range;
pub(crate) use reckon::Reckoner;
pub(crate) use stock::Stock;
pub(crate) use trips::move_alike;
pub(crate) use world::World;

/// The steps of reasoning that one game may take.
const MOST_WORK: usize = 6_000_000;

/// The parts that one player's rules may have. Larger expressions are slow even to compare with each other.
const MOST_PARTS: usize = 20_000;

/// What has been proved of a game under one setting of its options.
pub(crate) struct Proof {
    idle: Vec<Option<Idle>>,
    tells_apart: Vec<bool>,
    unmoved: Army,
}

impl Proof {
    /// `None` if the rules are too much work.
    pub fn of(rules: &Rules) -> Option<Self> {
        let mut prover = Prover::run(rules, Vec::new())?;
        twins::find(&mut prover);
        let is_rule =
            |id: EntryId| matches!(rules.entry(id).kind, EntryKind::Move | EntryKind::Rule | EntryKind::Ending);
        let idle = (0..rules.entries.len()).map(EntryId::new).map(|id| is_rule(id).then(|| prover.idle(id)).flatten());
        let (stock, world) = (&prover.stock, prover.anywhere.as_ref()?);
        let unmoved = world.pieces_on(stock, stock.pieces - prover.log.movers, stock.places);
        Some(Self { idle: idle.collect(), tells_apart: prover.log.tells_apart, unmoved })
    }

    /// Why a move, a rule or an ending can never make a difference, if that is so.
    pub fn idle(&self, entry: EntryId) -> Option<&Idle> {
        self.idle[entry.index()].as_ref()
    }

    /// Whether an ending holds for every player whenever it holds for one.
    pub fn holds_for_all(&self, ending: EntryId) -> bool {
        !self.tells_apart[ending.index()]
    }

    /// Whether a piece can be in the game, and no move can ever take it anywhere.
    pub fn stays_put(&self, piece: Piece) -> bool {
        self.unmoved.contains(piece)
    }
}

/// Whether two games have the very same rules, however those were written.
pub(crate) fn are_same(ours: &Rules, theirs: &Rules) -> bool {
    doubles::find(ours, theirs).is_some_and(|doubles| doubles.is_empty())
}

/// Whether two games are proved to play alike: they differ only in conditions, and those agree wherever they are asked.
pub(crate) fn play_alike(ours: &Rules, theirs: &Rules) -> bool {
    doubles::find(ours, theirs).is_some_and(|doubles| {
        let count = doubles.len();
        count == 0 || Prover::run(ours, doubles).is_some_and(|prover| prover.log.doubles.len() == count)
    })
}

struct Prover<'r> {
    stock: Stock<'r>,
    log: Log<'r>,
    /// The log is kept only once the worlds have stopped growing.
    is_recording: bool,
    /// The declaration whose steps are being taken.
    rule: Option<EntryId>,
    tried: Option<Tried>,
    /// The positions in which a player has declined to go on with the innermost loop.
    out_of_loop: Option<World<'r>>,
    /// The pieces that a move may capture although they were not attacked when their owner last moved.
    exposed: Army,
    /// The most times that a position can arise, and the most with which a game has gone on.
    most_repetitions: i64,
    repetitions_passed: i64,
    /// All the worlds at the steps that wait and at the ends of turns, together.
    anywhere: Option<World<'r>>,
    known_paths: HashMap<(PlayerId, MoveId, DirectionId), Paths>,
}

/// Each place that a move may start from, with those that it may then end on.
type Paths = Rc<[(PlaceId, Places)]>;

impl<'r> Prover<'r> {
    fn run(rules: &'r Rules, doubles: Vec<(&'r Cond, &'r Cond)>) -> Option<Self> {
        if is_too_large(rules) {
            return None;
        }
        let mut prover = Self {
            stock: Stock::new(rules),
            log: Log::new(rules, doubles),
            is_recording: true,
            rule: None,
            tried: None,
            out_of_loop: None,
            exposed: Army::NONE,
            most_repetitions: Range::ANY.high,
            repetitions_passed: 1,
            anywhere: None,
            known_paths: HashMap::new(),
        };
        prover.exposed = prover.unrecorded(Self::find_exposed);
        prover.survey();
        prover.survey_imagined();
        (!prover.is_spent()).then_some(prover)
    }

    fn is_spent(&self) -> bool {
        self.stock.work.get() > MOST_WORK
    }

    fn copy(&self, world: &World<'r>) -> World<'r> {
        self.stock.spend(8 + world.stands.len() + world.marks.len() + world.counters.len() / 2);
        world.clone()
    }

    fn unrecorded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_recording, false);
        let result = work(self);
        self.is_recording = outer;
        result
    }
}

pub(crate) fn is_too_large(rules: &Rules) -> bool {
    let mut parts = 0;
    rules.contains(|_| {
        parts += 1;
        parts > MOST_PARTS * rules.players.len()
    })
}

fn has_step(stmt: &Stmt, test: fn(&Stmt) -> bool) -> bool {
    Node::Stmt(stmt).contains(&mut |node| matches!(node, Node::Stmt(stmt) if test(stmt)))
}

fn waits(stmt: &Stmt) -> bool {
    has_step(stmt, |stmt| matches!(stmt, Stmt::Move { .. } | Stmt::Roll { .. } | Stmt::Keep { .. }))
}

fn moves_pieces(stmt: &Stmt) -> bool {
    has_step(stmt, |stmt| matches!(stmt, Stmt::Put { .. } | Stmt::Remove(_) | Stmt::Send(..) | Stmt::Become { .. }))
}
