//! From the flags of a command line, or a saved game, to a table.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use houserules_check::Program;
use houserules_engine::Rng;
use houserules_records::{SavedGame, changed_options};
use houserules_rules::Rules;
use houserules_table::{Seat, Setup, Table, Terms, TimeControl};

use super::memory::Memory;
use super::saves::{SaveFile, unfinished};
use crate::failure::{Failure, Result};
use crate::flags::{self, Settings, StartFlags};
use crate::{files, load, weights};

/// The flags that `play` and `serve` share.
#[derive(Clone, Default, clap::Args)]
pub struct Opening {
    /// A rule file, or the id or another name of a built-in game [default: choose from a list]
    pub game: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// Who plays each seat: human, random, bot, or bot:1 to bot:5 [default: human, then bots]
    #[arg(long, value_name = "WHO,WHO", value_delimiter = ',')]
    players: Vec<Seat>,
    #[command(flatten)]
    start: StartFlags,
    /// Write the game to this file after every move; a name in .pgn or .pdn gets that format
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Go on with a saved game; with no file, with the latest that was left unfinished
    #[arg(long, value_name = "FILE", conflicts_with_all = ["set", "position", "after"])]
    resume: Option<Option<PathBuf>>,
    /// Go on under the rule file as it is now, if that has been edited since the game was saved
    #[arg(long)]
    new_rules: bool,
    /// Give each player so many minutes, and so many more seconds for each turn
    #[arg(long, value_name = "5+3")]
    clock: Option<TimeControl>,
    /// Ask what real dice show, for every player, and how a real pack lies
    #[arg(long, visible_alias = "real-deal")]
    real_dice: bool,
    /// Hold a player to the piece first chosen
    #[arg(long)]
    touch_move: bool,
    #[arg(skip)]
    manners: Manners,
}

/// What kind of client the table is for.
#[derive(Clone, Copy, Default)]
pub struct Manners {
    /// The players point at a board that stays in sight.
    pub points: bool,
    pub for_program: bool,
}

/// A table that is ready, with the file that it came from and anything that the players should know first.
pub struct Opened {
    pub table: Table,
    pub file: Option<SaveFile>,
    /// A PGN or PDN file that follows its moves.
    pub record: Option<SaveFile>,
    pub remark: Option<String>,
}

impl Opening {
    pub fn with(&self, manners: Manners) -> Self {
        Self { manners, ..self.clone() }
    }

    /// `None` if the command line names no game.
    pub fn open_named(&self) -> Result<Option<Opened>> {
        let latest = match (&self.resume, &self.game) {
            (Some(Some(path)), _) => Some(path.clone()),
            (Some(None), Some(name)) => unfinished::latest_of(&*load::rules(&load::program(name)?, &[])?),
            (Some(None), None) => unfinished::all().into_iter().next(),
            (None, Some(name)) if name.to_lowercase().ends_with(".ron") && self.is_plain_start() => Some(name.into()),
            (None, Some(name)) => {
                let rules = load::rules_for_seats(name, &self.settings.set, self.players.len())?;
                let seats = (0..rules.players.len()).map(Seat::usual).collect();
                let terms = self.terms(&rules, Terms { seats, seed: fresh_seed(), ..Terms::default() })?;
                let remark = load::namesake(name).filter(|_| self.manners.points);
                let opened = self.begin(&rules, terms)?;
                return Ok(Some(Opened { remark: opened.remark.or(remark), ..opened }));
            }
            (None, None) if self.manners.for_program => {
                return Err(Failure::usage("`--json` needs a game, or `--resume`"));
            }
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

    /// The flags come first, and then what was chosen the last time.
    pub fn setup(&self, name: &str, recalls: bool) -> Result<Setup> {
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

    pub fn begin_as(&self, setup: &Setup) -> Result<Opened> {
        self.begin(setup.rules(), self.with_manners(setup.terms(self.start.seed.unwrap_or_else(fresh_seed))))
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
            remark: weights::warnings(rules).into_iter().next(),
        })
    }

    pub fn resume(&self, path: &Path) -> Result<Opened> {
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
        let remark = weights::warnings(&rules).into_iter().next();
        let mut opened = Opened { table, file: Some(file), record: None, remark };
        if let Some(program) = edited(named, &saved).filter(|_| opened.table.ending().is_none()) {
            self.weigh_edit(&mut opened, &program);
        }
        Ok(opened)
    }

    /// Says that the rule file has changed since the game was saved, and offers the new rules if they fit.
    fn weigh_edit(&self, opened: &mut Opened, program: &Program) {
        let name = &program.sources()[0].name;
        let stays = format!("`{name}` has been edited since this game was saved, and the game keeps its old rules");
        match opened.table.under(program, |rules| self.start.engine.game(rules).ok()) {
            Ok(table) if self.new_rules => {
                (opened.table, opened.remark) = (table, Some(format!("The game goes on under `{name}` as it is now.")));
            }
            Ok(_) if self.manners.for_program || !opened.table.terms().seats.contains(&Seat::Human) => {
                opened.remark = Some(format!("{stays}. `--new-rules` takes the new ones."));
            }
            Ok(table) => opened.table.offer_rules(table),
            Err(cause) => opened.remark = Some(format!("{stays}. The new ones do not fit: {cause}.")),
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
        Terms { plays_forced: self.manners.points, for_program: self.manners.for_program, ..terms }
    }
}

pub fn fresh_seed() -> u64 {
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
