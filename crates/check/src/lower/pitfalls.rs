//! Conditions that read well in English and would mean something else.

use super::scope::Scope;
use super::value::{Class, Value};
use super::{Checked, Lowering};
use crate::book::Target;
use crate::fold;
use houserules_rules::{Code, Span};
use houserules_syntax::ast::{Expr, ExprKind, ItemKind, Operator};

impl Lowering<'_> {
    /// `king on e4 or d4` would ask whether the board has a `d4`.
    #[inline(never)]
    pub(super) fn refuse_bare_places(&mut self, left: &Expr, (right, span): (&Value, Span), scope: Scope) -> Checked {
        let ExprKind::Binary(Operator::On | Operator::In | Operator::Equal, subject, first) = &left.kind else {
            return Ok(());
        };
        let text = |span| self.book.family.text(span);
        let is_bare = !text(span).split_whitespace().any(|word| matches!(word, "on" | "in" | "except" | "where"));
        if scope.is_looping
            || !is_bare
            || !matches!(right, Value::Places(set) if fold::fixed(set).is_some_and(|all| !all.is_empty()))
        {
            return Ok(());
        }
        let [subject, first, second] = [subject.span, first.span, span].map(text);
        let message = format!("nothing is asked about `{second}`, so as a condition it always holds");
        let help = format!("write `{subject} on ({first} or {second})`, or repeat `{subject} on`");
        self.refuse(Code::WrongType, span, &message, "`on` does not reach this far", &help)
    }

    /// `piece == rook or bishop` would ask whether there is any bishop, which nobody means.
    #[inline(never)]
    pub(super) fn refuse_bare_alternative(&mut self, left: &Expr, right: &Expr, scope: Scope) -> Checked {
        let ExprKind::Binary(Operator::Equal, subject, first) = &left.kind else { return Ok(()) };
        let sort = |expr: &Expr| match &expr.kind {
            ExprKind::Number(_) => Some(Class::Number),
            ExprKind::Text(_) => Some(Class::Word),
            ExprKind::Name(name) if scope.find(&name.text).is_none() => {
                match self.book.find(&name.text, name.span.file, false)? {
                    Target::Player(_) => Some(Class::Player),
                    Target::Word => Some(Class::Word),

                    Target::Declared(index) if self.book.declared[index].kind == ItemKind::Piece => Some(Class::Kind),
                    _ => None,
                }
            }
            _ => None,
        };
        if sort(right).is_none() || sort(right) != sort(first) {
            return Ok(());
        }
        let [subject, first, second] = [subject, first, right].map(|expr: &Expr| self.book.family.text(expr.span));
        let (message, help) =
            (format!("`{second}` is not compared with anything"), format!("write `{subject} in [{first}, {second}]`"));
        self.refuse(Code::WrongType, right.span, &message, "`==` does not reach past `or`", &help)
    }
}
