//! The rulebook of a game, made from the sentences of its declarations.

mod basics;
mod html;
mod markdown;
mod plain;
mod sections;
mod situations;
mod svg;

use std::sync::Arc;

use houserules_rules::{EntryId, Rules};

use crate::{Layout, Room, Scene, Style};

pub struct Rulebook {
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
}

impl Rulebook {
    pub fn of(rules: &Arc<Rules>) -> Self {
        Self { rules: rules.clone(), based_on: sections::based_on(rules), sections: sections::all(rules) }
    }

    /// The lines under the title.
    fn introduction(&self) -> Vec<String> {
        // Records name a game by a tag, which people never call it.
        let is_tag = |name: &&String| name.starts_with("Variant ") || name.starts_with("GameType ");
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
        let scene = Scene::new(&self.rules, &layout, &start, Style::default());
        let lines = [scene.board(Room::Least).lines, scene.legend(plain::WIDTH - 2, true)].concat();
        lines.iter().map(|line| line.to_text(false) + "\n").collect()
    }
}
