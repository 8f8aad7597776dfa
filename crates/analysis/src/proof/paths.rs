//! The moves that a rule may give in a world, in batches that are alike.

use houserules_engine::Piece;
use houserules_rules::{
    Board, Choice, DirectionId, Form, Leg, MoveId, MoveRule, Node, Num, Places, PlayerId, Selection, Set, Test,
};

use super::bounds::{Army, Contents, Region};
use super::range::Range;
use super::world::{Dice, Now, Spot, World};
use super::{Paths, Prover};

/// Which move is being judged or made.
#[derive(Clone, Copy)]
pub(super) struct Tried {
    pub player: PlayerId,
    pub id: MoveId,
    /// The piece that goes or is put.
    pub piece: Option<Piece>,
}

/// Where some paths have got to.
#[derive(Clone, Copy)]
struct Reached {
    way: Option<DirectionId>,
    at: Places,
    /// The places and the pieces that were taken on the way.
    taken: Option<(Places, Army)>,
}

impl<'r> Prover<'r> {
    pub(super) fn rule_of(&self, tried: Tried) -> &'r MoveRule {
        &self.stock.rules.sides[tried.player.index()].moves[tried.id.index()]
    }

    /// The moves of a rule by its form alone, that start on one of `starts` if they start anywhere.
    pub(super) fn batches(&mut self, world: &mut World<'r>, blank: Tried, starts: Places) -> Vec<(Tried, Now)> {
        let (rule, mut found) = (self.rule_of(blank), Vec::new());
        world.now = Now { rule: Range::exactly(blank.id.0.into()), ..Now::NONE };
        for (index, choice) in rule.choices.iter().enumerate() {
            let values = match choice {
                Choice::Die => Dice::face(world.dice.faces).filter(|_| world.dice.count.high > 0),
                Choice::Among(values) => {
                    world.now.choices[index] = Range::ANY;
                    let open = values.iter().filter(|(_, cond)| self.reckoner(world).truth(cond).may_be(true));
                    Range::of(open.map(|&(value, _)| value.into()))
                }
            };
            let Some(values) = values else { return found };
            world.now.choices[index] = values;
        }
        let anywhere = Reached { way: None, at: self.stock.places, taken: None };
        match &rule.form {
            Form::Go { pieces, legs, landings } => self.go(world, blank, (pieces, legs, landings), starts, &mut found),
            Form::Put { kind, places } => {
                world.now.piece = Range::exactly(kind.0.into());
                let tried = Tried { piece: Some(Piece { owner: blank.player, kind: *kind }), ..blank };
                found.extend(self.landings(world, blank.player, places, anywhere).map(|now| (tried, now)));
            }
            Form::Take(places) => {
                let reached = self.reckoner(world).set(places).may;
                let (at, pieces) = self.victims(world, blank.player, places, reached);
                found.extend(self.arriving(&world.now, at, Contents::of(pieces), true).map(|now| (blank, now)));
            }
            Form::Point(places) => {
                let at = self.reckoner(world).set(places).may;
                let contents = self.reckoner(world).contents(places, at).0;
                found.extend(self.arriving(&world.now, at, contents, false).map(|now| (blank, now)));
            }
            Form::Plain => found.push((blank, world.now.clone())),
        }
        found
    }

    fn go(
        &mut self,
        world: &mut World<'r>,
        blank: Tried,
        (pieces, legs, landings): (&Selection, &[Leg], &Set),
        starts: Places,
        found: &mut Vec<(Tried, Now)>,
    ) {
        let selected = self.reckoner(world).select(pieces);
        let starts = starts & selected.places.may;
        // What a move such as castling does to other pieces can be told only from where it starts.
        let rule = self.rule_of(blank);
        let is_intricate = Node::Cond(&rule.condition).contains(&mut |node| matches!(node, Node::Set(Set::From)))
            && rule.effects.iter().any(super::moves_pieces);
        for piece in world.pieces_on(&self.stock, selected.may, starts).iter() {
            let starts = starts & world.stands[self.stock.index(piece)];
            let groups = if is_intricate {
                starts.iter().map(Places::one).collect()
            } else {
                vec![starts & self.stock.single, starts - self.stock.single]
            };
            world.now.piece = Range::exactly(piece.kind.0.into());
            for starts in groups.into_iter().filter(|starts| !starts.is_empty()) {
                (world.now.places[0], world.now.way) = (Region::one_of(starts), None);
                world.now.contents[0] = self.on_single_places(starts, Contents::of(Army::one(piece)));
                let mut ends = Vec::new();
                let start =
                    Reached { way: None, at: if legs.is_empty() { self.stock.places } else { starts }, taken: None };
                self.walk(world, blank.player, legs, start, &mut ends);
                if !self.is_recording && !is_intricate {
                    ends = Vec::from_iter(ends.into_iter().reduce(Reached::join));
                }
                for end in ends {
                    world.now.way = end.way;
                    let paths = end.way.filter(|_| self.is_recording).map(|way| self.paths(blank, legs, way));
                    for mut now in self.landings(world, blank.player, landings, end) {
                        now.paths = paths.clone();
                        found.extend(now.follow_paths().map(|()| (Tried { piece: Some(piece), ..blank }, now)));
                    }
                }
            }
        }
    }

    fn walk(&self, world: &mut World<'r>, player: PlayerId, legs: &[Leg], start: Reached, ends: &mut Vec<Reached>) {
        let [leg, rest @ ..] = legs else { return ends.push(start) };
        for &way in leg.ways.iter().take_while(|_| !self.is_spent()) {
            world.now.way = Some(way);
            let (mut reckoner, Reached { mut at, mut taken, .. }) = (self.reckoner(world), start);
            if let Some(distance) = &leg.distance {
                let steps = reckoner.num(distance);
                let clear = leg.tests.first().map_or(self.stock.places, |test| reckoner.set(set_of(test)).may);
                let (mut front, is_endless) = (std::mem::take(&mut at), steps.high > self.stock.places.len() as i64);
                for step in 1..=steps.high.min(self.stock.places.len() as i64) {
                    at = if is_endless || steps.contains(step) { at | front } else { at };
                    front = reckoner.step(front, way) & clear;
                }
            }
            for test in leg.tests.iter().filter(|_| leg.distance.is_none()) {
                let allowed = reckoner.set(set_of(test)).may;
                let mut front = reckoner.step(at, way) & allowed;
                match test {
                    Test::Over(_) => {
                        while !(front - at).is_empty() {
                            (at, front) = (at | front, reckoner.step(front - at, way) & allowed);
                        }
                    }
                    Test::Via(_) => at = front,
                    Test::Take(set) => at = taken.insert(self.victims(world, player, set, front)).0,
                }
            }
            let at = if rest.is_empty() { reckoner.step(at, way) } else { at };
            if !at.is_empty() {
                self.walk(world, player, rest, Reached { way: Some(way), at, taken }, ends);
            }
        }
    }

    /// Those of the places, which are all in the set, where a player may capture, and the pieces that may be taken.
    fn victims(&self, world: &World<'r>, player: PlayerId, set: &Set, places: Places) -> (Places, Army) {
        let contents = self.reckoner(world).contents(set, places).0;
        let pieces = if (places & self.stock.shared).is_empty() { contents.pieces } else { self.stock.pieces };
        let guarded = world.safe - Army::of(1 << player.0, !0);
        let pieces = world.pieces_on(&self.stock, pieces - guarded, places);
        (places & world.places_of(&self.stock, pieces), pieces)
    }

    fn on_single_places(&self, places: Places, contents: Contents) -> Contents {
        if (places - self.stock.single).is_empty() { contents } else { Contents::ANY }
    }

    fn arriving(&self, now: &Now, at: Places, contents: Contents, captures: bool) -> Option<Now> {
        let mut now = (!at.is_empty()).then(|| Now { victim_is_to: captures, ..now.clone() })?;
        let spots = Spot::To as usize..=(if captures { Spot::Victim } else { Spot::To }) as usize;
        now.places[spots.clone()].fill(Region::one_of(at));
        now.contents[spots].fill(self.on_single_places(at, contents));
        Some(now)
    }

    /// The moves that end as a set allows: those that capture nothing by landing, and those that do.
    fn landings(
        &self,
        world: &World<'r>,
        player: PlayerId,
        set: &Set,
        end: Reached,
    ) -> impl Iterator<Item = Now> + use<> {
        let (at, shared) = (end.at & self.reckoner(world).set(set).may, self.stock.shared);
        let contents = self.reckoner(world).contents(set, at - shared).0;
        let batches = if let Some((places, pieces)) = end.taken {
            let mut now = self.arriving(&world.now, at, contents, false);
            if let Some(now) = &mut now {
                (now.places[2], now.contents[2]) =
                    (Region::one_of(places), self.on_single_places(places, Contents::of(pieces)));
            }
            [now, None]
        } else {
            let free = if contents.nothing { shared | world.vacant } else { shared };
            let (taken, pieces) = self.victims(world, player, set, at - shared);
            [
                self.arriving(&world.now, at & free, Contents::EMPTY, false),
                self.arriving(&world.now, taken, Contents::of(pieces), true),
            ]
        };
        batches.into_iter().flatten()
    }

    /// From each place, where a move whose last leg goes this way could end on an open board.
    fn paths(&mut self, tried: Tried, legs: &[Leg], way: DirectionId) -> Paths {
        let (board, places) = (&self.stock.rules.board, self.stock.places);
        let paths = self.known_paths.entry((tried.player, tried.id, way));
        paths
            .or_insert_with(|| places.iter().map(|from| (from, span(board, legs, way, Places::one(from)))).collect())
            .clone()
    }
}

