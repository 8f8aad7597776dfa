//! Moves that people type, and the answers to those that cannot be played.

use houserules_analysis::{Quote, explain};
use houserules_engine::{Action, Move, Next, Sketch, Wish};
use houserules_notation::{
    Illegal, MoveError, is_shuffling, list_moves, own_name, place_named, play_text, quotable, read_decision,
};
use houserules_rules::{EntryKind, Node, PlaceId, Rules, Stmt, Unit};

use super::scribe::{counts_otherwise, spell};
use super::{Answer, Table, keeps_to};
use crate::{Explained, Party, Quoted, Refusal, Reply, Wait, command, wording};

impl Table {
    /// The party's legal moves as text, or those of the piece on a place, for a caller that may never need them.
    pub(super) fn moves_later(&self, party: Party, from: Option<PlaceId>) -> impl FnOnce() -> Vec<String> + use<> {
        let (game, touched) = (self.turn_of(party).map(|_| self.game.fork()), self.touched);
        let own_numbers = self.scribe.own_numbers;
        move || {
            let Some(mut game) = game else { return Vec::new() };
            let mut moves = list_moves(game.as_mut());
            moves.retain(|(_, actions)| match actions.first() {
                Some(first) => keeps_to(touched, first) && keeps_to(from, first),
                None => from.is_none(),
            });
            let is_renumbered = own_numbers && counts_otherwise(game.as_ref());
            let text = |(text, actions): (String, Vec<Action>)| {
                if is_renumbered && !actions.is_empty() { spell(game.as_mut(), &actions, true) } else { text }
            };
            moves.into_iter().map(text).collect()
        }
    }

    /// As the player who is to move would write it.
    pub(crate) fn spell(&self, actions: &[Action]) -> String {
        spell(self.game.fork().as_mut(), actions, self.scribe.own_numbers)
    }

    /// The place that the player who is to move calls by the board's name for this one.
    pub(super) fn as_counted(&self, place: PlaceId) -> PlaceId {
        let (board, mover) = (&self.rules.board, self.game.mover());
        let is_called_so = |other: &PlaceId| own_name(&self.rules, mover, *other) == board.name(place);
        board.on_board.iter().filter(|_| self.scribe.own_numbers).find(is_called_so).unwrap_or(place)
    }

    /// One legal decision, to show how they are written.
    pub(super) fn example(&self, party: Party) -> Option<String> {
        self.turn_of(party)?;
        let cards =
            self.decisions().filter(|action| action.as_move().is_some_and(|it| self.rules.board.cards.contains(it.to)));
        let middle =
            cards.clone().nth(cards.count() / 2).or_else(|| self.decisions().nth(self.decisions().count() / 2));
        let middle = middle.filter(|action| action.as_move().is_some());
        Some(self.spell(&[middle.or_else(|| self.decisions().last())?]))
    }

    /// Like `place`, `angle` and `power`, if the legal moves are of one rule and have choices that need naming. Beside
    /// very many such moves there may be a few that are words.
    pub(super) fn choices_to_name(&self) -> Option<Vec<String>> {
        let words = self.words_among_many();
        let decisions = self.decisions().filter(|action| !words.contains(action));
        let rule = decisions.clone().next()?.as_move()?.rule;
        let name = &self.rules.moves[rule.index()];
        let choice = |hole: &str| name.choices.iter().find(|choice| choice.name == hole);
        let holes: Vec<&str> =
            name.spelling.as_ref()?.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect();
        let word = |hole: &&str| match (choice(hole).map(|choice| choice.unit), *hole) {
            (Some(Unit::Player), _) => "player".to_owned(),
            (Some(Unit::Kind), _) => "piece".to_owned(),
            (None, "to" | "from") => "place".to_owned(),
            _ => hole.replace('_', " "),
        };
        let is_only = decisions.clone().all(|action| action.as_move().is_some_and(|made| made.rule == rule));
        (is_only && holes.iter().any(|hole| choice(hole).is_some())).then(|| holes.iter().map(word).collect())
    }

    /// The only thing that the party can do, like `roll`.
    pub(crate) fn formality(&self, party: Party) -> Option<String> {
        self.turn_of(party)?;
        match (self.game.next(), self.forced) {
            (Next::Throw(..), _) => (!self.terms.real_dice).then(|| "roll".to_owned()),
            (_, Some(only)) if only == Action::Pass || !self.terms.for_program => Some(self.spell(&[only])),
            _ => None,
        }
    }

