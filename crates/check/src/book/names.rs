//! Checks every name in every declaration, whatever the options are, and records what uses what.

use houserules_rules::body::Op;
use houserules_rules::{Code, Diagnostic, Span, limits};
use houserules_syntax::ast::{BodyKind, Expr, ExprKind, ItemKind, Name, Text};

use super::unknown::Unknown;
use super::walk::{Role, Walk};
use super::{Book, Declared, Target, describe, placeholders};
use crate::files::ROOT;
use crate::vocabulary::{Function, Later, Noun, later_usage};
use crate::wording::{counted, did_you_mean, listed};

/// What the spelling of any move may hold, besides its choices.
const IN_SPELLINGS: [&str; 5] = ["from", "to", "file", "piece", "card"];

pub fn check(book: &mut Book) {
    let (mut mistakes, mut unknown, mut called) = (seat_names(book), Unknown::default(), Vec::new());
    let (mut all_uses, mut all_terms) = (Vec::new(), Vec::new());
    for (user, declared) in book.declared.iter().enumerate() {
        let mut uses = Vec::new();
        let unquoted = unquoted_answers(book, declared);
        mistakes.extend(unquoted.first().map(|first| quotes_missing(first, &unquoted)));
        let only_words = !book.words_of(declared).is_empty();
        all_terms.push(Walk::declaration(declared, only_words, &mut |name, role, locals| {
            let Some(target) = book.find(&name.text, name.span.file, role.has_arguments()) else {
                if !unquoted.iter().any(|answer| answer.text == name.text) {
                    unknown.add(&name.text, (user, name.span), locals);
                }
                return Op::Nothing;
            };
            match target {
                Target::Declared(index) => uses.push((index, name.span)),
                Target::Noun(Noun::Players | Noun::Playing) | Target::Player(_) => {
                    uses.extend(book.single(ItemKind::Players).map(|index| (index, name.span)));
                }
                _ => {}
            }
            if let (Target::Declared(index), Role::Called) = (target, role) {
                called.push(index);
            }
            mistakes.extend(misuse(book, name, target, role));
            book.op(target, name)
        }));
        // An option's words may be the names of pieces, which it then stands for.
        let named = book.words_of(declared).into_iter().filter_map(|word| book.own.get(word).copied());
        uses.extend(
            named.filter(|&index| book.declared[index].kind == ItemKind::Piece).map(|index| (index, declared.span)),
        );
        let filled = declared.written.filter(|_| declared.kind == ItemKind::Counter);
        for (name, span) in declared.sentence.into_iter().chain(filled).flat_map(|text| names_in(book, text)) {
            match book.find(&name, span.file, false) {
                Some(target) => {
                    uses.extend(if let Target::Declared(index) = target { Some((index, span)) } else { None });
                    mistakes.extend(misuse(book, &Name { text: name, span }, target, Role::Value(0)));
                }
                None => unknown.add(&name, (user, span), &[]),
            }
        }
        mistakes.extend(spelling(book, declared));
        all_uses.push(uses);
    }
    (book.uses, book.terms) = (all_uses, all_terms);
    book.called.extend(called);
    book.stranded = unknown.excuse_stranded(book);
    // A part on its own cannot know what the games that extend it declare.
    if !book.family.is_part(ROOT) {
        mistakes.extend(unknown.report(book));
    }
    book.mistakes.extend(mistakes);
}

