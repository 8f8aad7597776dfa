//! Playing one game to its end.

use houserules_bots::{Player, bot};
use houserules_engine::{Action, Game, Next, Rng};

/// How the computer plays a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Random,
    /// A bot of this level.
    Bot(u8),
}

/// Plays until the game is over or broken, or for so many turns. Seats beyond `strategies` play at random.
pub(crate) fn play_out(
    game: &mut dyn Game,
    strategies: &[Strategy],
    turns: u32,
    rng: &mut Rng,
    mut before_each: impl FnMut(&mut dyn Game, Action),
) {
    let mut bots: Vec<(usize, Box<dyn Player>)> = Vec::new();
    for (seat, &strategy) in strategies.iter().enumerate() {
        if let Strategy::Bot(level) = strategy {
            bots.push((seat, bot(game.rules(), level)));
        }
    }
    let mut owes_glimpse = !bots.is_empty() && game.rules().has_secrets();
    let last_turn = game.turns().saturating_add(turns);
    while game.turns() < last_turn {
        if owes_glimpse && !game.in_opening() {
            owes_glimpse = false;
            bots.iter_mut().for_each(|(_, bot)| bot.glimpse(&game.position(), rng));
        }
        let chooser =
            bots.iter_mut().find(|(seat, _)| matches!(game.next(), Next::Choose(who) if who.index() == *seat));
        let action = match chooser {
            Some((_, bot)) => bot.choose(game, rng),
            None => game.random_action(rng),
        };
        let Some(action) = action else { return };
        before_each(game, action);
        game.apply(action);
    }
}
