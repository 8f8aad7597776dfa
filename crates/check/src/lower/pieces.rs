//! Pieces: whose they are, of what kinds, and where.

use houserules_rules::{Code, Comparison, Cond, Holding, Num, Selection, Set, Span, Total, Which};
use houserules_syntax::ast::{Expr, ExprKind, Operator};

use super::expr::Sense;
use super::lists::{present, within};
use super::scope::Scope;
use super::value::{Class, Clause, Item, Part, Value};
use super::{Checked, Lowering, all};
use crate::fold;

/// Longer lists of parts are not searched for ones to merge, which would take quadratic time.
const WORTH_MERGING: usize = 32;

pub fn mask(count: usize) -> u32 {
    ((1_u64 << count) - 1) as u32
}

fn which(num: Num) -> Which {
    match num {
        Num::Const(index) => Which::Among(u32::try_from(index).map_or(0, |index| 1 << index)),
        other => Which::Is(other),
    }
}

/// Whether a player or a kind is one of these.
pub fn is_among(num: Num, which: &Which, count: usize) -> Cond {
    match which {
        Which::Is(other) => fold::compare(Comparison::Equal, num, other.clone()),
        Which::Among(bits) if *bits == mask(count) => fold::YES,
        Which::Among(bits) => {
            let table = (0..count).map(|index| Num::Const((bits >> index & 1) as i32)).collect();
            fold::positive(fold::pick_number(num, table, 0))
        }
    }
}

fn both(one: Which, other: Which, count: usize) -> (Which, Cond) {
    match (one, other) {
        (Which::Among(one), Which::Among(other)) => (Which::Among(one & other), fold::YES),
        (Which::Is(num), other) | (other, Which::Is(num)) => (Which::Is(num.clone()), is_among(num, &other, count)),
    }
}

