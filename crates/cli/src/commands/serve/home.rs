//! The working folder and the saved games, as the host's screen reaches them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use houserules_check::Program;
use houserules_table::catalogue::{Offer, Pick};
use houserules_table::{Choices, Setup};
use houserules_web::{Home, Keeper, Opened, Subject};

use super::drafts;
use super::keeper::{self, DiskKeeper};
use crate::failure::{Failure, Result};
use crate::play::catalogue;
use crate::play::memory::Memory;
use crate::play::opening::{self, Manners, Opening, fresh_seed};
use crate::play::saves::{self, SaveFile};
use crate::{draft, files, load};

const MANNERS: Manners = Manners { points: true, for_program: false };
const GROUP: &str = "this folder";

pub struct Folder {
    /// The rule file of the game that the command line names. It may be anywhere.
    named: Option<String>,
    /// What the command line says is meant for the first game, as in `play`.
    flags: Mutex<Opening>,
    began: Instant,
}

impl Folder {
    /// With the table that the command line asks for, if it names a game.
    pub fn new(flags: &Opening) -> Result<(Self, Option<Opened>)> {
        let flags = flags.with(MANNERS);
        let first = flags.open_named()?;
        let source = first.as_ref().map(|first| &first.table.rules().sources[0]);
        let is_new = first.as_ref().is_some_and(|first| first.file.is_none());
        let named = source.filter(|it| !it.built_in).map(|it| it.name.clone()).filter(|it| is_new || is_rule_file(it));
        let later = if first.is_some() { Opening::default().with(MANNERS) } else { flags.clone() };
        let folder = Self { named, flags: Mutex::new(later), began: Instant::now() };
        let first = first.map(|first| folder.seat(first, None, flags.save.as_deref())).transpose()?;
        Ok((folder, first))
    }

    /// Those that are on offer.
    fn rule_files(&self) -> Vec<String> {
        let beside = files::beside(Path::new("any")).into_iter().filter(|path| files::game_stem(path).is_some());
        beside.map(|path| path.display().to_string()).chain(self.named.clone()).collect()
    }

    fn flags(&self) -> std::sync::MutexGuard<'_, Opening> {
        self.flags.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn seat(&self, opened: opening::Opened, subject: Option<Subject>, save: Option<&Path>) -> Result<Opened> {
        let opening::Opened { table, file, record, remark } = opened;
        let secrets = file.as_ref().map(|file| keeper::secrets_of(file.path(), &table)).unwrap_or_default();
        let keeper = Box::new(DiskKeeper::new(saves::Keeper::new(file, record, save, &table)?));
        let subject = subject.unwrap_or_else(|| {
            // A saved game may have come from anyone, so the name in it leads only to a file that is on offer.
            let name = Some(&table.rules().sources[0]).filter(|source| !source.built_in).map(|source| &source.name);
            let is_named = |file: &String| name.is_some_and(|name| name.strip_prefix("./").unwrap_or(name) == file);
            let id = self.named.clone().filter(|it| Some(it) == name).or(self.rule_files().into_iter().find(is_named));
            match id.as_ref().and_then(|id| files::read_program(Path::new(id)).ok()) {
                Some(program) => Subject { program, id, ..Subject::of(&table) },
                None => Subject::of(&table),
            }
        });
        Ok(Opened { table, subject, keeper, remark, secrets })
    }
}

/// On Windows, merely asking after a path that starts with two slashes would log in to another machine.
fn is_rule_file(name: &str) -> bool {
    files::game_stem(Path::new(name)).is_some() && !name.replace('\\', "/").starts_with("//")
}

fn sentence(failure: Failure) -> String {
    let (Failure::Input { message, .. } | Failure::Usage(message)) = failure else {
        return "That cannot be done, and the host's terminal says why.".into();
    };
    let mut signs = message.chars();
    signs.next().into_iter().flat_map(char::to_uppercase).chain(signs).chain(['.']).collect()
}

impl Home for Folder {
    /// Unlike a terminal's list, this has the files with mistakes too, which the page shows.
    fn offers(&self, except: &[PathBuf]) -> Vec<Offer> {
        let mut offers = catalogue::offers();
        offers.retain(|offer| !matches!(&offer.pick, Pick::Unfinished(path) if except.contains(&draft::real(path))));
        for name in self.rule_files() {
            let program = offers.iter().all(|offer| offer.id != name).then(|| files::read_program(Path::new(&name)));
            let offer = match program.and_then(|program| program.ok()).filter(|program| !program.is_part()) {
                Some(program) => match program.resolve(&[]) {
                    Ok(rules) => Offer::of(name, GROUP, rules),
                    Err(_) => Offer {
                        title: name.clone(),
                        about: "It has mistakes. Open it to see them.".into(),
                        players: String::new(),
                        ..Offer::of(name, GROUP, Default::default())
                    },
                },
                None => continue,
            };
            let is_built_in = |offer: &Offer| matches!(offer.pick, Pick::New(_)) && offer.group != GROUP;
            offers.insert(offers.iter().position(is_built_in).unwrap_or(offers.len()), offer);
        }
        offers
    }

    fn program(&self, pick: &Pick) -> std::result::Result<Program, String> {
        match pick {
            Pick::New(id) if Some(id) == self.named.as_ref() => {
                files::read_program(Path::new(id)).map_err(Failure::input)
            }
            Pick::New(id) => load::program(id),
            Pick::Unfinished(path) => SaveFile::open(path).map(|(_, saved)| Program::from_sources(saved.sources())),
        }
        .map_err(sentence)
    }

    fn read(&self, name: &str, text: &str) -> Program {
        drafts::read(name, text, &self.rule_files())
    }

    /// The folders count too, since a parent that was missing may have come.
    fn stamp(&self, program: &Program) -> u64 {
        let mut stamp = DefaultHasher::new();
        for source in program.sources().iter().filter(|source| !source.built_in) {
            for path in [PathBuf::from(&source.name), Path::new(&source.name).with_file_name(".")] {
                path.metadata().ok().map(|file| (file.len(), file.modified().ok())).hash(&mut stamp);
            }
        }
        stamp.finish()
    }

    fn choices(&self, id: &str) -> Choices {
        let flags = self.flags().clone();
        let remembered = || Memory::read().choices.remove(id).unwrap_or_default();
        flags.setup(id, true).map_or_else(|_| remembered(), |setup| setup.choices().clone())
    }

    fn begin(&self, subject: Subject, setup: &Setup) -> std::result::Result<Opened, String> {
        let flags = std::mem::replace(&mut *self.flags(), Opening::default().with(MANNERS));
        subject.id.iter().for_each(|id| Memory::note_choices(id, setup.choices()));
        flags.begin_as(setup).and_then(|it| self.seat(it, Some(subject), flags.save.as_deref())).map_err(sentence)
    }

    fn resume(&self, place: &Path) -> std::result::Result<Opened, String> {
        Opening::default().with(MANNERS).resume(place).and_then(|it| self.seat(it, None, None)).map_err(sentence)
    }

    fn keeper(&self) -> Box<dyn Keeper> {
        Box::new(DiskKeeper::new(saves::Keeper::default()))
    }

    fn seed(&self) -> u64 {
        fresh_seed()
    }

    fn now(&self) -> Duration {
        self.began.elapsed()
    }
}
