//! What is known while one declaration is worded.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use houserules_rules::body::{Noun, Op, Term};
use houserules_rules::{Declaration, DeclarationId, EntryKind, Rules, Span};

use crate::english::{ordinal, relative, spoken};
use crate::names::place_noun;
use crate::packs::card_noun;
use crate::sentences::mentions;
use crate::sorts::Sort;

pub struct Reader<'a> {
    pub rules: &'a Rules,
    pub subject: DeclarationId,
    /// What the board's places are called, like "square".
    pub place: &'static str,
    /// "card" or "tile".
    pub card: &'static str,
    /// Whose point of view is taken, and whose was before that.
    views: RefCell<Vec<Who>>,
    /// By where each is brought in.
    pub locals: RefCell<HashMap<Span, (Sort, String)>>,
    /// The nouns of the loops round the present term.
    loops: RefCell<Vec<String>>,
    /// The definitions that were too long to write out, each with the sorts of its arguments.
    pub glossary: RefCell<Vec<(DeclarationId, Vec<Sort>)>>,
    pub sorts: RefCell<HashMap<DeclarationId, Sort>>,
    /// How many more terms may be written out. Definitions that are not in force have had no check of their size.
    pub fuel: Cell<usize>,
    /// Whether settling leaves the definitions of the game as names.
    pub keeps_names: bool,
    /// What `to` is called in a move that only names a place, and `card` in one that plays it.
    pub chosen: RefCell<Option<String>>,
}

/// A player, as a sentence names them.
#[derive(Clone, PartialEq)]
pub struct Who(pub String);

impl Who {
    pub fn you() -> Self {
        Self("you".into())
    }

    pub fn is_you(&self) -> bool {
        self.0 == "you"
    }

    /// Like `you have` or `White has`.
    pub fn does(&self, verb: &str) -> String {
        let (first, rest) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
        let first = match (first, self.is_you()) {
            ("be", true) => "are".into(),
            (_, true) | ("may" | "must" | "can" | "cannot" | "made", _) => first.into(),
            ("be", _) => "is".into(),
            ("have", _) => "has".into(),
            ("do" | "pass" | "go", _) => format!("{first}es"),
            _ => format!("{first}s"),
        };
        format!("{} {first}{rest}", self.0)
    }

    /// Like `your king`, `White's king` or `the king of the player who began`.
    pub fn owns(&self, thing: &str) -> String {
        if self.is_you() {
            format!("your {thing}")
        } else if self.0.is_ascii() && !self.0.ends_with('s') && self.0.split(' ').count() <= 3 {
            format!("{}'s {thing}", self.0)
        } else {
            format!("the {thing} of {}", self.0)
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(rules: &'a Rules, subject: DeclarationId) -> Self {
        Self {
            rules,
            subject,
            place: if has_only_cards(rules) { card_noun(rules) } else { place_noun(rules) },
            card: card_noun(rules),
            views: RefCell::default(),
            locals: RefCell::default(),
            loops: RefCell::default(),
            glossary: RefCell::default(),
            sorts: RefCell::default(),
            fuel: Cell::new(50_000),
            keeps_names: false,
            chosen: RefCell::default(),
        }
    }

    pub fn has_only_cards(&self) -> bool {
        has_only_cards(self.rules)
    }

    pub fn keeping_names(self) -> Self {
        Self { keeps_names: true, ..self }
    }

    pub fn declaration(&self, id: DeclarationId) -> &'a Declaration {
        &self.rules.declarations[id.index()]
    }

    /// The declaration that a term names, if it is of this kind.
    pub fn named(&self, term: &Term, kind: EntryKind) -> Option<&'a Declaration> {
        Some(self.declaration(term.declared()?)).filter(|declaration| declaration.kind == kind)
    }