    pub(crate) fn do_the_obvious(&mut self, party: Party) -> Answer {
        match (self.formality(party), self.forced) {
            (None, _) => {}
            (Some(_), Some(only)) => self.play(party, &[only]),
            (Some(_), None) => self.throw(party),
        }
        Ok(())
    }

    fn throw(&mut self, party: Party) {
        self.play(party, &self.by_chance());
    }

    /// The sentences of the rules that make a player throw again, in a game where one may stop at other times.
    pub(super) fn obligations(&self) -> Vec<String> {
        let may_stop = |node| {
            matches!(node, Node::Stmt(Stmt::Roll { way_out: Some(_), .. } | Stmt::Keep { way_out: Some(_), .. }))
        };
        let is_bound = matches!(self.game.next(), Next::Throw(..)) && self.game.turn_begun() && !self.chose_to_throw();
        let Some(Err(error)) = (is_bound && self.rules.contains(may_stop)).then(|| self.read("stop")) else {
            return Vec::new();
        };
        let quotes = explain(self.game.fork().as_mut(), "stop", &error).rules;
        let is_turn =
            |quote: &Quote| self.rules.entries.iter().any(|it| it.kind == EntryKind::Turn && it.name == quote.name);
        // The sentence of the whole turn is long, and only stands in where no shorter one decides.
        let particular = quotes.iter().any(|quote| !is_turn(quote));
        quotes.into_iter().filter(|quote| !particular || !is_turn(quote)).map(|quote| quote.sentence).collect()
    }

