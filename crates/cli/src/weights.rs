//! Where the weights that `train` learns are kept: beside a user's rule file, or for a built-in game in the state folder.

use std::path::{Path, PathBuf};

use houserules_bots::Lessons;
use houserules_rules::{Rules, Source};

use crate::files;

const MOST_BYTES: usize = 8 << 20;

pub fn path_of(source: &Source) -> Option<PathBuf> {
    let file = Path::new(&source.name);
    let name = format!("{}.weights", files::game_stem(file)?);
    // A saved game brings its files' names along, and on Windows asking after such a path would log in to another machine.
    let is_remote = source.name.replace('\\', "/").starts_with("//");
    if source.built_in {
        Some(files::state_folder()?.join("weights").join(name))
    } else {
        (!is_remote).then(|| file.with_file_name(name))
    }
}

/// `None` if there is no such file. The error is a whole message, which names it.
fn read(source: &Source) -> Option<(PathBuf, Result<Lessons, String>)> {
    let path = path_of(source).filter(|path| path.exists())?;
    let damaged = |damage| format!("cannot use `{}`: {damage}", path.display());
    let lessons = files::read_text(&path, MOST_BYTES).and_then(|text| Lessons::read(&text).map_err(damaged));
    Some((path, lessons))
}

/// For the bots, who may be at work under a full screen, and so say nothing.
pub fn shelf(source: &Source) -> Option<Lessons> {
    read(source)?.1.ok()
}

/// What the user should know of the weights that a game's bots would use.
pub fn warnings(rules: &Rules) -> Vec<String> {
    let warning = |(index, source): (usize, &Source)| {
        let (path, lessons) = read(source)?;
        let trouble = match lessons {
            Err(mistake) => format!("{mistake}, so the bots play without it"),
            Ok(lessons) if index > 0 || lessons.are_fresh_for(rules) => return None,
            Ok(lessons) => {
                let upshot = if lessons.suit(rules) { "use what still fits" } else { "play without it" };
                format!("the rules have changed since `{}` was learned, so the bots {upshot}", path.display())
            }
        };
        let game = if source.built_in { files::game_stem(Path::new(&source.name))? } else { &source.name };
        Some(format!("{trouble}. Run `houserules train {game}` again, or delete the file."))
    };
    rules.sources.iter().enumerate().filter_map(warning).collect()
}

pub fn warn(rules: &Rules) {
    warnings(rules).into_iter().for_each(|warning| crate::output::note(format!("warning: {warning}")));
}
