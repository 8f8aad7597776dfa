//! What has been played, in the portions in which it is told, listed and saved.

use houserules_engine::{Action, Move, Piece};
use houserules_rules::{EntryId, PlaceId, Places, PlayerId};

use super::effects::{Account, Change, Gain};
use crate::{Board, Deed, Told};

/// Whose knowledge something is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Eyes {
    /// Nothing is hidden.
    All,
    /// Those of the person who began the game in this seat.
    Seat(usize),
    Onlooker,
}

/// One player's actions up to a throw, the end of the turn or another player's decision. In a game with secrets each
/// decision stands alone. So does a shuffle.
pub(super) struct Entry {
    pub player: PlayerId,
    /// Where that player's person began the game.
    pub seat: usize,
    /// How many actions came before it in the game.
    pub first: usize,
    pub actions: Vec<Action>,
    pub whole: Telling,
    /// In a game with secrets: for each seat, and then for an onlooker.
    pub parts: Vec<Telling>,
    /// The hidden pieces that it lets everybody look at once, before play begins.
    pub glimpse: Vec<(PlaceId, Piece)>,
    /// Whose turn it was made in, and how many turns came before. `None` in the opening and for a call of time.
    pub turn: Option<(PlayerId, u32)>,
    /// It ends a game of a match, which goes on.
    pub ends_game: bool,
    /// If the rules count rounds.
    pub round: Option<i32>,
    /// No more actions will join it.
    pub closed: bool,
    pub by_chance: bool,
    /// It is not listed: chance sets out a piece in a game with secrets, or it has no action and only shows something.
    pub sets_out: bool,
}

/// As much of an entry as some eyes see.
pub(super) struct Telling {
    pub told: Told,
    /// As the player would type it.
    pub spoken: String,
    /// For the list of moves: algebraic notation where that is the custom, and dice in brackets.
    pub short: String,
    /// The moves that are seen whole.
    pub moves: Vec<Move>,
    /// The rules that came into play, and those of them that are worth quoting once.
    pub causes: Vec<EntryId>,
    pub teaches: Vec<EntryId>,
    /// The places to draw the eye to.
    pub places: Places,
    pub gains: Vec<Gain>,
    pub captured: Vec<Piece>,
    /// The pieces that it leaves in check.
    pub checks: Places,
    /// The last position of the game that it ends, if the match then goes on.
    pub last_board: Option<Board>,
    /// It tells its seat more than an onlooker.
    pub is_private: bool,
}

impl Entry {
    /// How many actions had been played after it.
    pub fn end(&self) -> usize {
        self.first + self.actions.len()
    }

    pub fn to(&self, eyes: Eyes) -> &Telling {
        let part = match eyes {
            Eyes::All => None,
            Eyes::Seat(seat) => self.parts.get(seat),
            Eyes::Onlooker => self.parts.last(),
        };
        part.unwrap_or(&self.whole)
    }

    pub fn shuffles(&self) -> bool {
        matches!(self.whole.told.deed, Deed::Shuffles(_))
    }

    /// Whether it is worth a sentence.
    pub fn is_news(&self, eyes: Eyes) -> bool {
        !self.sets_out || (eyes != Eyes::All || self.actions.is_empty()) && !self.to(eyes).told.outcomes.is_empty()
    }
}

impl Telling {
    pub fn new(player: &str, deed: Deed, text: String, spoken: String, change: &Change, account: Account) -> Self {
        let short = match deed {
            Deed::Throws { .. } | Deed::ThrowsUnseen => {
                spoken.trim_start_matches("skip ").replacen("roll ", "[", 1) + "]"
            }
            _ => spoken.clone(),
        };
        let Account { outcomes, causes, teaches, gains, captured, .. } = account;
        let told = Told { player: player.to_owned(), deed, text, outcomes, lessons: Vec::new() };
        let (moves, (places, checks, last_board, is_private)) = (change.moves.to_vec(), Default::default());
        Self { told, spoken, short, moves, causes, teaches, places, gains, captured, checks, last_board, is_private }
    }

    /// The dice that lie on the table after it, if it is a throw.
    pub fn dice(&self) -> Option<Vec<u8>> {
        if let Deed::Throws { kept, thrown } = &self.told.deed { Some([&kept[..], thrown].concat()) } else { None }
    }
}

/// The entries of each turn that is listed. One of the opening, or a call of time, stands alone.
pub(super) fn turns(log: &[Entry]) -> impl DoubleEndedIterator<Item = &[Entry]> {
    let is_listed = |turn: &&[Entry]| !turn[0].sets_out && (turn[0].turn.is_some() || !turn[0].shuffles());
    log.chunk_by(|one, next| one.turn.is_some() && one.turn == next.turn).filter(is_listed)
}
