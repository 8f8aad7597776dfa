//! `cards` declarations: their suits, ranks and tiles.

use houserules_rules::{Card, Code, Face, Place, PlaceId, Places, Rank, Set, Span, Suit, limits};
use houserules_syntax::ast::{BodyKind, Expr, ExprKind, Name};

use super::scope::Scope;
use super::value::Value;
use super::{Checked, Lowering, Meaning, Reported};
use crate::book::{Declared, Target};
use crate::fold;
use crate::vocabulary::Later;

const HIGHEST_RANK: i32 = 999;

/// One item of a list of suits or ranks.
struct Listed<'e> {
    word: Option<&'e Name>,
    number: i32,
    copies: usize,
    span: Span,
}

/// A capital, unless an earlier word has it.
fn short<'t>(word: &str, mut taken: impl Iterator<Item = &'t String>) -> String {
    let capital: String = word.chars().take(1).flat_map(char::to_uppercase).collect();
    if taken.any(|other| *other == capital) { word.to_owned() } else { capital }
}

impl Lowering<'_> {
    pub(super) fn pack(&mut self, index: usize, declared: &Declared) -> Checked {
        let body = declared.body.ok_or(Reported)?;
        let faces: Vec<(Face, usize)> = match &body.kind {
            BodyKind::Value(Expr { kind: ExprKind::Call { name, arguments }, .. })
                if self.book.find(&name.text, name.span.file, true) == Some(Target::Later(Later::Pairs)) =>
            {
                self.tiles(arguments.first().ok_or(Reported)?)?
            }
            BodyKind::Value(ranks) => {
                self.ranks(ranks)?.into_iter().map(|(rank, copies)| (Face::Card { suit: 0, rank }, copies)).collect()
            }
            BodyKind::Pack { suits, ranks } => {
                let (suits, ranks) = (self.suits(suits, declared)?, self.ranks(ranks)?);
                self.at_most(suits.len() * ranks.len(), limits::PLACES, "cards", body.span)?;
                let of_suit = |&(suit, packs): &(i32, usize)| {
                    ranks.iter().map(move |&(rank, copies)| (Face::Card { suit, rank }, packs * copies))
                };
                suits.iter().flat_map(of_suit).collect()
            }
            _ => return Err(Reported),
        };
        let count = faces.iter().map(|(_, copies)| copies).sum::<usize>() + self.rules.board.places.len();
        self.at_most(count, limits::PLACES, "cards and places", body.span)?;
        let mut places = Places::NONE;
        for face in faces.into_iter().flat_map(|(face, copies)| std::iter::repeat_n(face, copies)) {
            let (cards, place) = (&mut self.rules.cards, PlaceId::new(self.rules.board.places.len()));
            let first_copy = cards.all.iter().find(|card| card.face == face).map_or(place, |card| card.place);
            cards.all.push(Card { entry: self.entries[index], place, first_copy, face });
            self.rules.board.places.push(Place { name: String::new(), square: None, number: None });
            places.insert(place);
        }
        // A card with no suit is written otherwise once some have one.
        let (board, cards) = (&mut self.rules.board, &self.rules.cards);
        board.card_names.clear();
        for card in &cards.all {
            board.places[card.place.index()].name = cards.written(card.face, false);
            let names = cards.spellings(card.face).into_iter().filter(|_| card.first_copy == card.place);
            board.card_names.extend(names.map(|name| (card.place, name)));
        }
        self.rules.board.cards = self.rules.board.cards | places;
        self.meanings[index] = Meaning::Value(Value::Places(Set::fixed(places)));
        Ok(())
    }

    fn tiles(&mut self, numbers: &Expr) -> Checked<Vec<(Face, usize)>> {
        let mut ends = self.fixed_numbers(numbers, "the ends of the tiles")?;
        ends.sort_unstable();
        ends.dedup();
        self.at_most(ends.len() * (ends.len() + 1) / 2, limits::PLACES, "tiles", numbers.span)?;
        ends.iter().try_for_each(|&end| self.refuse_odd_rank(end, numbers.span))?;
        let with_high = |(at, &high)| ends[..=at].iter().map(move |&low| (Face::Tile { high, low }, 1));
        Ok(ends.iter().enumerate().flat_map(with_high).collect())
    }

    fn refuse_odd_rank(&mut self, number: i32, span: Span) -> Checked {
        if (0..=HIGHEST_RANK).contains(&number) {
            return Ok(());
        }
        let help = format!("use numbers from 0 to {HIGHEST_RANK}");
        self.refuse(Code::OutOfBounds, span, &format!("no card or tile can have the number {number}"), "here", &help)
    }

    fn listed<'e>(&mut self, expr: &'e Expr, copies: usize, found: &mut Vec<Listed<'e>>) -> Checked {
        self.at_most(copies.max(found.len()), limits::PLACES, "cards", expr.span)?;
        match &expr.kind {
            ExprKind::List(items) => items.iter().try_for_each(|item| self.listed(item, copies, found)),
            ExprKind::Beside(words) if let [times, things] = &words[..] => {
                let times = self.fixed_number(times, Scope::start(), "the number of copies")?;
                self.listed(things, copies * times.max(0) as usize, found)
            }
            ExprKind::If { condition, then, otherwise } => match self.condition(condition, Scope::start())? {
                fold::YES => self.listed(then, copies, found),
                fold::NO => self.listed(otherwise, copies, found),
                _ => self.not_fixed(condition.span, "which cards there are"),
            },
            ExprKind::Name(word) if self.book.find(&word.text, word.span.file, false) == Some(Target::Word) => {
                found.push(Listed { word: Some(word), number: 0, copies, span: expr.span });
                Ok(())
            }
            _ => {
                let numbers = self.fixed_numbers(expr, "which cards there are")?;
                found.extend(numbers.into_iter().map(|number| Listed { word: None, number, copies, span: expr.span }));
                Ok(())
            }
        }
    }

    fn refuse_taken(&mut self, word: &Name, is_taken: bool) -> Checked {
        if !is_taken {
            return Ok(());
        }
        let message = format!("`{}` cannot be both a suit and a rank", word.text);
        self.refuse(Code::Duplicate, word.span, &message, "taken", "choose another name for one of them")
    }

    /// Each suit's number, and how many times it is there.
    fn suits(&mut self, written: &Expr, declared: &Declared) -> Checked<Vec<(i32, usize)>> {
        let mut listed = Vec::new();
        self.listed(written, 1, &mut listed)?;
        let mut symbols = declared.written.into_iter().flat_map(|written| written.text.split_whitespace());
        let mut numbers = Vec::new();
        for item in listed {
            let Some(word) = item.word else {
                let help = "write the suits first, as in `[hearts, spades] by [7..10, jack]`";
                return self.refuse(Code::WrongType, item.span, "a suit needs a name", "not a name of its own", help);
            };
            self.refuse_taken(word, self.rules.cards.ranks.iter().any(|rank| rank.name == word.text))?;
            let (suits, symbol) = (&mut self.rules.cards.suits, symbols.next().map(str::to_owned));
            let index = suits.iter().position(|suit| suit.name == word.text).unwrap_or(suits.len());
            if index == suits.len() {
                let short = short(&word.text, suits.iter().map(|suit| &suit.short));
                suits.push(Suit { name: word.text.clone(), short, symbol });
            }
            numbers.push((index as i32 + 1, item.copies));
        }
        Ok(numbers)
    }

    /// Each rank's number, and how many times it is there. A word ranks just above the item before it.
    fn ranks(&mut self, written: &Expr) -> Checked<Vec<(i32, usize)>> {
        let mut listed = Vec::new();
        self.listed(written, 1, &mut listed)?;
        let first_number = listed.iter().zip(0..).find(|(item, _)| item.word.is_none());
        let above_all = self.rules.cards.ranks.last().map_or(1, |rank| rank.number + 1);
        let mut next = first_number.map_or(above_all, |(item, words_before)| item.number - words_before);
        let mut numbers: Vec<(i32, usize)> = Vec::new();
        for item in listed {
            let name = item.word.map_or(item.number.to_string(), |word| word.text.clone());
            let known = self.rules.cards.ranks.iter().find(|rank| rank.name == name).map(|rank| rank.number);
            let number = known.unwrap_or(if item.word.is_some() { next } else { item.number });
            self.refuse_odd_rank(number, item.span)?;
            let is_taken = known.is_none() && self.rules.cards.rank(number).is_some();
            if is_taken || numbers.last().is_some_and(|&(before, _)| before > number) {
                let help = "a number ranks as itself, and a word just above what stands before it. List them from the \
                            lowest up, and give any other order with a definition, like \
                            `define strength(card): if rank(card) == 2 then 15 else rank(card)`";
                let message = format!("`{name}` does not rank above the cards before it");
                return self.refuse(Code::WrongType, item.span, &message, "out of order", help);
            }
            if let Some(word) = item.word {
                self.refuse_taken(word, self.rules.cards.suits.iter().any(|suit| suit.name == word.text))?;
            }
            if known.is_none() {
                let ranks = &mut self.rules.cards.ranks;
                let short = item.word.map_or(name.clone(), |_| short(&name, ranks.iter().map(|rank| &rank.short)));
                ranks.insert(ranks.partition_point(|rank| rank.number < number), Rank { number, name, short });
            }
            numbers.push((number, item.copies));
            next = number + 1;
        }
        Ok(numbers)
    }
}
