use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Parser;
use houserules_analysis::Strategy;
use houserules_check::Program;
use houserules_engine::Rng;
use houserules_records::SavedGame;
use houserules_rules::Rules;
use houserules_view::Style;

use crate::failure::{Failure, Result};
use crate::flags::{self, Seat, Settings, StartFlags};
use crate::play::catalogue::{self, Pick};
use crate::play::plain::{self, Voice};
use crate::play::saves::{Keeper, SaveFile, unfinished};
use crate::play::session::Session;
use crate::play::table::{Table, Terms};
use crate::play::{screen, signals};
use crate::{files, load, output};

/// Play a game, against people or the computer
#[derive(Parser)]
#[command(after_help = "Example:\n  houserules play chess --players bot:2,human --save evening.ron")]
pub struct Args {
    /// A rule file, or the id or another name of a built-in game [default: choose from a list]
    game: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// Who plays each seat: human, random, bot, or bot:1 to bot:5 [default: human, then bots]
    #[arg(long, value_name = "WHO,WHO", value_delimiter = ',')]
    players: Vec<Seat>,
    #[command(flatten)]
    start: StartFlags,
    /// Write the game to this file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game; with no file, with the latest that was left unfinished
    #[arg(long, value_name = "FILE", conflicts_with_all = ["set", "position", "after"])]
    resume: Option<Option<PathBuf>>,
    /// Ask what real dice show, for every player
    #[arg(long)]
    real_dice: bool,
    /// Hold a player to the piece first chosen
    #[arg(long)]
    touch_move: bool,
    /// Play line by line, in ASCII without colour, as in a pipe
    #[arg(long)]
    plain: bool,
    /// Play line by line without drawings, for a screen reader
    #[arg(long)]
    no_board: bool,
    /// Draw the full screen without Unicode
    #[arg(long)]
    ascii: bool,
    /// Play line by line, and print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Default for Args {
    fn default() -> Self {
        Self::parse_from(["play"])
    }
}

pub fn run(args: &Args) -> Result {
    signals::survive_size_limit();
    let style = args.full_screen();
    let (table, resumed) = match args.pick(style)? {
        Some(Pick::New(name)) => (args.begin(&name)?, None),
        Some(Pick::Unfinished(path)) => args.resume(&path).map(|(table, file)| (table, Some(file)))?,
        None => return Ok(()),
    };
    let mut session = Session::new(table, Keeper::new(resumed, args.save.as_deref())?);
    let played = match style {
        Some(style) => screen::run(&mut session, style),
        None if args.json => plain::run(&mut session, Voice::Json),
        None => plain::run(&mut session, if args.no_board { Voice::Spoken } else { Voice::Drawn }),
    };
    let sound = flags::sound(session.table.game());
    session.close().into_iter().for_each(output::note);
    played.and(sound)
}

impl Args {
    /// How to draw the full screen, if the game is to be played on it.
    fn full_screen(&self) -> Option<Style> {
        let is_able = io::stdin().is_terminal() && io::stdout().is_terminal() && !output::is_dumb_terminal();
        let style = Style { unicode: !self.ascii && knows_unicode(), colour: output::is_colourful(&io::stdout()) };
        (is_able && !self.plain && !self.no_board && !self.json).then_some(style)
    }

    fn pick(&self, style: Option<Style>) -> Result<Option<Pick>> {
        let latest = match (&self.resume, &self.game, style) {
            (Some(Some(path)), ..) => Some(path.clone()),
            (Some(None), Some(name), _) => unfinished::latest_of(&*load::rules(&load::program(name)?, &[])?),
            (Some(None), None, _) => unfinished::all().into_iter().next(),
            (None, Some(name), _) if name.to_lowercase().ends_with(".ron") && self.is_plain_start() => {
                Some(name.into())
            }
            (None, Some(name), _) => return Ok(Some(Pick::New(name.clone()))),
            (None, None, _) if self.json => return Err(Failure::usage("`--json` needs a game, or `--resume`")),
            (None, None, Some(style)) => return screen::choose(&catalogue::offers(), style),
            (None, None, None) => return catalogue::ask(&catalogue::offers()),
        };
        let none =
            || Failure::with_help("there is no unfinished game to go on with", "`--resume FILE` opens a saved one");
        latest.map(|path| Some(Pick::Unfinished(path))).ok_or_else(none)
    }

