//! Keeps the names that built-in files have gained since the first release out of the way of everybody else's.
//!
//! A file that was written before a built-in game gained a declaration may use the same name for something of its own.
//! The built-in one then goes by an alias, such as `chess_home_rank`, and the built-in files go on meaning that one.

use std::collections::HashMap;

use houserules_rules::{FileId, Source};
use houserules_syntax::ast::{BodyKind, DeclarationKind, ExprKind, Item, ItemKind, Name, Operator};

use crate::files::Family;

const RELEASED: &str = include_str!("released.txt");

#[derive(Clone)]
pub struct Alias {
    file: FileId,
    name: String,
    alias: String,
}

fn id(source: &Source) -> &str {
    source.name.rsplit('/').next().unwrap_or_default().trim_end_matches(".game")
}

/// The names that a file declared in the first release, if it was built in then.
fn released_names(source: &Source) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let names = RELEASED.lines().find_map(|line| line.strip_prefix(id(source))?.strip_prefix(':'));
    names.filter(|_| source.built_in).map(str::split_whitespace)
}

/// The names that an item brings into a game, each with whether it is only a word of an option.
fn brought(item: &Item) -> Vec<(&Name, bool)> {
    let mut names = Vec::from_iter((!item.replaces).then_some((&item.name, false)));
    match item.body.as_ref().map(|body| &body.kind) {
        Some(BodyKind::Seats(seats)) => names.extend(seats.iter().map(|seat| (&seat.name, false))),
        Some(BodyKind::Value(value)) if matches!(item.kind, Some(ItemKind::Option) | None) => {
            if let ExprKind::Binary(Operator::In, _, range) = &value.kind
                && let ExprKind::List(words) = &range.kind
            {
                names.extend(words.iter().filter_map(|word| match &word.kind {
                    ExprKind::Name(word) => Some((word, true)),
                    _ => None,
                }));
            }
        }
        _ => {}
    }
    names
}

impl Family {
    /// Whether a file that is older than this declaration could have come to inherit it.
    pub fn is_later(&self, file: FileId, name: &str) -> bool {
        let is_released = |other: &FileId| released_names(self.source(*other)).is_some();
        match released_names(self.source(file)) {
            Some(mut names) => !names.any(|released| released == name),
            None => self.order.iter().copied().filter(is_released).any(|child| self.builds_on(child, file)),
        }
    }

    /// What a name is short for in this file, if it is one of those set apart.
    pub fn alias(&self, name: &str, file: FileId) -> Option<&str> {
        let is_meant = |alias: &&Alias| alias.name == name && self.builds_on(file, alias.file);
        self.aliases.iter().rfind(is_meant).filter(|_| self.source(file).built_in).map(|alias| alias.alias.as_str())
    }

    pub(crate) fn set_later_names_apart(&mut self) {
        self.aliases = self.clashes();
        if self.aliases.is_empty() {
            return;
        }
        let mut trees = std::mem::take(&mut self.trees);
        for declaration in trees.iter_mut().flat_map(|tree| &mut tree.declarations) {
            let names = match &mut declaration.kind {
                DeclarationKind::Item(item) => std::slice::from_mut(&mut item.name),
                DeclarationKind::Remove(names) => names,
                _ => continue,
            };
            for name in names {
                if let Some(alias) = self.alias(&name.text, name.span.file) {
                    name.text = alias.to_owned();
                }
            }
        }
        self.trees = trees;
    }

    fn clashes(&self) -> Vec<Alias> {
        let declarations = self.order.iter().flat_map(|&file| self.declarations(file));
        let items = declarations.filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Item(item) => Some(&**item),
            _ => None,
        });
        let mut claims: HashMap<&str, Vec<(FileId, bool)>> = HashMap::new();
        for (name, is_word) in items.clone().flat_map(brought) {
            claims.entry(&name.text).or_default().push((name.span.file, is_word));
        }
        let mut aliases = Vec::new();
        for item in items.filter(|item| !item.replaces && item.kind.is_some_and(|kind| !kind.is_single())) {
            let (name, file) = (item.name.text.as_str(), item.name.span.file);
            // A word of an option that names a piece stands for it, so the two do not clash.
            let matters = |&&(other, is_word): &&_| other != file && !(is_word && item.kind == Some(ItemKind::Piece));
            let others = || claims[name].iter().filter(matters).map(|&(other, _)| other);
            let knows_of_it = |other| self.source(other).built_in && self.builds_on(other, file);
            let is_older = |other| !self.is_later(other, name) || self.position(other) < self.position(file);
            if self.source(file).built_in
                && others().any(is_older)
                && !others().any(knows_of_it)
                && self.is_later(file, name)
            {
                let mut alias = format!("{}_{name}", id(self.source(file)).replace('-', "_"));
                while claims.contains_key(alias.as_str()) {
                    alias.push('_');
                }
                aliases.push(Alias { file, name: name.to_owned(), alias });
            }
        }
        aliases
    }
}
