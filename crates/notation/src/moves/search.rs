//! Matches text against the legal actions, one decision after another, backing up where it does not fit.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use houserules_engine::{Action, Dice, Game, Move, Next, Wish};
use houserules_rules::{PlaceId, Rules};

use super::description::{Description, Manner};
use super::error::MoveError;
use super::phrases::{self, Phrase};
use super::{castling, drops, template, turn};
use crate::names::{self, Cost};
use crate::text::{Text, quotable};

/// Actions tried for one text, and how deep they may go. Only a very vague text in a very open game comes near either.
const WORK: usize = 200_000;
const DEPTH: usize = 400;
/// Steps in a row that one text may decline without a word.
const MOST_DECLINED: usize = 16;

const STEPS_LEFT_OUT: Cost = 20;
const DECLINED: Cost = 15;
const UNMARKED_HIT: Cost = 10;
const LEFT_HANGING: Cost = 10;
const UNFINISHED: Cost = 1000;

/// How much of a turn a text may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Any,
    /// A reading that ends the turn beats any that does not.
    WholeTurn,
    /// One decision, which is not tried out: what would follow it may depend on what is hidden.
    Blind,
}

/// One way to read the whole text.
pub(super) struct Reading {
    pub actions: Vec<Action>,
    /// Equal for readings that come to the same thing.
    pub outcome: (u64, u32),
    /// The text ends in a `roll` that does not say what came up.
    pub throw_open: bool,
}

/// The furthest that the text was understood before it failed.
pub(super) struct Failure {
    pub start: usize,
    pub end: usize,
    pub cost: Cost,
    pub played: Vec<Action>,
    pub wish: Wish,
    pub turn_over: bool,
    pub must_throw: bool,
}

pub(super) struct Search<'a> {
    game: &'a mut dyn Game,
    rules: &'a Rules,
    text: &'a Text,
    reach: Reach,
    path: Vec<Action>,
    turn_over: bool,
    work: usize,
    lowest: Cost,
    /// The furthest offset that legal actions have led to.
    reached: usize,
    /// The cheapest readings.
    pub readings: Vec<Reading>,
    pub failure: Option<Failure>,
    pub bad_throw: Option<MoveError>,
    pub gave_up: bool,
}

/// How far the text has been read.
#[derive(Clone, Copy, Default)]
struct Cursor {
    at: usize,
    cost: Cost,
    /// The last phrase left out steps.
    shortened: bool,
}

impl Cursor {
    fn on(self, at: usize, cost: Cost) -> Self {
        Self { at, cost: self.cost + cost, shortened: false }
    }
}

impl<'a> Search<'a> {
    /// Leaves the game as it was.
    pub fn run(game: &'a mut dyn Game, rules: &'a Rules, text: &'a Text, reach: Reach) -> Self {
        let mut search = Self {
            game,
            rules,
            text,
            reach,
            path: Vec::new(),
            turn_over: false,
            work: 0,
            lowest: Cost::MAX,
            reached: 0,
            readings: Vec::new(),
            failure: None,
            bad_throw: None,
            gave_up: false,
        };
        search.read(Cursor::default());
        // What is legal on one reading is not refused for failing on another.
        search.failure.take_if(|failure| failure.end <= search.reached);
        search
    }

    fn after(&mut self, action: Action, go_on: impl FnOnce(&mut Self)) {
        self.work += 1;
        if self.work > WORK || self.path.len() >= DEPTH {
            self.gave_up = true;
            return;
        }
        let is_tried = self.reach != Reach::Blind
            || matches!(action, Action::Roll | Action::Keep(_))
            || action.is_shuffle(self.rules);
        let ended = !is_tried || turn::apply(self.game, action);
        let before = std::mem::replace(&mut self.turn_over, ended);
        self.path.push(action);
        go_on(self);
        self.path.pop();
        self.turn_over = before;
        if is_tried {
            self.game.undo();
        }
    }

    fn legal(&mut self) -> Vec<Action> {
        let mut legal = Vec::new();
        if !self.turn_over && !matches!(self.game.next(), Next::Throw(..)) {
            self.game.actions(&mut legal);
        }
        legal
    }

    fn read(&mut self, cursor: Cursor) {
        if cursor.cost > self.lowest {
            return;
        }
        let text = self.text;
        self.reached = self.reached.max(cursor.at);
        let begun = !self.path.is_empty();
        let joint = if begun { phrases::skip_remarks(text, cursor.at) } else { cursor.at };
        let at = text.skip(joint, ",.");
        if begun && text.skip(at, "x:") == text.len() {
            return self.accept(cursor, false);
        }
        if begun && at == cursor.at && !self.may_follow_directly(at) {
            return;
        }
        self.read_decision(Cursor { at, ..cursor }, 0);
    }

