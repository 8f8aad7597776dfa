//! Questions about a turn that reading, writing and listing share.

use houserules_engine::{Action, Game, Move, Next, Piece};

use crate::names;

/// Applies an action, and says whether a new move's text must start after it. In the opening each action stands alone,
/// and so does each shuffle.
pub(super) fn apply(game: &mut dyn Game, action: Action) -> bool {
    let (turns, opening) = (game.turns(), game.in_opening());
    game.apply(action);
    let over = matches!(game.next(), Next::Over(_) | Next::Broken);
    let throw_follows = matches!(action, Action::Roll | Action::Keep(_));
    let shuffle_goes_on = action.is_shuffle(game.rules()) && is_shuffling(game);
    over || !throw_follows && !shuffle_goes_on && (opening || game.turns() != turns || !game.turn_begun())
}

/// Whether chance is to name the next card of a shuffle.
pub fn is_shuffling(game: &dyn Game) -> bool {
    let left = game.rules().cards.shuffling.map(|shuffling| game.mark(shuffling.left));
    left.is_some_and(|left| !left.is_empty()) && matches!(game.next(), Next::Draw(_))
}

/// Whether the move lands where another player has a piece.
pub(super) fn hits(game: &dyn Game, made: &Move) -> bool {
    let (rules, Next::Choose(me)) = (game.rules(), game.next()) else { return false };
    let mut others = rules.player_ids().filter(|&player| player != me);
    rules.board.on_board.contains(made.to)
        && others.any(|owner| names::kind_ids(rules).any(|kind| game.count(made.to, Piece { owner, kind }) > 0))
}

/// What the actions come to, as a reading tells it. The game is left as it was.
pub(super) fn outcome(game: &mut dyn Game, actions: &[Action]) -> (u64, u32) {
    actions.iter().for_each(|&action| game.apply(action));
    let outcome = (game.hash(), game.turns());
    take_back(game, actions.len());
    outcome
}

pub(super) fn take_back(game: &mut dyn Game, actions: usize) {
    for _ in 0..actions {
        game.undo();
    }
}
