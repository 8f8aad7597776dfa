//! Counting, adding up and picking from several things.

use super::branches::Selector;
use super::lists::present;
use super::report::Wanted;
use super::scope::Scope;
use super::value::{Class, Clause, Item, Value};
use super::{Checked, Lowering};
use crate::fold;
use houserules_rules::{Arithmetic, Code, Comparison, Cond, Num, Set, Span, Total};
use houserules_syntax::ast::Expr;

/// An item's number, as often as it is there.
pub fn summed(clauses: Vec<Clause>, number: Num) -> Option<Num> {
    clauses.into_iter().rev().try_fold(number, |inner, clause| match (clause, inner) {
        (_, fold::ZERO) => Some(fold::ZERO),
        (Clause::If(cond), inner) => Some(fold::number_if(cond, inner, fold::ZERO)),
        (Clause::Times(times), inner) => fold::arithmetic(Arithmetic::Multiply, times, inner),
        (Clause::Over(_, among), fold::ONE) => Some(fold::count_places(among)),
        (Clause::Over(local, among), inner) => Some(Num::TotalOver(Total::Sum, local, among.into(), inner.into())),
    })
}

/// The count of these items as one look-up, if they are the dice that show a face known only in play.
fn dice_showing(items: &[Item]) -> Option<Num> {
    let (mut wanted, mut table) = (None, Vec::new());
    for item in items {
        let [Clause::Times(Num::Showing(face)), Clause::If(Cond::Compare(Comparison::Equal, asked, Num::Const(same)))] =
            &item.clauses[..]
        else {
            return None;
        };
        let index = usize::from(*face);
        table.resize(table.len().max(index + 1), fold::ZERO);
        if *wanted.get_or_insert(asked) != asked || i32::from(*face) != *same || table[index] != fold::ZERO {
            return None;
        }
        table[index] = Num::Showing(*face);
    }
    Some(fold::pick_number(wanted?.clone(), table, 0))
}

