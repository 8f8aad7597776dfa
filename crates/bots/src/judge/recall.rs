//! Remembers what some features came to, where they depend on something that seldom changes.

use super::tables::Sink;
use super::weights::Pair;

/// A hash of what the features depend on, the first player's lead over the second, and what else was found.
#[derive(Clone)]
pub(super) struct Recall<T>(Vec<(u64, Pair, T)>);

impl<T: Copy> Recall<T> {
    /// The slots are a power of two.
    pub fn new(slots: usize, blank: T) -> Self {
        Self(vec![(u64::MAX, Pair::default(), blank); slots])
    }

    #[inline(always)]
    pub fn or_find<S: Sink>(&mut self, key: u64, sink: &mut S, find: impl FnOnce(&mut S) -> T) -> T {
        let (slot, before) = (key as usize & (self.0.len() - 1), sink.lead());
        let kept = &mut self.0[slot];
        if before.is_some() && kept.0 == key {
            sink.add_lead(kept.1);
            return kept.2;
        }
        let found = find(sink);
        if let Some((before, mut after)) = before.zip(sink.lead()) {
            after.add(before, -1);
            *kept = (key, after, found);
        }
        found
    }
}
