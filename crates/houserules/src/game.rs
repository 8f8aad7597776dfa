use std::fmt;

use houserules_engine::{Action, Next, Rng};
use houserules_notation::{MoveError, list_moves, play_text, write_position};
use houserules_records::SavedGame;
use houserules_rules::PlayerId;

use crate::Error;

/// A game in play. [`Rules::start`](crate::Rules::start) makes one.
pub struct Game {
    pub(crate) engine: Box<dyn houserules_engine::Game>,
    pub(crate) rng: Rng,
    /// The position that it began from, unless that was the setup.
    pub(crate) start: Option<String>,
    /// The engine's actions that each call of `play` made.
    pub(crate) played: Vec<Vec<Action>>,
    /// What it was loaded from, which says more than the moves.
    pub(crate) loaded: Option<Box<SavedGame>>,
}

/// How a game has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Their names; none in a draw.
    pub winners: Vec<String>,
    /// The name of the rule that ended it.
    pub rule: String,
}

impl Game {
    pub(crate) fn new(engine: Box<dyn houserules_engine::Game>, start: Option<String>) -> Self {
        Self { engine, rng: Rng::new(0), start, played: Vec::new(), loaded: None }
    }

    /// Fixes what chance does from here on. A new game has the seed 0, so seed it for play that differs each time.
    pub fn seed(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }

    /// The legal moves, sorted, each as [`play`](Self::play) takes it: whole turns where they are few, and otherwise
    /// single decisions. Where chance is to act the one move is `roll` or `shuffle`. A finished game has none.
    ///
    /// # Errors
    /// [`Error::Broken`] if the rules cannot go on from here.
    pub fn moves(&mut self) -> Result<Vec<String>, Error> {
        let moves = if self.conceded().is_some() { Vec::new() } else { list_moves(self.engine.as_mut()) };
        self.sound()?;
        Ok(moves.into_iter().map(|(text, _)| text).collect())
    }

    /// Plays a move as a player would write it, or several with `;` between them. `roll 6 5` says what the dice show,
    /// and a bare `roll` throws them.
    ///
    /// # Errors
    /// [`Error::Move`] or [`Error::Broken`]. The game is then as it was.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        self.not_conceded()?;
        let mut rng = self.rng.clone();
        let actions = play_text(self.engine.as_mut(), text, Some(&mut rng)).map_err(|error| match error {
            MoveError::Broken(fault) => Error::Broken(fault.to_string()),
            other => Error::Move(other.to_string()),
        })?;
        self.played.push(actions);
        self.sound().inspect(|()| self.rng = rng).inspect_err(|_| _ = self.undo())
    }

    /// Takes back the latest call of [`play`](Self::play). False if there is none.
    pub fn undo(&mut self) -> bool {
        if self.loaded.as_mut().is_some_and(|saved| saved.concession.take().is_some()) {
            return true;
        }
        let Some(actions) = self.played.pop() else { return false };
        actions.iter().for_each(|_| _ = self.engine.undo());
        true
    }

    /// Who is to decide or to throw. `None` once the game is over.
    pub fn to_move(&self) -> Option<&str> {
        match self.engine.next() {
            _ if self.conceded().is_some() => None,
            Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => Some(self.name(player)),
            Next::Over(_) | Next::Broken => None,
        }
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let Next::Over(outcome) = self.engine.next() else { return self.conceded() };
        let rules = self.engine.rules();
        let winners = rules.player_ids().filter(|&player| outcome.won_by(player));
        let winners = winners.map(|player| self.name(player).to_owned()).collect();
        Some(Outcome { winners, rule: rules.entry(outcome.rule).name.clone() })
    }

    /// Hidden or not. `None` if the game keeps no score, or has no such player.
    pub fn score(&self, player: &str) -> Option<i32> {
        let (rules, player) = (self.engine.rules(), self.player(player)?);
        rules.score_slot(player).map(|slot| self.engine.counter(slot))
    }

    /// The whole position, hidden pieces included, like `turn=white; white man: c3 e3; black king: h8`.
    pub fn position(&self) -> String {
        write_position(self.engine.rules(), &self.engine.position())
    }

    pub(crate) fn player(&self, name: &str) -> Option<PlayerId> {
        self.engine.rules().player_ids().find(|&id| self.name(id) == name)
    }

    fn name(&self, player: PlayerId) -> &str {
        &self.engine.rules().players[player.index()].name
    }

    fn sound(&self) -> Result<(), Error> {
        self.engine.fault().map_or(Ok(()), |fault| Err(Error::Broken(fault.to_string())))
    }
}

impl Clone for Game {
    fn clone(&self) -> Self {
        let Self { engine, rng, start, played, loaded } = self;
        Self {
            engine: engine.fork(),
            rng: rng.clone(),
            start: start.clone(),
            played: played.clone(),
            loaded: loaded.clone(),
        }
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Game").field(&self.position()).finish()
    }
}
