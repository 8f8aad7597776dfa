//! The declarations in force once every house rule is applied, and what each name stands for.

mod card_slips;
mod circles;
mod declarations;
mod forms;
mod merge;
mod names;
mod servants;
mod unknown;
mod usage;
mod walk;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use houserules_rules::body::Op;
use houserules_rules::{Diagnostic, FileId, Span, limits};
use houserules_syntax::ast::{Body, BodyKind, Expr, ExprKind, ItemKind, Name, Operator, Per, Text};

use crate::files::Family;
use crate::vocabulary::{self, Function, Later, Noun};

/// A declaration with the parts that its replacements left alone filled in.
#[derive(Clone)]
pub struct Declared<'a> {
    pub name: &'a Name,
    pub kind: ItemKind,
    pub span: Span,
    /// The file that first declared it, which gives it its place in the order.
    pub origin: FileId,
    pub replaces: Option<Span>,
    /// What it was before the latest replacement.
    pub earlier: Option<Rc<Self>>,
    pub parameters: &'a [Name],
    pub per: &'a [(Per, Span)],
    pub once: bool,
    pub sentence: Option<&'a Text>,
    pub written: Option<&'a Text>,
    pub condition: Option<&'a Expr>,
    pub body: Option<&'a Body>,
    /// What follows `in`, for an option or a counter.
    pub range: Option<&'a Expr>,
    /// It has a mistake that is already reported, so nothing that uses it needs to be.
    pub broken: bool,
}

impl<'a> Declared<'a> {
    /// The body, if it is one value, without its range.
    pub fn value(&self) -> Option<&'a Expr> {
        let (BodyKind::Value(value) | BodyKind::Spread { count: value, .. }) = &self.body?.kind else { return None };
        Some(with_range(self.kind, value).map_or(value, |(start, _)| start))
    }

    pub fn is_per(&self, what: Per) -> bool {
        self.per.iter().any(|(per, _)| *per == what)
    }

    /// Whether players are shown it as their points, which is a use of its own.
    fn is_score(&self) -> bool {
        ["score", "match_score"].contains(&self.name.text.as_str())
    }

    /// Whether its name may stand in an expression or as a step.
    fn has_value(&self) -> bool {
        use ItemKind::*;
        matches!(self.kind, Option | Area | Piece | Cards | Pile | Counter | Mark | Move | Define)
    }
}

fn with_range(kind: ItemKind, value: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Binary(Operator::In, start, range) = &value.kind else { return None };
    let is_bounds = matches!(range.kind, ExprKind::Binary(Operator::Range, ..));
    (kind == ItemKind::Option || kind == ItemKind::Counter && is_bounds).then_some((start, range))
}

/// The names that are items of a `cards` declaration's lists.
fn card_words<'a>(declared: &Declared<'a>) -> Vec<&'a str> {
    let mut waiting: Vec<&Expr> = match declared.body.map(|body| &body.kind) {
        Some(BodyKind::Pack { suits, ranks }) => vec![suits, ranks],
        _ => Vec::from_iter(declared.value()),
    };
    let mut words = Vec::new();
    while let Some(expr) = waiting.pop() {
        match &expr.kind {
            ExprKind::Name(name) => words.push(name.text.as_str()),
            ExprKind::List(items) => waiting.extend(items),
            ExprKind::Beside(items) => waiting.extend(&items[1..]),
            ExprKind::If { then, otherwise, .. } => waiting.extend([&**then, otherwise]),
            _ => {}
        }
    }
    words
}

/// What a name stands for, unless a loop or a parameter hides it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Declared(usize),
    Noun(Noun),
    Function(Function),
    Later(Later),
    Player(usize),
    /// A value of an option.
    Word,
    Square(usize, usize),
}

pub struct Book<'a> {
    pub family: &'a Family,
    /// Parents first.
    pub declared: Vec<Declared<'a>>,
    /// Each with the name in the `remove` that dropped it.
    pub removed: Vec<(Declared<'a>, Span)>,
    pub mistakes: Vec<Diagnostic>,
    /// The moves that some step calls for by name.
    pub called: HashSet<usize>,
    /// The inherited declarations that only served something which has been removed.
    pub stranded: HashSet<usize>,
    pub has_moves: bool,
    own: HashMap<&'a str, usize>,
    standard: HashMap<&'a str, usize>,
    players: Vec<String>,
    words: HashSet<&'a str>,
    /// The names of suits and ranks, and whatever else stands among them.
    card_words: HashSet<&'a str>,
    /// The words of the options that built-in files have gained since the first release.
    later_words: HashSet<&'a str>,
    /// For each declaration, those that it names, and where.
    uses: Vec<Vec<(usize, Span)>>,
    terms: Vec<walk::Terms>,
}

