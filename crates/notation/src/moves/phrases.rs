//! Every way to understand the text at one offset as one move, without a look at the position.

use houserules_rules::{Form, MoveId, MoveName, PlaceId, Rules};

use super::description::{Description, Manner};
use super::template::{self, Part};
use crate::Family;
use crate::names::{self, Cost};
use crate::text::Text;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Phrase {
    pub said: Description,
    /// The offset after it.
    pub end: usize,
    pub cost: Cost,
    /// A place alone, which is a drop only where that cannot be mistaken.
    pub bare: bool,
    /// Which of the moves that fit is meant, from 1.
    pub ordinal: Option<usize>,
}

impl Phrase {
    fn with(mut self, end: usize, cost: Cost, say: impl FnOnce(&mut Description)) -> Self {
        say(&mut self.said);
        Self { end, cost: self.cost + cost, ..self }
    }
}

/// `landed` is where the piece that moved just before, in the same text, now stands.
pub(super) fn read(rules: &Rules, text: &Text, at: usize, landed: Option<PlaceId>) -> Vec<Phrase> {
    let mut reader = Reader { rules, text, found: Vec::new() };
    let start = Phrase { end: at, ..Phrase::default() };
    for (index, name) in rules.moves.iter().enumerate() {
        reader.by_rule(start.with(at, 0, |said| said.rule = Some(MoveId::new(index))), name, landed);
    }
    reader.by_places(start, false);
    for (kind, end, cost) in names::read_kinds(rules, text, at) {
        reader.by_places(start.with(end, cost, |said| said.piece = Some(kind)), true);
    }
    if landed.is_some() && text.one_of(at, JOINERS).is_some() {
        reader.target(start.with(at, 1, |said| said.from = landed));
    }
    reader.found
}

const JOINERS: &str = "-x:/";
/// More than any reading of the capital as a piece costs.
const CAPITAL_FILE: Cost = 8;

/// The offset after any signs of check, of a hit and of praise or blame.
pub(super) fn skip_remarks(text: &Text, mut at: usize) -> usize {
    loop {
        let sign = text.one_of(at, "+#!?*†‡").map(|(_, end)| end);
        let words = || ["e.p.", "e.p", "ep", "(ep)"].into_iter().find_map(|word| text.word(at, word));
        match sign.or_else(words) {
            Some(end) => at = end,
            None => return at,
        }
    }
}

struct Reader<'a> {
    rules: &'a Rules,
    text: &'a Text,
    found: Vec<Phrase>,
}

