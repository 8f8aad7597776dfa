//! What a screen needs from whoever runs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use houserules_check::Program;
use houserules_table::catalogue::{Offer, Pick};
use houserules_table::{Choices, Setup, Table};

use crate::protocol::Tell;
use crate::{Order, Subject};

/// The way to one page. It never waits, and drops what it is given once the page is gone.
pub type Outbox = Arc<dyn Fn(Tell) + Send + Sync>;

/// The user's files, chance and the time. An error is a whole sentence.
pub trait Home: Send + Sync {
    /// All that can be opened, but for the saved games at these places.
    fn offers(&self, except: &[PathBuf]) -> Vec<Offer>;
    /// The rules of an offer, as they are now.
    fn program(&self, pick: &Pick) -> Result<Program, String>;
    /// A text as if it were the file of this name.
    fn read(&self, name: &str, text: &str) -> Program;
    /// Changes when a file of the program may have.
    fn stamp(&self, program: &Program) -> u64;
    /// What the setup of a game starts from.
    fn choices(&self, id: &str) -> Choices;
    fn begin(&self, subject: Subject, setup: &Setup) -> Result<Opened, String>;
    fn resume(&self, place: &Path) -> Result<Opened, String>;
    /// For a game that is kept nowhere yet.
    fn keeper(&self) -> Box<dyn Keeper>;
    fn seed(&self) -> u64;
    /// From any moment.
    fn now(&self) -> Duration;
}

/// Keeps one table's game, so that it outlasts the host.
pub trait Keeper: Send {
    /// `secrets` are those of the table's links, by seat and then for onlookers. The result says when saving has begun
    /// to fail, or works again.
    fn keep(&mut self, table: &Table, secrets: &[String]) -> Option<String>;
    /// A rematch has begun.
    fn begin_anew(&mut self);
    /// Where the game can be resumed from.
    fn place(&self) -> Option<PathBuf>;
    fn close(&mut self, table: &Table);
}

/// A table that nobody sits at yet.
pub struct Opened {
    pub table: Table,
    pub subject: Subject,
    pub keeper: Box<dyn Keeper>,
    /// What the first of the host's screens should be told.
    pub remark: Option<String>,
    /// Those that its links had when it was kept, if any.
    pub secrets: Vec<String>,
}

/// The open tables, and who may come to them. An error is a whole sentence.
pub trait Tables: Send + Sync {
    /// What the secret in an address is good for.
    fn admit(&self, secret: &str) -> Result<Pass, String>;
    fn open(&self, opened: Opened) -> Result<Door, String>;
    fn find(&self, id: &str) -> Option<Door>;
    fn list(&self) -> Vec<Listing>;
}

pub enum Pass {
    /// With the secret to come back by.
    Host(String),
    /// With the index of the link.
    Guest(Door, usize),
}

/// The way to an open table.
#[derive(Clone)]
pub struct Door {
    /// Of letters and digits.
    pub id: String,
    pub subject: Subject,
    pub send: Arc<dyn Fn(Order) + Send + Sync>,
}

/// An open table, for the gallery.
#[derive(Clone, Default)]
pub struct Listing {
    pub id: String,
    pub title: String,
    pub about: String,
    pub place: Option<PathBuf>,
}

/// What lets a guest in. A table has none, or one for each player and then one for onlookers.
#[derive(Clone)]
pub struct Link {
    pub secret: String,
    pub url: String,
    /// As SVG.
    pub qr: String,
}
