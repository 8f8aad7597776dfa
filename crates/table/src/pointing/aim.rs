//! Aiming a flick: picking one of a disc's many moves by its direction and its strength.

use houserules_engine::Move;
use houserules_engine::physics::Shot;
use houserules_rules::{PlaceId, Shape};

use super::Flicks;
use crate::{Aimed, Steer, Table, Wait};

pub struct Aim {
    shots: Vec<(Move, Shot)>,
    current: (Move, Shot),
}

/// How far one direction is from another, from 0 to 180 degrees.
fn apart(one: i32, other: i32) -> i32 {
    let turn = (one - other).rem_euclid(360);
    turn.min(360 - turn)
}

impl Aim {
    /// `None` unless the moves are flicks. It starts at half strength, along the rank or file that leads inward.
    pub fn new(table: &Table, moves: &[Move]) -> Option<Self> {
        let (Wait::Person(player), rules) = (table.wait(), table.rules()) else { return None };
        let Shape::Grid { ranks, .. } = rules.board.shape else { return None };
        let shot = |made: &Move| Some((*made, Flicks::of(rules, player, made)?.shot(made)?));
        let mut shots: Vec<(Move, Shot)> = moves.iter().map(shot).collect::<Option<_>>()?;
        shots.sort_by_key(|(_, shot)| shot.distance);
        let mut aim = Self { current: *shots.get(shots.len() / 2)?, shots };
        let (_, rank) = rules.board.coordinates(aim.disc())?;
        aim.point(if 2 * rank < ranks { 90 } else { 270 }, aim.current.1.distance);
        Some(aim)
    }

    pub fn made(&self) -> Move {
        self.current.0
    }

    pub fn disc(&self) -> PlaceId {
        self.current.1.disc
    }

    /// Takes the cheapest of the shots that have a cost.
    fn settle(&mut self, cost: impl Fn(&Shot) -> Option<(i32, i32)>) {
        let costed = self.shots.iter().filter_map(|entry| Some((cost(&entry.1)?, *entry)));
        self.current = costed.min_by_key(|&(cost, _)| cost).map_or(self.current, |(_, entry)| entry);
    }

    fn point(&mut self, degrees: i32, distance: i32) {
        self.settle(|shot| Some((apart(shot.angle, degrees), shot.distance.saturating_sub(distance).saturating_abs())));
    }

    /// Counter-clockwise, and at least to the next direction that there is.
    fn turn(&mut self, degrees: i32) {
        let now = self.current.1;
        self.settle(|shot| {
            let turned = ((shot.angle - now.angle) * degrees.signum()).rem_euclid(360);
            (turned > 0).then_some(((turned - degrees.abs()).abs(), (shot.distance - now.distance).abs()))
        });
    }

    /// One step stronger for 1, and one weaker for -1.
    fn strengthen(&mut self, sign: i32) {
        let now = self.current.1;
        self.settle(|shot| {
            let gain = (shot.distance - now.distance) * sign;
            (gain > 0).then_some((gain, apart(shot.angle, now.angle)))
        });
    }

    pub fn steer(&mut self, steer: Steer) {
        match steer {
            Steer::To(degrees) => self.point(degrees.into(), self.current.1.distance),
            Steer::Toward(degrees, distance) => self.point(degrees.into(), distance),
            Steer::By(degrees) => self.turn(degrees.into()),
            Steer::Stronger => self.strengthen(1),
            Steer::Weaker => self.strengthen(-1),
        }
    }

    pub fn to_view(&self, text: String) -> Aimed {
        let Shot { disc, angle, distance, .. } = self.current.1;
        Aimed { disc, angle, distance, text }
    }
}
