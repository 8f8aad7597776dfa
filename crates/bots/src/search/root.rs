//! Deeper and deeper alpha-beta searches of the position to be played.

use houserules_engine::{Action, Game, Next};
use houserules_rules::PlayerId;

use super::alpha_beta::{AlphaBeta, FORCED, PLIES, WIN, Window, reduction};
use super::{Memory, Partner, Step, both};
use crate::judge::chance_of;

/// How far a score is expected to fall, at most, from that of the depth before.
const STEADY: i32 = 12;
/// A shallower search is over too soon to be worth sharing with a second thread.
const DEEP: i32 = 5;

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
        self.deepen_lines(actions, most_depth, 1, None, report)
    }

    /// The same, reporting at each depth on so many of the best actions. A partner helps if that is one.
    pub fn deepen_lines(
        &mut self,
        mut actions: Vec<Action>,
        most_depth: u32,
        wanted: usize,
        mut partner: Option<&mut Partner<Memory>>,
        report: &mut dyn FnMut(&mut dyn Game, &Iteration),
    ) -> Vec<Action> {
        let Next::Choose(me) = self.budget.game.next() else { return actions };
        self.memory.age();
        partner.iter_mut().for_each(|partner| partner.kept.age());
        self.glance(me, &mut actions);
        let (mut best, mut expected) = (vec![actions[0]], None);
        for depth in 1..=most_depth.min(PLIES as u32 * 2 / 3) {
            self.depth = depth as i32;
            let lines = match (expected.filter(|_| wanted == 1 && self.depth >= DEEP), partner.as_deref_mut()) {
                (Some(score), Some(partner)) if actions.len() > 1 => {
                    self.together(me, &mut actions, score, partner).into_iter().collect()
                }
                _ => self.best_lines(me, &mut actions, wanted),
            };
            expected = lines.first().map(|&(score, _)| score).filter(|score| score.abs() < FORCED);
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
            let Some(found) = self.iterate(me, &mut actions[lines.len()..], -WIN, 0) else { break };
            lines.push(found);
        }
        // A later search may find more than an earlier one pruned.
        lines.sort_by_key(|&(score, _)| -score);
        actions.iter_mut().zip(&lines).for_each(|(action, (_, line))| *action = line[0]);
        lines
    }

    /// Searches the best action so far, while the partner asks whether any other is better than that is expected to be.
    fn together(
        &mut self,
        me: PlayerId,
        actions: &mut [Action],
        expected: i32,
        partner: &mut Partner<Memory>,
    ) -> Option<Found> {
        let ((first, others), depth, blur) = (actions.split_at_mut(1), self.depth, self.blur);
        let mut challenge = |search: &mut Self, floor: i32, first: &mut [Action]| {
            let (since, clock) = (search.budget.spent(), search.budget.clock());
            let theirs = partner.share(search.budget, |budget, judge, memory| {
                let mut search = AlphaBeta { depth, blur, ..AlphaBeta::new(budget, judge, memory) };
                search.iterate(me, others, floor, 1)
            });
            let own = || if first.is_empty() { None } else { search.iterate(me, first, -WIN, 0) };
            let (own, (theirs, used)) = both(true, clock, own, theirs);
            search.budget.join(since, used);
            search.is_stopped |= search.budget.is_spent();
            (own, theirs)
        };
        let floor = expected - STEADY;
        let (own, mut theirs) = challenge(self, floor, first);
        if let Some((score, _)) = own.as_ref().filter(|own| own.0 < floor && theirs.is_none() && !self.is_stopped) {
            theirs = challenge(self, *score, &mut []).1;
        }
        match theirs {
            Some(theirs) if theirs.0 > own.as_ref().map_or(expected, |own| own.0) => {
                actions.swap(0, 1);
                // Each memory goes where most of what it holds is now needed.
                std::mem::swap(self.memory, &mut partner.kept);
                Some(theirs)
            }
            _ => own,
        }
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

    /// Brings the best action to the front. So many others count as tried before these. `None` if none is above the
    /// floor, or the search was stopped before it learnt anything.
    fn iterate(&mut self, me: PlayerId, actions: &mut [Action], floor: i32, before: usize) -> Option<Found> {
        let (mut window, mut best) = (Window { alpha: floor, beta: WIN }, None::<Found>);
        for tried in 0..actions.len() {
            let (action, may_reduce) = (actions[tried], window.alpha > -FORCED && self.budget.uses(Step::Reductions));
            let late = if may_reduce { reduction(self.depth, before + tried, -1).min(1) } else { 0 };
            let score = self.try_out(action, me, (self.depth - 1, late), 0, window, before + tried == 0);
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
