//! Applies each file's declarations, replacements and removals, parents first.

use std::collections::HashMap;

use houserules_rules::{Code, Diagnostic, FileId, Span, limits};
use houserules_syntax::ast::{BodyKind, Declaration, DeclarationKind, Item, ItemKind, Name};

use super::{Declared, describe, forms, with_range};
use crate::files::Family;
use crate::wording::{did_you_mean, too_many};

/// Looking for a near name takes time in step with the number of names, so only so many mistakes get a suggestion.
pub const MOST_SUGGESTIONS: usize = 50;

#[derive(Default)]
pub struct Merged<'a> {
    pub declared: Vec<Declared<'a>>,
    pub removed: Vec<(Declared<'a>, Span)>,
    pub mistakes: Vec<Diagnostic>,
}

struct Slot<'a> {
    declared: Declared<'a>,
    removed: Option<Span>,
    /// Only text that could not be read suggests that there is such a declaration.
    is_guess: bool,
    /// Changes by files that know nothing of each other. A file that builds on both can settle them.
    rivals: Vec<(Span, Span)>,
}

impl Slot<'_> {
    fn last_change(&self) -> Span {
        self.removed.unwrap_or(self.declared.name.span)
    }
}

struct Merger<'a> {
    family: &'a Family,
    /// For each file, whether it is a part.
    parts: Vec<bool>,
    slots: Vec<Slot<'a>>,
    names: HashMap<&'a str, usize>,
    mistakes: Vec<Diagnostic>,
}

pub fn merge(family: &Family) -> Merged<'_> {
    let all = || family.order.iter().flat_map(|&file| family.declarations(file));
    if let Some(extra) = all().nth(limits::DECLARATIONS) {
        return Merged {
            mistakes: vec![too_many(extra.span, "declarations", limits::DECLARATIONS)],
            ..Merged::default()
        };
    }
    let parts = (0..family.sources.len()).map(|file| family.is_part(FileId(file as u16))).collect();
    let mut merger = Merger { family, parts, slots: Vec::new(), names: HashMap::new(), mistakes: Vec::new() };
    for &file in &family.order {
        merger.mistakes.extend(forms::repeated_headings(family.declarations(file)));
    }
    all().for_each(|declaration| merger.apply(declaration));
    let mut merged = Merged { mistakes: merger.mistakes, ..Merged::default() };
    for mut slot in merger.slots {
        if let Some(&(first, second)) = slot.rivals.first() {
            merged.mistakes.push(conflict(family, slot.declared.name, first, second));
            (slot.declared.broken, slot.removed) = (true, None);
        }
        match slot.removed {
            Some(removal) => merged.removed.push((slot.declared, removal)),
            None => merged.declared.push(slot.declared),
        }
    }
    merged
}

impl<'a> Merger<'a> {
    fn apply(&mut self, declaration: &'a Declaration) {
        match &declaration.kind {
            DeclarationKind::Item(item) if item.replaces => self.replace(item, declaration.span),
            DeclarationKind::Item(item) => self.declare(item, declaration.span),
            DeclarationKind::Remove(names) => names.iter().for_each(|name| self.remove(name)),
            DeclarationKind::Invalid(names) => names.iter().for_each(|name| self.guess(name)),
            _ => {}
        }
    }

    fn declare(&mut self, item: &'a Item, span: Span) {
        let mut declared = blank(&item.name, item.kind.unwrap_or(ItemKind::Define), span);
        self.fill(&mut declared, item, span);
        let standard = self.family.standard();
        let taken = self.names.get(item.name.text.as_str()).copied().filter(|&index| {
            let slot = &self.slots[index];
            slot.removed.is_none() && !slot.is_guess && (slot.declared.origin != standard || span.file == standard)
        });
        let Some(index) = taken else { return self.push(declared, false) };
        let slot = &mut self.slots[index];
        let earlier = slot.declared.name.span;
        if self.family.builds_on(span.file, earlier.file) {
            self.mistakes.push(duplicate(&slot.declared, &declared));
            // Either may be what the uses of this name mean.
            slot.declared.broken |= slot.declared.kind != declared.kind;
        } else if self.family.text(slot.declared.span) != self.family.text(span) {
            slot.rivals.push((earlier, item.name.span));
        }
    }

