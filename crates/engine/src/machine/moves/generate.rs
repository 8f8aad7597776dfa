//! Finds the moves of a pattern, many at a time.

use houserules_rules::{DirectionId, PlaceId};

use super::{LegCode, Pattern, Shape, SieveCode, TestCode};
use crate::Move;
use crate::bits::Bits;
use crate::machine::layout::{FROM, OCCUPIED};
use crate::machine::{Code, State};
use crate::plan::{Capture, Reads};

/// Moves that differ only in where they end, and in what follows from that.
#[derive(Clone, Copy, Debug)]
pub struct Batch<B> {
    pub shared: Move,
    pub pattern: u16,
    /// One place for each move.
    pub targets: B,
}

/// Takes each batch that is found, and answers whether that is enough.
pub type Sink<'s, B> = dyn FnMut(&mut State<B>, Batch<B>) -> bool + 's;

/// Which moves are wanted.
#[derive(Clone, Copy)]
pub struct Narrowing<'c, B> {
    /// Their gates and sets apply. The rest is for the caller to judge.
    pub sieves: [Option<&'c SieveCode<B>>; 2],
    pub from: B,
    pub to: B,
}

struct Search<'c, 's, B> {
    code: &'c Code<B>,
    pattern: &'c Pattern<B>,
    sink: &'s mut Sink<'s, B>,
    /// The move as far as it is known.
    shared: Move,
    to: B,
    victims: B,
    /// Where the piece in hand has been found to go, or may not.
    seen: B,
    /// Whether a piece that slides may give one batch for all its directions.
    whole_pieces: bool,
}

impl<B: Bits> Code<B> {
    /// One move of a batch.
    #[inline(always)]
    pub fn complete(&self, state: &State<B>, batch: &Batch<B>, to: PlaceId) -> Move {
        self.complete_with(state, &self.patterns[usize::from(batch.pattern)], batch.shared, to)
    }

    #[inline(always)]
    pub(super) fn complete_with(&self, state: &State<B>, pattern: &Pattern<B>, shared: Move, to: PlaceId) -> Move {
        let mut made = Move { to, ..shared };
        match &pattern.shape {
            Shape::Plain => return shared,
            Shape::Menu(values) => return Move { choices: [values[to.index()], 0], ..shared },
            Shape::Slides { ways, .. } if made.way == Move::NO_WAY => {
                let leads = |way: &&DirectionId| self.layout.ways[way.index()].rays()[made.from.index()].has(to);
                made.way = ways.iter().find(leads).copied().unwrap_or(Move::NO_WAY);
            }
            Shape::Leaps { shifts: Some(_), .. } => {
                let by = self.layout.ways[made.way.index()].shift.map_or(0, |shift| shift.by as usize);
                made.from = PlaceId::new((to.index() + B::WIDTH - by) % B::WIDTH);
            }
            Shape::Leaps { ways, .. } => {
                let leads = |way: &&DirectionId| self.layout.ways[way.index()].next(made.from) == to;
                made.way = ways.iter().find(leads).copied().unwrap_or(Move::NO_WAY);
            }
            _ => {}
        }
        let lands_on_piece = (state.set(OCCUPIED) & !self.layout.shared).has(to);
        let takes = pattern.capture == Capture::Taking;
        if takes && made.victim == Move::NO_PLACE || !takes && pattern.capture != Capture::Never && lands_on_piece {
            made.victim = to;
        }
        made
    }

