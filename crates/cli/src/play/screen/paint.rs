//! Putting the view's styled lines on ratatui's buffer.

use houserules_view::{Line, Paint, Style, wrap};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use super::Spot;

pub const FAINT: Paint = Paint::ink(245);
pub const WARNING: Paint = Paint::ink(203);
pub const BAR: Paint = Paint { ink: Some(231), ground: Some(238), bold: false };
pub const HIGHLIGHT: Paint = Paint { ink: Some(16), ground: Some(74), bold: true };
pub const RESULT: Paint = Paint { ink: Some(16), ground: Some(220), bold: true };

/// Lines one under another, with the spots among them.
#[derive(Default)]
pub struct Column {
    pub lines: Vec<Line>,
    pub(super) spots: Vec<(Rect, Spot)>,
}

pub fn rect(x: usize, y: usize, width: usize, height: usize) -> Rect {
    let short = |length: usize| u16::try_from(length).unwrap_or(u16::MAX).min(u16::MAX / 8);
    Rect::new(short(x), short(y), short(width), short(height))
}

impl Column {
    /// Notes a spot, counting from the line that comes next.
    pub(super) fn spot(&mut self, spot: Spot, x: usize, y: usize, width: usize, height: usize) {
        self.spots.push((rect(x, self.lines.len() + y, width, height), spot));
    }

    /// Adds another column below, with a blank line between them if `apart`.
    pub fn append(&mut self, other: Self, apart: bool) {
        if apart && !self.lines.is_empty() && !other.lines.is_empty() {
            self.lines.push(Line::default());
        }
        for (area, spot) in other.spots {
            self.spot(spot, area.x.into(), area.y.into(), area.width.into(), area.height.into());
        }
        self.lines.extend(other.lines);
    }

    /// Draws it, and gives the spots where they now lie on the screen.
    pub(super) fn show(self, buffer: &mut Buffer, area: Rect, style: Style) -> Vec<(Rect, Spot)> {
        show(buffer, area, &self.lines, style);
        let placed = |(spot_area, spot): (Rect, Spot)| {
            (Rect { x: area.x + spot_area.x, y: area.y + spot_area.y, ..spot_area }, spot)
        };
        self.spots.into_iter().map(placed).filter(|(placed, _)| placed.intersects(area)).collect()
    }
}

impl From<Vec<Line>> for Column {
    fn from(lines: Vec<Line>) -> Self {
        Self { lines, spots: Vec::new() }
    }
}

/// What does not fit in the area is cut off.
pub fn show(buffer: &mut Buffer, area: Rect, lines: &[Line], style: Style) {
    let area = area.intersection(buffer.area);
    for (line, y) in lines.iter().zip(area.top()..area.bottom()) {
        let mut x = area.x;
        for span in line.spans() {
            let colour = |index: Option<u8>| index.filter(|_| style.colour).map_or(Color::Reset, Color::Indexed);
            let weight = if span.paint.bold { Modifier::BOLD } else { Modifier::empty() };
            let look = ratatui::style::Style::new().fg(colour(span.paint.ink)).bg(colour(span.paint.ground));
            x = buffer.set_stringn(x, y, &span.text, (area.right() - x).into(), look.add_modifier(weight)).0;
        }
    }
}

/// Breaks each line of a text that is too long, and keeps its indent.
pub fn paragraphs(text: &str, width: usize, paint: Paint) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let (whole, indent) = (Line::new(line, paint), &line[..line.len() - line.trim_start_matches(' ').len()]);
        if whole.width() <= width {
            lines.push(whole);
        } else {
            let parts = wrap(line, width.saturating_sub(indent.len()));
            lines.extend(parts.iter().map(|part| Line::new(&format!("{indent}{part}"), paint)));
        }
    }
    lines
}

/// A strip across the screen, with one text at each end.
pub fn bar(left: &str, right: &str, width: usize) -> Line {
    let (left, right) =
        (Line::new(&format!(" {left}"), Paint { bold: true, ..BAR }), Line::new(&format!(" {right} "), BAR));
    let gap = " ".repeat(width.saturating_sub(left.width() + right.width()));
    left.with(&gap, BAR).then(right)
}

/// The line being typed with its end in sight, or else a faint aid. The number is the column of the cursor.
pub fn typing(typed: &str, aid: &str, width: usize) -> (Line, usize) {
    let mut starts = typed.char_indices().map(|(at, _)| &typed[at..]).skip(typed.chars().count().saturating_sub(width));
    let shown = starts.find(|rest| Line::plain(rest).width() + 3 <= width).unwrap_or("");
    let line = Line::new("> ", Paint::BOLD).with(shown, Paint::PLAIN);
    let cursor = line.width();
    (line.with(if typed.is_empty() { aid } else { "" }, FAINT), cursor)
}
