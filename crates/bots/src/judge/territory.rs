//! Where pieces block each other for good and a player needs room to move: the empty places that each reaches first.

use houserules_rules::{PlaceId, Rules};

use super::Standings;
use super::army::Army;
use super::survey::Survey;

const PLACE: i32 = 15;

pub(super) struct Territory {
    /// For each place, one bit for each player who has reached it, and one for each who was among the first.
    reached: Vec<u8>,
    claims: Vec<u8>,
    /// The places reached by the latest move and by the next, each with the troop that got there.
    fronts: [Vec<(usize, PlaceId)>; 2],
    steps: u64,
}

impl Territory {
    pub fn new(rules: &Rules) -> Self {
        let places = rules.board.places.len();
        Self { reached: vec![0; places], claims: vec![0; places], fronts: Default::default(), steps: 0 }
    }

    pub fn judge(&mut self, army: &Army, survey: &Survey, standings: &mut Standings) {
        let [front, next] = &mut self.fronts;
        self.reached.fill(0);
        self.claims.fill(0);
        self.steps = 0;
        front.extend(survey.pieces.iter().map(|piece| (piece.troop, piece.place)));
        while !front.is_empty() {
            for (index, from) in front.drain(..) {
                let troop = &army.troops[index];
                let own = 1 << troop.piece.owner.0;
                for ray in troop.movement.from[from.index()].rays.iter().filter(|ray| ray.quiet) {
                    for &place in ray.places.iter().take_while(|place| survey.occupants[place.index()] == 0) {
                        self.steps += 1;
                        // A place that a rival holds already is no way through.
                        if self.claims[place.index()] == 0 && self.reached[place.index()] & own == 0 {
                            self.reached[place.index()] |= own;
                            next.push((index, place));
                        }
                    }
                }
            }
            for &(index, place) in next.iter() {
                self.claims[place.index()] = self.reached[place.index()];
                standings[army.troops[index].piece.owner.index()] += PLACE;
            }
            std::mem::swap(front, next);
        }
    }

    pub fn cost(&self) -> u64 {
        5 * self.steps
    }
}
