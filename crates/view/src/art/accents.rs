//! The places that stand out, and the line of a flick.

use super::colours::{ALARM, FOG, GO, GOLD};
use super::svg::{Rect, arrow, circle, edged, path, placed, stroke, tint};
use super::{Artwork, CELL, Painter};
use crate::Accent;
use crate::layout::Look;

const MOST_DOTS: usize = 24;

impl Painter<'_> {
    pub(super) fn put_accents(&self, artwork: &mut Artwork) {
        let look = self.layout.look;
        artwork.under += &path(&self.outlines(|cell| self.scene.is_fogged(cell)), &tint(FOG, 0.82));
        for (index, (cell, area)) in self.cells().enumerate() {
            let Some(accent) = self.scene.cell_accent(index) else { continue };
            let is_empty = self.scene.pieces(cell).is_empty();
            let (middle, outline) = match self.disc_at(cell.place) {
                Some(_) if is_empty => continue,
                Some(at) => {
                    let size = 2.0 * CELL * self.scene.radius() + 22.0;
                    (at, Rect::round(at, size, size).outline(size))
                }
                None if look == Look::Points && !is_empty => (area.middle(), area.grown(5.0).outline(CELL)),
                None => (area.middle(), self.outline(cell, area)),
            };
            let dot = |at| circle(at, 17.0, &format!(r#"class="target" {}"#, edged(GO, "#fff", 4.0)));
            match accent {
                // Gold would not show on bare wood.
                Accent::LastMove if look == Look::Points => {
                    artwork.under += &path(&outline, &tint("#d9480f", if is_empty { 0.22 } else { 0.7 }));
                }
                Accent::LastMove => artwork.under += &path(&outline, &tint(GOLD, if is_empty { 0.42 } else { 0.62 })),
                Accent::Chosen => artwork.under += &path(&outline, &tint("#4cc97a", 0.8)),
                Accent::Check => artwork.under += &path(&outline, &tint(ALARM, 0.75)),
                Accent::Compulsory => artwork.under += &circle(self.top_of(index, middle), 47.0, &stroke(ALARM, 7.0)),
                Accent::Jumped => {
                    artwork.over += &placed(middle, 1.0, &path("M-22-22l44 44M22-22l-44 44", &stroke(ALARM, 9.0)))
                }
                Accent::Target if look == Look::Piles => {
                    artwork.under += &path(&outline, &edged("#8fe3ad", "#fff", 5.0));
                    artwork.over.extend(self.end(cell.place, self.scene.decider, true).map(dot));
                }
                // A dot on every square of a grid would only hide what is there.
                Accent::Target if !self.layout.grids.is_empty() && self.scene.accents.len() > MOST_DOTS => {}
                Accent::Target if is_empty && !self.scene.counts_only() => artwork.over += &dot(middle),
                Accent::Target => {
                    artwork.over += &circle(middle, 45.0, &format!(r#"class="target" {}"#, stroke(GO, 9.0)))
                }
            }
        }
        if let [from, .., to] = self.scene.aim[..] {
            artwork.over += &arrow(self.point_at(from), self.point_at(to), 0.0, ALARM);
        }
    }

    /// The middle of the piece that would leave a cell.
    fn top_of(&self, index: usize, middle: (f64, f64)) -> (f64, f64) {
        self.end(self.layout.cells[index].place, self.scene.decider, false).unwrap_or(middle)
    }
}
