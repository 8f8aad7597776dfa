//! One declaration as a rulebook gives it, with the definitions that it rests on.

use std::collections::HashSet;

use houserules_reading::english::{capitalised, uncapitalised};
use houserules_reading::{Readings, idle_entries, mentions};
use houserules_rules::body::{Op, Term};
use houserules_rules::words::in_words;
use houserules_rules::{Entry, EntryId, EntryKind, FileId, Rules, Unit};

use super::Item;
use crate::text::spoken;

pub(super) struct Writer<'a> {
    rules: &'a Rules,
    idle: HashSet<EntryId>,
    /// The definitions that have been given.
    explained: HashSet<EntryId>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, idle: idle_entries(rules), explained: HashSet::new() }
    }

    pub fn is_told(&self, id: EntryId) -> bool {
        let entry = self.rules.entry(id);
        match entry.kind {
            _ if self.rules.is_bookkeeping(entry) || self.idle.contains(&id) => false,
            EntryKind::Note => !self.is_overtaken(entry),
            _ => true,
        }
    }

    /// Whether a note names a rule that another file has since removed or changed.
    fn is_overtaken(&self, note: &Entry) -> bool {
        let rules = self.rules;
        let is_later = |file| !rules.builds_on(note.span.file, file);
        let removed = rules.removed.iter().filter(|entry| entry.replaces.is_some_and(|removal| is_later(removal.file)));
        let replaced = rules.entries.iter().filter(|entry| entry.replaces.is_some() && is_later(entry.span.file));
        let idle = self.idle.iter().map(|&id| rules.entry(id));
        let is_rule = |entry: &&Entry| {
            matches!(entry.kind, EntryKind::Move | EntryKind::Rule | EntryKind::Ending | EntryKind::Mark)
        };
        removed.chain(replaced).chain(idle).filter(is_rule).any(|entry| mentions(&note.sentence, &spoken(&entry.name)))
    }

    pub fn item(&mut self, id: EntryId) -> Item {
        let mut item = self.bare_item(id);
        if self.rules.has_own_sentence(self.rules.entry(id)) {
            self.explain(id, &mut item);
        }
        item
    }

    /// Adds the definitions that a sentence rests on, unless they have been given. A reading needs none.
    fn explain(&mut self, id: EntryId, item: &mut Item) {
        let rules = self.rules;
        let named = |id| rules.named_in(&rules.in_force(rules.entry(id))).into_iter().rev();
        let mut waiting: Vec<_> = named(id).collect();
        while let Some(used) = waiting.pop() {
            let entry = rules.entry(used);
            if entry.kind != EntryKind::Definition || !self.explained.insert(used) {
                continue;
            }
            let (name, has_sentence) = (spoken(&entry.name), rules.has_own_sentence(entry));
            let is_news = !entry.sentence.is_empty() || entry.replaces.is_some();
            if is_news && !rules.is_bookkeeping(entry) && (has_sentence || !is_filled_in(rules, entry)) {
                // A name is the author's own business, unless the reader has just met it and needs it explained.
                let detail = self.bare_item(used);
                let is_met =
                    rules.body(entry).op != Op::Block && mentions(&item.text, &name) && !mentions(&detail.text, &name);
                if item.details.iter().all(|given| given.text != detail.text) {
                    item.details.push(Item { term: (is_met || !has_sentence).then(|| capitalised(&name)), ..detail });
                }
                if !has_sentence {
                    continue;
                }
            }
            waiting.extend(named(used));
        }
    }

    fn bare_item(&self, id: EntryId) -> Item {
        let (rules, entry) = (self.rules, self.rules.entry(id));
        let has_sentence = rules.has_own_sentence(entry);
        let is_switch = rules.counters.iter().any(|counter| counter.entry == Some(id) && counter.unit == Unit::Switch);
        let text = match entry.kind {
            EntryKind::Players => {
                let sentence = if has_sentence { &*entry.sentence } else { "" };
                format!("{}{} {sentence}", rules.reading(entry), seated(rules, id)).trim_end().to_owned()
            }
            EntryKind::Show if let Some(symbol) = symbol(rules, id) => {
                let sentence = if has_sentence { &*entry.sentence } else { "" };
                format!("{sentence} Marked \"{symbol}\" on the board.").trim_start().to_owned()
            }
            EntryKind::Counter if is_switch && has_sentence && entry.sentence.starts_with("The ") => {
                format!("Whether {}", uncapitalised(&entry.sentence))
            }
            _ => rules.told(entry),
        };
        let opening = text.split(' ').take(6).collect::<Vec<_>>().join(" ");
        let term = self.term(id).filter(|term| !mentions(&opening, term.trim_end_matches(char::is_numeric)));
        let is_changed = !has_sentence && !entry.sentence.is_empty() && is_house_file(rules, FileId(0));
        let flag = (is_changed || is_house_file(rules, entry.span.file)).then_some("house rule");
        Item { entry: Some(id), term: term.as_deref().map(capitalised), flag, ..remark(text) }
    }

    /// What to head a sentence with. The name of a counter or a mark is given only if players meet it elsewhere.
    fn term(&self, id: EntryId) -> Option<String> {
        let (rules, entry) = (self.rules, self.rules.entry(id));
        let (name, has_sentence) = (spoken(&entry.name), rules.has_own_sentence(entry));
        match entry.kind {
            EntryKind::Show if !has_sentence => {
                Some(spoken(entry.name.trim_end_matches("_marks").trim_end_matches("_mark")))
            }
            _ if !has_sentence => None,
            EntryKind::Piece | EntryKind::Pile => Some(name),
            EntryKind::Area => Some(area_label(&entry.name)),
            EntryKind::Counter | EntryKind::Mark => {
                let called = rules.called(entry);
                ["the", "your"].iter().any(|article| called == format!("{article} {name}")).then_some(name)
            }
            _ => None,
        }
    }
}

