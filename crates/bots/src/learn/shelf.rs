//! Where a game's weights come from: its own, or else those of the nearest game that it extends.

use std::sync::OnceLock;

use houserules_rules::{Rules, Source};

use super::Lessons;
use crate::judge::{Learned, Model};

/// By the id of a built-in game.
static SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// Finds what the user has trained for a rule file.
type Shelf = fn(&Source) -> Option<Lessons>;

static SHELF: OnceLock<Shelf> = OnceLock::new();

/// Tells all bots of this program where else to look, besides among the weights that are built in. Only the first call
/// counts. Without one, a bot depends on nothing but the rules.
pub fn set_shelf(shelf: Shelf) {
    _ = SHELF.set(shelf);
}

fn shipped(source: &Source) -> Option<Lessons> {
    let id = source.name.rsplit('/').next()?.strip_suffix(".game").filter(|_| source.built_in)?;
    Lessons::read(SHIPPED.iter().find(|(known, _)| *known == id)?.1).ok()
}

/// With the index of the source that they were learned for.
pub(crate) fn inherited(rules: &Rules, model: &Model) -> Option<(usize, Learned)> {
    inherited_from(0, rules, model)
}

/// The same from one source on. Each comes before those that it extends.
pub(super) fn inherited_from(first: usize, rules: &Rules, model: &Model) -> Option<(usize, Learned)> {
    rules.sources.iter().enumerate().skip(first).find_map(|(index, source)| {
        let mut shelves = SHELF.get().copied().into_iter().chain([shipped as Shelf]);
        Some((index, shelves.find_map(|shelf| shelf(source)?.fitted_to(model))?))
    })
}
