//! The board without its pieces.

use std::collections::BTreeSet;

use houserules_rules::{Cell, PlaceId, Shape};

use super::colours::{self, DARK, DEEP_FELT, FELT, FRAME, HOLLOW, INK, LAWN, LIGHT, ON_FRAME, POINTS, TILES, WOOD};
use super::svg::{
    Point, Rect, around, circle, distance, edged, fill, fitted, path, placed, polygon, rect, segment, stroke, text,
    tint,
};
use super::{CELL, Painter, plan};
use crate::layout::{Grid, Look, is_numbered};

impl Painter<'_> {
    pub fn ground(&self) -> String {
        let board = match self.layout.look {
            _ if self.layout.cells.is_empty() => String::new(),
            _ if !self.layout.grids.is_empty() => return self.grids() + &self.shows() + &self.empty_trays(),
            Look::Squares | Look::Discs => self.squares(),
            Look::Hexagons => self.hexagons(),
            Look::Points => rect(self.plan.board, 18.0, &edged(WOOD, DARK, 3.0)),
            Look::Piles => self.points_for_piles(),
            Look::Track if self.scene.counts_only() => self.pits(),
            Look::Track => self.track(),
        };
        [board, self.shows(), self.edge_names(), self.cell_names(), self.empty_trays()].concat()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = (&Cell, Rect)> {
        self.layout.cells.iter().zip(self.plan.cells.iter().copied())
    }

    pub(super) fn middle_of(&self, place: PlaceId) -> Option<Point> {
        self.layout.cell_of(place).map(|index| self.plan.cells[index].middle())
    }

    /// Of a cell, as path data.
    pub(super) fn outline(&self, cell: &Cell, area: Rect) -> String {
        match self.layout.look {
            Look::Hexagons => polygon((0..6).map(|at| around(area.middle(), f64::from(30 + 60 * at), 0.577 * CELL))),
            Look::Piles if self.rules.board.areas.contains(cell.place) => area.grown(-4.0).outline(10.0),
            Look::Piles => {
                let (foot, tip) = if cell.row == 0 { (area.y, 0.88) } else { (area.bottom(), -0.88) };
                polygon([(area.x + 2.0, foot), (area.right() - 2.0, foot), (area.middle().0, foot + tip * area.height)])
            }
            Look::Track => area.grown(-5.0).outline(if self.scene.counts_only() { CELL } else { 16.0 }),
            Look::Points => area.grown(-1.0).outline(CELL),
            Look::Squares if self.is_upright() => area.grown(-2.0).outline(CELL),
            Look::Squares | Look::Discs => area.outline(0.0),
        }
    }

    pub(super) fn outlines(&self, is_wanted: impl Fn(&Cell) -> bool) -> String {
        self.cells().filter(|(cell, _)| is_wanted(cell)).map(|(cell, area)| self.outline(cell, area)).collect()
    }

    /// Where moves name only a file, pieces fall down it.
    fn is_upright(&self) -> bool {
        !self.layout.chequered && self.rules.moves.iter().any(|rule| rule.spelling.as_deref() == Some("{file}"))
    }

    fn squares(&self) -> String {
        let (layout, plan) = (self.layout, &self.plan);
        if self.is_upright() {
            let holes: String = self.cells().map(|(_, area)| area.grown(-9.0).outline(CELL)).collect();
            return rect(plan.board, 22.0, &fill(colours::UPRIGHT[0])) + &path(&holes, &fill(colours::UPRIGHT[1]));
        }
        let frame = rect(plan.board, 14.0, &fill(FRAME));
        if !layout.chequered && layout.look == Look::Squares {
            return frame + &path(&self.outlines(|_| true), &edged(FELT, DEEP_FELT, 4.0));
        }
        // Where only dark squares are in play, the others are still part of the board.
        let is_dark = |cell: &Cell| layout.is_dark(cell.column, cell.row);
        let light = if layout.cells.iter().all(is_dark) { plan.field.outline(0.0) } else { self.outlines(|_| true) };
        frame + &path(&light, &fill(LIGHT)) + &path(&self.outlines(is_dark), &fill(DARK))
    }

    /// Each has a frame of its own, with its owner's name above and the names of its files and ranks.
    fn grids(&self) -> String {
        let one = |(grid, at): (&Grid, &Rect)| {
            let field = Rect::new(0.0, 0.0, grid.files as f64 * CELL, grid.ranks as f64 * CELL);
            let (name, scale) = (&self.rules.players[grid.owner.index()].name, at.width / field.width);
            let mut parts = rect(field.grown(plan::GRID_BORDER), 14.0, &fill(FRAME));
            let along = |index: usize| (index as f64 + 0.5) * CELL;
            for (index, file) in self.layout.files[grid.column..].iter().take(grid.files).enumerate() {
                parts += &text((along(index), field.bottom() + 21.0), 34.0, ON_FRAME, file);
            }
            for (index, rank) in self.layout.ranks[grid.row..].iter().take(grid.ranks).enumerate() {
                parts += &fitted((-23.0, along(index)), 34.0, 42.0, ON_FRAME, rank);
            }
            parts +=
                &fitted((field.width / 2.0, -24.0), if scale < 1.0 { 54.0 } else { 38.0 }, field.width, "#fff", name);
            placed((at.x, at.y), scale, &parts)
        };
        let frames: String = self.layout.grids.iter().zip(&self.plan.grids).map(one).collect();
        frames + &path(&self.outlines(|_| true), &edged(colours::SEA[0], colours::SEA[1], 4.0))
    }

    fn hexagons(&self) -> String {
        let all = self.outlines(|_| true);
        path(&all, &edged(FRAME, FRAME, 108.0)) + &path(&all, &edged(LIGHT, DARK, 4.0))
    }

    fn points_for_piles(&self) -> String {
        let is_area = |cell: &Cell| self.rules.board.areas.contains(cell.place);
        let cloth: String = self.cells().filter(|(cell, _)| !is_area(cell)).map(|(_, it)| it.outline(0.0)).collect();
        let points = |parity: usize| {
            path(&self.outlines(|cell| !is_area(cell) && cell.place.index() % 2 == parity), &fill(POINTS[parity]))
        };
        let trays = path(&self.outlines(is_area), &fill(HOLLOW));
        [rect(self.plan.board, 18.0, &fill(FRAME)), path(&cloth, &fill(FELT)), points(0), points(1), trays].concat()
    }

    fn pits(&self) -> String {
        rect(self.plan.board, 56.0, &edged(DARK, FRAME, 3.0))
            + &path(&self.outlines(|_| true), &edged(FRAME, HOLLOW, 3.0))
    }

    fn track(&self) -> String {
        let board = &self.rules.board;
        let mut parts = rect(self.plan.board, 24.0, &fill(LAWN));
        let step =
            |place: PlaceId| board.directions.iter().filter_map(move |way| Some((place, way.next[place.index()]?)));
        let steps: BTreeSet<_> = board.on_board.iter().flat_map(step).filter(|(from, to)| from < to).collect();
        let ends = steps.into_iter().filter_map(|(from, to)| self.middle_of(from).zip(self.middle_of(to)));
        let road: String = ends.filter(|&(a, b)| distance(a, b) < 1.1 * CELL).map(|(a, b)| segment(a, b)).collect();
        parts += &path(&road, &stroke(TILES[1], 56.0));
        for (parity, tile) in TILES.iter().enumerate() {
            parts += &path(&self.outlines(|cell| cell.place.index() % 2 == parity), &fill(tile));
        }
        for (cell, area) in self.cells() {
            let Some(owner) = cell.share else { continue };
            parts += &path(&self.outline(cell, area), &tint(colours::of_player(self.rules, owner).body, 0.4));
        }
        parts
    }

    fn edge_names(&self) -> String {
        let (layout, plan) = (self.layout, &self.plan);
        let is_hexagons = layout.look == Look::Hexagons;
        if is_hexagons && layout.cells.len() < layout.columns * layout.rows {
            return String::new();
        }
        let border = plan.field.x - plan.board.x;
        let (size, ink) = (border * 0.68, if layout.look == Look::Points { INK } else { ON_FRAME });
        let away = CELL / 2.0 + border / 2.0;
        let (size, away) = if is_hexagons { (30.0, away + 8.0) } else { (size, away) };
        let files = layout.files.iter().enumerate().map(|(column, name)| {
            let (x, y) = plan::centre(self.scene, column, layout.rows - 1);
            text((x, y + away), size, ink, name)
        });
        let ranks = layout.ranks.iter().enumerate().map(|(row, name)| {
            let (x, y) = plan::centre(self.scene, 0, row);
            fitted((x - away, y), size, border * 0.9, ink, name)
        });
        files.chain(ranks).collect()
    }

    /// What the reader calls a place.
    pub(super) fn name_of(&self, place: PlaceId) -> &str {
        let label = self.scene.labels.iter().find(|(labelled, _)| *labelled == place);
        label.map_or(self.rules.board.name(place), |(_, label)| label)
    }

    /// On a board whose edges do not give them.
    fn cell_names(&self) -> String {
        let name = |(cell, area): (&Cell, Rect)| {
            let (name, (x, y)) = (self.name_of(cell.place), area.middle());
            match self.layout.look {
                Look::Piles if cell.row == 0 => fitted((x, area.y - 24.0), 34.0, 90.0, ON_FRAME, name),
                Look::Piles => fitted((x, area.bottom() + 24.0), 34.0, 90.0, ON_FRAME, name),
                Look::Track if self.scene.counts_only() => String::new(),
                Look::Track => fitted((x, area.y + 21.0), 25.0, area.width - 22.0, "#7a654a", name),
                Look::Points if !is_numbered(&self.rules.board) && self.rules.board.shape != Shape::Track => {
                    String::new()
                }
                Look::Hexagons => fitted((x, y), 26.0, 70.0, DARK, name),
                _ => fitted((area.x + 17.0, area.y + 14.0), 20.0, 30.0, INK, name),
            }
        };
        self.cells().filter(|_| self.layout.files.is_empty()).map(name).collect()
    }

    pub(super) fn dots(&self) -> String {
        self.cells().map(|(_, area)| circle(area.middle(), 7.0, &fill(INK))).collect()
    }
}
