//! The full-screen game.

mod aim;
mod draw;
mod input;
mod move_list;
mod paint;
mod picker;
mod pointing;

use std::collections::VecDeque;
use std::io::{self, Stdout};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use houserules_engine::{Action, Next, Position};
use houserules_view::Style;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event;

pub use picker::choose;

use super::session::{Reply, Session};
use super::table::{Errand, Flicks, Wait};
use super::{command, signals};
use crate::failure::{Failure, Result};
use crate::output;
use draw::Drawn;
use pointing::{Pointing, Spot};

/// A computer leaves each position on the screen for at least this long.
const PACE: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(30);
const IDLE: Duration = Duration::from_millis(250);

const KEYS: &str = "\
Type a move or a command and press Enter. Tab completes it. Or point:
  mouse          click a piece and then its target, or drag it
  arrows, Tab    move the cursor; Tab visits only what can be played
  Enter, Space   pick what the cursor is on
  Esc            put the piece back, or close this page (Ctrl-C quits)
";

struct Screen<'a> {
    session: &'a mut Session,
    style: Style,
    /// The line being typed.
    typed: String,
    /// A legal move, to show how they are typed.
    example: Option<String>,
    /// Moves that were typed before their turn.
    pending: VecDeque<String>,
    notice: Option<Notice>,
    page: Option<Page>,
    pointing: Pointing,
    thinking: Option<Thinking>,
    /// The frames of a flick that are still to be shown.
    slide: VecDeque<Position>,
    /// The revision of the table that all this is about, and when it arose.
    seen: (u64, Instant),
    /// The first entry of the log that came after the latest input.
    fresh: usize,
    drawn: Drawn,
    /// Where the button of the mouse went down, until it comes up.
    pressed: Option<Spot>,
    quit: bool,
}

struct Notice {
    text: String,
    is_warning: bool,
}

/// Text that covers the board until it is closed.
struct Page {
    text: String,
    /// The first line that shows.
    top: usize,
}

struct Thinking {
    found: Receiver<Vec<Action>>,
    is_hint: bool,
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

/// Plays until the players leave, and then prints the result.
pub fn run(session: &mut Session, style: Style) -> Result {
    let mut screen = Screen {
        style,
        typed: String::new(),
        example: None,
        pending: VecDeque::new(),
        notice: None,
        page: None,
        pointing: Pointing::default(),
        thinking: None,
        slide: VecDeque::new(),
        seen: (u64::MAX, Instant::now()),
        fresh: session.table.log().len().saturating_sub(1),
        drawn: Drawn::default(),
        pressed: None,
        quit: false,
        session,
    };
    FullScreen::enter().and_then(|mut terminal| screen.play(&mut terminal)).map_err(lost_terminal)?;
    session.table.ending().map_or(Ok(()), output::say)
}

impl Screen<'_> {
    fn play(&mut self, terminal: &mut FullScreen) -> io::Result<()> {
        let mut is_stale = true;
        while !self.quit && self.session.table.game().fault().is_none() {
            is_stale |= self.advance()?;
            if self.sets_out() {
                continue;
            }
            if is_stale {
                terminal.0.draw(|frame| self.draw(frame))?;
            }
            is_stale = self.slide.pop_front().is_some() || self.session.elapsed().is_some();
            let is_busy = self.thinking.is_some() || !self.slide.is_empty() || !self.pending.is_empty();
            let patience = if is_busy || is_stale && self.session.elapsed().is_none() { FRAME } else { IDLE };
            if event::poll(patience)? {
                is_stale |= self.take(event::read()?, terminal)?;
            }
        }
        Ok(())
    }

    /// Whether chance is still setting out the pieces, which is not worth watching.
    fn sets_out(&self) -> bool {
        let game = self.session.table.game();
        game.in_opening() && matches!((self.session.table.wait(), game.next()), (Wait::Computer(_), Next::Draw(_)))
    }

    /// Does what needs no input. True if the screen is out of date.
    fn advance(&mut self) -> io::Result<bool> {
        let mut changed = self.catch_up();
        if !self.slide.is_empty() {
            return Ok(true);
        }
        match (self.session.table.wait(), &self.thinking) {
            (Wait::Computer(_), None) if self.is_instant() => {
                let found = self.session.table.errand()();
                self.session.table.play_found(&found);
            }
            (Wait::Computer(_), None) => self.think(self.session.table.errand(), false),
            (Wait::Computer(_), Some(_)) if self.seen.1.elapsed() < PACE || self.page.is_some() => {}
            (_, Some(thinking)) => match (thinking.found.try_recv(), thinking.is_hint) {
                (Ok(found), is_hint) => {
                    self.conclude(&found, is_hint);
                    changed = true;
                }
                (Err(TryRecvError::Empty), _) => {}
                (Err(TryRecvError::Disconnected), _) => {
                    return Err(io::Error::other("the computer has stopped thinking"));
                }
            },
            (_, None) => {
                if let Some(line) = self.pending.pop_front() {
                    self.obey(&line);
                    changed = true;
                }
            }
        }
        Ok(self.catch_up() || changed)
    }

