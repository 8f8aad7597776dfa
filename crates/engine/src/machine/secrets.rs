//! Works out what is hidden in a position, and what a `show` step shows.

use houserules_rules::{PlaceId, Slot, Subject};

use super::layout::{Layout, OCCUPIED};
use super::lower::SubjectCode;
use super::{Code, State};
use crate::bits::Bits;
use crate::{Next, Piece, Position, Progress, Shown, Veil, Viewer};

impl<B: Bits> Code<B> {
    /// Each piece as often as it is there, in rising order, and the places that were looked at.
    fn selected(&self, state: &mut State<B>, subject: &SubjectCode<B>) -> (Vec<(PlaceId, Piece)>, B) {
        let Some(selection) = &subject.selection else { return (Vec::new(), B::NONE) };
        let ((owners, kinds, places), layout) = (selection.get(self, state), &self.layout);
        let mut pieces = Vec::new();
        for piece in layout.pieces(owners, kinds) {
            let maybe = state.set(layout.piece(piece)) | layout.stacked & state.set(OCCUPIED);
            for place in (places & maybe).places() {
                pieces.extend(std::iter::repeat_n((place, piece), state.count(layout, place, piece)));
            }
        }
        pieces.sort_unstable();
        (pieces, places)
    }

    pub fn veil(&self, state: &mut State<B>, viewer: Viewer) -> Veil {
        if !self.rules.has_secrets() || matches!(state.head.status, Next::Over(_)) {
            return Veil::default();
        }
        let (mut veil, fault) = (Veil { is_drawn: true, ..Veil::default() }, state.fault);
        state.work = 0;
        let players = self.rules.player_ids().filter(|&player| viewer.is_none_or(|viewer| viewer == player));
        for hidden in players.flat_map(|player| &self.hidden[player.index()]) {
            if hidden.condition.holds(self, state) {
                let (pieces, places) = self.selected(state, &hidden.subject);
                veil.add(&hidden.subject.subject, pieces, places.to_places(), hidden.makes_fog);
            }
        }
        // Looking must not break the game, and a rule that fails must not show what it was to hide.
        if std::mem::replace(&mut state.fault, fault) != fault {
            veil.hide_everything(&self.rules, &self.bare_position(state));
        }
        let cards = &self.rules.cards;
        let shuffled = cards.shuffling.map_or(B::NONE, |shuffling| state.set(self.layout.mark(shuffling.left)));
        let piles = cards.piles.iter().map(|pile| state.set(self.layout.mark(pile.slot)));
        let open = piles.filter(|&pile| !(pile & shuffled).any()).fold(B::NONE, |all, pile| all | pile);
        veil.cards = veil.cards | (self.rules.board.cards - open.to_places());
        veil.hides_dice = self.thrower.is_some_and(|cell| veil.throwers >> state.cell(cell) & 1 == 1);
        veil
    }

    pub fn view(&self, state: &State<B>, veil: &Veil) -> Position {
        if !veil.is_drawn {
            return self.position(state);
        }
        let mut view = self.bare_position(state);
        for &(slot, natural) in &self.telling.counters {
            view.counters[slot.index()] =
                Some(state.cell(Layout::<B>::counter(slot))).filter(|&it| Some(it) != natural);
        }
        for &(slot, natural, per_piece) in &self.telling.marks {
            let places = state.set(self.layout.mark(slot)).to_places();
            let seen = veil.of_mark(&self.rules, places, per_piece);
            view.marks[slot.index()] = Some(seen).filter(|&it| Some(it) != natural);
        }
        let dice = state.dice();
        view.progress = (!dice.is_empty()).then(|| Progress { dice, begun: true, ..Progress::default() });
        veil.cover(&self.rules, view)
    }

    /// `None` where there is nothing to show.
    pub(super) fn shown(&self, state: &mut State<B>, subject: &SubjectCode<B>) -> Option<Shown> {
        let (pieces, places) = self.selected(state, subject);
        let counter = |slot: Slot| (slot, state.cell(Layout::<B>::counter(slot)));
        Some(match subject.subject {
            Subject::Pieces(_) | Subject::Kinds(_) => Shown::Pieces(pieces),
            Subject::Counter(slot) => Shown::Counters(vec![counter(slot)]),
            Subject::Mark(slot) => Shown::Mark(slot, state.set(self.layout.mark(slot)).to_places()),
            Subject::PlaceCounter(first, _) => {
                Shown::Counters(places.places().map(|place| counter(Slot(first.0 + place.0))).collect())
            }
            Subject::Cards(_) => self.in_order(state, places, |_, list| {
                let card = |held: &super::cards::Held| (held.pile(), self.rules.cards.first_copy(held.card()));
                let mut cards: Vec<_> = list.iter().map(card).collect();
                // The order of a hand tells when each card came, which showing it does not.
                let is_hand =
                    |pile: Option<usize>| pile.is_some_and(|pile| self.rules.cards.piles[pile].owner.is_some());
                for alike in cards.chunk_by_mut(|one, other| one.0 == other.0).filter(|alike| is_hand(alike[0].0)) {
                    alike.sort_unstable();
                }
                (!cards.is_empty()).then_some(Shown::Cards(cards))
            })?,
            Subject::Dice(thrower) => {
                let is_theirs = self.thrower.is_none_or(|cell| state.cell(cell) == i32::from(thrower.0));
                Shown::Dice(Some(state.dice()).filter(|dice| is_theirs && !dice.is_empty())?)
            }
            Subject::Move(_, rule) => (state.head.now.rule == rule).then_some(Shown::Move)?,
            Subject::Words(ref words) => Shown::Words(words.clone()),
        })
    }
}
