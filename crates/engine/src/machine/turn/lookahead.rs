//! The rules that judge a move by how the turn can end: `forbid turn`, `most` and `fewest`.

use houserules_rules::{Arithmetic, Cond, EntryId, LimitKind, Node, Num, PlayerId, Side, limits};

use super::stakes::ask_about_the_move;
use super::{MoveStep, Op, Scorer};
use crate::bits::Bits;
use crate::machine::lower::{CondCode, Lowering, NumCode};
use crate::machine::repetitions::asks_repetitions;
use crate::machine::{Code, Observer, State, Unobserved};
use crate::{Action, FaultKind, Refusal};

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
    /// Whether any asks about the turn's last move itself, and not only about the position that it leaves.
    pub(super) ask_about_the_move: bool,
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
        let mut goals = Goals {
            forbidden: Vec::new(),
            most: Vec::new(),
            ceiling: Score::default(),
            ask_about_the_move: ask_about_the_move(side),
        };
        for limit in &side.limits {
            self.within(Some(limit.entry), None, |lowering| match &limit.kind {
                LimitKind::ForbidTurn(cond) => goals.forbidden.push((limit.entry, lowering.cond_at_end(cond))),
                LimitKind::Most { .. } if goals.most.len() == limits::MOST_RULES => lowering.room = 0,
                LimitKind::Most { value, among } => {
                    goals.ceiling[goals.most.len()] = ceiling(value);
                    goals.most.push((limit.entry, lowering.num_at_end(value), *among == Cond::Const(true)));
                }
                LimitKind::Forbid(_) | LimitKind::Prefer { .. } => {}
            });
        }
        goals
    }

    fn cond_at_end(&mut self, cond: &Cond) -> CondCode<B> {
        let lowered = self.cond(cond);
        if !asks_repetitions(Node::Cond(cond)) {
            return lowered;
        }
        CondCode::call(move |code, state| code.with_turn_ended(state, None, |state| lowered.holds(code, state)))
    }

    fn num_at_end(&mut self, num: &Num) -> NumCode<B> {
        let lowered = self.num(num);
        if !asks_repetitions(Node::Num(num)) {
            return lowered;
        }
        NumCode::call(move |code, state| code.with_turn_ended(state, None, |state| lowered.get(code, state)))
    }
}

impl<B: Bits> Code<B> {
    /// The score if looking ahead ends here, or `None` if no turn may end so.
    #[inline]
    pub(super) fn score<O: Observer>(&self, state: &mut State<B>, player: PlayerId, observer: O) -> Option<Score> {
        let goals = &self.goals[player.index()];
        for (rule, cond) in &goals.forbidden {
            if O::IS_PRESENT {
                state.trace.attack = None;
            }
            if cond.holds(self, state) {
                observer.forbid_turn(*rule, state.trace.attack);
                return None;
            }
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
    pub fn outlook(
        &self,
        state: &mut State<B>,
        player: PlayerId,
        action: Action,
        observer: impl Observer,
    ) -> Option<Score> {
        if !matches!(action, Action::Move(_) | Action::Skip) {
            return self.score(state, player, observer);
        }
        if state.trials >= FURTHEST {
            state.fail(FaultKind::EndlessTurn, self.ops[state.head.op as usize].entry());
        }
        state.trial(|state| {
            self.decide(state, action);
            match self.next_step(state, player) {
                Some(step) => self.best_score(state, step, observer),
                None => self.score(state, player, observer),
            }
        })
    }

    fn best_score(&self, state: &mut State<B>, step: &MoveStep<B>, observer: impl Observer) -> Option<Score> {
        let (player, mut best) = (step.offer.player, None);
        let ceiling = Some(self.goals[player.index()].ceiling);
        let mut is_enough = |state: &mut State<B>, action| {
            best = best.max(self.outlook(state, player, action, observer));
            best == ceiling || !state.spend(4, step.entry) || state.fault.is_some()
        };
        if step.offer.prefers.is_empty() && self.accelerator.is_none() && state.trials < FAR {
            self.any_move(state, &step.offer, Unobserved, |state, _, tried| is_enough(state, Action::Move(tried)));
        } else {
            state.with_list(|state, list| {
                self.list_moves(state, &step.offer, list, Unobserved);
                list.iter().any(|&action| is_enough(state, action))
            });
        }
        match step.way_out {
            Some(_) if best != ceiling && step.may_be_skipped() => {
                best.max(self.outlook(state, player, Action::Skip, observer))
            }
            Some(way_out) if best != ceiling && (way_out.optional || best.is_none()) => {
                best.max(self.score(state, player, observer))
            }
            _ => best,
        }
    }

    /// One bit for each `most` rule under which an action competes.
    fn contests(&self, state: &mut State<B>, player: PlayerId, action: Action) -> u8 {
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

    /// The rules under which the actions compete, if they are all moves and plainly alike in that.
    fn common_contests(&self, player: PlayerId, list: &[Action]) -> Option<u8> {
        if self.goals[player.index()].all_compete() {
            return list.last()?.as_move().map(|_| !0);
        }
        let mut each = list.iter().map(|action| self.pattern_of(player, &action.as_move()?).contests);
        let first = each.next()??;
        each.all(|other| other == Some(first)).then_some(first)
    }

    /// Keeps the actions that these rules allow.
    pub(super) fn keep_best<O: Observer>(
        &self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        list: &mut Vec<Action>,
        observer: O,
    ) {
        let player = step.offer.player;
        let goals = &self.goals[player.index()];
        if !O::IS_PRESENT
            && let Some(contests) = self.common_contests(player, list)
        {
            if goals.forbidden.is_empty() && (contests == 0 || list.len() == 1) {
                return;
            } else if !step.stakes.is_empty() {
                return Scorer::new(self, step, contests).keep_best(state, list);
            }
        }
        let mut prospects = std::mem::take(&mut state.spare_prospects);
        prospects.clear();
        prospects.extend(list.iter().map(|&action| (action, self.contests(state, player, action), Score::default())));
        let lone = prospects.iter().filter(|(_, contests, _)| *contests != 0).count() < 2;
        prospects.retain_mut(|(action, contests, score)| {
            let needs_no_look = goals.forbidden.is_empty() && (lone || *contests == 0);
            if needs_no_look || state.fault.is_some() {
                return needs_no_look;
            }
            let can_end = self.outlook(state, player, *action, observer).map(|best| *score = best).is_some();
            observer.looked_ahead(*action, can_end);
            can_end
        });
        for (index, &(rule, ..)) in goals.most.iter().enumerate() {
            let value =
                |&(_, contests, score): &(Action, u8, Score)| (contests >> index & 1 == 1).then(|| score[index]);
            let Some(best) = prospects.iter().filter_map(value).max() else { continue };
            if O::IS_PRESENT
                && let Some(&(rival, ..)) = prospects.iter().find(|prospect| value(prospect) == Some(best))
            {
                let values = prospects.iter().filter_map(|prospect| Some((prospect.0, value(prospect)?)));
                for (tried, value) in values.filter(|&(_, value)| value < best) {
                    observer
                        .refuse(tried, Refusal::Outdone { rule, line: vec![tried], value, better: vec![rival], best });
                }
            }
            prospects.retain(|prospect| value(prospect).is_none_or(|value| value == best));
        }
        list.clear();
        list.extend(prospects.iter().map(|&(action, ..)| action));
        state.spare_prospects = prospects;
    }
}
