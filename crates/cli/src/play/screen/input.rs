//! What each key and each movement of the mouse does.

use std::io;

use houserules_view::{Scene, printable};
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use super::pointing::{Deed, Spot};
use super::{FullScreen, Screen};
use crate::play::session::completing;
use crate::play::signals;
use crate::play::table::Wait;

/// In characters.
const LONGEST_LINE: usize = 4000;
const PAGE_STEP: isize = 16;

impl Screen<'_> {
    /// True if the screen is out of date.
    pub(super) fn take(&mut self, event: Event, terminal: &mut FullScreen) -> io::Result<bool> {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return Ok(false),
            // Windows reports AltGr as Control with Alt.
            Event::Key(KeyEvent { code: KeyCode::Char(letter), modifiers: KeyModifiers::CONTROL, .. }) => {
                match letter {
                    'c' | 'd' => self.quit = true,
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
        if is_blank && self.steer(key) {
            return;
        }
        match key.code {
            KeyCode::F(1) => self.submit("/help"),
            KeyCode::Char('?') if is_blank => self.submit("/help"),
            KeyCode::PageUp => self.submit("/history"),
            KeyCode::Enter if is_blank => self.pick(self.default_spot()),
            KeyCode::Char(' ') if is_blank => self.pick(self.pointing.focus.or(self.default_spot())),
            KeyCode::Enter => {
                let line = std::mem::take(&mut self.typed);
                self.submit(&line);
            }
            KeyCode::Char(letter) => self.write(letter.encode_utf8(&mut [0; 4])),
            KeyCode::Backspace => _ = self.typed.pop(),
            KeyCode::Esc if is_blank => self.act(Deed::Cancel),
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

    /// True if the key was one for aiming a flick.
    fn steer(&mut self, key: KeyEvent) -> bool {
        let Some(aim) = &mut self.pointing.aim else { return false };
        let step = if key.modifiers.is_empty() { 5 } else { 1 };
        match key.code {
            KeyCode::Left => aim.turn(step),
            KeyCode::Right => aim.turn(-step),
            KeyCode::Char(',') => aim.turn(1),
            KeyCode::Char('.') => aim.turn(-1),
            KeyCode::Up => aim.strengthen(1),
            KeyCode::Down => aim.strengthen(-1),
            _ => return false,
        }
        true
    }

    fn complete(&mut self) {
        let all = self.session.completions()();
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
        match self.pointing.focus {
            Some(Spot::Button(_) | Spot::Die(_)) => self.pointing.focus,
            _ if self.pointing.prefers_buttons() || self.session.is_asking() => Some(Spot::Button(0)),
            focus => focus,
        }
    }

    fn pick(&mut self, spot: Option<Spot>) {
        let Some(spot) = spot else { return self.cycle(1) };
        let is_over = self.session.table.wait() == Wait::Nobody;
        // One Enter too many at the end of a run of throws must not close the result.
        if is_over && self.seen.1.elapsed() < super::PACE {
            return;
        }
        let spot = if self.pointing.aim.is_some() && matches!(spot, Spot::Cell(_)) { Spot::Button(0) } else { spot };
        self.notice = None;
        let deed = self.pointing.pick(self.session, spot);
        self.act(deed);
    }

    fn act(&mut self, deed: Deed) {
        match deed {
            Deed::Nothing => {}
            Deed::Play(action) => self.play_action(action),
            Deed::Type(line) => self.submit(&line),
            Deed::Refuse(text) => self.warn(text),
            Deed::EndLook => self.session.table.end_look(),
            Deed::Cancel => {
                self.notice = None;
                self.pending.clear();
                self.pointing.reset(&mut self.session.table);
            }
        }
    }

    /// Moves the cursor to the next or the previous spot that can be played.
    fn cycle(&mut self, step: isize) {
        let mut spots = self.drawn.spots.clone();
        spots.sort_by_key(|(area, spot)| (!matches!(spot, Spot::Cell(_)), area.y, area.x));
        if step < 0 {
            spots.reverse();
        }
        let after = spots.iter().position(|&(_, spot)| Some(spot) == self.default_spot()).map_or(0, |at| at + 1);
        let round = spots.iter().cycle().skip(after).take(spots.len());
        self.pointing.focus = round
            .map(|&(_, spot)| spot)
            .find(|&spot| self.pointing.is_live(self.session, spot))
            .or(self.pointing.focus);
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
            let is_open = matches!(spot, Spot::Cell(_)) && !self.pointing.prefers_buttons()
                || self.pointing.is_live(self.session, spot);
            (ahead > 0 && is_open).then_some((ahead + 4 * aside, spot))
        };
        let nearest = spots.iter().filter_map(cost).min_by_key(|&(cost, _)| cost);
        self.pointing.focus = nearest.map(|(_, spot)| spot).or(self.pointing.focus);
    }

    /// True if the screen is out of date.
    fn mouse(&mut self, mouse: MouseEvent) -> bool {
        let at = Position::new(mouse.column, mouse.row);
        let spot = self.drawn.spot_at(at);
        let is_aiming = self.pointing.aim.is_some() && !matches!(spot, Some(Spot::Button(_)));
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
                    self.pick(Some(Spot::Button(0)));
                }
            }
            MouseEventKind::Down(MouseButton::Left) if spot.is_some() => {
                self.pointing.focus = None;
                self.slide.clear();
                let revision = self.session.table.revision();
                self.pick(spot);
                self.pressed = spot.filter(|_| revision == self.session.table.revision());
            }
            MouseEventKind::Up(MouseButton::Left) => {
                let is_dragged = self.pressed.take().is_some_and(|pressed| Some(pressed) != spot);
                if is_dragged && self.pointing.is_carrying() && matches!(spot, Some(Spot::Cell(_))) {
                    self.pick(spot);
                }
            }
            MouseEventKind::Down(MouseButton::Right) => self.act(Deed::Cancel),
            _ => return false,
        }
        true
    }

    /// True if that changed the aim.
    fn aim_at(&mut self, at: Position) -> bool {
        let (Some(aim), Some(point)) = (&mut self.pointing.aim, self.drawn.point_at(at)) else { return false };
        let position = self.session.table.visible_in_full();
        let scene = Scene::new(self.session.table.rules(), &self.session.layout, &position, self.style);
        let Some((x, y)) = scene.disc_centre(aim.disc()) else { return false };
        let before = aim.made();
        aim.point((point.1 - y).atan2(point.0 - x).to_degrees().round() as i32);
        aim.made() != before
    }
}
