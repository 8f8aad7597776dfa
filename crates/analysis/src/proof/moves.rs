//! Judging batches of moves, and making them.

use houserules_engine::Piece;
use houserules_rules::{Cond, Form, KindId, Limit, LimitKind, MoveId, Node, Offer, Places, PlayerId, Stmt};

use super::Prover;
use super::assume::{Demand, parts};
use super::bounds::{Army, Contents, Region, Truth};
use super::log::Cause;
use super::paths::Tried;
use super::range::Range;
use super::world::{Spot, World, gather};

fn asks_can(cond: &Cond) -> bool {
    Node::Cond(cond).contains(&mut |node| matches!(node, Node::Cond(Cond::Can(_))))
}

impl<'r> Prover<'r> {
    /// Whether `can move` may hold. The rules that it judges come into play by that.
    pub(super) fn ask(&mut self, world: &World<'r>, offer: &'r Offer) -> bool {
        let mut has_move = false;
        for &id in &offer.moves {
            if !has_move || !self.log.is_settled(self.stock.rules, offer.player, id) {
                self.each_legal(world, offer, id, true, &mut |_, _, _| has_move = true);
            }
        }
        has_move
    }

    /// The world after any move of an offer, and whether a rule may have stopped the turn.
    pub(super) fn play(&mut self, world: &World<'r>, offer: &'r Offer) -> (Option<World<'r>>, bool) {
        let (mut after, mut stops) = (None, false);
        self.log.has_moves |= self.is_recording;
        for &id in &offer.moves {
            self.each_legal(world, offer, id, false, &mut |prover, world, tried| {
                prover.probe_preferences(&world, tried);
                let mut kept = Vec::new();
                prover.forbids(tried.player).for_each(|(_, cond)| prover.kept_afterwards(&world, cond, &mut kept));
                for (world, becomes) in prover.promoted(world, tried) {
                    let made = prover.make(world, tried, becomes, &mut stops);
                    let sound = made.and_then(|made| prover.meet_all(made, &kept));
                    let repetitions = Range::between(0, prover.most_repetitions);
                    gather(&mut after, sound.map(|world| World { repetitions, ..world }));
                }
            });
        }
        (after, stops)
    }

