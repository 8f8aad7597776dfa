//! Sorts the parts of an offer into [`Sources`], by how their pieces move.

use houserules_rules::{Choice, Cond, DirectionId, Form, Leg, PlaceId, Set, Test};

use super::sources::{Family, Flights, Movers, Other, Reach, Sources, Squad, Trial};
use super::{OfferCode, Offered, Pattern};
use crate::Move;
use crate::bits::Bits;
use crate::machine::Code;
use crate::machine::layout::{NOWHERE, OCCUPIED, Register};
use crate::machine::lower::{Lowering, SetCode, menu};
use crate::machine::tables::{self, Geometry, Headings, Movement, Promotions, Table};
use crate::machine::ways::Shift;
use crate::plan::{Capture, Plan, Reads, Sieve, conjuncts};

/// Beyond so many families, each further part of an offer has just one.
const MANY_FAMILIES: usize = 4096;

impl<B: Bits> Code<B> {
    #[inline(never)]
    pub(in crate::machine) fn sources(&self, offer: &OfferCode<B>) -> Sources<B> {
        // Code for which there was no room must not run.
        let (sources, is_whole) = self.sorted_sources(offer, true);
        if is_whole { sources } else { self.sorted_sources(offer, false).0 }
    }

    fn sorted_sources(&self, offer: &OfferCode<B>, uses_tables: bool) -> (Sources<B>, bool) {
        let mut lowering = self.lowering();
        let mut sources = Sources {
            squads: Vec::new(),
            leapers: Vec::new(),
            sliders: Vec::new(),
            named: Vec::new(),
            others: Vec::new(),
            families: Vec::new(),
            work: 1 + offer.moves.len() / 4,
        };
        for (offered, part) in offer.moves.iter().zip(0..) {
            let index = usize::from(offered.pattern);
            let (plan, pattern) = (&self.plans[index], &self.patterns[index]);
            let uses_tables = uses_tables && sources.families.len() < MANY_FAMILIES;
            let (_, toll) = lowering.tolled(|lowering| {
                lowering.within(Some(self.rules.moves[plan.id.index()].entry), Some(index), |lowering| {
                    let mut sorter =
                        Sorter { code: self, lowering, sources: &mut sources, plan, pattern, offered, part };
                    if !uses_tables || sorter.add_tabled(&offer.condition).is_none() {
                        sorter.add_searched(uses_tables);
                    }
                });
            });
            sources.work += toll.work - 1;
        }
        if sources.families.len() == 1
            && let Some(Other { reach: Reach::Menu(entries), family, .. }) =
                sources.others.pop_if(|other| matches!(other.reach, Reach::Menu(_)))
        {
            sources.named.push((None, entries, family));
        }
        (sources, lowering.room > 0)
    }
}

/// One part of an offer, on its way into the sources.
struct Sorter<'s, 'c, B> {
    code: &'c Code<B>,
    lowering: &'s mut Lowering<'c, B>,
    sources: &'s mut Sources<B>,
    plan: &'c Plan,
    pattern: &'c Pattern<B>,
    offered: &'s Offered<B>,
    part: u16,
}

impl<B: Bits> Sorter<'_, '_, B> {
    fn family(&self) -> Family<B> {
        let (pattern, is_sifted) = (self.pattern, self.offered.sieve.as_ref().is_some_and(|it| !it.rest.is_empty()));
        let lands_on_pieces = matches!(pattern.capture, Capture::Maybe | Capture::Landing);
        Family {
            blank: pattern.blank,
            stride: 0,
            overshoot: 0,
            headings: Headings::default(),
            captures: if lands_on_pieces { !self.code.layout.shared } else { B::NONE },
            menu: Vec::new(),
            is_searched: false,
            pattern: pattern.index,
            part: self.part,
            trial: match &pattern.legal.rest[..] {
                _ if is_sifted || !pattern.twins.is_empty() => Trial::Full,
                [] => Trial::None,
                [clause] => clause.foresight.clone().map_or(Trial::Full, Trial::Foreseen),
                _ => Trial::Full,
            },
        }
    }

    fn add_family(&mut self, family: Family<B>) -> u16 {
        self.sources.families.push(family);
        (self.sources.families.len() - 1) as u16
    }

    fn needed_mark(&self) -> Option<Register> {
        tables::needed_mark(self.plan).map(|slot| self.code.layout.mark(slot))
    }

