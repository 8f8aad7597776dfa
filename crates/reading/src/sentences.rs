//! Whether a sentence still tells the truth about its declaration.

use std::collections::HashSet;

use houserules_rules::body::{Op, Term};
use houserules_rules::{Declaration, DeclarationId, Entry, EntryKind, FileId, Rules, Span};

use crate::english::{cardinal, ordinal, spoken};
use crate::reader::is_gone;

pub fn words(text: &str) -> impl Iterator<Item = String> + '_ {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '\'')
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// Whether a text has these words, whole and in a row.
pub fn mentions(text: &str, phrase: &str) -> bool {
    let (text, phrase): (Vec<_>, Vec<_>) = (words(text).collect(), words(phrase).collect());
    !phrase.is_empty() && text.windows(phrase.len()).any(|row| row == phrase)
}

pub fn is_stale(rules: &Rules, entry: &Entry) -> bool {
    is_replaced(rules, entry) || entry.kind != EntryKind::Note && leans_on_the_past(rules, entry)
}

/// Whether the body has changed since the sentence was written, and the sentence has not followed by a `{name}`.
pub fn is_replaced(rules: &Rules, entry: &Entry) -> bool {
    let declaration = rules.declaration(entry);
    let Some((_, written)) = &declaration.sentence else { return false };
    let Some(then) = declaration.versions.iter().find(|version| version.span.holds(*written)) else { return false };
    let follows = fills_in(declaration, *written, entry.declaration);
    match entry.kind {
        _ if then.body == *declaration.body() || follows => false,
        // Their sentences say what they are, and their bodies only how they start.
        EntryKind::Option | EntryKind::Counter | EntryKind::Pile => {
            tells_lost_number(&entry.sentence, &then.body, declaration.body())
        }
        _ => true,
    }
}

fn fills_in(declaration: &Declaration, sentence: Span, name: DeclarationId) -> bool {
    declaration.references.iter().any(|&(used, span)| used == name && sentence.holds(span))
}

/// Whether the sentence speaks of something that is off, or leans on a definition that has since been replaced.
fn leans_on_the_past(rules: &Rules, entry: &Entry) -> bool {
    let declaration = rules.declaration(entry);
    let Some((text, written)) = &declaration.sentence else { return false };
    // Each comes with whether a definition on the way has a sentence for players, beneath which a change would show.
    let (mut waiting, mut seen) = (vec![(declaration, false)], HashSet::new());
    while let Some((user, is_beneath)) = waiting.pop() {
        for id in user.body().all().filter_map(Term::declared).filter(|&id| seen.insert(id)) {
            let used = &rules.declarations[id.index()];
            if is_gone(rules, id) {
                if declaration.removal.is_none()
                    && used.kind != EntryKind::Definition
                    && mentions(text, &spoken(&used.name))
                {
                    return true;
                }
            } else if used.kind == EntryKind::Definition && !fills_in(declaration, *written, id) {
                let used_entry = rules.entry_of(id).map(|id| rules.entry(id));
                if let Some((then, is_standard)) = as_known_to(rules, written.file, id) {
                    let is_unexplained = used_entry.is_some_and(|used| {
                        let is_spelt_out = entry.kind != EntryKind::Definition || used.constant.is_some();
                        is_spelt_out && (used.sentence.is_empty() || is_replaced(rules, used))
                    });
                    // A built-in game rewrites the sentences that it outdates. No rulebook explains the words of
                    // `standard`: a sentence just says what they meant.
                    let is_users = !rules.source(used.latest().span.file).built_in;
                    if is_users && !is_beneath && (is_standard || is_unexplained)
                        || tells_lost_number(text, then, used.body())
                    {
                        return true;
                    }
                }
                let is_told = used_entry.is_some_and(|used| !used.sentence.is_empty() && !used.is_aside());
                waiting.push((used, is_beneath || is_told));
            }
        }
    }
    false
}

/// What a definition was when a file was written, if it has changed since, and whether it was a word of `standard`.
fn as_known_to(rules: &Rules, writer: FileId, id: DeclarationId) -> Option<(&Term, bool)> {
    let used = &rules.declarations[id.index()];
    let standard = rules.sources[0].parents.first().map(|link| link.1);
    let is_known = |file| Some(file) == standard || builds_on(rules, writer, file);
    if is_known(used.latest().span.file) {
        return None;
    }
    let is_hidden = |other: &&Declaration| other.name == used.name && Some(other.versions[0].span.file) == standard;
    let hidden = rules.declarations.iter().find(is_hidden).map(|word| &word.versions[0]);
    let then = used.versions.iter().rfind(|version| is_known(version.span.file)).or(hidden)?;
    (then.body != *used.body()).then_some((&then.body, hidden.is_some()))
}

pub fn builds_on(rules: &Rules, file: FileId, other: FileId) -> bool {
    let (mut waiting, mut seen) = (vec![file], HashSet::from([file]));
    while let Some(file) = waiting.pop() {
        waiting.extend(rules.source(file).parents.iter().map(|link| link.1).filter(|&parent| seen.insert(parent)));
    }
    seen.contains(&other)
}

/// Whether a text has a number that the old body had and the new one lacks.
fn tells_lost_number(text: &str, old: &Term, new: &Term) -> bool {
    let numbers = |body: &Term| -> HashSet<i32> {
        body.all().filter_map(|term| if let Op::Number(number) = term.op { Some(number) } else { None }).collect()
    };
    let is_told = |&number: &i32| {
        mentions(text, &number.to_string())
            || number > 1 && (mentions(text, &cardinal(number)) || mentions(text, &ordinal(number)))
    };
    numbers(old).difference(&numbers(new)).any(is_told)
}
