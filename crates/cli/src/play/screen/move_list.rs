//! The list of moves beside the board.

use houserules_rules::Rules;
use houserules_table::{Listed, View};
use houserules_view::{Line, Paint, wrap};

use super::paint::FAINT;

/// The latest turns up to the position that shows, in so many lines at most.
pub fn lines(rules: &Rules, view: &View, width: usize, height: usize) -> Vec<Line> {
    let turns = &view.turns[..view.browsing.as_ref().map_or(view.turns.len(), |browsing| browsing.at)];
    let is_duel = rules.players.len() == 2 && !rules.has_chance() && rules.cards.is_empty();
    let mut lines =
        if is_duel { in_pairs(turns, width) } else { by_name(&turns[turns.len().saturating_sub(height)..], width) };
    lines.split_off(lines.len().saturating_sub(height))
}

/// Lines that start with a heading, under which the rest is indented.
fn hanging(heading: &str, text: &str, width: usize) -> Vec<Line> {
    let indent = Line::plain(heading).width();
    let line = |(index, part): (usize, String)| {
        Line::new(&if index == 0 { heading.to_owned() } else { " ".repeat(indent) }, FAINT).with(&part, Paint::PLAIN)
    };
    wrap(text, width.saturating_sub(indent)).into_iter().enumerate().map(line).collect()
}

fn by_name(turns: &[Listed], width: usize) -> Vec<Line> {
    let runs = turns.chunk_by(|one, next| one == next && one.short == "?");
    runs.flat_map(|alike| hanging(&format!("{} ", alike[0].player), &alike[0].short.repeat(alike.len()), width))
        .collect()
}

/// Numbered, with the second player's turn beside the first's where both fit.
fn in_pairs(turns: &[Listed], width: usize) -> Vec<Line> {
    let second_column = 5 + (width.saturating_sub(5) / 2).min(12);
    let (mut lines, mut number, mut is_open) = (Vec::<Line>::new(), 0, false);
    for turn in turns {
        let (text, opens) = (&turn.short, turn.player == turns[0].player);
        let fits = |line: &mut Line| line.width() < second_column && second_column + Line::plain(text).width() <= width;
        if opens {
            number += 1;
            lines.extend(hanging(&format!("{number:>3}. "), text, width));
        } else if let Some(line) = lines.pop_if(|line| is_open && fits(line)) {
            lines.push(line.padded(second_column).with(text, Paint::PLAIN));
        } else {
            lines.extend(hanging("  ... ", text, width));
        }
        is_open = opens;
    }
    lines
}
