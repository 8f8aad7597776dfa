//! Sorts a game's declarations into the sections of a rulebook.

use std::collections::HashSet;

use houserules_reading::Readings;
use houserules_rules::words::{in_words, joined, listed};
use houserules_rules::{
    Counter, Entry, EntryId, EntryKind, FileId, Node, Num, OptionRange, OptionValue, Rules, Source, Stmt,
};

use super::{Item, Section, basics};
use crate::text::spoken;

const EQUIPMENT: &str = "What you need";
const SETUP: &str = "Setting up";
const TURN: &str = "A turn";
const MOVES: &str = "Moves";
const RULES: &str = "Rules of play";
const MEMORY: &str = "What to keep track of";
const ENDINGS: &str = "How the game ends";
const NOTES: &str = "Notes";

pub(super) fn all(rules: &Rules) -> Vec<Section> {
    let mut writer = Writer { rules, explained: HashSet::new() };
    let mut sections = Vec::new();
    for heading in [EQUIPMENT, SETUP, TURN, MOVES, RULES, MEMORY, ENDINGS, NOTES] {
        let mut ids: Vec<_> = (0..rules.entries.len()).map(EntryId::new).collect();
        ids.retain(|&id| heading_of(rules, id) == Some(heading));
        if heading == ENDINGS {
            ids.sort_by_key(|&id| rules.sides[0].endings.iter().position(|ending| ending.entry == id));
        } else if heading == EQUIPMENT {
            ids.sort_by_key(|&id| rules.entry(id).kind as u8);
        }
        let mut items: Vec<_> = ids.into_iter().map(|id| writer.item(id)).collect();
        match heading {
            EQUIPMENT => items.extend(unexplained_equipment(rules)),
            TURN if items.is_empty() => items.push(remark("The players take turns to make one move.".into())),
            MOVES => _ = items.splice(..0, basics::of_moves(rules).into_iter().map(remark)),
            ENDINGS if items.len() > 1 => items.push(remark("If several of these hold, the first decides.".into())),
            _ => {}
        }
        sections.push(Section { heading, items, shows_setup: heading == SETUP && !rules.board.places.is_empty() });
    }
    sections.push(Section { heading: "Options", items: options(rules), shows_setup: false });
    sections.push(Section { heading: "Rules that do not apply", items: dropped(rules), shows_setup: false });
    sections.retain(|section| section.shows_setup || !section.items.is_empty());
    sections
}

fn heading_of(rules: &Rules, id: EntryId) -> Option<&'static str> {
    let entry = rules.entry(id);
    let has_sentence = !entry.sentence.is_empty();
    let is_its = &mut |node| matches!(node, Node::Stmt(Stmt::Rule(rule, _)) if *rule == id);
    match entry.kind {
        _ if entry.is_aside() => None,
        EntryKind::Players | EntryKind::Board | EntryKind::Area => Some(EQUIPMENT),
        EntryKind::Piece | EntryKind::Dice => has_sentence.then_some(EQUIPMENT),
        EntryKind::Show => (has_sentence || symbol(rules, id).is_some()).then_some(EQUIPMENT),
        EntryKind::Setup => Some(SETUP),
        EntryKind::Rule if rules.opening.iter().any(|step| Node::Stmt(step).contains(is_its)) => Some(SETUP),
        EntryKind::Rule => Some(RULES),
        EntryKind::Turn => Some(TURN),
        EntryKind::Move => Some(MOVES),
        EntryKind::Counter | EntryKind::Mark => (has_sentence && !is_for_the_opening(rules, id)).then_some(MEMORY),
        EntryKind::Ending => Some(ENDINGS),
        EntryKind::Note => Some(NOTES),
        EntryKind::Option | EntryKind::Definition => None,
    }
}

fn symbol(rules: &Rules, id: EntryId) -> Option<String> {
    crate::symbols::of_drawing(rules.board.drawings.iter().find(|drawing| drawing.entry == id)?, false)
}

