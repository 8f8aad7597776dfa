//! The games and tables that the host's screen can open. An id that is not on offer leads to no file.

use std::sync::Arc;

use houserules_check::Program;
use houserules_table::catalogue::{Offer, Pick, search};
use houserules_view::thumbnail;

use super::{Answer, Screen};
use crate::protocol::{self, OfferKind, Tell};
use crate::{Listing, Subject};

const TABLE: &str = "table:";
const LONGEST_QUERY: usize = 200;

fn id_of(offer: &Offer) -> String {
    match &offer.pick {
        Pick::New(id) => id.clone(),
        Pick::Unfinished(place) => format!("saved:{}", place.display()),
    }
}

fn card(offer: &Offer) -> protocol::Offer {
    let is_built_in = houserules_table::catalogue::built_in().iter().any(|other| other.id == offer.id);
    let kind = match offer.pick {
        Pick::Unfinished(_) => OfferKind::Saved,
        Pick::New(_) if is_built_in => OfferKind::BuiltIn,
        Pick::New(_) => OfferKind::File,
    };
    let Offer { group, title, about, players, .. } = offer.clone();
    protocol::Offer { id: id_of(offer), kind, group, title, about, players }
}

fn table_card(Listing { id, title, about, .. }: Listing) -> protocol::Offer {
    let (id, group) = (format!("{TABLE}{id}"), "open tables".into());
    protocol::Offer { id, kind: OfferKind::Table, group, title, about, players: String::new() }
}

impl Screen {
    /// Reads the offers afresh. A game that has a table is offered as that, and not as its file too.
    fn look_around(&mut self) -> Vec<Listing> {
        let tables = self.tables.list();
        self.offers = self.home.offers(&tables.iter().filter_map(|table| table.place.clone()).collect::<Vec<_>>());
        tables
    }

    pub(super) fn show_gallery(&mut self, query: String) {
        self.leave(true);
        self.set_subject(None);
        let words = query.chars().take(LONGEST_QUERY).collect::<String>().to_lowercase();
        let mut tables = self.look_around();
        tables.retain(|table| words.split_whitespace().all(|word| table.title.to_lowercase().contains(word)));
        let offers = tables.into_iter().map(table_card).chain(search(&self.offers, &words).into_iter().map(card));
        self.tell(Tell::Gallery { offers: offers.collect(), query });
    }

    fn pick(&mut self, id: &str) -> Answer<Pick> {
        if self.offers.is_empty() {
            self.look_around();
        }
        let offer = self.offers.iter().find(|offer| id_of(offer) == id);
        offer.map(|offer| offer.pick.clone()).ok_or_else(|| "That game is no longer there.".into())
    }

    pub(super) fn program_of(&mut self, id: &str) -> Answer<Program> {
        match id.strip_prefix(TABLE).and_then(|id| self.tables.find(id)) {
            Some(door) => Ok(door.subject.program),
            None => self.pick(id).and_then(|pick| self.home.program(&pick)),
        }
    }

    /// That of a file with mistakes is empty.
    pub(super) fn show_picture(&mut self, id: String) -> Answer {
        let rules = self.program_of(&id).ok().and_then(|program| program.resolve(&[]).ok());
        self.tell(Tell::Picture { id, svg: rules.map(|rules| thumbnail(&Arc::new(rules))).unwrap_or_default() });
        Ok(())
    }

    pub(super) fn open(&mut self, id: &str) -> Answer {
        if let Some(id) = id.strip_prefix(TABLE) {
            let door = self.tables.find(id).ok_or("That table has been closed.")?;
            self.join(door, None);
            return Ok(());
        }
        self.look_around();
        match self.pick(id)? {
            Pick::Unfinished(place) => self.sit_at(self.home.resume(&place)?),
            Pick::New(id) => {
                let (program, choices) = (self.home.program(&Pick::New(id.clone()))?, self.home.choices(&id));
                self.leave(true);
                self.set_subject(Some(Subject { program, id: Some(id), choices }));
                self.set_up().or_else(|_| self.show_source())
            }
        }
    }
}
