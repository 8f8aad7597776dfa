//! Finds the candidates of an offer from tables: the moves that have passed every test but those made one by one.
//!
//! Both engines draw their random moves from these, in this order, so that one seed gives the same game on both.

use std::hint::cold_path;

use houserules_rules::{Cond, DirectionId, Form, KindId, Leg, PlaceId, Set, Test, limits};

use super::{OfferCode, Offered, Shape};
use crate::Move;
use crate::bits::Bits;
use crate::cpu::Cpu;
use crate::machine::layout::{NOWHERE, OCCUPIED, Register};
use crate::machine::lower::{CondCode, Lowering, SetCode, Window};
use crate::machine::tables::{self, Cross, Geometry, Headings, Promotions, Stride, Table};
use crate::machine::{Code, State};
use crate::plan::{Capture, Plan, Reads, Sieve};

/// Candidates that differ only in where they end, and in what follows from that.
#[derive(Clone, Copy)]
pub struct Lot<B> {
    pub targets: B,
    /// How many candidates there are in this lot and those before it.
    pub total: u32,
    /// An index into the sources.
    pub source: u16,
    /// If all pieces move at once, by how much one step makes the number of a place grow, modulo the width.
    pub(super) from: PlaceId,
    pub(super) rest: Details,
}

#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Details {
    victim: PlaceId,
    way: DirectionId,
    becomes: KindId,
    choices: [i16; 2],
}

const NO_DETAILS: Details =
    Details { victim: Move::NO_PLACE, way: Move::NO_WAY, becomes: Move::NO_KIND, choices: [0; 2] };

/// Takes each lot that is found, and answers whether that is enough.
type Sink<'s, B> = dyn FnMut(&mut State<B>, Lot<B>) -> bool + 's;

#[repr(u8)]
enum Reach<B> {
    /// These three move all pieces at once.
    Steps(Vec<Stride<B>>),
    DoubleSteps(Vec<Stride<B>>),
    Jumps(Vec<Stride<B>>, SetCode<B>),
    Leaps(Table<B>),
    Slides(Table<Cross<B>>),
    Other(Geometry<B>),
    Flights(Flights<B>),
    /// No piece leaves a place.
    Named,
    Menu,
    /// The pattern's own search.
    Search,
}

/// Jumps that may pass empty places before the victim, and behind it.
struct Flights<B> {
    ways: Vec<DirectionId>,
    prey: SetCode<B>,
    approaches: bool,
    overshoots: bool,
}

/// Some or all of the candidates of one part of an offer.
pub struct Source<B> {
    /// There are none while this register holds just these places.
    idle: (Register, B),
    movers: Window<B>,
    /// What else must hold, and where else a move must start.
    filter: Option<(CondCode<B>, SetCode<B>)>,
    ends: SetCode<B>,
    reach: Reach<B>,
    promotions: Promotions<B>,
    headings: Headings,
    /// Where landing on a piece captures it.
    captures: B,
    blank: Move,
    pub pattern: u16,
    /// An index into the moves of the offer.
    pub part: u16,
    /// Whether no candidate is forbidden, or is given by an earlier rule too.
    pub is_sure: bool,
    pub work: usize,
}

impl<B: Bits> Code<B> {
    #[inline(never)]
    pub(in crate::machine) fn sources(&self, offer: &OfferCode<B>) -> Vec<Source<B>> {
        let (mut lowering, mut sources) = (self.lowering(), Vec::new());
        for (offered, part) in offer.moves.iter().zip(0..) {
            let (index, known) = (usize::from(offered.pattern), sources.len());
            let entry = self.rules.moves[self.plans[index].id.index()].entry;
            let parts = lowering.within(Some(entry), Some(index), |lowering| {
                let mut builder = Builder { code: self, lowering, offer, offered, part };
                builder.tabled().unwrap_or_else(|| vec![builder.searched()])
            });
            sources.extend(parts);
            // Code for which there was no room must not run, and a lot has room for only so many sources.
            if lowering.room == 0 || sources.len() + offer.moves.len() > usize::from(u16::MAX) {
                sources.truncate(known);
                sources.push(Source::searching(self, offered, part));
            }
        }
        sources
    }
}

struct Builder<'b, 'c, B> {
    code: &'c Code<B>,
    lowering: &'b mut Lowering<'c, B>,
    offer: &'b OfferCode<B>,
    offered: &'b Offered<B>,
    part: u16,
}