impl Lowering<'_> {
    fn everyone(&self) -> Part {
        let (owners, kinds) = (mask(self.rules.players.len()), mask(self.rules.kinds.len()));
        Part { owners: Which::Among(owners), kinds: Which::Among(kinds), places: None, guard: fold::YES }
    }

    pub(super) fn parts(&mut self, expr: &Expr, scope: Scope) -> Checked<Vec<Part>> {
        let value = self.value(expr, scope)?;
        self.as_parts(value, expr.span, scope)
    }

    pub(super) fn selections(&mut self, expr: &Expr, scope: Scope) -> Checked<Vec<Selection>> {
        let parts = self.parts(expr, scope)?;
        Ok(parts.into_iter().map(|part| self.selection(part)).filter(|pieces| !fold::is_nobody(pieces)).collect())
    }

    /// Places stand for all the pieces on them.
    pub(super) fn as_parts(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Vec<Part>> {
        if value.is_nothing() {
            return Ok(Vec::new());
        }
        self.tables(span)?;
        self.refuse_cards_as_pieces(&value, span)?;
        match value {
            Value::Pieces(parts) => Ok(parts),
            Value::Player(player) => Ok(vec![Part { owners: which(player), ..self.everyone() }]),
            Value::Kind(kind) => Ok(vec![Part { kinds: which(kind), ..self.everyone() }]),
            Value::Group(items) | Value::List(items) if value.class().is_pieces() => {
                let mut parts = Vec::new();
                for item in items {
                    self.parts_of_item(item, span, scope)?.into_iter().for_each(|part| add_part(&mut parts, part));
                }
                Ok(parts)
            }
            other => Ok(vec![Part { places: Some(self.as_places(other, span, scope)?), ..self.everyone() }]),
        }
    }

    fn parts_of_item(&mut self, item: Item, span: Span, scope: Scope) -> Checked<Vec<Part>> {
        let parts = self.as_parts(item.value, span, scope)?;
        if item.clauses.iter().any(|clause| matches!(clause, Clause::Over(..))) {
            let places = within(item.clauses, self.places_of(parts));
            return Ok(vec![Part { places: Some(places), ..self.everyone() }]);
        }
        self.guarded(parts, &present(item.clauses, fold::YES))
    }

    pub(super) fn guarded(&mut self, parts: Vec<Part>, guard: &Cond) -> Checked<Vec<Part>> {
        parts.into_iter().map(|part| Ok(Part { guard: fold::and([self.copy(guard)?, part.guard]), ..part })).collect()
    }

    pub(super) fn selection(&self, part: Part) -> Selection {
        let places = fold::set_if(part.guard, part.places.unwrap_or_else(|| self.whole_board()), fold::nowhere());
        Selection { owners: part.owners, kinds: part.kinds, places }
    }

    pub(super) fn places_of(&self, parts: Vec<Part>) -> Set {
        fold::union(parts.into_iter().map(|mut part| {
            let guard = std::mem::replace(&mut part.guard, fold::YES);
            fold::set_if(guard, fold::pieces(self.selection(part)), fold::nowhere())
        }))
    }

    /// Words side by side: the pieces that are all of these things.
    pub(super) fn beside(&mut self, words: &[Expr], scope: Scope) -> Checked<Value> {
        // `of` binds more tightly, but `seeds of own king` can only mean one thing.
        if let [Expr { kind: ExprKind::Binary(Operator::Of, counter, first), .. }, rest @ ..] = words
            && self.is_per_place(counter, scope)
        {
            let span = rest.last().map_or(first.span, |last| first.span.to(last.span));
            let place = Expr { kind: ExprKind::Beside([&**first].into_iter().chain(rest).cloned().collect()), span };
            return self.of(counter, &place, scope, Sense::Value);
        }
        let values = all(words.iter().map(|word| self.value(word, scope)))?;
        if let Some(cards) = self.cards_beside(words, &values, scope)? {
            return Ok(Value::Places(cards));
        }
        let is_number = |(value, _): &(&Value, &Expr)| matches!(value, Value::Number(_) | Value::Truth(_));
        if let Some((value, word)) = values.iter().zip(words).find(is_number) {
            let message = format!("this is {}, and cannot stand beside other words here", value.described());
            let help = match values.last() {
                Some(Value::Places(cards)) if self.is_cards(cards) => {
                    "a number of cards is given only in `deal`, and stands alone there: `deal 7 from stock to hand`"
                }
                _ => "is `and`, `or`, `on` or a sign missing? A number of pieces is given only in `setup` and `put`",
            };
            return self.refuse(Code::WrongType, word.span, &message, value.described(), help);
        }
        if let Some(pair) = words
            .windows(2)
            .zip(values.windows(2))
            .find(|(_, pair)| pair[0].class() == pair[1].class() && !pair[0].is_nothing())
        {
            let help = "join them with `or`, or put them in a list like `[a, b]`";
            let span = pair.0[0].span.to(pair.0[1].span);
            return self.refuse(
                Code::WrongType,
                span,
                "two things of one sort stand side by side",
                "nothing joins these",
                help,
            );
        }
        let mut parts = vec![self.everyone()];
        for (value, word) in values.into_iter().zip(words) {
            let others = self.as_parts(value, word.span, scope)?;
            parts = self.meet(parts, others)?;
        }
        Ok(Value::Pieces(parts))
    }

    pub(super) fn meet(&mut self, these: Vec<Part>, those: Vec<Part>) -> Checked<Vec<Part>> {
        let mut parts = Vec::new();
        for (one, other) in these.iter().flat_map(|one| those.iter().map(move |other| (one, other))) {
            let (one, other) = (self.copy(one)?, self.copy(other)?);
            let is_open = |part: &Part| matches!(part.owners, Which::Is(_)) || matches!(part.kinds, Which::Is(_));
            self.spend(if is_open(&one) || is_open(&other) { self.rules.kinds.len() } else { 0 })?;
            let (owners, same_owner) = both(one.owners, other.owners, self.rules.players.len());
            let (kinds, same_kind) = both(one.kinds, other.kinds, self.rules.kinds.len());
            let places = match (one.places, other.places) {
                (Some(one), Some(other)) => Some(fold::intersection(&self.rules.board, one, other)),
                (one, other) => one.or(other),
            };
            add_part(
                &mut parts,
                Part { owners, kinds, places, guard: fold::and([one.guard, other.guard, same_owner, same_kind]) },
            );
        }
        Ok(parts)
    }

    pub(super) fn pieces_on(&mut self, parts: Vec<Part>, places: Set) -> Checked<Value> {
        Ok(Value::Pieces(self.meet(parts, vec![Part { places: Some(places), ..self.everyone() }])?))
    }

    pub(super) fn pieces_except(&mut self, parts: Vec<Part>, other: Value, span: Span, scope: Scope) -> Checked<Value> {
        let every = |count: usize, make: fn(Num) -> Value| {
            Value::Group((0..count as i32).map(|index| Item::plain(make(Num::Const(index)))).collect())
        };
        // On a shared place, some pieces may be left out while others stay.
        let all = match other.class() {
            Class::Player => every(self.rules.players.len(), Value::Player),
            Class::Kind => every(self.rules.kinds.len(), Value::Kind),
            _ => {
                let other = self.as_places(other, span, scope)?;
                let without = |part: Part| {
                    let (places, other) = (part.places.unwrap_or_else(|| self.whole_board()), self.copy(&other)?);
                    Ok(Part { places: Some(fold::except(&self.rules.board, places, other)), ..part })
                };
                return Ok(Value::Pieces(parts.into_iter().map(without).collect::<Checked<_>>()?));
            }
        };
        let rest = self.sieve(all, &other, false, span)?;
        let rest = self.as_parts(rest, span, scope)?;
        Ok(Value::Pieces(self.meet(parts, rest)?))
    }

    /// With `whole_columns`, pieces count wherever they stand in a column.
    pub(super) fn count_pieces(&mut self, mut parts: Vec<Part>, whole_columns: bool, span: Span) -> Checked<Num> {
        let apart = |one: &Which, other: &Which| matches!((one, other), (Which::Among(one), Which::Among(other)) if one & other == 0);
        let overlaps = |(index, one): (usize, &Part)| {
            parts[..index].iter().any(|other| !apart(&one.owners, &other.owners) && !apart(&one.kinds, &other.kinds))
        };
        if parts.len() > WORTH_MERGING || parts.iter().enumerate().any(overlaps) {
            let board = &self.rules.board;
            if board.holding == Holding::Single && board.areas.is_empty() {
                return Ok(fold::count_places(self.places_of(parts)));
            }
            parts = self.separated(&parts)?;
        }
        let count = if whole_columns { Num::CountAll } else { Num::CountPieces };
        let selections = parts.into_iter().map(|part| self.selection(part)).filter(|pieces| !fold::is_nobody(pieces));
        let total = fold::total(Total::Sum, selections.map(|pieces| count(pieces.into())));
        self.computed(total, span)
    }

    /// The same pieces as one part for each owner and kind, so that none is in two.
    fn separated(&mut self, parts: &Vec<Part>) -> Checked<Vec<Part>> {
        let (players, kinds) = (self.rules.players.len(), self.rules.kinds.len());
        let mut apart = Vec::new();
        for (owner, kind) in (0..players as i32).flat_map(|owner| (0..kinds as i32).map(move |kind| (owner, kind))) {
            let places = self.copy(parts)?.into_iter().map(|part| {
                let fits = [
                    is_among(Num::Const(owner), &part.owners, players),
                    is_among(Num::Const(kind), &part.kinds, kinds),
                ];
                fold::set_if(fold::and(fits), self.selection(part).places, fold::nowhere())
            });
            let (owners, kinds) = (Which::Among(1 << owner), Which::Among(1 << kind));
            add_part(&mut apart, Part { owners, kinds, places: Some(fold::union(places)), guard: fold::YES });
        }
        Ok(apart)
    }
}

pub fn add_part(parts: &mut Vec<Part>, part: Part) {
    let is_empty = part.guard == fold::NO || part.owners == Which::Among(0) || part.kinds == Which::Among(0);
    let merges = |earlier: &mut Part| {
        earlier.places == part.places
            && earlier.guard == part.guard
            && fold::absorb((&mut earlier.owners, &mut earlier.kinds), (&part.owners, &part.kinds))
    };
    if !is_empty && (parts.len() > WORTH_MERGING || !parts.iter_mut().any(merges)) {
        parts.push(part);
    }
}
