//! Setting out the pieces and the numbers of each cell.

use houserules_engine::Piece;
use houserules_rules::{Cell, Holding, KindId, PlaceId, PlayerId};

use super::colours::{self, ON_FRAME};
use super::svg::{Point, Rect, around, badge, fitted, placed};
use super::{Artwork, CELL, Hotspot, Painter, glyphs, shows};
use crate::contents::place_counters;
use crate::layout::Look;
use crate::text::spoken;

/// A higher pile is squeezed into the length of so many pieces.
const LEVELS: usize = 5;
/// Past these, a number says how many there are.
const MOST_IN_PILE: usize = 15;
const MOST_IN_COLUMN: usize = 6;
const MOST_IN_CROWD: usize = 9;
const MOST_SEEDS: i32 = 48;

impl Painter<'_> {
    pub(super) fn look_of(&self, piece: Piece) -> String {
        let player = &self.rules.players[piece.owner.index()];
        let degrees = if player.mirrored { 180 } else { player.degrees } + if self.layout.turned { 180 } else { 0 };
        let has_headings = self.layout.look == Look::Squares && self.layout.chequered;
        glyphs::of_piece(self.rules, piece, has_headings.then_some(f64::from(degrees % 360)))
    }

    pub(super) fn put(&self, artwork: &mut Artwork, piece: Piece, place: PlaceId, at: Point, scale: f64) {
        artwork.pieces.add(self.look_of(piece), at, scale, place, Some(piece.owner));
    }

    pub(super) fn put_pieces(&self, artwork: &mut Artwork) {
        for (cell, area) in self.cells() {
            let pieces = self.scene.pieces(cell);
            let mut reach = area;
            match (self.layout.look, &pieces[..]) {
                (_, []) => self.put_mark(artwork, cell.place, area),
                (Look::Piles, _) => self.put_pile(artwork, cell, area, &pieces),
                (Look::Discs, &[piece, ..]) => {
                    let (at, size) =
                        (self.disc_at(cell.place).unwrap_or(area.middle()), 2.0 * CELL * self.scene.radius());
                    self.put(artwork, piece, cell.place, at, size / 84.0);
                    reach = Rect::round(at, size, size);
                }
                (Look::Track, _) => self.put_crowd(artwork, cell.place, area, &pieces),
                (Look::Points, &[piece]) => self.put(artwork, piece, cell.place, area.middle(), 1.06),
                (_, &[piece]) => self.put(artwork, piece, cell.place, area.middle(), area.width / CELL),
                _ if self.rules.board.holding == Holding::Stacked => {
                    self.put_column(artwork, cell.place, area, &pieces)
                }
                _ => self.put_crowd(artwork, cell.place, area, &pieces),
            }
            self.put_numbers(artwork, cell.place, area);
            if self.layout.look != Look::Discs || !pieces.is_empty() {
                artwork.hotspots.push(self.hotspot(cell, reach, &pieces));
            }
        }
        self.fill_trays(artwork);
        self.put_felt(artwork);
    }

    fn hotspot(&self, cell: &Cell, area: Rect, pieces: &[Piece]) -> Hotspot {
        let grid = cell.share.filter(|_| !self.layout.grids.is_empty());
        let grid = grid.map(|owner| format!("{} ", self.rules.players[owner.index()].name));
        let mut words = vec![spoken(&(grid.unwrap_or_default() + self.name_of(cell.place)))];
        words.extend(self.scene.is_fogged(cell).then(|| "out of sight".to_owned()));
        words.extend(pieces.chunk_by(Piece::eq).take(MOST_IN_CROWD).map(|alike| self.spoken_heap(alike)));
        for counter in place_counters(self.rules) {
            let value = self.scene.value(counter, cell.place.index());
            words.extend((value != 0 || self.scene.counts_only()).then(|| format!("{} {value}", counter.label())));
        }
        let marks = self.scene.marked.iter().filter(|marked| marked.places.contains(cell.place));
        let shown = marks.map(|marked| marked.drawing).chain(self.scene.zone(cell.place));
        words.extend(shown.map(|index| crate::symbols::name_of_drawing(self.rules, &self.rules.board.drawings[index])));
        let is_round =
            matches!(self.layout.look, Look::Hexagons | Look::Points | Look::Discs) || self.scene.counts_only();
        Hotspot {
            place: cell.place,
            kind: None,
            pile: None,
            is_card: false,
            is_open: cell.share.is_none_or(|share| share == self.scene.grid.unwrap_or(self.scene.decider)),
            name: words.join(", "),
            area,
            radius: if is_round { CELL / 2.0 } else { 10.0 },
        }
    }

    /// Like `white pawn`, or `3 × white checker`.
    pub(super) fn spoken_heap(&self, alike: &[Piece]) -> String {
        let owner = &self.rules.players[alike[0].owner.index()];
        let kind = self.rules.kinds.get(alike[0].kind.index()).map_or("piece face down", |kind| &kind.name);
        let times = if alike.len() > 1 { format!("{} × ", alike.len()) } else { String::new() };
        spoken(&format!("{times}{} {kind}", owner.name))
    }

    pub(super) fn point_at(&self, (right, up): Point) -> Point {
        let (files, ranks) = (self.layout.columns as f64, self.layout.rows as f64);
        let (column, row) = if self.layout.turned { (files - 1.0 - right, up) } else { (right, ranks - 1.0 - up) };
        ((column + 0.5) * CELL, (row + 0.5) * CELL)
    }

    pub(super) fn disc_at(&self, place: PlaceId) -> Option<Point> {
        self.scene.disc_centre(place).map(|centre| self.point_at(centre))
    }

    /// Where a player's piece leaves a place, or arrives on it.
    pub fn end(&self, place: PlaceId, player: PlayerId, arrives: bool) -> Option<Point> {
        let mut cells = self.cells().filter(|(cell, _)| cell.place == place);
        let Some((cell, area)) = cells.find(|(cell, _)| cell.share.is_none_or(|share| share == player)) else {
            let tray = self.plan.trays.iter().find(|tray| (tray.place, tray.owner) == (place, player));
            return tray.map(|tray| tray.area.middle());
        };
        let height = (self.scene.pieces(cell).len() + usize::from(arrives)).max(1);
        Some(if self.layout.look == Look::Piles { in_pile(cell, area, height - 1, height) } else { area.middle() })
    }

    fn put_pile(&self, artwork: &mut Artwork, cell: &Cell, area: Rect, pieces: &[Piece]) {
        let height = pieces.len().min(MOST_IN_PILE);
        for (level, &piece) in pieces.iter().take(height).enumerate() {
            self.put(artwork, piece, cell.place, in_pile(cell, area, level, height), 1.12);
        }
        if pieces.len() > LEVELS {
            artwork.over +=
                &placed(in_pile(cell, area, height - 1, height), 1.35, &badge((0.0, 0.0), &pieces.len().to_string()));
        }
    }

    /// The rims of the lower pieces show under the top one.
    fn put_column(&self, artwork: &mut Artwork, place: PlaceId, area: Rect, pieces: &[Piece]) {
        let ((x, y), shown) = (area.middle(), pieces.len().min(MOST_IN_COLUMN));
        let step = (30.0 / (shown - 1) as f64).min(15.0);
        for (depth, &piece) in pieces.iter().take(shown).enumerate().rev() {
            self.put(artwork, piece, place, (x, y + step * (depth as f64 - (shown - 1) as f64 / 2.0)), 0.86);
        }
        artwork.over += &placed((x + 32.0, y - 32.0), 0.8, &badge((0.0, 0.0), &pieces.len().to_string()));
    }

    /// Side by side, or if they are many, one of each sort with their number.
    fn put_crowd(&self, artwork: &mut Artwork, place: PlaceId, area: Rect, pieces: &[Piece]) {
        let groups: Vec<&[Piece]> = if pieces.len() <= MOST_IN_CROWD {
            pieces.chunks(1).collect()
        } else {
            pieces.chunk_by(Piece::eq).collect()
        };
        let columns = (groups.len() - 1).isqrt() + 1;
        let (rows, pitch) = (groups.len().div_ceil(columns), (area.width - 14.0) / columns as f64);
        let (x, y) = area.middle();
        let (y, scale) = (y + if rows == 1 || area.height > CELL { 8.0 } else { 0.0 }, (pitch / 72.0).min(0.9));
        for (index, alike) in groups.iter().enumerate() {
            let offset = |at: usize, of: usize| pitch * 0.92 * (at as f64 - (of - 1) as f64 / 2.0);
            let at = (x + offset(index % columns, columns), y + offset(index / columns, rows));
            self.put(artwork, alike[0], place, at, scale);
            if alike.len() > 1 {
                artwork.over += &placed(at, scale * 1.2, &badge((0.0, 0.0), &alike.len().to_string()));
            }
        }
    }

    /// The symbol of a mark's `show`, or else a small likeness of its owner's piece.
    pub(super) fn mark_look(&self, marked: &crate::marked::Marked) -> String {
        let drawing = &self.rules.board.drawings[marked.drawing];
        let livery = marked.owner.map(|owner| colours::of_player(self.rules, owner));
        match (marked.owner, &drawing.symbol) {
            (Some(owner), None) if !self.rules.kinds.is_empty() => {
                placed((0.0, 0.0), 0.7, &self.look_of(Piece { owner, kind: KindId(0) }))
            }
            _ => {
                let (body, ink) = livery.map_or((colours::TILES[0], colours::INK), |livery| (livery.body, livery.ink));
                let spot = super::svg::circle((0.0, 0.0), 27.0, &super::svg::edged(body, colours::INK, 2.0));
                spot + &placed((0.0, 0.0), 0.7, &shows::sign(drawing, ink))
            }
        }
    }

    fn put_mark(&self, artwork: &mut Artwork, place: PlaceId, area: Rect) {
        if let Some(marked) = self.scene.marked.iter().rfind(|marked| marked.places.contains(place)) {
            artwork.pieces.add(
                self.mark_look(marked),
                area.middle(),
                (area.width / CELL).min(1.0),
                place,
                marked.owner,
            );
        }
    }

    /// Where places hold nothing else, the first counter is a heap of seeds.
    fn put_numbers(&self, artwork: &mut Artwork, place: PlaceId, area: Rect) {
        let values: Vec<i32> = place_counters(self.rules).map(|it| self.scene.value(it, place.index())).collect();
        let is_hidden = place_counters(self.rules).map(|it| self.scene.hides(it.slot(place.index())));
        let word = |(value, is_hidden): (&i32, bool)| if is_hidden { "?".into() } else { value.to_string() };
        let words = values.iter().zip(is_hidden).map(word).collect::<Vec<_>>().join(":");
        let (x, y) = area.middle();
        if !self.scene.counts_only() {
            if values.iter().any(|&value| value != 0) {
                let is_empty = self.scene.position.pieces[place.index()].is_empty();
                let (at, scale) = if is_empty { ((x, y), 1.3) } else { ((x + 28.0, y + 28.0), 0.9) };
                artwork.over += &placed(at, scale, &badge((0.0, 0.0), &words));
            }
            return;
        }
        let count = values[0].clamp(0, MOST_SEEDS);
        let spacing = (28.0 / f64::from(count).sqrt()).min(10.5);
        for seed in 0..count {
            // The golden angle packs any number evenly.
            let (across, down) = around((0.0, 0.0), 137.5 * f64::from(seed), spacing * (f64::from(seed) + 0.4).sqrt());
            artwork.pieces.add(glyphs::seed(), (x + across, y + down * area.height / area.width), 0.2, place, None);
        }
        let is_upper = y < self.plan.field.middle().1 - 1.0;
        let has_room = self.layout.look == Look::Track && self.layout.rows == 3 && area.height == CELL;
        artwork.over += &match (has_room, is_upper) {
            (true, true) => fitted((x, area.bottom() + 18.0), 32.0, 90.0, colours::HOLLOW, &words),
            (true, false) => fitted((x, area.y - 18.0), 32.0, 90.0, colours::HOLLOW, &words),
            _ if area.height > CELL => fitted((x, area.bottom() - 30.0), 32.0, 70.0, ON_FRAME, &words),
            _ => placed((x + 30.0, y + 30.0), 0.75, &badge((0.0, 0.0), &words)),
        };
    }
}

/// The middle of the piece at a level, from 0, in a pile of some height.
fn in_pile(cell: &Cell, area: Rect, level: usize, height: usize) -> Point {
    let step = 94.0 * (LEVELS - 1) as f64 / (height.max(LEVELS) - 1) as f64;
    let inward = CELL / 2.0 + step * level as f64;
    (area.middle().0, if cell.row == 0 { area.y + inward } else { area.bottom() - inward })
}
