//! Tree search with chance nodes, for any number of players: chance is averaged by its exact odds, and each player
//! picks what is best for themselves.

use houserules_engine::{Action, Next, Rng};
use houserules_rules::PlayerId;

use super::partner::Partner;
use super::{both, points, result_of};
use crate::budget::Budget;
use crate::hashed::{Hashed, mix};
use crate::judge::{Judge, Prospects};

/// How much nearer to a draw each turn of waiting brings a result, so that a sure win is not put off.
const HASTE: f64 = 0.9995;
/// No estimate is as sure as a result.
const DOUBT: f64 = 0.002;
const LONGEST_LINE: u32 = 150;
/// How often a turn that cannot be stopped at the horizon is thrown to its end.
const SAMPLES: u32 = 4;
/// How many first moves are followed in a turn that is only skimmed. Of each later move, half as many.
const SKIMMED: usize = 4;
/// For each way to play the turn that a trained judge follows up, how much worse than the best it may look.
const CLOSE: f64 = 0.008;

#[derive(Clone, Copy)]
struct Horizon {
    /// The present turn counts as one.
    turns: u32,
    /// In each turn. After that the player stops as soon as they may.
    throws: u32,
    /// Of the moves of one decision, only so many that look best are followed.
    width: usize,
    /// A judge with a trained network ranks whole turns well enough. It follows up so many ways to play the present
    /// one, and only the best of each later one.
    finalists: usize,
}

const HORIZONS: [Horizon; 11] = {
    const fn horizon(turns: u32, throws: u32, width: usize, finalists: usize) -> Horizon {
        Horizon { turns, throws, width, finalists }
    }
    [
        horizon(1, 1, 1, 0),
        horizon(1, 2, 4, 0),
        horizon(1, 3, 32, 0),
        horizon(2, 8, 1, 2),
        horizon(2, 16, 3, 5),
        horizon(3, 16, 2, 3),
        horizon(4, 16, 2, 2),
        horizon(5, 16, 2, 2),
        horizon(6, 16, 3, 2),
        horizon(8, 16, 3, 2),
        horizon(12, 16, 3, 2),
    ]
};

/// When a search ends, if its budget does not end it.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// How many deeper and deeper searches in a row must agree on one clearly best action.
    pub agreement: usize,
    /// The most that a judge with a trained network makes.
    pub horizons: usize,
    pub has_partner: bool,
    /// Whether a judge with a trained network skims the present turn too, as it does the last one in sight.
    pub skims: bool,
}

impl Patience {
    pub const USUAL: Self = Self { agreement: 3, horizons: 4, has_partner: false, skims: false };
    /// It looks to the end of the turn.
    pub const LEAST: Self = Self { agreement: 2, horizons: 2, has_partner: false, skims: true };
}

/// Puts the best actions first, and gives the points expected of as many as were looked into.
pub(crate) fn rank_by_expectation(
    budget: &mut Budget,
    judge: &mut Judge,
    actions: &mut [Action],
    patience: Patience,
) -> Vec<f64> {
    let Next::Choose(me) = budget.game.next() else { return Vec::new() };
    let mut partner = patience.has_partner.then(|| Partner::new(budget.game, judge));
    let (is_trained, mut known) = (judge.has_network(), Hashed::default());
    let mut search = Expectation::new(budget, judge, &mut known, 0, None);
    search.thorough = search.thorough.filter(|_| !patience.skims);
    let (mut values, mut agreed, mut shallow) = (Vec::new(), 0, Vec::new());
    // Such a judge is not trained on half a turn, so it starts with whole ones.
    let horizons = if is_trained { 1..patience.horizons.clamp(2, HORIZONS.len()) } else { 0..HORIZONS.len() };
    for index in horizons {
        let horizon = HORIZONS[index];
        if !values.is_empty() && horizon.turns == 1 && !search.is_cut {
            continue;
        }
        let mut followed = actions.to_vec();
        if is_trained && horizon.turns > 1 && shallow.len() == actions.len() {
            let Some((floor, finalists)) = search.floor(me, horizon.finalists) else { break };
            let is_close = |action: &Action| shallow.iter().any(|&(value, other)| other == *action && value >= floor);
            followed.retain(|action| !is_ranked(action) || is_close(action));
            search.floor = Some((search.budget.game.turns(), floor));
            if followed.len() < 2 || finalists < 2 && actions.iter().all(is_ranked) {
                continue;
            }
        }
        (search.horizon, search.is_cut) = (index, false);
        let mut judged = match partner.as_mut().filter(|_| horizon.turns > 1) {
            Some(partner) => search.judge_together(me, &followed, partner),
            None => search.judge_each(me, &followed),
        };
        if values.is_empty() {
            // The first look at the actions is finished whatever it costs, unless they are very many.
            let owed = followed.iter().take(32).skip(judged.len());
            judged.extend(owed.map(|&action| (glance(search.budget, search.judge, action)[me.index()], action)));
        }
        let previous = actions[0];
        judged.sort_by(|one, other| other.0.total_cmp(&one.0));
        if judged.len() > 1 || judged.len() == actions.len() {
            actions.sort_by_cached_key(|action| judged.iter().take(64).position(|it| it.1 == *action).unwrap_or(64));
            values = judged.iter().take(64).map(|&(value, _)| value).collect();
        }
        if horizon.turns == 1 {
            shallow = judged;
        }
        let is_clear = values.first() > values.last() || actions.len() == 1;
        agreed = if is_clear { 1 + agreed * usize::from(actions[0] == previous) } else { 0 };
        if search.budget.is_spent() || agreed >= patience.agreement {
            break;
        }
    }
    values
}

