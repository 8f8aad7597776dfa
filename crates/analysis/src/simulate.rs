//! Playing many games.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use houserules_engine::{Action, Fault, Game, Next, Rng, Tally};

use crate::playout::play_out;
use crate::threads::on_threads;
use crate::{Report, Start, Strategy, Study, Usage};

/// Which games are studied closely, which takes many times as long as playing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    None,
    /// The first hundred, and then one in a thousand.
    Some,
    All,
}

impl Sample {
    fn holds(self, game: u64) -> bool {
        self == Self::All || self == Self::Some && (game < 100 || game.is_multiple_of(1000))
    }
}

/// A run of games. Game `k` depends only on the seed and `k`.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub start: Start,
    pub strategies: Vec<Strategy>,
    pub seed: u64,
    /// The numbers of the games to play.
    pub games: std::ops::Range<u64>,
    pub max_turns: u32,
    pub study: Sample,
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

    /// The games that have been begun are finished, so those played are the first of the run, with no gap.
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
    /// From the start of the simulation.
    pub actions: Vec<Action>,
}

impl Simulation {
    /// Plays on copies of the game.
    ///
    /// # Errors
    /// The first game in which the rules break down.
    pub fn run(&self, game: &dyn Game, progress: &Progress) -> Result<Report, Breakdown> {
        let total = self.games.end - self.games.start;
        let is_quick = self.strategies.iter().all(|&strategy| strategy == Strategy::Random);
        let batch = if is_quick { (total / 256).clamp(1, 32) } else { 1 };
        let handed_out = AtomicU64::new(0);
        let parts = on_threads(game, self.threads, |game| {
            let mut report = Report::new(game.rules());
            let mut actions = Vec::new();
            while !progress.is_stopped() {
                let first = handed_out.fetch_add(batch, Relaxed);
                if first >= total {
                    break;
                }
                let count = batch.min(total - first);
                for index in (self.games.start + first..).take(count as usize) {
                    self.play(game, index, &mut actions, &mut report).inspect_err(|_| progress.stop())?;
                }
                progress.played.fetch_add(count, Relaxed);
            }
            Ok(report)
        });
        let mut report = Report::new(game.rules());
        let breakdowns = parts.into_iter().filter_map(|part| part.map(|part| report.add(part)).err());
        breakdowns.min_by_key(|breakdown: &Breakdown| breakdown.game).map_or(Ok(report), Err)
    }

    fn play(
        &self,
        game: &mut dyn Game,
        index: u64,
        actions: &mut Vec<Action>,
        report: &mut Report,
    ) -> Result<(), Breakdown> {
        self.start.reset(game);
        actions.clear();
        let first_turn = game.turns();
        let mut rng = Rng::for_game(self.seed, index);
        play_out(game, &self.strategies, self.max_turns, &mut rng, |_, action| actions.push(action));
        if let Some(fault) = game.fault() {
            return Err(Breakdown { game: index, fault, actions: actions.clone() });
        }
        report.add_game(
            game.turns() - first_turn,
            if let Next::Over(outcome) = game.next() { Some(outcome) } else { None },
        );
        let mut times = [0_u32; houserules_rules::limits::MOVE_RULES];
        for action in actions.iter() {
            if let Action::Move(made) = action {
                times[made.rule.index()] += 1;
            }
        }
        Usage::add_game(&mut report.moves, times.iter().map(|&times| u64::from(times)));
        if self.study.holds(index) {
            self.study(game, actions, &mut report.study);
        }
        Ok(())
    }

    /// Goes through a game again, listing every choice and noting every rule that comes into play.
    fn study(&self, game: &mut dyn Game, actions: &[Action], study: &mut Study) {
        self.start.reset(game);
        Usage::add_game(&mut study.rules, Tally::new(game).count(actions).iter().map(|&times| u64::from(times)));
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
