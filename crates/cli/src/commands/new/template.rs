//! The text of a new rule file.

use houserules_rules::{Entry, EntryKind, Rules};

const GROUPS: [(&str, &[EntryKind]); 7] = [
    ("Options", &[EntryKind::Option]),
    ("The board and the setup", &[EntryKind::Board, EntryKind::Dice, EntryKind::Setup]),
    ("The cards and their piles", &[EntryKind::Cards, EntryKind::Pile]),
    ("Moves", &[EntryKind::Move]),
    ("The turn, and the rules of play", &[EntryKind::Turn, EntryKind::Rule]),
    ("Endings", &[EntryKind::Ending]),
    ("Words that the rules use", &[EntryKind::Definition]),
];

pub fn whole_game(name: &str) -> String {
    format!("game \"{}\"\n{}", title(name), include_str!("starter.game"))
}

pub fn house_rule(name: &str, parent: &str, rules: &Rules) -> String {
    let mut text = format!(
        "game \"{}\" extends {parent}\n\n\
         ## Lines that start with # do nothing. To change a rule, take the # away from its lines and edit them.\n\
         ## To drop a rule, write `remove` and its name on a line of its own.\n",
        title(name)
    );
    for (heading, kinds) in GROUPS {
        let entries = rules.entries.iter().filter(|entry| kinds.contains(&entry.kind));
        let lines: String = entries.map(|entry| as_comment(rules, entry)).collect();
        if !lines.is_empty() {
            text += &format!("\n## {heading}\n{lines}");
        }
    }
    text
}

/// `my-first_game` is called `My first game`.
fn title(name: &str) -> String {
    let words = name.replace(|sign: char| !sign.is_alphanumeric() && sign != '\'', " ");
    let mut signs = words.trim().chars();
    signs.next().map_or("My game".to_owned(), |first| first.to_uppercase().chain(signs).collect())
}

/// A declaration as a house rule would restate it.
fn as_comment(rules: &Rules, entry: &Entry) -> String {
    let text = rules.text(entry.span).trim();
    let (first_word, rest) = text.split_at(text.find(|sign: char| !sign.is_alphabetic()).unwrap_or(0));
    let keeps_word = matches!(entry.kind, EntryKind::Board | EntryKind::Dice | EntryKind::Turn);
    let text =
        if keeps_word && !first_word.eq_ignore_ascii_case("replace") { format!(" {text}") } else { rest.to_owned() };
    format!("replace{text}").lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect()
}
