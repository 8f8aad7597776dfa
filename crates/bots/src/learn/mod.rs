//! Learns a game's weights by self-play, and keeps them only if they win a match against those before.

mod fit;
mod lessons;
mod shelf;
mod sparring;
mod worths;

use houserules_engine::{Fault, Game, Position, Rng};

use crate::judge::{Judge, Model};
use crate::search::both;
use fit::{Fit, Sample};
pub use lessons::{Damage, Lessons};
pub(crate) use shelf::inherited;
pub use shelf::set_shelf;
use sparring::Ring;
pub use worths::Worth;

/// The share of the time that goes to learning. The match has the rest.
const LEARNING: f64 = 0.85;
/// The work that each of two threads does before the weights are changed.
const ROUND: u64 = 40_000_000;
/// A game with more features is learned too slowly by a network.
const MOST_NETWORK_FEATURES: usize = 1000;
/// The positions kept for telling what was learned.
const MOST_POSITIONS: usize = 400;
/// In standard errors: the lead that keeps new weights (95%, one-sided), and that which ends the match early.
const BETTER: f64 = 1.645;
const PLAINLY_BETTER: f64 = 5.0;
const FEWEST_ROUNDS: u32 = 5;

/// How training is paced, by a clock or by its work.
pub struct Pace<'a> {
    /// Given the work done so far, in about nanoseconds: the share of the time that is gone, from 0 to 1. If that
    /// depends on the work alone, a seed repeats the training on any machine and with any number of threads.
    pub gone: &'a dyn Fn(u64) -> f64,
    pub is_parallel: bool,
    /// Whether to leave aside what was learned of this very game, and start as if it were new.
    pub is_afresh: bool,
    pub seed: u64,
}

pub struct Training {
    pub lessons: Lessons,
    /// The index among the game's sources of the one whose weights it started from, unless those were derived.
    pub origin: Option<usize>,
    pub games: u64,
    pub positions: u64,
    pub trial: Trial,
    pub worths: Vec<Worth>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Untrainable {
    #[error("it has secrets, and a bot that practised with them in sight would learn another game")]
    Secrets,
    #[error("its players never have a choice")]
    NoChoices,
    #[error("{0}")]
    Fault(Fault),
}

/// The match of the new weights against the old. In a round, the new ones take each seat once, with the same luck.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trial {
    pub rounds: u32,
    pub seats: usize,
    sum: f64,
    squares: f64,
}

impl Trial {
    /// The share of the wins that an equal would have.
    pub fn even(&self) -> f64 {
        1.0 / self.seats.max(2) as f64
    }

    pub fn score(&self) -> f64 {
        if self.rounds == 0 { self.even() } else { self.sum / f64::from(self.rounds) }
    }

    /// The standard error of the score. One round of pure doubt is added, so that a few alike are not taken for proof.
    pub fn error(&self) -> f64 {
        let rounds = f64::from(self.rounds.max(1));
        ((self.squares - self.sum * self.sum / rounds).max(0.0) + 0.25).sqrt() / rounds
    }

    pub fn is_won(&self) -> bool {
        self.is_ahead_by(BETTER)
    }

    fn is_ahead_by(&self, errors: f64) -> bool {
        self.rounds >= FEWEST_ROUNDS && self.score() - errors * self.error() > self.even()
    }
}

/// Two copies of a game, and the work that has been done on them.
struct Gym<'p> {
    games: [Box<dyn Game>; 2],
    pace: &'p Pace<'p>,
    rng: Rng,
    work: u64,
    choices: u64,
}

