//! What each of a file's house rules does: the game with it is set beside the game without it.

mod account;
mod contrast;
mod goals;
#[cfg(test)]
mod tests;
mod verdict;
mod witness;

use std::sync::Arc;

use houserules_check::Program;
use houserules_rules::{Declaration, DeclarationId, Entry, EntryId, EntryKind, FileId, Rules, Span};

pub use account::{Account, Finding, Lapsed, account};
pub(crate) use contrast::Contrast;
pub(crate) use verdict::{Ground, Judge, Verdict};
pub use witness::{Board, Witness};

/// The file that was asked about.
pub(crate) const OWN_FILE: FileId = FileId(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    Replaced,
    Removed,
}

impl Edit {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Replaced => "replaced",
            Self::Removed => "removed",
        }
    }
}

/// One declaration that a file adds, replaces or removes.
#[derive(Clone, Debug)]
pub struct HouseRule {
    pub name: String,
    pub kind: EntryKind,
    pub edit: Edit,
    /// The whole declaration, or the name after `remove`.
    pub span: Span,
    /// The declaration that it replaces or removes.
    pub(crate) former: Option<Span>,
}

impl HouseRule {
    /// Those of one file, in the order in which it has them.
    pub(crate) fn all(rules: &Rules, file: FileId) -> Vec<Self> {
        let mut all = Vec::new();
        for declaration in rules.declarations.iter() {
            let Declaration { name, kind, versions, removal, .. } = declaration;
            let rule = |edit, span, former| Self { name: name.clone(), kind: *kind, edit, span, former };
            let mut former = None;
            for span in versions.iter().map(|version| version.span) {
                let edit = if former.is_some() { Edit::Replaced } else { Edit::Added };
                all.push(rule(edit, span, former.replace(span)));
            }
            // What only served a removed declaration goes with it, under the other's name.
            let is_named = |&span: &Span| rules.text(span).to_lowercase() == *name;
            all.extend(removal.filter(is_named).map(|span| rule(Edit::Removed, span, former)));
        }
        all.retain(|rule| rule.span.file == file);
        all.sort_by_key(|rule| rule.span);
        all
    }

    /// Its declaration in a game, unless that is off or removed there.
    pub(crate) fn entry_in(&self, rules: &Rules) -> Option<EntryId> {
        let is_it = |entry: &Entry| {
            let versions = &rules.declaration(entry).versions;
            versions.iter().any(|version| version.span == self.span || Some(version.span) == self.former)
        };
        rules.entries.iter().position(is_it).map(EntryId::new)
    }

    /// The declarations that it names, those that use it or the same memory, and all that these name.
    fn surroundings(&self, rules: &Rules) -> Vec<usize> {
        let is_it = |&index: &usize| rules.declarations[index].name == self.name;
        let mut named = closure(rules, (0..rules.declarations.len()).filter(is_it).collect(), |user, used| {
            names(rules, user, used)
        });
        named.retain(|index| {
            is_it(index)
                || matches!(rules.declarations[*index].kind, EntryKind::Counter | EntryKind::Mark | EntryKind::Area)
        });
        let users = closure(rules, named, |used, user| names(rules, user, used));
        closure(rules, users, |user, used| names(rules, user, used))
    }

    /// Whether it is about play, and not only about how the game is told or drawn.
    pub fn is_about_play(&self) -> bool {
        !matches!(self.kind, EntryKind::Note | EntryKind::Show)
    }

    /// The files without it, and without what its own file has built on it.
    pub(crate) fn left_out_of(&self, program: &Program, rules: &Rules) -> Program {
        let mut gone = vec![self.span];
        let mut lost: Vec<_> = (0..rules.declarations.len())
            .filter(|&index| rules.declarations[index].versions[0].span == self.span)
            .collect();
        while let Some(lost_one) = lost.pop() {
            for (index, user) in rules.declarations.iter().enumerate() {
                let span = user.latest().span;
                let needs_it = user.references.iter().any(|(named, at)| named.index() == lost_one && span.holds(*at));
                if needs_it && span.file == self.span.file && !gone.contains(&span) {
                    gone.push(span);
                    lost.extend((user.versions.len() == 1).then_some(index));
                }
            }
        }
        program.keeping(|span| !gone.contains(&span))
    }
}

/// Options as `--set` gives them.
pub type Settings = Vec<(String, String)>;

fn resolved(program: &Program, settings: &Settings) -> Option<Arc<Rules>> {
    program.resolve(settings).ok().map(Arc::new)
}

/// The other game under as many of the same settings as it has options for.
pub(crate) fn resolved_alike(program: &Program, settings: &Settings) -> Option<Arc<Rules>> {
    resolved(program, settings).or_else(|| {
        let plain = resolved(program, &Vec::new()).filter(|_| !settings.is_empty())?;
        let is_known = |(name, _): &(String, String)| plain.options.iter().any(|option| option.name == *name);
        resolved(program, &settings.iter().filter(|setting| is_known(setting)).cloned().collect())
    })
}

/// Some declarations, and all to which they are `linked`, however indirectly.
fn closure(rules: &Rules, mut found: Vec<usize>, linked: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut done = 0;
    while let Some(&known) = found.get(done) {
        let more: Vec<_> =
            (0..rules.declarations.len()).filter(|&other| linked(known, other) && !found.contains(&other)).collect();
        found.extend(more);
        done += 1;
    }
    found
}

fn names(rules: &Rules, user: usize, used: usize) -> bool {
    rules.declarations[user].references.iter().any(|(named, _)| named.index() == used)
}

/// An entry, and those that name it, however indirectly.
fn users(rules: &Rules, id: EntryId) -> Vec<EntryId> {
    let found = closure(rules, vec![rules.entry(id).declaration.index()], |used, user| names(rules, user, used));
    found.into_iter().filter_map(|index| rules.entry_of(DeclarationId::new(index))).collect()
}
