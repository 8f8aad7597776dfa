//! Whether the computers agree to a draw. One does when it stands clearly worse, or when the game is going nowhere.

use houserules_bots::{Limits, Score, Thinker};
use houserules_engine::{Game, Next, Rng};
use houserules_rules::PlayerId;

use super::{Stream, Table};

/// A game for two without chance is searched for so many nodes.
const NODES: u64 = 20_000;
/// In hundredths of the least piece.
const CLEAR_LEAD: i32 = 150;
const LEVEL: i32 = 25;
/// After so many turns, a level position is going nowhere.
const LONG_GAME: u32 = 60;
/// Any other game is played on at random so many times, for so many actions at most.
const TRIALS: usize = 100;
const TRIAL_LENGTH: usize = 1000;

impl Table {
    /// The first computer that would rather play on.
    pub(super) fn refuser_of_draw(&self) -> Option<PlayerId> {
        let mut computers = self.rules.player_ids().filter(|&player| !self.is_person(player)).peekable();
        // An answer that depended on the position would give away what is hidden.
        if self.secret || computers.peek().is_none() {
            return computers.next();
        }
        if let Some((decider, lead)) = self.lead() {
            let most = if self.game.turns() >= LONG_GAME { LEVEL } else { -CLEAR_LEAD };
            return computers.find(|&player| if player == decider { lead } else { -lead } > most);
        }
        let (mut wins, mut rng) = (vec![0; self.rules.players.len()], self.generator(Stream::Advice));
        for _ in 0..TRIALS {
            if let Next::Over(outcome) = play_on(self.game.fork(), &mut rng) {
                self.rules.player_ids().for_each(|player| wins[player.index()] += usize::from(outcome.won_by(player)));
            }
        }
        let most = wins.iter().copied().max().unwrap_or(0);
        computers.find(|player| most < 3 * wins[player.index()] + TRIALS / 10)
    }

    /// Who is to decide, and how far ahead a search finds them.
    fn lead(&self) -> Option<(PlayerId, i32)> {
        let (Next::Choose(decider), mut lead) = (self.game.next(), 0) else { return None };
        let limits = Limits { depth: None, nodes: Some(NODES), only: &[], is_over: &|| false };
        Thinker::new(&self.rules, 1 << 20)?.think(self.game.fork().as_mut(), &limits, &mut |_, found| {
            lead = match found.score {
                Score::Lead(lead) => lead,
                Score::Wins(_) => i32::MAX,
                Score::Loses(_) => -i32::MAX,
            };
        });
        Some((decider, lead))
    }
}

fn play_on(mut game: Box<dyn Game>, rng: &mut Rng) -> Next {
    for _ in 0..TRIAL_LENGTH {
        let Some(action) = game.random_action(rng) else { break };
        game.apply(action);
    }
    game.next()
}
