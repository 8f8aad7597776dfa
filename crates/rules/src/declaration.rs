//! What each declaration says and what it refers to, whatever the options are.

use crate::body::{Per, Term};
use crate::{DeclarationId, Entry, EntryId, EntryKind, FileId, Rules, Source, Span};

/// A declaration of any of a game's files, with its replacements applied. Unlike an [`Entry`], it may be a word of
/// `standard`, switched off or removed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    pub kind: EntryKind,
    /// As it was written, with the place where that was. It may be older than the body.
    pub sentence: Option<(String, Span)>,
    pub parameters: Vec<Term>,
    pub per: Vec<Per>,
    pub once: bool,
    /// Its `as`.
    pub spelling: Option<String>,
    /// Its condition on options.
    pub condition: Term,
    /// What follows `in`, for an option or a counter.
    pub range: Term,
    /// As it was first declared, and then after each replacement. There is at least one.
    pub versions: Vec<Version>,
    /// The declarations that it names, in its heading, its body or its sentence, and where.
    pub references: Vec<(DeclarationId, Span)>,
    /// The name in the `remove` that dropped it.
    pub removal: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// The whole declaration or replacement.
    pub span: Span,
    pub name_span: Span,
    pub body: Term,
}

impl Declaration {
    pub fn latest(&self) -> &Version {
        &self.versions[self.versions.len() - 1]
    }

    pub fn body(&self) -> &Term {
        &self.latest().body
    }

    /// Whether the two are alike in all but their names, sentences and conditions on options.
    pub fn does_the_same_as(&self, other: &Self) -> bool {
        let (one, two) = (self, other);
        (one.body(), &one.range, &one.parameters, &one.per, one.once, &one.spelling)
            == (two.body(), &two.range, &two.parameters, &two.per, two.once, &two.spelling)
    }
}

impl Rules {
    pub fn source(&self, file: FileId) -> &Source {
        &self.sources[usize::from(file.0)]
    }

    pub fn text(&self, span: Span) -> &str {
        self.source(span.file).text.get(span.range()).unwrap_or_default()
    }

    pub fn declaration(&self, entry: &Entry) -> &Declaration {
        &self.declarations[entry.declaration.index()]
    }

    pub fn body(&self, entry: &Entry) -> &Term {
        self.declaration(entry).body()
    }

    /// Whether an entry says the same as one of another game, its condition on options included.
    pub fn same_body(&self, entry: &Entry, others: &Self, other: &Entry) -> bool {
        let (one, two) = (self.declaration(entry), others.declaration(other));
        one.does_the_same_as(two) && one.condition == two.condition
    }

    /// `None` for a declaration that is off or removed, and for a word of `standard` that no file replaces.
    pub fn entry_of(&self, declaration: DeclarationId) -> Option<EntryId> {
        self.entries.binary_search_by_key(&declaration, |entry| entry.declaration).ok().map(EntryId::new)
    }

    /// The entries that an entry names outside its sentence, and where, as often as it names them.
    pub fn references(&self, entry: &Entry) -> impl Iterator<Item = (EntryId, Span)> {
        let declaration = self.declaration(entry);
        let is_said = |span: Span| declaration.sentence.as_ref().is_some_and(|(_, sentence)| sentence.holds(span));
        let named = declaration.references.iter().filter(move |(_, span)| !is_said(*span));
        named.filter_map(|&(target, span)| Some((self.entry_of(target)?, span)))
    }

    /// The definitions, counters and marks in force that a part of a body names, each once.
    pub fn named_in(&self, term: &Term) -> Vec<EntryId> {
        let mut found = Vec::new();
        for id in term.all().filter_map(|part| self.entry_of(part.declared()?)) {
            let is_wanted = matches!(self.entry(id).kind, EntryKind::Definition | EntryKind::Counter | EntryKind::Mark);
            if is_wanted && !found.contains(&id) {
                found.push(id);
            }
        }
        found
    }
}
