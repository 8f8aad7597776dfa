//! What one party sees of a table, as data. A client draws it, and needs to know no rule.

use std::collections::BTreeMap;
use std::time::Duration;

use houserules_engine::{Piece, Position, Unseen};
use houserules_rules::{PlaceId, PlayerId, Rules, Slot};
use houserules_view::{Accent, Sheet};
use serde::{Deserialize, Serialize};

use crate::{Ending, Lapse, Question, Seat, Spot, Told};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Changes whenever the game does.
    pub revision: u64,
    pub wait: Wait,
    /// Like `white to move`.
    pub status: String,
    /// One for each player.
    pub sitters: Vec<Sitter>,
    /// The seat from which the board is best seen.
    pub facing: Option<PlayerId>,
    /// Who is to take a screen that several people share. Until they do, this is an onlooker's view.
    pub cover: Option<String>,
    pub board: Board,
    pub accents: Vec<(PlaceId, Accent)>,
    /// The places that end a race.
    pub finish: Vec<PlaceId>,
    /// If there are any, they stand in place of the board's own names.
    pub labels: Vec<(PlaceId, String)>,
    pub dice: Option<Dice>,
    /// What the party can do, if it is to move.
    pub prompt: Option<Prompt>,
    pub question: Option<Question>,
    pub buttons: Vec<Button>,
    /// The labels of the buttons that belong to the sitting and not to the position, such as `undo`.
    pub controls: Vec<String>,
    pub turns: Vec<Listed>,
    /// The latest thing that was done, and whether more may yet join it.
    pub latest: Option<(Told, bool)>,
    pub sheet: Option<Sheet>,
    pub browsing: Option<Browsing>,
    pub ending: Option<Ending>,
    /// Of the games of this sitting, once there has been a rematch or this one is over.
    pub tally: Option<Tally>,
    /// Which game of a match this is.
    pub game_number: Option<u32>,
    /// How long the game has lasted, if its rules ask.
    pub elapsed: Option<Duration>,
}

/// Whom the table is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wait {
    /// A person decides or throws for this player, or says what real dice show.
    Person(PlayerId),
    /// An errand finds the next action.
    Computer(PlayerId),
    /// The people are having their one look at hidden pieces that the opening shows to all.
    Look,
    /// The game has ended, or its rules have broken down.
    Nobody,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sitter {
    pub name: String,
    pub seat: Seat,
    /// The party has this seat and no other.
    pub is_you: bool,
    pub time_left: Option<Duration>,
    /// How far the player's pieces have still to go, in a race.
    pub pips: Option<i32>,
    pub match_points: Option<i32>,
    pub captured: Vec<Piece>,
}

/// A position without what is hidden from the party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub mover: PlayerId,
    /// For each place.
    pub pieces: Vec<Vec<Piece>>,
    /// For each slot.
    pub counters: Vec<i32>,
    /// For each slot, unless the mark is hidden or has its natural value.
    pub marks: Vec<Option<Vec<PlaceId>>>,
    /// For each pile its cards, top first, with `None` for one that is not seen.
    pub piles: Vec<Vec<Option<PlaceId>>>,
    pub concealed: Option<Concealed>,
    pub finished: Vec<PlayerId>,
    pub lost: Vec<PlayerId>,
}

/// What a party knows of the things that it cannot see: an [`Unseen`] that can be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Concealed {
    pub face_down: Vec<(PlaceId, PlayerId)>,
    pub fog: Vec<PlaceId>,
    pub counters: Vec<Slot>,
    pub marks: Vec<Slot>,
    pub dice: usize,
}

impl Board {
    /// A position or a view of one, with the value of each counter that is seen.
    pub(crate) fn of(position: Position, counters: &[Option<i32>]) -> Self {
        let Position { mover, pieces, piles, marks, finished, lost, unseen, .. } = position;
        let concealed = unseen.map(|unseen| {
            let Unseen { face_down, fog, counters, marks, dice } = *unseen;
            Concealed { face_down, fog: fog.iter().collect(), counters, marks, dice }
        });
        let counters = counters.iter().map(|value| value.unwrap_or(0)).collect();
        let marks = marks.into_iter().map(|mark| Some(mark?.iter().collect())).collect();
        Self { mover, pieces, counters, marks, piles, concealed, finished, lost }
    }

    /// As much of a position as a drawing needs.
    pub fn to_position(&self, rules: &Rules) -> Position {
        let Self { mover, pieces, counters, marks, piles, concealed, finished, lost } = self.clone();
        let mut counters: Vec<_> = counters.into_iter().map(Some).collect();
        let marks = marks.into_iter().map(|mark| Some(mark?.into_iter().collect())).collect();
        let unseen = concealed.map(|Concealed { face_down, fog, counters, marks, dice }| {
            Box::new(Unseen { face_down, fog: fog.into_iter().collect(), counters, marks, dice })
        });
        unseen.iter().flat_map(|unseen| &unseen.counters).for_each(|slot| counters[slot.index()] = None);
        Position { mover, pieces, piles, counters, marks, finished, lost, unseen, ..Position::empty(rules) }
    }
}

/// The dice in play, or else those that were thrown last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dice {
    pub faces: Vec<u8>,
    /// `None` while they are in play.
    pub thrown_by: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    /// What an empty line does, like `roll`.
    pub formality: Option<String>,
    /// Nothing has been done in this turn yet.
    pub opens_turn: bool,
    /// What real dice show is to be typed.
    pub wants_dice: bool,
    /// So many cards of a real pack are still to be typed.
    pub wants_cards: usize,
    /// What may be typed besides moves, like `stop`.
    pub words: Vec<String>,
    pub has_moves: bool,
    /// Some of them are made on the board.
    pub points_at_board: bool,
    /// Where each player has a grid: on whose.
    pub grid: Option<PlayerId>,
    /// A legal move, to show how they are typed.
    pub example: Option<String>,
    /// What each move has to name, like `place`, `angle` and `power`.
    pub choices: Vec<String>,
    /// The sentences of the rules that keep the player from stopping now.
    pub obligations: Vec<String>,
    /// The spots that lead somewhere.
    pub live: Vec<Spot>,
    /// The piece in the player's hand.
    pub chosen: Option<Spot>,
    /// The indices of the dice that are picked to be kept, if any may be.
    pub kept: Option<Vec<usize>>,
    pub aimed: Option<Aimed>,
}

/// A flick that is being aimed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aimed {
    pub disc: PlaceId,
    /// In degrees, and in hundredths of a square.
    pub angle: i32,
    pub distance: i32,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    /// Enter may press it unasked, since that gives up nothing.
    pub is_default: bool,
}

/// One turn in the list of moves. An action of the opening, or a call of time, stands alone and has no number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub number: Option<u32>,
    pub player: String,
    /// As players write it, with dice in brackets, what it scored, and the review's mark.
    pub short: String,
    /// Each part as it can be typed. With secrets, one that is another player's than the last begins with their name.
    pub parts: Vec<String>,
}

/// An earlier position that the party is looking at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Browsing {
    /// So many of the listed turns have been played, of so many.
    pub at: usize,
    pub of: usize,
    /// What was done in the last of them.
    pub told: Vec<Told>,
    /// The review's mark on the turn that comes next.
    pub lapse: Option<Lapse>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub games: u32,
    pub draws: u32,
    /// For whoever now sits in each seat.
    pub wins: Vec<u32>,
}

/// The fields of `moves --json`, which take longer to work out than a view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub to_move: Option<String>,
    pub moves: Vec<String>,
    pub position: String,
    pub scores: BTreeMap<String, i32>,
}
