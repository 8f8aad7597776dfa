//! What has been learned of a game, as text. `docs/bots.md` describes the format.

use std::fmt::{self, Write};

use houserules_rules::Rules;

use crate::hashed::mix;
use crate::judge::{HIDDEN, Learned, Model, Network, Row};

const HEADING: &str = "houserules weights";
/// It changes whenever a feature changes its meaning or its derived weight.
const FORMAT: u32 = 1;
/// A network's weights are written as so many parts of 1.
const PARTS: f32 = 128.0;
const LARGEST: i32 = 30_000;
const MOST_NUMBERS: usize = 1 << 22;

/// Changes to the derived weights, table by table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lessons {
    /// Of the user's files that they were learned from.
    fingerprint: u32,
    aims: u32,
    tables: Vec<Stored>,
    /// Empty without a network.
    output: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq)]
struct Stored {
    name: String,
    signature: u32,
    changes: Vec<i32>,
    rows: Vec<i32>,
}

impl Stored {
    /// As that of a counter is which only the opening uses.
    fn is_blank(&self) -> bool {
        self.changes.iter().chain(&self.rows).all(|&number| number == 0)
    }
}

/// Why a text cannot be read as weights.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it is not a file of weights")]
    Foreign,
    #[error("it was written by another release of houserules, in format {0}")]
    Format(u32),
    #[error("line {0} is damaged")]
    Line(usize),
    #[error("it is cut short")]
    Short,
    #[error("it has been changed since it was written")]
    Changed,
}

fn hash_of<'t>(words: impl Iterator<Item = &'t str>) -> u32 {
    words.flat_map(|word| word.bytes().chain([b' '])).fold(0, |hash, byte| mix(hash, byte.into())) as u32
}

/// Spacing and whole lines of comment are left out. So are the built-in files, which change between releases.
fn fingerprint(rules: &Rules) -> u32 {
    let lines = rules.sources.iter().filter(|source| !source.built_in).flat_map(|source| source.text.lines());
    hash_of(lines.filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace))
}

impl Lessons {
    /// # Errors
    /// Unless the text is just as it was written, but for its spacing.
    pub fn read(text: &str) -> Result<Self, Damage> {
        let heading = text.lines().next().and_then(|line| line.strip_prefix(HEADING)?.trim().parse().ok());
        match heading.ok_or(Damage::Foreign)? {
            FORMAT => {}
            other => return Err(Damage::Format(other)),
        }
        let (body, check) = text.rsplit_once("\ncheck ").ok_or(Damage::Short)?;
        let (mut lessons, mut room) = (Self::default(), MOST_NUMBERS);
        for (line, number) in body.lines().zip(1..).skip(1) {
            lessons.read_line(line, &mut room).ok_or(Damage::Line(number))?;
        }
        let is_whole = u32::from_str_radix(check.trim(), 16) == Ok(hash_of(body.split_whitespace()));
        if is_whole { Ok(lessons) } else { Err(Damage::Changed) }
    }

    fn read_line(&mut self, line: &str, room: &mut usize) -> Option<()> {
        let mut words = line.split_whitespace();
        let hex = |word: Option<&str>| u32::from_str_radix(word?, 16).ok();
        match words.next() {
            None => {}
            Some("rules") => self.fingerprint = hex(words.next())?,
            Some("aims") => self.aims = hex(words.next())?,
            Some("output") => self.output = numbers(words, room).filter(|output| output.len() == HIDDEN)?,
            Some("table") => {
                let (name, signature) = (words.next()?.to_owned(), hex(words.next())?);
                self.tables.push(Stored { name, signature, changes: numbers(words, room)?, rows: Vec::new() });
            }
            Some("rows") => {
                let table = self.tables.last_mut()?;
                table.rows = numbers(words, room).filter(|rows| rows.len() == HIDDEN * table.changes.len())?;
            }
            Some(_) => return None,
        }
        Some(())
    }

    /// False if the user's files have changed since these were learned from them.
    pub fn are_fresh_for(&self, rules: &Rules) -> bool {
        self.fingerprint == fingerprint(rules)
    }

    /// Whether a bot has any use for them in this game.
    pub fn suit(&self, rules: &Rules) -> bool {
        self.fitted_to(&Model::new(rules)).is_some()
    }

