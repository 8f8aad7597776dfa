//! What happens at a table, as data. [`crate::wording`] puts it into sentences.

use houserules_analysis::{Explanation, Quote};
use houserules_bots::Outlook;
use houserules_view::Sheet;
use serde::{Deserialize, Serialize};

use crate::{Listed, Party};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// `None` is everybody, onlookers included. [`Table::is_for`](crate::Table::is_for) says who may hear any other.
    pub to: Option<Party>,
    pub event: Event,
    /// The event in words.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Played(Told),
    Reply(Reply),
    Refused(Refusal),
    Asked(Question),
    Ended(Ending),
    /// A rematch has begun, with these players in the seats of these names.
    Began(Vec<(String, crate::Seat)>),
    Wanted(Service),
    /// A screen that several people share has gone to this one. What it showed before is not for them.
    HandedOver {
        player: String,
        /// All since their latest move, and those among it that tell them more than an onlooker.
        missed: Vec<Told>,
        private: Vec<Told>,
    },
}

/// A command that only the client can carry out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Service {
    Redraw,
    Flip,
    /// With what followed the word.
    Save(String),
    Games,
    Quit,
}

/// One player's actions up to a throw, the end of the turn or another player's decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Told {
    pub player: String,
    pub deed: Deed,
    /// As `--after` takes it, with `?` for what is not seen.
    pub text: String,
    pub outcomes: Vec<Outcome>,
    /// The sentences of the rules that have come into play for the first time at this sitting.
    pub lessons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    Plays(String),
    Throws {
        kept: Vec<u8>,
        thrown: Vec<u8>,
    },
    Stops,
    Passes,
    Skips,
    /// Chance has picked this move for the player.
    IsDealt(String),
    /// The rules show something before anything is done.
    Begins,
    /// With what they are called: `card` or `tile`.
    Shuffles(String),
    /// Of the player's move, or that of chance for them, only these ends are seen.
    MovesUnseen {
        from: Option<String>,
        to: Option<String>,
    },
    ThrowsUnseen,
    /// So many minutes have passed.
    Time(u16),
}

/// What one rule did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` for the move or the turn itself.
    pub rule: Option<String>,
    pub effects: Vec<Effect>,
}

/// Players, pieces and places are given by their names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// The owner is named where more than two play.
    Takes {
        piece: String,
        owner: Option<String>,
        places: Vec<String>,
    },
    TakesPieces(usize),
    LosesPieces(usize),
    Becomes {
        piece: String,
    },
    /// The owner is named unless it is the player's own.
    Travels {
        piece: String,
        owner: Option<String>,
        from: Vec<String>,
        to: Vec<String>,
    },
    /// Where nobody is seen to take them.
    PiecesLost {
        player: String,
        count: usize,
    },
    /// The words of a `show` step.
    Says(String),
    /// With no places, it is shown that there is no such piece.
    ShowsPieces {
        piece: String,
        owner: String,
        places: Vec<String>,
    },
    /// Of a counter, a mark or the dice.
    ShowsValue {
        player: Option<String>,
        label: String,
        value: String,
    },
    /// The pile is named unless it is its owner's only one.
    Cards {
        player: Option<String>,
        pile: Option<String>,
        news: CardNews,
    },
    Scores {
        player: String,
        gain: i32,
        total: i32,
    },
    /// A counter of one player, or of the game. `adds_up` if the difference means something.
    Counts {
        player: Option<String>,
        label: String,
        was: i32,
        now: i32,
        adds_up: bool,
    },
    /// The player has earned more of something, for this turn.
    Grants {
        label: String,
        amount: i32,
    },
    MatchPoints {
        player: String,
        total: i32,
    },
    /// A throw has wiped out what the turn had gathered.
    Forfeits {
        label: String,
        amount: i32,
    },
    Switches {
        player: Option<String>,
        label: String,
        on: bool,
    },
    Names {
        player: Option<String>,
        label: String,
        name: String,
    },
    GainsNothing,
    EndsTurn,
    MovesAgain {
        player: String,
    },
    MovesNext {
        player: String,
    },
    MissesTurn {
        player: String,
    },
    Starts {
        player: String,
    },
    Finishes {
        player: String,
        place: usize,
    },
    IsOut {
        player: String,
    },
    Check,
    /// One game of a match is over. A draw has no winners.
    EndsGame {
        number: u32,
        winners: Vec<String>,
    },
    SidesChange,
}

