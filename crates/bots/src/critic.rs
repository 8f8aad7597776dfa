//! Weighs a decision that was made against the best that a search finds.

use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::Rules;

use crate::Score;
use crate::budget::{Budget, Prices};
use crate::judge::Judge;
use crate::search::{AlphaBeta, Memory, Patience, rank_by_expectation, rank_by_playouts};

pub struct Critic(Judge);

/// A decision that another would have improved on.
#[derive(Clone, Debug, PartialEq)]
pub struct Lapse {
    /// The share of a win that it gave away, from 0 to 1.
    pub loss: f64,
    pub better: Action,
}

/// How a player stands after a decision.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Outlook {
    /// Whatever the rivals do.
    Wins,
    /// If the rival makes no mistake.
    Loses,
    /// The points to be expected, from 0 to 1, where a draw is a half.
    Chance(f64),
}

impl Critic {
    /// `None` in a game with secrets, where hindsight is no fair judge.
    pub fn new(rules: &Rules) -> Option<Self> {
        (!rules.has_secrets()).then(|| Self(Judge::new(rules)))
    }

    /// Judges a legal decision, with so much work. The game is left as it was.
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

    /// How the player who makes a legal decision stands after it. The game is left as it was.
    pub fn outlook(&mut self, game: &mut dyn Game, made: Action, work: u64) -> Option<Outlook> {
        let (prices, mut game) = (Prices::of(game.rules()), game.fork());
        game.set_single_game(true);
        let (mut budget, judge, mut score) = (Budget::new(game.as_mut(), prices, work), &mut self.0, None);
        if judge.traits.is_duel {
            budget.share(if judge.is_guided() { 100 } else { 25 }, |budget| {
                let mut memory = Memory::new(work / 100);
                AlphaBeta::new(budget, judge, &mut memory)
                    .deepen(vec![made], u32::MAX, &mut |_, it| score = Some(it.score));
            });
        }
        Some(match score {
            Some(Score::Wins(_)) => Outlook::Wins,
            Some(Score::Loses(_)) => Outlook::Loses,
            _ if !judge.is_guided() => {
                Outlook::Chance(rank_by_playouts(&mut budget, &mut [made], judge.traits, false, &mut Rng::new(0)))
            }
            Some(score) => Outlook::Chance(score.chance()),
            None => match *rank_by_expectation(&mut budget, judge, &mut [made], Patience::USUAL).first()? {
                1.0 => Outlook::Wins,
                chance => Outlook::Chance(chance),
            },
        })
    }

    fn by_search(&mut self, game: &mut dyn Game, legal: Vec<Action>, work: u64) -> Option<Lapse> {
        let (made, prices) = (legal[0], Prices::of(game.rules()));
        let mut search = |actions, most_depth| {
            let (mut budget, mut memory) = (Budget::new(game, prices, work), Memory::new(work / 100));
            let mut found = None;
            AlphaBeta::new(&mut budget, &mut self.0, &mut memory).deepen(actions, most_depth, &mut |_, iteration| {
                found = Some((iteration.line[0], iteration.depth, iteration.score.chance()));
            });
            found
        };
        let (better, depth, _) = search(legal, u32::MAX).filter(|found| found.0 != made)?;
        // Each is searched alone and a little deeper, so that neither score is only a bound.
        let ((.., best), (.., actual)) = (search(vec![better], depth + 1)?, search(vec![made], depth + 1)?);
        Some(Lapse { loss: best - actual, better })
    }

    fn by_odds(&mut self, game: &mut dyn Game, mut legal: Vec<Action>, work: u64) -> Option<Lapse> {
        let (made, prices) = (legal[0], Prices::of(game.rules()));
        let mut rank = |actions: &mut [Action]| {
            rank_by_expectation(&mut Budget::new(game, prices, work), &mut self.0, actions, Patience::USUAL)
        };
        rank(&mut legal);
        let mut pair = [made, Some(legal[0]).filter(|&best| best != made)?];
        let [best, actual] = rank(&mut pair)[..] else { return None };
        (pair[0] != made).then_some(Lapse { loss: best - actual, better: pair[0] })
    }
}