/// Whether this is a counter that nothing reads once play has begun.
fn is_for_the_opening(rules: &Rules, id: EntryId) -> bool {
    let Some(counter) = rules.counters.iter().find(|counter| counter.entry == Some(id)) else { return false };
    let slots = counter.first_slot..counter.slot(counter.natural.len());
    let reads_it =
        &mut |node| matches!(node, Node::Num(Num::Counter(slot) | Num::PlaceCounter(slot, _)) if slots.contains(slot));
    let mut is_read = false;
    rules.sides.iter().for_each(|side| side.each_root(&mut |root| is_read = is_read || root.contains(reads_it)));
    !is_read && rules.opening.iter().any(|step| Node::Stmt(step).contains(reads_it))
}

struct Writer<'a> {
    rules: &'a Rules,
    /// The definitions that have been given.
    explained: HashSet<EntryId>,
}

impl Writer<'_> {
    fn item(&mut self, id: EntryId) -> Item {
        let mut item = bare_item(self.rules, id);
        self.explain(id, &mut item);
        item
    }

    /// Adds the definitions that a declaration rests on, unless they have been given.
    fn explain(&mut self, id: EntryId, item: &mut Item) {
        let rules = self.rules;
        for used in rules.named_in(rules.body(rules.entry(id))) {
            let entry = rules.entry(used);
            if entry.kind != EntryKind::Definition || !self.explained.insert(used) {
                continue;
            }
            if !entry.sentence.is_empty() && !entry.is_aside() {
                // A name is the author's own business, unless the reader has just met it and needs it explained.
                let (name, detail) = (spoken(&entry.name), bare_item(rules, used));
                let has_name = |text: &str| text.to_lowercase().contains(&name);
                let is_steps = rules.body(entry).op == houserules_rules::body::Op::Block;
                let term = (!is_steps && has_name(&item.text) && !has_name(&detail.text)).then_some(name);
                if item.details.iter().all(|given| given.text != detail.text) {
                    item.details.push(Item { term, ..detail });
                }
            }
            self.explain(used, item);
        }
    }
}

fn bare_item(rules: &Rules, id: EntryId) -> Item {
    let entry = rules.entry(id);
    let term = match entry.kind {
        EntryKind::Counter => rules.counters.iter().find(|counter| counter.entry == Some(id)).map(Counter::label),
        EntryKind::Area | EntryKind::Piece | EntryKind::Show | EntryKind::Mark => {
            Some(spoken(entry.name.trim_end_matches("_marks").trim_end_matches("_mark")))
        }
        _ => None,
    };
    let text = match (entry.kind, entry.sentence.as_str()) {
        (EntryKind::Players, sentence) => format!("{} {sentence}", players(rules, id)).trim_end().to_owned(),
        (EntryKind::Show, sentence) if let Some(symbol) = symbol(rules, id) => {
            format!("{sentence} Marked \"{symbol}\" on the board.").trim_start().to_owned()
        }
        _ => rules.told(entry),
    };
    let flag = is_house_file(rules, entry.span.file).then_some("house rule");
    Item { entry: Some(id), term, text, flag, details: Vec::new() }
}

fn remark(text: String) -> Item {
    Item { entry: None, term: None, text, flag: None, details: Vec::new() }
}

fn players(rules: &Rules, id: EntryId) -> String {
    let names: Vec<_> = rules.players.iter().map(|player| &player.name).collect();
    let (count, order) = (in_words(names.len()), listed(&names));
    let word = |number: i32| in_words(number as usize);
    let allowed = rules.options.iter().find(|option| option.entry == id).map(|option| match &option.range {
        OptionRange::Between(fewest, most) => format!("{} to {}", word(*fewest), word(*most)),
        OptionRange::OneOf(values) => {
            let number = |value: &OptionValue| if let OptionValue::Number(n) = value { Some(word(*n)) } else { None };
            joined(&values.iter().filter_map(number).collect::<Vec<_>>(), "or")
        }
    });
    match (allowed, names.len()) {
        (None, 1) => "The game is for one player.".to_owned(),
        (None, _) => format!("The game is for {count} players, in the order {order}."),
        (Some(allowed), 1) => format!("The game is for {allowed} players. It is set up here for one."),
        (Some(allowed), _) => {
            format!("The game is for {allowed} players. It is set up here for {count}, in the order {order}.")
        }
    }
}

