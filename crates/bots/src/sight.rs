//! What a computer is given to decide from.

use houserules_engine::{Action, Game, Next, Position};
use houserules_rules::PlayerId;

/// All that the seat which is to decide can see, and nothing more.
pub struct Sight {
    /// A copy of the game if it has no secrets, and otherwise an engine that has forgotten it.
    pub(crate) game: Box<dyn Game>,
    pub(crate) partial: Option<Partial>,
}

/// A seat's share of a game with secrets.
pub(crate) struct Partial {
    pub player: PlayerId,
    pub view: Position,
    pub legal: Vec<Action>,
    pub turns: u32,
    pub turn_begun: bool,
}

impl Sight {
    /// `None` unless the game waits for a choice.
    pub fn of(game: &mut dyn Game) -> Option<Self> {
        let Next::Choose(player) = game.next() else { return None };
        let mut copy = game.fork();
        let partial = game.rules().has_secrets().then(|| {
            let mut legal = Vec::new();
            game.actions(&mut legal);
            legal.sort_unstable();
            copy.restart();
            Partial { player, view: game.view(player), legal, turns: game.turns(), turn_begun: game.turn_begun() }
        });
        Some(Self { game: copy, partial })
    }
}
