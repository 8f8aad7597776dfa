//! Finds the candidates of an offer from tables: the moves that have passed every test but those made one by one.
//!
//! Both engines draw their random moves from these, in this order, so that one seed gives the same game on both.

use std::hint::cold_path;

use houserules_rules::{DirectionId, PlaceId, limits};

use super::{Foresight, OfferCode};
use crate::Move;
use crate::bits::Bits;
use crate::cpu::Cpu;
use crate::machine::layout::{OCCUPIED, Register};
use crate::machine::lower::{CondCode, SetCode};
use crate::machine::tables::{Cross, Geometry, Headings, Promotions, Table};
use crate::machine::ways::Shift;
use crate::machine::{Code, State};

/// Takes candidates that differ only in where they end, and answers whether that is enough. `family` is an index
/// into [`Sources::families`].
pub(super) trait Sink<B> {
    /// There may be no targets. `from` does not matter if all pieces move at once.
    fn take(&mut self, state: &mut State<B>, family: u16, from: PlaceId, targets: B) -> bool;

    /// For candidates that share more than their family and their start.
    fn take_alike(&mut self, state: &mut State<B>, family: u16, shared: &Move, targets: B) -> bool;
}

/// The sources of each sort stand together, so that the loop over them decides nothing.
pub struct Sources<B> {
    pub(super) squads: Vec<Squad<B>>,
    pub(super) leapers: Vec<(Movers<B>, Table<B>, u16)>,
    pub(super) sliders: Vec<(Movers<B>, Table<Cross<B>>, u16)>,
    /// No piece leaves a place.
    pub(super) named: Vec<(Option<CondCode<B>>, SetCode<B>, u16)>,
    pub(super) others: Vec<Other<B>>,
    pub(super) families: Vec<Family<B>>,
    /// Of going through them all.
    pub(super) work: usize,
}

/// Some pieces, and where they may land.
pub(super) struct Movers<B> {
    pub register: Register,
    pub from: B,
    /// What else must hold, and where else a move must start.
    pub filter: Option<Box<(CondCode<B>, SetCode<B>)>>,
    pub ends: SetCode<B>,
}

/// Pieces that all take one or two steps at once.
pub(super) struct Squad<B> {
    pub movers: Movers<B>,
    /// With two steps, where the first must end.
    pub via: Option<SetCode<B>>,
    /// Each with its family. The sources of its shift are just the places from which all its steps can be made.
    pub lanes: Vec<(Shift<B>, u16)>,
}

pub(super) struct Other<B> {
    /// It has no candidate while this register holds just these places.
    pub idle: (Register, B),
    pub reach: Reach<B>,
    pub family: u16,
}

pub(super) enum Reach<B> {
    Table(Movers<B>, Geometry<B>, Promotions<B>),
    Flights(Movers<B>, Flights<B>, Promotions<B>),
    /// The indices into [`Family::menu`] that may be chosen, as if they were places.
    Menu(SetCode<B>),
    /// The pattern's own search. It may come with its few landings, and the places from which each can be reached.
    Search(Option<(SetCode<B>, Table<B>)>),
}

/// Jumps that may pass empty places before the victim, and behind it.
pub(super) struct Flights<B> {
    pub ways: Vec<DirectionId>,
    pub prey: SetCode<B>,
    pub approaches: bool,
    pub overshoots: bool,
}

/// Candidates of one part of an offer that are filled in alike, from where they start and end.
pub(super) struct Family<B> {
    pub blank: Move,
    /// If all pieces move at once, by how much a move makes the number of a place grow, modulo the width. Else 0.
    pub stride: u16,
    /// The same from the victim of a jump to the landing.
    pub overshoot: u16,
    pub headings: Headings,
    /// Where landing on a piece captures it.
    pub captures: B,
    /// For moves that are nothing but a choice, the value that each target stands for.
    pub menu: Vec<i16>,
    /// Whether the pattern fills in its moves itself.
    pub is_searched: bool,
    pub pattern: u16,
    /// An index into the moves of the offer.
    pub part: u16,
    pub trial: Trial<B>,
}