/// The choices to throw and to stop are always followed, and the others only if they look good.
fn is_ranked(action: &Action) -> bool {
    matches!(action, Action::Move(_) | Action::Keep(_))
}

/// Each action with what a look at it promises the player. Those alike keep their order. `None` if a look gives up.
fn best_first(
    player: PlayerId,
    actions: Vec<Action>,
    mut look: impl FnMut(Action) -> Option<Prospects>,
) -> Option<Vec<(f64, Action)>> {
    let judged = actions.into_iter().map(|action| Some((look(action)?[player.index()], action)));
    let mut judged = judged.collect::<Option<Vec<_>>>()?;
    judged.sort_by(|one, other| other.0.total_cmp(&one.0));
    Some(judged)
}

/// What the position after an action promises, with no search.
pub(crate) fn glance(budget: &mut Budget, judge: &mut Judge, action: Action) -> Prospects {
    budget.apply(action);
    let prospects = estimate(budget, judge);
    budget.undo(1);
    prospects
}

pub(crate) fn estimate(budget: &mut Budget, judge: &mut Judge) -> Prospects {
    if let Next::Over(outcome) = budget.game.next() {
        let (players, mut prospects) = (budget.game.rules().player_ids(), Prospects::default());
        players.for_each(|player| prospects[player.index()] = points(budget.game, outcome, player));
        return prospects;
    }
    budget.spend(80 + judge.cost());
    judge.prospects(budget.game).map(|prospect| DOUBT + (1.0 - 2.0 * DOUBT) * prospect)
}

/// What is left of the horizon.
#[derive(Clone, Copy)]
struct Left {
    turns: u32,
    throws: u32,
    actions: u32,
    /// The moves to follow at the next decision, if the turn is skimmed.
    skimmed: usize,
}

