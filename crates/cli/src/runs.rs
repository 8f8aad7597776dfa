//! Runs of many games, with a progress bar and Ctrl-C.

use std::io;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use houserules_analysis::{Estimate, Progress, Report, Simulation, Start, Strategy};
use houserules_engine::Game;
use houserules_rules::Rules;
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::{Failure, Result};
use crate::flags::{self, Seat, Threads};
use crate::{output, report};

#[derive(clap::Args)]
pub struct RunFlags {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    pub games: u64,
    /// Who plays each seat, or all of them: random, bot, or bot:1 to bot:5 [default: random]
    #[arg(long, value_name = "PLAYER,…", value_delimiter = ',')]
    pub players: Vec<Seat>,
    /// Leave a game unfinished after so many turns
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    max_turns: u32,
    #[command(flatten)]
    threads: Threads,
}

impl RunFlags {
    /// A run from the setup, in which no game is studied.
    pub fn simulation(&self, rules: &Rules, seed: u64) -> Result<Simulation> {
        let strategy = |seat| match seat {
            Seat::Random => Ok(Strategy::Random),
            Seat::Bot(level) => Ok(Strategy::Bot(level)),
            Seat::Human => {
                Err(Failure::usage("only `random` and `bot` can play here; `houserules play` seats a human"))
            }
        };
        let seats = if self.players.is_empty() { &[Seat::Random] } else { &self.players[..] };
        if seats.iter().any(|seat| matches!(seat, Seat::Bot(_))) {
            crate::weights::warn(rules);
        }
        Ok(Simulation {
            start: Start::default(),
            strategies: flags::fill_seats(rules, seats)?.into_iter().map(strategy).collect::<Result<_>>()?,
            seed,
            games: 0..self.games,
            max_turns: self.max_turns,
            study: 0,
            threads: self.threads.count(),
        })
    }
}

/// The first Ctrl-C stops the runs, and a second the program.
static PROGRESS: LazyLock<Progress> = LazyLock::new(|| {
    // Without a handler Ctrl-C still ends the program.
    let _ = ctrlc::set_handler(|| if PROGRESS.is_stopped() { std::process::exit(130) } else { PROGRESS.stop() });
    Progress::default()
});

/// Plays the games, or as many as there is time for before Ctrl-C.
pub fn run(simulation: &Simulation, game: &mut dyn Game) -> Result<Report> {
    let (running, finished) = mpsc::channel::<()>();
    let (total, before) = (simulation.games.end - simulation.games.start, PROGRESS.played());
    let result = std::thread::scope(|scope| {
        if output::is_colourful(&io::stderr()) {
            scope.spawn(move || show_progress(total, before, &finished));
        }
        let result = simulation.run(game, &PROGRESS);
        drop(running);
        result
    });
    result.map_err(|breakdown| {
        let rules = game.rules().clone();
        let mut mistake = houserules_analysis::describe_fault(&rules, breakdown.fault);
        mistake.help += &format!(
            "\nit happens in game {} of this run, and `houserules check` looks for a short way there",
            breakdown.game
        );
        report::fail(&rules.sources, &[mistake])
    })
}

fn show_progress(total: u64, before: u64, finished: &mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} games, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    while finished.recv_timeout(Duration::from_millis(200)) == Err(mpsc::RecvTimeoutError::Timeout) {
        bar.set_position(PROGRESS.played() - before);
    }
    bar.finish_and_clear();
}

pub fn estimate_json(estimate: Estimate) -> serde_json::Value {
    serde_json::json!({ "value": estimate.value, "low": estimate.low, "high": estimate.high })
}
