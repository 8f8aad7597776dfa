//! A game with people and computers seated at it.

mod clocks;
mod computer;
mod cover;
mod draws;
mod effects;
mod evening;
mod log;
mod offers;
mod past;
mod record;
mod requests;
mod scribe;
mod sheet;
mod showings;
mod sight;
mod tellings;
mod typed;
mod undo;
mod witness;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use houserules_analysis::{Quote, winners};
use houserules_bots::Course;
use houserules_engine::{Action, Fault, Game, Move, Next, Piece, Position, Rng};
use houserules_notation::is_shuffling;
use houserules_records::Concession;
use houserules_rules::{EntryId, PlaceId, Places, PlayerId, Rules};

pub use computer::{Errand, Finding, Purpose};
pub(crate) use cover::Handover;
pub use past::story;
pub use sight::draw_for;
pub use witness::seen_counters;

use crate::pointing::Pointing;
use crate::wording::{self, Status};
use crate::{Ending, Event, Explained, Notice, Party, Refusal, Seat, Terms, Wait};
use clocks::Clocks;
use computer::Computers;
use evening::Evening;
use log::{Entry, Eyes};
use offers::Pending;
use past::Marked;
use scribe::Scribe;
use undo::Input;

pub(crate) type Answer<T = ()> = Result<T, Refusal>;

pub struct Table {
    rules: Arc<Rules>,
    game: Box<dyn Game>,
    terms: Terms,
    start: Option<Position>,
    tags: Vec<(String, String)>,
    /// The comments of a converted record, each after so many actions.
    notes: Vec<(usize, String)>,
    secret: bool,
    needs_cover: bool,
    course: Course,
    computers: Computers,
    scribe: Scribe,
    clocks: Clocks,
    evening: Evening,

    log: Vec<Entry>,
    /// Where `undo` goes back to.
    inputs: Vec<Input>,
    undone: Vec<Vec<Action>>,
    concession: Option<Concession>,
    /// The people have had the look that the latest entry gives them.
    looked: bool,
    marks: Vec<Marked>,
    revision: u64,
    /// Changes whenever moves are taken out of the log.
    lineage: u64,

    /// The decisions open to the person who is to move, and the one that leaves them no choice.
    legal: Vec<Action>,
    forced: Option<Action>,
    /// The cards that this person can see.
    pub(crate) in_sight: Places,
    /// The piece that the touch-move rule holds the player to.
    touched: Option<PlaceId>,
    pub(crate) pointing: Pointing,
    pending: Option<Pending>,
    desks: HashMap<Party, Desk>,
    /// For each party that shares a screen, the one of them who has it.
    holders: HashMap<Party, Party>,

    /// How many entries of the log have been told, and whether the ending has.
    told: usize,
    told_ending: bool,
    taught: HashSet<(Eyes, EntryId)>,
    outbox: Vec<Notice>,
    errands: VecDeque<Errand>,
    /// The revision for which the next action is being found.
    sent_for: Option<u64>,
}

/// What is one party's own business.
#[derive(Default)]
struct Desk {
    /// So many listed turns have been played in the position that they are looking at.
    browsing: Option<usize>,
    /// Why their latest move was refused, with the revision at that time.
    refused: Option<(Explained, u64)>,
}

