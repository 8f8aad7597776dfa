//! One value out of several, chosen in play.

use houserules_rules::{Code, Cond, Diagnostic, Num, PlayerId, Span, Unit};
use houserules_syntax::ast::{Expr, ExprKind, Per};

use super::expr::Sense;
use super::pieces::add_part;
use super::report::Wanted;
use super::scope::Scope;
use super::value::{Class, Clause, Value};
use super::{Checked, Lowering};
use crate::book::Target;
use crate::fold;

pub enum Selector {
    /// The first of two values, or else the second.
    If(Cond),
    /// From 0. Out of range there is nothing.
    Index(Num),
}

impl Lowering<'_> {
    pub(super) fn branch(&mut self, selector: Selector, arms: Vec<(Value, Span)>, scope: Scope) -> Checked<Value> {
        let known = match selector {
            Selector::If(Cond::Const(holds)) => Some(i32::from(!holds)),
            Selector::Index(Num::Const(index)) => Some(index),
            _ => None,
        };
        let class = arms.iter().fold(Class::Nothing, |class, (value, _)| class.with(value.class()));
        if known.is_some() || class == Class::Nothing {
            return Ok(known
                .and_then(|index| fold::nth(arms, index))
                .map_or(Value::List(Vec::new()), |(value, _)| value));
        }
        let present = || arms.iter().map(|(value, _)| value).filter(|value| !value.is_nothing());
        if present().any(|value| matches!(value, Value::Truth(_))) {
            self.agree(&arms, |value| !matches!(value, Value::Number(_) | Value::Way(_) | Value::Word(_)))?;
            return self.branch_on_truths(selector, arms);
        }
        let is_number = |value: &Value| matches!(value, Value::Number(_) | Value::Rank(_));
        let first_unit = present().next().and_then(Value::unit);
        let unit = first_unit.filter(|&unit| present().all(|value| value.unit() == Some(unit)));
        if let Some(unit) = unit.or(present().all(is_number).then_some(Unit::Number)) {
            let numbers =
                arms.into_iter().map(|(value, span)| self.as_unit(unit, value, span)).collect::<Checked<_>>()?;
            return Ok(Value::of_unit(
                unit,
                select_number(selector, numbers, if matches!(unit, Unit::Player | Unit::Kind) { -1 } else { 0 }),
            ));
        }
        let is_group = !present().any(|value| matches!(value, Value::List(_)));
        match class {
            Class::Number | Class::Player | Class::Kind | Class::Way | Class::Word => {
                self.branch_on_lists(selector, arms, is_group && class.is_pieces(), scope)
            }
            Class::Pieces => {
                let mut parts = Vec::new();
                for (index, (value, span)) in arms.into_iter().enumerate() {
                    let (these, chosen) = (self.as_parts(value, span, scope)?, self.chooses(&selector, index)?);
                    self.guarded(these, &chosen)?.into_iter().for_each(|part| add_part(&mut parts, part));
                }
                Ok(Value::Pieces(parts))
            }
            _ => {
                let mut sets = arms
                    .into_iter()
                    .map(|(value, span)| self.as_places(value, span, scope))
                    .collect::<Checked<Vec<_>>>()?;
                Ok(Value::Places(match selector {
                    Selector::If(cond) => fold::set_if(cond, sets.remove(0), sets.remove(0)),
                    Selector::Index(index) => fold::pick_set(index, sets),
                }))
            }
        }
    }

    /// Refuses arms of which some fit and others do not.
    fn agree(&mut self, arms: &[(Value, Span)], fits: fn(&Value) -> bool) -> Checked {
        let find = |wanted| arms.iter().find(|(value, _)| fits(value) == wanted);
        let (Some((usual, usual_span)), Some((odd, span))) = (find(true), find(false)) else { return Ok(()) };
        let message = format!("one alternative is {}, and another is {}", usual.described(), odd.described());
        let mistake = Diagnostic::new(Code::WrongType, *span, message, "make them the same sort of thing");
        self.fail(mistake.labelled(odd.described()).also(*usual_span, usual.described()))
    }

    fn chooses(&mut self, selector: &Selector, arm: usize) -> Checked<Cond> {
        Ok(match selector {
            Selector::If(cond) if arm == 0 => self.copy(cond)?,
            Selector::If(cond) => fold::not(self.copy(cond)?),
            Selector::Index(index) => fold::equals(self.copy(index)?, arm as i32),
        })
    }

    fn branch_on_truths(&mut self, selector: Selector, arms: Vec<(Value, Span)>) -> Checked<Value> {
        let mut ways = Vec::new();
        for (index, (value, span)) in arms.into_iter().enumerate() {
            ways.push(fold::and([self.chooses(&selector, index)?, self.as_condition(value, span)?]));
        }
        Ok(Value::Truth(fold::or(ways)))
    }

    fn branch_on_lists(
        &mut self,
        selector: Selector,
        arms: Vec<(Value, Span)>,
        is_group: bool,
        scope: Scope,
    ) -> Checked<Value> {
        let mut all = Vec::new();
        for (index, (value, span)) in arms.into_iter().enumerate() {
            let items = if matches!(value, Value::List(_)) {
                self.items(value, span, scope)?
            } else {
                self.leaves(value, span)?
            };
            for mut item in items {
                item.clauses.insert(0, Clause::If(self.chooses(&selector, index)?));
                all.push(item);
            }
        }
        Ok(if is_group { Value::Group(all) } else { Value::List(all) })
    }

    /// `x of white`, or `seeds of to`.
    pub(super) fn of(&mut self, left: &Expr, right: &Expr, scope: Scope, sense: Sense) -> Checked<Value> {
        let whose = self.value(right, scope)?;
        if let Some(cards) = self.cards_of(left, (&whose, right.span), scope)? {
            return Ok(Value::Places(cards));
        }
        if whose.class() != Class::Player || self.is_per_place(left, scope) {
            return match self.value(left, scope)? {
                Value::PerPlace(first) => {
                    let place = self.as_places(whose, right.span, scope)?;
                    Ok(Value::of_unit(self.rules.counter_of(first).unit, fold::place_counter(first, place)))
                }
                Value::Nothing => Ok(Value::Nothing),
                _ if whose.is_nothing() => Ok(Value::Nothing),
                _ => self.mismatch(Wanted::Player, &whose, right.span),
            };
        }
        let player = self.as_one(Class::Player, whose, right.span)?;
        if let Num::Const(index) = player {
            let seat = usize::try_from(index).ok().map(PlayerId::new);
            return seat.map_or(Ok(Value::Nothing), |seat| self.work_out(left, scope.seen_by(seat), sense));
        }
        let views = self.players().map(|seat| Ok((self.work_out(left, scope.seen_by(seat), sense)?, left.span)));
        let views = views.collect::<Checked<_>>()?;
        self.branch(Selector::Index(player), views, scope)
    }

    pub(super) fn is_per_place(&self, expr: &Expr, scope: Scope) -> bool {
        let ExprKind::Name(name) = &expr.kind else { return false };
        let target = self.book.find(&name.text, name.span.file, false).filter(|_| scope.find(&name.text).is_none());
        matches!(target, Some(Target::Declared(index)) if self.book.declared[index].is_per(Per::Place))
    }
}

fn select_number(selector: Selector, mut numbers: Vec<Num>, otherwise: i32) -> Num {
    match selector {
        Selector::If(cond) => fold::number_if(cond, numbers.remove(0), numbers.remove(0)),
        Selector::Index(index) => fold::pick_number(index, numbers, otherwise),
    }
}
