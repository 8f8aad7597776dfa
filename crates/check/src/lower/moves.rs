//! `move` declarations, and the offers of moves that steps make.

use std::collections::BTreeMap;

use houserules_rules::{
    Choice, ChoiceName, Code, Cond, Form, KindId, MoveId, MoveName, MoveRule, Node, Num, Offer, PlayerId, Set, Slot,
    Span, Stmt, Unit, limits,
};
use houserules_syntax::ast::{self, Action, BodyKind, Expr, ItemKind, MoveFilter};

use super::cards::card_unit;
use super::lists::present;
use super::scope::{Bound, Moment, Scope};
use super::value::{Class, Value};
use super::{Checked, Lowering, Meaning, Reported};
use crate::book::{Declared, Target};
use crate::fold;

/// What a move's choices have settled so far.
#[derive(Default)]
struct Chosen {
    choices: Vec<Choice>,
    names: Vec<ChoiceName>,
    /// The names as the players before have left them.
    earlier: Vec<ChoiceName>,
    place: Option<Set>,
    /// What the place is called.
    place_name: Option<String>,
}

/// `None` for a move that is replaced by a bare block.
fn written_move<'a>(declared: &Declared<'a>) -> Option<&'a ast::Move> {
    if let Some(BodyKind::Move(written)) = declared.body.map(|body| &body.kind) { Some(written) } else { None }
}

impl<'a> Lowering<'a> {
    pub(super) fn name_moves(&mut self) {
        self.each(ItemKind::Move, |this, index, declared| {
            let id = this.rules.moves.len();
            if id == limits::MOVE_RULES {
                return this.past_limit("kinds of move", limits::MOVE_RULES);
            }
            let (name, mut spelling) =
                (declared.name.text.clone(), declared.written.map(|written| written.text.clone()));
            if this.is_spoken(written_move(declared)) {
                this.spoken_moves.push(MoveId::new(id));
                let choices = written_move(declared).into_iter().flat_map(|written| &written.choices);
                let answers: Vec<_> = choices.map(|choice| format!("{{{}}}", choice.name.text)).collect();
                spelling.get_or_insert(if answers.is_empty() { name.replace('_', " ") } else { answers.join(" ") });
            }
            this.rules.moves.push(MoveName { entry: this.entries[index], name, spelling, choices: Vec::new() });
            this.meanings[index] = Meaning::Value(Value::Truth(Cond::IsMove(MoveId::new(id))));
            if !this.book.called.contains(&index) {
                this.usual_moves.push(MoveId::new(id));
            }
            Ok(())
        });
    }

    fn move_id(&self, index: usize) -> Checked<Option<MoveId>> {
        match self.meanings[index] {
            Meaning::Value(Value::Truth(Cond::IsMove(id))) => Ok(Some(id)),
            Meaning::Off => Ok(None),
            _ => Err(Reported),
        }
    }

    pub(super) fn offer(&mut self, filter: &MoveFilter, scope: Scope) -> Checked<Offer> {
        let moves = match filter.name.as_ref().map(|name| self.book.find(&name.text, name.span.file, false)) {
            None => self.spend(self.usual_moves.len() / 16).map(|()| self.usual_moves.clone()),
            Some(Some(Target::Declared(index))) => self.move_id(index).map(Vec::from_iter),
            Some(_) => Err(Reported),
        };
        let from = filter.from.as_ref().map(|from| self.places(from, scope)).transpose();
        let condition = self.optional_condition(filter.condition.as_ref(), scope.at(Moment::Judging));
        Ok(Offer { player: scope.me, moves: moves?, from: from?, condition: condition? })
    }

    #[inline(never)]
    pub(super) fn can_move(&mut self, filter: &MoveFilter, span: Span, scope: Scope) -> Checked<Value> {
        if scope.moment == Moment::Start {
            return self.not_fixed(span, "this");
        }
        let offer = self.offer(filter, scope)?;
        let is_hopeless =
            offer.moves.is_empty() || offer.condition == fold::NO || offer.from.as_ref().is_some_and(fold::is_none);
        Ok(Value::Truth(if is_hopeless { fold::NO } else { Cond::Can(offer.into()) }))
    }

