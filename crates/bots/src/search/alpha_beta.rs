//! Alpha-beta search over decisions. A score changes sign only when the other player decides next, so a turn may have
//! any number of decisions, and a player any number of turns in a row.

use houserules_engine::{Action, Next};
use houserules_rules::PlayerId;

use super::memory::{BEST_RECORD, Bound, Entry, Memory};
use super::{points, recent_positions};
use crate::budget::Budget;
use crate::hashed::mix;
use crate::judge::Judge;
use crate::study::UNIT;

/// The score of a win on the spot. Each decision on the way to it takes one off.
pub(super) const WIN: i32 = 30_000;
pub(super) const PLIES: usize = 120;
/// Any score further from zero is a forced result.
pub(super) const FORCED: i32 = WIN - 1000;
/// How many positions before the search began are looked through for a repetition.
const RECENT: usize = 24;

/// The ranks of an action in the order of trying: the best one found earlier, gains, refutations at this ply, the rest.
const REMEMBERED: i32 = i32::MAX;
const GAINS: i32 = 1 << 24;
const KILLER: i32 = 2 * BEST_RECORD;

pub(crate) struct AlphaBeta<'a, 'g> {
    pub(super) budget: &'a mut Budget<'g>,
    pub(super) judge: &'a mut Judge,
    pub(super) memory: &'a mut Memory,
    pub(super) plies: Vec<Ply>,
    pub(super) is_stopped: bool,
    /// The positions between turns that led here.
    pub(super) path: Vec<u64>,
    is_over: Option<&'a dyn Fn(u64) -> bool>,
    /// The number of nodes when `is_over` was last asked.
    asked: u64,
    blur: i32,
    salt: u64,
}

#[derive(Clone, Default)]
pub(super) struct Ply {
    actions: Vec<Action>,
    /// Ranks, each with an index into the actions.
    order: Vec<(i32, u32)>,
    killers: [Option<Action>; 2],
    /// The actions worth trying past the horizon.
    pub chosen: Vec<Action>,
    /// The best line from here.
    pub line: Vec<Action>,
}

