//! Replaces a file whole or not at all, by writing a draft beside it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const DRAFT_ENDING: &str = ".houserules-draft";

/// Where a path leads, so that a link is written through and stays a link.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn draft_prefix(path: &Path) -> String {
    format!(".{}.", path.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect::<String>())
}

/// `old` describes the file that is there. Without it, none may be.
pub fn replace(path: &Path, bytes: &[u8], old: Option<fs::Metadata>) -> io::Result<()> {
    let (folder, prefix) = (path.parent().unwrap_or(Path::new(".")), draft_prefix(path));
    let create = |draft: &Path| fs::File::options().write(true).create_new(true).open(draft);
    let mut draft = tempfile::Builder::new().prefix(&prefix).suffix(DRAFT_ENDING).make_in(folder, create)?;
    if let Some(old) = &old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    if old.is_some() { draft.persist(path) } else { draft.persist_noclobber(path) }?;
    // This makes the new name outlast a power cut, on systems that can open a folder.
    _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Whether `other` is a draft of `path`, such as a killed program leaves behind.
pub fn is_draft_of(path: &Path, other: &Path) -> bool {
    let name = other.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(&draft_prefix(path)) && name.ends_with(DRAFT_ENDING)
}
