use houserules_engine::{Action, Game, Rng};

use crate::Sight;

/// Makes the decisions of one seat in one game. Its choices depend only on that game and on the generator.
pub trait Player: Send {
    /// Picks one of the actions of a game that waits for a choice, and leaves the game as it was.
    /// `None` if there is nothing to pick, because the game is over or broken. In a game with secrets it knows only what
    /// its seat sees now, so [`Self::decide`] plays those better.
    fn choose(&mut self, game: &mut dyn Game, rng: &mut Rng) -> Option<Action>;

    /// The same from a seat's sight alone. It thinks no further once it is told that the time is up.
    fn decide(&mut self, sight: &mut Sight, rng: &mut Rng, _is_time_up: &dyn Fn() -> bool) -> Option<Action> {
        match sight.history.as_ref().map(|history| &history.now().offered) {
            Some(offered) => sight.legal(*offered.get(rng.below(offered.len()))?),
            None => self.choose(sight.game.as_mut(), rng),
        }
    }
}

/// A player to whom all legal decisions are alike.
pub fn random_player() -> Box<dyn Player> {
    Box::new(Random)
}

struct Random;

impl Player for Random {
    fn choose(&mut self, game: &mut dyn Game, rng: &mut Rng) -> Option<Action> {
        game.random_action(rng)
    }
}
