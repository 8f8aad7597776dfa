//! What sort of thing a term is, as far as its wording depends on that. A list is of the sort of its items.

use houserules_rules::body::{Function, Later, Noun, Op, Term};
use houserules_rules::{DeclarationId, EntryKind};

use crate::cards::is_listed;
use crate::reader::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Truth,
    Number,
    Dice,
    Place,
    Pieces,
    Cards,
    Suit,
    Rank,
    Kind,
    Player,
    Way,
    Word,
    Steps,
    Unknown,
}

/// A chain of definitions may be too long to follow by recursion.
const MOST_DEFINITIONS: usize = 64;

impl Sort {
    /// The sort of a loop's name that goes over these.
    pub fn of_one(self) -> Self {
        match self {
            Self::Dice => Self::Number,
            Self::Pieces => Self::Place,
            other => other,
        }
    }

    pub fn is_pieces(self) -> bool {
        matches!(self, Self::Pieces | Self::Kind | Self::Player)
    }
}

impl Reader<'_> {
    pub fn noun_of(&self, sort: Sort) -> &'static str {
        match sort {
            Sort::Truth => "condition",
            Sort::Number => "number",
            Sort::Dice => "die",
            Sort::Place => self.place,
            Sort::Pieces => "piece",
            Sort::Cards => self.card,
            Sort::Suit => "suit",
            Sort::Rank => "rank",
            Sort::Kind => "kind",
            Sort::Player => "player",
            Sort::Way => "direction",
            Sort::Word => "answer",
            Sort::Steps | Sort::Unknown => "one",
        }
    }

    pub fn sort(&self, term: &Term) -> Sort {
        match &term.op {
            Op::Truth(_) | Op::And | Op::No | Op::Afterwards | Op::CanMove => Sort::Truth,
            Op::Equal | Op::NotEqual | Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => Sort::Truth,
            Op::Number(_) | Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder => Sort::Number,
            Op::Declared(named) => self.sort_of_name(named.id, term),
            Op::Local(local) => self.locals.borrow().get(&local.brought_in).map_or(Sort::Unknown, |known| known.0),
            Op::Noun(Noun::To | Noun::Last) if self.has_only_cards() => Sort::Cards,
            Op::Noun(noun) => sort_of_noun(*noun),
            Op::Function(function) => self.sort_of_call(*function, term),
            Op::Later(Later::TurnNumber | Later::GameNumber | Later::Ends) => Sort::Number,
            Op::Later(Later::Cards | Later::Card) => Sort::Cards,
            Op::Later(Later::Suits | Later::Suit) => Sort::Suit,
            Op::Later(Later::Ranks) => Sort::Rank,
            Op::Word(word) if self.rules.cards.suits.iter().any(|suit| suit.name == *word) => Sort::Suit,
            Op::Word(word) if self.rules.cards.ranks.iter().any(|rank| rank.name == *word) => Sort::Rank,
            Op::Player(_) | Op::Later(Later::Winners) => Sort::Player,
            Op::Word(_) | Op::Text(_) => Sort::Word,
            Op::Square(_) => Sort::Place,
            Op::Beside if self.has_cards(&term[1]) => Sort::Cards,
            Op::Beside => Sort::Pieces,
            Op::Route => Sort::Way,
            Op::Range if matches!(term[0].op, Op::Square(_)) => Sort::Way,
            Op::Range => Sort::Number,
            Op::List | Op::Or => self.common_sort(&term.parts),
            Op::If => self.common_sort(term.rest(1)),
            Op::On => self.sort_of_meeting(term),
            Op::Not => match self.sort(&term[0]) {
                Sort::Truth | Sort::Unknown | Sort::Cards | Sort::Suit | Sort::Rank => Sort::Truth,
                _ => Sort::Place,
            },
            Op::Of if !self.rules.cards.is_empty() && self.sort(&term[1]) == Sort::Suit => Sort::Cards,
            Op::Minus | Op::Except | Op::Of => match self.sort(&term[0]) {
                Sort::Rank if term.op == Op::Minus => Sort::Number,
                Sort::Suit | Sort::Rank if term.op == Op::Except && !is_listed(term) => Sort::Cards,
                Sort::Number if term.op == Op::Except && self.has_cards(&term[1]) => Sort::Cards,
                sort => sort,
            },
            Op::Where => self.sort_of_loop(&term[0], &term[1]),
            Op::Each => {
                let sort = self.sort_of_loop(&term[0], &term[1]).of_one();
                if let Op::Local(local) = &term[0].op {
                    self.locals.borrow_mut().entry(local.brought_in).or_insert((sort, String::new()));
                }
                self.sort(&term[3])
            }
            Op::Block => Sort::Steps,
            _ => Sort::Unknown,
        }
    }

    fn has_cards(&self, term: &Term) -> bool {
        !self.rules.cards.is_empty() && self.sort(term) == Sort::Cards
    }

    /// In a game with a board too, it goes by whether a pile or a card is named where the mark is set.
    pub fn marks_cards(&self, id: DeclarationId) -> bool {
        let is_cards = |term: &Term| {
            matches!(term.op, Op::Later(Later::Card | Later::Cards)) || self.named(term, EntryKind::Pile).is_some()
        };
        let steps = self.rules.entries.iter().flat_map(|entry| self.rules.body(entry).all());
        let changes = steps.filter(|step| matches!(step.op, Op::Set | Op::Increase) && step[0].declared() == Some(id));
        let mut values = changes.map(|change| &change[1]).chain([self.declaration(id).body()]);
        self.has_only_cards() || !self.rules.cards.is_empty() && values.any(|value| value.all().any(is_cards))
    }

    /// A loop with a name goes over the pieces of one player or of `enemy`, and over the pieces of a kind.
    pub fn sort_of_loop(&self, name: &Term, things: &Term) -> Sort {
        let is_side = matches!(things.op, Op::Player(_) | Op::Noun(Noun::Me))
            || matches!(self.word(things), "own" | "enemy" | "opponent");
        match self.sort(things) {
            Sort::Player if is_side && !name.is_absent() => Sort::Pieces,
            Sort::Kind if things.op != Op::List && !name.is_absent() => Sort::Pieces,
            sort => sort,
        }
    }

    fn common_sort(&self, terms: &[Term]) -> Sort {
        let either = |one, other| match (one, other) {
            (known, Sort::Unknown) | (Sort::Unknown, known) => known,
            _ if one == other => one,
            (Sort::Truth, _) | (_, Sort::Truth) => Sort::Truth,
            (Sort::Rank, Sort::Number) | (Sort::Number, Sort::Rank) => Sort::Rank,
            (Sort::Cards | Sort::Suit, _) | (_, Sort::Cards | Sort::Suit) => Sort::Cards,
            (Sort::Way, _) | (_, Sort::Way) => Sort::Way,
            _ if Sort::is_pieces(one) && Sort::is_pieces(other) => Sort::Pieces,
            _ => Sort::Place,
        };
        terms.iter().map(|term| self.sort(term)).fold(Sort::Unknown, either)
    }

    /// `a on b` either asks whether one thing is among others, or is what two sets share.
    fn sort_of_meeting(&self, term: &Term) -> Sort {
        let sorts: Vec<_> = term.parts.iter().map(|part| self.sort(part)).collect();
        match sorts[..] {
            [Sort::Number | Sort::Unknown, Sort::Number | Sort::Dice] if term[0].op != Op::Range => Sort::Truth,
            [one @ (Sort::Kind | Sort::Player | Sort::Way | Sort::Word), other] if one == other => Sort::Truth,
            [Sort::Suit, Sort::Suit] | [Sort::Rank | Sort::Number, Sort::Rank | Sort::Number]
                if !is_listed(&term[0]) =>
            {
                Sort::Truth
            }
            _ if sorts.iter().any(|sort| matches!(sort, Sort::Cards | Sort::Suit | Sort::Rank)) => Sort::Cards,
            _ if sorts.iter().any(|sort| sort.is_pieces()) => Sort::Pieces,
            _ => Sort::Place,
        }
    }

    fn sort_of_name(&self, id: DeclarationId, term: &Term) -> Sort {
        match self.word(term) {
            "own" | "enemy" | "rivals" | "opponent" => return Sort::Player,
            "top" | "bottom" if self.has_only_cards() || self.has_cards(&term[0]) => return Sort::Cards,
            "occupied" => return Sort::Pieces,
            "open" | "dark" | "far_rank" | "group" => return Sort::Place,
            "best" | "lowest" | "die" | "showing" | "seat" => return Sort::Number,
            _ => {}
        }
        let declaration = self.declaration(id);
        match declaration.kind {
            EntryKind::Piece => Sort::Kind,
            EntryKind::Cards | EntryKind::Pile => Sort::Cards,
            EntryKind::Mark if self.marks_cards(id) => Sort::Cards,
            EntryKind::Area | EntryKind::Mark => Sort::Place,
            EntryKind::Move => Sort::Truth,
            EntryKind::Counter if declaration.body().is_absent() => Sort::Number,
            _ => {
                if let Some(&known) = self.sorts.borrow().get(&id) {
                    return known;
                }
                if self.sorts.borrow().values().filter(|&&sort| sort == Sort::Unknown).count() > MOST_DEFINITIONS {
                    return Sort::Unknown;
                }
                self.sorts.borrow_mut().insert(id, Sort::Unknown);
                for (parameter, argument) in declaration.parameters.iter().zip(&term.parts) {
                    if let (Op::Local(local), sort) = (&parameter.op, self.sort(argument)) {
                        self.locals.borrow_mut().entry(local.brought_in).or_insert((sort, String::new()));
                    }
                }
                let sort = self.sort(declaration.body());
                self.sorts.borrow_mut().insert(id, sort);
                sort
            }
        }
    }

    fn sort_of_call(&self, function: Function, term: &Term) -> Sort {
        use Function::*;
        match function {
            Count | Depth | Sum | Highest | Number | Longest => Sort::Number,
            Rank | File => match self.sort(&term[0]) {
                Sort::Number | Sort::Rank if self.has_only_cards() => Sort::Cards,
                Sort::Number => Sort::Place,
                sort if sort == Sort::Cards || self.has_only_cards() => Sort::Rank,
                _ => Sort::Number,
            },
            Pick => self.sort(&term[1]).of_one(),
            Kind => Sort::Kind,
            Owner => Sort::Player,
            Offset => Sort::Way,
            Ahead | Ray | Reach => Sort::Place,
            Attacked => Sort::Truth,
            Flick => Sort::Steps,
        }
    }
}

fn sort_of_noun(noun: Noun) -> Sort {
    use Noun::*;
    match noun {
        Me | Mover | Previous | Next | Starter | Players | Playing => Sort::Player,
        Board | Empty | From | To | Victim | Last => Sort::Place,
        Dice => Sort::Dice,
        Piece => Sort::Kind,
        Way => Sort::Way,
        RoundOver => Sort::Truth,
        Repetitions | Clock => Sort::Number,
    }
}
