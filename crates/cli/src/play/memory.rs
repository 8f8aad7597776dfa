//! What is remembered from one evening to the next: how each game was set up, and where games were saved.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use houserules_table::Choices;
use serde::{Deserialize, Serialize};

use crate::{draft, files};

const MOST_SAVES: usize = 50;
const MOST_BYTES: usize = 1 << 20;

/// It is only a convenience, so one that cannot be read or written is done without.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// By the game's id or path.
    pub choices: BTreeMap<String, Choices>,
    /// The latest first.
    pub saves: Vec<PathBuf>,
}

impl Memory {
    fn path() -> Option<PathBuf> {
        Some(files::state_folder()?.join("memory.json"))
    }

    pub fn read() -> Self {
        let read = || serde_json::from_str(&files::read_text(&Self::path()?, MOST_BYTES).ok()?).ok();
        read().unwrap_or_default()
    }

    fn change(change: impl FnOnce(&mut Self)) -> Option<()> {
        let (mut memory, path) = (Self::read(), Self::path()?);
        change(&mut memory);
        fs::create_dir_all(path.parent()?).ok()?;
        draft::replace(&path, &serde_json::to_vec(&memory).ok()?, fs::metadata(&path).ok()).ok()
    }

    pub fn note_choices(game: &str, choices: &Choices) {
        Self::change(|memory| _ = memory.choices.insert(game.to_owned(), choices.clone()));
    }

    /// One in the working folder is found there, and is no reason to make a folder for remembering it.
    pub fn note_save(path: &Path) {
        let path = draft::real(path);
        if path.parent() == Some(&draft::real(Path::new("."))) && !files::state_folder().is_some_and(|it| it.exists()) {
            return;
        }
        Self::change(|memory| {
            memory.saves.retain(|other| *other != path);
            memory.saves.insert(0, path);
            memory.saves.truncate(MOST_SAVES);
        });
    }
}