impl Lowering<'_> {
    pub(super) fn count(&mut self, things: Value, span: Span, scope: Scope) -> Checked<Num> {
        match things {
            Value::Dice => Ok(Num::DiceCount),
            Value::Places(places) => Ok(fold::count_places(places)),
            Value::Suit(_) | Value::Rank(_) => self.cards_with(things, span, scope).map(fold::count_places),
            _ if self.is_places(&things) => {
                let parts = self.as_parts(things, span, scope)?;
                self.count_pieces(parts, false, span)
            }
            Value::Number(_) | Value::Truth(_) | Value::Word(_) => self.mismatch(Wanted::Things, &things, span),
            _ => {
                let counted = |item: Item| match item.value {
                    Value::Truth(holds) => summed(item.clauses, fold::one_if(holds)),
                    _ => summed(item.clauses, fold::ONE),
                };
                let items = self.items(things, span, scope)?;
                if let Some(showing) = dice_showing(&items) {
                    return Ok(showing);
                }
                let counts: Option<Vec<Num>> = items.into_iter().map(counted).collect();
                self.computed(counts.and_then(|counts| fold::total(Total::Sum, counts)), span)
            }
        }
    }

    pub(super) fn numbers(&mut self, things: Value, span: Span) -> Checked<Vec<(Num, Vec<Clause>)>> {
        if !matches!(things.class(), Class::Number | Class::Nothing) {
            return self.mismatch(Wanted::Numbers, &things, span);
        }
        self.leaves(things, span)?
            .into_iter()
            .map(|item| Ok((self.as_number(item.value, span)?, item.clauses)))
            .collect()
    }

    pub(super) fn fixed_numbers(&mut self, expr: &Expr, what: &str) -> Checked<Vec<i32>> {
        let things = self.value(expr, Scope::start())?;
        let fixed = |(number, clauses): (Num, Vec<Clause>)| fold::constant(&number).filter(|_| clauses.is_empty());
        let numbers: Option<Vec<i32>> = self.numbers(things, expr.span)?.into_iter().map(fixed).collect();
        numbers.map_or_else(|| self.not_fixed(expr.span, what), Ok)
    }

    pub(super) fn sum(&mut self, things: Value, span: Span) -> Checked<Num> {
        if things == Value::Dice {
            return Ok(Num::DiceSum);
        }
        let terms: Option<Vec<Num>> =
            self.numbers(things, span)?.into_iter().map(|(number, clauses)| summed(clauses, number)).collect();
        self.computed(terms.and_then(|terms| fold::total(Total::Sum, terms)), span)
    }

    pub(super) fn highest(&mut self, things: Value, span: Span) -> Checked<Num> {
        let numbers = self.numbers(things, span)?;
        let only_loops = matches!(&numbers[..], [(_, clauses)] if matches!(clauses[..], [Clause::Over(..)]));
        let lowest = numbers.iter().map(|(number, _)| self.bounds(number).0).fold(0, i32::min);
        let is_plain = only_loops || lowest == 0;
        // What is absent must lose to every number, and yet the highest of nothing is 0.
        let absent = Num::Const(lowest);
        let (mut terms, mut presences) = (Vec::new(), Vec::new());
        for (mut number, clauses) in numbers {
            presences.push(if is_plain { fold::YES } else { present(self.copy(&clauses)?, fold::YES) });
            for clause in clauses.into_iter().rev() {
                let (is_there, inner) = match clause {
                    Clause::If(cond) => (cond, number),
                    Clause::Times(times) => (fold::positive(times), number),
                    Clause::Over(local, among) => (
                        if is_plain { fold::YES } else { fold::any(self.copy(&among)?) },
                        Num::TotalOver(Total::Highest, local, among.into(), number.into()),
                    ),
                };
                number = fold::number_if(is_there, inner, absent.clone());
            }
            terms.push(number);
        }
        let highest = self.computed(fold::total(Total::Highest, terms), span)?;
        Ok(fold::number_if(fold::or(presences), highest, fold::ZERO))
    }

    /// The item with this number, from 1, among those that are there.
    pub(super) fn pick(&mut self, nth: Num, things: Value, span: Span, scope: Scope) -> Checked<Value> {
        let things = match things {
            Value::Places(cards) if self.is_cards(&cards) => {
                return Ok(Value::Places(Set::FromTop(cards.into(), nth.into())));
            }
            other => other,
        };
        let items = self.items(things, span, scope)?;
        if let [Item { value: Value::Places(Set::Local(local)), clauses }] = &items[..]
            && let [Clause::Over(_, among)] = &clauses[..]
        {
            let (among, rank) = (self.copy(among)?, self.rank_among(Set::Local(*local), among, span)?);
            return Ok(Value::Places(fold::filter(*local, among, fold::compare(Comparison::Equal, rank, nth))));
        }
        if items.iter().flat_map(|item| &item.clauses).any(|clause| matches!(clause, Clause::Over(..))) {
            let help = "pick one of the places first, and then ask about that";
            return self.refuse(
                Code::NotFixed,
                span,
                "`pick` cannot count through this list",
                "it is made from places that change",
                help,
            );
        }
        let index = if items.iter().all(|item| item.clauses.is_empty()) {
            fold::arithmetic(Arithmetic::Subtract, nth, fold::ONE)
        } else {
            self.index_of_nth(nth, &items, span)?
        };
        let index = self.computed(index, span)?;
        self.branch(Selector::Index(index), items.into_iter().map(|item| (item.value, span)).collect(), scope)
    }

    /// The index of the item at which so many have been there: the number of those that leave the count short.
    fn index_of_nth(&mut self, nth: Num, items: &[Item], span: Span) -> Checked<Option<Num>> {
        let (mut so_far, mut short) = (fold::ZERO, Vec::new());
        for item in items {
            let more = summed(self.copy(&item.clauses)?, fold::ONE);
            so_far = self.computed(more.and_then(|more| fold::total(Total::Sum, [so_far, more])), span)?;
            short.push(fold::one_if(fold::compare(Comparison::Less, self.copy(&so_far)?, self.copy(&nth)?)));
        }
        Ok(fold::total(Total::Sum, short).map(|index| fold::number_if(fold::positive(nth), index, fold::NOBODY)))
    }

    /// Which of the places this one is, from 1.
    fn rank_among(&mut self, place: Set, among: &Set, span: Span) -> Checked<Num> {
        let (indices, other) = (self.tables(span)?.indices.clone(), self.new_local());
        let is_before =
            fold::compare(Comparison::AtMost, fold::lookup(&indices, Set::Local(other)), fold::lookup(&indices, place));
        Ok(fold::count_places(fold::filter(other, self.copy(among)?, is_before)))
    }
}
