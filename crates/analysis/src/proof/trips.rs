//! The moves that a form allows, one by one, so that two forms can be compared.

use houserules_engine::Piece;
use houserules_rules::{DirectionId, Form, KindId, Leg, MoveRule, Node, Num, PlaceId, Places, Rules, Set, Test};

use super::bounds::{Army, Contents};
use super::paths::set_of;
use super::{Reckoner, Stock, World};

/// One way for a move to go, with what the places on it may hold.
#[derive(Clone)]
pub(super) struct Trip {
    at: PlaceId,
    pub way: Option<DirectionId>,
    victim: Option<PlaceId>,
    needs: Vec<(PlaceId, Contents)>,
}

impl Trip {
    /// Whether this is possible wherever another is, in a game with these pieces. Directions are not compared.
    pub fn allows(&self, other: &Self, pieces: Army) -> bool {
        let meets = |&(place, sure): &(PlaceId, Contents)| {
            let known = other.needs.iter().filter(|need| need.0 == place);
            known.fold(Contents { pieces, nothing: true }, |all, need| all.and(need.1)).except(sure)
                == Contents::IMPOSSIBLE
        };
        (self.at, self.victim) == (other.at, other.victim) && self.needs.iter().all(meets)
    }
}

/// Whether a move is the same in two games with the same board and pieces, however its form is written.
pub(crate) fn move_alike(games: [&Rules; 2], name: &str) -> bool {
    let Some(index) = games[0].moves.iter().position(|rule| rule.name == name) else { return false };
    let stocks = games.map(Stock::new);
    let worlds = stocks.each_ref().map(World::anything);
    // Each game numbers its directions as it meets them.
    let route = |side: usize, way: Option<DirectionId>| way.map(|way| &games[side].board.directions[way.index()].next);
    let names_ways = |rule: &MoveRule| {
        let mut test = |node| matches!(node, Node::Set(Set::Ahead(..) | Set::Ray(..)) | Node::Num(Num::Longest(..)));
        let mut parts = rule.effects.iter().map(Node::Stmt).chain([Node::Cond(&rule.condition)]);
        games[0].board != games[1].board && parts.any(|part| part.contains(&mut test))
    };
    let covers = |rules: [&MoveRule; 2], side: usize| {
        let [mut ours, mut theirs] = [side, 1 - side].map(|side| Reckoner::new(&stocks[side], &worlds[side]));
        for start in starts(&mut ours, &worlds[side], &rules[side].form)? {
            let allowed = trips(&mut theirs, &rules[1 - side].form, start, true)?;
            for trip in trips(&mut ours, &rules[side].form, start, false)? {
                let is_parallel = |other: &&Trip| route(1 - side, other.way) == route(side, trip.way);
                allowed.iter().filter(|other| other.allows(&trip, stocks[side].pieces)).find(is_parallel)?;
            }
        }
        Some(())
    };
    games[0].sides.iter().zip(&games[1].sides).all(|(ours, theirs)| {
        let (ours, Some(theirs)) = (&ours.moves[index], theirs.moves.get(index)) else { return false };
        (&ours.choices, &ours.condition, &ours.effects) == (&theirs.choices, &theirs.condition, &theirs.effects)
            && games[0].moves.len() == games[1].moves.len()
            && games[0].counters == games[1].counters
            && !names_ways(ours)
            && covers([ours, theirs], 0).and(covers([ours, theirs], 1)).is_some()
    })
}

/// The piece that goes and its place, or nothing for a piece that is put.
type Start = (KindId, Option<(Piece, PlaceId)>);

pub(super) fn starts(reckoner: &mut Reckoner, world: &World, form: &Form) -> Option<Vec<Start>> {
    let stock = reckoner.stock;
    match form {
        _ if stock.single != stock.places => None,
        Form::Go { pieces, .. } => {
            let selected = reckoner.select(pieces);
            let places = |piece| (world.stands[stock.index(piece)] & selected.places.may).iter();
            Some(
                selected
                    .may
                    .iter()
                    .flat_map(|piece| places(piece).map(move |from| (piece.kind, Some((piece, from)))))
                    .collect(),
            )
        }
        Form::Put { kind, .. } => Some(vec![(*kind, None)]),
        _ => None,
    }
}

/// All the trips that a form may allow, or only those that it surely does. `None` if that cannot be told.
pub(super) fn trips(reckoner: &mut Reckoner, form: &Form, (kind, start): Start, surely: bool) -> Option<Vec<Trip>> {
    let mut walker = Walker { reckoner, surely };
    let anywhere =
        walker.reckoner.stock.places.iter().map(|at| Trip { at, way: None, victim: None, needs: Vec::new() });
    let (ends, landings): (Vec<_>, _) = match (form, start) {
        (Form::Put { kind: own, places }, None) if *own == kind => (anywhere.collect(), places),
        (Form::Go { pieces, legs, landings }, Some((piece, from))) => {
            let selected = walker.reckoner.select(pieces);
            let is_its = !(selected.sure & Army::one(piece)).is_empty() && selected.places.must.contains(from);
            let start = Trip { at: from, way: None, victim: None, needs: Vec::new() };
            (!surely || is_its).then_some(())?;
            (if legs.is_empty() { anywhere.collect() } else { walker.along(legs, start)? }, landings)
        }
        _ => return None,
    };
    Some(ends.into_iter().filter_map(|trip| walker.test(trip, landings)).collect())
}

struct Walker<'w, 'a, 'r> {
    reckoner: &'w mut Reckoner<'a, 'r>,
    surely: bool,
}

/// A move with more ways than this from one place is not looked into.
const MOST_TRIPS: usize = 500;

impl Walker<'_, '_, '_> {
    fn test(&mut self, mut trip: Trip, set: &Set) -> Option<Trip> {
        let (may, sure) = self.reckoner.contents(set, Places::one(trip.at));
        let contents = if self.surely { sure } else { may };
        trip.needs.push((trip.at, contents));
        (contents != Contents::IMPOSSIBLE).then_some(trip)
    }

    fn step(&self, trip: &Trip, way: DirectionId) -> Option<Trip> {
        Some(Trip { at: self.reckoner.stock.rules.board.next(trip.at, way)?, way: Some(way), ..trip.clone() })
    }

    fn along(&mut self, legs: &[Leg], start: Trip) -> Option<Vec<Trip>> {
        let [leg, rest @ ..] = legs else { return Some(vec![start]) };
        let mut ends = Vec::new();
        for &way in leg.distance.is_none().then_some(&leg.ways)? {
            let mut trips = vec![start.clone()];
            for test in &leg.tests {
                let mut passed = Vec::new();
                for mut trip in trips {
                    passed.extend(matches!(test, Test::Over(_)).then(|| trip.clone()));
                    while let Some(next) = self.step(&trip, way).and_then(|next| self.test(next, set_of(test))) {
                        trip =
                            Trip { victim: if let Test::Take(_) = test { Some(next.at) } else { next.victim }, ..next };
                        passed.push(trip.clone());
                        (passed.len() < MOST_TRIPS).then_some(())?;
                        if !matches!(test, Test::Over(_)) {
                            break;
                        }
                    }
                }
                trips = passed;
            }
            for trip in trips {
                let trip = if rest.is_empty() { self.step(&trip, way) } else { Some(trip) };
                if let Some(trip) = trip {
                    ends.extend(self.along(rest, trip)?);
                }
                (ends.len() < MOST_TRIPS).then_some(())?;
            }
        }
        Some(ends)
    }
}