    pub(super) fn move_rule(&mut self, index: usize, declared: &Declared<'a>, me: PlayerId) -> Checked<MoveRule> {
        let bare;
        let written = match declared.body.map(|body| &body.kind) {
            Some(BodyKind::Move(written)) => written,
            Some(BodyKind::Block(block)) => {
                bare = ast::Move { block: Some(block.clone()), ..ast::Move::default() };
                &bare
            }
            _ => return Err(Reported),
        };
        let id = self.move_id(index)?.ok_or(Reported)?;
        self.choices.clear();
        let choices = written_move(declared).into_iter().flat_map(|written| &written.choices);
        self.answers = choices.flat_map(|choice| self.answers_in(&choice.among)).collect();
        let mut chosen = Chosen { earlier: self.rules.moves[id.index()].choices.clone(), ..Chosen::default() };
        let rule = self.after_choices(written, &written.choices, &mut chosen, Scope::new(me, Moment::Seeking));
        self.answers.clear();
        let mut rule = MoveRule { choices: chosen.choices, ..rule? };
        if !chosen.names.is_empty() {
            self.rules.moves[id.index()].choices = chosen.names;
        }
        if let (Some(name), Some(spelling)) = (chosen.place_name, &mut self.rules.moves[id.index()].spelling) {
            *spelling = spelling.replace(&format!("{{{name}}}"), "{to}");
        }
        if let Some(first) = self.made_once.get(&index) {
            let made = Slot::new(first.index() + me.index());
            rule.condition = fold::and([fold::equals(Num::Counter(made), 0), rule.condition]);
            rule.effects.insert(0, Stmt::SetCounter(made, fold::ONE));
        }
        Ok(rule)
    }

    fn after_choices(
        &mut self,
        written: &ast::Move,
        left: &[ast::Choice],
        chosen: &mut Chosen,
        scope: Scope,
    ) -> Checked<MoveRule> {
        let Some((choice, rest)) = left.split_first() else { return self.pattern(written, chosen.place.take(), scope) };
        let among = self.value(&choice.among, scope)?;
        let span = choice.among.span;
        let names_kinds = matches!(among, Value::Group(_)) && among.class() == Class::Kind;
        let value = if matches!(among.class(), Class::Places | Class::Pieces) || self.is_places(&among) && !names_kinds
        {
            if chosen.place.is_some() || written.action.is_some() {
                let help = "a move has one place to go to: write `where to on …` to narrow it, or ask for a second move in the turn";
                return self.refuse(
                    Code::Misplaced,
                    span,
                    "this move cannot choose another place",
                    "a second place",
                    help,
                );
            }
            chosen.place = Some(self.as_places(among, span, scope)?);
            chosen.place_name = Some(choice.name.text.clone());
            let is_card = chosen.place.as_ref().is_some_and(|among| self.is_cards(among));
            Value::Places(if is_card {
                fold::intersection(&self.rules.board, Set::To, self.all_cards())
            } else {
                Set::To
            })
        } else {
            self.at_most(chosen.choices.len() + 1, 2, "choices in this move, besides a place", choice.name.span)?;
            let index = chosen.choices.len();
            let mut words = chosen.earlier.get(index).map_or(Vec::new(), |earlier| earlier.words.clone());
            let (unit, options, value) = if matches!(among.class(), Class::Word | Class::Way) {
                let (options, value) = self.named_choice(among, &mut words, span, scope)?;
                if let Choice::Among(values) = &options {
                    values.iter().try_for_each(|(_, cond)| self.refuse_to(Node::Cond(cond), span))?;
                }
                (Unit::Number, options, value)
            } else {
                let (unit, options) = self.choice_among(among, span)?;
                (unit, options, Value::of_unit(unit, Num::Choice(index as u8)))
            };
            chosen.names.push(ChoiceName { name: choice.name.text.clone(), unit, words });
            chosen.choices.push(options);
            value
        };
        scope.with(&choice.name.text, Bound::Value(&value), |scope| self.after_choices(written, rest, chosen, scope))
    }

    fn choice_among(&mut self, among: Value, span: Span) -> Checked<(Unit, Choice)> {
        let unit = match among.class() {
            Class::Number if let Some(unit) = card_unit(&among) => unit,
            Class::Number | Class::Nothing => Unit::Number,
            Class::Truth => Unit::Switch,
            Class::Player => Unit::Player,
            Class::Kind => Unit::Kind,
            _ => {
                let help = "choose a number, and use it in `pick(n, …)`";
                return self.refuse(
                    Code::WrongType,
                    span,
                    "a move can choose only a place, a number, a kind, a player, a direction or an answer",
                    among.described(),
                    help,
                );
            }
        };
        if among == Value::Dice {
            self.choices.push((0, self.rules.faces.last().map_or(0, |&face| face.into())));
            return Ok((unit, Choice::Die));
        }
        let mut options: BTreeMap<i32, Vec<Cond>> = Default::default();
        for item in self.leaves(among, span)? {
            let number = self.as_unit(unit, item.value, span)?;
            let (low, high) = self.bounds(&number);
            for value in self.candidates(
                match unit {
                    Unit::Number | Unit::Rank => low,
                    Unit::Suit => low.max(1),
                    _ => low.max(0),
                },
                high,
                span,
            )? {
                let is_it = fold::equals(self.copy(&number)?, value);
                options.entry(value).or_default().push(present(self.copy(&item.clauses)?, is_it));
            }
        }
        self.choices.push((options.keys().next().copied().unwrap_or(0), options.keys().last().copied().unwrap_or(0)));
        let mut values = Vec::new();
        for (value, conds) in options {
            self.at_most(value.unsigned_abs() as usize, i16::MAX as usize, "units in a number to choose", span)?;
            let cond = fold::or(conds);
            self.refuse_to(Node::Cond(&cond), span)?;
            values.push((value as i16, cond));
        }
        Ok((unit, Choice::Among(values)))
    }