    fn meet_all(&mut self, world: World<'r>, demands: &[Demand<'r>]) -> Option<World<'r>> {
        self.unrecorded(|prover| {
            demands.iter().try_fold(world, |world, &(cond, wanted)| prover.assume(world, cond, wanted))
        })
    }

    /// What must be so after a move that this condition has not forbidden.
    fn kept_afterwards(&self, world: &World<'r>, forbidden: &'r Cond, kept: &mut Vec<Demand<'r>>) {
        for part in parts((forbidden, false)) {
            match part {
                (Cond::Afterwards(inner), wanted) => kept.push((inner, wanted)),
                (Cond::And(items), false) => {
                    let mut open = items.iter().filter(|item| self.reckoner(world).truth(item) != Truth::Yes);
                    if let (Some(only), None) = (open.next(), open.next()) {
                        self.kept_afterwards(world, only, kept);
                    }
                }
                _ => {}
            }
        }
    }

    fn forbids(&self, player: PlayerId) -> impl Iterator<Item = (&'r Limit, &'r Cond)> + Clone + use<'r> {
        let limits = self.stock.rules.sides[player.index()].limits.iter();
        limits.filter_map(|limit| if let LimitKind::Forbid(cond) = &limit.kind { Some((limit, cond)) } else { None })
    }

    /// Visits each batch of a rule that the offer and the `forbid move` rules may let through.
    pub(super) fn each_legal(
        &mut self,
        world: &World<'r>,
        offer: &'r Offer,
        id: MoveId,
        is_question: bool,
        visit: &mut dyn FnMut(&mut Self, World<'r>, Tried),
    ) {
        let starts = offer.from.as_ref().map_or(self.stock.places, |from| self.reckoner(world).set(from).may);
        let entry = self.stock.rules.moves[id.index()].entry;
        // Inside `can move`, the rules that ask it themselves may be left out.
        let forbids: Vec<_> = self.forbids(offer.player).collect();
        let binding: Vec<_> = forbids.iter().copied().filter(|(_, cond)| !is_question || !asks_can(cond)).collect();
        self.each_possible(world, offer.player, id, starts, &mut |prover, world, tried| {
            prover.note(entry, || Cause::NotOffered);
            let Some(mut world) = prover.assume(world, &offer.condition, true) else { return };
            forbids.iter().for_each(|&(limit, cond)| prover.probe_forbid(&world, limit.entry, cond, &binding));
            for (limit, cond) in &binding {
                let Some(rest) = prover.assume(world, cond, false) else {
                    return prover.note(entry, || Cause::Forbidden(limit.entry));
                };
                world = rest;
            }
            let demands = binding.iter().map(|&(limit, cond)| ((cond, false), Cause::Forbidden(limit.entry)));
            prover.probe(&world, entry, (&prover.rule_of(tried).condition, true), demands.collect());
            visit(prover, world, tried);
        });
    }

    /// Visits each batch of a rule that its own `where` may let through.
    pub(super) fn each_possible(
        &mut self,
        world: &World<'r>,
        player: PlayerId,
        id: MoveId,
        starts: Places,
        visit: &mut dyn FnMut(&mut Self, World<'r>, Tried),
    ) {
        let (mut world, blank) = (self.copy(world), Tried { player, id, piece: None });
        let (entry, condition) = (self.stock.rules.moves[id.index()].entry, &self.rule_of(blank).condition);
        world.disturb(Army::NONE);
        self.note(entry, || Cause::NoPath);
        for (tried, now) in self.batches(&mut world, blank, starts) {
            world.now = now;
            let outer = self.tried.replace(tried);
            match self.assume(self.copy(&world), condition, true) {
                Some(world) => visit(self, world, tried),
                None => self.probe(&world, entry, (condition, true), Vec::new()),
            }
            self.tried = outer;
        }
    }

    /// The batch, divided by what its piece becomes.
    fn promoted(&mut self, mut world: World<'r>, tried: Tried) -> Vec<(World<'r>, Option<KindId>)> {
        let mut divided = Vec::new();
        let Some(piece) = tried.piece.filter(|_| matches!(self.rule_of(tried).form, Form::Go { .. })) else {
            return vec![(world, None)];
        };
        let all = self.stock.rules.sides[tried.player.index()].promotions.iter();
        let fitting: Vec<_> = all.filter(|promotion| promotion.kinds >> piece.kind.0 & 1 == 1).collect();
        for (index, promotion) in fitting.iter().enumerate() {
            let (places, mut there) = (self.reckoner(&world).set(&promotion.places), self.copy(&world));
            if there.now.confine(Spot::To, places.may, true).is_some() {
                let covers = |next: &houserules_rules::Promotion| {
                    next.into == promotion.into
                        && (there.now.at(Spot::To).may - self.reckoner(&there).set(&next.places).must).is_empty()
                };
                match fitting.get(index + 1).filter(|next| covers(next)) {
                    Some(next) => self.note(promotion.entry, || Cause::Repeats(next.entry)),
                    None => self.fire(Some(promotion.entry)),
                }
                divided.extend(promotion.into.iter().map(|&kind| (there.clone(), Some(kind))));
            }
            if world.now.confine(Spot::To, self.stock.places - places.must, true).is_none() {
                return divided;
            }
        }
        divided.push((world, None));
        divided
    }

    /// The world that `afterwards` asks about. A move's own `where` is judged before any promotion is chosen.
    pub(super) fn imagine(&mut self, world: World<'r>, tried: Tried) -> Option<World<'r>> {
        let mut after = None;
        for (world, becomes) in self.promoted(self.copy(&world), tried).into_iter().chain([(world, None)]) {
            gather(&mut after, self.make(world, tried, becomes, &mut false));
        }
        after
    }

    fn make(
        &mut self,
        mut world: World<'r>,
        tried: Tried,
        becomes: Option<KindId>,
        stops: &mut bool,
    ) -> Option<World<'r>> {
        let (rules, rule) = (self.stock.rules, self.rule_of(tried));
        let (side, outer) = (&rules.sides[tried.player.index()], self.rule.take());
        let goes = matches!(rule.form, Form::Go { .. });
        if let Some(piece) = tried.piece.filter(|_| goes && self.is_recording) {
            self.log.movers = self.log.movers | Army::one(piece);
        }
        world.begun = Truth::Yes;
        let made = (|| {
            let mut world = self.hooks(world, &side.before_move, stops)?;
            if world.now.at(Spot::Victim).most > 0 {
                world = self.capture(world, &side.on_capture, stops)?;
            }
            match tried.piece {
                Some(piece) if goes => world.go(&mut self.stock, piece, becomes),
                Some(piece) => world.put_by_move(&mut self.stock, piece),
                None => {}
            }
            let world = self.hooks(world, &rule.effects, stops)?;
            let mut world = self.hooks(world, &side.after_move, stops)?;
            world.disturb(Army::NONE);
            world.carried.clear();
            world.repetitions = Range::between(0, self.most_repetitions);
            world.last = *world.now.at(Spot::To);
            Some(world)
        })();
        self.rule = outer;
        made
    }

    fn capture(&mut self, mut world: World<'r>, hooks: &'r [Stmt], stops: &mut bool) -> Option<World<'r>> {
        self.log.has_captures |= self.is_recording;
        if !hooks.is_empty() {
            self.probe_captures(&world, hooks);
            return self.hooks(world, hooks, stops);
        }
        let (victim, pieces) = (*world.now.at(Spot::Victim), world.now.contents[Spot::Victim as usize].pieces);
        world.take_away(&self.stock, pieces, &victim, Range::exactly(1));
        if (victim.may - self.stock.single).is_empty() {
            let first = if world.now.victim_is_to { Spot::To } else { Spot::Victim };
            world.now.contents[first as usize..].fill(Contents::EMPTY);
        }
        Some(world)
    }

    /// A `stop` inside a move leaves some of these steps, and the move goes on.
    fn hooks(&mut self, world: World<'r>, hooks: &'r [Stmt], stops: &mut bool) -> Option<World<'r>> {
        let (mut world, mut skipped) = (Some(world), None);
        for hook in hooks {
            let mut stopped = None;
            world = self.stmt(world?, hook, &mut stopped);
            *stops |= stopped.is_some();
            gather(&mut skipped, stopped.clone());
            gather(&mut world, stopped);
        }
        gather(&mut world, skipped);
        world
    }
}

