//! The games to choose from when none is named.

use std::path::{Path, PathBuf};

use houserules_analysis::counted;

use super::prompt::Prompt;
use super::saves::{SaveFile, unfinished};
use crate::failure::Result;
use crate::{files, load, output};

/// So many unfinished games are offered.
const RECENT: usize = 3;

#[derive(Clone)]
pub enum Pick {
    /// As `GAME` on the command line.
    New(String),
    Unfinished(PathBuf),
}

pub struct Offer {
    pub pick: Pick,
    pub id: String,
    pub group: String,
    pub title: String,
    pub about: String,
    pub other_names: Vec<String>,
}

/// The latest unfinished games, the rule files of the working folder, and the built-in games.
pub fn offers() -> Vec<Offer> {
    let resumable = unfinished::all().into_iter().filter_map(|path| {
        let (_, saved) = SaveFile::open(&path).ok()?;
        let (id, group) = (format!("resume {}", unfinished::stem_of(&path)?), "unfinished".to_owned());
        let about = format!("Go on with the game that was left after {}.", counted(saved.moves.len(), "move"));
        Some(Offer { pick: Pick::Unfinished(path), id, group, title: saved.title, about, other_names: Vec::new() })
    });
    let new = |id: String, group: &str, rules: houserules_rules::Rules| Offer {
        pick: Pick::New(id.clone()),
        id,
        group: group.to_owned(),
        title: rules.title,
        about: rules.about,
        other_names: rules.other_names,
    };
    let own = files::beside(Path::new("any")).into_iter().filter(|path| files::game_stem(path).is_some());
    let own = own.filter_map(|path| {
        let program = files::read_program(&path).ok().filter(|program| !program.is_part())?;
        Some(new(path.display().to_string(), "this folder", program.resolve(&[]).ok()?))
    });
    let built_in = load::built_in_games().map(|(file, rules)| new(file.id.to_owned(), file.folder, rules));
    resumable.take(RECENT).chain(own).chain(built_in).collect()
}

/// The offers that hold every word of a query: first one of that very name, then those with the words in a name.
pub fn search<'a>(offers: &'a [Offer], query: &str) -> Vec<&'a Offer> {
    let query = query.trim().to_lowercase();
    let rank = |offer: &Offer| {
        let names: Vec<String> = offer.names().map(|name| name.to_lowercase()).collect();
        let holds = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let all = format!("{} {} {}", names.join(" "), offer.group, offer.about.to_lowercase());
        [names.contains(&query), holds(&names.join(" ")), holds(&all)].iter().position(|&fits| fits)
    };
    let mut found: Vec<_> = offers.iter().filter_map(|offer| Some((rank(offer)?, offer))).collect();
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, offer)| offer).collect()
}

impl Offer {
    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.id, &self.title].into_iter().chain(&self.other_names)
    }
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
