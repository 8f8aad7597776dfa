//! The rulebook for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Item, Rulebook};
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
            }
            if section.shows_setup {
                lines.push(String::new());
                lines.extend(self.drawn_setup().lines().map(|line| format!("  {line}").trim_end().to_owned()));
            }
        }
        lines.join("\n") + "\n"
    }
}

fn bullet(item: &Item, start: &str) -> Vec<String> {
    let flag = item.flag.map(|flag| format!("[{flag}] ")).unwrap_or_default();
    let term = item.term.as_ref().map(|term| format!("{term}: ")).unwrap_or_default();
    let lines = wrap(&format!("{flag}{term}{}", item.text), WIDTH - start.len());
    let indent = |(index, line)| format!("{:width$}{line}", if index == 0 { start } else { "" }, width = start.len());
    lines.into_iter().enumerate().map(indent).collect()
}
