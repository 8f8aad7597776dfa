//! Runs of both games by the same players.

use std::sync::Arc;

use houserules_analysis::{Figure, Report, Simulation, Strategy};
use houserules_rules::Rules;

use super::Args;
use crate::failure::Result;
use crate::runs;

/// The lowest level that makes no move at random.
const QUICK_BOT: Strategy = Strategy::Bot(2);
/// Bots play as many games as take about so many turns, which is a few seconds.
const BOT_TURNS: u64 = 2000;
/// They think far less where dice decide.
const BOT_TURNS_WITH_CHANCE: u64 = 5000;
const FEWEST_BOT_GAMES: u64 = 10;
/// Keeping track of what may be hidden takes long at any level. So such games get this bot, and fewer turns and games.
const WITH_SECRETS: (Strategy, u64, u64) = (Strategy::Bot(1), 600, 4);
const MOST_BOT_GAMES: u64 = 200;
const LONGEST_BOT_GAME: u32 = 1000;

pub struct Sample {
    /// For each game, who had each seat.
    pub players: [Vec<Strategy>; 2],
    pub max_turns: u32,
    pub reports: [Report; 2],
}

impl Sample {
    /// The run that the flags ask for.
    pub fn as_asked(args: &Args, rules: &[Arc<Rules>; 2]) -> Result<Self> {
        Self::play(args, rules, |simulation| simulation)
    }

    /// `None` if the flags ask for other players, or for no bots.
    pub fn of_quick_bots(args: &Args, rules: &[Arc<Rules>; 2]) -> Result<Option<Self>> {
        if args.bot_games.map_or(!args.run.players.is_empty(), |games| games == 0) {
            return Ok(None);
        }
        let (bot, affordable, fewest) = if rules.iter().any(|rules| rules.has_secrets()) {
            WITH_SECRETS
        } else if rules.iter().all(|rules| rules.has_chance()) {
            (QUICK_BOT, BOT_TURNS_WITH_CHANCE, FEWEST_BOT_GAMES)
        } else {
            (QUICK_BOT, BOT_TURNS, FEWEST_BOT_GAMES)
        };
        let play = |games: std::ops::Range<u64>| {
            Self::play(args, rules, |asked| Simulation {
                strategies: vec![bot; asked.strategies.len()],
                games: games.clone(),
                max_turns: asked.max_turns.min(LONGEST_BOT_GAME),
                ..asked
            })
        };
        // The first few show how long a game takes. It is counted in turns, so that a seed gives the same figures.
        let first = args.bot_games.unwrap_or(args.run.games.min(fewest));
        let mut sample = play(0..first)?;
        let turns = sample.reports.iter().map(Report::turns).fold(1, u64::max);
        let total = args.bot_games.unwrap_or((affordable * first / turns).min(MOST_BOT_GAMES).min(args.run.games));
        if total > first {
            sample.reports.iter_mut().zip(play(first..total)?.reports).for_each(|(report, more)| report.add(more));
        }
        Ok(Some(sample))
    }

    fn play(args: &Args, rules: &[Arc<Rules>; 2], adjust: impl Fn(Simulation) -> Simulation) -> Result<Self> {
        let [first, second] = rules.each_ref().map(|rules| args.run.simulation(rules, args.seed).map(&adjust));
        let simulations = [first?, second?];
        let run = |side: usize| runs::run(&simulations[side], args.engine.game(&rules[side])?.as_mut());
        let (reports, max_turns) = ([run(0)?, run(1)?], simulations[0].max_turns);
        Ok(Self { players: simulations.map(|simulation| simulation.strategies), max_turns, reports })
    }

    pub fn games(&self) -> [u64; 2] {
        self.reports.each_ref().map(|report| report.games)
    }

    pub fn figures(&self) -> Vec<Figure> {
        Figure::all(self.reports.each_ref())
    }
}
