//! Tracks, whose places each show their name, and the links that leap along them.

use houserules_rules::PlaceId;

use super::Geometry;
use super::cells::{centre, faint};
use crate::canvas::Canvas;
use crate::contents::CROWD;
use crate::{Scene, palette};

impl Scene<'_> {
    pub(super) fn track_label(&self, place: PlaceId, width: usize) -> String {
        match self.labels.iter().find(|(labelled, _)| *labelled == place) {
            Some((_, label)) => crate::text::clip(label, width),
            None if self.labels.is_empty() => self.label(place, width),
            None => String::new(),
        }
    }

    pub(super) fn draw_track_cell(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize) {
        let cell = &self.layout.cells[index];
        let (x, y) = geometry.corner(cell.column, cell.row);
        let wall = usize::from(!self.painted() || self.counts_only());
        let inner = geometry.width - wall;
        let contents = self.widened(self.contents(cell, inner), inner);
        let symbol = self.zone_symbol(cell.place).unwrap_or_default();
        let spare = match geometry.height {
            1 if contents.width() > 0 && (self.painted() || self.rules.board.areas.contains(cell.place)) => 0,
            1 => inner.saturating_sub(contents.width()),
            _ => inner,
        };
        let label = faint(&self.track_label(
            cell.place,
            spare.saturating_sub(faint(&symbol).width()).clamp(3, self.label_width().max(CROWD)),
        ))
        .then(faint(&symbol));
        if label.width() <= spare {
            canvas.write(x + wall, y, &label);
        }
        let jump = self.layout.jumps.iter().find(|jump| jump.from == cell.place && contents.width() == 0);
        let lower = match jump {
            Some(jump) if geometry.height > 1 => {
                faint(self.pick(">", "→")).then(faint(&self.label(jump.to, inner - 1)))
            }
            _ if contents.width() == 0 && self.is_fogged(cell) => faint(self.pick("?", "░")),
            _ => contents,
        };
        match geometry.height {
            1 if self.painted() => _ = centre(canvas, (x + wall + inner / 2, y), &lower),
            1 => canvas.write((x + geometry.width).saturating_sub(lower.width()).max(x + wall), y, &lower),
            _ => _ = centre(canvas, (x + wall + inner / 2, y + geometry.height / 2), &lower),
        }
        if self.painted() {
            return;
        }
        for line in y..y + geometry.height {
            let plain = self.pick("|", "│");
            canvas.write_on_blank(x, line, &faint(plain));
            canvas.write_on_blank(x + geometry.width, line, &faint(plain));
            if let Some([left, right]) = self.brackets(index) {
                canvas.write(x, line, &faint(left));
                canvas.write(x + geometry.width, line, &faint(right));
            }
        }
    }

    /// Paints each link as a line in its own tint, under all that is written.
    pub(super) fn paint_jumps(&self, canvas: &mut Canvas, geometry: &Geometry) {
        for jump in &self.layout.jumps {
            let middle = |place| Some(geometry.middle(&self.layout.cells[self.layout.cell_of(place)?]));
            let (Some(from), Some(to)) = (middle(jump.from), middle(jump.to)) else { continue };
            let steps = (2 * from.1.abs_diff(to.1)).max(from.0.abs_diff(to.0)).max(1);
            for step in 0..=steps {
                let between = |from: usize, to: usize| (from * (steps - step) + to * step + steps / 2) / steps;
                let half_line = between(2 * from.1, 2 * to.1);
                canvas.fill(between(from.0, to.0), 1, half_line..half_line + 1, palette::of_drawing(jump.drawing));
            }
        }
    }
}
