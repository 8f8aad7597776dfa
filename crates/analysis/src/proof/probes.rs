//! Trying, at each point where a rule is applied, whether it can come into play there.

use houserules_rules::{Cond, EntryId, LimitKind, Node, Places, Set, Stmt};

use super::Prover;
use super::assume::{Demand, parts};
use super::log::Cause;
use super::paths::Tried;
use super::range::Range;
use super::world::{Spot, World};

impl<'r> Prover<'r> {
    fn is_watching(&self, entry: EntryId) -> bool {
        self.is_recording && !self.log.has_fired(entry)
    }

    pub(super) fn fire(&mut self, entry: Option<EntryId>) {
        if let Some(entry) = entry.filter(|_| self.is_recording) {
            self.log.causes[entry.index()] = None;
        }
    }

    pub(super) fn note(&mut self, entry: EntryId, cause: impl FnOnce() -> Cause<'r>) {
        if self.is_watching(entry) {
            self.log.note(entry, cause());
        }
    }

    /// A rule comes into play if its own demand can be met together with the others, each of which has its cause.
    pub(super) fn probe(
        &mut self,
        world: &World<'r>,
        entry: EntryId,
        own: Demand<'r>,
        others: Vec<(Demand<'r>, Cause<'r>)>,
    ) {
        if self.is_watching(entry) && self.can_meet(world, entry, own, others) {
            self.fire(Some(entry));
        }
    }

    /// False if a condition among the steps of a rule that has yet to come into play cannot hold.
    pub(super) fn is_open(&mut self, world: &World<'r>, entry: EntryId, cond: &'r Cond) -> bool {
        !self.is_watching(entry) || self.can_meet(world, entry, (cond, true), Vec::new())
    }

    fn can_meet(
        &mut self,
        world: &World<'r>,
        entry: EntryId,
        own: Demand<'r>,
        others: Vec<(Demand<'r>, Cause<'r>)>,
    ) -> bool {
        let own = parts(own);
        let demands: Vec<_> = own.iter().copied().chain(others.iter().map(|(demand, _)| *demand)).collect();
        let (index, is_by_path) = match self.obstacle(self.copy(world), &demands) {
            Some(index) => (index, false),
            None => match self.obstacle_on_every_path(world, &demands) {
                Some(index) => (index, true),
                None => return true,
            },
        };
        let cause = match own.get(index) {
            Some(_) if is_by_path => Cause::NoMoveFits,
            Some(&(cond, wanted)) => Cause::Part { index, cond, wanted, world: Box::new(world.clone()) },
            None => others.into_iter().nth(index - own.len()).map_or(Cause::NoMoveFits, |(_, cause)| cause),
        };
        self.note(entry, || cause);
        false
    }

