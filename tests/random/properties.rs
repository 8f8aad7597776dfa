//! Whatever passes the check plays without a panic or a hang, and both engines agree on it.

use std::ops::Range;

use houserules_engine::Rng;

use crate::referee::{Verdict, judge};
use crate::{invent, mutate, seeds};

const STEPS: usize = 120;

/// At least a fifth must be played, and a twentieth on both engines, or the test would show little.
fn holds(seeds: Range<u64>, make: fn(&mut Rng) -> String) {
    let mut failed = Vec::new();
    let mut verdicts = Vec::new();
    for seed in seeds {
        let text = make(&mut Rng::new(seed));
        match std::panic::catch_unwind(|| judge(&text, seed, STEPS)) {
            Ok(verdict) => verdicts.push(verdict),
            Err(_) => {
                println!("seed {seed}:\n{text}\n");
                failed.push(seed);
            }
        }
    }
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let (compiled, played) = (count(Verdict::Compiled), verdicts.len() - count(Verdict::Refused));
    println!("of {} files, {played} were played, {compiled} of them on both engines", verdicts.len());
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(played * 5 >= verdicts.len() && compiled * 20 >= verdicts.len());
}

#[test]
fn mutants_of_the_built_in_games() {
    holds(seeds(0..400), mutate::mutant);
}

#[test]
fn invented_games() {
    holds(seeds(0..400), invent::game);
}
