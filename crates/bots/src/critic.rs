//! Weighs a decision that was made against the best that a search finds.

use houserules_engine::{Action, Game, Next};
use houserules_rules::Rules;

use crate::Score;
use crate::budget::{Budget, Prices};
use crate::judge::Judge;
use crate::search::{AlphaBeta, Memory, rank_by_expectation};

/// The lead at which a player is taken to win about 85 games in 100.
const DECISIVE: f64 = 400.0;

pub struct Critic(Judge);

/// A decision that another would have improved on.
#[derive(Clone, Debug, PartialEq)]
pub struct Lapse {
    /// The share of a win that it gave away, from 0 to 1.
    pub loss: f64,
    pub better: Action,
}

impl Critic {
    /// `None` in a game with secrets, where hindsight is no fair judge.
    pub fn new(rules: &Rules) -> Option<Self> {
        (!rules.has_secrets()).then(|| Self(Judge::new(rules)))
    }

    /// Judges a legal decision, for about so many nanoseconds of work. The game is left as it was.
    pub fn weigh(&mut self, game: &mut dyn Game, made: Action, work: u64) -> Option<Lapse> {
        let mut legal = Vec::new();
        if matches!(game.next(), Next::Choose(_)) {
            game.actions(&mut legal);
        }
        // Of decisions that seem alike the first is taken.
        legal.sort_unstable_by_key(|&action| (action != made, action));
        if legal.len() < 2 {
            return None;
        }
        let lapse =
            if self.0.traits.is_duel { self.by_search(game, legal, work) } else { self.by_odds(game, legal, work) };
        lapse.filter(|lapse| lapse.loss > 0.0)
    }

    fn by_search(&mut self, game: &mut dyn Game, legal: Vec<Action>, work: u64) -> Option<Lapse> {
        let (made, prices) = (legal[0], Prices::of(game));
        let mut search = |actions, most_depth| {
            let (mut budget, mut memory) = (Budget::new(game, prices, work), Memory::new(work / 100));
            let mut found = None;
            AlphaBeta::new(&mut budget, &mut self.0, &mut memory).deepen(actions, most_depth, &mut |_, iteration| {
                found = Some((iteration.line[0], iteration.depth, share_of_win(iteration.score)));
            });
            found
        };
        let (better, depth, _) = search(legal, u32::MAX).filter(|found| found.0 != made)?;
        // Each is searched alone and a little deeper, so that neither score is only a bound.
        let ((.., best), (.., actual)) = (search(vec![better], depth + 1)?, search(vec![made], depth + 1)?);
        Some(Lapse { loss: best - actual, better })
    }

    fn by_odds(&mut self, game: &mut dyn Game, mut legal: Vec<Action>, work: u64) -> Option<Lapse> {
        let (made, prices) = (legal[0], Prices::of(game));
        let mut rank =
            |actions: &mut [Action]| rank_by_expectation(&mut Budget::new(game, prices, work), &mut self.0, actions, 3);
        rank(&mut legal);
        let mut pair = [made, Some(legal[0]).filter(|&best| best != made)?];
        let [best, actual] = rank(&mut pair)[..] else { return None };
        (pair[0] != made).then_some(Lapse { loss: best - actual, better: pair[0] })
    }
}

fn share_of_win(score: Score) -> f64 {
    match score {
        Score::Wins(_) => 1.0,
        Score::Loses(_) => 0.0,
        Score::Lead(lead) => 0.5 + 0.49 * f64::from(lead) / f64::from(lead).hypot(DECISIVE),
    }
}