    /// What belongs to a later step declines those before it that the player may leave out.
    fn read_decision(&mut self, cursor: Cursor, declined: usize) {
        let (text, at, legal) = (self.text, cursor.at, self.legal());
        self.read_words(cursor, &legal);
        self.read_move(cursor, &legal);
        if let (Some(Action::Throw(_)), Some((_, at))) = (self.path.last(), text.one_of(at, ":")) {
            self.read_move(cursor.on(at, 0), &legal);
        }
        let is_for_this_step =
            legal.contains(&Action::Roll) && ["keep", "roll"].iter().any(|word| text.word(at, word).is_some());
        if legal.contains(&Action::Skip) && declined < MOST_DECLINED && !is_for_this_step && self.reach != Reach::Blind
        {
            self.after(Action::Skip, |search| search.read_decision(cursor.on(at, DECLINED), declined + 1));
        }
    }

    /// With no space between them, `e3e4` is never two moves.
    fn may_follow_directly(&self, at: usize) -> bool {
        let joins = |sign: Option<char>| sign.is_some_and(|sign| !sign.is_alphanumeric());
        self.text.get(at) == Some('x') || joins(self.text.get(at)) || joins(self.text.get(at.saturating_sub(1)))
    }

    fn accept(&mut self, cursor: Cursor, throw_open: bool) {
        let mut cost = cursor.cost;
        if !self.turn_over {
            let whole_turn = self.reach == Reach::WholeTurn;
            let legal = if whole_turn { self.legal() } else { Vec::new() };
            if legal.contains(&Action::Stop) {
                return self.after(Action::Stop, |search| search.accept(cursor.on(cursor.at, 1), false));
            }
            if legal.contains(&Action::Skip)
                && !self.path.iter().rev().take(MOST_DECLINED).eq([&Action::Skip; MOST_DECLINED])
            {
                self.after(Action::Skip, |search| search.accept(cursor.on(cursor.at, 1), false));
            }
            cost += if whole_turn { UNFINISHED } else { 0 } + if cursor.shortened { LEFT_HANGING } else { 0 };
        }
        if cost < self.lowest {
            self.lowest = cost;
            self.readings.clear();
        }
        if cost == self.lowest {
            let outcome = match self.reach {
                Reach::Blind => (BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.path), 0),
                _ => (self.game.hash(), self.game.turns()),
            };
            self.readings.push(Reading { actions: self.path.clone(), outcome, throw_open });
        }
    }

    fn refuse(&mut self, start: usize, end: usize, cost: Cost, wish: impl FnOnce(&dyn Game) -> Wish) {
        let cut_short = self.text.get(end).is_some_and(|sign| sign.is_alphanumeric() && sign != 'x');
        let rank = |end, played: &[Action], cost| (end, played.len(), std::cmp::Reverse(cost));
        let best = self.failure.as_ref().map(|best| rank(best.end, &best.played, best.cost));
        if !cut_short && self.readings.is_empty() && Some(rank(end, &self.path, cost)) > best {
            let must_throw = !self.turn_over && matches!(self.game.next(), Next::Throw(..));
            let (played, turn_over) = (self.path.clone(), self.turn_over);
            self.failure = Some(Failure { start, end, cost, played, wish: wish(self.game), turn_over, must_throw });
        }
    }

    fn read_words(&mut self, cursor: Cursor, legal: &[Action]) {
        let (text, at) = (self.text, cursor.at);
        let exactly =
            |word: &str| word.chars().zip(at..).all(|(sign, at)| text.get(at) == Some(sign)).then(|| at + word.len());
        let null_move = || ["--", "0000"].into_iter().find_map(exactly);
        if let Some(end) = text.word(at, "pass").or_else(null_move) {
            self.decide(Action::Pass, cursor, end, legal);
        } else if let Some(end) = text.word(at, "stop") {
            if self.turn_over && matches!(self.path.last(), Some(Action::Move(_))) {
                self.read(cursor.on(end, 1));
            } else {
                self.decide(Action::Stop, cursor, end, legal);
            }
        } else if let Some(end) = text.word(at, "skip") {
            self.decide(Action::Skip, cursor, end, legal);
        } else if let Some(end) = text.word(at, "keep") {
            let (faces, end) = self.faces(end, usize::MAX);
            let kept = faces.iter().map(|&face| u8::try_from(face).ok()).collect::<Option<Vec<u8>>>();
            match kept.and_then(|faces| Dice::new(&faces)) {
                Some(dice) if dice.faces().is_empty() => self.decide(Action::Roll, cursor, end, legal),
                Some(dice) => self.decide(Action::Keep(dice), cursor, end, legal),
                None => self.refuse(at, end, 0, |_| Wish::Action(Action::Keep(Dice::default()))),
            }
        } else if let Some((minutes, end)) = text.word(at, "time").and_then(|at| text.number(at)) {
            match u16::try_from(minutes) {
                Ok(minutes) if self.path.is_empty() && !self.game.turn_begun() && !self.game.in_opening() => {
                    self.after(Action::Time(minutes), |search| search.read(cursor.on(end, 0)));
                }
                _ => self.refuse(at, end, 0, |_| Wish::Action(Action::Time(0))),
            }
        } else if text.word(at, "shuffle") == Some(text.len()) && !self.turn_over && turn::is_shuffling(self.game) {
            self.accept(cursor.on(text.len(), 0), true);
        } else if let Some(end) = text.word(at, "roll") {
            if legal.contains(&Action::Roll) {
                self.after(Action::Roll, |search| search.read_throw(at, cursor.on(end, 0)));
            } else {
                self.read_throw(at, cursor.on(end, 0));
            }
        } else if !self.turn_over && matches!(self.game.next(), Next::Throw(..)) && self.only_faces_from(at) {
            self.read_throw(at, cursor.on(at, 1));
        }
    }

    fn decide(&mut self, action: Action, cursor: Cursor, end: usize, legal: &[Action]) {
        if legal.contains(&action) {
            self.after(action, |search| search.read(cursor.on(end, 0)));
        } else {
            self.refuse(cursor.at, end, 0, |_| Wish::Action(action));
        }
    }

    fn only_faces_from(&self, at: usize) -> bool {
        let (faces, end) = self.faces(at, usize::MAX);
        // With a face that no die has, `5-8` is more likely a move that comes too early.
        let may_be_move = (at..end).any(|at| self.text.get(at) == Some('-'));
        end == self.text.len() && !faces.is_empty() && (!may_be_move || faces.iter().all(|&face| self.is_face(face)))
    }

    fn is_face(&self, face: i32) -> bool {
        u8::try_from(face).is_ok_and(|face| self.rules.faces.contains(&face))
    }

    /// Up to so many faces. Where no face has two digits, `65` is two of them.
    fn faces(&self, mut at: usize, most: usize) -> (Vec<i32>, usize) {
        let single_digits = self.rules.faces.iter().all(|&face| face < 10);
        let mut faces = Vec::new();
        while faces.len() < most {
            let start = self.text.skip(at, if faces.is_empty() { "" } else { ",-+" });
            let digit = self.text.get(start).and_then(|digit| digit.to_digit(10)).map(|face| (face as i32, start + 1));
            let Some((face, end)) = (if single_digits { digit } else { self.text.number(start) }) else { break };
            faces.push(face);
            at = end;
        }
        (faces, at)
    }

    fn read_throw(&mut self, start: usize, cursor: Cursor) {
        let open = self.text.skip(cursor.at, "") == self.text.len();
        let wanted = match self.game.next() {
            Next::Throw(..) | Next::Draw(_) if open && !self.turn_over => return self.accept(cursor, true),
            Next::Throw(_, dice) if !self.turn_over => usize::from(dice),
            _ if open && self.path.last() == Some(&Action::Roll) => return self.accept(cursor, false),
            _ => return self.refuse(start, self.faces(cursor.at, usize::MAX).1, 0, |_| Wish::Action(Action::Roll)),
        };
        let (faces, end) = self.faces(cursor.at, wanted);
        let (all, all_end) = self.faces(cursor.at, usize::MAX);
        let text = quotable(&self.text.between(start, all_end));
        if let Some(&face) = faces.iter().find(|&&face| !self.is_face(face)) {
            self.bad_throw = Some(MoveError::NoSuchFace { text, face });
            return;
        }
        if all.len() < wanted && !all.is_empty() || all.len() > wanted && all_end == self.text.len() {
            self.bad_throw.get_or_insert(MoveError::DiceCount { text, given: all.len(), wanted });
        }
        let faces: Vec<u8> = faces.into_iter().map(|face| face as u8).collect();
        if let Some(dice) = Dice::new(&faces).filter(|_| faces.len() == wanted) {
            self.after(Action::Throw(dice), |search| {
                let next_face = search.text.skip(end, ",-+");
                if all.len() > wanted && !search.turn_over && matches!(search.game.next(), Next::Throw(..)) {
                    search.read_throw(start, cursor.on(next_face, 0));
                } else {
                    search.read(cursor.on(end, 0));
                }
            });
        }
    }

    fn read_move(&mut self, cursor: Cursor, legal: &[Action]) {
        let landed = match self.path.last() {
            Some(Action::Move(last)) if last.from().is_some() => last.to(),
            _ => None,
        };
        let phrases = phrases::read(self.rules, self.text, cursor.at, landed);
        let mut fitting: Vec<(Cost, usize, Move)> = Vec::new();
        for phrase in &phrases {
            let priced = moves(legal).filter_map(|made| Some((self.price(phrase, made, legal)?, phrase.end, *made)));
            let mut priced: Vec<_> = priced.collect();
            if let Some(ordinal) = phrase.ordinal {
                priced.sort_by_key(|&(_, _, made)| made);
                priced = priced.get(ordinal.wrapping_sub(1)).copied().into_iter().collect();
            }
            if priced.is_empty() {
                self.refuse(cursor.at, phrase.end, phrase.cost, |game| Wish::Move(phrase.said.sketch(game)));
            }
            fitting.append(&mut priced);
        }
        fitting.sort_unstable_by_key(|&(cost, end, made)| (std::cmp::Reverse(end), made, cost));
        fitting.dedup_by_key(|&mut (_, end, made)| (end, made));
        for (cost, end, made) in fitting {
            self.after(Action::Move(made), |search| search.read(cursor.on(end, cost)));
        }

        let mut tried = Vec::new();
        for phrase in &phrases {
            let said = Description { rule: None, captures: false, ..phrase.said };
            if let (Some(from), Some(_)) = (said.from, said.to)
                && !tried.contains(&said)
            {
                tried.push(said);
                let shortened = Cursor { shortened: true, ..cursor.on(phrase.end, phrase.cost + STEPS_LEFT_OUT) };
                self.bridge(from, said, shortened, legal);
            }
        }
        if phrases.iter().any(|phrase| phrase.said.manner == Some(Manner::Taking) && phrase.said.captures) {
            self.read_removals(cursor, legal);
        }
    }

    /// What it costs to take the phrase for this move, if it can be.
    fn price(&self, phrase: &Phrase, made: &Move, legal: &[Action]) -> Option<Cost> {
        let (rules, said) = (self.rules, &phrase.said);
        if !said.fits(rules, made) {
            return castling::is_described(self.game, said, made).then_some(phrase.cost + 2);
        }
        let name = &rules.moves[made.rule.index()];
        let foreign = said.rule.is_none() && name.spelling.is_some();
        if foreign && said.from.is_none() && !template::names_target(name) {
            return None;
        }
        if phrase.bare && said.piece.is_none() && !drops::reads_bare(rules, legal) {
            return None;
        }
        let sign = match (said.captures, made.victim()) {
            (true, None) => 4,
            (true, Some(_)) => Cost::from(said.from.is_some()),
            (false, _) => 0,
        };
        Some(phrase.cost + sign + Cost::from(foreign))
    }

    /// Follows one piece through steps that the text leaves out: the jumps of `c3xg7`, or the dice of `24/13`.
    fn bridge(&mut self, from: PlaceId, said: Description, cursor: Cursor, legal: &[Action]) {
        for made in moves(legal).filter(|made| made.from == from) {
            let jumps = made.victim().is_some_and(|victim| victim != made.to);
            let by_dice = !jumps && self.by_dice();
            if cursor.cost > self.lowest || !jumps && !by_dice {
                continue;
            }
            let hits = !jumps && turn::hits(self.game, made);
            let cursor = Cursor { cost: cursor.cost + if hits { UNMARKED_HIT } else { 0 }, ..cursor };
            self.after(Action::Move(*made), |search| {
                let legal = search.legal();
                let last_step = Description { from: made.to(), ..said };
                for last in moves(&legal).filter(|last| last_step.fits(search.rules, last)) {
                    search.after(Action::Move(*last), |search| search.read(cursor));
                }
                search.bridge(made.to, said, cursor, &legal);
            });
        }
    }

    fn by_dice(&self) -> bool {
        !self.game.dice().is_empty()
    }

    /// Several removals in a row, as in `xg7xd6`, in whichever order the rules want them.
    fn read_removals(&mut self, cursor: Cursor, legal: &[Action]) {
        let (mut places, mut end) = (Vec::new(), cursor.at);
        while let Some((_, at)) = self.text.one_of(end, "x:")
            && let Some((place, after)) = names::read_place(&self.rules.board, self.text, at)
        {
            places.push(place);
            end = after;
        }
        if places.len() > 1 {
            self.remove_all(&places, cursor.on(end, STEPS_LEFT_OUT), legal);
        }
    }

    fn remove_all(&mut self, places: &[PlaceId], cursor: Cursor, legal: &[Action]) {
        if places.is_empty() {
            return self.read(cursor);
        }
        for made in moves(legal) {
            let Some(index) = places.iter().position(|&place| place == made.to) else { continue };
            if Manner::of(self.rules, made) == Manner::Taking && cursor.cost < self.lowest {
                let others = [&places[..index], &places[index + 1..]].concat();
                self.after(Action::Move(*made), |search| {
                    let legal = search.legal();
                    search.remove_all(&others, cursor, &legal);
                });
            }
        }
    }
}

pub(super) fn moves(actions: &[Action]) -> impl Iterator<Item = &Move> + Clone {
    actions.iter().filter_map(|action| if let Action::Move(made) = action { Some(made) } else { None })
}
