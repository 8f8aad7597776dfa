//! Looking at the position after a move by shifting only its pieces, which takes a fraction of making and unmaking it.

use std::sync::Arc;

use houserules_rules::{Cond, Form, Node};

use super::Foresight;
use crate::bits::Bits;
use crate::machine::State;
use crate::machine::layout::{Layout, OCCUPIED, Register};
use crate::machine::lower::Lowering;
use crate::plan::{self, Plan};
use crate::{Move, Piece};

/// For the moves of one plan, and for some expressions.
pub(in crate::machine) struct Preview<B> {
    piece: Register,
    owner: Register,
    /// Every place or none, as its moves have a start.
    starts: B,
    /// The places that hold more than one piece.
    crowded: B,
    /// Every place or none, as a victim that is not landed on leaves the board.
    removes: B,
    /// Whether the hooks spare the expressions: without a capture, and with one.
    pub is_faithful: [bool; 2],
}

impl<B: Bits> Preview<B> {
    /// `None` if the move has to be made.
    #[inline(always)]
    pub fn look<T>(
        &self,
        layout: &Layout<B>,
        state: &mut State<B>,
        made: &Move,
        look: impl FnOnce(&mut State<B>) -> T,
    ) -> Option<T> {
        let (from, to, victim) = (B::at(made.from) & self.starts, B::at(made.to), B::one(made.victim));
        let odd = (from | to | victim) & self.crowded
            | from & (victim | !state.set(self.piece))
            | to & state.set(OCCUPIED) & !victim;
        (self.is_faithful[usize::from(victim.any())] && made.becomes == Move::NO_KIND && !odd.any()).then_some(())?;
        let taken = if (victim & (self.removes | to)).any() { Some(state.top(layout, made.victim)?) } else { None };
        let shift = |state: &mut State<B>| {
            taken.into_iter().for_each(|piece| state.toggle(layout, piece, victim));
            [self.piece, self.owner, OCCUPIED].into_iter().for_each(|register| *state.set_mut(register) ^= from | to);
        };
        shift(state);
        let seen = look(state);
        shift(state);
        Some(seen)
    }
}

impl<B: Bits> Lowering<'_, B> {
    /// `None` if it would serve no move.
    pub(in crate::machine) fn preview(&mut self, plan: &Plan, asked: &[Node]) -> Option<Preview<B>> {
        let starts = match plan.rule.form {
            Form::Go { .. } => B::ALL,
            Form::Put { .. } => B::NONE,
            Form::Take(_) | Form::Point(_) | Form::Plain => return None,
        };
        let size = |nodes: &mut dyn Iterator<Item = Node>| nodes.map(plan::size).sum::<usize>();
        let parts = (1 + size(&mut plan.hooks().map(Node::Stmt)) / 8) * size(&mut asked.iter().copied());
        (!self.is_observed && self.afford(parts)).then_some(())?;
        let (rules, layout) = (self.rules, self.layout);
        let is_faithful = [false, true].map(|captures| asked.iter().all(|&it| plan.hooks_spare(rules, captures, it)));
        is_faithful.contains(&true).then(|| Preview {
            piece: layout.piece(Piece { owner: plan.player, kind: plan.kind }),
            owner: Layout::<B>::owner(plan.player),
            starts,
            crowded: layout.shared | layout.stacked,
            removes: if plan.on_capture.is_none() { B::ALL } else { B::NONE },
            is_faithful,
        })
    }

    /// Tells whether a condition holds after a move of the plan in hand. If it asks about the move, that must be in
    /// focus.
    pub(in crate::machine) fn foresight(&mut self, cond: &Cond, is_negated: bool) -> Option<Foresight<B>> {
        let (plan, load) = (&self.plans[self.plan?], self.load);
        let foresight: Foresight<B> = match cond {
            Cond::Not(inner) => return self.foresight(inner, !is_negated),
            // An accelerator answers from the pieces alone, and the machine might read marks too.
            &Cond::Attacked(player, ref places) => {
                let preview = self.preview(plan, &[Node::Set(places)])?;
                let places = self.within(None, None, |lowering| lowering.set(places));
                Arc::new(move |code, state, made| {
                    let fast = code.accelerator.as_ref().filter(|_| !state.attacking)?;
                    let is_attacked = preview.look(&code.layout, state, made, |state| {
                        let places = places.get(code, state);
                        if places.any() { fast.attacked(code, state, player, places) } else { Some(false) }
                    });
                    Some(is_attacked?? != is_negated)
                })
            }
            _ => {
                let preview = self.preview(plan, &[Node::Cond(cond)])?;
                let cond = self.within(None, None, |lowering| lowering.cond(cond));
                Arc::new(move |code, state, made| {
                    preview.look(&code.layout, state, made, |state| cond.holds(code, state) != is_negated)
                })
            }
        };
        // It runs instead of the trial, whose load is counted.
        self.load = load;
        Some(foresight)
    }
}