impl<'c, B: Bits> Builder<'_, 'c, B> {
    fn plan(&self) -> &'c Plan {
        &self.code.plans[usize::from(self.offered.pattern)]
    }

    fn searched(&mut self) -> Source<B> {
        let mut source = Source::searching(self.code, self.offered, self.part);
        if let Form::Go { landings, .. } = &self.plan().rule.form
            && let Some(slot) = tables::needed_mark(self.plan())
        {
            source.idle = (self.code.layout.mark(slot), B::NONE);
            if !Reads::set(landings).any(Reads::MOVE | Reads::CAN | Reads::RISK) {
                source.ends = self.lowering.set(landings);
            }
        }
        source
    }

    fn tabled(&mut self) -> Option<Vec<Source<B>>> {
        let (code, plan, index) = (self.code, self.plan(), usize::from(self.offered.pattern));
        let mut sieve = Sieve::of_legal_moves(&code.rules, plan);
        let more = Sieve::of(&code.rules, plan, &plan.facts.cond(&self.offer.condition));
        sieve.gates.extend(more.gates);
        for (sets, more) in [(&mut sieve.from, more.from), (&mut sieve.to, more.to), (&mut sieve.victim, more.victim)] {
            sets.extend(more);
        }
        let landings = match &plan.rule.form {
            _ if !plan.rule.choices.is_empty() => return None,
            Form::Plain => return None,
            Form::Go { landings, .. } => landings,
            Form::Put { places, .. } | Form::Take(places) | Form::Point(places) => {
                let mut source = self.source(&sieve, places, Reach::Named);
                if plan.capture == Capture::Taking {
                    source.ends = source.ends.and(SetCode::register(OCCUPIED));
                }
                return Some(vec![source]);
            }
        };
        code.patterns[index].only_movers?;
        let promotions = code.tables().promotions[index].as_ref()?;
        let Some(movement) = &code.tables().movements[index] else {
            let reach = self.jumps(&sieve, promotions).filter(|_| !Reads::set(landings).any(Reads::MOVE))?;
            return Some(vec![Source { promotions: promotions.clone(), ..self.source(&sieve, landings, reach) }]);
        };
        let mut source = |reach, headings| Source {
            promotions: promotions.clone(),
            headings,
            ..self.source(&sieve, &movement.landings, reach)
        };
        if let Some(strides) = &movement.shifts {
            let reach = if strides.iter().all(|stride| stride.steps == 1) { Reach::Steps } else { Reach::DoubleSteps };
            return Some(vec![source(reach(strides.clone()), Headings::default())]);
        }
        let parts = movement.parts.iter().map(|part| {
            let reach = match part.geometry.clone() {
                Geometry::Leap(table) => Reach::Leaps(table),
                Geometry::Slide(table) => Reach::Slides(table),
                other => Reach::Other(other),
            };
            source(reach, part.headings.clone())
        });
        Some(parts.collect())
    }

    fn jumps(&mut self, sieve: &Sieve, promotions: &Promotions<B>) -> Option<Reach<B>> {
        let code = self.code;
        let [Leg { ways, distance: None, tests }] = self.plan().legs() else { return None };
        let at = tests.iter().position(|test| matches!(test, Test::Take(_)))?;
        let (before, [Test::Take(taken), behind @ ..]) = tests.split_at(at) else { return None };
        let passes_empty = |tests: &[Test]| match tests {
            [] => Some(false),
            [Test::Over(Set::Empty)] => Some(true),
            _ => None,
        };
        let (approaches, overshoots) = (passes_empty(before)?, passes_empty(behind)?);
        (!Reads::set(taken).any(Reads::MOVE)).then_some(())?;
        let stride = |&way: &DirectionId| Some(Stride { way, shift: code.layout.ways[way.index()].shift?, steps: 2 });
        let strides = ways.iter().map(stride).collect::<Option<_>>()?;
        let prey = self.lowering.all_of(&[std::slice::from_ref(taken), &sieve.victim].concat());
        Some(match approaches || overshoots || promotions.depend_on_origin() {
            true => Reach::Flights(Flights { ways: ways.clone(), prey, approaches, overshoots }),
            false => Reach::Jumps(strides, prey),
        })
    }

    fn source(&mut self, sieve: &Sieve, landings: &Set, reach: Reach<B>) -> Source<B> {
        let (plan, lowering) = (self.plan(), &mut *self.lowering);
        let mut source = Source::searching(self.code, self.offered, self.part);
        let (gate, starts) = (lowering.cond(&Cond::And(sieve.gates.clone())), lowering.all_of(&sieve.from));
        match (gate.as_fixed(), starts.as_fixed()) {
            (Some(true), Some(starts)) => source.movers.mask &= starts,
            _ => source.filter = Some((gate, starts)),
        }
        source.idle = tables::needed_mark(plan).map_or(source.idle, |slot| (self.code.layout.mark(slot), B::NONE));
        let ends = lowering.all_of(&[&sieve.to[..], std::slice::from_ref(landings)].concat());
        Source { ends, reach, ..source }
    }
}

