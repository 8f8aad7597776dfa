use std::io;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use houserules_analysis::{Perft, Uncountable};
use houserules_engine::{Game, Rng};
use houserules_notation::write_actions;
use indicatif::{HumanCount, ProgressBar};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::flags::{self, GameFlags, StartFlags, Threads};
use crate::{output, report};

/// A count that takes longer tells how it is getting on.
const PATIENCE: Duration = Duration::from_secs(2);
/// Away from a terminal it does so only if it looks like taking more than so many seconds, to keep scripts' logs clean.
const LONG_COUNT: f64 = 120.0;
/// As much as a main thread usually has, since the engines recurse.
const STACK_BYTES: usize = 16 << 20;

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

    let (perft, depth, divides) = (Arc::new(Perft::new(args.distinct, args.threads.count())), args.depth, args.divide);
    let count = move |perft: &Perft, game: &mut dyn Game| match divides && depth > 0 {
        true => perft.divide(game, depth).map(|parts| (parts.iter().map(|(_, count)| count).sum(), parts)),
        false => perft.count(game, depth).map(|total| (total, Vec::new())),
    };
    let (total, parts) = watched(perft, game, depth, count).map_err(|error| match error {
        Uncountable::Fault(fault) => report::fault(&rules, fault),
        _ => Failure::with_help(
            error,
            "`--after` can give the start of a turn, such as its throw, and `houserules simulate` measures a game by playing it",
        ),
    })?;
    let mut parts: Vec<_> = parts.iter().map(|(actions, count)| (write_actions(game, actions), *count)).collect();
    parts.sort();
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

/// Counts on a thread of its own, which is left behind if the count turns out to be hopeless.
fn watched<T: Send + 'static>(
    perft: Arc<Perft>,
    game: &mut dyn Game,
    depth: u32,
    count: impl Fn(&Perft, &mut dyn Game) -> std::result::Result<T, Uncountable> + Copy + Send + 'static,
) -> std::result::Result<T, Uncountable> {
    let (started, (sender, answer), mut copy, counter) = (Instant::now(), mpsc::channel(), game.fork(), perft.clone());
    let work = move || _ = sender.send(count(&counter, copy.as_mut()));
    let Ok(thread) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) else {
        return count(&perft, game);
    };
    if let Ok(quick) = answer.recv_timeout(PATIENCE / 4) {
        return quick;
    }
    let expected = perft.forecast(game, depth)?;
    let forecast = expected.map(|all| format!(" of roughly {}", rounded(all))).unwrap_or_default();
    let is_long = || {
        let whole_over_done = expected.map_or(LONG_COUNT / 10.0, |all| all / perft.counted().max(1) as f64);
        started.elapsed().as_secs_f64() * whole_over_done.max(1.0) > LONG_COUNT
    };
    let spinner = output::is_colourful(&io::stderr()).then(ProgressBar::new_spinner);
    let mut next_note = PATIENCE;
    loop {
        match answer.recv_timeout(Duration::from_millis(200)) {
            Ok(counted) => {
                spinner.inspect(ProgressBar::finish_and_clear);
                return counted;
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().err().unwrap_or(Box::new(())))
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {}
        }
        let (seconds, counted) = (started.elapsed().as_secs(), HumanCount(perft.counted()));
        let news = format!("Counting for {seconds} s: {counted}{forecast} so far.");
        if let Some(spinner) = &spinner {
            spinner.set_message(news);
        } else if started.elapsed() >= next_note && is_long() {
            output::note(news);
            next_note = 2 * started.elapsed();
        }
    }
}

/// To one digit, which is all that a forecast is good for.
fn rounded(number: f64) -> String {
    let short = format!("{number:.0e}");
    short.parse::<f64>().ok().filter(|&it| it < 1e15).map_or(short, |it| HumanCount(it as u64).to_string())
}