/// The items of a list to choose from, if they are all names that stand for nothing.
fn unquoted_answers<'a>(book: &Book, declared: &Declared<'a>) -> Vec<&'a Name> {
    let Some(BodyKind::Move(body)) = declared.body.map(|body| &body.kind) else { return Vec::new() };
    let unknown = |item: &'a Expr| match &item.kind {
        ExprKind::Name(name) if book.find(&name.text, name.span.file, false).is_none() => Some(name),
        _ => None,
    };
    // A part on its own cannot know what the games that extend it declare.
    let first = body.choices.first().filter(|_| !book.family.is_part(ROOT));
    match first.map(|choice| &choice.among.kind) {
        Some(ExprKind::List(items)) if (2..=limits::DIRECTIONS).contains(&items.len()) => {
            items.iter().map(unknown).collect::<Option<_>>().unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn quotes_missing(first: &Name, answers: &[&Name]) -> Diagnostic {
    let message = format!("there is nothing called {}", listed(answers.iter().map(|answer| &answer.text), "or"));
    let help = format!("an answer is written in quotes wherever it stands, as `\"{}\"`", first.text);
    Diagnostic::new(Code::UnknownName, first.span, message, help).labelled("not declared")
}

/// The `{names}` of a text, each with its own place in the file.
fn names_in<'t>(book: &'t Book, text: &'t Text) -> impl Iterator<Item = (String, Span)> + 't {
    let start = text.span.start as usize;
    placeholders(book.family.text(text.span))
        .map(move |(name, range)| (name, Span::new(text.span.file, start + range.start + 1..start + range.end - 1)))
}

fn spelling(book: &Book, declared: &Declared) -> Vec<Diagnostic> {
    let (Some(written), Some(BodyKind::Move(body))) = (declared.written, declared.body.map(|body| &body.kind)) else {
        return Vec::new();
    };
    let choices = body.choices.iter().take(8).map(|choice| choice.name.text.as_str());
    let known: Vec<&str> = IN_SPELLINGS.into_iter().chain(choices).collect();
    let mistake = |(name, span): (String, Span)| {
        let help = did_you_mean(&name, known.iter().copied());
        let help = help.unwrap_or_else(|| format!("this move can be written with {}", listed(&known, "and")));
        let message = format!("the move `{}` has no `{name}` to write", declared.name.text);
        let mistake = Diagnostic::new(Code::UnknownName, span, message, help).labelled("not a part of this move");
        if span.file == declared.span.file {
            mistake
        } else {
            mistake.also(declared.name.span, "as it is replaced here")
        }
    };
    names_in(book, written).filter(|(name, _)| !known.contains(&name.as_str())).map(mistake).collect()
}

fn seat_names(book: &Book) -> Vec<Diagnostic> {
    let seats = book.seats().unwrap_or_default();
    let clash = |(index, (name, _)): (usize, &(&Name, _))| {
        let twin = seats[..index].iter().find(|(earlier, _)| earlier.text == name.text).map(|(twin, _)| twin.span);
        let declared = book.own.get(name.text.as_str()).map(|&index| &book.declared[index]);
        let other = twin.or(declared.filter(|other| other.has_value() && !other.broken).map(|other| other.name.span));
        let message = format!("`{}` cannot be the name of a player and of something else", name.text);
        let mistake = Diagnostic::new(Code::Duplicate, name.span, message, "choose another name for one of them");
        match other {
            Some(other) if book.family.position(other.file) > book.family.position(name.span.file) => {
                let mistake = Diagnostic::new(mistake.code, other, mistake.message, mistake.help);
                Some(mistake.labelled("declared here").also(name.span, "already a player"))
            }
            Some(other) => Some(mistake.labelled("a player").also(other, "also declared here")),
            None => crate::vocabulary::noun(&name.text).map(|_| mistake.labelled("this is a built-in word")),
        }
    };
    seats.iter().enumerate().take(book.players.len()).filter_map(clash).collect()
}

/// What is wrong with using a known name in this way.
fn misuse(book: &Book, name: &Name, target: Target, role: Role) -> Option<Diagnostic> {
    let declared = if let Target::Declared(index) = target { Some(&book.declared[index]) } else { None };
    if declared.is_some_and(|declared| declared.broken) {
        return None;
    }
    let body = declared.filter(|declared| declared.kind != ItemKind::Move).and_then(|declared| declared.body);
    let is_steps = target == Target::Function(Function::Flick)
        || matches!(target, Target::Later(Later::Restart | Later::ChangeSides))
        || body.is_some_and(|body| matches!(body.kind, BodyKind::Block(_)));
    let text = &name.text;
    let wrong = |code, message: String, help: String, label: &str| {
        let mistake = Diagnostic::new(code, name.span, message, help).labelled(label);
        Some(match declared.filter(|declared| declared.span.file != book.family.standard()) {
            Some(declared) => book.blaming(mistake, declared),
            None => mistake,
        })
    };
    let given = match role {
        Role::Called | Role::Asked if declared.is_some_and(|declared| declared.kind == ItemKind::Move) => return None,
        Role::Called | Role::Asked => {
            let help = "name a `move` declaration, or narrow the choice with `from` or `where`".into();
            return wrong(Code::WrongType, format!("`{text}` is not a move"), help, "a move is needed here");
        }
        Role::Value(_) if is_steps => {
            let help = "write it on a line of its own inside `{ }`".into();
            return wrong(
                Code::WrongType,
                format!("`{text}` stands for steps, and has no value"),
                help,
                "a value is needed here",
            );
        }
        Role::Step(_) if !is_steps => {
            let help = match declared.map(|declared| declared.kind) {
                Some(ItemKind::Move) => format!("write `move {text}` to call for that move"),
                Some(ItemKind::Counter | ItemKind::Mark) => {
                    format!("to change it, write `{text} = …` or `{text} += …`")
                }
                Some(ItemKind::Pile) => format!("write `shuffle {text}`, or `deal 1 from {text} to …`"),
                _ => "only a definition with `{ steps }` can stand on its own".into(),
            };
            let what = declared
                .filter(|declared| declared.kind != ItemKind::Define)
                .map_or("a value", |declared| describe(declared.kind));
            return wrong(Code::WrongType, format!("`{text}` is {what}, not a step"), help, "a step is needed here");
        }
        Role::Value(given) | Role::Step(given) => given,
    };
    let wanted = match target {
        Target::Function(function) => crate::vocabulary::arguments(function),
        Target::Later(word) if later_usage(word).is_some() => 1..=1,
        _ => declared.map_or(0..=0, |declared| declared.parameters.len()..=declared.parameters.len()),
    };
    if wanted.contains(&given) {
        return None;
    }
    let usage = match (target, declared) {
        (Target::Function(Function::Rank | Function::Owner), _) if book.of_kind(ItemKind::Cards).next().is_some() => {
            format!("{text}(card)")
        }
        (Target::Function(function), _) => crate::vocabulary::usage(function).to_owned(),
        (Target::Later(word), _) if let Some(usage) = later_usage(word) => usage.to_owned(),
        (_, Some(declared)) if !declared.parameters.is_empty() => {
            let parameters: Vec<&str> = declared.parameters.iter().map(|name| name.text.as_str()).collect();
            format!("{text}({})", parameters.join(", "))
        }
        _ => text.clone(),
    };
    let takes = if *wanted.end() == 0 { "nothing".to_owned() } else { counted(*wanted.start(), "value") };
    let message = format!("`{text}` takes {takes} in brackets");
    wrong(Code::WrongArguments, message, format!("write `{usage}`"), &format!("given {}", counted(given, "value")))
}

impl Book<'_> {
    /// Shows the declaration that a mistake is about. If it is a house rule's, and the mistake in a built-in file, then
    /// the house rule is what needs mending.
    pub fn blaming(&self, mistake: Diagnostic, cause: &Declared) -> Diagnostic {
        let is_built_in = |span: Span| self.family.source(span.file).built_in;
        if !is_built_in(mistake.at.span) || is_built_in(cause.span) {
            return mistake.also(cause.name.span, "declared here");
        }
        let at = mistake.at.clone();
        let mut moved = mistake.also(at.span, at.text).labelled("this change does not fit the game that it extends");
        moved.at.span = cause.name.span;
        moved
    }
}
