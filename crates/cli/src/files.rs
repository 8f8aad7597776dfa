//! Reading users' files without harm: regular files only, up to a size, in any usual encoding.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use houserules_check::{Files, Program};
use houserules_records::decode_text;
use houserules_rules::limits;

/// Notepad adds the `.txt` unasked.
const ENDINGS: [&str; 2] = [".game", ".game.txt"];

/// How the files of word processors begin. TextEdit and WordPad save rich text unless they are told otherwise.
const DOCUMENTS: [(&[u8], &str); 4] = [
    (b"{\\rtf", "rich text (RTF)"),
    (b"PK\x03\x04", "a word processor's document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a word processor's document"),
    (b"%PDF-", "a PDF"),
];

/// The text of a file of at most `limit` bytes. The error is a whole message, which names the file.
pub fn read_text(path: &Path, limit: usize) -> Result<String, String> {
    read_bytes(path, limit).map(|bytes| decode_text(&bytes))
}

fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let cannot = |why: &str| format!("cannot read `{}`: {why}", path.display());
    let failed = |error: io::Error| cannot(&cause(&error));
    // Asked before opening, since opening a pipe waits for its other end.
    let kind = fs::metadata(path).map_err(failed)?;
    if !kind.is_file() {
        return Err(cannot(if kind.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    let mut bytes = Vec::new();
    fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(failed)?;
    if bytes.len() > limit {
        return Err(cannot(&too_large(limit)));
    }
    Ok(bytes)
}

pub fn too_large(limit: usize) -> String {
    format!("it is larger than the limit of {} MB", limit >> 20)
}

/// The bytes of a rule file, unless they are plainly those of something else.
pub fn read_rule_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let cannot = |why: &str| Err(format!("cannot read `{}`: {why}", path.display()));
    // A link that came with someone's games could lead to any file, whose lines an error would then quote.
    if game_stem(path).is_some() && path.canonicalize().is_ok_and(|real| real.is_file() && game_stem(&real).is_none()) {
        return cannot("it is a link to a file that does not end in `.game`");
    }
    let bytes = read_bytes(path, limits::FILE_BYTES)?;
    match DOCUMENTS.iter().find(|(start, _)| bytes.starts_with(start)) {
        Some((_, kind)) => cannot(&format!("it is {kind}, and a rule file must be saved as plain text")),
        None => Ok(bytes),
    }
}

/// Why a file could not be read or written, in plain words.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        io::ErrorKind::PermissionDenied => "permission is denied".into(),
        _ => error.to_string(),
    }
}

/// A rule file, with the files that it extends.
pub fn read_program(path: &Path) -> Result<Program, String> {
    let disk = Disk::default();
    let text = decode_text(&read_rule_bytes(path)?);
    Ok(Program::read(&disk.name(path), &text, &disk))
}

/// The name of a rule file without its ending; `None` for any other file.
pub fn game_stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    ENDINGS.iter().find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// The rule file that a path stands for, with or without its ending and whatever its capitals.
pub fn find_game_file(path: &Path) -> Option<PathBuf> {
    let stem = game_stem(path).or_else(|| path.file_name()?.to_str())?;
    let spellings = ENDINGS.map(|ending| path.with_file_name(format!("{stem}{ending}")));
    let exact = game_stem(path).map(|_| path.to_owned()).into_iter().chain(spellings).find(|path| path.exists());
    exact.or_else(|| {
        let is_it = |file: &PathBuf| game_stem(file).is_some_and(|name| name.to_lowercase() == stem.to_lowercase());
        beside(path).into_iter().find(is_it)
    })
}

/// What the folder of a path holds, in order.
pub fn beside(path: &Path) -> Vec<PathBuf> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| path.with_file_name(entry.file_name())).collect();
    paths.sort();
    paths
}

/// Every rule file in a folder and those below it, in order. Hidden folders and links to folders are left out.
pub fn game_files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut found, mut waiting) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        let failed = |error| format!("cannot read `{}`: {}", folder.display(), cause(&error));
        for entry in fs::read_dir(&folder).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().map_err(failed)?.is_dir() {
                waiting.push(entry.path());
            } else if game_stem(&entry.path()).is_some() {
                found.push(entry.path());
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Finds the files that `extends` names.
#[derive(Default)]
pub struct Disk {
    /// A file keeps the name under which it was first reached, so that the checker knows it again.
    names: RefCell<HashMap<PathBuf, String>>,
}

impl Disk {
    fn name(&self, path: &Path) -> String {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.names.borrow_mut().entry(real).or_insert_with(|| path.display().to_string()).clone()
    }
}

impl Files for Disk {
    fn read(&self, child: &str, parent: &str) -> Result<Option<(String, String)>, String> {
        let path = parent.replace('\\', "/");
        // On Windows, merely asking after such a path would log in to another machine.
        if path.starts_with("//") {
            return Err(format!("`{parent}` is on another machine: copy it beside this file"));
        }
        let wanted = Path::new(child).with_file_name(path);
        let not_a_game = || format!("`{parent}` is not a rule file: only a file that ends in `.game` can be extended");
        let Some(path) = find_game_file(&wanted) else {
            let is_path = parent.contains(['/', '\\', '.']);
            return if is_path && game_stem(&wanted).is_none() { Err(not_a_game()) } else { Ok(None) };
        };
        let name = self.name(&path);
        // In a user's `chess.game`, `extends chess` means the built-in game.
        if name == self.name(Path::new(child)) && Program::built_in(parent).is_some() {
            return Ok(None);
        }
        Ok(Some((name, decode_text(&read_rule_bytes(&path)?))))
    }
}

/// Where houserules keeps what the user has not named. It may not exist yet.
pub fn state_folder() -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let state = set("XDG_STATE_HOME").or_else(|| set("LOCALAPPDATA"));
    Some(state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("houserules"))
}
