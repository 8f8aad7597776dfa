//! What the computer does at the table: throwing, playing a seat, and giving hints.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use houserules_bots::{Critic, DEFAULT_LEVEL, Outlook, Player, Sight, Sights, bot, random_player};
use houserules_engine::{Action, Next};
use houserules_rules::Rules;

use super::past::Slip;
use super::{Answer, Stream, Table};
use crate::{Notice, Party, Refusal, Reply, Seat, Wait};

const LONGEST_HINT: usize = 32;
/// To tell how good a hint is, in about nanoseconds.
const OUTLOOK_WORK: u64 = 40_000_000;
/// Long enough to take in a position.
const PACE: Duration = Duration::from_millis(400);

/// Thinking that needs nothing more from the table, so that it may run anywhere.
pub struct Errand {
    pub purpose: Purpose,
    /// How long people who watch should be shown the position before the finding is delivered.
    pub pause: Duration,
    work: Work,
}

type Work = Box<dyn FnOnce(&dyn Fn() -> Duration) -> Found + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The next action of a computer.
    Move,
    /// That of chance, or a step that is forced. It takes no thought.
    Formality,
    Hint,
    Review,
}

/// What an errand has come to, for [`Table::deliver`].
pub struct Finding(Found);

pub(super) enum Found {
    /// With none, listing the actions has shown the rules to be broken.
    Action {
        revision: u64,
        action: Option<Action>,
    },
    Hint {
        revision: u64,
        party: Party,
        line: Vec<Action>,
        outlook: Option<Outlook>,
    },
    Review {
        lineage: u64,
        party: Party,
        slips: Vec<Slip>,
    },
}

impl Errand {
    pub(super) fn new(purpose: Purpose, work: impl FnOnce(&dyn Fn() -> Duration) -> Found + Send + 'static) -> Self {
        Self { purpose, pause: Duration::ZERO, work: Box::new(work) }
    }

    /// `clock` tells the time from any moment. It is read only by a computer that plays on a clock.
    pub fn run(self, clock: &dyn Fn() -> Duration) -> Finding {
        Finding((self.work)(clock))
    }
}

type Shared = Arc<Mutex<Box<dyn Player>>>;

pub(super) struct Computers {
    /// For each seat, the computer in it.
    seated: Vec<Option<Shared>>,
    /// For each seat, who gives hints in a game with secrets. It keeps its guesses from one hint to the next.
    advisers: Vec<Shared>,
    sights: Sights,
}

impl Computers {
    pub fn new(rules: &Arc<Rules>, seats: &[Seat]) -> Self {
        let seat = |seat: &Seat| match *seat {
            Seat::Human => None,
            Seat::Random => Some(random_player()),
            Seat::Bot(level) => Some(bot(rules, level)),
        };
        let shared = |player| Arc::new(Mutex::new(player));
        Self {
            seated: seats.iter().map(|it| seat(it).map(shared)).collect(),
            advisers: seats.iter().map(|_| shared(bot(rules, DEFAULT_LEVEL))).collect(),
            sights: Sights::default(),
        }
    }
}

fn with<T>(player: &Shared, act: impl FnOnce(&mut dyn Player) -> T) -> T {
    act(player.lock().unwrap_or_else(PoisonError::into_inner).as_mut())
}

impl Table {
    /// The next thing that has to be thought out. Each is handed out once.
    pub fn errand(&mut self) -> Option<Errand> {
        if let Some(wanted) = self.errands.pop_front() {
            return Some(wanted);
        }
        if self.sent_for == Some(self.revision) || self.is_adjourned() {
            return None;
        }
        let (revision, step) = (self.revision, self.unasked_step());
        let (player, errand) = match self.wait() {
            Wait::Computer(player) => (player, self.next_action()),
            Wait::Person(player) if step.is_some() => {
                (player, Errand::new(Purpose::Formality, move |_| Found::Action { revision, action: step }))
            }
            _ => return None,
        };
        self.sent_for = Some(revision);
        let sets_out = self.game.in_opening() && matches!(self.game.next(), Next::Draw(_));
        let is_hurried = self.clocks.allowance(self.seat_of(player)).is_some_and(|allowance| allowance < 2 * PACE);
        Some(Errand {
            pause: if sets_out || is_hurried || self.chose_to_throw() { Duration::ZERO } else { PACE },
            ..errand
        })
    }

