//! New pieces: those at the start, and how any are described.

use std::collections::HashMap;

use houserules_rules::{Code, Diagnostic, Holding, KindId, Num, PlaceId, PlayerId, Span, Which, limits};
use houserules_syntax::ast::{BodyKind, Expr, ExprKind, ItemKind, Placement};

use super::lists::within;
use super::report::Wanted;
use super::scope::{Moment, Scope};
use super::value::{Class, Item, Part, Value};
use super::{Checked, Lowering, Reported};
use crate::fold;
use crate::wording::counted;

/// What words like `2 white man` say. Each part may be left out.
#[derive(Default)]
pub struct Description {
    pub amount: Option<Num>,
    pub owner: Option<Num>,
    pub kinds: Option<Value>,
    /// One of the words is switched off, so there are no such pieces.
    pub is_nothing: bool,
}

/// For each place, the setup that last put something there, and how many pieces it holds of each owner and kind.
pub type Placed = HashMap<PlaceId, (Span, HashMap<(PlayerId, KindId), usize>)>;

impl Lowering<'_> {
    pub(super) fn description(&mut self, expr: &Expr, scope: Scope) -> Checked<Description> {
        let words = if let ExprKind::Beside(words) = &expr.kind { words } else { std::slice::from_ref(expr) };
        let mut described = Description::default();
        for word in words {
            let single = |which: &Which| match which {
                Which::Is(num) => Some(num.clone()),
                Which::Among(bits) => (bits.count_ones() == 1).then(|| Num::Const(bits.trailing_zeros() as i32)),
            };
            let value = match &word.kind {
                ExprKind::List(items) if scope.moment == Moment::Start => self.kinds_listed(items, scope)?,
                _ => self.value(word, scope)?,
            };
            match (value.class(), value) {
                (Class::Nothing, _) => described.is_nothing = true,
                (_, Value::Number(amount)) if described.amount.is_none() => described.amount = Some(amount),
                (Class::Player, owner) if described.owner.is_none() => {
                    described.owner = Some(self.as_one(Class::Player, owner, word.span)?)
                }
                (Class::Kind, kinds) if described.kinds.is_none() => described.kinds = Some(kinds),
                (_, Value::Pieces(parts))
                    if let [Part { owners, kinds, places: None, guard: fold::YES }] = &parts[..]
                        && let (Some(owner), Some(kind)) = (single(owners), single(kinds)) =>
                {
                    (described.owner, described.kinds) = (Some(owner), Some(Value::Kind(kind)));
                }
                (_, other) => return self.mismatch(Wanted::Kind, &other, word.span),
            }
        }
        Ok(described)
    }

    /// In the list of a setup, `2 rook` stands for `rook, rook`.
    fn kinds_listed(&mut self, items: &[Expr], scope: Scope) -> Checked<Value> {
        let mut repeated = |item: &Expr| match &item.kind {
            ExprKind::Beside(words) if let [Expr { kind: ExprKind::Number(times), .. }, kind] = &words[..] => {
                self.at_most(*times as usize, limits::PLACES, "pieces in this list", item.span)?;
                (0..*times).map(|_| self.value(kind, scope).map(Item::plain)).collect()
            }
            _ => Ok(vec![Item::plain(self.value(item, scope)?)]),
        };
        Ok(Value::List(super::all(items.iter().map(&mut repeated))?.into_iter().flatten().collect()))
    }

    /// The kinds that a description of new pieces must have.
    pub(super) fn kinds_of(&mut self, kinds: Option<Value>, span: Span) -> Checked<Value> {
        kinds.map_or_else(
            || {
                self.refuse(
                    Code::Missing,
                    span,
                    "this does not say what kind of piece",
                    "the kind is missing",
                    "name a `piece` here",
                )
            },
            Ok,
        )
    }

    pub(super) fn setup(&mut self) {
        let mut placed = Placed::new();
        let mut shuffles = Vec::new();
        self.each(ItemKind::Setup, |this, index, declared| {
            let placements = match declared.body.ok_or(Reported)?.placements() {
                Ok(placements) => placements,
                Err(span) => {
                    let help = "write it like `pawn on rank 2` or `9 man in hand`";
                    return this.refuse(
                        Code::WrongType,
                        span,
                        "a setup must say which pieces stand where",
                        "`on` is missing",
                        help,
                    );
                }
            };
            if let Some(BodyKind::Shuffle { condition, .. }) = declared.body.map(|body| &body.kind) {
                shuffles.extend(placements.into_iter().map(|placement| (index, placement, condition.as_ref())));
                return Ok(());
            }
            let results = placements
                .iter()
                .map(|placement| this.players().try_for_each(|me| this.place(placement, me, &mut placed)));
            super::all(results).map(drop)
        });
        for (index, placement, condition) in shuffles {
            self.begin(index);
            // Its mistake is reported, and the other setups do not depend on it.
            let _ = self.shuffle(index, &placement, condition, &mut placed);
        }
        self.renew_memory();
    }

    /// Whose pieces a placement gives from one player's point of view, how many, and their kinds.
    pub(super) fn supply(&mut self, placement: &Placement, scope: Scope) -> Checked<Option<(PlayerId, usize, Value)>> {
        let me = scope.me;
        let described = self.description(&placement.pieces, scope)?;
        let fixed = (described.owner.unwrap_or(Num::Const(me.0.into())), described.amount.unwrap_or(fold::ONE));
        let (Num::Const(owner), Num::Const(amount)) = fixed else {
            return self.not_fixed(placement.pieces.span, "a setup");
        };
        if described.is_nothing || owner < 0 {
            return Ok(None);
        }
        // A player who is named sets up only once, and from their own point of view.
        let owner = PlayerId::new(owner as usize);
        if owner != me
            && self.description(&placement.pieces, scope.seen_by(owner))?.owner == Some(Num::Const(owner.0.into()))
        {
            return Ok(None);
        }
        if amount < 0 {
            return self.refuse(
                Code::BadArithmetic,
                placement.pieces.span,
                "a setup cannot have fewer than no pieces",
                "below 0",
                "check the number",
            );
        }
        Ok(Some((owner, amount as usize, self.kinds_of(described.kinds, placement.pieces.span)?)))
    }

    fn place(&mut self, placement: &Placement, me: PlayerId, placed: &mut Placed) -> Checked {
        let (scope, span) = (Scope::new(me, Moment::Start), placement.pieces.span.to(placement.places.span));
        let Some((owner, amount, kinds)) = self.supply(placement, scope)? else { return Ok(()) };
        let places = self.places_in_order(&placement.places, scope)?;
        let kinds = match kinds {
            Value::List(items) if items.len() != places.len() || items.iter().any(|item| !item.clauses.is_empty()) => {
                let message =
                    format!("this deals {} onto {}", counted(items.len(), "piece"), counted(places.len(), "place"));
                let help = "list one kind for each place, with `none` for a gap, or name fewer places, as in `rank 1 on file 1..4`";
                return self.refuse(Code::OffBoard, span, &message, "the numbers differ", help);
            }
            Value::List(items) => items.into_iter().map(|item| item.value).collect(),
            one => vec![one; places.len()],
        };
        for (place, kind) in places.into_iter().zip(kinds) {
            match self.as_one(Class::Kind, kind, placement.pieces.span)? {
                fold::NOBODY => {}
                Num::Const(kind) => self.put_down((place, owner, KindId::new(kind as usize)), amount, span, placed)?,
                _ => return self.not_fixed(placement.pieces.span, "a setup"),
            }
        }
        Ok(())
    }

    /// As they are listed, or else rank by rank from the player's left.
    pub(super) fn places_in_order(&mut self, expr: &Expr, scope: Scope) -> Checked<Vec<PlaceId>> {
        let value = self.value(expr, scope)?;
        let is_off = value.is_nothing();
        let mut places = Vec::new();
        for item in self.leaves(value, expr.span)? {
            let set = within(item.clauses, self.as_places(item.value, expr.span, scope)?);
            let Some(set) = fold::fixed(&set) else { return self.not_fixed(expr.span, "where the pieces start") };
            let view = &self.tables(expr.span)?.views[scope.me.index()];
            let mut more: Vec<PlaceId> = set.iter().collect();
            more.sort_by_key(|place| (view.ranks[place.index()], view.files[place.index()]));
            self.spend(more.len())?;
            places.extend(more);
        }
        if places.is_empty() && !is_off {
            return self.refuse(
                Code::OffBoard,
                expr.span,
                "there is no such place on this board",
                "these have no place in common",
                "name at least one place",
            );
        }
        Ok(places)
    }

    fn put_down(
        &mut self,
        piece: (PlaceId, PlayerId, KindId),
        amount: usize,
        span: Span,
        placed: &mut Placed,
    ) -> Checked {
        let (place, owner, kind) = piece;
        let (earlier, pieces) = placed.entry(place).or_insert_with(|| (span, HashMap::new()));
        let earlier = std::mem::replace(earlier, span);
        let alike = *pieces.entry((owner, kind)).and_modify(|count| *count += amount).or_insert(amount);
        let (board, total) = (&self.rules.board, pieces.values().sum::<usize>());
        match if board.areas.contains(place) { Holding::Shared } else { board.holding } {
            Holding::Shared => self.at_most(alike, limits::PILE, "alike pieces on one place", span)?,
            Holding::Stacked => self.at_most(total, limits::COLUMN, "pieces in a column", span)?,
            Holding::Single if total > 1 => {
                let message = format!("more than one piece starts on `{}`", board.name(place));
                let help = match (earlier == span, amount) {
                    (_, 2..) => {
                        "a number of pieces goes on each of the places; leave it out, or declare the board `shared`"
                    }
                    (true, _) => {
                        "a setup is made for every player: name one, as in `white man on …`, or use each player's own ranks"
                    }
                    (false, _) => "move one of them, or leave the place out with `except`",
                };
                let mistake =
                    Diagnostic::new(Code::OverlappingSetup, span, message, help).labelled("this puts one there too");
                return self.fail(if earlier == span {
                    mistake
                } else {
                    mistake.also(earlier, "this puts a piece there")
                });
            }
            Holding::Single => {}
        }
        self.spend(amount)?;
        self.rules.setup.extend(std::iter::repeat_n(piece, amount));
        Ok(())
    }
}
