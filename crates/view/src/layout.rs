//! Where each place is drawn, worked out from the rules alone.

mod grids;
mod piles;

use houserules_rules::{Board, Cell, Figure, Form, Holding, PlaceId, Places, PlayerId, Rules, Shape};

pub(crate) use grids::Grid;
pub use grids::grid_of;
use piles::Manner;

/// With so many pieces for one player, shared places in two rows are drawn as piles.
const ARMY: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Squares,
    Hexagons,
    /// Pieces stand where lines meet.
    Points,
    /// Each place shows its name.
    Track,
    /// Pieces are heaped up from the upper and the lower edge.
    Piles,
    /// Pieces lie anywhere on the squares.
    Discs,
}

/// A straight line between two cells, from the `show` with this index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub drawing: usize,
    pub ends: [usize; 2],
}

/// A link that cannot be drawn as a line in text, and is listed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub drawing: usize,
    pub from: PlaceId,
    pub to: PlaceId,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) look: Look,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) cells: Vec<Cell>,
    /// The names of the columns and the rows. Both are empty where cells show their own.
    pub(crate) files: Vec<String>,
    pub(crate) ranks: Vec<String>,
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) jumps: Vec<Jump>,
    /// Whether pieces travel, so that squares are better chequered.
    pub(crate) chequered: bool,
    /// Where only every other square is in play, those are the dark ones.
    light_corner: bool,
    pub(crate) turned: bool,
    /// Empty, unless each player has one.
    pub(crate) grids: Vec<Grid>,
    /// For each pile of cards.
    pub(crate) piles: Vec<Manner>,
}

impl Layout {
    pub fn of(rules: &Rules) -> Self {
        let board = &rules.board;
        let mut layout = Self {
            look: Look::Track,
            columns: 0,
            rows: 0,
            cells: board.layout.clone(),
            files: Vec::new(),
            ranks: Vec::new(),
            strokes: Vec::new(),
            jumps: Vec::new(),
            chequered: rules.sides.iter().flat_map(|side| &side.moves).any(|rule| matches!(rule.form, Form::Go { .. })),
            light_corner: false,
            turned: false,
            grids: Vec::new(),
            piles: rules.cards.piles.iter().map(|pile| Manner::of(rules, pile)).collect(),
        };
        if grids::has_one_each(rules) {
            layout.lay_grids(rules);
            return layout;
        }
        match board.shape {
            Shape::Grid { files, ranks, hex } if board.layout.is_empty() => layout.lay_grid(board, files, ranks, hex),
            Shape::Track if board.layout.is_empty() => layout.cells = wrap_track(board),
            _ => {}
        }
        layout.columns = layout.cells.iter().map(|cell| cell.column + 1).fold(layout.columns, usize::max);
        layout.rows = layout.cells.iter().map(|cell| cell.row + 1).fold(layout.rows, usize::max);
        let is_army = |player| rules.setup.iter().filter(|piece| piece.1 == player).count() >= ARMY;
        let has_two_sides = layout.rows == 2 && !board.layout.is_empty() && board.holding == Holding::Shared;
        if has_two_sides && rules.player_ids().any(is_army) {
            layout.look = Look::Piles;
        }
        layout.link(board);
        layout
    }

    /// Turned so that a player's pieces start nearest, on a grid where they start at the far side.
    pub fn facing(rules: &Rules, player: PlayerId) -> Self {
        let layout = Self::of(rules);
        let own = rules.setup.iter().filter(|piece| piece.1 == player);
        let rows: Vec<usize> = own.filter_map(|piece| Some(layout.cells[layout.cell_of(piece.0)?].row)).collect();
        let is_far = !rows.is_empty() && rows.iter().all(|row| 2 * row < layout.rows);
        if is_far
            && layout.chequered | (layout.look == Look::Discs)
            && layout.look != Look::Track
            && layout.look != Look::Piles
        {
            layout.turned()
        } else {
            layout
        }
    }

    /// The same board as the player opposite sees it. Grids that belong to the players stay as they are.
    pub fn turned(mut self) -> Self {
        if !self.grids.is_empty() {
            return self;
        }
        for cell in &mut self.cells {
            (cell.column, cell.row) = (self.columns - 1 - cell.column, self.rows - 1 - cell.row);
        }
        self.files.reverse();
        self.ranks.reverse();
        self.turned = !self.turned;
        self
    }

    /// Turning the board keeps their order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether there is a board or there are cards, which [`Scene::board`](crate::Scene::board) then draws.
    pub fn has_table(&self) -> bool {
        !self.cells.is_empty() || !self.piles.is_empty()
    }

    pub fn drawn(&self) -> Places {
        self.cells.iter().map(|cell| cell.place).collect()
    }