impl<B: Bits> Source<B> {
    fn searching(code: &Code<B>, offered: &Offered<B>, part: u16) -> Self {
        let pattern = &code.patterns[usize::from(offered.pattern)];
        let movers = pattern.only_movers.unwrap_or(Window { register: NOWHERE, flip: B::ALL, mask: B::ALL });
        let lands_on_pieces = matches!(pattern.capture, Capture::Maybe | Capture::Landing);
        let is_judged = offered.sieve.iter().chain([&pattern.legal]).any(|sieve| !sieve.rest.is_empty());
        Self {
            idle: (movers.register, movers.flip),
            movers,
            filter: None,
            ends: SetCode::fixed(B::ALL),
            reach: if let Shape::Menu(_) = pattern.shape { Reach::Menu } else { Reach::Search },
            promotions: Promotions::NONE,
            headings: Headings::default(),
            captures: if lands_on_pieces { !code.layout.shared } else { B::NONE },
            blank: pattern.blank,
            pattern: offered.pattern,
            part,
            is_sure: !is_judged && pattern.twins.is_empty(),
            work: pattern.work,
        }
    }

    /// The candidate of a lot that ends on this place.
    #[inline(always)]
    pub fn complete(&self, code: &Code<B>, state: &State<B>, lot: &Lot<B>, to: PlaceId) -> Move {
        let Details { victim, way, becomes, choices } = lot.rest;
        let mut made = Move { from: lot.from, to, victim, way, becomes, choices, ..self.blank };
        let back = |steps: u16| PlaceId(to.0.wrapping_sub(lot.from.0 * steps) % B::WIDTH as u16);
        match self.reach {
            Reach::Steps(_) => made.from = back(1),
            Reach::DoubleSteps(_) => made.from = back(2),
            Reach::Jumps(..) => (made.from, made.victim) = (back(2), back(1)),
            Reach::Leaps(_) | Reach::Slides(_) | Reach::Other(_) => {
                made.way = self.headings.get::<B>(lot.from, to).unwrap_or(Move::NO_WAY);
            }
            Reach::Flights(_) => {}
            Reach::Named if self.blank.piece != Move::NO_KIND => {}
            Reach::Named | Reach::Menu | Reach::Search => {
                let shared = Move { to: Move::NO_PLACE, ..made };
                return code.complete_with(state, &code.patterns[usize::from(self.pattern)], shared, to);
            }
        }
        if (state.set(OCCUPIED) & self.captures).has(to) {
            made.victim = to;
        }
        made
    }