    fn add_other(&mut self, reach: Reach<B>, family: Family<B>) {
        let needed = self.needed_mark().or(self.pattern.only_movers.map(|movers| movers.register));
        let (idle, family) =
            (needed.map_or((NOWHERE, B::ALL), |register| (register, B::NONE)), self.add_family(family));
        self.sources.others.push(Other { idle, reach, family });
    }

    fn add_searched(&mut self, uses_tables: bool) {
        let reach = match &self.plan.rule.form {
            Form::Go { landings, .. }
                if uses_tables
                    && self.pattern.landings.as_fixed().is_none()
                    && self.needed_mark().is_some()
                    && !Reads::set(landings).any(Reads::MOVE | Reads::CAN | Reads::RISK) =>
            {
                let (layout, spans) = (&self.code.layout, self.pattern.spans(&self.code.layout, self.plan));
                let starts = Table::new(layout, |to| {
                    let reaching = layout.everywhere.places().filter(|from| spans[from.index()].ends.has(to));
                    reaching.fold(B::NONE, |all, from| all | B::one(from))
                });
                Reach::Search(Some((self.lowering.set(landings), starts)))
            }
            _ => Reach::Search(None),
        };
        self.add_other(reach, Family { is_searched: true, ..self.family() });
    }

    /// `None`, with nothing added, if no table will do.
    fn add_tabled(&mut self, condition: &Cond) -> Option<()> {
        let (code, plan, index) = (self.code, self.plan, usize::from(self.pattern.index));
        let mut sieve = Sieve::of_legal_moves(&code.rules, plan);
        let more = Sieve::of(&code.rules, plan, &plan.facts.cond(condition));
        sieve.gates.extend(more.gates);
        for (sets, more) in [(&mut sieve.from, more.from), (&mut sieve.to, more.to), (&mut sieve.victim, more.victim)] {
            sets.extend(more);
        }
        let landings = match &plan.rule.form {
            Form::Plain => return self.add_menus(&sieve),
            _ if !plan.rule.choices.is_empty() => return None,
            Form::Go { landings, .. } => landings,
            Form::Put { places, .. } | Form::Take(places) | Form::Point(places) => {
                self.add_named(&sieve, places);
                return Some(());
            }
        };
        self.pattern.only_movers.filter(|movers| !movers.flip.any())?;
        let promotions = code.tables().promotions[index].as_ref()?;
        match &code.tables().movements[index] {
            Some(movement) => self.add_movement(&sieve, movement, promotions),
            None if Reads::set(landings).any(Reads::MOVE) => return None,
            None => self.add_jumps(&sieve, landings, promotions)?,
        }
        Some(())
    }

    /// For a move that is nothing but one choice: a small one, or else one whose values need no test.
    fn add_menus(&mut self, sieve: &Sieve) -> Option<()> {
        let [Choice::Among(values)] = &self.plan.rule.choices[..] else { return None };
        let is_open = sieve.gates.is_empty() && values.iter().all(|(_, cond)| *cond == Cond::Const(true));
        (is_open || menu(self.plan).is_some()).then_some(())?;
        for values in values.chunks(u64::BITS as usize) {
            let entries = self.lowering.entries_where(values, |lowering, own| {
                lowering.cond(&Cond::And([conjuncts(own), sieve.gates.clone()].concat()))
            });
            let menu = values.iter().map(|(value, _)| *value).collect();
            self.add_other(Reach::Menu(entries), Family { menu, ..self.family() });
        }
        Some(())
    }

    fn ends(&mut self, sieve: &Sieve, landings: &Set) -> SetCode<B> {
        self.lowering.all_of(&[&sieve.to[..], std::slice::from_ref(landings)].concat())
    }

    fn add_named(&mut self, sieve: &Sieve, places: &Set) {
        let gate = (!sieve.gates.is_empty()).then(|| self.lowering.cond(&Cond::And(sieve.gates.clone())));
        let (mut ends, mut family) = (self.ends(sieve, places), self.family());
        if self.plan.capture == Capture::Taking {
            (ends, family.captures) = (ends.and(SetCode::register(OCCUPIED)), B::ALL);
        }
        let family = self.add_family(family);
        self.sources.named.push((gate, ends, family));
    }

    fn movers(&mut self, sieve: &Sieve, landings: &Set) -> Movers<B> {
        let (register, from) = self.pattern.only_movers.map_or((NOWHERE, B::NONE), |it| (it.register, it.mask));
        let (gate, starts) = (self.lowering.cond(&Cond::And(sieve.gates.clone())), self.lowering.all_of(&sieve.from));
        let is_fixed = gate.as_fixed() == Some(true) && starts.as_fixed().is_some();
        let from = from & starts.bound();
        Movers {
            register,
            from,
            filter: (!is_fixed).then(|| Box::new((gate, starts))),
            ends: self.ends(sieve, landings),
        }
    }

