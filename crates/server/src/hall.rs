//! The open tables, and the secrets that lead to them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use houserules_web::{Door, Home, Link, Listing, Opened, Order, Pass, Sitting, Tables};
use qrcode::QrCode;
use qrcode::render::svg;

use crate::table::Handle;
use crate::threads::lock;
use crate::{limits, secret};

/// Long enough for a browser to start.
const TICKET_LASTS: Duration = Duration::from_secs(120);

pub struct Hall {
    pub home: Arc<dyn Home>,
    host_secret: String,
    /// Stands for the host's secret once, until that time.
    ticket: Mutex<Option<(String, Instant)>>,
    /// What the links start with, if seats have any.
    address_for_guests: Option<String>,
    tables: Mutex<Vec<OpenTable>>,
    next_id: AtomicU64,
}

struct OpenTable {
    door: Door,
    secrets: Vec<String>,
    handle: Handle,
}

impl Hall {
    pub fn new(home: Arc<dyn Home>, address_for_guests: Option<String>) -> Result<Self, getrandom::Error> {
        let (ticket, tables, next_id) = (Mutex::default(), Mutex::default(), AtomicU64::new(1));
        Ok(Self { home, host_secret: secret::fresh()?, ticket, address_for_guests, tables, next_id })
    }

    pub fn host_secret(&self) -> &str {
        &self.host_secret
    }

    pub fn issue_ticket(&self) -> Option<String> {
        let ticket = secret::fresh().ok()?;
        *lock(&self.ticket) = Some((ticket.clone(), Instant::now() + TICKET_LASTS));
        Some(ticket)
    }

    fn is_host(&self, given: &str) -> bool {
        let fits = |(ticket, end): &mut (String, Instant)| secret::matches(ticket, given) && Instant::now() < *end;
        secret::matches(&self.host_secret, given) || lock(&self.ticket).take_if(fits).is_some()
    }

    fn tables(&self) -> MutexGuard<'_, Vec<OpenTable>> {
        let mut tables = lock(&self.tables);
        tables.retain(|table| !table.handle.status().is_closed);
        tables
    }

    /// With its links, each by the name of its side.
    pub fn open(&self, opened: Opened) -> Result<(Door, Vec<(String, String)>), String> {
        let links = self.links(&opened).map_err(|error| format!("No links can be made: {error}."))?;
        let (secrets, subject) = (links.iter().map(|link| link.secret.clone()).collect(), opened.subject.clone());
        let sitting = Sitting::new(opened, links);
        let (links, mut tables) = (sitting.links(), self.tables());
        // The table that has stood empty longest makes room. Its game is saved.
        let deserted = tables.iter().enumerate().filter_map(|(at, it)| Some((it.handle.status().deserted_since?, at)));
        let cleared = match deserted.min() {
            _ if tables.len() < limits::TABLES => None,
            Some((_, index)) => Some(tables.remove(index)),
            None => return Err(format!("All {} tables are taken. Leave one first.", limits::TABLES)),
        };
        let handle = Handle::start(sitting).map_err(|error| format!("No table can be opened: {error}."));
        let door = handle.map(|handle| {
            let (id, sender) = (self.next_id.fetch_add(1, Relaxed).to_string(), handle.clone());
            let door = Door { id, subject, send: Arc::new(move |order| sender.send(order)) };
            tables.push(OpenTable { door: door.clone(), secrets, handle });
            door
        });
        drop(tables);
        cleared.iter().for_each(|table| table.handle.send(Order::close(Some("This table has been cleared.".into()))));
        Ok((door?, links))
    }

    /// A game that had links keeps them, unless they lead to a table already.
    fn links(&self, opened: &Opened) -> Result<Vec<Link>, getrandom::Error> {
        let Some(address) = &self.address_for_guests else { return Ok(Vec::new()) };
        let count = opened.table.rules().players.len() + 1;
        let is_free = |kept: &String| secret::is_sound(kept) && self.guest(kept).is_none();
        let secrets = match &opened.secrets {
            kept if kept.len() == count && kept.iter().all(is_free) => kept.clone(),
            _ => (0..count).map(|_| secret::fresh()).collect::<Result<_, _>>()?,
        };
        let link = |secret| {
            let url = format!("{address}#k={secret}");
            let drawn = QrCode::new(&url).map(|code| code.render::<svg::Color>().build()).unwrap_or_default();
            Link { secret, url, qr: drawn[drawn.find("<svg").unwrap_or(0)..].to_owned() }
        };
        Ok(secrets.into_iter().map(link).collect())
    }

    fn guest(&self, given: &str) -> Option<Pass> {
        self.tables().iter().find_map(|table| {
            let link = table.secrets.iter().position(|secret| secret::matches(secret, given))?;
            Some(Pass::Guest(table.door.clone(), link))
        })
    }

    pub fn close_all(&self) {
        let tables = std::mem::take(&mut *self.tables());
        tables.iter().for_each(|table| table.handle.send(Order::close(None)));
    }
}

/// The hall as one connection comes to it.
pub struct Entrance {
    pub hall: Arc<Hall>,
    /// The host's secret is good only at the host's address, where it crosses no network.
    pub is_local: bool,
}

impl Tables for Entrance {
    fn admit(&self, secret: &str) -> Result<Pass, String> {
        if self.is_local && self.hall.is_host(secret) {
            return Ok(Pass::Host(self.hall.host_secret.clone()));
        }
        self.hall.guest(secret).ok_or_else(|| match self.is_local {
            true => "This link leads to no table. Open the whole address that `houserules serve` has printed.".into(),
            false => "This link leads to no table. Ask the host to open the game, or for a new link.".into(),
        })
    }

    fn open(&self, opened: Opened) -> Result<Door, String> {
        self.hall.open(opened).map(|(door, _)| door)
    }

    fn find(&self, id: &str) -> Option<Door> {
        self.hall.tables().iter().find(|table| table.door.id == id).map(|table| table.door.clone())
    }

    fn list(&self) -> Vec<Listing> {
        let listing = |table: &OpenTable| Listing { id: table.door.id.clone(), ..table.handle.status().listing };
        self.hall.tables().iter().rev().map(listing).collect()
    }
}
