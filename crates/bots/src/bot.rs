use std::sync::{Arc, Mutex, PoisonError, Weak};

use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::{PlayerId, Rules};

use crate::budget::{Budget, Prices};
use crate::guess::Guesser;
use crate::judge::Judge;
use crate::level::{Level, error, misjudged};
use crate::search::{self, AlphaBeta, Memory, PLAIN_LEAD};
use crate::{Player, Sight, Step};

/// How many games' judges are kept for the next bot.
const KEPT_JUDGES: usize = 4;

/// A computer player for one seat of one game. A level outside [`LEVELS`](crate::LEVELS) counts as the nearest one.
pub fn bot(rules: &Arc<Rules>, level: u8) -> Box<dyn Player> {
    seat(rules, Level::numbered(level), None)
}

/// A bot that makes no mistakes on purpose, with so much work for a decision, to measure what a step gains.
pub fn trial_bot(rules: &Arc<Rules>, work: u64, has_partner: bool, without: Option<Step>) -> Box<dyn Player> {
    let mut level = Level { work, ..Level::numbered(u8::MAX) };
    level.patience.has_partner = has_partner && without != Some(Step::Partner);
    seat(rules, level, without)
}

fn seat(rules: &Arc<Rules>, level: Level, without: Option<Step>) -> Box<dyn Player> {
    Box::new(Bot { level, without, guesser: rules.has_secrets().then(|| Guesser::new(level)), studied: None })
}

/// A run of games makes new bots for each, which would all study the same rules.
pub(crate) fn judge_of(rules: &Arc<Rules>) -> Judge {
    static KEPT: Mutex<Vec<(Weak<Rules>, Judge)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, judge)) = kept.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(rules)) {
        return judge.clone();
    }
    kept.retain(|(known, _)| known.strong_count() > 0);
    kept.truncate(KEPT_JUDGES - 1);
    kept.insert(0, (Arc::downgrade(rules), Judge::new(rules)));
    kept[0].1.clone()
}

struct Bot {
    level: Level,
    without: Option<Step>,
    /// Only in a game with secrets.
    guesser: Option<Guesser>,
    /// Worked out at the first real choice, which many games never offer.
    studied: Option<(Judge, Prices)>,
}

impl Bot {
    fn think(&mut self, game: &mut dyn Game, rng: &mut Rng, is_time_up: &dyn Fn() -> bool) -> Option<Action> {
        let Next::Choose(me) = game.next() else { return game.random_action(rng) };
        let mut actions = Vec::new();
        game.actions(&mut actions);
        if actions.len() < 2 {
            return actions.pop();
        }
        // What lies beyond the present game of a match would only hide how that one ends.
        let mut single = game.rules().course.is_match().then(|| game.fork());
        single.iter_mut().for_each(|game| game.set_single_game(true));
        let game = single.as_deref_mut().map_or(game, |single| single);
        // Of actions that seem alike the first is taken, and the engine's own order should not decide that.
        actions.sort_unstable();
        rng.shuffle(&mut actions);
        let is_taught = self.level.is_taught && self.without != Some(Step::Learning);
        let (judge, prices) = self.studied.get_or_insert_with(|| {
            let judge = judge_of(game.rules());
            (if is_taught { judge } else { Judge::with(&judge.model, None) }, Prices::of(game.rules()))
        });
        let level = self.level.for_this_decision(game);
        let mut mind = Mind { level, without: self.without, judge, prices: *prices, me, rng, is_time_up };
        if let Some(action) = mind.wager(game, &actions).or_else(|| mind.swap(game, &mut actions)) {
            return Some(action);
        }
        Some(if mind.judge.traits.is_duel { mind.duel(game, actions) } else { mind.gamble(game, actions) })
    }
}

impl Player for Bot {
    fn choose(&mut self, game: &mut dyn Game, rng: &mut Rng) -> Option<Action> {
        match self.guesser.as_ref().and_then(|_| Sight::of(game, &[])) {
            Some(mut sight) => self.decide(&mut sight, rng, &|| false),
            None => self.think(game, rng, &|| false),
        }
    }

    fn decide(&mut self, sight: &mut Sight, rng: &mut Rng, is_time_up: &dyn Fn() -> bool) -> Option<Action> {
        match &mut self.guesser {
            Some(guesser) => guesser.decide(sight, rng, is_time_up),
            None => self.think(sight.game.as_mut(), rng, is_time_up),
        }
    }
}

