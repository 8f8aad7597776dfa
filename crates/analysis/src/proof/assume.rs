//! Narrowing a world to the positions in which a condition holds, or fails.

use houserules_rules::{Comparison, Cond, Node, Num, Places, Set, Ways, Which};

use super::Prover;
use super::bounds::{Army, Contents, Region, Truth};
use super::range::Range;
use super::reckon::{Reckoner, orders};
use super::stock::Stock;
use super::world::{Claim, Fact, Spot, World, gather};

/// A condition, and whether it is to hold or to fail.
pub(crate) type Demand<'r> = (&'r Cond, bool);

/// The parts of a demand, all of which must be met.
pub(crate) fn parts<'r>((cond, wanted): Demand<'r>) -> Vec<Demand<'r>> {
    match (cond, wanted) {
        (Cond::Not(inner), _) => parts((inner, !wanted)),
        (Cond::And(items), true) | (Cond::Or(items), false) => {
            items.iter().flat_map(|item| parts((item, wanted))).collect()
        }
        _ => vec![(cond, wanted)],
    }
}

impl<'r> Prover<'r> {
    pub(super) fn reckoner<'a>(&'a self, world: &'a World<'r>) -> Reckoner<'a, 'r> {
        Reckoner::new(&self.stock, world)
    }

    /// The positions that meet a demand, and those that do not.
    pub(super) fn divide(&mut self, world: World<'r>, cond: &'r Cond) -> [Option<World<'r>>; 2] {
        [self.assume(self.copy(&world), cond, true), self.assume(world, cond, false)]
    }

    /// `None` if no position is left.
    pub(super) fn assume(&mut self, world: World<'r>, cond: &'r Cond, wanted: bool) -> Option<World<'r>> {
        self.compare_doubles(&world, cond);
        if self.is_spent() {
            return None;
        }
        let mut world = match cond {
            Cond::Not(inner) => return self.assume(world, inner, !wanted),
            Cond::And(items) | Cond::Or(items) if matches!(cond, Cond::And(_)) == wanted => {
                let contradicts = |fact: &Fact| fact.claim == Claim::Holds(cond, !wanted);
                let world = (!world.facts.iter().any(contradicts)).then_some(world)?;
                return items.iter().try_fold(world, |world, item| self.assume(world, item, wanted));
            }
            Cond::And(items) | Cond::Or(items) => {
                let (mut found, mut rest) = (None, Some(world));
                for (index, item) in items.iter().enumerate() {
                    let Some(world) = rest.take() else { break };
                    if index + 1 < items.len() {
                        rest = self.assume(self.copy(&world), item, !wanted);
                    }
                    gather(&mut found, self.assume(world, item, wanted));
                }
                found?
            }
            _ => match self.reckoner(&world).truth(cond) {
                Truth::Maybe => self.narrow(world, cond, wanted)?,
                truth => return truth.may_be(wanted).then_some(world),
            },
        };
        if self.reckoner(&world).truth(cond) == Truth::Maybe {
            world.learn(&self.stock, Claim::Holds(cond, wanted), &[Node::Cond(cond)]);
        }
        Some(world)
    }

    /// Notes the bounds that a failed condition sets to the pieces, in a form that is the same in every world, and so
    /// lasts from turn to turn.
    pub(super) fn keep_bounds(&self, world: &mut World<'r>, failed: &'r Cond) {
        for part in parts((failed, false)) {
            let (Cond::Compare(comparison, num, Num::Const(limit)), wanted) = part else { continue };
            let ([less, equal, more], limit) = (orders(*comparison).map(|holds| holds == wanted), i64::from(*limit));
            if less != more && pieces_read(Node::Num(num), false).is_some() {
                let gap = i64::from(!equal);
                let range = if less {
                    Range::between(Range::ANY.low, limit - gap)
                } else {
                    Range::between(limit + gap, Range::ANY.high)
                };
                world.facts.retain(|fact| !matches!(fact.claim, Claim::Within(known, _) if known == num));
                world.learn(&self.stock, Claim::Within(num, range), &[Node::Num(num)]);
            }
        }
    }

    fn narrow(&mut self, mut world: World<'r>, cond: &'r Cond, wanted: bool) -> Option<World<'r>> {
        match cond {
            Cond::Any(set) => self.narrow_set(&mut world, set, wanted)?,
            Cond::Same(one, other) if wanted => {
                for (one, other) in [(one, other), (other, one)] {
                    if let (Set::From | Set::To | Set::Victim, Some(spot)) = (one, Spot::holding(one)) {
                        let other = self.reckoner(&world).set(other);
                        world.now.confine(spot, other.may, other.least > 0)?;
                    }
                }
            }
            Cond::Compare(comparison, left, right) => self.narrow_both(&mut world, *comparison, left, right, wanted)?,
            Cond::IsMove(id) if wanted => world.now.rule = Range::exactly(id.0.into()),
            Cond::IsMove(id) => world.now.rule = world.now.rule.without(id.0.into())?,
            Cond::RoundOver => world.round_over = wanted.into(),
            Cond::Attacked(player, Set::Pieces(pieces)) if !wanted => {
                let selected = self.reckoner(&world).select(pieces);
                let is_inside = |piece| (world.stands[self.stock.index(piece)] - selected.places.must).is_empty();
                let guarded = (selected.sure & Army::of(1 << player.0, !0)).filter(is_inside);
                if Spot::holding(&pieces.places).is_none() && !self.stock.has_columns() {
                    world.safe = world.safe | (guarded - self.exposed);
                }
            }
            Cond::Can(offer) if self.is_recording && self.tried.is_none() => {
                let has_move = self.ask(&world, offer);
                return (has_move || !wanted).then_some(world);
            }
            Cond::Afterwards(inner) if self.is_recording && !matches!(**inner, Cond::Attacked(..)) => {
                if let Some(tried) = self.tried {
                    self.unrecorded(|prover| {
                        let after = prover.imagine(prover.copy(&world), tried)?;
                        prover.assume(after, inner, wanted)
                    })?;
                }
            }
            _ => {}
        }
        Some(world)
    }

    fn narrow_set(&self, world: &mut World<'r>, set: &'r Set, wanted: bool) -> Option<()> {
        let (stock, region) = (&self.stock, self.reckoner(world).set(set));
        match (Spot::holding(set), wanted, set) {
            (Some(spot), true, _) => {
                world.now.confine(spot, region.may, true)?;
                if let Set::Pieces(pieces) = set
                    && (region.may - stock.single).is_empty()
                {
                    let selected = self.reckoner(world).select(pieces).may;
                    world.now.contents[spot as usize] = Contents::of(selected);
                }
            }
            (Some(spot), false, _) => {
                let mut each = self.copy(world);
                each.now.places[spot as usize] = Region::exactly(world.now.at(spot).may);
                // This tries every place at once, which is right only if the set asks nothing else about the move.
                let is_simple = |node: Node| !matches!(node, Node::Set(Set::Except(..)) | Node::Num(_) | Node::Cond(_));
                let asks_once =
                    count(Node::Set(set), &|node| matches!(node, Node::Set(Set::From | Set::To | Set::Victim)));
                if asks_once == 1 && count(Node::Set(set), &|node| !is_simple(node)) == 0 {
                    let inside = self.reckoner(&each).set(set).must;
                    world.now.confine(spot, stock.places - inside, false)?;
                }
            }
            (None, _, Set::Mark(slot)) => {
                world.marks[slot.index()] =
                    Region::new(region.may, region.must, 1, if wanted { region.most } else { 0 });
            }
            (None, false, _) if !stock.has_columns() => {
                let absent = |piece| self.reckoner(world).set_at(set, Some(Contents::of(Army::one(piece)))).must;
                let absent: Vec<Places> = stock.pieces.iter().map(absent).collect();
                let is_plain = matches!(set, Set::Pieces(pieces) if matches!(pieces.places, Set::Const(_)));
                for (index, absent) in absent.into_iter().enumerate() {
                    // A shared place may hold other pieces too, which only a plain selection does not mind.
                    world.stands[index] = world.stands[index] - if is_plain { absent } else { absent & stock.single };
                    if world.stands[index].is_empty() {
                        world.counts[index] = world.counts[index].within(0, 0)?;
                    }
                }
            }
            (None, true, Set::Pieces(pieces)) => {
                if let Some(piece) = self.reckoner(world).select(pieces).may.single() {
                    let index = stock.index(piece);
                    world.counts[index] = world.counts[index].within(1, i64::MAX)?;
                    if world.counts[index].high == 1 {
                        world.stands[index] = region.may;
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    fn narrow_both(
        &self,
        world: &mut World<'r>,
        comparison: Comparison,
        left: &'r Num,
        right: &'r Num,
        wanted: bool,
    ) -> Option<()> {
        let (holding, possible) = (orders(comparison), self.reckoner(world).order(left, right));
        let [less, equal, more] = [0, 1, 2].map(|order| possible[order] && holding[order] == wanted);
        let [one, other] = [left, right].map(|num| self.reckoner(world).num(num));
        for (num, value, other, less, more) in [(left, one, other, less, more), (right, other, one, more, less)] {
            let gap = i64::from(!equal);
            let narrowed = match (less, more, other.single()) {
                (false, false, _) => value.meet(other)?,
                (true, true, Some(other)) if !equal => value.without(other)?,
                (true, true, _) => value,
                (true, false, _) => value.within(value.low, other.high - gap)?,
                (false, true, _) => value.within(other.low + gap, value.high)?,
            };
            if narrowed != value {
                self.narrow_number(world, num, narrowed)?;
            }
        }
        if one.single().is_none() && other.single().is_none() {
            let claim = Claim::Order(left, right, [less, equal, more]);
            world.learn(&self.stock, claim, &[Node::Num(left), Node::Num(right)]);
        }
        Some(())
    }

    fn narrow_number(&self, world: &mut World<'r>, num: &'r Num, value: Range) -> Option<()> {
        match num {
            Num::Counter(slot) => world.counters[slot.index()] = value,
            Num::Choice(index) => world.now.choices[usize::from(*index)] = value,
            Num::DiceSum => world.dice.sum = value,
            Num::DiceCount => world.dice.count = value,
            Num::Previous => world.previous = value,
            Num::Starter => world.starter = value,
            Num::Piece => world.now.piece = value,
            Num::Repetitions => world.repetitions = value,
            _ => {
                self.narrow_through(world, num, value)?;
                world.facts.retain(|fact| !matches!(fact.claim, Claim::Within(known, _) if known == num));
                world.learn(&self.stock, Claim::Within(num, value), &[Node::Num(num)]);
            }
        }
        Some(())
    }

    /// Passes what is known of a number on to the things that it is made from.
    fn narrow_through(&self, world: &mut World<'r>, num: &'r Num, value: Range) -> Option<()> {
        match num {
            Num::Lookup(table, set) if matches!(**set, Set::From | Set::To | Set::Victim) => {
                let spot = Spot::holding(set)?;
                let fits = |index: usize| table.get(index).is_none_or(|&entry| value.contains(entry.into()));
                let allowed = world.now.at(spot).may.iter().filter(|place| fits(place.index())).collect();
                world.now.confine(spot, allowed, !value.contains(0))?;
            }
            Num::CountPieces(_) | Num::Total(..) if !self.stock.has_columns() => {
                if let Some(selected) = self.reckoner(world).counted(num)
                    && let Some(piece) = selected.may.single()
                {
                    let index = self.stock.index(piece);
                    let is_whole =
                        selected.sure == selected.may && (world.stands[index] - selected.places.must).is_empty();
                    let high = if is_whole { value.high } else { i64::MAX };
                    world.counts[index] = world.counts[index].within(value.low, high)?;
                }
            }
            _ => {}
        }
        Some(())
    }
}

impl<'r> World<'r> {
    fn learn(&mut self, stock: &Stock, claim: Claim<'r>, nodes: &[Node]) {
        let about = nodes.iter().try_fold(Army::NONE, |all, &node| Some(all | pieces_read(node, false)?));
        self.facts.push(Fact { claim, about: about.filter(|_| !stock.has_columns()) });
    }
}

pub(super) fn count(node: Node, test: &dyn Fn(Node) -> bool) -> usize {
    let mut found = usize::from(test(node));
    node.each_child(&mut |child| found += count(child, test));
    found
}

/// The pieces whose places settle an expression, if nothing else has a part in it.
fn pieces_read(node: Node, in_loop: bool) -> Option<Army> {
    let mut read = match node {
        Node::Num(Num::CountPieces(pieces)) | Node::Set(Set::Pieces(pieces)) => match (&pieces.owners, &pieces.kinds) {
            (Which::Among(owners), Which::Among(kinds)) => Some(Army::of(*owners, *kinds)),
            _ => None,
        },
        Node::Set(Set::Local(_)) if in_loop => Some(Army::NONE),
        Node::Num(Num::Const(_) | Num::CountPlaces(_) | Num::Lookup(..) | Num::Arithmetic(..) | Num::Total(..))
        | Node::Num(Num::Longest(_, Ways::Fixed(_)))
        | Node::Set(Set::Ahead(_, Ways::Fixed(_), _) | Set::Ray(_, Ways::Fixed(_)))
        | Node::Set(Set::Const(_) | Set::Union(_) | Set::Intersection(_) | Set::Except(..) | Set::Reach(..))
        | Node::Cond(Cond::Any(_) | Cond::Same(..) | Cond::Compare(..) | Cond::Not(_) | Cond::And(_) | Cond::Or(_)) => {
            Some(Army::NONE)
        }
        _ => None,
    };
    node.each_child(&mut |child| {
        let in_loop = match node {
            Node::Set(Set::Reach(local, ..)) => {
                !child.contains(&mut |inner| matches!(inner, Node::Set(Set::Local(other)) if other != local))
            }
            _ => in_loop,
        };
        read = read.and_then(|read| Some(read | pieces_read(child, in_loop)?));
    });
    read
}