    /// The actions that a text begins with, and the rest of it. Only where something is hidden is there a rest: whether
    /// a second decision is legal may depend on that, so it is not looked at until the first has been played.
    pub(super) fn read<'a>(&self, text: &'a str) -> Result<(Vec<Action>, &'a str), MoveError> {
        let mut game = self.game.fork();
        if self.secret { read_decision(game.as_mut(), text) } else { Ok((play_text(game.as_mut(), text, None)?, "")) }
    }

    /// Plays a move, or takes up the piece whose place is named.
    pub(crate) fn take_move(&mut self, party: Party, text: &str) -> Answer {
        // The answer would come from what another player can see.
        if self.secret && self.wait() != Wait::Nobody {
            self.turn_of(party).ok_or_else(|| Refusal::Wait(self.status(party)))?;
        }
        let (read, revision) = (self.read(text), self.revision);
        if let Some(place) = place_named(&self.rules.board, text).filter(|_| read.is_err()) {
            let place = self.as_counted(place);
            let moves = self.moves_later(party, Some(place))();
            if !moves.is_empty() {
                self.choose(place, None);
                self.reply(party, Reply::Moves { moves, of_piece: true });
                return Ok(());
            }
        }
        let Err(refusal) = self.enter(party, text) else { return Ok(()) };
        let command = command::nearest(text).map(str::to_owned);
        let is_unreadable = self.revision == revision && matches!(read, Err(MoveError::Unreadable { .. }));
        if is_unreadable && (command.is_some() || self.turn_of(party).is_some()) {
            return Err(Refusal::NotUnderstood { cause: Box::new(refusal), command, example: self.example(party) });
        }
        Err(refusal)
    }

    fn enter(&mut self, party: Party, text: &str) -> Answer {
        match self.wait() {
            Wait::Nobody if self.concession.is_some() => return Err(Refusal::GameOver),
            Wait::Nobody => {}
            _ => _ = self.turn_of(party).ok_or_else(|| Refusal::Wait(self.status(party)))?,
        }
        match self.read(text) {
            Ok((actions, rest)) => {
                let (player, turns) = (self.wait(), self.game.turns());
                self.vet(&actions)?;
                self.play(party, &actions);
                match rest {
                    "" => {}
                    _ if (self.wait(), self.game.turns()) == (player, turns) => return self.enter(party, rest),
                    _ => return Err(Refusal::TurnOver { before: quotable(rest) }),
                }
            }
            Err(MoveError::DiceNotGiven) if !self.terms.real_dice || is_shuffling(self.game()) => self.throw(party),
            Err(error) => return Err(self.refuse(text, &error)),
        }
        Ok(())
    }

    /// Holds actions that the rules allow to the terms of the table.
    fn vet(&self, actions: &[Action]) -> Answer {
        let is_chance = |action: &Action| matches!(action, Action::Throw(_) | Action::Time(_));
        match (actions.iter().find(|action| is_chance(action) && !self.terms.real_dice), actions.first()) {
            (Some(Action::Time(_)), _) => Err(Refusal::ClockCalls),
            (Some(_), _) => Err(Refusal::DiceAreThrown),
            (None, Some(first)) if !keeps_to(self.touched, first) => self.check_untouched(),
            (None, _) => Ok(()),
        }
    }

    fn explain(&self, text: &str, error: &MoveError) -> Explained {
        explain(self.game.fork().as_mut(), text, error).into()
    }

    fn refuse(&mut self, text: &str, error: &MoveError) -> Refusal {
        let (was_free, why) = (self.touched.is_none(), self.explain(text, error));
        if let MoveError::Illegal(illegal) = error {
            match (illegal.played.first(), illegal.wish) {
                (Some(Action::Move(made)), _) => self.touch(made.from),
                (None, Wish::Move(Sketch { from: Some(from), .. })) => self.touch(from),
                _ => {}
            }
        }
        let held_to = self.touched.filter(|_| was_free).map(|place| self.rules.board.name(place).to_owned());
        Refusal::Illegal { why, held_to }
    }

    /// What the rules say to a move, which is not played.
    pub(super) fn why(&self, party: Party, text: &str) -> Answer<Explained> {
        // The answer would come from what another player can see.
        if self.secret && self.turn_of(party).is_none() && self.wait() != Wait::Nobody {
            return Err(Refusal::Wait(self.status(party)));
        }
        let (text, actions) = match self.read(text) {
            Ok((actions, "")) => (quotable(text), actions),
            Ok((actions, _)) => (self.spell(&actions), actions),
            Err(MoveError::DiceNotGiven) => (quotable(text), Vec::new()),
            Err(error) => return Ok(self.explain(text, &error)),
        };
        if let Err(refusal) = self.vet(&actions) {
            return Ok(Explained { reason: refusal.to_string(), rules: Vec::new() });
        }
        Ok(Explained {
            reason: wording::is_legal(&text),
            rules: quote_moves(&self.rules, actions.iter().filter_map(Action::as_move)),
        })
    }

    /// Explains the move just refused, or else the ending, or else the latest move.
    pub(super) fn why_latest(&self, party: Party) -> Answer<Explained> {
        let refused = self.desks.get(&party).and_then(|desk| desk.refused.clone());
        if let Some((why, _)) = refused.filter(|(_, revision)| *revision == self.revision) {
            return Ok(why);
        }
        if let Some(ending) = self.ending() {
            return Ok(Explained { reason: ending.to_string(), rules: Vec::new() });
        }
        let eyes = self.eyes(party);
        let latest = self.log.last().filter(|entry| entry.is_news(eyes)).ok_or(Refusal::WhichMove)?.to(eyes);
        let mut rules = quote_moves(&self.rules, latest.moves.iter().copied());
        rules.extend(latest.causes.iter().map(|&rule| Quoted::from(Quote::of(&self.rules, rule))));
        Ok(Explained { reason: latest.told.sentence(), rules })
    }

    /// Why no move fits what a player pointed at.
    pub(crate) fn why_not(&self, sketch: Sketch) -> Refusal {
        if let Err(held) = self.check_untouched() {
            return held;
        }
        let text = sketch.from.or(sketch.to).map(|place| self.name_for_mover(place)).unwrap_or_default();
        let illegal = Illegal {
            refused: text.clone(),
            text: text.clone(),
            played: Vec::new(),
            wish: Wish::Move(sketch),
            turn_over: false,
            must_throw: matches!(self.game.next(), Next::Throw(..)),
        };
        let mut why = self.explain(&text, &MoveError::Illegal(Box::new(illegal)));
        if sketch.to.is_none() {
            why.reason = why.reason.replacen("is not a legal move", "has no legal move", 1);
        }
        Refusal::Illegal { why, held_to: None }
    }

    pub(crate) fn name_for_mover(&self, place: PlaceId) -> String {
        self.scribe.name(self.game.mover(), place)
    }
}

/// The declarations of some moves, each once.
fn quote_moves(rules: &Rules, moves: impl Iterator<Item = Move>) -> Vec<Quoted> {
    let mut quotes = Vec::new();
    for made in moves {
        let quote = Quoted::from(Quote::of(rules, rules.moves[made.rule.index()].entry));
        quotes.extend((!quotes.contains(&quote)).then_some(quote));
    }
    quotes
}
