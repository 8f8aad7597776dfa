//! A position on its layout, with what a player's attention should go to.

use std::sync::Arc;

use houserules_engine::physics::SHIFTS_PER_SQUARE;
use houserules_engine::{Piece, Position, interpreter};
use houserules_rules::{Counter, KindId, Num, PlaceId, Places, PlayerId, Rules, Slot, Unit};
use serde::{Deserialize, Serialize};

use crate::marked::Marked;
use crate::{Layout, Line, Room, Style};

pub(crate) const TEXT_WIDTH: usize = 78;

/// Why a place stands out. Of several, the last in this order shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Accent {
    LastMove,
    /// The piece here has been captured, and stays until the turn ends.
    Jumped,
    Check,
    /// The piece here has a capture that must be made.
    Compulsory,
    Target,
    Chosen,
}

/// What is said beside a player's name that no position holds.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// Like `you`. It may be empty.
    pub who: String,
    /// With whether time is short.
    pub clock: Option<(String, bool)>,
    pub pips: Option<i32>,
    pub captured: Vec<Piece>,
}

pub struct Scene<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) layout: &'a Layout,
    pub(crate) position: &'a Position,
    pub(crate) style: Style,
    counters: Vec<i32>,
    pub(crate) marked: Vec<Marked>,
    pub accents: Vec<(PlaceId, Accent)>,
    /// An index into [`Layout::cells`].
    pub cursor: Option<usize>,
    /// The first copy of a card.
    pub card_cursor: Option<PlaceId>,
    /// At first the dice in play.
    pub dice: Vec<u8>,
    /// Points on the line of a flick that is being aimed, measured as discs are.
    pub aim: Vec<(f64, f64)>,
    /// Whose share of an area takes the accents. At first the player to move.
    pub decider: PlayerId,
    /// Where each player has a grid: whose takes the accents, if not the decider's.
    pub grid: Option<PlayerId>,
    /// Whose things lie nearest.
    pub viewer: PlayerId,
    /// The decider's pieces in the panel that stand out.
    pub held: Option<(PlaceId, KindId)>,
    /// If there are any, a track shows these in place of its own names.
    pub labels: Vec<(PlaceId, String)>,
    /// The places that end a race.
    pub finish: Places,
    /// For each player, or for none.
    pub remarks: Vec<Remarks>,
}

impl<'a> Scene<'a> {
    pub fn new(rules: &'a Rules, layout: &'a Layout, position: &'a Position, style: Style) -> Self {
        let counters = counter_values(rules, position);
        let dice = position.progress.as_ref().map(|progress| progress.dice.clone()).unwrap_or_default();
        Self {
            rules,
            layout,
            position,
            style,
            counters,
            marked: Marked::all(rules, position),
            accents: Vec::new(),
            cursor: None,
            card_cursor: None,
            grid: None,
            dice,
            aim: Vec::new(),
            decider: position.mover,
            viewer: PlayerId(0),
            held: None,
            labels: Vec::new(),
            finish: Places::NONE,
            remarks: Vec::new(),
        }
    }

    /// The board, and under it the dice, the players and the legend.
    pub fn to_text(&self) -> String {
        let board = self.board(Room::Least).lines;
        let beside = [self.dice_line(), self.panel(TEXT_WIDTH).lines, self.legend(TEXT_WIDTH, true)].concat();
        let gap = (!board.is_empty() && !beside.is_empty()).then(Line::default);
        board.iter().chain(&gap).chain(&beside).map(|line| line.to_text(self.style.colour) + "\n").collect()
    }

    /// The same without the board, for those who listen.
    pub fn to_words(&self) -> String {
        let piles = self.spread().iter().map(|laid| Line::plain(&format!("  {}", self.spoken_pile(laid)))).collect();
        [piles, self.dice_line(), self.spoken_panel()].concat().iter().map(|line| line.to_text(false) + "\n").collect()
    }

    fn dice_line(&self) -> Vec<Line> {
        let faces = self.dice(TEXT_WIDTH - 8, false).lines.into_iter();
        faces.map(|faces| Line::plain("  Dice: ").then(faces)).collect()
    }

    /// The centre of the disc that belongs to a place, in squares right of and above the middle of a1.
    pub fn disc_centre(&self, place: PlaceId) -> Option<(f64, f64)> {
        let ((right, up), (file, rank)) = (self.rules.board.disc_shift?, self.rules.board.coordinates(place)?);
        let shift =
            |first: Slot| f64::from(self.counters[first.index() + place.index()]) / f64::from(SHIFTS_PER_SQUARE);
        Some((file as f64 + shift(right), rank as f64 + shift(up)))
    }

    pub(crate) fn value(&self, counter: &Counter, index: usize) -> i32 {
        self.counters[counter.slot(index).index()]
    }

    pub(crate) fn hides(&self, counter: Slot) -> bool {
        self.position.unseen.as_ref().is_some_and(|unseen| unseen.counters.contains(&counter))
    }

    /// The dice, with `None` for each that is hidden.
    pub(crate) fn faces(&self) -> Vec<Option<u8>> {
        match self.position.unseen.as_ref().map_or(0, |unseen| unseen.dice) {
            0 => self.dice.iter().copied().map(Some).collect(),
            hidden => vec![None; hidden],
        }
    }

    pub(crate) fn accent(&self, place: PlaceId) -> Option<Accent> {
        self.accents.iter().filter(|(accented, _)| *accented == place).map(|&(_, accent)| accent).max()
    }
}

/// A position leaves out natural values, and only an engine can work out those that depend on the pieces.
fn counter_values(rules: &Rules, position: &Position) -> Vec<i32> {
    let (mut values, mut game) = (vec![0; position.counters.len()], None);
    let load = || {
        let mut game = interpreter(Arc::new(rules.clone()));
        game.load(position).ok().map(|()| game)
    };
    for counter in &rules.counters {
        for (index, natural) in counter.natural.iter().enumerate() {
            let slot = counter.slot(index);
            values[slot.index()] = match (position.counters[slot.index()], natural) {
                (Some(value), _) | (None, &Num::Const(value)) => value,
                (None, _) if matches!(counter.unit, Unit::Suit | Unit::Rank) && position.unseen.is_none() => {
                    game.get_or_insert_with(load).as_ref().map_or(0, |game| game.counter(slot))
                }
                (None, _) => 0,
            };
        }
    }
    values
}
