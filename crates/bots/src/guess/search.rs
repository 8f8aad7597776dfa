//! Weighing a seat's actions over many worlds at once, so that the choice cannot depend on which one is real.
//!
//! Every action is tried in the same worlds with the same luck, and the worse half is dropped again and again.

use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::PlayerId;

use super::effort::Effort;
use super::history::by_face;
use crate::budget::Budget;
use crate::hashed::{Hashed, mix};
use crate::judge::{Judge, Prospects};
use crate::level::{error, misjudged};
use crate::search::estimate;

/// In a world a rival knows the seat's secrets, and in truth does not. So they find their best reply only so often.
const SHREWDNESS: f64 = 0.75;
const MOST_REPLIES: usize = 96;
/// Of these, so many that look best are followed further.
const FOLLOWED: usize = 3;
/// So many actions are left for the deepest look.
const FINALISTS: usize = 4;
const LONGEST_PLAYOUT: usize = 400;
const MOST_THROWS: usize = 128;
/// More games than this for one action tell nothing new.
const MOST_GAMES: usize = 20_000;
const EXPLORATION: f64 = 0.5;
/// A line is followed up in the tree once it has had so many games.
const RIPE: u32 = 12;

/// A world as the search needs it.
pub(super) struct Sample {
    game: Box<dyn Game>,
    /// Each action as the seat knows it and as it is here, in rising order.
    legal: Vec<(Action, Action)>,
}

impl Sample {
    pub fn new(mut game: Box<dyn Game>, effort: &mut Effort) -> Self {
        // What lies beyond the present game of a match would only hide how that one ends.
        game.set_single_game(true);
        let mut legal: Vec<_> =
            effort.actions(game.as_mut()).into_iter().map(|it| (by_face(game.rules(), it), it)).collect();
        legal.sort_unstable();
        Self { game, legal }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// The judge is asked after so many more decisions.
    Plies(u32),
    /// The game is played out.
    End,
}

/// What an action is thought to give.
#[derive(Clone)]
struct Entry {
    action: Action,
    /// At the last depth in which all worlds had a say.
    first_look: Vec<f64>,
    /// How much better than that it did in all rounds of the present race.
    gain: f64,
    /// By how much it is misjudged.
    error: f64,
}

impl Entry {
    fn value(&self, rounds: usize) -> f64 {
        let first_look = self.first_look.iter().sum::<f64>() / self.first_look.len().max(1) as f64;
        misjudged(first_look + self.gain / rounds.max(1) as f64, self.error)
    }
}

pub(super) struct Search<'a> {
    pub samples: Vec<Sample>,
    pub judge: &'a mut Judge,
    pub me: PlayerId,
    pub effort: Effort<'a>,
    pub seed: u64,
    /// The most by which it misjudges an action in games played out, where more work soon stops telling levels apart.
    pub slip: usize,
    /// How each line of actions has done in the games played out, whatever the world.
    pub tree: Hashed<Tally>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    games: u32,
    /// How often it could have been chosen.
    chances: u32,
    points: f64,
}