/// The scores that matter: anything up to `alpha` is of no use, and anything from `beta` on will not be allowed.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl<'a, 'g> AlphaBeta<'a, 'g> {
    pub fn new(budget: &'a mut Budget<'g>, judge: &'a mut Judge, memory: &'a mut Memory) -> Self {
        memory.age();
        let (plies, path) = (vec![Ply::default(); PLIES + 1], recent_positions(budget.game, RECENT));
        Self { budget, judge, memory, plies, is_stopped: false, path, is_over: None, asked: 0, blur: 0, salt: 0 }
    }

    /// Misjudges each position by up to `blur`, in a way that the salt fixes.
    pub fn blurred(self, blur: i32, salt: u64) -> Self {
        Self { blur, salt, ..self }
    }

    /// Stops early if the test, given the number of nodes, says so.
    pub fn until(self, is_over: &'a dyn Fn(u64) -> bool) -> Self {
        Self { is_over: Some(is_over), ..self }
    }

    /// The score for `me` of an action at this ply, searched so much deeper. It means nothing once the search is stopped.
    pub(super) fn after(&mut self, action: Action, me: PlayerId, depth: i32, ply: usize, window: Window) -> i32 {
        self.budget.apply(action);
        self.plies[ply + 1].line.clear();
        let score = match self.budget.game.next() {
            Next::Choose(player) if player == me => self.node(me, depth, ply + 1, window),
            Next::Choose(other) => {
                -self.node(other, depth, ply + 1, Window { alpha: -window.beta, beta: -window.alpha })
            }
            _ => self.final_score(me, ply).unwrap_or(0),
        };
        self.budget.undo(1);
        self.should_stop();
        score
    }

    pub(super) fn should_stop(&mut self) -> bool {
        let nodes = self.budget.nodes;
        self.is_stopped |= self.budget.is_spent();
        if nodes >= self.asked + 32 {
            self.asked = nodes;
            self.is_stopped |= self.is_over.is_some_and(|test| test(nodes));
        }
        self.is_stopped
    }

    /// If an action at this ply has ended the game.
    pub(super) fn final_score(&self, me: PlayerId, ply: usize) -> Option<i32> {
        let Next::Over(outcome) = self.budget.game.next() else { return None };
        Some((2.0 * points(self.budget.game, outcome, me) - 1.0) as i32 * (WIN - ply as i32 - 1))
    }

    pub(super) fn estimate(&mut self, me: PlayerId) -> i32 {
        let lead = self.judge.lead(self.budget.game, me);
        self.budget.spend(40 + self.judge.cost());
        if self.blur == 0 {
            return lead;
        }
        let error = (mix(self.budget.game.hash(), self.salt) % (2 * self.blur as u64 + 1)) as i32 - self.blur;
        lead + error
    }

    fn node(&mut self, me: PlayerId, depth: i32, ply: usize, window: Window) -> i32 {
        let (hash, is_between_turns) = (self.budget.game.hash(), !self.budget.game.turn_begun());
        // Whoever is better off has made no progress, whatever the rules make of a repetition.
        if is_between_turns && self.path.contains(&hash) {
            return 0;
        }
        if ply + 1 >= PLIES {
            return self.estimate(me);
        }
        if depth <= 0 {
            return self.settle(me, -depth, ply, window);
        }
        let window = Window { alpha: window.alpha.max(ply as i32 - WIN), beta: window.beta.min(WIN - ply as i32 - 1) };
        if window.alpha >= window.beta {
            return window.alpha;
        }
        let (entry, is_scout) = (self.memory.find(hash), window.beta - window.alpha == 1);
        if let Some(entry) = entry.filter(|entry| is_scout && i32::from(entry.depth) >= depth) {
            let score = from_ply(entry.score.into(), -(ply as i32));
            if entry.bound != if score >= window.beta { Bound::AtMost } else { Bound::AtLeast } {
                return score;
            }
        }
        let mut is_in_check = false;
        if is_between_turns && self.judge.has_plain_captures() {
            let estimate = self.estimate(me);
            is_in_check = self.judge.is_in_check(me);
            // So far ahead that the few decisions left are unlikely to change it.
            if is_scout
                && !is_in_check
                && depth <= 4
                && window.beta.abs() < FORCED
                && estimate - UNIT * depth >= window.beta
            {
                return estimate;
            }
        }
        self.path.extend(is_between_turns.then_some(hash));
        let remembered = entry.map(|entry| u32::from(entry.best));
        let (score, best) = self.expand(me, depth, ply, window, remembered, is_in_check);
        self.path.truncate(self.path.len() - usize::from(is_between_turns));
        if !self.is_stopped {
            let bound = match score {
                _ if score >= window.beta => Bound::AtLeast,
                _ if score <= window.alpha => Bound::AtMost,
                _ => Bound::Exact,
            };
            let best = best.or(remembered).and_then(|best| best.try_into().ok()).unwrap_or(u16::MAX);
            let score = from_ply(score, ply as i32) as i16;
            self.memory.store(Entry { hash, best, search: 0, score, depth: depth as u8, bound });
        }
        score
    }

    /// The score, and the index of the action that raised alpha.
    fn expand(
        &mut self,
        me: PlayerId,
        depth: i32,
        ply: usize,
        mut window: Window,
        remembered: Option<u32>,
        is_in_check: bool,
    ) -> (i32, Option<u32>) {
        let count = self.list(me, ply, remembered);
        let is_forced = count == 1 || is_in_check && ply < 24;
        let (deeper, is_scout) = (depth - i32::from(!is_forced), window.beta - window.alpha == 1);
        let may_prune = is_scout && ply > 2 && !is_in_check && depth <= 3 && self.judge.has_plain_captures();
        let (mut best_score, mut best) = (if count == 0 { 0 } else { -WIN }, None);
        for tried in 0..count {
            let (rank, index, action) = self.pick(ply, tried);
            let is_quiet = rank < KILLER;
            if may_prune && is_quiet && best_score > -FORCED && tried as i32 > 6 + 3 * depth * depth {
                break;
            }
            let late = if is_quiet && !is_in_check { reduction(depth, tried, is_scout) } else { 0 };
            let score = self.try_out(action, me, (deeper, late), ply, window, tried == 0);
            if self.is_stopped {
                break;
            }
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(index));
                self.extend_line(ply, action);
            }
            if score >= window.beta {
                self.credit(me, depth, ply, tried);
                break;
            }
        }
        (best_score, best)
    }

    /// Searches an action in full only if a cheaper search, `late` less deep and with no window, finds it of use.
    pub(super) fn try_out(
        &mut self,
        action: Action,
        me: PlayerId,
        (depth, late): (i32, i32),
        ply: usize,
        window: Window,
        is_first: bool,
    ) -> i32 {
        if !is_first {
            let scout = Window { alpha: window.alpha, beta: window.alpha + 1 };
            let mut score = self.after(action, me, depth - late, ply, scout);
            if late > 0 && score > window.alpha && !self.is_stopped {
                score = self.after(action, me, depth, ply, scout);
            }
            if score <= window.alpha || score >= window.beta || self.is_stopped {
                return score;
            }
        }
        self.after(action, me, depth, ply, window)
    }

    /// Lists and ranks the actions of a ply, and counts them.
    pub(super) fn list(&mut self, me: PlayerId, ply: usize, remembered: Option<u32>) -> usize {
        let Ply { actions, order, killers, .. } = &mut self.plies[ply];
        self.budget.list(actions);
        order.clear();
        for (index, &action) in (0..).zip(actions.iter()) {
            let (gain, risk) = match action {
                Action::Move(made) if made.victim().is_some() || made.becomes().is_some() => {
                    let risk = made.piece().map(|kind| self.judge.worth(houserules_engine::Piece { owner: me, kind }));
                    (self.judge.gain(self.budget.game, me, &made), risk.unwrap_or(0))
                }
                _ => (0, 0),
            };
            let rank = match action {
                _ if remembered == Some(index) => REMEMBERED,
                _ if gain > 0 => GAINS + 32 * gain - risk,
                _ if killers.contains(&Some(action)) => KILLER + i32::from(killers[0] == Some(action)),
                _ => self.memory.record(me.index(), action),
            };
            order.push((rank, index));
        }
        self.budget.spend(10 * order.len() as u64);
        order.len()
    }

    /// The next action to try, with its rank and index. Most plies end after one or two, so sorting waits till then.
    pub(super) fn pick(&mut self, ply: usize, tried: usize) -> (i32, u32, Action) {
        let Ply { actions, order, .. } = &mut self.plies[ply];
        match tried {
            0..3 => {
                let best = (tried..order.len()).max_by_key(|&at| order[at].0);
                order.swap(tried, best.unwrap_or(tried));
            }
            3 => order[3..].sort_unstable_by(|one, other| other.cmp(one)),
            _ => {}
        }
        let (rank, index) = order[tried];
        (rank, index, actions[index as usize])
    }

    pub(super) fn actions(&self, ply: usize) -> &[Action] {
        &self.plies[ply].actions
    }

    pub(super) fn is_gain(rank: i32) -> bool {
        rank > GAINS / 2
    }

    pub(super) fn extend_line(&mut self, ply: usize, action: Action) {
        let (here, later) = self.plies.split_at_mut(ply + 1);
        here[ply].line.clear();
        here[ply].line.push(action);
        here[ply].line.extend(&later[0].line);
    }

    /// Notes a quiet action that refuted the move before, and those that failed to.
    fn credit(&mut self, me: PlayerId, depth: i32, ply: usize, tried: usize) {
        let Ply { actions, order, killers, .. } = &mut self.plies[ply];
        let action = actions[order[tried].1 as usize];
        if matches!(action, Action::Move(made) if made.victim().is_some()) {
            return;
        }
        if killers[0] != Some(action) {
            *killers = [Some(action), killers[0]];
        }
        self.memory.reward(me.index(), action, 32 * depth * depth);
        for &(_, index) in &order[..tried] {
            self.memory.reward(me.index(), actions[index as usize], -16 * depth * depth);
        }
    }
}

/// How much less deep a quiet action is searched at first, for coming late in the order.
pub(super) fn reduction(depth: i32, tried: usize, is_scout: bool) -> i32 {
    if depth < 3 || tried < 3 {
        return 0;
    }
    ((depth.ilog2() * tried.ilog2()) as i32 / 3 + i32::from(is_scout)).min(depth - 2)
}

/// The table counts the way to a forced result from the position itself, and the search from its root.
fn from_ply(score: i32, ply: i32) -> i32 {
    if score.abs() > FORCED { score + score.signum() * ply } else { score }
}
