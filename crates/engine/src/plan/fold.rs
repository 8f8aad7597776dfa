//! Simplifies expressions with what is known about a move.

use std::mem;

use houserules_rules::{
    Choice, Cond, Form, KindId, MoveId, MoveRule, Num, Offer, Places, PlayerId, Selection, Set, Stmt, Test, Which,
};

use super::Capture;
use crate::Move;

/// What is known beforehand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    pub rule: Option<(MoveId, KindId, Capture)>,
    pub mover: Option<PlayerId>,
}

fn nowhere() -> Set {
    Set::fixed(Places::NONE)
}

fn is_nowhere(set: &Set) -> bool {
    matches!(set, Set::Const(places) if places.is_empty())
}

fn folded<T: Clone>(original: &T, fold: impl FnOnce(&mut T)) -> T {
    let mut copy = original.clone();
    fold(&mut copy);
    copy
}

impl Facts {
    pub fn cond(self, cond: &Cond) -> Cond {
        folded(cond, |cond| self.fold_cond(cond))
    }

    pub fn num(self, num: &Num) -> Num {
        folded(num, |num| self.fold_num(num))
    }

    pub fn set(self, set: &Set) -> Set {
        folded(set, |set| self.fold_set(set))
    }

    pub fn block(self, block: &[Stmt]) -> Vec<Stmt> {
        let mut block = block.to_vec();
        self.fold_block(&mut block);
        block
    }

    /// Leaves the effects alone.
    pub(super) fn fold_rule(self, rule: &mut MoveRule) {
        for choice in &mut rule.choices {
            if let Choice::Among(values) = choice {
                values.iter_mut().for_each(|(_, cond)| self.fold_cond(cond));
            }
        }
        match &mut rule.form {
            Form::Go { pieces, legs, landings } => {
                self.fold_selection(pieces);
                self.fold_set(landings);
                for leg in legs {
                    leg.distance.iter_mut().for_each(|distance| self.fold_num(distance));
                    for Test::Over(set) | Test::Via(set) | Test::Take(set) in &mut leg.tests {
                        self.fold_set(set);
                    }
                }
            }
            Form::Put { places, .. } | Form::Take(places) | Form::Point(places) => self.fold_set(places),
            Form::Plain => {}
        }
        self.fold_cond(&mut rule.condition);
    }

    fn capture(self) -> Option<Capture> {
        self.rule.map(|(_, _, capture)| capture)
    }

    fn fold_selection(self, selection: &mut Selection) {
        for which in [&mut selection.owners, &mut selection.kinds] {
            if let Which::Is(num) = which {
                self.fold_num(num);
                if let Num::Const(index) = *num {
                    *which = Which::Among(1u32.checked_shl(index as u32).unwrap_or(0));
                }
            }
        }
        self.fold_set(&mut selection.places);
    }

    fn fold_offer(self, offer: &mut Offer) {
        offer.from.iter_mut().for_each(|from| self.fold_set(from));
        Self { rule: None, ..self }.fold_cond(&mut offer.condition);
    }

    fn fold_num(self, num: &mut Num) {
        match num {
            Num::PlaceCounter(_, set) | Num::CountPlaces(set) | Num::KindAt(set) | Num::OwnerAt(set) => {
                self.fold_set(set);
            }
            Num::Lookup(_, set) | Num::Longest(set, _) => self.fold_set(set),
            Num::CountPieces(selection) | Num::CountAll(selection) => self.fold_selection(selection),
            Num::Arithmetic(_, left, right) => [left, right].into_iter().for_each(|side| self.fold_num(side)),
            Num::Total(_, items) => items.iter_mut().for_each(|item| self.fold_num(item)),
            Num::TotalOver(_, _, set, item) => {
                self.fold_set(set);
                self.fold_num(item);
            }
            Num::If(cond, yes, no) => {
                self.fold_cond(cond);
                [yes, no].into_iter().for_each(|side| self.fold_num(side));
            }
            Num::Pick(index, items, _) => items.iter_mut().chain([&mut **index]).for_each(|item| self.fold_num(item)),
            _ => {}
        }
        let take = |num: &mut Num| mem::replace(num, Num::Const(0));
        let known = match num {
            Num::Piece => {
                self.rule.map(|(_, kind, _)| Num::Const(if kind == Move::NO_KIND { -1 } else { kind.0.into() }))
            }
            Num::Mover => self.mover.map(|mover| Num::Const(mover.0.into())),
            Num::CountPieces(pieces) | Num::CountAll(pieces) if is_nowhere(&pieces.places) => Some(Num::Const(0)),
            Num::Arithmetic(operation, left, right) => match (&**left, &**right) {
                (&Num::Const(left), &Num::Const(right)) => operation.apply(left, right).map(Num::Const),
                _ => None,
            },
            Num::If(cond, yes, no) => match **cond {
                Cond::Const(holds) => Some(take(if holds { yes } else { no })),
                _ => None,
            },
            Num::Pick(index, items, other) => match **index {
                Num::Const(index) => Some(items.get_mut(index as usize).map_or(Num::Const(*other), take)),
                _ => None,
            },
            _ => None,
        };
        if let Some(known) = known {
            *num = known;
        }
    }

