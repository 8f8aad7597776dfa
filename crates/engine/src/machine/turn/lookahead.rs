//! The rules that judge a move by how the turn can end: `forbid turn`, `most` and `fewest`.

use houserules_rules::{Arithmetic, Cond, EntryId, LimitKind, Num, PlayerId, Side, limits};

use super::{MoveStep, Op};
use crate::bits::Bits;
use crate::machine::lower::{CondCode, Lowering, NumCode};
use crate::machine::{Code, State};
use crate::{Action, FaultKind};

/// The value of each `most` rule, in order.
pub type Score = [i32; limits::MOST_RULES];

/// Looking further ahead than this would overflow the stack.
const FURTHEST: u16 = 200;
/// From here on moves are listed before they are tried, since a path that is being followed is on the stack too.
const FAR: u16 = 8;

/// One player's rules of this kind.
pub struct Goals<B> {
    pub forbidden: Vec<(EntryId, CondCode<B>)>,
    /// Each with whether `stop` and `pass` compete.
    pub most: Vec<(EntryId, NumCode<B>, bool)>,
    /// No score is better, so the search ends at the first line that reaches it.
    pub ceiling: Score,
}

impl<B> Goals<B> {
    pub fn is_empty(&self) -> bool {
        self.forbidden.is_empty() && self.most.is_empty()
    }

    /// Whether every action that reaches the ceiling is legal, and if one does, no other is.
    pub fn all_compete(&self) -> bool {
        self.most.iter().all(|(.., all)| *all)
    }
}

fn ceiling(value: &Num) -> i32 {
    let is_count = |num: &Num| {
        matches!(num, Num::DiceCount | Num::DiceSum | Num::CountPlaces(_) | Num::CountPieces(_) | Num::CountAll(_))
    };
    match value {
        Num::Const(value) => *value,
        Num::Arithmetic(operation, left, right) => match (operation, &**left, &**right) {
            (Arithmetic::Subtract, Num::Const(whole), part) if is_count(part) => *whole,
            (Arithmetic::Multiply, Num::Const(..0), count) | (Arithmetic::Multiply, count, Num::Const(..0))
                if is_count(count) =>
            {
                0
            }
            _ => i32::MAX,
        },
        Num::If(_, yes, no) => ceiling(yes).max(ceiling(no)),
        _ => i32::MAX,
    }
}

impl<B: Bits> Lowering<'_, B> {
    pub(in crate::machine) fn goals(&mut self, side: &Side) -> Goals<B> {
        let mut goals = Goals { forbidden: Vec::new(), most: Vec::new(), ceiling: Score::default() };
        for limit in &side.limits {
            self.within(Some(limit.entry), None, |lowering| match &limit.kind {
                LimitKind::ForbidTurn(cond) => goals.forbidden.push((limit.entry, lowering.cond(cond))),
                LimitKind::Most { .. } if goals.most.len() == limits::MOST_RULES => lowering.room = 0,
                LimitKind::Most { value, among } => {
                    goals.ceiling[goals.most.len()] = ceiling(value);
                    goals.most.push((limit.entry, lowering.num(value), *among == Cond::Const(true)));
                }
                LimitKind::Forbid(_) | LimitKind::Prefer { .. } => {}
            });
        }
        goals
    }
}

impl<B: Bits> Code<B> {
    /// The score if looking ahead ends here, or `None` if no turn may end so.
    pub fn score(&self, state: &mut State<B>, player: PlayerId) -> Option<Score> {
        let goals = &self.goals[player.index()];
        if goals.forbidden.iter().any(|(_, cond)| cond.holds(self, state)) {
            return None;
        }
        let mut score = Score::default();
        score.iter_mut().zip(&goals.most).for_each(|(slot, (_, value, _))| *slot = value.get(self, state));
        Some(score)
    }