    /// The first demand that cannot be met along with those before it.
    fn obstacle(&mut self, world: World<'r>, demands: &[Demand<'r>]) -> Option<usize> {
        let mut world = Some(world);
        demands.iter().position(|&(cond, wanted)| {
            world = world.take().and_then(|world| self.assume(world, cond, wanted));
            world.is_none()
        })
    }

    /// Tries each move of a batch alone, where a condition ties its start to its end.
    fn obstacle_on_every_path(&mut self, world: &World<'r>, demands: &[Demand<'r>]) -> Option<usize> {
        let asks = |set: Set| {
            demands.iter().any(|&(cond, _)| {
                Node::Cond(cond).contains(&mut |node| matches!(node, Node::Set(other) if *other == set))
            })
        };
        let paths = world.now.paths.clone().filter(|_| asks(Set::From) && (asks(Set::To) || asks(Set::Victim)))?;
        let (mut one, mut furthest) = (self.copy(world), None);
        for &(from, ends) in paths.iter().filter(|(from, _)| world.now.at(Spot::From).may.contains(*from)) {
            for to in (ends & world.now.at(Spot::To).may).iter() {
                one.now = super::world::Now { paths: None, ..world.now.clone() };
                one.now.confine(Spot::From, Places::one(from), true)?;
                one.now.confine(Spot::To, Places::one(to), true)?;
                let mut reckoner = self.reckoner(&one);
                let plain = demands.iter().position(|&(cond, wanted)| !reckoner.truth(cond).may_be(wanted));
                furthest = furthest.max(Some(plain.or_else(|| self.obstacle(self.copy(&one), demands))?));
            }
        }
        furthest
    }

    pub(super) fn probe_forbid(
        &mut self,
        world: &World<'r>,
        entry: EntryId,
        cond: &'r Cond,
        all: &[(&'r houserules_rules::Limit, &'r Cond)],
    ) {
        self.compare_doubles(world, cond);
        if self.is_watching(entry) {
            // Of two rules that say the same, the later is the idle one.
            let others = all.iter().filter(|(limit, other)| limit.entry < entry || *other != cond);
            let others = others.map(|&(limit, other)| ((other, false), Cause::Forbidden(limit.entry)));
            self.probe(world, entry, (cond, true), others.collect());
        }
    }

    pub(super) fn probe_preferences(&mut self, world: &World<'r>, tried: Tried) {
        for limit in &self.stock.rules.sides[tried.player.index()].limits {
            let (LimitKind::Prefer { condition, .. } | LimitKind::Most { among: condition, .. }) = &limit.kind else {
                continue;
            };
            self.compare_doubles(world, condition);
            if self.is_watching(limit.entry) {
                let applies = self.can_meet(world, limit.entry, (condition, true), Vec::new());
                let rating = matches!(limit.kind, LimitKind::Prefer { .. }).then(|| {
                    let may_fail = self.assume(self.copy(world), condition, false).is_some();
                    Range::between(i64::from(!may_fail), i64::from(applies || !may_fail))
                });
                self.rate(limit.entry, applies, rating);
            }
        }
    }

    /// At a point where looking ahead may end.
    pub(super) fn probe_turn(&mut self, world: &World<'r>) {
        let sides = self.stock.rules.sides.iter().zip(0..);
        let limits = sides
            .filter(|&(_, seat)| self.stock.others_decide || world.mover.contains(seat))
            .flat_map(|(side, _)| &side.limits);
        let limits: Vec<_> = limits.collect();
        for limit in limits.into_iter().filter(|_| world.begun.may_be(true)) {
            match &limit.kind {
                LimitKind::ForbidTurn(cond) => {
                    self.compare_doubles(world, cond);
                    self.probe(world, limit.entry, (cond, true), Vec::new());
                }
                LimitKind::Most { value, among } if self.is_watching(limit.entry) => {
                    let rating = self.reckoner(world).num(value);
                    self.rate(limit.entry, *among == Cond::Const(true), Some(rating));
                }
                _ => {}
            }
        }
    }

    fn rate(&mut self, entry: EntryId, applies: bool, rating: Option<Range>) {
        let (has_applied, ratings) = &mut self.log.ratings[entry.index()];
        *has_applied |= applies;
        *ratings = [*ratings, rating].into_iter().flatten().reduce(Range::join);
        match (*has_applied, ratings.is_some_and(|ratings| ratings.single().is_none())) {
            (true, true) => self.fire(Some(entry)),
            (true, false) => self.note(entry, || Cause::AllAlike),
            (false, _) => {}
        }
    }

    /// An `on capture` rule that applies keeps the victim in the game, even if its steps do nothing.
    pub(super) fn probe_captures(&mut self, world: &World<'r>, hooks: &'r [Stmt]) {
        for hook in hooks {
            match hook {
                Stmt::Rule(entry, body) => match &body[..] {
                    [Stmt::If(cond, _, no)] if no.is_empty() && self.has_condition(*entry) => {
                        self.probe(world, *entry, (cond, true), Vec::new());
                    }
                    _ => self.fire(Some(*entry)),
                },
                Stmt::If(_, rules, _) => self.probe_captures(world, rules),
                _ => {}
            }
        }
    }

    /// Whether the `if` round the steps of an `on capture` rule says when the rule applies, and is not one of its steps.
    fn has_condition(&self, entry: EntryId) -> bool {
        self.stock.rules.sides.iter().all(|side| match &side.on_capture[..] {
            [Stmt::If(any, rules, _)] => rules.iter().all(|rule| match rule {
                Stmt::Rule(own, body) if *own == entry => {
                    matches!(&body[..], [Stmt::If(cond, ..)] if cond == any || matches!(any, Cond::Or(all) if all.contains(cond)))
                }
                _ => true,
            }),
            _ => false,
        })
    }

    /// If this condition has a double in other rules, sees whether the two can differ here.
    pub(super) fn compare_doubles(&mut self, world: &World<'r>, cond: &'r Cond) {
        let is_it = |(ours, _): &(&Cond, &Cond)| std::ptr::eq(*ours, cond);
        let Some(index) = self.log.doubles.iter().position(is_it).filter(|_| self.is_recording) else { return };
        let (ours, theirs) = self.log.doubles.swap_remove(index);
        let is_same = [[(ours, false), (theirs, true)], [(theirs, false), (ours, true)]].iter().all(|demands| {
            self.obstacle(self.copy(world), demands).or_else(|| self.obstacle_on_every_path(world, demands)).is_some()
        });
        self.log.doubles.extend(is_same.then_some((ours, theirs)));
    }
}
