//! What a player who cannot see the board believes to be on it.

use houserules_engine::{Action, Piece, Position, Rng};
use houserules_rules::{PlaceId, Places, Rules};

#[derive(Default)]
pub(crate) struct Recall {
    /// Every piece that was shown, with its place if that is recalled.
    shown: Vec<(Piece, Option<PlaceId>)>,
    /// The player's own moves, each with the number of its turn. A hidden piece does not outlive a move to its place.
    probes: Vec<(u32, PlaceId)>,
}

impl Recall {
    /// Recalls where each piece stood with a chance of so many percent.
    pub fn new(board: &Position, percent: usize, rng: &mut Rng) -> Self {
        let mut shown = Vec::new();
        for (index, pieces) in board.pieces.iter().enumerate() {
            shown
                .extend(pieces.iter().map(|&piece| (piece, (rng.below(100) < percent).then_some(PlaceId::new(index)))));
        }
        Self { shown, probes: Vec::new() }
    }

    pub fn note(&mut self, turn: u32, action: Action) {
        if let Action::Move(made) = action {
            self.probes.extend(made.to().map(|place| (turn, place)));
        }
    }

    /// Forgets the moves that were taken back.
    pub fn rewind(&mut self, turn: u32, is_begun: bool) {
        self.probes.retain(|&(made, _)| made < turn || made == turn && is_begun);
    }

    /// The view, with the recalled pieces where they stood and the forgotten ones on places not yet tried.
    pub fn imagine(&self, rules: &Rules, view: &Position, rng: &mut Rng) -> Position {
        let mut position = view.clone();
        let probed: Places = self.probes.iter().map(|&(_, place)| place).collect();
        let is_hidden = |piece: &Piece| !view.pieces.iter().flatten().any(|seen| seen == piece);
        let hidden: Vec<_> = self.shown.iter().filter(|(piece, _)| is_hidden(piece)).collect();
        for &&(piece, place) in &hidden {
            if let Some(place) = place.filter(|&place| !probed.contains(place) && view.top(place).is_none()) {
                position.pieces[place.index()].push(piece);
            }
        }
        let mut untried: Vec<PlaceId> =
            (rules.board.on_board - probed).iter().filter(|&place| position.top(place).is_none()).collect();
        for &&(piece, _) in hidden.iter().filter(|(_, place)| place.is_none()) {
            if !untried.is_empty() {
                position.pieces[untried.swap_remove(rng.below(untried.len())).index()].push(piece);
            }
        }
        position
    }
}
