//! Runs of many games, in batches that each take a moment.

use std::sync::Arc;
use std::time::Duration;

use houserules_analysis::{
    Aspect, Parting, Progress, Report, Simulation, Start, Strategy, changes, describe_fault, new_game, parting,
};
use houserules_engine::Game;
use houserules_rules::Rules;
use houserules_table::Seat;

use super::{charts, diagram};
use crate::Home;
use crate::jobs::Steps;
use crate::protocol::{Change, Comparison, Statistics, Tell};

const MOST_GAMES: u64 = 100_000;
/// A worker cannot be stopped in the middle of a game, and a stronger bot's takes minutes.
const STRONGEST_BOT: u8 = 2;
const MOST_TURNS: u32 = 10_000;
const MOST_TURNS_OF_BOTS: u32 = 1000;
const BATCH_TIME: Duration = Duration::from_millis(150);
/// The positions that are looked at for a difference in play.
const EFFORT: usize = 100_000;

/// The same numbered games of one or more sets of rules.
pub struct Run {
    games: Vec<Box<dyn Game>>,
    reports: Vec<Report>,
    strategy: Strategy,
    wanted: u64,
    batch: u64,
    home: Arc<dyn Home>,
}

impl Run {
    pub fn new(rules: &[Arc<Rules>], wanted: u64, players: &str, home: Arc<dyn Home>) -> Result<Self, String> {
        let strategy = match players.parse() {
            Ok(Seat::Random) => Strategy::Random,
            Ok(Seat::Bot(level)) if level <= STRONGEST_BOT => Strategy::Bot(level),
            _ => return Err("Here `random`, `bot:1` and `bot:2` can play. `houserules simulate` seats any bot.".into()),
        };
        if !(1..=MOST_GAMES).contains(&wanted) {
            return Err(format!("A run has from 1 to {MOST_GAMES} games here. `houserules simulate` plays more."));
        }
        let reports = rules.iter().map(|rules| Report::new(rules)).collect();
        Ok(Self { games: rules.iter().map(new_game).collect(), reports, strategy, wanted, batch: 1, home })
    }

    fn played(&self) -> u64 {
        self.reports.iter().map(|report| report.games).min().unwrap_or(0)
    }

    /// Plays a batch, and tells whether the run is over. The error says where the rules broke down.
    fn advance(&mut self, progress: &Progress) -> Result<bool, String> {
        let (began, first) = (self.home.now(), self.played());
        for (game, report) in self.games.iter().zip(&mut self.reports) {
            let simulation = Simulation {
                start: Start::default(),
                strategies: vec![self.strategy; game.rules().players.len()],
                seed: 0,
                games: first..(first + self.batch).min(self.wanted),
                max_turns: if self.strategy == Strategy::Random { MOST_TURNS } else { MOST_TURNS_OF_BOTS },
                study: 0,
                threads: 1,
            };
            report.add(simulation.run(game.as_ref(), progress).map_err(|breakdown| {
                let mistake = describe_fault(game.rules(), breakdown.fault);
                format!("The rules break down in game {}: {}.", breakdown.game + 1, mistake.message)
            })?);
        }
        if self.home.now().saturating_sub(began) < BATCH_TIME {
            self.batch *= 2;
        }
        Ok(progress.is_stopped() || self.played() >= self.wanted)
    }
}

pub fn simulate(mut run: Run) -> Steps {
    Box::new(move |ticket| match run.advance(&ticket.run) {
        Ok(is_done) => {
            let rules = run.games[0].rules();
            let (title, charts) = (rules.title.clone(), charts::of_run(rules, &run.reports[0]));
            (Tell::Statistics(Box::new(Statistics { title, games: run.played(), is_done, charts })), !is_done)
        }
        Err(text) => (Tell::Refused { to: "simulate".into(), text }, false),
    })
}

pub fn compare(mut run: Run) -> Steps {
    let mut found = None;
    Box::new(move |ticket| {
        let is_done = match run.advance(&ticket.run) {
            Ok(is_done) => is_done,
            Err(text) => return (Tell::Refused { to: "compare".into(), text }, false),
        };
        let found = found.get_or_insert_with(|| differences([0, 1].map(|side| run.games[side].rules())));
        let charts = charts::of_both([&run.reports[0], &run.reports[1]]);
        (Tell::Comparison(Box::new(Comparison { games: run.played(), is_done, charts, ..found.clone() })), !is_done)
    })
}

/// All of a comparison but its figures.
fn differences(rules: [&Arc<Rules>; 2]) -> Comparison {
    let titles = match rules.map(|rules| rules.title.clone()) {
        [first, second] if first == second => ["the other game".into(), "this game".into()],
        titles => titles,
    };
    let change = |change: &houserules_analysis::Change| {
        let (change, name, before, after) = change.parts();
        Change { change, name: name.to_owned(), before, after }
    };
    let (parting, boards) = match parting(rules, 0, EFFORT) {
        Parting::Never => (vec!["The games play alike in every position that can arise.".into()], Vec::new()),
        Parting::NotFound => (vec!["No difference in play was found.".into()], Vec::new()),
        Parting::Found(difference) => {
            let way = match &difference.short_route {
                Some(route) if route.position.is_none() && route.after.is_empty() => "from the start".into(),
                Some(route) if route.position.is_none() => format!("after `{}`", route.after),
                _ => "late in play, for instance here".into(),
            };
            let sides = (0..2).filter_map(|side| difference.particulars(side, &titles[side]));
            let differ_on_the_board = difference.aspect == Aspect::Table;
            let boards = titles.iter().zip(&difference.games).take(1 + usize::from(differ_on_the_board));
            let boards = boards.map(|(title, game)| {
                let caption = if differ_on_the_board { format!("In {title}") } else { "In both games".into() };
                diagram(&caption, game.rules(), &game.position())
            });
            (std::iter::once(format!("The games differ {way}.")).chain(sides).collect(), boards.collect())
        }
    };
    let changes = changes(rules[0], rules[1]).iter().map(change).collect();
    Comparison { titles, changes, parting, boards, games: 0, is_done: false, charts: Vec::new() }
}
