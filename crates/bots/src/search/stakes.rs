//! Decisions about what a game of a match is worth, such as whether to double, and whether to take.

use houserules_engine::{Action, Game, Next};
use houserules_rules::{Node, Num, PlayerId, Rules, Scope, Slot, Unit};

use super::points;

/// Who raises the stake gives up the chance to do so later, and so waits until about 7 games in 10 are won.
const PRICE_OF_RAISING: f64 = 0.4;
/// Answers to answers.
const LONGEST_EXCHANGE: u32 = 4;

/// The counters of a whole game that its points depend on. They are taken to multiply them.
pub(crate) struct Stakes(Vec<Slot>);

/// What has been weighed so far, for one player.
struct Wager {
    me: PlayerId,
    /// From -1 for a sure loss to 1 for a sure win.
    edge: f64,
    stake: f64,
}

fn is_only_said(action: &Action) -> bool {
    *action == Action::Skip || action.as_move().is_some_and(|made| made.to().is_none())
}

impl Stakes {
    /// `None` unless some of these actions can change the stake, and none moves a piece.
    pub fn in_question(game: &mut dyn Game, actions: &[Action]) -> Option<Self> {
        let stakes = Self::of(game.rules());
        let (before, is_exchange) = (stakes.stake(game), actions.iter().all(is_only_said));
        let mut raises = |&action: &Action| stakes.highest_after(game, action, LONGEST_EXCHANGE) != before;
        (is_exchange && !stakes.0.is_empty() && actions.iter().any(&mut raises)).then_some(stakes)
    }

    fn of(rules: &Rules) -> Self {
        let sequel = || rules.course.closing.iter().flat_map(|closing| &closing.sequel);
        let is_read = |slot: &Slot| {
            sequel().any(|rule| {
                Node::Stmt(rule).contains(&mut |node| matches!(node, Node::Num(Num::Counter(read)) if read == slot))
            })
        };
        let declared = rules.counters.iter().filter(|counter| counter.entry.is_some() && !counter.per_match);
        let numbers = declared.filter(|counter| counter.scope == Scope::Game && counter.unit == Unit::Number);
        Self(numbers.map(|counter| counter.first_slot).filter(is_read).collect())
    }

    fn stake(&self, game: &dyn Game) -> f64 {
        self.0.iter().map(|&slot| f64::from(game.counter(slot).max(1))).product()
    }

    /// The other player's answers to the action that has just been applied.
    fn answers(game: &mut dyn Game, asker: Next, depth: u32) -> Vec<Action> {
        let mut answers = Vec::new();
        if depth > 0 && game.turn_begun() && matches!(game.next(), Next::Choose(_)) && game.next() != asker {
            game.actions(&mut answers);
        }
        if answers.iter().all(is_only_said) { answers } else { Vec::new() }
    }

    fn highest_after(&self, game: &mut dyn Game, action: Action, depth: u32) -> f64 {
        let asker = game.next();
        game.apply(action);
        let (stake, answers) = (self.stake(game), Self::answers(game, asker, depth));
        let highest =
            answers.into_iter().map(|answer| self.highest_after(game, answer, depth - 1)).fold(stake, f64::max);
        game.undo();
        highest
    }

    /// `chance` is the player's chance to win if the game is played out.
    pub fn best(&self, game: &mut dyn Game, me: PlayerId, actions: &[Action], chance: f64) -> Action {
        let wager = Wager { me, edge: 2.0 * chance - 1.0, stake: self.stake(game) };
        let mut worth = |action| (self.worth(game, action, &wager, LONGEST_EXCHANGE), action);
        actions
            .iter()
            .copied()
            .map(&mut worth)
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map_or(actions[0], |best| best.1)
    }

    /// The points that the player can expect after an action.
    fn worth(&self, game: &mut dyn Game, action: Action, wager: &Wager, depth: u32) -> f64 {
        let asker = game.next();
        game.apply(action);
        let (stake, next) = (self.stake(game), game.next());
        let answers = Self::answers(game, asker, depth).into_iter();
        let answers: Vec<f64> = answers.map(|answer| self.worth(game, answer, wager, depth - 1)).collect();
        let best = answers.into_iter().reduce(if next == Next::Choose(wager.me) { f64::max } else { f64::min });
        let worth = best.unwrap_or_else(|| match next {
            Next::Over(outcome) => (2.0 * points(game, outcome, wager.me) - 1.0) * stake,
            _ if asker == Next::Choose(wager.me) => wager.edge * stake,
            _ => wager.edge * stake - PRICE_OF_RAISING * (stake - wager.stake),
        });
        game.undo();
        worth
    }
}
