//! A table with the screens around it. A screen is sent only what the table gives for its party.

mod company;
mod news;
mod thinking;

use std::time::Duration;

use houserules_analysis::{describe_fault, new_game};
use houserules_check::Program;
use houserules_table::{Event, Notice, Party, Request, Service, Table};
use houserules_view::Rulebook;

pub(crate) use company::Role;
pub use thinking::Thought;

use crate::protocol::Tell;
use crate::subject::stem;
use crate::{Keeper, Link, Listing, Opened, Outbox};
use company::Company;
use thinking::{Outcome, Thinking};

/// Of one typed line.
const MOST_PARTS: usize = 16;
/// How often rules that ask for the time are told it.
const TICK: Duration = Duration::from_secs(5);

/// What a screen or a thought has for a sitting.
pub struct Order(pub(crate) Deed);

pub(crate) enum Deed {
    Join {
        screen: u64,
        role: Role,
        outbox: Outbox,
    },
    /// `for_good` if the user has gone elsewhere, and has not merely lost the connection.
    Leave {
        screen: u64,
        for_good: bool,
    },
    Ask {
        screen: u64,
        name: String,
        wish: Wish,
    },
    Found(Outcome),
    Close {
        farewell: Option<String>,
    },
}

pub(crate) enum Wish {
    Request(Request),
    Flip,
    Rulebook,
    Sit(Vec<usize>),
    Adopt(Program),
    Record,
}

impl Order {
    /// Closes the table. Without a farewell its screens may come back, should it open again.
    pub fn close(farewell: Option<String>) -> Self {
        Self(Deed::Close { farewell })
    }

    /// Whether it takes a screen from the table, or all of them.
    pub fn is_parting(&self) -> bool {
        matches!(self.0, Deed::Leave { .. } | Deed::Close { .. })
    }

    /// For an order that has come after its table closed.
    pub fn turn_back(self) {
        if let Deed::Join { outbox, .. } = self.0 {
            outbox(Tell::Goodbye { text: "This table has just been closed. Reload to go on.".into() });
        }
    }
}

pub struct Sitting {
    table: Table,
    keeper: Box<dyn Keeper>,
    kept_revision: Option<u64>,
    remark: Option<String>,
    company: Company,
    thinking: Thinking,
    /// The table's own time, which stands still while nobody is there, and the host's when that was last moved on.
    time: Duration,
    now: Duration,
    has_begun: bool,
    asks_the_time: bool,
    is_closed: bool,
}

impl Sitting {
    pub fn new(Opened { table, keeper, remark, .. }: Opened, links: Vec<Link>) -> Self {
        Self {
            asks_the_time: table.view(Party::default()).elapsed.is_some(),
            table,
            keeper,
            kept_revision: None,
            remark,
            company: Company::new(links),
            thinking: Thinking::default(),
            time: Duration::ZERO,
            now: Duration::ZERO,
            has_begun: false,
            is_closed: false,
        }
    }

    /// Nothing is saved or sent until [`advance`](Self::advance). `now` counts from any moment.
    pub fn take(&mut self, Order(deed): Order, now: Duration) {
        self.pass_time(now);
        match deed {
            Deed::Join { screen, role, outbox } => {
                let remark = self.remark.take_if(|_| matches!(role, Role::Host(_)));
                remark.into_iter().for_each(|text| outbox(Tell::Remark { text }));
                self.company.join(screen, role, outbox, &self.table);
            }
            Deed::Leave { screen, for_good } => {
                self.company.leave(screen);
                // The clocks have run since the latest move.
                self.kept_revision.take_if(|_| self.company.is_empty());
                let is_awaited = self.company.has_links() && self.table.ending().is_none();
                self.is_closed |= for_good && self.company.is_empty() && !is_awaited;
            }
            Deed::Ask { screen, name, wish } => {
                if let Err(text) = self.grant(screen, wish) {
                    self.company.tell(screen, Tell::Refused { to: name, text });
                }
            }
            Deed::Found(outcome) => self.thinking.hold(outcome),
            Deed::Close { farewell } => {
                farewell.into_iter().for_each(|text| self.company.tell_all(&Tell::Goodbye { text }));
                self.is_closed = true;
            }
        }
        self.has_begun |= self.company.is_complete(&self.table);
    }

    /// Does what is due, saves the game, and then tells the screens. The result is what has to be thought out.
    pub fn advance(&mut self, now: Duration) -> Vec<Thought> {
        self.pass_time(now);
        let notices = self.table.tick(self.time);
        self.hear(notices);
        while !self.company.is_empty()
            && let Some(finding) = self.thinking.next_finding(&mut self.table, now)
        {
            let notices = self.table.deliver(finding, self.time);
            self.hear(notices);
        }
        if self.kept_revision.replace(self.table.revision()) != Some(self.table.revision()) {
            let fault = self.table.fault().map(|fault| describe_fault(self.table.rules(), fault).message);
            let fault = fault.map(|message| format!("The rules have broken down: {message}."));
            let trouble = self.keeper.keep(&self.table, &self.company.secrets());
            trouble.into_iter().chain(fault).for_each(|text| self.company.tell_hosts(&Tell::Remark { text }));
        }
        let slide = news::send(&self.table, &mut self.company, &self.thinking, self.has_begun);
        self.thinking.hand_out(now, slide)
    }

