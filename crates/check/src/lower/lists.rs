//! Going through several things, and asking whether one is among them.

use houserules_rules::{Code, Comparison, Cond, Num, PlayerId, Set, Span, limits};
use houserules_syntax::ast::{Expr, Name};

use super::branches::Selector;
use super::report::Wanted;
use super::scope::{Bound, Scope};
use super::value::{Class, Clause, Item, Value, Way};
use super::{Checked, Lowering};
use crate::fold;

/// A loop over no more places than this is always written out.
pub const FEW_PLACES: usize = 8;

/// Whether the condition holds for an item that is there.
pub fn present(clauses: Vec<Clause>, holds: Cond) -> Cond {
    clauses.into_iter().rev().fold(holds, |inner, clause| match clause {
        Clause::If(cond) => fold::and([cond, inner]),
        Clause::Times(times) => fold::and([fold::positive(times), inner]),
        Clause::Over(local, among) => fold::any(fold::filter(local, among, inner)),
    })
}

/// The places of an item that is there.
pub fn within(clauses: Vec<Clause>, places: Set) -> Set {
    clauses.into_iter().rev().fold(places, |inner, clause| match clause {
        Clause::If(cond) => fold::set_if(cond, inner, fold::nowhere()),
        Clause::Times(times) => fold::set_if(fold::positive(times), inner, fold::nowhere()),
        Clause::Over(local, among) => fold::gather(local, among, inner),
    })
}

