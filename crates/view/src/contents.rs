//! What one cell shows: its pieces, its numbers, its name and its zone.

use houserules_engine::Piece;
use houserules_rules::{Cell, Counter, Figure, Holding, KindId, PlaceId, PlayerId, Rules, Scope, Unit};
use unicode_width::UnicodeWidthStr;

use crate::layout::Look;
use crate::text::clip;
use crate::{Line, Paint, Scene, Style, palette, symbols};

/// A cell that may hold several pieces has room for so many characters. The panel spells out what needs more.
pub(crate) const CROWD: usize = 4;

/// The kind of a piece that lies face down. No game has so many.
pub(crate) const FACE_DOWN: KindId = KindId(u8::MAX);

impl Scene<'_> {
    pub(crate) fn pick(&self, ascii: &'static str, unicode: &'static str) -> &'static str {
        if self.style.unicode { unicode } else { ascii }
    }

    /// Whether pieces are drawn on a spot of their colour, as coloured ink alone is hard to see on wood.
    pub(crate) fn has_tokens(&self) -> bool {
        let is_coloured = |player| !matches!(palette::of_player(self.rules, player), palette::WHITE | palette::BLACK);
        self.layout.look == Look::Track || self.rules.player_ids().any(is_coloured)
    }

    fn paint_of(&self, owner: PlayerId) -> Paint {
        let colour = palette::of_player(self.rules, owner);
        if self.has_tokens() {
            Paint { ink: Some(palette::on_colour_of(self.rules, owner)), ground: Some(colour), bold: true }
        } else {
            Paint { bold: true, ..Paint::ink(colour) }
        }
    }

    pub(crate) fn symbol(&self, piece: Piece) -> Line {
        let paint = self.paint_of(piece.owner);
        // On a player's own grid, nothing else need tell whose a piece is.
        let colour = self.style.colour || !self.layout.grids.is_empty();
        let symbol = symbols::of_piece(self.rules, piece, Style { colour, ..self.style });
        Line::new(&if self.style.colour { symbols::filled(&symbol) } else { symbol }, paint)
    }

    pub(crate) fn pieces(&self, cell: &Cell) -> Vec<Piece> {
        let shared = |piece: &Piece| cell.share.is_none_or(|share| share == piece.owner);
        self.pieces_on(cell.place).filter(shared).collect()
    }

    /// Those that lie face down first.
    pub(crate) fn pieces_on(&self, place: PlaceId) -> impl Iterator<Item = Piece> {
        let face_down = self.position.unseen.iter().flat_map(|unseen| &unseen.face_down);
        let face_down =
            face_down.filter(move |(at, _)| *at == place).map(|&(_, owner)| Piece { owner, kind: FACE_DOWN });
        face_down.chain(self.position.pieces[place.index()].iter().copied())
    }

    /// A player's pieces on a place, kind by kind.
    pub(crate) fn heaps(&self, place: PlaceId, owner: PlayerId) -> Vec<Vec<Piece>> {
        let mut own: Vec<Piece> = self.pieces_on(place).filter(|piece| piece.owner == owner).collect();
        own.sort_unstable();
        own.chunk_by(Piece::eq).map(<[Piece]>::to_vec).collect()
    }

    /// Whether a cell looks empty, and may not be. Viewers know their own grids.
    pub(crate) fn is_fogged(&self, cell: &Cell) -> bool {
        cell.share != Some(self.viewer) && self.position.unseen.as_ref().is_some_and(|it| it.fog.contains(cell.place))
    }

    /// Where grounds are painted, their grey shows the fog.
    pub(crate) fn fog_symbol(&self) -> &'static str {
        if self.style.colour { " " } else { self.pick("?", "░") }
    }

    /// Whether a cell keeps room for several pieces.
    pub(crate) fn may_crowd(&self) -> bool {
        self.rules.board.holding != Holding::Single && self.layout.grids.is_empty()
    }

    /// Each piece, or where that is too wide each run of alike pieces with its length.
    pub(crate) fn heap(&self, pieces: &[Piece], width: usize) -> Line {
        let run = |alike: &[Piece]| {
            let count = if alike.len() > 1 { alike.len().to_string() } else { String::new() };
            self.symbol(alike[0]).with(&count, self.paint_of(alike[0].owner))
        };
        let each = pieces.iter().take(width + 1).fold(Line::default(), |line, &piece| line.then(self.symbol(piece)));
        if each.width() <= width { each } else { pieces.chunk_by(Piece::eq).map(run).fold(Line::default(), Line::then) }
    }

    /// The pieces and the numbers of a cell. It is empty if there are none.
    pub(crate) fn contents(&self, cell: &Cell, width: usize) -> Line {
        let pieces = self.pieces(cell);
        let mut line = self.heap(&pieces, width);
        if line.width() > width && pieces.len() > 1 {
            line = self.symbol(pieces[0]).with(&format!("+{}", pieces.len() - 1), Paint::ink(palette::LABEL));
        }
        if pieces.is_empty() {
            line = self.mark_on(cell.place);
        }
        for counter in place_counters(self.rules) {
            let value = self.value(counter, cell.place.index());
            let is_hidden = self.hides(counter.slot(cell.place.index()));
            if value != 0 && !is_hidden || self.counts_only() {
                let value = if is_hidden { "?".into() } else { value.to_string() };
                let text = format!("{}{value}", if line.width() == 0 { "" } else { ":" });
                line = line.with(&text, Paint { bold: true, ..Paint::ink(palette::BLACK) });
            }
        }
        line
    }

    /// A lone token gets a wider spot, where there is room.
    pub(crate) fn widened(&self, contents: Line, room: usize) -> Line {
        match contents.spans() {
            [token] if self.style.colour && token.paint.ground.is_some() && contents.width() == 1 && room >= 3 => {
                Line::new(&format!(" {} ", token.text), token.paint)
            }
            _ => contents,
        }
    }

    /// Whether places hold numbers and never pieces.
    pub(crate) fn counts_only(&self) -> bool {
        self.rules.kinds.is_empty() && place_counters(self.rules).next().is_some()
    }

    /// The width that every cell keeps for its contents.
    pub(crate) fn contents_width(&self) -> usize {
        let least = if self.may_crowd() { CROWD } else { 1 };
        let pieces = self.rules.player_ids().flat_map(|owner| kinds_of(self.rules, owner));
        let symbols = pieces.map(|piece| self.symbol(piece).width());
        let on_board = self.layout.cells.iter().filter(|cell| self.rules.board.on_board.contains(cell.place));
        let numbers = if self.counts_only() { 2 } else { 1 };
        symbols.chain(on_board.map(|cell| self.contents(cell, least).width())).fold(least.max(numbers), usize::max)
    }

    /// The index of the last `show` that marks a place.
    pub(crate) fn zone(&self, place: PlaceId) -> Option<usize> {
        let jump = self.layout.jumps.iter().find(|jump| jump.from == place).map(|jump| jump.drawing);
        let holds = |figure: &Figure| matches!(figure, Figure::Zone(places) if places.contains(place));
        jump.or_else(|| self.rules.board.drawings.iter().rposition(|drawing| holds(&drawing.figure)))
    }

    pub(crate) fn zone_symbol(&self, place: PlaceId) -> Option<String> {
        if self.finish.contains(place) {
            return Some(self.finish_symbol().into());
        }
        symbols::of_drawing(&self.rules.board.drawings[self.zone(place)?], self.style.unicode)
    }

    pub(crate) fn finish_symbol(&self) -> &'static str {
        self.pick("#", "⚑")
    }

    /// A place's name, cut short in a way that keeps its number: `home2` becomes `h2`.
    pub(crate) fn label(&self, place: PlaceId, width: usize) -> String {
        let name = self.rules.board.name(place);
        let (word, number) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        match (name.width() <= width, number) {
            (true, _) => name.into(),
            (false, "") => clip(name, width),
            (false, _) => clip(word, 1) + number,
        }
    }
}

pub(crate) fn kinds_of(rules: &Rules, owner: PlayerId) -> impl DoubleEndedIterator<Item = Piece> + use<> {
    (0..rules.kinds.len()).map(move |kind| Piece { owner, kind: KindId::new(kind) })
}

pub(crate) fn place_counters(rules: &Rules) -> impl Iterator<Item = &Counter> {
    // Where there are secrets, one whose sentence is an aside is in nobody's view, so it is not drawn at the end either.
    let is_told = |entry| !(rules.has_secrets() && rules.entry(entry).is_aside());
    let drawn = move |counter: &&Counter| counter.entry.is_some_and(is_told) && counter.unit == Unit::Number;
    rules.counters.iter().filter(|counter| counter.scope == Scope::Place).filter(drawn)
}
