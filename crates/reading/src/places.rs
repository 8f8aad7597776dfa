//! From a term to the places or pieces that it stands for.

use houserules_rules::EntryKind;
use houserules_rules::body::{Function, Noun, Op, Term};

use crate::english::{cardinal, ordinal, plural, series, spoken};
use crate::reader::Reader;
use crate::settle::number;
use crate::sorts::Sort;
use crate::things::{Class, Head, Things};
use crate::ways::are_steps;

impl Reader<'_> {
    pub fn things(&self, term: &Term) -> Things {
        let is_cards = || matches!(self.sort(term), Sort::Cards | Sort::Suit | Sort::Rank);
        if !self.rules.cards.is_empty() && is_cards() { self.cards(term) } else { self.places(term) }
    }

    /// It serves for cards too, in the forms that say nothing of a board.
    pub fn places(&self, term: &Term) -> Things {
        let place = self.place;
        match &term.op {
            Op::Nothing | Op::Absent => Things::named("nothing".into(), false),
            Op::Square(name) => Things::named(name.clone(), false),
            Op::Number(number) => Things::named(format!("{place} {number}"), false),
            Op::Range => {
                Things::class(place).with(format!("from {} to {}", self.operand(&term[0]), self.operand(&term[1])))
            }
            Op::Route => Things::class(place).with(format!("on the way {}", self.route(term))),
            Op::Noun(Noun::Board) => Things::class(place),
            Op::Noun(Noun::Empty) => Things::qualified("empty", place),
            Op::Noun(Noun::From) => Things::named(format!("the starting {place}"), false),
            Op::Noun(Noun::To) => {
                Things::named(self.chosen.borrow().clone().unwrap_or_else(|| format!("the landing {place}")), false)
            }
            Op::Noun(Noun::Victim) => Things::named("the captured piece".into(), false),
            Op::Noun(Noun::Last) => {
                Things::named(format!("the {place} where the latest move of this turn ended"), false)
            }
            Op::Noun(Noun::Players | Noun::Playing) => Things::class("piece"),
            Op::Declared(_) => self.things_named(term),
            Op::Function(function) if self.sort(term) == Sort::Place => self.things_found(*function, term),
            Op::Beside | Op::On => {
                let parts = term.parts.iter().map(|part| (self.things(part), self.is_of_pieces(part)));
                parts.reduce(|one, other| self.meet(one, other)).map_or_else(|| Things::class(place), |met| met.0)
            }
            Op::Or | Op::List => self.either(term),
            Op::Not => self.things_except(Things::class(place), &term[0]),
            Op::Except => self.things_except(self.things(&term[0]), &term[1]),
            Op::Of => self.as_seen_by(self.who(&term[1]), || self.things(&term[0])),
            Op::If => {
                let (condition, arms) = (self.clause(&term[0]), [&term[1], &term[2]].map(|arm| self.things(arm)));
                let text = format!("{} (if {condition}; otherwise {})", arms[0].all(), arms[1].all());
                Things::named(text, !arms[0].is_one())
            }
            Op::Where if term[0].is_absent() && self.sort(&term[1]) != Sort::Player => {
                self.things(&term[1]).with(format!("(but only if {})", self.clause(&term[2])))
            }
            Op::Where if self.sort(term) != Sort::Player => self.things(&term[1]).with(self.such_that(term)),
            Op::Each => {
                let among = self.for_each(term);
                self.in_loop(&term[0], &term[1], || self.things(&term[3])).with(format!("(taking {among} in turn)"))
            }
            Op::Local(_)
                if self.sort(term) != Sort::Kind
                    && self.sort(term) != Sort::Player
                    && self.sort(term) != Sort::Number =>
            {
                Things::named(self.local(term), false)
            }
            _ => self.things_by_sort(term),
        }
    }

    fn things_by_sort(&self, term: &Term) -> Things {
        match self.sort(term) {
            Sort::Player if matches!(term.op, Op::Player(_) | Op::Noun(_) | Op::Local(_) | Op::Declared(_)) => {
                Things::of(Class { owner: Some(self.who(term)), nouns: vec!["piece".into()], ..Class::default() })
            }
            Sort::Player => Things::class("piece").with(format!("belonging to {}", self.value(term))),
            Sort::Kind => Things::class("piece").with(format!("of {}", self.kind(term))),
            Sort::Number => Things::named(format!("the {} numbered {}", self.place, self.operand(term)), false),
            Sort::Way if term.declared().is_some() => {
                Things::class(self.place).with(format!("on {}", self.the_cited("", term)))
            }
            _ if term.declared().is_some() => Things::named(self.the_cited(&plural(self.place), term), true),
            _ => Things::named(self.other_value(term), false),
        }
    }

    fn is_of_pieces(&self, term: &Term) -> bool {
        self.sort(term).is_pieces()
    }

    fn things_named(&self, term: &Term) -> Things {
        let (Some(id), place) = (term.declared(), self.place) else { return Things::class(self.place) };
        match (self.declaration(id).kind, self.word(term)) {
            (EntryKind::Piece, _) => {
                let name = &self.declaration(id).name;
                Things::of(Class {
                    nouns: vec![spoken(name)],
                    is_single: self.is_one_of_a_kind(name),
                    ..Class::default()
                })
            }
            (EntryKind::Area, _) => {
                let text = self.area(id);
                let preposition = if text == "the bar" || text.ends_with("place") { "on" } else { "in" };
                Things { head: Head::Named { text, is_many: false, preposition }, tails: Vec::new() }
            }
            (EntryKind::Mark, _) => self.mark(id),
            (_, "enemy" | "rivals") if self.me().is_you() => Things::qualified("enemy", "piece"),
            (_, "enemy" | "rivals") if self.rules.players.len() == 2 => {
                Things::of(Class { owner: Some(self.opponent()), nouns: vec!["piece".into()], ..Class::default() })
            }
            (_, "enemy" | "rivals") => Things::class("piece").with(format!("not belonging to {}", self.me().0)),
            (_, "occupied") => Things::class("piece"),
            (_, "open") => Things::class(place).with(format!("without {}", self.me().owns("own pieces"))),
            (_, "dark") => Things::qualified("dark", place),
            (_, "far_rank") if self.me().is_you() => Things::class(place).with("on the far rank".into()),
            (_, "far_rank") => Things::class(place).with(format!("on {}", self.me().owns("far rank"))),
            (_, "group") => {
                let (start, ways) = (self.things(&term[0]).one(), self.heading(&term[1]));
                self.things(&term[2]).with(format!("in an unbroken chain that runs {ways} from {start}"))
            }
            _ => self.things_by_sort(term),
        }
    }

    fn things_found(&self, function: Function, term: &Term) -> Things {
        let place = self.place;
        match function {
            Function::Rank | Function::File => {
                Things::class(place).with(format!("on {}", self.lines(function, &term[0])))
            }
            Function::Ahead => {
                let start = self.things(&term[0]);
                let tail = match (term[2].is_absent(), are_steps(&term[1]), self.heading_if_fixed(&term[1])) {
                    (true, Some(true), Some(way)) if way == "in any direction" => format!("next to {}", start.one()),
                    (true, Some(true), Some(way)) => format!("one step {way} from {}", start.one()),
                    _ => format!("{} from {}", self.stride(&term[1], &term[2]), start.one()),
                };
                let is_one = start.is_one() && self.is_one_way(&term[1]);
                if is_one {
                    Things::named(format!("the {place} {tail}"), false)
                } else {
                    Things::class(place).with(tail)
                }
            }
            Function::Ray => {
                let start = self.things(&term[0]).one();
                Things::class(place).with(match (&term[1].op, &term[1][0].op) {
                    (Op::Noun(Noun::Way), _) => format!("ahead of {start} in the line of the move"),
                    (Op::Minus, Op::Noun(Noun::Way)) => format!("behind {start} in the line of the move"),
                    _ => format!("beyond {start} going {}", self.heading(&term[1])),
                })
            }
            Function::Reach if term[0].op == Op::Each => {
                let each = &term[0];
                let start = self.things(&each[1]).one();
                let step = self.in_loop(&each[0], &each[1], || self.things(&each[3]).one());
                Things::class(place)
                    .with(format!("within reach of {start} by going again and again from a {place} to {step}"))
            }
            _ => Things::named(self.other_value(term), false),
        }
    }

    /// Like `your second rank` or `file a or h`.
    fn lines(&self, function: Function, which: &Term) -> String {
        let is_file = function == Function::File;
        let has_letters = is_file && self.rules.players.iter().all(|player| player.mirrored || player.degrees == 0);
        let name = |term: &Term| match number(term)? {
            file @ 1..=26 if has_letters => Some(char::from(b'a' + file as u8 - 1).to_string()),
            line => Some(ordinal(line)),
        };
        let items = if matches!(which.op, Op::List | Op::Or | Op::Range) {
            &which.parts[..]
        } else {
            std::slice::from_ref(which)
        };
        let noun = if is_file { "file" } else { "rank" };
        let Some(names) = items.iter().map(name).collect::<Option<Vec<_>>>() else {
            return format!("the {noun} numbered {}", self.operand(which));
        };
        let (names, noun) = match (&which.op, number(&which[0]), number(&which[1])) {
            (Op::Range, Some(1), Some(last @ 2..)) if !has_letters => {
                (format!("first {}", cardinal(last)), plural(noun))
            }
            (Op::Range, Some(first), Some(last)) if last == first + 1 => (series(&names, "or"), noun.to_owned()),
            (Op::Range, ..) => (names.join(" to "), plural(noun)),
            _ => (series(&names, "or"), noun.to_owned()),
        };
        match is_file {
            true if has_letters => format!("{noun} {names}"),
            true => format!("the {names} {noun} from {}", self.me().owns("left")),
            false => self.me().owns(&format!("{names} {noun}")),
        }
    }

    /// What two sets share. Each comes with whether it is of pieces.
    fn meet(
        &self,
        (mut one, one_is_pieces): (Things, bool),
        (mut other, other_is_pieces): (Things, bool),
    ) -> (Things, bool) {
        let place = self.place;
        let is_pieces = one_is_pieces || other_is_pieces;
        if other.is_just(place) && other.tails.is_empty() && !one.tails.is_empty() {
            return (one, is_pieces);
        }
        if one.is_just(place) && one.tails.is_empty() {
            return (other, is_pieces);
        }
        if other_is_pieces && !one_is_pieces
            || one.is_just(place) && other.as_class().is_some() && !other.is_just(place)
        {
            std::mem::swap(&mut one, &mut other);
        }
        match (&mut one.head, &other.head) {
            (Head::Class(class), Head::Class(more))
                if one_is_pieces
                    && other_is_pieces
                    && (class.nouns == ["piece"] || more.nouns == ["piece"])
                    && (class.owner.is_none() && class.adjective.is_none()
                        || more.owner.is_none() && more.adjective.is_none()) =>
            {
                class.owner = class.owner.take().or(more.owner.clone());
                class.adjective = class.adjective.take().or(more.adjective.clone());
                if class.nouns == ["piece"] {
                    (class.nouns, class.is_single) = (more.nouns.clone(), more.is_single);
                }
                one.tails.extend(other.tails);
            }
            (Head::Class(class), Head::Class(Class { adjective: Some(more), nouns, .. }))
                if !is_pieces && class.nouns == *nouns =>
            {
                class.adjective = Some(class.adjective.take().map_or(more.clone(), |first| format!("{first} {more}")));
                one.tails.extend(other.tails);
            }
            (Head::Class(_), Head::Class(_)) if !is_pieces && other.is_just(place) => one.tails.extend(other.tails),
            (Head::Named { is_many: false, .. }, Head::Class(Class { adjective: Some(adjective), .. }))
                if !is_pieces =>
            {
                one.tails.push(adjective.clone() + &other.tail());
            }
            (Head::Class(_), Head::Class(_)) if one_is_pieces && other_is_pieces => {
                one.tails.push(format!("on the same {place} as {}", other.one()));
            }
            _ => one.tails.push(other.whereabouts(place)),
        }
        (one, is_pieces)
    }

    fn either(&self, term: &Term) -> Things {
        let numbers: Option<Vec<_>> = term.parts.iter().map(|part| Some(number(part)?.to_string())).collect();
        if let Some(numbers) = numbers.filter(|numbers| numbers.len() > 1) {
            return Things::named(format!("the {} {}", plural(self.place), series(&numbers, "and")), true);
        }
        self.united(term.parts.iter().filter(|part| part.op != Op::Nothing).map(|part| self.things(part)))
    }

    pub fn united(&self, parts: impl Iterator<Item = Things>) -> Things {
        let mut all: Vec<Things> = Vec::new();
        for things in parts {
            let is_bare = things.tails.is_empty();
            match (all.last_mut(), things.head) {
                (Some(Things { head: Head::Class(before), tails }), Head::Class(class))
                    if is_bare
                        && tails.is_empty()
                        && (&before.owner, &before.adjective) == (&class.owner, &class.adjective) =>
                {
                    before.is_single &= class.is_single;
                    before.nouns.extend(class.nouns);
                }
                (_, head) => all.push(Things { head, tails: things.tails }),
            }
        }
        if all.len() == 1 { all.remove(0) } else { Things { head: Head::Either(all), tails: Vec::new() } }
    }

    fn things_except(&self, all: Things, but: &Term) -> Things {
        let (others, is_place) = (self.things(but), all.is_just(self.place) || !self.is_of_pieces(but));
        let is_kinds = all.is_just("piece") && self.is_of_pieces(but);
        all.with(match () {
            _ if self.is_of_pieces(but) && !is_kinds && is_place => format!("not holding {}", others.one()),
            _ if self.is_of_pieces(but) || others.is_one() => format!("other than {}", others.one()),
            _ => format!("not {}", others.whereabouts(self.place)),
        })
    }
}
