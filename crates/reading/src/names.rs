//! What players call the things that a file names. A name is used only where it is the players' own word.

use houserules_rules::body::{Op, Per};
use houserules_rules::{DeclarationId, EntryKind, Figure, Rules, Shape};

use crate::english::{capitalised, denied, is_plural, ordinal, spoken, uncapitalised};
use crate::reader::Reader;
use crate::sentences::{mentions, words};
use crate::sorts::Sort;
use crate::things::Things;

/// What the places of a board are called: by the word that its sentence has for them, or else by its shape.
pub fn place_noun(rules: &Rules) -> &'static str {
    let board = rules.entries.iter().find(|entry| entry.kind == EntryKind::Board);
    let noun = |word: String| ["square", "point", "cell"].into_iter().find(|noun| word.strip_suffix('s') == Some(noun));
    let has_lines =
        rules.board.drawings.iter().any(|one| one.symbol.is_none() && matches!(one.figure, Figure::Links(_)));
    board.and_then(|board| words(&board.sentence).find_map(noun)).unwrap_or(match rules.board.shape {
        Shape::Grid { hex: true, .. } => "cell",
        Shape::Grid { .. } if has_lines => "point",
        Shape::Grid { .. } => "square",
        Shape::Track | Shape::None => "place",
    })
}

/// Like `White` or `Player 1`.
pub fn player_title(name: &str) -> String {
    match name.strip_prefix('p').and_then(|seat| seat.parse::<u8>().ok()) {
        Some(seat) => format!("Player {seat}"),
        None => capitalised(&spoken(name)),
    }
}

/// Where the first noun of a phrase has ended.
const JOINTS: [&str; 16] = [
    "under", "that", "which", "who", "in", "of", "since", "for", "from", "on", "to", "before", "after", "at", "with",
    "where",
];
const VERBS: [&str; 14] =
    ["is", "are", "was", "were", "has", "have", "had", "may", "must", "can", "will", "does", "starts", "gets"];

