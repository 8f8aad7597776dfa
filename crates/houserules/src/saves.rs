//! Saving a game as text, and loading it.

use houserules_check::Program;
use houserules_engine::Rng;
use houserules_notation::{play_text, write_actions};
use houserules_records::{Concession, SavedGame};

use crate::{Error, Game, Outcome, Rules};

impl Game {
    /// The game with all its rules and moves, in the format that `houserules play --resume` opens. It needs no other file.
    ///
    /// ```
    /// use houserules::{Game, Rules};
    ///
    /// let mut game = Rules::built_in("pig")?.with_options([("roll_off", "no")])?.start();
    /// game.play("roll 6; roll 5; stop")?;
    /// let loaded = Game::load(&game.save())?;
    /// assert_eq!((loaded.score("p1"), loaded.position()), (Some(11), game.position()));
    /// # Ok::<(), houserules::Error>(())
    /// ```
    pub fn save(&self) -> String {
        let mut game = self.engine.fork();
        self.played.iter().flatten().for_each(|_| _ = game.undo());
        game.set_adjudication(false);
        let mut saved = self.loaded.as_deref().cloned().unwrap_or_else(|| SavedGame::new(game.rules()));
        (saved.start, saved.moves) = (self.start.clone(), Vec::new());
        for actions in &self.played {
            saved.moves.extend(write_actions(game.as_mut(), actions).split_terminator("; ").map(str::to_owned));
            actions.iter().for_each(|&action| game.apply(action));
        }
        saved.to_ron()
    }

    /// Opens what [`save`](Self::save) or the `houserules` command has written, in this release or an earlier one. Its
    /// moves can be taken back. A game that was resigned, drawn by agreement or lost on time is over, by the rule
    /// `resignation`, `agreement` or `time`.
    ///
    /// ```
    /// use houserules::{Error, Game, Rules};
    ///
    /// let mut game = Rules::built_in("chess")?.start();
    /// game.play("e4; e5")?;
    /// let mut loaded = Game::load(&game.save())?;
    /// assert!(loaded.undo());
    /// assert_eq!(loaded.to_move(), Some("black"));
    /// assert!(matches!(Game::load("1. e4 e5"), Err(Error::Saved(_))));
    /// # Ok::<(), houserules::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Saved`] if the text is no saved game, or is damaged, or is of a newer format.
    pub fn load(text: &str) -> Result<Self, Error> {
        let damaged = |cause: &dyn std::fmt::Display| Error::Saved(format!("it is damaged: {cause}"));
        let saved =
            SavedGame::from_ron(text.trim_start_matches('\u{feff}')).map_err(|it| Error::Saved(it.to_string()))?;
        let rules =
            Rules::resolve(Program::from_sources(saved.sources()), saved.settings()).map_err(|it| damaged(&it))?;
        let start = saved.start.as_deref().map_or_else(|| Ok(rules.start()), |position| rules.start_from(position));
        let mut game = start.map_err(|error| damaged(&error))?;
        // The players may have gone on where they could have claimed a draw.
        game.engine.set_adjudication(false);
        for (text, number) in saved.moves.iter().zip(1..) {
            let actions = play_text(game.engine.as_mut(), text, None);
            game.played.push(actions.map_err(|error| damaged(&format!("move {number}: {error}")))?);
        }
        game.engine.set_adjudication(true);
        game.rng = Rng::for_game(saved.seed.unwrap_or(0), saved.moves.len() as u64);
        game.loaded = Some(Box::new(saved));
        Ok(game)
    }

    /// The result of a loaded game that its players ended themselves.
    pub(crate) fn conceded(&self) -> Option<Outcome> {
        let (loser, rule) = match self.loaded.as_ref()?.concession.as_ref()? {
            Concession::Resigned(loser) => (Some(loser), "resignation"),
            Concession::OutOfTime(loser) => (Some(loser), "time"),
            Concession::AgreedDraw => (None, "agreement"),
        };
        let names = self.engine.rules().players.iter().map(|player| player.name.clone());
        Some(Outcome {
            winners: names.filter(|name| loser.is_some_and(|loser| loser != name)).collect(),
            rule: rule.into(),
        })
    }

    pub(crate) fn not_conceded(&self) -> Result<(), Error> {
        self.conceded().map_or(Ok(()), |_| Err(Error::Move("the game is over".into())))
    }
}
