//! Tree search with chance nodes, for any number of players: chance is averaged by its exact odds, and each player
//! picks what is best for themselves.

use houserules_engine::{Action, Next, Rng};
use houserules_rules::{PlayerId, limits};

use super::points;
use crate::budget::Budget;
use crate::hashed::{Hashed, mix};
use crate::judge::Judge;

/// For each player, the points that they can expect, from 0 to 1.
type Prospects = [f64; limits::PLAYERS];

/// The lead at which a player is taken to win about 85 games in 100.
const DECISIVE: f64 = 800.0;
/// How much nearer to a draw each turn of waiting brings a result, so that a sure win is not put off.
const PATIENCE: f64 = 0.9995;
const LONGEST_LINE: u32 = 150;
/// How often a turn that cannot be stopped at the horizon is thrown to its end.
const SAMPLES: u32 = 4;

#[derive(Clone, Copy)]
struct Horizon {
    /// The present turn counts as one.
    turns: u32,
    /// In each turn. After that the player stops as soon as they may.
    throws: u32,
    /// Of the moves of one decision, only so many that look best are followed.
    width: usize,
}

const HORIZONS: [Horizon; 11] = {
    const fn horizon(turns: u32, throws: u32, width: usize) -> Horizon {
        Horizon { turns, throws, width }
    }
    [
        horizon(1, 1, 1),
        horizon(1, 2, 4),
        horizon(1, 3, 32),
        horizon(2, 8, 1),
        horizon(2, 16, 3),
        horizon(3, 16, 2),
        horizon(4, 16, 2),
        horizon(5, 16, 2),
        horizon(6, 16, 3),
        horizon(8, 16, 3),
        horizon(12, 16, 3),
    ]
};

/// Puts the best actions first, and gives the points expected of as many as were looked into. It looks no further once
/// so many horizons in a row agree on one clearly best action.
pub(crate) fn rank_by_expectation(
    budget: &mut Budget,
    judge: &mut Judge,
    actions: &mut [Action],
    agreement: usize,
) -> Vec<f64> {
    let Next::Choose(me) = budget.game.next() else { return Vec::new() };
    let mut search = Expectation { budget, judge, horizon: HORIZONS[0], known: Hashed::default(), is_cut: true };
    let (mut values, mut agreed) = (Vec::new(), 0);
    for horizon in HORIZONS {
        if horizon.turns == search.horizon.turns && !search.is_cut {
            continue;
        }
        (search.horizon, search.is_cut) = (horizon, false);
        // The first look at the actions is finished whatever it costs, unless they are very many.
        let owed = if values.is_empty() { 32 } else { 0 };
        let mut judged = Vec::new();
        for (index, &action) in actions.iter().enumerate() {
            let prospects = search.after(action, Left::of(horizon));
            match prospects.or_else(|| (index < owed).then(|| glance(search.budget, search.judge, action))) {
                Some(prospects) => judged.push((prospects[me.index()], action)),
                None => break,
            }
        }
        let previous = actions[0];
        judged.sort_by(|one, other| other.0.total_cmp(&one.0));
        actions.iter_mut().zip(&judged).for_each(|(action, &(_, judged))| *action = judged);
        if judged.len() > 1 {
            values = judged.iter().map(|&(value, _)| value).collect();
        }
        let is_clear = values.first() > values.last();
        agreed = if is_clear { 1 + agreed * usize::from(actions[0] == previous) } else { 0 };
        if search.budget.is_spent() || agreed >= agreement {
            break;
        }
    }
    values
}

/// What the position after an action promises, with no search.
pub(crate) fn glance(budget: &mut Budget, judge: &mut Judge, action: Action) -> Prospects {
    budget.apply(action);
    let prospects = estimate(budget, judge);
    budget.undo(1);
    prospects
}

fn estimate(budget: &mut Budget, judge: &mut Judge) -> Prospects {
    let (players, mut prospects) = (budget.game.rules().players.len(), Prospects::default());
    if let Next::Over(outcome) = budget.game.next() {
        (0..players).for_each(|player| prospects[player] = points(budget.game, outcome, PlayerId::new(player)));
        return prospects;
    }
    let standings = judge.standings(budget.game);
    budget.spend(60 + judge.cost());
    for (player, prospect) in prospects.iter_mut().enumerate().take(players) {
        let rivals = || (0..players).filter(|&other| other != player).map(|other| f64::from(standings[other]));
        // The leading rival matters most, but so does every other.
        let (best, mean) =
            (rivals().reduce(f64::max).unwrap_or(0.0), rivals().sum::<f64>() / (players - 1).max(1) as f64);
        let lead = f64::from(standings[player]) - (best + mean) / 2.0;
        *prospect = 0.5 + 0.49 * lead / (lead * lead + DECISIVE * DECISIVE).sqrt();
    }
    prospects
}

