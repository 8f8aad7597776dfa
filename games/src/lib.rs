//! The games and the library that are built into houserules.

/// One built-in `.game` file.
#[derive(Clone, Copy, Debug)]
pub struct File {
    pub folder: &'static str,
    pub id: &'static str,
    pub text: &'static str,
}

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Every file, the library included, by folder and then by id.
pub fn files() -> &'static [File] {
    FILES
}

/// The files that are whole games.
pub fn games() -> impl Iterator<Item = &'static File> {
    FILES.iter().filter(|file| file.folder != "library")
}

pub fn find(id: &str) -> Option<&'static File> {
    FILES.iter().find(|file| file.id == id)
}
