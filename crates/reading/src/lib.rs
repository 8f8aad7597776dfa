//! Tells the declarations of a game in plain English.
//!
//! A body is first *settled*: options become their values, what is off goes, and short definitions are written out. A
//! `Reader` then words it, speaking to the player as "you". A definition that is too long to write out gets a label,
//! and is explained in a sentence of its own at the end.

mod cards;
mod conditions;
mod declarations;
pub mod english;
mod idle;
mod moves;
mod names;
mod packs;
mod piles;
mod places;
mod reader;
mod secrets;
mod sentences;
mod settle;
mod sorts;
mod steps;
mod things;
mod values;
mod ways;

use houserules_rules::body::Term;
use houserules_rules::{DeclarationId, Entry, FileId, Rules};

pub use idle::idle_entries;
pub use names::{place_noun, player_title};
pub use packs::card_noun;
use reader::Reader;
pub use sentences::mentions;

/// What people are told of a game's entries, those of [`Rules::removed`] included. Nothing is made until it is asked for.
pub trait Readings {
    /// What the declaration does, made from its body alone.
    fn reading(&self, entry: &Entry) -> String {
        self.reading_of(entry.declaration)
    }

    /// The same for any declaration, even one that is switched off.
    fn reading_of(&self, declaration: DeclarationId) -> String;

    /// Whether it has a sentence, which was written for what it now does.
    fn has_own_sentence(&self, entry: &Entry) -> bool;

    /// Its own sentence, or else its reading.
    fn told(&self, entry: &Entry) -> String {
        if self.has_own_sentence(entry) { entry.sentence.clone() } else { self.reading(entry) }
    }

    /// Whether players need not be troubled with it: its sentence is an aside, and no house rule has changed it since.
    fn is_bookkeeping(&self, entry: &Entry) -> bool;

    /// Its body without what the options switch off. Definitions keep their names.
    fn in_force(&self, entry: &Entry) -> Term;

    /// Whether a file is this other one, or extends it however indirectly.
    fn builds_on(&self, file: FileId, other: FileId) -> bool;

    /// What players know an area, a pile, a counter or a mark by, like `the bar` or `your score`.
    fn called(&self, entry: &Entry) -> String;
}

impl Readings for Rules {
    fn reading_of(&self, declaration: DeclarationId) -> String {
        Reader::new(self, declaration).read()
    }

    fn has_own_sentence(&self, entry: &Entry) -> bool {
        !entry.sentence.is_empty() && !sentences::is_stale(self, entry)
    }

    fn is_bookkeeping(&self, entry: &Entry) -> bool {
        entry.is_aside() && (self.source(entry.span.file).built_in || !sentences::is_replaced(self, entry))
    }

    fn in_force(&self, entry: &Entry) -> Term {
        Reader::new(self, entry.declaration).keeping_names().settled(self.body(entry))
    }

    fn builds_on(&self, file: FileId, other: FileId) -> bool {
        sentences::builds_on(self, file, other)
    }

    fn called(&self, entry: &Entry) -> String {
        Reader::new(self, entry.declaration).called(entry.declaration)
    }
}
