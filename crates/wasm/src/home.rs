//! A browser's tab as the home of games: it has the built-in ones, and those that it has kept.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use houserules_analysis::new_game;
use houserules_check::{NoFiles, Program};
use houserules_table::catalogue::{Offer, Pick, built_in};
use houserules_table::{Choices, Setup, Table, Terms};
use houserules_web::{Door, Home, Keeper, Listing, Opened, Order, Pass, Sitting, Subject, Tables, reopen};

use crate::shelf::Shelf;
use crate::{Browser, lock};

/// A table has the id under which its game is kept, so that an address still leads to it after a reload.
#[derive(Clone)]
pub struct Tab {
    pub browser: Arc<dyn Browser>,
    pub shelf: Shelf,
    pub sittings: Arc<Mutex<HashMap<String, Sitting>>>,
}

impl Tab {
    pub fn new(browser: Arc<dyn Browser>) -> Self {
        Self { shelf: Shelf::new(browser.clone()), browser, sittings: Arc::default() }
    }

    pub fn send(&self, id: &str, order: Order) {
        let mut sittings = lock(&self.sittings);
        let Some(sitting) = sittings.get_mut(id) else { return };
        sitting.take(order, self.browser.now());
        if sitting.is_closed() {
            sittings.remove(id).into_iter().for_each(Sitting::close);
        }
    }
}

impl Home for Tab {
    fn offers(&self, _: &[PathBuf]) -> Vec<Offer> {
        self.shelf.offers().into_iter().chain(built_in().iter().cloned()).collect()
    }

    fn program(&self, pick: &Pick) -> Result<Program, String> {
        match pick {
            Pick::New(id) => Program::built_in(id).ok_or_else(|| "This page does not have that game.".into()),
            Pick::Unfinished(place) => Ok(self.resume(place)?.subject.program),
        }
    }

    fn read(&self, name: &str, text: &str) -> Program {
        Program::read(name, text, &NoFiles)
    }

    fn stamp(&self, _: &Program) -> u64 {
        0
    }

    fn choices(&self, _: &str) -> Choices {
        Choices::default()
    }

    fn begin(&self, subject: Subject, setup: &Setup) -> Result<Opened, String> {
        let terms = Terms { plays_forced: true, ..setup.terms(self.seed()) };
        let table = Table::new(new_game(setup.rules()), None, &[], terms);
        Ok(Opened { table, subject, keeper: self.keeper(), remark: None, secrets: Vec::new() })
    }

    fn resume(&self, place: &Path) -> Result<Opened, String> {
        let id = place.to_string_lossy().into_owned();
        let table = reopen(&self.shelf.text(&id).ok_or("That game is no longer kept.")?, self.seed())?;
        Ok(Opened {
            subject: Subject::of(&table),
            table,
            keeper: self.shelf.keeper(id),
            remark: None,
            secrets: Vec::new(),
        })
    }

    fn keeper(&self) -> Box<dyn Keeper> {
        self.shelf.keeper(format!("{:x}", self.browser.random()))
    }

    fn seed(&self) -> u64 {
        self.browser.random()
    }

    fn now(&self) -> Duration {
        self.browser.now()
    }
}

impl Tables for Tab {
    fn admit(&self, _: &str) -> Result<Pass, String> {
        Ok(Pass::Host(String::new()))
    }

    fn open(&self, opened: Opened) -> Result<Door, String> {
        let id = opened.keeper.place().unwrap_or_default().to_string_lossy().into_owned();
        let (subject, tab) = (opened.subject.clone(), self.clone());
        lock(&self.sittings).insert(id.clone(), Sitting::new(opened, Vec::new()));
        Ok(Door { id: id.clone(), subject, send: Arc::new(move |order| tab.send(&id, order)) })
    }

    fn find(&self, id: &str) -> Option<Door> {
        let is_open = lock(&self.sittings).contains_key(id);
        self.open(self.resume(Path::new(id)).ok().filter(|_| !is_open)?).ok()
    }

    fn list(&self) -> Vec<Listing> {
        Vec::new()
    }
}
