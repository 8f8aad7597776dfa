//! Finds the rules that each game of a record is played by, and keeps them ready for the games that follow.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use houserules_check::{Program, built_in_names};
use houserules_engine::Game;
use houserules_notation::quotable;
use houserules_records::{Alias, Format, Record, Replay, Writer, changed_options};
use houserules_rules::{Rules, Source};

use super::Args;
use super::played::Played;
use crate::failure::{Failure, Result};
use crate::{files, load};

/// A file may name other rules for every game, and memory must not grow with it.
const MOST_TABLES: usize = 32;
/// A guess at the rules that bears out for so many moves holds for the rest of the file.
const CONVINCING: usize = 6;

type Settings = Vec<(String, String)>;

#[derive(Clone, PartialEq)]
enum Origin {
    /// `--game`
    Given,
    BuiltIn(String),
    File(PathBuf),
    Saved(Vec<Source>),
}

#[derive(Clone, PartialEq)]
struct Choice {
    origin: Origin,
    settings: Settings,
}

/// One set of rules, ready to play and to write.
pub struct Table {
    pub game: Box<dyn Game>,
    pub writer: Option<Writer>,
}

pub struct Shelf<'a> {
    args: &'a Args,
    given: Option<(Program, Arc<Rules>)>,
    tables: Vec<(Choice, Table)>,
    /// Each with the id of the built-in game that claims it.
    aliases: OnceCell<Vec<(Alias, &'static str)>>,
    /// The rules of the games that name none.
    guess: Option<Choice>,
}

