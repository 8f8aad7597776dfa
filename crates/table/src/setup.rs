//! Choosing how a game is played before it starts: the seats, the options and the clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use houserules_bots::LEVELS;
use houserules_check::Program;
use houserules_rules::{GameOption, OptionRange, OptionValue, Rules};
use serde::{Deserialize, Serialize};

use crate::{Seat, Terms, TimeControl};

const CLOCKS: [&str; 9] = ["1+0", "3+0", "3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+0"];

/// What was chosen, in a form that can be kept for the next time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// It may be longer or shorter than the game has seats.
    pub seats: Vec<Seat>,
    pub options: BTreeMap<String, String>,
    pub clock: Option<TimeControl>,
    pub real_dice: bool,
    pub touch_move: bool,
}

/// One thing that can be chosen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    pub value: String,
    pub about: String,
    /// Values to pick from.
    pub values: Vec<String>,
    /// Others may be typed too.
    pub is_free: bool,
}

#[derive(Clone, Copy)]
enum Field {
    /// By its index among the game's options.
    Option(usize),
    Seat(usize),
    Clock,
    RealDice,
    TouchMove,
}

pub struct Setup {
    program: Program,
    choices: Choices,
    rules: Arc<Rules>,
}

impl Setup {
    /// Options that the game no longer takes are dropped. `None` if it cannot be played even without them.
    pub fn new(program: Program, wanted: Choices) -> Option<Self> {
        let resolve = |options: &BTreeMap<_, _>| program.resolve(&Vec::from_iter(options.clone())).ok();
        let (options, rules) =
            [wanted.options.clone(), BTreeMap::new()].into_iter().find_map(|it| Some((it.clone(), resolve(&it)?)))?;
        Some(Self { choices: Choices { options, ..wanted }, rules: Arc::new(rules), program })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    pub fn terms(&self, seed: u64) -> Terms {
        let Choices { clock, real_dice, touch_move, .. } = self.choices;
        let seats = (0..self.rules.players.len()).map(|index| self.seat(index)).collect();
        Terms { seats, seed, clock, real_dice, touch_move, ..Terms::default() }
    }

    fn seat(&self, index: usize) -> Seat {
        self.choices.seats.get(index).copied().unwrap_or(Seat::usual(index))
    }

    /// The number of players comes first, since the seats follow from it.
    fn fields(&self) -> Vec<Field> {
        let (count, others): (Vec<_>, Vec<_>) =
            (0..self.rules.options.len()).partition(|&index| self.rules.options[index].name == "players");
        let moves_pieces = self
            .rules
            .sides
            .iter()
            .flat_map(|side| &side.moves)
            .any(|rule| matches!(rule.form, houserules_rules::Form::Go { .. }));
        (count.into_iter().map(Field::Option))
            .chain((0..self.rules.players.len()).map(Field::Seat))
            .chain([Field::Clock])
            .chain(others.into_iter().map(Field::Option))
            .chain((self.rules.has_chance() && !self.rules.faces.is_empty()).then_some(Field::RealDice))
            .chain(moves_pieces.then_some(Field::TouchMove))
            .collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |label: &str, value: String, about: &str| (label.replace('_', " "), value, about.to_owned());
        let switch = |on| OptionValue::Switch(on).to_string();
        let describe = |field| match field {
            Field::Option(index) => {
                let GameOption { name, value, range, entry, .. } = &self.rules.options[index];
                let sentence = &self.rules.entry(*entry).sentence;
                let about = if name == "players" { "How many play." } else { sentence };
                row(name, value.to_string(), &format!("{about} ({range})"))
            }
            Field::Seat(index) => (
                self.rules.players[index].name.clone(),
                self.seat(index).to_string(),
                "Who sits here: a human, or a bot from level 1, the weakest, to level 5.".into(),
            ),
            Field::Clock => {
                let value = self.choices.clock.map_or("none".into(), |clock| clock.to_string());
                row("clock", value, "Minutes for each player, and seconds added for each turn. Any can be typed.")
            }
            Field::RealDice if self.rules.cards.shuffling.is_some() => {
                row("real cards", switch(self.choices.real_dice), "You shuffle a real pack, and type its cards.")
            }
            Field::RealDice => {
                row("real dice", switch(self.choices.real_dice), "You throw your own dice, and type what came up.")
            }
            Field::TouchMove => {
                row("touch-move", switch(self.choices.touch_move), "A piece that has been chosen must be moved.")
            }
        };
        let whole = |field| {
            let (label, value, about) = describe(field);
            let is_free = match field {
                Field::Option(index) => {
                    matches!(self.rules.options[index].range, OptionRange::Between(low, high) if high.abs_diff(low) > 8)
                }
                _ => matches!(field, Field::Clock),
            };
            Row { values: self.values(field, &value), label, value, about, is_free }
        };
        self.fields().into_iter().map(whole).collect()
    }

    /// Of a wide range, those near the present one and its ends.
    fn values(&self, field: Field, value: &str) -> Vec<String> {
        match field {
            Field::Option(index) => match (&self.rules.options[index].range, value.parse::<i32>()) {
                (&OptionRange::Between(low, high), Ok(now)) => {
                    let near = (now.saturating_sub(8).max(low)..=now.saturating_add(8).min(high)).chain([low, high]);
                    std::collections::BTreeSet::from_iter(near).iter().map(i32::to_string).collect()
                }
                (OptionRange::OneOf(values), _) => values.iter().map(OptionValue::to_string).collect(),
                _ => Vec::new(),
            },
            Field::Seat(_) => [Seat::Human]
                .into_iter()
                .chain(LEVELS.map(Seat::Bot))
                .chain([Seat::Random])
                .map(|it| it.to_string())
                .collect(),
            Field::Clock => ["none"].into_iter().chain(CLOCKS).map(Into::into).collect(),
            Field::RealDice | Field::TouchMove => vec!["no".into(), "yes".into()],
        }
    }

    /// Gives a row its next value, or the one before. Values that the rules cannot be played with are passed over.
    pub fn turn(&mut self, row: usize, is_forward: bool) {
        let Some((field, Row { value, .. })) = self.fields().into_iter().zip(self.rows()).nth(row) else { return };
        let mut values = self.values(field, &value);
        if !is_forward {
            values.reverse();
        }
        let next = values.iter().position(|other| *other == value).map_or(0, |at| at + 1);
        values.rotate_left(next);
        values.iter().any(|value| self.set(row, value).is_ok());
    }

    /// Gives a row a value as it was typed.
    ///
    /// # Errors
    /// Why the row cannot have it. Nothing has changed then.
    pub fn set(&mut self, row: usize, text: &str) -> Result<(), String> {
        let switch = || crate::Request::yes_or_no(text).ok_or("this is `yes` or `no`");
        match self.fields().get(row) {
            Some(&Field::Option(index)) => {
                let mut options = self.choices.options.clone();
                options.insert(self.rules.options[index].name.clone(), text.trim().to_owned());
                let first = |mistakes: Vec<houserules_rules::Diagnostic>| {
                    mistakes.into_iter().next().map(|it| it.message).unwrap_or_default()
                };
                self.rules = Arc::new(self.program.resolve(&Vec::from_iter(options.clone())).map_err(first)?);
                self.choices.options = options;
            }
            Some(&Field::Seat(index)) => {
                let (seat, known) = (text.parse()?, self.choices.seats.len());
                self.choices.seats.extend((known..=index).map(Seat::usual));
                self.choices.seats[index] = seat;
            }
            Some(Field::Clock) if matches!(text.trim(), "none" | "no") => self.choices.clock = None,
            Some(Field::Clock) => self.choices.clock = Some(text.parse()?),
            Some(Field::RealDice) => self.choices.real_dice = switch()?,
            Some(Field::TouchMove) => self.choices.touch_move = switch()?,
            None => {}
        }
        Ok(())
    }
}
