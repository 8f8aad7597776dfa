//! What one seat has seen of a game, moment by moment.

use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Next, Observation, Position, Told, observe};
use houserules_rules::{PlayerId, Rules};

pub(super) const UNTOLD: Told = Told::Move { from: None, to: None };

/// The start, and then a moment for each action. It holds nothing that the seat could not see.
#[derive(Clone)]
pub(crate) struct History {
    /// The side at which the seat began.
    pub seat: PlayerId,
    pub moments: Vec<Arc<Moment>>,
}

/// An imagined game fits a history if it gives the same moments.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub seen: Observation,
    /// Chance is in the middle of shuffling or setting out. Only the result is seen, so `seen` tells no more than what
    /// comes next: the order in which face-down pieces are put down would give their kinds away.
    pub is_blurred: bool,
    /// If the seat is now to choose: its legal actions in rising order, each [`by_face`].
    pub offered: Vec<Action>,
}

/// With the first copy of its card, since nobody can tell copies apart.
pub(crate) fn by_face(rules: &Rules, action: Action) -> Action {
    action.as_move().map_or(action, |made| Action::Move(Move { to: rules.cards.first_copy(made.to), ..made }))
}

pub(super) fn side_of(game: &dyn Game, seat: PlayerId) -> PlayerId {
    game.rules().player_ids().find(|&side| game.seat_of(side) == seat).unwrap_or(seat)
}

impl Moment {
    pub fn at_start(game: &mut dyn Game, seat: PlayerId) -> Self {
        let view = game.view(side_of(game, seat));
        let seen = Observation { told: UNTOLD, showings: Vec::new(), view, next: game.next() };
        Self { seen, is_blurred: false, offered: offered(game, seat) }
    }

    /// Applies an action.
    pub fn after(game: &mut dyn Game, seat: PlayerId, action: Action) -> Self {
        let is_dealing = matches!(game.next(), Next::Draw(_)) && game.in_opening();
        let viewer = side_of(game, seat);
        let mut seen = observe(game, action, &[Some(viewer)]).swap_remove(0);
        if is_dealing && matches!(seen.told, Told::Move { .. }) {
            seen.told = UNTOLD;
        }
        let is_unseen = seen.told == Told::Shuffle || is_dealing && seen.told == UNTOLD;
        let is_blurred = is_unseen && matches!(seen.next, Next::Draw(_)) && seen.showings.is_empty();
        if is_blurred {
            seen.view = Position::empty(game.rules());
        }
        Self { seen, is_blurred, offered: offered(game, seat) }
    }
}

fn offered(game: &mut dyn Game, seat: PlayerId) -> Vec<Action> {
    let mut actions = Vec::new();
    if matches!(game.next(), Next::Choose(side) if game.seat_of(side) == seat) {
        game.actions(&mut actions);
        actions.iter_mut().for_each(|action| *action = by_face(game.rules(), *action));
        actions.sort_unstable();
        actions.dedup();
    }
    actions
}

impl History {
    pub fn now(&self) -> &Moment {
        &self.moments[self.moments.len() - 1]
    }
}
