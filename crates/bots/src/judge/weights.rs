//! Weights in the form in which they are quickest to add up.

use houserules_rules::limits;

use super::network::Network;
use super::tables::{Feature, Sink, Tables, Weight};

/// The parts into which a hundredth of a piece is cut.
const FINE: i64 = 256;
/// The stage of a game that has just begun. It falls toward 0.
pub(crate) const OPENING: i32 = 256;

/// An early and a late weight in the halves of one number. Absurd positions may make a sum wrap, which does no harm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pair(i64);

impl Pair {
    fn new([early, late]: Weight, span: i32) -> Self {
        let fine = |weight| i64::from(weight) * FINE / i64::from(span);
        Self(fine(early).wrapping_add(fine(late) << 32))
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self, times: i32) {
        self.0 = self.0.wrapping_add(other.0.wrapping_mul(times.into()));
    }

    #[inline]
    pub fn at(self, stage: i32) -> i32 {
        let (early, late) = (i64::from(self.0 as i32), self.0.wrapping_add(1 << 31) >> 32);
        ((early * i64::from(stage) + late * i64::from(OPENING - stage)) / (FINE * i64::from(OPENING))) as i32
    }
}

/// What play has added to the weights that the rules suggest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Learned {
    /// For each feature.
    pub changes: Vec<Weight>,
    pub network: Option<Network>,
}

pub(super) struct Weights {
    pub features: Vec<Pair>,
    pub bundles: Vec<Pair>,
    pub are_learned: bool,
    pub network: Option<Network>,
}

impl Weights {
    pub fn new(tables: &Tables, learned: Option<&Learned>) -> Self {
        let change = |feature: Feature| learned.map_or([0; 2], |learned| learned.changes[feature]);
        let weigh = |(feature, span): (Feature, i32)| {
            let (derived, change): (Weight, Weight) = (tables.derived[feature], change(feature));
            Pair::new([derived[0] + change[0], derived[1] + change[1]], span)
        };
        let features: Vec<Pair> = tables.spans().enumerate().map(weigh).collect();
        let sum = |bundle| {
            let mut sum = Pair::default();
            tables.features_of(bundle).for_each(|feature| sum.add(features[feature], 1));
            sum
        };
        let bundles = (0..tables.bundles()).map(sum).collect();
        let network = learned.and_then(|learned| learned.network.clone());
        Self { features, bundles, are_learned: learned.is_some(), network }
    }
}

pub(super) type Sums = [Pair; limits::PLAYERS];

/// Adds up the weights of each player's features.
pub(super) struct Scales<'w> {
    pub weights: &'w [Pair],
    pub sums: Sums,
    /// Between two, only the difference counts.
    pub players: usize,
}

impl Sink for Scales<'_> {
    #[inline(always)]
    fn add(&mut self, owner: usize, feature: Feature, value: i32) {
        self.sums[owner % limits::PLAYERS].add(self.weights[feature], value);
    }

    #[inline(always)]
    fn lead(&self) -> Option<Pair> {
        (self.players == 2).then(|| Pair(self.sums[0].0.wrapping_sub(self.sums[1].0)))
    }

    #[inline(always)]
    fn add_lead(&mut self, lead: Pair) {
        self.sums[0].add(lead, 1);
    }
}

/// The same for two players, as the first one's lead. A single sum can stay in a register.
pub(super) struct Balance<'w> {
    pub weights: &'w [Pair],
    pub lead: Pair,
}

impl Sink for Balance<'_> {
    #[inline(always)]
    fn add(&mut self, owner: usize, feature: Feature, value: i32) {
        self.lead.add(self.weights[feature], value.wrapping_mul(1 - 2 * owner as i32));
    }

    #[inline(always)]
    fn lead(&self) -> Option<Pair> {
        Some(self.lead)
    }

    #[inline(always)]
    fn add_lead(&mut self, lead: Pair) {
        self.lead.add(lead, 1);
    }
}

/// One feature of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Term {
    pub feature: u32,
    pub value: i16,
    pub owner: u8,
}

impl Sink for Vec<Term> {
    #[inline]
    fn add(&mut self, owner: usize, feature: Feature, value: i32) {
        if value != 0 {
            self.push(Term { feature: feature as u32, value: value.clamp(-30_000, 30_000) as i16, owner: owner as u8 });
        }
    }
}
