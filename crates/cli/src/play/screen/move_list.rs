//! The list of moves beside the board.

use houserules_view::{Line, Paint, wrap};

use super::paint::FAINT;
use crate::play::table::{Entry, Table};

/// The latest turns, in so many lines at most.
pub fn lines(table: &Table, width: usize, height: usize) -> Vec<Line> {
    let turns: Vec<&[Entry]> = table.turns().collect();
    let is_duel = table.rules().players.len() == 2 && !table.rules().has_chance();
    let mut lines = if is_duel {
        in_pairs(&turns, width)
    } else {
        by_name(table, &turns[turns.len().saturating_sub(height)..], width)
    };
    lines.split_off(lines.len().saturating_sub(height))
}

fn text(turn: &[Entry]) -> String {
    let gain: i32 = turn.iter().filter_map(|entry| entry.gains.get(turn[0].player.index())).sum();
    let words: Vec<String> =
        turn.iter().map(|entry| entry.short.clone()).chain((gain != 0).then(|| format!("{gain:+}"))).collect();
    words.join(" ")
}

/// Lines that start with a heading, under which the rest is indented.
fn hanging(heading: &str, text: &str, width: usize) -> Vec<Line> {
    let indent = Line::plain(heading).width();
    let line = |(index, part): (usize, String)| {
        Line::new(&if index == 0 { heading.to_owned() } else { " ".repeat(indent) }, FAINT).with(&part, Paint::PLAIN)
    };
    wrap(text, width.saturating_sub(indent)).into_iter().enumerate().map(line).collect()
}

fn by_name(table: &Table, turns: &[&[Entry]], width: usize) -> Vec<Line> {
    turns.iter().flat_map(|turn| hanging(&format!("{} ", table.name(turn[0].player)), &text(turn), width)).collect()
}

/// Numbered, with the second player's turn beside the first's where both fit.
fn in_pairs(turns: &[&[Entry]], width: usize) -> Vec<Line> {
    let second_column = 5 + (width.saturating_sub(5) / 2).min(12);
    let (mut lines, mut number, mut is_open) = (Vec::<Line>::new(), 0, false);
    for turn in turns {
        let (text, opens) = (text(turn), turn[0].player == turns[0][0].player);
        let fits =
            |line: &mut Line| line.width() < second_column && second_column + Line::plain(&text).width() <= width;
        if opens {
            number += 1;
            lines.extend(hanging(&format!("{number:>3}. "), &text, width));
        } else if let Some(line) = lines.pop_if(|line| is_open && fits(line)) {
            lines.push(line.padded(second_column).with(&text, Paint::PLAIN));
        } else {
            lines.extend(hanging("  ... ", &text, width));
        }
        is_open = opens;
    }
    lines
}
