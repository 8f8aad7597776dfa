//! The unfinished games that the browser keeps between visits.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use houserules_analysis::counted;
use houserules_table::Table;
use houserules_table::catalogue::{Offer, Pick};
use houserules_web::Keeper;
use serde::{Deserialize, Serialize};

use crate::{Browser, lock};

/// A browser stores a few megabytes for a page. Beyond so many games, the oldest are dropped.
const MOST_KEPT: usize = 20;

#[derive(Clone)]
pub struct Shelf {
    browser: Arc<dyn Browser>,
    /// The latest first.
    games: Arc<Mutex<Vec<Kept>>>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    id: String,
    title: String,
    about: String,
    /// One that has not is kept only for a reload.
    has_begun: bool,
    /// As a file would have it.
    text: String,
}

impl Shelf {
    pub fn new(browser: Arc<dyn Browser>) -> Self {
        Self { browser, games: Arc::default() }
    }

    pub fn recall(&self, kept: &str) {
        *lock(&self.games) = serde_json::from_str(kept).unwrap_or_default();
    }

    pub fn text(&self, id: &str) -> Option<String> {
        lock(&self.games).iter().find(|game| game.id == id).map(|game| game.text.clone())
    }

    pub fn offers(&self) -> Vec<Offer> {
        let offer = |game: &Kept| Offer {
            pick: Pick::Unfinished(game.id.clone().into()),
            id: game.id.clone(),
            group: "unfinished".into(),
            title: game.title.clone(),
            about: game.about.clone(),
            other_names: Vec::new(),
            players: String::new(),
            is_offered_unasked: true,
        };
        lock(&self.games).iter().filter(|game| game.has_begun).map(offer).collect()
    }

    pub fn keeper(&self, id: String) -> Box<dyn Keeper> {
        Box::new(Slot { shelf: self.clone(), id })
    }
}

struct Slot {
    shelf: Shelf,
    id: String,
}

impl Keeper for Slot {
    fn keep(&mut self, table: &Table, _: &[String]) -> Option<String> {
        let (saved, mut games) = (table.to_saved(), lock(&self.shelf.games));
        games.retain(|game| game.id != self.id && game.has_begun);
        if table.ending().is_none() {
            let about =
                format!("Open the game of {} after {}.", saved.players.join(", "), counted(saved.moves.len(), "move"));
            let (id, has_begun, text) = (self.id.clone(), table.progress() > 0, saved.to_ron());
            games.insert(0, Kept { id, title: saved.title, about, has_begun, text });
        }
        games.truncate(MOST_KEPT);
        self.shelf.browser.store(&serde_json::to_string(&*games).unwrap_or_default());
        None
    }

    fn begin_anew(&mut self) {}

    fn place(&self) -> Option<PathBuf> {
        Some(self.id.clone().into())
    }

    fn close(&mut self, table: &Table) {
        self.keep(table, &[]);
    }
}