impl Table {
    /// Seats the players at a game that stands at its setup, or at `start`, and makes the legal actions that were made
    /// before they sat down. The terms must have a seat for each player.
    pub fn new(game: Box<dyn Game>, start: Option<Position>, actions: &[Action], terms: Terms) -> Self {
        let rules = Arc::clone(game.rules());
        let mut table = Self {
            secret: rules.has_secrets(),
            needs_cover: cover::needs_cover(&rules),
            course: Course::of(&rules),
            computers: Computers::new(&rules, &terms.seats),
            scribe: Scribe::new(game.as_ref(), !terms.for_program),
            clocks: Clocks::new(&rules, terms.clock),
            evening: Evening::new(terms.seats.len()),
            rules,
            game,
            terms,
            start,
            tags: Vec::new(),
            notes: Vec::new(),
            log: Vec::new(),
            inputs: Vec::new(),
            undone: Vec::new(),
            concession: None,
            looked: false,
            marks: Vec::new(),
            revision: 0,
            lineage: 0,
            legal: Vec::new(),
            forced: None,
            in_sight: Places::NONE,
            touched: None,
            pointing: Pointing::default(),
            pending: None,
            desks: HashMap::new(),
            holders: HashMap::new(),
            told: 0,
            told_ending: false,
            taught: HashSet::new(),
            outbox: Vec::new(),
            errands: VecDeque::new(),
            sent_for: None,
        };
        table.begin();
        table.catch_up(actions);
        table.sit_down();
        table
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Changes whenever the game does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The mistake that has kept the rules from going on.
    pub fn fault(&self) -> Option<Fault> {
        self.game.fault()
    }

    /// Whether the players are still throwing for who starts, or chance is setting out the pieces.
    pub fn is_in_opening(&self) -> bool {
        self.game.in_opening()
    }

    /// All the people, as when they share one screen.
    pub fn everybody(&self) -> Party {
        self.party_of(self.people())
    }

    /// How many actions have been made in this game's turns.
    pub fn progress(&self) -> usize {
        self.log.iter().filter(|entry| entry.turn.is_some()).map(|entry| entry.actions.len()).sum()
    }

    pub fn wait(&self) -> Wait {
        match self.game.next() {
            _ if self.concession.is_some() => Wait::Nobody,
            Next::Over(_) | Next::Broken => Wait::Nobody,
            _ if !self.glimpse().is_empty() && self.people().next().is_some() => Wait::Look,
            Next::Draw(player) if self.terms.real_dice && is_shuffling(self.game()) => Wait::Person(player),
            Next::Throw(player, _) if self.terms.real_dice => Wait::Person(player),
            Next::Throw(player, _) if self.game.in_opening() || self.chose_to_throw() => Wait::Computer(player),
            Next::Choose(player) | Next::Throw(player, _) if self.is_person(player) => Wait::Person(player),
            Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => Wait::Computer(player),
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        let all_but = |loser: &String| {
            self.rules.players.iter().map(|player| player.name.clone()).filter(|name| name != loser).collect()
        };
        let (winners, rule, cause) = match (&self.concession, self.game.next()) {
            (Some(Concession::Resigned(loser)), _) => (all_but(loser), "resignation".into(), wording::resigned(loser)),
            (Some(Concession::OutOfTime(loser)), _) => (all_but(loser), "time".into(), wording::out_of_time(loser)),
            (Some(Concession::AgreedDraw), _) => (Vec::new(), "agreement".into(), wording::AGREED.into()),
            (None, Next::Over(outcome)) => {
                let quote = Quote::of(&self.rules, outcome.rule);
                let winners = winners(&self.rules, outcome).into_iter().map(str::to_owned).collect();
                (winners, quote.name.clone(), quote.to_string())
            }
            (None, _) => return None,
        };
        Some(Ending { winners, rule, cause })
    }

    /// Lets time pass. `now` counts from any moment, and the first call starts the clocks.
    pub fn tick(&mut self, now: Duration) -> Vec<Notice> {
        self.pass_time(now);
        self.notices()
    }

    /// The hidden pieces that are being shown to everybody.
    fn glimpse(&self) -> &[(PlaceId, Piece)] {
        self.log.last().filter(|_| !self.looked).map_or(&[], |entry| &entry.glimpse)
    }

    /// Like `white to move`.
    fn status(&self, party: Party) -> String {
        if let Some(ending) = self.ending() {
            return ending.headline();
        }
        let is_in_check = self.log.last().is_some_and(|entry| !entry.to(self.eyes(party)).checks.is_empty());
        let status = match (self.wait(), self.game.next()) {
            (Wait::Look, _) => Status::Look,
            _ if let Some(Handover::Leaving(next) | Handover::Covered(next)) = self.handover(party) => {
                Status::HandOver(self.name(next))
            }
            _ if is_shuffling(self.game()) => Status::Shuffle,
            (_, Next::Choose(player)) => Status::ToMove(self.name(player), is_in_check),
            (_, Next::Throw(player, dice)) => Status::ToThrow(self.name(player), dice, is_in_check),
            (_, Next::Draw(player)) => Status::Chance(self.name(player)),
            (_, Next::Over(_) | Next::Broken) => Status::Broken,
        };
        status.to_string()
    }

    pub(crate) fn game(&self) -> &dyn Game {
        self.game.as_ref()
    }

    pub(crate) fn name(&self, player: PlayerId) -> &str {
        &self.rules.players[player.index()].name
    }

    fn is_person(&self, player: PlayerId) -> bool {
        self.terms.seats[self.seat_of(player)] == Seat::Human
    }

    /// Seats, clocks and computers go with the people, who may change sides in the course of a game.
    fn seat_of(&self, side: PlayerId) -> usize {
        self.game.seat_of(side).index()
    }

    /// The side from which the party sees the board best.
    pub fn facing(&self, party: Party) -> Option<PlayerId> {
        self.watcher(party)
    }

    fn people(&self) -> impl Iterator<Item = PlayerId> {
        self.rules.player_ids().filter(|&player| self.is_person(player))
    }

    /// The seats of the party's people.
    fn seats_of(&self, party: Party) -> impl Iterator<Item = PlayerId> {
        self.people().filter(move |&seat| party.overlaps(self.party_of([seat])))
    }

    /// The player for whom the party has to decide, to throw, or to say what real dice show.
    pub(crate) fn turn_of(&self, party: Party) -> Option<PlayerId> {
        self.due_from(party).filter(|_| self.handover(party).is_none())
    }

    /// The same, though a shared screen may have yet to get to that player.
    fn due_from(&self, party: Party) -> Option<PlayerId> {
        let Wait::Person(player) = self.wait() else { return None };
        let is_theirs = match self.is_person(player) {
            true => self.seats_of(party).any(|seat| seat == player),
            false => party.overlaps(self.everybody()) || self.everybody().is_empty(),
        };
        is_theirs.then_some(player)
    }

    /// The person who speaks for a party: the one to move, or else the first.
    fn speaker(&self, party: Party) -> Answer<PlayerId> {
        let mover = self.due_from(party).filter(|&player| self.is_person(player));
        let nobody = if self.everybody().is_empty() { Refusal::OnlyComputers } else { Refusal::OnlyWatching };
        mover.or_else(|| self.seats_of(party).next()).ok_or(nobody)
    }

    fn chose_to_throw(&self) -> bool {
        let open = self.log.last().filter(|entry| !entry.closed);
        matches!(open.and_then(|entry| entry.actions.last()), Some(Action::Roll | Action::Keep(_) | Action::Skip))
    }

    /// The decisions open to the person who is to move. There are none while a throw is due.
    pub(crate) fn decisions(&self) -> impl Iterator<Item = Action> + Clone {
        self.legal.iter().copied().filter(|action| keeps_to(self.touched, action))
    }

    pub(crate) fn forced(&self) -> Option<Action> {
        self.forced
    }

    /// Under the touch-move rule, holds the player to the piece on a place, if it has a move.
    pub(crate) fn touch(&mut self, place: PlaceId) {
        let starts_there = |action: Action| matches!(action, Action::Move(made) if made.from == place);
        if self.terms.touch_move && self.rules.board.on_board.contains(place) && self.decisions().any(starts_there) {
            self.touched = Some(place);
            self.put_back();
        }
    }

    pub(crate) fn touched(&self) -> Option<PlaceId> {
        self.touched
    }

    pub(crate) fn check_untouched(&self) -> Answer {
        self.touched.map_or(Ok(()), |place| Err(Refusal::HeldTo(self.rules.board.name(place).to_owned())))
    }

    /// Plays a person's legal actions, as far as they are that party's to play.
    pub(crate) fn play(&mut self, party: Party, actions: &[Action]) {
        if actions.is_empty() {
            return;
        }
        self.note_input();
        self.undone.clear();
        for (index, run) in runs(&Arc::clone(&self.rules), actions).enumerate() {
            if index == 0 || self.turn_of(party).is_some() {
                self.push_run(run);
            }
        }
    }

    fn begin(&mut self) {
        self.log.extend(self.start.is_none().then(|| self.scribe.begin(self.game.as_ref())).flatten());
        self.changed();
    }

    fn catch_up(&mut self, actions: &[Action]) {
        for run in runs(&Arc::clone(&self.rules), actions) {
            self.looked = true;
            if matches!(self.wait(), Wait::Person(_)) && self.log.last().is_none_or(|entry| entry.closed) {
                self.note_input();
            }
            self.push_run(run);
        }
    }

    /// What has been played so far is not told again, and has cost no time.
    fn sit_down(&mut self) {
        self.told = if self.played() == 0 { 0 } else { self.log.iter().filter(|entry| entry.closed).count() };
        self.told_ending = self.ending().is_some();
        self.clocks = Clocks::new(&self.rules, self.terms.clock);
        self.clocks.resume_at(self.game.position().clock);
        self.inputs.iter_mut().for_each(Input::forget_times);
        self.changed();
    }

    fn played(&self) -> usize {
        self.log.last().map_or(0, Entry::end)
    }

    /// What chance does next: a throw, a move, or all that is left of a shuffle.
    fn by_chance(&self) -> Vec<Action> {
        let (mut game, mut rng, mut actions) = (self.game.fork(), self.generator(Stream::Chance), Vec::new());
        let shuffles = is_shuffling(game.as_ref());
        while (actions.is_empty() || shuffles && is_shuffling(game.as_ref()))
            && let Some(action) = game.random_action(&mut rng)
        {
            game.apply(action);
            actions.push(action);
        }
        actions
    }

    /// Plays what an errand has found. The first card of a shuffle stands for all of it.
    fn push_found(&mut self, action: Action) {
        if is_shuffling(self.game()) { self.push_run(&self.by_chance()) } else { self.push(action) }
    }

    fn push(&mut self, action: Action) {
        self.push_run(&[action]);
    }

    fn push_all(&mut self, actions: &[Action]) {
        runs(&Arc::clone(&self.rules), actions).for_each(|run| self.push_run(run));
    }

    /// One action, or some cards of a shuffle.
    fn push_run(&mut self, run: &[Action]) {
        let (mover, turns) = (self.seat_of(self.game.mover()), self.game.turns());
        let (mut first, mut actions) = (self.played(), Vec::new());
        if let Some(open) = self.log.pop_if(|entry| !entry.closed) {
            open.actions.iter().for_each(|_| _ = self.game.undo());
            (first, actions) = (open.first, open.actions);
        }
        actions.extend(run);
        self.log.push(self.scribe.play(self.game.as_mut(), first, actions));
        if self.game.turns() != turns {
            self.clocks.end_turn(mover);
        }
        self.looked = false;
        self.changed();
    }

    fn concede(&mut self, concession: Concession) {
        self.concession = Some(concession);
        self.undone.clear();
        self.changed();
    }

    /// Forgets all that was about the position before.
    fn changed(&mut self) {
        self.revision += 1;
        self.pending = None;
        self.touched = None;
        self.legal.clear();
        if let (Wait::Person(player), Next::Choose(_)) = (self.wait(), self.game.next()) {
            let cards = &self.rules.cards;
            self.game.actions(&mut self.legal);
            self.legal.sort_unstable();
            if !cards.is_empty() {
                // Which copy of a card a player holds is more than they know.
                self.legal.sort_by_key(|&action| match action {
                    Action::Move(made) => Action::Move(Move { to: cards.first_copy(made.to), ..made }),
                    _ => action,
                });
            }
            let piles = if cards.is_empty() { Vec::new() } else { self.game.view(player).piles };
            self.in_sight = piles.into_iter().flatten().flatten().map(|card| cards.first_copy(card)).collect();
        }
        self.forced = self.only_way();
        self.put_back();
    }

    /// The first step of the only way to go on. The order in which dice are played makes no other way.
    fn only_way(&mut self) -> Option<Action> {
        match self.legal[..] {
            [only] => Some(only),
            [_, _] if !self.secret && !self.game.dice().is_empty() => {
                let ways = houserules_notation::list_moves(self.game.as_mut());
                let [(_, actions)] = &ways[..] else { return None };
                actions.first().copied()
            }
            _ => None,
        }
    }

    /// Each throw depends only on the seed and on how many came before it. So taking a move back, or closing the game
    /// and opening it again, brings no better dice.
    fn generator(&self, stream: Stream) -> Rng {
        let index = match stream {
            Stream::Chance => self.log.iter().filter(|entry| entry.by_chance && entry.closed).count(),
            Stream::Choices | Stream::Advice | Stream::Rematch => self.played(),
        };
        Rng::for_game(self.terms.seed, (stream as u64) << 32 | index as u64)
    }

    fn post(&mut self, to: Option<Party>, event: Event) {
        self.tell_moves();
        self.outbox.push(Notice { to, text: event.to_string(), event });
    }

    fn tell_moves(&mut self) {
        let closed = self.log.len() - usize::from(self.log.last().is_some_and(|entry| !entry.closed));
        let hearers: Vec<(Option<Party>, Eyes)> = if self.secret && self.people().next().is_some() {
            let viewers = self.people().map(Some).chain([None]);
            viewers.map(|viewer| (Some(self.party_of(viewer)), self.eyes_of(viewer))).collect()
        } else {
            vec![(None, Eyes::All)]
        };
        for entry in &self.log[self.told.min(closed)..closed] {
            for &(to, eyes) in hearers.iter().filter(|(_, eyes)| entry.is_news(*eyes)) {
                let event = Event::Played(self.with_lessons(entry, eyes));
                self.taught.extend(entry.to(eyes).teaches.iter().map(|&rule| (eyes, rule)));
                self.outbox.push(Notice { to, text: event.to_string(), event });
            }
        }
        self.told = closed;
    }

    fn with_lessons(&self, entry: &Entry, eyes: Eyes) -> crate::Told {
        let telling = entry.to(eyes);
        let new = telling.teaches.iter().filter(|&&rule| !self.taught.contains(&(eyes, rule)));
        let lessons = new.map(|&rule| Quote::of(&self.rules, rule).sentence).collect();
        crate::Told { lessons, ..telling.told.clone() }
    }

    fn notices(&mut self) -> Vec<Notice> {
        self.tell_moves();
        let ending = self.ending();
        if !std::mem::replace(&mut self.told_ending, ending.is_some())
            && let Some(ending) = ending
        {
            self.post(None, Event::Ended(ending));
        }
        std::mem::take(&mut self.outbox)
    }
}

/// Each action alone, but the cards of a shuffle together.
fn runs<'a>(rules: &'a Rules, actions: &'a [Action]) -> impl Iterator<Item = &'a [Action]> {
    let shuffles = |action: &Action| action.is_shuffle(rules);
    actions.chunk_by(move |one, next| shuffles(one) && shuffles(next))
}

fn keeps_to(touched: Option<PlaceId>, action: &Action) -> bool {
    touched.is_none_or(|place| matches!(action, Action::Move(Move { from, .. }) if *from == place))
}

#[derive(Clone, Copy)]
enum Stream {
    Chance,
    Choices,
    Advice,
    Rematch,
}
