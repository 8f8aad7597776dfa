//! Alpha-beta search over decisions. A score changes sign only when the other player decides next, so a turn may have
//! any number of decisions, and a player any number of turns in a row.

use houserules_engine::{Action, Next};
use houserules_rules::PlayerId;

use super::memory::{BEST_RECORD, Bound, Entry, Memory, signature};
use super::ordering::{Candidate, Ply};
use super::{Step, points, recent_positions};
use crate::budget::Budget;
use crate::hashed::mix;
use crate::judge::Judge;
use crate::study::UNIT;

/// The score of a win on the spot. Each decision on the way to it takes one off.
pub(super) const WIN: i32 = 30_000;
pub(super) const PLIES: usize = 120;
/// Any score further from zero is a forced result.
pub(super) const FORCED: i32 = WIN - 1000;
/// A lead that nobody misjudges.
pub(crate) const PLAIN_LEAD: i32 = 4 * UNIT;
/// How many positions before the search began are looked through for a repetition.
const RECENT: usize = 24;
/// The signature of the turn that a player is imagined to give up.
const NULL_MOVE: u16 = 0;

pub(crate) struct AlphaBeta<'a, 'g> {
    pub(super) budget: &'a mut Budget<'g>,
    pub(super) judge: &'a mut Judge,
    pub(super) memory: &'a mut Memory,
    pub(super) plies: Vec<Ply>,
    pub(super) is_stopped: bool,
    /// The positions between turns that led here.
    pub(super) path: Vec<u64>,
    /// The depth of the present iteration. No line is extended beyond twice that.
    pub(super) depth: i32,
    pub(super) blur: (i32, u64),
}

/// The scores that matter: anything up to `alpha` is of no use, and anything from `beta` on will not be allowed.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    pub fn is_scout(self) -> bool {
        self.beta - self.alpha == 1
    }
}

/// What is known of a position before its actions are tried.
#[derive(Clone, Copy)]
struct Node {
    me: PlayerId,
    depth: i32,
    ply: usize,
    is_in_check: bool,
    /// The static estimate, where it can be trusted to prune by.
    estimate: Option<i32>,
    /// Whether that is higher than two decisions ago.
    is_improving: bool,
}

impl<'a, 'g> AlphaBeta<'a, 'g> {
    pub fn new(budget: &'a mut Budget<'g>, judge: &'a mut Judge, memory: &'a mut Memory) -> Self {
        let (plies, mut path) = (vec![Ply::default(); PLIES + 1], recent_positions(budget.game, RECENT));
        path.push(budget.game.hash());
        Self { budget, judge, memory, plies, is_stopped: false, path, depth: 0, blur: (0, 0) }
    }

    /// Misjudges each position by up to `blur`, in a way that the salt fixes.
    pub fn blurred(self, blur: i32, salt: u64) -> Self {
        Self { blur: (blur, salt), ..self }
    }

    /// The score for `me` of an action at this ply, searched so much deeper. It means nothing once the search is stopped.
    pub(super) fn after(&mut self, action: Action, me: PlayerId, depth: i32, ply: usize, window: Window) -> i32 {
        self.budget.apply(action);
        self.plies[ply + 1].before = signature(action);
        let score = self.onward(me, depth, ply, window).unwrap_or(0);
        self.budget.undo(1);
        self.is_stopped |= self.budget.is_spent();
        score
    }

    /// `None` if the game has broken down.
    fn onward(&mut self, me: PlayerId, depth: i32, ply: usize, window: Window) -> Option<i32> {
        self.plies[ply + 1].line.clear();
        match self.budget.game.next() {
            Next::Choose(player) if player == me => Some(self.node(me, depth, ply + 1, window)),
            Next::Choose(other) => {
                Some(-self.node(other, depth, ply + 1, Window { alpha: -window.beta, beta: -window.alpha }))
            }
            _ => self.final_score(me, ply),
        }
    }

    /// If an action at this ply has ended the game.
    pub(super) fn final_score(&self, me: PlayerId, ply: usize) -> Option<i32> {
        let Next::Over(outcome) = self.budget.game.next() else { return None };
        Some((2.0 * points(self.budget.game, outcome, me) - 1.0) as i32 * (WIN - ply as i32 - 1))
    }

    pub(super) fn estimate(&mut self, me: PlayerId) -> i32 {
        let (lead, (blur, salt)) = (self.judge.lead(self.budget.game, me), self.blur);
        self.budget.spend(40 + self.judge.cost());
        if blur == 0 || lead.abs() > PLAIN_LEAD {
            return lead;
        }
        lead + (mix(self.budget.game.hash(), salt) % (2 * blur as u64 + 1)) as i32 - blur
    }

