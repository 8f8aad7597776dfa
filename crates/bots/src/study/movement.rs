//! Where a piece can go from each place, on a board that is partly filled.

use houserules_engine::Piece;
use houserules_rules::{Choice, Form, Leg, MoveId, MoveRule, Node, Num, PlaceId, Rules, Test, Which};

use super::has_bit;
use super::partial::{Cover, Partial};

/// The share of places taken to be empty. The two sides hold the rest equally.
const EMPTY: f32 = 0.7;
/// Paths traced for one move rule from one place, which only a contrived pattern exceeds.
const MOST_PATHS: u32 = 600;

pub(crate) struct Movement {
    /// For each place.
    pub from: Vec<Reach>,
}

#[derive(Default)]
pub(crate) struct Reach {
    /// Where the piece can get without capturing, each with the pips that it takes, or 1 without dice.
    pub steps: Vec<(PlaceId, u8)>,
    /// The plain steps and slides, which are quick to follow on a real board.
    pub rays: Vec<Ray>,
    /// The places that it can go to and those that it attacks, each with the chance that the way is open.
    quiet: Vec<(PlaceId, f32)>,
    attacks: Vec<(PlaceId, f32)>,
}

pub(crate) struct Ray {
    /// Nearest first.
    pub places: Vec<PlaceId>,
    pub quiet: bool,
    pub captures: bool,
}

impl Reach {
    /// How many places the piece commands: going to one counts a half, and so does attacking one.
    pub fn breadth(&self) -> f32 {
        self.quiet.iter().chain(&self.attacks).map(|(_, chance)| chance / 2.0).sum()
    }

    /// The places that it commands, each with whether that is by capturing.
    pub fn targets(&self) -> impl Iterator<Item = (PlaceId, bool)> {
        let quiet = self.quiet.iter().map(|&(place, _)| (place, false));
        quiet.chain(self.attacks.iter().map(|&(place, _)| (place, true)))
    }

    pub fn can_capture(&self) -> bool {
        !self.attacks.is_empty()
    }
}

impl Movement {
    pub fn of(rules: &Rules, piece: Piece) -> Self {
        let mut from: Vec<Reach> = rules.board.places.iter().map(|_| Reach::default()).collect();
        let mut faces: Vec<Option<u8>> = rules.faces.iter().copied().map(Some).collect();
        faces.dedup();
        for (index, rule) in rules.sides[piece.owner.index()].moves.iter().enumerate() {
            let Form::Go { pieces, .. } = &rule.form else { continue };
            if matches!(pieces.kinds, Which::Among(kinds) if !has_bit(kinds, piece.kind.index())) {
                continue;
            }
            let known = Partial { rules, piece, rule: MoveId::new(index), from: None, to: None, die: None };
            let places = known.cover(&pieces.places).map_or(rules.board.on_board, |cover| cover.own);
            for &die in if uses_dice(rule) { &faces[..] } else { &[None] } {
                for place in places.iter() {
                    trace(Partial { from: Some(place), die, ..known }, rule, place, &mut from[place.index()]);
                }
            }
        }
        Self { from }
    }
}

fn uses_dice(rule: &MoveRule) -> bool {
    let mut found = rule.choices.contains(&Choice::Die);
    rule.each_root(&mut |root| {
        found = found || root.contains(&mut |node| matches!(node, Node::Num(Num::DiceSum | Num::Showing(_))));
    });
    found
}

fn trace(known: Partial, rule: &MoveRule, from: PlaceId, reach: &mut Reach) {
    let Form::Go { legs, landings, .. } = &rule.form else { return };
    let Some(landings) = known.cover(landings) else { return };
    let mut tracer = Tracer { known, rule, landings, reach, paths_left: MOST_PATHS };
    let start = Path { at: from, chance: 1.0, victim: None };
    if legs.is_empty() {
        // A piece that may go anywhere says nothing about how pieces differ.
        landings.any().iter().for_each(|at| tracer.land(Path { at, chance: 0.0, ..start }));
    } else {
        tracer.add_rays(legs, from);
        tracer.follow_legs(legs, start);
    }
}

#[derive(Clone, Copy)]
struct Path {
    at: PlaceId,
    chance: f32,
    victim: Option<PlaceId>,
}

struct Tracer<'a> {
    known: Partial<'a>,
    rule: &'a MoveRule,
    landings: Cover,
    reach: &'a mut Reach,
    paths_left: u32,
}

