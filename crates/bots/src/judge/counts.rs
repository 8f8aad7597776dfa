//! Features of counters: those that the endings ask about, and the others that a player or a place has.

use houserules_engine::Game;
use houserules_rules::{Counter, Scope, Slot, Unit};

use super::tables::{Feature, Sink, Tables};
use super::weights::OPENING;
use crate::study::{Aim, Study, UNIT};

/// The value of a counter that has come all the way to its figure.
const WHOLE: i32 = 1024;
/// What that is worth, before any learning.
const WHOLE_WORTH: i32 = 6 * UNIT;
/// The way to a figure is cut into so many stretches, each with a weight of its own.
const STRETCHES: i32 = 6;
/// Counters of places are left out where there are more.
const MOST_PLACES: usize = 64;

#[derive(Default)]
pub(super) struct Counts {
    all: Vec<Count>,
    pub is_wished: bool,
}

struct Count {
    owner: usize,
    slot: Slot,
    figure: i32,
    feature: Feature,
    /// Where the figure ends the game: the features of the posts between the stretches.
    posts: Option<Feature>,
}

impl Counts {
    pub fn new(study: &Study, tables: &mut Tables) -> Self {
        let (rules, mut counts) = (study.rules, Self::default());
        for wish in &study.wishes {
            let (Aim::Count { slot, span }, owner) = (&wish.aim, wish.player.index()) else { continue };
            let counter = rules.counter_of(*slot);
            if !counts.has(owner, *slot) {
                // With no figure to reach, a point is worth a piece, or a tenth of one where dice make scores swing.
                let figure = span.unwrap_or(if study.traits.is_duel { 6 } else { 60 });
                let worth = if wish.wanted { WHOLE_WORTH } else { -WHOLE_WORTH };
                let (name, unit) = (&counter.name, if span.is_some() { WHOLE / 2 } else { WHOLE / 4 });
                let feature = tables.add(&format!("count.{name}"), figure as u64, unit, &[[worth * unit / WHOLE; 2]]);
                let posts =
                    span.map(|_| tables.blank(&format!("posts.{name}"), figure as u64, WHOLE, STRETCHES as usize + 1));
                counts.all.push(Count { owner, slot: *slot, figure, feature, posts });
            }
        }
        counts.is_wished = !counts.all.is_empty();
        let is_lasting = |counter: &&Counter| {
            counter.entry.is_some() && counter.identifies && !counter.per_turn && !counter.per_match
        };
        for counter in rules.counters.iter().filter(is_lasting) {
            let (name, places) = (format!("counter.{}", counter.name), counter.natural.len());
            let figure = match counter.unit {
                Unit::Switch => 1,
                Unit::Number => counter.bounds.1.clamp(1, 8),
                _ => continue,
            };
            for owner in 0..rules.players.len() {
                let (first, indices) = match counter.scope {
                    Scope::Player => (tables.blank(&name, 0, WHOLE, 1), owner..owner + 1),
                    Scope::Place if places <= MOST_PLACES => {
                        (tables.blank(&name, owner as u64, WHOLE, places), 0..places)
                    }
                    Scope::Place | Scope::Game => continue,
                };
                for (feature, slot) in (first..).zip(indices.map(|index| counter.slot(index))) {
                    if !counts.has(owner, slot) {
                        counts.all.push(Count { owner, slot, figure, feature, posts: None });
                    }
                }
            }
        }
        counts
    }

    fn has(&self, owner: usize, slot: Slot) -> bool {
        self.all.iter().any(|count| (count.owner, count.slot) == (owner, slot))
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Gives the stage of the game, by the counter that is nearest its figure.
    #[inline]
    pub fn judge(&self, game: &dyn Game, sink: &mut impl Sink) -> i32 {
        let mut furthest = 0;
        for count in &self.all {
            let value = i64::from(game.counter(count.slot)) * i64::from(WHOLE) / i64::from(count.figure);
            let value = value.clamp(-(1 << 22), 1 << 22) as i32;
            sink.add(count.owner, count.feature, value);
            if let Some(posts) = count.posts {
                let along = value.abs().min(WHOLE - 1) * STRETCHES;
                sink.add(count.owner, posts + (along / WHOLE) as usize, WHOLE - along % WHOLE);
                sink.add(count.owner, posts + (along / WHOLE) as usize + 1, along % WHOLE);
                furthest = furthest.max(value.abs().min(WHOLE));
            }
        }
        OPENING - furthest * OPENING / WHOLE
    }
}
