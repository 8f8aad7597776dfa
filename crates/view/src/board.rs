//! The board as text: how large its cells are, where they lie, and what is round them.

mod cards;
mod cells;
mod discs;
mod lines;
mod piles;
mod track;

use houserules_engine::Piece;
use houserules_rules::{Cell, PlaceId};
use unicode_width::UnicodeWidthStr;

use crate::canvas::Canvas;
use crate::contents::CROWD;
use crate::layout::{Look, is_numbered};
use crate::scene::TEXT_WIDTH;
use crate::{Line, Paint, Scene, palette};

/// How large to draw a board.
#[derive(Clone, Copy, Debug)]
pub enum Room {
    /// As small as reads well.
    Least,
    /// As large as fits in so many columns and lines. If nothing does, the picture is larger.
    Within(usize, usize),
}

/// A part of a picture that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
    /// In the panel, the pieces that it stands for and their area.
    pub heap: Option<(PlaceId, Piece)>,
}

impl Patch {
    pub(crate) fn at(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x, y, width, height, heap: None }
    }

    fn holds(&self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub lines: Vec<Line>,
    /// Of a board, one for each of the layout's cells.
    pub patches: Vec<Patch>,
    discs: Vec<(usize, Patch)>,
    cards: Vec<(PlaceId, Patch)>,
    backs: Vec<(usize, Patch)>,
    geometry: Geometry,
}

impl Picture {
    pub(crate) fn of(lines: Vec<Line>, patches: Vec<Patch>) -> Self {
        Self { lines, patches, ..Self::default() }
    }

    fn cropped(mut self) -> Self {
        self.lines.remove(self.geometry.inner().1 - 1);
        self.lines.remove(0);
        for patch in &mut self.patches {
            (patch.y, patch.height) = (patch.y.saturating_sub(1), patch.height - usize::from(patch.y == 0));
        }
        self
    }

    pub fn width(&self) -> usize {
        self.lines.iter().map(Line::width).max().unwrap_or(0)
    }

    /// The index of the cell under a character of a board. A disc counts as its cell, wherever it lies.
    pub fn cell_at(&self, x: usize, y: usize) -> Option<usize> {
        let disc = self.discs.iter().rfind(|(_, patch)| patch.holds(x, y)).map(|&(cell, _)| cell);
        disc.or_else(|| self.patches.iter().position(|patch| patch.holds(x, y)))
    }

    /// The cards that show their faces, in reading order. Each is the first of its copies.
    pub fn cards(&self) -> &[(PlaceId, Patch)] {
        &self.cards
    }

    pub fn card_at(&self, x: usize, y: usize) -> Option<PlaceId> {
        self.cards.iter().find(|(_, patch)| patch.holds(x, y)).map(|&(card, _)| card)
    }

    /// The index of the pile whose unseen cards are under a character.
    pub fn pile_at(&self, x: usize, y: usize) -> Option<usize> {
        self.backs.iter().find(|(_, patch)| patch.holds(x, y)).map(|&(pile, _)| pile)
    }