/// What a candidate has still to pass.
pub(super) enum Trial<B> {
    None,
    /// One clause, which this mostly decides.
    Foreseen(Foresight<B>),
    Full,
}

impl<B: Bits> Family<B> {
    /// Fills in a candidate that [`Sink::take`] was given.
    #[inline(always)]
    pub fn fill(&self, state: &State<B>, from: PlaceId, to: PlaceId, made: &mut Move) {
        let back = |by: u16| PlaceId(to.0.wrapping_sub(by) % B::WIDTH as u16);
        *made = self.blank;
        if let Some(&value) = self.menu.get(to.index()) {
            made.choices[0] = value;
            return;
        }
        made.to = to;
        made.from = if self.stride == 0 { from } else { back(self.stride) };
        if let Some(way) = self.headings.get::<B>(from, to) {
            made.way = way;
        }
        if (state.set(OCCUPIED) & self.captures & B::at(to)).any() {
            made.victim = to;
        }
        if self.overshoot != 0 {
            made.victim = back(self.overshoot);
        }
    }

    /// Fills in a candidate that [`Sink::take_alike`] was given.
    #[inline(never)]
    pub fn fill_alike(&self, code: &Code<B>, state: &State<B>, shared: &Move, to: PlaceId, made: &mut Move) {
        if self.is_searched {
            *made = code.complete_with(state, &code.patterns[usize::from(self.pattern)], *shared, to);
        } else {
            self.fill(state, shared.from, to, made);
            made.becomes = shared.becomes;
            if shared.victim != Move::NO_PLACE {
                (made.victim, made.way) = (shared.victim, shared.way);
            }
        }
    }
}

impl<B: Bits> Movers<B> {
    /// The pieces among those on `from`, if there are any, and the places on which they may land.
    #[inline(always)]
    fn get(&self, code: &Code<B>, state: &mut State<B>, from: B) -> Option<(B, B)> {
        let mut movers = state.set(self.register) & self.from & from;
        movers.any().then_some(())?;
        if let Some(filter) = &self.filter {
            cold_path();
            filter.0.holds(code, state).then_some(())?;
            movers &= filter.1.get(code, state);
        }
        Some((movers, self.ends.get(code, state)))
    }
}

impl<B: Bits> Sources<B> {
    /// Gives the sink every candidate, until it has enough or they are too many. Then it is true.
    #[inline(always)]
    pub(super) fn find_all(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        offer: &OfferCode<B>,
        state: &mut State<B>,
        from: B,
        sink: &mut impl Sink<B>,
    ) -> bool {
        self.find_plain(cpu, code, state, from, sink)
            || self.others.iter().any(|it| !it.is_idle(state) && it.find(cpu, code, (self, offer), state, from, sink))
    }

    /// Gives the sink the candidates of all but [`Self::others`], until it has enough. Then it is true.
    #[inline(always)]
    pub(super) fn find_plain(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        state: &mut State<B>,
        from: B,
        sink: &mut impl Sink<B>,
    ) -> bool {
        for squad in &self.squads {
            let Some((movers, ends)) = squad.movers.get(code, state, from) else { continue };
            let Some(via) = &squad.via else {
                for (shift, family) in &squad.lanes {
                    if sink.take(state, *family, Move::NO_PLACE, shift.apply(movers) & ends) {
                        return true;
                    }
                }
                continue;
            };
            let via = via.get(code, state);
            for (shift, family) in &squad.lanes {
                let targets = (shift.apply(movers) & via).rotate(shift.by) & ends;
                if targets.any() && sink.take(state, *family, Move::NO_PLACE, targets) {
                    return true;
                }
            }
        }
        for (movers, table, family) in &self.leapers {
            let Some((movers, ends)) = movers.get(code, state, from) else { continue };
            for from in movers.places() {
                if sink.take(state, *family, from, *table.at(from) & ends) {
                    return true;
                }
            }
        }
        for (movers, table, family) in &self.sliders {
            let Some((movers, ends)) = movers.get(code, state, from) else { continue };
            let occupied = state.set(OCCUPIED);
            for from in movers.places() {
                if sink.take(state, *family, from, table.at(from).slide_on(cpu, occupied) & ends) {
                    return true;
                }
            }
        }
        for (gate, places, family) in &self.named {
            if gate.as_ref().is_none_or(|gate| gate.holds(code, state)) {
                let targets = places.get(code, state);
                if sink.take(state, *family, Move::NO_PLACE, targets) {
                    return true;
                }
            }
        }
        false
    }
}