    /// Acts on a finding, unless the game has moved on meanwhile.
    pub fn deliver(&mut self, Finding(found): Finding, now: Duration) -> Vec<Notice> {
        self.pass_time(now);
        match found {
            Found::Action { revision, action } if revision == self.revision => {
                let mut rng = self.generator(Stream::Choices);
                // A question to the people outlasts a move that none of them made.
                let pending = self.pending.take();
                match action.or_else(|| self.game.random_action(&mut rng)) {
                    Some(action) => self.push_found(action),
                    None => self.changed(),
                }
                self.pending = pending.filter(|_| self.wait() != Wait::Nobody);
            }
            Found::Hint { revision, party, line, outlook } if revision == self.revision => {
                self.pointing.suggested = line.first().and_then(Action::as_move);
                self.reply(party, Reply::Hint { text: self.spell(&line), outlook });
            }
            Found::Review { lineage, party, slips } if lineage == self.lineage => self.mark(party, slips),
            _ => {}
        }
        self.notices()
    }

    /// The step that the table makes for a person who has no other way to go on with the turn.
    pub(super) fn unasked_step(&self) -> Option<Action> {
        // Its speed would tell the other people that there was no choice.
        let is_telling = self.secret && self.people().nth(1).is_some();
        self.forced.filter(|_| self.terms.plays_forced && self.game.turn_begun() && !is_telling)
    }

    fn decider_sight(&mut self) -> Option<Sight> {
        let remembered = self.log.iter().filter(|_| self.secret);
        let played: Vec<Action> = remembered.flat_map(|entry| &entry.actions).copied().collect();
        self.computers.sights.of(self.game.as_mut(), &played)
    }

    /// A computer is given its seat's sight, and never the game.
    fn next_action(&mut self) -> Errand {
        let revision = self.revision;
        let seated = match self.game.next() {
            Next::Choose(player) => {
                self.computers.seated[self.seat_of(player)].clone().map(|computer| (player, computer))
            }
            _ => None,
        };
        let Some(((player, computer), mut sight)) = seated.and_then(|seated| Some((seated, self.decider_sight()?)))
        else {
            let mut rng = self.generator(Stream::Chance);
            let action = self.game.fork().random_action(&mut rng);
            return Errand::new(Purpose::Formality, move |_| Found::Action { revision, action });
        };
        let (mut rng, allowance) = (self.generator(Stream::Choices), self.clocks.allowance(self.seat_of(player)));
        Errand::new(Purpose::Move, move |clock| {
            let deadline = allowance.map(|allowance| clock() + allowance);
            let is_time_up = || deadline.is_some_and(|deadline| clock() >= deadline);
            Found::Action { revision, action: with(&computer, |it| it.decide(&mut sight, &mut rng, &is_time_up)) }
        })
    }

    pub(super) fn may_hint(&self, party: Party) -> bool {
        self.turn_of(party).is_some() && !self.legal.is_empty()
    }

    /// Finds what a bot would do for the person who is to move, from no more than that person can see.
    pub(super) fn want_hint(&mut self, party: Party) -> Answer {
        if !self.may_hint(party) {
            return Err(Refusal::NothingToChoose(self.status(party)));
        }
        self.check_untouched()?;
        self.come_back(party);
        let (revision, mut rng) = (self.revision, self.generator(Stream::Advice));
        let errand = if self.secret {
            let (Next::Choose(player), Some(mut sight)) = (self.game.next(), self.decider_sight()) else {
                return Err(Refusal::NothingToChoose(self.status(party)));
            };
            let adviser = self.computers.advisers[self.seat_of(player)].clone();
            Errand::new(Purpose::Hint, move |_| {
                let line = with(&adviser, |it| it.decide(&mut sight, &mut rng, &|| false)).into_iter().collect();
                Found::Hint { revision, party, line, outlook: None }
            })
        } else {
            let mut game = self.game.fork();
            Errand::new(Purpose::Hint, move |_| {
                let (mut adviser, asked, turns) = (bot(game.rules(), DEFAULT_LEVEL), game.next(), game.turns());
                let mut line = Vec::new();
                while game.next() == asked
                    && (game.turns() == turns && game.turn_begun() || line.is_empty())
                    && line.len() < LONGEST_HINT
                    && let Some(action) = adviser.choose(game.as_mut(), &mut rng)
                {
                    game.apply(action);
                    line.push(action);
                }
                let last = line.last().filter(|_| game.undo());
                let outlook =
                    last.and_then(|&last| Critic::new(game.rules())?.outlook(game.as_mut(), last, OUTLOOK_WORK));
                Found::Hint { revision, party, line, outlook }
            })
        };
        self.errands.push_back(errand);
        Ok(())
    }
}
