//! A game with people and computers seated at it. It touches no file, terminal or clock.

mod causes;
mod computer;
mod draws;
mod flick;
mod log;
mod news;
mod record;
mod sheet;
mod sight;
mod typed;

use std::sync::Arc;

use houserules_analysis::{Quote, winners};
use houserules_engine::{Action, Game, Move, Next, Position, Rng};
use houserules_records::Concession;
use houserules_rules::{Node, Num, PlaceId, PlayerId, Rules};

pub use computer::Errand;
pub use flick::Flicks;
pub use log::Entry;

use crate::flags::Seat;
use computer::Computers;
use log::Scribe;

/// What the players have agreed on, besides the rules.
#[derive(Clone, Debug)]
pub struct Terms {
    pub seats: Vec<Seat>,
    pub seed: u64,
    pub real_dice: bool,
    pub touch_move: bool,
}

/// Whom the table is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// Somebody at the keyboard decides or throws for this player, or says what real dice show.
    Person(PlayerId),
    /// [`Table::errand`] finds the next action.
    Computer(PlayerId),
    /// The people are having their one look at pieces that will then be hidden.
    Look,
    /// The game has ended, or its rules have broken down.
    Nobody,
}

/// Why the table did not do as it was asked, in whole sentences.
pub type Refused = String;

/// The legal decisions, with the revision and the touched piece that they were listed for.
type Listed = ((u64, Option<PlaceId>), Arc<[Action]>);

pub struct Table {
    rules: Arc<Rules>,
    game: Box<dyn Game>,
    terms: Terms,
    computers: Computers,
    scribe: Scribe,
    start: Option<Position>,
    tags: Vec<(String, String)>,
    log: Vec<Entry>,
    /// How many actions had been played each time that a person added some. `undo` goes back to these.
    inputs: Vec<usize>,
    undone: Vec<Vec<Action>>,
    concession: Option<Concession>,
    /// The piece that the touch-move rule holds the player to.
    touched: Option<PlaceId>,
    secret: bool,
    timed: bool,
    looked: bool,
    revision: u64,
    listed: Option<Listed>,
}

