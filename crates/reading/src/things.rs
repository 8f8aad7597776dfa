//! A phrase for some places or pieces, which can be said of one of them, of all, or of none.

use crate::english::{indefinite, plural, series};
use crate::reader::Who;

#[derive(Clone)]
pub struct Things {
    pub head: Head,
    /// Like "on the far rank". Each reads the same after a singular and a plural.
    pub tails: Vec<String>,
}

#[derive(Clone)]
pub enum Head {
    Class(Class),
    /// Like "d4" or "the pieces jumped in this turn".
    Named {
        text: String,
        is_many: bool,
        preposition: &'static str,
    },
    Either(Vec<Things>),
}

/// Like "enemy rook or bishop".
#[derive(Clone, Default)]
pub struct Class {
    pub owner: Option<Who>,
    pub adjective: Option<String>,
    pub nouns: Vec<String>,
    /// Each player has just one.
    pub is_single: bool,
}

impl Class {
    fn words(&self, is_plural: bool, joint: &str) -> String {
        let nouns: Vec<_> = self.nouns.iter().map(|noun| if is_plural { plural(noun) } else { noun.clone() }).collect();
        let adjective = self.adjective.as_ref().map(|adjective| format!("{adjective} ")).unwrap_or_default();
        adjective + &series(&nouns, joint)
    }

    fn definite(&self, words: &str) -> String {
        self.owner.as_ref().map_or_else(|| format!("the {words}"), |owner| owner.owns(words))
    }
}

impl Things {
    pub fn of(class: Class) -> Self {
        Self { head: Head::Class(class), tails: Vec::new() }
    }

    pub fn class(noun: &str) -> Self {
        Self::of(Class { nouns: vec![noun.to_owned()], ..Class::default() })
    }

    pub fn qualified(adjective: &str, noun: &str) -> Self {
        Self::of(Class { adjective: Some(adjective.to_owned()), nouns: vec![noun.to_owned()], ..Class::default() })
    }

    pub fn named(text: String, is_many: bool) -> Self {
        Self { head: Head::Named { text, is_many, preposition: "on" }, tails: Vec::new() }
    }

    pub fn with(mut self, tail: String) -> Self {
        self.tails.push(tail);
        self
    }

    pub fn as_class(&self) -> Option<&Class> {
        if let Head::Class(class) = &self.head { Some(class) } else { None }
    }

    /// Whether only its tails say more than this noun does.
    pub fn is_just(&self, noun: &str) -> bool {
        self.as_class().is_some_and(|class| class.owner.is_none() && class.adjective.is_none() && class.nouns == [noun])
    }

    pub fn is_one(&self) -> bool {
        match &self.head {
            Head::Class(class) => class.is_single && class.owner.is_some(),
            Head::Named { is_many, .. } => !is_many,
            Head::Either(_) => false,
        }
    }

    /// With a space before it, unless there is none.
    pub fn tail(&self) -> String {
        let mut text = String::new();
        for (index, tail) in self.tails.iter().enumerate() {
            let is_plain = |tail: &str| tail.split(' ').count() <= 4 && !tail.starts_with("on ");
            let joint = match index.checked_sub(1).map(|before| &self.tails[before]) {
                _ if tail.starts_with('(') => " ",
                None if self.is_one() && self.as_class().is_none() => " if it is ",
                None => " ",
                Some(_) if tail.starts_with("other than") => ", ",
                Some(_) if tail.starts_with("not ") => " but ",
                Some(before) if is_plain(before) || tail.starts_with("with the same") => " ",
                Some(_) => " and ",
            };
            text.extend([joint, tail]);
        }
        text
    }

    fn said(
        &self,
        class: impl Fn(&Class) -> String,
        named: impl Fn(&str) -> String,
        each: fn(&Self) -> String,
        joint: &str,
    ) -> String {
        let head = match &self.head {
            Head::Class(one) => class(one),
            Head::Named { text, is_many: true, .. } => named(text),
            Head::Named { text, .. } => text.clone(),
            Head::Either(all) => series(&all.iter().map(each).collect::<Vec<_>>(), joint),
        };
        head + &self.tail()
    }

    /// Like `an empty square` or `one of your pawns`.
    pub fn one(&self) -> String {
        let class = |class: &Class| match &class.owner {
            Some(owner) if class.is_single => owner.owns(&class.words(false, "or")),
            Some(owner) => format!("one of {}", owner.owns(&class.words(true, "or"))),
            None => indefinite(&class.words(false, "or")),
        };
        self.said(class, |text| format!("one of {text}"), Self::one, "or")
    }

