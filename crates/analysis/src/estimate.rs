//! Figures from a sample, with their 95% confidence intervals.

const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A share from 0 to 1. Wilson's interval stays true where there are no hits, or no misses.
    pub fn share(hits: u64, tries: u64) -> Self {
        if tries == 0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        let (value, tries) = (hits as f64 / tries as f64, tries as f64);
        let pull = Z * Z / tries;
        let middle = (value + pull / 2.0) / (1.0 + pull);
        let margin = Z * (value * (1.0 - value) / tries + pull / tries / 4.0).sqrt() / (1.0 + pull);
        Self { value, low: (middle - margin).clamp(0.0, value), high: (middle + margin).clamp(value, 1.0) }
    }

    /// The mean of `count` values, from their sum and the sum of their squares.
    pub fn mean(count: u64, sum: f64, squares: f64) -> Self {
        let count = count.max(1) as f64;
        let value = sum / count;
        let variance = ((squares - sum * value) / (count - 1.0).max(1.0)).max(0.0);
        let margin = Z * (variance / count).sqrt();
        Self { value, low: value - margin, high: value + margin }
    }

    /// How much this exceeds a figure from another sample, by Newcombe's method.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    fn rounded(estimate: Estimate) -> [f64; 3] {
        [estimate.value, estimate.low, estimate.high].map(|figure| (figure * 1e4).round() / 1e4)
    }

    #[test]
    fn a_share_has_wilsons_interval() {
        assert_eq!(rounded(Estimate::share(50, 100)), [0.5, 0.4038, 0.5962]);
        assert_eq!(rounded(Estimate::share(0, 20)), [0.0, 0.0, 0.1611]);
    }

    #[test]
    fn a_difference_of_shares_has_newcombes_interval() {
        assert_eq!(rounded(Estimate::share(56, 70).minus(Estimate::share(48, 80))), [0.2, 0.0524, 0.3339]);
    }

    #[test]
    fn a_mean_is_within_two_standard_errors() {
        // 2, 4, 6 and 8 have a variance of 20 / 3.
        assert_eq!(rounded(Estimate::mean(4, 20.0, 120.0)), [5.0, 2.4697, 7.5303]);
    }
}
