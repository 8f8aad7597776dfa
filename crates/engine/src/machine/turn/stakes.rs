//! Scoring the last move of a turn. Most moves touch nothing that the rules that look ahead ask about, and all of those
//! score as the position does before them.

use houserules_rules::{Form, Holding, LimitKind, Node, PlayerId, Side};

use super::{MoveStep, Score};
use crate::bits::Bits;
use crate::machine::lower::Lowering;
use crate::machine::moves::{Bearing, Preview};
use crate::machine::tables::starts;
use crate::machine::{Code, State, Unobserved};
use crate::plan::{Capture, Plan, Reads};
use crate::{Action, Move};

/// What the moves of one plan must touch to change the score, if they promote nothing.
pub(in crate::machine) struct Stakes<B> {
    preview: Preview<B>,
    pub bearing: Bearing<B>,
}

/// What the rules that look ahead ask.
fn asked_by_goals(side: &Side) -> impl Iterator<Item = Node<'_>> {
    side.limits.iter().filter_map(|limit| match &limit.kind {
        LimitKind::ForbidTurn(cond) => Some(Node::Cond(cond)),
        LimitKind::Most { value, .. } => Some(Node::Num(value)),
        LimitKind::Forbid(_) | LimitKind::Prefer { .. } => None,
    })
}

pub(super) fn ask_about_the_move(side: &Side) -> bool {
    asked_by_goals(side).any(|asked| Reads::of(asked).any(Reads::MOVE))
}

impl<B: Bits> Lowering<'_, B> {
    /// `ends_turn` tells whether looking ahead ends with the move: without a capture, and with one.
    pub(super) fn stakes(&mut self, plan: &Plan, ends_turn: [bool; 2]) -> Option<Stakes<B>> {
        let (rules, layout) = (self.rules, self.layout);
        let asked: Vec<_> = asked_by_goals(&rules.sides[plan.player.index()]).collect();
        let is_own = starts::<B>(plan).is_some() || matches!(plan.rule.form, Form::Put { .. });
        let is_plain =
            is_own && ends_turn[0] && plan.capture != Capture::Taking && rules.board.holding == Holding::Single;
        (is_plain && !asked.is_empty()).then_some(())?;
        let mut preview = self.preview(plan, &asked).filter(|preview| preview.is_faithful[0])?;
        preview.is_faithful[1] &= ends_turn[1];
        let bearing = Bearing::of(layout, plan, &asked, preview.is_faithful[1]);
        self.afford(bearing.size()).then_some(Stakes { preview, bearing })
    }
}

impl<B> MoveStep<B> {
    #[inline(always)]
    pub(in crate::machine) fn stakes_of(&self, pattern: u16) -> Option<&Stakes<B>> {
        self.stakes.get(usize::from(pattern))?.as_ref()
    }
}

/// Scores the moves of one step that all compete under the same `most` rules.
pub(in crate::machine) struct Scorer<'c, B> {
    code: &'c Code<B>,
    step: &'c MoveStep<B>,
    /// One bit for each of those rules.
    contests: u8,
}

impl<'c, B: Bits> Scorer<'c, B> {
    pub fn new(code: &'c Code<B>, step: &'c MoveStep<B>, contests: u8) -> Self {
        Self { code, step, contests }
    }

    fn player(&self) -> PlayerId {
        self.step.offer.player
    }

    fn contested(&self, mut score: Score) -> Score {
        let rules = self.code.goals[self.player().index()].most.len();
        for (rule, value) in score.iter_mut().enumerate().take(rules) {
            *value *= i32::from(self.contests >> rule & 1);
        }
        score
    }

    /// That of the moves that touch nothing. `None` if no turn may end so, or if every move has a score of its own.
    #[inline(never)]
    pub fn as_it_stands(&self, state: &mut State<B>) -> Option<Score> {
        (!self.code.goals[self.player().index()].ask_about_the_move).then_some(())?;
        self.code.score(state, self.player(), Unobserved).map(|score| self.contested(score))
    }

    /// As [`Self::after`], also for a move that is forbidden. `None` if the move has to be made.
    #[inline(never)]
    pub fn previewed(&self, state: &mut State<B>, pattern: u16, made: &Move) -> Option<Option<Score>> {
        let (code, player, outer) = (self.code, self.player(), state.head.now);
        let score = self.step.stakes_of(pattern)?.preview.look(&code.layout, state, made, |state| {
            if !code.goals[player.index()].ask_about_the_move {
                return code.score(state, player, Unobserved);
            }
            state.focus(*made);
            let score = code.score(state, player, Unobserved);
            state.focus(outer);
            score
        })?;
        Some(score.map(|score| self.contested(score)))
    }

    /// `None` if the turn cannot be finished.
    #[inline(never)]
    pub fn after(&self, state: &mut State<B>, pattern: u16, made: &Move) -> Option<Score> {
        self.previewed(state, pattern, made).unwrap_or_else(|| self.once_made(state, made))
    }

    /// The same for a move that has to be made.
    #[inline(never)]
    pub fn once_made(&self, state: &mut State<B>, made: &Move) -> Option<Score> {
        let score = self.code.outlook(state, self.player(), Action::Move(*made), Unobserved);
        score.map(|score| self.contested(score))
    }

    /// Keeps the best of a list that holds only moves.
    pub fn keep_best(&self, state: &mut State<B>, list: &mut Vec<Action>) {
        let untouched = self.as_it_stands(state);
        // Once the best is no worse than `untouched`, the moves that touch nothing need no comparing.
        let (mut best, mut keeps_idle, mut kept) = (None, None, 0);
        for index in 0..list.len() {
            let Action::Move(made) = list[index] else { continue };
            let pattern = self.code.pattern_of(self.player(), &made).index;
            let ends_from = |places: B| if places.has(made.from) { B::ALL } else { B::NONE };
            let is_idle = made.becomes == Move::NO_KIND
                && self
                    .step
                    .stakes_of(pattern)
                    .is_some_and(|it| !it.bearing.touching(state, B::at(made.to), B::NONE, ends_from).any());
            let is_kept = keeps_idle.filter(|_| is_idle).unwrap_or_else(|| {
                let score = if is_idle { untouched } else { self.after(state, pattern, &made) };
                if score > best {
                    (best, kept) = (score, 0);
                }
                keeps_idle = (best >= untouched).then(|| best == untouched && best.is_some());
                score == best && best.is_some()
            });
            if is_kept {
                list[kept] = Action::Move(made);
                kept += 1;
            }
        }
        list.truncate(kept);
    }
}