impl<B: Bits> Other<B> {
    #[inline(always)]
    pub fn is_idle(&self, state: &State<B>) -> bool {
        state.set(self.idle.0) == self.idle.1
    }

    /// As [`Sources::find_plain`]. It also gives up at more candidates than a step may have moves.
    #[inline(always)]
    pub fn find(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        (sources, offer): (&Sources<B>, &OfferCode<B>),
        state: &mut State<B>,
        mut from: B,
        sink: &mut impl Sink<B>,
    ) -> bool {
        let (family, occupied) = (&sources.families[usize::from(self.family)], state.set(OCCUPIED));
        match &self.reach {
            Reach::Table(movers, geometry, promotions) => {
                let Some((movers, ends)) = movers.get(code, state, from) else { return false };
                for from in movers.places() {
                    let targets = geometry.targets(cpu, from, occupied) & ends;
                    let is_enough = match (targets & promotions.zone).any() {
                        true => self.promote(state, promotions, Move { from, ..family.blank }, targets, sink),
                        false => sink.take(state, self.family, from, targets),
                    };
                    if is_enough {
                        return true;
                    }
                }
                false
            }
            Reach::Flights(movers, flights, promotions) => {
                let Some((movers, ends)) = movers.get(code, state, from) else { return false };
                let prey = flights.prey.get(code, state) & occupied;
                let clear = |passes: bool| if passes { code.layout.on_board & !occupied } else { B::NONE };
                let (before, behind) = (clear(flights.approaches), clear(flights.overshoots));
                flights.ways.iter().any(|&id| {
                    let way = &code.layout.ways[id.index()];
                    let rays = way.rays();
                    movers.places().filter(|from| (rays[from.index()] & prey).any()).any(|from| {
                        let victim = (way.slide(from, before) & prey).first();
                        let shared = Move { from, victim, way: id, ..family.blank };
                        victim != Move::NO_PLACE
                            && self.promote(state, promotions, shared, way.slide(victim, behind) & ends, sink)
                    })
                })
            }
            Reach::Menu(entries) => {
                let entries = entries.get(code, state);
                sink.take(state, self.family, Move::NO_PLACE, entries)
            }
            Reach::Search(landings) => {
                if let Some((landings, starts)) = landings {
                    let landings = landings.get(code, state) & code.layout.everywhere;
                    from &= landings.places().fold(B::NONE, |all, to| all | *starts.at(to));
                }
                let ((pattern, narrowing), mut found) =
                    (code.narrowing(&offer.moves[usize::from(family.part)], from), 0);
                code.search(state, pattern, &narrowing, true, &mut |state, batch| {
                    found += batch.targets.count() as usize;
                    sink.take_alike(state, self.family, &batch.shared, batch.targets) || found > limits::ACTIONS
                })
            }
        }
    }

    #[inline(always)]
    fn promote(
        &self,
        state: &mut State<B>,
        promotions: &Promotions<B>,
        shared: Move,
        targets: B,
        sink: &mut impl Sink<B>,
    ) -> bool {
        promotions.split(shared.from, targets, |becomes, targets| {
            sink.take_alike(state, self.family, &Move { becomes, ..shared }, targets)
        })
    }
}