    fn fold_cond(self, cond: &mut Cond) {
        let is_and = matches!(cond, Cond::And(_));
        let known = match cond {
            Cond::Const(_) | Cond::Playing(_) | Cond::RoundOver => None,
            Cond::IsMove(id) => self.rule.map(|(rule, ..)| Cond::Const(rule == *id)),
            Cond::Any(Set::Victim) if matches!(self.capture(), Some(Capture::Landing | Capture::Taking)) => {
                Some(Cond::Const(true))
            }
            Cond::Any(set) => {
                self.fold_set(set);
                if let Set::Const(places) = set { Some(Cond::Const(!places.is_empty())) } else { None }
            }
            Cond::Attacked(_, set) => {
                self.fold_set(set);
                is_nowhere(set).then_some(Cond::Const(false))
            }
            Cond::Same(left, right) => {
                [left, right].into_iter().for_each(|side| self.fold_set(side));
                None
            }
            Cond::Compare(comparison, left, right) => {
                [&mut *left, &mut *right].into_iter().for_each(|side| self.fold_num(side));
                match (left, right) {
                    (Num::Const(left), Num::Const(right)) => Some(Cond::Const(comparison.holds(*left, *right))),
                    _ => None,
                }
            }
            Cond::Not(inner) => {
                self.fold_cond(inner);
                match &mut **inner {
                    Cond::Const(holds) => Some(Cond::Const(!*holds)),
                    Cond::Not(twice) => Some(mem::replace(&mut **twice, Cond::Const(false))),
                    _ => None,
                }
            }
            Cond::Afterwards(inner) => {
                self.fold_cond(inner);
                if let Cond::Const(holds) = **inner { Some(Cond::Const(holds)) } else { None }
            }
            Cond::And(items) | Cond::Or(items) => {
                items.iter_mut().for_each(|item| self.fold_cond(item));
                items.retain(|item| *item != Cond::Const(is_and));
                if items.contains(&Cond::Const(!is_and)) {
                    Some(Cond::Const(!is_and))
                } else {
                    (items.len() <= 1).then(|| items.pop().unwrap_or(Cond::Const(is_and)))
                }
            }
            Cond::Can(offer) => {
                self.fold_offer(offer);
                None
            }
        };
        if let Some(known) = known {
            *cond = known;
        }
    }