/// All that goes into one decision among two or more actions.
struct Mind<'a> {
    level: Level,
    without: Option<Step>,
    judge: &'a mut Judge,
    prices: Prices,
    me: PlayerId,
    rng: &'a mut Rng,
    is_time_up: &'a dyn Fn() -> bool,
}

impl<'a> Mind<'a> {
    fn budget<'g>(&self, game: &'g mut dyn Game) -> Budget<'g>
    where
        'a: 'g,
    {
        Budget::new(game, self.prices, self.level.work).until(self.is_time_up).without(self.without)
    }

    /// `None` unless the decision is about what the game is worth.
    fn wager(&mut self, game: &mut dyn Game, actions: &[Action]) -> Option<Action> {
        let stakes = game.rules().course.is_match().then(|| search::Stakes::in_question(game, actions))??;
        let mut budget = self.budget(game);
        let chances = search::rank_by_expectation(&mut budget, self.judge, &mut actions.to_vec(), self.level.patience);
        let chance = self.misjudged(chances.first().copied().unwrap_or(0.5));
        Some(stakes.best(game, self.me, actions, chance))
    }

    /// Only games played out can follow a person to another side. If they advise against it, such actions are dropped.
    fn swap(&mut self, game: &mut dyn Game, actions: &mut Vec<Action>) -> Option<Action> {
        game.rules().course.sides_changed?;
        let seat = game.seat_of(self.me);
        let mut stays = |&action: &Action| {
            game.apply(action);
            let stays = game.seat_of(self.me) == seat;
            game.undo();
            stays
        };
        let staying: Vec<Action> = actions.iter().copied().filter(&mut stays).collect();
        if staying.len() == actions.len() {
            return None;
        }
        let mut budget = self.budget(game);
        search::rank_by_playouts(&mut budget, actions, self.judge.traits, false, self.rng);
        let best = std::mem::replace(actions, staying)[0];
        (!actions.contains(&best)).then_some(best)
    }

    fn duel(&mut self, game: &mut dyn Game, mut actions: Vec<Action>) -> Action {
        // Alpha-beta gains nothing from a thread with a memory of its own, so the first does that share too.
        self.level.work *= 1 + u64::from(self.level.patience.has_partner && self.judge.is_guided());
        let (mut budget, level) = (self.budget(game), self.level);
        if self.judge.traits.fills_board
            && level.depth.is_none()
            && let Some(action) = budget.share(30, |budget| search::best_trap(budget, self.me, &actions))
        {
            return action;
        }
        if !self.judge.is_guided() {
            search::rank_by_playouts(
                &mut budget,
                &mut actions,
                self.judge.traits,
                level.patience.has_partner,
                self.rng,
            );
            return actions[0];
        }
        if !level.is_taught {
            return search::as_a_beginner(&mut budget, self.judge, self.me, actions, level.blur, self.rng);
        }
        // Whoever is far ahead takes the trouble to finish.
        let depth = level.depth.filter(|_| self.judge.lead(budget.game, self.me) <= PLAIN_LEAD);
        let mut memory = Memory::new(level.work / 100);
        let mut search = AlphaBeta::new(&mut budget, self.judge, &mut memory).blurred(level.blur, self.rng.next_u64());
        search.deepen(actions, depth.unwrap_or(u32::MAX), &mut |_, _| {})[0]
    }

    fn gamble(&mut self, game: &mut dyn Game, mut actions: Vec<Action>) -> Action {
        if self.level.guesses(self.rng) {
            return actions[0];
        }
        let (mut budget, judge, patience) = (self.budget(game), &mut *self.judge, self.level.patience);
        let share = if judge.is_guided() { 100 } else { 25 };
        let values = budget.share(share, |budget| search::rank_by_expectation(budget, judge, &mut actions, patience));
        if !judge.is_guided() && values.iter().all(|&value| value == values[0]) {
            search::rank_by_playouts(&mut budget, &mut actions, judge.traits, patience.has_partner, self.rng);
            return actions[0];
        }
        let seen = values.into_iter().map(|value| self.misjudged(value)).zip(&actions).rev();
        *seen.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(&actions[0], |best| best.1)
    }

    /// A chance as this level sees it.
    fn misjudged(&mut self, chance: f64) -> f64 {
        misjudged(chance, error(self.level.slip, self.rng))
    }
}
