//! `=`, `+=` and `-=`.

use houserules_rules::{Arithmetic, Code, Comparison, Cond, Node, Num, Set, Span, Stmt, Total, Unit};
use houserules_syntax::ast::{Change, Expr, ExprKind, Operator};

use super::expr::Sense;
use super::report::Wanted;
use super::scope::Scope;
use super::totals::summed;
use super::value::{Class, Clause, Value};
use super::{Checked, Lowering};
use crate::book::Target;
use crate::fold;
use crate::vocabulary::Later;

/// All of an assignment but its target. The value keeps the point of view of where it is written.
#[derive(Clone, Copy)]
struct Source<'s> {
    change: Change,
    value: &'s Expr,
    scope: Scope<'s>,
}

impl Lowering<'_> {
    #[inline(never)]
    pub(super) fn assign(&mut self, target: &Expr, change: Change, value: &Expr, scope: Scope) -> Checked<Vec<Stmt>> {
        let source = Source { change, value, scope };
        if let ExprKind::Name(name) = &target.kind
            && scope.find(&name.text).is_none()
            && self.book.find(&name.text, name.span.file, false) == Some(Target::Later(Later::Winners))
        {
            return self.set_winners(target.span, change, value, scope);
        }
        if let ExprKind::Binary(Operator::Of, left, right) = &target.kind
            && !self.is_per_place(left, scope)
        {
            let players = self.value(right, scope)?;
            if players.class() == Class::Player {
                let mut rounds = Vec::new();
                for (player, is_named) in self.among_players(&players, right.span)? {
                    rounds.push((is_named, self.assign_to(left, scope.seen_by(player), source)?));
                }
                return self.in_turn(rounds);
            }
        }
        self.assign_to(target, scope, source)
    }

    fn assign_to(&mut self, target: &Expr, scope: Scope, source: Source) -> Checked<Vec<Stmt>> {
        if let Some(slot) = self.dice_counter(target, scope) {
            return self.hold_dice(slot, source.change, source.value, source.scope);
        }
        let (unit, cell) = match self.value(target, scope)? {
            Value::Places(Set::Mark(slot)) if self.rules.cards.pile_of(slot).is_some() => {
                let help = "move the cards, as in `card goes to discard` or `deal 1 from stock to hand`";
                return self.refuse(Code::WrongType, target.span, "a pile is not changed with `=`", "a pile", help);
            }
            Value::Suit(cell) => (Unit::Suit, cell),
            Value::Rank(cell) => (Unit::Rank, cell),
            Value::Nothing => return Ok(Vec::new()),
            Value::Dice => return self.change_dice(source),
            Value::Places(Set::Mark(slot)) => {
                let (old, places) = (Set::Mark(slot), self.places(source.value, source.scope)?);
                let new = match source.change {
                    Change::Set => places,
                    Change::Add => fold::union([old.clone(), places]),
                    Change::Subtract => fold::except(&self.rules.board, old.clone(), places),
                };
                return Ok(Vec::from_iter((new != Set::Mark(slot)).then_some(Stmt::SetMark(slot, new))));
            }
            Value::Number(cell) => (Unit::Number, cell),
            Value::Player(cell) => (Unit::Player, cell),
            Value::Kind(cell) => (Unit::Kind, cell),
            Value::Truth(Cond::Compare(Comparison::Unequal, cell, fold::ZERO)) => (Unit::Switch, cell),
            per_place @ Value::PerPlace(_) => {
                return self.mismatch(Wanted::Number, &per_place, target.span);
            }
            _ => return self.unchangeable(target.span),
        };
        match cell {
            Num::Counter(slot) if self.rules.counter_of(slot).entry.is_some() => {
                let amount = self.amount(unit, source)?;
                let value = if source.change == Change::Set {
                    Some(amount)
                } else {
                    fold::total(Total::Sum, [Num::Counter(slot), amount])
                };
                let value = self.computed(value, source.value.span)?;
                Ok(Vec::from_iter((value != Num::Counter(slot)).then_some(Stmt::SetCounter(slot, value))))
            }
            Num::PlaceCounter(first, places) => Ok(vec![Stmt::SetPlaceCounter {
                first,
                places: *places,
                value: self.amount(unit, source)?,
                add: source.change != Change::Set,
            }]),
            Num::Next => Ok(vec![Stmt::SetNext(self.amount(unit, source)?)]),
            Num::Starter => Ok(vec![Stmt::SetStarter(self.amount(unit, source)?)]),
            // A counter per place, of no place.
            Num::Const(_) if matches!(&target.kind, ExprKind::Binary(_, left, _) if self.is_per_place(left, scope)) => {
                Ok(Vec::new())
            }
            _ => self.unchangeable(target.span),
        }
    }

    fn unchangeable<T>(&mut self, span: Span) -> Checked<T> {
        let message = format!("`{}` cannot be changed", self.book.family.text(span));
        let help = "only a counter, a mark, `dice`, `next`, `starter` and `winners` can; declare a `counter` to keep a number of your own";
        self.refuse(Code::WrongType, span, &message, "this is worked out, not stored", help)
    }

    /// The new value, or what is added.
    fn amount(&mut self, unit: Unit, source: Source) -> Checked<Num> {
        let span = source.value.span;
        if !matches!(unit, Unit::Number | Unit::Rank) && source.change != Change::Set {
            return self.refuse(
                Code::WrongType,
                span,
                "only numbers, marks and dice can be added to",
                "this is not added to a number",
                "write `=`",
            );
        }
        let value = self.work_out(
            source.value,
            source.scope,
            if unit == Unit::Switch { Sense::Condition } else { Sense::Value },
        )?;
        let amount = self.as_unit(unit, value, span)?;
        Ok(if source.change == Change::Subtract { fold::negated(amount) } else { amount })
    }

    fn change_dice(&mut self, source: Source) -> Checked<Vec<Stmt>> {
        let span = source.value.span;
        let dice = self.value(source.value, source.scope)?;
        let dice = self.numbers(dice, span)?;
        let is_one_step = dice.len() == 1 && source.change != Change::Set;
        let (mut before, mut steps) =
            (Vec::new(), Vec::from_iter((source.change == Change::Set).then_some(Stmt::ClearDice)));
        for (mut face, clauses) in dice {
            if clauses.iter().any(|clause| matches!(clause, Clause::Over(..))) {
                return self.refuse(
                    Code::NotFixed,
                    span,
                    "dice cannot be made from this list",
                    "it is made from places that change",
                    "add them one by one in a `for` loop",
                );
            }
            let is_face = |face: i32| self.rules.faces.iter().any(|&known| i32::from(known) == face);
            if let Some(odd) = fold::constant(&face).filter(|&face| !is_face(face)) {
                let help = "`dice` holds only faces of the game's dice; keep other numbers in a counter";
                return self.refuse(Code::OutOfBounds, span, &format!("no die has the face {odd}"), "not a face", help);
            }
            let sign = Num::Const(if source.change == Change::Subtract { -1 } else { 1 });
            let amount =
                summed(clauses, fold::ONE).and_then(|count| fold::arithmetic(Arithmetic::Multiply, count, sign));
            let mut amount = self.computed(amount, span)?;
            // The new dice may be made from the old ones.
            for part in [&mut face, &mut amount] {
                let reads_dice =
                    |node: Node| matches!(node, Node::Num(Num::Showing(_) | Num::DiceCount | Num::DiceSum));
                if !is_one_step && Node::Num(part).contains(&mut |node| reads_dice(node)) {
                    let local = self.new_local();
                    before.push(Stmt::Let(local, std::mem::replace(part, Num::Local(local))));
                }
            }
            steps.push(Stmt::AddDice { face, amount });
        }
        before.extend(steps);
        Ok(before)
    }
}