impl Left {
    fn of(horizon: Horizon) -> Self {
        Self { turns: horizon.turns, throws: horizon.throws, actions: LONGEST_LINE, skimmed: SKIMMED }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Known {
    prospects: Prospects,
    /// The throws that were allowed and the horizon, if the lack of throws or of width cut the search short.
    cut_at: Option<(u32, usize)>,
}

struct Expectation<'a, 'g> {
    budget: &'a mut Budget<'g>,
    judge: &'a mut Judge,
    /// An index into the horizons.
    horizon: usize,
    /// By position and turns left.
    known: &'a mut Hashed<Known>,
    /// The present turn, and the least that a way to play it must promise to be followed up.
    floor: Option<(u32, f64)>,
    /// The turn in which every way to play is looked at.
    thorough: Option<u32>,
    /// Whether more throws or more width could change what was found.
    is_cut: bool,
}

impl<'a, 'g> Expectation<'a, 'g> {
    fn new(
        budget: &'a mut Budget<'g>,
        judge: &'a mut Judge,
        known: &'a mut Hashed<Known>,
        horizon: usize,
        floor: Option<(u32, f64)>,
    ) -> Self {
        Self { thorough: Some(budget.game.turns()), budget, judge, horizon, known, floor, is_cut: false }
    }

    /// As many of the actions as the budget allows, from the first on.
    fn judge_each(&mut self, me: PlayerId, actions: &[Action]) -> Vec<(f64, Action)> {
        let left = Left::of(HORIZONS[self.horizon]);
        actions.iter().map_while(|&action| Some((self.after(action, left)?[me.index()], action))).collect()
    }

    fn judge_together(&mut self, me: PlayerId, actions: &[Action], partner: &mut Partner) -> Vec<(f64, Action)> {
        let [own, others]: [Vec<Action>; 2] =
            [0, 1].map(|first| actions.iter().copied().skip(first).step_by(2).collect());
        let (since, clock, horizon, floor) = (self.budget.spent(), self.budget.clock(), self.horizon, self.floor);
        let theirs = partner.share(self.budget, |budget, judge, known| {
            Expectation::new(budget, judge, known, horizon, floor).judge_each(me, &others)
        });
        let (mut judged, (theirs, used)) = both(true, clock, || self.judge_each(me, &own), theirs);
        self.budget.join(since, used);
        // Without the best action so far, there is nothing to set the others against.
        judged.extend(if judged.is_empty() { Vec::new() } else { theirs });
        judged
    }

    /// The least that so many of the best ways to play the turn promise, and how many there are, if the budget allows.
    fn floor(&mut self, me: PlayerId, finalists: usize) -> Option<(f64, usize)> {
        let mut values = Vec::new();
        self.gather(me, finalists, &mut values)?;
        Some((values.last().copied().unwrap_or(0.0), values.len()))
    }

    /// Keeps the best few values of whole turns from here, the best first. Moves that come to the same count once.
    fn gather(&mut self, me: PlayerId, most: usize, values: &mut Vec<f64>) -> Option<()> {
        let (turn, actions) = (self.budget.game.turns(), self.budget.sorted());
        let judged = best_first(me, actions, |action| self.after(action, Left::of(HORIZONS[1])))?;
        for (value, action) in judged.into_iter().take(most) {
            let is_far = values.first().is_some_and(|best| best - value > CLOSE * most as f64);
            if is_far || values.len() == most && value <= values[most - 1] {
                break;
            }
            if !values.contains(&value) {
                values.insert(values.partition_point(|&better| better > value), value);
                values.truncate(most);
            }
            self.budget.apply(action);
            let goes_on = self.budget.game.turns() == turn && self.budget.game.next() == Next::Choose(me);
            let gathered = if goes_on { self.gather(me, most, values) } else { Some(()) };
            self.budget.undo(1);
            gathered?;
        }
        Some(())
    }

    /// `None` if the budget runs out.
    fn after(&mut self, action: Action, mut left: Left) -> Option<Prospects> {
        if self.budget.is_spent() {
            return None;
        }
        let turn = self.budget.game.turns();
        self.budget.apply(action);
        left.actions -= 1;
        let is_new_turn = self.budget.game.turns() != turn;
        if is_new_turn {
            left = Left { turns: left.turns - 1, throws: HORIZONS[self.horizon].throws, skimmed: SKIMMED, ..left };
        }
        let is_last = left.actions == 0 || matches!(self.budget.game.next(), Next::Over(_) | Next::Broken);
        let is_leaf = is_last || left.turns == 0;
        // Only a network is slower to ask than the memory is.
        let is_direct = is_last || is_leaf && !self.judge.has_network();
        let prospects = if is_direct { Some(estimate(self.budget, self.judge)) } else { self.recall_or_search(left) };
        self.budget.undo(1);
        prospects.map(|all| if is_new_turn && !is_leaf { all.map(|one| 0.5 + (one - 0.5) * HASTE) } else { all })
    }

    fn recall_or_search(&mut self, left: Left) -> Option<Prospects> {
        let key = mix(self.budget.game.hash(), left.turns.into());
        self.budget.spend(80);
        if let Some(known) = self.known.get(&key)
            && known.cut_at.is_none_or(|(throws, horizon)| throws >= left.throws && horizon == self.horizon)
        {
            self.is_cut |= known.cut_at.is_some();
            return Some(known.prospects);
        }
        let was_cut = std::mem::take(&mut self.is_cut);
        let prospects = match self.budget.game.next() {
            _ if left.turns == 0 => Some(estimate(self.budget, self.judge)),
            Next::Choose(player) => self.choice(player, left),
            _ => self.chance(left),
        }?;
        self.budget.spend(150);
        self.known.insert(key, Known { prospects, cut_at: self.is_cut.then_some((left.throws, self.horizon)) });
        self.is_cut |= was_cut;
        Some(prospects)
    }

    fn chance(&mut self, left: Left) -> Option<Prospects> {
        let Some(throws) = left.throws.checked_sub(1) else { return Some(self.sample_turn()) };
        let (mut sum, mut weights) = (Prospects::default(), 0.0);
        // High throws come first, so that a sum is first reached with the most throws still left.
        for outcome in self.budget.sorted().into_iter().rev() {
            let weight = self.budget.game.weight(&outcome) as f64;
            let prospects = self.after(outcome, Left { throws, ..left })?;
            sum.iter_mut().zip(prospects).for_each(|(sum, prospect)| *sum += weight * prospect);
            weights += weight;
        }
        Some(if weights == 0.0 { estimate(self.budget, self.judge) } else { sum.map(|sum| sum / weights) })
    }

    fn choice(&mut self, player: PlayerId, mut left: Left) -> Option<Prospects> {
        let mut actions = self.budget.sorted();
        if left.turns == 1 && self.judge.has_network() && self.thorough != Some(self.budget.game.turns()) {
            actions = self.skim(player, actions, left.skimmed)?;
            left.skimmed = left.skimmed.div_ceil(2);
        }
        let listed = actions.len();
        if left.throws == 0 && actions.contains(&Action::Stop) {
            if actions.contains(&Action::Roll) && result_of(self.budget, player, Action::Stop) == Some(0.0) {
                left.throws = 1;
            } else {
                actions.retain(|action| !matches!(action, Action::Roll | Action::Keep(_)));
            }
        }
        let followed = self.narrow(player, actions, left)?;
        self.is_cut |= followed.len() < listed;
        let mut best: Option<Prospects> = None;
        for action in followed {
            let prospects = self.after(action, left)?;
            best = best.filter(|best| best[player.index()] >= prospects[player.index()]).or(Some(prospects));
        }
        best.or_else(|| Some(estimate(self.budget, self.judge)))
    }

    /// Drops all moves but so many after which the position looks best.
    fn skim(&mut self, player: PlayerId, actions: Vec<Action>, most: usize) -> Option<Vec<Action>> {
        if actions.len() <= most {
            return Some(actions);
        }
        let (moves, mut followed): (Vec<Action>, Vec<Action>) =
            actions.into_iter().partition(|it| it.as_move().is_some());
        let judged = best_first(player, moves, |action| {
            self.budget.apply(action);
            let seen = match self.budget.game.next() {
                Next::Over(_) | Next::Broken => Some(estimate(self.budget, self.judge)),
                _ => self.recall_or_search(Left { turns: 0, ..Left::of(HORIZONS[0]) }),
            };
            self.budget.undo(1);
            seen
        })?;
        followed.extend(judged.iter().take(most).map(|&(_, action)| action));
        Some(followed)
    }

    /// The actions that are worth following.
    fn narrow(&mut self, player: PlayerId, actions: Vec<Action>, left: Left) -> Option<Vec<Action>> {
        let is_trained = self.judge.has_network();
        let width = if is_trained { 1 } else { HORIZONS[self.horizon].width };
        if is_trained && left.turns == 1 || actions.len() <= width {
            return Some(actions);
        }
        let is_move = |action: &Action| matches!(action, Action::Move(_)) || is_trained && is_ranked(action);
        let (moves, mut followed): (Vec<Action>, Vec<Action>) = actions.into_iter().partition(is_move);
        let judged = best_first(player, moves, |action| {
            if is_trained { self.after(action, Left { turns: 1, ..left }) } else { self.first_impression(action) }
        })?;
        let floor = self.floor.filter(|&(turn, _)| turn == self.budget.game.turns());
        let close = floor.map_or(0, |(_, floor)| judged.partition_point(|&(value, _)| value >= floor));
        followed.extend(judged.iter().take(width.max(close)).map(|&(_, action)| action));
        Some(followed)
    }

    /// What a search of the rest of the turn found of an action, or else the look of the position after it.
    fn first_impression(&mut self, action: Action) -> Option<Prospects> {
        if self.budget.is_spent() {
            return None;
        }
        self.budget.apply(action);
        let known = self.known.get(&mix(self.budget.game.hash(), 1)).filter(|_| self.budget.game.turn_begun());
        let prospects = known.map(|known| known.prospects).unwrap_or_else(|| estimate(self.budget, self.judge));
        self.budget.undo(1);
        Some(prospects)
    }

    /// The mean of a few ways in which the turn may end, if the player stops as soon as they may.
    fn sample_turn(&mut self) -> Prospects {
        self.is_cut = true;
        let (turn, mut rng) = (self.budget.game.turns(), Rng::new(self.budget.game.hash()));
        let (mut sum, mut actions) = (Prospects::default(), Vec::new());
        for _ in 0..SAMPLES {
            let mut made = 0;
            while made < 20 && self.budget.game.turns() == turn {
                actions.clear();
                if matches!(self.budget.game.next(), Next::Choose(_)) {
                    self.budget.list(&mut actions);
                }
                let stop = actions.contains(&Action::Stop).then_some(Action::Stop);
                let Some(action) = stop.or_else(|| self.budget.random_action(&mut rng)) else { break };
                self.budget.apply(action);
                made += 1;
            }
            let prospects = estimate(self.budget, self.judge);
            sum.iter_mut().zip(prospects).for_each(|(sum, prospect)| *sum += prospect / f64::from(SAMPLES));
            self.budget.undo(made);
        }
        sum
    }
}
