//! The screens at one table, and whom each speaks for.
//!
//! A seat is numbered as in the first game of the sitting, like those of a [`Party`].

use std::collections::BTreeSet;

use houserules_rules::PlayerId;
use houserules_table::{Event, Notice, Party, Table};

use super::news::Shown;
use crate::protocol::{Invitation, Tell};
use crate::{Link, Outbox};

/// By one link. One more takes the place of the oldest, which is most often a connection that has died.
const MOST_SCREENS: usize = 8;

#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// With the seats that it has chosen, where seats have links.
    Host(Option<Vec<usize>>),
    /// With the index of the link.
    Guest(usize),
}

pub struct Attendee {
    screen: u64,
    role: Role,
    pub outbox: Outbox,
    pub is_flipped: bool,
    /// What it has yet to be told.
    pub heard: Vec<Notice>,
    pub shown: Option<Shown>,
    pub is_stale: bool,
}

impl Attendee {
    pub fn is_host(&self) -> bool {
        matches!(self.role, Role::Host(_))
    }

    pub fn flip(&mut self) {
        (self.is_flipped, self.is_stale) = (!self.is_flipped, true);
    }
}

pub struct Company {
    pub attendees: Vec<Attendee>,
    links: Vec<Link>,
    /// The seats that guests have come to. The host's screen does not fall back into one when its guest drops out.
    claimed: BTreeSet<usize>,
    /// The seats that have had a screen.
    attended: BTreeSet<usize>,
    rematches: usize,
}

fn party_of(seats: &[usize]) -> Party {
    Party::of(seats.iter().map(|&seat| PlayerId::new(seat)))
}

/// The seats of people.
fn people(table: &Table) -> Vec<usize> {
    (0..table.rules().players.len()).filter(|&seat| table.everybody().overlaps(party_of(&[seat]))).collect()
}

/// The side that a seat now plays.
fn side(table: &Table, seat: usize) -> String {
    let side = table.rules().player_ids().find(|&side| table.party_of([side]) == party_of(&[seat]));
    side.map(|side| table.rules().players[side.index()].name.clone()).unwrap_or_default()
}

