//! Cards and tiles, their suits and ranks, and what is asked about them.

use houserules_rules::EntryKind;
use houserules_rules::body::{Function, Later, Noun, Op, Term};

use crate::english::{cardinal, ordinal, plural, series, spoken};
use crate::reader::Reader;
use crate::settle::number;
use crate::sorts::Sort;
use crate::things::{Head, Things};

fn is_location(tail: &str) -> bool {
    tail.starts_with("in ") || tail.starts_with("on ")
}

/// Whether a term is several suits or ranks. One alone stands for its cards.
pub fn is_listed(term: &Term) -> bool {
    matches!(term.op, Op::List | Op::Range | Op::Where | Op::Each | Op::Later(Later::Suits | Later::Ranks))
        || term.op == Op::Except && is_listed(&term[0])
}

impl Reader<'_> {
    /// The cards that a term stands for where cards are needed.
    pub fn cards(&self, term: &Term) -> Things {
        let any = Things::class(self.card);
        if let Some(piles) = self.piles(term, false) {
            return any.with(format!("{} {piles}", if piles == "the table" { "on" } else { "in" }));
        }
        match (&term.op, self.sort(term)) {
            (Op::Later(Later::Cards), _) => any,
            (Op::Later(Later::Card) | Op::Noun(Noun::To | Noun::Last), _) => Things::named(
                self.chosen.borrow().clone().unwrap_or_else(|| format!("the {} played", self.card)),
                false,
            ),
            (Op::Declared(_), _) if let Some(pack) = self.named(term, EntryKind::Cards) => {
                let is_only = self.rules.entries.iter().filter(|entry| entry.kind == EntryKind::Cards).count() == 1;
                if is_only { any } else { any.with(format!("of the “{}” set", spoken(&pack.name))) }
            }
            (Op::Declared(_), Sort::Cards) if let end @ ("top" | "bottom") = self.word(term) => {
                self.by_height(&format!("the {end} {}", self.card), "of", &term[0])
            }
            (Op::Function(Function::Pick), _) if !is_listed(&term[1]) => {
                let which = match number(&term[0]) {
                    Some(1) => return self.by_height(&format!("the top {}", self.card), "of", &term[1]),
                    Some(nth) => format!("the {} {}", ordinal(nth), self.card),
                    None => format!("the {} at position {}", self.card, self.operand(&term[0])),
                };
                self.by_height(&which, "from the top of", &term[1])
            }
            (Op::Function(Function::Rank), Sort::Cards) => self.cards(&term[0]),
            (Op::On, _) => term.parts.iter().map(|part| self.cards(part)).fold(any, |all, more| self.shared(all, more)),
            (Op::Of, _) if self.sort(&term[1]) == Sort::Suit => self.of_suit(term),
            (Op::Of, Sort::Cards) => self.as_seen_by(self.who(&term[1]), || self.cards(&term[0])),
            (Op::Or | Op::List, _) => self.united(term.parts.iter().map(|part| self.cards(part))),
            (Op::Except, _) => {
                let others = self.cards(&term[1]);
                self.cards(&term[0]).with(match self.as_tail(&others) {
                    Some(tail) => format!("not {tail}"),
                    None => format!("(other than {})", others.one()),
                })
            }
            (Op::Word(suit), Sort::Suit) => match suit.strip_suffix('s').filter(|one| plural(one) == *suit) {
                Some(one) => Things::class(&spoken(one)),
                None => any.with(format!("of the {} suit", spoken(suit))),
            },
            (Op::Word(rank), _) => Things::class(&spoken(rank)),
            (Op::Number(rank @ 2..=10), _) if self.card == "card" => Things::class(&cardinal(*rank)),
            (Op::Function(Function::Rank) | Op::Later(Later::Suit), sort @ (Sort::Suit | Sort::Rank)) => {
                any.with(format!("with the same {} as {}", self.noun_of(sort), self.one_card(&term[0])))
            }
            (_, sort @ (Sort::Suit | Sort::Rank)) if is_listed(term) => {
                any.with(format!("of any {}", self.members(term, false).replacen("one of", self.noun_of(sort), 1)))
            }
            (_, Sort::Suit | Sort::Rank) => any.with(format!("of {}", self.operand(term))),
            (_, Sort::Number | Sort::Dice) if self.card == "tile" => {
                any.with(format!("showing {}", self.operand(term)))
            }
            (_, Sort::Number | Sort::Dice) => any.with(format!("whose rank is {}", self.operand(term))),
            (Op::Declared(_), _) if self.named(term, EntryKind::Mark).is_none() => {
                Things::named(self.the_cited(&plural(self.card), term), true)
            }
            _ => self.places(term),
        }
    }

    fn by_height(&self, which: &str, joint: &str, among: &Term) -> Things {
        let (cards, noun) = (self.cards(among), self.card);
        let text = match (self.piles(among, false), cards.bare(false)) {
            (Some(piles), _) => format!("{which} {joint} {piles}"),
            (None, Some((_, words))) if joint == "of" => {
                which.replacen(&format!(" {noun}"), &format!("most {words}"), 1)
            }
            _ => format!("{which} {joint} {}", cards.all()),
        };
        Things::named(text, false)
    }

    /// Like `a queen of spades`.
    fn of_suit(&self, term: &Term) -> Things {
        match (self.cards(&term[0]), &term[1].op) {
            (cards, Op::Word(suit)) if cards.tails.is_empty() && !cards.is_one() => {
                cards.with(format!("of {}", spoken(suit)))
            }
            (cards, _) => self.shared(cards, self.cards(&term[1])),
        }
    }

    /// Like `in your hand`, where that is all there is to say of some cards.
    fn as_tail<'t>(&self, cards: &'t Things) -> Option<&'t str> {
        let [tail] = &cards.tails[..] else { return None };
        (cards.is_just(self.card) && (is_location(tail) || tail.starts_with("of "))).then_some(tail)
    }

    fn shared(&self, mut one: Things, mut other: Things) -> Things {
        if one.is_just(self.card) && !other.is_just(self.card) || other.is_one() && !one.is_one() {
            std::mem::swap(&mut one, &mut other);
        }
        match other.is_just(self.card) {
            true => one.tails.extend(other.tails),
            false => one.tails.push(format!("among {}", other.all())),
        }
        // A long tail would seem to own the pile that came after it.
        let is_brief = |tail: &str| tail.split(' ').count() <= 4 && tail.starts_with("of ");
        one.tails.sort_by_key(|tail| (!is_brief(tail), !is_location(tail)));
        one
    }

    /// Like `that card`. Of several, rules take the first.
    pub fn one_card(&self, term: &Term) -> String {
        let (cards, is_one_suit) = (self.cards(term), |part: &Term| self.sort(part) == Sort::Suit && !is_listed(part));
        match cards.bare(false) {
            _ if cards.is_one() => cards.all(),
            Some((_, words)) if self.piles(term, false).is_some() => format!("the {words}"),
            Some((_, words)) if term.op == Op::On && term.parts.iter().any(is_one_suit) => {
                format!("the lowest {words}")
            }
            _ => format!("the first, in the order of the pack, of {}", cards.all()),
        }
    }

    /// A value that is worked out from cards, if the term is one.
    pub fn card_value(&self, term: &Term) -> Option<String> {
        let is_of_cards = || self.sort(&term[0]) == Sort::Cards || self.has_only_cards();
        Some(match &term.op {
            Op::Word(word) if self.sort(term) != Sort::Word => spoken(word),
            Op::Later(Later::Suits) => "the suits".into(),
            Op::Later(Later::Ranks) => "the ranks".into(),
            Op::Later(Later::Card | Later::Cards) => self.cards(term).all(),
            Op::Later(Later::Suit) if term[0].op == Op::Nothing => "no suit".into(),
            Op::Later(Later::Suit) => format!("the suit of {}", self.one_card(&term[0])),
            Op::Later(Later::Ends) => format!("the two ends of {}", self.one_card(&term[0])),
            Op::Function(Function::Rank) if self.sort(term) == Sort::Rank => {
                format!("the rank of {}", self.one_card(&term[0]))
            }
            Op::Function(Function::Owner) if is_of_cards() => format!("the holder of {}", self.cards(&term[0]).one()),
            Op::Function(Function::Pick) if self.sort(&term[1]) == Sort::Cards && !is_listed(&term[1]) => {
                self.cards(term).all()
            }
            _ => return None,
        })
    }

    /// That there are such cards, that a card is one of them, or that a counter holds a suit or a rank.
    pub fn card_claim(&self, term: &Term, holds: bool) -> Option<String> {
        let (not, card) = (if holds { "" } else { " not" }, self.card);
        match (self.sort(term), &term.op) {
            (Sort::Suit | Sort::Rank, _) if !is_listed(term) => Some(format!("{} is{not} set", self.value(term))),
            (Sort::Cards, Op::Later(Later::Card)) => {
                Some(format!("{} {card} has been played in this turn", if holds { "a" } else { "no" }))
            }
            (Sort::Cards, Op::On) => {
                let parts: Vec<_> = term.parts.iter().map(|part| self.cards(part)).collect();
                let is_subject = |part: &Things| matches!(part.head, Head::Named { is_many: false, .. });
                let Some(at) = parts.iter().position(is_subject) else { return Some(self.cards(term).exist(holds)) };
                let others = parts.iter().enumerate().filter(|(index, _)| *index != at);
                let rest = others.fold(Things::class(card), |all, (_, more)| self.shared(all, more.clone()));
                let what = self.as_tail(&rest).map_or_else(|| rest.one(), str::to_owned);
                Some(format!("{} is{not} {what}", parts[at].all()))
            }
            (Sort::Cards, Op::Declared(_)) if let Some(pile) = self.own_pile(term) => {
                let (me, amount) = (self.me(), if holds { format!("a {card}") } else { format!("no {card}s") });
                Some(me.does(&format!("have {amount} in {} {pile}", if me.is_you() { "your" } else { "their" })))
            }
            (Sort::Cards, Op::Or) if self.piles(term, false).is_none() => {
                let clauses: Vec<_> = term.parts.iter().map(|part| self.enclosed(part, holds)).collect();
                Some(series(&clauses, if holds { "or" } else { "and" }))
            }
            (Sort::Cards, Op::If | Op::Where) => None,
            (Sort::Cards, _) => Some(self.cards(term).exist(holds)),
            _ => None,
        }
    }
}