    /// Gives the sink each lot, until it has enough. Then it is true. A lot may have no targets.
    #[inline(always)]
    pub fn each_lot(
        &self,
        (cpu, code, offer): (impl Cpu, &Code<B>, &OfferCode<B>),
        state: &mut State<B>,
        source: u16,
        from: B,
        sink: &mut impl FnMut(&mut State<B>, Lot<B>) -> bool,
    ) -> bool {
        if state.set(self.idle.0) == self.idle.1 {
            return false;
        }
        let mut movers = self.movers.get(state) & from;
        if let Some((gate, starts)) = &self.filter {
            if !movers.any() || !gate.holds(code, state) {
                return false;
            }
            movers &= starts.get(code, state);
        }
        if !movers.any() {
            return false;
        }
        let (ends, occupied) = (self.ends.get(code, state), state.set(OCCUPIED));
        let lot = |from, targets| Lot { targets, total: 0, source, from, rest: NO_DETAILS };
        let strided = |stride: &Stride<B>, targets| Lot {
            rest: Details { way: stride.way, ..NO_DETAILS },
            ..lot(PlaceId(stride.shift.by as u16), targets)
        };
        macro_rules! emit {
            ($lot:expr) => {
                let lot: Lot<B> = $lot;
                if (lot.targets & self.promotions.zone).any() {
                    cold_path();
                    if self.promote(state, lot, sink) {
                        return true;
                    }
                } else if sink(state, lot) {
                    return true;
                }
            };
        }
        match &self.reach {
            Reach::Steps(strides) => {
                for stride in strides {
                    emit!(strided(stride, stride.shift.apply(movers) & ends));
                }
            }
            Reach::DoubleSteps(strides) => {
                for stride in strides {
                    let halfway = stride.shift.apply(movers) & !occupied;
                    emit!(strided(stride, stride.shift.apply(halfway) & ends));
                }
            }
            Reach::Jumps(strides, prey) => {
                let prey = prey.get(code, state) & occupied;
                for stride in strides {
                    let targets = stride.shift.apply(stride.shift.apply(movers) & prey) & ends;
                    if targets.any() {
                        emit!(strided(stride, targets));
                    }
                }
            }
            Reach::Leaps(table) => {
                for from in movers.places() {
                    emit!(lot(from, *table.at(from) & ends));
                }
            }
            Reach::Slides(table) => {
                for from in movers.places() {
                    emit!(lot(from, table.at(from).slide_on(cpu, occupied) & ends));
                }
            }
            Reach::Other(geometry) => {
                for from in movers.places() {
                    emit!(lot(from, geometry.targets(cpu, from, occupied) & ends));
                }
            }
            Reach::Named => return sink(state, lot(Move::NO_PLACE, ends)),
            Reach::Menu => {
                let (pattern, narrowing) = code.narrowing(&offer.moves[usize::from(self.part)], from);
                let targets = code.named(state, pattern, &narrowing);
                return sink(state, lot(Move::NO_PLACE, targets));
            }
            Reach::Flights(flights) => return self.fly(code, state, flights, movers, lot(Move::NO_PLACE, ends), sink),
            Reach::Search => return ends.any() && self.search(code, state, offer, from, source, sink),
        }
        false
    }

    #[inline(never)]
    fn promote(&self, state: &mut State<B>, lot: Lot<B>, sink: &mut Sink<B>) -> bool {
        self.promotions.split(lot.from, lot.targets, |becomes, targets| {
            sink(state, Lot { targets, rest: Details { becomes, ..lot.rest }, ..lot })
        })
    }

    /// The targets of `open` are all the places on which a jump may end.
    #[inline(never)]
    fn fly(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        flights: &Flights<B>,
        movers: B,
        open: Lot<B>,
        sink: &mut Sink<B>,
    ) -> bool {
        let (occupied, board) = (state.set(OCCUPIED), code.layout.on_board);
        let prey = flights.prey.get(code, state) & occupied;
        let clear = |passes: bool| if passes { board & !occupied } else { B::NONE };
        let (before, behind) = (clear(flights.approaches), clear(flights.overshoots));
        flights.ways.iter().any(|&id| {
            let way = &code.layout.ways[id.index()];
            movers.places().any(|from| {
                let victim = (way.rays()[from.index()] & prey).any().then(|| (way.slide(from, before) & prey).first());
                victim.filter(|&victim| victim != Move::NO_PLACE).is_some_and(|victim| {
                    let (targets, rest) =
                        (way.slide(victim, behind) & open.targets, Details { victim, way: id, ..NO_DETAILS });
                    self.promote(state, Lot { targets, from, rest, ..open }, sink)
                })
            })
        })
    }

    #[inline(never)]
    fn search(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        from: B,
        source: u16,
        sink: &mut Sink<B>,
    ) -> bool {
        let (pattern, narrowing) = code.narrowing(&offer.moves[usize::from(self.part)], from);
        let mut found = 0;
        code.search(state, pattern, &narrowing, true, &mut |state, batch| {
            let Move { from, victim, way, becomes, choices, .. } = batch.shared;
            let rest = Details { victim, way, becomes, choices };
            found += batch.targets.count() as usize;
            sink(state, Lot { targets: batch.targets, total: 0, source, from, rest }) || found > limits::ACTIONS
        })
    }
}
