//! What a declaration says, with its names resolved and its spelling forgotten.
//!
//! Spaces, brackets, capitals, comments and the names of loops leave no trace in a comparison, so two bodies are equal
//! if they say the same. Definitions and options are not folded in, and there is still a point of view.

use crate::{DeclarationId, Span, Verdict};

/// One part of a body. What its `parts` are depends on the [`Op`].
#[derive(Clone, Debug, Default)]
pub struct Term {
    pub op: Op,
    pub parts: Vec<Term>,
    pub span: Span,
}

/// The parts of each are given in square brackets. One that was left out is [`Op::Absent`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Op {
    #[default]
    Absent,
    /// Text with a mistake, or a name that stands for nothing.
    Nothing,
    Number(i32),
    Truth(bool),
    Text(String),

    /// \[arguments…\]
    Declared(Named),
    /// A parameter, a choice or the name of a loop, where it is brought in or used.
    Local(Local),
    Noun(Noun),
    /// \[arguments…\]
    Function(Function),
    /// As a value or as a step.
    Later(Later),
    Player(String),
    /// A value of an option.
    Word(String),
    Square(String),

    // Each of these has any number of parts.
    List,
    Beside,
    Route,
    Or,
    And,
    /// Also `in`.
    On,
    // Each of these has one.
    Not,
    No,
    Afterwards,
    Minus,
    // Each of these has two.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Except,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Of,
    /// \[condition, then, otherwise\], as a value or as a step.
    If,
    /// \[name, things, condition\]
    Where,
    /// \[name, things, condition, item\]
    Each,
    /// \[move, from, condition\]
    CanMove,

    /// \[steps…\]
    Block,
    /// \[move, from, condition, exit\]
    Play {
        random: bool,
    },
    /// \[dice, exit\]
    Roll,
    /// \[exit\]
    Keep,
    /// `or stop` and the like.
    Exit {
        optional: bool,
        pass: bool,
    },
    /// The exit of a step that begins with `may`.
    Skip,
    Stop,
    /// \[condition, block\]
    While,
    /// \[times, block\]
    Repeat,
    /// \[name, things, condition, block\]
    For,
    /// \[target, value\], as are the next two.
    Set,
    Increase,
    Decrease,
    /// \[pieces, places\], as a step or as a move's action.
    Put {
        under: bool,
    },
    /// \[pieces\]
    Remove,
    /// \[pieces, places, legs…\], as a step or as a move's action.
    Goes,
    /// \[pieces, what\], as a step or as a rule.
    Becomes,
    /// \[piles\]
    ShuffleCards,
    /// \[how many, cards, piles\]
    Deal,
    /// \[players, subjects…\]
    Show,
    /// \[things\], after a word that says what about them is hidden or shown.
    Subject(Aspect),

    /// \[action, condition, block, choices…\]
    Move,
    /// \[name, among\]
    Choose,
    /// \[directions, distance, passes…\]
    Leg,
    /// \[places\], as are the next two.
    Over,
    Via,
    /// On the way, or as a move's action.
    Take,

    /// \[condition\]
    ForbidMove,
    /// \[condition\]
    ForbidTurn,
    /// \[condition, per…\]
    Prefer,
    /// \[value, condition\]
    Most {
        fewest: bool,
    },
    /// \[condition, block\]
    Trigger(Event),
    /// \[condition\]
    Ending {
        verdict: Verdict,
        adjudicated: bool,
    },
    /// \[subjects…\]
    Hide,

    /// \[values…\] with commas between, as in a setup.
    Values,
    /// \[degrees turned\]
    Seat(String),
    /// \[number of players, degrees from each to the next\]
    Spread,
    /// \[pieces on places, condition\], as a setup.
    Shuffle,
    /// \[shape, only\]
    Board {
        shared: bool,
        stacked: bool,
        numbered: bool,
    },
    /// \[files, ranks\]
    Grid {
        hex: bool,
    },
    /// \[numbers\]
    Track,
    /// \[suits, ranks\]. Without suits, the body of `cards` is a plain value.
    Pack,
}

/// Equal by name, so that the bodies of two games can be compared.
#[derive(Clone, Debug, Eq)]
pub struct Named {
    pub id: DeclarationId,
    pub name: String,
}

/// Equal by how many others are known where it is brought in. Parameters come first.
#[derive(Clone, Debug, Eq)]
pub struct Local {
    pub level: usize,
    pub name: String,
    pub brought_in: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noun {
    Me,
    Mover,
    Previous,
    Next,
    Starter,
    Players,
    Playing,
    Board,
    Empty,
    Dice,
    From,
    To,
    Victim,
    Piece,
    Way,
    Last,
    RoundOver,
    Repetitions,
    Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Count,
    Depth,
    Sum,
    Highest,
    Pick,
    Rank,
    File,
    Number,
    Kind,
    Owner,
    Offset,
    Ahead,
    Ray,
    Reach,
    Longest,
    Attacked,
    Flick,
}

/// The built-in names that came after the first release, so that any file may have them for something of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Later {
    TurnNumber,
    GameNumber,
    Winners,
    Restart,
    ChangeSides,
    Cards,
    Card,
    Suits,
    Ranks,
    /// \[card\]
    Suit,
    /// \[tile\]
    Ends,
    /// \[numbers\], as the body of `cards`.
    Pairs,
}

/// `kind of`, `counter`, `mark` or `move`, in a `hide` rule or a `show` step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Kind,
    Counter,
    Mark,
    Move,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    BeforeGame,
    BeforeRound,
    BeforeTurn,
    BeforeMove,
    OnCapture,
    AfterMove,
    AfterTurn,
    AfterRound,
    AfterGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    Player,
    Turn,
    Place,
    Piece,
    Match,
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl PartialEq for Local {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op && self.parts == other.parts
    }
}

impl Eq for Term {}

impl std::ops::Index<usize> for Term {
    type Output = Self;

    /// A part that is not there is absent.
    fn index(&self, index: usize) -> &Self {
        static ABSENT: Term =
            Term { op: Op::Absent, parts: Vec::new(), span: Span { file: crate::FileId(0), start: 0, end: 0 } };
        self.parts.get(index).unwrap_or(&ABSENT)
    }
}

impl Term {
    /// A chain such as `a or (b or c)` becomes one term.
    pub fn new(op: Op, parts: impl IntoIterator<Item = Self>, span: Span) -> Self {
        let is_chain = matches!(op, Op::Or | Op::And | Op::On);
        let mut flat = Vec::new();
        for part in parts {
            if is_chain && part.op == op { flat.extend(part.parts) } else { flat.push(part) }
        }
        Self { op, parts: flat, span }
    }

    pub fn is_absent(&self) -> bool {
        self.op == Op::Absent
    }

    /// The parts from this one on.
    pub fn rest(&self, first: usize) -> &[Self] {
        self.parts.get(first..).unwrap_or_default()
    }

    /// This term and all that is within it, outer ones first.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|term| waiting.extend(term.parts.iter().rev())))
    }

    /// The declaration that this term names.
    pub fn declared(&self) -> Option<DeclarationId> {
        if let Op::Declared(named) = &self.op { Some(named.id) } else { None }
    }

    /// What it is that a move, a limit, a trigger or an ending depends on.
    pub fn condition(&self) -> Option<&Self> {
        let condition = match self.op {
            Op::Move | Op::Most { .. } => &self[1],
            Op::ForbidMove | Op::ForbidTurn | Op::Prefer | Op::Trigger(_) | Op::Ending { .. } => &self[0],
            _ => return None,
        };
        (!condition.is_absent()).then_some(condition)
    }
}
