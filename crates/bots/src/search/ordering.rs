//! The order in which actions are tried. It never depends on the order in which an engine lists them.

use houserules_engine::Action;
use houserules_rules::PlayerId;

use super::Step;
use super::alpha_beta::AlphaBeta;
use super::memory::{BEST_RECORD, signature};
use crate::judge::Impression;

/// The ranks in the order of trying: the best action found earlier, gains, refutations at this ply, the rest.
const REMEMBERED: i32 = 1 << 22;
const GAINS: i32 = 1 << 20;
const KILLER: i32 = 4 * BEST_RECORD;
/// Below a key's rank come 16 bits of signature, and so many of index.
const INDEX_BITS: u32 = 20;

#[derive(Clone, Default)]
pub(super) struct Ply {
    pub actions: Vec<Action>,
    seen: Vec<Impression>,
    keys: Vec<i64>,
    killers: [u16; 2],
    /// The signature of the action that led here, and of the quiet ones that have been tried in vain.
    pub before: u16,
    pub failed: Vec<u16>,
    pub estimate: Option<i32>,
    /// The best line from here.
    pub line: Vec<Action>,
}

pub(super) struct Candidate {
    pub action: Action,
    pub signature: u16,
    pub rank: i32,
    pub gain: i32,
    pub risk: i32,
    pub checks: bool,
}

impl Candidate {
    /// Whether nothing speaks for it but its record.
    pub fn is_late(&self) -> bool {
        self.rank < KILLER
    }
}

impl AlphaBeta<'_, '_> {
    /// Lists and ranks the actions of a ply, and counts them.
    pub(super) fn list(&mut self, me: PlayerId, ply: usize, remembered: u16) -> usize {
        self.budget.list(&mut self.plies[ply].actions);
        self.rank(me, ply, remembered)
    }

    /// Where the game has captures, the position must be the one last judged.
    pub(super) fn rank(&mut self, me: PlayerId, ply: usize, remembered: u16) -> usize {
        let Ply { actions, seen, keys, killers, before, .. } = &mut self.plies[ply];
        if self.judge.has_captures() {
            self.judge.foresee(me, actions, seen);
        } else {
            seen.clear();
            seen.resize(actions.len(), Impression::default());
        }
        let has_risks = self.judge.has_plain_captures() && self.budget.uses(Step::Exchanges);
        let (has_checks, has_history) = (self.budget.uses(Step::Checks), self.budget.uses(Step::History));
        keys.clear();
        keys.extend(actions.iter().zip(seen).zip(0..).map(|((&action, seen), index)| {
            let signature = signature(action);
            (seen.risk, seen.checks) = (if has_risks { seen.risk } else { 0 }, seen.checks && has_checks);
            let rank = match seen.gain {
                _ if signature == remembered => REMEMBERED,
                1.. if 4 * seen.risk <= 5 * seen.gain => GAINS + 32 * seen.gain - seen.worth,
                1.. => seen.gain - seen.risk,
                _ if !has_history => 0,
                _ if killers.contains(&signature) => KILLER + i32::from(killers[0] == signature),
                _ => {
                    let is_urgent = seen.checks || seen.escapes && has_risks;
                    let bias = if seen.risk > 0 { -BEST_RECORD / 3 } else { i32::from(is_urgent) * BEST_RECORD / 2 };
                    self.memory.record(me.index(), signature, *before) + bias
                }
            };
            (i64::from(rank) << 16 | i64::from(signature)) << INDEX_BITS | index
        }));
        self.budget.spend(12 * keys.len() as u64);
        keys.len()
    }

    /// The next action to try. Most plies end after one or two, so sorting waits till then.
    #[inline]
    pub(super) fn pick(&mut self, ply: usize, tried: usize) -> Candidate {
        let Ply { actions, seen, keys, .. } = &mut self.plies[ply];
        match tried {
            0..3 => {
                let best = (tried..keys.len()).max_by_key(|&at| keys[at]);
                keys.swap(tried, best.unwrap_or(tried));
            }
            3 => keys[3..].sort_unstable_by(|one, other| other.cmp(one)),
            _ => {}
        }
        let (key, index) = (keys[tried] >> INDEX_BITS, keys[tried] as usize % (1 << INDEX_BITS));
        let Impression { gain, risk, checks, .. } = seen[index];
        Candidate { action: actions[index], signature: key as u16, rank: (key >> 16) as i32, gain, risk, checks }
    }

    /// Notes a quiet action that refuted the one before, and those that failed to.
    pub(super) fn credit(&mut self, me: PlayerId, depth: i32, ply: usize, refuting: &Candidate) {
        let Ply { killers, before, failed, .. } = &mut self.plies[ply];
        if refuting.gain > 0 {
            return;
        }
        if killers[0] != refuting.signature {
            *killers = [refuting.signature, killers[0]];
        }
        self.memory.reward(me.index(), refuting.signature, *before, 96 * depth * depth);
        failed.iter().for_each(|&failed| self.memory.reward(me.index(), failed, *before, -64 * depth * depth));
    }
}
