//! Drawing the cells of each look of board.

use houserules_rules::Cell;

use super::{Geometry, Patch};
use crate::canvas::Canvas;
use crate::layout::{Look, is_numbered};
use crate::{Accent, Line, Paint, Scene, palette};

pub(super) fn faint(text: &str) -> Line {
    Line::new(text, Paint::ink(palette::LABEL))
}

/// Writes a line round a middle, and gives the column at which it starts.
pub(super) fn centre(canvas: &mut Canvas, (x, y): (usize, usize), line: &Line) -> usize {
    let start = x.saturating_sub(line.width() / 2);
    canvas.write(start, y, line);
    start
}

impl Scene<'_> {
    pub(super) fn draw_cells(&self, canvas: &mut Canvas, geometry: &Geometry) -> Vec<Patch> {
        let look = self.layout.look;
        if self.painted() && look == Look::Piles {
            self.paint_points(canvas, geometry);
        } else if self.painted() {
            self.paint_grounds(canvas, geometry);
        }
        let junctions = self.draw_lines(canvas, geometry);
        let mut patches = Vec::new();
        for (index, cell) in self.layout.cells.iter().enumerate() {
            match look {
                Look::Track => self.draw_track_cell(canvas, geometry, index),
                Look::Piles => self.draw_pile(canvas, geometry, index),
                Look::Discs if self.painted() => {}
                Look::Discs => _ = centre(canvas, geometry.middle(cell), &faint(self.pick(".", "·"))),
                Look::Squares | Look::Points if self.draw_as_disc(canvas, geometry, index) => {}
                _ => self.draw_square(canvas, geometry, index, junctions[index]),
            }
            let ((x, y), Geometry { width, height, .. }) = (geometry.corner(cell.column, cell.row), *geometry);
            patches.push(Patch::at(x, y, width, height));
        }
        patches
    }

    fn paint_grounds(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let layout = self.layout;
        // Pits are hollows in a block of wood.
        let inset = usize::from(self.counts_only() && layout.look == Look::Track);
        let fill = |canvas: &mut Canvas, column, row, ground, inset: usize| {
            let (x, y) = geometry.corner(column, row);
            let top = 2 * y + geometry.half;
            canvas.fill(x + inset, geometry.width - inset, top..top + 2 * geometry.height, ground);
        };
        let tone = |column, row| {
            let light = usize::from(!layout.is_dark(column, row));
            match layout.look {
                Look::Points | Look::Hexagons => palette::WOOD[0],
                Look::Squares if !layout.chequered && !layout.grids.is_empty() => palette::WATER[light],
                Look::Squares if !layout.chequered => palette::FELT[light],
                Look::Squares if !self.has_tokens() => palette::WALNUT[light],
                Look::Track if self.counts_only() => palette::WOOD[1],
                _ => palette::WOOD[light],
            }
        };
        for (row, column) in (0..layout.rows).flat_map(|row| (0..layout.columns).map(move |column| (row, column))) {
            let backdrop = match layout.look {
                _ if !layout.grids.is_empty() && !layout.grids.iter().any(|grid| grid.holds(column, row)) => continue,
                Look::Track if inset == 1 => palette::WALNUT[0],
                Look::Track => palette::LAWN,
                _ => tone(column, row),
            };
            fill(canvas, column, row, backdrop, 0);
        }
        canvas.fill(geometry.left + geometry.inner().0, inset, 0..2 * geometry.inner().1, palette::WALNUT[0]);
        for (index, cell) in layout.cells.iter().enumerate() {
            let finish = self.finish.contains(cell.place).then_some(palette::FINISH);
            let zone = finish.or(self.zone(cell.place).map(palette::of_drawing));
            let area = self.rules.board.areas.contains(cell.place).then_some(palette::AREA);
            let share = cell.share.filter(|_| layout.grids.is_empty()).map(|it| palette::of_share(self.rules, it));
            let fog = self.is_fogged(cell).then(|| palette::FOG[usize::from(!layout.is_dark(cell.column, cell.row))]);
            let accent = self.accent_ground(index).filter(|_| layout.look != Look::Discs);
            let ground = accent.or(fog).or(share).or(zone).or(area).unwrap_or(tone(cell.column, cell.row));
            fill(canvas, cell.column, cell.row, ground, inset);
        }
        if layout.look == Look::Track && geometry.height > 1 && self.style.unicode {
            self.paint_jumps(canvas, geometry);
        }
    }

    /// An accent on an area shows only on the share of the player to move.
    pub(crate) fn cell_accent(&self, index: usize) -> Option<Accent> {
        let cell = &self.layout.cells[index];
        let shows = |accent: &Accent| match (cell.share, accent) {
            (None, _) => true,
            (Some(_), Accent::LastMove) => false,
            (Some(share), _) => share == self.grid.unwrap_or(self.decider),
        };
        self.accent(cell.place).filter(shows)
    }

    pub(super) fn accent_ground(&self, index: usize) -> Option<u8> {
        let ground = |accent| match accent {
            Accent::LastMove => palette::LAST,
            Accent::Jumped => palette::JUMPED,
            Accent::Check => palette::CHECK,
            Accent::Compulsory => palette::URGENT,
            Accent::Target => palette::TARGET,
            Accent::Chosen => palette::CHOSEN,
        };
        (self.cursor == Some(index)).then_some(palette::CURSOR).or(self.cell_accent(index).map(ground))
    }

    /// What stands on either side of a cell's contents, so that accents show without colour.
    pub(super) fn brackets(&self, index: usize) -> Option<[&'static str; 2]> {
        match self.cell_accent(index) {
            _ if self.cursor == Some(index) => Some(["[", "]"]),
            Some(Accent::Jumped) => Some(["x", "x"]),
            _ if self.painted() => None,
            Some(Accent::Check) => Some(["+", "+"]),
            Some(Accent::Chosen) => Some(["<", ">"]),
            Some(Accent::Target) => Some(["(", ")"]),
            Some(Accent::Compulsory) => Some(["!", "!"]),
            Some(Accent::LastMove) => Some(["'", "'"]),
            None => None,
        }
    }

    pub(super) fn bracketed(&self, canvas: &mut Canvas, middle: (usize, usize), line: &Line, index: usize) {
        let start = centre(canvas, middle, line);
        if let Some([left, right]) = self.brackets(index) {
            let paint = Paint { bold: true, ..Paint::ink(palette::BLACK) };
            canvas.write(start.saturating_sub(1), middle.1, &Line::new(left, paint));
            canvas.write(start + line.width(), middle.1, &Line::new(right, paint));
        }
    }

    fn draw_square(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize, junction: Option<&str>) {
        let cell = &self.layout.cells[index];
        let mut line = self.widened(self.contents(cell, geometry.width - 1), geometry.width - 2);
        if line.width() == 0 {
            line = match (self.zone_symbol(cell.place), junction) {
                _ if self.is_fogged(cell) && self.cell_accent(index).is_none() => faint(self.fog_symbol()),
                _ if is_numbered(&self.rules.board) => {
                    let is_dark = self.layout.chequered && !self.has_tokens() && self.accent_ground(index).is_none();
                    let ink = if is_dark { palette::WOOD[1] } else { palette::LABEL };
                    Line::new(&self.label(cell.place, geometry.width - 1), Paint::ink(ink))
                }
                _ if self.cell_accent(index) == Some(Accent::Target) => faint(self.pick("*", "•")),
                (Some(symbol), _) if !self.painted() || self.layout.look != Look::Hexagons => faint(&symbol),
                (_, Some(junction)) => Line::new(junction, Paint::ink(palette::LINE)),
                _ if self.layout.look == Look::Hexagons => faint(self.pick(".", "⬡")),
                (None, None)
                    if self.painted() && self.layout.look == Look::Squares && self.is_plainly_in_play(cell) =>
                {
                    faint(" ")
                }
                _ => faint(self.pick(".", "·")),
            };
        }
        self.bracketed(canvas, geometry.middle(cell), &line, index);
    }

    /// Whether a square's colour alone shows that it is no hole.
    fn is_plainly_in_play(&self, cell: &Cell) -> bool {
        let layout = self.layout;
        let dark = |cell: &Cell| layout.is_dark(cell.column, cell.row);
        let on_grids = layout.grids.iter().map(|grid| grid.files * grid.ranks).reduce(|one, other| one + other);
        let all = on_grids.unwrap_or(layout.columns * layout.rows);
        layout.cells.len() == all
            || layout.cells.len() == all / 2 && layout.cells.iter().all(|other| dark(other) == dark(cell))
    }
}