    /// True if the sink had enough.
    #[inline]
    pub fn generate<'s>(
        &self,
        state: &mut State<B>,
        pattern: &Pattern<B>,
        narrowing: &Narrowing<B>,
        sink: &'s mut Sink<'s, B>,
    ) -> bool {
        self.search(state, pattern, narrowing, false, sink)
    }

    /// The places that the sieves leave to start from, to end on and to take. `None` if a gate is shut.
    #[inline(always)]
    fn sift(&self, state: &mut State<B>, narrowing: &Narrowing<B>) -> Option<[B; 3]> {
        let [first, second] = narrowing.sieves;
        let places = if let Some(first) = first { first.places(self, state)? } else { [B::ALL; 3] };
        let Some(second) = second else { return Some(places) };
        second.places(self, state).map(|more| std::array::from_fn(|index| places[index] & more[index]))
    }

    /// The targets of a pattern in which no piece leaves a place, once its choices are made.
    #[inline(always)]
    pub(super) fn named(&self, state: &mut State<B>, pattern: &Pattern<B>, narrowing: &Narrowing<B>) -> B {
        let Some([_, to, _]) = self.sift(state, narrowing) else { return B::NONE };
        let wanted = match pattern.shape {
            Shape::Named if pattern.capture == Capture::Taking => narrowing.to & state.set(OCCUPIED),
            Shape::Named => narrowing.to,
            _ => B::ALL,
        };
        to & wanted & pattern.landings.get(self, state)
    }

    /// With `whole_pieces` the batches are fewer, and each of their moves takes longer to complete.
    #[inline(always)]
    pub(super) fn search<'s>(
        &self,
        state: &mut State<B>,
        pattern: &Pattern<B>,
        narrowing: &Narrowing<B>,
        whole_pieces: bool,
        sink: &'s mut Sink<'s, B>,
    ) -> bool {
        if !state.spend(pattern.work, None) {
            return true;
        }
        pattern.only_movers.is_none_or(|movers| (movers.get(state) & narrowing.from).any())
            && self.search_on(state, pattern, narrowing, whole_pieces, sink)
    }

    /// The rest of [`Self::search`], which is apart so that only the test for movers is inlined into each caller.
    #[inline(never)]
    fn search_on<'s>(
        &self,
        state: &mut State<B>,
        pattern: &Pattern<B>,
        narrowing: &Narrowing<B>,
        whole_pieces: bool,
        sink: &'s mut Sink<'s, B>,
    ) -> bool {
        let (shared, to, victims, seen) = (pattern.blank, B::ALL, B::ALL, B::NONE);
        let mut search = Search { code: self, pattern, sink, shared, to, victims, seen, whole_pieces };
        if pattern.is_one_batch || pattern.choices.is_empty() && !pattern.reads.any(Reads::PATH) {
            return search.chosen(state, narrowing);
        }
        let outer = state.head.now;
        let enough = search.choose(state, narrowing, 0);
        state.focus(outer);
        enough
    }
}

impl<B: Bits> Search<'_, '_, B> {
    fn choose(&mut self, state: &mut State<B>, narrowing: &Narrowing<B>, index: usize) -> bool {
        let Some(choice) = self.pattern.choices.get(index) else { return self.chosen(state, narrowing) };
        let (code, entry) = (self.code, self.code.rules.moves[self.shared.rule.index()].entry);
        let mut with = |state: &mut State<B>, value: i16, holds: &dyn Fn(&mut State<B>) -> bool| {
            self.shared.choices[index] = value;
            state.head.now.choices = self.shared.choices;
            !state.spend(self.pattern.work, Some(entry)) || holds(state) && self.choose(state, narrowing, index + 1)
        };
        match choice {
            Some(values) => values.iter().any(|(value, cond)| with(state, *value, &|state| cond.holds(code, state))),
            None => {
                let faces = state.faces().fold(0, |faces, (face, _)| faces | 1u128 << face);
                faces.places().any(|face| with(state, face.0 as i16, &|_| true))
            }
        }
    }

    #[inline]
    fn chosen(&mut self, state: &mut State<B>, narrowing: &Narrowing<B>) -> bool {
        let (code, pattern) = (self.code, self.pattern);
        if !pattern.is_go() {
            let targets = code.named(state, pattern, narrowing);
            return self.emit(state, targets);
        }
        let movers = pattern.movers.get(code, state) & narrowing.from;
        if !movers.any() {
            return false;
        }
        let Some([from, to, victims]) = code.sift(state, narrowing) else { return false };
        let movers = movers & from;
        (self.to, self.victims) = (narrowing.to & to, victims);
        let per_piece = pattern.reads.any(Reads::FROM | Reads::WAY);
        if !per_piece {
            self.to &= pattern.landings.get(code, state);
        }
        let ways = &code.layout.ways;
        match &pattern.shape {
            Shape::Plain | Shape::Menu(_) | Shape::Named => false,
            Shape::Leaps { ways, shifts: Some(shifts), .. } => ways.iter().zip(shifts).any(|(&way, shift)| {
                self.shared.way = way;
                self.emit(state, shift.apply(movers) & self.to)
            }),
            Shape::Leaps { targets, .. } if !per_piece && pattern.promotions.is_empty() => {
                let (shared, landings, sink) = (self.shared, self.to, &mut *self.sink);
                let (index, work) = (pattern.index, pattern.work);
                movers.places().any(|from| {
                    state.work += work;
                    let targets = targets[from.index()] & landings;
                    targets.any() && sink(state, Batch { shared: Move { from, ..shared }, pattern: index, targets })
                })
            }
            Shape::Leaps { targets, .. } => movers.places().any(|from| {
                let landings = self.start(state, from, per_piece);
                self.emit(state, targets[from.index()] & landings)
            }),
            Shape::Straight => movers.places().any(|from| {
                let landings = self.start(state, from, per_piece);
                self.emit(state, landings & !B::one(from))
            }),
            Shape::Slides { ways: ids, clear } => {
                let clear = clear.get(code, state);
                movers.places().any(|from| {
                    self.start(state, from, false);
                    if self.whole_pieces && pattern.slides_apart {
                        let reach = ids.iter().fold(B::NONE, |all, way| all | ways[way.index()].slide(from, clear));
                        return self.emit(state, reach & self.to & !self.seen);
                    }
                    ids.iter().any(|&way| {
                        self.shared.way = way;
                        self.arrive(state, ways[way.index()].slide(from, clear) & self.to)
                    })
                })
            }
            Shape::Path(legs) => movers.places().any(|from| {
                let landings = self.start(state, from, per_piece && !pattern.reads.any(Reads::WAY));
                if pattern.reads.any(Reads::WAY) {
                    self.describe(state);
                }
                self.leg(state, legs, B::one(from), landings)
            }),
        }
    }

