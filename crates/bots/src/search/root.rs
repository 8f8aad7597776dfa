//! Deeper and deeper alpha-beta searches of the position to be played.

use houserules_engine::{Action, Game, Next};
use houserules_rules::PlayerId;

use super::alpha_beta::{AlphaBeta, FORCED, PLIES, WIN, Window, reduction};

const WHOLE: Window = Window { alpha: -WIN, beta: WIN };

/// How a position stands for the player who is to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// In hundredths of the least piece.
    Lead(i32),
    /// After so many decisions of both players.
    Wins(u32),
    Loses(u32),
}

/// What one depth of search found.
#[derive(Clone, Debug)]
pub struct Iteration {
    pub depth: u32,
    pub score: Score,
    pub nodes: u64,
    /// It may end in the middle of a turn.
    pub line: Vec<Action>,
}

impl AlphaBeta<'_, '_> {
    /// The best line found, which starts with one of the actions. Of actions that seem alike, the earliest is taken.
    pub fn deepen(
        &mut self,
        mut actions: Vec<Action>,
        most_depth: u32,
        report: &mut dyn FnMut(&mut dyn Game, &Iteration),
    ) -> Vec<Action> {
        let Next::Choose(me) = self.budget.game.next() else { return actions };
        self.path.push(self.budget.game.hash());
        self.glance(me, &mut actions);
        let mut line = vec![actions[0]];
        for depth in 1..=most_depth.min(PLIES as u32 * 2 / 3) {
            let score = self.iterate(me, &mut actions, depth as i32, &mut line);
            if line[0] != actions[0] {
                line = vec![actions[0]];
            }
            let Some(score) = score else { break };
            let to_go = (WIN - score.abs()) as u32;
            let score = match score {
                _ if score > FORCED => Score::Wins(to_go),
                _ if score < -FORCED => Score::Loses(to_go),
                _ => Score::Lead(score),
            };
            report(self.budget.game, &Iteration { depth, score, nodes: self.budget.nodes, line: line.clone() });
            if self.is_stopped || to_go <= depth {
                break;
            }
        }
        line
    }

    /// Puts the actions in order by the look of the positions that they lead to. With very many, it is all that is done.
    fn glance(&mut self, me: PlayerId, actions: &mut Vec<Action>) {
        let mut judged = Vec::new();
        for &action in actions.iter() {
            if judged.len() >= 256 && self.should_stop() {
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
    fn iterate(&mut self, me: PlayerId, actions: &mut [Action], depth: i32, line: &mut Vec<Action>) -> Option<i32> {
        let mut best: Option<i32> = None;
        for tried in 0..actions.len() {
            let action = actions[tried];
            let window = Window { alpha: best.unwrap_or(-WIN), ..WHOLE };
            let late = if best.is_some_and(|best| best > -FORCED) { reduction(depth, tried, false).min(1) } else { 0 };
            let score = self.try_out(action, me, (depth - 1, late), 0, window, tried == 0);
            if self.is_stopped {
                // An action not yet looked into is a better hope than one known to lose.
                if best.is_some_and(|best| best < -FORCED) {
                    actions[..=tried].rotate_right(1);
                    return None;
                }
                break;
            }
            if best.is_none_or(|best| score > best) {
                best = Some(score);
                actions[..=tried].rotate_right(1);
                self.extend_line(0, action);
                line.clone_from(&self.plies[0].line);
            }
        }
        best
    }
}