pub(super) fn set_of(test: &Test) -> &Set {
    let (Test::Over(set) | Test::Via(set) | Test::Take(set)) = test;
    set
}

/// Where the legs lead on an open board, if the last of them goes this way.
pub(crate) fn span(board: &Board, legs: &[Leg], last_way: DirectionId, start: Places) -> Places {
    let [leg, rest @ ..] = legs else { return start };
    let ways = leg.ways.iter().filter(|&&way| !rest.is_empty() || way == last_way);
    let ends = ways.map(|&way| {
        let step = |at: Places| at.iter().filter_map(|place| board.next(place, way)).collect::<Places>();
        let slide = |at: Places| at | at.iter().flat_map(|place| board.ray(place, way)).collect();
        let at = match leg.distance {
            Some(Num::Const(steps)) if steps as usize <= board.places.len() => (1..steps).fold(start, |at, _| step(at)),
            Some(_) => slide(start),
            None => {
                leg.tests.iter().fold(start, |at, test| if let Test::Over(_) = test { slide(at) } else { step(at) })
            }
        };
        if rest.is_empty() { step(at) } else { at }
    });
    span(board, rest, last_way, ends.fold(Places::NONE, |all, ends| all | ends))
}

impl Reached {
    fn join(self, other: Self) -> Self {
        let taken = self.taken.zip(other.taken).map(|(ours, theirs)| (ours.0 | theirs.0, ours.1 | theirs.1));
        Self { way: self.way.filter(|_| self.way == other.way), at: self.at | other.at, taken }
    }
}
