//! Decisions about what a game of a match is worth, such as whether to double, and whether to take.

use houserules_engine::{Action, Game, Next};
use houserules_rules::{Comparison, Cond, Node, Num, PlayerId, Rules, Scope, Slot, Unit};

use super::points;

/// Who raises the stake gives up the chance to do so later, and so counts what more may be lost this many times. With
/// much of the match left, that means waiting until 7 games in 10 are won.
const CAUTION: f64 = 7.0 / 3.0;
/// What it adds to the chance of whoever accepts, that they alone may raise next.
const NEXT_RAISE: f64 = 0.03;
/// How often a later game of the match is taken to be worth 1, 2 and 4 points.
const LATER_GAMES: [(usize, f64); 3] = [(1, 0.45), (2, 0.4), (4, 0.15)];
/// A longer way to go in a match counts as this long.
const FURTHEST: usize = 100;
/// Answers to answers.
const LONGEST_EXCHANGE: u32 = 4;

/// The counters of a whole game that its points depend on. They are taken to multiply them.
pub(crate) struct Stakes(Vec<Slot>);

/// What has been weighed so far, for one player.
struct Wager {
    me: PlayerId,
    /// To win this game.
    chance: f64,
    stake: f64,
    /// In a match to so many points: how many the player lacks, and how many the rival does.
    lacking: Option<[usize; 2]>,
}

impl Wager {
    /// What it is worth to win so many points, or to lose them if they are negative: the chance to win the match, or
    /// with no end to play for, the points themselves.
    fn worth_of(&self, points: f64) -> f64 {
        let Some([own, theirs]) = self.lacking else { return points };
        let (own, theirs) =
            (own.saturating_sub(points.max(0.0) as usize), theirs.saturating_sub(-points.min(0.0) as usize));
        let mut chances = vec![vec![0.0; theirs + 1]; own + 1];
        chances[0].fill(1.0);
        for (own, theirs) in (1..=own).flat_map(|own| (1..=theirs).map(move |theirs| (own, theirs))) {
            let either =
                |points| chances[own.saturating_sub(points)][theirs] + chances[own][theirs.saturating_sub(points)];
            chances[own][theirs] = LATER_GAMES.iter().map(|&(points, share)| share * either(points) / 2.0).sum();
        }
        chances[own][theirs]
    }

    /// What it is worth to play on for a stake that the player has raised, or else accepted.
    fn played_for(&self, stake: f64, is_raiser: bool) -> f64 {
        let ([won, lost], before) = ([stake, -stake].map(|points| self.worth_of(points)), self.worth_of(-self.stake));
        if is_raiser {
            return self.chance * won + (1.0 - self.chance) * (before - CAUTION * (before - lost));
        }
        let may_raise = stake > self.stake && self.worth_of(2.0 * stake) > won;
        let chance = self.chance + if may_raise { NEXT_RAISE } else { 0.0 };
        chance * won + (1.0 - chance) * lost
    }
}

/// The points that each of two players lacks, if the match ends when one has so many.
fn lacking(game: &dyn Game, me: PlayerId) -> Option<[usize; 2]> {
    let rules = game.rules();
    let slots = [rules.match_slot(me)?, rules.match_slot(PlayerId(1 - me.0.min(1)))?];
    let (mut length, mut is_score) = (None, |node| matches!(node, Node::Num(Num::Counter(slot)) if *slot == slots[0]));
    for step in rules.course.closing.iter().flat_map(|closing| &closing.sequel) {
        Node::Stmt(step).contains(&mut |node| {
            if let Node::Cond(Cond::Compare(Comparison::AtLeast, points, Num::Const(figure))) = node
                && Node::Num(points).contains(&mut is_score)
            {
                length = Some(*figure);
            }
            length.is_some()
        });
    }
    let length = length.filter(|_| rules.players.len() == 2)?;
    Some(slots.map(|slot| (length.saturating_sub(game.counter(slot)).max(1) as usize).min(FURTHEST)))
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
        let wager = Wager { me, chance, stake: self.stake(game), lacking: lacking(game, me) };
        // Where nothing is to be gained, the stake is left alone.
        let mut worth = |action| {
            (
                self.worth(game, action, &wager, LONGEST_EXCHANGE) + if action == Action::Skip { 1e-9 } else { 0.0 },
                action,
            )
        };
        actions
            .iter()
            .copied()
            .map(&mut worth)
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map_or(actions[0], |best| best.1)
    }

    /// What the player can expect after an action.
    fn worth(&self, game: &mut dyn Game, action: Action, wager: &Wager, depth: u32) -> f64 {
        let asker = game.next();
        game.apply(action);
        let (stake, next) = (self.stake(game), game.next());
        let answers = Self::answers(game, asker, depth).into_iter();
        let answers: Vec<f64> = answers.map(|answer| self.worth(game, answer, wager, depth - 1)).collect();
        let best = answers.into_iter().reduce(if next == Next::Choose(wager.me) { f64::max } else { f64::min });
        let worth = best.unwrap_or_else(|| match next {
            Next::Over(outcome) => wager.worth_of((2.0 * points(game, outcome, wager.me) - 1.0) * stake),
            _ => wager.played_for(stake, asker != Next::Choose(wager.me)),
        });
        game.undo();
        worth
    }
}
