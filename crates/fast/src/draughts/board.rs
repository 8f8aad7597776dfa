//! A position in four words.

use houserules_engine::Piece;
use houserules_engine::bits::Bits;
use houserules_engine::machine::State;
use houserules_engine::machine::layout::Layout;
use houserules_rules::{KindId, PlayerId};

/// So many kinds of piece fit in two bits.
pub const KINDS: usize = 4;

/// A kind of piece, with each bit of its index spread over a whole word.
#[derive(Clone, Copy)]
pub struct Kind<B> {
    pub id: KindId,
    low: B,
    high: B,
}

impl<B: Bits> Kind<B> {
    #[inline(always)]
    pub fn new(id: KindId) -> Self {
        let spread = |bit: u8| if id.0 & bit == 0 { B::NONE } else { B::ALL };
        Self { id, low: spread(1), high: spread(2) }
    }
}

/// The pieces as one player sees them. Of a column only the top shows.
#[derive(Clone, Copy)]
pub struct Board<B> {
    pub own: B,
    pub enemy: B,
    /// The bits of each piece's kind. On an empty place they mean nothing.
    low: B,
    high: B,
}

pub fn opponent(player: PlayerId) -> PlayerId {
    PlayerId(player.0 ^ 1)
}

impl<B: Bits> Board<B> {
    #[inline(always)]
    pub fn read(layout: &Layout<B>, state: &State<B>, player: PlayerId) -> Self {
        let pieces = |kind: u8| {
            let of = |owner| state.set(layout.piece(Piece { owner: PlayerId(owner), kind: KindId(kind) }));
            if usize::from(kind) < layout.kinds { of(0) | of(1) } else { B::NONE }
        };
        let (own, enemy) = (state.set(Layout::<B>::owner(player)), state.set(Layout::<B>::owner(opponent(player))));
        Self {
            own: own & layout.on_board,
            enemy: enemy & layout.on_board,
            low: pieces(1) | pieces(3),
            high: pieces(2) | pieces(3),
        }
    }

    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.own | self.enemy
    }

    /// It may hold empty places too.
    #[inline(always)]
    pub fn of_kind(&self, kind: &Kind<B>) -> B {
        !((self.low ^ kind.low) | (self.high ^ kind.high))
    }

    #[inline(always)]
    pub fn set_kind(&mut self, places: B, kind: &Kind<B>) {
        self.low ^= (self.low ^ kind.low) & places;
        self.high ^= (self.high ^ kind.high) & places;
    }
}
