//! The list of a game's features, in named tables, with the weights that the rules suggest for them.

use std::ops::Range;

use super::weights::Pair;

/// The weight of a feature early in the game and late, in hundredths of the least piece for its table's span.
pub(crate) type Weight = [i32; 2];

/// An index into all the features of a game.
pub(crate) type Feature = usize;
/// Some features that always come and go together, so that their weights can be added up beforehand.
pub(crate) type Bundle = usize;

pub(crate) struct Table {
    pub name: String,
    /// Of all that the meaning of its weights depends on. A variant inherits a table only if this is the same.
    pub signature: u32,
    pub features: Range<Feature>,
    /// A usual value of its features.
    pub span: i32,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub all: Vec<Table>,
    /// For each feature.
    pub derived: Vec<Weight>,
    bundled: Vec<u32>,
    bundle_ends: Vec<u32>,
}

impl Tables {
    /// Gives the first feature. Players whose tables are alike in every way share one.
    pub fn add(&mut self, name: &str, signature: u64, span: i32, derived: &[Weight]) -> Feature {
        let signature = signature as u32;
        let is_same = |table: &&Table| {
            (table.signature, table.name.as_str()) == (signature, name)
                && self.derived[table.features.clone()] == *derived
        };
        if let Some(table) = self.all.iter().find(is_same) {
            return table.features.start;
        }
        let features = self.derived.len()..self.derived.len() + derived.len();
        self.derived.extend(derived);
        self.all.push(Table { name: name.to_owned(), signature, features: features.clone(), span });
        features.start
    }

    /// A table of features about which the rules suggest nothing.
    pub fn blank(&mut self, name: &str, signature: u64, span: i32, features: usize) -> Feature {
        self.add(name, signature, span, &vec![[0; 2]; features])
    }

    /// Bundles are numbered in the order in which they are made.
    pub fn bundle(&mut self, features: impl IntoIterator<Item = Feature>) -> Bundle {
        self.bundled.extend(features.into_iter().map(|feature| feature as u32));
        self.bundle_ends.push(self.bundled.len() as u32);
        self.bundle_ends.len() - 1
    }

    pub fn bundles(&self) -> usize {
        self.bundle_ends.len()
    }

    pub fn features_of(&self, bundle: Bundle) -> impl Iterator<Item = Feature> {
        let start = bundle.checked_sub(1).map_or(0, |before| self.bundle_ends[before]);
        self.bundled[start as usize..self.bundle_ends[bundle] as usize].iter().map(|&feature| feature as Feature)
    }

    /// For each feature.
    pub fn spans(&self) -> impl Iterator<Item = i32> {
        self.all.iter().flat_map(|table| table.features.clone().map(|_| table.span))
    }
}

/// Hears of the features of a position, each as one player's.
pub(super) trait Sink {
    fn add(&mut self, owner: usize, feature: Feature, value: i32);

    /// The first player's sum less the second's, if that is all that counts.
    fn lead(&self) -> Option<Pair> {
        None
    }

    /// Only if it is.
    fn add_lead(&mut self, _lead: Pair) {}
}
