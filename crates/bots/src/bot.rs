use std::ops::RangeInclusive;
use std::sync::Arc;

use houserules_engine::{Action, Game, Next, Position, Rng};
use houserules_rules::{PlayerId, Rules};

use crate::Player;
use crate::budget::{Budget, Prices};
use crate::judge::Judge;
use crate::recall::Recall;
use crate::search::{self, AlphaBeta, Memory};
use crate::sight::{Partial, Sight};

pub const LEVELS: RangeInclusive<u8> = 1..=5;
pub const DEFAULT_LEVEL: u8 = 3;

/// The positions that a bot imagines when it cannot see the real one.
const IMAGINED: u64 = 6;

#[derive(Clone, Copy)]
struct Level {
    /// For one decision.
    work: u64,
    /// The most by which it misjudges a position, in hundredths of the least piece.
    blur: i32,
    /// In a game of chance, how many deeper and deeper searches must agree for it to look no further.
    agreement: usize,
    /// The chance in percent that it recalls a piece that it was shown.
    recall: usize,
}

const LADDER: [Level; 5] = [
    Level { work: 600_000, blur: 150, agreement: 1, recall: 15 },
    Level { work: 5_000_000, blur: 45, agreement: 2, recall: 35 },
    Level { work: 40_000_000, blur: 15, agreement: 3, recall: 55 },
    Level { work: 160_000_000, blur: 6, agreement: 5, recall: 75 },
    Level { work: 800_000_000, blur: 1, agreement: 7, recall: 95 },
];

/// A computer player for one seat of one game. A level outside [`LEVELS`] counts as the nearest one.
pub fn bot(rules: &Arc<Rules>, level: u8) -> Box<dyn Player> {
    let level = LADDER[usize::from(level.clamp(*LEVELS.start(), *LEVELS.end()) - LEVELS.start())];
    Box::new(Bot { level, recall: rules.has_secrets().then(Recall::default), studied: None })
}

struct Bot {
    level: Level,
    /// Only in a game with secrets.
    recall: Option<Recall>,
    /// Worked out at the first real choice, which many games never offer.
    studied: Option<(Judge, Prices)>,
}

impl Bot {
    /// With `partial`, the game is only an engine to imagine positions on.
    fn think(
        &mut self,
        game: &mut dyn Game,
        partial: Option<&Partial>,
        rng: &mut Rng,
        is_time_up: &dyn Fn() -> bool,
    ) -> Option<Action> {
        let mut actions = Vec::new();
        let me = match (partial, game.next()) {
            (Some(partial), _) => {
                actions.clone_from(&partial.legal);
                partial.player
            }
            (None, Next::Choose(me)) => {
                game.actions(&mut actions);
                me
            }
            (None, _) => return game.random_action(rng),
        };
        if actions.len() < 2 {
            return actions.pop();
        }
        // What lies beyond the present game of a match would only hide how that one ends.
        let mut single = game.rules().course.is_match().then(|| game.fork());
        single.iter_mut().for_each(|game| game.set_single_game(true));
        let game = single.as_deref_mut().map_or(game, |single| single);
        // Of actions that seem alike the first is taken, and the engine's own order should not decide that.
        actions.sort_unstable();
        (1..actions.len()).rev().for_each(|last| actions.swap(last, rng.below(last + 1)));
        let (judge, prices) = self.studied.get_or_insert_with(|| (Judge::new(game.rules()), Prices::of(game)));
        let mut mind = Mind { level: self.level, judge, prices: *prices, me, rng, is_time_up };
        if partial.is_none()
            && let Some(action) = mind.wager(game, &actions).or_else(|| mind.swap(game, &mut actions))
        {
            return Some(action);
        }
        Some(match partial.zip(self.recall.as_mut()) {
            Some((partial, recall)) => mind.blind(game, partial, recall, &actions),
            None if mind.judge.traits.is_duel => mind.duel(game, actions),
            None => mind.gamble(game, actions),
        })
    }
}

impl Player for Bot {
    fn choose(&mut self, game: &mut dyn Game, rng: &mut Rng) -> Option<Action> {
        match self.recall.as_ref().and_then(|_| Sight::of(game)) {
            Some(mut sight) => self.decide(&mut sight, rng, &|| false),
            None => self.think(game, None, rng, &|| false),
        }
    }

