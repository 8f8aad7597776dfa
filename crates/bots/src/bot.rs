use std::ops::RangeInclusive;
use std::sync::Arc;

use houserules_engine::{Action, Game, Rng};
use houserules_rules::Rules;

use crate::budget::Budget;
use crate::{Player, playouts};

pub const LEVELS: RangeInclusive<u8> = 1..=5;
pub const DEFAULT_LEVEL: u8 = 3;

/// A computer player for one seat of one game. A level outside [`LEVELS`] counts as the nearest one.
pub fn bot(rules: &Arc<Rules>, level: u8) -> Box<dyn Player> {
    let level = level.clamp(*LEVELS.start(), *LEVELS.end());
    Box::new(Bot { nodes: 50 * 8u64.pow(level.into()), blind: rules.has_secrets() })
}

struct Bot {
    nodes: u64,
    blind: bool,
}

impl Player for Bot {
    fn choose(&mut self, game: &mut dyn Game, rng: &mut Rng) -> Option<Action> {
        let mut actions = Vec::new();
        game.actions(&mut actions);
        if actions.len() < 2 || self.blind {
            return game.random_action(rng);
        }
        playouts::best(game, actions, &mut Budget::new(self.nodes), rng)
    }
}
