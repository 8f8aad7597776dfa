//! Rules that come from the page: typed, picked or carried by a link. Anyone may have written them, and the guests can
//! read whatever they extend, so they reach only the rule files that are on offer and those that these extend.

use std::path::Path;

use houserules_check::{Files, Program};

use crate::draft::real;
use crate::files::{self, Disk};

/// A text that has the name of a file on offer stands in its place. Any other stands in the working folder.
pub fn read(name: &str, text: &str, on_offer: &[String]) -> Program {
    let is_offered = on_offer.iter().any(|file| file == name);
    let name = if is_offered { name } else { name.rsplit(['/', '\\', ':']).next().unwrap_or_default() };
    Program::read(name, text, &Offered { disk: Disk::default(), on_offer })
}

struct Offered<'a> {
    disk: Disk,
    on_offer: &'a [String],
}

impl Offered<'_> {
    fn holds(&self, wanted: &Path) -> bool {
        let is_wanted = |name: &str| real(Path::new(name)) == *wanted;
        let extends_it = |name: &String| {
            let program = files::read_program(Path::new(name));
            program.is_ok_and(|it| it.sources().iter().any(|source| !source.built_in && is_wanted(&source.name)))
        };
        self.on_offer.iter().any(|name| is_wanted(name)) || self.on_offer.iter().any(extends_it)
    }
}

impl Files for Offered<'_> {
    fn read(&self, child: &str, parent: &str) -> Result<Option<(String, String)>, String> {
        match self.disk.read(child, parent)? {
            Some((name, _)) if !self.holds(&real(Path::new(&name))) => Err(format!(
                "`{parent}` is not in the folder that is served: copy it there, or open both files at once"
            )),
            found => Ok(found),
        }
    }
}