impl Reader<'_> {
    fn by_rule(&mut self, start: Phrase, name: &MoveName, landed: Option<PlaceId>) {
        let parts = template::parts(name);
        if name.spelling.is_some() {
            self.by_parts(start, name, parts.clone());
            if landed.is_some() && parts.clone().next() == Some(Part::From) {
                self.by_parts(start.with(start.end, 0, |said| said.from = landed), name, parts.skip(1));
            }
        } else if let Some(end) = self.text.word(start.end, &name.name) {
            let plain = |rule: MoveId| self.rules.sides.iter().all(|side| side.moves[rule.index()].form == Form::Plain);
            let place = (!start.said.rule.is_some_and(plain)).then_some(Part::To);
            let parts: Vec<Part> = place.into_iter().chain((0..name.choices.len()).map(Part::Choice)).collect();
            self.by_parts(Phrase { end, ..start }, name, parts.into_iter());
        }
    }

    fn by_parts<'p>(&mut self, so_far: Phrase, name: &MoveName, mut parts: impl Iterator<Item = Part<'p>> + Clone) {
        let (rules, text, at) = (self.rules, self.text, so_far.end);
        let Some(part) = parts.next() else { return self.finish(so_far) };
        let mut go_on = |phrase: Phrase| self.by_parts(phrase, name, parts.clone());
        match part {
            Part::Word(word) => text.word(at, word).into_iter().for_each(|end| go_on(Phrase { end, ..so_far })),
            Part::From | Part::To => {
                if let Some((place, end)) = names::read_place(&rules.board, text, at) {
                    go_on(so_far.with(end, 0, |said| {
                        *if part == Part::To { &mut said.to } else { &mut said.from } = Some(place)
                    }));
                }
            }
            Part::File => {
                if let Some((file, end)) = names::read_file(&rules.board, text, at) {
                    go_on(so_far.with(end, 0, |said| said.to_file = Some(file)));
                }
            }
            Part::Piece | Part::New => {
                for (kind, end, cost) in names::read_kinds(rules, text, at) {
                    go_on(so_far.with(end, cost, |said| {
                        *if part == Part::New { &mut said.becomes } else { &mut said.piece } = Some(kind)
                    }));
                }
            }
            Part::Choice(index) => {
                for (value, end, cost) in names::read_choices(rules, &name.choices[index], text, at) {
                    go_on(so_far.with(end, cost, |said| said.choices[index] = Some(value)));
                }
            }
        }
    }

    /// The forms that serve every move: `e2-e4`, `Nbd2`, `N@f3`, `d2` and `xg7`.
    fn by_places(&mut self, start: Phrase, lettered: bool) {
        let (rules, text, at) = (self.rules, self.text, start.end);
        let board = &rules.board;
        if let Some((from, end)) = names::read_place(board, text, at) {
            // `B2b3` is a bishop's move in the standard, and only failing that the move from b2.
            let typed = text.typed(text.skip(at, ""));
            let looks_like_a_piece = !lettered
                && typed.is_ascii_uppercase()
                && !text.all_capitals()
                && names::lettered_or_initialled(rules, typed).is_some()
                && Family::of(rules) == Some(Family::Chess);
            let cost = if looks_like_a_piece { CAPITAL_FILE } else { 0 };
            self.target(start.with(end, cost, |said| said.from = Some(from)));
        }
        if let Some((_, end)) = text.one_of(at, "@") {
            let piece = start.said.piece.or(names::unlettered(rules));
            let cost = Cost::from(!lettered);
            self.target(start.with(end, 0, |said| (said.piece, said.manner) = (piece, Some(Manner::Entering))));
            if !lettered && piece.is_some() {
                self.target(start.with(end, cost, |said| said.manner = Some(Manner::Entering)));
            }
        }

        let piece = start.said.piece.or(names::unlettered(rules));
        let vague = if piece.is_some() { 1 } else { 3 };
        let going = start.with(at, vague, |said| (said.piece, said.manner) = (piece, Some(Manner::Going)));
        if let Some((file, end)) = names::read_file(board, text, at) {
            // In `Bxc3` the capital is meant; in `BXC3` it is not.
            let typed = text.typed(end - 1);
            if lettered || typed.is_lowercase() || text.all_capitals() || names::lettered(rules, typed).is_none() {
                let odd_capital = if typed.is_lowercase() || text.all_capitals() { 0 } else { 3 };
                let from_file = going.with(end, odd_capital, |said| said.from_file = Some(file));
                self.target(from_file);
                if !lettered && piece.is_some() {
                    self.target_file(from_file);
                }
            }
        }
        if let Some((rank, end)) = names::read_rank(board, text, at).filter(|_| lettered) {
            self.target(going.with(end, 0, |said| said.from_rank = Some(rank)));
        }

        let alone = |manner, cost| start.with(at, cost, |said| said.manner = Some(manner));
        match text.one_of(at, JOINERS) {
            Some(('x' | ':', _)) if !lettered => {
                self.target(alone(Manner::Taking, 0));
                self.target(going);
            }
            Some(_) if !lettered => {}
            Some(_) => self.target(going),
            None => {
                self.target(going);
                self.target(Phrase { bare: true, ..alone(Manner::Entering, 2) });
                if !lettered {
                    self.target(alone(Manner::Naming, 2));
                    self.target(alone(Manner::Taking, 4));
                }
            }
        }
    }

    /// The place where the move ends, with the sign that leads to it.
    fn target(&mut self, so_far: Phrase) {
        let (sign, at) = self.text.one_of(so_far.end, JOINERS).unwrap_or(('-', so_far.end));
        if let Some((to, end)) = names::read_place(&self.rules.board, self.text, at) {
            let captures = matches!(sign, 'x' | ':');
            self.finish(so_far.with(end, 0, |said| (said.to, said.captures) = (Some(to), captures)));
        }
    }

    /// Russian and older books give a pawn's capture by its two files, as in `ed`.
    fn target_file(&mut self, so_far: Phrase) {
        let at = self.text.one_of(so_far.end, "x:").map_or(so_far.end, |(_, end)| end);
        if let Some((file, end)) = names::read_file(&self.rules.board, self.text, at)
            && so_far.said.from_file != Some(file)
            && self.text.number(end).is_none()
        {
            self.finish(so_far.with(end, 4, |said| (said.to_file, said.captures) = (Some(file), true)));
        }
    }

    /// What may follow any move: the kind that the piece becomes, and details in brackets.
    fn finish(&mut self, phrase: Phrase) {
        self.details(phrase);
        let (sign, at) = self.text.one_of(phrase.end, "=(/").unwrap_or(('=', phrase.end));
        if phrase.said.to.is_none() && phrase.said.to_file.is_none() || phrase.said.becomes.is_some() {
            return;
        }
        for (kind, end, cost) in names::read_kinds(self.rules, self.text, at) {
            let end = if sign == '(' { self.text.word(end, ")") } else { Some(end) };
            if let Some(end) = end {
                self.details(phrase.with(end, cost, |said| said.becomes = Some(kind)));
            }
        }
    }

    /// Reads `[rule]`, `[rule 6]` or `[rule 6 #2]`, which tell apart moves that are written alike.
    fn details(&mut self, phrase: Phrase) {
        let (rules, text) = (self.rules, self.text);
        let Some((_, at)) = text.one_of(skip_remarks(text, phrase.end), "[") else { return self.found.push(phrase) };
        for (index, name) in rules.moves.iter().enumerate() {
            let rule = Some(MoveId::new(index));
            let Some(end) = text.word(at, &name.name).filter(|_| phrase.said.rule.or(rule) == rule) else { continue };
            let mut phrase = phrase.with(end, 0, |said| said.rule = rule);
            for (index, choice) in name.choices.iter().enumerate() {
                let values = names::read_choices(rules, choice, text, phrase.end);
                if let Some((value, end, _)) = values.into_iter().max_by_key(|&(_, end, _)| end) {
                    phrase = phrase.with(end, 0, |said| said.choices[index] = Some(value));
                }
            }
            if let Some((ordinal, end)) = text.word(phrase.end, "#").and_then(|at| text.number(at)) {
                phrase = Phrase { ordinal: Some(ordinal as usize), end, ..phrase };
            }
            self.found.extend(text.word(phrase.end, "]").map(|end| Phrase { end, ..phrase }));
        }
    }
}
