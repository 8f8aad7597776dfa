//! The built-in names that take values in brackets.

use houserules_rules::{Code, Cond, Num, Places, Set, Span, Total};
use houserules_syntax::ast::{Expr, ExprKind};

use super::lists::{present, within};
use super::scope::Scope;
use super::value::{Class, Value};
use super::ways::Along;
use super::{Checked, Lowering, Reported};
use crate::fold;
use crate::vocabulary::Function;

impl Lowering<'_> {
    /// The number of arguments is already checked.
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr], span: Span, scope: Scope) -> Checked<Value> {
        if function == Function::Reach {
            return self.call_reach(&arguments[0], scope);
        }
        let values = super::all(arguments.iter().map(|argument| Ok((self.value(argument, scope)?, argument.span))))?;
        self.apply(function, values, span, scope)
    }

    fn call_reach(&mut self, argument: &Expr, scope: Scope) -> Checked<Value> {
        let ExprKind::For { item, name, things, condition, .. } = &argument.kind else {
            let (message, help) = (
                "`reach` needs a step and a start",
                "write it like `reach(ahead(x, diagonal) on empty for x in from)`",
            );
            return self.refuse(Code::WrongArguments, argument.span, message, "`for … in …` is missing", help);
        };
        let start = self.places(things, scope)?;
        self.reach(item, name, start, condition.as_deref(), scope).map(Value::Places)
    }

    /// Kept apart from the recursion, whose frames must stay small.
    #[inline(never)]
    fn apply(&mut self, function: Function, arguments: Vec<(Value, Span)>, span: Span, scope: Scope) -> Checked<Value> {
        let mut arguments = arguments.into_iter();
        let (first, at) = arguments.next().ok_or(Reported)?;
        let (second, second_at) = arguments.next().unwrap_or((Value::Nothing, span));
        match function {
            Function::Count => self.count(first, at, scope).map(Value::Number),
            Function::Sum => self.sum(first, at).map(Value::Number),
            Function::Highest => self.highest(first, at).map(Value::Number),
            Function::Depth => {
                let parts = self.as_parts(first, at, scope)?;
                self.count_pieces(parts, true, at).map(Value::Number)
            }
            Function::Pick => {
                let nth = self.as_number(first, at)?;
                self.pick(nth, second, second_at, scope)
            }
            Function::Rank if self.is_about_cards(&first) => self.rank_of_cards(first, at, scope),
            Function::Owner if self.is_about_cards(&first) => self.holder(first, at, scope),
            Function::Kind | Function::Number if matches!(&first, Value::Places(cards) if self.is_cards(cards)) => {
                let help = "ask for its `rank(…)` or its `suit(…)`, or for the `ends(…)` of a tile";
                self.refuse(Code::WrongType, span, "a card has no kind and no number", "this is for pieces", help)
            }
            Function::Rank | Function::File => self.rank_or_file(function == Function::Rank, first, at, scope),
            Function::Number => self.number_of(first, at, scope).map(Value::Number),
            Function::Kind | Function::Owner => {
                let place = self.as_places(first, at, scope)?;
                let ask = if function == Function::Kind { Num::KindAt } else { Num::OwnerAt };
                let answer = if fold::is_none(&place) { fold::NOBODY } else { ask(place.into()) };
                Ok(if function == Function::Kind { Value::Kind(answer) } else { Value::Player(answer) })
            }
            Function::Offset => match (self.as_number(first, at)?, self.as_number(second, second_at)?) {
                (Num::Const(right), Num::Const(forward)) => self.offset(right, forward, span, scope),
                _ => self.not_fixed(span, "the length of an `offset`"),
            },
            Function::Ahead | Function::Ray => {
                let (start, ways) = (self.as_places(first, at, scope), self.as_ways(second, second_at, scope));
                let steps = arguments.next().map_or(Ok(fold::ONE), |(steps, at)| self.as_number(steps, at))?;
                let asked = if function == Function::Ray { Along::Ray } else { Along::Ahead(steps) };
                self.along(start?, ways?, &asked, span).map(Value::Places)
            }
            Function::Longest => {
                let (places, ways) = (self.as_places(first, at, scope), self.as_ways(second, second_at, scope));
                let (places, mut lengths) = (places?, Vec::new());
                for (ways, clauses) in self.bundled(ways?, span)? {
                    let length = Num::Longest(self.copy(&places)?.into(), ways);
                    lengths.push(fold::number_if(present(clauses, fold::YES), length, fold::ZERO));
                }
                self.computed(fold::total(Total::Highest, lengths), span).map(Value::Number)
            }
            Function::Attacked => {
                let places = self.as_places(first, at, scope)?;
                Ok(Value::Truth(if fold::is_none(&places) { fold::NO } else { Cond::Attacked(scope.me, places) }))
            }
            Function::Reach | Function::Flick => Err(Reported),
        }
    }

    fn number_of(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Num> {
        match value {
            Value::Number(number) | Value::Rank(number) | Value::Suit(number) => Ok(number),
            _ if value.class() == Class::Player => {
                let player = self.as_one(Class::Player, value, span)?;
                self.computed(fold::total(Total::Sum, [player, fold::ONE]), span)
            }
            _ => {
                let place = self.as_places(value, span, scope)?;
                Ok(fold::lookup(&self.tables(span)?.numbers, place))
            }
        }
    }

    /// Of numbers, their places; of a place, its number.
    fn rank_or_file(&mut self, is_rank: bool, value: Value, span: Span, scope: Scope) -> Checked<Value> {
        let word = if is_rank { "rank" } else { "file" };
        self.grid(
            span,
            &format!("only a grid has {word}s"),
            "on a track, `number(place)` says how far along a place is",
        )?;
        let view = &self.tables(span)?.views[scope.me.index()];
        let table = if is_rank { &view.ranks } else { &view.files }.clone();
        match value.class() {
            Class::Nothing => return Ok(value),
            Class::Number => {}
            _ => return Ok(Value::Number(fold::lookup(&table, self.as_places(value, span, scope)?))),
        }
        self.spend(table.len() / 16)?;
        let mut lines = vec![Places::NONE; table.iter().max().map_or(0, |&last| last as usize)];
        let seen = self.rules.board.on_board.iter().filter(|place| table[place.index()] > 0);
        seen.for_each(|place| lines[table[place.index()] as usize - 1].insert(place));
        let is_open_range = matches!(value, Value::Range(..)) && !value.is_fixed();
        let value = if is_open_range {
            self.sieve(Value::Range(fold::ONE, Num::Const(lines.len() as i32)), &value, true, span)?
        } else {
            value
        };
        let mut sets = Vec::new();
        for (number, clauses) in self.numbers(value, span)? {
            let set = match number {
                Num::Const(number) => match usize::try_from(number - 1).ok().and_then(|index| lines.get(index)) {
                    Some(&line) => Set::fixed(line),
                    None if scope.is_looping => fold::nowhere(),
                    None => {
                        let help = format!("its {word}s run from 1 to {}", lines.len());
                        return self.refuse(
                            Code::OffBoard,
                            span,
                            &format!("this board has no {word} {number}"),
                            "not on the board",
                            &help,
                        );
                    }
                },
                number => {
                    self.spend(lines.len())?;
                    fold::pick_set(number, [Places::NONE].iter().chain(&lines).copied().map(Set::fixed).collect())
                }
            };
            sets.push(within(clauses, set));
        }
        Ok(Value::Places(fold::union(sets)))
    }
}