    fn decide(&mut self, sight: &mut Sight, rng: &mut Rng, is_time_up: &dyn Fn() -> bool) -> Option<Action> {
        self.think(sight.game.as_mut(), sight.partial.as_ref(), rng, is_time_up)
    }

    fn glimpse(&mut self, board: &Position, rng: &mut Rng) {
        if let Some(recall) = &mut self.recall {
            *recall = Recall::new(board, self.level.recall, rng);
        }
    }
}

/// All that goes into one decision among two or more actions.
struct Mind<'a> {
    level: Level,
    judge: &'a mut Judge,
    prices: Prices,
    me: PlayerId,
    rng: &'a mut Rng,
    is_time_up: &'a dyn Fn() -> bool,
}

impl Mind<'_> {
    /// `None` unless the decision is about what the game is worth.
    fn wager(&mut self, game: &mut dyn Game, actions: &[Action]) -> Option<Action> {
        let stakes = game.rules().course.is_match().then(|| search::Stakes::in_question(game, actions))??;
        let mut budget = Budget::new(game, self.prices, self.level.work).until(self.is_time_up);
        let chances = search::rank_by_expectation(&mut budget, self.judge, &mut actions.to_vec(), self.level.agreement);
        Some(stakes.best(game, self.me, actions, chances.first().copied().unwrap_or(0.5)))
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
        let mut budget = Budget::new(game, self.prices, self.level.work).until(self.is_time_up);
        search::rank_by_playouts(&mut budget, actions, self.judge.traits.fills_board, self.rng);
        let best = std::mem::replace(actions, staying)[0];
        (!actions.contains(&best)).then_some(best)
    }

    fn duel(&mut self, game: &mut dyn Game, mut actions: Vec<Action>) -> Action {
        let mut budget = Budget::new(game, self.prices, self.level.work).until(self.is_time_up);
        if self.judge.traits.fills_board
            && let Some(action) = budget.share(50, |budget| search::best_trap(budget, self.me, &actions))
        {
            return action;
        }
        // With nothing to judge by, games played out put the actions in order, and the search only vetoes that.
        if !self.judge.is_guided() {
            budget.share(75, |budget| {
                search::rank_by_playouts(budget, &mut actions, self.judge.traits.fills_board, self.rng)
            });
        }
        let mut memory = Memory::new(self.level.work / 100);
        let blur = if self.judge.is_guided() { self.level.blur } else { 0 };
        let mut search = AlphaBeta::new(&mut budget, self.judge, &mut memory).blurred(blur, self.rng.next_u64());
        search.deepen(actions, u32::MAX, &mut |_, _| {})[0]
    }

    fn gamble(&mut self, game: &mut dyn Game, mut actions: Vec<Action>) -> Action {
        let mut budget = Budget::new(game, self.prices, self.level.work).until(self.is_time_up);
        let (judge, agreement) = (&mut *self.judge, self.level.agreement);
        let share = if judge.is_guided() { 90 } else { 25 };
        let values = budget.share(share, |budget| search::rank_by_expectation(budget, judge, &mut actions, agreement));
        if !judge.is_guided() && values.iter().all(|&value| value == values[0]) {
            search::rank_by_playouts(&mut budget, &mut actions, judge.traits.fills_board, self.rng);
        }
        actions[0]
    }

    /// Picks what does best in the positions imagined.
    fn blind(&mut self, imagined: &mut dyn Game, seen: &Partial, recall: &mut Recall, actions: &[Action]) -> Action {
        recall.rewind(seen.turns, seen.turn_begun);
        let (mut totals, mut legal) = (vec![0.0; actions.len()], Vec::new());
        for _ in 0..IMAGINED {
            let position = recall.imagine(imagined.rules(), &seen.view, self.rng);
            if imagined.load(&position).is_err() || imagined.next() != Next::Choose(self.me) {
                continue;
            }
            imagined.actions(&mut legal);
            legal.sort_unstable();
            let mut budget = Budget::new(imagined, self.prices, self.level.work.max(LADDER[1].work) / IMAGINED)
                .until(self.is_time_up);
            for (total, action) in totals.iter_mut().zip(actions) {
                if legal.binary_search(action).is_ok() && !budget.is_spent() {
                    *total += search::glance(&mut budget, self.judge, *action)[self.me.index()];
                }
            }
        }
        let best = (0..actions.len()).rev().max_by(|&one, &other| totals[one].total_cmp(&totals[other]));
        let action = actions[best.unwrap_or(0)];
        recall.note(seen.turns, action);
        action
    }
}