    /// The point of a grid under a character, measured as by [`Scene::disc_centre`].
    pub fn point_at(&self, x: usize, y: usize) -> (f64, f64) {
        let Geometry { left, top, width, height, columns, rows, turned, .. } = self.geometry;
        let column = (x as f64 - (left + width / 2) as f64) / width as f64;
        let row = (y as f64 - (top + height / 2) as f64) / height as f64;
        if turned { (columns as f64 - 1.0 - column, row) } else { (column, rows as f64 - 1.0 - row) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Geometry {
    /// Where the first cell begins.
    left: usize,
    top: usize,
    /// Of one cell.
    width: usize,
    height: usize,
    columns: usize,
    rows: usize,
    /// How far each row lies to the right of the one below.
    slant: usize,
    /// 1 where cells begin and end in the middle of a line.
    half: usize,
    /// The lines that can be cut off, since they hold only the outer edges of the first and the last row.
    slack: usize,
    /// Whether they are.
    cropped: bool,
    framed: bool,
    turned: bool,
}

impl Geometry {
    fn corner(&self, column: usize, row: usize) -> (usize, usize) {
        (self.left + column * self.width + (self.rows - 1 - row) * self.slant, self.top + row * self.height)
    }

    fn middle(&self, cell: &Cell) -> (usize, usize) {
        let (x, y) = self.corner(cell.column, cell.row);
        (x + self.width / 2, y + self.height / 2)
    }

    fn inner(&self) -> (usize, usize) {
        (self.columns * self.width + (self.rows - 1) * self.slant, self.rows * self.height + self.half)
    }

    /// Where a point of a grid is drawn, in columns and half lines. A character's own middle is half a column on.
    fn pixel_at(&self, x: f64, y: f64) -> (f64, f64) {
        let (right, top) = (self.columns as f64 - 1.0, self.rows as f64 - 1.0);
        let (column, row) = if self.turned { (right - x, y) } else { (x, top - y) };
        let down = (2 * self.top + self.half) as f64 + (row + 0.5) * (2 * self.height) as f64;
        (self.left as f64 + (column + 0.5) * self.width as f64, down)
    }

    /// The inverse of [`Picture::point_at`].
    fn character_at(&self, x: f64, y: f64) -> Option<(usize, usize)> {
        let (right, top) = (self.columns as f64 - 1.0, self.rows as f64 - 1.0);
        let (column, row) = if self.turned { (right - x, y) } else { (x, top - y) };
        let inside = (-0.5..=right + 0.5).contains(&column) && (-0.5..=top + 0.5).contains(&row);
        let along = |cells: f64, size: usize| (cells * size as f64 + (size / 2) as f64).round() as usize;
        let (width, height) = self.inner();
        let (x, y) = (along(column, self.width).min(width - 1), along(row, self.height).min(height - 1));
        inside.then_some((self.left + x, self.top + y))
    }
}

impl Scene<'_> {
    /// The board, and the cards under it. It is empty in a game with neither.
    pub fn board(&self, room: Room) -> Picture {
        if self.layout.piles.is_empty() { self.bare_board(room) } else { self.board_with_cards(room) }
    }

    fn bare_board(&self, room: Room) -> Picture {
        if self.layout.cells.is_empty() {
            return Picture::default();
        }
        let (sizes, usual) = self.cell_sizes();
        let (first, columns, lines) = match room {
            Room::Least => (usual, TEXT_WIDTH + 2, usize::MAX / 2),
            Room::Within(columns, lines) => (0, columns, lines),
        };
        let mut geometries: Vec<Geometry> = sizes[first..].iter().map(|&size| self.geometry(size)).collect();
        // A ground that starts in the middle of a line needs half blocks.
        geometries.retain(|geometry| self.style.unicode || !self.painted() || geometry.half == 0);
        let fits = |geometry: &&Geometry| {
            let (width, height) = self.extent(geometry);
            width <= columns && height <= lines + geometry.slack
        };
        let Some(&geometry) = geometries.iter().find(fits).or(geometries.last()) else { return Picture::default() };
        let (width, height) = self.extent(&geometry);
        let geometry = Geometry { cropped: geometry.slack > 0 && (height > lines || !self.painted()), ..geometry };
        let mut canvas = Canvas::new(width, height);
        self.draw_margins(&mut canvas, &geometry);
        let patches = self.draw_cells(&mut canvas, &geometry);
        let discs = self.draw_discs(&mut canvas, &geometry);
        let picture = Picture { lines: canvas.into_lines(), patches, discs, geometry, ..Picture::default() };
        if geometry.cropped { picture.cropped() } else { picture }
    }

    /// Whether grounds are painted.
    fn painted(&self) -> bool {
        self.style.colour
    }

    /// The width of the longest name on the board, with room for a zone's symbol.
    fn label_width(&self) -> usize {
        let board = &self.rules.board;
        let width = |place| board.name(place).width() + self.zone_symbol(place).map_or(0, |symbol| symbol.width());
        (self.layout.drawn() & board.on_board).iter().map(width).max().unwrap_or(2)
    }

    /// The sizes that a cell may have, the best first, and the index of the one for running text.
    fn cell_sizes(&self) -> (Vec<(usize, usize)>, usize) {
        let (painted, look) = (self.painted(), self.layout.look);
        let named = look != Look::Track && look != Look::Piles && is_numbered(&self.rules.board);
        let inner = self.contents_width().max(if named { self.label_width() } else { 0 });
        match look {
            Look::Squares if painted && self.may_crowd() => {
                (vec![(7.max(inner + 1), 3), (inner + 1, 2), (inner + 1, 1)], 2)
            }
            Look::Squares if painted => {
                let at_least = |width: usize, height| (width.max(inner + 2), height);
                let large = [at_least(11, 5), at_least(9, 4), at_least(7, 3)];
                ([&large[..], &[at_least(4 + inner % 2, 2), at_least(3, 1), (inner + 1, 1)]].concat(), 4)
            }
            Look::Squares => (vec![(inner + 7, 4), (inner + 5, 3), (inner + 3, 2), (inner + 1, 1)], 3),
            Look::Hexagons => {
                let least = (inner + 1).next_multiple_of(2);
                (vec![(least + 2, 2), (least + 2, 1), (least, 1)], 2)
            }
            Look::Points => {
                let least = (inner + 3).next_multiple_of(2);
                (vec![(least + 4, 4), (least + 3, 3), (least, 2), (inner + 2, 2), (least, 1), (inner + 1, 1)], 2)
            }
            Look::Discs => (vec![(7, 3), (5, 2), (4, 2), (3, 1)], 2),
            Look::Piles => (vec![(9, 18), (7, 13), (5, 11), (5, 9), (4, 9), (4, 7), (3, 7)], 5),
            Look::Track if self.counts_only() => (vec![(13, 5), (9, 3), (7, 3), (inner + 4, 2), (inner + 3, 2)], 3),
            Look::Track => {
                let label = self.label_width();
                let (flat, tall) = ((label + inner.min(2) + 1).max(5), label.max(inner).max(CROWD) + 1);
                let snug = if painted { tall - 1 } else { tall };
                // A long name is cut short before a cell gives up its second line.
                let least = inner.max(CROWD) + usize::from(!painted);
                let large = [(tall + 6, 5), (tall + 4, 4), (tall + 2, 3), (tall, 2), (snug, 2), (least, 2)];
                ([&large[..], &[(flat, 1), (tall, 1), (tall - 1, 1)]].concat(), large.len())
            }
        }
    }

    fn geometry(&self, (width, height): (usize, usize)) -> Geometry {
        let layout = self.layout;
        let squares = matches!(layout.look, Look::Squares | Look::Discs);
        let framed = squares && !self.painted() && layout.grids.is_empty();
        let margin = layout.ranks.iter().map(|rank| rank.len() + 1).max().unwrap_or(0);
        Geometry {
            left: margin + usize::from(framed),
            top: usize::from(framed),
            width,
            height,
            columns: layout.columns,
            rows: layout.rows,
            slant: if layout.look == Look::Hexagons { width / 2 } else { 0 },
            half: usize::from(height.is_multiple_of(2) && !matches!(layout.look, Look::Track | Look::Piles)),
            slack: if layout.grids.is_empty()
                && matches!((layout.look, height, framed), (Look::Squares, 2, false) | (Look::Points, 2 | 3, _))
            {
                2
            } else {
                0
            },
            cropped: false,
            framed,
            turned: layout.turned,
        }
    }

    fn extent(&self, geometry: &Geometry) -> (usize, usize) {
        let (width, height) = geometry.inner();
        let (frame, files) = (usize::from(geometry.framed), usize::from(!self.layout.files.is_empty()));
        (geometry.left + width + 1 + frame, geometry.top + height + frame + files)
    }

    fn draw_margins(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let faint = |text: &str| Line::new(text, Paint::ink(palette::MARGIN));
        let (width, height) = geometry.inner();
        let frame = usize::from(geometry.framed);
        for (row, rank) in self.layout.ranks.iter().enumerate() {
            let (x, y) = geometry.corner(0, row);
            canvas.write(x - frame - 1 - rank.len(), y + geometry.height / 2, &faint(rank));
        }
        for (column, file) in self.layout.files.iter().enumerate() {
            let x = geometry.corner(column, geometry.rows - 1).0 + geometry.width / 2;
            canvas.write(x, geometry.top + height + frame, &faint(file));
        }
        for grid in &self.layout.grids {
            let (x, y) = geometry.corner(grid.column, grid.row - 1);
            let name = crate::text::clip(&self.rules.players[grid.owner.index()].name, grid.files * geometry.width);
            canvas.write(x + geometry.width / 2, y + geometry.height / 2, &Line::new(&name, Paint::BOLD));
        }
        if geometry.framed {
            let inside = width + 1 - geometry.width % 2;
            let edge = |left, right| faint(&[left, self.pick("-", "─").repeat(inside).as_str(), right].concat());
            canvas.write(geometry.left - 1, 0, &edge(self.pick("+", "┌"), self.pick("+", "┐")));
            canvas.write(geometry.left - 1, height + 1, &edge(self.pick("+", "└"), self.pick("+", "┘")));
            for y in 1..=height {
                canvas.write(geometry.left - 1, y, &faint(self.pick("|", "│")));
                canvas.write(geometry.left + inside, y, &faint(self.pick("|", "│")));
            }
        }
    }
}
