//! The rulebook for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Item, Row, Rulebook, TABLE_HEADINGS};
use crate::{printable, wrap};

pub(super) const WIDTH: usize = 78;

impl Rulebook {
    pub fn to_text(&self) -> String {
        let title = printable(&self.rules.title);
        let mut lines = vec![title.clone(), "=".repeat(title.width().min(WIDTH))];
        lines.extend(self.introduction().iter().flat_map(|line| wrap(line, WIDTH)));
        for section in &self.sections {
            lines.extend([String::new(), section.heading.to_owned(), "-".repeat(section.heading.len())]);
            for item in &section.items {
                lines.extend(bullet(item, "* "));
                lines.extend(item.details.iter().flat_map(|detail| bullet(detail, "    - ")));
                lines.extend(table(&item.table));
            }
            if section.shows_setup {
                lines.push(String::new());
                lines.extend(self.drawn_setup().lines().map(|line| format!("  {line}").trim_end().to_owned()));
            }
        }
        lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
        lines.join("\n").trim_end().to_owned() + "\n"
    }
}

fn bullet(item: &Item, start: &str) -> Vec<String> {
    let flag = item.flag.map(|flag| format!("[{flag}] ")).unwrap_or_default();
    let term = item.term.as_ref().map(|term| format!("{term}: ")).unwrap_or_default();
    let lines = wrap(&format!("{flag}{term}{}", item.text), WIDTH - start.len());
    let indent = |(index, line)| format!("{:width$}{line}", if index == 0 { start } else { "" }, width = start.len());
    lines.into_iter().enumerate().map(indent).collect()
}

fn table(rows: &[Row]) -> Vec<String> {
    const INDENT: &str = "    ";
    let what = |row: &Row| row.flag.map(|flag| format!("[{flag}] ")).unwrap_or_default() + &printable(&row.what);
    let Some(left) = rows.iter().map(|row| what(row).width().clamp(TABLE_HEADINGS[0].len(), WIDTH / 2)).max() else {
        return Vec::new();
    };
    let right = WIDTH - INDENT.len() - left - 2;
    let mut cells = vec![TABLE_HEADINGS.map(str::to_owned), ["-".repeat(left), "-".repeat(TABLE_HEADINGS[1].len())]];
    cells.extend(rows.iter().map(|row| [what(row), row.points.clone()]));
    let mut lines = vec![String::new()];
    for [what, points] in cells {
        let (what, points) = (wrap(&what, left), wrap(&points, right));
        for line in 0..what.len().max(points.len()) {
            let [what, points] = [&what, &points].map(|cell| cell.get(line).map_or("", String::as_str));
            let gap = " ".repeat(left.saturating_sub(what.width()) + 2);
            lines.push(format!("{INDENT}{what}{gap}{points}").trim_end().to_owned());
        }
    }
    lines.push(String::new());
    lines
}
