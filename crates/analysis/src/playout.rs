//! Playing one game to its end.

use std::fmt;

use houserules_bots::{Player, bot};
use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::PlayerId;

/// How the computer plays a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Random,
    /// A bot of this level.
    Bot(u8),
}

/// As `--players` takes it.
impl fmt::Display for Strategy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => out.write_str("random"),
            Self::Bot(level) => write!(out, "bot:{level}"),
        }
    }
}

/// Plays until the game is over or broken, or for so many turns, and tells who had the first of them. Seats beyond
/// `strategies` play at random. Bots are slow, so before each of their decisions it is asked whether to give up.
pub(crate) fn play_out(
    game: &mut dyn Game,
    strategies: &[Strategy],
    turns: u32,
    rng: &mut Rng,
    gives_up: impl Fn() -> bool,
    mut note: impl FnMut(Action),
) -> PlayerId {
    let last_turn = game.turns().saturating_add(turns);
    let mut bots: Vec<(usize, Box<dyn Player>)> = Vec::new();
    for (seat, &strategy) in strategies.iter().enumerate() {
        if let Strategy::Bot(level) = strategy {
            bots.push((seat, bot(game.rules(), level)));
        }
    }
    while game.in_opening() && step(game, &mut bots, rng).map(&mut note).is_some() {}
    let first_mover = game.seat_of(game.mover());
    if bots.is_empty() {
        game.play_out(last_turn, rng, &mut note);
        return first_mover;
    } else if game.rules().has_secrets() {
        bots.iter_mut().for_each(|(_, bot)| bot.glimpse(&game.position(), rng));
    }
    while game.turns() < last_turn && !gives_up() && step(game, &mut bots, rng).map(&mut note).is_some() {}
    first_mover
}

fn step(game: &mut dyn Game, bots: &mut [(usize, Box<dyn Player>)], rng: &mut Rng) -> Option<Action> {
    let decider = if let Next::Choose(side) = game.next() { Some(game.seat_of(side).index()) } else { None };
    let action = match bots.iter_mut().find(|(seat, _)| Some(*seat) == decider) {
        Some((_, bot)) => bot.choose(game, rng),
        None => game.random_action(rng),
    }?;
    game.apply(action);
    Some(action)
}
