//! What the people at the table may see.

use houserules_analysis::{counted, figures};
use houserules_engine::{Action, Next, Position};
use houserules_rules::{PlaceId, Places, Slot};

use super::{Entry, Table, Wait};

impl Table {
    /// The position without what is hidden from the person who is to move, or else from any person.
    pub fn visible(&mut self) -> Position {
        let mut position = self.game.position();
        let viewers: Vec<_> = match self.wait() {
            _ if !self.secret => Vec::new(),
            Wait::Look => Vec::new(),
            Wait::Nobody if self.game.fault().is_none() => Vec::new(),
            Wait::Person(player) if self.is_person(player) => vec![player],
            _ => self.people().collect(),
        };
        for viewer in viewers {
            let view = self.game.view(viewer);
            for (pieces, seen) in position.pieces.iter_mut().zip(&view.pieces) {
                pieces.retain(|piece| seen.contains(piece));
            }
            (position.counters, position.marks) = (view.counters, view.marks);
        }
        position
    }

    /// The same with its natural values filled in, for drawing.
    pub fn visible_in_full(&mut self) -> Position {
        let mut position = self.visible();
        for (slot, value) in position.counters.iter_mut().enumerate() {
            *value = Some(self.game.counter(Slot::new(slot)));
        }
        position
    }

    /// Like `white to move`.
    pub fn status(&self) -> String {
        if let Some(ending) = self.ending() {
            return ending.headline();
        }
        let check = if self.log.last().is_some_and(|entry| entry.gives_check) { ", in check" } else { "" };
        match (self.wait(), self.game.next()) {
            (Wait::Look, _) => "look at the board, and remember it".into(),
            (_, Next::Choose(player)) => format!("{} to move{check}", self.name(player)),
            (_, Next::Throw(player, 1)) => format!("{} to throw 1 die{check}", self.name(player)),
            (_, Next::Throw(player, dice)) => format!("{} to throw {dice} dice{check}", self.name(player)),
            (_, Next::Draw(player)) => format!("chance to move for {}", self.name(player)),
            (_, Next::Over(_) | Next::Broken) => "the rules have broken down".into(),
        }
    }

    /// The entries of each turn. One of the opening, or a call of time, stands alone.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &[Entry]> {
        self.log.chunk_by(|one, next| one.turn.is_some() && one.turn == next.turn).filter(|turn| !turn[0].unseen)
    }

    /// Where the latest turn that moved anything did so.
    pub fn last_move(&self) -> Places {
        let places = |turn: &[Entry]| turn.iter().fold(Places::NONE, |all, entry| all | entry.places);
        self.turns().rev().take(self.rules.players.len()).map(places).find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// The dice in play, or else those of the latest turn, with a word on whose they are.
    pub fn dice(&self) -> Option<(String, Vec<u8>)> {
        let in_play = self.game.dice();
        if matches!(self.game.next(), Next::Choose(_)) && !in_play.is_empty() {
            return Some((format!("{} in play", if in_play.len() == 1 { "die" } else { "dice" }), in_play));
        }
        let thrown = |entry: &Entry| Some((format!("{} threw", self.name(entry.player)), entry.dice()?));
        self.turns().rev().take(2).flat_map(|turn| turn.iter().rev()).find_map(thrown)
    }

    /// The legal moves that choose a place by a number, each with that place.
    pub fn numbered_moves(&mut self) -> Vec<(PlaceId, Action)> {
        let (Wait::Person(player), decisions) = (self.wait(), self.decisions()) else { return Vec::new() };
        let placeless = decisions.iter().filter_map(Action::as_move).filter(|made| made.to().is_none());
        placeless.filter_map(|made| Some((figures::subject(&self.rules, player, &made)?, Action::Move(made)))).collect()
    }

    /// What to type for those places, which need not be their own names.
    pub fn labels(&mut self) -> Vec<(PlaceId, String)> {
        let moves = self.numbered_moves().into_iter().take(self.rules.board.places.len());
        moves.map(|(place, action)| (place, self.spell(&[action]))).collect()
    }

    /// Every move so far, a turn to a line.
    pub fn history(&self) -> String {
        let line = |turn: &[Entry]| {
            let number = turn[0].turn.map_or(String::new(), |(_, turns)| format!("{}.", turns + 1));
            let texts: Vec<&str> = turn.iter().map(|entry| entry.text.as_str()).collect();
            format!("{number:>4} {}: {}", self.name(turn[0].player), texts.join("; "))
        };
        let lines: Vec<String> = self.turns().map(line).collect();
        if lines.is_empty() {
            return "Nothing has been played yet.".into();
        }
        format!("{} played:\n{}", counted(self.game.turns(), "turn"), lines.join("\n"))
    }
}
