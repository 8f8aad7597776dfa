use std::io;
use std::time::Duration;

use houserules_analysis::describe_state;
use houserules_bots::{Progress, Solution, Unsolvable, Value};
use houserules_engine::{Game, Next};
use houserules_notation::write_actions;
use indicatif::ProgressBar;
use serde_json::{Map, json};

use crate::failure::{Failure, Result};
use crate::flags::{GameFlags, StartFlags};
use crate::output::counted;
use crate::{output, report};

const MEGABYTE: usize = 1 << 20;

/// Find who wins a small game or position with best play, and how
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules solve hex --set size=4")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    start: StartFlags,
    /// The most memory to use for positions, in megabytes
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let rules = args.game.rules()?;
    let mut game = args.start.game(&rules)?;
    let game = game.as_mut();
    let spinner = if output::is_colourful(&io::stderr()) { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
    let mut watch = |progress: Progress| {
        if spinner.elapsed() > Duration::from_millis(300) {
            let (nodes, used) = (progress.nodes, progress.bytes / MEGABYTE);
            spinner.set_message(format!("{nodes} positions looked at, {used} of {} MB used", args.memory));
        }
    };
    let solution = houserules_bots::solve(game, (args.memory as usize).saturating_mul(MEGABYTE), &mut watch);
    spinner.finish_and_clear();
    let solution = solution.map_err(|reason| match reason {
        Unsolvable::Fault(fault) => report::fault(&rules, fault),
        _ => Failure::with_help(
            format!("this game cannot be solved, because {reason}"),
            "`solve` is for two players who see everything; `houserules simulate` measures any game by playing it",
        ),
    })?;
    let written = write_actions(game, &solution.line);
    let line: Vec<String> = written.split("; ").filter(|turn| !turn.is_empty()).map(str::to_owned).collect();
    if args.json { output::json(&describe(game, args, &solution, &line)) } else { tell(game, args, &solution, &line) }
}

fn describe(game: &dyn Game, args: &Args, solution: &Solution, line: &[String]) -> serde_json::Value {
    let rules = game.rules();
    let (value, winner) = match solution.value {
        Value::Win(player) => ("win", Some(&rules.players[player.index()].name)),
        Value::Draw => ("draw", None),
        Value::Unknown => ("unknown", None),
    };
    let bounds =
        rules.players.iter().zip(solution.no_win_within).map(|(player, most)| (player.name.clone(), json!(most)));
    json!({
        "value": value,
        "winner": winner,
        "line": line,
        "rule": solution.ending.map(|ending| &rules.entry(ending).name),
        "no_win_within": (solution.value == Value::Unknown).then(|| bounds.collect::<Map<_, _>>()),
        "nodes": solution.progress.nodes,
        "memory": { "used": solution.progress.bytes.div_ceil(MEGABYTE), "budget": args.memory },
        "engine": game.engine(),
    })
}

fn tell(game: &mut dyn Game, args: &Args, solution: &Solution, line: &[String]) -> Result {
    let rules = game.rules().clone();
    if matches!(game.next(), Next::Over(_)) {
        return output::say(format!("There is nothing to solve: {}.", describe_state(game)));
    }
    let first_turn = game.turns();
    solution.line.iter().for_each(|&action| game.apply(action));
    let turns = counted((game.turns() - first_turn) as usize, "turn");
    match solution.value {
        Value::Win(player) => {
            output::say(format!("With best play {} wins in {turns}.", rules.players[player.index()].name))?
        }
        Value::Draw => output::say("With best play it is a draw: neither player can force a win.")?,
        Value::Unknown => {
            output::say(format!("Not solved: the memory budget of {} MB ran out.", args.memory))?;
            for (player, most) in rules.players.iter().zip(solution.no_win_within) {
                let within = most.map(|moves| format!(" within {} of both players", counted(moves as usize, "move")));
                output::say(format!("  {} cannot force a win{}.", player.name, within.unwrap_or_default()))?;
            }
            return output::say("`--memory` raises the budget, and `--after` or `--position` starts further on.");
        }
    }
    let end = if solution.ending.is_some() { describe_state(game) } else { "play can go on for ever".to_owned() };
    output::say(format!("A best line, after which {end}:\n{}", output::wrap(line)))
}
