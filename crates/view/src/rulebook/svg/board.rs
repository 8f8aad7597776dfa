//! The board without its pieces.

use houserules_rules::{Cell, Drawing, Figure, PlaceId, Places};

use super::shapes::{Point, arrow, circle, hex, label, line, text, toward};
use super::{CELL, DARK, Diagrams, INK, LIGHT, MARGIN, ZONES, piles};
use crate::layout::Look;
use crate::symbols;

const BAND: &str = "#a9cfe6";

impl Diagrams<'_> {
    /// The board, and apart from it the names and symbols, which go on top of any arrows.
    pub(super) fn empty_board(&self) -> (String, String) {
        let cells = self.layout.cells();
        let mut board = self.ground() + &cells.iter().map(|cell| self.cell(cell)).collect::<String>();
        let mut names = self.edge_names() + &cells.iter().map(|cell| self.cell_name(cell)).collect::<String>();
        let mut drawings: Vec<_> = self.rules.board.drawings.iter().collect();
        drawings.sort_by_key(|drawing| !is_plain_lines(drawing));
        let mut colours = ZONES.iter().cycle();
        for drawing in drawings {
            let colour = if is_plain_lines(drawing) { INK } else { colours.next().unwrap_or(&INK) };
            let symbol = symbols::of_drawing(drawing, false).unwrap_or_default();
            let marked: Vec<PlaceId> = match &drawing.figure {
                Figure::Zone(places) => {
                    board += &self.rim(drawing, *places, colour).unwrap_or_else(|| self.tint(*places, colour));
                    places.iter().collect()
                }
                Figure::Marked(_) => Vec::new(),
                Figure::Links(links) => {
                    let ends = links.iter().filter_map(|&(from, to)| self.spot(from).zip(self.spot(to)));
                    board.extend(ends.map(|(from, to)| self.link(from, to, &symbol, colour)));
                    links.iter().map(|link| link.0).filter(|_| self.layout.look != Look::Points).collect()
                }
            };
            let spots = marked.into_iter().filter_map(|place| self.spot(place));
            names.extend(spots.map(|(x, y)| label((x, y + 3.0), 15.0, colour, &symbol)));
        }
        (board, names)
    }

    /// What lies under the places. The squares that draughts leaves out are still part of its board.
    fn ground(&self) -> String {
        let (width, height) = (self.layout.columns as f64 * CELL, self.size().1 - 2.0 * MARGIN);
        let is_chequer = self.layout.cells().len() * 2 <= self.layout.columns * self.layout.rows + 1;
        if matches!(self.layout.look, Look::Points | Look::Piles) || self.layout.look == Look::Squares && is_chequer {
            format!(r#"<rect x="{MARGIN}" y="{MARGIN}" width="{width}" height="{height}" fill="{LIGHT}"/>"#)
        } else {
            String::new()
        }
    }

    fn cell(&self, cell: &Cell) -> String {
        let ((x, y), half) = (self.centre(cell.column, cell.row), CELL / 2.0);
        let square = |fill: &str, edge: &str| {
            format!(
                r#"<rect x="{}" y="{}" width="{CELL}" height="{CELL}" fill="{fill}" stroke="{edge}"/>"#,
                x - half,
                y - half
            )
        };
        match self.layout.look {
            Look::Piles => self.pile_ground(cell),
            Look::Points => circle((x, y), 3.5, &format!(r#"fill="{INK}""#)),
            Look::Hexagons => {
                let (near, far) = (half * 0.577, half * 1.155);
                let top = y - far;
                format!(
                    r#"<path d="M{x:.1} {top:.1}l{half} {near:.1}v{far:.1}l-{half} {near:.1}l-{half} -{near:.1}v-{far:.1}z" fill="{LIGHT}" stroke="{INK}"/>"#
                )
            }
            Look::Squares | Look::Discs if self.layout.chequered || self.layout.look == Look::Discs => {
                square(if self.layout.is_dark(cell.column, cell.row) { DARK } else { LIGHT }, "none")
            }
            _ => match cell.share {
                Some(player) => square(&format!("{}44", hex(self.colour(player))), INK),
                None => square(LIGHT, INK),
            },
        }
    }

    /// On a board whose edges do not give it.
    fn cell_name(&self, cell: &Cell) -> String {
        let ((x, y), name) = (self.centre(cell.column, cell.row), self.rules.board.name(cell.place));
        match self.layout.look {
            _ if !self.layout.files.is_empty() => String::new(),
            Look::Piles => text((x, y - piles::inward(cell) * (CELL + MARGIN) / 2.0), 13.0, INK, name),
            Look::Squares => text((x, y - CELL / 2.0 + 6.5), 9.5, INK, name),
            _ => label((x, y - CELL / 2.0 + 6.5), 9.5, INK, name),
        }
    }

    fn edge_names(&self) -> String {
        let away = (CELL + MARGIN) / 2.0 + self.overhang();
        let last_row = self.layout.rows.saturating_sub(1);
        let files = self.layout.files.iter().enumerate().map(|(column, name)| {
            let (x, y) = self.centre(column, last_row);
            text((x, y + away), 13.0, INK, name)
        });
        let ranks = self.layout.ranks.iter().enumerate().map(|(row, name)| {
            let (x, y) = self.centre(0, row);
            text((x - away, y), 13.0, INK, name)
        });
        files.chain(ranks).collect()
    }

    fn tint(&self, places: Places, colour: &str) -> String {
        let spots = places.iter().filter_map(|place| self.spot(place));
        spots.map(|at| circle(at, CELL * 0.46, &format!(r#"fill="{colour}" opacity=".3""#))).collect()
    }

    /// Between points, links with a symbol are as broad as a cell, so that those side by side join into a band.
    fn link(&self, from: Point, to: Point, symbol: &str, colour: &str) -> String {
        if symbol.is_empty() {
            line(from, to, colour, 1.5)
        } else if self.layout.look == Look::Points {
            let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
            line(toward(from, to, 4.0), toward(to, from, 4.0), BAND, CELL + 0.5) + &text(middle, 20.0, ZONES[2], symbol)
        } else {
            arrow(from, to, 0.0, colour)
        }
    }

    /// A zone of hexagons that all lie at the edge is a border, in the colour of any player that it is named after.
    fn rim(&self, drawing: &Drawing, places: Places, colour: &str) -> Option<String> {
        (self.layout.look == Look::Hexagons).then_some(())?;
        let spots = |places: Places| places.iter().filter_map(|place| self.spot(place)).collect::<Vec<_>>();
        let (all, zone) = (spots(self.layout.drawn()), spots(places));
        let round = |(x, y): Point, degrees: i32, reach: f64| {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            (x + reach * cosine, y + reach * sine)
        };
        let has = |spots: &[Point], (x, y): Point| spots.iter().any(|spot| (spot.0 - x).hypot(spot.1 - y) < 1.0);
        let (sides, is_open) = ([0, 60, 120, 180, 240, 300], |at, side| !has(&all, round(at, side, CELL)));
        zone.iter().all(|&at| sides.iter().any(|&side| is_open(at, side))).then_some(())?;
        let mut path = String::new();
        for (at, side) in zone.iter().flat_map(|&at| sides.map(|side| (at, side))) {
            // A corner belongs to two edges, and each gets the sides that it has further along too.
            let mut neighbours = sides.iter().map(|&way| round(at, way, CELL)).filter(|&next| has(&zone, next));
            if is_open(at, side) && neighbours.any(|next| is_open(next, side)) {
                let [(x1, y1), (x2, y2)] = [side - 30, side + 30].map(|corner| round(at, corner, CELL * 0.577));
                path += &format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}");
            }
        }
        let name = &self.rules.entry(drawing.entry).name;
        let mut players = self.rules.player_ids();
        let owner = players.find(|player| name.split('_').any(|word| word == self.rules.players[player.index()].name));
        let colour = owner.map_or(colour.to_owned(), |owner| hex(self.colour(owner)));
        let stroke = |colour: &str, width| {
            format!(r#"<path d="{path}" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#)
        };
        (!path.is_empty()).then(|| stroke(INK, 8) + &stroke(&colour, 6))
    }
}

fn is_plain_lines(drawing: &Drawing) -> bool {
    matches!(drawing.figure, Figure::Links(_)) && drawing.symbol.is_none()
}