/// What is seen to happen to a pile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CardNews {
    Gets(Vec<String>),
    GivesUp(Vec<String>),
    Shows(Vec<String>),
    /// They have come into sight.
    Has(Vec<String>),
    /// Unseen cards have brought it to this size. With what they are called.
    Grows(usize, String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    TakenBack(Vec<String>),
    ResignationTakenBack,
    DrawTakenBack,
    /// By the computer of this name, or else by the people.
    Declined(Proposal, Option<String>),
    RulesChanged,
    Hint {
        text: String,
        /// How the player would stand after it.
        outlook: Option<Outlook>,
    },
    /// The legal moves, or those of the piece that was named by its place.
    Moves {
        moves: Vec<String>,
        of_piece: bool,
    },
    Explained(Explained),
    Rules(String),
    Position(String),
    History(Vec<Listed>),
    Sheet(Sheet),
    /// With a legal move, to show how they are written.
    Help(Option<String>),
    Review(Vec<Lapse>),
    Browsed(crate::Browsing),
}

impl Reply {
    /// Whether it is more than a few lines, as a rule.
    pub fn is_page(&self) -> bool {
        matches!(
            self,
            Self::Moves { of_piece: false, .. }
                | Self::Rules(_)
                | Self::Position(_)
                | Self::History(_)
                | Self::Sheet(_)
                | Self::Help(_)
                | Self::Review(_)
        )
    }
}

/// Why the table did not do as it was asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// With the piece that the touch-move rule has now come to hold the player to.
    Illegal {
        why: Explained,
        held_to: Option<String>,
    },
    /// With the command that it may be a slip for, or else a legal move.
    NotUnderstood {
        cause: Box<Refusal>,
        command: Option<String>,
        example: Option<String>,
    },
    /// Each of these three has the state of play, like `black to move`.
    Wait(String),
    NoMoveNow(String),
    NothingToChoose(String),
    GameOver,
    GameNotOver,
    OnlyWatching,
    OnlyComputers,
    TurnOver {
        before: String,
    },
    HeldTo(String),
    ThrowFirst,
    DiceAreThrown,
    ClockCalls,
    TooManyWays {
        count: usize,
        example: String,
    },
    NothingToUndo,
    NothingToRedo,
    UndoWouldReveal,
    LostOnTime,
    PastIsHidden,
    NoReviewOfSecrets,
    NoMoreMarks,
    NoScore,
    ScoreIsHidden,
    NoSuchPlace(String),
    NoSuchRule(String),
    NothingMayFollow,
    WhichMove,
}

/// A reason, with the rule that decides and any others that bear on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explained {
    pub reason: String,
    pub rules: Vec<Quoted>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quoted {
    pub name: String,
    pub sentence: String,
    /// The whole quotation, with its file and line.
    pub text: String,
}

impl From<Quote> for Quoted {
    fn from(quote: Quote) -> Self {
        Self { text: quote.to_string(), name: quote.name, sentence: quote.sentence }
    }
}

impl From<Explanation> for Explained {
    fn from(explanation: Explanation) -> Self {
        Self { reason: explanation.reason, rules: explanation.rules.into_iter().map(Quoted::from).collect() }
    }
}

/// Something that waits for yes or no.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub proposal: Proposal,
    /// The player who proposes it, and those who are asked.
    pub by: String,
    pub asked: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Proposal {
    Resign,
    Draw,
    Undo,
    Rematch,
    /// To go on under a rule file that has been edited since the game was saved.
    NewRules,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// None in a draw.
    pub winners: Vec<String>,
    /// The rule's name, or `resignation`, `agreement` or `time`.
    pub rule: String,
    /// The rule as it is quoted, or a sentence.
    pub cause: String,
}

/// A move that the review has marked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lapse {
    /// Counted as in the list of moves.
    pub number: u32,
    pub player: String,
    pub played: String,
    pub better: String,
    /// The share of a win that it gave away, from 0 to 1.
    pub loss: f64,
}
