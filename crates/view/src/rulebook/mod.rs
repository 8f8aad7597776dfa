//! The rulebook of a game, made from the sentences of its declarations, or from their readings.

mod basics;
mod cards;
mod diagrams;
mod html;
mod items;
mod markdown;
mod plain;
mod scoring;
mod sections;
mod settings;
mod situations;

use std::sync::Arc;

use houserules_reading::player_title;
use houserules_rules::{EntryId, FileId, Rules};

use crate::{Layout, Room, Scene, Style};

pub struct Rulebook {
    /// With the names that the drawings give to players and areas.
    rules: Arc<Rules>,
    /// The titles of the games that this one changes.
    based_on: Vec<String>,
    sections: Vec<Section>,
}

struct Section {
    heading: &'static str,
    items: Vec<Item>,
    shows_setup: bool,
}

struct Item {
    entry: Option<EntryId>,
    /// What the text is about, where the text itself may not say.
    term: Option<String>,
    text: String,
    /// Like "house rule".
    flag: Option<&'static str>,
    /// The words of the game that it uses first.
    details: Vec<Item>,
    table: Vec<Row>,
}

/// What scores, and how much.
struct Row {
    what: String,
    points: String,
    flag: Option<&'static str>,
}

const TABLE_HEADINGS: [&str; 2] = ["What", "Scores"];

impl Rulebook {
    pub fn of(rules: &Arc<Rules>) -> Self {
        let based_on = items::parent_titles(rules, FileId(0)).map(str::to_owned).collect();
        Self { rules: Arc::new(with_plain_names(rules)), based_on, sections: sections::all(rules) }
    }

    /// The lines under the title.
    fn introduction(&self) -> Vec<String> {
        // Records name a game by a tag, which people never call it.
        let is_tag = |name: &&String| ["Variant ", "GameType ", "Variation "].iter().any(|tag| name.starts_with(tag));
        let names: Vec<_> = self.rules.other_names.iter().filter(|name| !is_tag(name)).cloned().collect();
        let sentence = |start: &str, items: &[String]| {
            if items.is_empty() {
                String::new()
            } else {
                format!("{start} {}.", houserules_rules::words::listed(items))
            }
        };
        let lines = [self.rules.about.clone(), sentence("Also called", &names), sentence("Based on", &self.based_on)];
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// The board at the start, in text. It is empty for a game with no board.
    fn drawn_setup(&self) -> String {
        let (layout, start) = (Layout::of(&self.rules), situations::start(&self.rules));
        let mut scene = Scene::new(&self.rules, &layout, &start, Style::default());
        scene.viewer = start.mover;
        let lines = [scene.board(Room::Least).lines, scene.legend(plain::WIDTH - 2, true)].concat();
        lines.iter().map(|line| line.to_text(false) + "\n").collect()
    }
}

fn with_plain_names(rules: &Rules) -> Rules {
    let mut rules = rules.clone();
    // A name like `white` stays, since it gives its pieces their colour.
    let numbered = rules.players.iter_mut().filter(|player| player.name.ends_with(char::is_numeric));
    numbered.for_each(|player| player.name = player_title(&player.name));
    for area in rules.board.areas.iter() {
        let name = &mut rules.board.places[area.index()].name;
        *name = items::area_label(name);
    }
    rules
}
