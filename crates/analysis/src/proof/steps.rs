//! What the steps of a rule do to a world.

use houserules_rules::{Cond, EntryId, ExitWord, Num, Places, Selection, Set, Slot, Stmt, limits};

use super::Prover;
use super::bounds::{Army, Contents, Region, Truth};
use super::log::Cause;
use super::pieces::travelling;
use super::range::Range;
use super::world::{Dice, World, gather};

/// A loop is followed round by round so many times, before what grows in it is taken to grow without end.
const PATIENCE: usize = 2;

type Stopped<'a, 'r> = &'a mut Option<World<'r>>;

impl<'r> Prover<'r> {
    /// The world after some steps. The positions in which they come to a `stop` are added to `stopped`.
    pub(super) fn block(&mut self, world: World<'r>, block: &'r [Stmt], stopped: Stopped<'_, 'r>) -> Option<World<'r>> {
        block.iter().try_fold(world, |world, stmt| self.stmt(world, stmt, stopped))
    }

    pub(super) fn stmt(&mut self, mut world: World<'r>, stmt: &'r Stmt, stopped: Stopped<'_, 'r>) -> Option<World<'r>> {
        match stmt {
            _ if self.is_spent() => None,
            Stmt::Rule(entry, body) => self.within(*entry, world, body, stopped),
            Stmt::If(cond, yes, no) => {
                let is_open = self.rule.is_none_or(|entry| self.is_open(&world, entry, cond));
                let [holding, failing] = self.divide(world, cond);
                let mut after = holding.filter(|_| is_open).and_then(|world| self.block(world, yes, stopped));
                gather(&mut after, failing.and_then(|world| self.block(world, no, stopped)));
                after
            }
            Stmt::While(cond, body) => {
                let outer = self.out_of_loop.take();
                let head = self.repeated(world, stopped, &|prover, world, stopped| {
                    prover.assume(world, cond, true).and_then(|world| prover.block(world, body, stopped))
                });
                let mut after = std::mem::replace(&mut self.out_of_loop, outer);
                gather(&mut after, self.assume(head, cond, false));
                after
            }
            Stmt::Repeat(times, body) => {
                let times = self.reckoner(&world).num(times);
                self.so_often(world, times, stopped, &|prover, world, stopped| prover.block(world, body, stopped))
            }
            Stmt::ForPlaces(local, places, body) => {
                let places = self.reckoner(&world).set(places);
                let times = Range::between(places.least as i64, places.most as i64);
                self.so_often(world, times, stopped, &|prover, mut world, stopped| {
                    world.regions.retain(|(known, _)| known != local);
                    world.regions.push((*local, Region::one_of(places.may)));
                    world.disturb(Army::NONE);
                    prover.block(world, body, stopped)
                })
            }
            Stmt::Let(local, value) => {
                let value = self.reckoner(&world).num(value);
                world.numbers.retain(|(known, _)| known != local);
                world.numbers.push((*local, value));
                world.disturb(Army::NONE);
                Some(world)
            }
            Stmt::SetCounter(slot, value) => self.set_counter(world, *slot, value),
            Stmt::Send(pieces, to) => self.send(world, pieces, to),
            Stmt::Stop => {
                self.fire(self.rule);
                gather(stopped, Some(world));
                None
            }
            Stmt::Move { .. } | Stmt::Roll { .. } | Stmt::Keep { .. } => self.wait(world, stmt, stopped),
            _ => {
                if self.change(&mut world, stmt) {
                    self.fire(self.rule);
                    world.disturb(Army::NONE);
                } else if let Some(entry) = self.rule {
                    self.note(entry, || Cause::DoesNothing);
                }
                Some(world)
            }
        }
    }

    fn within(
        &mut self,
        entry: EntryId,
        world: World<'r>,
        body: &'r [Stmt],
        stopped: Stopped<'_, 'r>,
    ) -> Option<World<'r>> {
        let outer = self.rule.replace(entry);
        self.note(entry, || Cause::Reached);
        let after = self.block(world, body, stopped);
        self.rule = outer;
        self.fire(outer.filter(|_| self.log.has_fired(entry)));
        after
    }

    /// A step that waits for a decision or a throw.
    fn wait(&mut self, mut world: World<'r>, stmt: &'r Stmt, stopped: Stopped<'_, 'r>) -> Option<World<'r>> {
        self.fire(self.rule);
        if !matches!(stmt, Stmt::Move { offer, random: false, .. } if world.mover.single() == Some(offer.player.0.into()))
        {
            self.probe_turn(&world);
        }
        if self.is_recording {
            gather(&mut self.anywhere, Some(world.clone()));
        }
        world.disturb(Army::NONE);
        let left = World { begun: world.begun.join(Truth::Yes), ..self.copy(&world) };
        let faces = Dice::bits(&self.stock.rules.faces);
        let thrown = |count: Range, world: World<'r>| {
            let begun = if count.low > 0 { Truth::Yes } else { world.begun.join(Truth::Yes) };
            Some(World { dice: Dice::thrown(count.within(0, limits::DICE_IN_A_THROW as i64)?, faces), begun, ..world })
        };
        let (mut after, way_out) = match stmt {
            Stmt::Move { offer, exit, .. } => {
                let (after, stops) = self.play(&world, offer);
                gather(stopped, after.clone().filter(|_| stops));
                (after, exit.map(|exit| exit.word))
            }
            Stmt::Roll { dice, way_out, .. } => (thrown(self.reckoner(&world).num(dice).at_least(0), world), *way_out),
            Stmt::Keep { way_out, .. } => (thrown(world.dice.count, world), *way_out),
            _ => (Some(world), None),
        };
        match way_out {
            Some(ExitWord::Skip { leaves_loop: false }) => gather(&mut after, Some(left)),
            Some(ExitWord::Skip { leaves_loop: true }) => gather(&mut self.out_of_loop, Some(left)),
            Some(ExitWord::Stop | ExitWord::Pass) => gather(stopped, Some(left)),
            None => {}
        }
        after
    }

    fn so_often(
        &mut self,
        world: World<'r>,
        times: Range,
        stopped: Stopped<'_, 'r>,
        round: Round<'_, 'r>,
    ) -> Option<World<'r>> {
        if times.high > PATIENCE as i64 {
            let world = if times.low > 0 { round(self, world, stopped)? } else { world };
            return Some(self.repeated(world, stopped, round));
        }
        let (mut world, mut after) = (Some(world), None);
        for done in 0..times.high {
            gather(&mut after, world.clone().filter(|_| done >= times.low));
            world = world.and_then(|world| round(self, world, stopped));
        }
        gather(&mut after, world);
        after
    }

    /// The world after any number of rounds.
    fn repeated(&mut self, start: World<'r>, stopped: Stopped<'_, 'r>, round: Round<'_, 'r>) -> World<'r> {
        let mut head = start.clone();
        self.unrecorded(|prover| {
            for rounds in 0.. {
                let Some(after) = round(prover, prover.copy(&head), &mut None) else { break };
                if !head.grow(&prover.stock, &after, rounds >= PATIENCE) {
                    // A leap may have gone too far, and one round from there shows how far is needed.
                    head = start.clone();
                    head.join(&after);
                    break;
                }
            }
        });
        round(self, self.copy(&head), stopped);
        head
    }

    fn set_counter(&mut self, mut world: World<'r>, slot: Slot, value: &'r Num) -> Option<World<'r>> {
        if let Num::If(cond, yes, no) = value {
            let [holding, failing] = self.divide(world, cond);
            let mut after = holding.and_then(|world| self.set_counter(world, slot, yes));
            gather(&mut after, failing.and_then(|world| self.set_counter(world, slot, no)));
            return after;
        }
        let (old, new) = (world.counters[slot.index()], self.reckoner(&world).num(value));
        let adds_nothing = match value {
            Num::Total(houserules_rules::Total::Sum, items) => {
                let others: Vec<_> = items.iter().filter(|&item| *item != Num::Counter(slot)).collect();
                others.len() + 1 == items.len()
                    && others.iter().all(|item| self.reckoner(&world).num(item) == Range::ZERO)
            }
            other => *other == Num::Counter(slot),
        };
        if adds_nothing || old.single().is_some() && old == new {
            self.rule.into_iter().for_each(|entry| self.note(entry, || Cause::DoesNothing));
            return Some(world);
        }
        self.fire(self.rule);
        let (low, high) = self.stock.bounds(slot);
        world.counters[slot.index()] = new.within(low, high)?;
        world.disturb(Army::NONE);
        Some(world)
    }

    /// A piece that is the only one of its kind is followed place by place, which tells exactly where it can rest.
    fn send(&mut self, world: World<'r>, pieces: &Selection, to: &Set) -> Option<World<'r>> {
        let only = self.reckoner(&world).select(pieces).may.single().map(|piece| self.stock.index(piece));
        let only = only.filter(|&index| world.counts[index].single() == Some(1) && !self.stock.has_columns());
        let cases: Vec<_> = match only {
            Some(index) => world.stands[index].iter().map(|place| Some((index, Places::one(place)))).collect(),
            None => vec![None],
        };
        let mut after = None;
        for case in cases {
            let mut world = self.copy(&world);
            case.into_iter().for_each(|(index, place)| world.stands[index] = place);
            let (selected, to) = (self.reckoner(&world).select(pieces), self.reckoner(&world).set(to));
            if world.send(&self.stock, &selected, &to) {
                self.fire(self.rule);
            } else if let Some(entry) = self.rule {
                self.note(entry, || Cause::DoesNothing);
            }
            gather(&mut after, Some(world));
        }
        after
    }

    /// Takes a step that neither waits nor branches, and tells whether it may change anything.
    fn change(&mut self, world: &mut World<'r>, stmt: &'r Stmt) -> bool {
        let mut reckoner = self.reckoner(world);
        match stmt {
            Stmt::SetPlaceCounter { first, places, value, add } => {
                let (places, value) = (reckoner.set(places), reckoner.num(value));
                for slot in places.may.iter().map(|place| Slot::new(first.index() + place.index())) {
                    let (old, (low, high)) = (world.counters[slot.index()], self.stock.bounds(slot));
                    let new = if *add { old.plus(value) } else { value };
                    world.counters[slot.index()] = new.within(low, high).map_or(old, |new| new.join(old));
                }
                places.most > 0 && !(*add && value == Range::ZERO)
            }
            Stmt::SetMark(slot, places) => self.set_mark(world, *slot, places),
            Stmt::SetNext(next) => {
                let (usual, next) = (reckoner.next_player(), reckoner.num(next));
                let seats = self.stock.rules.players.len() as i64;
                world.next = next.within(0, seats - 1).map_or(Range::NOBODY, |players| {
                    if players == next { players } else { players.join(Range::NOBODY) }
                });
                usual.single().is_none() || usual != next || seats == 1 || self.stock.at_start.is_empty()
            }
            Stmt::SetStarter(starter) => {
                let starter = reckoner.num(starter);
                std::mem::replace(&mut world.starter, starter) != starter || starter.single().is_none()
            }
            Stmt::ClearDice => {
                self.probe_turn(world);
                std::mem::replace(&mut world.dice, Dice::NONE) != Dice::NONE
            }
            Stmt::AddDice { face, amount } => {
                let (face, amount) = (reckoner.num(face), reckoner.num(amount));
                let added = face.indices(limits::HIGHEST_FACE as usize + 1).fold(0, |bits, face| bits | 1 << face);
                let count = world.dice.count.plus(amount.join(amount.at_least(0))).at_least(0);
                let count = count.filled().within(0, limits::DICE as i64).unwrap_or(Range::ZERO);
                world.dice = Dice::thrown(count, world.dice.faces | if amount.high > 0 { added } else { 0 });
                amount != Range::ZERO
            }
            Stmt::Put { owner, kind, places, amount, .. } => {
                let (figures, places) =
                    ([owner, kind, amount].map(|figure| reckoner.num(figure)), reckoner.set(places));
                world.put(&mut self.stock, figures, &places)
            }
            Stmt::Remove(pieces) => {
                let selected = reckoner.select(pieces);
                let count = reckoner.count(&selected, false);
                world.remove(&self.stock, &selected, count)
            }
            Stmt::Become { pieces, owner, kind } => {
                let [owner, kind] =
                    [owner, kind].map(|new| new.as_ref().map_or(Range::NOBODY, |new| reckoner.num(new)));
                let selected = reckoner.select(pieces);
                let count = reckoner.count(&selected, false);
                world.change(&mut self.stock, &selected, count, owner, kind)
            }
            Stmt::Show(_) => true,
            Stmt::Lay(lay) => {
                let cards = reckoner.set(&lay.cards);
                let [dealt, pile] = [&lay.dealt, &lay.pile].map(|number| number.as_ref().map(|it| reckoner.num(it)));
                world.lay(&self.stock, &cards, dealt, pile)
            }
            Stmt::Flick(_) => {
                world.flick(&self.stock);
                true
            }
            _ => false,
        }
    }

    pub(super) fn set_mark(&self, world: &mut World<'r>, slot: Slot, places: &Set) -> bool {
        let (stock, mut reckoner) = (&self.stock, self.reckoner(world));
        let (old, mut new) = (world.marks[slot.index()], reckoner.set(places));
        // A mark that a move brings to its end, and that a rule then takes from there, spreads no further.
        if let Set::Except(whole, part) = places
            && **whole == Set::Mark(slot)
            && *self.branch(world, part) == Set::To
            && let Some(&(_, before)) = world.carried.iter().find(|(carried, _)| *carried == slot)
        {
            new = Region::new(new.may & before, new.must, 0, new.most);
        }
        if travelling(stock).any(|other| other == slot.index()) {
            let nothing = !(new.may & world.vacant).is_empty();
            let there = Contents { pieces: world.pieces_on(stock, stock.pieces, new.may), nothing };
            let is_single = (new.may - stock.single).is_empty();
            world.bearers[slot.index()] =
                if is_single { reckoner.contents(places, new.may).0.and(there) } else { Contents::ANY };
        }
        world.carried.retain(|(carried, _)| *carried != slot);
        world.marks[slot.index()] = new;
        old != new || old.may != old.must
    }

    fn branch<'s>(&self, world: &World<'r>, set: &'s Set) -> &'s Set {
        let truth = |cond: &Cond| self.reckoner(world).truth(cond);
        match set {
            Set::If(cond, yes, _) if truth(cond) == Truth::Yes => self.branch(world, yes),
            Set::If(cond, _, no) if truth(cond) == Truth::No => self.branch(world, no),
            _ => set,
        }
    }
}

type Round<'a, 'r> = &'a dyn Fn(&mut Prover<'r>, World<'r>, Stopped<'_, 'r>) -> Option<World<'r>>;