    /// Where the game has captures, the position must be the one last judged.
    pub(super) fn is_in_check(&mut self, me: PlayerId) -> bool {
        self.judge.may_be_in_check(me) && self.budget.game.check(me).is_some()
    }

    fn node(&mut self, me: PlayerId, depth: i32, ply: usize, window: Window) -> i32 {
        let (hash, is_between_turns) = (self.budget.game.hash(), !self.budget.game.turn_begun());
        // Whoever is better off has made no progress, whatever the rules make of a repetition.
        if is_between_turns && self.path.contains(&hash) {
            return 0;
        }
        if ply + 1 >= PLIES || depth <= 0 && !self.judge.has_captures() {
            return self.estimate(me);
        }
        let window = Window { alpha: window.alpha.max(ply as i32 - WIN), beta: window.beta.min(WIN - ply as i32 - 1) };
        if window.alpha >= window.beta {
            return window.alpha;
        }
        let entry = if depth >= 0 && self.budget.uses(Step::Table) { self.memory.find(hash) } else { None };
        if let Some(entry) = entry.filter(|entry| window.is_scout() && i32::from(entry.depth) >= depth) {
            let score = from_ply(entry.score.into(), -(ply as i32));
            if entry.bound != if score >= window.beta { Bound::AtMost } else { Bound::AtLeast } {
                return score;
            }
        }
        let remembered = entry.map_or(0, |entry| entry.best);
        let (score, best) = if depth <= 0 {
            self.settle(me, -depth, ply, window, remembered)
        } else {
            self.path.extend(is_between_turns.then_some(hash));
            let found = self.look_into(me, depth, ply, window, entry);
            self.path.truncate(self.path.len() - usize::from(is_between_turns));
            found
        };
        if !self.is_stopped && (depth > 0 || depth == 0 && entry.is_none_or(|entry| entry.depth == 0)) {
            let bound = match score {
                _ if score >= window.beta => Bound::AtLeast,
                _ if score <= window.alpha => Bound::AtMost,
                _ => Bound::Exact,
            };
            let (best, score) = (best.unwrap_or(remembered), from_ply(score, ply as i32) as i16);
            self.memory.store(Entry { hash, best, search: 0, score, depth: depth as u8, bound });
        }
        score
    }

    /// The score, and the signature of the action that raised alpha.
    fn look_into(
        &mut self,
        me: PlayerId,
        depth: i32,
        ply: usize,
        window: Window,
        entry: Option<Entry>,
    ) -> (i32, Option<u16>) {
        let remembered = entry.map_or(0, |entry| entry.best);
        let estimate = self.judge.has_captures().then(|| self.estimate(me));
        let is_in_check = self.is_in_check(me);
        let is_trusted = self.judge.has_free_captures() && !is_in_check && !self.budget.game.turn_begun();
        let estimate = estimate.filter(|_| is_trusted);
        self.plies[ply].estimate = estimate;
        let is_improving = ply < 2 || estimate > self.plies[ply - 2].estimate;
        let estimate = estimate.map(|estimate| entry.map_or(estimate, |entry| refined(estimate, entry)));
        let node = Node { me, depth, ply, is_in_check, estimate, is_improving };
        if let Some(score) = self.cut_short(node, window) {
            return (score, None);
        }
        // With no move remembered, the position was of no interest a moment ago.
        let is_new = remembered == 0 && depth >= 4 && self.budget.uses(Step::Reductions);
        self.expand(Node { depth: depth - i32::from(is_new), ..node }, window, remembered)
    }

    /// A score, if the player is so far ahead that no action needs trying.
    fn cut_short(&mut self, node: Node, window: Window) -> Option<i32> {
        let Node { me, depth, ply, .. } = node;
        let estimate = node.estimate.filter(|&estimate| window.is_scout() && estimate >= window.beta)?;
        if window.beta.abs() >= FORCED {
            return None;
        }
        let swing = self.margin() * (2 * depth - i32::from(node.is_improving)) / 2 + (depth - 1).pow(2) * UNIT / 8;
        if depth <= 5 && estimate - swing - UNIT / 4 >= window.beta && self.budget.uses(Step::Futility) {
            return Some(estimate);
        }
        let may_pass = self.plies[ply].before != NULL_MOVE && self.judge.has_officers(me);
        if depth < 3 || !may_pass || !self.budget.uses(Step::NullMove) {
            return None;
        }
        let shallow = depth - 3 - depth / 4 - ((estimate - window.beta) / (2 * UNIT)).min(2);
        self.budget.apply(Action::Pass);
        self.plies[ply + 1].before = NULL_MOVE;
        let is_handed_over = matches!(self.budget.game.next(), Next::Choose(other) if other != me);
        let score = if is_handed_over { self.onward(me, shallow.max(0), ply, window) } else { None };
        self.budget.undo(1);
        if let Some(score) = score.filter(|&score| score >= window.beta) {
            return Some(if score > FORCED { window.beta } else { score });
        }
        // The actions are ranked by what the judge saw last.
        self.estimate(me);
        None
    }

