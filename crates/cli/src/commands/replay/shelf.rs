//! Finds the rules that each game of a record is played by, and keeps them ready for the games that follow.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use houserules_check::{Program, built_in_names};
use houserules_engine::Game;
use houserules_notation::quotable;
use houserules_records::{Alias, Format, Record, Replay, Writer, candidates, changed_options, standard_name};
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
    /// The values of tags that have been looked up among those.
    claims: RefCell<BTreeMap<(Format, String), Option<Choice>>>,
    /// The type of draughts that an earlier game pointed to, and whether it did so beyond doubt.
    guess: Option<(Choice, bool)>,
}

impl<'a> Shelf<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        let mut shelf = Self {
            args,
            given: None,
            tables: Vec::new(),
            aliases: OnceCell::new(),
            claims: RefCell::default(),
            guess: None,
        };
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
        let (choice, replay) = match named {
            Some(choice) => (choice, None),
            None => self.best_fit(record)?,
        };
        // Without a tag, PGN is standard chess by its own definition.
        let guessed = self.given.is_none()
            && !Self::is_named(record)
            && Some(&choice) != self.claimed(Format::Pgn, Alias::STANDARD).as_ref();
        let is_untagged = self.given.is_none() && !Self::is_named(record) && record.game_tags().next().is_none();
        let table = self.table(choice)?;
        let replay = replay.unwrap_or_else(|| Replay::run(table.game.as_mut(), record));
        Ok(Played { record, replay, table, guessed, is_untagged })
    }

    /// Programs tag a game of Chess960 as standard chess too, and let its FEN speak.
    fn is_named(record: &Record) -> bool {
        let is_vague = |(format, value)| format == Format::Pgn && standard_name(value) == Alias::STANDARD;
        record.saved.is_some()
            || record.rules_name().is_some()
            || record.game_tags().next().is_some_and(|tag| !is_vague(tag))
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
        if !Self::is_named(record) {
            return Ok(None);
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
        // `Standard` beside an unknown `GameType` is no game of chess.
        let mut tags = record
            .game_tags()
            .enumerate()
            .filter(|&(index, (_, value))| index == 0 || standard_name(value) != Alias::STANDARD);
        let claimed = tags.find_map(|(_, (format, value))| self.claimed(format, value))?;
        Some(Choice { settings: [claimed.settings, record.match_settings()].concat(), ..claimed })
    }

    fn claimed(&self, format: Format, value: &str) -> Option<Choice> {
        let (known, found) = (&mut *self.claims.borrow_mut(), (format, value.to_owned()));
        if known.len() > MOST_TABLES {
            known.clear();
        }
        let mut aliases = self.aliases().iter().filter(|(alias, _)| alias.format == format);
        known.entry(found).or_insert_with(|| aliases.find(|(alias, _)| alias.answers_to(value)).map(choice_of)).clone()
    }

    fn aliases(&self) -> &[(Alias, &'static str)] {
        self.aliases
            .get_or_init(|| built_in_names().filter_map(|(name, id)| Some((Alias::parse(&name)?, id))).collect())
    }

    /// Many programs leave out the tag that names the game. This is the likeliest game under which the record is whole,
    /// or else the one under which it goes furthest. The replay comes with it, if its game still stands there.
    fn best_fit(&mut self, record: &Record) -> Result<(Choice, Option<Replay>)> {
        /// The reach of a record that has a square which the board lacks, and of one whose first move is illegal.
        const OFF_THE_BOARD: usize = 1;
        const NO_MOVE: usize = 2;
        let has_ending =
            |format: &Format| self.args.file.extension().is_some_and(|it| it.eq_ignore_ascii_case(format.ending()));
        let likely = candidates(record, Format::ALL.into_iter().find(has_ending));
        let mut choices: Vec<_> =
            likely.into_iter().filter_map(|(format, value)| Some((format, self.claimed(format, &value)?))).collect();
        let earlier = self.guess.clone();
        choices.sort_by_key(|(_, choice)| earlier.as_ref().is_none_or(|(earlier, _)| earlier != choice));
        let mut best: Option<((usize, bool), Choice)> = None;
        for (format, choice) in choices {
            let replay = Replay::run(self.table(choice.clone())?.game.as_mut(), record);
            let fit = (replay.reach(), !replay.has_stale_rights);
            // An illegal move must not pass as a move of a kindred game.
            if earlier.as_ref() == Some(&(choice.clone(), true)) && replay.reach() > NO_MOVE {
                return Ok((choice, Some(replay)));
            }
            if fit == (usize::MAX, true) {
                let is_convincing = replay.broken.is_none() && replay.turns.len() >= CONVINCING;
                let others_are_out = best.is_some_and(|((reach, _), _)| reach <= OFF_THE_BOARD);
                if format == Format::Pdn && (is_convincing || others_are_out && earlier.is_none()) {
                    self.guess = Some((choice.clone(), is_convincing));
                }
                return Ok((choice, Some(replay)));
            }
            if best.as_ref().is_none_or(|(closest, _)| fit > *closest) {
                best = Some((fit, choice));
            }
        }
        best.map(|(_, choice)| (choice, None))
            .ok_or_else(|| Failure::with_help("it names no rules", "name them with `--game`"))
    }

    fn table(&mut self, choice: Choice) -> Result<&mut Table> {
        if let Some(index) = self.tables.iter().position(|(known, _)| *known == choice) {
            return Ok(&mut self.tables[index].1);
        }
        let rules = self.rules(&choice)?;
        let mut table = Table { game: self.args.engine.game(&rules)?, writer: Writer::new(&rules) };
        table.writer.iter_mut().for_each(|writer| writer.with_fens = self.args.fens);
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
