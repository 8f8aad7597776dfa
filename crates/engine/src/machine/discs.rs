//! Applies a flick to a position.

use houserules_rules::{EntryId, PlaceId, Slot};

use super::layout::{Cell, Layout, OCCUPIED};
use super::{Code, State};
use crate::bits::Bits;
use crate::physics::{self, Disc, Shot};

/// The work of a flick, for each pair of discs.
const PAIR_WORK: usize = 4;

impl<B: Bits> Code<B> {
    pub(super) fn flick(&self, state: &mut State<B>, shot: Shot, entry: Option<EntryId>) {
        let layout = &self.layout;
        let places = state.set(OCCUPIED) & layout.on_board & !(layout.shared | layout.stacked);
        let Some((right, up)) = self.rules.board.disc_shift else { return };
        if !state.spend(PAIR_WORK * places.count().pow(2) as usize, entry) {
            return;
        }
        let cell = |first: Slot, place: PlaceId| Layout::<B>::counter(first) + Cell::from(place.0);
        let disc = |place| Disc { place, shift: (state.cell(cell(right, place)), state.cell(cell(up, place))) };
        let discs: Vec<_> = places.places().map(disc).collect();
        let rested = physics::flick(&self.rules.board, &discs, shot);

        let marks_on =
            |place| layout.per_piece_marks.iter().copied().filter(|&mark| state.set(mark).has(place)).collect();
        let moved = discs.iter().zip(rested).filter(|&(&before, after)| after != Some(before));
        let moved: Vec<(_, _, _, Vec<_>)> = moved
            .map(|(before, after)| (before.place, after, state.top(layout, before.place), marks_on(before.place)))
            .collect();
        for &(place, ..) in &moved {
            state.sweep(layout, B::one(place));
            [right, up].into_iter().for_each(|first| state.write(cell(first, place), 0));
        }
        for (_, after, piece, marks) in moved {
            if let (Some(Disc { place, shift }), Some(piece)) = (after, piece) {
                state.put(layout, place, piece, 1, false);
                state.write(cell(right, place), shift.0);
                state.write(cell(up, place), shift.1);
                marks.into_iter().for_each(|mark| *state.set_mut(mark) |= B::one(place));
            }
        }
    }
}
