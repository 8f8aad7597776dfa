//! Finds what a `remove` takes along: the inherited declarations that only served what it names.

use std::collections::HashSet;

use houserules_rules::Span;
use houserules_rules::body::{Op, Term};
use houserules_syntax::ast::ItemKind;

use super::Book;
use super::usage::reached;
use crate::files::ROOT;

/// The names that a block assigns to, if it does nothing else.
fn targets<'t>(step: &'t Term, found: &mut Vec<&'t Term>) -> bool {
    match step.op {
        Op::Set | Op::Increase | Op::Decrease => {
            let target = if step[0].op == Op::Of { &step[0][0] } else { &step[0] };
            found.push(target);
            matches!(target.op, Op::Declared(_) | Op::Nothing)
        }
        Op::Block => step.parts.iter().fold(true, |only, step| targets(step, found) & only),
        Op::If | Op::Trigger(_) => step.rest(1).iter().fold(true, |only, step| targets(step, found) & only),
        Op::For => targets(&step[3], found),
        Op::Move => {
            targets(&step[2], found);
            false
        }
        _ => step.is_absent(),
    }
}

/// Whether a term is about nothing once the removed names are gone, as `queen on rank 1` is without queens.
fn is_void(term: &Term, gone: &HashSet<Span>) -> bool {
    match term.op {
        Op::Nothing => gone.contains(&term.span),
        Op::On | Op::Except => is_void(&term[0], gone),
        Op::And | Op::Beside => term.parts.iter().any(|part| is_void(part, gone)),
        Op::Or | Op::Values => term.parts.iter().all(|part| is_void(part, gone)),
        _ => false,
    }
}

impl Book<'_> {
    /// `gone` holds each use of a removed name, and `users` the declarations that they are in.
    pub(super) fn servants(&self, users: Vec<usize>, gone: &HashSet<Span>) -> HashSet<usize> {
        let is_inherited = |index: &usize| self.declared[*index].span.file != ROOT;
        let touched: Vec<usize> = self.with_users(users).filter(is_inherited).collect();
        let mut servants: HashSet<usize> =
            touched.iter().copied().filter(|&index| self.lost_its_subject(index, gone)).collect();

        let written = |index: usize| {
            let mut found = Vec::new();
            (targets(&self.terms[index].body, &mut found), found)
        };
        let all_written: Vec<(bool, Vec<&Term>)> = (0..self.declared.len()).map(written).collect();
        let memory = |index: usize| all_written[index].1.iter().filter_map(|target| Some(target.declared()?.index()));
        let keeps_books = |index: &usize| self.declared[*index].kind == ItemKind::Rule && all_written[*index].0;
        let mut keepers = vec![Vec::new(); self.declared.len()];
        for rule in (0..self.declared.len()).filter(keeps_books) {
            memory(rule).for_each(|kept| keepers[kept].push(rule));
        }
        // A counter or a mark matters if something that matters reads it, and so do the rules that keep it then.
        let matters_anyway = |index: &usize| {
            let is_passive =
                matches!(self.declared[*index].kind, ItemKind::Define | ItemKind::Counter | ItemKind::Mark);
            let is_shown = self.declared[*index].is_score();
            !is_inherited(index) || is_shown || !is_passive && !keeps_books(index) && !servants.contains(index)
        };
        let matters =
            reached(self.declared.len(), (0..self.declared.len()).filter(matters_anyway).collect(), |index| {
                let is_change = |span: &Span| {
                    is_inherited(&index) && all_written[index].1.iter().any(|target| target.span == *span)
                };
                let read = self.uses[index].iter().filter(|(_, span)| !is_change(span)).map(|&(used, _)| used);
                read.chain(keepers[index].iter().copied()).collect::<Vec<_>>()
            });
        for rule in touched.into_iter().filter(|index| keeps_books(index) && !matters[*index]) {
            servants.insert(rule);
            servants.extend(
                memory(rule).flat_map(|kept| keepers[kept].iter().copied().chain([kept])).filter(|&it| !matters[it]),
            );
        }
        servants
    }

    fn lost_its_subject(&self, index: usize, gone: &HashSet<Span>) -> bool {
        let (declared, body) = (&self.declared[index], &self.terms[index].body);
        // A file from before a built-in rule was added cannot be asked to remove that too.
        let is_later = self.family.source(declared.span.file).built_in
            && self.family.is_later(declared.origin, &declared.name.text);
        match (declared.kind, &body.op) {
            (ItemKind::Define, _) => false,
            (kind, _) if is_later && !kind.is_single() => true,
            (ItemKind::Move, Op::Move) => matches!(body[0].op, Op::Goes | Op::Put { .. }) && is_void(&body[0][0], gone),
            (ItemKind::Setup | ItemKind::Show, _) => is_void(body, gone),
            (ItemKind::Rule, Op::Becomes) => is_void(&body[0], gone) || is_void(&body[1], gone),
            (ItemKind::Rule, Op::ForbidMove | Op::Prefer | Op::Trigger(_)) => is_void(&body[0], gone),
            _ => false,
        }
    }
}