/// What is left of the horizon.
#[derive(Clone, Copy)]
struct Left {
    turns: u32,
    throws: u32,
    actions: u32,
}

impl Left {
    fn of(horizon: Horizon) -> Self {
        Self { turns: horizon.turns, throws: horizon.throws, actions: LONGEST_LINE }
    }
}

#[derive(Clone, Copy)]
struct Known {
    prospects: Prospects,
    /// The throws and the width that were allowed, if the lack of either cut the search short.
    cut_at: Option<(u32, usize)>,
}

struct Expectation<'a, 'g> {
    budget: &'a mut Budget<'g>,
    judge: &'a mut Judge,
    horizon: Horizon,
    /// By position and turns left.
    known: Hashed<Known>,
    /// Whether more throws or more width could change what was found.
    is_cut: bool,
}

impl Expectation<'_, '_> {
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
            left = Left { turns: left.turns - 1, throws: self.horizon.throws, ..left };
        }
        let is_leaf =
            left.turns == 0 || left.actions == 0 || matches!(self.budget.game.next(), Next::Over(_) | Next::Broken);
        let prospects = if is_leaf { Some(estimate(self.budget, self.judge)) } else { self.recall_or_search(left) };
        self.budget.undo(1);
        prospects.map(|all| if is_new_turn && !is_leaf { all.map(|one| 0.5 + (one - 0.5) * PATIENCE) } else { all })
    }

    fn recall_or_search(&mut self, left: Left) -> Option<Prospects> {
        let (key, allowed) = (mix(self.budget.game.hash(), left.turns.into()), (left.throws, self.horizon.width));
        self.budget.spend(60);
        if let Some(known) = self.known.get(&key)
            && known.cut_at.is_none_or(|(throws, width)| throws >= allowed.0 && width >= allowed.1)
        {
            self.is_cut |= known.cut_at.is_some();
            return Some(known.prospects);
        }
        let was_cut = std::mem::take(&mut self.is_cut);
        let prospects = match self.budget.game.next() {
            Next::Choose(player) => self.choice(player, left),
            _ => self.chance(left),
        }?;
        self.budget.spend(150);
        self.known.insert(key, Known { prospects, cut_at: self.is_cut.then_some(allowed) });
        self.is_cut |= was_cut;
        Some(prospects)
    }

    fn chance(&mut self, left: Left) -> Option<Prospects> {
        let Some(throws) = left.throws.checked_sub(1) else { return Some(self.sample_turn()) };
        let (mut outcomes, mut sum, mut weights) = (Vec::new(), Prospects::default(), 0.0);
        self.budget.list(&mut outcomes);
        for outcome in outcomes {
            let weight = self.budget.game.weight(&outcome) as f64;
            let prospects = self.after(outcome, Left { throws, ..left })?;
            sum.iter_mut().zip(prospects).for_each(|(sum, prospect)| *sum += weight * prospect);
            weights += weight;
        }
        Some(if weights == 0.0 { estimate(self.budget, self.judge) } else { sum.map(|sum| sum / weights) })
    }

    fn choice(&mut self, player: PlayerId, left: Left) -> Option<Prospects> {
        let mut actions = Vec::new();
        self.budget.list(&mut actions);
        let listed = actions.len();
        if left.throws == 0 && actions.contains(&Action::Stop) {
            actions.retain(|action| !matches!(action, Action::Roll | Action::Keep(_)));
        }
        let (mut moves, mut followed): (Vec<_>, Vec<_>) =
            actions.iter().partition(|action| matches!(action, Action::Move(_)));
        if moves.len() > self.horizon.width {
            let mut judged = Vec::new();
            for action in moves {
                judged.push((self.first_impression(action)?[player.index()], action));
            }
            judged.sort_by(|one, other| other.0.total_cmp(&one.0));
            moves = judged[..self.horizon.width].iter().map(|&(_, action)| action).collect();
        }
        followed.append(&mut moves);
        self.is_cut |= followed.len() < listed;
        let mut best: Option<Prospects> = None;
        for action in followed {
            let prospects = self.after(action, left)?;
            best = best.filter(|best| best[player.index()] >= prospects[player.index()]).or(Some(prospects));
        }
        best.or_else(|| Some(estimate(self.budget, self.judge)))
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
