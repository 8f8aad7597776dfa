//! Standard output and standard error. Text passes through [`clean`] unless its function says `styled`.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

pub use houserules_analysis::counted;
use serde::Serialize;

use crate::failure::{Failure, Result};

/// Prints a result, and a line end.
pub fn say(text: impl Display) -> Result {
    say_styled(&(clean(&text.to_string()) + "\n"))
}

/// Prints text as it is. What it holds of a user's text must be clean already.
pub fn say_styled(text: &str) -> Result {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::input(format!("cannot write the output: {error}")),
    })
}

/// Prints a value as one line of JSON.
pub fn json(value: &impl Serialize) -> Result {
    say(json_text(value)?)
}

/// A value as one line of JSON that is safe to print.
pub fn json_text(value: &impl Serialize) -> Result<String> {
    let mut escaped = String::new();
    for letter in serde_json::to_string(value).map_err(Failure::input)?.chars() {
        if steers_terminal(letter) {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    Ok(escaped)
}

/// Prints a line on standard error.
pub fn note(text: impl Display) {
    note_styled(&(clean(&text.to_string()) + "\n"));
}

pub fn note_styled(text: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether colour and progress bars may be used on this stream.
pub fn is_colourful(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && !is_dumb_terminal()
}

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// The text with `�` in place of anything that could steer a terminal. Line ends and tabs stay.
pub fn clean(text: &str) -> String {
    text.chars().map(|letter| if steers_terminal(letter) { char::REPLACEMENT_CHARACTER } else { letter }).collect()
}

fn steers_terminal(letter: char) -> bool {
    let reorders_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders_text || letter.is_control() && !matches!(letter, '\n' | '\t')
}

/// Rows in aligned columns. Those whose index is in `right` are aligned to the right.
pub fn table(rows: &[Vec<String>], right: &[usize]) -> String {
    let width = |cell: &String| unicode_width::UnicodeWidthStr::width(cell.as_str());
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(widest).collect();
    let pad = |(column, cell): (usize, &String)| {
        let gap = " ".repeat(widths[column] - width(cell));
        if right.contains(&column) { gap + cell } else { format!("{cell}{gap}") }
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Moves with `; ` between them, as `--after` takes them, on indented lines that fit a terminal.
pub fn wrap(moves: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for text in moves {
        match lines.last_mut() {
            Some(line) if line.chars().count() + text.chars().count() < 77 => *line += &format!("; {text}"),
            _ => lines.push(format!("  {text}")),
        }
    }
    lines.join(";\n")
}
