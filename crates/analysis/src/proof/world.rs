//! What is known of all the positions that can arise at one point of the rules.

use std::rc::Rc;

use houserules_engine::{Game, Piece};
use houserules_rules::{Cond, DirectionId, LocalId, Num, Places, Set, Slot, limits};

use super::bounds::{Army, Contents, Region, Truth};
use super::range::Range;
use super::stock::Stock;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct World<'r> {
    /// For each piece, where it may stand, at any height in a column.
    pub stands: Vec<Places>,
    /// The places that may be empty.
    pub vacant: Places,
    /// How many there are of each piece, on and off the board.
    pub counts: Vec<Range>,
    /// The pieces that no move can capture, since their owner was not allowed to leave them attacked.
    pub safe: Army,
    pub counters: Vec<Range>,
    pub marks: Vec<Region>,
    /// What each mark may lie on. It says something only of marks that travel with a piece.
    pub bearers: Vec<Contents>,
    /// The marks that the move being made may have brought to its end, each with where else it may be.
    pub carried: Vec<(Slot, Places)>,
    pub dice: Dice,
    pub now: Now,
    pub last: Region,
    pub mover: Range,
    pub previous: Range,
    pub starter: Range,
    /// [`Range::NOBODY`] stands for the next seat.
    pub next: Range,
    pub begun: Truth,
    pub round_over: Truth,
    pub repetitions: Range,
    pub numbers: Vec<(LocalId, Range)>,
    pub regions: Vec<(LocalId, Region)>,
    pub facts: Vec<Fact<'r>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dice {
    pub count: Range,
    pub sum: Range,
    /// One bit for each face that may show.
    pub faces: u128,
}

/// One of the three places of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    From,
    To,
    Victim,
}

/// The move being judged or made, or else the latest of this turn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Now {
    pub rule: Range,
    pub piece: Range,
    pub choices: [Range; 2],
    /// `None` where it is not known.
    pub way: Option<DirectionId>,
    /// By [`Spot`], as are `contents`.
    pub places: [Region; 3],
    pub contents: [Contents; 3],
    pub victim_is_to: bool,
    pub paths: Option<super::Paths>,
}