    /// Like `the empty squares` or `your king`.
    pub fn all(&self) -> String {
        let class = |class: &Class| class.definite(&class.words(!self.is_one(), "and"));
        self.said(class, str::to_owned, Self::all, "and")
    }

    /// Like `each empty square` or `each of your pawns`.
    pub fn each(&self) -> String {
        match self.as_class() {
            Some(class) if class.owner.is_none() => format!("each {}{}", class.words(false, "or"), self.tail()),
            _ if self.is_one() => self.all(),
            _ => format!("each of {}", self.all()),
        }
    }

    /// Like `no empty square` or `none of your pawns`.
    pub fn none(&self) -> String {
        self.each().replacen("each of ", "none of ", 1).replacen("each ", "no ", 1)
    }

    /// Like `empty squares` or `your pawns`, to follow "the number of".
    pub fn several(&self) -> String {
        let class = |class: &Class| match &class.owner {
            Some(owner) => owner.owns(&class.words(true, "and")),
            None => class.words(true, "and"),
        };
        self.said(class, |text| text.trim_start_matches("the ").to_owned(), Self::several, "and")
    }

    /// Like `pawn on the far rank`, with the owner apart, where the phrase is a class.
    pub fn bare(&self, is_plural: bool) -> Option<(Option<&Who>, String)> {
        let class = self.as_class()?;
        Some((class.owner.as_ref(), class.words(is_plural, "or") + &self.tail()))
    }

    /// Like `on the far rank` or `in hand`, to say where something else is. `place` is what places are called.
    pub fn whereabouts(&self, place: &str) -> String {
        let is_where = self.tails.first().is_some_and(|tail| {
            ["on ", "in ", "ahead ", "behind ", "beyond ", "next ", "one step "]
                .iter()
                .any(|word| tail.starts_with(word))
        });
        match &self.head {
            Head::Class(_) if self.is_just(place) && self.tails.is_empty() => "on the board".into(),
            Head::Class(_) if self.is_just(place) && is_where || self.is_just("piece") && !self.tails.is_empty() => {
                self.tail().trim_start().to_owned()
            }
            Head::Named { text, is_many: true, .. } if text.starts_with(&format!("the {place}")) => {
                format!("on {}", self.one())
            }
            Head::Named { is_many: true, .. } => format!("among {}", self.all()),
            Head::Named { preposition, .. } => format!("{preposition} {}", self.one()),
            Head::Either(all)
                if self.tails.is_empty()
                    && !all.iter().all(|one| matches!(one.head, Head::Named { preposition: "on", .. })) =>
            {
                series(&all.iter().map(|one| one.whereabouts(place)).collect::<Vec<_>>(), "or")
            }
            _ => format!("on {}", self.one()),
        }
    }

    /// Whether there is any such thing, as a clause.
    pub fn exist(&self, holds: bool) -> String {
        let not = if holds { "" } else { "not " };
        match (&self.head, self.bare(false)) {
            (Head::Class(class), _) if self.is_one() && !self.tails.is_empty() => {
                format!("{} is {not}{}", class.definite(&class.words(false, "or")), self.tail().trim_start())
            }
            (_, Some((owner, words))) => {
                let start = owner.map_or("there is".into(), |owner| owner.does("have"));
                match self.bare(true).filter(|_| owner.is_some() && !self.is_one()) {
                    _ if holds => format!("{start} {}", indefinite(&words)),
                    Some((_, several)) => format!("{start} no {several}"),
                    None => format!("{start} no {words}"),
                }
            }
            (Head::Named { text, is_many: false, .. }, _) if !self.tails.is_empty() => {
                format!("{text} is {not}{}", self.tail().trim_start_matches(" if it is "))
            }
            (Head::Named { text, is_many: false, .. }, _) if let Some(noun) = text.strip_prefix("the ") => {
                if holds {
                    format!("there is {}", indefinite(noun))
                } else {
                    format!("there is no {noun}")
                }
            }
            (Head::Named { is_many: true, .. } | Head::Either(_), _) if !self.tails.is_empty() => {
                let subject = Self { head: self.head.clone(), tails: Vec::new() };
                format!("{} is{}", if holds { subject.one() } else { subject.none() }, self.tail())
            }
            (Head::Named { is_many: true, .. }, _) => {
                format!("there are {} {}", if holds { "any" } else { "no" }, self.several())
            }
            _ if holds => format!("there is {}", self.one()),
            _ => format!("there is no such thing as {}", self.one()),
        }
    }
}
