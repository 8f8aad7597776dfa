//! The search at full strength, for a caller that has a clock.

use houserules_engine::{Action, Game, Next};
use houserules_rules::Rules;

use crate::Iteration;
use crate::budget::{Budget, Prices};
use crate::judge::Judge;
use crate::search::{AlphaBeta, Memory};

/// The work for each decision of a turn that the search itself left open.
const AFTERTHOUGHT: u64 = 1_000_000;

/// Searches the positions of one game for two without chance or secrets, and remembers what it found.
pub struct Thinker {
    judge: Judge,
    memory: Memory,
    /// How many of the best first decisions are reported on, at least one.
    pub lines: usize,
}

/// When a search ends, if it does not first find a forced win.
pub struct Limits<'a> {
    /// In decisions.
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// The first decisions to choose from. All of them, if it is empty.
    pub only: &'a [Action],
    /// Asked every few dozen nodes.
    pub is_over: &'a dyn Fn() -> bool,
}

impl Thinker {
    /// `None` unless the game is for two, with no chance in play and no secrets.
    pub fn new(rules: &Rules, table_bytes: u64) -> Option<Self> {
        let judge = Judge::new(rules);
        (judge.traits.is_duel && !rules.has_secrets()).then(|| Self {
            judge,
            memory: Memory::new(table_bytes),
            lines: 1,
        })
    }

    /// Less than was asked for, if the system has not so much to give.
    pub fn table_bytes(&self) -> u64 {
        self.memory.table_bytes()
    }

    /// The best way found to finish the turn, as far as the same player decides. It is empty only if the game is over
    /// or broken. The game is left as it was.
    pub fn think(
        &mut self,
        game: &mut dyn Game,
        limits: &Limits,
        report: &mut dyn FnMut(&mut dyn Game, &Iteration),
    ) -> Vec<Action> {
        let (chooser, turn, prices) = (game.next(), game.turns(), Prices::of(game.rules()));
        let (mut played, mut planned) = (Vec::new(), Vec::new());
        while matches!(chooser, Next::Choose(_)) && game.next() == chooser && game.turns() == turn {
            let mut actions = Vec::new();
            game.actions(&mut actions);
            actions.sort_unstable();
            if actions.is_empty() {
                break;
            }
            if played.is_empty() {
                if actions.iter().any(|action| limits.only.contains(action)) {
                    actions.retain(|action| limits.only.contains(action));
                }
                let (depth, nodes) = (limits.depth.unwrap_or(u32::MAX), limits.nodes.unwrap_or(u64::MAX));
                let mut budget = Budget::new(game, prices, u64::MAX).until(limits.is_over).at_most(nodes);
                let mut search = AlphaBeta::new(&mut budget, &mut self.judge, &mut self.memory);
                planned = search.deepen_lines(actions, depth, self.lines, report);
            } else if planned.len() == played.len() {
                let mut budget = Budget::new(game, prices, AFTERTHOUGHT);
                let mut search = AlphaBeta::new(&mut budget, &mut self.judge, &mut self.memory);
                planned.extend(search.deepen(actions, u32::MAX, &mut |_, _| {}));
            }
            let action = planned[played.len()];
            game.apply(action);
            played.push(action);
        }
        played.iter().for_each(|_| _ = game.undo());
        played
    }
}