    fn add_movement(&mut self, sieve: &Sieve, movement: &Movement<B>, promotions: &Promotions<B>) {
        if let Some(strides) = &movement.shifts {
            let shifts: Vec<_> = strides.iter().map(|stride| (stride.way, stride.shift)).collect();
            let via = strides.iter().any(|stride| stride.steps > 1).then_some(Set::Empty);
            return self.add_squads(sieve, &movement.landings, &shifts, via, promotions);
        }
        for part in &movement.parts {
            let movers = self.movers(sieve, &movement.landings);
            let family = Family { headings: part.headings.clone(), ..self.family() };
            let is_plain = !promotions.zone.any() && self.needed_mark().is_none();
            match part.geometry.clone() {
                Geometry::Leap(table) if is_plain => {
                    let family = self.add_family(family);
                    self.sources.leapers.push((movers, table, family));
                }
                Geometry::Slide(table) if is_plain => {
                    let family = self.add_family(family);
                    self.sources.sliders.push((movers, table, family));
                }
                geometry => self.add_other(Reach::Table(movers, geometry, promotions.clone()), family),
            }
        }
    }

    /// One squad for the moves that promote nothing, and one for the others, which is mostly idle.
    fn add_squads(
        &mut self,
        sieve: &Sieve,
        landings: &Set,
        shifts: &[(DirectionId, Shift<B>)],
        via: Option<Set>,
        promotions: &Promotions<B>,
    ) {
        let (steps, mut lanes) = (1 + u32::from(via.is_some()), [Vec::new(), Vec::new()]);
        for &(way, shift) in shifts {
            let ends = (0..steps).fold(B::ALL, |places, _| shift.apply(places));
            let stride = shift.by * steps % B::WIDTH as u32;
            promotions.split(PlaceId(0), ends, |becomes, ends| {
                let family = self.add_family(Family {
                    blank: Move { way, becomes, ..self.pattern.blank },
                    stride: (shift.by * steps) as u16,
                    overshoot: if self.plan.capture == Capture::Taking { shift.by as u16 } else { 0 },
                    ..self.family()
                });
                let sources = ends.rotate((B::WIDTH as u32 - stride) % B::WIDTH as u32);
                lanes[usize::from(becomes != Move::NO_KIND)].push((Shift { sources, ..shift }, family));
                false
            });
        }
        for lanes in lanes.into_iter().filter(|lanes| !lanes.is_empty()) {
            let mut movers = self.movers(sieve, landings);
            movers.from &= lanes.iter().fold(B::NONE, |all, (shift, _)| all | shift.sources);
            let via = via.as_ref().map(|via| self.lowering.set(via));
            self.sources.squads.push(Squad { movers, via, lanes });
        }
    }

    fn add_jumps(&mut self, sieve: &Sieve, landings: &Set, promotions: &Promotions<B>) -> Option<()> {
        let [Leg { ways, distance: None, tests }] = self.plan.legs() else { return None };
        let at = tests.iter().position(|test| matches!(test, Test::Take(_)))?;
        let (before, [Test::Take(taken), behind @ ..]) = tests.split_at(at) else { return None };
        let passes_empty = |tests: &[Test]| match tests {
            [] => Some(false),
            [Test::Over(Set::Empty)] => Some(true),
            _ => None,
        };
        let (approaches, overshoots) = (passes_empty(before)?, passes_empty(behind)?);
        (!Reads::set(taken).any(Reads::MOVE)).then_some(())?;
        let shift = |&way: &DirectionId| Some((way, self.code.layout.ways[way.index()].shift?));
        let shifts: Vec<_> = ways.iter().map(shift).collect::<Option<_>>()?;
        let prey = Set::Intersection([std::slice::from_ref(taken), &sieve.victim].concat());
        if approaches || overshoots || promotions.depend_on_origin() || !tables::is_occupied(self.code, taken) {
            let flights = Flights { ways: ways.clone(), prey: self.lowering.set(&prey), approaches, overshoots };
            let movers = self.movers(sieve, landings);
            self.add_other(Reach::Flights(movers, flights, promotions.clone()), self.family());
        } else {
            self.add_squads(sieve, landings, &shifts, Some(prey), promotions);
        }
        Some(())
    }
}