impl Company {
    pub fn new(links: Vec<Link>) -> Self {
        Self { attendees: Vec::new(), links, claimed: BTreeSet::new(), attended: BTreeSet::new(), rematches: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.attendees.is_empty()
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    pub fn get(&mut self, screen: u64) -> Option<&mut Attendee> {
        self.attendees.iter_mut().find(|attendee| attendee.screen == screen)
    }

    pub fn join(&mut self, screen: u64, role: Role, outbox: Outbox, table: &Table) {
        if let Role::Guest(link) = role {
            self.claimed.insert(link);
            let alike: Vec<u64> = self.attendees.iter().filter(|it| it.role == role).map(|it| it.screen).collect();
            if alike.len() >= MOST_SCREENS {
                let text = format!("A link serves {MOST_SCREENS} screens at once, and this was the oldest.");
                self.tell(alike[0], Tell::Goodbye { text });
                self.leave(alike[0]);
            }
        }
        let attendee =
            Attendee { screen, role, outbox, is_flipped: false, heard: Vec::new(), shown: None, is_stale: true };
        self.attended.extend(self.seats(&attendee, table));
        self.attendees.push(attendee);
    }

    pub fn leave(&mut self, screen: u64) {
        self.attendees.retain(|attendee| attendee.screen != screen);
    }

    pub fn sit(&mut self, screen: u64, seats: Vec<usize>, table: &Table) -> Result<(), String> {
        if !self.has_links() {
            return Err("Everybody plays at this screen. With `houserules serve --lan` each seat has its own.".into());
        } else if seats.iter().any(|seat| !people(table).contains(seat)) {
            return Err("No person has that seat.".into());
        } else if let Some(&seat) = seats.iter().find(|&&seat| self.has_guest(seat)) {
            return Err(format!("Somebody is playing {} by its link.", side(table, seat)));
        }
        self.claimed.retain(|seat| !seats.contains(seat));
        self.attended.extend(&seats);
        self.get(screen).into_iter().for_each(|attendee| attendee.role = Role::Host(Some(seats.clone())));
        Ok(())
    }

    fn has_guest(&self, link: usize) -> bool {
        self.attendees.iter().any(|attendee| attendee.role == Role::Guest(link))
    }

    /// Among several people with links, the host's screen only watches until it chooses, since all may be looking at it.
    pub fn seats(&self, attendee: &Attendee, table: &Table) -> Vec<usize> {
        let mut seats = people(table);
        let is_alone = seats.len() == 1;
        seats.retain(|seat| match &attendee.role {
            Role::Guest(link) => seat == link,
            Role::Host(_) if self.claimed.contains(seat) => false,
            Role::Host(Some(chosen)) if self.has_links() => chosen.contains(seat),
            Role::Host(_) => is_alone || !self.has_links(),
        });
        seats
    }

    pub fn party(&self, attendee: &Attendee, table: &Table) -> Party {
        party_of(&self.seats(attendee, table))
    }

    /// A guest with no seat may ask nothing, since the table takes all who watch for one party.
    pub fn has_voice(&self, attendee: &Attendee, table: &Table) -> bool {
        attendee.is_host() || !self.seats(attendee, table).is_empty()
    }

    pub fn voice(&self, screen: u64, table: &Table) -> Option<Party> {
        let attendee = self.attendees.iter().find(|attendee| attendee.screen == screen)?;
        self.has_voice(attendee, table).then(|| self.party(attendee, table))
    }

    pub fn is_complete(&self, table: &Table) -> bool {
        people(table).iter().all(|seat| self.attended.contains(seat))
    }

    pub fn absent(&self, table: &Table) -> Vec<String> {
        let present: Vec<usize> = self.attendees.iter().flat_map(|attendee| self.seats(attendee, table)).collect();
        people(table).into_iter().filter(|seat| !present.contains(seat)).map(|seat| side(table, seat)).collect()
    }

    /// `here` are the seats of the screen that they are for.
    pub fn invitations(&self, table: &Table, here: &[usize]) -> Vec<Invitation> {
        let Some(onlookers) = self.links.len().checked_sub(1) else { return Vec::new() };
        let invitation = |link: usize| Invitation {
            seat: Some(link).filter(|&link| link != onlookers),
            name: if link == onlookers { "onlookers".into() } else { side(table, link) },
            link: self.links[link].url.clone(),
            qr: self.links[link].qr.clone(),
            is_taken: self.has_guest(link),
            is_here: here.contains(&link),
        };
        people(table).into_iter().chain([onlookers]).map(invitation).collect()
    }

    /// A rematch has moved everybody on by a seat.
    pub fn move_on(&mut self) {
        self.rematches += 1;
    }

    /// In the order in which a saved game has the seats.
    pub fn secrets(&self) -> Vec<String> {
        let mut secrets: Vec<String> = self.links.iter().map(|link| link.secret.clone()).collect();
        if let Some((_, seats)) = secrets.split_last_mut() {
            seats.rotate_right(self.rematches % seats.len());
        }
        secrets
    }

    /// An answer may tell what any seat of the party that asked can see, so a part of that party does not hear it.
    pub fn pass_on(&mut self, notice: &Notice, table: &Table) {
        let is_answer = matches!(notice.event, Event::Reply(_) | Event::Refused(_) | Event::Wanted(_));
        for index in 0..self.attendees.len() {
            let party = self.party(&self.attendees[index], table);
            let hears = |to: Party| {
                if is_answer {
                    to == party && self.has_voice(&self.attendees[index], table)
                } else {
                    table.is_for(party, notice)
                }
            };
            if notice.to.is_none_or(hears) {
                self.attendees[index].heard.push(notice.clone());
            }
        }
    }

    pub fn tell(&mut self, screen: u64, tell: Tell) {
        if let Some(attendee) = self.get(screen) {
            (attendee.outbox)(tell);
        }
    }

    pub fn tell_all(&self, tell: &Tell) {
        self.attendees.iter().for_each(|attendee| (attendee.outbox)(tell.clone()));
    }

    pub fn tell_hosts(&self, tell: &Tell) {
        self.attendees.iter().filter(|it| it.is_host()).for_each(|attendee| (attendee.outbox)(tell.clone()));
    }
}
