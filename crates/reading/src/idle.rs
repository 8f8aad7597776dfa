//! What is left over from a rule that is off or removed: memory that nothing reads, and the rules that only keep it.

use std::collections::HashSet;

use houserules_rules::body::{Op, Term};
use houserules_rules::{DeclarationId, EntryId, EntryKind, Rules};

use crate::reader::Reader;
use crate::settle::truth;

/// The entries that make no difference to play for one of these reasons, or because their condition cannot hold.
pub fn idle_entries(rules: &Rules) -> HashSet<EntryId> {
    let mut bodies = Vec::new();
    for entry in &rules.entries {
        let body = Reader::new(rules, entry.declaration).settled(rules.body(entry));
        bodies.push(if body.condition().and_then(truth) == Some(false) { None } else { Some(body) });
    }
    let mut needs = Needs { rules, read: HashSet::new(), live: HashSet::new() };
    loop {
        let known = needs.read.len() + needs.live.len();
        for ((index, entry), body) in rules.entries.iter().enumerate().zip(&bodies) {
            let is_live = match (entry.kind, body) {
                (_, None) => false,
                (EntryKind::Counter, _) if entry.name == "score" => true,
                (EntryKind::Counter | EntryKind::Mark, _) => {
                    needs.read.contains(&entry.declaration) || !is_orphan(rules, entry.declaration)
                }
                (EntryKind::Definition, _) => needs.read.contains(&entry.declaration),
                (_, Some(body)) if matches!(body.op, Op::Trigger(_)) => needs.has_effect(body),
                _ => true,
            };
            if let Some(body) = body.as_ref().filter(|_| is_live) {
                needs.live.insert(EntryId::new(index));
                needs.read.insert(entry.declaration);
                needs.note_reads(body);
            }
        }
        if needs.read.len() + needs.live.len() == known {
            break;
        }
    }
    let ids = (0..rules.entries.len()).map(EntryId::new);
    ids.filter(|id| !needs.live.contains(id) && rules.entry(*id).kind != EntryKind::Definition).collect()
}

/// Whether something that is gone or replaced used to lead to it. A tally that never had a reader is kept for its own sake.
fn is_orphan(rules: &Rules, id: DeclarationId) -> bool {
    let all = (0..rules.declarations.len()).map(DeclarationId::new);
    let mut waiting: Vec<_> = all.filter(|&id| crate::reader::is_gone(rules, id)).collect();
    let former = rules.declarations.iter().flat_map(|declaration| declaration.versions.iter().rev().skip(1));
    waiting.extend(former.flat_map(|version| version.body.all()).filter_map(Term::declared));
    let mut seen: HashSet<_> = waiting.iter().copied().collect();
    while let Some(user) = waiting.pop() {
        let used = rules.declarations[user.index()].references.iter().map(|&(used, _)| used);
        waiting.extend(used.filter(|&used| seen.insert(used)));
    }
    seen.contains(&id)
}

struct Needs<'a> {
    rules: &'a Rules,
    read: HashSet<DeclarationId>,
    live: HashSet<EntryId>,
}

impl Needs<'_> {
    /// Whether this changes a counter or a mark that nothing has been found to read.
    fn is_in_vain(&self, step: &Term) -> bool {
        let target = if step[0].op == Op::Of { &step[0][0] } else { &step[0] };
        matches!(step.op, Op::Set | Op::Increase | Op::Decrease)
            && target.declared().is_some_and(|id| !self.read.contains(&id) && self.rules.entry_of(id).is_some())
    }

    fn has_effect(&self, step: &Term) -> bool {
        match step.op {
            Op::Absent | Op::Nothing => false,
            Op::Block => step.parts.iter().any(|step| self.has_effect(step)),
            Op::Trigger(houserules_rules::body::Event::OnCapture) => true,
            Op::Trigger(_) | Op::If | Op::Repeat => step.rest(1).iter().any(|block| self.has_effect(block)),
            Op::For => self.has_effect(&step[3]),
            _ => !self.is_in_vain(step),
        }
    }

    fn note_reads(&mut self, term: &Term) {
        if !self.is_in_vain(term) {
            self.read.extend(term.declared());
            term.parts.iter().for_each(|part| self.note_reads(part));
        }
    }
}
