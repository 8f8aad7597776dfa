//! Tracks, whose places each show their name, and the links that leap along them.

use houserules_rules::PlaceId;

use super::Geometry;
use super::cells::{centre, faint};
use crate::canvas::Canvas;
use crate::{Line, Paint, Scene, palette, symbols};

impl Scene<'_> {
    fn track_label(&self, place: PlaceId, width: usize) -> String {
        match self.labels.iter().find(|(labelled, _)| *labelled == place) {
            Some((_, label)) => crate::text::clip(label, width),
            None if self.labels.is_empty() => self.label(place, width),
            None => String::new(),
        }
    }

    pub(super) fn draw_track_cell(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize) {
        let cell = &self.layout.cells[index];
        let (x, y) = geometry.corner(cell.column, cell.row);
        let (wall, inner) = if self.painted() { (0, geometry.width) } else { (1, geometry.width - 1) };
        let contents = self.contents(cell, inner);
        let symbol = self.zone_symbol(cell.place).unwrap_or_default();
        let spare = if geometry.height == 1 { inner.saturating_sub(contents.width()) } else { inner };
        let label = faint(&self.track_label(cell.place, spare.max(3))).then(faint(&symbol));
        if label.width() <= spare {
            canvas.write(x + wall, y, &label);
        }
        let jump = self.layout.jumps.iter().find(|jump| jump.from == cell.place && contents.width() == 0);
        let lower = match jump {
            Some(jump) if geometry.height > 1 => {
                faint(self.pick(">", "→")).then(faint(&self.label(jump.to, inner - 1)))
            }
            _ => contents,
        };
        match geometry.height {
            1 => canvas.write((x + geometry.width).saturating_sub(lower.width()).max(x + wall), y, &lower),
            _ => _ = centre(canvas, (x + wall + inner / 2, y + 1), &lower),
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

    /// Lays a trail of each link's own symbol from its start to its end, under all that is written. Only colour keeps
    /// such trails apart from the names and the pieces.
    pub(super) fn draw_jumps(&self, canvas: &mut Canvas, geometry: &Geometry) {
        for jump in self.layout.jumps.iter().filter(|_| self.painted()) {
            let middle = |place| Some(geometry.middle(&self.layout.cells[self.layout.cell_of(place)?]));
            let (Some(from), Some(to)) = (middle(jump.from), middle(jump.to)) else { continue };
            let symbol = symbols::of_drawing(&self.rules.board.drawings[jump.drawing], false);
            let ink = palette::TRAILS[jump.drawing % palette::TRAILS.len()];
            let mark = Line::new(&crate::text::clip(symbol.as_deref().unwrap_or("*"), 1), Paint::ink(ink));
            let steps = from.1.abs_diff(to.1).max(from.0.abs_diff(to.0) / 2);
            for step in 1..steps {
                let between = |from: usize, to: usize| (from * (steps - step) + to * step + steps / 2) / steps;
                canvas.write_on_blank(between(from.0, to.0), between(from.1, to.1), &mark);
            }
        }
    }
}
