//! What rules ask about cards.

use std::sync::Arc;

use houserules_rules::{Code, Face, Num, Set, Span, Unit};
use houserules_syntax::ast::Expr;

use super::report::Wanted;
use super::scope::Scope;
use super::value::{Class, Item, Value};
use super::{Checked, Lowering, Reported};
use crate::fold;
use crate::vocabulary::Later;

/// Whether these are all suits, or ranks, of which some may be written as numbers.
pub fn card_unit(things: &Value) -> Option<Unit> {
    match things {
        Value::Suit(_) | Value::Rank(_) => things.unit(),
        Value::List(items) => items.iter().find_map(|item| card_unit(&item.value)),
        _ => None,
    }
}

fn suit_of(face: Face) -> i32 {
    if let Face::Card { suit, .. } = face { suit } else { 0 }
}

impl Lowering<'_> {
    pub(super) fn all_cards(&self) -> Set {
        Set::fixed(self.rules.board.cards)
    }

    fn has_only_cards(&self) -> bool {
        let board = &self.rules.board;
        !board.cards.is_empty() && board.everywhere() == board.cards
    }

    /// Whether these places are cards. In a game that has a board too, it goes by what they are made from.
    pub(super) fn is_cards(&self, set: &Set) -> bool {
        let cards = self.rules.board.cards;
        match set {
            _ if cards.is_empty() || self.has_only_cards() => !cards.is_empty(),
            Set::Const(places) => !places.is_empty() && (**places - cards).is_empty(),
            Set::Mark(slot) => self.rules.cards.pile_of(*slot).is_some(),
            Set::Local(local) => self.card_locals.contains(local),
            Set::FromTop(..) => true,
            Set::Union(items) | Set::Intersection(items) | Set::Pick(_, items) => {
                items.iter().any(|item| self.is_cards(item))
            }
            Set::Except(inner, _) | Set::Filter(_, inner, _) | Set::Gather(_, _, inner) => self.is_cards(inner),
            Set::If(_, yes, no) => self.is_cards(yes) || self.is_cards(no),
            _ => false,
        }
    }

    /// Whether this stands for cards where places are needed.
    pub(super) fn is_about_cards(&self, value: &Value) -> bool {
        match value {
            Value::Suit(_) | Value::Rank(_) => true,
            Value::Places(set) => self.is_cards(set),
            Value::List(items) if !items.is_empty() => items.iter().any(|item| self.is_about_cards(&item.value)),
            _ => self.has_only_cards() && matches!(value.class(), Class::Number | Class::Nothing),
        }
    }

    pub(super) fn is_one_card(&self, value: &Value) -> bool {
        matches!(value, Value::Places(set) if self.is_cards(set)) && value.described() == "a place"
    }

    pub(super) fn described(&self, value: &Value) -> &'static str {
        match value {
            _ if self.is_one_card(value) => "a card",
            Value::Places(set) if self.is_cards(set) => "some cards",
            other => other.described(),
        }
    }

    /// Whether these are the copies of one card, as `queen of spades` is with two packs.
    pub(super) fn are_copies(&self, set: &Set) -> bool {
        let Some(places) = fold::fixed(set).filter(|places| places.len() > 1) else { return false };
        places.iter().all(|place| Some(self.rules.cards.first_copy(place)) == places.first())
    }

    pub(super) fn cards(&mut self, expr: &Expr, scope: Scope) -> Checked<Set> {
        let value = self.value(expr, scope)?;
        self.as_cards(value, expr.span, scope)
    }

    pub(super) fn as_cards(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Set> {
        match value {
            Value::Number(_) | Value::Range(..) if !self.rules.cards.is_empty() => self.cards_with(value, span, scope),
            _ if matches!(value.class(), Class::Places | Class::Number | Class::Nothing) => {
                let set = self.as_places(value.clone(), span, scope)?;
                let is_board =
                    !fold::is_none(&set) && (fold::extent(&self.rules.board, &set) & self.rules.board.cards).is_empty();
                if is_board { self.mismatch(Wanted::Cards, &value, span) } else { Ok(set) }
            }
            _ => self.mismatch(Wanted::Cards, &value, span),
        }
    }

    pub(super) fn as_suit(&mut self, value: Value, span: Span) -> Checked<Num> {
        match value {
            Value::Suit(suit) => Ok(suit),
            _ if value.is_nothing() => Ok(fold::ZERO),
            _ => self.mismatch(Wanted::Suit, &value, span),
        }
    }

    pub(super) fn refuse_cards_as_pieces(&mut self, value: &Value, span: Span) -> Checked {
        if self.has_only_cards() || matches!(value, Value::Places(set) if self.is_cards(set)) {
            let (message, help) = match value.class() {
                Class::Player => ("a player has no pieces in this game", "name their cards, as in `hand of opponent`"),
                _ => ("this is done with pieces on a board, and not with cards", "cards only go from pile to pile"),
            };
            return self.refuse(Code::WrongType, span, message, self.described(value), help);
        }
        Ok(())
    }

    /// What the name of a suit or a rank stands for. That of cards which an option leaves out stands for nothing.
    pub(super) fn card_word(&self, word: &str) -> Option<Value> {
        let cards = &self.rules.cards;
        let suit =
            cards.suits.iter().position(|suit| suit.name == word).map(|at| Value::Suit(Num::Const(at as i32 + 1)));
        let rank =
            || cards.ranks.iter().find(|rank| rank.name == word).map(|rank| Value::Rank(Num::Const(rank.number)));
        suit.or_else(rank).or_else(|| self.book.is_only_card_word(word).then_some(Value::Nothing))
    }

    fn need(&mut self, is_there: bool, what: &str, span: Span) -> Checked {
        self.tables(span)?;
        if is_there {
            return Ok(());
        } else if !self.mistakes.is_empty() || !self.book.is_sound() {
            return Err(Reported);
        }
        let help = "cards are declared like `cards pack: [hearts, spades] by [7..10, jack]`, and have a `suit` and a `rank`; \
                    tiles like `cards tiles: pairs(0..6)`, and have `ends`";
        self.refuse(Code::Missing, span, &format!("this game has no {what}"), "not in this game", help)
    }

    pub(super) fn need_cards(&mut self, span: Span) -> Checked {
        if self.rules.board.places.is_empty() && self.mistakes.is_empty() && self.book.is_sound() {
            let help = "declare some, like `cards pack: [hearts, spades] by [7..10, jack]`";
            return self.refuse(Code::Missing, span, "this game has no cards", "not in this game", help);
        }
        self.need(!self.rules.cards.is_empty(), "cards", span)
    }

    pub(super) fn card_noun(&mut self, word: Later, span: Span, scope: Scope) -> Checked<Value> {
        self.need_cards(span)?;
        let cards = &self.rules.cards;
        let listed: Vec<Value> = match word {
            Later::Suits => (1..=cards.suits.len() as i32).map(|suit| Value::Suit(Num::Const(suit))).collect(),
            Later::Ranks => cards.ranks.iter().map(|rank| Value::Rank(Num::Const(rank.number))).collect(),
            Later::Card => {
                self.within_turn(true, span, scope)?;
                return Ok(Value::Places(fold::intersection(&self.rules.board, Set::To, self.all_cards())));
            }
            _ => return Ok(Value::Places(self.all_cards())),
        };
        self.need(!listed.is_empty(), if word == Later::Suits { "suits" } else { "ranks" }, span)?;
        Ok(Value::List(listed.into_iter().map(Item::plain).collect()))
    }

    #[inline(never)]
    pub(super) fn card_function(&mut self, word: Later, argument: &Expr, span: Span, scope: Scope) -> Checked<Value> {
        if word == Later::Pairs {
            let help = "write it like `cards tiles \"…\": pairs(0..6)`";
            return self.refuse(Code::Misplaced, span, "`pairs` only declares tiles", "not here", help);
        }
        self.need_cards(span)?;
        let card = self.cards(argument, scope)?;
        match word {
            Later::Suit => {
                self.need(!self.rules.cards.suits.is_empty(), "suits", span)?;
                Ok(Value::Suit(self.property(card, suit_of)?))
            }
            Later::Ends => {
                let has_tiles = !self.rules.cards.with(|face| matches!(face, Face::Tile { .. })).is_empty();
                self.need(has_tiles, "tiles", span)?;
                let [high, low] = [true, false].map(|is_high| {
                    move |face| if let Face::Tile { high, low } = face { if is_high { high } else { low } } else { 0 }
                });
                let (copy, is_there) = (self.copy(&card)?, fold::any(self.copy(&card)?));
                let ends = [self.property(copy, high)?, self.property(card, low)?];
                let item = |end| Item::plain(Value::Number(end)).only_if(is_there.clone());
                Ok(Value::List(ends.into_iter().filter_map(item).collect()))
            }
            _ => Err(Reported),
        }
    }

    fn property(&mut self, card: Set, of: impl Fn(Face) -> i32) -> Checked<Num> {
        let (cards, places) =
            (&self.rules.cards, (0..self.rules.board.places.len()).map(houserules_rules::PlaceId::new));
        let table: Arc<[i32]> = places.map(|place| cards.card(place).map_or(0, |card| of(card.face))).collect();
        self.spend(table.len() / 16)?;
        Ok(fold::lookup(&table, card))
    }

    /// As on a board: of a card its rank, and of ranks their cards.
    pub(super) fn rank_of_cards(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Value> {
        self.need(!self.rules.cards.ranks.is_empty(), "ranks", span)?;
        let is_ranks = value.class() == Class::Number;
        let cards = self.as_cards(value, span, scope)?;
        if is_ranks {
            return Ok(Value::Places(cards));
        }
        self.property(cards, |face| if let Face::Card { rank, .. } = face { rank } else { 0 }).map(Value::Rank)
    }

    /// The player in one of whose piles a card is.
    pub(super) fn holder(&mut self, card: Value, span: Span, scope: Scope) -> Checked<Value> {
        let (card, mut holder) = (self.as_cards(card, span, scope)?, fold::NOBODY);
        for player in self.players().collect::<Vec<_>>().into_iter().rev() {
            let piles = self.rules.cards.piles.iter().filter(|pile| pile.owner == Some(player));
            let held = fold::union(piles.map(|pile| Set::Mark(pile.slot)));
            let card = self.copy(&card)?;
            let holds = fold::any(fold::intersection(&self.rules.board, card, held));
            holder = fold::number_if(holds, Num::Const(player.0.into()), holder);
        }
        Ok(Value::Player(holder))
    }

    /// The cards of a suit, or those that show a number.
    pub(super) fn cards_with(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Set> {
        let (number, is_suit) = match value {
            Value::Suit(suit) => (suit, true),
            Value::Rank(number) | Value::Number(number) => (number, false),
            Value::Range(Num::Const(one), Num::Const(other)) => {
                let within = one.min(other)..=one.max(other);
                return Ok(Set::fixed(self.rules.cards.with(|face| match face {
                    Face::Card { rank, .. } => within.contains(&rank),
                    Face::Tile { high, low } => within.contains(&high) || within.contains(&low),
                })));
            }
            several => {
                let items = self.leaves(several, span)?;
                return self.as_places(Value::List(items), span, scope.looping());
            }
        };
        let cards = &self.rules.cards;
        let with = |number| {
            cards.with(|face| if is_suit { number > 0 && suit_of(face) == number } else { face.shows(number) })
        };
        if let Num::Const(number) = number {
            let found = with(number);
            if found.is_empty() && !is_suit && !scope.is_looping {
                let (message, help) =
                    (format!("no card or tile has a {number}"), "a number stands for the cards of that rank");
                return self.refuse(Code::OffBoard, span, &message, "there is no such card", help);
            }
            return Ok(Set::fixed(found));
        }
        let highest = cards.all.iter().map(|card| match card.face {
            _ if is_suit => suit_of(card.face),
            Face::Card { rank: number, .. } | Face::Tile { high: number, .. } => number,
        });
        let table: Vec<Set> = (0..=highest.max().unwrap_or(0)).map(|number| Set::fixed(with(number))).collect();
        self.spend(table.len())?;
        Ok(fold::pick_set(number, table))
    }

    /// `queen of spades`, and `hand of rivals` for the cards of them all. `None` if `of` means something else here.
    #[inline(never)]
    pub(super) fn cards_of(
        &mut self,
        left: &Expr,
        (whose, span): (&Value, Span),
        scope: Scope,
    ) -> Checked<Option<Set>> {
        if self.rules.cards.is_empty() || self.is_per_place(left, scope) {
            return Ok(None);
        } else if card_unit(whose) == Some(Unit::Suit) {
            let (cards, suit) = (self.cards(left, scope)?, self.as_cards(whose.clone(), span, scope)?);
            return Ok(Some(fold::intersection(&self.rules.board, cards, suit)));
        } else if whose.class() != Class::Player || !whose.is_several() {
            return Ok(None);
        }
        let mut sets = Vec::new();
        for (player, is_named) in self.among_players(whose, span)? {
            match self.value(left, scope.seen_by(player))? {
                Value::Places(cards) if self.is_cards(&cards) => {
                    sets.push(fold::set_if(is_named, cards, fold::nowhere()))
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(fold::union(sets)))
    }

    /// `own hand` and `enemy hand`. `None` if the words are not about cards.
    #[inline(never)]
    pub(super) fn cards_beside(&mut self, words: &[Expr], values: &[Value], scope: Scope) -> Checked<Option<Set>> {
        let ([_, pile], [whose, Value::Places(cards)]) = (words, values) else { return Ok(None) };
        if whose.class() != Class::Player || !self.is_cards(cards) {
            return Ok(None);
        }
        let players = Value::List(self.leaves(whose.clone(), words[0].span)?);
        self.cards_of(pile, (&players, words[0].span), scope)
    }
}
