//! Replaces a file whole or not at all, by writing a draft and renaming that.
//!
//! A kill can come between the two, so the draft is kept out of the user's folder wherever the disk allows.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::files;

const DRAFT_ENDING: &str = ".houserules-draft";
/// No writing takes this long, so an older draft has been abandoned.
const ABANDONED: Duration = Duration::from_secs(60);

/// Where a path leads, so that a link is written through and stays a link.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn draft_prefix(path: &Path) -> String {
    format!("{}.", path.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect::<String>())
}

/// `old` describes the file that is there. Without it, none may be.
pub fn replace(path: &Path, bytes: &[u8], old: Option<fs::Metadata>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let by_way_of = |waiting_room: &Path| {
        let draft = write_draft(path, waiting_room, bytes, old.as_ref())?;
        if old.is_some() { draft.persist(path) } else { draft.persist_noclobber(path) }?;
        io::Result::Ok(())
    };
    if !elsewhere().any(|room| is_on_one_disk(&room, folder) && by_way_of(&room).is_ok()) {
        by_way_of(folder)?;
    }
    // This makes the new name outlast a power cut, on systems that can open a folder.
    _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// The folders in which a draft is in nobody's way.
fn elsewhere() -> impl Iterator<Item = PathBuf> {
    files::state_folder().into_iter().filter(|folder| folder.is_dir()).chain([std::env::temp_dir()])
}

#[cfg(unix)]
fn is_on_one_disk(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(one).is_ok_and(|one| fs::metadata(other).is_ok_and(|other| one.dev() == other.dev()))
}

/// A file that is moved there keeps the rights of the folder that it was made in.
#[cfg(not(unix))]
fn is_on_one_disk(_: &Path, _: &Path) -> bool {
    false
}

fn write_draft(path: &Path, room: &Path, bytes: &[u8], old: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    let fill = |mut file: &fs::File| {
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(bytes).and_then(|()| file.sync_all())
    };
    let (mut names, prefix) = (tempfile::Builder::new(), draft_prefix(path));
    names.prefix(&prefix).suffix(DRAFT_ENDING);
    #[cfg(target_os = "linux")]
    {
        // The file has no name until it is whole, and the group and rights of the folder that it is meant for.
        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
        use std::os::fd::AsRawFd;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        if let Ok(file) = open(path.parent().unwrap_or(room), flags, Mode::from(0o666)).map(fs::File::from) {
            fill(&file)?;
            let source = format!("/proc/self/fd/{}", file.as_raw_fd());
            let link =
                |draft: &Path| linkat(CWD, &source, CWD, draft, AtFlags::SYMLINK_FOLLOW).map_err(io::Error::from);
            if let Ok(draft) = names.make_in(room, |draft| link(draft).and_then(|()| file.try_clone())) {
                return Ok(draft);
            }
        }
    }
    let draft = names.make_in(room, |draft| fs::File::options().write(true).create_new(true).open(draft))?;
    fill(draft.as_file()).map(|()| draft)
}

/// Removes the drafts of a file that a killed program has left behind, and any that are long abandoned elsewhere.
pub fn sweep(path: &Path) {
    let name = |draft: &Path| draft.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let drafts = |beside: &Path| files::beside(beside).into_iter().filter(|draft| name(draft).ends_with(DRAFT_ENDING));
    // Earlier releases hid theirs.
    let is_its_own =
        |draft: &PathBuf| name(draft).trim_start_matches('.').starts_with(draft_prefix(path).trim_start_matches('.'));
    let age = |draft: &PathBuf| fs::symlink_metadata(draft).ok()?.modified().ok()?.elapsed().ok();
    let abandoned = elsewhere().flat_map(|room| drafts(&room.join("any"))).filter(|draft| age(draft) > Some(ABANDONED));
    drafts(path).filter(is_its_own).chain(abandoned).for_each(|draft| _ = fs::remove_file(draft));
}