    fn is_plain_start(&self) -> bool {
        self.settings.set.is_empty() && self.start.position.is_none() && self.start.after.is_none()
    }

    fn begin(&self, name: &str) -> Result<Table> {
        let rules = load::rules_for_seats(name, &self.settings.set, self.players.len())?;
        let terms = self.terms(&rules, &[], None)?;
        let start = self.start.apply(self.start.engine.game(&rules)?.as_mut(), &mut Rng::new(terms.seed))?;
        let mut game = self.start.engine.game(&rules)?;
        if let Some(position) = &start.position {
            game.load(position).map_err(Failure::input)?;
        }
        let mut table = Table::new(game, start.position, terms);
        table.catch_up(&start.actions);
        Ok(table)
    }

    fn resume(&self, path: &Path) -> Result<(Table, SaveFile)> {
        let (file, saved) = SaveFile::open(path)?;
        if let (Some(name), Some(Some(_))) = (&self.game, &self.resume) {
            same_game(name, &saved, path)?;
        }
        let damaged =
            |cause: &str| Failure::input(format!("cannot resume `{}`: it is damaged: {cause}", path.display()));
        let rules = load::rules(&Program::from_sources(saved.sources()), &saved.settings())
            .map_err(|_| damaged("the rules in it have mistakes"))?;
        let seats = saved.players.iter().map(|word| word.parse()).collect::<std::result::Result<Vec<Seat>, _>>();
        let seats = seats.map_err(damaged)?;
        if !seats.is_empty() && seats.len() != rules.players.len() {
            return Err(damaged("it does not seat as many players as the game has"));
        }
        let mut terms = self.terms(&rules, &seats, saved.seed)?;
        terms.real_dice |= saved.real_dice;
        terms.touch_move |= saved.touch_move;
        let table =
            Table::from_saved(self.start.engine.game(&rules)?, &saved, terms).map_err(|cause| damaged(&cause))?;
        file.sweep();
        Ok((table, file))
    }

    /// The flags come first, and then what was saved.
    fn terms(&self, rules: &Rules, saved_seats: &[Seat], saved_seed: Option<u64>) -> Result<Terms> {
        let mut usual = vec![Seat::Computer(Strategy::Bot(houserules_bots::DEFAULT_LEVEL)); rules.players.len()];
        usual[0] = Seat::Human;
        let seats = [&self.players, saved_seats].into_iter().find(|seats| !seats.is_empty()).unwrap_or(&usual);
        Ok(Terms {
            seats: flags::fill_seats(rules, seats)?,
            seed: self.start.seed.or(saved_seed).unwrap_or_else(|| RandomState::new().hash_one(())),
            real_dice: self.real_dice,
            touch_move: self.touch_move,
        })
    }
}

/// Refuses a save of another game than the one named. A rule file may have been edited or moved since.
fn same_game(name: &str, saved: &SavedGame, path: &Path) -> Result {
    let (program, kept) = (load::program(name)?, saved.sources());
    let (Some(named), Some(kept)) = (program.sources().first(), kept.first()) else { return Ok(()) };
    let [one, other] = [named, kept].map(|source| (source.built_in, files::game_stem(Path::new(&source.name))));
    if one == other || named.text == kept.text {
        return Ok(());
    }
    let path = path.display();
    Err(Failure::with_help(
        format!("`{path}` holds a game of {} ({}), and not of `{name}`", saved.title, kept.name),
        format!("a saved game has its own rules: go on with it by `houserules play --resume {path}`"),
    ))
}

/// Terminals do, unless the locale names another encoding or this is the bare console of Linux.
fn knows_unicode() -> bool {
    let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set);
    locale.is_none_or(|locale| locale.to_lowercase().contains("utf")) && set("TERM").as_deref() != Some("linux")
}
