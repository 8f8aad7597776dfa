mod played;
mod shelf;
mod step;

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use houserules_records::{Format, Record, Records};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::flags::{EngineFlag, Settings, ViewFlag};
use crate::output::{self, counted};
use crate::{files, report};
use played::Played;
use shelf::Shelf;

/// Check and show a record: a saved game, PGN, PDN, EPD or a backgammon match
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  houserules replay games.pgn\n  houserules replay games.pgn --only 2 --step\n  \
    houserules replay club.pdn --game grandma.game\n  houserules replay saved.ron --to pgn")]
pub struct Args {
    /// The record, or `-` for standard input
    file: PathBuf,
    /// Replay under these rules, and not those that the record names
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// Take only this game of the file, counting from 1
    #[arg(long, value_name = "N")]
    only: Option<NonZeroUsize>,
    #[command(flatten)]
    view: ViewFlag,
    /// Print the games in this format
    #[arg(long, value_name = "FORMAT", ignore_case = true, group = "output", conflicts_with = "player")]
    to: Option<Target>,
    /// Step through a game, with the arrow keys on a terminal
    #[arg(long, group = "output", conflicts_with = "player")]
    step: bool,
    /// Print JSON
    #[arg(long, group = "output")]
    json: bool,
    /// Give the FEN after every turn too: as a list with --json, and as comments with --to
    #[arg(long, requires = "output")]
    fens: bool,
    #[command(flatten)]
    engine: EngineFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Ron,
    Pgn,
    Pdn,
    Mat,
}

pub fn run(args: &Args) -> Result {
    let mut run = Run { args, shelf: Shelf::new(args)?, shown: 0, broken: 0, guesses: Vec::new() };
    let (input, size) = open(&args.file)?;
    let bar = progress_bar(size.filter(|_| !args.step));
    let mut records = Records::new(bar.wrap_read(input)).zip(1..).peekable();
    let only = args.only.or(args.step.then_some(NonZeroUsize::MIN)).map(usize::from);
    let (mut games, mut result) = (0, Ok(()));
    while result.is_ok()
        && only.is_none_or(|only| games < only)
        && let Some((record, number)) = records.next()
    {
        games = number;
        let alone = only.is_some() || number == 1 && records.peek().is_none();
        result = match record {
            Ok(_) if only.is_some_and(|only| only != number) => Ok(()),
            Ok(record) => run.game(&record, number, alone, &bar),
            Err(error) => Err(unreadable(&args.file, &files::cause(&error))),
        };
    }
    bar.finish_and_clear();
    if args.json && run.shown > 0 {
        output::say("]")?;
    }
    result.and_then(|()| run.finish(games))
}

fn unreadable(path: &Path, why: &str) -> Failure {
    Failure::input(format!("cannot read `{}`: {why}", path.display()))
}

/// The bytes of the record, and how many there are if that is known.
fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), None));
    }
    let failed = |error: io::Error| unreadable(path, &files::cause(&error));
    let about = path.metadata().map_err(failed)?;
    if about.is_dir() {
        return Err(unreadable(path, "it is a folder"));
    }
    Ok((Box::new(File::open(path).map_err(failed)?), about.is_file().then_some(about.len())))
}

fn progress_bar(bytes: Option<u64>) -> ProgressBar {
    /// A smaller file is done before a bar could be read.
    const WORTH_A_BAR: u64 = 1 << 18;
    match bytes.filter(|&bytes| bytes > WORTH_A_BAR && output::is_colourful(&io::stderr())) {
        Some(bytes) => {
            let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {eta} left");
            ProgressBar::new(bytes).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        }
        None => ProgressBar::hidden(),
    }
}

struct Run<'a> {
    args: &'a Args,
    shelf: Shelf<'a>,
    shown: usize,
    broken: usize,
    /// What was guessed of the last game.
    guesses: Vec<String>,
}

