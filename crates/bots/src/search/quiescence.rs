//! Past the horizon: plays out captures, and the rest of a turn that cannot be judged half done.

use houserules_engine::{Action, Piece};
use houserules_rules::PlayerId;

use super::alpha_beta::{AlphaBeta, FORCED, WIN, Window};
use crate::study::UNIT;

/// How many decisions past the horizon a check is still answered in every way, and a free capture still tried.
const CHECKS: i32 = 3;
const CAPTURES: i32 = 8;

fn captures(action: &Action) -> bool {
    matches!(action, Action::Move(made) if made.victim().is_some())
}

impl AlphaBeta<'_, '_> {
    pub(super) fn settle(&mut self, me: PlayerId, beyond: i32, ply: usize, mut window: Window) -> i32 {
        if !self.judge.has_captures() {
            return self.estimate(me);
        }
        // Where a capture may be owed, the actions must be seen before the position is taken as it stands.
        let may_owe = self.judge.traits.compels || self.budget.game.turn_begun();
        let mut count = if may_owe { self.list(me, ply, None) } else { 0 };
        let mut is_bound = count > 0 && (self.actions(ply).iter().all(captures) || count == 1 && beyond < CAPTURES);
        let (mut best, mut estimate) = (-WIN, 0);
        if !is_bound {
            estimate = self.estimate(me);
            is_bound = beyond < CHECKS && self.judge.is_in_check(me);
        }
        if !is_bound {
            best = estimate;
            window.alpha = window.alpha.max(best);
            if best >= window.beta || beyond >= CAPTURES {
                return best;
            }
        }
        if !may_owe {
            count = self.list(me, ply, None);
        }
        // The judge knows what is guarded only until the next position is judged, so the choice is made beforehand.
        let mut chosen = std::mem::take(&mut self.plies[ply].chosen);
        chosen.clear();
        for tried in 0..count {
            let (rank, _, action) = self.pick(ply, tried);
            if !is_bound && !Self::is_gain(rank) {
                break;
            }
            if is_bound || self.is_promising(me, action, window.alpha - estimate) {
                chosen.push(action);
            }
        }
        // Of many ways to go on with a compulsory exchange, the likeliest are enough so far out.
        chosen.truncate(if beyond >= CAPTURES { 1 } else { usize::MAX });
        for &action in &chosen {
            let score = self.after(action, me, -beyond - 1, ply, window);
            best = best.max(score);
            if self.is_stopped || score >= window.beta {
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.extend_line(ply, action);
            }
        }
        self.plies[ply].chosen = chosen;
        if count == 0 && best < -FORCED { 0 } else { best }
    }

    /// False for a capture that cannot make up what is `lacking`, or that gives a greater piece for a guarded one.
    fn is_promising(&self, me: PlayerId, action: Action, lacking: i32) -> bool {
        let Action::Move(made) = action else { return true };
        if !self.judge.has_plain_captures() || self.budget.game.turn_begun() {
            return true;
        }
        let gain = self.judge.gain(self.budget.game, me, &made);
        let risk = made.piece().map_or(0, |kind| self.judge.worth(Piece { owner: me, kind }));
        let is_guarded = made.to().is_some_and(|place| self.judge.is_guarded_against(me, place));
        let takes_royal = made.victim().is_some_and(|place| self.judge.is_royal_place(place));
        takes_royal || gain + 2 * UNIT > lacking && !(is_guarded && risk > gain + UNIT / 2)
    }
}
