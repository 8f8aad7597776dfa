//! What adding, moving, changing and removing pieces does to a world.

use houserules_engine::Piece;
use houserules_rules::{Arithmetic, KindId, Places, PlayerId, Slot};

use super::bounds::{Army, Contents, Region};
use super::range::Range;
use super::reckon::Selected;
use super::stock::Stock;
use super::world::World;

/// The slots of the marks that travel with a piece.
pub(super) fn travelling<'r>(stock: &Stock<'r>) -> impl Iterator<Item = usize> + use<'r> {
    let marks = stock.rules.marks.iter().filter(|mark| mark.per_piece);
    marks.flat_map(|mark| (0..mark.natural.len()).map(|index| mark.slot(index).index()))
}

impl World<'_> {
    fn each_spot_among(&mut self, places: Places, change: impl Fn(Contents) -> Contents) {
        for (region, contents) in self.now.places.iter().zip(&mut self.now.contents) {
            if !(region.may & places).is_empty() {
                *contents = change(*contents);
            }
        }
    }

    /// Some of these pieces may leave some of the places.
    pub(super) fn leave(&mut self, stock: &Stock, pieces: Army, places: Places) {
        self.vacant = self.vacant | places;
        self.each_spot_among(
            places,
            |held| if (held.pieces & pieces).is_empty() { held } else { held.or(Contents::EMPTY) },
        );
        for slot in travelling(stock) {
            let Region { may, must, most, .. } = self.marks[slot];
            self.marks[slot] = Region::new(may, must - places, 0, most);
        }
        self.disturb(pieces);
    }

    /// Some of these pieces may come to some of the places.
    pub(super) fn bring(&mut self, stock: &Stock, pieces: Army, places: Places) {
        for index in pieces.iter().map(|piece| stock.index(piece)) {
            self.stands[index] = self.stands[index] | places;
        }
        self.each_spot_among(places, |held| held.or(Contents::of(pieces)));
        for slot in travelling(stock) {
            let Region { may, must, most, .. } = self.marks[slot];
            self.marks[slot] = Region::new(may, must - places, 0, most);
            if self.bearers[slot].nothing {
                self.bearers[slot] = self.bearers[slot].or(Contents::of(pieces));
            }
        }
        self.disturb(pieces);
    }

    /// Changes the counts of some pieces, which between them gain so many.
    fn gain(&mut self, stock: &Stock, pieces: Army, amount: Range) {
        let amount = if pieces.single().is_some() { amount } else { amount.join(Range::ZERO) }.filled();
        for index in pieces.iter().map(|piece| stock.index(piece)) {
            self.counts[index] = self.counts[index].plus(amount).at_least(0).filled();
        }
    }

    /// So many of these pieces, from among the places, leave the game.
    pub(super) fn take_away(&mut self, stock: &Stock, pieces: Army, places: &Region, amount: Range) {
        let pieces = self.pieces_on(stock, pieces, places.may);
        if !pieces.is_empty() {
            self.gain(stock, pieces, Range::ZERO.apply(Arithmetic::Subtract, amount));
            self.leave(stock, pieces, places.may & self.places_of(stock, pieces));
        }
    }

    pub(super) fn add(&mut self, stock: &mut Stock, pieces: Army, places: Places, amount: Range) {
        stock.made = stock.made | pieces;
        self.gain(stock, pieces, amount);
        self.bring(stock, pieces, places);
    }

    pub(super) fn turn_into(&mut self, stock: &mut Stock, old: Piece, new: Piece, amount: Range) {
        if old != new {
            stock.note_change(old, new);
            self.gain(stock, Army::one(old), Range::ZERO.apply(Arithmetic::Subtract, amount));
            self.gain(stock, Army::one(new), amount);
            for bearers in self.bearers.iter_mut().filter(|bearers| bearers.pieces.contains(old)) {
                *bearers = bearers.or(Contents::of(Army::one(new)));
            }
        }
    }

    /// Lets marks go along with pieces, and gives those that may have, each with where it might be before.
    pub(super) fn carry_marks(&mut self, stock: &Stock, pieces: Army, from: Places, to: Places) -> Vec<(Slot, Places)> {
        let mut carried = Vec::new();
        for slot in travelling(stock) {
            let mark = self.marks[slot];
            if !(mark.may & from).is_empty() && !(self.bearers[slot].pieces & pieces).is_empty() {
                self.marks[slot] = Region::new(mark.may | to, Places::NONE, 0, mark.most);
                carried.push((Slot::new(slot), mark.may));
            }
        }
        carried
    }

    /// The selected pieces are no longer where they surely were selected.
    fn strike_out(&mut self, stock: &Stock, selected: &Selected, places: Places) {
        for index in selected.sure.iter().filter(|_| !stock.has_columns()).map(|piece| stock.index(piece)) {
            self.stands[index] = self.stands[index] - (selected.places.must & places);
        }
    }

    /// These return whether anything may change. `count` is how many pieces are selected.
    pub(super) fn remove(&mut self, stock: &Stock, selected: &Selected, count: Range) -> bool {
        self.take_away(stock, selected.may, &selected.places, count);
        self.strike_out(stock, selected, stock.places);
        count.high > 0
    }

    pub(super) fn send(&mut self, stock: &Stock, selected: &Selected, to: &Region) -> bool {
        let mut pieces = self.pieces_on(stock, selected.may, selected.places.may);
        let from = selected.places.may & self.places_of(stock, pieces);
        if from.is_empty() || to.most == 0 || from == to.may && from.len() == 1 {
            return false;
        } else if stock.has_columns() {
            pieces = self.pieces_on(stock, stock.pieces, from);
        }
        // On a single place, each piece that arrives removes the one that is there.
        let (landing, arrivals) = (Region::among(to.may & stock.single), from.len().min(selected.places.most) as i64);
        let may_be_many = !(from & stock.shared).is_empty() || stock.has_columns();
        let lost = self.pieces_on(stock, stock.pieces, landing.may);
        self.take_away(stock, lost, &landing, Range::between(0, 1));
        if !landing.may.is_empty() && (arrivals > 1 || may_be_many) {
            self.gain(stock, pieces, Range::between(Range::ANY.low, 0));
        }
        self.carry_marks(stock, pieces, from, to.may);
        self.carried.clear();
        self.leave(stock, pieces, from);
        self.strike_out(stock, selected, if to.least > 0 { stock.places } else { Places::NONE });
        self.bring(stock, pieces, to.may);
        true
    }

    /// An owner or a kind that is no index leaves that side of a piece as it is.
    pub(super) fn change(
        &mut self,
        stock: &mut Stock,
        selected: &Selected,
        count: Range,
        owner: Range,
        kind: Range,
    ) -> bool {
        let (rules, mut changes) = (stock.rules, Vec::new());
        let options = |value: Range, count: usize, old: usize| {
            value.indices(count).chain((value.low < 0 || value.high >= count as i64).then_some(old))
        };
        for old in self.pieces_on(stock, selected.may, selected.places.may).iter() {
            let places = self.stands[stock.index(old)] & selected.places.may;
            for owner in options(owner, rules.players.len(), old.owner.index()) {
                let new = |kind| Piece { owner: PlayerId::new(owner), kind: KindId::new(kind) };
                changes.extend(options(kind, rules.kinds.len(), old.kind.index()).map(|kind| (old, new(kind), places)));
            }
        }
        self.strike_out(stock, selected, stock.places);
        for &(old, new, places) in &changes {
            self.turn_into(stock, old, new, Range::between(0, count.high));
            self.disturb(Army::one(old));
            self.bring(stock, Army::one(new), places);
        }
        changes.iter().any(|(old, new, _)| old != new)
    }

    pub(super) fn put(&mut self, stock: &mut Stock, [owner, kind, amount]: [Range; 3], places: &Region) -> bool {
        let bits = |value: Range, count| value.indices(count).fold(0, |bits, index| bits | 1 << index);
        let pieces = Army::of(bits(owner, stock.rules.players.len()), bits(kind, stock.rules.kinds.len()));
        if pieces.is_empty() || amount.high < 1 || places.most == 0 {
            return false;
        }
        let is_sure = owner.single().is_some() && kind.single().is_some() && amount.low > 0;
        let landing = Region::new(places.may & stock.single, Places::NONE, 0, places.most);
        self.take_away(stock, stock.pieces, &landing, Range::between(0, landing.most as i64));
        let each = if (places.may - stock.single).is_empty() { 1 } else { amount.high };
        let low = if is_sure { places.least as i64 } else { 0 };
        if is_sure {
            self.stands.iter_mut().for_each(|stands| *stands = *stands - (places.must & stock.single));
            self.vacant = self.vacant - places.must;
        }
        self.add(stock, pieces, places.may, Range::between(low, (each * places.most as i64).min(Range::ANY.high)));
        true
    }

    /// Discs may slide anywhere, or off the board.
    pub(super) fn flick(&mut self, stock: &Stock) {
        let board = Region::among(stock.rules.board.on_board);
        let discs = self.pieces_on(stock, stock.pieces, board.may);
        self.take_away(stock, discs, &board, Range::between(0, board.most as i64));
        self.carry_marks(stock, discs, board.may, board.may);
        self.bring(stock, discs, board.may);
    }
}