    /// Takes up a piece, and gives the places that it may end on as far as they are known.
    #[inline(always)]
    fn start(&mut self, state: &mut State<B>, from: PlaceId, asks_landings: bool) -> B {
        (self.shared.from, self.seen) = (from, B::one(from));
        state.work += self.pattern.work;
        if !asks_landings {
            return self.to;
        }
        self.describe(state);
        self.to & self.pattern.landings.get(self.code, state)
    }

    #[inline(always)]
    fn describe(&self, state: &mut State<B>) {
        (state.head.now.from, state.head.now.way) = (self.shared.from, Move::NO_WAY);
        *state.set_mut(FROM) = B::one(self.shared.from);
    }

    fn leg(&mut self, state: &mut State<B>, legs: &[LegCode<B>], at: B, landings: B) -> bool {
        legs[0].ways.iter().any(|&way| {
            self.shared.way = way;
            !state.spend(self.pattern.work, None) || self.tests(state, legs, 0, at, landings)
        })
    }

    /// Goes on along the first leg, from its test with this index.
    fn tests(&mut self, state: &mut State<B>, legs: &[LegCode<B>], first: usize, mut at: B, mut landings: B) -> bool {
        let (code, leg, id) = (self.code, &legs[0], self.shared.way);
        let way = &code.layout.ways[id.index()];
        if !way.step(at).any() && leg.tests.len() > first {
            return false;
        }
        if self.pattern.reads.any(Reads::WAY) {
            state.head.now.way = id;
        }
        if let Some(distance) = &leg.distance {
            let mut steps = distance.get(code, state);
            let clear = leg.tests.first().map_or(B::ALL, |(_, clear)| clear.get(code, state));
            while steps > 1 && at.any() && state.spend(1, None) {
                (at, steps) = (way.step(at) & clear, steps - 1);
            }
            if steps != 1 {
                return false;
            }
        } else {
            for (index, (test, set)) in leg.tests.iter().enumerate().skip(first) {
                let set = set.get(code, state);
                at = if *test == TestCode::Over { way.run(at, set) } else { way.step(at) & set };
                if *test == TestCode::Take {
                    return (at & self.victims & state.set(OCCUPIED)).places().any(|victim| {
                        state.work += self.pattern.work;
                        (self.shared.victim, self.shared.way) = (victim, id);
                        self.tests(state, legs, index + 1, B::one(victim), landings)
                    });
                }
                if !at.any() {
                    return false;
                }
            }
        }
        if legs.len() > 1 {
            return self.leg(state, &legs[1..], at, landings);
        }
        at = way.step(at) & landings;
        if at.any() && self.pattern.reads.any(Reads::WAY) {
            landings = self.pattern.landings.get(code, state);
        }
        self.arrive(state, at & landings)
    }

    /// Emits the moves that no other path has given.
    #[inline(always)]
    fn arrive(&mut self, state: &mut State<B>, targets: B) -> bool {
        let fresh = targets & !self.seen;
        if !self.pattern.way_matters && self.pattern.capture != Capture::Taking {
            self.seen |= fresh;
        }
        self.emit(state, fresh)
    }

    #[inline(always)]
    fn emit(&mut self, state: &mut State<B>, targets: B) -> bool {
        let batch = Batch { shared: self.shared, pattern: self.pattern.index, targets };
        targets.any()
            && if self.pattern.promotions.is_empty() { (self.sink)(state, batch) } else { self.promote(state, batch) }
    }

    fn promote(&mut self, state: &mut State<B>, batch: Batch<B>) -> bool {
        if !self.pattern.promotes_singly {
            return self.promote_alike(state, batch);
        }
        batch.targets.places().any(|to| {
            let outer = state.head.now;
            state.focus(self.code.complete(state, &batch, to));
            let enough = self.promote_alike(state, Batch { targets: B::one(to), ..batch });
            state.focus(outer);
            enough
        })
    }

    fn promote_alike(&mut self, state: &mut State<B>, mut batch: Batch<B>) -> bool {
        for (places, kinds) in &self.pattern.promotions {
            let targets = batch.targets & places.get(self.code, state);
            batch.targets ^= targets;
            let promoted = |&becomes| Batch { shared: Move { becomes, ..batch.shared }, targets, ..batch };
            if targets.any() && kinds.iter().map(promoted).any(|batch| (self.sink)(state, batch)) {
                return true;
            }
        }
        batch.targets.any() && (self.sink)(state, batch)
    }
}
