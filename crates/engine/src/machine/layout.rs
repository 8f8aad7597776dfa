//! Where each part of a position is kept.

use std::ops::Range;

use houserules_rules::{Holding, KindId, PlaceId, Places, PlayerId, Rules, Slot, limits};

use super::ways::Way;
use crate::Piece;
use crate::bits::Bits;

/// An index into a state's sets of places.
pub type Register = u16;
/// An index into a state's numbers.
pub type Cell = u32;

pub const REGISTERS: usize = 512;
/// So many can be told apart from each other and from [`NOWHERE`] by their low byte.
pub const LOW_REGISTERS: usize = 255;
pub const FROM: Register = 0;
pub const TO: Register = 1;
pub const VICTIM: Register = 2;
pub const LAST: Register = 3;
/// Areas included. The registers from here on make up the position.
pub const OCCUPIED: Register = 4;
const OWNERS: Register = 5;
/// Always empty.
pub const NOWHERE: Register = REGISTERS as Register - 1;

pub const ZERO: Cell = 0;
pub const DICE_COUNT: Cell = 1;
pub const DICE_SUM: Cell = 2;
/// No die in play shows more.
pub const DICE_BOUND: Cell = 3;
/// For each player: 0 while playing, `n` for the `n`-th to finish, and `-n` for the `n`-th to lose.
pub const STANDINGS: Cell = 4;
pub const SHOWING: Cell = STANDINGS + limits::PLAYERS as Cell;
const COUNTERS: Cell = SHOWING + limits::HIGHEST_FACE as Cell + 1;

pub struct Layout<B> {
    pub players: usize,
    pub kinds: usize,
    pub places: usize,
    pub on_board: B,
    /// The board, the areas and the cards.
    pub everywhere: B,
    pub shared: B,
    pub stacked: B,
    pub ways: Vec<Way<B>>,
    pub per_piece_marks: Vec<Register>,
    pub registers: usize,
    pub cells: usize,
    first_mark: Register,
    /// For a shared place, the count of each piece starts here. For a column, its height, then its pieces from the foot.
    stores: Vec<Cell>,
    /// The counters that are part of what makes a position the same.
    pub identifying: Vec<Range<usize>>,
}

impl<B: Bits> Layout<B> {
    pub fn new(rules: &Rules) -> Self {
        let (board, players, kinds) = (&rules.board, rules.players.len(), rules.kinds.len());
        let holding = |holding| if board.holding == holding { board.on_board } else { Places::NONE };
        let (shared, stacked) = (holding(Holding::Shared) | board.areas, holding(Holding::Stacked));
        let mut cells = COUNTERS as usize + rules.counter_slots();
        let mut store = |place: PlaceId| {
            let start = cells;
            cells += usize::from(shared.contains(place)) * players * kinds;
            cells += usize::from(stacked.contains(place)) * (limits::COLUMN + 1);
            start as Cell
        };
        let stores = (0..board.places.len()).map(|index| store(PlaceId::new(index))).collect();
        let first_mark = OWNERS + (players * (1 + kinds)) as Register;
        let per_piece = rules.marks.iter().filter(|mark| mark.per_piece);
        let identifying = rules.counters.iter().filter(|counter| counter.identifies).map(|counter| {
            let first = Self::counter(counter.first_slot) as usize;
            first..first + counter.natural.len()
        });
        Self {
            on_board: B::of(&board.on_board),
            everywhere: B::of(&board.everywhere()),
            shared: B::of(&shared),
            stacked: B::of(&stacked),
            ways: board.directions.iter().map(Way::new).collect(),
            per_piece_marks: per_piece
                .flat_map(|mark| (0..mark.natural.len()).map(|index| first_mark + mark.slot(index).0))
                .collect(),
            registers: (usize::from(first_mark) + rules.mark_slots()).min(NOWHERE.into()),
            identifying: identifying.collect(),
            players,
            kinds,
            places: board.places.len(),
            cells,
            first_mark,
            stores,
        }
    }

    #[inline(always)]
    pub fn owner(player: PlayerId) -> Register {
        OWNERS + Register::from(player.0)
    }

    /// Of a column, only the top is in these.
    #[inline(always)]
    pub fn piece(&self, piece: Piece) -> Register {
        OWNERS + (self.players + self.number(piece)) as Register
    }

    #[inline(always)]
    pub fn mark(&self, slot: Slot) -> Register {
        self.first_mark + slot.0
    }

    #[inline(always)]
    pub fn counter(slot: Slot) -> Cell {
        COUNTERS + Cell::from(slot.0)
    }

    #[inline(always)]
    pub fn store(&self, place: PlaceId) -> Cell {
        self.stores[place.index()]
    }

    /// The count of a piece on a shared place.
    #[inline(always)]
    pub fn pile(&self, place: PlaceId, piece: Piece) -> Cell {
        self.store(place) + self.number(piece) as Cell
    }

    #[inline(always)]
    pub fn number(&self, piece: Piece) -> usize {
        piece.owner.index() * self.kinds + piece.kind.index()
    }

    pub fn numbered(&self, number: usize) -> Piece {
        Piece { owner: PlayerId::new(number / self.kinds), kind: KindId::new(number % self.kinds) }
    }

    /// The pieces of these owners and kinds, one bit for each, in rising order.
    #[inline]
    pub fn pieces(&self, owners: u32, kinds: u32) -> impl Iterator<Item = Piece> + use<B> {
        let among = |mask: u32, count: usize| (u64::from(mask) & ((1 << count) - 1)).places().map(|bit| bit.0 as u8);
        let kind_count = self.kinds;
        among(owners, self.players).flat_map(move |owner| {
            among(kinds, kind_count).map(move |kind| Piece { owner: PlayerId(owner), kind: KindId(kind) })
        })
    }

    /// The fewest registers that together hold the places of these pieces.
    pub fn registers_of(&self, owners: u32, kinds: u32) -> Vec<Register> {
        let covers = |mask: u32, count: usize| mask.trailing_ones() as usize >= count;
        match (covers(owners, self.players), covers(kinds, self.kinds)) {
            (true, true) => vec![OCCUPIED],
            (false, true) => self.pieces(owners, 1).map(|piece| Self::owner(piece.owner)).collect(),
            _ => self.pieces(owners, kinds).map(|piece| self.piece(piece)).collect(),
        }
    }
}