    /// The word of `standard` that a term is, or else nothing.
    pub fn word(&self, term: &Term) -> &'a str {
        term.declared().filter(|&id| is_standard(self.rules, id)).map_or("", |id| &self.declaration(id).name)
    }

    pub fn me(&self) -> Who {
        self.views.borrow().last().cloned().unwrap_or_else(Who::you)
    }

    /// The one other player, from the present point of view.
    pub fn opponent(&self) -> Who {
        let me = self.me();
        match self.rules.players.len() {
            2 if me.0 == "your opponent" => Who::you(),
            2 => Who(me.owns("opponent")),
            _ => Who(format!("the player after {}", me.0)),
        }
    }

    pub fn as_seen_by<T>(&self, who: Who, word: impl FnOnce() -> T) -> T {
        self.views.borrow_mut().push(who);
        let worded = word();
        self.views.borrow_mut().pop();
        worded
    }

    pub fn name_local(&self, local: &Term, sort: Sort, phrase: String) {
        if let Op::Local(local) = &local.op {
            self.locals.borrow_mut().insert(local.brought_in, (sort, phrase));
        }
    }

    /// Words the inside of a loop, where its name is "that square" or the like. A loop with no name goes over players.
    pub fn in_loop<T>(&self, name: &Term, things: &Term, word: impl FnOnce() -> T) -> T {
        let sort = self.sort_of_loop(name, things);
        let noun = self.loop_noun(name, sort);
        let outer = self.loops.borrow().iter().filter(|outer| **outer == noun).count();
        let phrase =
            if outer == 0 { format!("that {noun}") } else { format!("that {} {noun}", ordinal(outer as i32 + 1)) };
        self.loops.borrow_mut().push(noun);
        self.name_local(name, sort.of_one(), phrase.clone());
        let worded = if name.is_absent() && sort == Sort::Player { self.as_seen_by(Who(phrase), word) } else { word() };
        self.loops.borrow_mut().pop();
        worded
    }

    /// Numbers go by the loop's own name, if that is a word like "face".
    pub fn loop_noun(&self, name: &Term, sort: Sort) -> String {
        match &name.op {
            Op::Local(local) if sort == Sort::Number && local.name.len() > 3 && local.name != "each" => {
                spoken(&local.name)
            }
            _ => self.noun_of(sort).to_owned(),
        }
    }

    /// Like `whose score is 0`, for the condition of a loop or a `where`.
    pub fn such_that(&self, term: &Term) -> String {
        self.in_loop(&term[0], &term[1], || {
            let that = if term[0].is_absent() { self.me().0 } else { self.local(&term[0]) };
            relative(&that, &self.clause(&term[2]))
        })
    }

    /// Like `the “pits”`, `your opponent's “pits”` or `the squares of zone A`.
    pub fn the_cited(&self, noun: &str, term: &Term) -> String {
        let (me, cited) = (self.me(), self.cite(term));
        let phrase = match (cited.starts_with('“'), noun) {
            (true, "") => cited,
            (true, _) => format!("{noun} {cited}"),
            (false, _) if !me.is_you() && noun.is_empty() => return me.owns(&cited),
            (false, "" | "route") if me.is_you() => return cited,
            (false, "route") => cited,
            (false, _) => format!("{noun} of {cited}"),
        };
        if me.is_you() { format!("the {phrase}") } else { me.owns(&phrase) }
    }

    /// What a cited definition goes by: its own name if the reader knows that, and otherwise a letter.
    pub fn label(&self, id: DeclarationId) -> String {
        let (rules, declaration) = (self.rules, self.declaration(id));
        let name = spoken(&declaration.name);
        let is_users = !rules.source(declaration.latest().span.file).built_in;
        let is_told = || {
            rules.entries.iter().any(|entry| {
                !entry.is_aside() && mentions(&entry.sentence, &format!("the {name}"))
                    || mentions(&entry.sentence, &format!("your {name}"))
            })
        };
        if is_users || is_told() {
            return format!("“{name}”");
        }
        let noun = match self.sorts.borrow().get(&id) {
            Some(Sort::Truth) => "condition",
            Some(Sort::Number | Sort::Dice) => "amount",
            Some(Sort::Suit) => "suit",
            Some(Sort::Rank) => "rank",
            Some(Sort::Place) => "zone",
            Some(Sort::Way) => "route",
            Some(Sort::Kind) => "kind",
            Some(Sort::Steps) => "procedure",
            _ => "group",
        };
        let index = self.glossary.borrow().iter().position(|(cited, _)| *cited == id).unwrap_or_default();
        format!("{noun} {}", ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from))
    }

    pub fn local(&self, term: &Term) -> String {
        let Op::Local(local) = &term.op else { return String::new() };
        let known = self
            .locals
            .borrow()
            .get(&local.brought_in)
            .map(|(_, phrase)| phrase.clone())
            .filter(|phrase| !phrase.is_empty());
        known.unwrap_or_else(|| format!("the given {}", spoken(&local.name)))
    }

    /// A definition by its label, with its arguments. It will be explained at the end.
    pub fn cite(&self, term: &Term) -> String {
        let Op::Declared(named) = &term.op else { return String::new() };
        if self.glossary.borrow().iter().all(|(id, _)| *id != named.id) {
            let sorts = term.parts.iter().map(|argument| self.sort(argument)).collect();
            self.glossary.borrow_mut().push((named.id, sorts));
        }
        self.sort(term);
        let name = self.label(named.id);
        let arguments: Vec<_> = term.parts.iter().map(|argument| self.operand(argument)).collect();
        if arguments.is_empty() { name } else { format!("{name} of {}", crate::english::series(&arguments, "and")) }
    }

    pub fn is_me(&self, term: &Term) -> bool {
        term.op == Op::Noun(Noun::Me) || self.word(term) == "own"
    }
}

fn has_only_cards(rules: &Rules) -> bool {
    !rules.cards.is_empty() && rules.cards.all.len() == rules.board.places.len()
}

/// Whether it is a word of `standard` that no file replaces.
pub fn is_standard(rules: &Rules, id: DeclarationId) -> bool {
    let standard = rules.sources.first().and_then(|root| root.parents.first()).map(|link| link.1);
    Some(rules.declarations[id.index()].latest().span.file) == standard
}

/// Whether it is switched off or removed.
pub fn is_gone(rules: &Rules, id: DeclarationId) -> bool {
    rules.entry_of(id).is_none() && !is_standard(rules, id)
}
