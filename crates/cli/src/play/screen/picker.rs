//! The searchable list of games.

use std::io;

use houserules_analysis::counted;
use houserules_view::{Line, Paint, Style, printable};
use ratatui::Frame;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};

use super::paint::{self, FAINT, HIGHLIGHT, paragraphs, rect};
use super::{FullScreen, lost_terminal};
use crate::failure::Result;
use crate::play::catalogue::{Offer, Pick, search};

/// Under the list: a blank line, two about the game, and the line being typed.
const FOOT: usize = 4;

struct Picker<'a> {
    found: Vec<&'a Offer>,
    query: String,
    selected: usize,
    /// The first offer that shows, and how many do.
    top: usize,
    rows: usize,
}

/// `None` if the player leaves.
pub fn choose(offers: &[Offer], style: Style) -> Result<Option<Pick>> {
    FullScreen::enter().and_then(|mut terminal| pick(&mut terminal, offers, style)).map_err(lost_terminal)
}

fn pick(terminal: &mut FullScreen, offers: &[Offer], style: Style) -> io::Result<Option<Pick>> {
    let mut picker = Picker { found: search(offers, ""), query: String::new(), selected: 0, top: 0, rows: 1 };
    loop {
        terminal.0.draw(|frame| picker.draw(frame, style))?;
        let (query, page) = (picker.query.clone(), picker.rows as isize);
        match event::read()? {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                    (KeyCode::Char('c' | 'd'), true) => return Ok(None),
                    (KeyCode::Esc, _) if query.is_empty() => return Ok(None),
                    (KeyCode::Esc, _) | (KeyCode::Char('u'), true) => picker.query.clear(),
                    (KeyCode::Enter, _) | (KeyCode::Char('j'), true) if !picker.found.is_empty() => {
                        return Ok(picker.pick());
                    }
                    (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = picker.query.pop(),
                    (KeyCode::Char(letter), false) => picker.query.push(letter),
                    (KeyCode::Up | KeyCode::BackTab, _) => picker.step(-1),
                    (KeyCode::Down | KeyCode::Tab, _) => picker.step(1),
                    (KeyCode::PageUp, _) => picker.step(-page),
                    (KeyCode::PageDown, _) => picker.step(page),
                    _ => {}
                }
            }
            Event::Paste(text) => picker.query += &printable(&text),
            Event::Mouse(mouse) => {
                match (mouse.kind, usize::from(mouse.row).checked_sub(1).filter(|&row| row < picker.rows)) {
                    (MouseEventKind::ScrollUp, _) => picker.step(-1),
                    (MouseEventKind::ScrollDown, _) => picker.step(1),
                    (MouseEventKind::Down(MouseButton::Left), Some(row)) if picker.top + row < picker.found.len() => {
                        let before = std::mem::replace(&mut picker.selected, picker.top + row);
                        if before == picker.selected {
                            return Ok(picker.pick());
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        if picker.query != query {
            (picker.found, picker.selected) = (search(offers, &picker.query), 0);
        }
    }
}

impl Picker<'_> {
    fn pick(&self) -> Option<Pick> {
        self.found.get(self.selected).map(|offer| offer.pick.clone())
    }

    fn step(&mut self, step: isize) {
        self.selected = self.selected.saturating_add_signed(step).min(self.found.len().saturating_sub(1));
    }

    fn draw(&mut self, frame: &mut Frame, style: Style) {
        let (width, height) = (usize::from(frame.area().width), usize::from(frame.area().height));
        self.rows = height.saturating_sub(1 + FOOT).max(1);
        self.top = self.top.clamp((self.selected + 1).saturating_sub(self.rows), self.selected);
        let row = |(index, offer): (usize, &&Offer)| {
            let is_selected = index == self.selected;
            let name = Line::plain(if is_selected { "> " } else { "  " }).with(&offer.id, Paint::PLAIN).padded(29);
            let line =
                name.with(" ", Paint::PLAIN).with(&offer.group, FAINT).padded(42).with(&offer.title, Paint::PLAIN);
            if is_selected {
                Line::new(&line.to_text(false), HIGHLIGHT).with(&" ".repeat(width), HIGHLIGHT)
            } else {
                line
            }
        };
        let games = self.found.iter().filter(|offer| matches!(offer.pick, Pick::New(_))).count();
        let mut lines = vec![paint::bar("houserules", &counted(games, "game"), width)];
        lines.extend(self.found.iter().enumerate().skip(self.top).take(self.rows).map(row));
        lines.resize(self.rows + 2, Line::default());
        lines.extend(match self.found.get(self.selected) {
            Some(offer) if offer.other_names.is_empty() || !style.unicode => {
                paragraphs(&offer.about, width, Paint::BOLD)
            }
            Some(offer) => {
                paragraphs(&format!("{} ({})", offer.about, offer.other_names.join(", ")), width, Paint::BOLD)
            }
            None => vec![Line::plain("No game has those words.")],
        });
        lines.resize(height.saturating_sub(1), Line::default());
        let (typing, cursor) =
            paint::typing(&self.query, "type to search; arrows choose, Enter opens, Esc leaves", width);
        frame.set_cursor_position(rect(cursor, lines.len(), 0, 0));
        lines.push(typing);
        paint::show(frame.buffer_mut(), rect(0, 0, width, height), &lines, style);
    }
}
