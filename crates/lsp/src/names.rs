//! What the names in a file stand for. This needs only the syntax, so it works while a file is full of mistakes.

use std::collections::HashSet;

use houserules_rules::{FileId, Source, Span};
use houserules_syntax::ast::{BodyKind, Declaration, DeclarationKind, Item, ItemKind};
use houserules_syntax::{Token, TokenKind, parse, tokens};

use crate::documents::OWN;

/// One declaration of a name, or one replacement of it.
pub struct Entry {
    pub name: String,
    /// A word such as `rule`. A replacement may not say.
    pub kind: Option<&'static str>,
    pub sentence: Option<String>,
    pub replaces: bool,
    pub name_span: Span,
    pub span: Span,
}

pub struct Names<'a> {
    sources: &'a [Source],
    /// A file's own come before those of its parents.
    pub entries: Vec<Entry>,
    pub removed: HashSet<String>,
    own: Vec<Declaration>,
    /// Those of the file itself.
    pub tokens: Vec<Token<'a>>,
}

/// What a word in the file refers to.
pub enum Meaning<'a> {
    /// The declaration in force, and then those that it replaces or hides.
    Declared(Vec<&'a Entry>),
    /// A parameter, a choice or the name of a loop.
    Local(Span),
    Parent(FileId),
}

impl<'a> Names<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        let tokens = tokens(OWN, &sources[0].text);
        let mut names = Self { sources, entries: Vec::new(), removed: HashSet::new(), own: Vec::new(), tokens };
        let mut order = Vec::new();
        parents_first(sources, OWN, &mut order);
        for file in order {
            let declarations = parse(file, &sources[usize::from(file.0)].text).0.declarations;
            declarations.iter().for_each(|declaration| names.add(declaration));
            names.own = declarations;
        }
        names.entries.reverse();
        names
    }

    fn add(&mut self, declaration: &Declaration) {
        match &declaration.kind {
            DeclarationKind::Remove(names) => self.removed.extend(names.iter().map(|name| name.text.clone())),
            DeclarationKind::Item(item) => {
                self.removed.remove(&item.name.text);
                self.entries.extend(entries(item, declaration.span));
            }
            _ => {}
        }
    }

    /// The token that the cursor is in, or else the one that it is just after.
    pub fn token_at(&self, offset: usize) -> Option<&Token<'a>> {
        let touching =
            || self.tokens.iter().filter(|token| (token.span.range().start..=token.span.range().end).contains(&offset));
        touching().rfind(|token| token.kind != TokenKind::Sign).or_else(|| touching().next())
    }

    pub fn meaning(&self, token: &Token) -> Option<Meaning<'_>> {
        if let Some(parent) = self.parent(token) {
            return Some(Meaning::Parent(parent));
        }
        if token.kind != TokenKind::Name {
            return None;
        }
        let before = |local: &&Token| local.span.start <= token.span.start;
        let locals: Vec<_> =
            self.locals(token.span.start).into_iter().filter(|local| local.text == token.text).collect();
        if let Some(local) = locals.iter().copied().rfind(before).or(locals.first().copied()) {
            return Some(Meaning::Local(local.span));
        }
        let entries: Vec<_> = self.entries.iter().filter(|entry| entry.name == token.text).collect();
        (!entries.is_empty()).then_some(Meaning::Declared(entries))
    }

    fn parent(&self, token: &Token) -> Option<FileId> {
        let mut named = self.own.iter().flat_map(|declaration| match &declaration.kind {
            DeclarationKind::Extends(parents) => parents.as_slice(),
            _ => &[],
        });
        let name = &named.find(|parent| parent.span == token.span)?.text;
        self.sources[0].parents.iter().find(|link| link.0 == *name).map(|link| link.1)
    }

    /// Where the declaration round this offset brings in names of its own.
    pub fn locals(&self, offset: u32) -> Vec<&Token<'a>> {
        let Some(declaration) = self.own.iter().rfind(|declaration| declaration.span.start <= offset) else {
            return Vec::new();
        };
        let DeclarationKind::Item(item) = &declaration.kind else { return Vec::new() };
        let is_inside = |token: &&Token| declaration.span.range().contains(&token.span.range().start);
        let tokens: Vec<_> = self.tokens.iter().filter(is_inside).collect();
        // In `man in hand` and `piece in (rook or bishop)` the first word has a meaning already.
        let is_new = |name: &str| {
            !self.entries.iter().any(|entry| entry.name == name)
                && !houserules_check::built_in_words().any(|word| word == name)
        };
        let binds = |row: &[&Token]| row[2].is("in") && (row[0].is_any(&["for", "choose"]) || is_new(&row[1].text));
        let is_parameter = |token: &Token| item.parameters.iter().any(|parameter| parameter.span == token.span);
        let rows = tokens.windows(3).filter(|row| row[1].kind == TokenKind::Name);
        rows.filter(|row| is_parameter(row[1]) || binds(row)).map(|row| row[1]).collect()
    }
}

/// `standard` is the first parent of the file itself, so it comes first of all.
fn parents_first(sources: &[Source], file: FileId, order: &mut Vec<FileId>) {
    for &(_, parent) in &sources[usize::from(file.0)].parents {
        if parent != OWN && !order.contains(&parent) {
            parents_first(sources, parent, order);
        }
    }
    order.push(file);
}

fn entries(item: &Item, span: Span) -> Vec<Entry> {
    let seats = match item.body.as_ref().map(|body| &body.kind) {
        Some(BodyKind::Seats(seats)) => seats.as_slice(),
        _ => &[],
    };
    let named = std::iter::once((&item.name, item.kind.map(ItemKind::word)));
    let entry = |(name, kind): (&houserules_syntax::ast::Name, _)| Entry {
        name: name.text.clone(),
        kind,
        sentence: item.sentence.as_ref().map(|sentence| sentence.text.clone()),
        replaces: item.replaces,
        name_span: name.span,
        span,
    };
    named.chain(seats.iter().map(|seat| (&seat.name, Some("player")))).map(entry).collect()
}

/// The kind and the sentence that are in force for the first of these entries, which may have kept them from the others.
pub fn in_force<'e>(entries: &[&'e Entry]) -> (&'static str, Option<&'e str>) {
    let kept = &entries[..entries.iter().position(|entry| !entry.replaces).map_or(entries.len(), |at| at + 1)];
    (
        kept.iter().find_map(|entry| entry.kind).unwrap_or("name"),
        kept.iter().find_map(|entry| entry.sentence.as_deref()),
    )
}
