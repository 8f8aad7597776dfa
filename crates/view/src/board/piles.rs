//! Boards whose pieces are heaped up from the upper and the lower edge.

use houserules_rules::Cell;

use super::Geometry;
use super::cells::{centre, faint};
use crate::canvas::Canvas;
use crate::{Line, Paint, Scene, palette};

impl Scene<'_> {
    fn hangs(&self, cell: &Cell) -> bool {
        cell.row == 0 && self.layout.rows > 1
    }

    /// The line of a pile at a level. Level 0 is its name, and the last is the gap in the middle of the board.
    fn level_line(&self, geometry: &Geometry, cell: &Cell, level: usize) -> usize {
        let top = geometry.corner(cell.column, cell.row).1;
        if self.hangs(cell) { top + level } else { top + geometry.height - 1 - level }
    }

    /// Paints a tapering point under each pile, on cloth in a wooden frame.
    pub(super) fn paint_points(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let ((width, height), levels) = (geometry.inner(), geometry.height - 2);
        canvas.fill(geometry.left, width + 1 - geometry.width % 2, 0..2 * height, palette::WOOD[0]);
        for (index, cell) in self.layout.cells.iter().enumerate() {
            let (left, middle) = (geometry.corner(cell.column, cell.row).0, geometry.middle(cell).0);
            let (accent, is_area) = (self.accent_ground(index), self.rules.board.areas.contains(cell.place));
            let mut fill = |level, x, width, ground| {
                let line = self.level_line(geometry, cell, level);
                canvas.fill(x, width, 2 * line..2 * line + 2, ground);
            };
            // The last move tints only the names, or half the board would be lit.
            let (name_tint, accent) = (accent, accent.filter(|&ground| ground != palette::LAST));
            let full = (geometry.width - 1) / 2;
            for level in 1..geometry.height {
                if is_area {
                    fill(level, middle - full, 2 * full + 1, accent.unwrap_or(palette::AREA));
                    continue;
                }
                fill(level, left, geometry.width | 1, palette::CLOTH);
                if level <= levels {
                    let reach = (full + 1) * (levels - level) / levels;
                    let reach = if level == 1 { full } else { reach.min(full) };
                    fill(
                        level,
                        middle - reach,
                        2 * reach + 1,
                        accent.unwrap_or(palette::POINTS[cell.place.index() % 2]),
                    );
                }
            }
            name_tint.into_iter().for_each(|tint| fill(0, middle - full, 2 * full + 1, tint));
        }
    }

    pub(super) fn draw_pile(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize) {
        let cell = &self.layout.cells[index];
        let at = |level| (geometry.middle(cell).0, self.level_line(geometry, cell, level));
        centre(canvas, at(0), &faint(&self.track_label(cell.place, geometry.width.min(4))));
        let (pieces, levels) = (self.pieces(cell), geometry.height - 2);
        for level in 1..=levels {
            let line = match pieces.get(level - 1) {
                Some(last) if level == levels && pieces.len() > levels => {
                    let ink = palette::of_player(self.rules, last.owner);
                    Line::new(&pieces.len().to_string(), Paint { bold: true, ..Paint::ink(ink) })
                }
                Some(&piece) => self.symbol(piece),
                None if level == 1 && self.is_fogged(cell) => faint(self.pick("?", "░")),
                None if self.painted() => faint(" "),
                None if self.rules.board.areas.contains(cell.place) => faint(self.pick("|", "│")),
                None if self.hangs(cell) => faint(self.pick(".", "▿")),
                None => faint(self.pick(".", "▵")),
            };
            if level == 1 {
                self.bracketed(canvas, at(1), &line, index);
            } else {
                centre(canvas, at(level), &line);
            }
        }
    }
}
