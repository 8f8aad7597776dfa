//! Setups that chance arranges. Each becomes a move of its own, which the opening draws.

use houserules_rules::{
    Arithmetic, Choice, ChoiceName, Code, Cond, Diagnostic, Form, Holding, MoveId, MoveName, MoveRule, Num, Offer,
    PlaceId, Places, PlayerId, Scope as Kept, Selection, Set, Span, Stmt, Unit, Which, limits,
};
use houserules_syntax::ast::{Expr, Placement};

use super::pieces::mask;
use super::scope::{Moment, Scope};
use super::setup::Placed;
use super::value::{Class, Value};
use super::{Checked, Lowering};
use crate::fold;
use crate::wording::counted;

const GAP: i32 = -1;

/// The same pieces for each owner, in the same order on the places as each sees them.
struct Deal {
    /// One for each place, in rising order.
    kinds: Vec<i32>,
    rows: Vec<(PlayerId, Vec<PlaceId>)>,
    condition: Cond,
    span: Span,
}

fn only(place: PlaceId) -> Set {
    Set::fixed(Places::one(place))
}

fn put(owner: PlayerId, kind: Num, places: Set) -> Stmt {
    Stmt::Put { owner: Num::Const(owner.0.into()), kind, places, amount: fold::ONE, under: false }
}

/// Every order of some kinds, from the rising one on. `None` if there are too many.
fn arrangements(mut order: Vec<i32>) -> Option<Vec<Vec<i32>>> {
    let mut all = vec![order.clone()];
    while let Some(rise) = order.windows(2).rposition(|pair| pair[0] < pair[1]) {
        let higher = order.iter().rposition(|&kind| kind > order[rise])?;
        order.swap(rise, higher);
        order[rise + 1..].reverse();
        (all.len() < limits::ARRANGEMENTS).then(|| all.push(order.clone()))?;
    }
    Some(all)
}