    /// How much one more decision may change an estimate.
    fn margin(&self) -> i32 {
        if self.judge.has_sharp_checks() || !self.judge.has_plain_captures() { 3 * UNIT / 2 } else { 2 * UNIT / 3 }
    }

    fn expand(&mut self, node: Node, mut window: Window, remembered: u16) -> (i32, Option<u16>) {
        let Node { me, depth, ply, .. } = node;
        let (count, is_scout) = (self.list(me, ply, remembered), window.is_scout());
        let is_forced = (count == 1 || node.is_in_check) && (ply as i32) < 2 * self.depth + 2;
        let deeper = depth - i32::from(!is_forced);
        let (mut best_score, mut best) = (if count == 0 { 0 } else { -WIN }, None);
        self.plies[ply].failed.clear();
        for tried in 0..count {
            let candidate = self.pick(ply, tried);
            if is_scout && best_score > -FORCED && self.is_futile(node, &candidate, tried, window.alpha) {
                continue;
            }
            let late = if candidate.is_late() && !node.is_in_check && self.budget.uses(Step::Reductions) {
                let doubt = i32::from(is_scout) + i32::from(!node.is_improving && node.estimate.is_some()) - 1;
                let hope = i32::from(candidate.checks) + candidate.rank.max(-BEST_RECORD) / (BEST_RECORD / 3);
                reduction(depth, tried, doubt - hope)
            } else {
                0
            };
            let score = self.try_out(candidate.action, me, (deeper, late), ply, window, tried == 0);
            if self.is_stopped {
                break;
            }
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(candidate.signature));
                self.extend_line(ply, candidate.action);
            }
            if score >= window.beta {
                self.credit(me, depth, ply, &candidate);
                break;
            }
            self.plies[ply].failed.extend((candidate.gain == 0).then_some(candidate.signature));
        }
        (best_score, best)
    }

    /// Whether an action near the horizon is too unlikely to help.
    fn is_futile(&self, node: Node, candidate: &Candidate, tried: usize, alpha: i32) -> bool {
        let (Some(estimate), depth @ ..=5) = (node.estimate, node.depth) else { return false };
        if !candidate.is_late() || candidate.checks && self.judge.has_sharp_checks() {
            return false;
        }
        let is_gift =
            candidate.risk - candidate.gain > depth * depth * UNIT / 3 + if candidate.checks { 3 * UNIT } else { 0 };
        let is_last = tried as i32 > (4 + 2 * depth * depth) / (2 - i32::from(node.is_improving)) + 1;
        let is_hopeless = estimate + self.margin() * depth + UNIT / 2 <= alpha;
        is_gift
            || (is_last || is_hopeless) && !candidate.checks && candidate.gain == 0 && self.budget.uses(Step::Futility)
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
            let mut score = self.after(action, me, depth - late, ply, Window::above(window.alpha));
            if late > 0 && score > window.alpha && !self.is_stopped {
                score = self.after(action, me, depth, ply, Window::above(window.alpha));
            }
            if score <= window.alpha || score >= window.beta || self.is_stopped {
                return score;
            }
        }
        self.after(action, me, depth, ply, window)
    }

    pub(super) fn extend_line(&mut self, ply: usize, action: Action) {
        let (here, later) = self.plies.split_at_mut(ply + 1);
        here[ply].line.clear();
        here[ply].line.push(action);
        here[ply].line.extend(&later[0].line);
    }
}

/// How much less deep an action is searched at first, for coming late in the order and for `more` doubts about it.
pub(super) fn reduction(depth: i32, tried: usize, more: i32) -> i32 {
    if depth < 3 || tried < 2 {
        return 0;
    }
    // In halves of a logarithm to base 2.
    let [deep, late] = [depth as u32, tried.min(1 << 10) as u32].map(|count| (count * count).ilog2() as i32);
    ((deep * late + 18) / 18 + more).clamp(0, depth - 2)
}

/// What an earlier search found is a better estimate, as far as its bound goes.
fn refined(estimate: i32, entry: Entry) -> i32 {
    let score = i32::from(entry.score);
    let says_less = entry.bound == if score > estimate { Bound::AtMost } else { Bound::AtLeast };
    if says_less || score.abs() >= FORCED { estimate } else { score }
}

/// The table counts the way to a forced result from the position itself, and the search from its root.
fn from_ply(score: i32, ply: i32) -> i32 {
    if score.abs() > FORCED { score + score.signum() * ply } else { score }
}
