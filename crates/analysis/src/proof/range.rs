//! What is known of a number.

use houserules_rules::{Arithmetic, limits};

/// Play breaks down beyond this, so no number is larger.
const LIMIT: i64 = limits::NUMBER as i64;

/// The values from `low` to `high` in steps of `stride`, less some small ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: i64,
    pub high: i64,
    /// 0 for a single value.
    pub stride: i64,
    /// One bit for each value below 64 that is ruled out. Faces, kinds and players come with such holes.
    holes: u64,
}

fn gcd(one: i64, other: i64) -> i64 {
    if other == 0 { one.abs() } else { gcd(other, one % other) }
}

fn bit(value: i64) -> u64 {
    if (0..64).contains(&value) { 1 << value } else { 0 }
}

impl Range {
    pub const ANY: Self = Self::between(-LIMIT, LIMIT);
    pub const ZERO: Self = Self::exactly(0);
    /// No player, or no kind.
    pub const NOBODY: Self = Self::exactly(-1);

    pub const fn exactly(value: i64) -> Self {
        Self::between(value, value)
    }

    pub const fn between(low: i64, high: i64) -> Self {
        Self { low, high, stride: (low != high) as i64, holes: 0 }
    }

    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = i64>) -> Option<Self> {
        values.into_iter().map(Self::exactly).reduce(Self::join)
    }

    fn stepping(low: i64, high: i64, stride: i64) -> Self {
        let whole = Self { low, high, stride: if low == high { 0 } else { stride.max(1) }, holes: 0 };
        whole.within(-LIMIT, LIMIT).unwrap_or(Self::ANY)
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
            && (value - self.low) % self.stride.max(1) == 0
            && self.holes & bit(value) == 0
    }

    /// Those of the values that are indices below `count`.
    pub fn indices(self, count: usize) -> impl Iterator<Item = usize> + Clone {
        (self.low.max(0)..=self.high.min(count as i64 - 1))
            .filter(move |&value| self.contains(value))
            .map(|value| value as usize)
    }

    /// One bit for each small value that it cannot be, as far as that is quick to say.
    fn absent(self) -> u64 {
        let below = |value: i64| if value >= 64 { !0 } else { bit(value.max(0)) - 1 };
        self.holes | below(self.low) | !below(self.high + 1)
    }

    pub fn join(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let stride = gcd(gcd(self.stride, other.stride), self.low - other.low);
        let whole = Self { low: self.low.min(other.low), high: self.high.max(other.high), stride, holes: 0 };
        Self { holes: self.absent() & other.absent() & !whole.absent(), ..whole }
    }

    /// Holds both, and leaps to the next of the `stops` where `newer` goes further, so that repeating this soon ends.
    pub fn widen(self, newer: Self, stops: &[i64]) -> Self {
        let both = self.join(newer);
        if (both.low, both.high) == (self.low, self.high) {
            return Self { holes: if both.holes == self.holes { self.holes } else { 0 }, ..both };
        }
        let below = stops.iter().copied().filter(|&stop| stop <= both.low).max().unwrap_or(-LIMIT);
        let above = stops.iter().copied().filter(|&stop| stop >= both.high).min().unwrap_or(LIMIT);
        let steps = |distance: i64| distance / both.stride * both.stride;
        let low = if both.low < self.low { both.low - steps(both.low - below) } else { both.low };
        let high = if both.high > self.high { both.high + steps(above - both.high) } else { both.high };
        Self::stepping(low, high, both.stride)
    }

    pub fn within(self, low: i64, high: i64) -> Option<Self> {
        let stride = self.stride.max(1);
        let mut low = if low > self.low { low + (self.low - low).rem_euclid(stride) } else { self.low };
        let mut high = if high < self.high { high - (high - self.low).rem_euclid(stride) } else { self.high };
        while self.holes & bit(low) != 0 {
            low += stride;
        }
        while self.holes & bit(high) != 0 {
            high -= stride;
        }
        let whole = Self { low, high, stride: if low == high { 0 } else { stride }, holes: 0 };
        (low <= high).then(|| Self { holes: self.holes & !whole.absent(), ..whole })
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        let common = gcd(self.stride, other.stride);
        if common != 0 && (self.low - other.low) % common != 0 {
            return None;
        }
        let both = Self { holes: self.holes | other.holes, ..self }.within(other.low, other.high)?;
        both.single().is_none_or(|value| other.contains(value)).then_some(both)
    }

    pub fn without(self, value: i64) -> Option<Self> {
        let (low, high) = (self.low + i64::from(self.low == value), self.high - i64::from(self.high == value));
        Self { holes: self.holes | bit(value), ..self }.within(low, high)
    }

    /// With every value below `floor` raised to it.
    pub fn at_least(self, floor: i64) -> Self {
        if self.low >= floor { self } else { Self::between(floor, self.high.max(floor)) }
    }

    /// With every value between its ends.
    pub fn filled(self) -> Self {
        Self::between(self.low, self.high)
    }

    pub fn plus(self, other: Self) -> Self {
        match (self.single(), other.single()) {
            (Some(0), _) => other,
            (_, Some(0)) => self,
            _ => Self::stepping(self.low + other.low, self.high + other.high, gcd(self.stride, other.stride)),
        }
    }

    pub fn highest(self, other: Self) -> Self {
        let both = self.join(other);
        both.within(self.low.max(other.low), both.high).unwrap_or(both)
    }

    pub fn apply(self, operation: Arithmetic, other: Self) -> Self {
        match (operation, other.single()) {
            (Arithmetic::Subtract, _) => self.plus(Self::stepping(-other.high, -other.low, other.stride)),
            (Arithmetic::Multiply, _) => {
                let corners = [self.low, self.high].map(|one| [one * other.low, one * other.high]);
                let (low, high) = corners
                    .as_flattened()
                    .iter()
                    .fold((i64::MAX, i64::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)));
                let stride = gcd(gcd(self.stride * other.low, other.stride * self.low), self.stride * other.stride);
                Self::stepping(low, high, stride)
            }
            (Arithmetic::Divide, Some(by @ 1..)) => {
                let stride = if self.stride % by == 0 { self.stride / by } else { 1 };
                Self::stepping(self.low.div_euclid(by), self.high.div_euclid(by), stride)
            }
            (Arithmetic::Divide, _) if self.low >= 0 && other.low >= 0 => Self::between(0, self.high),
            (Arithmetic::Divide, _) => Self::ANY,
            (Arithmetic::Remainder, Some(by @ 1..)) if self.stride % by == 0 => Self::exactly(self.low.rem_euclid(by)),
            (Arithmetic::Remainder, _) if self.low >= 0 && self.high < other.low => self,
            (Arithmetic::Remainder, _) => Self::between(0, (other.low.abs().max(other.high.abs()) - 1).max(0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use houserules_engine::Rng;

    use super::*;

    #[test]
    fn no_operation_loses_a_value() {
        let mut rng = Rng::new(1);
        let mut some = || {
            let (scale, shift) = (1 + rng.below(6) as i64, rng.below(90) as i64 - 20);
            (0..=rng.below(4)).map(|_| rng.below(8) as i64 * scale + shift).collect::<Vec<_>>()
        };
        for _ in 0..3000 {
            let (ones, others) = (some(), some());
            let [one, other] = [&ones, &others].map(|values| Range::of(values.iter().copied()).unwrap());
            for (&a, &b) in ones.iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
                assert!(
                    [one.join(other), one.widen(other, &[0, 70])].iter().all(|it| it.contains(a) && it.contains(b))
                );
                assert!(one.plus(other).contains(a + b) && one.highest(other).contains(a.max(b)));
                assert!(one.at_least(b).contains(a.max(b)));
                assert!(a != b || one.meet(other).is_some_and(|both| both.contains(a)));
                assert!(
                    a == b
                        || one
                            .without(b)
                            .is_some_and(|rest| rest.contains(a) && (!(0..64).contains(&b) || !rest.contains(b)))
                );
                for operation in [Arithmetic::Subtract, Arithmetic::Multiply, Arithmetic::Divide, Arithmetic::Remainder]
                {
                    let exact = operation.apply(a as i32, b as i32);
                    assert!(
                        exact.is_none_or(|exact| one.apply(operation, other).contains(exact.into())),
                        "{a} {operation:?} {b}"
                    );
                }
            }
        }
    }
}
