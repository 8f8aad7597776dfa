//! The full-screen game.

mod draw;
mod input;
mod move_list;
mod news;
mod paint;
mod picker;
mod setup;

use std::collections::VecDeque;
use std::io::{self, Stdout};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use houserules_rules::{KindId, PlaceId};
use houserules_table::{Board, Deed, Errand, Event, Finding, Purpose, Reply, Request, Service, Told, View, Wait};
use houserules_view::Style;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event;

pub use picker::choose;
pub use setup::set_up;

use super::session::{Heard, Leaving, Session};
use super::signals;
use crate::failure::{Failure, Result};
use crate::output;
use draw::Drawn;

const FRAME: Duration = Duration::from_millis(30);
const IDLE: Duration = Duration::from_millis(100);

const KEYS: &str = "\
Type a move or a command and press Enter. Tab completes it. Or point:
  mouse          click a card, or a piece and then its target, or drag it
  arrows, Tab    move the cursor; Tab visits only what can be played
  Enter, Space   pick what the cursor is on
  Esc            put the piece back, or close this page (Ctrl-C quits)
  Backspace      take back a step of the turn that is under way
  <  >           step back and forward through the game; Home and End go all the way
";

/// Something on the screen that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spot {
    /// By its index in the layout.
    Cell(usize),
    /// Pieces of one kind in an area beside the board.
    Held(PlaceId, KindId),
    /// By its first copy.
    Card(PlaceId),
    /// The backs of the cards in a pile, by its index.
    Pile(usize),
    Die(usize),
    /// By its index in the view.
    Button(usize),
    Control(usize),
}

struct Screen<'a> {
    session: &'a mut Session,
    view: View,
    style: Style,
    /// The line being typed.
    typed: String,
    /// Moves that were typed before their turn.
    pending: VecDeque<String>,
    /// What has been played since the latest input.
    news: Vec<Told>,
    notice: Option<Notice>,
    page: Option<Page>,
    /// Where the cursor is.
    focus: Option<Spot>,
    jobs: Vec<Job>,
    /// The frames of a flick that are still to be shown.
    slide: VecDeque<Board>,
    /// When the game last changed, or Enter was last pressed in vain.
    stirred: Instant,
    drawn: Drawn,
    /// Where the button of the mouse went down, until it comes up.
    pressed: Option<Spot>,
    is_stale: bool,
    leaving: Option<Leaving>,
}

struct Notice {
    text: String,
    is_warning: bool,
    /// The sentence of the rule behind it, for when there is room.
    rule: Option<String>,
}

/// Text that covers the board until it is closed.
struct Page {
    text: String,
    /// The first line that shows.
    top: usize,
}

/// An errand that is under way.
struct Job {
    purpose: Purpose,
    found: Receiver<Finding>,
    due: Instant,
}

/// Holds the terminal, and gives it back when dropped.
struct FullScreen(Terminal<CrosstermBackend<Stdout>>);

impl FullScreen {
    fn enter() -> io::Result<Self> {
        let screen = Self(Terminal::new(CrosstermBackend::new(io::stdout()))?);
        signals::enter_full_screen().map(|()| screen)
    }

    /// Forgets what the terminal shows, so that the next frame is drawn whole.
    fn wipe(&mut self) -> io::Result<()> {
        let size = self.0.size()?;
        self.0.resize(size.into())
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        signals::leave_full_screen();
    }
}

fn lost_terminal(error: io::Error) -> Failure {
    Failure::input(format!("the full screen has failed: {error}"))
}

