//! One connection: who it is, what it is about, and where each of its messages goes.

mod author;
mod gallery;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use houserules_check::Program;
use houserules_table::Setup;
use houserules_table::catalogue::{Offer, Pick};

use crate::address::{Address, Parcel};
use crate::jobs::Ticket;
use crate::protocol::{Ask, Tell};
use crate::sitting::{Deed, Role, Wish, rulebook};
use crate::{Door, Home, Job, Opened, Order, Outbox, Pass, Subject, Tables};
use author::{Report, Watch};

/// A guest has nothing to send but moves.
pub const GUEST_MESSAGE_BYTES: usize = 4 << 10;
pub(crate) const ONLY_THE_HOST: &str = "Only the host can do that.";

/// The error is a sentence for the user.
type Answer<T = ()> = Result<T, String>;

enum Standing {
    /// It has yet to say hello.
    Stranger,
    /// With the secret to come back by.
    Host(String),
    Guest,
    TurnedAway,
}

pub struct Screen {
    id: u64,
    home: Arc<dyn Home>,
    tables: Arc<dyn Tables>,
    outbox: Outbox,
    standing: Standing,
    subject: Option<Subject>,
    /// Of the subject, while it is being set up.
    setup: Option<Setup>,
    door: Option<Door>,
    seats: Option<Vec<usize>>,
    /// As the gallery was last shown them.
    offers: Vec<Offer>,
    address: Option<String>,
    watch: Watch,
    tickets: HashMap<Report, Arc<Ticket>>,
    jobs: Vec<Job>,
}