    fn replace(&mut self, item: &'a Item, span: Span) {
        let name = &item.name;
        let has_default = matches!(item.kind, Some(ItemKind::Turn | ItemKind::Dice));
        if has_default && self.names.get(name.text.as_str()).is_none_or(|&index| self.is_gone(index, span.file)) {
            return self.declare(item, span);
        }
        let Some(index) = self.changeable(name, "replace") else { return self.guess_if_new(name) };
        let old = self.slots[index].declared.clone();
        if old.span.file == span.file && !self.slots[index].is_guess {
            let message = format!("this file gives `{}` twice", name.text);
            let mistake = Diagnostic::new(Code::Duplicate, name.span, message, "keep one of the two");
            return self.mistakes.push(mistake.labelled("replaced here").also(old.name.span, "already given here"));
        }
        let mut new = Declared { name, span, replaces: Some(old.span), earlier: Some(old.clone().into()), ..old };
        if let Some(kind) = item.kind.filter(|&kind| kind != old.kind && !old.broken) {
            let message = format!("`{}` is {}, not {}", name.text, describe(old.kind), describe(kind));
            let help = format!("write `remove {}`, and then declare it anew", name.text);
            let mistake = Diagnostic::new(Code::WrongType, name.span, message, help).labelled("replaced here");
            self.mistakes.push(mistake.also(old.name.span, "declared here"));
            new.broken = true;
        }
        self.fill(&mut new, item, span);
        let slot = &self.slots[index];
        let agrees = slot.removed.is_none() && self.family.text(old.span) == self.family.text(span);
        self.change(index, name.span, agrees);
        (self.slots[index].declared, self.slots[index].removed) = (new, None);
    }

    fn remove(&mut self, name: &'a Name) {
        let Some(index) = self.changeable(name, "remove") else { return };
        if self.slots[index].declared.origin == self.family.standard() {
            let message = format!("`{}` is a word that every game has, and cannot be removed", name.text);
            let help = format!("to give it another meaning, write `replace {}: …`", name.text);
            return self
                .mistakes
                .push(Diagnostic::new(Code::Misplaced, name.span, message, help).labelled("removed here"));
        }
        self.change(index, name.span, self.slots[index].removed.is_some());
        self.slots[index].removed = Some(name.span);
    }

    /// Whether a file knows that a declaration has been removed.
    fn is_gone(&self, index: usize, file: FileId) -> bool {
        let slot = &self.slots[index];
        slot.rivals.is_empty() && slot.removed.is_some_and(|removal| self.family.builds_on(file, removal.file))
    }

    fn changeable(&mut self, name: &Name, verb: &str) -> Option<usize> {
        let found = self.names.get(name.text.as_str()).copied();
        if found.is_some_and(|index| !self.is_gone(index, name.span.file)) {
            return found;
        }
        // A part on its own cannot know what the games that extend it declare.
        if found.is_none() && self.parts[0] {
            return None;
        }
        let message = format!("there is no `{}` to {verb}", name.text);
        let mistake = |help: String| Diagnostic::new(Code::UnknownName, name.span, message, help);
        self.mistakes.push(match found.and_then(|index| self.slots[index].removed) {
            Some(removal) if verb == "remove" => {
                mistake("delete this name".into()).labelled("removed again").also(removal, "already removed here")
            }
            Some(removal) => mistake("declare it anew, with its kind in place of `replace`".into())
                .labelled("replaced here")
                .also(removal, "removed here"),
            None => {
                let wanted = if self.mistakes.len() < MOST_SUGGESTIONS { usize::MAX } else { 0 };
                let present = self.slots.iter().take(wanted).filter(|slot| slot.removed.is_none());
                let near = did_you_mean(&name.text, present.map(|slot| slot.declared.name.text.as_str()));
                let usual =
                    "`houserules rules GAME --source` shows the names in a game; only what comes before can be changed";
                mistake(near.unwrap_or_else(|| usual.into())).labelled("nothing so far has this name")
            }
        });
        None
    }

