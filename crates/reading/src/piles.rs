//! Piles, and the moves and steps that take cards from one to another.

use houserules_rules::body::{Later, Noun, Op, Per, Term};
use houserules_rules::{Declaration, DeclarationId, EntryKind};

use crate::english::{indefinite, is_plural, plural, sentence, series, so_many, spoken};
use crate::reader::{Reader, Who};
use crate::settle::number;
use crate::sorts::Sort;

/// These need no "pile" after them.
const PLAIN_NAMES: [&str; 8] = ["hand", "stock", "deck", "pack", "table", "trick", "talon", "boneyard"];

impl Reader<'_> {
    /// Like `hand` or `“beaten” pile`, which is a singular.
    fn pile_noun(&self, id: DeclarationId) -> String {
        let name = spoken(&self.declaration(id).name);
        let is_plain = PLAIN_NAMES.contains(&&*name) || name.ends_with("pile") || self.is_players_word(id);
        if is_plain && !is_plural(&name) { name } else { format!("“{name}” pile") }
    }

    /// Like `your hand` or `the stock`.
    pub fn pile(&self, id: DeclarationId) -> String {
        let noun = self.pile_noun(id);
        if self.declaration(id).per.contains(&Per::Player) { self.me().owns(&noun) } else { format!("the {noun}") }
    }

    /// The noun of a pile that each player has, if the term names one.
    pub fn own_pile(&self, term: &Term) -> Option<String> {
        self.named(term, EntryKind::Pile).filter(|pile| pile.per.contains(&Per::Player))?;
        Some(self.pile_noun(term.declared()?))
    }

    /// The name of whole piles. Those of several players are taken together, unless it is `each`.
    pub fn piles(&self, term: &Term, each: bool) -> Option<String> {
        let (pile, whose) = match term.op {
            Op::Declared(_) => return self.named(term, EntryKind::Pile).and(term.declared()).map(|id| self.pile(id)),
            Op::Or | Op::List => {
                let names: Option<Vec<_>> = term.parts.iter().map(|part| self.piles(part, each)).collect();
                return Some(series(&names?, if each { "and" } else { "or" }));
            }
            Op::Of if self.sort(&term[1]) == Sort::Player => (&term[0], &term[1]),
            Op::Beside if term.parts.len() == 2 && self.sort(&term[0]) == Sort::Player => (&term[1], &term[0]),
            _ => return None,
        };
        let Some(noun) = self.own_pile(pile).filter(|_| self.are_several(whose)) else {
            return self.as_seen_by(self.who(whose), || self.piles(pile, each));
        };
        Some(match whose.op {
            _ if each => self.each_of(whose).owns(&noun),
            Op::Noun(Noun::Players) => format!("the players' {}", plural(&noun)),
            _ => format!("the {} of {}", plural(&noun), self.value(whose)),
        })
    }

    /// Whether a term may be more than one player.
    pub fn are_several(&self, players: &Term) -> bool {
        let meant = self.named(players, EntryKind::Definition).map_or(players, Declaration::body);
        match self.word(players) {
            "enemy" | "rivals" => self.rules.players.len() > 2,
            _ => matches!(
                meant.op,
                Op::Noun(Noun::Players | Noun::Playing)
                    | Op::Later(Later::Winners)
                    | Op::Where
                    | Op::Except
                    | Op::List
                    | Op::Or
            ),
        }
    }

    /// Some players, as a singular.
    pub fn each_of(&self, players: &Term) -> Who {
        match self.who(players) {
            who if who.0.starts_with("each ") || !self.are_several(players) => who,
            who => Who(format!("each of {}", who.0)),
        }
    }

    pub fn pile_declared(&self, start: &Term) -> String {
        let (noun, cards) = (self.pile_noun(self.subject), plural(self.card));
        let start = match start.op {
            Op::Absent | Op::Nothing => format!("no {cards}"),
            _ => self.cards(start).all().replacen(&format!("the {cards}"), &format!("all the {cards}"), 1),
        };
        sentence(&match self.declaration(self.subject).per.contains(&Per::Player) {
            true => format!("each player has {}, which starts with {start}", indefinite(&noun)),
            false => format!("the {noun} starts with {start}"),
        })
    }

    /// Whether a `goes`, `put`, `take` or `remove` is done with cards.
    pub fn is_with_cards(&self, action: &Term) -> bool {
        matches!(action.op, Op::Goes | Op::Put { .. } | Op::Take | Op::Remove)
            && action.parts.iter().any(|part| matches!(self.sort(part), Sort::Cards | Sort::Suit | Sort::Rank))
    }

    fn target(&self, piles: &Term) -> String {
        match piles.op {
            Op::If => {
                format!(
                    "{} (if {}; otherwise {})",
                    self.target(&piles[1]),
                    self.clause(&piles[0]),
                    self.target(&piles[2])
                )
            }
            _ => self.piles(piles, true).unwrap_or_else(|| self.value(piles)),
        }
    }

    /// Like `goes to the stock`, for the cards of an action.
    fn fate(&self, action: &Term, is_one: bool) -> String {
        let (go, leave) = if is_one { ("goes", "leaves") } else { ("go", "leave") };
        match action.op {
            Op::Take | Op::Remove => format!("{leave} the game"),
            Op::Put { under: true } => format!("{go} to the bottom of {}", self.target(&action[1])),
            _ => format!("{go} to {}", self.target(&action[1])),
        }
    }

    /// The action of a move. It gives the card its name.
    pub fn playing(&self, action: &Term) -> String {
        let cards = self.cards(&action[0]);
        let (which, that) = (cards.one(), format!("that {}", self.card));
        self.chosen.replace(Some(that));
        let fate = self.fate(action, true);
        if cards.is_one() { format!("{which} {fate}") } else { format!("you choose {which}, and it {fate}") }
    }

    /// `None` if the step is not about cards.
    pub fn card_step(&self, step: &Term) -> Option<String> {
        Some(match step.op {
            Op::ShuffleCards if matches!(step[0].op, Op::Or | Op::List) => {
                format!("{} are each shuffled", self.target(&step[0]))
            }
            Op::ShuffleCards => format!("{} is shuffled", self.target(&step[0])),
            Op::Deal => {
                let source = self.piles(&step[1], false).unwrap_or_else(|| self.cards(&step[1]).all());
                let way = format!("dealt from {source} to {}", self.target(&step[2]));
                match number(&step[0]) {
                    Some(1) => format!("one {} is {way}", self.card),
                    Some(count) => format!("{} are {way}", so_many(count.max(0), self.card)),
                    None => format!("as many {} as {} are {way}", plural(self.card), self.operand(&step[0])),
                }
            }
            _ if self.is_with_cards(step) => {
                let cards = self.cards(&step[0]);
                format!("{} {}", cards.all(), self.fate(step, cards.is_one()))
            }
            _ => return None,
        })
    }
}