impl Search<'_> {
    /// Gives the best action, and the depth that decided. Of actions that seem alike it takes the first.
    pub fn best(&mut self, actions: &[Action]) -> (Action, Depth) {
        let fresh = |(slip, mut rng): (usize, Rng)| {
            let entry = |&action| Entry { action, first_look: Vec::new(), gain: 0.0, error: error(slip, &mut rng) };
            actions.iter().map(entry).collect()
        };
        // A judge knows what pieces and scores are worth, but not what a hand is.
        if self.judge.is_guided() && self.samples[0].game.rules().cards.is_empty() {
            let mut entries: Vec<Entry> = fresh((0, Rng::new(self.seed)));
            if self.look_ahead(&mut entries) {
                return (entries[0].action, Depth::Plies(1));
            }
        }
        let mut entries: Vec<Entry> = fresh((self.slip, Rng::new(self.seed)));
        self.race(&mut entries, Depth::End, 1, 0);
        (entries[0].action, Depth::End)
    }

    /// False if the judge sees no difference between the actions.
    fn look_ahead(&mut self, entries: &mut Vec<Entry>) -> bool {
        let (work, worlds) = (self.effort.left, self.samples.len());
        let mut rounds = 0;
        while rounds < worlds && (rounds == 0 || self.effort.left > work / 2) {
            let Some(values) = self.round(entries, Depth::Plies(0), rounds) else { break };
            entries.iter_mut().zip(values).for_each(|(entry, value)| entry.first_look.push(value));
            rounds += 1;
        }
        self.samples.truncate(rounds.max(1));
        let mut is_telling = sort(entries, 0);
        if is_guesswork(entries) {
            // A few worlds would then mislead, so only those go on that can be followed in all of them.
            let affordable = (self.effort.left / (work - self.effort.left).max(1)) as usize;
            let least = entries[affordable.clamp(1, entries.len()) - 1].value(0);
            let is_tie = entries.iter().filter(|entry| entry.value(0) >= least).count() == entries.len();
            entries.truncate(if is_tie { entries.len() } else { affordable.max(1) });
        }
        is_telling |= self.race(entries, Depth::Plies(1), FINALISTS, 0);
        if is_telling && self.effort.left > work / 2 {
            entries.truncate(FINALISTS);
            self.race(entries, Depth::Plies(3), FINALISTS, self.samples.len().min(8));
        }
        is_telling
    }

    /// Sorts the entries, unless there was work for fewer than `least_rounds`. Gives whether they differ.
    fn race(&mut self, entries: &mut Vec<Entry>, depth: Depth, keeps: usize, least_rounds: usize) -> bool {
        let most_rounds = if depth == Depth::End { MOST_GAMES } else { self.samples.len() };
        let (mut rounds, mut is_telling) = (0, false);
        entries.iter_mut().for_each(|entry| entry.gain = 0.0);
        while entries.len() > 1 {
            let halvings = u64::from((entries.len().div_ceil(keeps).max(2) - 1).ilog2() + 1);
            let (kept_back, before) = (self.effort.left - self.effort.left / halvings, rounds);
            while rounds < most_rounds && (rounds == before || self.effort.left > kept_back) {
                let Some(values) = self.round(entries, depth, rounds) else { break };
                for (entry, value) in entries.iter_mut().zip(values) {
                    entry.gain += value - entry.first_look.get(rounds).unwrap_or(&0.0);
                }
                rounds += 1;
            }
            if rounds == before || rounds < least_rounds {
                break;
            }
            is_telling |= sort(entries, rounds);
            entries.truncate(entries.len().div_ceil(2).max(keeps));
        }
        is_telling
    }

    /// `None` if the work runs out before all have been tried.
    fn round(&mut self, entries: &[Entry], depth: Depth, round: usize) -> Option<Vec<f64>> {
        let value = |entry: &Entry| {
            // The very first look is finished, unless the actions are very many.
            let is_owed = round == 0 && entries.len() <= 32 && matches!(depth, Depth::Plies(0) | Depth::End);
            (is_owed || !self.effort.is_spent()).then(|| self.value(entry.action, depth, round))
        };
        entries.iter().map(value).collect()
    }

    /// The points that an action promises in one round's world.
    pub fn value(&mut self, action: Action, depth: Depth, round: usize) -> f64 {
        let index = round % self.samples.len();
        let (sample, mut rng) = (&mut self.samples[index], Rng::for_game(self.seed, round as u64));
        // Only a world that could not be made to fit lacks an action.
        let Ok(at) = sample.legal.binary_search_by_key(&action, |it| it.0) else { return 0.0 };
        let (action, me, judge, tree) = (sample.legal[at].1, self.me, &mut *self.judge, &mut self.tree);
        let prospects = self.effort.on(sample.game.as_mut(), |budget| match depth {
            Depth::Plies(plies) => foresee(budget, judge, action, plies, me, &mut rng),
            Depth::End => play_out(budget, judge, tree, action, me, &mut rng),
        });
        prospects[me.index()]
    }
}

/// Puts the best first, and gives whether they differ.
fn sort(entries: &mut [Entry], rounds: usize) -> bool {
    // Sums that are the same but for rounding should keep their order.
    let key = |entry: &Entry| (entry.value(rounds) * -1e9).round() as i64;
    entries.sort_by_cached_key(key);
    entries.first().map(key) != entries.last().map(key)
}

/// Whether much of what the best action could gain depends on guessing the world.
fn is_guesswork(entries: &[Entry]) -> bool {
    let (mut regret, mut stake) = (0.0, 0.0);
    for (world, chosen) in entries[0].first_look.iter().enumerate() {
        let values = entries.iter().map(|entry| entry.first_look[world]);
        let best = values.clone().fold(0.0, f64::max);
        (regret, stake) = (regret + best - chosen, stake + best - values.sum::<f64>() / entries.len() as f64);
    }
    regret > 0.3 * stake
}

