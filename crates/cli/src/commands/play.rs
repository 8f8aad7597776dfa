use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use houserules_check::Program;
use houserules_engine::Rng;
use houserules_records::{SavedGame, changed_options};
use houserules_rules::Rules;
use houserules_table::{Seat, Setup, Table, Terms, TimeControl};
use houserules_view::Style;

use crate::failure::{Failure, Result};
use crate::flags::{self, Settings, StartFlags};
use crate::play::catalogue::{self, Pick};
use crate::play::memory::Memory;
use crate::play::saves::{Keeper, SaveFile, unfinished};
use crate::play::session::{Leaving, Session};
use crate::play::{json, plain, screen, signals};
use crate::{files, load, output, report};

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
    /// Write the game to this file after every move; a name in .pgn or .pdn gets that format
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game; with no file, with the latest that was left unfinished
    #[arg(long, value_name = "FILE", conflicts_with_all = ["set", "position", "after"])]
    resume: Option<Option<PathBuf>>,
    /// Go on under the rule file as it is now, if that has been edited since the game was saved
    #[arg(long)]
    new_rules: bool,
    /// Give each player so many minutes, and so many more seconds for each turn
    #[arg(long, value_name = "5+3")]
    clock: Option<TimeControl>,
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

/// A table that is ready, with the file that it came from and anything that the players should know first.
struct Opened {
    table: Table,
    file: Option<SaveFile>,
    /// A PGN or PDN file that follows its moves.
    record: Option<SaveFile>,
    remark: Option<String>,
}

pub fn run(args: &Args) -> Result {
    signals::survive_size_limit();
    let (mut opened, mut save) = (args.open_named()?, args.save.as_deref());
    // What the command line says of the start and of the file is meant for the first game.
    let later = Args { plain: args.plain, no_board: args.no_board, ascii: args.ascii, ..Args::default() };
    let mut flags = args;
    loop {
        let Some(ready) = opened.take().map_or_else(|| flags.open_from_list(), |it| Ok(Some(it)))? else {
            return Ok(());
        };
        if flags.sit(ready, save.take())? == Leaving::Quit {
            return Ok(());
        }
        flags = &later;
    }
}

impl Args {
    /// How to draw the full screen, if the game is to be played on it.
    fn full_screen(&self) -> Option<Style> {
        let is_able = io::stdin().is_terminal() && io::stdout().is_terminal() && !output::is_dumb_terminal();
        let style = Style { unicode: !self.ascii && knows_unicode(), colour: output::is_colourful(&io::stdout()) };
        (is_able && !self.plain && !self.no_board && !self.json).then_some(style)
    }

    fn sit(&self, Opened { table, file, record, mut remark }: Opened, save: Option<&Path>) -> Result<Leaving> {
        let keeper = Keeper::new(file, record, save, &table)?;
        let (mut session, style) = (Session::new(table, keeper), self.full_screen());
        remark.take_if(|_| style.is_none()).into_iter().for_each(output::note);
        let played = match style {
            Some(style) => screen::run(&mut session, style, remark),
            None if self.json => json::run(&mut session).map(|()| Leaving::Quit),
            None => plain::run(&mut session, !self.no_board),
        };
        let sound = session.table.fault().map_or(Ok(()), |fault| Err(report::fault(session.table.rules(), fault)));
        session.close().into_iter().for_each(output::note);
        played.and_then(|leaving| sound.map(|()| leaving))
    }