impl Lowering<'_> {
    pub(super) fn shuffle(
        &mut self,
        index: usize,
        placement: &Placement,
        condition: Option<&Expr>,
        placed: &mut Placed,
    ) -> Checked {
        let span = placement.pieces.span.to(placement.places.span);
        let mut deal = Deal { kinds: Vec::new(), rows: Vec::new(), condition: fold::YES, span };
        for me in self.players() {
            let scope = Scope::new(me, Moment::Start);
            let Some((owner, amount, kinds)) = self.supply(placement, scope)? else { continue };
            let places = self.places_in_order(&placement.places, scope)?;
            let kinds = self.kinds_to_deal(kinds, amount, places.len(), span)?;
            if !deal.rows.is_empty() && kinds != deal.kinds {
                let help = "give each player a setup of their own, as in `random white [rook, king] on rank 1`";
                let message = "the players would not get the same pieces on as many places";
                return self.refuse(Code::WrongType, span, message, "this is dealt once for all", help);
            }
            self.claim(&places, span, placed)?;
            let holds = self.optional_condition(condition, scope.at(Moment::Making))?;
            (deal.kinds, deal.condition) = (kinds, fold::and([deal.condition, holds]));
            deal.rows.push((owner, places));
        }
        if deal.kinds.iter().all(|&kind| kind == GAP) {
            return Ok(());
        } else if let Some(condition) = condition.filter(|_| deal.condition == fold::NO) {
            let help = "ask where the pieces stand, as in `where own king on file 2..7`";
            return self.refuse(Code::WrongType, condition.span, "no arrangement is like this", "never holds", help);
        } else if self.rules.moves.len() == limits::MOVE_RULES {
            return self.past_limit("kinds of move", limits::MOVE_RULES);
        }
        let (entry, name) = (self.entries[index], self.book.declared[index].name.text.clone());
        let mut name = MoveName { entry, name, spelling: None, choices: Vec::new() };
        let steps = match self.whole_deal(&deal, &mut name) {
            Some(rule) => {
                self.dealing_moves.push(rule);
                vec![self.draw(fold::YES, span)?]
            }
            None => self.piece_by_piece(deal, &mut name)?,
        };
        self.spoken_moves.push(MoveId::new(self.rules.moves.len()));
        self.rules.moves.push(name);
        self.rules.opening.push(Stmt::Rule(entry, steps));
        Ok(())
    }

    /// With gaps for the places that are left over.
    fn kinds_to_deal(&mut self, kinds: Value, amount: usize, places: usize, span: Span) -> Checked<Vec<i32>> {
        let mut all = Vec::new();
        for item in self.leaves(kinds, span)? {
            match self.as_one(Class::Kind, item.value, span)? {
                Num::Const(kind) if item.clauses.is_empty() => all.push(kind),
                _ => return self.not_fixed(span, "a setup"),
            }
        }
        let count = all.len().saturating_mul(amount);
        if count > places {
            let message = format!("this deals {} onto {}", counted(count, "piece"), counted(places, "place"));
            return self.refuse(Code::OffBoard, span, &message, "too many pieces", "name a place for each piece");
        }
        all = all.repeat(amount);
        all.resize(places, GAP);
        all.sort_unstable();
        Ok(all)
    }

    fn claim(&mut self, places: &[PlaceId], span: Span, placed: &mut Placed) -> Checked {
        for &place in places {
            let board = &self.rules.board;
            let is_single = board.holding == Holding::Single && !board.areas.contains(place);
            if let Some((earlier, _)) = placed.insert(place, (span, Default::default())).filter(|_| is_single) {
                let message = format!("more than one piece could start on `{}`", board.name(place));
                let help = "leave the place out with `except`; a setup is made for every player, unless it names one";
                let mistake =
                    Diagnostic::new(Code::OverlappingSetup, span, message, help).labelled("chance may use it");
                return self.fail(if earlier == span {
                    mistake
                } else {
                    mistake.also(earlier, "this puts a piece there")
                });
            }
        }
        Ok(())
    }

    /// The step at which chance makes the move that is about to be added.
    fn draw(&mut self, condition: Cond, span: Span) -> Checked<Stmt> {
        let step = self.waiting_step(span, Scope::new(PlayerId(0), Moment::Turn))?;
        let offer =
            Offer { player: PlayerId(0), moves: vec![MoveId::new(self.rules.moves.len())], from: None, condition };
        Ok(Stmt::Move { step, offer, random: true, exit: None })
    }

    /// One move for each arrangement, written as its letters. `None` if they are too many.
    fn whole_deal(&mut self, deal: &Deal, name: &mut MoveName) -> Option<MoveRule> {
        // An arrangement is kept as one number, with a digit for each place.
        let mut digits = deal.kinds.clone();
        digits.dedup();
        let base = digits.len() as i32;
        base.checked_pow(deal.kinds.len() as u32).filter(|&highest| highest <= limits::NUMBER)?;
        let all = arrangements(deal.kinds.clone())?;
        let digit = |kind: &i32| digits.partition_point(|other| other < kind) as i32;
        let numbers = all.iter().map(|order| Num::Const(order.iter().rfold(0, |rest, kind| rest * base + digit(kind))));
        let letter = |&kind: &i32| self.rules.kinds.get(kind as usize).map_or('1', |kind| kind.letter);
        let words = all.iter().map(|order| order.iter().map(letter).collect()).collect();
        name.choices.push(ChoiceName { name: "order".into(), unit: Unit::Number, words });
        name.spelling = Some("{order}".into());
        let number = self.new_local();
        let mut effects = vec![Stmt::Let(number, fold::pick_number(Num::Choice(0), numbers.collect(), 0))];
        for nth in 0..deal.kinds.len() {
            let shifted = fold::arithmetic(Arithmetic::Divide, Num::Local(number), Num::Const(base.pow(nth as u32)))?;
            let digit = fold::arithmetic(Arithmetic::Remainder, shifted, Num::Const(base))?;
            let kind = fold::pick_number(digit, digits.iter().copied().map(Num::Const).collect(), GAP);
            effects.extend(deal.rows.iter().map(|(owner, places)| put(*owner, kind.clone(), only(places[nth]))));
        }
        let choices = vec![Choice::Among((0..all.len() as i16).map(|nth| (nth, fold::YES)).collect())];
        let condition =
            if deal.condition == fold::YES { fold::YES } else { Cond::Afterwards(deal.condition.clone().into()) };
        Some(MoveRule { choices, form: Form::Plain, condition, effects })
    }

    /// A move for each piece, and all of them again until the condition holds, which keeps the chances even.
    fn piece_by_piece(&mut self, deal: Deal, name: &mut MoveName) -> Checked<Vec<Stmt>> {
        name.choices.push(ChoiceName { name: "kind".into(), unit: Unit::Kind, words: Vec::new() });
        name.spelling = Some("{kind}@{to}".into());
        let all_kinds = Which::Among(mask(self.rules.kinds.len()));
        let dealt = |(owner, places): &(PlayerId, Vec<PlaceId>)| Selection {
            owners: Which::Among(1 << owner.0),
            kinds: all_kinds.clone(),
            places: Set::fixed(places.iter().copied().collect()),
        };
        let first = dealt(&deal.rows[0]);
        let free = fold::except(&self.rules.board, first.places.clone(), fold::pieces(first));
        let mut order = vec![0; self.rules.board.places.len()];
        deal.rows[0].1.iter().zip(0..).for_each(|(place, nth)| order[place.index()] = nth);
        let nth = fold::lookup(&order.into(), Set::To);
        let same_place = |places: &[PlaceId]| fold::pick_set(nth.clone(), places.iter().copied().map(only).collect());
        let effects = deal.rows.iter().map(|(owner, places)| put(*owner, Num::Choice(0), same_place(places))).collect();
        let (mut steps, mut values) = (Vec::new(), Vec::new());
        for alike in deal.kinds.chunk_by(|one, other| one == other).filter(|alike| alike[0] != GAP) {
            values.push((alike[0] as i16, fold::YES));
            let draw = self.draw(fold::equals(Num::Choice(0), alike[0]), deal.span)?;
            steps.extend(self.repeated(Num::Const(alike.len() as i32), vec![draw], deal.span)?);
        }
        let choices = vec![Choice::Among(values)];
        self.dealing_moves.push(MoveRule { choices, form: Form::Point(free), condition: fold::YES, effects });
        if deal.condition == fold::YES {
            return Ok(steps);
        }
        let is_done = self.hidden_counter("dealt", Kept::Game, true)?;
        steps.splice(..0, deal.rows.iter().map(|row| Stmt::Remove(dealt(row))));
        steps.push(Stmt::SetCounter(is_done, fold::one_if(deal.condition)));
        Ok(vec![Stmt::While(fold::equals(Num::Counter(is_done), 0), steps)])
    }

    /// Chance deals for the first seat alone, but every side has every move.
    pub(super) fn dealing_moves_of(&self, me: PlayerId) -> Vec<MoveRule> {
        let never = |rule: &MoveRule| MoveRule {
            choices: vec![Choice::Among(Vec::new()); rule.choices.len()],
            form: rule.form.clone(),
            condition: fold::NO,
            effects: Vec::new(),
        };
        self.dealing_moves.iter().map(|rule| if me.0 == 0 { rule.clone() } else { never(rule) }).collect()
    }

    /// The starts of counters and marks may depend on where the pieces stand, so they wait for the last deal.
    pub(super) fn renew_memory(&mut self) {
        let Some(Stmt::Rule(_, steps)) = self.rules.opening.last_mut() else { return };
        for counter in self.rules.counters.iter().filter(|counter| !counter.per_match) {
            let starts = counter.natural.iter().enumerate().filter(|(_, start)| fold::constant(start).is_none());
            steps.extend(starts.map(|(index, start)| Stmt::SetCounter(counter.slot(index), start.clone())));
        }
        for mark in &self.rules.marks {
            let starts =
                mark.natural.iter().enumerate().filter(|(_, start)| mark.per_piece || fold::fixed(start).is_none());
            steps.extend(starts.map(|(index, start)| Stmt::SetMark(mark.slot(index), start.clone())));
        }
    }
}
