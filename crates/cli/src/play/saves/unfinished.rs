//! The folder in which games wait that were never saved under a name.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use houserules_rules::Rules;

use super::{SaveError, SaveFile};
use crate::files;

/// Beyond so many, the oldest are dropped.
const MOST_KEPT: usize = 100;

fn folder() -> Option<PathBuf> {
    Some(files::state_folder()?.join("unfinished"))
}

pub fn holds(path: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(path).is_some_and(|path| path.parent().and_then(real) == folder().as_deref().and_then(real))
}

/// The game's own file without its folder and ending, in letters that any disk allows.
pub fn stem(rules: &Rules) -> String {
    let name = rules.sources.first().and_then(|source| files::game_stem(Path::new(&source.name))).unwrap_or("game");
    name.chars().take(40).map(|sign| if sign.is_alphanumeric() { sign } else { '-' }).collect()
}

/// The stem of the game that a file holds.
pub fn stem_of(path: &Path) -> Option<&str> {
    Some(path.file_name()?.to_str()?.strip_suffix(".ron")?.split_once('.')?.0)
}

/// The latest first.
pub fn all() -> Vec<PathBuf> {
    let mut paths = folder().map(|folder| files::beside(&folder.join("any"))).unwrap_or_default();
    paths.retain(|path| stem_of(path).is_some_and(|stem| !stem.is_empty()));
    paths.sort_by_cached_key(|path| Reverse(fs::metadata(path).and_then(|file| file.modified()).ok()));
    paths
}

pub fn latest_of(rules: &Rules) -> Option<PathBuf> {
    all().into_iter().find(|path| stem_of(path) == Some(&stem(rules)))
}

/// A file for one more game.
pub(super) fn create(rules: &Rules) -> Result<SaveFile, SaveError> {
    let folder = folder().ok_or(SaveError::NoHome)?;
    fs::create_dir_all(&folder)?;
    all().into_iter().skip(MOST_KEPT - 1).for_each(|old| _ = fs::remove_file(old));
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    Ok(SaveFile::new(&folder.join(format!("{}.{now}-{}.ron", stem(rules), std::process::id()))))
}
