//! What a page says beside the picture: what each player has, and what the signs mean.

use houserules_engine::Piece;
use houserules_rules::{Figure, PlayerId, Scope};
use serde::Serialize;

use super::svg::{Rect, fill, placed, rect, tint};
use super::{Painter, colours, felt, glyphs, shows};
use crate::layout::Look;
use crate::panel::Fact;
use crate::symbols;

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub colour: &'static str,
    /// A piece of theirs, round the origin.
    pub emblem: String,
    pub facts: Vec<Fact>,
    pub captured: Vec<Captured>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Captured {
    pub look: String,
    pub name: String,
    pub count: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Key {
    pub look: String,
    pub name: String,
}

impl Painter<'_> {
    pub(super) fn standing(&self, player: PlayerId) -> Standing {
        let (livery, mut facts) = (
            colours::of_player(self.rules, player),
            self.scene.facts_but(Scope::Player, player.index(), felt::lies_on_felt),
        );
        let mut remarks = self.scene.remarks.get(player.index()).cloned().unwrap_or_default();
        facts.extend(remarks.pips.map(|pips| Fact::new("pips".into(), pips.to_string())));
        facts.extend(self.scene.fate(player).map(Fact::bare));
        remarks.captured.sort_unstable();
        let captured = |alike: &[Piece]| Captured {
            look: self.look_of(alike[0]),
            name: self.spoken_heap(alike),
            count: alike.len(),
        };
        let piece = self.scene.typical_piece(player);
        Standing {
            colour: livery.body,
            emblem: piece.map_or_else(|| glyphs::token(livery, player.index()), |piece| self.look_of(piece)),
            facts,
            captured: remarks.captured.chunk_by(Piece::eq).map(captured).collect(),
        }
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        let tile = |paint: &str| rect(Rect::round((0.0, 0.0), 92.0, 92.0), 16.0, paint);
        let mut keys = Vec::new();
        for (index, drawing) in self.rules.board.drawings.iter().enumerate() {
            let colour = colours::of_drawing(index);
            let signed = || tile(&fill(colours::LIGHT)) + &tile(&tint(colour, 0.28)) + &shows::sign(drawing, colour);
            let looks = match &drawing.figure {
                Figure::Marked(_) => {
                    let marks = self.scene.marked.iter().filter(|marked| marked.drawing == index);
                    marks.map(|marked| placed((0.0, 0.0), 1.4, &self.mark_look(marked))).collect()
                }
                Figure::Zone(places) => {
                    let rim = self.rim_colour(drawing, *places);
                    vec![rim.map_or_else(signed, |own| tile(&fill(own.unwrap_or(colour))))]
                }
                Figure::Links(_) if drawing.symbol.is_some() && self.layout.look != Look::Points => vec![signed()],
                Figure::Links(_) => Vec::new(),
            };
            keys.extend(
                looks.into_iter().map(|look| Key { look, name: symbols::name_of_drawing(self.rules, drawing) }),
            );
        }
        keys
    }
}