/// Like `home 1`.
pub(super) fn area_label(name: &str) -> String {
    let stem = name.trim_end_matches(|sign: char| sign.is_ascii_digit());
    spoken(format!("{} {}", stem.trim_end_matches('_'), &name[stem.len()..]).trim_end())
}

/// Whether the sentences that use a definition give its value by a `{name}`.
fn is_filled_in(rules: &Rules, definition: &Entry) -> bool {
    rules.entries.iter().map(|user| rules.declaration(user)).any(|user| {
        let is_said = |span| user.sentence.as_ref().is_some_and(|(_, sentence)| sentence.holds(span));
        user.references.iter().any(|&(used, span)| used == definition.declaration && is_said(span))
            && user.body().all().filter_map(Term::declared).any(|used| used == definition.declaration)
    })
}

/// How many the drawing is for, where that may differ.
fn seated(rules: &Rules, players: EntryId) -> String {
    let varies = rules.options.iter().any(|option| option.entry == players);
    let is_chosen = rules.options.iter().any(|option| option.entry == players && option.value != option.default);
    match varies && (is_chosen || !rules.setup.is_empty()) {
        true => format!(" It is set up here for {}.", in_words(rules.players.len())),
        false => String::new(),
    }
}

pub(super) fn symbol(rules: &Rules, id: EntryId) -> Option<String> {
    crate::symbols::of_drawing(rules.board.drawings.iter().find(|drawing| drawing.entry == id)?, false)
}

pub(super) fn remark(text: String) -> Item {
    Item { entry: None, term: None, text, flag: None, details: Vec::new(), table: Vec::new() }
}

pub(super) fn parent_titles(rules: &Rules, file: FileId) -> impl Iterator<Item = &str> {
    rules.source(file).parents.iter().filter_map(|&(_, parent)| rules.titles[usize::from(parent.0)].as_deref())
}

/// Whether a file of the user's changes a whole game: the game's own file does so, or one that it builds on.
pub(super) fn is_house_file(rules: &Rules, file: FileId) -> bool {
    let changes_a_game = |file| parent_titles(rules, file).next().is_some();
    let is_part = rules.titles[usize::from(file.0)].is_none();
    !rules.source(file).built_in && changes_a_game(FileId(0)) && (changes_a_game(file) || is_part)
}
