//! One saved game on disk. It is replaced whole or not at all, and only while it holds what was last seen in it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use houserules_records::{SavedGame, SavedGameError};

use crate::draft::{is_draft_of, real, replace};
use crate::failure::{Failure, Result};
use crate::files;

#[derive(Clone)]
pub struct SaveFile {
    path: PathBuf,
    /// What was last read from it or written to it.
    known: Option<SavedGame>,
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
    #[error("{}", files::cause(.0))]
    Disk(#[from] io::Error),
}

impl SaveFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), known: None }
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
        Ok((Self { path: path.to_owned(), known: Some(saved.clone()) }, saved))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_at(&self, path: &Path) -> bool {
        real(&self.path) == real(path)
    }

    pub fn holds(&self, saved: &SavedGame) -> bool {
        self.known.as_ref() == Some(saved)
    }

    /// Whether writing would destroy anything but the game that is known to be there.
    pub fn is_taken(&self) -> bool {
        let found = || SavedGame::from_ron(&files::read_text(&self.path, SavedGame::MOST_BYTES).ok()?).ok();
        let has_contents = fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0);
        has_contents && (self.known.is_none() || found() != self.known)
    }

    pub fn write(&mut self, saved: &SavedGame, overwrite: bool) -> std::result::Result<(), SaveError> {
        let old = fs::metadata(&self.path).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(SaveError::NotAFile),
            _ if self.is_taken() && !overwrite => return Err(SaveError::Taken),
            Some(old) if self.holds(saved) && old.len() > 0 && !overwrite => return Ok(()),
            Some(old) if old.permissions().readonly() => return Err(SaveError::ReadOnly),
            _ => {}
        }
        replace(&real(&self.path), saved.to_ron().as_bytes(), old)?;
        self.known = Some(saved.clone());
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
        let path = real(&self.path);
        let is_draft = |other: &PathBuf| is_draft_of(&path, other);
        files::beside(&path).into_iter().filter(is_draft).for_each(|draft| _ = fs::remove_file(draft));
    }
}