    /// `None` if the command line names no game.
    fn open_named(&self) -> Result<Option<Opened>> {
        let latest = match (&self.resume, &self.game) {
            (Some(Some(path)), _) => Some(path.clone()),
            (Some(None), Some(name)) => unfinished::latest_of(&*load::rules(&load::program(name)?, &[])?),
            (Some(None), None) => unfinished::all().into_iter().next(),
            (None, Some(name)) if name.to_lowercase().ends_with(".ron") && self.is_plain_start() => Some(name.into()),
            (None, Some(name)) => {
                let rules = load::rules_for_seats(name, &self.settings.set, self.players.len())?;
                let seats = (0..rules.players.len()).map(Seat::usual).collect();
                let terms = self.terms(&rules, Terms { seats, seed: fresh_seed(), ..Terms::default() })?;
                let remark = self.full_screen().and_then(|_| load::namesake(name));
                return Ok(Some(Opened { remark, ..self.begin(&rules, terms)? }));
            }
            (None, None) if self.json => return Err(Failure::usage("`--json` needs a game, or `--resume`")),
            (None, None) => return Ok(None),
        };
        let none =
            || Failure::with_help("there is no unfinished game to go on with", "`--resume FILE` opens a saved one");
        let path = latest.ok_or_else(none)?;
        self.resume_record(&path).map_or_else(|| self.resume(&path), Ok).map(Some)
    }

    /// A record for other programs holds no seats and no rules, but the unfinished game that it was written from does.
    fn resume_record(&self, path: &Path) -> Option<Opened> {
        let record = SaveFile::open_record(path)?;
        let opened = unfinished::all()
            .into_iter()
            .filter_map(|kept| self.resume(&kept).ok())
            .find(|it| record.holds(&it.table))?;
        Some(Opened { record: Some(record), ..opened })
    }

    /// `None` if the players leave.
    fn open_from_list(&self) -> Result<Option<Opened>> {
        let (offers, style) = (catalogue::offers(), self.full_screen());
        loop {
            let pick = style.map_or_else(|| catalogue::ask(&offers), |style| screen::choose(&offers, style))?;
            let name = match pick {
                Some(Pick::New(name)) => name,
                Some(Pick::Unfinished(path)) => return self.resume(&path).map(Some),
                None => return Ok(None),
            };
            let is_asked = io::stdin().is_terminal();
            let mut setup = self.setup(&name, is_asked)?;
            let leaving = match style {
                Some(style) => screen::set_up(&mut setup, style)?,
                None => (is_asked && !plain::set_up(&mut setup)?).then_some(Leaving::Quit),
            };
            match leaving {
                Some(Leaving::Quit) => return Ok(None),
                Some(Leaving::ToList) => continue,
                None if is_asked => Memory::note_choices(&name, setup.choices()),
                None => {}
            }
            let terms = self.with_manners(setup.terms(self.start.seed.unwrap_or_else(fresh_seed)));
            return self.begin(setup.rules(), terms).map(Some);
        }
    }

    /// The flags come first, and then what was chosen the last time.
    fn setup(&self, name: &str, recalls: bool) -> Result<Setup> {
        let rules = load::rules_for_seats(name, &self.settings.set, self.players.len())?;
        let mut choices = recalls.then(|| Memory::read().choices.remove(name)).flatten().unwrap_or_default();
        choices.options.extend(changed_options(&rules));
        if !self.players.is_empty() {
            choices.seats = flags::fill_seats(&rules, &self.players)?;
        }
        choices.clock = self.clock.or(choices.clock);
        choices.real_dice |= self.real_dice;
        choices.touch_move |= self.touch_move;
        Setup::new(load::program(name)?, choices).ok_or_else(|| Failure::input(format!("`{name}` cannot be played")))
    }

    fn is_plain_start(&self) -> bool {
        self.settings.set.is_empty() && self.start.position.is_none() && self.start.after.is_none()
    }

    fn begin(&self, rules: &Arc<Rules>, terms: Terms) -> Result<Opened> {
        let start = self.start.apply(self.start.engine.game(rules)?.as_mut(), &mut Rng::new(terms.seed))?;
        let mut game = self.start.engine.game(rules)?;
        if let Some(position) = &start.position {
            game.load(position).map_err(Failure::input)?;
        }
        Ok(Opened {
            table: Table::new(game, start.position, &start.actions, terms),
            file: None,
            record: None,
            remark: None,
        })
    }

