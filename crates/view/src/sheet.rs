//! The score sheet.

use serde::{Deserialize, Serialize};

use crate::{Line, Paint, Style, palette, printable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub names: Vec<String>,
    /// For each round, what each player scored in it. `None` until they have had their turn.
    pub rounds: Vec<Vec<Option<Scored>>>,
    pub totals: Vec<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scored {
    pub points: i32,
    /// What they were scored for. It may be empty.
    pub reason: String,
}

impl Sheet {
    /// The latest `rounds` between a heading and the totals, which take four more lines. Reasons show if they fit.
    pub fn lines(&self, width: usize, rounds: usize, style: Style) -> Vec<Line> {
        let with_reasons = self.table(rounds, style, true);
        if with_reasons.iter().all(|line| line.width() <= width) {
            with_reasons
        } else {
            self.table(rounds, style, false)
        }
    }

    fn table(&self, rounds: usize, style: Style, with_reasons: bool) -> Vec<Line> {
        let cell = |scored: &Option<Scored>| match scored {
            Some(Scored { points: 0, reason }) if reason.is_empty() => ("-".to_owned(), String::new()),
            Some(Scored { points, reason }) => {
                (points.to_string(), if with_reasons { reason.clone() } else { String::new() })
            }
            None => Default::default(),
        };
        let bare = |text: String| (printable(&text), String::new());
        let played = self.rounds.iter().zip(1..).skip(self.rounds.len().saturating_sub(rounds));
        let mut rows: Vec<(String, Vec<(String, String)>)> =
            vec![("round".into(), self.names.iter().cloned().map(bare).collect())];
        rows.extend(played.map(|(round, number)| (format!("{number}"), round.iter().map(cell).collect())));
        rows.push(("total".into(), self.totals.iter().map(i32::to_string).map(bare).collect()));

        let (faint, width) = (Paint::ink(palette::MARGIN), |text: &String| Line::plain(text).width());
        let mut lines: Vec<Line> = rows.iter().map(|(heading, _)| Line::new(&format!("{heading:>5}"), faint)).collect();
        for seat in 0..self.names.len() {
            let start = lines.iter().map(Line::width).max().unwrap_or(0) + 1;
            let end = start + rows.iter().map(|(_, cells)| width(&cells[seat].0)).fold(4, usize::max);
            for (index, (line, (_, cells))) in lines.iter_mut().zip(&rows).enumerate() {
                let (points, reason) = &cells[seat];
                let paint = if index == 0 || index + 1 == rows.len() { Paint::BOLD } else { Paint::PLAIN };
                let reason = if reason.is_empty() { String::new() } else { format!(" {reason}") };
                *line = std::mem::take(line).padded(end - width(points)).with(points, paint).with(&reason, faint);
            }
        }
        let rule = if style.unicode { "─" } else { "-" }.repeat(lines.iter().map(Line::width).max().unwrap_or(0));
        lines.insert(lines.len() - 1, Line::new(&rule, faint));
        if lines.len() > 3 {
            lines.insert(1, Line::new(&rule, faint));
        }
        lines
    }
}