    /// When to advance again, if no order comes before.
    pub fn wake(&self) -> Option<Duration> {
        let timers = [self.table.time_to_flag(), self.asks_the_time.then_some(TICK)];
        let timers = timers.into_iter().flatten().filter(|_| self.has_begun).map(|left| self.now.saturating_add(left));
        timers.chain(self.thinking.due()).min().filter(|_| !self.company.is_empty())
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn is_deserted(&self) -> bool {
        self.company.is_empty()
    }

    /// But for its id.
    pub fn listing(&self) -> Listing {
        let seats: Vec<_> = self.table.terms().seats.iter().map(ToString::to_string).collect();
        let state = self.table.ending().map_or_else(|| "under way".into(), |_| "over".to_owned());
        Listing {
            id: String::new(),
            title: self.table.rules().title.clone(),
            about: format!("The game of {} is {state}.", seats.join(", ")),
            place: self.keeper.place(),
        }
    }

    /// The links that are of use now, each with the name of its side.
    pub fn links(&self) -> Vec<(String, String)> {
        self.company.invitations(&self.table, &[]).into_iter().map(|it| (it.name, it.link)).collect()
    }

    /// Saves for the last time.
    pub fn close(mut self) {
        self.keeper.close(&self.table);
    }

    fn pass_time(&mut self, now: Duration) {
        if self.has_begun && !self.company.is_empty() {
            self.time += now.saturating_sub(self.now);
        }
        self.now = self.now.max(now);
    }

    fn grant(&mut self, screen: u64, wish: Wish) -> Result<(), String> {
        let rules = self.table.rules();
        let is_guarded = rules.has_secrets() || self.company.has_links();
        let Some(attendee) = self.company.get(screen) else { return Ok(()) };
        let is_host = attendee.is_host();
        match wish {
            Wish::Flip => attendee.flip(),
            Wish::Rulebook => self.company.tell(screen, rulebook(rules)),
            Wish::Request(request) => return self.ask(screen, request),
            _ if !is_host => return Err(crate::screen::ONLY_THE_HOST.into()),
            Wish::Sit(seats) => self.company.sit(screen, seats, &self.table)?,
            Wish::Adopt(_) if self.table.ending().is_some() => return Err("This game is over.".into()),
            Wish::Adopt(_) if self.table.everybody() == Party::default() => {
                return Err("Nobody here could agree to new rules. Begin a new game with them.".into());
            }
            Wish::Adopt(program) => {
                let edited = self.table.under(&program, |rules| Some(new_game(rules)));
                self.table
                    .offer_rules(edited.map_err(|cause| format!("The new rules do not fit this game: {cause}."))?);
            }
            // A saved game holds every secret, and the seed that all later chance follows from.
            Wish::Record if self.table.ending().is_none() && is_guarded => {
                return Err("This game can be downloaded once it is over. It is saved after every move.".into());
            }
            Wish::Record => {
                let name = format!("{}.ron", stem(&rules.sources[0].name));
                let mut saved = self.table.to_saved();
                // The deals and throws of a rematch follow from it.
                saved.seed.take_if(|_| is_guarded);
                self.company.tell(screen, Tell::File { name, text: saved.to_ron() });
            }
        }
        Ok(())
    }

    fn ask(&mut self, screen: u64, request: Request) -> Result<(), String> {
        let party = self.company.voice(screen, &self.table).ok_or("This link only lets you watch.")?;
        let requests = match request {
            Request::Typed(line) => Request::split(&line).into_iter().take(MOST_PARTS).map(Request::Typed).collect(),
            other => vec![other],
        };
        for request in requests {
            let revision = self.table.revision();
            let mut notices = self.table.ask(party, &request, self.time);
            let is_refused = notices.iter().any(|notice| matches!(notice.event, Event::Refused(_)));
            notices.retain(|notice| !self.serve(screen, notice));
            self.hear(notices);
            self.thinking.collect(&mut self.table, party);
            self.has_begun |= self.table.revision() != revision;
            if is_refused {
                break;
            }
        }
        self.company.get(screen).into_iter().for_each(|attendee| attendee.is_stale = true);
        Ok(())
    }

    /// Carries out a command that is the client's business. False for any other notice.
    fn serve(&mut self, screen: u64, notice: &Notice) -> bool {
        let (Event::Wanted(service), Some(attendee)) = (&notice.event, self.company.get(screen)) else { return false };
        let say = |text: &str| (attendee.outbox)(Tell::Remark { text: text.into() });
        match service {
            Service::Flip => attendee.flip(),
            // No page names a file, not even the host's.
            Service::Save(_) => say("The game is saved after every move."),
            Service::Games | Service::Quit if attendee.is_host() => attendee.heard.push(notice.clone()),
            Service::Games | Service::Quit => say("To leave, close this page. Its link leads back to your seat."),
            Service::Redraw => {}
        }
        true
    }

    fn hear(&mut self, notices: Vec<Notice>) {
        for notice in notices {
            if matches!(notice.event, Event::Began(_)) {
                self.keeper.begin_anew();
                self.company.move_on();
            }
            self.company.pass_on(&notice, &self.table);
        }
    }
}

pub(crate) fn rulebook(rules: &std::sync::Arc<houserules_rules::Rules>) -> Tell {
    Tell::Rulebook { title: rules.title.clone(), html: Rulebook::of(rules).to_fragment() }
}
