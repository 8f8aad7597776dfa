//! From a table to a saved game, and back.

use houserules_analysis::{Strategy, explain, load_position};
use houserules_engine::Game;
use houserules_notation::{play_text, write_position};
use houserules_records::{Concession, SavedGame};

use super::{Table, Terms};
use crate::flags::Seat;

impl Terms {
    /// Each seat in the words of `--players`.
    pub fn seat_words(&self) -> Vec<String> {
        let word = |seat: &Seat| match seat {
            Seat::Human => "human".to_owned(),
            Seat::Computer(Strategy::Random) => "random".to_owned(),
            Seat::Computer(Strategy::Bot(level)) => format!("bot:{level}"),
        };
        self.seats.iter().map(word).collect()
    }
}

impl Table {
    pub fn to_saved(&self) -> SavedGame {
        let mut saved = SavedGame::new(&self.rules);
        (saved.players, saved.seed) = (self.terms.seat_words(), Some(self.terms.seed));
        (saved.real_dice, saved.touch_move) = (self.terms.real_dice, self.terms.touch_move);
        saved.tags = self.tags.clone();
        saved.start = self.start.as_ref().map(|start| write_position(&self.rules, start));
        saved.moves = self.log.iter().map(|entry| entry.text.clone()).collect();
        saved.concession = self.concession.clone();
        saved
    }

    /// Plays a saved game through, on a fresh game of its rules. The error says what is wrong with it.
    pub fn from_saved(mut game: Box<dyn Game>, saved: &SavedGame, terms: Terms) -> Result<Self, String> {
        // A record from elsewhere may have been played on where a draw could have been claimed.
        game.set_adjudication(false);
        let start = saved.start.as_ref().map(|text| load_position(game.as_mut(), text)).transpose()?;
        let mut table = Self::new(game, start, terms);
        for (text, number) in saved.moves.iter().zip(1..) {
            let game = table.game.as_mut();
            let actions = play_text(game, text, None);
            let actions = actions.map_err(|error| format!("move {number}: {}", explain(game, text, &error)))?;
            actions.iter().for_each(|_| _ = game.undo());
            table.catch_up(&actions);
        }
        table.game.set_adjudication(true);
        if let Some(Concession::Resigned(name)) = &saved.concession
            && table.rules.players.iter().all(|player| player.name != *name)
        {
            return Err(format!("`{name}` is said to have resigned, but is no player of this game"));
        }
        (table.tags, table.concession) = (saved.tags.clone(), saved.concession.clone());
        Ok(table)
    }
}
