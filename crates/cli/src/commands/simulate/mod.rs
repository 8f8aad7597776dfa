mod json;
mod shards;
mod text;

use std::path::PathBuf;
use std::sync::Arc;

use houserules_analysis::{Report, Simulation};
use houserules_engine::Rng;
use houserules_rules::Rules;
use serde_json::{Value, json};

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
    /// Play nothing, and add up the JSON of earlier runs of this game; `-` is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["games", "from", "study", "max_turns", "seed", "position", "after"])]
    sum: Vec<PathBuf>,
    #[command(flatten)]
    start: StartFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The games studied unless `--study` says otherwise. Scripts mostly want results, and as fast as they can be had.
const STUDIED: u64 = 200;
const STUDIED_FOR_JSON: u64 = 3;

/// How a run was made.
struct Origin {
    seed: u64,
    from: u64,
    engine: String,
    /// All else that its figures depend on, but for the rules.
    play: Value,
}

pub fn run(args: &Args) -> Result {
    let rules = load::rules_for_seats(&args.game.game, &args.game.settings.set, args.run.players.len())?;
    let (origin, report) = if args.sum.is_empty() { play(args, &rules)? } else { shards::sum(&rules, &args.sum)? };
    if args.json {
        output::json(&json::describe(&rules, &origin, &report))
    } else {
        output::say(text::describe(&rules, &origin, &report))
    }
}

fn play(args: &Args, rules: &Arc<Rules>) -> Result<(Origin, Report)> {
    let mut game = args.start.engine.game(rules)?;
    let end = args.from.checked_add(args.run.games).ok_or_else(|| Failure::usage("`--from` is too large"))?;
    let simulation = Simulation {
        start: args.start.apply(game.as_mut(), &mut Rng::new(args.start.seed()))?,
        games: args.from..end,
        study: args.study.unwrap_or(if args.json { STUDIED_FOR_JSON } else { STUDIED }),
        ..args.run.simulation(rules, args.start.seed())?
    };
    let report = runs::run(&simulation, game.as_mut())?;
    if report.games < args.run.games {
        let next = args.from + report.games;
        output::note(format!(
            "Stopped after {}; `--from {next}` goes on from here.",
            output::counted(report.games, "game")
        ));
    }
    let play = json!({
        "players": simulation.strategies.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "max_turns": simulation.max_turns,
        "position": args.start.position,
        "after": args.start.after,
    });
    Ok((Origin { seed: simulation.seed, from: args.from, engine: game.engine().into(), play }, report))
}
