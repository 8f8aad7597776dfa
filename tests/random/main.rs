//! Seeded tests on rule files that nobody wrote: slips in the built-in games, mutants of them, and invented games.
//!
//! `SEEDS=1000..2000 cargo test --test random` runs other seeds than the usual ones.

mod findings;
mod invent;
mod mutate;
mod properties;
mod referee;
mod slips;

use std::ops::Range;

use houserules_engine::Rng;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(asked) = std::env::var("SEEDS") else { return usual };
    let (first, end) = asked.split_once("..").expect("SEEDS is a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}

fn pick<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> T {
    let mut items: Vec<T> = items.into_iter().collect();
    items.swap_remove(rng.below(items.len()))
}