impl Lowering<'_> {
    /// The things one by one. Pieces and routes give their places.
    pub(super) fn items(&mut self, things: Value, span: Span, scope: Scope) -> Checked<Vec<Item>> {
        match things {
            _ if self.is_places(&things) => {
                let places = self.as_places(things, span, scope)?;
                self.items_of_places(places)
            }
            Value::Nothing => Ok(Vec::new()),
            Value::List(items) | Value::Group(items) => Ok(items),
            Value::Range(first, last) => self.range_items(first, last, span),
            Value::Dice => {
                let mut faces = self.rules.faces.clone();
                faces.dedup();
                self.spend(faces.len())?;
                let item = |face: u8| Item {
                    value: Value::number(face.into()),
                    clauses: vec![Clause::Times(Num::Showing(face))],
                };
                Ok(faces.into_iter().rev().map(item).collect())
            }
            Value::Way(Way::Route(stops)) => {
                let is_ring = stops.last().is_some_and(|last| stops[..stops.len() - 1].contains(last));
                self.spend(stops.len())?;
                Ok(stops[..stops.len() - usize::from(is_ring)]
                    .iter()
                    .map(|&stop| Item::plain(Value::place(stop)))
                    .collect())
            }
            Value::PerPlace(_) => self.mismatch(Wanted::Things, &things, span),
            one => Ok(vec![Item::plain(one)]),
        }
    }

    pub(super) fn is_places(&self, things: &Value) -> bool {
        matches!(things, Value::Places(_) | Value::Pieces(_) | Value::Suit(_) | Value::Rank(_))
            || self.stands_for_pieces(things)
    }

    fn items_of_places(&mut self, places: Set) -> Checked<Vec<Item>> {
        match fold::fixed(&places) {
            Some(fixed) => {
                self.spend(fixed.len())?;
                Ok(fixed.iter().map(|place| Item::plain(Value::place(place))).collect())
            }
            None => Ok(vec![self.each_place(places)]),
        }
    }

    pub(super) fn each_place(&mut self, places: Set) -> Item {
        let local = self.new_local();
        if self.is_cards(&places) {
            self.card_locals.insert(local);
        }
        Item { value: Value::Places(Set::Local(local)), clauses: vec![Clause::Over(local, places)] }
    }

    fn range_items(&mut self, first: Num, last: Num, span: Span) -> Checked<Vec<Item>> {
        if let (Num::Const(first), Num::Const(last)) = (&first, &last) {
            self.at_most(
                first.abs_diff(*last) as usize + 1,
                limits::RANGE,
                "numbers in this range to go through",
                span,
            )?;
            self.spend(first.abs_diff(*last) as usize)?;
            let step = if first <= last { 1 } else { -1 };
            return Ok((0..=(last - first).abs()).map(|nth| Item::plain(Value::number(first + step * nth))).collect());
        }
        let candidates = self.candidates(self.bounds(&first).0, self.bounds(&last).1, span)?;
        let range = Value::Range(first, last);
        let mut items = Vec::new();
        for number in candidates {
            let range = self.copy(&range)?;
            items.extend(Item::plain(Value::number(number)).only_if(self.member(
                Value::number(number),
                range,
                span,
            )?));
        }
        Ok(items)
    }

    /// Every number that something known only in play might be.
    pub(super) fn candidates(&mut self, low: i32, high: i32, span: Span) -> Checked<std::ops::RangeInclusive<i32>> {
        if i64::from(high) - i64::from(low) >= limits::RANGE as i64 {
            let help =
                "give its counters bounds, as in `counter steps: 0 in 0..20`, or write `n in 1..20 where n <= steps`";
            return self.refuse(
                Code::NotFixed,
                span,
                "there is no telling how far these numbers go",
                "this has no near limit",
                help,
            );
        }
        Ok(low..=high)
    }

    /// The items of lists inside lists too. Anything else stays whole.
    pub(super) fn leaves(&mut self, things: Value, span: Span) -> Checked<Vec<Item>> {
        let items = match things {
            Value::List(items) | Value::Group(items) => items,
            Value::Range(..) | Value::Dice | Value::Nothing => return self.items(things, span, Scope::start()),
            one => return Ok(vec![Item::plain(one)]),
        };
        self.spend(items.len())?;
        let mut leaves = Vec::new();
        for item in items {
            if !item.value.is_several() {
                leaves.push(item);
                continue;
            }
            for mut leaf in self.leaves(item.value, span)? {
                leaf.clauses.splice(..0, self.copy(&item.clauses)?);
                leaves.push(leaf);
            }
        }
        Ok(leaves)
    }

    /// `item for name in things where condition`
    pub(super) fn each_of(
        &mut self,
        item: &Expr,
        name: &Name,
        things: &Expr,
        condition: Option<&Expr>,
        scope: Scope,
    ) -> Checked<Value> {
        let source = self.value(things, scope)?;
        Ok(Value::List(self.go_through(source, things.span, name, condition, Some(item), scope)?))
    }

    /// One list of all that is in a list of lists.
    pub(super) fn joined(&mut self, lists: Value) -> Checked<Value> {
        let Value::List(lists) = lists else { return Ok(lists) };
        let mut all = Vec::new();
        for list in lists {
            let Value::List(items) = list.value else { continue };
            for mut item in items {
                item.clauses.splice(..0, self.copy(&list.clauses)?);
                all.push(item);
            }
        }
        Ok(Value::List(all))
    }

    /// `name in things where condition`
    pub(super) fn those(&mut self, name: &Name, things: &Expr, condition: &Expr, scope: Scope) -> Checked<Value> {
        let source = self.value(things, scope)?;
        let is_places = self.is_places(&source);
        let kept = Value::List(self.go_through(source, things.span, name, Some(condition), None, scope)?);
        Ok(if is_places { Value::Places(self.as_places(kept, things.span, scope)?) } else { kept })
    }

    fn go_through(
        &mut self,
        source: Value,
        span: Span,
        name: &Name,
        condition: Option<&Expr>,
        result: Option<&Expr>,
        scope: Scope,
    ) -> Checked<Vec<Item>> {
        let map = |this: &mut Self, item: Item| {
            let (cond, value) = scope.looping().with(&name.text, Bound::Value(&item.value), |scope| {
                let cond = this.optional_condition(condition, scope)?;
                let result = result.filter(|_| cond != fold::NO);
                Ok((cond, result.map(|result| this.value(result, scope)).transpose()?))
            })?;
            Ok(Item { value: value.unwrap_or(item.value), ..item }.only_if(cond))
        };
        let many =
            if let Value::Places(set) = &source { fold::fixed(set).filter(|all| all.len() > FEW_PLACES) } else { None };
        let mut results = Vec::new();
        for item in self.items(source, span, scope)? {
            let result = map(self, item)?;
            // Writing out a loop over many places pays only if it leaves a constant.
            if let Some(places) = many.filter(|_| result.as_ref().is_some_and(|result| !result.is_fixed())) {
                let each = self.each_place(Set::fixed(places));
                return Ok(map(self, each)?.into_iter().collect());
            }
            results.extend(result);
        }
        Ok(results)
    }

    /// `players where condition`, judged from the point of view of each; or other things, while the condition holds.
    pub(super) fn narrowed(&mut self, things: &Expr, condition: &Expr, scope: Scope) -> Checked<Value> {
        let source = self.value(things, scope)?;
        if source.class() != Class::Player {
            let holds = self.condition(condition, scope)?;
            return self.branch(
                Selector::If(holds),
                vec![(source, things.span), (Value::List(Vec::new()), things.span)],
                scope,
            );
        }
        let mut kept = Vec::new();
        for (player, is_named) in self.among_players(&source, things.span)? {
            let holds = fold::and([is_named, self.condition(condition, scope.seen_by(player))?]);
            kept.extend(Item::plain(Value::player(player)).only_if(holds));
        }
        Ok(Value::List(kept))
    }

    /// Each player who may be among these, with the condition that they are.
    pub(super) fn among_players(&mut self, players: &Value, span: Span) -> Checked<Vec<(PlayerId, Cond)>> {
        let mut among = Vec::new();
        for player in self.players() {
            let players = self.copy(players)?;
            among.push((player, self.member(Value::player(player), players, span)?));
        }
        among.retain(|(_, is_named)| *is_named != fold::NO);
        Ok(among)
    }

    pub(super) fn member(&mut self, one: Value, things: Value, span: Span) -> Checked<Cond> {
        match (one.plain(), things) {
            (Value::Number(number), Value::Range(first, last)) => {
                let is_downward = matches!((&first, &last), (Num::Const(first), Num::Const(last)) if first > last);
                let (low, high) = if is_downward { (last, first) } else { (first, last) };
                let is_above = fold::compare(Comparison::AtLeast, self.copy(&number)?, low);
                Ok(fold::and([is_above, fold::compare(Comparison::AtMost, number, high)]))
            }
            (Value::Number(face), Value::Dice) => {
                let faces = &self.rules.faces;
                let showing = |face| if faces.contains(&face) { Num::Showing(face) } else { fold::ZERO };
                let table: Vec<Num> = (0..=faces.last().copied().unwrap_or(0)).map(showing).collect();
                self.spend(table.len())?;
                Ok(fold::positive(fold::pick_number(face, table, 0)))
            }
            (one, things) => {
                let mut conds = Vec::new();
                for item in self.leaves(things, span)? {
                    let one = self.copy(&one)?;
                    conds.push(present(item.clauses, self.equal((one, span), (item.value, span), Scope::start())?));
                }
                Ok(fold::or(conds))
            }
        }
    }

    /// Those of the things that are among the others, or those that are not.
    pub(super) fn sieve(&mut self, things: Value, others: &Value, keep_members: bool, span: Span) -> Checked<Value> {
        let is_group = matches!(things, Value::Group(_) | Value::Player(_) | Value::Kind(_));
        let mut kept = Vec::new();
        for item in self.leaves(things, span)? {
            let (one, others) = (self.copy(&item.value)?, self.copy(others)?);
            let is_member = self.member(one, others, span)?;
            kept.extend(item.only_if(if keep_members { is_member } else { fold::not(is_member) }));
        }
        Ok(if is_group { Value::Group(kept) } else { Value::List(kept) })
    }
}
