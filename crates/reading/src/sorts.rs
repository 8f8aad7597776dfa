//! What sort of thing a term is, as far as its wording depends on that. A list is of the sort of its items.

use houserules_rules::body::{Function, Later, Noun, Op, Term};
use houserules_rules::{DeclarationId, EntryKind};

use crate::reader::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Truth,
    Number,
    Dice,
    Place,
    Pieces,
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
            Op::Noun(noun) => sort_of_noun(*noun),
            Op::Function(function) => self.sort_of_call(*function, term),
            Op::Later(Later::TurnNumber | Later::GameNumber) => Sort::Number,
            Op::Player(_) | Op::Later(Later::Winners) => Sort::Player,
            Op::Word(_) | Op::Text(_) => Sort::Word,
            Op::Square(_) => Sort::Place,
            Op::Beside => Sort::Pieces,
            Op::Route => Sort::Way,
            Op::Range if matches!(term[0].op, Op::Square(_)) => Sort::Way,
            Op::Range => Sort::Number,
            Op::List | Op::Or => self.common_sort(&term.parts),
            Op::If => self.common_sort(term.rest(1)),
            Op::On => self.sort_of_meeting(term),
            Op::Not => match self.sort(&term[0]) {
                Sort::Truth | Sort::Unknown => Sort::Truth,
                _ => Sort::Place,
            },
            Op::Minus | Op::Except | Op::Of => self.sort(&term[0]),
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
            _ if sorts.iter().any(|sort| sort.is_pieces()) => Sort::Pieces,
            _ => Sort::Place,
        }
    }

    fn sort_of_name(&self, id: DeclarationId, term: &Term) -> Sort {
        match self.word(term) {
            "own" | "enemy" | "rivals" | "opponent" => return Sort::Player,
            "occupied" => return Sort::Pieces,
            "open" | "dark" | "far_rank" | "group" => return Sort::Place,
            "best" | "lowest" | "die" | "showing" | "seat" => return Sort::Number,
            _ => {}
        }
        let declaration = self.declaration(id);
        match declaration.kind {
            EntryKind::Piece => Sort::Kind,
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
            Rank | File if matches!(self.sort(&term[0]), Sort::Number) => Sort::Place,
            Rank | File => Sort::Number,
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
