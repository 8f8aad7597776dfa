//! The rules that run with each move or turn, as a flat list in which the commonest steps need no call.

use houserules_rules::{Cond, Mark, Node, Num, Set, Slot, Stmt};

use super::counters::{Change, Writer};
use super::work::WRITE_LOAD;
use super::{CondCode, Lowering, SetCode, StmtCode, Window};
use crate::bits::Bits;
use crate::machine::layout::{FROM, Layout, OCCUPIED, Register, TO};
use crate::machine::{Code, State};
use crate::plan::{self, Plan, Reads};

/// A larger rule stays one call, which pays for its own work.
const SMALL_RULE: usize = 100;

pub struct Hook<B>(Form<B>);

#[repr(u8)]
enum Form<B> {
    Mark(Register, Window<B>),
    Unmark(Register, Window<B>),
    AddToMark(Register, Window<B>),
    /// With whether the mark is forgotten unread, if the move ends the turn.
    MarkAs(Register, SetCode<B>, bool),
    Count(Writer, Change),
    /// The first change if the condition holds, and else the second.
    CountEither(CondCode<B>, Writer, [Change; 2]),
    /// The steps run if the window holds a place.
    Within(Window<B>, StmtCode<B>),
    When(CondCode<B>, StmtCode<B>),
    Steps(StmtCode<B>),
}

impl<B: Bits> Hook<B> {
    /// Answers whether it came to a `stop`.
    #[inline(always)]
    pub fn run(&self, code: &Code<B>, state: &mut State<B>) -> bool {
        match &self.0 {
            Form::Mark(mark, places) => *state.set_mut(*mark) = places.get(state),
            Form::Unmark(mark, places) => *state.set_mut(*mark) = state.set(*mark) & !places.get(state),
            Form::AddToMark(mark, places) => *state.set_mut(*mark) = state.set(*mark) | places.get(state),
            Form::MarkAs(mark, places, _) => *state.set_mut(*mark) = places.get(code, state),
            Form::Count(writer, change) => writer.change(state, *change),
            Form::CountEither(cond, writer, changes) => {
                let change = changes[usize::from(!cond.holds(code, state))];
                writer.change(state, change);
            }
            Form::Within(places, steps) => return places.get(state).any() && steps(code, state),
            Form::When(cond, steps) => return cond.holds(code, state) && steps(code, state),
            Form::Steps(steps) => return steps(code, state),
        }
        false
    }

    /// The places that a move must keep off for this to change nothing but what only adjudications read, if the move
    /// just shifts or puts a piece, and ends the turn. `None` if it may do more.
    #[inline(always)]
    pub fn idle_except_on(&self, layout: &Layout<B>, state: &State<B>) -> Option<B> {
        match &self.0 {
            Form::Mark(mark, places) => (!(state.set(*mark) | places.mask).any()).then_some(B::NONE),
            Form::Unmark(mark, places) => {
                let is_of_move = [FROM, TO].contains(&places.register) && !places.flip.any();
                let now = if places.register < OCCUPIED { B::ALL } else { places.get(state) };
                (is_of_move || !(state.set(*mark) & now).any()).then(|| state.set(*mark))
            }
            Form::Count(writer, _) | Form::CountEither(_, writer, _) => writer.is_aside.then_some(B::NONE),
            Form::MarkAs(.., is_forgotten) => is_forgotten.then_some(B::NONE),
            Form::Within(places, _) if places.register >= OCCUPIED => {
                let is_mark = places.register >= layout.mark(Slot(0));
                (!places.get(state).any()).then_some(if is_mark { B::NONE } else { places.mask })
            }
            _ => None,
        }
    }
}

