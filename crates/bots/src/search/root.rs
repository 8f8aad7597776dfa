//! Deeper and deeper alpha-beta searches of the position to be played.

use houserules_engine::{Action, Game, Next};
use houserules_rules::PlayerId;

use super::Step;
use super::alpha_beta::{AlphaBeta, FORCED, PLIES, WIN, Window, reduction};
use crate::judge::chance_of;

/// A score, and the line that leads to it.
type Found = (i32, Vec<Action>);

/// How a position stands for the player who is to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// In hundredths of the least piece.
    Lead(i32),
    /// After so many decisions of both players.
    Wins(u32),
    Loses(u32),
}

impl Score {
    /// The points that the player can expect, from 0 to 1.
    pub(crate) fn chance(self) -> f64 {
        match self {
            Self::Lead(lead) => chance_of(lead),
            Self::Wins(_) => 1.0,
            Self::Loses(_) => 0.0,
        }
    }
}

/// What one depth of search found.
#[derive(Clone, Debug)]
pub struct Iteration {
    pub depth: u32,
    /// 1 for the best line, 2 for the best that begins otherwise, and so on.
    pub rank: usize,
    pub score: Score,
    pub nodes: u64,
    /// It may end in the middle of a turn.
    pub line: Vec<Action>,
}

impl AlphaBeta<'_, '_> {
    /// The best line found, which starts with one of the actions. Of actions that seem alike, the earliest is taken.
    pub fn deepen(
        &mut self,
        actions: Vec<Action>,
        most_depth: u32,
        report: &mut dyn FnMut(&mut dyn Game, &Iteration),
    ) -> Vec<Action> {
        self.deepen_lines(actions, most_depth, 1, report)
    }

    /// The same, reporting at each depth on so many of the best actions.
    pub fn deepen_lines(
        &mut self,
        mut actions: Vec<Action>,
        most_depth: u32,
        wanted: usize,
        report: &mut dyn FnMut(&mut dyn Game, &Iteration),
    ) -> Vec<Action> {
        let Next::Choose(me) = self.budget.game.next() else { return actions };
        self.memory.age();
        self.glance(me, &mut actions);
        let mut best = vec![actions[0]];
        for depth in 1..=most_depth.min(PLIES as u32 * 2 / 3) {
            self.depth = depth as i32;
            let lines = self.best_lines(me, &mut actions, wanted);
            if let Some((_, line)) = lines.first() {
                best.clone_from(line);
            } else if best[0] != actions[0] {
                best = vec![actions[0]];
            }
            let to_go = |score: i32| (WIN - score.abs()) as u32;
            let is_settled = lines.iter().all(|&(score, _)| to_go(score) <= depth);
            for ((score, line), rank) in lines.into_iter().zip(1..) {
                let score = match score {
                    _ if score > FORCED => Score::Wins(to_go(score)),
                    _ if score < -FORCED => Score::Loses(to_go(score)),
                    _ => Score::Lead(score),
                };
                report(self.budget.game, &Iteration { depth, rank, score, nodes: self.budget.nodes, line });
            }
            if self.is_stopped || is_settled {
                break;
            }
        }
        best
    }

    /// Searches again and again without the actions already found, and brings those to the front, the best first.
    fn best_lines(&mut self, me: PlayerId, actions: &mut [Action], wanted: usize) -> Vec<Found> {
        let mut lines = Vec::new();
        while lines.len() < wanted.min(actions.len()) && (lines.is_empty() || !self.is_stopped) {
            let Some(found) = self.iterate(me, &mut actions[lines.len()..]) else { break };
            lines.push(found);
        }
        // A later search may find more than an earlier one pruned.
        lines.sort_by_key(|&(score, _)| -score);
        actions.iter_mut().zip(&lines).for_each(|(action, (_, line))| *action = line[0]);
        lines
    }

    /// Puts the actions in order by the look of the positions that they lead to. With very many, it is all that is done.
    fn glance(&mut self, me: PlayerId, actions: &mut Vec<Action>) {
        let mut judged = Vec::new();
        for &action in actions.iter() {
            if judged.len() >= 256 && self.budget.is_spent() {
                break;
            }
            self.budget.apply(action);
            let score = self.final_score(me, 0).unwrap_or_else(|| self.estimate(me));
            self.budget.undo(1);
            judged.push((score, action));
        }
        judged.sort_by_key(|&(score, _)| -score);
        *actions = judged.into_iter().map(|(_, action)| action).collect();
    }

    /// Brings the best action to the front. `None` if the search was stopped before it learnt anything.
    fn iterate(&mut self, me: PlayerId, actions: &mut [Action]) -> Option<Found> {
        let (mut window, mut best) = (Window { alpha: -WIN, beta: WIN }, None::<Found>);
        for tried in 0..actions.len() {
            let (action, may_reduce) = (actions[tried], window.alpha > -FORCED && self.budget.uses(Step::Reductions));
            let late = if may_reduce { reduction(self.depth, tried, -1).min(1) } else { 0 };
            let score = self.try_out(action, me, (self.depth - 1, late), 0, window, tried == 0);
            if self.is_stopped {
                // An action not yet looked into is a better hope than one known to lose.
                if best.as_ref().is_some_and(|best| best.0 < -FORCED) {
                    actions[..=tried].rotate_right(1);
                    return None;
                }
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                actions[..=tried].rotate_right(1);
                self.extend_line(0, action);
                best = Some((score, self.plies[0].line.clone()));
            }
        }
        best
    }
}