/// The pieces and the dice, which seldom have sentences.
fn unexplained_equipment(rules: &Rules) -> Vec<Item> {
    let named = |kind: &houserules_rules::Kind| {
        // A picture explains itself, and a word in another script does not.
        let words = kind.symbols.iter().filter(|symbol| symbol.chars().all(char::is_alphabetic));
        format!("{} ({})", spoken(&kind.name), words.fold(kind.letter.to_string(), |all, word| all + " " + word))
    };
    let kinds: Vec<_> = rules.kinds.iter().map(named).collect();
    let pieces = (kinds.len() > 1).then(|| format!("The pieces are {}.", listed(&kinds)));
    let has_dice = rules.contains(|node| matches!(node, Node::Stmt(Stmt::Roll { .. })));
    let is_told = rules.entries.iter().any(|entry| entry.kind == EntryKind::Dice && !entry.sentence.is_empty());
    let dice = (has_dice && !is_told).then(|| match rules.faces.as_slice() {
        [first, .., last] if rules.faces.iter().copied().eq(*first..=*last) => {
            format!("A die shows {first} to {last}.")
        }
        faces => format!("A die has the faces {}.", listed(&faces.iter().map(u8::to_string).collect::<Vec<_>>())),
    });
    pieces.into_iter().chain(dice).map(remark).collect()
}

fn options(rules: &Rules) -> Vec<Item> {
    let item = |option: &houserules_rules::GameOption| {
        let entry = rules.entry(option.entry);
        let is_house_rule = is_house_file(rules, entry.span.file).then_some("house rule");
        let about = if entry.kind == EntryKind::Players { "How many play." } else { &entry.sentence };
        Item {
            entry: Some(option.entry),
            term: Some(format!("{} = {}", option.name, option.value)),
            flag: (option.value != option.default).then_some("as set").or(is_house_rule),
            ..remark(format!("{about} It may be {}.", option.range).trim_start().to_owned())
        }
    };
    rules.options.iter().map(item).collect()
}

fn dropped(rules: &Rules) -> Vec<Item> {
    let is_rule =
        |entry: &&Entry| matches!(entry.kind, EntryKind::Setup | EntryKind::Move | EntryKind::Rule | EntryKind::Ending);
    let by_house = |entry: &&Entry| entry.replaces.is_some_and(|removal| is_house_file(rules, removal.file));
    let text = |entry: &Entry| if entry.sentence.is_empty() { spoken(&entry.name) } else { entry.sentence.clone() };
    let told = rules.removed.iter().filter(|entry| !entry.is_aside());
    told.filter(is_rule).filter(by_house).map(|entry| remark(text(entry))).collect()
}

/// The title on a file's `game` line. A part of a game has none.
fn title(source: &Source) -> Option<&str> {
    let line = source.text.lines().find(|line| line.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("game")))?;
    line.split(['"', '“', '”', '„', '«', '»']).nth(1)
}

pub(super) fn based_on(rules: &Rules) -> Vec<String> {
    parent_titles(rules, FileId(0)).map(str::to_owned).collect()
}

fn parent_titles(rules: &Rules, file: FileId) -> impl Iterator<Item = &str> {
    rules.source(file).parents.iter().filter_map(|&(_, parent)| title(rules.source(parent)))
}

/// Whether a file changes a whole game: the game's own file does so, or a file of the user's that it builds on.
fn is_house_file(rules: &Rules, file: FileId) -> bool {
    let changes_a_game = |file| parent_titles(rules, file).next().is_some();
    let source = rules.source(file);
    changes_a_game(FileId(0))
        && (file == FileId(0) || !source.built_in && (changes_a_game(file) || title(source).is_none()))
}
