//! `hide` rules and `show` steps.

use houserules_rules::{
    Code, Cond, Counter, EntryId, Hidden, PlayerId, Scope as Kept, Set, Show, Slot, Stmt, Subject, Unit,
};
use houserules_syntax::ast::{self, Aspect, Expr, ExprKind, Operator};

use super::report::Wanted;
use super::scope::Scope;
use super::value::{Class, Value};
use super::{Checked, Lowering, Meaning, all};
use crate::book::Target;
use crate::fold;

/// Each with the condition under which it is meant.
type Subjects = Vec<(Subject, Cond)>;

impl Lowering<'_> {
    pub(super) fn hide(&mut self, written: &[ast::Subject], entry: EntryId, scope: Scope) -> Checked<Vec<Hidden>> {
        let subjects = all(written.iter().map(|subject| self.subjects(subject, false, scope)))?.concat();
        Ok(subjects.into_iter().map(|(subject, condition)| Hidden { entry, subject, condition }).collect())
    }

    #[inline(never)]
    pub(super) fn show(&mut self, written: &[ast::Subject], to: Option<&Expr>, scope: Scope) -> Checked<Vec<Stmt>> {
        let subjects = all(written.iter().map(|subject| self.subjects(subject, true, scope)));
        let to = to.map(|to| self.audience(to, scope)).transpose()?;
        let by = (!scope.is_for_all).then_some(scope.me);
        let step = |(subject, condition)| {
            fold::when(condition, vec![Stmt::Show(Show { by, subject, to: to.clone() }.into())], Vec::new())
        };
        Ok(subjects?.concat().into_iter().flat_map(step).collect())
    }

    fn audience(&mut self, written: &Expr, scope: Scope) -> Checked<Vec<(PlayerId, Cond)>> {
        let players = self.value(written, scope)?;
        if !matches!(players.class(), Class::Player | Class::Nothing) {
            return self.mismatch(Wanted::Player, &players, written.span);
        }
        self.among_players(&players, written.span)
    }

    fn meaning_of(&self, name: &Expr, scope: Scope) -> Option<&Meaning> {
        let ExprKind::Name(name) = &name.kind else { return None };
        match self.book.find(&name.text, name.span.file, false).filter(|_| scope.find(&name.text).is_none())? {
            Target::Declared(index) => Some(&self.meanings[index]),
            _ => None,
        }
    }

    pub(super) fn named_counter(&self, name: &Expr, scope: Scope) -> Option<&Counter> {
        if let Meaning::Counter(index) = self.meaning_of(name, scope)? { self.rules.counters.get(*index) } else { None }
    }

    fn subjects(&mut self, written: &ast::Subject, is_shown: bool, scope: Scope) -> Checked<Subjects> {
        let (aspect, things) = (written.aspect.as_ref().map(|(aspect, _)| *aspect), &written.things);
        if let ExprKind::Text(words) = &things.kind
            && is_shown
        {
            return Ok(vec![(
                Subject::Words(words.split_whitespace().collect::<Vec<_>>().join(" ").into()),
                fold::YES,
            )]);
        }
        let (named, condition) = match &things.kind {
            ExprKind::Where { name: None, things, condition } => (&**things, Some(&**condition)),
            _ => (things, None),
        };
        let (name, whose) = match &named.kind {
            ExprKind::Binary(Operator::Of, name, whose) => (&**name, Some(&**whose)),
            _ => (named, None),
        };
        if let Some(subjects) = self.memory_or_move(aspect, name, whose, is_shown, scope)? {
            let holds = self.optional_condition(condition, scope)?;
            return subjects.into_iter().map(|(it, also)| Ok((it, fold::and([self.copy(&holds)?, also])))).collect();
        }
        match &written.aspect {
            None | Some((Aspect::Kind, _)) => self.pieces_or_cards(things, aspect.is_some(), scope),
            // A piece or a player may be called `mark`.
            Some((_, word)) if self.book.find(&word.text, word.span.file, false).is_some() => {
                self.pieces_or_cards(&things.clone().after(word.clone()), false, scope)
            }
            Some((_, word)) => {
                self.value(name, scope)?;
                let message = format!("this is not the name of a {}", word.text);
                let help = format!("write `{0} name`, or `{0} name of rivals` for other players'", word.text);
                self.refuse(Code::WrongType, name.span, &message, "a name is needed here", &help)
            }
        }
    }

    fn pieces_or_cards(&mut self, things: &Expr, only_kinds: bool, scope: Scope) -> Checked<Subjects> {
        if matches!(things.kind, ExprKind::Binary(Operator::And, ..)) {
            let help = "put commas between them, as in `hide stock, hand of rivals`";
            return self.refuse(Code::WrongType, things.span, "`and` joins only conditions", "a condition", help);
        }
        let value = self.value(things, scope)?;
        if self.is_about_cards(&value) && value.class() != Class::Number {
            let cards = self.as_cards(value, things.span, scope)?;
            return Ok(Vec::from_iter((!fold::is_none(&cards)).then_some((Subject::Cards(cards), fold::YES))));
        }
        let parts = self.as_parts(value, things.span, scope)?;
        let pieces = parts.into_iter().map(|part| self.selection(part)).filter(|pieces| !fold::is_nobody(pieces));
        Ok(pieces.map(if only_kinds { Subject::Kinds } else { Subject::Pieces }).map(|it| (it, fold::YES)).collect())
    }

    /// Whether the first release would have taken this counter for some pieces, as it still is without the word `counter`.
    fn names_pieces(&self, counter: &Counter) -> bool {
        let has_numbers = matches!(&self.tables, Some(Ok(tables)) if tables.has_numbers);
        !self.rules.kinds.is_empty()
            && (matches!(counter.unit, Unit::Player | Unit::Kind) || counter.unit == Unit::Number && has_numbers)
    }

    /// `None` if this is no counter, mark, move or `dice`.
    fn memory_or_move(
        &mut self,
        aspect: Option<Aspect>,
        name: &Expr,
        whose: Option<&Expr>,
        is_shown: bool,
        scope: Scope,
    ) -> Checked<Option<Subjects>> {
        let is_dice = matches!(&name.kind, ExprKind::Name(name) if name.text == "dice") && aspect.is_none();
        let of: Box<dyn Fn(PlayerId) -> Subject> = match (aspect, self.meaning_of(name, scope).cloned()) {
            _ if is_dice => {
                let known = self.rules.course.thrower;
                self.rules.course.thrower =
                    Some(known.map_or_else(|| self.hidden_counter("thrower", Kept::Game, true), Ok)?);
                Box::new(Subject::Dice)
            }
            (Some(Aspect::Counter | Aspect::Mark | Aspect::Move), Some(Meaning::Off)) => return Ok(Some(Vec::new())),
            (None | Some(Aspect::Move), Some(Meaning::Value(Value::Truth(Cond::IsMove(rule))))) => {
                Box::new(move |player| Subject::Move(player, rule))
            }
            (Some(Aspect::Mark), Some(Meaning::Mark(index))) => {
                let (first, is_each) =
                    (self.rules.marks[index].first_slot, self.rules.marks[index].scope == Kept::Player);
                if self.rules.cards.pile_of(first).is_some() {
                    return Ok(None);
                }
                Box::new(move |player| Subject::Mark(Slot(first.0 + u16::from(is_each) * u16::from(player.0))))
            }
            (None | Some(Aspect::Counter), Some(Meaning::Counter(index))) => {
                let counter = self.rules.counters[index].clone();
                if aspect.is_none() && !is_shown && self.names_pieces(&counter) {
                    return Ok(None);
                } else if counter.scope == Kept::Place {
                    let places = whose.map(|places| self.places(places, scope)).transpose()?;
                    let places = places.unwrap_or(Set::fixed(self.rules.board.everywhere()));
                    return Ok(Some(vec![(Subject::PlaceCounter(counter.first_slot, places), fold::YES)]));
                }
                let is_each = counter.scope == Kept::Player;
                Box::new(move |player| Subject::Counter(counter.slot(if is_each { player.index() } else { 0 })))
            }
            _ => return Ok(None),
        };
        let players = match whose {
            Some(whose) => self.audience(whose, scope)?,
            None if is_dice || !is_shown && matches!(of(scope.me), Subject::Move(..)) => {
                self.players().map(|player| (player, fold::YES)).collect()
            }
            None => {
                // For its checks alone: whose it is must be known, and it must still be remembered.
                self.value(name, scope)?;
                vec![(scope.me, fold::YES)]
            }
        };
        Ok(Some(players.into_iter().map(|(player, is_named)| (of(player), is_named)).collect()))
    }
}
