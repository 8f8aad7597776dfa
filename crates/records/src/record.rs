//! One game as a file gives it, before any rules have judged it.

use houserules_notation::white_and_black;
use houserules_rules::{PlayerId, Rules};

use crate::{Concession, Format, SavedGame, alias};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Where it starts in its file, from 1.
    pub line: usize,
    pub tags: Vec<(String, String)>,
    /// The main line.
    pub moves: Vec<WrittenMove>,
    /// The result after the moves, or else that of the `Result` tag.
    pub score: Option<Score>,
    /// What the words after the last move say of the result.
    pub closing: Option<Closing>,
    /// The first thing that could not be read. The moves before it are kept.
    pub flaw: Option<Flaw>,
    /// The whole of it, if it is a saved game.
    pub saved: Option<Box<SavedGame>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove {
    pub text: String,
    pub line: usize,
    /// The latest move number that was written before it.
    pub number: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub line: usize,
    pub cause: String,
}

/// Who won, of the two players in the order that the format has for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    First,
    Second,
    Draw,
}

/// A result that is given in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    WonBy(Party),
    LostBy(Party),
    Drawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    White,
    Black,
    /// Whoever is to move at the end.
    Mover,
}

impl Closing {
    /// The winners of a game for two, or none for a draw.
    pub(crate) fn winners(self, rules: &Rules, mover: PlayerId) -> Option<Vec<PlayerId>> {
        let (Self::WonBy(party) | Self::LostBy(party)) = self else { return Some(Vec::new()) };
        let named = match party {
            Party::White => white_and_black(rules)[0],
            Party::Black => white_and_black(rules)[1],
            Party::Mover => mover,
        };
        let wins = |player: &PlayerId| (*player == named) == matches!(self, Self::WonBy(_));
        (rules.players.len() == 2).then(|| rules.player_ids().filter(wins).collect())
    }
}

/// Our own tags, for what the standard ones cannot say.
pub(crate) const RULES_TAG: &str = "HouseRules";
pub(crate) const OPTIONS_TAG: &str = "HouseOptions";
pub(crate) const POSITION_TAG: &str = "HousePosition";

impl Record {
    /// The value of a tag, unless it is empty or `?`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.trim()).filter(|value| !matches!(*value, "" | "?"))
    }

    /// The id of a built-in game or the name of a rule file, in a record that houserules wrote.
    pub fn rules_name(&self) -> Option<&str> {
        self.tag(RULES_TAG)
    }

    /// The values of the tags by which PGN and PDN say which game is played.
    pub fn game_tags(&self) -> impl Iterator<Item = (Format, &str)> {
        Format::ALL.into_iter().filter_map(|format| Some((format, self.tag(format.game_tag())?)))
    }

    pub fn settings(&self) -> Vec<(String, String)> {
        match &self.saved {
            Some(saved) => saved.settings(),
            None => alias::read_settings(self.tag(OPTIONS_TAG).unwrap_or_default()),
        }
    }

    /// The position that play began from, unless that was the setup.
    pub fn start(&self) -> Option<&str> {
        match &self.saved {
            Some(saved) => saved.start.as_deref(),
            None => self.tag(POSITION_TAG).or_else(|| self.tag("FEN")),
        }
    }

    /// The winners that it names, or none for a draw. `order` is the two players as a score lists them.
    pub(crate) fn winners(&self, rules: &Rules, order: [PlayerId; 2]) -> Option<Vec<PlayerId>> {
        match (self.saved.as_ref().and_then(|saved| saved.concession.as_ref()), self.score) {
            (Some(Concession::Resigned(name)), _) => {
                Some(rules.player_ids().filter(|player| rules.players[player.index()].name != *name).collect())
            }
            (Some(Concession::AgreedDraw), _) | (None, Some(Score::Draw)) => Some(Vec::new()),
            (None, Some(score)) if rules.players.len() == 2 => Some(vec![order[usize::from(score == Score::Second)]]),
            (None, _) => None,
        }
    }
}
