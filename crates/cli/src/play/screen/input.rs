//! What each key and each movement of the mouse does.

use std::io;
use std::time::{Duration, Instant};

use houserules_table::{self as table, Aimed, Request, Steer, Step, Wait, completing};
use houserules_view::printable;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use super::{FullScreen, Screen, Spot};
use crate::play::session::Leaving;
use crate::play::signals;

/// In characters.
const LONGEST_LINE: usize = 4000;
const PAGE_STEP: isize = 16;
/// Presses of Enter that follow each other so closely are one run.
const RUN: Duration = Duration::from_millis(700);

impl Screen<'_> {
    /// True if the screen is out of date.
    pub(super) fn take(&mut self, event: Event, terminal: &mut FullScreen) -> io::Result<bool> {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return Ok(false),
            // Windows reports AltGr as Control with Alt.
            Event::Key(KeyEvent { code: KeyCode::Char(letter), modifiers: KeyModifiers::CONTROL, .. }) => {
                match letter {
                    'c' | 'd' => self.leaving = Some(Leaving::Quit),
                    'u' => self.typed.clear(),
                    'w' => self.typed.truncate(self.typed.trim_end().rfind(' ').map_or(0, |space| space + 1)),
                    'h' => self.press(KeyCode::Backspace.into()),
                    'j' | 'm' => self.press(KeyCode::Enter.into()),
                    'l' => terminal.wipe()?,
                    'z' => signals::suspend().and_then(|()| terminal.wipe())?,
                    _ => {}
                }
            }
            Event::Key(key) => self.press(key),
            Event::Paste(text) => self.write(&text.trim().replace(['\r', '\n'], "; ")),
            Event::Mouse(mouse) => return Ok(self.mouse(mouse)),
            Event::Resize(..) => terminal.wipe()?,
            Event::FocusGained | Event::FocusLost => {}
        }
        Ok(true)
    }

    fn write(&mut self, text: &str) {
        let room = LONGEST_LINE.saturating_sub(self.typed.chars().count());
        self.typed.extend(printable(text).chars().take(room));
    }

    fn press(&mut self, key: KeyEvent) {
        if self.page.is_some() && self.turn_page(key.code) {
            return;
        }
        self.slide.clear();
        let is_blank = self.typed.is_empty();
        if is_blank && (self.steer(key) || self.browse(key)) {
            return;
        }
        match key.code {
            KeyCode::F(1) => self.submit("/help"),
            KeyCode::Char('?') if is_blank => self.submit("/help"),
            KeyCode::PageUp => self.submit("/history"),
            KeyCode::Enter if is_blank => self.confirm(self.default_spot()),
            KeyCode::Char(' ') if is_blank => self.confirm(self.focus.or(self.default_spot())),
            KeyCode::Enter => {
                let line = std::mem::take(&mut self.typed);
                self.submit(&line);
            }
            KeyCode::Char(letter) => self.write(letter.encode_utf8(&mut [0; 4])),
            KeyCode::Backspace if is_blank => self.ask(&Request::Retract),
            KeyCode::Backspace => _ = self.typed.pop(),
            KeyCode::Esc if is_blank => self.cancel(),
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Tab if !is_blank => self.complete(),
            KeyCode::Tab => self.cycle(1),
            KeyCode::BackTab => self.cycle(-1),
            KeyCode::Left => self.nudge(-1, 0),
            KeyCode::Right => self.nudge(1, 0),
            KeyCode::Up => self.nudge(0, -1),
            KeyCode::Down => self.nudge(0, 1),
            _ => {}
        }
    }

    /// False if the key has closed the page and still means something to the game.
    fn turn_page(&mut self, key: KeyCode) -> bool {
        let step = match key {
            KeyCode::Up => -1,
            KeyCode::Down => 1,
            KeyCode::PageUp => -PAGE_STEP,
            KeyCode::PageDown | KeyCode::Char(' ') => PAGE_STEP,
            KeyCode::Home => isize::MIN,
            KeyCode::End => isize::MAX,
            _ => {
                self.page = None;
                return !matches!(key, KeyCode::Char(_));
            }
        };
        self.page.iter_mut().for_each(|page| page.top = page.top.saturating_add_signed(step));
        true
    }

    fn aimed(&self) -> Option<&Aimed> {
        self.view.prompt.as_ref()?.aimed.as_ref()
    }

    /// True if the key was one for aiming a flick.
    fn steer(&mut self, key: KeyEvent) -> bool {
        let step = if key.modifiers.is_empty() { 5 } else { 1 };
        let steer = match key.code {
            _ if self.aimed().is_none() => return false,
            KeyCode::Left => Steer::By(step),
            KeyCode::Right => Steer::By(-step),
            KeyCode::Char(',') => Steer::By(1),
            KeyCode::Char('.') => Steer::By(-1),
            KeyCode::Up => Steer::Stronger,
            KeyCode::Down => Steer::Weaker,
            _ => return false,
        };
        self.ask(&Request::Steer(steer));
        true
    }

    /// True if the key was one for stepping through the game. The arrows are, when they have no piece to move.
    fn browse(&mut self, key: KeyEvent) -> bool {
        let is_idle = self.view.browsing.is_some() || self.view.wait == Wait::Nobody && self.focus_is_off_buttons();
        let step = match (key.code, is_idle || key.modifiers == KeyModifiers::SHIFT) {
            (KeyCode::Char('<' | '['), _) | (KeyCode::Left, true) => Step::Back,
            (KeyCode::Char('>' | ']'), _) | (KeyCode::Right, true) => Step::Forward,
            (KeyCode::Up, true) => Step::MarkBefore,
            (KeyCode::Down, true) => Step::MarkAfter,
            (KeyCode::Home, _) => Step::First,
            (KeyCode::End, _) => Step::Last,
            _ => return false,
        };
        self.ask(&Request::Browse(step));
        true
    }

    fn focus_is_off_buttons(&self) -> bool {
        !matches!(self.focus, Some(Spot::Button(_)))
    }

    fn complete(&mut self) {
        let all = self.session.table.completions(self.session.party)();
        let fitting: Vec<&str> = completing(&all, &self.typed).map(String::as_str).collect();
        let Some(first) = fitting.first() else { return };
        let agreed = first.char_indices().find(|&(at, sign)| {
            fitting.iter().any(|text| text.get(..at + sign.len_utf8()) != first.get(..at + sign.len_utf8()))
        });
        let common = &first[..agreed.map_or(first.len(), |(at, _)| at)];
        if common.len() >= self.typed.len() {
            self.typed = printable(common);
        }
        self.notice = None;
        if fitting.len() > 1 {
            let more = if fitting.len() > 12 { "  ..." } else { "" };
            self.say(format!("{}{more}", fitting[..fitting.len().min(12)].join("  ")));
        }
    }

    /// What Enter picks.
    pub(super) fn default_spot(&self) -> Option<Spot> {
        let offered = self.view.buttons.iter().position(|button| button.is_default);
        match (self.focus, offered) {
            (Some(Spot::Button(_) | Spot::Die(_)), _) => self.focus,
            _ if self.session.asks_to_overwrite() => Some(Spot::Button(0)),
            (_, Some(index)) => Some(Spot::Button(index)),
            (focus, None) => focus.filter(|_| self.points_at_board()),
        }
    }

    fn points_at_board(&self) -> bool {
        self.view.prompt.as_ref().is_some_and(|prompt| prompt.points_at_board)
    }

    /// With nothing to pick, the key only brings the cursor out.
    fn confirm(&mut self, spot: Option<Spot>) {
        // Enter too often at the end of a run of throws must not start another game.
        let is_run = std::mem::replace(&mut self.stirred, Instant::now()).elapsed() < RUN;
        match spot {
            Some(spot) => self.pick(spot),
            None if self.view.wait == Wait::Nobody && is_run => {}
            None if self.points_at_board() => self.cycle(1),
            None => self.focus = (!self.buttons().is_empty()).then_some(Spot::Button(0)),
        }
    }

    /// The same spot in the table's terms. A cell that is a share of a place is none, unless the move is made there.
    fn in_game(&self, spot: Spot) -> Option<table::Spot> {
        match spot {
            Spot::Cell(index) => {
                let cell = self.session.layout.cells().get(index)?;
                let grid = self.view.prompt.as_ref().and_then(|prompt| prompt.grid);
                let is_own =
                    cell.share.is_none_or(|share| grid.map_or(self.view.wait, Wait::Person) == Wait::Person(share));
                is_own.then_some(table::Spot::Place(cell.place))
            }
            Spot::Held(place, kind) => Some(table::Spot::Held(place, kind)),
            Spot::Card(card) => Some(table::Spot::Place(card)),
            Spot::Pile(index) => Some(table::Spot::Pile(index)),
            Spot::Die(index) => Some(table::Spot::Die(index)),
            Spot::Button(_) | Spot::Control(_) => None,
        }
    }

    fn pick(&mut self, spot: Spot) {
        let request = match spot {
            Spot::Cell(_) if self.aimed().is_some() => return self.pick(Spot::Button(0)),
            Spot::Button(index) => self.buttons().get(index).map(|&label| Request::Press(label.into())),
            Spot::Control(index) => Some(
                self.view.controls.get(index).map_or(Request::Typed("/help".into()), |it| Request::Press(it.clone())),
            ),
            _ => self.in_game(spot).map(Request::Point),
        };
        request.into_iter().for_each(|request| self.ask(&request));
    }

    fn cancel(&mut self) {
        self.pending.clear();
        self.focus.take_if(|spot| !matches!(spot, Spot::Cell(_)));
        self.ask(&Request::Cancel);
    }

    /// Whether a spot leads somewhere. The buttons of the title bar are left out, so that no run of keys resigns.
    fn is_live(&self, spot: Spot) -> bool {
        let mut live = self.view.prompt.iter().flat_map(|prompt| &prompt.live);
        matches!(spot, Spot::Button(_)) || self.in_game(spot).is_some_and(|spot| live.any(|other| *other == spot))
    }

    /// Moves the cursor to the next or the previous spot that can be played.
    fn cycle(&mut self, step: isize) {
        let mut spots = self.drawn.spots.clone();
        spots.sort_by_key(|(area, spot)| (!matches!(spot, Spot::Cell(_) | Spot::Card(_)), area.y, area.x));
        if step < 0 {
            spots.reverse();
        }
        let after = spots.iter().position(|&(_, spot)| Some(spot) == self.default_spot()).map_or(0, |at| at + 1);
        let round = spots.iter().cycle().skip(after).take(spots.len());
        self.focus = round.map(|&(_, spot)| spot).find(|&spot| self.is_live(spot)).or(self.focus);
    }

    /// Moves the cursor to the nearest spot in a direction, preferring one straight ahead.
    fn nudge(&mut self, right: i32, down: i32) {
        let spots = &self.drawn.spots;
        let Some(&(here, _)) = spots.iter().find(|&&(_, spot)| Some(spot) == self.default_spot()) else {
            return self.cycle(1);
        };
        // Twice the middle, with a line counted as two columns.
        let middle = |area: Rect| (i32::from(2 * area.x + area.width), 2 * i32::from(2 * area.y + area.height));
        let cost = |&(area, spot): &(Rect, Spot)| {
            let (x, y) = (middle(area).0 - middle(here).0, middle(area).1 - middle(here).1);
            let (ahead, aside) = (x * right + y * down, (x * down + y * right).abs());
            let is_open = matches!(spot, Spot::Cell(_)) && self.points_at_board() || self.is_live(spot);
            (ahead > 0 && is_open).then_some((ahead + 4 * aside, spot))
        };
        let nearest = spots.iter().filter_map(cost).min_by_key(|&(cost, _)| cost);
        self.focus = nearest.map(|(_, spot)| spot).or(self.focus);
    }

    /// True if the screen is out of date.
    fn mouse(&mut self, mouse: MouseEvent) -> bool {
        let at = Position::new(mouse.column, mouse.row);
        let spot = self.drawn.spot_at(at);
        let is_aiming = self.aimed().is_some() && !matches!(spot, Some(Spot::Button(_) | Spot::Control(_)));
        match mouse.kind {
            MouseEventKind::ScrollUp if self.page.is_some() => _ = self.turn_page(KeyCode::Up),
            MouseEventKind::ScrollDown if self.page.is_some() => _ = self.turn_page(KeyCode::Down),
            MouseEventKind::Down(_) if self.page.is_some() => self.page = None,
            MouseEventKind::ScrollUp => return self.steer(KeyCode::Up.into()),
            MouseEventKind::ScrollDown => return self.steer(KeyCode::Down.into()),
            MouseEventKind::Moved | MouseEventKind::Drag(_) => return self.aim_at(at),
            // A click flicks only along the line that already shows.
            MouseEventKind::Down(MouseButton::Left) if is_aiming => {
                if !self.aim_at(at) && spot.is_some() {
                    self.pick(Spot::Button(0));
                }
            }
            MouseEventKind::Down(MouseButton::Left) if spot.is_some() => {
                self.focus = None;
                self.slide.clear();
                let revision = self.session.table.revision();
                spot.into_iter().for_each(|spot| self.pick(spot));
                self.pressed = spot.filter(|_| revision == self.session.table.revision());
            }
            MouseEventKind::Up(MouseButton::Left) => {
                let is_dragged = self.pressed.take().is_some_and(|pressed| Some(pressed) != spot);
                let is_carrying = self.view.prompt.as_ref().is_some_and(|prompt| prompt.chosen.is_some());
                if let Some(spot @ Spot::Cell(_)) = spot.filter(|_| is_dragged && is_carrying) {
                    self.pick(spot);
                }
            }
            MouseEventKind::Down(MouseButton::Right) => self.cancel(),
            _ => return false,
        }
        true
    }

    /// True if that changed the aim.
    fn aim_at(&mut self, at: Position) -> bool {
        let (Some(before), Some(point)) = (self.aimed().cloned(), self.drawn.point_at(at)) else { return false };
        let position = self.view.board.to_position(self.session.table.rules());
        let Some((x, y)) = self.session.scene(&self.view, &position, self.style).disc_centre(before.disc) else {
            return false;
        };
        self.ask(&Request::Steer(Steer::To((point.1 - y).atan2(point.0 - x).to_degrees().round() as i16)));
        self.aimed() != Some(&before)
    }
}
