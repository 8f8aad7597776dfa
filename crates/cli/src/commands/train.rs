use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{fs, io};

use houserules_bots::{Pace, Training, Untrainable, Worth};
use houserules_rules::Rules;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::flags::{EngineFlag, GameFlags, Threads};
use crate::output::counted;
use crate::{draft, files, output, report, weights};

const BAR_STEPS: u64 = 1000;
/// How many standard errors a 95% interval reaches either way.
const INTERVAL: f64 = 1.96;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Let the bots learn a game by playing it, and tell what they learned
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules train my-chess.game --time 120")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// How many seconds to take, the match against the old weights included
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    time: u32,
    /// In place of a time, so much work: about a second's each, and the same result on any machine
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u32).range(1..))]
    work: Option<u32>,
    /// Write the weights to this file, and leave those that the bots use alone
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Start as if this game had never been trained
    #[arg(long, requires = "out")]
    afresh: bool,
    /// Fix the games that are played
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineFlag,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let rules = args.game.rules()?;
    let game = args.engine.game(&rules)?;
    let path = args.out.clone().or_else(|| weights::path_of(&rules.sources[0])).ok_or_else(|| {
        Failure::with_help("there is no place to keep this game's weights", "name a file with `--out`")
    })?;
    prepare(&path, args.out.is_none())?;
    weights::warn(&rules);
    // Without a handler Ctrl-C still ends the program, and nothing has been written by then.
    _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
    let (started, bar) = (Instant::now(), progress_bar());
    let gone = |work: u64| {
        let by_clock = || started.elapsed().as_secs_f64() / f64::from(args.time);
        let gone = args.work.map_or_else(by_clock, |all| work as f64 / 1e9 / f64::from(all));
        if (gone * BAR_STEPS as f64) as u64 > bar.position() {
            bar.set_position((gone * BAR_STEPS as f64) as u64);
        }
        if IS_INTERRUPTED.load(Ordering::Relaxed) { 1.0 } else { gone }
    };
    let seed = args.seed.unwrap_or(0);
    let pace = Pace { gone: &gone, is_parallel: args.threads.count() > 1, is_afresh: args.afresh, seed };
    let training = houserules_bots::train(game.as_ref(), &pace);
    bar.finish_and_clear();
    let training = training.map_err(|reason| match reason {
        Untrainable::Fault(fault) => report::fault(&rules, fault),
        _ => Failure::input(format!("this game cannot be trained, because {reason}")),
    })?;
    let kept = training.trial.is_won().then_some(path.as_path());
    if let Some(path) = kept {
        let path = draft::real(path);
        let written = draft::replace(&path, training.lessons.to_string().as_bytes(), fs::metadata(&path).ok());
        written.map_err(|error| cannot_write(&path, &files::cause(&error)))?;
    }
    if args.json { output::json(&describe(&rules, &training, kept)) } else { tell(&rules, &training, kept) }
}

fn cannot_write(path: &Path, why: &str) -> Failure {
    Failure::input(format!("cannot write `{}`: {why}", path.display()))
}

/// Finds out beforehand whether the file can be written, and that no other sort of file would be lost.
fn prepare(path: &Path, is_usual: bool) -> Result {
    let real = draft::real(path);
    let (folder, failed) = (real.parent().unwrap_or(&real), |error| cannot_write(path, &files::cause(&error)));
    if is_usual {
        fs::create_dir_all(folder).map_err(failed)?;
    }
    if real.exists() && !(real.is_file() && real.extension().is_some_and(|ending| ending == "weights")) {
        return Err(cannot_write(path, "something else is there, and only a file that ends in `.weights` is replaced"));
    }
    tempfile::tempfile_in(folder).map(drop).map_err(failed)
}

fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} training, {eta} left");
    let bar = if output::is_colourful(&io::stderr()) { ProgressBar::new(BAR_STEPS) } else { ProgressBar::hidden() };
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// The game whose weights the training started from.
fn origin<'r>(rules: &'r Rules, training: &Training) -> Option<&'r str> {
    let name = &rules.sources[training.origin?].name;
    Some(files::game_stem(Path::new(name)).unwrap_or(name))
}

/// Before and after, in the piece that is nearest to worthless.
fn in_least_pieces(worth: &Worth, all: &[Worth]) -> Option<[f64; 2]> {
    let least = |when: usize| {
        all.iter().filter(|it| it.is_piece).map(|it| it.leads[when].abs()).min().filter(|&least| least > 0)
    };
    let [before, after] = [0, 1].map(|when| Some(f64::from(worth.leads[when]) / f64::from(least(when)?)));
    Some([before.unwrap_or(0.0), after?])
}

fn describe(rules: &Rules, training: &Training, kept: Option<&Path>) -> serde_json::Value {
    let (trial, worths) = (&training.trial, &training.worths);
    let pair = |[before, after]: [f64; 2]| json!({ "before": before, "after": after });
    let worth = |it: &Worth| json!({ "name": it.name, "pieces": in_least_pieces(it, worths).map(pair), "chance": pair(it.chances) });
    let (score, margin) = (trial.score(), INTERVAL * trial.error());
    json!({
        "games": training.games,
        "positions": training.positions,
        "started_from": origin(rules, training),
        "worths": worths.iter().map(worth).collect::<Vec<_>>(),
        "match": {
            "games": trial.rounds as usize * trial.seats,
            "score": { "value": score, "low": (score - margin).max(0.0), "high": (score + margin).min(1.0) },
        },
        "kept": kept.map(|path| path.display().to_string()),
    })
}

fn tell(rules: &Rules, training: &Training, kept: Option<&Path>) -> Result {
    let (trial, worths) = (&training.trial, &training.worths);
    let start =
        origin(rules, training).map_or("what its rules suggest".to_owned(), |game| format!("the weights of `{game}`"));
    output::say(format!(
        "The bots played {} of {}, starting from {start}.",
        counted(training.games as usize, "game"),
        rules.title
    ))?;
    let width = worths.iter().map(|worth| worth.name.chars().count()).max().unwrap_or(0);
    let has_pieces = worths.iter().any(|worth| in_least_pieces(worth, worths).is_some());
    if !worths.is_empty() {
        let pieces = if has_pieces { format!("  {:<18}", "In the least piece") } else { String::new() };
        output::say(format!("\n{:width$}{pieces}  Adds to an even chance", ""))?;
    }
    for worth in worths {
        let pieces = in_least_pieces(worth, worths)
            .map(|[before, after]| format!("  {:<18}", format!("{after:4.1} (was {before:.1})")));
        let [before, after] = worth.chances.map(|chance| (100.0 * chance).round() as i32);
        output::say(format!("{:width$}{}  {after:+3}% (was {before:+}%)", worth.name, pieces.unwrap_or_default()))?;
    }
    let [score, margin, even] =
        [trial.score(), INTERVAL * trial.error(), trial.even()].map(|share| (100.0 * share).round());
    let games = counted(trial.rounds as usize * trial.seats, "game");
    output::say(match trial.rounds {
        0 => "\nThere was no time for a match against the old weights.".to_owned(),
        _ => {
            format!("\nIn {games} against the old weights, the new scored {score}% ± {margin}, where {even}% is even.")
        }
    })?;
    output::say(match kept {
        Some(path) => format!("They are kept in `{}`.", path.display()),
        None => "That does not show the new ones to be better, so nothing is changed. A longer `--time` may help."
            .to_owned(),
    })
}
