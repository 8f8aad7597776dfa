//! A replayed record as a saved game.

use houserules_engine::{Action, Game, Next};
use houserules_notation::{write_actions, write_position};

use super::Replay;
use crate::record::{OPTIONS_TAG, POSITION_TAG, RULES_TAG};
use crate::{Concession, Record, SavedGame, Writer};

impl Replay {
    /// All that was played, the opening included.
    pub fn actions(&self) -> Vec<Action> {
        self.opening.iter().chain(self.turns.iter().flatten()).chain(&self.unfinished).copied().collect()
    }

    /// The record as a saved game of the rules that it was played by. That cannot hold one that [has
    /// leaps](Self::has_leaps).
    pub fn to_saved(&self, game: &mut dyn Game, record: &Record) -> SavedGame {
        let mut saved = SavedGame::new(game.rules());
        if let Some(before) = &record.saved {
            (saved.players, saved.seed) = (before.players.clone(), before.seed);
            (saved.real_dice, saved.touch_move) = (before.real_dice, before.touch_move);
            (saved.concession, saved.clock) = (before.concession.clone(), before.clock.clone());
        } else if !matches!(game.next(), Next::Over(_)) {
            let rules = game.rules();
            saved.concession = self.recorded.as_ref().map(|winners| match winners[..] {
                [winner] => Concession::Resigned(rules.players[1 - winner.index()].name.clone()),
                _ => Concession::AgreedDraw,
            });
        }
        saved.tags = self.kept_tags(record);
        saved.start = self.start.as_ref().map(|start| write_position(game.rules(), start));
        saved.moves = self.spell_opening(game);
        // In a match, the first turn of a later game brings that game's opening with it.
        let mut moves_after = vec![saved.moves.len()];
        for turn in self.spell(game, write_actions) {
            saved.moves.extend(turn.split("; ").map(str::to_owned));
            moves_after.push(saved.moves.len());
        }
        if let Some(mut writer) = Writer::new(game.rules()).filter(|_| !self.notes.is_empty()) {
            saved.notes =
                writer.notes(game, self).into_iter().map(|(turns, text)| (moves_after[turns], text)).collect();
        }
        saved
    }

    /// The result and the `GameType` are given as they were understood.
    fn kept_tags(&self, record: &Record) -> Vec<(String, String)> {
        let is_ours = |name: &str| [RULES_TAG, OPTIONS_TAG, POSITION_TAG].contains(&name);
        let mut tags: Vec<_> = record.tags.iter().filter(|(name, _)| !is_ours(name)).cloned().collect();
        let ending = record.ending.clone().filter(|ending| ending != "*" || record.tag("Result").is_none());
        let result = if self.both_lost { Some("0-0".to_owned()) } else { ending };
        for (name, value) in [("Result", result), ("GameType", self.dialect.game_type().map(|it| it.value()))] {
            match (tags.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)), value) {
                (Some(tag), Some(value)) => tag.1 = value,
                (None, Some(value)) => tags.push((name.to_owned(), value)),
                (_, None) => {}
            }
        }
        tags
    }
}
