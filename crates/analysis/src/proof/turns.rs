//! Whole games: the opening, and then turn after turn until nothing new can arise.

use houserules_engine::Piece;
use houserules_rules::{Num, Places, PlayerId, Slot, Stmt};

use super::Prover;
use super::bounds::{Army, Region, Truth};
use super::range::Range;
use super::world::{Dice, Now, World, gather};

/// The rounds that are followed one by one, before what grows is taken to grow without end.
const PATIENCE: usize = 2;

/// For each player, the world in which the endings are judged before their turn.
type Between<'r> = Vec<Option<World<'r>>>;

impl<'r> Prover<'r> {
    /// Goes through all that can happen, and notes which rules come into play.
    pub(super) fn survey(&mut self) {
        let seats = self.stock.rules.players.len();
        let start = self.opening();
        // The first turn is kept apart, since what earlier moves have ensured does not yet hold there.
        let after_first = |prover: &mut Self| {
            let mut between: Between = vec![None; seats];
            start.iter().flatten().for_each(|world| prover.turn(world.clone(), &mut between));
            between
        };
        let mut between = self.unrecorded(after_first);
        for rounds in 0.. {
            let known = (self.stock.sources.clone(), self.stock.made);
            let mut grew = false;
            for seat in 0..seats {
                let mut newer = vec![None; seats];
                self.unrecorded(|prover| between[seat].clone().map(|world| prover.turn(world, &mut newer)));
                for (old, newer) in between.iter_mut().zip(newer) {
                    match (old.as_mut(), newer) {
                        (Some(old), Some(newer)) => grew |= old.grow(&self.stock, &newer, rounds >= PATIENCE),
                        (None, newer @ Some(_)) => (*old, grew) = (newer, true),
                        (_, None) => {}
                    }
                }
            }
            if self.is_spent() || !grew && known == (self.stock.sources.clone(), self.stock.made) {
                break;
            }
        }
        // A position can arise once more than it has been let pass.
        self.most_repetitions = (self.repetitions_passed + 1).min(self.most_repetitions);
        // Leaps may have gone too far, and turns from there show how far is needed.
        for _ in 0..seats.min(2) {
            let mut narrower = self.unrecorded(after_first);
            self.unrecorded(|prover| between.into_iter().flatten().for_each(|world| prover.turn(world, &mut narrower)));
            between = narrower;
        }
        for world in start.into_iter().chain(between).flatten() {
            self.turn(world, &mut vec![None; seats]);
        }
    }

