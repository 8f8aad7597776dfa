use std::ops::{Add, Sub};

/// The length of a vector that stands for a direction.
pub(super) const UNIT: i64 = 1 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Vector {
    pub x: i64,
    pub y: i64,
}

impl Vector {
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The direction so many degrees counter-clockwise from the right.
    pub fn heading(degrees: i32) -> Self {
        let degrees = i64::from(degrees);
        Self::new(sine(degrees + 90), sine(degrees))
    }

    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    pub fn square(self) -> i64 {
        self.dot(self)
    }

    /// Rounds toward zero, so that mirrored flicks end in mirrored places.
    pub fn times(self, unit_length: i64) -> Self {
        Self::new(self.x * unit_length / UNIT, self.y * unit_length / UNIT)
    }

    /// The direction of this vector; none for the zero vector.
    pub fn direction(self) -> Self {
        let longer = self.x.abs().max(self.y.abs()).max(1);
        let stretched = Self::new(self.x * UNIT / longer, self.y * UNIT / longer);
        let length = stretched.square().isqrt().max(1);
        Self::new(stretched.x * UNIT / length, stretched.y * UNIT / length)
    }
}

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// In parts of [`UNIT`], by Taylor's series on the first quarter of the circle.
fn sine(degrees: i64) -> i64 {
    const PI: i64 = 3_373_259_426;
    let degrees = degrees.rem_euclid(360);
    let folded = (degrees % 180).min(180 - degrees % 180);
    let angle = PI * folded / 180;
    let (mut sum, mut term) = (0, angle);
    for power in (1..20).step_by(2) {
        sum += term;
        term = -term * angle / UNIT * angle / UNIT / ((power + 1) * (power + 2));
    }
    let size = if folded == 90 { UNIT } else { sum };
    if degrees < 180 { size } else { -size }
}