impl Table {
    /// Seats the players at a game that stands at its setup, or at `start`.
    pub fn new(game: Box<dyn Game>, start: Option<Position>, terms: Terms) -> Self {
        let rules = Arc::clone(game.rules());
        let mut table = Self {
            computers: Computers::new(&rules, &terms.seats),
            scribe: Scribe::new(&rules),
            secret: rules.has_secrets(),
            timed: rules.contains(|node| matches!(node, Node::Num(Num::Clock))),
            rules,
            game,
            terms,
            start,
            tags: Vec::new(),
            log: Vec::new(),
            inputs: Vec::new(),
            undone: Vec::new(),
            concession: None,
            touched: None,
            looked: false,
            revision: 0,
            listed: None,
        };
        table.show_computers();
        table
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn game(&self) -> &dyn Game {
        self.game.as_ref()
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn log(&self) -> &[Entry] {
        &self.log
    }

    pub fn touched(&self) -> Option<PlaceId> {
        self.touched
    }

    /// Changes whenever the game does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn name(&self, player: PlayerId) -> &str {
        &self.rules.players[player.index()].name
    }

    pub fn is_person(&self, player: PlayerId) -> bool {
        self.terms.seats[player.index()] == Seat::Human
    }

    pub fn people(&self) -> impl Iterator<Item = PlayerId> {
        self.rules.player_ids().filter(|&player| self.is_person(player))
    }

    pub fn wait(&self) -> Wait {
        match self.game.next() {
            _ if self.concession.is_some() => Wait::Nobody,
            Next::Over(_) | Next::Broken => Wait::Nobody,
            _ if self.secret && !self.looked && !self.game.in_opening() && self.people().next().is_some() => Wait::Look,
            Next::Throw(player, _) if self.terms.real_dice => Wait::Person(player),
            Next::Throw(player, _) if self.game.in_opening() || self.chose_to_throw() => Wait::Computer(player),
            Next::Choose(player) | Next::Throw(player, _) if self.is_person(player) => Wait::Person(player),
            Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => Wait::Computer(player),
        }
    }

    fn chose_to_throw(&self) -> bool {
        matches!(self.log.last().and_then(|entry| entry.actions.last()), Some(Action::Roll | Action::Keep(_)))
    }

    pub fn end_look(&mut self) {
        self.looked = true;
        self.revision += 1;
    }

    /// The decisions open to the person who is to move. There are none while a throw is due.
    pub fn decisions(&mut self) -> Arc<[Action]> {
        if let Some((_, legal)) = self.listed.as_ref().filter(|(key, _)| *key == (self.revision, self.touched)) {
            return Arc::clone(legal);
        }
        let mut legal = Vec::new();
        if matches!((self.wait(), self.game.next()), (Wait::Person(_), Next::Choose(_))) {
            self.game.actions(&mut legal);
        }
        legal.retain(|action| keeps_to(self.touched, action));
        legal.sort_unstable();
        Arc::clone(&self.listed.insert(((self.revision, self.touched), legal.into())).1)
    }

    /// Under the touch-move rule, holds the player to the piece on a place, if it has a move.
    pub fn touch(&mut self, place: PlaceId) {
        let starts_there = |action: &Action| matches!(action, Action::Move(made) if made.from == place);
        if self.terms.touch_move
            && self.rules.board.on_board.contains(place)
            && self.decisions().iter().any(starts_there)
        {
            self.touched = Some(place);
        }
    }

    /// Plays a person's legal actions, as far as they are a person's to play.
    pub fn play(&mut self, actions: &[Action]) {
        if actions.is_empty() {
            return;
        }
        self.inputs.push(self.played());
        self.undone.clear();
        for (index, &action) in actions.iter().enumerate() {
            if index == 0 || matches!(self.wait(), Wait::Person(_)) {
                self.push(action);
            }
        }
    }

    /// Plays the action that an errand found. With none, listing the actions has shown the rules to be broken.
    pub fn play_found(&mut self, found: &[Action]) {
        match found.first() {
            Some(&action) => self.push(action),
            None => {
                let fallback = self.game.random_action(&mut self.generator(Stream::Choices));
                fallback.into_iter().for_each(|action| self.push(action));
                self.revision += 1;
            }
        }
    }

    /// Plays actions that were made before the players sat down.
    pub fn catch_up(&mut self, actions: &[Action]) {
        for &action in actions {
            self.looked |= !self.game.in_opening();
            if matches!(self.wait(), Wait::Person(_)) && self.log.last().is_none_or(|entry| entry.closed) {
                self.inputs.push(self.played());
            }
            self.remind_computer();
            self.push(action);
        }
    }

    fn played(&self) -> usize {
        self.log.last().map_or(0, |entry| entry.first + entry.actions.len())
    }

    fn push(&mut self, action: Action) {
        let (was_opening, mut first, mut actions) = (self.game.in_opening(), self.played(), Vec::new());
        if let Some(open) = self.log.pop_if(|entry| !entry.closed) {
            open.actions.iter().for_each(|_| _ = self.game.undo());
            (first, actions) = (open.first, open.actions);
        }
        actions.push(action);
        self.log.push(self.scribe.play(self.game.as_mut(), first, actions));
        self.touched = None;
        self.revision += 1;
        if was_opening {
            self.show_computers();
        }
    }

    /// Each throw depends only on the seed and on how many came before it. So taking a move back, or closing the game
    /// and opening it again, brings no better dice.
    fn generator(&self, stream: Stream) -> Rng {
        let index = match stream {
            Stream::Chance => self.log.iter().filter(|entry| entry.by_chance).count(),
            Stream::Choices | Stream::Advice => self.played(),
        };
        Rng::for_game(self.terms.seed, (stream as u64) << 32 | index as u64)
    }

    /// Goes back to before the latest thing that a person did, and says what is taken back.
    pub fn undo(&mut self) -> Result<String, Refused> {
        if let Some(concession) = self.concession.take_if(|_| !self.secret) {
            self.revision += 1;
            let what = if concession == Concession::AgreedDraw { "draw" } else { "resignation" };
            return Ok(format!("The {what} is taken back."));
        }
        if self.secret {
            return Err("Nothing can be taken back in this game, since a move shows what was hidden.".into());
        }
        self.check_untouched()?;
        let kept = self.inputs.pop().ok_or("There is nothing to take back.")?;
        let (mut actions, mut texts) = (Vec::new(), Vec::new());
        while let Some(entry) = self.log.pop_if(|entry| entry.first + entry.actions.len() > kept) {
            entry.actions.iter().for_each(|_| _ = self.game.undo());
            actions.splice(..0, entry.actions);
            texts.insert(0, entry.text);
        }
        let undone = actions.split_off(kept - self.played());
        actions.iter().for_each(|&action| self.push(action));
        if !actions.is_empty() {
            texts = vec![houserules_notation::write_actions(self.game.as_mut(), &undone)];
        }
        self.undone.push(undone);
        self.revision += 1;
        Ok(format!("Taken back: {}.", texts.join("; ")))
    }

    pub fn redo(&mut self) -> Result<(), Refused> {
        self.check_untouched()?;
        let actions = self.undone.pop().ok_or("There is nothing to play again.")?;
        self.inputs.push(self.played());
        actions.into_iter().for_each(|action| self.push(action));
        Ok(())
    }

    fn check_untouched(&self) -> Result<(), Refused> {
        self.touched.map_or(Ok(()), |place| Err(self.held_to(place)))
    }

    fn held_to(&self, place: PlaceId) -> Refused {
        format!("Touch-move: you chose the piece on {}, and must move it.", self.rules.board.name(place))
    }

    /// The person who speaks for the keyboard: the one to move, or else the first.
    pub fn speaker(&self) -> Result<PlayerId, Refused> {
        match self.wait() {
            Wait::Nobody => Err("The game is over.".into()),
            Wait::Person(player) if self.is_person(player) => Ok(player),
            _ => self.people().next().ok_or_else(|| "Only computers are playing.".into()),
        }
    }

    pub fn concede(&mut self, concession: Concession) {
        (self.concession, self.touched) = (Some(concession), None);
        self.undone.clear();
        self.revision += 1;
    }

    /// The whole minutes that have been called, in a game that has a clock.
    pub fn minutes(&self) -> Option<u16> {
        self.timed.then(|| self.game.position().clock)
    }

    /// Tells the rules the time, if they ask for it and the game is between turns.
    pub fn call_time(&mut self, minutes: u16) {
        let between_turns = !self.game.turn_begun() && !self.game.in_opening() && self.wait() != Wait::Nobody;
        if between_turns && self.minutes().is_some_and(|called| called < minutes) {
            self.undone.clear();
            self.push(Action::Time(minutes));
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        let names = self.rules.players.iter().map(|player| player.name.clone());
        let (winners, rule, cause) = match (&self.concession, self.game.next()) {
            (Some(Concession::Resigned(loser)), _) => {
                (names.filter(|name| name != loser).collect(), "resignation".into(), format!("{loser} resigned."))
            }
            (Some(Concession::AgreedDraw), _) => (Vec::new(), "agreement".into(), "The players agreed to it.".into()),
            (None, Next::Over(outcome)) => {
                let quote = Quote::of(&self.rules, outcome.rule);
                let winners = winners(&self.rules, outcome).into_iter().map(str::to_owned).collect();
                (winners, quote.name.clone(), quote.to_string())
            }
            (None, _) => return None,
        };
        Some(Ending { winners, rule, cause })
    }
}

fn keeps_to(touched: Option<PlaceId>, action: &Action) -> bool {
    touched.is_none_or(|place| matches!(action, Action::Move(Move { from, .. }) if *from == place))
}

#[derive(Clone, Copy)]
enum Stream {
    Chance,
    Choices,
    Advice,
}

pub struct Ending {
    /// None in a draw.
    pub winners: Vec<String>,
    /// The rule's name, or `resignation` or `agreement`.
    pub rule: String,
    /// The rule as it is quoted, or a sentence.
    pub cause: String,
}

impl Ending {
    /// Like `white wins (checkmate)`.
    pub fn headline(&self) -> String {
        let result = match self.winners.as_slice() {
            [] => "a draw".to_owned(),
            [winner] => format!("{winner} wins"),
            [others @ .., last] => format!("{} and {last} win", others.join(", ")),
        };
        format!("{result} ({})", self.rule)
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Game over: {}.\n  {}", self.headline(), self.cause)
    }
}
