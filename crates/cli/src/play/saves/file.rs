//! One saved game on disk. It is replaced whole or not at all, and only while it holds what was last seen in it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use houserules_records::{Format, SavedGame, SavedGameError};
use houserules_table::Table;

use crate::draft::{real, replace, sweep};
use crate::failure::{Failure, Result};
use crate::files;

#[derive(Clone)]
pub struct SaveFile {
    path: PathBuf,
    /// What was last read from it or written to it.
    known: Option<String>,
    /// The game that was read from it, as this release would write it.
    respelt: Option<String>,
    /// `None` for a saved game, which alone can be resumed.
    pub format: Option<Format>,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("something else has been written to it")]
    Taken,
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is read-only")]
    ReadOnly,
    #[error("there is no home folder")]
    NoHome,
    #[error("{} cannot hold this game, and a name that ends in `.ron` can", .0.ending().to_uppercase())]
    Unfit(Format),
    #[error("{}", files::cause(.0))]
    Disk(#[from] io::Error),
}

impl SaveFile {
    /// The ending of its name says what it holds.
    pub fn new(path: &Path) -> Self {
        let is_named = |format: &Format| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(format.ending()));
        Self { path: path.to_owned(), known: None, respelt: None, format: Format::ALL.into_iter().find(is_named) }
    }

    pub fn open(path: &Path) -> Result<(Self, SavedGame)> {
        let text = files::read_text(path, SavedGame::MOST_BYTES).map_err(Failure::input)?;
        let saved = SavedGame::from_ron(&text).map_err(|error| {
            let help = match error {
                SavedGameError::Newer(_) => "update houserules to open it",
                SavedGameError::Foreign => "`houserules replay FILE --to ron` turns a PGN or PDN record into one",
                _ => "",
            };
            Failure::with_help(format!("cannot resume `{}`: {error}", path.display()), help)
        })?;
        Ok((Self { path: path.to_owned(), known: Some(text), respelt: Some(saved.to_ron()), format: None }, saved))
    }

    /// `None` unless the file is named as a record for other programs, and is no saved game.
    pub fn open_record(path: &Path) -> Option<Self> {
        let file = Some(Self::new(path)).filter(|file| file.format.is_some())?;
        let text = files::read_text(path, SavedGame::MOST_BYTES).ok().filter(|text| !SavedGame::is_one(text))?;
        Some(Self { known: Some(text), ..file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_at(&self, path: &Path) -> bool {
        real(&self.path) == real(path)
    }

    pub fn text_of(&self, table: &Table) -> std::result::Result<String, SaveError> {
        self.format.map_or_else(|| Ok(table.to_saved().to_ron()), |it| table.export(it).ok_or(SaveError::Unfit(it)))
    }

    pub fn holds(&self, table: &Table) -> bool {
        self.text_of(table).is_ok_and(|text| self.is_known(&text))
    }

    fn is_known(&self, text: &str) -> bool {
        self.respelt.as_deref().or(self.known.as_deref()) == Some(text)
    }

    /// Whether writing would destroy anything but the game that is known to be there.
    pub fn is_taken(&self) -> bool {
        let has_contents = fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0);
        has_contents && (self.known.is_none() || files::read_text(&self.path, SavedGame::MOST_BYTES).ok() != self.known)
    }

    pub fn write(&mut self, table: &Table, overwrite: bool) -> std::result::Result<(), SaveError> {
        let text = self.text_of(table)?;
        let old = fs::metadata(&self.path).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(SaveError::NotAFile),
            _ if self.is_taken() && !overwrite => return Err(SaveError::Taken),
            Some(old) if self.is_known(&text) && old.len() > 0 && !overwrite => return Ok(()),
            Some(old) if old.permissions().readonly() => return Err(SaveError::ReadOnly),
            _ => {}
        }
        replace(&real(&self.path), text.as_bytes(), old)?;
        (self.known, self.respelt) = (Some(text), None);
        Ok(())
    }

    pub fn remove(self) {
        if !self.is_taken() {
            // A copy that stays behind does no harm.
            _ = fs::remove_file(&self.path);
        }
    }

    /// Removes the half-written copies that a crash has left beside the file.
    pub fn sweep(&self) {
        sweep(&real(&self.path));
    }
}
