//! Judging a decision by what its seat knew, and not with hindsight.

use houserules_engine::{Action, Game, Rng};

use super::search::Depth;
use super::{Guesser, by_face};
use crate::level::{DEFAULT_LEVEL, Level};
use crate::{Lapse, Sights};

/// A decision is called worse only after so many rounds.
const LEAST_ROUNDS: usize = 12;

/// A [`Critic`](crate::Critic) for one game with secrets.
#[derive(Default)]
pub struct SeatCritic {
    sights: Sights,
    seats: Vec<Guesser>,
}

impl SeatCritic {
    /// Judges a legal decision that follows those `played`, with so much work. Only a loss that stands out from the
    /// luck of the worlds counts. The game is left as it was.
    pub fn weigh(&mut self, game: &mut dyn Game, played: &[Action], made: Action, work: u64) -> Option<Lapse> {
        let sight = self.sights.of(game, played)?;
        let history = sight.history.as_ref().filter(|history| history.now().offered.len() > 1)?;
        self.seats.resize_with(game.rules().players.len(), || Guesser::new(Level::numbered(DEFAULT_LEVEL)));
        let guesser = &mut self.seats[history.seat.index()];
        (guesser.level.work, guesser.level.recall) = (work / 3, 100);
        let (made, mut actions) = (by_face(game.rules(), made), history.now().offered.clone());
        actions.sort_by_key(|&action| action != made);
        let (rng, never) = (&mut Rng::new(0), &|| false);
        let (better, depth) = guesser.search(&sight, made, rng, never)?.best(&actions);
        if better == made {
            return None;
        }
        // The worlds that made it look best would flatter it.
        let (mut search, mut losses) = (guesser.search(&sight, made, rng, never)?, Vec::new());
        let worlds = search.samples.len();
        while (depth == Depth::End || losses.len() < worlds) && !search.effort.is_spent() {
            losses.push(search.value(better, depth, losses.len()) - search.value(made, depth, losses.len()));
        }
        let mean = losses.iter().sum::<f64>() / losses.len() as f64;
        let variance = losses.iter().map(|loss| (loss - mean) * (loss - mean)).sum::<f64>() / losses.len() as f64;
        let loss = mean - 2.0 * (variance / losses.len() as f64).sqrt();
        Some(Lapse { loss, better: sight.legal(better)? }).filter(|_| losses.len() >= LEAST_ROUNDS && loss > 0.0)
    }
}
