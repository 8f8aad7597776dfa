//! Playing many games.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use houserules_engine::{Action, Fault, Game, Next, Rng, Tally};

use crate::playout::play_out;
use crate::threads::on_threads;
use crate::{Report, Start, Strategy, Study, Usage};

/// A thread takes at most so many quick games at a time.
const LARGEST_BATCH: u64 = 64;

/// A run of games. Game `k` depends only on the seed and `k`.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub start: Start,
    pub strategies: Vec<Strategy>,
    pub seed: u64,
    /// The numbers of the games to play.
    pub games: Range<u64>,
    pub max_turns: u32,
    /// The games numbered below this are studied closely, which takes many times as long as playing them.
    pub study: u64,
    pub threads: usize,
}

/// Lets another thread watch a run, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    played: AtomicU64,
    stopped: AtomicBool,
}

impl Progress {
    pub fn played(&self) -> u64 {
        self.played.load(Relaxed)
    }

    /// The games that are reported are then the first of the run, with no gap.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }
}

/// A game in which the rules broke down.
#[derive(Clone, Debug)]
pub struct Breakdown {
    pub game: u64,
    pub fault: Fault,
}

/// Adds up batches in the order of their games, whichever is done first.
struct Ledger {
    report: Result<Report, Breakdown>,
    next_game: u64,
    early: BTreeMap<u64, Result<Report, Breakdown>>,
}

impl Ledger {
    fn enter(&mut self, first_game: u64, batch: Result<Report, Breakdown>) {
        self.early.insert(first_game, batch);
        while let Ok(report) = &mut self.report
            && let Some(batch) = self.early.remove(&self.next_game)
        {
            match batch {
                Ok(batch) => {
                    self.next_game += batch.games;
                    report.add(batch);
                }
                breakdown => self.report = breakdown,
            }
        }
    }
}

impl Simulation {
    /// Plays on copies of the game.
    ///
    /// # Errors
    /// The first game in which the rules break down.
    pub fn run(&self, game: &dyn Game, progress: &Progress) -> Result<Report, Breakdown> {
        let total = self.games.end - self.games.start;
        let is_quick = self.strategies.iter().all(|&strategy| strategy == Strategy::Random);
        let size = if is_quick { (total / 256).clamp(1, LARGEST_BATCH) } else { 1 };
        let (handed_out, has_broken) = (AtomicU64::new(0), AtomicBool::new(false));
        let report = Ok(Report::new(game.rules()));
        let ledger = Mutex::new(Ledger { report, next_game: self.games.start, early: BTreeMap::new() });
        on_threads(game, self.threads, |game| {
            let mut tally = None;
            while !progress.is_stopped() && !has_broken.load(Relaxed) {
                let offset = handed_out.fetch_add(size, Relaxed);
                if offset >= total {
                    break;
                }
                let (first, count) = (self.games.start + offset, size.min(total - offset));
                let batch = self.play_batch(game, first..first + count, &mut tally, progress);
                has_broken.fetch_or(batch.is_err(), Relaxed);
                ledger.lock().unwrap_or_else(PoisonError::into_inner).enter(first, batch);
                progress.played.fetch_add(count, Relaxed);
            }
        });
        ledger.into_inner().unwrap_or_else(PoisonError::into_inner).report
    }

    /// Once the run is stopped, it gives the games that were finished by then.
    fn play_batch(
        &self,
        game: &mut dyn Game,
        games: Range<u64>,
        tally: &mut Option<Tally>,
        progress: &Progress,
    ) -> Result<Report, Breakdown> {
        let mut report = Report::new(game.rules());
        let (mut times, mut actions) = (vec![0_u64; game.rules().moves.len()], Vec::new());
        for index in games {
            self.start.reset(game);
            times.fill(0);
            actions.clear();
            let (first_turn, first_game, is_studied) = (game.turns(), game.game_number(), index < self.study);
            let note = |action| {
                if let Action::Move(made) = action {
                    times[made.rule.index()] += 1;
                }
                if is_studied {
                    actions.push(action);
                }
            };
            let mut rng = Rng::for_game(self.seed, index);
            let (played, gives_up) = (&self.start.actions, || progress.is_stopped());
            let first_mover = play_out(game, played, &self.strategies, self.max_turns, &mut rng, gives_up, note);
            if let Some(fault) = game.fault() {
                return Err(Breakdown { game: index, fault });
            } else if progress.is_stopped() {
                break;
            }
            let outcome = if let Next::Over(outcome) = game.next() { Some(outcome.by_seats(game)) } else { None };
            report.add_game(game.turns() - first_turn, first_mover, outcome);
            report.games_within += u64::from(game.game_number() - first_game + 1);
            Usage::add_game(&mut report.moves, times.iter().copied());
            if is_studied {
                self.study(game, &actions, tally, &mut report.study);
            }
        }
        Ok(report)
    }

    /// Goes through a game again, listing every choice and noting every rule that comes into play.
    fn study(&self, game: &mut dyn Game, actions: &[Action], tally: &mut Option<Tally>, study: &mut Study) {
        self.start.reset(game);
        let tally = tally.get_or_insert_with(|| Tally::new(game));
        Usage::add_game(&mut study.rules, tally.count(actions).iter().map(|&times| u64::from(times)));
        let mut choices = Vec::new();
        for &action in actions {
            if matches!(game.next(), Next::Choose(_)) {
                game.actions(&mut choices);
                study.decisions += 1;
                study.choices += choices.len() as u64;
                study.most_choices = study.most_choices.max(choices.len() as u64);
            }
            game.apply(action);
        }
        study.games += 1;
    }
}