impl<'a> Book<'a> {
    pub fn new(family: &'a Family) -> Self {
        let merged = merge::merge(family);
        let mut book = Self {
            family,
            has_moves: merged.declared.iter().any(|declared| declared.kind == ItemKind::Move),
            declared: merged.declared,
            removed: merged.removed,
            mistakes: merged.mistakes,
            called: HashSet::new(),
            stranded: HashSet::new(),
            own: HashMap::new(),
            standard: HashMap::new(),
            players: Vec::new(),
            words: HashSet::new(),
            card_words: HashSet::new(),
            later_words: HashSet::new(),
            uses: Vec::new(),
            terms: Vec::new(),
        };
        for (index, declared) in book.declared.iter().enumerate() {
            let names = if declared.origin == family.standard() { &mut book.standard } else { &mut book.own };
            names.insert(&declared.name.text, index);
        }
        book.players = book.player_names();
        book.words = book.declared.iter().flat_map(|declared| book.words_of(declared)).collect();
        book.card_words = book.of_kind(ItemKind::Cards).flat_map(|index| card_words(&book.declared[index])).collect();
        let options = book.of_kind(ItemKind::Option).map(|index| &book.declared[index]);
        let later = options.filter(|option| family.is_later(option.origin, &option.name.text));
        book.later_words = later.flat_map(|option| book.words_of(option)).collect();
        names::check(&mut book);
        circles::check(&mut book);
        book
    }

    pub fn is_sound(&self) -> bool {
        self.mistakes.is_empty() && self.family.mistakes.is_empty()
    }

    /// The `players`, `board`, `dice` or `turn` declaration.
    pub fn single(&self, kind: ItemKind) -> Option<usize> {
        self.own.get(kind.word()).copied().filter(|&index| self.declared[index].kind == kind)
    }

    pub fn of_kind(&self, kind: ItemKind) -> impl Iterator<Item = usize> + use<'_, 'a> {
        (0..self.declared.len()).filter(move |&index| self.declared[index].kind == kind)
    }

    /// A name with arguments and one without do not hide each other, so `move leap` can use `leap(1, 2)`.
    pub fn find(&self, name: &str, file: FileId, with_arguments: bool) -> Option<Target> {
        // The names of a game do not change what the definitions of `standard` mean by them.
        let is_in_game = file != self.family.standard();
        let own = self.own.get(name).filter(|_| is_in_game);
        let declared = |index: Option<&usize>| index.copied().filter(|&index| self.declared[index].has_value());
        let (own, standard) = (declared(own), declared(self.standard.get(name)));
        let fits = |&index: &usize| {
            self.declared[index].broken || self.declared[index].parameters.is_empty() != with_arguments
        };
        let alias = self.family.alias(name, file).and_then(|alias| self.own.get(alias).or(self.standard.get(alias)));
        if let Some(index) = declared(alias).filter(fits) {
            return Some(Target::Declared(index));
        }
        let is_built_in = |file| self.family.source(file).built_in;
        let is_users = own.is_some_and(|index| !is_built_in(self.declared[index].origin));
        if is_users && is_built_in(file) && !with_arguments && self.later_words.contains(name) {
            return Some(Target::Word);
        }
        let later = vocabulary::later(name).map(Target::Later);
        if later.is_some() && is_built_in(file) && (is_users || own.is_none()) {
            return later;
        }
        let function = || vocabulary::function(name).map(Target::Function);
        let plain = || {
            let player = || self.players.iter().position(|player| player == name).map(Target::Player);
            vocabulary::noun(name).map(Target::Noun).or_else(player)
        };
        let word = || (self.words.contains(name) || self.card_words.contains(name)).then_some(Target::Word);
        let square = || vocabulary::square(name).map(|(file, rank)| Target::Square(file, rank));
        (own.filter(fits).map(Target::Declared))
            .or_else(|| if with_arguments { function() } else { plain().filter(|_| is_in_game) })
            .or_else(|| standard.filter(fits).map(Target::Declared))
            .or_else(plain)
            .or_else(word)
            .or(later.filter(|_| !with_arguments))
            .or_else(|| own.or(standard).map(Target::Declared))
            .or_else(function)
            .or(later)
            .or_else(square)
    }

