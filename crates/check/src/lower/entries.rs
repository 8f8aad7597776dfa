//! What people are told about a game: its titles, sentences and examples.

use houserules_rules::{Cond, DeclarationId, Entry, EntryId, Example, ExampleStep, Num, Span};
use houserules_syntax::ast::{self, DeclarationKind, LineKind, Name, Text};

use super::expr::Sense;
use super::scope::Scope;
use super::value::{Class, Value};
use super::{Checked, Lowering};
use crate::book::{Declared, placeholders};
use crate::files::ROOT;

impl Lowering<'_> {
    /// Numbers the declarations in force. Those of `standard` are left out, unless a game replaces them.
    pub(super) fn list_entries(&mut self) {
        for (index, declared) in self.book.declared.iter().enumerate() {
            self.begin(index);
            if matches!(self.is_on(index), Ok(true)) && declared.span.file != self.book.family.standard() {
                self.entries[index] = EntryId::new(self.rules.entries.len());
                self.rules.entries.push(entry(declared, index, declared.replaces));
            }
        }
        self.rules.options.iter_mut().for_each(|option| option.entry = self.entries[option.entry.index()]);
        self.rules.options.sort_by_key(|option| option.entry);
    }

    pub(super) fn describe(&mut self) {
        let book = self.book;
        for (index, declared) in book.declared.iter().enumerate() {
            let is_listed =
                matches!(self.switches[index], Some(Ok(true))) && declared.span.file != book.family.standard();
            self.begin(index);
            if let Some(Ok(sentence)) = declared.sentence.filter(|_| is_listed).map(|sentence| self.filled(sentence)) {
                self.rules.entries[self.entries[index].index()].sentence = sentence;
            }
            if is_listed {
                self.rules.entries[self.entries[index].index()].constant = self.constant(index);
            }
        }
        // What a removed sentence names may be gone with it, and that is no mistake.
        let known = self.mistakes.len();
        for ((declared, removal), index) in book.removed.iter().zip(book.declared.len()..) {
            let mut entry = entry(declared, index, Some(*removal));
            entry.sentence =
                declared.sentence.and_then(|sentence| self.filled(sentence).ok()).unwrap_or(entry.sentence);
            self.rules.removed.push(entry);
        }
        self.mistakes.truncate(known);
        let file = book.family.source(ROOT).name.rsplit(['/', '\\']).next().unwrap_or_default();
        self.rules.title = file.split('.').next().unwrap_or(file).to_owned();
        let title = |declaration: &ast::Declaration| match &declaration.kind {
            DeclarationKind::Game(titles) => Some(titles.first()?.text.clone()),
            _ => None,
        };
        self.rules.titles = book.family.trees.iter().map(|tree| tree.declarations.iter().find_map(title)).collect();
        for declaration in book.family.declarations(ROOT) {
            match &declaration.kind {
                DeclarationKind::Game(titles) if !titles.is_empty() => {
                    self.rules.title = titles[0].text.clone();
                    self.rules.other_names = titles[1..].iter().map(|title| title.text.clone()).collect();
                }
                DeclarationKind::About(about) => self.rules.about = about.text.clone(),
                DeclarationKind::Example(written) => self.rules.examples.push(example(written, declaration.span)),
                _ => {}
            }
        }
    }

    fn constant(&self, index: usize) -> Option<i32> {
        let mut values = self.players().map(|me| match **self.constants.get(&(index, me, Sense::Value))? {
            Value::Number(Num::Const(number)) => Some(number),
            _ => None,
        });
        values.next()?.filter(|&first| values.all(|other| other == Some(first)))
    }

    /// A text with the value of each `{name}` in its place.
    pub(super) fn filled(&mut self, text: &Text) -> Checked<String> {
        let (mut filled, mut done) = (String::new(), 0);
        for (name, range) in placeholders(&text.text) {
            let what = format!("what `{{{name}}}` stands for");
            let value =
                self.name(&Name { text: name, span: text.span }, &[], text.span, Scope::start(), Sense::Value)?;
            let shown = self.shown(&value).map_or_else(|| self.not_fixed(text.span, &what), Ok)?;
            self.spend(shown.len())?;
            filled.extend([&text.text[done..range.start], &shown]);
            done = range.end;
        }
        Ok(filled + &text.text[done..])
    }

    fn shown(&self, value: &Value) -> Option<String> {
        let joined = |words: Vec<String>| houserules_rules::words::listed(&words);
        Some(match value {
            Value::Nothing => "0".into(),
            Value::Number(Num::Const(number)) => number.to_string(),
            Value::Truth(Cond::Const(holds)) => if *holds { "yes" } else { "no" }.into(),
            Value::Word(word) => word.to_string(),
            Value::Player(Num::Const(seat)) => self.rules.players.get(*seat as usize)?.name.clone(),
            Value::Kind(Num::Const(kind)) => self.rules.kinds.get(*kind as usize)?.name.clone(),
            Value::Suit(Num::Const(suit)) => self.rules.cards.suit(*suit)?.name.clone(),
            Value::Rank(Num::Const(rank)) => self.rules.cards.rank(*rank)?.name.clone(),
            Value::Range(Num::Const(first), Num::Const(last)) => format!("{first} to {last}"),
            Value::Places(set) => {
                joined(crate::fold::fixed(set)?.iter().map(|place| self.rules.board.name(place).into()).collect())
            }
            _ if !value.is_fixed() => return None,
            Value::List(players) if value.class() == Class::Player => players.len().to_string(),
            Value::List(items) | Value::Group(items) => {
                joined(items.iter().map(|item| self.shown(&item.value)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

fn entry(declared: &Declared, index: usize, replaces: Option<Span>) -> Entry {
    Entry {
        name: declared.name.text.clone(),
        kind: declared.entry_kind(),
        sentence: declared.sentence.map(|sentence| sentence.text.clone()).unwrap_or_default(),
        span: declared.span,
        replaces,
        declaration: DeclarationId::new(index),
        constant: None,
    }
}

pub fn example(written: &ast::Example, span: Span) -> Example {
    let mut example = Example { title: written.title.text.clone(), span, settings: Vec::new(), steps: Vec::new() };
    for line in &written.lines {
        let step = match &line.kind {
            LineKind::Set { option, value } => {
                example.settings.push((option.text.clone(), value.text.clone()));
                continue;
            }
            LineKind::Position(text) => ExampleStep::Position(text.text.clone()),
            LineKind::After(text) => ExampleStep::After(text.text.clone()),
            LineKind::Moves(text) => ExampleStep::Moves(text.text.clone()),
            LineKind::MoveCount(count) => ExampleStep::MoveCount(i32::try_from(*count).unwrap_or(i32::MAX)),
            LineKind::Allow(text) => ExampleStep::Allow(text.text.clone()),
            LineKind::Forbid(text) => ExampleStep::Forbid(text.text.clone()),
            LineKind::Turn(player) => ExampleStep::Turn(player.text.clone()),
            LineKind::Win(players) => ExampleStep::Result(players.iter().map(|player| player.text.clone()).collect()),
            LineKind::Draw => ExampleStep::Result(Vec::new()),
            LineKind::Score(scores) => ExampleStep::Scores(scores.clone()),
            LineKind::Invalid => continue,
        };
        example.steps.push((step, line.span));
    }
    example
}
