//! Which declarations the game needs.

use std::collections::HashSet;

use houserules_rules::{Code, Diagnostic};
use houserules_syntax::ast::ItemKind;

use super::{Book, Declared, describe};
use crate::files::ROOT;

/// Marks all that can be reached from the starts.
pub(super) fn reached<I: IntoIterator<Item = usize>>(
    count: usize,
    mut waiting: Vec<usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut seen = vec![false; count];
    while let Some(index) = waiting.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            waiting.extend(next(index));
        }
    }
    seen
}

impl Book<'_> {
    /// For each declaration, whether it is one of the roots or is used by one, however indirectly.
    pub(super) fn needed(&self, dropped: &HashSet<usize>, is_root: impl Fn(&Declared) -> bool) -> Vec<bool> {
        let roots = (0..self.declared.len())
            .filter(|&index| is_root(&self.declared[index]) && !dropped.contains(&index))
            .collect();
        reached(self.declared.len(), roots, |index| {
            self.uses[index].iter().map(|&(used, _)| used).filter(|used| !dropped.contains(used))
        })
    }

    /// These declarations, and all that use them by way of definitions.
    pub(super) fn with_users(&self, starts: Vec<usize>) -> impl Iterator<Item = usize> + use<> {
        let mut users = vec![Vec::new(); self.declared.len()];
        for (user, uses) in self.uses.iter().enumerate() {
            let definitions = uses.iter().filter(|(used, _)| self.declared[*used].kind == ItemKind::Define);
            definitions.for_each(|&(used, _)| users[used].push(user));
        }
        let seen = reached(users.len(), starts, |index| users[index].iter().copied());
        seen.into_iter().enumerate().filter_map(|(index, is_user)| is_user.then_some(index))
    }

    /// Warnings about what the game's own file declares and nothing uses. A part is there to be used by others.
    pub fn unused(&self) -> Vec<Diagnostic> {
        use ItemKind::*;
        if self.family.is_part(ROOT) {
            return Vec::new();
        }
        let needed = self.needed(&HashSet::new(), |declared| {
            !matches!(declared.kind, Option | Area | Piece | Pile | Counter | Mark | Define) || declared.is_score()
        });
        let warning = |declared: &Declared| {
            let message = format!("`{}` is {} that is never used", declared.name.text, describe(declared.kind));
            Diagnostic::new(Code::Unused, declared.name.span, message, "use it in a move or a rule, or delete it")
                .labelled("no move, rule or setup needs this")
        };
        let idle = self.declared.iter().zip(needed).filter(|(declared, needed)| !needed && declared.span.file == ROOT);
        idle.map(|(declared, _)| warning(declared)).collect()
    }
}