fn foresee(
    budget: &mut Budget,
    judge: &mut Judge,
    action: Action,
    plies: u32,
    me: PlayerId,
    rng: &mut Rng,
) -> Prospects {
    budget.apply(action);
    let (mut made, mut replies) = (1, Vec::new());
    while plies > 0
        && made < MOST_THROWS
        && matches!(budget.game.next(), Next::Throw(..) | Next::Draw(_))
        && let Some(outcome) = budget.random_action(rng)
    {
        budget.apply(outcome);
        made += 1;
    }
    let mut prospects = None;
    if let (Next::Choose(player), 1..) = (budget.game.next(), plies) {
        budget.list(&mut replies);
        replies.sort_unstable();
        if replies.len() > MOST_REPLIES {
            rng.shuffle(&mut replies);
            replies.truncate(MOST_REPLIES);
        }
        let mut judged: Vec<_> =
            replies.iter().map(|&reply| (foresee(budget, judge, reply, 0, me, rng), reply)).collect();
        let by_promise = |one: &(Prospects, Action), other: &(Prospects, Action)| {
            other.0[player.index()].total_cmp(&one.0[player.index()])
        };
        let mean = |seat: usize| judged.iter().map(|it| it.0[seat]).sum::<f64>() / judged.len() as f64;
        let careless: Prospects = std::array::from_fn(mean);
        if plies > 1 {
            judged.sort_by(by_promise);
            judged.truncate(FOLLOWED);
            judged.iter_mut().for_each(|it| it.0 = foresee(budget, judge, it.1, plies - 1, me, rng));
        }
        let shrewdness = if player == me { 1.0 } else { SHREWDNESS };
        let mixed =
            |best: Prospects| std::array::from_fn(|seat| shrewdness * best[seat] + (1.0 - shrewdness) * careless[seat]);
        prospects = judged.into_iter().min_by(by_promise).map(|best| mixed(best.0));
    }
    let prospects = prospects.unwrap_or_else(|| estimate(budget, judge));
    budget.undo(made);
    prospects
}

/// One game of information-set Monte Carlo tree search: down the tree while it knows the line, and then at random.
fn play_out(
    budget: &mut Budget,
    judge: &mut Judge,
    tree: &mut Hashed<Tally>,
    first: Action,
    me: PlayerId,
    rng: &mut Rng,
) -> Prospects {
    let (mut path, mut actions) = (vec![(line(budget.game, 0, first), me)], Vec::new());
    let (mut made, mut is_in_tree) = (1, true);
    budget.apply(first);
    while made < LONGEST_PLAYOUT {
        let here = path[path.len() - 1].0;
        is_in_tree = is_in_tree && tree.get(&here).is_some_and(|tally| tally.games >= RIPE);
        let action = match budget.game.next() {
            Next::Choose(player) if is_in_tree => {
                budget.list(&mut actions);
                budget.spend(60 * actions.len() as u64);
                actions.sort_unstable();
                let mut chosen = most_promising(budget.game, tree, here, &actions);
                if player != me && rng.below(100) as f64 >= 100.0 * SHREWDNESS {
                    chosen = actions.get(rng.below(actions.len())).copied();
                }
                path.extend(chosen.map(|action| (line(budget.game, here, action), player)));
                chosen
            }
            _ => budget.random_action(rng),
        };
        let Some(action) = action else { break };
        budget.apply(action);
        made += 1;
    }
    let prospects = estimate(budget, judge);
    budget.undo(made);
    for (line, player) in path {
        let tally = tree.entry(line).or_default();
        (tally.games, tally.points) = (tally.games + 1, tally.points + prospects[player.index()]);
    }
    prospects
}

/// The key of a line after one more action.
fn line(game: &dyn Game, before: u64, action: Action) -> u64 {
    let parts = match by_face(game.rules(), action) {
        Action::Move(made) => {
            let places = u64::from(made.from.0) << 32 | u64::from(made.to.0) << 16 | u64::from(made.rule.0) << 8;
            [
                places | u64::from(made.becomes.0),
                u64::from(made.choices[0] as u16) << 16 | u64::from(made.choices[1] as u16),
            ]
        }
        Action::Keep(dice) => [1 << 60, dice.faces().iter().fold(0, |all, &face| mix(all, face.into()))],
        other => [2 << 60, u64::from(other == Action::Roll)],
    };
    parts.into_iter().fold(before, mix)
}

fn most_promising(game: &dyn Game, tree: &mut Hashed<Tally>, here: u64, actions: &[Action]) -> Option<Action> {
    let promise = |&action: &Action| {
        let key = line(game, here, action);
        let tally = tree.entry(key).or_default();
        tally.chances += 1;
        // A whole logarithm, because `ln` differs between platforms.
        let (games, doubt) = (f64::from(tally.games), f64::from((tally.chances + 1).ilog2()));
        let promise = (tally.points + 0.5) / (games + 1.0) + EXPLORATION * (doubt / (games + 0.5)).sqrt();
        (promise, key, action)
    };
    actions.iter().map(promise).max_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))).map(|it| it.2)
}
