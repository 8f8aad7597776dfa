mod json;
mod text;

use houserules_analysis::Simulation;
use houserules_engine::Rng;

use crate::failure::{Failure, Result};
use crate::flags::{GameFlags, StartFlags};
use crate::runs::{self, RunFlags};
use crate::{load, output};

/// Play many games, and report who wins, how and how soon
///
/// Ctrl-C stops the run and prints what it has.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules simulate pig --games 10000 --set players=3")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    run: RunFlags,
    /// Start at game K, counting from 0, so that several runs add up to one long run
    #[arg(long, value_name = "K", default_value_t = 0)]
    from: u64,
    /// Count choices and rules too in the games numbered below N, which is slow [default: 200, or 3 with --json]
    #[arg(long, value_name = "N")]
    study: Option<u64>,
    #[command(flatten)]
    start: StartFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The games studied unless `--study` says otherwise. Scripts mostly want results, and as fast as they can be had.
const STUDIED: u64 = 200;
const STUDIED_FOR_JSON: u64 = 3;

pub fn run(args: &Args) -> Result {
    let rules = load::rules_for_seats(&args.game.game, &args.game.settings.set, args.run.players.len())?;
    let mut game = args.start.engine.game(&rules)?;
    let end = args.from.checked_add(args.run.games).ok_or_else(|| Failure::usage("`--from` is too large"))?;
    let simulation = Simulation {
        start: args.start.apply(game.as_mut(), &mut Rng::new(args.start.seed()))?,
        games: args.from..end,
        study: args.study.unwrap_or(if args.json { STUDIED_FOR_JSON } else { STUDIED }),
        ..args.run.simulation(&rules, args.start.seed())?
    };
    let report = runs::run(&simulation, game.as_mut())?;
    if report.games < args.run.games {
        let next = args.from + report.games;
        output::note(format!(
            "Stopped after {}; `--from {next}` goes on from here.",
            output::counted(report.games, "game")
        ));
    }
    if args.json {
        output::json(&json::describe(&rules, &simulation, game.engine(), &report))
    } else {
        output::say(text::describe(&rules, &simulation, game.engine(), &report))
    }
}
