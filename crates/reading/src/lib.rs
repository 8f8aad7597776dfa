//! Tells the declarations of a game in plain English.

use houserules_rules::{Entry, EntryKind, Rules};

/// What people are told of a game's entries, those of [`Rules::removed`] included.
pub trait Readings {
    /// What the declaration does, made from its body alone.
    fn reading(&self, entry: &Entry) -> String;

    /// Whether it has a sentence, which was written for what it now does.
    fn has_own_sentence(&self, entry: &Entry) -> bool;

    /// Its own sentence, or else its reading.
    fn told(&self, entry: &Entry) -> String;

    /// Whether players need not be troubled with it.
    fn is_bookkeeping(&self, entry: &Entry) -> bool;
}

impl Readings for Rules {
    fn reading(&self, entry: &Entry) -> String {
        self.text(entry.span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn has_own_sentence(&self, entry: &Entry) -> bool {
        !entry.sentence.is_empty()
    }

    fn told(&self, entry: &Entry) -> String {
        if self.has_own_sentence(entry) {
            entry.sentence.clone()
        } else if entry.kind == EntryKind::Players {
            let names: Vec<_> = self.players.iter().map(|player| &player.name).collect();
            let names = houserules_rules::words::listed(&names);
            format!("The players, {names}, take turns, and each moves their own pieces.")
        } else {
            self.reading(entry)
        }
    }

    fn is_bookkeeping(&self, entry: &Entry) -> bool {
        entry.is_aside()
    }
}
