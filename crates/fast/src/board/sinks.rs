//! What becomes of the moves that are generated.

use houserules_engine::bits::Bits;
use houserules_engine::{Action, Move};
use houserules_rules::{KindId, PlaceId};

use super::gaits::Gait;

/// Legal moves that differ only in where they end.
#[derive(Clone, Copy)]
pub(super) struct Lot<'p, B> {
    pub gait: &'p Gait<B>,
    pub from: PlaceId,
    pub becomes: KindId,
    pub targets: B,
}

impl<'p, B: Bits> Lot<'p, B> {
    #[inline(always)]
    pub fn new(gait: &'p Gait<B>, from: PlaceId, targets: B) -> Self {
        Self { gait, from, becomes: Move::NO_KIND, targets }
    }

    #[inline(always)]
    pub fn complete(&self, to: PlaceId, occupied: B) -> Move {
        self.gait.complete(self.from, to, self.becomes, occupied)
    }
}

/// What is found by the rarer ways is collected apart and added afterwards, which lets a count stay in a register.
pub(super) trait Sink<B>: Sized {
    fn lot(&mut self, lot: Lot<B>);
    fn single(&mut self, made: Move);
    fn len(&self) -> usize;
    /// Lends itself, or a stand-in, to a function that is not inlined.
    fn lend(&mut self, to: impl FnOnce(&mut Self));
}

pub(super) struct Count(pub u32);

impl<B: Bits> Sink<B> for Count {
    #[inline(always)]
    fn lot(&mut self, lot: Lot<B>) {
        self.0 += lot.targets.count();
    }

    #[inline(always)]
    fn single(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    fn lend(&mut self, to: impl FnOnce(&mut Self)) {
        let mut more = Self(0);
        to(&mut more);
        self.0 += more.0;
    }
}

pub(super) struct List<'o, B> {
    pub out: &'o mut Vec<Action>,
    pub occupied: B,
}

impl<B: Bits> List<'_, B> {
    #[inline(never)]
    fn add(&mut self, gait: &Gait<B>, from: PlaceId, becomes: KindId, targets: B) {
        let (shared, victims) =
            (Move { from, becomes, ..gait.blank }, if gait.captures { self.occupied } else { B::NONE });
        let made = |to| Move { to, victim: if (victims & B::at(to)).any() { to } else { Move::NO_PLACE }, ..shared };
        // Each loop has all that does not change taken out of it.
        match gait.headings.from::<B>(from) {
            Some(ways) => {
                targets.places().for_each(|to| self.out.push(Action::Move(Move { way: ways[to.index()], ..made(to) })))
            }
            None => targets
                .places()
                .for_each(|to| self.out.push(Action::Move(Move { from: gait.start(from, to), ..made(to) }))),
        }
    }
}

impl<B: Bits> Sink<B> for List<'_, B> {
    #[inline(always)]
    fn lot(&mut self, lot: Lot<B>) {
        if lot.targets.any() {
            self.add(lot.gait, lot.from, lot.becomes, lot.targets);
        }
    }

    #[inline(always)]
    fn single(&mut self, made: Move) {
        self.out.push(Action::Move(made));
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.out.len()
    }

    #[inline(always)]
    fn lend(&mut self, to: impl FnOnce(&mut Self)) {
        to(self);
    }
}
