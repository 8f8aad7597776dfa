//! The rulebook as Markdown.

use super::{Item, Row, Rulebook, TABLE_HEADINGS};
use crate::printable;

impl Rulebook {
    pub fn to_markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", escape(&self.rules.title))];
        blocks.extend(self.introduction().iter().map(|line| escape(line)));
        for section in &self.sections {
            blocks.push(format!("## {}", section.heading));
            let with_details = |item: &Item| {
                item.details.iter().fold(bullet(item), |lines, detail| format!("{lines}\n  {}", bullet(detail)))
                    + &table(&item.table)
            };
            blocks.push(section.items.iter().map(with_details).collect::<Vec<_>>().join("\n").trim_end().to_owned());
            if section.shows_setup {
                let board = self.drawn_setup();
                // No symbol on the board can close a fence that is longer than all its backticks together.
                let fence = "`".repeat(3 + board.matches('`').count());
                blocks.push(format!("{fence}text\n{board}{fence}"));
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}

fn bullet(item: &Item) -> String {
    let flag = item.flag.map(|flag| format!("**[{flag}]** ")).unwrap_or_default();
    let term = item.term.as_ref().map(|term| format!("*{}*: ", escape(term))).unwrap_or_default();
    format!("- {flag}{term}{}", escape(&item.text))
}

fn table(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let flag = row.flag.map(|flag| format!("**[{flag}]** ")).unwrap_or_default();
        format!("  | {flag}{} | {} |\n", escape(&row.what), escape(&row.points))
    };
    let [what, points] = TABLE_HEADINGS;
    let lines: String = rows.iter().map(line).collect();
    if lines.is_empty() { lines } else { format!("\n\n  | {what} | {points} |\n  | --- | --- |\n{lines}") }
}

/// The text with nothing in it that Markdown would act on.
fn escape(text: &str) -> String {
    let text = printable(text.trim());
    let after_number = text.len() - text.trim_start_matches(|sign: char| sign.is_ascii_digit()).len();
    let mut escaped = String::new();
    for (index, sign) in text.char_indices() {
        let starts_block = index == 0 && "-+=".contains(sign) || index == after_number && ".)".contains(sign);
        match sign {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ if starts_block || r"\`*_[]#|~$".contains(sign) => escaped.extend(['\\', sign]),
            _ => escaped.push(sign),
        }
    }
    escaped
}