impl<'a> Shelf<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        let mut shelf = Self { args, given: None, tables: Vec::new(), aliases: OnceCell::new(), guess: None };
        if let Some(name) = &args.game {
            let program = load::program(name)?;
            let rules = load::rules(&program, &args.settings.set)?;
            args.engine.game(&rules)?;
            shelf.given = Some((program, rules));
        }
        Ok(shelf)
    }

    /// Fails with [`Failure::Input`] if there are no rules for this one game.
    pub fn replay<'r>(&'r mut self, record: &'r Record) -> Result<Played<'r>> {
        let named = if self.given.is_some() { Some(self.under_given(record)) } else { self.named(record)? };
        let guessed = named.is_none();
        let choice = match named.or_else(|| self.guess.clone()) {
            Some(choice) => choice,
            None => self.best_fit(record)?,
        };
        let table = self.table(choice)?;
        let replay = Replay::run(table.game.as_mut(), record);
        Ok(Played { record, replay, table, guessed })
    }

    /// The options that the record changes carry over to other rules, if those have them too.
    fn under_given(&self, record: &Record) -> Choice {
        let mut settings = match &record.saved {
            Some(saved) => {
                let own = Program::from_sources(saved.sources()).resolve(&saved.settings());
                own.as_ref().map(changed_options).unwrap_or_default()
            }
            None => self.by_alias(record).map_or_else(|| record.settings(), |choice| choice.settings),
        };
        let options = self.given.iter().flat_map(|(_, rules)| &rules.options);
        settings.retain(|(name, _)| options.clone().any(|option| option.name == *name));
        Choice { origin: Origin::Given, settings }
    }

    fn named(&self, record: &Record) -> Result<Option<Choice>> {
        let with = |origin| Ok(Some(Choice { origin, settings: record.settings() }));
        let unknown = |what: String| Err(Failure::with_help(what, "name the rules with `--game`"));
        if let Some(saved) = &record.saved {
            return with(Origin::Saved(saved.sources()));
        }
        if let Some(name) = record.rules_name() {
            if houserules_games::find(name).is_some() {
                return with(Origin::BuiltIn(name.to_owned()));
            }
            // A record from a stranger must not lead to files outside its own folder.
            let beside = Path::new(name).file_name().map(|name| self.args.file.with_file_name(name));
            return match beside.as_deref().and_then(files::find_game_file) {
                Some(path) => with(Origin::File(path)),
                None => unknown(format!("it is played by `{}`, which is not beside the record", quotable(name))),
            };
        }
        if let Some(choice) = self.by_alias(record) {
            return Ok(Some(choice));
        }
        match record.game_tags().next() {
            Some((_, name)) if Program::built_in(name).is_some() => with(Origin::BuiltIn(name.to_owned())),
            Some((format, name)) => {
                unknown(format!("no built-in game plays the {} `{}`", format.game_tag(), quotable(name)))
            }
            None => Ok(None),
        }
    }

    fn by_alias(&self, record: &Record) -> Option<Choice> {
        record.game_tags().find_map(|(format, value)| {
            self.aliases().iter().find(|(alias, _)| alias.format == format && alias.answers_to(value)).map(choice_of)
        })
    }

    fn aliases(&self) -> &[(Alias, &'static str)] {
        self.aliases
            .get_or_init(|| built_in_names().filter_map(|(name, id)| Some((Alias::parse(&name)?, id))).collect())
    }

    /// Many programs leave out the tag that names the game. Of standard chess and the types of draughts that PDN has
    /// numbered, this is the one under which the record goes furthest.
    fn best_fit(&mut self, record: &Record) -> Result<Choice> {
        let is_pdn = self.args.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdn"));
        let is_usual = |alias: &Alias| alias.format == Format::Pdn || alias.value == Alias::STANDARD;
        let mut usual: Vec<_> = self.aliases().iter().filter(|(alias, _)| is_usual(alias)).cloned().collect();
        usual.sort_by_key(|(alias, _)| ((alias.format == Format::Pdn) != is_pdn, alias.value.clone()));
        let mut best = None;
        for choice in usual.iter().map(choice_of) {
            let replay = Replay::run(self.table(choice.clone())?.game.as_mut(), record);
            let reach = replay.reach();
            if replay.broken.is_none() && replay.turns.len() >= CONVINCING {
                return Ok(self.guess.insert(choice).clone());
            }
            if best.as_ref().is_none_or(|(furthest, _)| reach > *furthest) {
                best = Some((reach, choice));
            }
        }
        best.map(|(_, choice)| choice).ok_or_else(|| Failure::usage("name the rules with `--game`"))
    }

    fn table(&mut self, choice: Choice) -> Result<&mut Table> {
        if let Some(index) = self.tables.iter().position(|(known, _)| *known == choice) {
            return Ok(&mut self.tables[index].1);
        }
        let rules = self.rules(&choice)?;
        let table = Table { game: self.args.engine.game(&rules)?, writer: Writer::new(&rules) };
        self.tables.truncate(MOST_TABLES - 1);
        self.tables.insert(0, (choice, table));
        Ok(&mut self.tables[0].1)
    }

    fn rules(&self, choice: &Choice) -> Result<Arc<Rules>> {
        let program = match &choice.origin {
            Origin::Given => match &self.given {
                Some((_, rules)) if choice.settings.is_empty() => return Ok(Arc::clone(rules)),
                given => given.as_ref().map(|(program, _)| program.clone()),
            },
            Origin::BuiltIn(name) => Program::built_in(name),
            Origin::File(path) => Some(files::read_program(path).map_err(Failure::input)?),
            Origin::Saved(sources) => Some(Program::from_sources(sources.clone())),
        };
        let set = &self.args.settings.set;
        let kept =
            choice.settings.iter().filter(|(name, _)| !set.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)));
        let settings: Settings = kept.chain(set).cloned().collect();
        let program = program.ok_or_else(|| Failure::input("it names no whole game"))?;
        program.resolve(&settings).map(Arc::new).map_err(|mistakes| {
            let first = mistakes.into_iter().next();
            let (message, help) = first.map(|mistake| (mistake.message, mistake.help)).unwrap_or_default();
            Failure::with_help(format!("its rules cannot be used: {message}"), help)
        })
    }
}

fn choice_of((alias, id): &(Alias, &str)) -> Choice {
    Choice { origin: Origin::BuiltIn((*id).to_owned()), settings: alias.settings.clone() }
}
