//! Discs that lie anywhere on the squares, and the line of a flick.

use houserules_engine::Piece;
use houserules_rules::{Node, Num, Stmt};

use super::cells::centre;
use super::{Geometry, Patch};
use crate::canvas::Canvas;
use crate::contents::kinds_of;
use crate::layout::Look;
use crate::{Line, Paint, Scene, palette};

/// In squares, for rules that work it out as they go.
const USUAL_RADIUS: f64 = 0.4;

impl Scene<'_> {
    /// Gives each disc's cell and patch.
    pub(super) fn draw_discs(&self, canvas: &mut Canvas, geometry: &Geometry) -> Vec<(usize, Patch)> {
        if self.layout.look != Look::Discs {
            return Vec::new();
        }
        let (radius, mut patches) = (self.radius(), Vec::new());
        for (index, cell) in self.layout.cells.iter().enumerate() {
            let (Some(piece), Some(at)) = (self.pieces_on(cell.place).next(), self.disc_centre(cell.place)) else {
                continue;
            };
            let patch = if self.painted() && self.style.unicode && geometry.height > 1 {
                let picked = self.accent_ground(index).filter(|&ground| ground != palette::LAST);
                Some(paint_disc(
                    canvas,
                    geometry,
                    at,
                    radius,
                    picked.unwrap_or(palette::of_player(self.rules, piece.owner)),
                ))
            } else {
                geometry.character_at(at.0, at.1).map(|middle| self.write_disc(canvas, middle, index, piece))
            };
            patches.extend(patch.map(|patch| (index, patch)));
        }
        let dot = Line::new(self.pick("*", "•"), Paint { bold: true, ..Paint::ink(palette::AIM) });
        for (x, y) in self.aim.iter().filter_map(|&(x, y)| geometry.character_at(x, y)) {
            if !patches.iter().any(|(_, patch)| patch.holds(x, y)) {
                canvas.write(x, y, &dot);
            }
        }
        patches
    }

    /// In a large cell, a game's round men are drawn as discs, and its other pieces as discs with their symbol on them.
    pub(super) fn draw_as_disc(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize) -> bool {
        let cell = &self.layout.cells[index];
        let is_large = self.painted() && self.style.unicode && geometry.height >= 3 && geometry.width >= 7;
        // Cropping would slice the discs of the first and the last row.
        let is_large = is_large && !geometry.cropped;
        let is_round = |piece| self.symbol(piece).spans().iter().all(|span| span.text == "●");
        let has_men = || self.rules.player_ids().all(|owner| kinds_of(self.rules, owner).any(is_round));
        let (true, &[piece]) = (is_large && has_men(), &self.pieces(cell)[..]) else { return false };
        if self.contents(cell, geometry.width).width() > 1 {
            return false;
        }
        let ((x, y), colour) = (geometry.middle(cell), palette::of_player(self.rules, piece.owner));
        // The board's lines would show through.
        for (left, line, width) in [(x - 1, y - 1, 3), (x - 2, y, 5), (x - 1, y + 1, 3)] {
            canvas.write(left, line, &Line::plain(&" ".repeat(width)));
        }
        canvas.fill(x - 1, 3, 2 * y - 1..2 * y + 3, colour);
        canvas.fill(x - 2, 5, 2 * y..2 * y + 2, colour);
        let ink = if is_round(piece) { colour } else { palette::on_colour_of(self.rules, piece.owner) };
        canvas.write(x, y, &Line::new(&self.symbol(piece).to_text(false), Paint::ink(ink)));
        true
    }

    pub(crate) fn radius(&self) -> f64 {
        let mut radius = USUAL_RADIUS;
        self.rules.contains(|node| match node {
            Node::Stmt(Stmt::Flick(flick)) => {
                if let Num::Const(hundredths) = flick.radius {
                    radius = f64::from(hundredths.clamp(25, 200)) / 100.0;
                }
                true
            }
            _ => false,
        });
        radius
    }

    fn write_disc(&self, canvas: &mut Canvas, (x, y): (usize, usize), index: usize, piece: Piece) -> Patch {
        let rim = Paint::ink(palette::of_player(self.rules, piece.owner));
        let [left, right] = self.brackets(index).unwrap_or(["(", ")"]);
        let mut line = Line::new(left, rim).then(self.symbol(piece)).with(right, rim);
        if let Some(ground) = self.accent_ground(index).filter(|_| self.painted()) {
            line = line.on(ground);
        }
        Patch::at(centre(canvas, (x, y), &line), y, line.width(), 1)
    }
}

/// A round patch of half blocks. It snaps to them, so that all discs have one shape.
fn paint_disc(canvas: &mut Canvas, geometry: &Geometry, (x, y): (f64, f64), radius: f64, ink: u8) -> Patch {
    let size = |cell: usize| (2.0 * radius * cell as f64).ceil();
    let ((x, y), width, height) = (geometry.pixel_at(x, y), size(geometry.width), size(2 * geometry.height));
    let (left, top) = ((x - width / 2.0).round(), (y - height / 2.0).round());
    for (column, row) in
        (0..width as usize).flat_map(|column| (0..height as usize).map(move |row| (column as f64, row as f64)))
    {
        let off_middle = ((2.0 * column + 1.0) / width - 1.0).hypot((2.0 * row + 1.0) / height - 1.0);
        if off_middle <= 1.0 && left + column >= 0.0 && top + row >= 0.0 {
            let half_line = (top + row) as usize;
            canvas.fill((left + column) as usize, 1, half_line..half_line + 1, ink);
        }
    }
    let first_line = top as usize / 2;
    Patch::at(left as usize, first_line, width as usize, ((top + height) as usize).div_ceil(2) - first_line)
}
