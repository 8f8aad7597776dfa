//! Past the horizon: plays out captures, and the rest of a turn that cannot be judged half done.

use houserules_engine::Action;
use houserules_rules::PlayerId;

use super::Step;
use super::alpha_beta::{AlphaBeta, FORCED, WIN, Window};
use crate::study::UNIT;

/// How many decisions past the horizon a check is still answered in every way, and a free capture still tried.
const CHECKS: i32 = 5;
const CAPTURES: i32 = 8;

fn captures(action: &Action) -> bool {
    matches!(action, Action::Move(made) if made.victim().is_some())
}

impl AlphaBeta<'_, '_> {
    /// The score, and the signature of the action that raised alpha.
    pub(super) fn settle(
        &mut self,
        me: PlayerId,
        beyond: i32,
        ply: usize,
        mut window: Window,
        remembered: u16,
    ) -> (i32, Option<u16>) {
        let estimate = self.estimate(me);
        if !self.budget.uses(Step::Quiescence) {
            return (estimate, None);
        }
        // Where a capture may be owed, the actions must be seen before the position is taken as it stands.
        let (is_begun, actions) = (self.budget.game.turn_begun(), &mut self.plies[ply].actions);
        let may_owe = self.judge.traits.compels || is_begun;
        let owes = may_owe && {
            self.budget.list(actions);
            actions.iter().all(captures) || actions.len() == 1 && beyond < CAPTURES
        };
        let is_bound = owes || beyond < CHECKS && self.is_in_check(me);
        let (mut best_score, mut best) = (if is_bound { -WIN } else { estimate }, None);
        if !is_bound && (estimate >= window.beta || beyond >= CAPTURES) {
            return (estimate, None);
        }
        window.alpha = window.alpha.max(best_score);
        let tries_checks =
            beyond == 0 && self.judge.has_sharp_checks() || beyond < CHECKS && self.judge.has_counted_checks();
        let is_plain = self.judge.has_plain_captures() && !is_begun;
        let is_enough = |gain: i32, alpha: i32| gain > 0 && estimate + 3 * gain / 2 + 2 * UNIT > alpha;
        let is_calm = is_plain && !is_bound && !tries_checks && self.budget.uses(Step::Exchanges);
        if is_calm && self.judge.best_gain(me).is_some_and(|gain| !is_enough(gain, window.alpha)) {
            return (estimate, None);
        }
        let actions = &mut self.plies[ply].actions;
        if !may_owe {
            self.budget.list(actions);
        }
        if actions.is_empty() {
            return (0, None);
        }
        if !is_bound && !tries_checks {
            actions
                .retain(|action| matches!(action, Action::Move(made) if captures(action) || made.becomes().is_some()));
        }
        // Of many ways to go on with a compulsory exchange, the likeliest is enough so far out.
        let count = self.rank(me, ply, remembered).min(if beyond >= CAPTURES { 1 } else { usize::MAX });
        for tried in 0..count {
            let candidate = self.pick(ply, tried);
            let is_wanted = match candidate.gain {
                _ if is_bound => owes || best_score < -FORCED || !candidate.is_late() || tried < 3,
                _ if tries_checks && candidate.checks && candidate.risk <= candidate.gain => true,
                0 => false,
                gain => !is_plain || 4 * candidate.risk <= 5 * gain && is_enough(gain, window.alpha),
            };
            if !is_wanted {
                continue;
            }
            let score = self.after(candidate.action, me, -beyond - 1, ply, window);
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(candidate.signature));
                self.extend_line(ply, candidate.action);
            }
            if self.is_stopped || score >= window.beta {
                break;
            }
        }
        (best_score, best)
    }
}
