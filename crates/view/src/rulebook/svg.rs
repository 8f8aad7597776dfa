//! Diagrams of a board, its pieces and their moves.

use houserules_engine::{Move, Piece};
use houserules_rules::words::possessive;
use houserules_rules::{Cell, Figure, PlaceId, PlayerId, Rules};

use super::html::escape;
use super::situations::Situation;
use crate::layout::Look;
use crate::text::spoken;
use crate::{Layout, palette, symbols};

/// The side of a cell, and the room for the names of files and ranks.
const CELL: f64 = 44.0;
const MARGIN: f64 = 20.0;
const LINE_HEIGHT: f64 = 22.0;
const LIGHT: &str = "#f0dfbd";
const DARK: &str = "#c29b6c";
const INK: &str = "#4a3a26";
const MOVE: &str = "#1b7a3d";
const CAPTURE: &str = "#c4271c";
const ZONES: [&str; 5] = ["#3d8f5f", "#c2503f", "#3f74b8", "#9460b0", "#b58a12"];

type Point = (f64, f64);

pub(super) struct Diagrams<'a> {
    rules: &'a Rules,
    layout: Layout,
}

impl<'a> Diagrams<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, layout: Layout::of(rules) }
    }

    /// The empty board and the arrowheads, which every diagram of the page refers to.
    pub fn shared_parts(&self) -> String {
        let head = |colour: &&str| {
            format!(
                r#"<marker id="to-{}" viewBox="0 0 6 6" refX="4" refY="3" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L6 3L0 6z" fill="{colour}"/></marker>"#,
                &colour[1..]
            )
        };
        let heads: String = [MOVE, CAPTURE].iter().chain(&ZONES).map(head).collect();
        let cells: String = self.layout.cells().iter().map(|cell| self.cell(cell)).collect();
        let board = [self.ground(), cells, self.drawings(), self.edge_names()].concat();
        format!(
            "<svg width=\"0\" height=\"0\" aria-hidden=\"true\" style=\"position:absolute\"><defs>{heads}<g id=\"board\">{board}</g></defs></svg>\n"
        )
    }

    pub fn draw(&self, situation: &Situation, description: &str) -> String {
        let (width, bottom) = self.size();
        let mut parts = String::from("<use href=\"#board\"/>");
        parts.extend(self.layout.cells().iter().map(|cell| self.contents(situation, cell)));
        parts.extend(situation.moves.iter().map(|made| self.mark(situation, made)));
        let captions = self.captions(situation);
        for (line, caption) in (1..).zip(&captions) {
            parts += &text((width / 2.0, bottom + (f64::from(line) - 0.5) * LINE_HEIGHT), 14.0, INK, caption);
        }
        let height = bottom + captions.len() as f64 * LINE_HEIGHT;
        let longest = captions.iter().map(|caption| caption.chars().count()).max().unwrap_or(0);
        let spare = (longest as f64 * 7.5 - width).max(0.0);
        format!(
            r#"<svg role="img" aria-label="{}" width="{2:.0}" height="{height:.0}" viewBox="{:.0} 0 {:.0} {height:.0}">{parts}</svg>"#,
            escape(description),
            -spare / 2.0,
            width + spare,
        )
    }

    /// Whether diagrams side by side would be too small to read.
    pub fn is_wide(&self) -> bool {
        self.layout.columns > 12
    }

    fn size(&self) -> Point {
        let centres = self.layout.cells().iter().map(|cell| self.centre(cell.column, cell.row));
        let corner = self.centre(self.layout.columns.saturating_sub(1), self.layout.rows.saturating_sub(1));
        let (right, bottom) = centres.fold(corner, |(right, bottom), (x, y)| (right.max(x), bottom.max(y)));
        (right + CELL / 2.0 + MARGIN, bottom + CELL / 2.0 + MARGIN)
    }

    fn centre(&self, column: usize, row: usize) -> Point {
        let (slant, pitch) = match self.layout.look {
            Look::Hexagons => (self.layout.rows.saturating_sub(row + 1) as f64 / 2.0, 0.866),
            _ => (0.0, 1.0),
        };
        (MARGIN + (column as f64 + slant + 0.5) * CELL, MARGIN + (row as f64 * pitch + 0.5) * CELL)
    }

    fn spot(&self, place: PlaceId, player: Option<PlayerId>) -> Option<Point> {
        let is_it =
            |cell: &&Cell| cell.place == place && (cell.share.is_none() || player.is_none() || cell.share == player);
        self.layout.cells().iter().find(is_it).map(|cell| self.centre(cell.column, cell.row))
    }

    /// What lies under the places. The squares that draughts leaves out are still part of its board.
    fn ground(&self) -> String {
        let (width, height) = (self.layout.columns as f64 * CELL, self.layout.rows as f64 * CELL);
        let is_chequer = self.layout.cells().len() * 2 <= self.layout.columns * self.layout.rows + 1;
        if self.layout.look == Look::Points || self.layout.look == Look::Squares && is_chequer {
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
        let name = self.rules.board.name(cell.place);
        let shape = match self.layout.look {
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
        };
        if self.layout.files.is_empty() { shape + &text((x, y - half + 6.5), 9.5, INK, name) } else { shape }
    }

    fn edge_names(&self) -> String {
        let last_row = self.layout.rows.saturating_sub(1);
        let files = self.layout.files.iter().enumerate().map(|(column, name)| {
            let (x, y) = self.centre(column, last_row);
            text((x, y + (CELL + MARGIN) / 2.0), 13.0, INK, name)
        });
        let ranks = self.layout.ranks.iter().enumerate().map(|(row, name)| {
            let (x, y) = self.centre(0, row);
            text((x - (CELL + MARGIN) / 2.0, y), 13.0, INK, name)
        });
        files.chain(ranks).collect()
    }

    /// The zones and lines of the `show` declarations.
    fn drawings(&self) -> String {
        let mut parts = String::new();
        let mut colours = ZONES.iter().cycle();
        for drawing in &self.rules.board.drawings {
            let symbol = symbols::of_drawing(drawing, false);
            let is_line = matches!(drawing.figure, Figure::Links(_)) && symbol.is_none();
            let colour = if is_line { INK } else { colours.next().unwrap_or(&INK) };
            match &drawing.figure {
                Figure::Zone(places) => {
                    for (x, y) in places.iter().filter_map(|place| self.spot(place, None)) {
                        parts += &circle((x, y), CELL * 0.46, &format!(r#"fill="{colour}" opacity=".3""#));
                        parts += &text((x, y + 3.0), 15.0, colour, symbol.as_deref().unwrap_or(""));
                    }
                }
                Figure::Links(links) => {
                    let is_jump = !is_line && self.layout.look != Look::Points;
                    let ends = links.iter().filter_map(|&(from, to)| self.spot(from, None).zip(self.spot(to, None)));
                    for (from, to) in ends {
                        parts += &line(from, to, colour, is_jump);
                        let at =
                            if is_jump { from } else { (from.0.midpoint(to.0) + CELL / 2.0, from.1.midpoint(to.1)) };
                        parts += &text((at.0, at.1 + 3.0), 15.0, colour, symbol.as_deref().unwrap_or(""));
                    }
                }
            }
        }
        parts
    }

    fn contents(&self, situation: &Situation, cell: &Cell) -> String {
        let (x, y) = self.centre(cell.column, cell.row);
        let mut pieces = situation.position.pieces[cell.place.index()].clone();
        pieces.retain(|piece| cell.share.is_none_or(|share| share == piece.owner));
        let runs: Vec<&[Piece]> = pieces.chunk_by(Piece::eq).take(4).collect();
        let is_named = self.layout.files.is_empty() && self.layout.look != Look::Points;
        let (y, full) = if is_named { (y + 4.0, CELL * 0.34) } else { (y, CELL * 0.4) };
        let mut parts = String::new();
        for (index, run) in runs.iter().enumerate() {
            let corner = |index: usize| (index as f64 - 0.5) * full * 1.2;
            parts += &match runs.len() {
                1 => self.piece((x, y), full, run),
                2 => self.piece((x + corner(index), y), full * 0.6, run),
                _ => self.piece((x + corner(index % 2), y + corner(index / 2)), full * 0.55, run),
            };
        }
        let numbers = crate::contents::place_counters(self.rules).filter_map(|counter| {
            situation.position.counters[counter.slot(cell.place.index()).index()].filter(|&value| value != 0)
        });
        parts + &numbers.take(1).map(|value| text((x, y), 18.0, INK, &value.to_string())).collect::<String>()
    }

    /// Some pieces that are alike, as one disc.
    fn piece(&self, at: Point, radius: f64, alike: &[Piece]) -> String {
        let Piece { owner, kind } = alike[0];
        let (fill, kind) = (self.colour(owner), &self.rules.kinds[kind.index()]);
        let ink = if fill[1] > 200 { "#111" } else { "#fff" };
        let symbol = kind
            .symbols
            .iter()
            .cycle()
            .nth(owner.index())
            .filter(|symbol| !symbol.starts_with(|sign| "⛀⛁⛂⛃○●".contains(sign)));
        let is_commonest = self.rules.kinds.len() == 1 || kind.symbols.first().is_some_and(|symbol| symbol == "⛀");
        let label = match (alike.len(), symbol) {
            (1, Some(symbol)) => format!("{symbol}\u{fe0e}"),
            (1, None) if is_commonest => String::new(),
            (1, None) => kind.letter.to_string(),
            (count, _) if self.rules.kinds.len() == 1 => count.to_string(),
            (count, _) => format!("{count}{}", kind.letter),
        };
        let size = radius * if label.starts_with(|sign| ('♔'..='♟').contains(&sign)) { 1.7 } else { 1.15 };
        circle(at, radius, &format!(r##"fill="{}" stroke="#222""##, hex(fill))) + &text(at, size, ink, &label)
    }

    /// The colour that the player has on a terminal, which is one of a cube of six levels.
    fn colour(&self, player: PlayerId) -> [u8; 3] {
        let index = palette::of_player(self.rules, player).saturating_sub(16);
        [index / 36, index / 6 % 6, index % 6].map(|level| if level == 0 { 30 } else { 55 + 40 * level.min(5) })
    }

    fn mark(&self, situation: &Situation, made: &Move) -> String {
        let spot = |place| self.spot(place, Some(situation.position.mover));
        let Some(to) = spot(made.to) else { return String::new() };
        let colour = if made.victim().is_some() { CAPTURE } else { MOVE };
        let taken = spot(made.victim)
            .map(|victim| circle(victim, CELL * 0.44, &format!(r#"fill="none" stroke="{CAPTURE}" stroke-width="4""#)));
        let dot = (made.to != made.victim).then(|| circle(to, CELL * 0.15, &format!(r#"fill="{colour}""#)));
        // Dots alone show where a piece with many moves can go.
        let arrow = spot(made.from).filter(|_| situation.moves.len() <= 4).map(|from| line(from, to, colour, true));
        [taken, dot, arrow].into_iter().flatten().collect()
    }

    /// The dice, and the pieces in areas that the board does not show.
    fn captions(&self, situation: &Situation) -> Vec<String> {
        let faces: Vec<_> = situation.dice.iter().map(u8::to_string).collect();
        let mut lines: Vec<_> =
            (!faces.is_empty()).then(|| format!("thrown: {}", faces.join(" "))).into_iter().collect();
        for area in self.rules.board.areas.iter().filter(|&area| self.spot(area, None).is_none()) {
            for owned in situation.position.pieces[area.index()].chunk_by(|one, other| one.owner == other.owner) {
                let count = |alike: &[Piece]| match &self.rules.kinds[..] {
                    [_] => alike.len().to_string(),
                    kinds => format!("{}{}", alike.len(), kinds[alike[0].kind.index()].letter),
                };
                let pieces: Vec<_> = owned.chunk_by(Piece::eq).map(count).collect();
                let owner = &self.rules.players[owned[0].owner.index()].name;
                lines.push(format!(
                    "{} {}: {}",
                    possessive(owner),
                    spoken(self.rules.board.name(area)),
                    pieces.join(" ")
                ));
            }
        }
        lines
    }
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn circle((x, y): Point, radius: f64, paint: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {paint}/>"#)
}

fn text((x, y): Point, size: f64, fill: &str, words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{fill}">{}</text>"#, escape(words))
}

/// An arrow stops short of both ends, to leave the pieces there clear.
fn line(from: Point, to: Point, colour: &str, is_arrow: bool) -> String {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let gap = if is_arrow { CELL * 0.27 / across.hypot(down).max(1.0) } else { 0.0 };
    let [x1, y1, x2, y2] = [from.0 + across * gap, from.1 + down * gap, to.0 - across * gap, to.1 - down * gap];
    let style = if is_arrow {
        format!(r#"stroke-width="3" marker-end="url(#to-{})""#, &colour[1..])
    } else {
        r#"stroke-width="1.5""#.into()
    };
    format!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}" {style}/>"#)
}
