//! The book as the later stages keep it: for each declaration, what it says and what it refers to.

use std::collections::HashMap;

use houserules_rules::body::{Named, Op};
use houserules_rules::{Declaration, DeclarationId, EntryKind, Span, Version};
use houserules_syntax::ast::{BodyKind, ItemKind, Name, Rule};

use super::walk::{Terms, Walk};
use super::{Book, Declared, Target};

impl<'a> Book<'a> {
    /// Those in force, in the book's order, and then the removed ones.
    pub fn into_declarations(mut self) -> Vec<Declaration> {
        let (terms, uses) = (std::mem::take(&mut self.terms), std::mem::take(&mut self.uses));
        let ids = (self.declared.len()..).map(DeclarationId::new);
        let gone: HashMap<_, _> = self.removed.iter().map(|(declared, _)| &*declared.name.text).zip(ids).collect();
        let mut all = Vec::new();
        for ((declared, terms), uses) in self.declared.iter().zip(terms).zip(uses) {
            let references = uses.into_iter().map(|(index, span)| (DeclarationId::new(index), span)).collect();
            all.push(Declaration { references, ..self.declaration(declared, terms, &gone) });
        }
        for (declared, removal) in &self.removed {
            let terms = self.former_terms(declared, &gone);
            let references = terms.body.all().filter_map(|term| Some((term.declared()?, term.span))).collect();
            all.push(Declaration { references, removal: Some(*removal), ..self.declaration(declared, terms, &gone) });
        }
        all
    }

    fn declaration(&self, declared: &Declared<'a>, terms: Terms, gone: &HashMap<&str, DeclarationId>) -> Declaration {
        let version = |one: &Declared, body| Version { span: one.span, name_span: one.name.span, body };
        let earlier = std::iter::successors(declared.earlier.as_deref(), |one| one.earlier.as_deref());
        let mut versions = vec![version(declared, terms.body)];
        versions.extend(earlier.map(|one| version(one, self.former_terms(one, gone).body)));
        versions.reverse();
        Declaration {
            name: declared.name.text.clone(),
            kind: declared.entry_kind(),
            sentence: declared.sentence.map(|sentence| (sentence.text.clone(), sentence.span)),
            parameters: terms.parameters,
            per: declared.per.iter().map(|(per, _): &(_, Span)| *per).collect(),
            once: declared.once,
            spelling: declared.written.map(|written| written.text.clone()),
            condition: terms.condition,
            range: terms.range,
            versions,
            references: Vec::new(),
            removal: None,
        }
    }

    /// What is no longer in force may name what has gone with it.
    fn former_terms(&self, declared: &Declared<'a>, gone: &HashMap<&str, DeclarationId>) -> Terms {
        Walk::declaration(declared, !self.words_of(declared).is_empty(), &mut |name, role, _| {
            let removed = || Some(Op::Declared(Named { id: *gone.get(&*name.text)?, name: name.text.clone() }));
            let found = self.find(&name.text, name.span.file, role.has_arguments());
            found.map(|target| self.op(target, name)).or_else(removed).unwrap_or(Op::Nothing)
        })
    }

    pub(super) fn op(&self, target: Target, name: &Name) -> Op {
        match target {
            Target::Declared(index) => Op::Declared(Named { id: DeclarationId::new(index), name: name.text.clone() }),
            Target::Noun(noun) => Op::Noun(noun),
            Target::Later(word) => Op::Later(word),
            Target::Function(function) => Op::Function(function),
            Target::Player(_) => Op::Player(name.text.clone()),
            Target::Word => Op::Word(name.text.clone()),
            Target::Square(..) => Op::Square(name.text.clone()),
        }
    }
}

impl Declared<'_> {
    pub fn entry_kind(&self) -> EntryKind {
        let is_ending = matches!(self.body.map(|body| &body.kind), Some(BodyKind::Rule(Rule::Ending { .. })));
        match self.kind {
            ItemKind::Note => EntryKind::Note,
            ItemKind::Option => EntryKind::Option,
            ItemKind::Players => EntryKind::Players,
            ItemKind::Board => EntryKind::Board,
            ItemKind::Area => EntryKind::Area,
            ItemKind::Piece => EntryKind::Piece,
            ItemKind::Cards => EntryKind::Cards,
            ItemKind::Pile => EntryKind::Pile,
            ItemKind::Dice => EntryKind::Dice,
            ItemKind::Setup => EntryKind::Setup,
            ItemKind::Show => EntryKind::Show,
            ItemKind::Counter => EntryKind::Counter,
            ItemKind::Mark => EntryKind::Mark,
            ItemKind::Move => EntryKind::Move,
            ItemKind::Rule if is_ending => EntryKind::Ending,
            ItemKind::Rule => EntryKind::Rule,
            ItemKind::Turn => EntryKind::Turn,
            ItemKind::Define => EntryKind::Definition,
        }
    }
}
