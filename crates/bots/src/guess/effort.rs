//! One allowance of work for many imagined games.

use houserules_engine::{Action, Game};
use houserules_rules::{Cond, Node, Rules, Subject};

use crate::budget::{Budget, Prices};

/// For each unit of [`Game::heavy_work`].
const HEAVY: u64 = 2000;

#[derive(Clone, Copy)]
pub(super) struct Rates {
    prices: Prices,
    /// To work out what a seat sees of an action.
    look: u64,
}

impl Rates {
    pub fn of(rules: &Rules) -> Self {
        let mut tries_moves = false;
        for hidden in &rules.sides[0].hidden {
            let mut asks = |node| matches!(node, Node::Cond(Cond::Can(_) | Cond::Attacked(..)));
            tries_moves |= Node::Cond(&hidden.condition).contains(&mut asks);
            if let Subject::Pieces(pieces) | Subject::Kinds(pieces) = &hidden.subject {
                tries_moves |= Node::Set(&pieces.places).contains(&mut asks);
            }
        }
        let squares = rules.board.on_board.len() * if tries_moves { 900 } else { 60 };
        let look = 1500 + squares + 70 * rules.cards.all.len() + 4 * rules.counter_slots();
        Self { prices: Prices::of(rules), look: look as u64 }
    }
}

pub(super) struct Effort<'a> {
    rates: Rates,
    pub left: u64,
    is_time_up: &'a dyn Fn() -> bool,
}

impl<'a> Effort<'a> {
    pub fn new(rates: Rates, work: u64, is_time_up: &'a dyn Fn() -> bool) -> Self {
        Self { rates, left: work, is_time_up }
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0 || (self.is_time_up)()
    }

    pub fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub(work);
    }

    pub fn on<T>(&mut self, game: &mut dyn Game, work: impl FnOnce(&mut Budget) -> T) -> T {
        let mut budget = Budget::new(game, self.rates.prices, self.left).until(self.is_time_up);
        let result = work(&mut budget);
        self.spend(budget.spent());
        result
    }

    /// Pays for something that works out a view.
    pub fn look<T>(&mut self, game: &mut dyn Game, look: impl FnOnce(&mut dyn Game) -> T) -> T {
        let heavy = game.heavy_work();
        let seen = look(game);
        self.spend(self.rates.look + HEAVY * game.heavy_work().saturating_sub(heavy) as u64);
        seen
    }

    pub fn apply(&mut self, game: &mut dyn Game, action: Action) {
        self.on(game, |budget| budget.apply(action));
    }

    /// In an order that does not depend on the engine.
    pub fn actions(&mut self, game: &mut dyn Game) -> Vec<Action> {
        let actions = self.on(game, |budget| budget.sorted());
        self.spend(30 * actions.len() as u64);
        actions
    }
}
