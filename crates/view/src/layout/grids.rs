//! A grid that is drawn once for each player's pieces.

use houserules_rules::{Cell, Form, MoveId, Node, Num, PlayerId, Rules, Selection, Shape, Stmt, Which};

use super::{Layout, Look};

/// So many grids lie side by side.
const ACROSS: usize = 2;

/// One player's copy of the grid. The row above it is left free for their name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub owner: PlayerId,
    pub column: usize,
    pub row: usize,
    pub files: usize,
    pub ranks: usize,
}

impl Grid {
    pub fn holds(&self, column: usize, row: usize) -> bool {
        (self.column..self.column + self.files).contains(&column) && (self.row..self.row + self.ranks).contains(&row)
    }
}

pub(super) fn has_one_each(rules: &Rules) -> bool {
    let board = &rules.board;
    matches!(board.shape, Shape::Grid { .. })
        && board.layout.len() == board.on_board.len() * rules.players.len()
        && board.layout.iter().all(|cell| cell.share.is_some() && board.on_board.contains(cell.place))
}

impl Layout {
    /// The cells keep their order.
    pub(super) fn lay_grids(&mut self, rules: &Rules) {
        let board = &rules.board;
        let Shape::Grid { files, ranks, .. } = board.shape else { return };
        let grid = |owner: PlayerId| {
            let (column, row) = (owner.index() % ACROSS * (files + 1), owner.index() / ACROSS * (ranks + 1) + 1);
            Grid { owner, column, row, files, ranks }
        };
        self.grids = rules.player_ids().map(grid).collect();
        let moved = |cell: &Cell| {
            let grid = self.grids.iter().find(|grid| Some(grid.owner) == cell.share)?;
            let (file, rank) = board.coordinates(cell.place)?;
            Some(Cell { column: grid.column + file, row: grid.row + ranks - 1 - rank, ..*cell })
        };
        self.cells = board.layout.iter().filter_map(moved).collect();
        self.columns = ACROSS.min(self.grids.len()) * (files + 1) - 1;
        self.rows = self.grids.len().div_ceil(ACROSS) * (ranks + 1);
        let letters = ('a'..='z').take(files).map(String::from).chain([String::new()]);
        let numbers = [String::new()].into_iter().chain((1..=ranks).rev().map(|rank| rank.to_string()));
        self.files = letters.cycle().take(self.columns).collect();
        self.ranks = numbers.cycle().take(self.rows).collect();
        self.look = Look::Squares;
    }
}

/// Where each player has a grid: on whose a move is made. That is the first other player whose pieces its block
/// changes, if the move only names a place and there is one.
pub fn grid_of(rules: &Rules, player: PlayerId, rule: MoveId) -> PlayerId {
    let rule = &rules.sides[player.index()].moves[rule.index()];
    let is_among = |pieces: &Selection, other: PlayerId| pieces.owners == Which::Among(1 << other.0);
    let touches = |other: PlayerId| {
        let mut changes = |node: Node| match node {
            Node::Stmt(Stmt::Put { owner, .. }) => *owner == Num::Const(other.0.into()),
            Node::Stmt(Stmt::Remove(pieces) | Stmt::Send(pieces, _) | Stmt::Become { pieces, .. }) => {
                is_among(pieces, other)
            }
            _ => false,
        };
        rule.effects.iter().any(|step| Node::Stmt(step).contains(&mut changes))
    };
    let mut others = rules.player_ids().filter(|&other| other != player && matches!(rule.form, Form::Point(_)));
    others.find(|&other| touches(other)).unwrap_or(player)
}