    /// Where a move ends is known only once it has been found.
    pub(super) fn refuse_to(&mut self, node: Node, span: Span) -> Checked {
        if !node.contains(&mut |node| matches!(node, Node::Set(Set::To | Set::Victim))) {
            return Ok(());
        }
        if self.book.family.text(span) == "card" {
            let help = "name the cards to choose from, as in `hand goes to table`; `card` is then the chosen one";
            return self.refuse(Code::Misplaced, span, "no card has been chosen yet", "which card?", help);
        }
        let help = "ask about it after `where`, at the end of the move";
        self.refuse(
            Code::Misplaced,
            span,
            "where the move ends is not known yet at this point",
            "this depends on `to` or `victim`",
            help,
        )
    }

    pub(super) fn path_places(&mut self, expr: &Expr, scope: Scope) -> Checked<Set> {
        let places = self.places(expr, scope)?;
        self.refuse_to(Node::Set(&places), expr.span)?;
        Ok(places)
    }

    fn pattern(&mut self, written: &ast::Move, place: Option<Set>, scope: Scope) -> Checked<MoveRule> {
        let plain = |form| MoveRule { choices: Vec::new(), form, condition: fold::YES, effects: Vec::new() };
        let rule = match &written.action {
            Some(action) if let Some(played) = self.playing_card(action, scope).transpose() => {
                played.map(|(cards, effects)| MoveRule { effects, ..plain(Form::Point(cards)) })
            }
            Some(Action::Goes { pieces, legs, to }) => {
                self.going(pieces, legs, to, scope).map(|(form, condition)| MoveRule { condition, ..plain(form) })
            }
            Some(Action::Put(placement)) => {
                self.putting(placement, scope).map(|(form, effects)| MoveRule { effects, ..plain(form) })
            }
            Some(Action::Take(pieces)) => self.path_places(pieces, scope).map(Form::Take).map(plain),
            None => Ok(plain(place.map_or(Form::Plain, Form::Point))),
        };
        let condition = self.optional_condition(written.condition.as_ref(), scope.at(Moment::Judging));
        let effects =
            written.block.as_ref().map_or(Ok(Vec::new()), |block| self.block(block, scope.at(Moment::Making)));
        let mut rule = rule?;
        rule.effects.extend(effects?);
        Ok(MoveRule { condition: fold::and([rule.condition, condition?]), ..rule })
    }

    /// Anything but one piece of the player's own, of a fixed kind, is a place that is named and then filled.
    fn putting(&mut self, placement: &ast::Placement, scope: Scope) -> Checked<(Form, Vec<Stmt>)> {
        let (put, places) = (self.put(placement, Some(Set::To), scope), self.path_places(&placement.places, scope));
        Ok(match put? {
            None => (Form::Point(places.map(|_| fold::nowhere())?), Vec::new()),
            Some(Stmt::Put { owner, kind: Num::Const(kind), amount: fold::ONE, under: false, .. })
                if owner == Num::Const(scope.me.0.into()) =>
            {
                (Form::Put { kind: KindId::new(kind as usize), places: places? }, Vec::new())
            }
            Some(other) => (Form::Point(places?), vec![other]),
        })
    }

    /// Whether a move is possible cannot depend on whether it is possible.
    pub(super) fn refuse_circular_moves(&mut self) -> Checked {
        let count = self.rules.moves.len();
        let mut asks: Vec<Vec<usize>> = vec![Vec::new(); self.rules.sides.len() * count];
        for (asked, rule) in asks.iter_mut().zip(self.rules.sides.iter().flat_map(|side| &side.moves)) {
            MoveRule::each_root(rule, &mut |root| {
                let is_effect = matches!(root, Node::Stmt(_));
                root.contains(&mut |node| {
                    if let (false, Node::Cond(Cond::Can(offer))) = (is_effect, node) {
                        asked.extend(offer.moves.iter().map(|id| offer.player.index() * count + id.index()));
                    }
                    false
                });
            });
            asked.sort_unstable();
            asked.dedup();
        }
        for start in 0..asks.len() {
            let (mut seen, mut waiting) = (vec![false; asks.len()], asks[start].clone());
            while let Some(next) = waiting.pop() {
                if !std::mem::replace(&mut seen[next], true) {
                    self.spend(1 + asks[next].len() / 64)?;
                    waiting.extend(&asks[next]);
                }
            }
            if seen[start] {
                let entry = self.rules.entry(self.rules.moves[start % count].entry);
                let (span, message) =
                    (entry.span, format!("whether the move `{}` is possible depends on itself", entry.name));
                let help = "ask about other moves by name, as in `can move jump`, or say it in a `forbid move` or `prefer move` rule";
                return self.refuse(Code::CircularDefinition, span, &message, "its `can move` leads back here", help);
            }
        }
        Ok(())
    }
}
