//! `rule` declarations and the turn, put together into each player's side.

use std::cmp::Reverse;
use std::collections::HashMap;

use houserules_rules::{
    Code, Cond, Ending, EntryId, KindId, Limit, LimitKind, Num, Offer, PlayerId, Promotion, Set, Side, StepId, Stmt,
    Which, limits,
};
use houserules_syntax::ast::{self, BodyKind, Event, Expr, ItemKind, Rule};

use super::pieces::is_among;
use super::report::Wanted;
use super::scope::{Moment, Scope};
use super::value::{Class, Value};
use super::{Checked, Lowering, Reported, all};
use crate::book::Declared;
use crate::fold;

/// One player's side while it is put together.
#[derive(Default)]
struct Draft {
    side: Side,
    before_round: Vec<Stmt>,
    before_turn: Vec<Stmt>,
    /// When each `on capture` rule applies.
    captures: Vec<Cond>,
}

fn rule_of<'a>(declared: &Declared<'a>) -> Checked<&'a Rule> {
    if let Some(BodyKind::Rule(rule)) = declared.body.map(|body| &body.kind) { Ok(rule) } else { Err(Reported) }
}

impl Lowering<'_> {
    pub(super) fn sides(&mut self) {
        self.each(ItemKind::Rule, |this, index, declared| {
            let Rule::Trigger { event: event @ (Event::BeforeGame | Event::AfterGame), condition, block } =
                rule_of(declared)?
            else {
                return Ok(());
            };
            let moment = if *event == Event::BeforeGame { Moment::Turn } else { Moment::Closing };
            let (cond, steps) = this.trigger(condition.as_ref(), block, Scope::new(PlayerId(0), moment))?;
            match fold::rule(this.entries[index], fold::when(cond, steps, Vec::new())) {
                Some(rule) if moment == Moment::Closing => this.after_game(rule)?,
                rule => this.rules.opening.extend(rule),
            }
            Ok(())
        });
        let first_step = self.steps;
        for player in self.players() {
            self.steps = first_step;
            let side = self.side(player);
            self.rules.sides.push(side);
        }
        if self.mistakes.is_empty() && self.book.is_sound() {
            self.drop_idle_endings();
            // Its mistake is reported, and nothing after it depends on it.
            let _ = self.refuse_circular_moves();
        }
    }

    fn side(&mut self, me: PlayerId) -> Side {
        let mut draft = Draft::default();
        self.each(ItemKind::Move, |this, index, declared| {
            this.move_rule(index, declared, me).map(|rule| draft.side.moves.push(rule))
        });
        draft.side.moves.extend(self.dealing_moves_of(me));
        let mut turn = None;
        self.each(ItemKind::Turn, |this, index, declared| {
            let Some(BodyKind::Block(block)) = declared.body.map(|body| &body.kind) else { return Err(Reported) };
            let steps = this.block(block, Scope::new(me, Moment::Turn))?;
            turn = Some(Vec::from_iter(fold::rule(this.entries[index], steps)));
            Ok(())
        });
        let turn = turn.unwrap_or_else(|| {
            let offer = Offer { player: me, moves: self.usual_moves.clone(), from: None, condition: fold::YES };
            self.steps += 1;
            Vec::from_iter((!offer.moves.is_empty()).then_some(Stmt::Move {
                step: StepId::new(self.steps - 1),
                offer,
                random: false,
                exit: None,
            }))
        });
        let mut origins = HashMap::new();
        self.each(ItemKind::Rule, |this, index, declared| {
            origins.insert(this.entries[index], Reverse(this.book.family.position(declared.origin)));
            this.rule(rule_of(declared)?, this.entries[index], me, &mut draft)
        });
        let mut side = draft.side;
        side.turn = [fold::when(Cond::RoundOver, draft.before_round, Vec::new()), draft.before_turn, turn]
            .into_iter()
            .flatten()
            .collect();
        side.endings.sort_by_key(|ending| (ending.adjudication, origins[&ending.entry]));
        side.promotions.sort_by_key(|promotion| origins[&promotion.entry]);
        if !draft.captures.is_empty() {
            let everything =
                self.as_parts(Value::Places(Set::Victim), self.current, Scope::start()).unwrap_or_default();
            let removal = everything.into_iter().map(|part| Stmt::Remove(self.selection(part))).collect();
            side.on_capture = fold::when(fold::or(draft.captures), side.on_capture, removal);
        }
        if me.0 == 0
            && self.mistakes.is_empty()
            && self.book.is_sound()
            && !fold::waits(&side.turn)
            && !fold::waits(&side.after_turn)
        {
            let help = "declare a `move`, or a turn like `turn \"Throw the die.\" { roll 1 }`";
            let _: Checked = self.lacks("there is nothing to do in a turn of this game", help);
        }
        side
    }

    fn trigger(&mut self, condition: Option<&Expr>, block: &ast::Block, scope: Scope) -> Checked<(Cond, Vec<Stmt>)> {
        let cond = self.optional_condition(condition, scope);
        let steps = if matches!(cond, Ok(Cond::Const(false))) { Vec::new() } else { self.block(block, scope)? };
        Ok((cond?, steps))
    }

    fn rule(&mut self, rule: &Rule, entry: EntryId, me: PlayerId, draft: &mut Draft) -> Checked {
        let scope = Scope::new(me, Moment::Judging);
        let kind = match rule {
            Rule::ForbidMove(condition) => LimitKind::Forbid(self.condition(condition, scope)?),
            Rule::ForbidTurn(condition) => LimitKind::ForbidTurn(self.condition(condition, scope.at(Moment::Making))?),
            Rule::Prefer { condition, per } => {
                let (condition, per) =
                    (self.condition(condition, scope), all(per.iter().map(|per| self.places(per, scope))));
                LimitKind::Prefer { condition: condition?, per: per? }
            }
            Rule::Most { value, fewest, condition } => {
                let (value, among) =
                    (self.number(value, scope.at(Moment::Making)), self.optional_condition(condition.as_ref(), scope));
                let earlier =
                    draft.side.limits.iter().filter(|limit| matches!(limit.kind, LimitKind::Most { .. })).count();
                if earlier == limits::MOST_RULES {
                    return self.past_limit("`most` and `fewest` rules", limits::MOST_RULES);
                }
                LimitKind::Most { value: if *fewest { fold::negated(value?) } else { value? }, among: among? }
            }
            Rule::Becomes { pieces, kinds } => {
                return self.promotion(pieces, kinds, entry, scope.at(Moment::Seeking), &mut draft.side);
            }
            Rule::Hide(subjects) => {
                return self
                    .hide(subjects, entry, scope.at(Moment::Making))
                    .map(|hidden| draft.side.hidden.extend(hidden));
            }
            Rule::Trigger { event, condition, block } => {
                return self.event(*event, condition.as_ref(), block, entry, me, draft);
            }
            Rule::Ending { verdict, adjudicated, condition } => {
                let condition = self.condition(condition, scope.at(Moment::Ending))?;
                draft.side.endings.push(Ending { entry, verdict: *verdict, adjudication: *adjudicated, condition });
                return Ok(());
            }
        };
        let kind = self.spare_spoken_moves(kind);
        let is_idle = matches!(
            kind,
            LimitKind::Forbid(Cond::Const(false))
                | LimitKind::ForbidTurn(Cond::Const(false))
                | LimitKind::Prefer { condition: Cond::Const(_), .. }
                | LimitKind::Most { value: Num::Const(_), .. }
                | LimitKind::Most { among: Cond::Const(false), .. }
        );
        draft.side.limits.extend((!is_idle).then_some(Limit { entry, kind }));
        Ok(())
    }

    fn event(
        &mut self,
        event: Event,
        condition: Option<&Expr>,
        block: &ast::Block,
        entry: EntryId,
        me: PlayerId,
        draft: &mut Draft,
    ) -> Checked {
        let (list, moment) = match event {
            Event::BeforeGame | Event::AfterGame => return Ok(()),
            Event::BeforeRound => (&mut draft.before_round, Moment::Turn),
            Event::BeforeTurn => (&mut draft.before_turn, Moment::Turn),
            Event::BeforeMove => (&mut draft.side.before_move, Moment::Making),
            Event::OnCapture => (&mut draft.side.on_capture, Moment::Making),
            Event::AfterMove => (&mut draft.side.after_move, Moment::Making),
            Event::AfterTurn => (&mut draft.side.after_turn, Moment::Turn),
            Event::AfterRound => (&mut draft.side.after_round, Moment::Turn),
        };
        let (cond, steps) = self.trigger(condition, block, Scope::new(me, moment))?;
        if event != Event::OnCapture {
            let steps = fold::when(cond, steps, Vec::new());
            list.extend(fold::rule(entry, if moment == Moment::Making { self.spare_questions(steps) } else { steps }));
        } else if cond != fold::NO {
            // Even with no steps it keeps the victim from leaving the game.
            draft.captures.push(self.copy(&cond)?);
            list.push(Stmt::Rule(entry, fold::when(cond, steps, Vec::new())));
        }
        Ok(())
    }

    fn promotion(&mut self, pieces: &Expr, kinds: &Expr, entry: EntryId, scope: Scope, side: &mut Side) -> Checked {
        let (parts, new) = (self.parts(pieces, scope), self.value(kinds, scope)?);
        if !matches!(new.class(), Class::Kind | Class::Nothing) {
            return self.mismatch(Wanted::Kind, &new, kinds.span);
        }
        let mut into = Vec::new();
        for item in self.leaves(new, kinds.span)? {
            match (item.value, item.clauses.is_empty()) {
                (Value::Kind(Num::Const(kind @ 0..)), true) if !into.contains(&KindId::new(kind as usize)) => {
                    into.push(KindId::new(kind as usize))
                }
                (value, true) if value.is_fixed() => {}
                _ => {
                    let help = "name them all here, and rule some out with a `forbid move` rule that asks `afterwards`";
                    return self.refuse(
                        Code::NotFixed,
                        kinds.span,
                        "what a piece may become must be known before the game starts",
                        "this depends on play",
                        help,
                    );
                }
            }
        }
        for mut part in parts?.into_iter().filter(|_| !into.is_empty()) {
            let Which::Among(kinds) = part.kinds else {
                return self.not_fixed(pieces.span, "which kinds of piece change");
            };
            part.guard = fold::and([
                is_among(Num::Const(scope.me.0.into()), &part.owners, self.rules.players.len()),
                part.guard,
            ]);
            let places = self.selection(part).places;
            side.promotions.extend((!fold::is_none(&places)).then(|| Promotion {
                entry,
                kinds,
                places,
                into: into.clone(),
            }));
        }
        Ok(())
    }

    /// All sides keep the same endings, so one goes only if it can hold for nobody.
    fn drop_idle_endings(&mut self) {
        let sides = &mut self.rules.sides;
        let can_hold: Vec<bool> = (0..sides[0].endings.len())
            .map(|index| sides.iter().any(|side| side.endings[index].condition != fold::NO))
            .collect();
        for side in sides {
            let mut can_hold = can_hold.iter();
            side.endings.retain(|_| can_hold.next() == Some(&true));
        }
    }
}