    /// Runs on to the player's next choice of a move. `None` where looking ahead ends.
    #[inline]
    pub fn next_step(&self, state: &mut State<B>, player: PlayerId) -> Option<&MoveStep<B>> {
        match self.advance(state) {
            Some(Op::Move(step)) if step.offer.player == player && !step.random => Some(step),
            _ => None,
        }
    }

    /// The best score that the turn can end with after an action, or `None` if it cannot be finished.
    pub fn outlook(&self, state: &mut State<B>, player: PlayerId, action: Action) -> Option<Score> {
        if action.as_move().is_none() {
            return self.score(state, player);
        }
        if state.trials >= FURTHEST {
            state.fail(FaultKind::EndlessTurn, self.ops[state.head.op as usize].entry());
        }
        state.trial(|state| {
            self.decide(state, action);
            match self.next_step(state, player) {
                Some(step) => self.best_score(state, step),
                None => self.score(state, player),
            }
        })
    }

    fn best_score(&self, state: &mut State<B>, step: &MoveStep<B>) -> Option<Score> {
        let (player, mut best) = (step.offer.player, None);
        let ceiling = Some(self.goals[player.index()].ceiling);
        let mut is_enough = |state: &mut State<B>, action| {
            best = best.max(self.outlook(state, player, action));
            best == ceiling || !state.spend(4, step.entry) || state.fault.is_some()
        };
        if step.offer.prefers.is_empty() && self.accelerator.is_none() && state.trials < FAR {
            self.any_move(state, &step.offer, |state, _, tried| is_enough(state, Action::Move(tried)));
        } else {
            state.with_list(|state, list| {
                self.list_moves(state, &step.offer, list);
                list.iter().any(|&action| is_enough(state, action))
            });
        }
        match step.way_out {
            Some(way_out) if best != ceiling && (way_out.optional || best.is_none()) => {
                best.max(self.score(state, player))
            }
            _ => best,
        }
    }

    /// One bit for each `most` rule under which an action competes.
    pub fn contests(&self, state: &mut State<B>, player: PlayerId, action: Action) -> u8 {
        let Action::Move(tried) = action else {
            return self.goals[player.index()].most.iter().rev().fold(0, |bits, (.., all)| bits << 1 | u8::from(*all));
        };
        let outer = state.head.now;
        state.focus(tried);
        let competes = self.pattern_of(player, &tried).competes.iter().rev();
        let contests = competes.fold(0, |bits, among| bits << 1 | u8::from(among.holds(self, state)));
        state.focus(outer);
        contests
    }

    /// Keeps the actions that these rules allow. `ruled_out` hears of each `most` rule that takes any away.
    pub fn keep_best(
        &self,
        state: &mut State<B>,
        player: PlayerId,
        list: &mut Vec<Action>,
        mut ruled_out: impl FnMut(usize, Action),
    ) {
        let goals = &self.goals[player.index()];
        let mut prospects = std::mem::take(&mut state.spare_prospects);
        prospects.clear();
        prospects.extend(list.iter().map(|&action| (action, self.contests(state, player, action), Score::default())));
        let lone = prospects.iter().filter(|(_, contests, _)| *contests != 0).count() < 2;
        prospects.retain_mut(|(action, contests, score)| {
            let needs_no_look = goals.forbidden.is_empty() && (lone || *contests == 0);
            needs_no_look
                || state.fault.is_none() && self.outlook(state, player, *action).map(|best| *score = best).is_some()
        });
        for rule in 0..goals.most.len() {
            let competes = |contests: u8| contests >> rule & 1 == 1;
            let best =
                prospects.iter().filter(|(_, contests, _)| competes(*contests)).map(|(.., score)| score[rule]).max();
            prospects.retain(|&(action, contests, score)| {
                let stays = !competes(contests) || Some(score[rule]) == best;
                if !stays {
                    ruled_out(rule, action);
                }
                stays
            });
        }
        list.clear();
        list.extend(prospects.iter().map(|&(action, ..)| action));
        state.spare_prospects = prospects;
    }
}