    /// Settles the conflicts that the changing file can see, and records one if it cannot see the last change.
    fn change(&mut self, index: usize, at: Span, agrees: bool) {
        let (family, slot) = (self.family, &mut self.slots[index]);
        let knows = |other: FileId| family.builds_on(at.file, other);
        slot.rivals.retain(|(first, second)| !knows(first.file) || !knows(second.file));
        let (last, origin) = (slot.last_change(), slot.declared.origin);
        // A part that names no game is meant for whatever game it is combined with.
        let is_loose = |file: FileId| self.parts[usize::from(file.0)] && !family.builds_on(file, origin);
        if !agrees && !knows(last.file) && (!is_loose(at.file) || is_loose(last.file)) {
            slot.rivals.push((last, at));
        }
    }

    fn fill(&mut self, declared: &mut Declared<'a>, item: &'a Item, span: Span) {
        if !item.parameters.is_empty() {
            declared.parameters = &item.parameters;
        }
        if !item.per.is_empty() {
            declared.per = &item.per;
        }
        declared.once |= item.once.is_some();
        declared.sentence = item.sentence.as_ref().or(declared.sentence);
        declared.written = item.written.as_ref().or(declared.written);
        declared.condition = item.condition.as_ref().or(declared.condition);
        declared.body = item.body.as_ref().or(declared.body);
        match item.body.as_ref().map(|body| &body.kind) {
            Some(BodyKind::Invalid) => declared.broken = true,
            Some(BodyKind::Value(value)) => {
                declared.range = with_range(declared.kind, value).map(|(_, range)| range).or(declared.range);
            }
            _ => {}
        }
        if !declared.broken {
            let mistakes = forms::check(declared, item, span);
            declared.broken = !mistakes.is_empty();
            self.mistakes.extend(mistakes);
        }
    }

    fn guess(&mut self, name: &'a Name) {
        match self.names.get(name.text.as_str()) {
            Some(&index) => self.slots[index].declared.broken = true,
            None => self.guess_if_new(name),
        }
    }

    fn guess_if_new(&mut self, name: &'a Name) {
        if !self.names.contains_key(name.text.as_str()) {
            let single = ItemKind::ALL.into_iter().find(|kind| kind.is_single() && kind.word() == name.text);
            self.push(Declared { broken: true, ..blank(name, single.unwrap_or(ItemKind::Define), name.span) }, true);
        }
    }

    fn push(&mut self, declared: Declared<'a>, is_guess: bool) {
        self.names.insert(&declared.name.text, self.slots.len());
        self.slots.push(Slot { declared, removed: None, is_guess, rivals: Vec::new() });
    }
}

fn blank(name: &Name, kind: ItemKind, span: Span) -> Declared<'_> {
    Declared {
        name,
        kind,
        span,
        origin: span.file,
        replaces: None,
        earlier: None,
        parameters: &[],
        per: &[],
        once: false,
        sentence: None,
        written: None,
        condition: None,
        body: None,
        range: None,
        broken: false,
    }
}

fn duplicate(old: &Declared, new: &Declared) -> Diagnostic {
    let name = &new.name.text;
    let help = match (old.span.file == new.span.file, new.kind.is_single()) {
        (true, true) => "keep one of the two".to_owned(),
        (false, true) => format!("write `replace {name} …` to change it"),
        (false, false) if old.kind == new.kind => {
            format!("write `replace {name} …` to change it, or choose another name")
        }
        _ => "choose another name for one of them".to_owned(),
    };
    Diagnostic::new(Code::Duplicate, new.name.span, format!("`{name}` is declared twice"), help)
        .labelled("declared again here")
        .also(old.name.span, format!("already {} here", describe(old.kind)))
}

fn conflict(family: &Family, name: &Name, first: Span, second: Span) -> Diagnostic {
    let combines = |&&file: &&FileId| family.builds_on(file, first.file) && family.builds_on(file, second.file);
    let declarations = family.order.iter().find(combines).map_or(&[][..], |&file| family.declarations(file));
    let extends = declarations.iter().find(|declaration| matches!(declaration.kind, DeclarationKind::Extends(_)));
    let [one, other] = [first, second].map(|span| &family.source(span.file).name);
    let name = &name.text;
    let message = format!("`{one}` and `{other}` disagree about `{name}`");
    let help = format!("say here which is to hold, with `replace {name} …` or `remove {name}`");
    Diagnostic::new(Code::Conflict, extends.map_or(second, |extends| extends.span), message, help)
        .labelled("these are combined here")
        .also(first, "one has it so")
        .also(second, "and the other so")
}