    /// The places that have no cell for a player's pieces, and lie beside the board.
    pub(crate) fn beside(&self, board: &Board, player: PlayerId) -> Places {
        let shown = self.cells.iter().filter(|cell| cell.share.is_none_or(|share| share == player));
        (board.on_board | board.areas) - shown.map(|cell| cell.place).collect()
    }

    pub fn cell_of(&self, place: PlaceId) -> Option<usize> {
        self.cells.iter().position(|cell| cell.place == place)
    }

    /// Turning the board keeps the colour of each square.
    pub(crate) fn is_dark(&self, column: usize, row: usize) -> bool {
        let steps = if self.turned { self.columns - 1 - column + row } else { column + self.rows - 1 - row };
        steps.is_multiple_of(2) != self.light_corner
    }

    fn lay_grid(&mut self, board: &Board, files: usize, ranks: usize, hex: bool) {
        (self.columns, self.rows) = (files, ranks);
        let cell = |place| {
            let (column, rank) = board.coordinates(place)?;
            Some(Cell { column, row: ranks - 1 - rank, place, share: None })
        };
        self.cells = board.on_board.iter().filter_map(cell).collect();
        self.light_corner = self.cells.iter().all(|cell| !self.is_dark(cell.column, cell.row));
        if !is_numbered(board) {
            self.files = ('a'..='z').take(files).map(String::from).collect();
            self.ranks = (1..=ranks).rev().map(|rank| rank.to_string()).collect();
        }
        self.look = match (board.disc_shift, hex) {
            (Some(_), _) => Look::Discs,
            (None, true) => Look::Hexagons,
            (None, false) => Look::Squares,
        };
    }

    /// Draws the links of a `show` as lines if all of them can be, and lists them otherwise.
    fn link(&mut self, board: &Board) {
        let (mut strokes, mut jumps) = (Vec::new(), Vec::new());
        for (drawing, shown) in board.drawings.iter().enumerate() {
            let Figure::Links(links) = &shown.figure else { continue };
            let may_draw = match self.look {
                Look::Squares => true,
                Look::Track => shown.symbol.is_none() && board.holding == Holding::Single,
                _ => false,
            };
            let stroke = |&(from, to): &(PlaceId, PlaceId)| {
                let ends = [self.cell_of(from)?, self.cell_of(to)?];
                let [a, b] = ends.map(|end| self.cells[end]);
                let (across, down) = (a.column.abs_diff(b.column), a.row.abs_diff(b.row));
                (may_draw && (across == 0 || down == 0 || across == down)).then_some(Stroke { drawing, ends })
            };
            match links.iter().map(stroke).collect::<Option<Vec<_>>>() {
                Some(lines) => strokes.extend(lines),
                None => jumps.extend(links.iter().map(|&(from, to)| Jump { drawing, from, to })),
            }
        }
        if !strokes.is_empty() {
            self.look = Look::Points;
        }
        (self.strokes, self.jumps) = (strokes, jumps);
    }
}

pub(crate) fn is_numbered(board: &Board) -> bool {
    let place = board.on_board.first().map(|place| &board.places[place.index()]);
    place.is_some_and(|place| place.square.as_ref() != Some(&place.name))
}

/// A track that a route closes runs counter-clockwise round a rectangle. Any other winds up from the lower left.
fn wrap_track(board: &Board) -> Vec<Cell> {
    let places: Vec<PlaceId> = board.on_board.iter().collect();
    let count = places.len();
    let (Some(&first), Some(&last)) = (places.first(), places.last()) else { return Vec::new() };
    let is_ring = (5..=44).contains(&count) && board.directions.iter().any(|way| way.next[last.index()] == Some(first));
    let spots: Vec<(usize, usize)> = if is_ring {
        let half = count.div_ceil(2);
        let across = (half - 1).min(11);
        let up = half - across;
        let lower = (0..across).map(|column| (column, up)).chain((0..up).map(|step| (across, up - step)));
        let upper = (0..across).map(|step| (across - step, 0)).chain((0..up).map(|row| (0, row)));
        lower.chain(upper).collect()
    } else {
        let columns = if count <= 12 { count } else { count.isqrt().max(10) };
        // Rows end on round numbers, so a place 0 stands before the first row.
        let aside = usize::from(count > columns && board.places[first.index()].number == Some(0));
        let top = (count - aside - 1) / columns;
        let wind = |index: usize| {
            let (row, along) = (index / columns, index % columns);
            (aside + if row.is_multiple_of(2) { along } else { columns - 1 - along }, top - row)
        };
        std::iter::repeat_n((0, top), aside).chain((0..count - aside).map(wind)).collect()
    };
    places.into_iter().zip(spots).map(|(place, (column, row))| Cell { column, row, place, share: None }).collect()
}
