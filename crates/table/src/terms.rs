//! What the players agree on besides the rules: who sits where, and on what clock.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use houserules_bots::{DEFAULT_LEVEL, LEVELS};
use houserules_rules::PlayerId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// One for each player.
    pub seats: Vec<Seat>,
    pub seed: u64,
    pub real_dice: bool,
    pub touch_move: bool,
    pub clock: Option<TimeControl>,
    /// A step that is the only way to go on with a turn is made without asking.
    pub plays_forced: bool,
    /// Moves keep the board's own numbers, Enter only throws or passes, and nothing has to be confirmed.
    pub for_program: bool,
}

/// Who plays a seat. As text it is one word of `--players`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seat {
    Human,
    Random,
    /// Of this level.
    Bot(u8),
}

impl Seat {
    /// One person, and then bots.
    pub fn usual(index: usize) -> Self {
        if index == 0 { Self::Human } else { Self::Bot(DEFAULT_LEVEL) }
    }
}

impl FromStr for Seat {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        match (text.as_str(), text.strip_prefix("bot:").map(str::parse)) {
            ("human", _) => Ok(Self::Human),
            ("random", _) => Ok(Self::Random),
            ("bot", _) => Ok(Self::Bot(DEFAULT_LEVEL)),
            (_, Some(Ok(level))) if LEVELS.contains(&level) => Ok(Self::Bot(level)),
            _ => Err("a player is `human`, `random`, `bot`, or `bot:1` to `bot:5`"),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => out.write_str("human"),
            Self::Random => out.write_str("random"),
            Self::Bot(level) => write!(out, "bot:{level}"),
        }
    }
}

/// Like `5+3`: five minutes each, and three more seconds for every turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub start: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (minutes, seconds) = text.split_once('+').unwrap_or((text, "0"));
        let length = |text: &str, unit: f64, most: f64| {
            let count =
                text.trim().replace(',', ".").parse::<f64>().ok().filter(|count| (0.0..=most).contains(count))?;
            Some(Duration::from_millis((count * unit).round() as u64))
        };
        match (length(minutes, 60_000.0, 10_000.0), length(seconds, 1000.0, 3600.0)) {
            (Some(start), Some(increment)) if !(start + increment).is_zero() => Ok(Self { start, increment }),
            _ => Err("a clock is minutes for each player and seconds for each turn, like `5+3`, up to `10000+3600`"),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = (self.start.as_secs_f64() / 60.0 * 1e6).round() / 1e6;
        write!(out, "{minutes}+{}", self.increment.as_secs_f64())
    }
}

/// Those whom one client speaks for, by the seats that they had in the first game. They stay the same party when a
/// rematch moves them on. An empty party only watches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Party(u8);

impl Party {
    pub fn of(seats: impl IntoIterator<Item = PlayerId>) -> Self {
        Self(seats.into_iter().fold(0, |all, seat| all | 1u8.checked_shl(seat.0.into()).unwrap_or(0)))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}
