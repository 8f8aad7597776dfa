//! From a table to a saved game, and back.

use std::sync::Arc;
use std::time::Duration;

use houserules_analysis::{explain, load_position};
use houserules_check::Program;
use houserules_engine::Game;
use houserules_notation::{play_text, write_position};
use houserules_records::{Concession, Format, Records, Replay, SavedClock, SavedGame, Writer, changed_options};
use houserules_rules::Rules;

use super::Table;
use super::log::Eyes;
use crate::{Seat, Terms};

impl Terms {
    /// What a saved game has agreed on. Without seats of its own it gets the usual ones.
    ///
    /// # Errors
    /// What is wrong with it.
    pub fn of_saved(saved: &SavedGame, rules: &Rules, seed: u64) -> Result<Self, String> {
        let mut seats = saved.players.iter().map(|word| word.parse()).collect::<Result<Vec<Seat>, _>>()?;
        if seats.is_empty() {
            seats = (0..rules.players.len()).map(Seat::usual).collect();
        }
        if seats.len() != rules.players.len() {
            return Err("it does not seat as many players as the game has".into());
        }
        let clock = saved.clock.as_ref().map(|clock| clock.control.parse()).transpose()?;
        let (real_dice, touch_move) = (saved.real_dice, saved.touch_move);
        Ok(Self { seats, seed: saved.seed.unwrap_or(seed), real_dice, touch_move, clock, ..Self::default() })
    }
}

impl Table {
    pub fn to_saved(&self) -> SavedGame {
        let mut saved = SavedGame::new(&self.rules);
        (saved.players, saved.seed) = (self.terms.seats.iter().map(Seat::to_string).collect(), Some(self.terms.seed));
        (saved.real_dice, saved.touch_move) = (self.terms.real_dice, self.terms.touch_move);
        saved.clock = self.terms.clock.map(|control| SavedClock {
            control: control.to_string(),
            milliseconds_left: self.clocks.left.iter().map(|left| left.as_millis() as u64).collect(),
        });
        saved.tags = self.tags.clone();
        saved.start = self.start.as_ref().map(|start| write_position(&self.rules, start));
        let played = &self.log[self.log.partition_point(|entry| entry.actions.is_empty())..];
        saved.moves = played.iter().map(|entry| entry.to(Eyes::All).told.text.clone()).collect();
        let moves_before = |after: usize| played.partition_point(|entry| entry.first < after);
        saved.notes = self.notes.iter().map(|(after, note)| (moves_before(*after), note.clone())).collect();
        saved.concession = self.concession.clone();
        saved
    }

    /// The same sitting under a rule file as it is now. `game` gives a fresh game of the new rules.
    ///
    /// # Errors
    /// Why the new rules do not fit.
    pub fn under(
        &self,
        program: &Program,
        game: impl Fn(&Arc<Rules>) -> Option<Box<dyn Game>>,
    ) -> Result<Self, String> {
        let has_mistakes = |_| "it has mistakes".to_owned();
        // An option that was left alone takes its new default.
        let (known, mut chosen) = (program.resolve(&[]).map_err(has_mistakes)?, changed_options(&self.rules));
        chosen.retain(|(name, _)| known.options.iter().any(|option| option.name == *name));
        let rules = Arc::new(program.resolve(&chosen).map_err(has_mistakes)?);
        let table =
            Self::from_saved(game(&rules).ok_or("this engine cannot run it")?, &self.to_saved(), self.terms.clone());
        let table = table.map_err(|cause| cause.lines().next().unwrap_or_default().to_owned())?;
        Ok(Self { evening: self.evening.clone(), ..table })
    }

    /// The game as a record for other programs. `None` if the format cannot hold it, as none can hold secrets.
    pub fn export(&self, format: Format) -> Option<String> {
        let mut writer = Writer::new(&self.rules).filter(|writer| writer.format() == format && !self.secret)?;
        let (record, mut game) = (Records::new(self.to_saved().to_ron().as_bytes()).next()?.ok()?, self.game.fork());
        let replay = Replay::run(game.as_mut(), &record);
        writer.write(game.as_mut(), &record, &replay).ok()
    }

    /// Plays a saved game through, on a fresh game of its rules or of others. Its clocks go on from where they stood,
    /// unless the terms have another time control.
    ///
    /// # Errors
    /// What keeps it from being played so.
    pub fn from_saved(mut game: Box<dyn Game>, saved: &SavedGame, terms: Terms) -> Result<Self, String> {
        if terms.seats.len() != game.rules().players.len() {
            return Err("it does not seat as many players as the game has".into());
        }
        // A record from elsewhere may have been played on where a draw could have been claimed.
        game.set_adjudication(false);
        let start = saved.start.as_ref().map(|text| load_position(game.as_mut(), text)).transpose()?;
        let mut table = Self::new(game, start, &[], terms);
        let mut ends = vec![0];
        for (text, number) in saved.moves.iter().zip(1..) {
            let game = table.game.as_mut();
            let actions = play_text(game, text, None);
            let actions = actions.map_err(|error| format!("move {number}: {}", explain(game, text, &error)))?;
            actions.iter().for_each(|_| _ = game.undo());
            table.catch_up(&actions);
            ends.push(table.played());
        }
        let after = |moves: usize| ends.get(moves).copied().unwrap_or(table.played());
        table.notes = saved.notes.iter().map(|(moves, note)| (after(*moves), note.clone())).collect();
        table.game.set_adjudication(true);
        if let Some(Concession::Resigned(name) | Concession::OutOfTime(name)) = &saved.concession
            && table.rules.players.iter().all(|player| player.name != *name)
        {
            return Err(format!("`{name}` is said to have lost, but is no player of this game"));
        }
        (table.tags, table.concession) = (saved.tags.clone(), saved.concession.clone());
        table.sit_down();
        if let Some(clock) = saved.clock.as_ref().filter(|clock| clock.control.parse().ok() == table.terms.clock) {
            if clock.milliseconds_left.len() != table.clocks.left.len() {
                return Err("it does not have a clock for each player".into());
            }
            table.clocks.left = clock.milliseconds_left.iter().copied().map(Duration::from_millis).collect();
        }
        Ok(table)
    }
}
