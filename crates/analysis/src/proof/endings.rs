//! Judging the endings, and finding which of them can decide a game.

use houserules_rules::{Cond, Ending, Verdict};

use super::Prover;
use super::log::Cause;
use super::world::World;

/// With more players than this, it is not worked out for which of them an ending may hold together.
const MOST_PLAYERS: usize = 4;

impl<'r> Prover<'r> {
    fn ending(&self, index: usize) -> &'r Ending {
        &self.stock.rules.sides[0].endings[index]
    }

    fn conditions(&self, index: usize) -> impl Iterator<Item = &'r Cond> + Clone + use<'r> {
        self.stock.rules.sides.iter().map(move |side| &side.endings[index].condition)
    }

    /// The positions in which the game goes on.
    pub(super) fn judge(&mut self, mut world: World<'r>) -> Option<World<'r>> {
        let mut earlier = Vec::new();
        let count = self.stock.rules.sides[0].endings.len();
        for index in 0..count {
            if self.is_recording {
                self.probe_ending(&world, index, &earlier);
                earlier.push(self.copy(&world));
            }
            let Some(rest) = self.passed(world, index) else {
                let first = self.ending(index).entry;
                (index + 1..count).for_each(|later| self.note(self.ending(later).entry, || Cause::ComesFirst(first)));
                return None;
            };
            world = rest;
        }
        Some(world)
    }

    fn passed(&mut self, world: World<'r>, index: usize) -> Option<World<'r>> {
        // Only a win is still judged for those who have left.
        if self.stock.has_dropouts && self.ending(index).verdict != Verdict::Win {
            if self.is_recording {
                self.conditions(index).for_each(|cond| _ = self.assume(self.copy(&world), cond, false));
            }
            return Some(world);
        }
        self.conditions(index).try_fold(world, |world, cond| {
            let mut rest = self.assume(world, cond, false)?;
            self.keep_bounds(&mut rest, cond);
            Some(rest)
        })
    }

    /// `earlier` holds the world before each ending that comes first.
    fn probe_ending(&mut self, world: &World<'r>, index: usize, earlier: &[World<'r>]) {
        let (entry, conditions) = (self.ending(index).entry, self.conditions(index));
        let mut can_hold = false;
        for (cond, other) in conditions.clone().zip(conditions.clone().cycle().skip(1)) {
            let Some(holding) = self.assume(self.copy(world), cond, true) else {
                let first = earlier.iter().rposition(|world| self.assume(self.copy(world), cond, true).is_some());
                match first.map(|first| self.ending(first).entry) {
                    Some(first) => self.note(entry, || Cause::ComesFirst(first)),
                    None => self.probe(earlier.first().unwrap_or(world), entry, (cond, true), Vec::new()),
                }
                continue;
            };
            can_hold = true;
            let alone = self.assume(holding, other, false).and_then(|_| self.assume(self.copy(world), other, false));
            self.log.tells_apart[entry.index()] |= alone.and_then(|world| self.assume(world, cond, true)).is_some();
        }
        if can_hold && !self.log.has_fired(entry) {
            // An `after game` rule may ask which ending it was.
            let is_alone = self.stock.rules.course.closing.is_none();
            match is_alone.then(|| self.ends_anyway(world, index)).flatten() {
                Some(later) => self.note(entry, || Cause::SameResult(later)),
                None => self.fire(Some(entry)),
            }
        }
    }

    /// A later ending that gives the same result, if there is one wherever this one holds.
    fn ends_anyway(&mut self, world: &World<'r>, index: usize) -> Option<houserules_rules::EntryId> {
        let count = self.stock.rules.sides[0].endings.len();
        if self.stock.has_dropouts || self.stock.rules.players.len() > MOST_PLAYERS {
            let is_twin = index + 1 < count
                && self.ending(index).verdict == self.ending(index + 1).verdict
                && self.conditions(index).eq(self.conditions(index + 1));
            return is_twin.then(|| self.ending(index + 1).entry);
        }
        let mut twin = None;
        for (winners, world) in self.results(world, index) {
            let mut open = Some(world);
            for later in index + 1..count {
                let Some(world) = open.take() else { break };
                for (others, _) in self.results(&world, later) {
                    twin = Some((others == winners).then(|| self.ending(later).entry)?);
                }
                open = self.passed(world, later);
            }
            open.is_none().then_some(())?;
        }
        twin
    }

    /// For each group of players for whom an ending may hold, who then wins, and in which positions.
    fn results(&mut self, world: &World<'r>, index: usize) -> Vec<(u32, World<'r>)> {
        let everybody = (1 << self.stock.rules.players.len()) - 1;
        let mut results = Vec::new();
        for group in 1..=everybody {
            let mut demands: Vec<_> =
                self.conditions(index).zip(0..).map(|(cond, seat)| (group >> seat & 1 == 1, cond)).collect();
            demands.sort_by_key(|&(wanted, _)| wanted);
            let world = demands
                .into_iter()
                .try_fold(self.copy(world), |world, (wanted, cond)| self.assume(world, cond, wanted));
            let winners = match self.ending(index).verdict {
                Verdict::Win | Verdict::Finish => group,
                Verdict::Lose => everybody & !group,
                Verdict::Draw => 0,
            };
            results.extend(world.map(|world| (winners, world)));
        }
        results
    }
}
