//! One game after another: rematches, and the tally.

use std::sync::Arc;

use houserules_rules::PlayerId;

use super::computer::Computers;
use super::{Stream, Table};
use crate::{Event, Notice, Party, Tally};

#[derive(Clone)]
pub(super) struct Evening {
    /// Of the games before this one. Each rematch has moved everybody on by a seat.
    earlier: Tally,
}

impl Evening {
    pub fn new(players: usize) -> Self {
        Self { earlier: Tally { games: 0, draws: 0, wins: vec![0; players] } }
    }
}

impl Table {
    /// Those who now play these sides.
    pub fn party_of(&self, seats: impl IntoIterator<Item = PlayerId>) -> Party {
        let (players, moved) = (self.terms.seats.len(), self.evening.earlier.games as usize);
        Party::of(
            seats.into_iter().map(|seat| PlayerId::new((self.seat_of(seat) + players - moved % players) % players)),
        )
    }

    /// With this game, if it is over.
    pub(super) fn tally(&self) -> Tally {
        let mut tally = self.evening.earlier.clone();
        if let Some(ending) = self.ending() {
            tally.games += 1;
            tally.draws += u32::from(ending.winners.is_empty());
            for side in self.rules.player_ids() {
                tally.wins[self.seat_of(side)] += u32::from(ending.winners.iter().any(|name| name == self.name(side)));
            }
        }
        tally
    }

    /// Starts the next game from the same position, with other dice and with everybody in the next seat.
    pub(super) fn rematch(&mut self) {
        self.evening.earlier = self.tally();
        self.evening.earlier.wins.rotate_right(1);
        self.terms.seats.rotate_right(1);
        self.terms.seed = self.generator(Stream::Rematch).next_u64();
        match &self.start {
            // It was loaded once, so it can be again.
            Some(position) => _ = self.game.load(position),
            None => self.game.restart(),
        }
        self.computers = Computers::new(&Arc::clone(&self.rules), &self.terms.seats);
        (self.concession, self.looked) = (None, false);
        self.tags.clear();
        self.notes.clear();
        self.log.clear();
        self.inputs.clear();
        self.undone.clear();
        self.forget_the_future();
        self.holders.clear();
        self.begin();
        self.sit_down();
        let names = self.rules.players.iter().map(|player| player.name.clone());
        let event = Event::Began(names.zip(self.terms.seats.clone()).collect());
        self.outbox.push(Notice { to: None, text: event.to_string(), event });
    }
}
