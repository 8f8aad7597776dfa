//! The fields of a turn that is under way: `turn step=2; dice=6 5`.

use houserules_engine::{Move, Position, Progress};
use houserules_rules::{DirectionId, KindId, MoveId, PlaceId, Rules, StepId, Unit, limits};

use super::PositionError;
use super::memory::{plain_key, read_value};
use super::pieces::{self, words};
use crate::text::alike;

#[derive(Default)]
pub(super) struct Reader {
    progress: Option<Progress>,
    has_step: bool,
}

impl Reader {
    /// False if the key is not one of these.
    pub fn read(&mut self, rules: &Rules, key: &str, value: &str) -> Result<bool, PositionError> {
        let number = |value, high: i32| read_value(rules, key, Unit::Number, (0, high), value);
        let mut progress = self.progress.clone().unwrap_or(Progress { begun: true, ..Progress::default() });
        match plain_key(key).as_str() {
            "turn step" => (progress.step, self.has_step) = (StepId(number(value, u16::MAX.into())? as u16), true),
            "turn begun" => progress.begun = read_value(rules, key, Unit::Switch, (0, 1), value)? == 1,
            "turn throwing" => progress.throwing = Some(number(value, limits::DICE_IN_A_THROW as i32)? as u8),
            "dice" if words(value).count() > limits::DICE => {
                return Err(PositionError::value("`dice`", value, format!("at most {} faces", limits::DICE)));
            }
            "dice" => {
                let faces = words(value).map(|face| Ok(number(face, limits::HIGHEST_FACE)? as u8));
                progress.dice = faces.collect::<Result<_, _>>()?;
                progress.dice.sort_unstable_by(|one, other| other.cmp(one));
            }
            "last" => progress.last = Some(read_move(rules, value)?),
            "next" => progress.next = Some(pieces::player(rules, value)?),
            _ => return Ok(false),
        }
        self.progress = Some(progress);
        Ok(true)
    }

    pub fn finish(self) -> Result<Option<Progress>, PositionError> {
        if self.progress.is_some() && !self.has_step { Err(PositionError::NoStep) } else { Ok(self.progress) }
    }
}

/// The name of its rule, then whichever of its parts it has: `man_jump from:c3 to:e5 victim:d4 piece:man way:0`.
fn read_move(rules: &Rules, text: &str) -> Result<Move, PositionError> {
    let mut parts = words(text);
    let name = parts.next().unwrap_or_default();
    let rule = rules.moves.iter().position(|rule| alike(&rule.name, name));
    let unknown = || PositionError::unknown("move", name, rules.moves.iter().map(|rule| rule.name.as_str()));
    let mut made = Move::of(MoveId::new(rule.ok_or_else(unknown)?));
    for part in parts {
        let (key, value) = part.split_once(':').unwrap_or((part, ""));
        let number = |low: i32, high: i32| read_value(rules, key, Unit::Number, (low, high), value);
        match plain_key(key).as_str() {
            "from" => made.from = pieces::place(rules, value)?,
            "to" => made.to = pieces::place(rules, value)?,
            "victim" => made.victim = pieces::place(rules, value)?,
            "piece" => made.piece = pieces::kind(rules, value)?,
            "becomes" => made.becomes = pieces::kind(rules, value)?,
            "way" => made.way = DirectionId(number(0, rules.board.directions.len() as i32 - 1)? as u8),
            "first" => made.choices[0] = number(i16::MIN.into(), i16::MAX.into())? as i16,
            "second" => made.choices[1] = number(i16::MIN.into(), i16::MAX.into())? as i16,
            _ => return Err(PositionError::value("a part of `last`", part, "like `from:PLACE` or `piece:KIND`")),
        }
    }
    Ok(made)
}

fn write_move(rules: &Rules, made: &Move) -> String {
    let place = |place: Option<PlaceId>| place.map(|place| rules.board.name(place).to_owned());
    let kind = |kind: Option<KindId>| kind.map(|kind| rules.kinds[kind.index()].name.clone());
    let choice = |index: usize| (made.choices[index] != 0).then(|| made.choices[index].to_string());
    let parts = [
        ("from", place(made.from())),
        ("to", place(made.to())),
        ("victim", place(made.victim())),
        ("piece", kind(made.piece())),
        ("becomes", kind(made.becomes())),
        ("way", (made.way != Move::NO_WAY).then(|| made.way.0.to_string())),
        ("first", choice(0)),
        ("second", choice(1)),
    ];
    let parts = parts.into_iter().filter_map(|(key, value)| Some(format!(" {key}:{}", value?)));
    std::iter::once(rules.moves[made.rule.index()].name.clone()).chain(parts).collect()
}

pub(super) fn write(rules: &Rules, position: &Position, fields: &mut Vec<String>) {
    let hidden_dice = position.unseen.as_ref().map_or(0, |unseen| unseen.dice);
    fields.extend((hidden_dice > 0).then(|| format!("dice={}", vec!["?"; hidden_dice].join(" "))));
    let Some(progress) = &position.progress else { return };
    let faces: Vec<String> = progress.dice.iter().map(ToString::to_string).collect();
    fields.extend((!faces.is_empty()).then(|| format!("dice={}", faces.join(" "))));
    if position.unseen.is_some() {
        return;
    }
    fields.extend(progress.last.map(|made| format!("last={}", write_move(rules, &made))));
    fields.extend(progress.next.map(|player| format!("next={}", rules.players[player.index()].name)));
    fields.push(format!("turn step={}", progress.step.0));
    fields.extend((!progress.begun).then(|| "turn begun=no".to_owned()));
    fields.extend(progress.throwing.map(|dice| format!("turn throwing={dice}")));
}
