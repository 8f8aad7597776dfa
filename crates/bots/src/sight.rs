//! What a computer is given to decide from.

use std::sync::Arc;

use houserules_engine::{Action, Game, Next};
use houserules_rules::PlayerId;

use crate::guess::{History, Moment, by_face};

/// All that the seat which is to decide has seen, and nothing more.
pub struct Sight {
    /// A copy of the game if it has no secrets, and otherwise an engine that has forgotten it.
    pub(crate) game: Box<dyn Game>,
    /// Only in a game with secrets, and so are the legal actions.
    pub(crate) history: Option<History>,
    legal: Vec<Action>,
}

impl Sight {
    /// `played` are the latest actions of the game, best all since it was started or loaded: of anything earlier the
    /// seat remembers nothing. `None` unless the game waits for a choice.
    pub fn of(game: &mut dyn Game, played: &[Action]) -> Option<Self> {
        Sights::default().of(game, played)
    }

    /// The legal action that the seat knows as this one.
    pub(crate) fn legal(&self, offered: Action) -> Option<Action> {
        self.legal.iter().copied().find(|&action| by_face(self.game.rules(), action) == offered)
    }
}

/// Makes the sights of one game, and keeps what each seat has seen so as not to go through all of it each time.
#[derive(Default)]
pub struct Sights(Vec<Kept>);

struct Kept {
    history: History,
    played: Vec<Action>,
    /// Of the position that they led to.
    hash: u64,
}

impl Sights {
    /// As [`Sight::of`]. Moves may have been taken back since the last call, or the game begun again.
    pub fn of(&mut self, game: &mut dyn Game, played: &[Action]) -> Option<Sight> {
        let Next::Choose(side) = game.next() else { return None };
        let (mut copy, mut legal, mut history) = (game.fork(), Vec::new(), None);
        if game.rules().has_secrets() {
            history = Some(self.catch_up(copy.as_mut(), game.seat_of(side), played));
            game.actions(&mut legal);
            legal.sort_unstable();
            copy.restart();
        }
        Some(Sight { game: copy, history, legal })
    }

    fn catch_up(&mut self, game: &mut dyn Game, seat: PlayerId, played: &[Action]) -> History {
        let kept = self.0.iter().position(|kept| kept.history.seat == seat).map(|at| self.0.swap_remove(at));
        let mut known = played.len();
        let mut rewind = |game: &mut dyn Game, to: usize| {
            while known > to && game.undo() {
                known -= 1;
            }
            known == to
        };
        let kept = kept.filter(|kept| {
            played.starts_with(&kept.played) && rewind(game, kept.played.len()) && game.hash() == kept.hash
        });
        let mut history = kept.map(|kept| kept.history).unwrap_or_else(|| {
            rewind(game, 0);
            History { seat, moments: vec![Arc::new(Moment::at_start(game, seat))] }
        });
        history.moments.extend(played[known..].iter().map(|&action| Arc::new(Moment::after(game, seat, action))));
        self.0.push(Kept { history: history.clone(), played: played.to_vec(), hash: game.hash() });
        history
    }
}
