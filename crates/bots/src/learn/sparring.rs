//! Quick games between judges, to learn from and to tell which is the better.

use houserules_engine::{Action, Game, Next, Position, Rng};
use houserules_rules::PlayerId;

use super::fit::Sample;
use crate::budget::{Budget, Prices};
use crate::judge::{Judge, Prospects, Term};
use crate::level::LADDER;
use crate::search::{AlphaBeta, Memory, Patience, rank_by_expectation, rank_by_playouts, result_of};

/// For a decision, without chance and with it.
const NODES: u64 = 300;
const NODES_WITH_CHANCE: u64 = 1500;
const TABLE_BYTES: u64 = 1 << 18;
/// A longer game is judged as it stands.
const MOST_ACTIONS: usize = 3000;
const MOST_TURNS: u32 = 300;
/// Without chance, a game opens with up to so many random decisions, and one in so many later ones is random.
const RANDOM_OPENING: usize = 10;
const STRAY: usize = 50;
/// How much a position's worth is taken from what came later, and not from what the search saw at the time.
const HINDSIGHT: f64 = 0.75;
/// With dice it falls to this by the end of training, when the judge knows more than the luck that followed tells.
const LAST_HINDSIGHT: f64 = 0.2;
/// A game that the search has found this one-sided so many times in a row is seldom played to its end.
const HOPELESS: f64 = 0.015;
const PATIENCE: usize = 6;

pub(super) struct Ring<'a> {
    pub game: &'a mut dyn Game,
    pub is_time_up: &'a dyn Fn() -> bool,
    /// All that has been done so far, and how many choices were among it.
    pub work: u64,
    pub choices: u64,
    prices: Prices,
}

/// One moment of a game to learn from.
struct Moment {
    /// `None` in the middle of an exchange, which the judge is never asked about.
    sample: Option<Sample>,
    seen: Prospects,
    /// Whether a random decision followed, so that the rest of the game says nothing about it.
    strays: bool,
}

impl<'a> Ring<'a> {
    pub fn new(game: &'a mut dyn Game, is_time_up: &'a dyn Fn() -> bool) -> Self {
        Self { prices: Prices::of(game.rules()), game, is_time_up, work: 0, choices: 0 }
    }

    /// Plays a game against itself, and gives what there is to learn, with one of its positions. `done` is the share
    /// of the training that is over.
    pub fn practise(&mut self, judge: &mut Judge, done: f64, rng: &mut Rng) -> (Vec<Sample>, Option<Position>) {
        let (is_duel, mut memory) = (judge.traits.is_duel, Memory::new(TABLE_BYTES));
        let (mut moments, mut terms, mut kept, mut hopeless) = (Vec::<Moment>::new(), Vec::new(), None, 0);
        let (opening, may_resign) = (self.random_opening(rng), rng.below(5) > 0);
        self.game.restart();
        for made in 0..MOST_ACTIONS {
            let is_at_rest = !self.game.turn_begun() && !self.game.in_opening();
            if self.is_over() || may_resign && hopeless >= PATIENCE {
                break;
            }
            if is_at_rest && rng.below(made + 1) < 2 {
                kept = Some(self.game.position());
            }
            if is_at_rest && !is_duel {
                let sample = Some(self.sample(judge, &mut terms));
                moments.push(Moment { sample, seen: judge.prospects(self.game), strays: false });
            }
            let mut actions = self.shuffled(rng);
            let action = match self.game.next() {
                Next::Choose(me) if actions.len() > 1 && made >= opening => {
                    let (strays, stray) = (is_duel && rng.below(STRAY) == 0, actions[0]);
                    let (action, chance) = self.decide(judge, &mut memory, actions, false, rng);
                    if let Some(chance) = chance.filter(|_| is_duel) {
                        let is_sharp =
                            action.as_move().is_some_and(|it| it.victim().is_some() || it.becomes().is_some());
                        let is_quiet = !is_sharp && chance != chance.round() && self.game.check(me).is_none();
                        let seen =
                            std::array::from_fn(|player| if player == me.index() { chance } else { 1.0 - chance });
                        moments.push(Moment { sample: is_quiet.then(|| self.sample(judge, &mut terms)), seen, strays });
                        hopeless = if chance.min(1.0 - chance) < HOPELESS { hopeless + 1 } else { 0 };
                    }
                    Some(if strays { stray } else { action })
                }
                Next::Choose(_) => actions.pop(),
                _ => self.game.random_action(rng),
            };
            let Some(action) = action else { break };
            self.game.apply(action);
        }
        let last = self.result().or(moments.last().map(|moment| moment.seen)).unwrap_or_default();
        let hindsight = if is_duel { HINDSIGHT } else { HINDSIGHT + (LAST_HINDSIGHT - HINDSIGHT) * done.min(1.0) };
        (with_hindsight(moments, last, hindsight, is_duel), kept)
    }

