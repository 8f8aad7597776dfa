//! The signs and words that stand between two values.

use houserules_rules::{Arithmetic, Code, Comparison, Cond, Diagnostic, Set, Span, Total};
use houserules_syntax::ast::{Expr, ExprKind, Operator};

use super::expr::Sense;
use super::pieces::add_part;
use super::scope::Scope;
use super::value::{Class, Value, Way};
use super::{Checked, Lowering, Meaning, Reported};
use crate::book::Target;
use crate::fold;
use crate::wording::{did_you_mean, listed};

type Operand = (Value, Span);

/// Longer lists are not searched for repeats, which would take quadratic time.
const WORTH_SEARCHING: usize = 256;

impl Lowering<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        scope: Scope,
        sense: Sense,
    ) -> Checked<Value> {
        if operator == Operator::And || operator == Operator::Or && sense == Sense::Condition {
            return self.logic(operator == Operator::And, left, right, scope).map(Value::Truth);
        }
        if let Some(holds) = self.test_of_word(operator, left, right, scope)? {
            return Ok(Value::Truth(Cond::Const(holds)));
        }
        let first = self.value(left, scope);
        if operator == Operator::Or && matches!(first, Ok(Value::Truth(Cond::Const(true)))) {
            return first;
        }
        let second = self.value(right, scope);
        self.combine(operator, (first?, left.span), (second?, right.span), scope)
    }

    /// Kept apart from the recursion, whose frames must stay small.
    #[inline(never)]
    fn combine(&mut self, operator: Operator, left: Operand, right: Operand, scope: Scope) -> Checked<Value> {
        use Operator::*;
        let span = left.1.to(right.1);
        match operator {
            Or => return self.either(left, right, scope),
            On | In => return self.shared(operator == In, left, right, scope),
            Except => return self.except(left, right, scope),
            Equal => return self.equal(left, right, scope).map(Value::Truth),
            NotEqual => return self.equal(left, right, scope).map(fold::not).map(Value::Truth),
            Range if let (Value::Places(first), Value::Places(last)) = (&left.0, &right.0) => {
                return self.straight_route([first, last], span);
            }
            _ => {}
        }
        let (left, right) = (self.as_number(left.0, left.1), self.as_number(right.0, right.1));
        let (left, right) = (left?, right?);
        let result = match operator {
            Less => return Ok(Value::Truth(fold::compare(Comparison::Less, left, right))),
            LessOrEqual => return Ok(Value::Truth(fold::compare(Comparison::AtMost, left, right))),
            Greater => return Ok(Value::Truth(fold::compare(Comparison::Greater, left, right))),
            GreaterOrEqual => return Ok(Value::Truth(fold::compare(Comparison::AtLeast, left, right))),
            Range => return Ok(Value::Range(left, right)),
            Subtract => fold::arithmetic(Arithmetic::Subtract, left, right),
            Multiply => fold::arithmetic(Arithmetic::Multiply, left, right),
            Divide => fold::arithmetic(Arithmetic::Divide, left, right),
            Remainder => fold::arithmetic(Arithmetic::Remainder, left, right),
            _ => fold::total(Total::Sum, [left, right]),
        };
        self.computed(result, span).map(Value::Number)
    }

    /// What follows a constant that settles the answer is left alone, so `n != 0 and 6 / n > 1` is safe.
    fn logic(&mut self, is_and: bool, left: &Expr, right: &Expr, scope: Scope) -> Checked<Cond> {
        if !is_and {
            self.refuse_bare_alternative(left, right, scope)?;
        }
        let first = self.condition(left, scope);
        if matches!(first, Ok(Cond::Const(holds)) if holds != is_and) {
            return first;
        }
        let second = self.work_out(right, scope, Sense::Condition).and_then(|value| {
            self.refuse_bare_places(left, (&value, right.span), scope)?;
            self.as_condition(value, right.span)
        });
        Ok(if is_and { fold::and([first?, second?]) } else { fold::or([first?, second?]) })
    }

    /// In `city == square`, the word is one of the option's own, whatever else has that name.
    #[inline(never)]
    fn test_of_word(&mut self, operator: Operator, left: &Expr, right: &Expr, scope: Scope) -> Checked<Option<bool>> {
        let ExprKind::Name(name) = &left.kind else { return Ok(None) };
        let tested = match (operator, &right.kind) {
            (Operator::Equal | Operator::NotEqual, _) => std::slice::from_ref(right),
            (Operator::In, ExprKind::List(items)) => items,
            _ => return Ok(None),
        };
        let target = self.book.find(&name.text, name.span.file, false).filter(|_| scope.find(&name.text).is_none());
        let Some(Target::Declared(index)) = target else { return Ok(None) };
        let words = self.book.words_of(&self.book.declared[index]);
        if words.is_empty() {
            return Ok(None);
        }
        self.spend(words.len() * tested.len())?;
        self.settle(index);
        let mut holds = false;
        for expr in tested {
            let ExprKind::Name(word) = &expr.kind else { return Ok(None) };
            if !words.contains(&word.text.as_str()) {
                if self.book.find(&word.text, word.span.file, false) != Some(Target::Word) {
                    return Ok(None);
                }
                let help = did_you_mean(&word.text, words.iter().copied())
                    .unwrap_or(format!("it can be {}", listed(&words, "or")));
                let message = format!("the option `{}` is never `{}`", name.text, word.text);
                return self.refuse(Code::BadOption, word.span, &message, "not one of its values", &help);
            }
            holds |= match &self.meanings[index] {
                Meaning::Value(Value::Word(value)) => **value == word.text,
                Meaning::Off => false,
                _ => return Err(Reported),
            };
        }
        Ok(Some(holds != (operator == Operator::NotEqual)))
    }

    fn either(&mut self, left: Operand, right: Operand, scope: Scope) -> Checked<Value> {
        let classes = (left.0.class(), right.0.class());
        match classes.0.with(classes.1) {
            _ if classes.1 == Class::Nothing => Ok(left.0),
            _ if classes.0 == Class::Nothing => Ok(right.0),
            Class::Truth | Class::Other => {
                Ok(Value::Truth(fold::or([self.as_condition(left.0, left.1)?, self.as_condition(right.0, right.1)?])))
            }
            Class::Places => {
                let sets = [self.as_places(left.0, left.1, scope)?, self.as_places(right.0, right.1, scope)?];
                Ok(Value::Places(fold::union(sets)))
            }
            Class::Pieces => {
                let mut parts = self.as_parts(left.0, left.1, scope)?;
                self.as_parts(right.0, right.1, scope)?.into_iter().for_each(|part| add_part(&mut parts, part));
                Ok(Value::Pieces(parts))
            }
            class => {
                let mut items = Vec::new();
                for item in self.leaves(left.0, left.1)?.into_iter().chain(self.leaves(right.0, right.1)?) {
                    if items.len() > WORTH_SEARCHING || !items.contains(&item) {
                        items.push(item);
                    }
                }
                Ok(if class.is_pieces() { Value::Group(items) } else { Value::List(items) })
            }
        }
    }

    /// `on` and `in`: whether one thing is among others of its sort, or else what the two have in common.
    fn shared(&mut self, is_in: bool, left: Operand, right: Operand, scope: Scope) -> Checked<Value> {
        let (class, other) = (left.0.class(), right.0.class());
        let is_route = matches!(left.0, Value::Way(Way::Route(_)));
        let is_one_sort = match class.with(other) {
            // `queen in hearts` are cards, and `suit(card) in [hearts, spades]` is a question.
            _ if matches!(right.0, Value::Suit(_)) && !matches!(left.0, Value::Suit(_)) => false,
            Class::Number | Class::Word => true,
            Class::Way => !is_route && (is_in || !has_route(&left.0)),
            Class::Player | Class::Kind => is_in,
            _ => false,
        };
        match left.0 {
            Value::Nothing if other == Class::Number => {
                self.member(Value::number(0), right.0, right.1).map(Value::Truth)
            }
            _ if class == Class::Nothing || other == Class::Nothing => Ok(Value::List(Vec::new())),
            things if is_one_sort && things.is_several() => self.sieve(things, &right.0, true, right.1),
            one if is_one_sort => self.member(one, right.0, right.1).map(Value::Truth),
            pieces if class.is_pieces() => {
                let (parts, places) = (self.as_parts(pieces, left.1, scope)?, self.as_places(right.0, right.1, scope)?);
                self.pieces_on(parts, places)
            }
            places => {
                let sets = (self.as_places(places, left.1, scope), self.as_places(right.0, right.1, scope));
                Ok(Value::Places(fold::intersection(&self.rules.board, sets.0?, sets.1?)))
            }
        }
    }

    fn except(&mut self, left: Operand, right: Operand, scope: Scope) -> Checked<Value> {
        let (class, other) = (left.0.class(), right.0.class());
        match class {
            _ if class == Class::Nothing || other == Class::Nothing => Ok(left.0),
            Class::Number | Class::Player | Class::Kind | Class::Word
                if other == class && !matches!(left.0, Value::Suit(_) | Value::Rank(_)) =>
            {
                self.sieve(left.0, &right.0, false, right.1)
            }
            Class::Way if other == class && !matches!(left.0, Value::Way(Way::Route(_))) => {
                self.sieve(left.0, &right.0, false, right.1)
            }
            _ if class.is_pieces() => {
                let parts = self.as_parts(left.0, left.1, scope)?;
                self.pieces_except(parts, right.0, right.1, scope)
            }
            _ => {
                let sets = (self.as_places(left.0, left.1, scope), self.as_places(right.0, right.1, scope));
                Ok(Value::Places(fold::except(&self.rules.board, sets.0?, sets.1?)))
            }
        }
    }

    pub(super) fn equal(&mut self, left: Operand, right: Operand, scope: Scope) -> Checked<Cond> {
        let class = left.0.class().with(right.0.class());
        let is_one = |value: &Value| !value.is_several() && !value.is_nothing();
        match (left.0.plain(), right.0.plain()) {
            (Value::Suit(one), Value::Suit(other)) => Ok(fold::compare(Comparison::Equal, one, other)),
            (Value::Places(one), Value::Places(other)) | (Value::Places(other), Value::Places(one))
                if self.are_copies(&other) =>
            {
                Ok(fold::any(fold::intersection(&self.rules.board, one, other)))
            }
            (card, sort @ (Value::Suit(_) | Value::Number(_))) | (sort @ (Value::Suit(_) | Value::Number(_)), card)
                if self.is_one_card(&card) =>
            {
                let (card, sort) = (self.as_cards(card, left.1, scope)?, self.as_cards(sort, right.1, scope)?);
                Ok(fold::any(fold::intersection(&self.rules.board, card, sort)))
            }
            (Value::Word(one), Value::Word(other)) => Ok(Cond::Const(one == other)),
            (Value::Word(_), Value::Nothing) | (Value::Nothing, Value::Word(_)) => Ok(fold::NO),
            (Value::Way(one), Value::Way(other)) => self.same_way(one, other),
            (Value::Truth(one), Value::Truth(other)) => Ok(fold::alike(one, other)),
            (Value::Number(one), Value::Number(other))
            | (Value::Player(one), Value::Player(other))
            | (Value::Kind(one), Value::Kind(other)) => Ok(fold::compare(Comparison::Equal, one, other)),
            (one, other) | (other, one) if other.is_nothing() && class != Class::Places && class != Class::Pieces => {
                match one.unit() {
                    Some(unit) => {
                        let (one, other) = (self.as_unit(unit, one, left.1)?, self.as_unit(unit, other, right.1)?);
                        Ok(fold::compare(Comparison::Equal, one, other))
                    }
                    None => Ok(fold::not(self.as_condition(one, left.1)?)),
                }
            }
            (one, several) | (several, one)
                if is_one(&one) && matches!(class, Class::Player | Class::Kind | Class::Way | Class::Word) =>
            {
                self.member(one, several, right.1)
            }
            (Value::Places(Set::From | Set::To | Set::Victim | Set::Last), Value::Places(many))
                if many == Set::Empty || fold::fixed(&many).is_some_and(|many| many.len() > 1) && !scope.is_looping =>
            {
                let help = "to ask whether it is one of them, write `on` for `==`";
                self.refuse(Code::WrongType, right.1, "one place is never equal to several", "several places", help)
            }
            (one, other) if self.are_places(&one, &other) => {
                Ok(fold::same(self.as_places(one, left.1, scope)?, self.as_places(other, right.1, scope)?))
            }
            (one, other) => {
                let message = format!("{} cannot be compared with {}", self.described(&one), self.described(&other));
                let help = match (one.class(), other.class()) {
                    _ if self.is_about_cards(&one) && !matches!(one, Value::Number(_)) && !other.is_several() => {
                        "write something like `rank(card) == 8`, `suit(card) == hearts` or `count(hand) == 1`"
                    }
                    _ if one == Value::Dice || other == Value::Dice => {
                        "`die` is the sum of the dice, and `6 in dice` asks for one"
                    }
                    (Class::Number, Class::Number) => "to ask whether it is one of them, write `in` for `==`",
                    (Class::Places, Class::Kind | Class::Player) => {
                        "write something like `king on to` or `kind(to) == king`"
                    }
                    (pieces, Class::Number) if pieces.is_pieces() || pieces == Class::Places => {
                        "`count(…)` says how many there are"
                    }
                    _ => "compare two numbers, two places, two players or two kinds",
                };
                let mistake = Diagnostic::new(Code::WrongType, right.1, message, help).labelled(other.described());
                self.fail(if left.1 == right.1 { mistake } else { mistake.also(left.1, one.described()) })
            }
        }
    }

    fn are_places(&self, one: &Value, other: &Value) -> bool {
        let has_numbers = matches!(&self.tables, Some(Ok(tables)) if tables.has_numbers);
        match (one.class(), other.class()) {
            (Class::Places, Class::Number) | (Class::Number, Class::Places) => has_numbers,
            classes => [classes.0, classes.1]
                .iter()
                .all(|class| matches!(class, Class::Places | Class::Pieces | Class::Nothing)),
        }
    }
}

fn has_route(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(|item| has_route(&item.value)),
        other => matches!(other, Value::Way(Way::Route(_))),
    }
}
