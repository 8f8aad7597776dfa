//! Playing one game to its end.

use std::fmt;

use houserules_bots::{Player, Sights, bot};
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
/// They remember what they saw of the actions that are already `played`.
pub(crate) fn play_out(
    game: &mut dyn Game,
    played: &[Action],
    strategies: &[Strategy],
    turns: u32,
    rng: &mut Rng,
    gives_up: impl Fn() -> bool,
    mut note: impl FnMut(Action),
) -> PlayerId {
    let last_turn = game.turns().saturating_add(turns);
    let mut bots = Bots::new(game, played, strategies);
    while game.in_opening() && bots.step(game, rng).map(&mut note).is_some() {}
    let first_mover = game.seat_of(game.mover());
    if bots.seated.is_empty() {
        game.play_out(last_turn, rng, &mut note);
        return first_mover;
    }
    while game.turns() < last_turn && !gives_up() && bots.step(game, rng).map(&mut note).is_some() {}
    first_mover
}

struct Bots {
    seated: Vec<(usize, Box<dyn Player>)>,
    /// With all the actions so far, where bots play a game with secrets.
    sights: Option<(Sights, Vec<Action>)>,
}

impl Bots {
    fn new(game: &dyn Game, played: &[Action], strategies: &[Strategy]) -> Self {
        let mut seated = Vec::new();
        for (seat, &strategy) in strategies.iter().enumerate() {
            if let Strategy::Bot(level) = strategy {
                seated.push((seat, bot(game.rules(), level)));
            }
        }
        let sights = (!seated.is_empty() && game.rules().has_secrets()).then(|| (Sights::default(), played.to_vec()));
        Self { seated, sights }
    }

    fn step(&mut self, game: &mut dyn Game, rng: &mut Rng) -> Option<Action> {
        let decider = if let Next::Choose(side) = game.next() { Some(game.seat_of(side).index()) } else { None };
        let action = match (self.seated.iter_mut().find(|(seat, _)| Some(*seat) == decider), &mut self.sights) {
            (Some((_, bot)), Some((sights, played))) => {
                // A search that drew on the game's generator would tie the next shuffle to its own length.
                let mut rng = Rng::new(rng.next_u64());
                bot.decide(&mut sights.of(game, played)?, &mut rng, &|| false).or_else(|| game.random_action(&mut rng))
            }
            (Some((_, bot)), None) => bot.choose(game, rng),
            (None, _) => game.random_action(rng),
        }?;
        game.apply(action);
        self.sights.iter_mut().for_each(|(_, played)| played.push(action));
        Some(action)
    }
}
