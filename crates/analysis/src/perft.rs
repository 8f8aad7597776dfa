//! Counting sequences of whole turns.

use std::sync::atomic::{AtomicU64, Ordering};

use houserules_engine::{Action, Game, Rng};

use crate::threads::on_threads;
use crate::turns::{Turns, Uncountable, Visit};

const PARTS_PER_THREAD: u64 = 100;
const SMALLEST_NEWS: u64 = 1000;
/// A forecast plays so many random lines, or fewer once it has listed so many actions.
const PROBES: u32 = 300;
const MOST_LISTED: usize = 1_000_000;
/// Going through so many ways to play one turn would take days.
const TOO_MANY_WAYS: f64 = 1e12;

/// How to count. A game should have its adjudications switched off first.
#[derive(Debug)]
pub struct Perft {
    /// Turns from one position that reach the same position count once.
    distinct: bool,
    threads: usize,
    counted: AtomicU64,
}

impl Perft {
    pub fn new(distinct: bool, threads: usize) -> Self {
        Self { distinct, threads, counted: AtomicU64::new(0) }
    }

    /// The sequences so far, for another thread to watch. It lags a little.
    pub fn counted(&self) -> u64 {
        self.counted.load(Ordering::Relaxed)
    }

    /// About what [`Self::count`] will come to, if that can be told. The choices along a random line, multiplied,
    /// are on average the number of lines.
    ///
    /// # Errors
    /// If a single turn can be played in too many ways.
    pub fn forecast(&self, game: &mut dyn Game, depth: u32) -> Result<Option<f64>, Uncountable> {
        if self.distinct {
            return Ok(None);
        }
        let (mut rng, mut actions, first) = (Rng::new(0), Vec::new(), game.turns());
        let (mut probes, mut listed, mut lines, mut ways) = (0, 0, 0.0, vec![0.0; depth as usize]);
        while probes < PROBES && listed < MOST_LISTED {
            let (mut choices, mut steps) = (vec![1.0_f64; depth as usize], 0);
            while let Some(turn) = choices.get_mut((game.turns() - first) as usize).filter(|_| listed < MOST_LISTED) {
                game.actions(&mut actions);
                *turn *= actions.len() as f64;
                let Some(&action) = actions.get(rng.below(actions.len())) else { break };
                game.apply(action);
                (steps, listed) = (steps + 1, listed + actions.len());
            }
            (0..steps).for_each(|_| _ = game.undo());
            ways.iter_mut().zip(&choices).for_each(|(all, these)| *all += these);
            (probes, lines) = (probes + 1, lines + choices.iter().product::<f64>());
        }
        match ways.into_iter().map(|all| all / f64::from(probes)).find(|&ways| ways > TOO_MANY_WAYS) {
            Some(ways) => Err(Uncountable::Vast { digits: ways.min(f64::MAX).log10() as u32 + 1 }),
            None => Ok(Some(lines / f64::from(probes)).filter(|lines| lines.is_finite())),
        }
    }

    /// The number of sequences of `depth` whole turns, the first of which may have begun.
    ///
    /// # Errors
    /// If the rules break down, or a turn has no end.
    pub fn count(&self, game: &mut dyn Game, depth: u32) -> Result<u64, Uncountable> {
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
    pub fn divide(&self, game: &mut dyn Game, depth: u32) -> Result<Vec<(Vec<Action>, u64)>, Uncountable> {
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
    fn shared_depth(&self, game: &mut dyn Game, depth: u32) -> u32 {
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

    /// Threads that wrote each small count to one place would slow each other.
    fn tell(&self, turns: &mut Turns, count: u64) {
        turns.untold += count;
        if turns.untold >= SMALLEST_NEWS {
            self.counted.fetch_add(std::mem::take(&mut turns.untold), Ordering::Relaxed);
        }
    }

    fn below(&self, turns: &mut Turns, game: &mut dyn Game, depth: u32) -> Result<u64, Uncountable> {
        if depth == 0 {
            self.tell(turns, 1);
            return Ok(1);
        }
        if !self.distinct
            && let Some(count) = game.count_turns(depth)
        {
            self.tell(turns, count);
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
