//! Drawing the cells of each look of board.

use houserules_rules::Cell;

use super::{Geometry, Patch};
use crate::canvas::Canvas;
use crate::layout::{Look, TALL_PILE, is_numbered};
use crate::{Accent, Line, Paint, Scene, palette};

fn faint(text: &str) -> Line {
    Line::new(text, Paint::ink(palette::LABEL))
}

/// Writes a line round a middle, and gives the column at which it starts.
fn centre(canvas: &mut Canvas, (x, y): (usize, usize), line: &Line) -> usize {
    let start = x.saturating_sub(line.width() / 2);
    canvas.write(start, y, line);
    start
}

impl Scene<'_> {
    pub(super) fn draw_cells(&self, canvas: &mut Canvas, geometry: &Geometry) -> Vec<Patch> {
        let look = self.layout.look;
        if self.painted() {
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
                _ => self.draw_square(canvas, geometry, index, junctions[index]),
            }
            let ((x, y), Geometry { width, height, .. }) = (geometry.corner(cell.column, cell.row), *geometry);
            patches.push(Patch::at(x, y, width, height));
        }
        patches
    }

    fn paint_grounds(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let layout = self.layout;
        let mut fill = |column, row, ground| {
            let (x, y) = geometry.corner(column, row);
            let top = 2 * y + geometry.half;
            canvas.fill(x, geometry.width, top..top + 2 * geometry.height, ground);
        };
        let tone = |column, row| {
            let light = usize::from(!layout.is_dark(column, row));
            match layout.look {
                Look::Points | Look::Hexagons => palette::WOOD[0],
                Look::Squares if !layout.chequered => palette::FELT[light],
                _ => palette::WOOD[light],
            }
        };
        if layout.look != Look::Track {
            (0..layout.rows)
                .for_each(|row| (0..layout.columns).for_each(|column| fill(column, row, tone(column, row))));
        }
        for (index, cell) in layout.cells.iter().enumerate() {
            let zone = self.zone(cell.place).map(|drawing| palette::ZONES[drawing % palette::ZONES.len()]);
            let area = self.rules.board.areas.contains(cell.place).then_some(palette::AREA);
            let share = cell.share.map(|player| palette::of_share(self.rules, player));
            let accent = self.accent_ground(index).filter(|_| layout.look != Look::Discs);
            fill(cell.column, cell.row, accent.or(share).or(zone).or(area).unwrap_or(tone(cell.column, cell.row)));
        }
    }

    /// An accent on an area shows only on the share of the player to move.
    fn cell_accent(&self, index: usize) -> Option<Accent> {
        let cell = &self.layout.cells[index];
        let shows = |accent: &Accent| match (cell.share, accent) {
            (None, _) => true,
            (Some(_), Accent::LastMove) => false,
            (Some(share), _) => share == self.decider,
        };
        self.accent(cell.place).filter(shows)
    }

    fn accent_ground(&self, index: usize) -> Option<u8> {
        let ground = |accent| match accent {
            Accent::LastMove => palette::LAST,
            Accent::Compulsory => palette::URGENT,
            Accent::Target => palette::TARGET,
            Accent::Chosen => palette::CHOSEN,
        };
        (self.cursor == Some(index)).then_some(palette::CURSOR).or(self.cell_accent(index).map(ground))
    }

    /// What stands on either side of a cell's contents, so that accents show without colour.
    fn brackets(&self, index: usize) -> Option<[&'static str; 2]> {
        match self.cell_accent(index) {
            _ if self.cursor == Some(index) => Some(["[", "]"]),
            _ if self.painted() => None,
            Some(Accent::Chosen) => Some(["<", ">"]),
            Some(Accent::Target) => Some(["(", ")"]),
            Some(Accent::Compulsory) => Some(["!", "!"]),
            Some(Accent::LastMove) => Some(["'", "'"]),
            None => None,
        }
    }

    fn bracketed(&self, canvas: &mut Canvas, middle: (usize, usize), line: &Line, index: usize) {
        let start = centre(canvas, middle, line);
        if let Some([left, right]) = self.brackets(index) {
            let paint = Paint { bold: true, ..Paint::ink(palette::BLACK) };
            canvas.write(start.saturating_sub(1), middle.1, &Line::new(left, paint));
            canvas.write(start + line.width(), middle.1, &Line::new(right, paint));
        }
    }

    fn draw_square(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize, junction: Option<&str>) {
        let cell = &self.layout.cells[index];
        let mut line = self.contents(cell, geometry.width - 1);
        if line.width() == 0 {
            line = match (self.zone_symbol(cell.place), junction) {
                _ if is_numbered(&self.rules.board) => faint(&self.label(cell.place, geometry.width - 1)),
                _ if self.cell_accent(index) == Some(Accent::Target) => faint(self.pick("*", "•")),
                (Some(symbol), _) => faint(&symbol),
                (None, Some(junction)) => Line::new(junction, Paint::ink(palette::LINE)),
                (None, None) if self.layout.look == Look::Hexagons => faint(self.pick(".", "⬡")),
                (None, None)
                    if self.painted() && self.layout.look == Look::Squares && self.is_plainly_in_play(cell) =>
                {
                    faint(" ")
                }
                (None, None) => faint(self.pick(".", "·")),
            };
        }
        self.bracketed(canvas, geometry.middle(cell), &line, index);
    }

    /// Whether a square's colour alone shows that it is no hole.
    fn is_plainly_in_play(&self, cell: &Cell) -> bool {
        let layout = self.layout;
        let dark = |cell: &Cell| layout.is_dark(cell.column, cell.row);
        let all = layout.columns * layout.rows;
        layout.cells.len() == all
            || layout.cells.len() == all / 2 && layout.cells.iter().all(|other| dark(other) == dark(cell))
    }

    fn draw_track_cell(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize) {
        let cell = &self.layout.cells[index];
        let (x, y) = geometry.corner(cell.column, cell.row);
        let (wall, inner) = if self.painted() { (0, geometry.width) } else { (1, geometry.width - 1) };
        let contents = self.contents(cell, inner);
        let symbol = self.zone_symbol(cell.place).unwrap_or_default();
        let spare = if geometry.height == 1 { inner.saturating_sub(contents.width()) } else { inner };
        let label = faint(&self.label(cell.place, spare.max(3))).then(faint(&symbol));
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
        let walls = self.brackets(index).filter(|_| !self.painted());
        for line in (y..y + geometry.height).filter(|_| !self.painted()) {
            let plain = self.pick("|", "│");
            canvas.write_on_blank(x, line, &faint(plain));
            canvas.write_on_blank(x + geometry.width, line, &faint(plain));
            if let Some([left, right]) = walls {
                canvas.write(x, line, &faint(left));
                canvas.write(x + geometry.width, line, &faint(right));
            }
        }
    }

    fn draw_pile(&self, canvas: &mut Canvas, geometry: &Geometry, index: usize) {
        let cell = &self.layout.cells[index];
        let (x, top) = (geometry.middle(cell).0, geometry.corner(cell.column, cell.row).1);
        let hangs = cell.row == 0 && self.layout.rows > 1;
        let at = |level: usize| (x, if hangs { top + level } else { top + geometry.height - 1 - level });
        centre(canvas, at(0), &faint(&self.label(cell.place, geometry.width.min(4))));
        let pieces = self.pieces(cell);
        let in_area = self.rules.board.areas.contains(cell.place);
        for level in 0..TALL_PILE {
            let line = match pieces.get(level) {
                Some(last) if level + 1 == TALL_PILE && pieces.len() > TALL_PILE => {
                    let ink = palette::of_player(self.rules, last.owner);
                    Line::new(&pieces.len().to_string(), Paint { bold: true, ..Paint::ink(ink) })
                }
                Some(&piece) => self.symbol(piece),
                None if in_area => faint(" "),
                None if hangs => faint(self.pick(".", "▿")),
                None => faint(self.pick(".", "▵")),
            };
            if level == 0 {
                self.bracketed(canvas, at(1), &line, index);
            } else {
                centre(canvas, at(level + 1), &line);
            }
        }
    }

    pub(super) fn draw_discs(&self, canvas: &mut Canvas, geometry: &Geometry) -> Vec<(usize, Patch)> {
        let mut patches = Vec::new();
        for (x, y) in self.aim.iter().filter_map(|&(x, y)| geometry.character_at(x, y)) {
            canvas.write(x, y, &Line::new(self.pick("*", "•"), Paint::ink(palette::URGENT)));
        }
        for (index, &Cell { place, .. }) in self.layout.cells.iter().enumerate() {
            let middle = self.disc_centre(place).and_then(|(x, y)| geometry.character_at(x, y));
            let (Some(piece), Some((x, y))) = (self.position.top(place), middle) else { continue };
            let rim = Paint::ink(palette::of_player(self.rules, piece.owner));
            let [left, right] = self.brackets(index).unwrap_or(["(", ")"]);
            let mut line = Line::new(left, rim).then(self.symbol(piece)).with(right, rim);
            if let Some(ground) = self.accent_ground(index).filter(|_| self.painted()) {
                line = line.on(ground);
            }
            let x = centre(canvas, (x, y), &line);
            patches.push((index, Patch::at(x, y, line.width(), 1)));
        }
        patches
    }
}
