//! The lines between the points of a board.

use super::Geometry;
use crate::canvas::Canvas;
use crate::{Line, Paint, Scene, palette, symbols};

/// By the lines that leave a point: 1 left, 2 right, 4 up and 8 down.
const JUNCTIONS: [&str; 16] = ["·", "╴", "╶", "─", "╵", "┘", "└", "┴", "╷", "┐", "┌", "┬", "│", "┤", "├", "┼"];

impl Scene<'_> {
    /// Gives, for each cell, the character in which its lines meet.
    pub(super) fn draw_lines(&self, canvas: &mut Canvas, geometry: &Geometry) -> Vec<Option<&'static str>> {
        let mut arms = vec![0; self.layout.cells.len()];
        let mut strokes = self.layout.strokes.clone();
        strokes.sort_by_key(|stroke| self.rules.board.drawings[stroke.drawing].symbol.is_some());
        for stroke in &strokes {
            let mut ends = stroke.ends.map(|end| (geometry.middle(&self.layout.cells[end]), end));
            ends.sort_by_key(|&((x, y), _)| (y, x));
            let [((x1, y1), first), ((x2, y2), second)] = ends;
            let symbol = symbols::of_drawing(&self.rules.board.drawings[stroke.drawing], self.style.unicode);
            let (usual, [leaving, arriving]) = match x2.cmp(&x1) {
                _ if y1 == y2 => (self.pick("-", "─"), [2, 1]),
                std::cmp::Ordering::Equal => (self.pick("|", "│"), [8, 4]),
                std::cmp::Ordering::Greater => (self.pick("\\", "╲"), [0, 0]),
                std::cmp::Ordering::Less => (self.pick("/", "╱"), [0, 0]),
            };
            if symbol.is_none() {
                arms[first] |= leaving;
                arms[second] |= arriving;
            }
            // Upright strokes with a symbol of their own, side by side, join into a band.
            let spread = if symbol.is_some() && x1 == x2 { geometry.width / 2 } else { 0 };
            let ink = if symbol.is_some() { palette::BAND } else { palette::LINE };
            let line = Line::new(&symbol.as_deref().unwrap_or(usual).repeat(2 * spread + 1), Paint::ink(ink));
            let steps = if y1 == y2 { x2 - x1 } else { y2 - y1 };
            for step in 1..steps {
                let between = |from: usize, to: usize| (from * (steps - step) + to * step) / steps;
                canvas.write(between(x1, x2) - spread, between(y1, y2), &line);
            }
        }
        // A point in the middle of a straight line must not look like the line.
        let junction =
            |arms: usize| if matches!(arms, 3 | 12) { self.pick("+", "•") } else { self.pick("+", JUNCTIONS[arms]) };
        arms.into_iter().map(|arms| (arms != 0).then(|| junction(arms))).collect()
    }
}
