//! One game as a file gives it, before any rules have judged it.

use houserules_notation::{quotable, white_and_black};
use houserules_rules::{PlayerId, Rules};

use crate::portable::words;
use crate::standards::variant_named;
use crate::{Concession, Format, SavedGame, Stakes, alias, mat};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Where it starts in its file, from 1.
    pub line: usize,
    pub tags: Vec<(String, String)>,
    /// The main line.
    pub moves: Vec<WrittenMove>,
    /// What stands between the moves, each with the number of moves before it.
    pub notes: Vec<(usize, Note)>,
    /// There were more notes than are kept.
    pub lacks_notes: bool,
    /// The score or the `*` after the moves, as it is written.
    pub ending: Option<String>,
    /// The result after the moves, or else that of the `Result` tag.
    pub score: Option<Score>,
    /// What the words after the last move say of the result.
    pub closing: Option<Closing>,
    /// The first thing that could not be read. The moves before it are kept.
    pub flaw: Option<Flaw>,
    /// How the match stands, if it is a game of a match file.
    pub stakes: Option<Stakes>,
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

/// One piece of an annotation. The list is flat, so that no depth of variations can exhaust the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(String),
    /// As it is written, like `$1`, `!?` or `+-`.
    Glyph(String),
    /// A variation begins.
    Open,
    /// A move of a variation.
    Move(WrittenMove),
    Close,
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

    /// The values of the tags by which PGN and PDN say which game is played, the most telling first.
    pub fn game_tags(&self) -> impl Iterator<Item = (Format, &str)> {
        let game_type = self.tag("GameType").map(|value| {
            let variant = variant_named(&format!("GameType {}", value.split(',').next().unwrap_or(value)));
            variant.map_or((Format::Pdn, value), |variant| (Format::Pgn, variant))
        });
        // Programs for xiangqi have a tag of their own, which others use for a game's number or title.
        let variant = self
            .tag("Variant")
            .or_else(|| variant_named(self.tag("Game").filter(|game| game.contains(char::is_alphabetic))?));
        let variation = self.stakes.as_ref().map(|_| self.tag(Format::Mat.game_tag()).unwrap_or(mat::USUAL_VARIATION));
        let variation = variation.map(|variation| (Format::Mat, variation));
        variation.into_iter().chain(game_type).chain(variant.map(|variant| (Format::Pgn, variant)))
    }

    fn results(&self) -> impl Iterator<Item = &str> {
        self.ending.as_deref().into_iter().chain(self.tag("Result"))
    }

    /// Whether it has a score or a `*`.
    pub(crate) fn states_result(&self) -> bool {
        self.results().next().is_some()
    }

    /// Whether it gives two points for a win, as international draughts does.
    pub(crate) fn scores_double(&self) -> bool {
        self.results().any(|result| matches!(words::plain_score(result).as_str(), "2-0" | "0-2" | "1-1"))
    }

    pub(crate) fn is_lost_by_both(&self) -> bool {
        self.score.is_none() && self.results().any(|result| words::plain_score(result) == "0-0")
    }

    /// How the `Result` tag and the end of the moves disagree, if they do.
    pub(crate) fn contradiction(&self) -> Option<String> {
        let (tag, ending) = (self.tag("Result")?, self.ending.as_deref()?);
        let agrees = match (words::score(tag), words::score(ending)) {
            // In PDN 3.0 a `*` only parts one game from the next.
            (Some(_), None) if ending == "*" => self.tag("GameType").is_some(),
            (None, Some(_)) => !matches!(tag, "*" | "0-0"),
            (by_tag, by_ending) => by_tag == by_ending,
        };
        (!agrees).then(|| format!("its Result tag is `{}`, but its moves end with `{ending}`", quotable(tag)))
    }

    pub fn settings(&self) -> Vec<(String, String)> {
        match &self.saved {
            Some(saved) => saved.settings(),
            None => alias::read_settings(self.tag(OPTIONS_TAG).unwrap_or_default()),
        }
    }

    /// The options by which the rules of a match take its length and its Crawford rule from the file's heading.
    pub fn match_settings(&self) -> Vec<(String, String)> {
        let has_crawford_rule = self.tag("Crawford").is_none_or(|value| !value.eq_ignore_ascii_case("off"));
        self.stakes.as_ref().map(|stakes| stakes.settings(has_crawford_rule)).unwrap_or_default()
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
            (Some(Concession::Resigned(name) | Concession::OutOfTime(name)), _) => {
                Some(rules.player_ids().filter(|player| rules.players[player.index()].name != *name).collect())
            }
            (Some(Concession::AgreedDraw), _) | (None, Some(Score::Draw)) => Some(Vec::new()),
            (None, Some(score)) if rules.players.len() == 2 => Some(vec![order[usize::from(score == Score::Second)]]),
            (None, _) => None,
        }
    }
}