impl Tracer<'_> {
    fn add_rays(&mut self, legs: &[Leg], from: PlaceId) {
        let [Leg { ways, distance: None, tests }] = legs else { return };
        let length = match &tests[..] {
            [] => 1,
            [Test::Over(_)] => usize::MAX,
            _ => return,
        };
        if self.known.cond(&self.rule.condition) != Some(true) {
            return;
        }
        let landings = self.landings.any();
        for &way in ways {
            let ray = self.known.rules.board.ray(from, way).take(length);
            let places: Vec<PlaceId> = ray.take_while(|&place| landings.contains(place)).collect();
            if let Some(&first) = places.first() {
                let (quiet, captures) = (self.landings.empty.contains(first), self.landings.enemy.contains(first));
                self.reach.rays.push(Ray { places, quiet, captures });
            }
        }
    }

    fn follow_legs(&mut self, legs: &[Leg], path: Path) {
        let Some((leg, later)) = legs.split_first() else { return };
        for &way in &leg.ways {
            let line: Vec<PlaceId> = self.known.rules.board.ray(path.at, way).collect();
            match leg.distance.as_ref().map(|distance| self.known.num(distance)) {
                Some(Some(steps)) => self.stride(leg, &line, steps as usize, path),
                Some(None) => {
                    let path = Path { chance: path.chance / line.len().max(1) as f32, ..path };
                    (1..=line.len()).for_each(|steps| self.stride(leg, &line, steps, path));
                }
                None => self.follow_tests(&leg.tests, &line, later, path),
            }
        }
    }

    fn stride(&mut self, leg: &Leg, line: &[PlaceId], steps: usize, mut path: Path) {
        let Some((&at, passed)) = line.get(..steps).and_then(<[PlaceId]>::split_last) else { return };
        if let [Test::Over(set)] = &leg.tests[..]
            && let Some(cover) = self.known.cover(set)
        {
            path.chance *= passed.iter().map(|&place| chance_of(&cover, place)).product::<f32>();
        }
        if path.chance > 0.0 {
            self.land(Path { at, ..path });
        }
    }

    fn follow_tests(&mut self, tests: &[Test], line: &[PlaceId], later: &[Leg], path: Path) {
        if self.paths_left == 0 || path.chance == 0.0 {
            return;
        }
        self.paths_left -= 1;
        let Some((test, rest)) = tests.split_first() else {
            match line.first() {
                _ if !later.is_empty() => self.follow_legs(later, path),
                Some(&at) => self.land(Path { at, ..path }),
                None => {}
            }
            return;
        };
        if matches!(test, Test::Over(_)) {
            self.follow_tests(rest, line, later, path);
        }
        let (Test::Over(set) | Test::Via(set) | Test::Take(set)) = test;
        let (Some((&at, line)), Some(cover)) = (line.split_first(), self.known.cover(set)) else { return };
        let passed = Path { at, chance: path.chance * chance_of(&cover, at), ..path };
        match test {
            Test::Over(_) => self.follow_tests(tests, line, later, passed),
            Test::Via(_) => self.follow_tests(rest, line, later, passed),
            Test::Take(_) if cover.enemy.contains(at) => {
                self.follow_tests(rest, line, later, Path { at, victim: Some(at), ..path });
            }
            Test::Take(_) => {}
        }
    }

    fn land(&mut self, Path { at, chance, victim }: Path) {
        let known = Partial { to: Some(at), ..self.known };
        let allowed = known.cond(&self.rule.condition);
        if allowed == Some(false) || !self.landings.any().contains(at) {
            return;
        }
        // A move with a condition on the position, like castling, is too rare to add to a piece's worth.
        let chance = if allowed.is_some() { chance } else { 0.0 };
        if let Some(victim) = victim.or(self.landings.enemy.contains(at).then_some(at)) {
            raise(&mut self.reach.attacks, victim, chance);
        }
        if victim.is_none() && self.landings.empty.contains(at) {
            raise(&mut self.reach.quiet, at, chance);
            let side = &known.rules.sides[known.piece.owner.index()];
            let end = known.sent_on(&self.rule.effects).or_else(|| known.sent_on(&side.after_move)).unwrap_or(at);
            self.reach.steps.push((end, known.die.unwrap_or(1).max(1)));
        }
    }
}

fn chance_of(cover: &Cover, place: PlaceId) -> f32 {
    let shares = [(&cover.empty, EMPTY), (&cover.own, (1.0 - EMPTY) / 2.0), (&cover.enemy, (1.0 - EMPTY) / 2.0)];
    shares.iter().filter(|(places, _)| places.contains(place)).map(|(_, share)| share).sum()
}

fn raise(chances: &mut Vec<(PlaceId, f32)>, place: PlaceId, chance: f32) {
    match chances.iter_mut().find(|(known, _)| *known == place) {
        Some((_, known)) => *known = known.max(chance),
        None if chance > 0.0 => chances.push((place, chance)),
        None => {}
    }
}
