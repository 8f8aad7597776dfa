//! What becomes of the moves that are generated.

use arrayvec::ArrayVec;
use houserules_engine::Move;
use houserules_rules::{KindId, PlaceId};

use super::gaits::Gait;
use super::geometry::Word;

/// Legal moves that differ only in where they end.
#[derive(Clone, Copy)]
pub(super) struct Lot<'p, B> {
    pub gait: &'p Gait<B>,
    pub from: PlaceId,
    pub becomes: KindId,
    pub targets: B,
}

impl<'p, B: Word> Lot<'p, B> {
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
pub(super) trait Sink<'p, B>: Sized {
    /// Whether one move is enough.
    const IS_HASTY: bool = false;

    fn lot(&mut self, lot: Lot<'p, B>);
    fn single(&mut self, made: Move);
    fn is_empty(&self) -> bool;
    /// Whether it takes these moves before the machine has passed them.
    #[inline(always)]
    fn defer(&mut self, _lot: Lot<'p, B>) -> bool {
        false
    }
    /// Lends itself, or a stand-in, to a function that is not inlined.
    fn lend(&mut self, to: impl FnOnce(&mut Self));
}

#[derive(Default)]
pub(super) struct Count<const IS_HASTY: bool>(pub u32);

impl<'p, B: Word, const IS_HASTY: bool> Sink<'p, B> for Count<IS_HASTY> {
    const IS_HASTY: bool = IS_HASTY;

    #[inline(always)]
    fn lot(&mut self, lot: Lot<'p, B>) {
        self.0 += lot.targets.count();
    }

    #[inline(always)]
    fn single(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn lend(&mut self, to: impl FnOnce(&mut Self)) {
        let mut more = Self(0);
        to(&mut more);
        self.0 += more.0;
    }
}

/// Keeps the moves on the stack.
pub(super) struct Found<'p, B> {
    pub lots: ArrayVec<Lot<'p, B>, 96>,
    pub singles: ArrayVec<Move, 96>,
    /// Moves that the machine has yet to pass, if such are wanted. They are not in the total.
    pub deferred: Option<ArrayVec<Lot<'p, B>, 16>>,
    pub total: u32,
    pub overflowed: bool,
}

impl<'p, B: Word> Found<'p, B> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { lots: ArrayVec::new(), singles: ArrayVec::new(), deferred: None, total: 0, overflowed: false }
    }

    #[inline(always)]
    pub fn each(&self, occupied: B, mut visit: impl FnMut(Move)) {
        for lot in &self.lots {
            for to in lot.targets.places() {
                visit(lot.complete(to, occupied));
            }
        }
        for &made in &self.singles {
            visit(made);
        }
    }

    #[inline(always)]
    pub fn deferred_moves(&self) -> u32 {
        self.deferred.iter().flatten().map(|lot| lot.targets.count()).sum()
    }

    /// Takes out the deferred move with so many before it.
    pub fn take_deferred(&mut self, mut before: u32) -> Option<(Lot<'p, B>, PlaceId)> {
        for lot in self.deferred.iter_mut().flatten() {
            if let Some(rest) = before.checked_sub(lot.targets.count()) {
                before = rest;
            } else {
                let to = lot.targets.nth(before);
                lot.targets ^= B::one(to);
                return Some((*lot, to));
            }
        }
        None
    }

    /// The move with so many before it.
    #[inline(always)]
    pub fn nth(&self, mut before: u32, occupied: B) -> Option<Move> {
        for lot in &self.lots {
            match before.checked_sub(lot.targets.count()) {
                Some(rest) => before = rest,
                None => return Some(lot.complete(lot.targets.nth(before), occupied)),
            }
        }
        self.singles.get(before as usize).copied()
    }
}

impl<'p, B: Word> Sink<'p, B> for Found<'p, B> {
    #[inline(always)]
    fn lot(&mut self, lot: Lot<'p, B>) {
        if lot.targets.any() {
            self.total += lot.targets.count();
            self.overflowed |= self.lots.try_push(lot).is_err();
        }
    }

    #[inline(always)]
    fn single(&mut self, made: Move) {
        self.total += 1;
        self.overflowed |= self.singles.try_push(made).is_err();
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.total == 0
    }

    #[inline(always)]
    fn defer(&mut self, lot: Lot<'p, B>) -> bool {
        self.deferred.as_mut().is_some_and(|deferred| deferred.try_push(lot).is_ok())
    }

    #[inline(always)]
    fn lend(&mut self, to: impl FnOnce(&mut Self)) {
        to(self);
    }
}
