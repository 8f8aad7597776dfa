//! From an expression to its value.

use houserules_rules::{Code, Cond, Num, Set};
use houserules_syntax::ast::{Expr, ExprKind, Operator, Unary};

use super::branches::Selector;
use super::scope::{Moment, Scope};
use super::value::{Class, Item, Value};
use super::{Checked, Lowering, Reported, all};
use crate::fold;

/// What is wanted of an expression. It matters to `not`: for a value `not own` is the rest of the board, and for a
/// condition it says that there are no such pieces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sense {
    Value,
    Condition,
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, expr: &Expr, scope: Scope) -> Checked<Value> {
        self.work_out(expr, scope, Sense::Value)
    }

    pub(super) fn condition(&mut self, expr: &Expr, scope: Scope) -> Checked<Cond> {
        let value = self.work_out(expr, scope, Sense::Condition)?;
        self.as_condition(value, expr.span)
    }

    /// Yes, if there is none.
    pub(super) fn optional_condition(&mut self, expr: Option<&Expr>, scope: Scope) -> Checked<Cond> {
        expr.map_or(Ok(fold::YES), |expr| self.condition(expr, scope))
    }

    pub(super) fn number(&mut self, expr: &Expr, scope: Scope) -> Checked<Num> {
        let value = self.value(expr, scope)?;
        self.as_number(value, expr.span)
    }

    pub(super) fn fixed_number(&mut self, expr: &Expr, scope: Scope, what: &str) -> Checked<i32> {
        let number = self.number(expr, scope)?;
        fold::constant(&number).map_or_else(|| self.not_fixed(expr.span, what), Ok)
    }

    pub(super) fn places(&mut self, expr: &Expr, scope: Scope) -> Checked<Set> {
        let value = self.value(expr, scope)?;
        self.as_places(value, expr.span, scope)
    }

    pub(super) fn work_out(&mut self, expr: &Expr, scope: Scope, sense: Sense) -> Checked<Value> {
        self.deeper(|this| match &expr.kind {
            ExprKind::Number(number) => Ok(Value::number(*number)),
            ExprKind::Truth(holds) => Ok(Value::Truth(Cond::Const(*holds))),
            ExprKind::Name(name) => this.name(name, &[], expr.span, scope, sense),
            ExprKind::Call { name, arguments } => this.name(name, arguments, expr.span, scope, sense),
            ExprKind::List(items) => this.list(items, scope),
            ExprKind::Beside(words) => this.beside(words, scope),
            ExprKind::Route(stops) => this.route(stops, expr.span, scope),
            ExprKind::Unary(operator, inner) => this.unary(*operator, inner, expr, scope, sense),
            ExprKind::Binary(Operator::Of, left, right) => this.of(left, right, scope, sense),
            ExprKind::Binary(operator, left, right) => this.binary(*operator, left, right, scope, sense),
            ExprKind::If { condition, then, otherwise } => this.choice(condition, [then, otherwise], scope, sense),
            ExprKind::Where { name: Some(name), things, condition } => this.those(name, things, condition, scope),
            ExprKind::Where { name: None, things, condition } => this.narrowed(things, condition, scope),
            ExprKind::For { item, name, things, condition, is_nested } => {
                let list = this.each_of(item, name, things, condition.as_deref(), scope)?;
                if *is_nested { this.joined(list) } else { Ok(list) }
            }
            ExprKind::CanMove(filter) => this.can_move(filter, expr.span, scope),
            ExprKind::Text(text) => this.answer(text, expr.span),
            ExprKind::Invalid => Err(Reported),
        })
        .map(Value::compacted)
    }

    fn list(&mut self, items: &[Expr], scope: Scope) -> Checked<Value> {
        Ok(Value::List(all(items.iter().map(|item| self.value(item, scope).map(Item::plain)))?))
    }

    fn choice(&mut self, condition: &Expr, arms: [&Expr; 2], scope: Scope, sense: Sense) -> Checked<Value> {
        let condition = self.condition(condition, scope);
        if let Ok(Cond::Const(holds)) = condition {
            return self.work_out(arms[usize::from(!holds)], scope, sense);
        }
        let values = all(arms.map(|arm| self.work_out(arm, scope, sense).map(|value| (value, arm.span))))?;
        self.branch(Selector::If(condition?), values, scope)
    }

    fn unary(&mut self, operator: Unary, inner: &Expr, whole: &Expr, scope: Scope, sense: Sense) -> Checked<Value> {
        match operator {
            Unary::Not if sense == Sense::Value => match self.value(inner, scope)? {
                Value::Truth(cond) => Ok(Value::Truth(fold::not(cond))),
                // Whether a switched-off name was a condition or a set, only its use shows.
                Value::Nothing if self.rules.board.on_board.is_empty() => Ok(Value::Truth(fold::YES)),
                other => {
                    let places = self.as_places(other, inner.span, scope)?;
                    let whole = if self.is_cards(&places) { self.all_cards() } else { self.whole_board() };
                    Ok(Value::Places(fold::except(&self.rules.board, whole, places)))
                }
            },
            Unary::Not | Unary::No => Ok(Value::Truth(fold::not(self.condition(inner, scope)?))),
            Unary::Afterwards => self.afterwards(inner, whole, scope),
            Unary::Minus => match self.value(inner, scope)? {
                ways if ways.class() == Class::Way => self.opposites(ways, inner.span),
                Value::List(items) if items.is_empty() => Ok(Value::List(items)),
                other => Ok(Value::Number(fold::negated(self.as_number(other, inner.span)?))),
            },
        }
    }

    fn afterwards(&mut self, inner: &Expr, whole: &Expr, scope: Scope) -> Checked<Value> {
        if scope.moment != Moment::Judging {
            let help = "it belongs after `where`, in a move or in a `forbid move` or `prefer move` rule";
            let message = "`afterwards` needs a move that is being judged";
            return self.refuse(Code::Misplaced, whole.span, message, "no move is being judged here", help);
        }
        Ok(Value::Truth(match self.condition(inner, scope.at(Moment::Making))? {
            Cond::Const(holds) => Cond::Const(holds),
            cond => Cond::Afterwards(cond.into()),
        }))
    }
}
