//! Stepping through one game.

use std::io::{self, IsTerminal, Write};

use houserules_engine::{Action, Position};
use houserules_rules::Rules;
use houserules_view::{Accent, Layout, Scene, Style};
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};

use super::played::{Mistake, Played};
use crate::failure::{Failure, Result};
use crate::output::{self, clean};

const KEYS: &str = "Right or Space: on   Left: back   PgUp, PgDn: ten   Home, End   q: quit";

/// The position after one turn, or at the start.
struct Frame {
    position: Position,
    actions: Vec<Action>,
    caption: String,
}

/// Lets the user page through the game. Without a terminal, the result is every page in order.
pub fn through(played: &mut Played, mistake: Option<&Mistake>) -> Result<String> {
    let (frames, rules) = (frames(played, mistake), played.table.game.rules());
    let layout = Layout::of(rules);
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        let pages: Vec<String> = frames.iter().map(|frame| frame.draw(rules, &layout, Style::default())).collect();
        return Ok(format!("{}\n\n{}", played.heading(), pages.join("\n")));
    }
    let style = Style { unicode: false, colour: output::is_colourful(&io::stdout()) };
    let (heading, last) = (played.heading(), frames.len() - 1);
    let page =
        |at: usize| format!("{heading}\n\n{}\nTurn {at} of {last}\n{KEYS}", frames[at].draw(rules, &layout, style));
    browse(last, page).map_err(|error| Failure::input(format!("cannot use the terminal: {error}")))?;
    Ok(played.in_brief() + "\n")
}

fn frames(played: &mut Played, mistake: Option<&Mistake>) -> Vec<Frame> {
    let (words, end) = (played.words(), mistake.map_or_else(|| played.outcome(), |mistake| mistake.cause.clone()));
    let (game, mut frames) = (played.table.game.as_mut(), Vec::new());
    let (mut actions, mut caption, mut words) = (Vec::new(), "the start".to_owned(), words.into_iter());
    played.replay.spell(game, |game, turn| {
        let next = format!("{}: {}", game.rules().players[game.mover().index()].name, words.next().unwrap_or_default());
        let (actions, caption) =
            (std::mem::replace(&mut actions, turn.to_vec()), std::mem::replace(&mut caption, next));
        frames.push(Frame { position: game.position(), actions, caption });
        String::new()
    });
    frames.push(Frame { position: game.position(), actions, caption: format!("{caption}\n{end}") });
    frames
}

impl Frame {
    fn draw(&self, rules: &Rules, layout: &Layout, style: Style) -> String {
        let mut scene = Scene::new(rules, layout, &self.position, style);
        for action in &self.actions {
            if let Action::Move(made) = action {
                scene.accents.extend([made.from(), made.to()].into_iter().flatten().map(|at| (at, Accent::LastMove)));
            }
        }
        format!("{}{}\n", scene.to_text(), clean(&self.caption))
    }
}

/// Gives the terminal back however browsing ends.
struct Screen;

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), cursor::Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn browse(last: usize, page: impl Fn(usize) -> String) -> io::Result<()> {
    let (_screen, mut out, mut at) = (Screen, io::stdout(), 0);
    terminal::enable_raw_mode()?;
    execute!(out, EnterAlternateScreen, cursor::Hide)?;
    loop {
        execute!(out, cursor::MoveTo(0, 0), Clear(ClearType::All))?;
        out.write_all(page(at).replace('\n', "\r\n").as_bytes())?;
        out.flush()?;
        let Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) = event::read()? else { continue };
        at = match code {
            KeyCode::Char('c' | 'd') if modifiers.contains(KeyModifiers::CONTROL) => return Ok(()),
            KeyCode::Char('q' | 'Q' | 'й') | KeyCode::Esc => return Ok(()),
            KeyCode::Right | KeyCode::Down | KeyCode::Enter | KeyCode::Char(' ' | 'l' | 'n') => at + 1,
            KeyCode::Left | KeyCode::Up | KeyCode::Backspace | KeyCode::Char('h' | 'p') => at.saturating_sub(1),
            KeyCode::PageDown => at + 10,
            KeyCode::PageUp => at.saturating_sub(10),
            KeyCode::Home => 0,
            KeyCode::End => last,
            _ => at,
        }
        .min(last);
    }
}
