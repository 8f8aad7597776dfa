//! Where the cells of a layout, and what lies beside them, are in a picture.

use houserules_rules::{Cell, PlaceId, PlayerId};

use super::CELL;
use super::svg::{Point, Rect};
use crate::Scene;
use crate::layout::Look;

/// The length of a point on which pieces are piled, with half the gap between the two rows.
const PILE: f64 = 5.6 * CELL;
const TRAY: f64 = 1.25 * CELL;
pub const GRID_BORDER: f64 = 46.0;
const GAP: f64 = 14.0;
/// A board has trays as wide as this, however small it is.
const NARROWEST: f64 = 6.0 * CELL;

pub struct Plan {
    pub frame: Rect,
    /// The cells together, and the same with the border round them.
    pub field: Rect,
    pub board: Rect,
    /// One for each of the layout's.
    pub cells: Vec<Rect>,
    pub trays: Vec<Tray>,
    /// The cells of each player's grid together, if they have one.
    pub grids: Vec<Rect>,
}

/// One player's share of a place that has no cell.
#[derive(Clone, Copy)]
pub struct Tray {
    pub place: PlaceId,
    pub owner: PlayerId,
    pub area: Rect,
}

impl Plan {
    pub fn of(scene: &Scene) -> Self {
        let layout = scene.layout;
        let grids = grids(scene);
        let area = |cell: &Cell| match cell.share.and_then(|it| layout.grids.get(it.index()).zip(grids.get(it.index())))
        {
            Some((grid, field)) => {
                let (side, column, row) =
                    (field.width / grid.files as f64, cell.column - grid.column, cell.row - grid.row);
                Rect::new(field.x + side * column as f64, field.y + side * row as f64, side, side)
            }
            None => area_of(scene, cell),
        };
        let cells: Vec<Rect> = layout.cells.iter().map(area).collect();
        let whole = Rect::new(0.0, 0.0, layout.columns as f64 * CELL, layout.rows as f64 * CELL);
        let is_grid = matches!(layout.look, Look::Squares | Look::Discs) && layout.grids.is_empty();
        let field = if is_grid { whole } else { cells.iter().copied().reduce(Rect::joined).unwrap_or_default() };
        let border = match layout.look {
            _ if cells.is_empty() => 0.0,
            _ if !layout.grids.is_empty() => GRID_BORDER,
            Look::Piles => 48.0,
            Look::Hexagons => 56.0,
            _ if layout.files.is_empty() => 16.0,
            _ => (4.5 * layout.columns as f64).clamp(22.0, 56.0),
        };
        let board = field.grown(border);
        let trays = trays(scene, board);
        let frame = trays.iter().map(|tray| tray.area).fold(board, Rect::joined);
        Self { frame, field, board, cells, trays, grids }
    }
}

/// The grid that is played on is large, and the others lie under it. That is a rival's, unless the scene names one.
fn grids(scene: &Scene) -> Vec<Rect> {
    let Some(first) = scene.layout.grids.first() else { return Vec::new() };
    let (count, width, height) = (scene.layout.grids.len(), first.files as f64 * CELL, first.ranks as f64 * CELL);
    let large = scene.grid.map_or((scene.viewer.index() + 1) % count, PlayerId::index);
    let across = (count - 1).clamp(1, 3);
    let scale = (1.0 / across as f64 - 0.06).min(0.4);
    let pitch = |length: f64| (length + 2.0 * GRID_BORDER) * scale + GAP;
    let field = |seat: usize| match (seat + count - large) % count {
        0 => Rect::new(0.0, 0.0, width, height),
        after => {
            let (column, row) =
                (((after - 1) % across) as f64 - (across - 1) as f64 / 2.0, ((after - 1) / across) as f64);
            let middle =
                (width / 2.0 + column * pitch(width), height + GRID_BORDER + GAP + (row + 0.5) * pitch(height));
            Rect::round(middle, width * scale, height * scale)
        }
    };
    (0..count).map(field).collect()
}

pub fn centre(scene: &Scene, column: usize, row: usize) -> Point {
    let (slant, pitch) = match scene.layout.look {
        Look::Piles => (0.0, PILE),
        Look::Hexagons => (scene.layout.rows.saturating_sub(row + 1) as f64 / 2.0, 0.866 * CELL),
        _ => (0.0, CELL),
    };
    ((column as f64 + slant + 0.5) * CELL, (row as f64 + 0.5) * pitch)
}

/// On a track, an area spreads over the gaps all round it, and a pit that has a column to itself is as long as that.
fn area_of(scene: &Scene, cell: &Cell) -> Rect {
    let (layout, middle) = (scene.layout, centre(scene, cell.column, cell.row));
    let others = || layout.cells.iter().filter(|other| *other != cell);
    let is_area = |cell: &Cell| scene.rules.board.areas.contains(cell.place);
    let is_clear_of = |other: &Cell| {
        other.column.abs_diff(cell.column).max(other.row.abs_diff(cell.row)) > if is_area(other) { 2 } else { 1 }
    };
    match layout.look {
        Look::Piles => Rect::round(middle, CELL, PILE),
        Look::Track if scene.counts_only() && others().all(|other| other.column != cell.column) => {
            Rect::new(middle.0 - CELL / 2.0, 0.0, CELL, layout.rows as f64 * CELL)
        }
        Look::Track if is_area(cell) && others().all(is_clear_of) => Rect::round(middle, 2.4 * CELL, 2.4 * CELL),
        _ => Rect::round(middle, CELL, CELL),
    }
}

/// Two players have theirs above and below the board. More have a row each under it.
fn trays(scene: &Scene, board: Rect) -> Vec<Tray> {
    let (rules, width) = (scene.rules, board.width.max(NARROWEST));
    let (left, near) = (board.middle().0 - width / 2.0, nearest(scene));
    let (mut trays, mut foot) = (Vec::new(), board.bottom());
    for owner in rules.player_ids() {
        let places: Vec<PlaceId> = scene.layout.beside(&rules.board, owner).iter().collect();
        let mut head = board.y;
        for row in places.chunks((width / (1.6 * CELL)) as usize) {
            let y = if rules.players.len() == 2 && owner != near {
                head -= TRAY + GAP;
                head
            } else {
                foot += TRAY + GAP;
                foot - TRAY
            };
            let pitch = (width + GAP) / row.len() as f64;
            let area = |index: usize| Rect::new(left + pitch * index as f64, y, pitch - GAP, TRAY);
            trays.extend(row.iter().enumerate().map(|(index, &place)| Tray { place, owner, area: area(index) }));
        }
    }
    trays
}

/// The player whose pieces start lowest in the picture, or else the viewer.
fn nearest(scene: &Scene) -> PlayerId {
    let lowest = |player: PlayerId| {
        let own = scene.rules.setup.iter().filter(|piece| piece.1 == player);
        own.filter_map(|piece| Some(scene.layout.cells[scene.layout.cell_of(piece.0)?].row)).max()
    };
    scene.rules.player_ids().max_by_key(|&player| (lowest(player), player == scene.viewer)).unwrap_or_default()
}