impl Reader<'_> {
    pub fn called(&self, id: DeclarationId) -> String {
        match self.declaration(id).kind {
            EntryKind::Area => self.area(id),
            EntryKind::Pile => self.pile(id),
            EntryKind::Counter => self.counter(id),
            EntryKind::Mark => self.mark(id).all(),
            _ => spoken(&self.declaration(id).name),
        }
    }

    /// Whether the sentences for players speak of "the pot", "your hand" or the like.
    pub fn is_players_word(&self, id: DeclarationId) -> bool {
        let name = spoken(&self.declaration(id).name);
        let phrases = ["the", "your", "their", "player's"].map(|article| format!("{article} {name}"));
        let mut told = self.rules.entries.iter().filter(|entry| !entry.is_aside());
        let is_plain_noun = ["score", "hand", "bank", "pot"].contains(&&*name);
        is_plain_noun
            || !name.ends_with("ed") && told.any(|entry| phrases.iter().any(|phrase| mentions(&entry.sentence, phrase)))
    }

    /// The start of a declaration's sentence, fit to stand inside another.
    fn description(&self, id: DeclarationId) -> Option<String> {
        let entry = self.rules.entry_of(id).map(|entry| &self.rules.entry(entry).sentence);
        let text = entry.or(self.declaration(id).sentence.as_ref().map(|(text, _)| text))?;
        let first = text.trim_start_matches('(').split(['.', ',', ':', ';', ')']).next()?;
        let is_named = self.rules.players.iter().any(|player| first.starts_with(&player_title(&player.name)));
        let text = if is_named { first.to_owned() } else { uncapitalised(first) };
        (!text.is_empty() && text.is_ascii() && !text.contains(['{', '_'])).then_some(text)
    }

    /// A description with "the player" turned into whoever is meant here.
    fn personal(&self, id: DeclarationId, description: &str) -> String {
        let (me, is_owned) = (self.me(), self.declaration(id).per.contains(&Per::Player));
        let mut text = description.to_owned();
        for player in ["the player", "a player", "each player"].iter().take(if is_owned { 3 } else { 1 }) {
            if let Some((before, after)) = text.split_once(&format!("{player}'s ")) {
                let (thing, rest) = after.split_at(after.find(' ').unwrap_or(after.len()));
                text = format!("{before}{}{rest}", me.owns(thing));
            }
            for (verb, plain) in [("has", "have"), ("is", "be"), ("must", "must"), ("may", "may"), ("can", "can")] {
                text = text.replace(&format!("{player} {verb} "), &(me.does(plain) + " "));
            }
        }
        if is_owned && text == description && !me.is_you() { format!("{text} (for {})", me.0) } else { text }
    }

    /// The description if it names a thing, like "the pieces jumped in this turn", and whether that is a plural.
    fn noun_phrase(&self, id: DeclarationId) -> Option<(String, bool)> {
        let text = self.description(id)?;
        let head: Vec<_> = text.split(' ').take_while(|word| !JOINTS.contains(word)).collect();
        let has_verb = head.iter().any(|word| VERBS.contains(word));
        let has_article =
            matches!(head.first(), Some(&"the" | &"your")) || head.iter().any(|word| word.ends_with("'s"));
        // "The jar holds the fines" has a verb that no list could know.
        let has_object = head.iter().skip(1).any(|word| matches!(*word, "the" | "a" | "an" | "your" | "each"));
        let is_many = head.iter().any(|word| is_plural(word));
        let is_noun = !has_verb && !has_object && (has_article || is_plural(head.first()?));
        is_noun.then(|| (self.personal(id, &if has_article { text.clone() } else { format!("the {text}") }), is_many))
    }

    pub fn area(&self, id: DeclarationId) -> String {
        let name = spoken(&self.declaration(id).name);
        let stem = name.trim_end_matches(|sign: char| sign.is_ascii_digit());
        match name[stem.len()..].parse() {
            Ok(number) => format!("the {} {} place", ordinal(number), stem.trim_end()),
            Err(_) if name == "hand" => "hand".into(),
            Err(_) if self.is_players_word(id) => format!("the {name}"),
            Err(_) => format!("the “{name}” area"),
        }
    }

    /// A phrase that takes "is".
    pub fn counter(&self, id: DeclarationId) -> String {
        let counter = self.declaration(id);
        if let sort @ (Sort::Suit | Sort::Rank | Sort::Dice) = self.sort(counter.body()) {
            return self.holder_of(id, sort);
        }
        let label =
            counter.spelling.clone().filter(|label| label.contains(char::is_alphabetic) && !label.contains('{'));
        // One like "bid of" makes sense only before its number.
        let label = label.filter(|label| !label.rsplit(' ').take(1).any(|last| JOINTS.contains(&last)));
        if !self.is_players_word(id) && !label.as_ref().is_some_and(|label| label.split(' ').any(is_plural)) {
            match (self.noun_phrase(id), self.description(id)) {
                (Some((text, true)), _) if text.contains("'s ") => return format!("the number of {text}"),
                (Some((text, true)), _) => return format!("the number of {}", text.trim_start_matches("the ")),
                (Some((text, false)), _) => return text,
                (None, Some(text)) if text.starts_with("how ") => {
                    return format!("the count of {}", self.personal(id, &text));
                }
                _ => {}
            }
        }
        let name = label.unwrap_or_else(|| spoken(&counter.name));
        let noun = match name.split(' ').any(is_plural) {
            true => format!("number of {name}"),
            false if self.is_players_word(id) => name,
            false if self.sort(counter.body()) == Sort::Number || counter.body().is_absent() => {
                format!("“{name}” count")
            }
            false => format!("“{name}”"),
        };
        if counter.per.contains(&Per::Player) { self.me().owns(&noun) } else { format!("the {noun}") }
    }

    /// A counter that holds a suit, a rank or dice, by a phrase that has that word in it.
    fn holder_of(&self, id: DeclarationId, sort: Sort) -> String {
        let (counter, noun) = (self.declaration(id), if sort == Sort::Dice { "dice" } else { self.noun_of(sort) });
        if let Some((text, _)) = self.noun_phrase(id).filter(|(text, _)| mentions(text, noun)) {
            return text;
        }
        let name = match spoken(&counter.name) {
            name if mentions(&name, noun) => name,
            name if name == "trump" => format!("{name} {noun}"),
            name => format!("“{name}” {noun}"),
        };
        if counter.per.contains(&Per::Player) { self.me().owns(&name) } else { format!("the {name}") }
    }

    /// What it means that a counter of yes or no holds, or does not.
    pub fn switch(&self, id: DeclarationId, holds: bool) -> String {
        let counter = self.declaration(id);
        let text = self.description(id).map(|text| text.trim_start_matches("whether ").to_owned());
        let is_clause = |text: &String| {
            text.starts_with("the ") && self.noun_phrase(id).is_none()
                || text.split(' ').take(4).any(|word| VERBS.contains(&word))
        };
        // A label like "owns the cube" says what the player does.
        let deed = counter
            .spelling
            .as_ref()
            .filter(|_| counter.per.contains(&Per::Player))
            .and_then(|label| label.split_once("s "));
        if let Some((verb, rest)) = deed.filter(|(verb, _)| !verb.contains(' ') && verb.len() > 2) {
            return self.me().does(&format!("{}{verb} {rest}", if holds { "" } else { "do not " }));
        }
        match text.filter(is_clause).map(|text| self.personal(id, &text)) {
            Some(text) if holds => text,
            Some(text) => denied(&text),
            None => {
                let flag = format!("“{}” flag", spoken(&counter.name));
                let flag =
                    if counter.per.contains(&Per::Player) { self.me().owns(&flag) } else { format!("the {flag}") };
                format!("{flag} is {}", if holds { "up" } else { "down" })
            }
        }
    }

    pub fn mark(&self, id: DeclarationId) -> Things {
        let mark = self.declaration(id);
        let noun = match () {
            _ if mark.per.contains(&Per::Piece) => "piece",
            _ if self.marks_cards(id) => self.card,
            _ => self.place,
        };
        match (self.noun_phrase(id), self.description(id)) {
            (Some((text, is_many)), _) => Things::named(text, is_many),
            (None, Some(text)) if text.starts_with("where ") => Things::class(noun).with(self.personal(id, &text)),
            _ if mark.per.contains(&Per::Player) => {
                Things::class(noun).with(format!("with {}", self.me().owns(&format!("“{}” mark", spoken(&mark.name)))))
            }
            _ => Things::class(noun).with(format!("marked “{}”", spoken(&mark.name))),
        }
    }

    /// Whether no player starts with more than one of a kind, and some player with one.
    pub fn is_one_of_a_kind(&self, name: &str) -> bool {
        let rules = self.rules;
        let count = |player| {
            rules.setup.iter().filter(|one| one.1 == player && rules.kinds[one.2.index()].name == name).count()
        };
        let is_added = |term: &houserules_rules::body::Term| {
            matches!(term.op, Op::Put { .. })
                && term[0].all().any(|part| matches!(&part.op, Op::Declared(kind) if kind.name == name))
        };
        rules.player_ids().map(count).max() == Some(1)
            && !rules.entries.iter().any(|entry| entry.kind == EntryKind::Move && is_added(&rules.body(entry)[0]))
    }
}