impl Screen {
    pub fn new(home: Arc<dyn Home>, tables: Arc<dyn Tables>, outbox: Outbox) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT.fetch_add(1, Relaxed),
            home,
            tables,
            outbox,
            standing: Standing::Stranger,
            subject: None,
            setup: None,
            door: None,
            seats: None,
            offers: Vec::new(),
            address: None,
            watch: Watch::default(),
            tickets: HashMap::new(),
            jobs: Vec::new(),
        }
    }

    /// Takes one message of the page.
    pub fn take(&mut self, message: &str) {
        if matches!(self.standing, Standing::Guest) && message.len() > GUEST_MESSAGE_BYTES {
            return self.turn_away(format!("A message may have {GUEST_MESSAGE_BYTES} bytes at most."));
        }
        let (name, answer) = match (Ask::read(message), &self.standing) {
            (_, Standing::TurnedAway) => return,
            (Ok((name, Ask::Hello { fragment })), Standing::Stranger) => (name, self.greet(&Address::read(&fragment))),
            (_, Standing::Stranger) => return self.turn_away("The first message must be a `hello`.".into()),
            (Ok((name, ask)), _) => (name.clone(), self.answer(name, ask)),
            (Err(refusal), _) => return self.tell(*refusal),
        };
        if let Err(text) = answer {
            self.tell(Tell::Refused { to: name, text });
        }
        self.tell_address();
    }

    /// The reports that have been asked for since the last call.
    pub fn jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.jobs)
    }

    fn tell(&self, tell: Tell) {
        (self.outbox)(tell);
    }

    fn turn_away(&mut self, text: String) {
        self.standing = Standing::TurnedAway;
        self.tell(Tell::Goodbye { text });
    }

    fn greet(&mut self, address: &Address) -> Answer {
        match self.tables.admit(&address.secret) {
            Err(text) => self.turn_away(text),
            Ok(Pass::Guest(door, link)) => {
                self.standing = Standing::Guest;
                self.tell(Tell::Welcome { is_guest: true });
                self.enter(door, Role::Guest(link));
            }
            Ok(Pass::Host(secret)) => {
                self.standing = Standing::Host(secret);
                self.tell(Tell::Welcome { is_guest: false });
                return self.go_to(address).inspect_err(|_| self.show_gallery(String::new()));
            }
        }
        Ok(())
    }

    fn go_to(&mut self, address: &Address) -> Answer {
        let door = address.table.as_ref().and_then(|id| self.tables.find(id));
        match (door, &address.draft, &address.rules, &address.game) {
            (Some(door), draft, ..) => {
                self.join(door, address.seats.clone());
                // What was being written beside the table is not lost.
                draft.iter().try_for_each(|packed| self.unpack(packed))
            }
            (None, Some(packed), ..) => self.unpack(packed).and_then(|()| self.show_source()),
            (None, None, Some(packed), _) => {
                self.unpack(packed)?;
                match self.subject().and_then(setup_of) {
                    Ok(setup) => self.start(&setup),
                    Err(_) => self.show_source(),
                }
            }
            (None, None, None, Some(id)) => self.open(id),
            (None, None, None, None) => {
                self.show_gallery(String::new());
                Ok(())
            }
        }
    }

    fn unpack(&mut self, packed: &str) -> Answer {
        let Parcel { name, text, options } = Parcel::unpack(packed)?;
        let mut subject = match (text, Program::built_in(&name)) {
            (Some(text), _) => Subject::draft(self.home.read(&name, &text)),
            (None, Some(program)) => Subject { id: Some(name), ..Subject::draft(program) },
            (None, None) => return Err("This link is for a game that this page does not have.".into()),
        };
        subject.choices.options = options;
        self.set_subject(Some(subject));
        Ok(())
    }

    fn tell_address(&mut self) {
        let Standing::Host(secret) = &self.standing else { return };
        let draft = self.subject.as_ref().filter(|subject| subject.id.is_none()).map(|subject| {
            let (source, options) = (&subject.program.sources()[0], subject.choices.options.clone());
            Parcel { name: source.name.clone(), text: Some(source.text.clone()), options }
        });
        let is_played = |door: &Door| {
            self.subject.as_ref().is_some_and(|it| it.program.sources()[0] == door.subject.program.sources()[0])
        };
        let (packed, is_played) = (draft.map(|draft| draft.pack()), self.door.as_ref().is_some_and(is_played));
        let address = Address {
            secret: secret.clone(),
            game: self.subject.as_ref().and_then(|subject| subject.id.clone()),
            rules: packed.clone().filter(|_| is_played),
            draft: packed.filter(|_| !is_played),
            table: self.door.as_ref().map(|door| door.id.clone()),
            seats: self.seats.clone(),
        };
        let fragment = address.to_string();
        if self.address.replace(fragment.clone()).as_ref() != Some(&fragment) {
            self.tell(Tell::Address { fragment });
        }
    }

    fn answer(&mut self, name: String, ask: Ask) -> Answer {
        match ask {
            Ask::Table { request } => self.wish(name, Wish::Request(request))?,
            Ask::Flip => self.wish(name, Wish::Flip)?,
            Ask::Rulebook if self.door.is_some() => self.wish(name, Wish::Rulebook)?,
            // Nothing below this line is a guest's.
            _ if !matches!(self.standing, Standing::Host(_)) => return Err(ONLY_THE_HOST.into()),
            Ask::Hello { .. } => return Err("This connection has said hello already.".into()),
            Ask::Gallery { query } => self.show_gallery(query),
            Ask::Picture { id } => self.show_picture(id)?,
            Ask::Open { id } => self.open(&id)?,
            Ask::Upload { files } => self.upload(&files)?,
            Ask::Draft { text } => self.draft(&text)?,
            Ask::SetUp => self.set_up()?,
            Ask::Choose { row, value } => self.choose(row, &value)?,
            Ask::Start => {
                let setup = self.setup.take().map_or_else(|| setup_of(self.subject()?), Ok)?;
                self.start(&setup)?;
            }
            Ask::Sit { mut seats } => {
                seats.sort_unstable();
                seats.dedup();
                self.wish(name, Wish::Sit(seats.clone()))?;
                self.seats = Some(seats.into_iter().filter(|&seat| seat < houserules_rules::limits::PLAYERS).collect());
            }
            Ask::Adopt => self.wish(name, Wish::Adopt(self.subject()?.program.clone()))?,
            Ask::Record => self.wish(name, Wish::Record)?,
            Ask::Rulebook => self.tell(rulebook(&self.subject()?.rules()?.0)),
            Ask::Source => self.show_source()?,
            Ask::Explain => self.explain()?,
            Ask::Simulate { games, players } => self.simulate(games, &players)?,
            Ask::Compare { against, games, players } => self.compare(against.as_deref(), games, &players)?,
            Ask::Stop => self.tickets.get(&Report::Run).into_iter().for_each(|ticket| ticket.run.stop()),
            Ask::Share => self.share()?,
        }
        Ok(())
    }

    fn subject(&self) -> Answer<&Subject> {
        self.subject.as_ref().ok_or_else(|| "Choose a game first.".into())
    }

    fn set_subject(&mut self, subject: Option<Subject>) {
        self.tickets.drain().for_each(|(_, ticket)| ticket.cancel());
        (self.subject, self.setup, self.watch) = (subject, None, Watch::default());
    }

    fn set_up(&mut self) -> Answer {
        let mut subject = self.subject()?.clone();
        if let Some(id) = &subject.id {
            subject.program = self.home.program(&Pick::New(id.clone()))?;
        }
        let setup = setup_of(&subject)?;
        self.leave(true);
        self.subject = Some(subject);
        self.show_setup(setup);
        Ok(())
    }

    fn choose(&mut self, row: usize, value: &str) -> Answer {
        let mut setup = self.setup.take().map_or_else(|| setup_of(self.subject()?), Ok)?;
        setup.set(row, value).map_err(|cause| format!("That cannot be chosen: {cause}."))?;
        self.show_setup(setup);
        Ok(())
    }

    fn show_setup(&mut self, setup: Setup) {
        let rules = setup.rules();
        self.tell(Tell::Setup { title: rules.title.clone(), about: rules.about.clone(), rows: setup.rows() });
        self.subject.iter_mut().for_each(|subject| subject.choices = setup.choices().clone());
        self.setup = Some(setup);
    }

    fn start(&mut self, setup: &Setup) -> Answer {
        let opened = self.home.begin(self.subject()?.clone(), setup)?;
        self.sit_at(opened)
    }

    fn sit_at(&mut self, opened: Opened) -> Answer {
        let door = self.tables.open(opened)?;
        self.join(door, None);
        Ok(())
    }

    fn join(&mut self, door: Door, seats: Option<Vec<usize>>) {
        if self.door.as_ref().is_some_and(|present| present.id == door.id) {
            return;
        }
        self.leave(true);
        self.set_subject(Some(door.subject.clone()));
        self.seats.clone_from(&seats);
        self.enter(door, Role::Host(seats));
    }

    fn enter(&mut self, door: Door, role: Role) {
        (door.send)(Order(Deed::Join { screen: self.id, role, outbox: self.outbox.clone() }));
        self.door = Some(door);
    }

    fn leave(&mut self, for_good: bool) {
        self.seats = None;
        if let Some(door) = self.door.take() {
            (door.send)(Order(Deed::Leave { screen: self.id, for_good }));
        }
    }

    fn wish(&self, name: String, wish: Wish) -> Answer {
        let door = self.door.as_ref().ok_or("No game is under way.")?;
        (door.send)(Order(Deed::Ask { screen: self.id, name, wish }));
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.leave(false);
        self.set_subject(None);
    }
}

fn setup_of(subject: &Subject) -> Answer<Setup> {
    Setup::new(subject.program.clone(), subject.choices.clone()).ok_or_else(|| subject.why_unplayable())
}