impl Gym<'_> {
    fn gone(&self) -> f64 {
        (self.pace.gone)(self.work)
    }

    /// Does something again and again on each copy, each with a state and a generator of its own, for a round's work.
    fn round<S: Send, T: Send>(
        &mut self,
        until: f64,
        states: [S; 2],
        play: impl Fn(&mut Ring, &mut S, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Untrainable> {
        let bout = |game: &mut dyn Game, state: &mut S, seed: u64, is_time_up: &dyn Fn() -> bool| {
            let (mut ring, mut rng, mut found) = (Ring::new(game, is_time_up), Rng::new(seed), Vec::new());
            while ring.work < ROUND && !is_time_up() && ring.game.fault().is_none() {
                found.push(play(&mut ring, state, &mut rng));
                ring.work += 20_000;
            }
            (found, ring.work, ring.choices, ring.game.fault())
        };
        let (pace, work, seed) = (self.pace, self.work, self.rng.next_u64());
        let (is_time_up, [near, far], [mut own, mut other]) = (|| (pace.gone)(work) >= until, &mut self.games, states);
        let here = || bout(near.as_mut(), &mut own, seed, &is_time_up);
        let (here, there) =
            both(pace.is_parallel, &is_time_up, here, |stop| bout(far.as_mut(), &mut other, !seed, stop));
        self.work += here.1 + there.1;
        self.choices += here.2 + there.2;
        here.3
            .or(there.3)
            .map_or(Ok(here.0.into_iter().chain(there.0).collect()), |fault| Err(Untrainable::Fault(fault)))
    }

    fn hold_trial(&mut self, judges: &[Judge; 2]) -> Result<Trial, Untrainable> {
        let rules = self.games[0].rules().clone();
        let mut trial = Trial { seats: rules.players.len(), ..Trial::default() };
        while self.gone() < 1.0 && !(trial.rounds >= 8 * FEWEST_ROUNDS && trial.is_ahead_by(PLAINLY_BETTER)) {
            let scores = self.round(1.0, [judges.clone(), judges.clone()], |ring, judges, rng| {
                let seed = rng.next_u64();
                rules.player_ids().map(|seat| ring.contest(judges, seat, seed)).sum::<Option<f64>>()
            })?;
            for score in scores.into_iter().flatten().map(|sum| sum / rules.players.len() as f64) {
                trial = Trial {
                    rounds: trial.rounds + 1,
                    sum: trial.sum + score,
                    squares: trial.squares + score * score,
                    ..trial
                };
            }
        }
        Ok(trial)
    }
}

/// Plays a game against itself from its setup, until the pace says that the time is gone.
///
/// # Errors
/// If there is nothing that a bot could learn, or the rules break down.
pub fn train(game: &dyn Game, pace: &Pace) -> Result<Training, Untrainable> {
    let rules = game.rules().clone();
    if rules.has_secrets() {
        return Err(Untrainable::Secrets);
    }
    let mut gym = Gym { games: [game.fork(), game.fork()], pace, rng: Rng::new(pace.seed), work: 0, choices: 0 };
    gym.games.iter_mut().for_each(|game| game.set_single_game(true));
    let model = Model::new(&rules);
    let (origin, start) = shelf::inherited_from(pace.is_afresh.into(), &rules, &model).unzip();
    let has_network = rules.has_chance_in_play() && model.tables.derived.len() <= MOST_NETWORK_FEATURES;
    let mut fit = Fit::new(&model, start.as_ref(), has_network, &mut gym.rng);
    let (mut games, mut positions, mut kept) = (0, 0, Vec::<Position>::new());
    while gym.gone() < LEARNING {
        let judge = Judge::with(&model, Some(&fit.learned()));
        let (mut samples, done) = (Vec::<Sample>::new(), gym.gone() / LEARNING);
        for (more, position) in
            gym.round(LEARNING, [judge.clone(), judge], |ring, judge, rng| ring.practise(judge, done, rng))?
        {
            games += 1;
            samples.extend(more);
            kept.extend(position);
        }
        if gym.choices == 0 && gym.work >= ROUND {
            return Err(Untrainable::NoChoices);
        }
        kept.drain(..kept.len().saturating_sub(MOST_POSITIONS));
        positions += samples.len() as u64;
        gym.work += fit.learn(samples, done, &mut gym.rng);
    }
    // The match is played by the weights as they are written, rounded.
    let lessons = Lessons::of(&rules, &model, &fit.learned());
    let [new, old] = [lessons.fitted_to(&model), start].map(|learned| Judge::with(&model, learned.as_ref()));
    let worths = worths::worths(gym.games[0].as_mut(), &kept, [old.clone(), new.clone()]);
    gym.games.iter_mut().for_each(|game| game.restart());
    Ok(Training { trial: gym.hold_trial(&[new, old])?, lessons, origin, games, positions, worths })
}
