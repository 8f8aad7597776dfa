//! The screen on which a game is set up.

use std::io;

use houserules_table::Setup;
use houserules_view::{Line, Paint, Style, printable};
use ratatui::Frame;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};

use super::paint::{self, BAR, FAINT, HIGHLIGHT, WARNING, paragraphs, rect};
use super::{FullScreen, lost_terminal};
use crate::failure::Result;
use crate::play::session::Leaving;

/// The lines above the rows: the title bar, and the button that starts the game between two blank ones.
const HEAD: usize = 4;
/// Under the rows: a blank line, three about the row, and the line being typed.
const FOOT: usize = 5;
/// The column of the arrow that turns a value back.
const VALUES: usize = 24;
const LONGEST_VALUE: usize = 40;

struct Form<'a> {
    setup: &'a mut Setup,
    selected: usize,
    typed: String,
    trouble: Option<String>,
    /// The first row that shows, and how many do.
    top: usize,
    room: usize,
}

/// `None` once the players want to start, or else where they go instead.
pub fn set_up(setup: &mut Setup, style: Style) -> Result<Option<Leaving>> {
    let mut form = Form { setup, selected: 0, typed: String::new(), trouble: None, top: 0, room: 1 };
    FullScreen::enter().and_then(|mut terminal| form.fill_in(&mut terminal, style)).map_err(lost_terminal)
}

impl Form<'_> {
    fn fill_in(&mut self, terminal: &mut FullScreen, style: Style) -> io::Result<Option<Leaving>> {
        loop {
            terminal.0.draw(|frame| self.draw(frame, style))?;
            match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => {
                    self.trouble = None;
                    match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                        (KeyCode::Char('c' | 'd'), true) => return Ok(Some(Leaving::Quit)),
                        (KeyCode::Esc, _) if self.typed.is_empty() => return Ok(Some(Leaving::ToList)),
                        (KeyCode::Esc, _) | (KeyCode::Char('u'), true) => self.typed.clear(),
                        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) if self.typed.is_empty() => return Ok(None),
                        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => self.step(0),
                        (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = self.typed.pop(),
                        (KeyCode::Left, _) => self.turn(false),
                        (KeyCode::Right | KeyCode::Char(' '), _) => self.turn(true),
                        (KeyCode::Char(letter), false) if self.typed.len() < LONGEST_VALUE => self.typed.push(letter),
                        (KeyCode::Up | KeyCode::BackTab, _) => self.step(-1),
                        (KeyCode::Down | KeyCode::Tab, _) => self.step(1),
                        _ => {}
                    }
                }
                Event::Paste(text) => self.typed = printable(&text).chars().take(LONGEST_VALUE).collect(),
                Event::Mouse(mouse) => {
                    let (column, line) = (usize::from(mouse.column), usize::from(mouse.row));
                    let row = line.checked_sub(HEAD).filter(|&row| row < self.room).map(|row| row + self.top);
                    match (mouse.kind, row.filter(|&row| row < self.setup.rows().len())) {
                        (MouseEventKind::ScrollUp, _) => self.step(-1),
                        (MouseEventKind::ScrollDown, _) => self.step(1),
                        (MouseEventKind::Down(MouseButton::Left), _) if line == HEAD - 2 => return Ok(None),
                        (MouseEventKind::Down(MouseButton::Left), Some(row)) => {
                            self.selected = row;
                            if column >= VALUES - 1 {
                                self.turn(column > VALUES + 1);
                            }
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn turn(&mut self, is_forward: bool) {
        self.typed.clear();
        self.setup.turn(self.selected, is_forward);
    }

    /// Takes what has been typed, and goes to another row unless that is refused.
    fn step(&mut self, step: isize) {
        let typed = std::mem::take(&mut self.typed);
        match (!typed.is_empty()).then(|| self.setup.set(self.selected, &typed)) {
            Some(Err(cause)) => self.trouble = Some(format!("That cannot be: {cause}.")),
            _ => self.selected = self.selected.saturating_add_signed(step),
        }
    }

    fn draw(&mut self, frame: &mut Frame, style: Style) {
        let (width, height) = (usize::from(frame.area().width), usize::from(frame.area().height));
        let (rows, rules) = (self.setup.rows(), self.setup.rules());
        self.selected = self.selected.min(rows.len() - 1);
        self.room = height.saturating_sub(HEAD + FOOT).clamp(1, rows.len());
        self.top =
            self.top.clamp((self.selected + 1).saturating_sub(self.room), self.selected).min(rows.len() - self.room);
        let start = if style.colour { Line::new(" start ", BAR) } else { Line::new("[start]", Paint::BOLD) };
        let start = Line::plain("  ").then(start).with("  ", Paint::PLAIN).with(&rules.about, FAINT);
        let more = if self.top + self.room < rows.len() { "  more below" } else { "" };
        let mut lines = vec![paint::bar(&rules.title, "setup", width), Line::default(), start, Line::default()];
        for (index, row) in rows.iter().enumerate().skip(self.top).take(self.room) {
            let is_selected = index == self.selected;
            let label =
                Line::plain(if is_selected { "> " } else { "  " }).with(&row.label, Paint::PLAIN).padded(VALUES);
            let value = Line::new(&format!(" {} ", row.value), if is_selected { HIGHLIGHT } else { Paint::BOLD });
            lines.push(label.with("<", FAINT).then(value).with(">", FAINT));
        }
        lines.push(Line::new(more, FAINT));
        lines.extend(match &self.trouble {
            Some(trouble) => paragraphs(trouble, width, WARNING),
            None => paragraphs(&rows[self.selected].about, width, Paint::PLAIN),
        });
        lines.resize(height.saturating_sub(1), Line::default());
        let aid = "arrows choose and change, or type a value; Enter starts, Esc goes back";
        let (typing, cursor) = paint::typing(&self.typed, aid, width);
        frame.set_cursor_position(rect(cursor, lines.len(), 0, 0));
        lines.push(typing);
        paint::show(frame.buffer_mut(), rect(0, 0, width, height), &lines, style);
    }
}
