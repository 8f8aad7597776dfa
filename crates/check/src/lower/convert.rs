//! Takes a value as what its place in a declaration calls for.

use houserules_rules::{Code, Comparison, Cond, Num, Places, Set, Span, Unit};

use super::lists::{present, within};
use super::report::Wanted;
use super::scope::Scope;
use super::value::{Class, Clause, Value, Way};
use super::{Checked, Lowering};
use crate::fold;

/// More candidates than this are never meant as one player or one kind.
const MOST_CANDIDATES: usize = 32;

impl Lowering<'_> {
    pub(super) fn as_number(&mut self, value: Value, span: Span) -> Checked<Num> {
        match value {
            Value::Number(num) | Value::Rank(num) => Ok(num),
            _ if value.is_nothing() => Ok(fold::ZERO),
            _ => self.mismatch(Wanted::Number, &value, span),
        }
    }

    pub(super) fn as_condition(&mut self, value: Value, span: Span) -> Checked<Cond> {
        match value {
            Value::Truth(cond) => Ok(cond),
            Value::Nothing => Ok(fold::NO),
            Value::Places(set) => Ok(fold::any(set)),
            Value::Suit(suit) => Ok(fold::positive(suit)),
            Value::Dice => Ok(fold::positive(Num::DiceCount)),
            Value::Range(Num::Const(_), Num::Const(_)) => Ok(fold::YES),
            Value::Range(low, high) => Ok(fold::compare(Comparison::AtMost, low, high)),
            Value::Player(player) if self.rules.kinds.is_empty() => Ok(fold::not(fold::equals(player, -1))),
            Value::Number(_) | Value::Rank(_) | Value::Word(_) | Value::Way(_) | Value::PerPlace(_) => {
                self.mismatch(Wanted::Condition, &value, span)
            }
            _ if self.stands_for_pieces(&value) || matches!(value.class(), Class::Kind | Class::Pieces) => {
                let parts = self.as_parts(value, span, Scope::start())?;
                Ok(fold::any(self.places_of(parts)))
            }
            _ => {
                let mut conds = Vec::new();
                for item in self.leaves(value, span)? {
                    let holds = match item.value.class() {
                        Class::Number | Class::Player | Class::Way | Class::Word => fold::YES,
                        _ => self.as_condition(item.value, span)?,
                    };
                    conds.push(present(item.clauses, holds));
                }
                Ok(fold::or(conds))
            }
        }
    }

    /// In a game without pieces, players stand only for themselves.
    pub(super) fn stands_for_pieces(&self, value: &Value) -> bool {
        matches!(value, Value::Player(_) | Value::Kind(_) | Value::Group(_) | Value::Pieces(_))
            && !self.rules.kinds.is_empty()
    }

    pub(super) fn as_places(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Set> {
        match value {
            Value::Places(set) => Ok(set),
            Value::Nothing => Ok(fold::nowhere()),
            Value::Way(Way::Route(stops)) => Ok(Set::fixed(stops.iter().copied().collect())),
            _ if value.class().is_pieces() => {
                let parts = self.as_parts(value, span, scope)?;
                Ok(self.places_of(parts))
            }
            Value::List(_) | Value::Group(_) | Value::Dice => {
                // For a list of pieces `items` would come back here.
                let items = match value {
                    Value::List(items) | Value::Group(items) => items,
                    dice => self.items(dice, span, scope)?,
                };
                let mut sets = Vec::new();
                for item in items {
                    let is_looping = scope.is_looping || !item.clauses.is_empty();
                    let set = self.as_places(item.value, span, Scope { is_looping, ..scope })?;
                    sets.push(within(item.clauses, set));
                }
                Ok(fold::union(sets))
            }
            Value::Number(_) | Value::Range(..) if self.tables(span)?.has_numbers => self.numbered(value, span, scope),
            Value::Suit(_) | Value::Rank(_) | Value::Number(_) | Value::Range(..) if !self.rules.cards.is_empty() => {
                self.cards_with(value, span, scope)
            }
            _ => self.mismatch(Wanted::Places, &value, span),
        }
    }

    fn numbered(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Set> {
        let numbers = self.tables(span)?.numbers.clone();
        let (first, last) = match value {
            Value::Number(Num::Const(only)) => (only, only),
            Value::Range(Num::Const(first), Num::Const(last)) => (first, last),
            Value::Number(number) => return Ok(Set::Numbered(number.into())),
            range => {
                let local = self.new_local();
                let is_in = self.member(Value::Number(fold::lookup(&numbers, Set::Local(local))), range, span)?;
                return Ok(fold::filter(local, self.whole_board(), is_in));
            }
        };
        self.spend(numbers.len() / 32)?;
        let (board, range) = (self.rules.board.on_board, first.min(last)..=first.max(last));
        let places: Places = board.iter().filter(|place| range.contains(&numbers[place.index()])).collect();
        let is_missing = |end: &i32| !places.iter().any(|place| numbers[place.index()] == *end);
        if let Some(missing) = [first, last].into_iter().find(is_missing).filter(|_| !scope.is_looping) {
            let all = || board.iter().map(|place| numbers[place.index()]);
            let help = format!("its places run from {} to {}", all().min().unwrap_or(0), all().max().unwrap_or(0));
            return self.refuse(
                Code::OffBoard,
                span,
                &format!("this board has no place {missing}"),
                "not on the board",
                &help,
            );
        }
        Ok(Set::fixed(places))
    }

    /// One player or one kind. Of several that may or may not be there, the first that is.
    pub(super) fn as_one(&mut self, class: Class, value: Value, span: Span) -> Checked<Num> {
        let wanted = if class == Class::Player { Wanted::Player } else { Wanted::Kind };
        let is_one = match &value {
            Value::List(items) | Value::Group(items) => {
                let clauses = || items.iter().flat_map(|item| &item.clauses);
                items.len() <= MOST_CANDIDATES
                    && items.iter().filter(|item| item.clauses.is_empty()).count() <= 1
                    && !clauses().any(|clause| matches!(clause, Clause::Over(..)))
            }
            _ => true,
        };
        match value {
            _ if value.is_nothing() => Ok(fold::NOBODY),
            _ if value.class() != class || !is_one => self.mismatch(wanted, &value, span),
            Value::Player(num) | Value::Kind(num) => Ok(num),
            Value::List(items) | Value::Group(items) => {
                items.into_iter().rev().try_fold(fold::NOBODY, |later, item| {
                    let one = self.as_one(class, item.value, span)?;
                    Ok(fold::number_if(present(item.clauses, fold::YES), one, later))
                })
            }
            _ => self.mismatch(wanted, &value, span),
        }
    }

    /// The number that a counter of this unit would hold.
    pub(super) fn as_unit(&mut self, unit: Unit, value: Value, span: Span) -> Checked<Num> {
        match unit {
            Unit::Number | Unit::Rank | Unit::Dice => self.as_number(value, span),
            Unit::Suit => self.as_suit(value, span),
            Unit::Switch => Ok(fold::one_if(self.as_condition(value, span)?)),
            Unit::Player => self.as_one(Class::Player, value, span),
            Unit::Kind => self.as_one(Class::Kind, value, span),
        }
    }

    pub(super) fn whole_board(&self) -> Set {
        Set::fixed(self.rules.board.on_board)
    }
}
