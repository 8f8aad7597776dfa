//! What the computer does at the table: throwing, playing a seat and giving hints.

use std::sync::{Arc, Mutex, PoisonError};

use houserules_analysis::Strategy;
use houserules_bots::{DEFAULT_LEVEL, Player, bot, random_player};
use houserules_engine::{Action, Next};
use houserules_rules::Rules;

use super::{Refused, Stream, Table, Wait};
use crate::flags::Seat;

/// Thinking that needs nothing more from the table, so that it may run on another thread.
pub type Errand = Box<dyn FnOnce() -> Vec<Action> + Send>;

type Shared = Arc<Mutex<Box<dyn Player>>>;

/// For each seat, the computer in it.
pub(super) struct Computers(Vec<Option<Shared>>);

const LONGEST_HINT: usize = 32;

impl Computers {
    pub fn new(rules: &Arc<Rules>, seats: &[Seat]) -> Self {
        let seat = |seat: &Seat| match *seat {
            Seat::Human => None,
            Seat::Computer(Strategy::Random) => Some(random_player()),
            Seat::Computer(Strategy::Bot(level)) => Some(bot(rules, level)),
        };
        Self(seats.iter().map(seat).map(|player| Some(Arc::new(Mutex::new(player?)))).collect())
    }
}

fn with<T>(player: &Shared, act: impl FnOnce(&mut dyn Player) -> T) -> T {
    act(player.lock().unwrap_or_else(PoisonError::into_inner).as_mut())
}

impl Table {
    /// Finds the next action of chance or of a computer, for [`Table::play_found`].
    pub fn errand(&self) -> Errand {
        let mut game = self.game.fork();
        let seated = match game.next() {
            Next::Choose(player) => self.computers.0[player.index()].clone(),
            _ => None,
        };
        let mut rng = self.generator(if seated.is_some() { Stream::Choices } else { Stream::Chance });
        Box::new(move || match seated {
            Some(player) => with(&player, |player| player.choose(game.as_mut(), &mut rng)).into_iter().collect(),
            None => game.random_action(&mut rng).into_iter().collect(),
        })
    }

    /// Gives the computers their one look, if the pieces are about to be hidden.
    pub(super) fn show_computers(&mut self) {
        if self.secret && !self.game.in_opening() {
            let (position, mut rng) = (self.game.position(), self.generator(Stream::Advice));
            for player in self.computers.0.iter().flatten() {
                with(player, |player| player.glimpse(&position, &mut rng));
            }
        }
    }

    /// A computer that cannot see the board relies on what it remembers, so it has to live through the game again.
    pub(super) fn remind_computer(&mut self) {
        if self.secret && matches!((self.wait(), self.game.next()), (Wait::Computer(_), Next::Choose(_))) {
            self.errand()();
        }
    }

    /// Finds what a bot would do for the person who is to move, from no more than that person can see.
    pub fn hint(&mut self) -> Result<Errand, Refused> {
        let (Wait::Person(player), Next::Choose(_)) = (self.wait(), self.game.next()) else {
            return Err(format!("There is nothing to choose: {}.", self.status()));
        };
        self.check_untouched()?;
        let (mut game, mut rng) = (self.game.fork(), self.generator(Stream::Advice));
        if self.secret {
            let legal = self.decisions();
            let guess = legal.get(rng.below(legal.len())).copied();
            return Ok(Box::new(move || guess.into_iter().collect()));
        }
        Ok(Box::new(move || {
            let (mut adviser, turns) = (bot(game.rules(), DEFAULT_LEVEL), game.turns());
            let mut line = Vec::new();
            while game.next() == Next::Choose(player)
                && (game.turns() == turns && game.turn_begun() || line.is_empty())
                && line.len() < LONGEST_HINT
                && let Some(action) = adviser.choose(game.as_mut(), &mut rng)
            {
                game.apply(action);
                line.push(action);
            }
            line
        }))
    }

    pub fn word_hint(&mut self, line: &[Action]) -> String {
        let text = houserules_notation::write_actions(self.game.as_mut(), line);
        if self.secret { format!("Hint: {text}, which is a blind guess.") } else { format!("Hint: {text}") }
    }
}