    fn fold_set(self, set: &mut Set) {
        match set {
            Set::Pieces(selection) => self.fold_selection(selection),
            Set::Numbered(number) => self.fold_num(number),
            Set::Union(items) | Set::Intersection(items) => items.iter_mut().for_each(|item| self.fold_set(item)),
            Set::Except(left, right) | Set::Reach(_, left, right) | Set::Gather(_, left, right) => {
                [left, right].into_iter().for_each(|side| self.fold_set(side));
            }
            Set::Ahead(start, _, steps) | Set::FromTop(start, steps) => {
                self.fold_set(start);
                self.fold_num(steps);
            }
            Set::Ray(start, _) => self.fold_set(start),
            Set::Filter(_, places, cond) => {
                self.fold_set(places);
                self.fold_cond(cond);
            }
            Set::If(cond, yes, no) => {
                self.fold_cond(cond);
                [yes, no].into_iter().for_each(|side| self.fold_set(side));
            }
            Set::Pick(index, items) => {
                self.fold_num(index);
                items.iter_mut().for_each(|item| self.fold_set(item));
            }
            _ => {}
        }
        let take = |set: &mut Set| mem::replace(set, Set::Empty);
        let known = match set {
            Set::Victim if self.capture() == Some(Capture::Never) => Some(nowhere()),
            Set::Victim if self.capture() == Some(Capture::Landing) => Some(Set::To),
            Set::Pieces(pieces) if is_nowhere(&pieces.places) => Some(nowhere()),
            Set::Intersection(items) if items.iter().any(is_nowhere) => Some(nowhere()),
            Set::Union(items) => {
                items.retain(|item| !is_nowhere(item));
                (items.len() <= 1).then(|| items.pop().unwrap_or_else(nowhere))
            }
            Set::Except(whole, part) if is_nowhere(whole) || is_nowhere(part) => Some(take(whole)),
            Set::Ahead(start, ..) | Set::Ray(start, _) if is_nowhere(start) => Some(nowhere()),
            Set::If(cond, yes, no) => match **cond {
                Cond::Const(holds) => Some(take(if holds { yes } else { no })),
                _ => None,
            },
            Set::Pick(index, items) => match **index {
                Num::Const(index) => Some(items.get_mut(index as usize).map_or_else(nowhere, take)),
                _ => None,
            },
            _ => None,
        };
        if let Some(known) = known {
            *set = known;
        }
    }

    fn fold_block(self, block: &mut Vec<Stmt>) {
        for mut stmt in mem::take(block) {
            self.fold_stmt(&mut stmt);
            match stmt {
                Stmt::If(Cond::Const(holds), yes, no) => block.extend(if holds { yes } else { no }),
                Stmt::If(_, yes, no) if yes.is_empty() && no.is_empty() => {}
                Stmt::Rule(_, body) if body.is_empty() => {}
                Stmt::SetMark(slot, Set::Mark(same)) if slot == same => {}
                Stmt::SetCounter(slot, Num::Counter(same)) if slot == same => {}
                other => block.push(other),
            }
        }
    }

    fn fold_stmt(self, stmt: &mut Stmt) {
        let numbers = |numbers: Vec<&mut Num>| numbers.into_iter().for_each(|num| self.fold_num(num));
        match stmt {
            Stmt::ClearDice | Stmt::Stop | Stmt::Keep { .. } | Stmt::Show(_) => {}
            Stmt::Lay(lay) => self.fold_set(&mut lay.cards),
            Stmt::Rule(_, body) => self.fold_block(body),
            Stmt::If(cond, yes, no) => {
                self.fold_cond(cond);
                [yes, no].into_iter().for_each(|side| self.fold_block(side));
            }
            Stmt::While(cond, body) => {
                self.fold_cond(cond);
                self.fold_block(body);
            }
            Stmt::Repeat(times, body) => {
                self.fold_num(times);
                self.fold_block(body);
            }
            Stmt::ForPlaces(_, places, body) => {
                self.fold_set(places);
                self.fold_block(body);
            }
            Stmt::Let(_, num) | Stmt::SetCounter(_, num) | Stmt::SetNext(num) | Stmt::SetStarter(num) => {
                self.fold_num(num);
            }
            Stmt::SetPlaceCounter { places, value, .. } => {
                self.fold_set(places);
                self.fold_num(value);
            }
            Stmt::SetMark(_, places) => self.fold_set(places),
            Stmt::AddDice { face, amount } => numbers(vec![face, amount]),
            Stmt::Put { owner, kind, places, amount, .. } => {
                numbers(vec![owner, kind, amount]);
                self.fold_set(places);
            }
            Stmt::Remove(pieces) => self.fold_selection(pieces),
            Stmt::Send(pieces, to) => {
                self.fold_selection(pieces);
                self.fold_set(to);
            }
            Stmt::Become { pieces, owner, kind } => {
                self.fold_selection(pieces);
                numbers(owner.iter_mut().chain(kind).collect());
            }
            Stmt::Flick(flick) => {
                self.fold_set(&mut flick.disc);
                numbers(vec![&mut flick.angle, &mut flick.distance, &mut flick.radius, &mut flick.bounce]);
            }
            Stmt::Move { offer, .. } => self.fold_offer(offer),
            Stmt::Roll { dice, .. } => self.fold_num(dice),
        }
    }
}
