//! Saves a browser's game as the terminal does, and keeps its links apart from it, since a saved game may be sent on.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use houserules_table::Table;
use serde::{Deserialize, Serialize};

use crate::play::saves::Keeper;
use crate::{draft, files, output};

const MOST_REMEMBERED: usize = 200;
const MOST_BYTES: usize = 1 << 20;

pub struct DiskKeeper {
    keeper: Keeper,
    noted: Option<Links>,
}

/// The secrets of one saved game. The seed tells it from a later game in the same file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Links {
    place: PathBuf,
    seed: u64,
    secrets: Vec<String>,
}

impl DiskKeeper {
    pub fn new(keeper: Keeper) -> Self {
        Self { keeper, noted: None }
    }
}

impl houserules_web::Keeper for DiskKeeper {
    fn keep(&mut self, table: &Table, secrets: &[String]) -> Option<String> {
        let trouble = self.keeper.keep(table);
        let links = self.place().map(|place| Links { place, seed: table.terms().seed, secrets: secrets.to_vec() });
        if let Some(links) = links.filter(|links| !secrets.is_empty() && Some(links) != self.noted.as_ref()) {
            // Without the note, a game that is resumed merely gets new links.
            _ = note(self.noted.insert(links));
        }
        trouble.inspect(|trouble| output::note(trouble))
    }

    /// The file of the game before stays as that game ended.
    fn begin_anew(&mut self) {
        self.keeper = Keeper::default();
    }

    fn place(&self) -> Option<PathBuf> {
        self.keeper.place().map(draft::real)
    }

    fn close(&mut self, table: &Table) {
        self.keeper.close(table).into_iter().for_each(output::note);
    }
}

fn path() -> Option<PathBuf> {
    Some(files::state_folder()?.join("links.json"))
}

/// The latest first.
fn remembered() -> Vec<Links> {
    let read = || serde_json::from_str(&files::read_text(&path()?, MOST_BYTES).ok()?).ok();
    read().unwrap_or_default()
}

pub fn secrets_of(place: &Path, table: &Table) -> Vec<String> {
    let (place, seed) = (draft::real(place), table.terms().seed);
    remembered().into_iter().find(|it| it.place == place && it.seed == seed).map(|it| it.secrets).unwrap_or_default()
}

fn note(links: &Links) -> io::Result<()> {
    static WRITING: Mutex<()> = Mutex::new(());
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let others = remembered().into_iter().filter(|other| other.place != links.place);
    let all: Vec<Links> = std::iter::once(links.clone()).chain(others).take(MOST_REMEMBERED).collect();
    let path = path().ok_or(io::ErrorKind::NotFound)?;
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    // Only its owner can read such a file.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(&all)?)?;
    file.persist(&path)?;
    Ok(())
}
