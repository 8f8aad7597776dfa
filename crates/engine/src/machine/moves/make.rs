//! Making a move.

use houserules_rules::{PlaceId, PlayerId};

use super::{Pattern, Shape};
use crate::bits::Bits;
use crate::machine::layout::{LAST, OCCUPIED};
use crate::machine::lower::StmtCode;
use crate::machine::{Code, State};
use crate::plan::Capture;
use crate::{Move, Piece};

impl<B: Bits> Code<B> {
    #[inline(always)]
    fn run_hooks(&self, state: &mut State<B>, hooks: &[StmtCode<B>]) -> bool {
        hooks.iter().fold(false, |stops, hook| hook(self, state) | stops)
    }

    /// Makes a move with all its rules, and answers whether one of them came to a `stop`.
    #[inline]
    pub fn make(&self, state: &mut State<B>, pattern: &Pattern<B>, made: Move) -> bool {
        state.focus(made);
        let mut stops = self.run_hooks(state, &pattern.before);
        if made.victim != Move::NO_PLACE {
            match &pattern.on_capture {
                Some(hooks) => stops |= self.run_hooks(state, hooks),
                None => self.capture(state, pattern.player, made.victim),
            }
        }
        let piece = Piece { owner: pattern.player, kind: made.piece };
        match pattern.shape {
            Shape::Named if made.piece != Move::NO_KIND => state.put(&self.layout, made.to, piece, 1, false),
            Shape::Named | Shape::Plain | Shape::Menu(_) => {}
            _ => self.go(state, pattern.capture, piece, made),
        }
        stops |= self.run_hooks(state, &pattern.after);
        *state.set_mut(LAST) = B::one(made.to);
        stops
    }

    /// Removes one piece; from a shared place another player's, if there is one.
    #[inline]
    fn capture(&self, state: &mut State<B>, player: PlayerId, place: PlaceId) {
        let layout = &self.layout;
        if !(layout.shared | layout.stacked).has(place) {
            return state.sweep(layout, B::one(place));
        }
        let foreign = layout.pieces(!(1 << player.0), !0).find(|&piece| state.set(layout.piece(piece)).has(place));
        if let Some(piece) = foreign.or_else(|| state.top(layout, place)) {
            state.remove(layout, place, piece, 1);
        }
    }

    #[inline(always)]
    fn go(&self, state: &mut State<B>, capture: Capture, mut piece: Piece, made: Move) {
        let (layout, from, to) = (&self.layout, B::one(made.from), B::one(made.to));
        if !(state.set(layout.piece(piece)) & from).any() {
            // It is another player's piece, or an earlier rule has changed or removed it.
            let same_kind =
                layout.pieces(!0, 1 << piece.kind.0).find(|&other| (state.set(layout.piece(other)) & from).any());
            let Some(there) = same_kind.or_else(|| state.top(layout, made.from)) else { return };
            piece = there;
        }
        let arrived = Piece { kind: made.becomes().unwrap_or(piece.kind), ..piece };
        if ((from | to) & (layout.shared | layout.stacked)).any() {
            if capture == Capture::Taking && layout.stacked.has(made.to) {
                self.capture(state, piece.owner, made.to);
            }
            state.carry(layout, made.from, made.to, piece, 1);
            if arrived != piece && state.fault.is_none() {
                state.change(layout, made.to, piece, arrived, 1);
            }
            return;
        }
        if (state.set(OCCUPIED) & to).any() {
            state.sweep(layout, to);
        }
        state.toggle(layout, piece, from);
        state.toggle(layout, arrived, to);
        state.carry_marks(layout, from, to);
    }
}
