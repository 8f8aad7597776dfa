//! The pieces that a move moves, and the way that they go.

use super::lists::{present, within};
use super::pieces::{is_among, mask};
use super::scope::Scope;
use super::value::{Part, Value, Way};
use super::{Checked, Lowering, all};
use crate::fold;
use houserules_rules::{Code, Cond, DirectionId, Form, Leg, Num, Selection, Set, Span, Test, Ways, Which, limits};
use houserules_syntax::ast::{self, Expr, PassKind};

impl Lowering<'_> {
    pub(super) fn going(
        &mut self,
        pieces: &Expr,
        written: &[ast::Leg],
        to: &Expr,
        scope: Scope,
    ) -> Checked<(Form, Cond)> {
        let movers = self.movers(pieces, scope);
        let legs = all(written
            .iter()
            .enumerate()
            .map(|(index, leg)| self.leg(leg, index == 0, index + 1 == written.len(), scope)));
        let landings = self.path_places(to, scope);
        let mut takes = written.iter().flat_map(|leg| &leg.passes).filter(|pass| pass.kind == PassKind::Take);
        if let Some(second) = takes.nth(1) {
            let help = "let the turn go on while there are captures, or `remove` the other piece in the move's block";
            return self.refuse(Code::Misplaced, second.span, "a move has one `take` at most", "the second", help);
        }
        let ((pieces, is_mover), (legs, conds)): (_, (Vec<Leg>, Vec<Cond>)) = (movers?, legs?.into_iter().unzip());
        self.at_most(
            legs.iter().map(|leg| leg.tests.len()).sum(),
            limits::PATH,
            "parts in the path of this move",
            self.current,
        )?;
        Ok((Form::Go { pieces, legs, landings: landings? }, fold::and(conds.into_iter().chain([is_mover]))))
    }

    /// The player's own among these pieces. What one selection cannot say is left to a condition.
    fn movers(&mut self, expr: &Expr, scope: Scope) -> Checked<(Selection, Cond)> {
        let named = self.parts(expr, scope)?;
        let (count, was_named) = (self.rules.kinds.len(), !named.is_empty());
        let own = self.as_parts(Value::player(scope.me), expr.span, scope)?;
        let mut parts = self.meet(named, own)?;
        if parts.is_empty() && was_named && self.is_never_own(expr, scope)? {
            let help =
                "to move other pieces, choose a place and send them in the block: `choose x in enemy { x goes to … }`";
            return self.refuse(
                Code::Misplaced,
                expr.span,
                "a player moves only their own pieces",
                "these are never the player's",
                help,
            );
        }
        let owners = Which::Among(1 << scope.me.0);
        if parts.len() == 1 {
            return Ok((self.selection(parts.remove(0)), fold::YES));
        }
        let (mut kinds, mut places, mut conds) = (0, Vec::new(), Vec::new());
        for part in parts {
            kinds |= if let Which::Among(kinds) = part.kinds { kinds } else { mask(count) };
            let is_kind = is_among(Num::Piece, &part.kinds, count);
            let is_mine = is_among(Num::Const(scope.me.0.into()), &part.owners, self.rules.players.len());
            let on = self.selection(Part { guard: fold::and([is_mine, part.guard]), ..part }).places;
            places.push(self.copy(&on)?);
            conds.push(fold::and([is_kind, fold::any(fold::intersection(&self.rules.board, Set::From, on))]));
        }
        Ok((Selection { owners, kinds: Which::Among(kinds), places: fold::union(places) }, fold::or(conds)))
    }

    fn is_never_own(&mut self, expr: &Expr, scope: Scope) -> Checked<bool> {
        for player in self.players() {
            let is_own = |part: &Part| !matches!(part.owners, Which::Among(owners) if owners >> player.0 & 1 == 0);
            if self.parts(expr, scope.seen_by(player))?.iter().any(is_own) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The condition says what a leg cannot: directions that are not always open, and a choice of distances.
    fn leg(&mut self, written: &ast::Leg, is_first: bool, is_last: bool, scope: Scope) -> Checked<(Leg, Cond)> {
        let ways = self.leg_ways(&written.directions, is_last, scope);
        let by = written.by.as_ref().map(|by| Ok((self.value(by, scope)?, by.span))).transpose();
        let tests = all(written.passes.iter().map(|pass| {
            let test = match pass.kind {
                PassKind::Over => Test::Over,
                PassKind::Via => Test::Via,
                PassKind::Take => Test::Take,
            };
            self.path_places(&pass.places, scope).map(test)
        }));
        let ((ways, is_open), by, mut tests) = (ways?, by?, tests?);
        let odd = written.passes.iter().enumerate().find(|(index, pass)| *index > 0 || pass.kind != PassKind::Over);
        if let Some((_, pass)) = odd.filter(|_| by.is_some()) {
            let help = "write the steps out with `via` and `take`, and leave out `by`";
            return self.refuse(
                Code::Misplaced,
                pass.span,
                "`by` goes with one `over` and nothing else",
                "this cannot follow `by`",
                help,
            );
        }
        let mut distance = match by {
            Some((distances, span)) if is_first && is_last && distances.is_several() => {
                let board = &self.rules.board;
                tests.resize(1, Test::Over(Set::fixed(board.on_board | board.areas)));
                let is_in_reach = self.is_so_far(distances, span)?;
                return Ok((Leg { ways, distance: None, tests }, fold::and([is_open, is_in_reach])));
            }
            one => one.map(|(distance, span)| self.as_number(distance, span)).transpose()?,
        };
        if !is_last && (distance.is_some() || tests.is_empty()) {
            let span = written.by.as_ref().unwrap_or(&written.directions).span;
            let Num::Const(steps @ 1..) = distance.take().unwrap_or(fold::ONE) else {
                return self.not_fixed(span, "how far a piece goes before it turns");
            };
            self.at_most(steps as usize, limits::PATH, "parts in the path of this move", span)?;
            let passed = if let Some(Test::Over(passed)) = tests.pop() { passed } else { self.whole_board() };
            tests = (0..steps).map(|_| self.copy(&passed).map(Test::Via)).collect::<Checked<_>>()?;
        }
        if let (false, Some(Test::Over(_)), Some(pass)) = (is_last, tests.last(), written.passes.last()) {
            let help = "add the place where it turns, as in `over empty via empty goes …`";
            return self.refuse(
                Code::Misplaced,
                pass.span,
                "this does not say where the piece turns",
                "this may be no place at all",
                help,
            );
        }
        Ok((Leg { ways, distance, tests }, is_open))
    }

    /// Whether the move goes straight for one of these distances.
    fn is_so_far(&mut self, distances: Value, span: Span) -> Checked<Cond> {
        let reached = self
            .numbers(distances, span)?
            .into_iter()
            .map(|(steps, clauses)| within(clauses, Set::Ahead(Set::From.into(), Ways::Current, steps.into())));
        Ok(fold::any(fold::intersection(&self.rules.board, Set::To, fold::union(reached))))
    }

    fn leg_ways(&mut self, expr: &Expr, is_last: bool, scope: Scope) -> Checked<(Vec<DirectionId>, Cond)> {
        let ways = self.ways(expr, scope)?;
        let is_plain = ways.iter().all(|(_, clauses)| clauses.is_empty());
        if ways.iter().any(|(way, _)| matches!(way, Way::Current | Way::Opposite)) || !is_plain && !is_last {
            return self.not_fixed(expr.span, "the directions of this part of a move");
        }
        if is_plain {
            return Ok((self.directions(ways.into_iter().map(|(way, _)| way).collect(), expr.span)?, fold::YES));
        }
        let (mut ids, mut conds) = (Vec::new(), Vec::new());
        for (way, clauses) in ways {
            ids.extend(self.directions(vec![way.clone()], expr.span)?);
            conds.push(present(clauses, self.same_way(way, Way::Current)?));
        }
        ids.sort_unstable();
        ids.dedup();
        Ok((ids, fold::or(conds)))
    }
}
