//! Code made apart for each value of a small choice, in which all that follows from the value is worked out.

use houserules_rules::{Choice, Cond, Form, Node, Stmt};

use super::{CondCode, Known, Lowering, SetCode, StmtCode};
use crate::bits::Bits;
use crate::plan::{self, Plan, Reads};

const FEW_VALUES: usize = 16;
/// How many parts the copies of one expression may have together.
const LARGEST_COPIES: usize = 4096;

/// The values of a move that is nothing but one small choice.
pub fn menu(plan: &Plan) -> Option<&[(i16, Cond)]> {
    let (Form::Plain, [Choice::Among(values)]) = (&plan.rule.form, &plan.rule.choices[..]) else { return None };
    let conditions = plan.forbids.iter().map(|(_, cond)| cond).chain([&plan.rule.condition]);
    let parts: usize = conditions.map(Node::Cond).map(plan::size).sum();
    (values.len() <= FEW_VALUES && values.len() * parts <= LARGEST_COPIES).then_some(values)
}

impl<B: Bits> Lowering<'_, B> {
    fn with_choice<T>(&mut self, value: i16, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.knowing(Known { choice: Some(value), ..self.known }, lower)
    }

    /// The indices into a menu at which a condition holds, as if they were places.
    pub(in crate::machine) fn entries_where(
        &mut self,
        menu: &[(i16, Cond)],
        lower: impl Fn(&mut Self, &Cond) -> CondCode<B>,
    ) -> SetCode<B> {
        let tests: Vec<_> =
            menu.iter().rev().map(|(value, own)| self.with_choice(*value, |it| lower(it, own))).collect();
        let as_set = |bits: u64| bits.resize::<B>();
        if let Some(bits) = tests.iter().try_fold(0, |bits, test| Some(bits << 1 | u64::from(test.as_fixed()?))) {
            return SetCode::fixed(as_set(bits));
        }
        if let Some(ranges) = tests.iter().map(CondCode::as_range).collect::<Option<Vec<_>>>() {
            return SetCode::call(move |_, state| {
                as_set(ranges.iter().fold(0, |bits, range| bits * 2 + u64::from(range.holds(state))))
            });
        }
        SetCode::call(move |code, state| {
            as_set(tests.iter().fold(0, |bits, test| bits * 2 + u64::from(test.holds(code, state))))
        })
    }

    /// One of the rules that run when a move of this plan is made.
    pub(super) fn by_choice(&mut self, plan: &Plan, stmt: &Stmt) -> StmtCode<B> {
        let general = self.stmt(stmt);
        let Some(Choice::Among(values)) = plan.rule.choices.first() else { return general };
        let values = || values.iter().map(|(value, _)| *value);
        let (Some(lowest), Some(highest)) = (values().min(), values().max()) else { return general };
        let (copies, node) = ((lowest..=highest).len(), Node::Stmt(stmt));
        let parts = copies * plan::size(node);
        if copies > FEW_VALUES || parts > LARGEST_COPIES || !Reads::of(node).any(Reads::CHOICE) || !self.afford(parts) {
            return general;
        }
        let copies = self.alternatives(lowest..=highest, |it, value| it.with_choice(value, |it| it.stmt(stmt)));
        Box::new(move |code, state| {
            copies.get(state.head.now.choices[0].wrapping_sub(lowest) as usize).unwrap_or(&general)(code, state)
        })
    }
}
