//! Moves the discs in short straight steps, each of which ends early at the exact moment of a hit, a stop or a fall.
//! So no speed can carry one disc through another.

use super::vector::{UNIT, Vector};

/// The side of a square, in the units of all lengths here.
pub(super) const SQUARE: i64 = 1_024_000;
/// The furthest that a disc goes in one step, during which its speed counts as constant.
const STRIDE: i64 = SQUARE / 8;
/// A speed squared is this many times the distance that is left to slide.
const SLOWING: i64 = 1 << 20;
/// In this much time a disc goes as far as its speed says.
const BEAT: i64 = 1 << 24;
pub(super) const FRAME_TIME: i64 = BEAT / 5;
/// Discs that close in more slowly than this do not hit, or rounding would keep touching discs hitting for ever.
const CREEP: i64 = 64;
/// A hit slower than this loses no energy. Otherwise dead discs in a row would hit ever more often and more softly.
const GENTLE: i64 = 1 << 15;
/// After so many pairs of discs have been looked at, all lie still. No flick of a real game comes near it.
const WORK: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    pub at: Vector,
    /// How far it would still slide alone. Under even slowing, that is also its energy.
    pub reach: i64,
    pub out: bool,
    heading: Vector,
    speed: i64,
    velocity: Vector,
}

impl Body {
    pub fn resting(at: Vector) -> Self {
        Self { at, ..Self::default() }
    }

    pub fn launch(&mut self, heading: Vector, reach: i64) {
        let speed = (reach * SLOWING).isqrt();
        *self = Self { heading, reach, speed, velocity: heading.times(speed), ..*self };
    }

    fn advance(&mut self, time: i64) {
        let travel = (self.speed * time / BEAT).min(self.reach);
        self.at = self.at + self.heading.times(travel);
        self.launch(self.heading, self.reach - travel);
    }

    /// When it will have made a stride, stopped, or just crossed an edge.
    fn free_time(&self, size: Vector) -> i64 {
        let to_edge = |at: i64, heading: i64, size: i64| match heading {
            0 => STRIDE,
            ..0 => (at + 2) * UNIT / -heading,
            _ => (size - at + 2) * UNIT / heading,
        };
        let edge = to_edge(self.at.x, self.heading.x, size.x).min(to_edge(self.at.y, self.heading.y, size.y));
        STRIDE.min(self.reach).min(edge) * BEAT / self.speed + 1
    }

    fn fall_off(&mut self, size: Vector) {
        if !(0..=size.x).contains(&self.at.x) || !(0..=size.y).contains(&self.at.y) {
            *self = Self { out: true, ..Self::resting(self.at) };
        }
    }
}

pub(super) struct Table {
    pub bodies: Vec<Body>,
    size: Vector,
    diameter: i64,
    /// In percent.
    bounce: i64,
    work: usize,
}

impl Table {
    pub fn new(mut bodies: Vec<Body>, size: Vector, diameter: i64, bounce: i64) -> Self {
        bodies.iter_mut().for_each(|body| body.fall_off(size));
        Self { bodies, size, diameter, bounce, work: 0 }
    }

    /// Runs on to the next event and says how long that took, or `None` when all lie still.
    pub fn step(&mut self) -> Option<i64> {
        if self.work > WORK {
            return None;
        }
        let moving = self.bodies.iter().enumerate().filter(|(_, body)| body.reach > 0);
        let mut time = moving.clone().map(|(_, body)| body.free_time(self.size)).min()?;
        let mut hit = None;
        for (first, body) in moving {
            self.work += self.bodies.len();
            for (second, other) in self.bodies.iter().enumerate() {
                if !other.out
                    && let Some(contact) = self.contact_time(body, other).filter(|&contact| contact < time)
                {
                    (time, hit) = (contact, Some((first, second)));
                }
            }
        }
        for body in self.bodies.iter_mut().filter(|body| body.reach > 0) {
            body.advance(time);
            body.fall_off(self.size);
        }
        if let Some((first, second)) = hit {
            self.collide(first, second);
        }
        Some(time)
    }

    /// When two discs that are near each other will touch, if they keep their speeds.
    fn contact_time(&self, body: &Body, other: &Body) -> Option<i64> {
        let gap = other.at - body.at;
        if gap.x.abs().max(gap.y.abs()) > self.diameter + 3 * STRIDE {
            return None;
        }
        let velocity = body.velocity - other.velocity;
        let closing = gap.dot(velocity);
        if closing <= CREEP * self.diameter {
            return None;
        }
        let (closing, speed) = (i128::from(closing), i128::from(velocity.square()));
        let clearance = i128::from(gap.square() - self.diameter.pow(2)).max(0);
        let root = (closing.pow(2) - speed * clearance).checked_isqrt()?;
        i64::try_from((closing - root) * i128::from(BEAT) / speed).ok()
    }

    fn collide(&mut self, first: usize, second: usize) {
        let (body, other) = (self.bodies[first], self.bodies[second]);
        let normal = (other.at - body.at).direction();
        let closing = (body.velocity - other.velocity).dot(normal) / UNIT;
        if body.out || other.out || closing <= 0 {
            return;
        }
        let bounce = if closing < GENTLE { 100 } else { self.bounce };
        let impulse = normal.times(closing * (100 + bounce) / 200);
        // Rounding must not add energy.
        let mut energy = body.reach + other.reach;
        for (index, velocity) in [(second, other.velocity + impulse), (first, body.velocity - impulse)] {
            let reach = (velocity.square() / SLOWING).min(energy);
            energy -= reach;
            self.bodies[index].launch(velocity.direction(), reach);
        }
    }

    #[cfg(test)]
    pub fn gave_up(&self) -> bool {
        self.work > WORK
    }
}
