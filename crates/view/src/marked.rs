//! The marks that a `show` draws, which change as the game goes on.

use std::sync::Arc;

use houserules_engine::{Piece, Position, interpreter};
use houserules_rules::{Figure, KindId, PlaceId, Places, PlayerId, Rules, Set, Slot};

use crate::{Line, Paint, Scene, palette, symbols};

/// The places that one `show` marks for one player.
pub(crate) struct Marked {
    pub drawing: usize,
    /// `None` if the mark is the same for all.
    pub owner: Option<PlayerId>,
    pub places: Places,
}

impl Marked {
    pub fn all(rules: &Rules, position: &Position) -> Vec<Self> {
        // A position leaves out natural values, and only an engine can work out those that depend on the pieces.
        let mut game = None;
        let mut held = |slot: Slot| {
            let mut naturals = rules
                .marks
                .iter()
                .flat_map(|mark| mark.natural.iter().enumerate().filter(move |&(index, _)| mark.slot(index) == slot));
            match (position.marks[slot.index()], naturals.next()) {
                (Some(places), _) => places,
                _ if position.unseen.as_ref().is_some_and(|unseen| unseen.marks.contains(&slot)) => Places::NONE,
                (None, Some((_, Set::Const(places)))) => **places,
                (None, _) if position.unseen.is_some() => Places::NONE,
                (None, _) => {
                    let load = || {
                        let mut game = interpreter(Arc::new(rules.clone()));
                        game.load(position).ok().map(|()| game)
                    };
                    game.get_or_insert_with(load).as_ref().map_or(Places::NONE, |game| game.mark(slot))
                }
            }
        };
        let mut all = Vec::new();
        for (drawing, shown) in rules.board.drawings.iter().enumerate() {
            let Figure::Marked(slots) = &shown.figure else { continue };
            let is_shared = slots.iter().all(|&slot| slot == slots[0]);
            for (player, &slot) in rules.player_ids().zip(slots).take(if is_shared { 1 } else { slots.len() }) {
                all.push(Self { drawing, owner: (!is_shared).then_some(player), places: held(slot) });
            }
        }
        all.retain(|marked| !marked.places.is_empty());
        all
    }
}

impl Scene<'_> {
    /// The symbol of the `show`, or else a small likeness of its owner's piece.
    pub(crate) fn mark_symbol(&self, marked: &Marked) -> Line {
        let given = symbols::of_drawing(&self.rules.board.drawings[marked.drawing], self.style.unicode);
        let piece = marked.owner.filter(|_| !self.rules.kinds.is_empty()).map(|owner| Piece { owner, kind: KindId(0) });
        let likeness = || Some(symbols::of_piece(self.rules, piece?, self.style).to_lowercase());
        let ink = marked.owner.map_or(palette::LABEL, |owner| palette::of_player(self.rules, owner));
        Line::new(&given.or_else(likeness).unwrap_or_else(|| "*".into()), Paint::ink(ink))
    }

    /// What an empty place shows of the marks. It is empty if none is there.
    pub(crate) fn mark_on(&self, place: PlaceId) -> Line {
        let marked = self.marked.iter().rfind(|marked| marked.places.contains(place));
        marked.map(|marked| self.mark_symbol(marked)).unwrap_or_default()
    }
}
