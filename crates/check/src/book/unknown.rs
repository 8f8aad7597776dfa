//! Explains names that stand for nothing, once for each name.

use std::collections::{BTreeMap, HashSet};

use houserules_rules::{Code, Diagnostic, Span};
use houserules_syntax::ast::{BodyKind, ItemKind};
use houserules_syntax::{fold_name, nearest};

use super::merge::MOST_SUGGESTIONS;
use super::{Book, Declared, describe};
use crate::files::ROOT;
use crate::vocabulary::built_in_words;
use crate::wording::listed;

const MOST_USES_SHOWN: usize = 3;

#[derive(Default)]
pub struct Unknown<'a> {
    names: BTreeMap<String, Uses<'a>>,
}

struct Uses<'a> {
    spans: Vec<Span>,
    /// The declaration that each is in.
    users: Vec<usize>,
    /// The names of the loops and parameters around the first.
    locals: Vec<&'a str>,
}

impl<'a> Unknown<'a> {
    pub fn add(&mut self, name: &str, (user, span): (usize, Span), locals: &[&'a str]) {
        let locals = || locals.iter().rev().take(MOST_SUGGESTIONS).copied().collect();
        let first = || Uses { spans: Vec::new(), users: Vec::new(), locals: locals() };
        let uses = self.names.entry(name.to_owned()).or_insert_with(first);
        uses.spans.push(span);
        uses.users.push(user);
    }

    /// Forgets what is said of removed names by the declarations that go with them, and gives those declarations.
    pub fn excuse_stranded(&mut self, book: &Book) -> HashSet<usize> {
        if self.names.is_empty() {
            return HashSet::new();
        }
        let removed: HashSet<&str> = book.removed.iter().map(|(declared, _)| declared.name.text.as_str()).collect();
        let of_removed = || self.names.iter().filter(|(name, _)| removed.contains(name.as_str())).map(|(_, uses)| uses);
        let gone = of_removed().flat_map(|uses| uses.spans.iter().copied()).collect();
        let servants = book.servants(of_removed().flat_map(|uses| uses.users.iter().copied()).collect(), &gone);
        let needed = book.needed(&servants, |declared| declared.kind != ItemKind::Define || declared.span.file == ROOT);
        let mut stranded = Vec::new();
        for (_, uses) in self.names.iter_mut().filter(|(name, _)| removed.contains(name.as_str())) {
            stranded.extend(uses.users.iter().filter(|&&user| !needed[user]));
            (uses.users, uses.spans) = uses.users.iter().zip(&uses.spans).filter(|(user, _)| needed[**user]).unzip();
        }
        self.names.retain(|_, uses| !uses.spans.is_empty());
        book.with_users(stranded).chain(servants).collect()
    }

    pub fn report(self, book: &Book) -> Vec<Diagnostic> {
        // Players and the words of options are declared inside a body, so a broken one may have been meant to.
        let broken = book
            .declared
            .iter()
            .filter(|declared| declared.broken && matches!(declared.kind, ItemKind::Players | ItemKind::Option));
        let words = |span| book.family.text(span).split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        let excused: HashSet<String> = broken.flat_map(|declared| words(declared.span)).map(fold_name).collect();
        let mut names: Vec<_> = self.names.into_iter().filter(|(name, _)| !excused.contains(name)).collect();
        names.sort_by_key(|(_, uses)| uses.spans[0]);
        let explain = |(index, (name, uses)): (usize, (String, Uses))| {
            let is_worth_it = index < MOST_SUGGESTIONS;
            let known = is_worth_it.then(|| removed(book, &name, &uses).or_else(|| valueless(book, &name, &uses)));
            known.flatten().unwrap_or_else(|| misspelt(book, &name, &uses, is_worth_it))
        };
        names.into_iter().enumerate().map(explain).collect()
    }
}

fn with_uses(mistake: Diagnostic, spans: &[Span], label: &str) -> Diagnostic {
    spans.iter().take(MOST_USES_SHOWN).fold(mistake, |mistake, &span| mistake.also(span, label))
}

/// The name was there until a house rule took it away.
fn removed(book: &Book, name: &str, uses: &Uses) -> Option<Diagnostic> {
    let removal = book.removed.iter().rev().find(|(declared, _)| declared.name.text == name).map(|(_, span)| *span);
    let reseated = || {
        let players = &book.declared[book.single(ItemKind::Players)?];
        let mut before = book.family.text(players.replaces?).split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        before.any(|word| fold_name(word) == name).then_some(players.name.span)
    };
    let at = removal.or_else(reseated)?;
    let users = book
        .with_users(uses.users.clone())
        .filter(|user| !book.stranded.contains(user))
        .map(|user| &book.declared[user]);
    let users: Vec<_> = users.filter(|user| user.kind != ItemKind::Define || user.span.file == ROOT).collect();
    let names = || users.iter().map(|user| user.name.text.as_str());
    let is_inherited_rule = |user: &&Declared| user.kind == ItemKind::Rule && user.span.file != at.file;
    let help = if removal.is_some() && users.len() <= MOST_USES_SHOWN && users.iter().all(is_inherited_rule) {
        let (line, need) = (names().collect::<Vec<_>>().join(", "), if users.len() == 1 { "needs" } else { "need" });
        format!("{} {need} it, and must be replaced or go too: `remove {name}, {line}`", listed(names(), "and"))
    } else {
        format!("keep `{name}`, or else remove or replace {} as well", listed(names(), "and"))
    };
    let mistake = Diagnostic::new(Code::UnknownName, at, format!("`{name}` is gone, but is still used"), help);
    Some(with_uses(mistake.labelled("removed here"), &uses.spans, "still used here"))
}

fn valueless(book: &Book, name: &str, uses: &Uses) -> Option<Diagnostic> {
    let declared = &book.declared[*book.own.get(name)?];
    let message = format!("`{name}` is {}, which has no value", describe(declared.kind));
    let help = "to use something in several places, give it a name with `define`";
    let mistake = Diagnostic::new(Code::WrongType, uses.spans[0], message, help).labelled("used here");
    Some(mistake.also(declared.name.span, "declared here"))
}

fn misspelt(book: &Book, name: &str, uses: &Uses, look_around: bool) -> Diagnostic {
    let declared = book.declared.iter().filter(|declared| declared.has_value());
    let mut words: Vec<&str> =
        if look_around { book.words.iter().chain(&book.card_words).copied().collect() } else { Vec::new() };
    words.sort_unstable();
    let candidates = (uses.locals.iter().copied())
        .chain(declared.rev().map(|declared| declared.name.text.as_str()))
        .chain(book.players.iter().map(String::as_str))
        .chain(words)
        .chain(built_in_words().chain(houserules_syntax::keywords()).map(|word| -> &str { word }));
    let near = if look_around { nearest(name, candidates) } else { None };
    let help = match near {
        _ if let Some(help) = for_cards(book, name, uses) => help.into(),
        _ if name == "the" => "leave this word out".into(),
        _ if matches!(name, "is" | "are" | "at" | "equals") => {
            "`on` asks where a piece stands, and `==` compares two things".into()
        }
        _ if matches!(name, "turn" | "turns" | "moves" | "move_number") => "`turn_number` counts the turns".into(),
        _ if matches!(name, "draw" | "drawn" | "win" | "won") => {
            "ask about the result in a rule like `after game if no winners { winners = black }`".into()
        }
        _ if matches!(name, "shuffle" | "shuffled") => "chance arranges a setup that begins with `random`".into(),
        _ if let Some(owner) = book.declared.iter().find(|declared| look_around && chooses(declared, name)) => {
            format!(
                "only the move `{}` knows its choice: ask there, or keep what was chosen in a counter",
                owner.name.text
            )
        }
        Some(near) => format!("did you mean `{near}`?"),
        None => look_around.then(|| part_with(name)).flatten().unwrap_or_else(|| {
            format!("check the spelling, or declare it, as in `piece {name}`, `counter {name}` or `define {name}: …`")
        }),
    };
    let mistake = |span| Diagnostic::new(Code::UnknownName, span, format!("there is nothing called `{name}`"), &help);
    // If the near name is never used, the slip may just as well be where it is declared.
    let index = near.and_then(|near| book.own.get(near)).copied();
    let is_idle = |index: &usize| !book.uses.iter().flatten().any(|(used, _)| used == index);
    let idle = index.filter(is_idle).map(|index| book.declared[index].name.span);
    match idle.filter(|span| !book.family.source(span.file).built_in) {
        Some(declaration) if uses.spans.len() > 1 => {
            let help = format!("did you mean to call this `{name}`?");
            with_uses(
                Diagnostic { help, ..mistake(declaration) }.labelled("nothing uses this name"),
                &uses.spans,
                "used here",
            )
        }
        Some(declaration) => {
            mistake(uses.spans[0]).labelled("not declared").also(declaration, "nothing uses this name")
        }
        None => with_uses(mistake(uses.spans[0]).labelled("not declared"), &uses.spans[1..], "and used here"),
    }
}

/// For the words that people try in a game with cards.
fn for_cards(book: &Book, name: &str, uses: &Uses) -> Option<&'static str> {
    book.of_kind(ItemKind::Cards).next()?;
    let is_card =
        name.strip_suffix(['c', 'd', 'h', 's']).is_some_and(|rank| matches!(rank, "j" | "q" | "k" | "a" | "t"));
    Some(match name {
        _ if book.declared[uses.users[0]].kind == ItemKind::Cards => {
            "write the suits, `by`, and the ranks, as in `[hearts, spades] by [7..10, jack, queen]`; `..` goes only between numbers"
        }
        _ if is_card => "in a rule, a card is written like `queen of spades`",
        "is" | "are" => "ask it like `card in hearts`, `rank(card) == 8` or `no hand`",
        "each" | "every" | "player" | "all" | "everybody" | "everyone" => {
            "`players` is everybody, as in `deal 7 from stock to hand of players`"
        }
        "others" | "opponents" => "`rivals` are the other players, as in `hide hand of rivals`",
        "shuffle" | "shuffled" => "name the pile with no brackets, as in `shuffle stock`",
        "into" | "onto" => "move the cards with `goes to`, as in `discard goes to stock; shuffle stock`",
        "show" => "say what is shown, as in `show top(stock)`",
        "pile" => "a pile goes by its name alone, as in `hide stock`",
        "one" | "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten" => {
            "write the number in digits"
        }
        _ => return None,
    })
}

fn chooses(declared: &Declared, name: &str) -> bool {
    matches!(declared.body.map(|body| &body.kind), Some(BodyKind::Move(body)) if body.choices.iter().any(|choice| choice.name.text == name))
}

/// Points to a part of the library that declares the name.
fn part_with(name: &str) -> Option<String> {
    let declares = |line: &str| {
        let mut words = line.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        matches!(words.next(), Some("define" | "counter" | "option" | "area")) && words.next() == Some(name)
    };
    let is_part = |file: &&houserules_games::File| !file.text.lines().any(|line| line.starts_with("game "));
    let part = houserules_games::files().iter().filter(is_part).find(|file| file.text.lines().any(declares))?;
    Some(format!("declare it, or add `extends {}`, which has it", part.id))
}