    fn resume(&self, path: &Path) -> Result<Opened> {
        let (file, saved) = SaveFile::open(path)?;
        let named = self.game.as_deref().filter(|_| self.resume.is_some());
        if let (Some(name), Some(Some(_))) = (named, &self.resume) {
            same_game(name, &saved, path)?;
        }
        let damaged =
            |cause: &str| Failure::input(format!("cannot resume `{}`: it is damaged: {cause}", path.display()));
        let rules = load::rules(&Program::from_sources(saved.sources()), &saved.settings())
            .map_err(|_| damaged("the rules in it have mistakes"))?;
        let terms = self.terms(&rules, Terms::of_saved(&saved, &rules, fresh_seed()).map_err(|it| damaged(&it))?)?;
        let table = Table::from_saved(self.start.engine.game(&rules)?, &saved, terms).map_err(|it| damaged(&it))?;
        let mut opened = Opened { table, file: Some(file), record: None, remark: None };
        if let Some(program) = edited(named, &saved).filter(|_| opened.table.ending().is_none()) {
            self.weigh_edit(&mut opened, &program, &saved);
        }
        Ok(opened)
    }

    /// Says that the rule file has changed since the game was saved, and offers the new rules if they fit.
    fn weigh_edit(&self, opened: &mut Opened, program: &Program, saved: &SavedGame) {
        let under_new_rules = || {
            let has_mistakes = |_| "it has mistakes".to_owned();
            // An option that was left alone takes its new default.
            let (known, mut chosen) =
                (program.resolve(&[]).map_err(has_mistakes)?, changed_options(opened.table.rules()));
            chosen.retain(|(name, _)| known.options.iter().any(|option| option.name == *name));
            let rules = Arc::new(program.resolve(&chosen).map_err(has_mistakes)?);
            let game = self.start.engine.game(&rules).map_err(|_| "this engine cannot run it")?;
            Table::from_saved(game, saved, opened.table.terms().clone())
        };
        let name = &program.sources()[0].name;
        let stays = format!("`{name}` has been edited since this game was saved, and the game keeps its old rules");
        match under_new_rules() {
            Ok(table) if self.new_rules => {
                (opened.table, opened.remark) = (table, Some(format!("The game goes on under `{name}` as it is now.")));
            }
            Ok(_) if self.json || !opened.table.terms().seats.contains(&Seat::Human) => {
                opened.remark = Some(format!("{stays}. `--new-rules` takes the new ones."));
            }
            Ok(table) => opened.table.offer_rules(table),
            Err(cause) => {
                let cause = cause.lines().next().unwrap_or_default();
                opened.remark = Some(format!("{stays}. The new ones do not fit: {cause}."));
            }
        }
    }

    /// The flags come first, and then what was saved or is usual.
    fn terms(&self, rules: &Rules, usual: Terms) -> Result<Terms> {
        Ok(self.with_manners(Terms {
            seats: if self.players.is_empty() { usual.seats } else { flags::fill_seats(rules, &self.players)? },
            seed: self.start.seed.unwrap_or(usual.seed),
            real_dice: self.real_dice || usual.real_dice,
            touch_move: self.touch_move || usual.touch_move,
            clock: self.clock.or(usual.clock),
            ..usual
        }))
    }

    fn with_manners(&self, terms: Terms) -> Terms {
        Terms { plays_forced: self.full_screen().is_some(), for_program: self.json, ..terms }
    }
}

fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// The user's rule file as it is now, if it or another of theirs differs from what a game was saved with.
fn edited(named: Option<&str>, saved: &SavedGame) -> Option<Program> {
    let kept = saved.sources();
    let own = kept.first().filter(|source| !source.built_in)?;
    let program = match named {
        Some(name) => load::program(name).ok()?,
        None => files::read_program(Path::new(&own.name)).ok()?,
    };
    let texts = |sources: &[houserules_rules::Source]| -> Vec<String> {
        sources.iter().filter(|source| !source.built_in).map(|source| source.text.replace("\r\n", "\n")).collect()
    };
    (texts(program.sources()) != texts(&kept)).then_some(program)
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