    /// Whether the next action belongs with the one before, so that there is no pause between them.
    fn is_instant(&self) -> bool {
        let table = &self.session.table;
        let follows_choice = table.log().last().is_some_and(|entry| !entry.closed);
        self.sets_out() || follows_choice && matches!(table.game().next(), Next::Throw(..))
    }

    /// Saves the game and forgets what was about an earlier position. True if there was anything to do.
    fn catch_up(&mut self) -> bool {
        if let Some(text) = self.session.upkeep() {
            self.warn(text);
        }
        let table = &mut self.session.table;
        if self.seen.0 == table.revision() {
            return false;
        }
        (self.seen, self.thinking) = ((table.revision(), Instant::now()), None);
        self.pointing.reset(table);
        self.example = self.session.example();
        true
    }

    fn think(&mut self, errand: Errand, is_hint: bool) {
        let (sender, found) = mpsc::channel();
        // Nobody listens any more if the position has changed meanwhile.
        let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(move || _ = sender.send(errand()));
        match thread {
            Ok(_) => self.thinking = Some(Thinking { found, is_hint }),
            Err(error) => self.warn(format!("The computer cannot think: {error}.")),
        }
    }

    fn conclude(&mut self, found: &[Action], is_hint: bool) {
        self.thinking = None;
        if is_hint {
            let text = self.session.table.word_hint(found);
            self.say(text);
            self.pointing.suggest(found);
        } else {
            self.animated(|session| session.table.play_found(found));
        }
    }

    /// Changes the game, and lines up the frames of the flick that this made, if any.
    fn animated<T>(&mut self, change: impl FnOnce(&mut Session) -> T) -> T {
        let table = &mut self.session.table;
        let before = table.rules().board.disc_shift.map(|_| (table.visible_in_full(), table.log().len()));
        let result = change(self.session);
        let (rules, log) = (self.session.table.rules(), self.session.table.log());
        if let Some((before, entries)) = before
            && let Some([entry]) = log.get(entries..)
            && let [Action::Move(made)] = entry.actions[..]
        {
            let frames = Flicks::of(rules, entry.player, &made).and_then(|flicks| flicks.frames(rules, &made, &before));
            self.slide = frames.unwrap_or_default().into();
            self.seen.1 = Instant::now();
        }
        result
    }

    /// Takes a line that was typed or clicked. Moves wait for their turn; commands do not.
    fn submit(&mut self, line: &str) {
        self.notice = None;
        let is_early = matches!(self.session.table.wait(), Wait::Computer(_)) && !self.session.is_asking();
        let mut parts = VecDeque::from(Session::split(line));
        let is_command = command::parse(self.session.table.rules(), &parts[0]).is_some();
        if is_command || !is_early && self.pending.is_empty() {
            let first = parts.pop_front().unwrap_or_default();
            self.pending = parts;
            self.obey(&first);
        } else if self.session.table.people().next().is_some() {
            self.pending.extend(parts.into_iter().filter(|part| !part.is_empty()));
        }
    }

    fn obey(&mut self, line: &str) {
        self.start_news();
        match self.animated(|session| session.answer(line)) {
            Reply::Done | Reply::Board => {}
            Reply::Said(text) => self.say(text),
            Reply::Page(text) => self.page = Some(Page { text, top: 0 }),
            Reply::Refused(text) => {
                self.pending.clear();
                self.pointing.hold(&mut self.session.table);
                self.warn(text);
            }
            Reply::Piece(place, text) => {
                self.pointing.choose(&mut self.session.table, place, None);
                self.say(text);
            }
            Reply::Hint(errand) => {
                self.say("Thinking of a hint.".into());
                self.think(errand, true);
            }
            Reply::Help => self.page = Some(Page { text: format!("{KEYS}\n{}", command::help()), top: 0 }),
            Reply::Sheet => self.page = Some(Page { text: self.session.sheet(usize::MAX), top: 0 }),
            Reply::Quit => self.quit = true,
        }
    }

    fn play_action(&mut self, action: Action) {
        self.start_news();
        self.animated(|session| session.table.play(&[action]));
    }

    fn start_news(&mut self) {
        self.fresh = self.session.table.log().iter().filter(|entry| entry.closed).count();
    }

    fn say(&mut self, text: String) {
        self.notice = Some(Notice { text, is_warning: false });
    }

    fn warn(&mut self, text: String) {
        self.notice = Some(Notice { text, is_warning: true });
    }
}