    /// Plays a game with one judge in a seat and another in the rest, and gives the first one's share of the win. Games
    /// with the same seed have the same opening and the same dice. `None` if the time runs out.
    pub fn contest(&mut self, judges: &mut [Judge; 2], seat: PlayerId, seed: u64) -> Option<f64> {
        let (mut rng, mut dice) = (Rng::new(seed), Rng::new(!seed));
        let (opening, mut memories) =
            (self.random_opening(&mut rng) / 2 * 2, [(); 2].map(|()| Memory::new(TABLE_BYTES)));
        // Playouts need more than a moment to show what they are worth.
        let is_slow = judges.iter().any(|judge| !judge.is_guided());
        self.game.restart();
        for made in 0..MOST_ACTIONS {
            if self.is_over() {
                break;
            }
            let mut actions = self.shuffled(&mut rng);
            let action = match self.game.next() {
                Next::Choose(side) if actions.len() > 1 && made >= opening => {
                    let which = usize::from(side != seat);
                    Some(self.decide(&mut judges[which], &mut memories[which], actions, is_slow, &mut rng).0)
                }
                Next::Choose(_) => actions.pop(),
                _ => self.game.random_action(&mut dice),
            };
            let Some(action) = action else { break };
            self.game.apply(action);
        }
        let even = 1.0 / self.game.rules().players.len().max(2) as f64;
        (!(self.is_time_up)()).then(|| self.result().map_or(even, |shares| shares[seat.index()]))
    }

    fn is_over(&self) -> bool {
        matches!(self.game.next(), Next::Over(_) | Next::Broken)
            || self.game.turns() >= MOST_TURNS
            || (self.is_time_up)()
    }

    fn random_opening(&self, rng: &mut Rng) -> usize {
        if self.game.rules().has_chance_in_play() { 0 } else { 2 + rng.below(RANDOM_OPENING - 1) }
    }

    /// The decisions on offer, in an order that does not depend on the engine.
    fn shuffled(&mut self, rng: &mut Rng) -> Vec<Action> {
        let mut actions = Vec::new();
        if matches!(self.game.next(), Next::Choose(_)) {
            self.game.actions(&mut actions);
        }
        actions.sort_unstable();
        rng.shuffle(&mut actions);
        self.work += 1000;
        self.choices += u64::from(actions.len() > 1);
        actions
    }

    /// The action, and without chance what the search makes of the player's chance.
    fn decide(
        &mut self,
        judge: &mut Judge,
        memory: &mut Memory,
        mut actions: Vec<Action>,
        is_slow: bool,
        rng: &mut Rng,
    ) -> (Action, Option<f64>) {
        let (traits, mut chance) = (judge.traits, None);
        let nodes = if traits.is_duel { NODES } else { NODES_WITH_CHANCE } + 2 * actions.len() as u64;
        let budget = Budget::new(self.game, self.prices, LADDER[1].work).until(self.is_time_up);
        let mut budget = if is_slow { budget } else { budget.at_most(nodes) };
        if !judge.is_guided() {
            rank_by_playouts(&mut budget, &mut actions, traits, false, rng);
        } else if traits.is_duel {
            let mut search = AlphaBeta::new(&mut budget, judge, memory);
            actions = search.deepen(actions, u32::MAX, &mut |_, found| chance = Some(found.score.chance()));
        } else if let Next::Choose(me) = budget.game.next()
            && actions.len() == 2
            && actions.contains(&Action::Stop)
            && result_of(&mut budget, me, Action::Stop) == Some(0.0)
        {
            actions.retain(|&action| action != Action::Stop);
        } else {
            rank_by_expectation(&mut budget, judge, &mut actions, Patience::LEAST);
        }
        self.work += budget.spent().min(2 * LADDER[1].work);
        (actions[0], chance)
    }

    fn sample(&self, judge: &mut Judge, terms: &mut Vec<Term>) -> Sample {
        let stage = judge.list(self.game, terms);
        Sample { terms: merged(terms, judge), stage, mover: self.game.mover().0, target: Prospects::default() }
    }

    /// Each player's share of the win, once the game is over. Alone, a player shares with nobody, who is the second.
    fn result(&self) -> Option<Prospects> {
        let (Next::Over(outcome), players) = (self.game.next(), self.game.rules().players.len()) else { return None };
        let winners = match outcome.winners {
            0 if players == 1 => 2,
            0 => u8::MAX >> (8 - players),
            winners => winners,
        };
        Some(std::array::from_fn(|player| f64::from(winners >> player & 1) / f64::from(winners.count_ones())))
    }
}

/// Adds up the terms of one feature. Between two players, only the difference tells, unless a network sees both.
fn merged(terms: &mut [Term], judge: &Judge) -> Box<[Term]> {
    for term in terms.iter_mut().filter(|term| term.owner == 1 && judge.traits.is_duel) {
        (term.owner, term.value) = (0, -term.value);
    }
    terms.sort_unstable_by_key(|term| (term.feature, term.owner));
    let alike = terms.chunk_by(|one, other| (one.feature, one.owner) == (other.feature, other.owner));
    let sum = |run: &[Term]| run.iter().map(|term| i32::from(term.value)).sum::<i32>().clamp(-30_000, 30_000) as i16;
    alike.map(|run| Term { value: sum(run), ..run[0] }).filter(|term| term.value != 0).collect()
}

/// Gives each position the worth of what followed, the more so the sooner it did: TD(λ).
fn with_hindsight(moments: Vec<Moment>, mut later: Prospects, hindsight: f64, is_searched: bool) -> Vec<Sample> {
    let mut samples = Vec::new();
    for Moment { sample, seen, strays } in moments.into_iter().rev() {
        let hindsight = if strays { 0.0 } else { hindsight };
        let blend = std::array::from_fn(|player| hindsight * later[player] + (1.0 - hindsight) * seen[player]);
        // What the judge says with no search is nothing for it to learn.
        samples.extend(sample.map(|sample| Sample { target: if is_searched { blend } else { later }, ..sample }));
        later = blend;
    }
    samples
}
