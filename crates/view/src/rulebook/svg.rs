//! Diagrams of a board, its pieces and their moves.

mod board;
mod piles;
mod shapes;

use houserules_engine::{Move, Piece};
use houserules_rules::{Cell, PlaceId, PlayerId, Rules};

use super::html::escape;
use super::situations::Situation;
use crate::layout::Look;
use crate::text::spoken;
use crate::{Layout, palette};
use shapes::{Point, arrow, bent_arrow, circle, hex, text};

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
        let (board, names) = self.empty_board();
        format!(
            "<svg width=\"0\" height=\"0\" aria-hidden=\"true\" style=\"position:absolute\"><defs>{heads}<g id=\"board\">{board}</g><g id=\"names\">{names}</g></defs></svg>\n"
        )
    }

    pub fn draw(&self, situation: &Situation, description: &str) -> String {
        let (width, bottom) = self.size();
        let mut parts = format!("<use href=\"#board\"/>{}<use href=\"#names\"/>", self.arrows(situation));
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
        (right + CELL / 2.0 + MARGIN, bottom + CELL / 2.0 + self.overhang() + MARGIN)
    }

    /// How much further than a square a cell reaches, with any border.
    fn overhang(&self) -> f64 {
        if self.layout.look == Look::Hexagons { 4.0 } else { 0.0 }
    }

    /// Of a pile, the middle of its first piece.
    fn centre(&self, column: usize, row: usize) -> Point {
        let (slant, pitch) = match self.layout.look {
            Look::Piles => (0.0, piles::PITCH),
            Look::Hexagons => (self.layout.rows.saturating_sub(row + 1) as f64 / 2.0, 0.866),
            _ => (0.0, 1.0),
        };
        (MARGIN + (column as f64 + slant + 0.5) * CELL, MARGIN + (row as f64 * pitch + 0.5) * CELL)
    }

    fn spot(&self, place: PlaceId) -> Option<Point> {
        self.cell_of(place, None).map(|cell| self.centre(cell.column, cell.row))
    }

    fn cell_of(&self, place: PlaceId, player: Option<PlayerId>) -> Option<&Cell> {
        let is_it =
            |cell: &&Cell| cell.place == place && (cell.share.is_none() || player.is_none() || cell.share == player);
        self.layout.cells().iter().find(is_it)
    }

    fn contents(&self, situation: &Situation, cell: &Cell) -> String {
        let (x, y) = self.centre(cell.column, cell.row);
        let pieces = pieces_in(situation, cell);
        if self.layout.look == Look::Piles {
            return self.pile(cell, &pieces);
        }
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

    /// Where a piece leaves a place, or arrives on it.
    fn end(&self, situation: &Situation, place: PlaceId, arrives: bool) -> Option<Point> {
        let cell = self.cell_of(place, Some(situation.position.mover))?;
        if self.layout.look != Look::Piles {
            return Some(self.centre(cell.column, cell.row));
        }
        let height = pieces_in(situation, cell).len();
        Some(self.in_pile(cell, if arrives { height } else { height.saturating_sub(1) }))
    }

    /// They lie under the pieces, and stop short of one at their end, so that no symbol is crossed out.
    fn arrows(&self, situation: &Situation) -> String {
        let ends = |from, to| self.end(situation, from, false).zip(self.end(situation, to, true));
        let straight = |made: &Move| {
            let is_held = self.layout.look != Look::Piles && situation.position.top(made.to()?).is_some();
            let (from, to) = ends(made.from, made.to)?;
            Some(arrow(from, to, CELL * if is_held { 0.56 } else { 0.25 }, colour_of(made)))
        };
        // Dots alone show where a piece with many moves can go.
        let moves = situation.moves.iter().filter(|_| situation.moves.len() <= 4).filter_map(straight);
        let escorts = situation.escorts.iter().filter_map(|&(from, to)| ends(from, to));
        moves.chain(escorts.map(|(from, to)| bent_arrow(from, to, MOVE))).collect()
    }

    /// A ring round what a move captures, and a dot where it ends.
    fn mark(&self, situation: &Situation, made: &Move) -> String {
        let Some(to) = self.end(situation, made.to, true) else { return String::new() };
        let ring = format!(r#"fill="none" stroke="{CAPTURE}" stroke-width="4""#);
        let taken = self.end(situation, made.victim, false).map(|victim| circle(victim, CELL * 0.44, &ring));
        let dot = (made.to != made.victim).then(|| circle(to, CELL * 0.15, &format!(r#"fill="{}""#, colour_of(made))));
        [taken, dot].into_iter().flatten().collect()
    }

    /// The dice, and the pieces in areas that the board does not show.
    fn captions(&self, situation: &Situation) -> Vec<String> {
        let faces: Vec<_> = situation.dice.iter().map(u8::to_string).collect();
        let mut lines: Vec<_> =
            (!faces.is_empty()).then(|| format!("thrown: {}", faces.join(" "))).into_iter().collect();
        for area in self.rules.board.areas.iter().filter(|&area| self.spot(area).is_none()) {
            for owned in situation.position.pieces[area.index()].chunk_by(|one, other| one.owner == other.owner) {
                let count = |alike: &[Piece]| match &self.rules.kinds[..] {
                    [_] => alike.len().to_string(),
                    kinds => format!("{}{}", alike.len(), kinds[alike[0].kind.index()].letter),
                };
                let pieces: Vec<_> = owned.chunk_by(Piece::eq).map(count).collect();
                let owner = &self.rules.players[owned[0].owner.index()].name;
                lines.push(format!("{owner}, {}: {}", spoken(self.rules.board.name(area)), pieces.join(" ")));
            }
        }
        lines
    }
}

fn colour_of(made: &Move) -> &'static str {
    if made.victim().is_some() { CAPTURE } else { MOVE }
}

fn pieces_in(situation: &Situation, cell: &Cell) -> Vec<Piece> {
    let pieces = situation.position.pieces[cell.place.index()].iter().copied();
    pieces.filter(|piece| cell.share.is_none_or(|share| share == piece.owner)).collect()
}