impl<B: Bits> Lowering<'_, B> {
    /// `plan` is that of the move with which they run, if any. Each rule that can come to a `stop` is one hook.
    pub(in crate::machine) fn hooks(&mut self, plan: Option<&Plan>, block: &[Stmt]) -> Vec<Hook<B>> {
        let mut hooks = Vec::new();
        for stmt in block {
            let node = Node::Stmt(stmt);
            let is_small = !self.is_observed && plan::size(node) <= SMALL_RULE && self.afford(plan::size(node));
            let stops = node.contains(&mut |node| matches!(node, Node::Stmt(Stmt::Stop)));
            match (plan, stmt) {
                (Some(plan), _) if !is_small || Reads::of(node).any(Reads::CHOICE) => {
                    hooks.push(Hook(Form::Steps(self.by_choice(plan, stmt))));
                }
                (_, Stmt::Rule(entry, body)) if is_small && !stops => {
                    hooks.extend(self.within(Some(*entry), None, |lowering| lowering.hooks(plan, body)));
                }
                _ => {
                    let form = if is_small { self.common_form(plan, stmt) } else { None };
                    hooks.push(Hook(form.unwrap_or_else(|| Form::Steps(self.stmt(stmt)))));
                }
            }
        }
        hooks
    }

    /// Whether a mark is kept per turn, and no rule reads it that runs with a move of the plan or after the turn.
    fn is_forgotten(&mut self, plan: &Plan, slot: Slot) -> bool {
        let rules = self.rules;
        let is_per_turn =
            |mark: &Mark| mark.per_turn && (mark.first_slot..mark.slot(mark.natural.len())).contains(&slot);
        let later = || plan.hooks().chain(&rules.sides[plan.player.index()].after_turn).map(Node::Stmt);
        let mut reads = |node| matches!(node, Node::Set(Set::Mark(read)) if *read == slot);
        rules.marks.iter().any(is_per_turn)
            && self.afford(later().map(plan::size).sum())
            && !later().any(|hook| hook.contains(&mut reads))
    }

    fn common_form(&mut self, plan: Option<&Plan>, stmt: &Stmt) -> Option<Form<B>> {
        self.add_load(WRITE_LOAD / 2);
        Some(match stmt {
            Stmt::SetMark(slot, Set::Except(whole, part)) if **whole == Set::Mark(*slot) => {
                Form::Unmark(self.layout.mark(*slot), self.set(part).as_window()?)
            }
            Stmt::SetMark(slot, Set::Union(items))
                if let [Set::Mark(same), more] = &items[..]
                    && same == slot =>
            {
                Form::AddToMark(self.layout.mark(*slot), self.set(more).as_window()?)
            }
            Stmt::SetMark(slot, places) => {
                let is_safe = !Reads::set(places).any(Reads::RISK | Reads::CAN);
                let (mark, places) = (self.layout.mark(*slot), self.set(places));
                match places.as_window() {
                    Some(places) => Form::Mark(mark, places),
                    None => {
                        Form::MarkAs(mark, places, is_safe && plan.is_some_and(|plan| self.is_forgotten(plan, *slot)))
                    }
                }
            }
            Stmt::SetCounter(slot, Num::If(cond, yes, no)) => {
                let changes = [Change::of(*slot, yes)?, Change::of(*slot, no)?];
                Form::CountEither(self.cond(cond), self.writer(*slot), changes)
            }
            Stmt::SetCounter(slot, value) => Form::Count(self.writer(*slot), Change::of(*slot, value)?),
            Stmt::Become { pieces, .. } if !Reads::of(Node::Stmt(stmt)).any(Reads::RISK) => {
                Form::Within(self.set(&Set::Pieces(Box::new(pieces.clone()))).as_window()?, self.stmt(stmt))
            }
            Stmt::Remove(pieces) => Form::Within(self.set(&pieces.places).as_window()?, self.stmt(stmt)),
            Stmt::If(cond, yes, no) if no.is_empty() => {
                let mut conds = plan::conjuncts(cond);
                let first = self.cond(&conds.drain(..conds.len().min(1)).next()?);
                let steps = match conds.is_empty() {
                    true => self.block(yes),
                    false => self.stmt(&Stmt::If(Cond::And(conds), yes.clone(), Vec::new())),
                };
                match first.as_any() {
                    Some(places) => Form::Within(places, steps),
                    None => Form::When(first, steps),
                }
            }
            _ => return None,
        })
    }
}
