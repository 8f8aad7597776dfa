//! Counters that hold dice. Each is one number, with a digit for each face.

use houserules_rules::{Arithmetic, Code, Comparison, Num, Scope as Kept, Slot, Span, Stmt, Total, Unit, limits};
use houserules_syntax::ast::{Change, Expr};

use super::scope::Scope;
use super::totals::summed;
use super::value::{Clause, Item, Value};
use super::{Checked, Lowering};
use crate::fold;

/// The digits for more would not fit a number.
const MOST_FACES: usize = 8;

fn arithmetic(how: Arithmetic, left: Num, right: i32) -> Num {
    Num::Arithmetic(how, left.into(), Num::Const(right).into())
}

fn digit(slot: Slot, worth: i32) -> Num {
    arithmetic(Arithmetic::Remainder, arithmetic(Arithmetic::Divide, Num::Counter(slot), worth), Unit::DICE_BASE)
}

impl Lowering<'_> {
    pub(super) fn bounds_of_held_dice(&mut self, kept: Kept, span: Span) -> Checked<(i32, i32)> {
        if kept == Kept::Place {
            let help = "keep them `per player`, or in one counter for all";
            return self.refuse(Code::Misplaced, span, "a counter per place cannot hold dice", "dice", help);
        }
        let faces = self.rules.faces.chunk_by(u8::eq).count();
        self.at_most(faces, MOST_FACES, "different faces on dice that a counter holds", span)?;
        Ok((0, Unit::DICE_BASE.pow(faces as u32) - 1))
    }

    pub(super) fn held_dice(&self, slot: Slot) -> Value {
        let item = |(face, worth): (u8, i32)| Item {
            value: Value::number(face.into()),
            clauses: vec![Clause::Times(digit(slot, worth))],
        };
        let mut items: Vec<Item> = self.rules.dice_worths().map(item).collect();
        items.reverse();
        Value::List(items)
    }

    pub(super) fn dice_counter(&self, name: &Expr, scope: Scope) -> Option<Slot> {
        let counter = self.named_counter(name, scope).filter(|counter| counter.unit == Unit::Dice)?;
        Some(counter.slot(if counter.scope == Kept::Player { scope.me.index() } else { 0 }))
    }

    pub(super) fn hold_dice(&mut self, slot: Slot, change: Change, value: &Expr, scope: Scope) -> Checked<Vec<Stmt>> {
        let dice = self.value(value, scope)?;
        let (dice, mut terms) = (self.numbers(dice, value.span)?, Vec::new());
        for (face, worth) in self.rules.dice_worths().collect::<Vec<_>>() {
            let mut counts = Vec::from_iter((change != Change::Set).then(|| digit(slot, worth)));
            for (shown, clauses) in &dice {
                let is_it = fold::one_if(fold::equals(self.copy(shown)?, face.into()));
                let count = summed(self.copy(clauses)?, is_it);
                let count = self.computed(count, value.span)?;
                counts.push(if change == Change::Subtract { fold::negated(count) } else { count });
            }
            let count = fold::total(Total::Sum, counts).and_then(|all| fold::total(Total::Highest, [all, fold::ZERO]));
            let count = self.computed(count, value.span)?;
            // Too many of one face would spill into the next digit, so they put the counter out of its bounds.
            let fits = fold::compare(Comparison::Less, self.copy(&count)?, Num::Const(Unit::DICE_BASE));
            let too_many = Num::Const(-limits::NUMBER / (MOST_FACES as i32 / 2));
            terms.push(fold::number_if(fits, arithmetic(Arithmetic::Multiply, count, worth), too_many));
        }
        Ok(vec![Stmt::SetCounter(slot, self.computed(fold::total(Total::Sum, terms), value.span)?)])
    }
}
