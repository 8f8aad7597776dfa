//! Piles, and the moves and steps that take cards from one to another.

use houserules_rules::body::Op;
use houserules_rules::{
    Arithmetic, Code, Form, Lay, Lying, Mark, MoveId, MoveName, MoveRule, Num, Offer, Pile, PlaceId, Places, PlayerId,
    Scope as Kept, Set, Shuffling, Span, Stmt, limits,
};
use houserules_syntax::ast::{Action, Expr, ItemKind, Step, StepKind};

use super::memory::kept;
use super::report::Wanted;
use super::scope::{Moment, Scope};
use super::{Checked, Lowering, Meaning, Reported};
use crate::book::Declared;
use crate::fold;

fn lay(cards: Set, dealt: Option<Num>, pile: Option<Num>, under: bool) -> Option<Stmt> {
    let is_idle = fold::is_none(&cards) || pile == Some(fold::NOBODY) || matches!(dealt, Some(Num::Const(..=0)));
    (!is_idle).then(|| Stmt::Lay(Lay { cards, dealt, pile, under }.into()))
}

impl Lowering<'_> {
    pub(super) fn piles(&mut self) {
        if !self.rules.cards.is_empty() {
            self.rules.cards.lying = self.hidden_counter("lying", Kept::Place, false).ok();
        }
        self.each(ItemKind::Pile, Self::pile);
    }

    fn pile(&mut self, index: usize, declared: &Declared) -> Checked {
        self.need_cards(declared.name.span)?;
        let (scope, entry, name) = (kept(declared), self.entries[index], &declared.name.text);
        let owners: Vec<_> = if scope == Kept::Player { self.players().map(Some).collect() } else { vec![None] };
        let (first_slot, per_turn, per_piece) = (self.mark_slots(owners.len())?, false, false);
        let mut mark = Mark {
            entry,
            name: name.clone(),
            scope,
            first_slot,
            natural: Vec::new(),
            per_turn,
            per_piece,
            spelling: None,
        };
        let (first_pile, mut starts) = (self.rules.cards.piles.len(), Vec::new());
        let mut taken: Places = self.rules.cards.piles.iter().flat_map(|pile| pile.start.iter().copied()).collect();
        for &owner in &owners {
            let start = declared.value().map(|start| self.start_of_pile(start, owner.unwrap_or_default(), &mut taken));
            starts.push(start.transpose()?.unwrap_or_default());
        }
        for (at, (owner, start)) in owners.into_iter().zip(starts).enumerate() {
            for (height, card) in start.iter().rev().enumerate() {
                self.rules.counters[0].natural[card.index()] = Num::Const(Lying::at(first_pile + at, height));
            }
            mark.natural.push(Set::fixed(start.iter().copied().collect()));
            self.rules.cards.piles.push(Pile { entry, name: name.clone(), owner, slot: mark.slot(at), start });
        }
        self.meanings[index] = Meaning::Mark(self.rules.marks.len());
        self.rules.marks.push(mark);
        Ok(())
    }

    /// In the order listed, top first.
    fn start_of_pile(&mut self, written: &Expr, me: PlayerId, taken: &mut Places) -> Checked<Vec<PlaceId>> {
        let (scope, mut start) = (Scope::new(me, Moment::Start), Vec::new());
        let value = self.value(written, scope)?;
        for item in self.leaves(value, written.span)? {
            let cards = self.as_cards(item.value, written.span, scope)?;
            let Some(cards) = fold::fixed(&cards).filter(|_| item.clauses.is_empty()) else {
                return self.not_fixed(written.span, "the cards that a pile starts with");
            };
            if let Some(card) = (cards & *taken).first() {
                let message = format!("the card {} would start in two piles", self.rules.board.name(card));
                let help = "start all the cards in one pile, and `deal` from it in a `before game` rule";
                return self.refuse(Code::OverlappingSetup, written.span, &message, "it is taken", help);
            }
            *taken = *taken | cards;
            start.extend(cards.iter());
        }
        Ok(start)
    }

    /// The index of each pile that these cards are, or -1 while it is not one of them. `None` if they are other cards.
    fn pile_numbers(&self, set: &Set) -> Option<Vec<Num>> {
        let one =
            |set| self.pile_numbers(set).filter(|all| all.len() <= 1).map(|mut all| all.pop().unwrap_or(fold::NOBODY));
        Some(match set {
            _ if fold::is_none(set) => Vec::new(),
            Set::Mark(slot) => vec![Num::Const(self.rules.cards.pile_of(*slot)? as i32)],
            Set::Union(items) => items.iter().map(|item| self.pile_numbers(item)).collect::<Option<Vec<_>>>()?.concat(),
            Set::If(cond, yes, no) => vec![fold::number_if((**cond).clone(), one(yes)?, one(no)?)],
            Set::Pick(index, items) => {
                vec![fold::pick_number((**index).clone(), items.iter().map(one).collect::<Option<_>>()?, -1)]
            }
            _ => return None,
        })
    }

    /// Each of the piles that are named.
    fn named_piles(&mut self, written: &Expr, scope: Scope) -> Checked<Vec<Num>> {
        let value = self.value(written, scope)?;
        let set = if self.is_about_cards(&value) || value.is_nothing() {
            Some(self.as_cards(value.clone(), written.span, scope)?)
        } else {
            None
        };
        set.and_then(|set| self.pile_numbers(&set))
            .map_or_else(|| self.mismatch(Wanted::Pile, &value, written.span), Ok)
    }

    /// Of several that may or may not be meant, the first that is.
    fn one_pile(&mut self, written: &Expr, scope: Scope) -> Checked<Num> {
        let piles = self.named_piles(written, scope)?;
        if piles.iter().filter(|pile| fold::constant(pile).is_some()).count() > 1 {
            let help = "name one pile; to give cards to each of several, write `deal 1 from … to …`";
            return self.refuse(Code::WrongType, written.span, "cards can go to only one pile", "several piles", help);
        }
        let first = |later, pile: Num| match later {
            fold::NOBODY => pile,
            later => fold::number_if(fold::equals(pile.clone(), -1), later, pile),
        };
        Ok(piles.into_iter().rev().fold(fold::NOBODY, first))
    }

    fn is_any_cards(&mut self, written: &[&Expr], scope: Scope) -> Checked<bool> {
        let mut found = false;
        for expr in written.iter().filter(|_| !self.rules.cards.is_empty()).collect::<Vec<_>>() {
            // `2 man` is no value, and is judged where pieces are put.
            if !matches!(&expr.kind, houserules_syntax::ast::ExprKind::Beside(_)) || self.rules.kinds.is_empty() {
                let value = self.value(expr, scope)?;
                found |= self.is_about_cards(&value);
            }
        }
        Ok(found)
    }

    /// The cards that a move lets the player choose among, and where the chosen one goes. `None` if it moves pieces.
    pub(super) fn playing_card(&mut self, action: &Action, scope: Scope) -> Checked<Option<(Set, Vec<Stmt>)>> {
        let (cards, pile, under) = match action {
            Action::Goes { pieces, legs, to } if legs.is_empty() => (pieces, Some(to), false),
            Action::Put(placement) => (&placement.pieces, Some(&placement.places), placement.under),
            Action::Take(pieces) => (pieces, None, false),
            Action::Goes { .. } => return Ok(None),
        };
        if !self.is_any_cards(&[cards].into_iter().chain(pile).collect::<Vec<_>>(), scope)? {
            return Ok(None);
        }
        let among = self.cards(cards, scope)?;
        self.refuse_to(houserules_rules::Node::Set(&among), cards.span)?;
        let pile = pile.map(|pile| self.one_pile(pile, scope.at(Moment::Making))).transpose()?;
        Ok(Some((among, Vec::from_iter(lay(Set::To, None, pile, under)))))
    }

    /// `None` if the step is not about cards.
    #[inline(never)]
    pub(super) fn card_step(&mut self, step: &Step, scope: Scope) -> Checked<Option<Vec<Stmt>>> {
        let (cards, pile, under) = match &step.kind {
            StepKind::Shuffle(piles) => return self.shuffle_cards(piles, step.span, scope).map(Some),
            StepKind::Deal { amount, cards, to } => {
                self.need_cards(step.span)?;
                let (amount, cards, piles) =
                    (self.number(amount, scope), self.cards(cards, scope), self.named_piles(to, scope));
                return self.deal(amount?, cards?, piles?).map(Some);
            }
            StepKind::Goes { pieces, to } => (pieces, Some(to), false),
            StepKind::Put(placement) => (&placement.pieces, Some(&placement.places), placement.under),
            StepKind::Remove(pieces) => (pieces, None, false),
            _ => return Ok(None),
        };
        if !self.is_any_cards(&[cards].into_iter().chain(pile).collect::<Vec<_>>(), scope)? {
            return Ok(None);
        }
        let (cards, pile) = (self.cards(cards, scope), pile.map(|pile| self.one_pile(pile, scope)).transpose());
        Ok(Some(Vec::from_iter(lay(cards?, None, pile?, under))))
    }

    /// How many, and to which piles, is settled before the first card moves.
    fn deal(&mut self, amount: Num, cards: Set, piles: Vec<Num>) -> Checked<Vec<Stmt>> {
        let (mut steps, is_several) = (Vec::new(), piles.len() > 1);
        let mut numbers: Vec<Num> = [amount].into_iter().chain(piles).collect();
        for number in numbers.iter_mut().filter(|number| is_several && fold::constant(number).is_none()) {
            let local = self.new_local();
            steps.push(Stmt::Let(local, std::mem::replace(number, Num::Local(local))));
        }
        for pile in numbers.split_off(1) {
            steps.extend(lay(self.copy(&cards)?, Some(self.copy(&numbers[0])?), Some(pile), false));
        }
        Ok(steps)
    }

    /// Adds the move by which chance shuffles: each card that it names goes under the others of its pile.
    pub(super) fn add_shuffle(&mut self) {
        let (Some(lying), Some(card)) = (self.rules.cards.lying, self.rules.cards.all.first()) else { return };
        let (entry, rule) = (card.entry, MoveId::new(self.rules.moves.len()));
        if !self.book.says(&Op::ShuffleCards) {
            return;
        } else if rule.index() == limits::MOVE_RULES {
            let _: Checked = self.past_limit("kinds of move", limits::MOVE_RULES);
            return;
        }
        let Ok(left) = self.mark_slots(1) else { return };
        let (name, natural) = ("to be shuffled".to_owned(), vec![fold::nowhere()]);
        let (scope, per_turn, per_piece, spelling) = (Kept::Game, true, false, None);
        self.rules.marks.push(Mark { entry, name, scope, first_slot: left, natural, per_turn, per_piece, spelling });

        let arithmetic = |how, left: Num, right| Num::Arithmetic(how, left.into(), Num::Const(right).into());
        let pile = arithmetic(Arithmetic::Divide, fold::place_counter(lying, Set::To), Lying::PILE);
        let mut effects = vec![Stmt::SetMark(left, Set::Except(Set::Mark(left).into(), Set::To.into()))];
        effects.extend(lay(Set::To, None, Some(arithmetic(Arithmetic::Subtract, pile, 1)), true));
        let form = Form::Point(Set::Mark(left));
        self.dealing_moves.push(MoveRule { choices: Vec::new(), form, condition: fold::YES, effects });
        self.spoken_moves.push(rule);
        self.rules.moves.push(MoveName { entry, name: "shuffle".into(), spelling: None, choices: Vec::new() });
        self.rules.cards.shuffling = Some(Shuffling { rule, left });
    }

    fn shuffle_cards(&mut self, written: &Expr, span: Span, scope: Scope) -> Checked<Vec<Stmt>> {
        self.need_cards(span)?;
        if scope.moment == Moment::Making {
            let help = "shuffle in the `turn`, or in a `before turn` or `after turn` rule";
            return self.refuse(
                Code::Misplaced,
                span,
                "cards cannot be shuffled in the middle of a move",
                "in a move",
                help,
            );
        }
        self.named_piles(written, scope)?;
        let (cards, Shuffling { rule, left }) =
            (self.cards(written, scope)?, self.rules.cards.shuffling.ok_or(Reported)?);
        let offer = Offer { player: PlayerId(0), moves: vec![rule], from: None, condition: fold::YES };
        let draw = Stmt::Move { step: self.waiting_step(span, scope)?, offer, random: true, exit: None };
        Ok(vec![Stmt::SetMark(left, cards), Stmt::While(fold::any(Set::Mark(left)), vec![draw])])
    }
}
