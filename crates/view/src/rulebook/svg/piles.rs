//! Boards whose pieces are heaped up from the upper and the lower edge.

use houserules_engine::Piece;
use houserules_rules::Cell;

use super::shapes::Point;
use super::{CELL, DARK, Diagrams, INK};

/// From the foot of an upper pile to that of a lower one, in cells.
pub(super) const PITCH: f64 = 8.0;
/// The last piece that is drawn gives the count of a higher pile.
const LEVELS: usize = 5;
const RADIUS: f64 = CELL * 0.4;
const POINTS: [&str; 2] = [DARK, "#a8553f"];

/// 1 where a pile grows downward, and -1 where it grows upward.
pub(super) fn inward(cell: &Cell) -> f64 {
    if cell.row == 0 { 1.0 } else { -1.0 }
}

impl Diagrams<'_> {
    /// The middle of the piece at a level, from 0.
    pub(super) fn in_pile(&self, cell: &Cell, level: usize) -> Point {
        let (x, y) = self.centre(cell.column, cell.row);
        (x, y + inward(cell) * 2.0 * RADIUS * level.min(LEVELS - 1) as f64)
    }

    /// A tapering point, or for an area a tray that reaches to the middle of the board.
    pub(super) fn pile_ground(&self, cell: &Cell) -> String {
        let ((x, y), half, way) = (self.centre(cell.column, cell.row), CELL / 2.0, inward(cell));
        let corner = format!("M{:.1} {:.1}h{CELL}", x - half, y - way * half);
        if self.rules.board.areas.contains(cell.place) {
            format!(r#"<path d="{corner}v{:.1}h-{CELL}z" fill="{INK}" opacity=".45"/>"#, way * (PITCH + 1.0) * half)
        } else {
            let fill = POINTS[cell.place.index() % 2];
            format!(r#"<path d="{corner}l-{half} {:.1}z" fill="{fill}"/>"#, way * PITCH * half)
        }
    }

    pub(super) fn pile(&self, cell: &Cell, pieces: &[Piece]) -> String {
        let disc = |(level, piece): (usize, &Piece)| {
            let count = if level + 1 == LEVELS && pieces.len() > LEVELS { pieces.len() } else { 1 };
            self.piece(self.in_pile(cell, level), RADIUS, &vec![*piece; count])
        };
        pieces.iter().enumerate().take(LEVELS).map(disc).collect()
    }
}
