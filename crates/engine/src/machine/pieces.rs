//! Putting, moving and removing pieces, on each sort of place.

use houserules_rules::{KindId, PlaceId, PlayerId, limits};

use super::State;
use super::layout::{Cell, Layout, OCCUPIED, Register};
use crate::bits::Bits;
use crate::{FaultKind, Move, Piece};

impl<B: Bits> State<B> {
    /// The piece on a single place, the top of a column, or the first piece of a shared place.
    #[inline]
    pub fn top(&self, layout: &Layout<B>, place: PlaceId) -> Option<Piece> {
        let bit = B::one(place);
        let owner =
            (0..layout.players).map(PlayerId::new).find(|&owner| (self.set(Layout::<B>::owner(owner)) & bit).any())?;
        let mut pieces = (0..layout.kinds).map(|kind| Piece { owner, kind: KindId::new(kind) });
        pieces.find(|&piece| (self.set(layout.piece(piece)) & bit).any())
    }

    /// A column from its foot, as the numbers of its pieces.
    pub fn column(&self, layout: &Layout<B>, place: PlaceId) -> &[i32] {
        let store = layout.store(place);
        &self.cells[store as usize + 1..][..self.cell(store) as usize]
    }

    /// How many of this piece a place holds, anywhere in a column.
    pub fn count(&self, layout: &Layout<B>, place: PlaceId, piece: Piece) -> usize {
        if layout.shared.has(place) {
            self.cell(layout.pile(place, piece)) as usize
        } else if layout.stacked.has(place) {
            self.column(layout, place).iter().filter(|&&number| number as usize == layout.number(piece)).count()
        } else {
            self.set(layout.piece(piece)).has(place).into()
        }
    }

    /// Shows the piece on those of the places that are empty, and hides it on those where it stands alone.
    #[inline(always)]
    pub fn toggle(&mut self, layout: &Layout<B>, piece: Piece, places: B) {
        *self.set_mut(layout.piece(piece)) ^= places;
        *self.set_mut(Layout::<B>::owner(piece.owner)) ^= places;
        *self.set_mut(OCCUPIED) ^= places;
    }

    /// Makes or unmakes a player's move that only shifts or puts a piece, with none of its rules.
    #[inline(always)]
    pub fn shift(&mut self, layout: &Layout<B>, owner: PlayerId, made: &Move) {
        self.toggle(layout, Piece { owner, kind: made.piece }, B::one(made.from) | B::at(made.to));
    }

    /// Takes whatever is on these places out of the registers of the pieces.
    #[inline]
    pub fn blank(&mut self, layout: &Layout<B>, places: B) {
        let registers = usize::from(OCCUPIED)..=usize::from(OCCUPIED) + layout.players * (1 + layout.kinds);
        self.registers[registers].iter_mut().for_each(|set| *set &= !places);
    }

    /// Empties single places.
    #[inline]
    pub fn sweep(&mut self, layout: &Layout<B>, places: B) {
        self.blank(layout, places);
        self.drop_marks(layout, places);
    }

    #[inline(always)]
    fn drop_marks(&mut self, layout: &Layout<B>, places: B) {
        layout.per_piece_marks.iter().for_each(|&mark| *self.set_mut(mark) &= !places);
    }

    #[inline(always)]
    pub fn carry_marks(&mut self, layout: &Layout<B>, from: B, to: B) {
        let mut carry = |&mark: &Register| {
            let marked = self.set(mark);
            *self.set_mut(mark) = marked & !(from | to) | if (marked & from).any() { to } else { B::NONE };
        };
        match &layout.per_piece_marks[..] {
            [] => {}
            [mark] => carry(mark),
            marks => marks.iter().for_each(carry),
        }
    }

    /// Changes how many of a piece a shared place holds.
    fn pile_up(&mut self, layout: &Layout<B>, place: PlaceId, piece: Piece, more: i32) {
        let (cell, bit) = (layout.pile(place, piece), B::one(place));
        let count = self.cell(cell).saturating_add(more);
        if count > limits::PILE as i32 {
            return self.fail(FaultKind::Impossible("too many pieces on one place"), None);
        }
        self.write(cell, count.max(0));
        let owner = Layout::<B>::owner(piece.owner);
        if count > 0 {
            [layout.piece(piece), owner, OCCUPIED].into_iter().for_each(|register| *self.set_mut(register) |= bit);
            return;
        }
        *self.set_mut(layout.piece(piece)) &= !bit;
        let kinds = (0..layout.kinds).map(|kind| layout.piece(Piece { kind: KindId::new(kind), ..piece }));
        *self.set_mut(owner) = kinds.fold(B::NONE, |set, register| set | self.set(register));
        let owners = (0..layout.players).map(|owner| Layout::<B>::owner(PlayerId::new(owner)));
        *self.set_mut(OCCUPIED) = owners.fold(B::NONE, |set, register| set | self.set(register));
    }