    fn opening(&mut self) -> Between<'r> {
        let (rules, mut world) = (self.stock.rules, World::bare(&self.stock));
        for &(place, owner, kind) in &rules.setup {
            world.set_out(&self.stock, Piece { owner, kind }, Places::one(place), 1);
        }
        for counter in &rules.counters {
            for (index, natural) in counter.natural.iter().enumerate() {
                world.counters[counter.slot(index).index()] = self.reckoner(&world).num(natural);
            }
        }
        // A later game of a match starts with whatever the earlier ones have left.
        if rules.course.is_match() {
            let loose = world.loosened(&self.stock);
            let kept = rules.counters.iter().filter(|counter| counter.per_match || counter.entry.is_none());
            for slot in kept.flat_map(|counter| (0..counter.natural.len()).map(|index| counter.slot(index).index())) {
                world.counters[slot] = loose.counters[slot];
            }
            world.starter = loose.starter;
        }
        for mark in &rules.marks {
            for (index, natural) in mark.natural.iter().enumerate() {
                self.set_mark(&mut world, mark.slot(index), natural);
            }
        }
        gather(&mut self.anywhere, Some(world.clone()));
        let seats = rules.players.len();
        let mut start = vec![None; seats];
        let Some(mut world) = self.run_through(world, &rules.opening) else { return start };
        self.stock.at_start = world.counts.iter().map(|count| count.high).collect();
        (self.stock.sources, self.stock.made) = (self.stock.pieces.iter().map(Army::one).collect(), Army::NONE);
        self.tidy(&mut world);
        world.safe = self.stock.pieces - self.exposed - self.unrecorded(|prover| prover.within_reach(&world, |_| true));
        let unset = world.starter.indices(seats).filter(|_| world.next.contains(-1));
        for first in world.next.indices(seats).chain(unset) {
            let previous = Range::exactly(((first + seats - 1) % seats) as i64);
            start[first] = Some(handed_over(World { previous, round_over: Truth::Maybe, ..world.clone() }, first));
        }
        start
    }

    fn run_through(&mut self, world: World<'r>, block: &'r [Stmt]) -> Option<World<'r>> {
        let mut stopped = None;
        let mut after = self.block(world, block, &mut stopped);
        gather(&mut after, stopped);
        if let Some(world) = after.as_ref().filter(|_| block.iter().any(super::waits)) {
            self.probe_turn(world);
        }
        if self.is_recording {
            gather(&mut self.anywhere, after.clone());
        }
        after
    }

    fn turn(&mut self, mut world: World<'r>, between: &mut Between<'r>) {
        let (rules, seats) = (self.stock.rules, between.len());
        let Some(seat) = world.mover.indices(seats).next() else { return };
        world.repetitions = Range::between(1, self.most_repetitions);
        let Some(mut world) = self.judge(world) else { return };
        self.repetitions_passed = self.repetitions_passed.max(world.repetitions.high);
        world.repetitions = Range::between(0, self.most_repetitions);
        // The mover may have left, and then play passes on.
        let mut after = self.stock.has_dropouts.then(|| world.clone());
        let side = &rules.sides[seat];
        if let Some(world) = self.run_through(world, &side.turn) {
            gather(&mut after, world.begun.may_be(false).then(|| world.clone()));
            let played = world.begun.may_be(true).then(|| self.run_through(world, &side.after_turn)).flatten();
            gather(&mut after, played.map(|world| World { previous: world.mover, ..world }));
        }
        let Some(mut world) = after else { return };
        self.tidy(&mut world);
        for next in self.reckoner(&world).next_player().indices(seats) {
            let ends_round = self.ends_round(&world, PlayerId::new(seat), next);
            if ends_round.may_be(false) {
                let round_over = if world.begun == Truth::Yes { Truth::No } else { Truth::Maybe };
                gather(&mut between[next], Some(handed_over(World { round_over, ..world.clone() }, next)));
            }
            if ends_round.may_be(true)
                && let Some(closed) =
                    self.run_through(World { round_over: Truth::Yes, ..world.clone() }, &side.after_round)
            {
                let changed = self.reckoner(&closed).next_player().indices(seats).filter(|_| closed.next != world.next);
                for next in changed.chain([next]) {
                    gather(&mut between[next], Some(handed_over(closed.clone(), next)));
                }
            }
        }
    }

    fn ends_round(&self, world: &World, mover: PlayerId, next: usize) -> Truth {
        let seats_on = |to: usize| (to as u8).wrapping_sub(mover.0 + 1);
        let starters = world.starter.indices(self.stock.rules.players.len());
        let passes = starters.map(|starter| Truth::from(seats_on(starter) <= seats_on(next))).reduce(Truth::join);
        passes.filter(|_| next != mover.index() && !self.stock.has_dropouts).unwrap_or(Truth::Maybe)
    }

    /// Forgets what is kept per turn.
    fn tidy(&self, world: &mut World<'r>) {
        let rules = self.stock.rules;
        (world.dice, world.now, world.last) = (Dice::NONE, Now::NONE, Region::NONE);
        world.numbers.clear();
        world.regions.clear();
        world.disturb(Army::NONE);
        for counter in &rules.counters {
            for (index, natural) in counter.natural.iter().enumerate() {
                let slot: Slot = counter.slot(index);
                match natural {
                    Num::Const(start) if counter.per_turn => {
                        world.counters[slot.index()] = Range::exactly((*start).into())
                    }
                    // The engine itself writes the counters that no file declares.
                    _ if counter.entry.is_none() => {
                        let (low, high) = self.stock.bounds(slot);
                        world.counters[slot.index()] = Range::between(low, high);
                    }
                    _ => {}
                }
            }
        }
        for mark in rules.marks.iter().filter(|mark| mark.per_turn) {
            for (index, natural) in mark.natural.iter().enumerate() {
                self.set_mark(world, mark.slot(index), natural);
            }
        }
    }
}

fn handed_over(world: World, to: usize) -> World {
    World { mover: Range::exactly(to as i64), next: Range::NOBODY, begun: Truth::No, ..world }
}