    pub(super) fn of(rules: &Rules, model: &Model, learned: &Learned) -> Self {
        let whole = |weight: f32| ((weight * PARTS).round() as i32).clamp(-LARGEST, LARGEST);
        let tables = model.tables.all.iter().filter(|table| !table.features.is_empty()).map(|table| {
            let rows = learned.network.iter().flat_map(|it| &it.rows[2 * table.features.start..2 * table.features.end]);
            let changes = learned.changes[table.features.clone()].iter().flatten();
            Stored {
                name: table.name.clone(),
                signature: table.signature,
                changes: changes.map(|&change| change.clamp(-LARGEST, LARGEST)).collect(),
                rows: rows.flatten().map(|weight| whole(weight * table.span as f32)).collect(),
            }
        });
        let output = learned.network.iter().flat_map(|network| network.output.map(whole)).collect();
        Self { fingerprint: fingerprint(rules), aims: model.aims, tables: tables.collect(), output }
    }

    /// The tables that mean the same in this game. `None` if it has given up an aim that they served.
    pub(super) fn fitted_to(&self, model: &Model) -> Option<Learned> {
        let features = model.tables.derived.len();
        let (mut changes, mut is_used) = (vec![[0; 2]; features], vec![false; self.tables.len()]);
        let mut rows: Vec<Row> = vec![[0.0; HIDDEN]; if self.output.is_empty() { 0 } else { 2 * features }];
        for table in &model.tables.all {
            let fits = |&index: &usize| {
                let stored = &self.tables[index];
                (&stored.name, stored.signature, stored.changes.len())
                    == (&table.name, table.signature, 2 * table.features.len())
            };
            // Sides that differ have tables of one name, in the order of the players.
            let Some(index) = (0..self.tables.len()).filter(fits).min_by_key(|&index| is_used[index]) else { continue };
            is_used[index] = true;
            let stored = &self.tables[index];
            changes[table.features.clone()].as_flattened_mut().copy_from_slice(&stored.changes);
            let weights = rows.iter_mut().skip(2 * table.features.start).flatten();
            weights.zip(&stored.rows).for_each(|(weight, &parts)| *weight = parts as f32 / PARTS / table.span as f32);
        }
        // A part of a network is of no use, nor is a part of all that there is to go by.
        let needs_all = !self.output.is_empty() || !model.is_guided;
        let is_missed = |(stored, is_used): (&Stored, &bool)| !is_used && !stored.is_blank();
        let is_enough =
            if needs_all { !self.tables.iter().zip(&is_used).any(is_missed) } else { is_used.contains(&true) };
        let output = Row::try_from(self.output.iter().map(|&parts| parts as f32 / PARTS).collect::<Vec<_>>()).ok();
        let network = output.map(|output| Network { rows, output });
        (is_enough && self.aims & !model.aims == 0).then_some(Learned { changes, network })
    }
}

/// `*5` stands for five zeros.
fn numbers<'t>(words: impl Iterator<Item = &'t str>, room: &mut usize) -> Option<Vec<i32>> {
    let mut numbers = Vec::new();
    for word in words {
        let (number, times) = match word.strip_prefix('*') {
            Some(zeros) => (0, zeros.parse().ok()?),
            None => (word.parse().ok().filter(|number| (-LARGEST..=LARGEST).contains(number))?, 1),
        };
        *room = room.checked_sub(times)?;
        numbers.extend(std::iter::repeat_n(number, times));
    }
    Some(numbers)
}

fn write_numbers(text: &mut String, heading: &str, numbers: &[i32]) -> fmt::Result {
    write!(text, "\n{heading}")?;
    numbers.chunk_by(|one, other| (*one, *other) == (0, 0)).try_for_each(|run| match run {
        [number] => write!(text, " {number}"),
        zeros => write!(text, " *{}", zeros.len()),
    })
}

impl fmt::Display for Lessons {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{HEADING} {FORMAT}\nrules {:x}\naims {:x}", self.fingerprint, self.aims);
        for table in &self.tables {
            write_numbers(&mut text, &format!("table {} {:x}", table.name, table.signature), &table.changes)?;
            if !table.rows.is_empty() {
                write_numbers(&mut text, "rows", &table.rows)?;
            }
        }
        if !self.output.is_empty() {
            write_numbers(&mut text, "output", &self.output)?;
        }
        writeln!(out, "{text}\ncheck {:x}", hash_of(text.split_whitespace()))
    }
}
