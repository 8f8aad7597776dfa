use std::collections::HashSet;
use std::sync::Arc;

use houserules_rules::{Declaration, Diagnostic, Example, FileId, Rules, Severity, Source, Span, limits};
use houserules_syntax::ast::DeclarationKind;

use crate::book::Book;
use crate::bundle::{Enclosures, bundle};
use crate::files::{Family, Files, ROOT};
use crate::lower::{example, lower};
use crate::{built_in, trials};

/// A rule file with all the files that it builds on. Reading never fails: mistakes come out when it is checked or resolved.
#[derive(Clone)]
pub struct Program(Arc<Family>);

impl Program {
    /// `name` is what messages call the file, and what `files` is told when it is asked for a parent.
    pub fn read(name: &str, text: &str, files: &dyn Files) -> Self {
        let own = |(name, text)| Source { name, text, built_in: false, parents: Vec::new() };
        let enclosures = Enclosures::default();
        let find = |child: &Source, parent: &str| {
            if child.built_in || parent == built_in::STANDARD {
                return Ok(None);
            }
            match enclosures.find(child, parent) {
                None if !enclosures.holds(child) => Ok(files.read(&child.name, parent)?.map(own)),
                enclosed => Ok(enclosed.map(own)),
            }
        };
        Self(Arc::new(Family::read(own((name.to_owned(), text.to_owned())), &find)))
    }

    /// The built-in game or part with this id, title or other name.
    pub fn built_in(name: &str) -> Option<Self> {
        Some(Self(Arc::new(Family::read(built_in::find(name)?, &|_, _| Ok(None)))))
    }

    /// Reads again what [`sources`](Self::sources) gave, even if the built-in files have changed since.
    pub fn from_sources(sources: Vec<Source>) -> Self {
        let find = |child: &Source, parent: &str| {
            let kept = sources.iter().find(|kept| kept.name == child.name && kept.built_in == child.built_in);
            let link = kept.and_then(|kept| kept.parents.iter().find(|link| link.0 == parent));
            Ok(link.and_then(|link| sources.get(usize::from(link.1.0))).cloned())
        };
        Self(Arc::new(Family::read(sources.first().cloned().unwrap_or_default(), &find)))
    }

    /// The same files with only some of their declarations, replacements and names after `remove`.
    pub fn keeping(&self, is_kept: impl Fn(Span) -> bool) -> Self {
        let mut family = Family::clone(&self.0);
        for tree in &mut family.trees {
            tree.declarations.retain_mut(|declaration| match &mut declaration.kind {
                DeclarationKind::Item(_) => is_kept(declaration.span),
                DeclarationKind::Remove(names) => {
                    names.retain(|name| is_kept(name.span));
                    true
                }
                _ => true,
            });
        }
        Self(Arc::new(family))
    }

    pub fn examples_of(&self, file: FileId) -> Vec<Example> {
        let examples = self.0.declarations(file).iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Example(written) => Some(example(written, declaration.span)),
            _ => None,
        });
        examples.collect()
    }

    /// The file itself first. Spans index into these.
    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// The text of one file that plays as this does, and needs none of the user's others.
    pub fn bundle(&self) -> String {
        bundle(&self.0)
    }

    /// Whether it is only a part for games to extend: neither it nor any file that it builds on has a `game` line.
    pub fn is_part(&self) -> bool {
        self.0.is_part(ROOT)
    }

    /// The rules, with options set as by `--set NAME=VALUE`.
    ///
    /// # Errors
    /// Every mistake that keeps the game from being played with these options.
    pub fn resolve(&self, settings: &[(String, String)]) -> Result<Rules, Vec<Diagnostic>> {
        let mut mistakes = self.0.mistakes.clone();
        if !self.0.has_gaps {
            let book = Book::new(&self.0);
            mistakes.extend(book.mistakes.iter().cloned());
            let lowered = lower(&book, settings);
            mistakes.extend(lowered.mistakes);
            mistakes.retain(|mistake| mistake.severity() == Severity::Error);
            if mistakes.is_empty() {
                let declarations = book.into_declarations().into();
                return Ok(Rules { sources: self.0.sources.clone(), declarations, ..lowered.rules });
            }
        }
        Err(tidy(mistakes))
    }

    /// The file that the name at this place of the file's own `extends` led to.
    pub fn parent_at(&self, span: Span) -> Option<FileId> {
        let mut named = self.0.declarations(ROOT).iter().flat_map(|declaration| match &declaration.kind {
            DeclarationKind::Extends(parents) => parents.as_slice(),
            _ => &[],
        });
        let name = &named.find(|parent| parent.span == span)?.text;
        self.0.source(ROOT).parents.iter().find(|link| link.0 == *name).map(|link| link.1)
    }

    /// The `about` line of one of the files.
    pub fn about(&self, file: FileId) -> Option<&str> {
        self.0.declarations(file).iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::About(about) => Some(about.text.as_str()),
            _ => None,
        })
    }

    /// What each declaration says and refers to, as far as that can be told in spite of any mistakes.
    pub fn declarations(&self) -> Vec<Declaration> {
        Book::new(&self.0).into_declarations()
    }

    /// All that the text shows to be wrong or doubtful, under the default options and under others.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut mistakes = self.0.mistakes.clone();
        if !self.0.has_gaps {
            let book = Book::new(&self.0);
            mistakes.extend(book.mistakes.iter().cloned());
            if !self.is_part() || self.0.declarations(ROOT).is_empty() {
                mistakes.extend(trials::run(&book));
            }
            // After a mistake, what looks unused is most often what the mistaken text meant to use.
            if mistakes.is_empty() {
                mistakes = [book.unused(), book.card_slips()].concat();
            }
        }
        tidy(mistakes)
    }
}

/// In the order of the text, and each once.
fn tidy(mut mistakes: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    mistakes.retain(|mistake| seen.insert((mistake.at.span, mistake.message.clone())));
    mistakes.sort_by_key(|mistake| mistake.at.span);
    mistakes.truncate(limits::MISTAKES);
    mistakes
}
