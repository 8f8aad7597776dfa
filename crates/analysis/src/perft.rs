//! Counting sequences of whole turns.

use std::sync::atomic::{AtomicU64, Ordering};

use houserules_engine::{Action, Game};

use crate::threads::on_threads;
use crate::turns::{Turns, Uncountable, Visit};

const PARTS_PER_THREAD: u64 = 100;

/// How to count. A game should have its adjudications switched off first.
#[derive(Clone, Copy, Debug)]
pub struct Perft {
    /// Turns from one position that reach the same position count once.
    pub distinct: bool,
    pub threads: usize,
}

impl Perft {
    /// The number of sequences of `depth` whole turns, the first of which may have begun.
    ///
    /// # Errors
    /// If the rules break down, or a turn has no end.
    pub fn count(self, game: &mut dyn Game, depth: u32) -> Result<u64, Uncountable> {
        let shared_depth = self.shared_depth(game, depth);
        if shared_depth == 0 {
            return self.below(&mut Turns::new(game.rules(), self.distinct), game, depth);
        }
        // Every thread walks the first turns alike, and counts on from those whose number it has drawn.
        let tickets = AtomicU64::new(0);
        let draw = || tickets.fetch_add(1, Ordering::Relaxed);
        let counts = on_threads(game, self.threads, |game| {
            let (mut total, mut number, mut ticket) = (0, 0, draw());
            descend(&mut Turns::new(game.rules(), self.distinct), game, shared_depth, &mut |turns, game| {
                if number == ticket {
                    total += self.below(turns, game, depth - shared_depth)?;
                    ticket = draw();
                }
                number += 1;
                Ok(())
            })?;
            Ok(total)
        });
        counts.into_iter().sum()
    }

    /// The count for each first turn.
    ///
    /// # Errors
    /// As for [`Self::count`], and if there are millions of first turns.
    pub fn divide(self, game: &mut dyn Game, depth: u32) -> Result<Vec<(Vec<Action>, u64)>, Uncountable> {
        let mut counts = Vec::new();
        let mut turns = Turns::new(game.rules(), self.distinct);
        turns.budget = 2_000_000;
        if depth > 0 {
            turns.each(game, &mut |turns, game| {
                counts.push((turns.path.clone(), self.count(game, depth - 1)?));
                Ok(())
            })?;
        }
        Ok(counts)
    }

    /// How many turns are walked before the work is shared out: enough for many parts, so that all threads end together.
    fn shared_depth(self, game: &mut dyn Game, depth: u32) -> u32 {
        if self.threads == 1 {
            return 0;
        }
        let wanted = PARTS_PER_THREAD * self.threads as u64;
        let is_enough = |&shared: &u32| {
            let (mut turns, mut parts) = (Turns::new(game.rules(), self.distinct), 0);
            let mut count = |_: &mut Turns, _: &mut dyn Game| {
                parts += 1;
                if parts < wanted { Ok(()) } else { Err(Uncountable::TooMany) }
            };
            descend(&mut turns, game, shared, &mut count).is_err()
        };
        (1..depth).find(is_enough).unwrap_or(depth.saturating_sub(1))
    }

    fn below(self, turns: &mut Turns, game: &mut dyn Game, depth: u32) -> Result<u64, Uncountable> {
        if depth == 0 {
            return Ok(1);
        }
        if !self.distinct
            && let Some(count) = game.count_turns(depth)
        {
            return game.fault().map_or(Ok(count), |fault| Err(Uncountable::Fault(fault)));
        }
        let mut total = 0;
        turns.each(game, &mut |turns, game| {
            total += self.below(turns, game, depth - 1)?;
            Ok(())
        })?;
        Ok(total)
    }
}

/// Visits the game after each sequence of `depth` turns.
fn descend(turns: &mut Turns, game: &mut dyn Game, depth: u32, visit: &mut Visit) -> Result<(), Uncountable> {
    if depth == 0 {
        visit(turns, game)
    } else {
        turns.each(game, &mut |turns, game| descend(turns, game, depth - 1, visit))
    }
}
