//! A comparison in words and figures, for any front end.

use houserules_engine::Next;
use houserules_rules::words::{joined, listed};

use super::{Aspect, Change, Difference, standing};
use crate::{Estimate, Quote, Report, describe_state, scores};

const MOST_MOVES: usize = 12;

impl Change {
    /// A word for the kind of change, the declaration's name, and what held before and holds after.
    pub fn parts(&self) -> (&'static str, &str, Option<String>, Option<String>) {
        match self {
            Self::Added(new) => ("added", &new.name, None, Some(new.sentence.clone())),
            Self::Removed(old) => ("removed", &old.name, Some(old.sentence.clone()), None),
            Self::Changed { before, after } => {
                ("changed", &after.name, Some(before.sentence.clone()), Some(after.sentence.clone()))
            }
            Self::Set { option, before, after } => {
                ("set", &option.name, Some(before.to_string()), Some(after.to_string()))
            }
        }
    }
}

impl Difference {
    /// What is so in one of the games, of this name, and not in the other.
    pub fn particulars(&self, side: usize, name: &str) -> Option<String> {
        let game = self.games[side].as_ref();
        let quoted = |quote: Option<Quote>| quote.map(|quote| format!("\n  {quote}")).unwrap_or_default();
        let moves = &self.only[side];
        let mut shown: Vec<_> = moves.iter().take(MOST_MOVES).map(|text| format!("`{text}`")).collect();
        shown.extend((moves.len() > MOST_MOVES).then(|| format!("{} more", moves.len() - MOST_MOVES)));
        Some(match self.aspect {
            Aspect::Moves => {
                let refusal = self.refusals[1 - side].as_ref().map(|quote| format!(" The other says:\n  {quote}"));
                moves
                    .first()
                    .map(|_| format!("Only {name} allows {}.{}", listed(&shown), refusal.unwrap_or_default()))?
            }
            Aspect::Scores => {
                let scores: Vec<_> = scores(game)?.iter().map(i32::to_string).collect();
                format!("In {name} the scores are {}.", listed(&scores))
            }
            Aspect::Odds => {
                let faces: Vec<_> = game.rules().faces.iter().map(u8::to_string).collect();
                format!("In {name} a die has the faces {}.", listed(&faces))
            }
            Aspect::Sight => format!("Only in {name}, {}.", self.sights[side].as_ref()?),
            Aspect::Table
                if !game.rules().cards.is_empty()
                    && let Some(standing) = standing(game, self.games[1 - side].as_ref()) =>
            {
                format!("In {name} {standing}.")
            }
            Aspect::State if !moves.is_empty() => {
                format!("In {name} the turn goes on, and {}: {}.", describe_state(game), joined(&shown, "or"))
            }
            Aspect::State | Aspect::Table => {
                let ending = if let Next::Over(outcome) = game.next() {
                    Some(Quote::of(game.rules(), outcome.rule))
                } else {
                    None
                };
                let dice =
                    if let Next::Throw(_, dice @ 2..) = game.next() { format!(" {dice} dice") } else { String::new() };
                format!("In {name} {}{dice}.{}", describe_state(game), quoted(ending))
            }
        })
    }
}

/// One measure of both games.
pub struct Figure {
    pub key: &'static str,
    pub name: &'static str,
    pub is_share: bool,
    pub values: [Estimate; 2],
}

impl Figure {
    pub fn change(&self) -> Estimate {
        self.values[1].minus(self.values[0])
    }

    pub fn all(reports: [&Report; 2]) -> Vec<Self> {
        let share = |key, name, count: fn(&Report) -> u64| Figure {
            key,
            name,
            is_share: true,
            values: reports.map(|report| report.share(count(report))),
        };
        vec![
            share("first_player_wins", "first player wins", |report| report.first_mover_wins),
            share("others_win", "another player wins", |report| {
                report.ended(|outcome| outcome.winners != 0) - report.first_mover_wins
            }),
            share("draws", "draws", Report::draws),
            share("unfinished", "unfinished", Report::unfinished),
            Figure { key: "length", name: "turns in a game", is_share: false, values: reports.map(Report::length) },
        ]
    }
}
