//! Keeps the game on disk as it is played: in the file that the players named, or else among the unfinished games.

mod file;
pub mod unfinished;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use houserules_records::Format;
use houserules_rules::Rules;
use houserules_table::{Party, Table};

pub use file::{SaveError, SaveFile};

use super::memory::Memory;
use crate::failure::{Failure, Result};

/// Computers among themselves move too fast for the spare copy to follow each move.
const SPARE_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Keeper {
    /// The file that the players named.
    named: Option<SaveFile>,
    /// Holds an unfinished game for as long as no named saved game does.
    spare: Option<SaveFile>,
    spare_written: Option<Instant>,
    /// How far the game had got when the players sat down. A game that they only looked at needs no spare copy.
    inherited: Option<usize>,
    /// What went wrong the last time, so that it is told only once.
    trouble: Option<String>,
}

impl Keeper {
    /// Goes on writing to the file that a game was read from, unless `save` names another.
    pub fn new(
        resumed: Option<SaveFile>,
        record: Option<SaveFile>,
        save: Option<&Path>,
        table: &Table,
    ) -> Result<Self> {
        let mut keeper = Self::default();
        match resumed {
            Some(file) if unfinished::holds(file.path()) && !save.is_some_and(|path| file.is_at(path)) => {
                keeper.spare = Some(file);
            }
            resumed => keeper.named = resumed,
        }
        keeper.named = keeper.named.or(record);
        if let Some(path) = save.filter(|path| !keeper.named.as_ref().is_some_and(|file| file.is_at(path))) {
            let file = SaveFile::new(path);
            if file.is_taken() {
                let name = path.display();
                let help = format!("go on with a saved game by `--resume {name}`, or save under another name");
                return Err(Failure::with_help(format!("`{name}` already exists, and is not overwritten"), help));
            }
            file.text_of(table)
                .map_err(|error| Failure::input(format!("cannot save to `{}`: {error}", path.display())))?;
            keeper.named = Some(file);
        }
        keeper.named.iter().for_each(SaveFile::sweep);
        Ok(keeper)
    }

    /// The file that the game can be resumed from.
    pub fn place(&self) -> Option<&Path> {
        self.spare.as_ref().or(self.named.as_ref().filter(|file| file.format.is_none())).map(SaveFile::path)
    }

    /// The named file, or else a free name in the working folder.
    pub fn usual_path(&self, rules: &Rules) -> PathBuf {
        let stem = unfinished::stem(rules);
        let numbered = (2..1000).map(|number| format!("{stem}-{number}.ron"));
        let free =
            std::iter::once(format!("{stem}.ron")).chain(numbered).map(PathBuf::from).find(|path| !path.exists());
        self.named.as_ref().map(|file| file.path().to_owned()).or(free).unwrap_or_else(|| stem.into())
    }

    /// Saves now, and makes this the named file. The result is its format, unless it is a saved game.
    pub fn save_as(
        &mut self,
        path: &Path,
        table: &Table,
        overwrite: bool,
    ) -> std::result::Result<Option<Format>, SaveError> {
        let mut file = self.named.clone().filter(|file| file.is_at(path)).unwrap_or_else(|| SaveFile::new(path));
        file.write(table, overwrite)?;
        let format = file.format;
        (self.named, self.trouble) = (Some(file), None);
        self.write(table);
        Ok(format)
    }

    /// Brings the files up to date. The result says when saving has begun to fail, or works again.
    pub fn keep(&mut self, table: &Table) -> Option<String> {
        let is_recent = self.spare_written.is_some_and(|when| when.elapsed() < SPARE_INTERVAL);
        if self.named.is_none() && is_recent && table.everybody() == Party::default() {
            return None;
        }
        self.write(table)
    }

    pub fn is_failing(&self) -> bool {
        self.trouble.is_some()
    }

    fn write(&mut self, table: &Table) -> Option<String> {
        self.inherited.get_or_insert(table.progress());
        let named = self.named.as_mut().map(|file| {
            file.write(table, false)
                .map_err(|error| format!("The game cannot be saved to `{}`: {error}.", file.path().display()))
        });
        let is_resumable = self.named.as_ref().is_some_and(|file| file.format.is_none()) && named == Some(Ok(()));
        let spare = if is_resumable || table.ending().is_some() {
            self.drop_spare();
            Ok(())
        } else {
            self.write_spare(table)
        };
        let trouble = match (named, spare) {
            (Some(Err(trouble)), _) => Some(trouble),
            (_, Err(error)) => Some(format!("No copy is kept against a crash: {error}.")),
            _ => None,
        };
        match (std::mem::replace(&mut self.trouble, trouble.clone()), trouble) {
            (before, now) if before == now => None,
            (_, None) => self.named.as_ref().map(|file| format!("Saving to `{}` works again.", file.path().display())),
            (_, now) => now,
        }
    }

    fn write_spare(&mut self, table: &Table) -> std::result::Result<(), SaveError> {
        if self.spare.is_none() && self.inherited == Some(table.progress()) {
            return Ok(());
        }
        self.spare_written = Some(Instant::now());
        match self.spare.as_mut().map(|file| file.write(table, false)) {
            // If the same game has been picked up twice, each sitting keeps a copy of its own.
            None | Some(Err(SaveError::Taken)) => {
                self.spare.insert(unfinished::create(table.rules())?).write(table, false)
            }
            Some(written) => written,
        }
    }

    fn drop_spare(&mut self) {
        self.spare.take().into_iter().for_each(SaveFile::remove);
    }

    /// Saves for the last time. The result says where an unfinished game is, or that it is lost.
    pub fn close(&mut self, table: &Table) -> Vec<String> {
        let mut news: Vec<String> = self.write(table).into_iter().collect();
        let is_current = |file: &&SaveFile| file.format.is_none() && file.holds(table);
        let named = self.named.as_ref().filter(is_current);
        named.into_iter().for_each(|file| Memory::note_save(file.path()));
        let words = match (named, self.spare.as_ref().filter(is_current)) {
            _ if table.ending().is_some() => return news,
            (Some(file), _) => {
                format!("The game is saved. Go on with: houserules play --resume {}", quoted(file.path()))
            }
            (None, Some(_)) => "The game is kept. Go on with: houserules play --resume".to_owned(),
            (None, None) if self.is_failing() => "The latest moves could not be saved.".to_owned(),
            (None, None) => return news,
        };
        news.push(words);
        news
    }
}

/// A path as a shell would need it.
fn quoted(path: &Path) -> String {
    let name = path.display().to_string();
    let is_plain = name.chars().all(|sign| sign.is_alphanumeric() || "/\\:._-".contains(sign));
    if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
}
