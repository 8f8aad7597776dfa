//! The games to choose from when none is named.

use std::path::{Path, PathBuf};

use houserules_analysis::counted;
use houserules_table::catalogue::built_in;
pub use houserules_table::catalogue::{Offer, Pick, search};

use super::memory::Memory;
use super::prompt::Prompt;
use super::saves::{SaveFile, unfinished};
use crate::failure::Result;
use crate::{draft, files, load, output};

/// So many unfinished games, and so many saved ones, are offered unasked. A search finds the rest.
const RECENT: usize = 3;
/// No more files of the working folder are looked into.
const MOST_SAVES: usize = 200;

/// The saved games of the working folder and those saved elsewhere, the latest first.
fn saved_games() -> Vec<PathBuf> {
    let mut paths = files::beside(Path::new("any"));
    paths.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron")));
    paths.truncate(MOST_SAVES);
    let here: Vec<PathBuf> = paths.iter().map(|path| draft::real(path)).collect();
    paths.extend(Memory::read().saves.into_iter().filter(|path| !here.contains(path)));
    paths.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    paths
}

fn resumable(paths: Vec<PathBuf>, group: &str, id: impl Fn(&Path) -> Option<String>) -> Vec<Offer> {
    let opened = paths.into_iter().filter_map(|path| Some((id(&path)?, SaveFile::open(&path).ok()?.1, path)));
    let offer = |(index, (id, saved, path)): (usize, (String, houserules_records::SavedGame, PathBuf))| Offer {
        about: format!("Open the game of {} after {}.", saved.players.join(", "), counted(saved.moves.len(), "move")),
        pick: Pick::Unfinished(path),
        id,
        group: group.to_owned(),
        other_names: saved
            .sources()
            .first()
            .filter(|source| source.built_in)
            .map(load::other_names)
            .unwrap_or_default(),
        title: saved.title,
        players: String::new(),
        is_offered_unasked: index < RECENT,
    };
    opened.enumerate().map(offer).collect()
}

/// The unfinished and the saved games, the rule files of the working folder, and the built-in games.
pub fn offers() -> Vec<Offer> {
    let left =
        resumable(unfinished::all(), "unfinished", |path| Some(format!("resume {}", unfinished::stem_of(path)?)));
    let saved = resumable(saved_games(), "saved", |path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let own = files::beside(Path::new("any")).into_iter().filter(|path| files::game_stem(path).is_some());
    let own = own.filter_map(|path| {
        let program = files::read_program(&path).ok().filter(|program| !program.is_part())?;
        Some(Offer::of(path.display().to_string(), "this folder", program.resolve(&[]).ok()?))
    });
    left.into_iter().chain(saved).chain(own).chain(built_in().iter().cloned()).collect()
}

/// Asks line by line. `None` if the player leaves.
pub fn ask(offers: &[Offer]) -> Result<Option<Pick>> {
    let (mut prompt, mut listed) = (Prompt::new(true), search(offers, ""));
    loop {
        let row = |(offer, number): (&&Offer, usize)| vec![number.to_string(), offer.id.clone(), offer.about.clone()];
        let rows: Vec<_> = listed.iter().zip(1..).map(row).collect();
        output::say(if rows.is_empty() { "No game has those words.".into() } else { output::table(&rows, &[0]) })?;
        let ids = offers.iter().map(|offer| offer.id.clone()).collect();
        output::say("Type a game's name or number, or words to search for.")?;
        let line = prompt.read("game> ", || ids)?;
        let Some(line) = line.map(|line| line.trim().to_lowercase()).filter(|line| line != "quit") else {
            return Ok(None);
        };
        if let Some(offer) = line.parse::<usize>().ok().and_then(|number| listed.get(number.checked_sub(1)?)) {
            return Ok(Some(offer.pick.clone()));
        }
        listed = search(offers, &line);
        match listed[..] {
            [only] => return Ok(Some(only.pick.clone())),
            [first, ..] if first.names().any(|name| name.to_lowercase() == line) => {
                return Ok(Some(first.pick.clone()));
            }
            _ => {}
        }
    }
}