/// Plays until the players leave, and then prints the result. The remark is shown at first.
pub fn run(session: &mut Session, style: Style, remark: Option<String>) -> Result<Leaving> {
    let view = session.view();
    let mut screen = Screen {
        news: view.latest.iter().filter(|(_, is_open)| !is_open).map(|(told, _)| told.clone()).collect(),
        view,
        style,
        typed: String::new(),
        pending: VecDeque::new(),
        notice: remark.map(|text| Notice { text, is_warning: false, rule: None }),
        page: None,
        focus: None,
        jobs: Vec::new(),
        slide: VecDeque::new(),
        stirred: Instant::now(),
        drawn: Drawn::default(),
        pressed: None,
        is_stale: true,
        leaving: None,
        session,
    };
    FullScreen::enter().and_then(|mut terminal| screen.play(&mut terminal)).map_err(lost_terminal)?;
    let view = screen.session.view();
    view.ending.iter().try_for_each(output::say)?;
    view.tally_line().filter(|_| view.tally.is_some_and(|tally| tally.games > 1)).map_or(Ok(()), output::say)?;
    Ok(screen.leaving.unwrap_or(Leaving::Quit))
}

impl Screen<'_> {
    fn play(&mut self, terminal: &mut FullScreen) -> io::Result<()> {
        while self.leaving.is_none() && self.session.table.fault().is_none() {
            self.advance()?;
            if std::mem::take(&mut self.is_stale) {
                terminal.0.draw(|frame| self.draw(frame))?;
            }
            self.is_stale = self.slide.pop_front().is_some();
            let is_busy = self.is_stale || !self.jobs.is_empty() || !self.pending.is_empty();
            if self.leaving.is_none() && event::poll(if is_busy { FRAME } else { IDLE })? {
                self.is_stale |= self.take(event::read()?, terminal)?;
            }
        }
        Ok(())
    }

    /// Does what needs no input.
    fn advance(&mut self) -> io::Result<()> {
        let heard = self.session.tick();
        let is_timed = self.session.table.time_to_flag().is_some() || self.view.elapsed.is_some();
        if is_timed || !heard.is_empty() {
            self.hear(heard);
        }
        if !self.slide.is_empty() {
            return Ok(());
        }
        // A computer does not move behind a page, or while the players look back, unless it is on the clock.
        let is_held = (self.page.is_some() || self.view.browsing.is_some()) && !is_timed;
        for job in std::mem::take(&mut self.jobs) {
            let waits =
                Instant::now() < job.due || is_held && matches!(job.purpose, Purpose::Move | Purpose::Formality);
            match if waits { Err(TryRecvError::Empty) } else { job.found.try_recv() } {
                Ok(finding) => {
                    self.notice.take_if(|_| matches!(job.purpose, Purpose::Hint | Purpose::Review));
                    let heard = self.session.deliver(finding);
                    self.hear(heard);
                }
                Err(TryRecvError::Empty) => self.jobs.push(job),
                Err(TryRecvError::Disconnected) => return Err(io::Error::other("the computer has stopped thinking")),
            }
        }
        if self.jobs.is_empty()
            && !matches!(self.view.wait, Wait::Computer(_))
            && let Some(line) = self.pending.pop_front()
        {
            self.ask(&Request::Typed(line));
        }
        while let Some(errand) = self.session.table.errand() {
            self.start(errand)?;
        }
        Ok(())
    }

    fn start(&mut self, errand: Errand) -> io::Result<()> {
        let (purpose, pause, began) = (errand.purpose, errand.pause, self.session.began);
        match purpose {
            Purpose::Formality if pause.is_zero() => {
                let heard = self.session.deliver(errand.run(&|| began.elapsed()));
                self.hear(heard);
                return Ok(());
            }
            Purpose::Hint => self.say("Thinking of a hint.".into()),
            Purpose::Review => self.say("Reviewing the moves.".into()),
            Purpose::Move | Purpose::Formality => {}
        }
        let (sender, found) = mpsc::channel();
        // Nobody listens any more if the players have left meanwhile.
        std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn(move || _ = sender.send(errand.run(&|| began.elapsed())))?;
        self.jobs.push(Job { purpose, found, due: Instant::now() + pause + FRAME * self.slide.len() as u32 });
        Ok(())
    }

    /// Takes a line that was typed. Moves wait for their turn; commands do not.
    fn submit(&mut self, line: &str) {
        let mut parts = VecDeque::from(Request::split(line));
        let is_early = matches!(self.view.wait, Wait::Computer(_)) || !self.pending.is_empty();
        let is_timeless = self.session.table.takes_at_any_time(self.session.party, &parts[0]);
        if is_timeless || self.session.asks_to_overwrite() || !is_early {
            let first = parts.pop_front().unwrap_or_default();
            self.pending = parts;
            self.ask(&Request::Typed(first));
        } else if self.view.controls.iter().any(|control| control == "resign") {
            self.pending.extend(parts.into_iter().filter(|part| !part.is_empty()));
        }
    }

    fn ask(&mut self, request: &Request) {
        self.notice = None;
        let (revision, heard) = (self.view.revision, self.session.ask(request));
        if self.session.table.revision() != revision {
            self.news.clear();
        }
        self.hear(heard);
    }

    /// Takes in what has happened, and looks at the table afresh.
    fn hear(&mut self, heard: Vec<Heard>) {
        for heard in heard {
            match heard {
                Heard::Said(text) => self.say(text),
                Heard::Refused(text) | Heard::Trouble(text) => self.warn(text),
                Heard::Table(notice) => self.heed(notice.event, notice.text),
            }
        }
        let view = self.session.view();
        if view.cover.is_some() && self.view.cover.is_none() {
            self.pending.clear();
            self.typed.clear();
            self.news = view.latest.iter().map(|(told, _)| told.clone()).collect();
            (self.notice, self.page, self.focus) = (None, None, None);
        }
        if view.revision != self.view.revision {
            self.stirred = Instant::now();
            self.focus.take_if(|spot| !matches!(spot, Spot::Cell(_)));
        }
        self.focus.take_if(|spot| matches!(spot, Spot::Button(_)) && view.buttons != self.view.buttons);
        (self.view, self.is_stale) = (view, true);
    }

    fn heed(&mut self, event: Event, text: String) {
        match event {
            Event::Played(told) => {
                // What the game begins with is both the latest thing and news.
                self.news.retain(|known| known.deed != Deed::Begins || told.deed != Deed::Begins);
                self.news.push(told);
                self.slide = self.session.table.slide().into();
            }
            Event::Refused(refusal) => {
                self.pending.clear();
                let (text, rule) = refusal.in_brief();
                self.notice = Some(Notice { text, is_warning: true, rule: rule.map(Into::into) });
            }
            Event::Reply(Reply::Help(_)) => self.page = Some(Page { text: format!("{KEYS}\n{text}"), top: 0 }),
            Event::Reply(Reply::Review(lapses)) if !lapses.is_empty() => {
                let text = format!("{text}\n\nAs you step through the game, Up and Down go from one mark to the next.");
                self.page = Some(Page { text, top: 0 });
            }
            Event::Reply(reply) if reply.is_page() => self.page = Some(Page { text, top: 0 }),
            // The view shows these.
            Event::Reply(Reply::Browsed(_)) | Event::Asked(_) | Event::Ended(_) => self.notice = None,
            Event::Reply(_) | Event::Began(_) => self.say(text),
            Event::Wanted(Service::Quit) => self.leaving = Some(Leaving::Quit),
            Event::Wanted(Service::Games) => self.leaving = Some(Leaving::ToList),
            Event::Wanted(_) => {}
            Event::HandedOver { missed, .. } => self.news = missed,
        }
    }

    fn say(&mut self, text: String) {
        (self.notice, self.is_stale) = (Some(Notice { text, is_warning: false, rule: None }), true);
    }

    fn warn(&mut self, text: String) {
        (self.notice, self.is_stale) = (Some(Notice { text, is_warning: true, rule: None }), true);
    }

    /// The labels of the buttons that show.
    fn buttons(&self) -> Vec<&str> {
        if self.session.asks_to_overwrite() {
            return vec!["no", "yes"];
        }
        self.view.buttons.iter().map(|button| button.label.as_str()).collect()
    }
}