impl<'r> World<'r> {
    fn go(&mut self, stock: &mut super::Stock, piece: Piece, becomes: Option<KindId>) {
        let (from, to) = (*self.now.at(Spot::From), *self.now.at(Spot::To));
        let there = self.now.contents[Spot::From as usize];
        // An earlier rule may have changed the piece, and a column moves whole.
        let others = if (from.may - stock.shared).is_empty() { Army::NONE } else { there.pieces - Army::one(piece) };
        let others = self.pieces_on(stock, others, from.may - stock.shared);
        let is_sure = others.is_empty() && !there.nothing;
        self.clear_landing(stock, &to);
        self.carried = self.carry_marks(stock, Army::one(piece) | others, from.may, to.may);
        self.leave(stock, Army::one(piece) | others, from.may);
        let mut arrived = others;
        for old in (Army::one(piece) | others).iter() {
            let new = Piece { kind: becomes.unwrap_or(old.kind), ..old };
            self.turn_into(stock, old, new, Range::between(is_sure.into(), 1));
            arrived = arrived | Army::one(new);
        }
        self.bring(stock, arrived, to.may);
        if is_sure && (to.may - stock.single).is_empty() {
            let last = if self.now.victim_is_to { Spot::Victim } else { Spot::To };
            self.now.contents[Spot::To as usize..=last as usize].fill(Contents::of(arrived));
            self.now.contents[Spot::From as usize] = Contents::EMPTY;
        }
    }

    fn put_by_move(&mut self, stock: &mut super::Stock, piece: Piece) {
        let to = *self.now.at(Spot::To);
        self.clear_landing(stock, &to);
        self.add(stock, Army::one(piece), to.may, Range::exactly(1));
        if (to.may - stock.single).is_empty() {
            self.now.contents[Spot::To as usize] = Contents::of(Army::one(piece));
        }
    }

    fn clear_landing(&mut self, stock: &super::Stock, to: &Region) {
        let lost = Region::new(to.may - stock.shared, Places::NONE, 0, 1);
        self.take_away(stock, self.now.contents[Spot::To as usize].pieces, &lost, Range::between(0, 1));
    }
}
