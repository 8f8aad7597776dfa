//! What lies under the tops of columns, while turns are counted.

use houserules_engine::Piece;
use houserules_engine::bits::Bits;
use houserules_engine::machine::State;
use houserules_engine::machine::layout::{Layout, OCCUPIED};
use houserules_rules::{KindId, PlayerId};

use super::gait::PLACES;

/// So many prisoners fit in a [`Trail`](super::chain::Trail), and all but one of so many pieces in a [`Pile`].
const MOST_PRISONERS: u32 = 32;
const MOST_PIECES: usize = 43;

/// Three bits for each piece, the uppermost lowest, and then a single bit.
type Pile = u128;
const NOTHING: Pile = 1;

pub struct Columns {
    piles: [Pile; PLACES],
    /// The old value of each pile that was changed.
    changes: Vec<(usize, Pile)>,
}

fn encode(piece: Piece) -> Pile {
    (piece.owner.0 << 2 | piece.kind.0).into()
}

impl Columns {
    /// `None` if there are too many pieces.
    pub fn read<B: Bits>(layout: &Layout<B>, state: &State<B>) -> Option<Box<Self>> {
        let places = || state.set(OCCUPIED).places();
        let pieces = || places().flat_map(|place| state.column(layout, place));
        let of_first = pieces().filter(|&&number| layout.numbered(number as usize).owner == PlayerId(0)).count();
        let all = pieces().count();
        if all > MOST_PIECES || of_first.max(all - of_first) > MOST_PRISONERS as usize {
            return None;
        }
        let mut columns = Box::new(Self { piles: [NOTHING; PLACES], changes: Vec::new() });
        for place in places() {
            let column = state.column(layout, place);
            let add = |pile: Pile, &number: &i32| pile << 3 | encode(layout.numbered(number as usize));
            columns.piles[place.index()] = column[..column.len() - 1].iter().fold(NOTHING, add);
        }
        Some(columns)
    }

    fn change(&mut self, place: impl Bits, change: impl FnOnce(Pile) -> Pile) -> Pile {
        let index = place.first().index() % PLACES;
        let old = self.piles[index];
        self.changes.push((index, old));
        self.piles[index] = change(old);
        old
    }

    /// To an empty place, or back to where it was.
    pub fn carry<B: Bits>(&mut self, from: B, to: B) {
        let pile = self.change(from, |_| NOTHING);
        self.change(to, |_| pile);
    }

    pub fn put_under(&mut self, place: impl Bits, piece: Piece) {
        self.change(place, |pile| pile ^ (encode(piece) ^ 0b1001) << pile.ilog2());
    }

    /// Gives the piece that shows once the top is gone.
    pub fn uncover(&mut self, place: impl Bits) -> Option<Piece> {
        let pile = self.change(place, |pile| (pile >> 3).max(NOTHING));
        (pile != NOTHING).then_some(Piece { owner: PlayerId(pile as u8 >> 2 & 1), kind: KindId(pile as u8 & 3) })
    }

    pub fn changes(&self) -> usize {
        self.changes.len()
    }

    /// Takes back all but so many changes.
    pub fn rewind(&mut self, changes: usize) {
        for (index, old) in self.changes.drain(changes..).rev() {
            self.piles[index] = old;
        }
    }
}
