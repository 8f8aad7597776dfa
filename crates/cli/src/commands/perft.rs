use houserules_analysis::{Perft, Uncountable};
use houserules_engine::Rng;
use houserules_notation::write_actions;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::flags::{self, GameFlags, StartFlags, Threads};
use crate::{output, report};

/// Count the sequences of so many whole turns
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules perft chess 4 --divide")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// How many turns
    #[arg(value_parser = clap::value_parser!(u32).range(..=100))]
    depth: u32,
    /// Give the count for each first turn as well
    #[arg(long)]
    divide: bool,
    /// Count turns from one position that reach the same position once
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let rules = args.game.rules()?;
    let (mut game, mut rng) = (args.start.engine.game(&rules)?, Rng::new(args.start.seed()));
    let game = game.as_mut();
    game.set_adjudication(false);
    args.start.apply(game, &mut rng)?;
    // What comes before the first turn is no turn, and a roll-off can be tied for ever.
    if game.in_opening() {
        output::note(format!("What comes before the first turn is played at random, with seed {}.", args.start.seed()));
        while game.in_opening()
            && let Some(action) = game.random_action(&mut rng)
        {
            game.apply(action);
        }
        flags::sound(game)?;
    }

    let perft = Perft { distinct: args.distinct, threads: args.threads.count() };
    let failed = |error| match error {
        Uncountable::Fault(fault) => report::fault(&rules, fault),
        _ => Failure::with_help(error, "`houserules simulate` measures such a game by playing it"),
    };
    let mut parts = Vec::new();
    let total = if args.divide && args.depth > 0 {
        let counts = perft.divide(game, args.depth).map_err(failed)?;
        parts.extend(counts.iter().map(|(actions, count)| (write_actions(game, actions), *count)));
        parts.sort();
        parts.iter().map(|(_, count)| count).sum()
    } else {
        perft.count(game, args.depth).map_err(failed)?
    };
    if args.json {
        let parts: Vec<_> = parts.iter().map(|(text, count)| json!({ "move": text, "nodes": count })).collect();
        let divide = args.divide.then_some(parts);
        return output::json(
            &json!({ "depth": args.depth, "nodes": total, "engine": game.engine(), "divide": divide }),
        );
    }
    parts.iter().try_for_each(|(text, count)| output::say(format!("{text}: {count}")))?;
    output::say(total)
}
