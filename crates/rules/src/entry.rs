//! What people are told about a game: its declarations, options and examples.

use std::fmt;

use crate::{DeclarationId, EntryId, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// For `board`, `players`, `dice` and `turn`, that word.
    pub name: String,
    pub kind: EntryKind,
    /// With options filled in. It may be empty, or written for an earlier body.
    pub sentence: String,
    /// The whole declaration.
    pub span: Span,
    /// The declaration that this one took the place of.
    pub replaces: Option<Span>,
    pub declaration: DeclarationId,
    /// The value of a definition that is one number, for all players and throughout the game.
    pub constant: Option<i32>,
}

impl Entry {
    /// A sentence in round brackets is for those who read the file. Players are not troubled with the declaration.
    pub fn is_aside(&self) -> bool {
        self.sentence
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .is_some_and(|inner| !inner.contains(')'))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    Note,
    Option,
    Players,
    Board,
    Area,
    Piece,
    Cards,
    Pile,
    Dice,
    Setup,
    Show,
    Counter,
    Mark,
    Definition,
    Move,
    Turn,
    Rule,
    Ending,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOption {
    pub entry: EntryId,
    pub name: String,
    pub value: OptionValue,
    pub default: OptionValue,
    pub range: OptionRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionValue {
    Switch(bool),
    Number(i32),
    Word(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionRange {
    Between(i32, i32),
    OneOf(Vec<OptionValue>),
}

impl OptionRange {
    pub fn allows(&self, value: &OptionValue) -> bool {
        match self {
            Self::Between(low, high) => matches!(value, OptionValue::Number(n) if (low..=high).contains(&n)),
            Self::OneOf(values) => values.contains(value),
        }
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => out.write_str(if *on { "yes" } else { "no" }),
            Self::Number(number) => write!(out, "{number}"),
            Self::Word(word) => out.write_str(word),
        }
    }
}

impl fmt::Display for OptionRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between(low, high) => write!(out, "{low} to {high}"),
            Self::OneOf(values) => {
                out.write_str(&values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or "))
            }
        }
    }
}

/// An `example` of the game's own file. Its moves and positions are still text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub title: String,
    pub span: Span,
    /// Options to load the game with, as `--set` would give them.
    pub settings: Vec<(String, String)>,
    pub steps: Vec<(ExampleStep, Span)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExampleStep {
    Position(String),
    After(String),
    Moves(String),
    MoveCount(i32),
    Allow(String),
    Forbid(String),
    Turn(String),
    /// The winners' names; none for a draw.
    Result(Vec<String>),
    Scores(Vec<i32>),
}