impl Run<'_> {
    /// Fails only if the later games cannot be gone through either. `alone` is whether no other game is shown.
    fn game(&mut self, record: &Record, number: usize, alone: bool, bar: &ProgressBar) -> Result {
        let args = self.args;
        let mut played = self.shelf.replay(record);
        let mistake = match &mut played {
            Ok(played) => played.mistake(),
            Err(Failure::Input { message, help }) => {
                Some(played::Mistake { line: record.line, turn: None, cause: message.clone(), help: help.clone() })
            }
            Err(_) => return played.map(drop),
        };
        let tell = |failure: Failure| bar.suspend(|| _ = failure.report());
        let place = |line| format!("{}:{line}: game {number}", args.file.display());
        let viewer = played.as_ref().map_or(Ok(None), |played| args.view.player(played.table.game.rules()))?;
        let text = match (&mut played, args.to) {
            (played, _) if args.json => {
                let mut value = played.as_mut().map_or_else(|_| played::unplayed_json(), |played| played.json(viewer));
                if args.fens {
                    value["fens"] = json!(played.as_mut().map(Played::fens).unwrap_or_default());
                }
                value["line"] = json!(record.line);
                value["error"] = json!(mistake.as_ref().map(played::Mistake::json));
                format!("{}{}\n", if self.shown == 0 { '[' } else { ',' }, output::json_text(&value)?)
            }
            (Err(_), _) => String::new(),
            // A game cut short at its mistake would pass for a whole one.
            (Ok(_), Some(_)) if mistake.is_some() => String::new(),
            (Ok(played), Some(target)) => played.convert(target.format()).unwrap_or_else(|help| {
                self.broken += 1;
                tell(Failure::with_help(format!("{} cannot be written in that format", place(record.line)), help));
                String::new()
            }),
            (Ok(played), None) if args.step => step::through(played, mistake.as_ref())?,
            (Ok(played), None) if alone => played.in_full(viewer),
            (Ok(played), None) => format!("{number}. {}\n", played.in_brief()),
        };
        let gap = if args.to.is_some() && !text.is_empty() { "\n" } else { "" };
        bar.suspend(|| output::say_styled(&(text + gap)))?;
        self.shown += 1;
        if let Some(mistake) = mistake {
            self.broken += 1;
            let turn = mistake.turn.map(|(number, player)| format!(", move {number} of {player}")).unwrap_or_default();
            tell(Failure::with_help(format!("{}{turn}: {}", place(mistake.line), mistake.cause), mistake.help));
        } else if let Ok(played) = played {
            // A guess that holds for one game after another is told once.
            let earlier = std::mem::replace(&mut self.guesses, played.guesses());
            for doubt in played.guesses().into_iter().filter(|guess| !earlier.contains(guess)).chain(played.doubts()) {
                let message = format!("{}: {doubt}", place(record.line));
                bar.suspend(|| {
                    output::note_styled(&report::heading(houserules_rules::Severity::Warning, None, &message))
                });
            }
        }
        Ok(())
    }

    fn finish(self, games: usize) -> Result {
        let (args, file) = (self.args, self.args.file.display());
        if self.shown == 0 {
            return Err(match args.only {
                Some(only) if games > 0 => {
                    Failure::input(format!("`{file}` has no game {only}: it holds {}", counted(games, "game")))
                }
                _ => Failure::with_help(
                    format!("`{file}` holds no game"),
                    "`replay` reads saved games, PGN, PDN, EPD and `.mat` matches",
                ),
            });
        }
        if self.shown > 1 && !args.json && args.to.is_none() {
            let verdict = match self.broken {
                0 => "every move legal".to_owned(),
                broken => format!("{broken} with a mistake"),
            };
            output::say(format!(
                "\n{}, {verdict}. `--only N` shows one, and `--step` steps through it.",
                counted(games, "game")
            ))?;
        }
        if self.broken == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}

impl Target {
    /// `None` for a saved game.
    fn format(self) -> Option<Format> {
        match self {
            Self::Ron => None,
            Self::Pgn => Some(Format::Pgn),
            Self::Pdn => Some(Format::Pdn),
            Self::Mat => Some(Format::Mat),
        }
    }
}
