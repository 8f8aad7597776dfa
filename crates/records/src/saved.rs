//! Saved games: the rules in full, and every move and throw as a player would type it.

use std::collections::BTreeMap;

use houserules_rules::{FileId, Rules, Source, limits};
use serde::{Deserialize, Serialize};

/// The newest format. A game is written in the oldest that can hold it, so that older releases can open it too.
const FORMAT: u32 = 2;

/// A game that can be opened again with nothing but this. `docs/playing.md` describes the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedGame {
    format: u32,
    pub title: String,
    /// Every option, so that a later change of its default cannot matter.
    options: BTreeMap<String, String>,
    /// What a PGN or PDN record said besides its moves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<(String, String)>,
    /// Who sits in each seat, in the words of `--players`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub real_dice: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub touch_move: bool,
    /// From format 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<SavedClock>,
    /// The position that play began from, unless that was the setup.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// As `--after` takes them. One may be a whole turn or a part of one, such as a throw.
    pub moves: Vec<String>,
    /// The comments and variations of a converted record as PGN has them, each with the number of moves before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<(usize, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concession: Option<Concession>,
    files: Vec<SavedFile>,
}

/// An ending that the players made, and not the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Concession {
    /// By the player of this name.
    Resigned(String),
    AgreedDraw,
    /// By the player of this name. From format 2.
    OutOfTime(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedClock {
    /// As `--clock` takes it.
    pub control: String,
    /// For each player.
    pub milliseconds_left: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedFile {
    name: String,
    built_in: bool,
    /// Each name after `extends`, with the index of the file that it led to.
    parents: Vec<(String, u16)>,
    text: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SavedGameError {
    #[error("it is empty")]
    Empty,
    #[error("it is not a saved game")]
    Foreign,
    #[error("it is damaged: line {line}, column {column}: {cause}")]
    Unreadable { line: usize, column: usize, cause: String },
    #[error("it was saved in format {0} by a newer houserules, and this one reads up to format {FORMAT}")]
    Newer(u32),
    #[error("it is damaged: {0}")]
    Unsound(&'static str),
}

impl SavedGame {
    /// Room for the most rules that a game can have, and as much again for its moves.
    pub const MOST_BYTES: usize = 2 * limits::FILES * limits::FILE_BYTES;

    /// A game of these rules with no moves yet.
    pub fn new(rules: &Rules) -> Self {
        let file = |source: &Source| SavedFile {
            name: source.name.clone(),
            built_in: source.built_in,
            parents: source.parents.iter().map(|(name, file)| (name.clone(), file.0)).collect(),
            text: source.text.clone(),
        };
        Self {
            format: FORMAT,
            title: rules.title.clone(),
            options: rules.options.iter().map(|option| (option.name.clone(), option.value.to_string())).collect(),
            tags: Vec::new(),
            players: Vec::new(),
            seed: None,
            real_dice: false,
            touch_move: false,
            clock: None,
            start: None,
            moves: Vec::new(),
            notes: Vec::new(),
            concession: None,
            files: rules.sources.iter().map(file).collect(),
        }
    }

    /// Whether a text sets out to be a saved game, sound or not.
    pub fn is_one(text: &str) -> bool {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        lines.next().is_some_and(|line| line.starts_with("SavedGame"))
    }

    /// # Errors
    /// If the text is damaged or of a newer format. Its rules and moves are not judged here.
    pub fn from_ron(text: &str) -> Result<Self, SavedGameError> {
        #[derive(Deserialize)]
        #[serde(rename = "SavedGame")]
        struct Heading {
            format: u32,
        }

        let read = ron::from_str::<Self>(text);
        // A newer format may have other fields, which is no damage.
        let format =
            read.as_ref().map(|saved| saved.format).or_else(|_| ron::from_str(text).map(|Heading { format }| format));
        if let Ok(format) = format
            && format > FORMAT
        {
            return Err(SavedGameError::Newer(format));
        }
        let saved = read.map_err(|error| match error.span.start {
            _ if text.trim().is_empty() => SavedGameError::Empty,
            _ if !Self::is_one(text) => SavedGameError::Foreign,
            at => SavedGameError::Unreadable { line: at.line, column: at.col, cause: error.code.to_string() },
        })?;
        saved.flaw().map_or(Ok(Self { format: FORMAT, ..saved }), |flaw| Err(SavedGameError::Unsound(flaw)))
    }

    fn flaw(&self) -> Option<&'static str> {
        let is_missing = |&(_, index): &(String, u16)| usize::from(index) >= self.files.len();
        if self.format == 0 {
            Some("there is no format 0")
        } else if self.files.is_empty() {
            Some("it holds no rules")
        } else if self.files.len() > limits::FILES || self.files.iter().any(|file| file.text.len() > limits::FILE_BYTES)
        {
            Some("it holds more rules than a game can have")
        } else if self.files.iter().flat_map(|file| &file.parents).any(is_missing) {
            Some("one of its rule files extends another that it does not hold")
        } else {
            None
        }
    }

    fn oldest_format(&self) -> u32 {
        if self.clock.is_some() || !self.notes.is_empty() || matches!(self.concession, Some(Concession::OutOfTime(_))) {
            2
        } else {
            1
        }
    }

    pub fn to_ron(&self) -> String {
        let saved = Self { format: self.oldest_format(), ..self.clone() };
        // Rule files read best as they were typed, but a control character must not reach a terminal that shows them.
        let plain = |text: &String| text.chars().all(|c| !c.is_control() || matches!(c, '\n' | '\t'));
        let written = |escaped| {
            let pretty = ron::ser::PrettyConfig::new().struct_names(true).new_line("\n").escape_strings(escaped);
            ron::ser::to_string_pretty(&saved, pretty).expect("plain data always has a RON form") + "\n"
        };
        Some(written(false)).filter(plain).unwrap_or_else(|| written(true))
    }

    /// The rule files, for `Program::from_sources`.
    pub fn sources(&self) -> Vec<Source> {
        let source = |file: &SavedFile| Source {
            name: file.name.clone(),
            // A copy that crossed to Windows as text has other line ends.
            text: file.text.replace("\r\n", "\n"),
            built_in: file.built_in,
            parents: file.parents.iter().map(|(name, index)| (name.clone(), FileId(*index))).collect(),
        };
        self.files.iter().map(source).collect()
    }

    /// The options, for `Program::resolve`.
    pub fn settings(&self) -> Vec<(String, String)> {
        self.options.clone().into_iter().collect()
    }
}
