//! A table with what it cannot have by itself: files, and the time of day.

use std::path::PathBuf;
use std::time::Instant;

use houserules_engine::Position;
use houserules_rules::PlayerId;
use houserules_table::{Event, Finding, Notice, Party, Request, Service, Table, View};
use houserules_view::{Layout, Scene, Style};

use super::saves::{Keeper, SaveError};

pub struct Session {
    pub table: Table,
    /// Everybody at the keyboard.
    pub party: Party,
    pub layout: Layout,
    pub began: Instant,
    facing: Option<PlayerId>,
    keeper: Keeper,
    kept_revision: u64,
    /// The file that the players have been asked whether to overwrite.
    overwrite: Option<PathBuf>,
}

/// What a client has to pass on. The game has been saved by then, so what has been told is never lost.
pub enum Heard {
    Table(Box<Notice>),
    /// The answers to `save`.
    Said(String),
    Refused(String),
    /// Saving has begun to fail, or works again.
    Trouble(String),
}

/// Where the players go from the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    Quit,
    ToList,
}

impl Session {
    pub fn new(table: Table, keeper: Keeper) -> Self {
        let (party, began) = (table.everybody(), Instant::now());
        let (facing, layout) = (table.facing(party), layout(&table));
        Self { table, party, layout, began, facing, keeper, kept_revision: u64::MAX, overwrite: None }
    }

    pub fn view(&self) -> View {
        self.table.view(self.party)
    }

    pub fn tick(&mut self) -> Vec<Heard> {
        let notices = self.table.tick(self.began.elapsed());
        self.hear(notices)
    }

    pub fn deliver(&mut self, finding: Finding) -> Vec<Heard> {
        let notices = self.table.deliver(finding, self.began.elapsed());
        self.hear(notices)
    }

    /// Runs the table's next errand here and now. `None` if it has none.
    pub fn run_errand(&mut self) -> Option<Vec<Heard>> {
        let finding = self.table.errand()?.run(&|| self.began.elapsed());
        Some(self.deliver(finding))
    }

    pub fn ask(&mut self, request: &Request) -> Vec<Heard> {
        let answer = match request {
            Request::Typed(line) | Request::Press(line) => Request::yes_or_no(line),
            _ => None,
        };
        match self.overwrite.take().zip(answer) {
            Some((path, true)) => vec![self.save_to(path, true)],
            Some((_, false)) => vec![Heard::Said("The file is left as it was.".into())],
            None => {
                let notices = self.table.ask(self.party, request, self.began.elapsed());
                self.hear(notices)
            }
        }
    }

    /// Whether the screen is on its way to another of the people who share it.
    pub fn is_handing_over(&self) -> bool {
        self.table.is_handing_over(self.party)
    }

    pub fn asks_to_overwrite(&self) -> bool {
        self.overwrite.is_some()
    }

    fn hear(&mut self, notices: Vec<Notice>) -> Vec<Heard> {
        let mut heard = Vec::new();
        for notice in notices {
            if !self.table.is_for(self.party, &notice) {
                continue;
            }
            match &notice.event {
                Event::Wanted(Service::Save(name)) => {
                    heard.push(self.save(name));
                    continue;
                }
                Event::Wanted(Service::Flip) => self.layout = self.layout.clone().turned(),
                // The file of the game before stays as that game ended.
                Event::Began(_) => self.keeper = Keeper::default(),
                _ => {}
            }
            heard.push(Heard::Table(Box::new(notice)));
        }
        if self.facing != self.table.facing(self.party) {
            (self.facing, self.layout) = (self.table.facing(self.party), layout(&self.table));
        }
        if std::mem::replace(&mut self.kept_revision, self.table.revision()) != self.table.revision() {
            let news = self.keeper.keep(&self.table);
            let advice =
                if self.keeper.is_failing() { " Play goes on, and `save FILE` tries another file." } else { "" };
            heard.extend(news.map(|news| Heard::Trouble(news + advice)));
        }
        heard
    }

    /// Saves for the last time, and says how to go on with the game.
    pub fn close(mut self) -> Vec<String> {
        self.keeper.close(&self.table)
    }

    fn save(&mut self, name: &str) -> Heard {
        let name = name.trim_matches(['"', '\'']);
        let path = match (name.strip_prefix("~/"), std::env::home_dir()) {
            _ if name.is_empty() => self.keeper.usual_path(self.table.rules()),
            (Some(rest), Some(home)) => home.join(rest),
            _ => name.into(),
        };
        self.save_to(path, false)
    }

    fn save_to(&mut self, path: PathBuf, overwrite: bool) -> Heard {
        let name = path.display().to_string();
        match self.keeper.save_as(&path, &self.table, overwrite) {
            Ok(format) => {
                let format = format.map(|it| format!(" as {}", it.ending().to_uppercase())).unwrap_or_default();
                Heard::Said(format!("Saved{format} to `{name}`, which now follows every move."))
            }
            Err(SaveError::Taken) => {
                self.overwrite = Some(path);
                Heard::Said(format!("`{name}` already holds something else. Overwrite it? (yes/no)"))
            }
            Err(error) => Heard::Refused(format!("The game cannot be saved to `{name}`: {error}.")),
        }
    }

    /// A position of a view, with all that the view puts beside it.
    pub fn scene<'a>(&'a self, view: &View, position: &'a Position, style: Style) -> Scene<'a> {
        view.scene(self.table.rules(), &self.layout, position, style)
    }
}

fn layout(table: &Table) -> Layout {
    let facing = table.facing(table.everybody());
    facing.map_or_else(|| Layout::of(table.rules()), |player| Layout::facing(table.rules(), player))
}