    fn set_height(&mut self, layout: &Layout<B>, place: PlaceId, height: i32) {
        self.write(layout.store(place), height);
        self.work += 1 + height as usize / 2 + layout.registers * B::WIDTH / 2048;
        self.blank(layout, B::one(place));
        if let Some(&top) = self.column(layout, place).last() {
            self.toggle(layout, layout.numbered(top as usize), B::one(place));
        }
    }

    fn stack(&mut self, layout: &Layout<B>, place: PlaceId, piece: Piece, under: bool) {
        let store = layout.store(place);
        let height = self.cell(store);
        if height >= limits::COLUMN as i32 {
            return self.fail(FaultKind::Impossible("a column that is too high"), None);
        }
        let level = if under { 1 } else { height as Cell + 1 };
        for higher in (level..=height as Cell).rev() {
            self.write(store + higher + 1, self.cell(store + higher));
        }
        self.write(store + level, layout.number(piece) as i32);
        self.set_height(layout, place, height + 1);
    }

    /// What a single place held is removed.
    #[inline]
    pub fn put(&mut self, layout: &Layout<B>, place: PlaceId, piece: Piece, amount: i32, under: bool) {
        let bit = B::one(place);
        if amount < 1 {
        } else if (layout.shared & bit).any() {
            self.pile_up(layout, place, piece, amount);
        } else if (layout.stacked & bit).any() {
            (0..amount.min(limits::COLUMN as i32 + 1)).for_each(|_| self.stack(layout, place, piece, under));
        } else {
            if (self.set(OCCUPIED) & bit).any() {
                self.sweep(layout, bit);
            }
            self.toggle(layout, piece, bit);
        }
    }

    /// Takes away up to so many of a piece that the place shows.
    pub fn remove(&mut self, layout: &Layout<B>, place: PlaceId, piece: Piece, amount: i32) {
        if layout.shared.has(place) {
            return self.pile_up(layout, place, piece, -amount);
        }
        if layout.stacked.has(place) {
            self.set_height(layout, place, self.cell(layout.store(place)) - 1);
        } else {
            self.toggle(layout, piece, B::one(place));
        }
        self.drop_marks(layout, B::one(place));
    }

    /// Moves up to so many of a piece that the place shows, or the whole column under it, to another place.
    pub fn carry(&mut self, layout: &Layout<B>, from: PlaceId, to: PlaceId, piece: Piece, amount: i32) {
        if layout.shared.has(from) {
            let amount = amount.min(self.cell(layout.pile(from, piece)));
            self.pile_up(layout, from, piece, -amount);
            return self.put(layout, to, piece, amount, false);
        }
        if layout.stacked.has(from) {
            for level in 0..self.column(layout, from).len() {
                self.put(layout, to, layout.numbered(self.column(layout, from)[level] as usize), 1, false);
            }
            self.set_height(layout, from, 0);
        } else {
            self.toggle(layout, piece, B::one(from));
            self.put(layout, to, piece, 1, false);
        }
        self.carry_marks(layout, B::one(from), B::one(to) & !layout.shared);
    }

    /// Changes up to so many of a piece that the place shows.
    pub fn change(&mut self, layout: &Layout<B>, place: PlaceId, old: Piece, new: Piece, amount: i32) {
        if layout.shared.has(place) {
            let amount = amount.min(self.cell(layout.pile(place, old)));
            self.pile_up(layout, place, old, -amount);
            return self.pile_up(layout, place, new, amount);
        }
        if layout.stacked.has(place) {
            let store = layout.store(place);
            self.write(store + self.cell(store) as Cell, layout.number(new) as i32);
        }
        self.toggle(layout, old, B::one(place));
        self.toggle(layout, new, B::one(place));
    }
}
