use std::fmt;
use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_notation::{quotable, read_position, write_position};

use crate::{Error, Game, Mistake};

/// The checked rules of a game. They are cheap to clone, and can be shared between threads.
#[derive(Clone)]
pub struct Rules {
    program: Program,
    settings: Vec<(String, String)>,
    resolved: Arc<houserules_rules::Rules>,
}

impl Rules {
    /// The ids of the built-in games.
    pub fn built_in_ids() -> impl Iterator<Item = &'static str> {
        houserules_games::games().map(|file| file.id)
    }

    /// The built-in game with this id, title or other name.
    ///
    /// # Errors
    /// [`Error::UnknownGame`] if there is none.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let program = Program::built_in(name).filter(|program| !program.is_part());
        Self::resolve(program.ok_or_else(|| Error::UnknownGame(quotable(name)))?, Vec::new())
    }

    /// Reads the text of a `.game` file. It may extend built-in games, and no file is opened.
    ///
    /// # Errors
    /// [`Error::Rules`], with every mistake that keeps it from being played.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::resolve(Program::read("rules", text, &NoFiles), Vec::new())
    }

    /// The same game with options set, each by its name and its value.
    ///
    /// # Errors
    /// [`Error::Rules`] if there is no such option or value.
    pub fn with_options<'a>(&self, options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        let more = options.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned()));
        Self::resolve(self.program.clone(), self.settings.iter().cloned().chain(more).collect())
    }

    /// The title on the `game` line.
    pub fn title(&self) -> &str {
        &self.resolved.title
    }

    /// The players' names, in playing order.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.resolved.players.iter().map(|player| player.name.as_str())
    }

    /// A game at its start.
    pub fn start(&self) -> Game {
        Game::new(self.engine(), None)
    }

    /// A game that starts from a position: a FEN, a PDN FEN, or what [`Game::position`] gives.
    ///
    /// # Errors
    /// [`Error::Position`] if the text is no position of this game.
    pub fn start_from(&self, position: &str) -> Result<Game, Error> {
        let position = read_position(&self.resolved, position).map_err(|error| Error::Position(error.to_string()))?;
        let mut engine = self.engine();
        engine.load(&position).map_err(|fault| Error::Position(fault.to_string()))?;
        Ok(Game::new(engine, Some(write_position(&self.resolved, &position))))
    }

    fn engine(&self) -> Box<dyn houserules_engine::Game> {
        houserules_fast::compile(&self.resolved)
            .unwrap_or_else(|_| houserules_engine::interpreter(self.resolved.clone()))
    }

    pub(crate) fn resolve(program: Program, settings: Vec<(String, String)>) -> Result<Self, Error> {
        match program.resolve(&settings) {
            Ok(resolved) => Ok(Self { program, settings, resolved: Arc::new(resolved) }),
            Err(found) => {
                Err(Error::Rules(found.into_iter().map(|one| Mistake::new(program.sources(), one)).collect()))
            }
        }
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Rules").field("title", &self.title()).field("options", &self.settings).finish()
    }
}