/// Something that a condition has shown, which the other parts of a world cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fact<'r> {
    pub claim: Claim<'r>,
    /// It lasts until one of these pieces moves. With `None` it lasts until anything changes.
    pub about: Option<Army>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim<'r> {
    Holds(&'r Cond, bool),
    Within(&'r Num, Range),
    /// Whether the first may be less than, equal to and greater than the second.
    Order(&'r Num, &'r Num, [bool; 3]),
}

impl Spot {
    pub const ALL: [Self; 3] = [Self::From, Self::To, Self::Victim];

    /// The place of the move outside which a set has nothing.
    pub fn holding(set: &Set) -> Option<Self> {
        match set {
            Set::From => Some(Self::From),
            Set::To => Some(Self::To),
            Set::Victim => Some(Self::Victim),
            Set::Pieces(pieces) => Self::holding(&pieces.places),
            Set::Intersection(items) => items.iter().find_map(Self::holding),
            Set::Except(whole, _) => Self::holding(whole),
            _ => None,
        }
    }
}

impl Dice {
    pub const NONE: Self = Self { count: Range::ZERO, sum: Range::ZERO, faces: 0 };

    /// So many dice, each with any of these faces.
    pub fn thrown(count: Range, faces: u128) -> Self {
        let Some(one) = Self::face(faces) else { return Self::NONE };
        let sum = match count.single() {
            Some(count) => (0..count).fold(Range::ZERO, |sum, _| sum.plus(one)),
            None => Range::between(count.low * one.low, count.high * one.high),
        };
        Self { count, sum, faces }
    }

    pub fn face(faces: u128) -> Option<Range> {
        Range::of((0..=limits::HIGHEST_FACE.into()).filter(|face| faces >> face & 1 == 1))
    }

    pub fn bits(faces: &[u8]) -> u128 {
        faces.iter().fold(0, |bits, face| bits | 1 << face)
    }
}

impl Now {
    pub const NONE: Self = Self {
        rule: Range::NOBODY,
        piece: Range::NOBODY,
        choices: [Range::ZERO; 2],
        way: None,
        places: [Region::NONE; 3],
        contents: [Contents::ANY; 3],
        victim_is_to: false,
        paths: None,
    };

    /// Any move, or none.
    pub fn any(stock: &Stock) -> Self {
        let place = Region::new(stock.places, Places::NONE, 0, 1);
        Self { rule: Range::ANY, piece: Range::ANY, choices: [Range::ANY; 2], places: [place; 3], ..Self::NONE }
    }

    pub fn at(&self, spot: Spot) -> &Region {
        &self.places[spot as usize]
    }

    /// Keeps the moves that have this place, if any, among those allowed. `None` if there are no such moves.
    pub fn confine(&mut self, spot: Spot, allowed: Places, must_exist: bool) -> Option<()> {
        let Region { may, least, .. } = *self.at(spot);
        let least = least.max(must_exist.into());
        if least > 0 && (may & allowed).is_empty() {
            return None;
        }
        let region = Region::new(may & allowed, Places::NONE, least, 1);
        if std::mem::replace(&mut self.places[spot as usize], region) == region {
            return Some(());
        }
        if self.victim_is_to && spot != Spot::From {
            self.places[1..].fill(region);
        }
        self.follow_paths()
    }

    /// Keeps the starts and the ends that some path joins. `None` if there are none.
    pub fn follow_paths(&mut self) -> Option<()> {
        let Some(paths) = &self.paths else { return Some(()) };
        let (mut starts, mut ends) = (Places::NONE, Places::NONE);
        for &(from, reached) in paths.iter().filter(|(from, _)| self.at(Spot::From).may.contains(*from)) {
            let reached = reached & self.at(Spot::To).may;
            if !reached.is_empty() {
                starts.insert(from);
                ends = ends | reached;
            }
        }
        self.places[0] = Region::one_of(starts);
        self.places[1..if self.victim_is_to { 3 } else { 2 }].fill(Region::one_of(ends));
        (!starts.is_empty()).then_some(())
    }

    fn join(&mut self, other: &Self) {
        for spot in 0..Spot::ALL.len() {
            // What stands on a place that a move does not have is of no account.
            self.contents[spot] = match (self.places[spot].most, other.places[spot].most) {
                (0, 1..) => other.contents[spot],
                (1.., 0) => self.contents[spot],
                _ => self.contents[spot].or(other.contents[spot]),
            };
            self.places[spot] = self.places[spot].join(&other.places[spot]);
        }
        (self.rule, self.piece) = (self.rule.join(other.rule), self.piece.join(other.piece));
        self.choices = [0, 1].map(|index| self.choices[index].join(other.choices[index]));
        self.way = self.way.filter(|_| self.way == other.way);
        self.victim_is_to &= other.victim_is_to;
        self.paths.take_if(|paths| other.paths.as_ref().is_none_or(|others| !Rc::ptr_eq(paths, others)));
    }
}

impl<'r> World<'r> {
    /// No pieces, the first seat to move, and all memory at 0.
    pub fn bare(stock: &Stock) -> Self {
        let (rules, pieces) = (stock.rules, stock.sources.len());
        Self {
            stands: vec![Places::NONE; pieces],
            vacant: stock.places,
            counts: vec![Range::ZERO; pieces],
            safe: Army::NONE,
            counters: vec![Range::ZERO; rules.counter_slots()],
            marks: vec![Region::NONE; rules.mark_slots()],
            bearers: vec![Contents::ANY; rules.mark_slots()],
            carried: Vec::new(),
            dice: Dice::NONE,
            now: Now::NONE,
            last: Region::NONE,
            mover: Range::ZERO,
            previous: Range::between(0, rules.players.len() as i64 - 1),
            starter: Range::ZERO,
            next: Range::NOBODY,
            begun: Truth::No,
            round_over: Truth::Maybe,
            repetitions: Range::ANY.at_least(0),
            numbers: Vec::new(),
            regions: Vec::new(),
            facts: Vec::new(),
        }
    }

    /// Any pieces anywhere.
    pub fn anything(stock: &Stock) -> Self {
        Self { stands: vec![stock.places; stock.sources.len()], ..Self::bare(stock) }.loosened(stock)
    }

    /// The position of a game, as far as it is quick to read.
    pub fn of_game(stock: &Stock, game: &dyn Game) -> Self {
        let mut world = Self::bare(stock);
        for piece in stock.pieces.iter() {
            let places = game.places_of(piece);
            let piled: usize = (places - stock.single).iter().map(|place| game.count(place, piece)).sum();
            world.set_out(stock, piece, places, (piled + (places & stock.single).len()) as i64);
        }
        for (slot, value) in world.counters.iter_mut().enumerate() {
            *value = Range::exactly(game.counter(Slot::new(slot)).into());
        }
        for (slot, places) in world.marks.iter_mut().enumerate() {
            *places = Region::exactly(game.mark(Slot::new(slot)));
        }
        let dice = game.dice();
        let sum = Range::exactly(dice.iter().map(|&face| i64::from(face)).sum());
        world.dice = Dice { count: Range::exactly(dice.len() as i64), sum, faces: Dice::bits(&dice) };
        (world.starter, world.mover) = (world.previous, Range::exactly(game.mover().0.into()));
        world.now = Now::any(stock);
        world
    }

    pub fn set_out(&mut self, stock: &Stock, piece: Piece, places: Places, count: i64) {
        let index = stock.index(piece);
        self.stands[index] = self.stands[index] | places;
        self.counts[index] = self.counts[index].plus(Range::exactly(count));
        self.vacant = self.vacant - places;
    }

    /// Where any of these pieces may stand.
    pub fn places_of(&self, stock: &Stock, pieces: Army) -> Places {
        (pieces & stock.pieces).iter().fold(Places::NONE, |all, piece| all | self.stands[stock.index(piece)])
    }

    /// Those of the pieces that may stand on one of the places.
    pub fn pieces_on(&self, stock: &Stock, pieces: Army, places: Places) -> Army {
        (pieces & stock.pieces).filter(|piece| !(self.stands[stock.index(piece)] & places).is_empty())
    }

    /// Drops the facts that may not outlast a change to memory, or to the move, or to these pieces.
    pub fn disturb(&mut self, pieces: Army) {
        self.facts.retain(|fact| fact.about.is_some_and(|about| (about & pieces).is_empty()));
        if !pieces.is_empty() {
            self.safe = Army::NONE;
        }
    }

    pub fn join(&mut self, other: &Self) {
        fn each<T>(ours: &mut [T], theirs: &[T], join: impl Fn(&T, &T) -> T) {
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours = join(ours, theirs));
        }
        fn locals<T>(ours: &mut Vec<(LocalId, T)>, theirs: &[(LocalId, T)], join: impl Fn(&T, &T) -> T) {
            ours.retain_mut(|(id, value)| {
                theirs.iter().find(|(other, _)| other == id).inspect(|(_, other)| *value = join(value, other)).is_some()
            });
        }
        each(&mut self.stands, &other.stands, |&ours, &theirs| ours | theirs);
        each(&mut self.counts, &other.counts, |ours, &theirs| ours.join(theirs));
        each(&mut self.counters, &other.counters, |ours, &theirs| ours.join(theirs));
        each(&mut self.marks, &other.marks, Region::join);
        each(&mut self.bearers, &other.bearers, |ours, &theirs| ours.or(theirs));
        self.carried.retain(|carried| other.carried.contains(carried));
        locals(&mut self.numbers, &other.numbers, |ours, &theirs| ours.join(theirs));
        locals(&mut self.regions, &other.regions, Region::join);
        (self.vacant, self.safe) = (self.vacant | other.vacant, self.safe & other.safe);
        let (ours, theirs) = (self.dice, other.dice);
        self.dice = Dice {
            count: ours.count.join(theirs.count),
            sum: ours.sum.join(theirs.sum),
            faces: ours.faces | theirs.faces,
        };
        self.now.join(&other.now);
        self.last = self.last.join(&other.last);
        (self.mover, self.previous) = (self.mover.join(other.mover), self.previous.join(other.previous));
        (self.starter, self.next) = (self.starter.join(other.starter), self.next.join(other.next));
        (self.begun, self.round_over) = (self.begun.join(other.begun), self.round_over.join(other.round_over));
        self.repetitions = self.repetitions.join(other.repetitions);
        self.facts.retain_mut(|fact| {
            let joined = other.facts.iter().find_map(|other| match (fact.claim, other.claim) {
                (Claim::Within(num, ours), Claim::Within(other, theirs)) if num == other => {
                    Some(Claim::Within(num, ours.join(theirs)))
                }
                (ours, theirs) => (ours == theirs).then_some(ours),
            });
            joined.inspect(|&claim| fact.claim = claim).is_some()
        });
    }

    /// Takes in a newer world, and tells whether that changed anything. With `leaps`, what grows goes far at once.
    pub fn grow(&mut self, stock: &Stock, newer: &Self, leaps: bool) -> bool {
        let old = self.clone();
        self.join(newer);
        if leaps {
            for (slot, value) in self.counters.iter_mut().enumerate() {
                *value = old.counters[slot].widen(*value, &stock.stops[slot]);
            }
            for (count, old) in self.counts.iter_mut().zip(&old.counts) {
                *count = old.widen(*count, &[0]);
            }
            for (mark, old) in self.marks.iter_mut().zip(&old.marks).filter(|(mark, old)| mark.most > old.most) {
                *mark = Region::new(mark.may, mark.must, mark.least.min(old.least), usize::MAX);
            }
            self.dice.count = old.dice.count.widen(self.dice.count, &[0, limits::DICE as i64]);
            self.dice.sum = old.dice.sum.widen(self.dice.sum, &[0]);
            self.numbers.retain(|local| old.numbers.contains(local));
            self.facts.retain(|fact| old.facts.contains(fact));
        }
        *self != old
    }

    /// Keeps only where the pieces may stand. It covers the positions that rules imagine, as well as the real ones.
    pub fn loosened(&self, stock: &Stock) -> Self {
        let (bare, rules) = (Self::bare(stock), stock.rules);
        let bounds = |slot| stock.bounds(Slot::new(slot));
        Self {
            stands: self.stands.clone(),
            counts: vec![Range::ANY.at_least(0); self.counts.len()],
            counters: (0..self.counters.len()).map(bounds).map(|(low, high)| Range::between(low, high)).collect(),
            marks: vec![Region::among(stock.places); self.marks.len()],
            dice: Dice::thrown(Range::between(0, limits::DICE as i64), Dice::bits(&rules.faces)),
            now: Now::any(stock),
            last: Region::new(stock.places, Places::NONE, 0, 1),
            mover: bare.previous,
            starter: bare.previous,
            next: bare.previous.join(Range::NOBODY),
            begun: Truth::Maybe,
            ..bare
        }
    }
}

/// Adds the positions of one world, if there is one, to those of another.
pub(super) fn gather<'r>(all: &mut Option<World<'r>>, more: Option<World<'r>>) {
    match (all.as_mut(), more) {
        (Some(all), Some(more)) => all.join(&more),
        (None, more) => *all = more,
        (Some(_), None) => {}
    }
}