    pub fn is_only_card_word(&self, word: &str) -> bool {
        self.card_words.contains(word) && !self.words.contains(word)
    }

    /// Whether any declaration in force has this in its body.
    pub fn says(&self, op: &Op) -> bool {
        self.terms.iter().flat_map(|terms| terms.body.all()).any(|term| term.op == *op)
    }

    /// Whether a declaration gives a name of `standard` another meaning.
    pub fn hides_standard(&self, index: usize) -> bool {
        self.standard.get(self.declared[index].name.text.as_str()).is_some_and(|&other| other != index)
    }

    /// The values of an option that is one of several words.
    pub fn words_of(&self, option: &Declared<'a>) -> Vec<&'a str> {
        let Some(Expr { kind: ExprKind::List(items), .. }) = option.range.filter(|_| option.kind == ItemKind::Option)
        else {
            return Vec::new();
        };
        let word = |item: &'a Expr| if let ExprKind::Name(name) = &item.kind { Some(name.text.as_str()) } else { None };
        let words: Vec<&str> = items.iter().map(word).collect::<Option<_>>().unwrap_or_default();
        let is_defined = |word: &&str| {
            self.own.get(word).map(|&index| &self.declared[index]).is_some_and(|other| {
                let is_unknown_to_it = self.family.is_later(option.origin, &option.name.text)
                    && !self.family.source(other.origin).built_in;
                matches!(other.kind, ItemKind::Define | ItemKind::Option) && !is_unknown_to_it
            })
        };
        if words.iter().all(is_defined) { Vec::new() } else { words }
    }

    /// The seats of `players white, black`; `None` where the players are counted.
    pub fn seats(&self) -> Option<Vec<(&'a Name, Option<&'a Expr>)>> {
        match &self.declared[self.single(ItemKind::Players)?].body?.kind {
            BodyKind::Seats(seats) => Some(seats.iter().map(|seat| (&seat.name, seat.turned.as_ref())).collect()),

            _ => None,
        }
    }

    fn player_names(&self) -> Vec<String> {
        if let Some(seats) = self.seats() {
            return seats.iter().take(limits::PLAYERS + 1).map(|(name, _)| name.text.clone()).collect();
        }
        let count = self.single(ItemKind::Players).and_then(|index| self.declared[index].value());
        let most = match count.map(|count| &count.kind) {
            Some(ExprKind::Binary(Operator::Range, _, high)) => Some(&high.kind),
            other => other,
        };
        let most = if let Some(ExprKind::Number(most)) = most { *most as usize } else { limits::PLAYERS };
        (1..=most.min(limits::PLAYERS)).map(|seat| format!("p{seat}")).collect()
    }
}

/// What a kind of declaration is called, with its article.
pub fn describe(kind: ItemKind) -> &'static str {
    match kind {
        ItemKind::Note => "a note",
        ItemKind::Option => "an option",
        ItemKind::Players => "the players",
        ItemKind::Board => "the board",
        ItemKind::Area => "an area",
        ItemKind::Piece => "a piece",
        ItemKind::Cards => "a set of cards",
        ItemKind::Pile => "a pile",
        ItemKind::Dice => "the dice",
        ItemKind::Setup => "a setup",
        ItemKind::Show => "a drawing",
        ItemKind::Counter => "a counter",
        ItemKind::Mark => "a mark",
        ItemKind::Move => "a move",
        ItemKind::Rule => "a rule",
        ItemKind::Turn => "the turn",
        ItemKind::Define => "a definition",
    }
}

/// The `{names}` in a sentence or a spelling, each with its bytes in the text, braces included.
pub fn placeholders(text: &str) -> impl Iterator<Item = (String, std::ops::Range<usize>)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let length = rest.find(|sign: char| !sign.is_alphanumeric() && sign != '_')?;
        let is_name = length > 0 && rest[length..].starts_with('}');
        is_name.then(|| (houserules_syntax::fold_name(&rest[..length]), start..start + length + 2))
    })
}
