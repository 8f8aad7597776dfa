//! The game that a screen is about.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use houserules_analysis::new_game;
use houserules_check::{Files, NoFiles, Program};
use houserules_records::{SavedGame, changed_options, decode_text};
use houserules_rules::{Rules, limits};
use houserules_table::{Choices, Table, Terms};

use crate::protocol::Upload;

const DRAFT_NAME: &str = "my-rules.game";
const LONGEST_NAME: usize = 80;

type Settings = Vec<(String, String)>;

#[derive(Clone)]
pub struct Subject {
    pub program: Program,
    /// By which the home can read it again. A draft has none.
    pub id: Option<String>,
    pub choices: Choices,
}

impl Subject {
    pub fn draft(program: Program) -> Self {
        Self { program, id: None, choices: Choices::default() }
    }

    /// The game of a table, from the files that the table holds.
    pub fn of(table: &Table) -> Self {
        let (rules, Terms { seats, clock, real_dice, touch_move, .. }) = (table.rules(), table.terms().clone());
        let choices =
            Choices { seats, options: changed_options(rules).into_iter().collect(), clock, real_dice, touch_move };
        let (kept, source) = (Program::from_sources(rules.sources.clone()), &rules.sources[0]);
        let id = source.built_in.then(|| stem(&source.name));
        match id.as_deref().and_then(Program::built_in) {
            Some(program) => Self { program, id, choices },
            None => {
                Self { program: Program::read(&file_name(&source.name), &kept.bundle(), &NoFiles), id: None, choices }
            }
        }
    }

    /// What a draft that takes its place is called. It keeps a file's name, and so finds the same parents.
    pub(crate) fn draft_name(subject: Option<&Self>) -> &str {
        let source = subject.map(|subject| &subject.program.sources()[0]);
        source.filter(|source| !source.built_in).map_or(DRAFT_NAME, |source| &source.name)
    }

    pub(crate) fn settings(&self) -> Settings {
        Vec::from_iter(self.choices.options.clone())
    }

    /// With the options that were chosen, unless it no longer takes them, and then with those settings.
    pub(crate) fn rules(&self) -> Result<(Arc<Rules>, Settings), String> {
        let resolve = |settings: Vec<_>| Some((Arc::new(self.program.resolve(&settings).ok()?), settings));
        resolve(self.settings()).or_else(|| resolve(Vec::new())).ok_or_else(|| self.why_unplayable())
    }

    pub(crate) fn why_unplayable(&self) -> String {
        let name = &self.program.sources()[0].name;
        if self.program.is_part() {
            format!("`{name}` has no `game` line, so it is only a part for games to extend.")
        } else {
            format!("`{name}` cannot be played until its mistakes are mended.")
        }
    }
}

/// Without its folders, and fit for any disk.
pub(crate) fn file_name(path: &str) -> String {
    format!("{}.game", stem(path))
}

pub(crate) fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let tidy = |sign: char| if sign.is_alphanumeric() || sign == '_' { sign } else { '-' };
    if name.is_empty() { "rules".into() } else { name.chars().take(LONGEST_NAME).map(tidy).collect() }
}

/// The table of a saved game, for a page. `seed` serves if it has none.
///
/// # Errors
/// A sentence.
pub fn reopen(text: &str, seed: u64) -> Result<Table, String> {
    let open = || {
        let saved = SavedGame::from_ron(text).map_err(|error| error.to_string())?;
        let rules = Program::from_sources(saved.sources()).resolve(&saved.settings());
        let rules = Arc::new(rules.map_err(|_| "the rules in it have mistakes")?);
        let terms = Terms { plays_forced: true, ..Terms::of_saved(&saved, &rules, seed)? };
        Table::from_saved(new_game(&rules), &saved, terms)
    };
    open().map_err(|cause| format!("The saved game cannot be opened: {cause}."))
}

/// Files that were picked together, each with its name and its text.
pub(crate) struct Uploaded(Vec<(String, String)>);

impl Uploaded {
    pub fn decode(files: &[Upload]) -> Result<Self, String> {
        if files.is_empty() || files.len() > limits::FILES {
            return Err(format!("Open from 1 to {} files at once.", limits::FILES));
        }
        let decode = |file: &Upload| {
            let bytes = BASE64_STANDARD.decode(&file.base64).map_err(|_| "A file did not arrive whole.")?;
            Ok((file_name(&file.name), decode_text(&bytes)))
        };
        files.iter().map(decode).collect::<Result<_, String>>().map(Self)
    }

    pub fn saved_game(&self) -> Option<&str> {
        self.0.iter().map(|(_, text)| text.as_str()).find(|text| SavedGame::is_one(text))
    }

    /// The name of the file that builds on most of the others, and its text with those enclosed.
    pub fn bundle(&self) -> Result<(String, String), String> {
        if let Some((name, _)) = self.0.iter().find(|(_, text)| text.len() > limits::FILE_BYTES) {
            return Err(format!("`{name}` is larger than the limit of {} MB.", limits::FILE_BYTES >> 20));
        }
        let programs = self.0.iter().rev().map(|(name, text)| Program::read(name, text, self));
        let own = |program: &Program| program.sources().iter().filter(|source| !source.built_in).count();
        let program = programs.max_by_key(own).ok_or("There is no file.")?;
        Ok((program.sources()[0].name.clone(), program.bundle()))
    }
}

impl Files for Uploaded {
    fn read(&self, child: &str, parent: &str) -> Result<Option<(String, String)>, String> {
        let wanted = file_name(parent).to_lowercase();
        Ok(self.0.iter().find(|(name, _)| name.to_lowercase() == wanted && name != child).cloned())
    }
}
