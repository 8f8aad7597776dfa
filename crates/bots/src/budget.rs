//! Thinking is limited by work, so that a seed repeats a game. Only a game on a clock cuts it shorter.
//!
//! Each node is weighed by what the rules suggest that it costs. A unit of work is meant to be about a nanosecond on
//! the interpreter. The compiled engine does the same work sooner, so a level is as strong on either.

use houserules_engine::{Action, Game, Rng};
use houserules_rules::{Cond, Form, LimitKind, MoveRule, Node, Num, Rules, Set, Stmt};

use crate::Step;

/// To list one outcome of a throw, or one way to keep dice.
const OUTCOME: u64 = 30;
/// For each unit of [`Game::heavy_work`].
const HEAVY: u64 = 2000;
/// How often a clock is looked at.
const NODES_BETWEEN_GLANCES: u64 = 64;

/// What each call to a game costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// To apply an action and take it back.
    apply: u64,
    /// To list the actions, and for each one listed.
    list: u64,
    listed: u64,
}

impl Prices {
    pub fn of(rules: &Rules) -> Self {
        let side = &rules.sides[0];
        let block = |block: &[Stmt]| block.iter().map(|stmt| weight(Node::Stmt(stmt))).sum::<u64>();
        let endings: u64 = side.endings.iter().map(|ending| weight(Node::Cond(&ending.condition))).sum();
        let effects = side.moves.iter().map(|rule| block(&rule.effects)).max().unwrap_or(0);
        let steps = [&side.before_move, &side.after_move, &side.turn, &side.after_turn].map(|steps| block(steps));
        let size = effects + steps.iter().sum::<u64>() + endings * rules.players.len() as u64;
        // The larger the rules, the less of them applies to any one action: the cost grows as the power 3/4.
        let apply = 60 + 8 * (size * size.isqrt()).isqrt();
        let (mut judging, mut looking_ahead) = (10, 0);
        for limit in &side.limits {
            match &limit.kind {
                LimitKind::Forbid(cond) | LimitKind::Prefer { condition: cond, .. } => {
                    judging += 4 * weight(Node::Cond(cond))
                }
                LimitKind::Most { among: Cond::Const(true), .. } | LimitKind::ForbidTurn(_) => looking_ahead = apply,
                LimitKind::Most { .. } => judging += 40,
            }
        }
        let pieces = (rules.setup.len() / rules.players.len()).min(16) as u64;
        let list = 60 + side.moves.iter().map(|rule| 50 + 4 * pieces * weight_for_each_piece(rule)).sum::<u64>();
        // Beyond 128 places, every set of them takes eight words.
        let width = if rules.board.places.len() > 128 { 3 } else { 1 };
        Self { apply: width * apply, list: width * list, listed: judging + looking_ahead }
    }
}

/// Of the parts of a move that must be worked out anew for every piece.
fn weight_for_each_piece(rule: &MoveRule) -> u64 {
    let Form::Go { legs, landings, .. } = &rule.form else { return 0 };
    let if_own =
        |node: Node| if node.contains(&mut |node| matches!(node, Node::Set(Set::From))) { weight(node) } else { 0 };
    let distances =
        legs.iter().filter_map(|leg| Some(leg.ways.len() as u64 * if_own(Node::Num(leg.distance.as_ref()?))));
    if_own(Node::Set(landings)) + distances.sum::<u64>()
}

/// The number of parts of an expression, with more for those that loop.
fn weight(node: Node) -> u64 {
    let mut children = 0u64;
    node.each_child(&mut |child| children += weight(child));
    let weight = match node {
        Node::Stmt(Stmt::Flick(_)) => 1000,
        Node::Cond(Cond::Can(_)) => 40 + children,
        Node::Cond(Cond::Attacked(..) | Cond::Afterwards(_)) | Node::Num(Num::Longest(..)) => 15 + children,
        Node::Set(Set::Reach(..)) => 2 * children,
        Node::Set(Set::Filter(..) | Set::Gather(..)) | Node::Num(Num::TotalOver(..)) => 4 * children,
        Node::Stmt(Stmt::ForPlaces(..) | Stmt::Repeat(..)) => 4 * children,
        // Branches are often not taken.
        Node::Stmt(Stmt::If(..)) | Node::Cond(Cond::And(_) | Cond::Or(_)) => 1 + children * 2 / 3,
        _ => 1 + children,
    };
    weight.min(1 << 24)
}

/// A game, and the work that may still be spent on it.
pub(crate) struct Budget<'g> {
    pub game: &'g mut dyn Game,
    prices: Prices,
    spent: u64,
    limit: u64,
    /// How many actions were last listed, which is what picking one at random has to go through.
    breadth: u64,
    /// What the game last said of its heavy work.
    heavy: usize,
    pub nodes: u64,
    most_nodes: u64,
    is_time_up: &'g dyn Fn() -> bool,
    without: Option<Step>,
}

/// What a budget allows, for another thread to make its own from.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    prices: Prices,
    work: u64,
    nodes: u64,
    without: Option<Step>,
}

impl Allowance {
    pub fn on<'g>(self, game: &'g mut dyn Game, is_time_up: &'g dyn Fn() -> bool) -> Budget<'g> {
        Budget::new(game, self.prices, self.work).until(is_time_up).at_most(self.nodes).without(self.without)
    }
}

impl<'g> Budget<'g> {
    pub fn new(game: &'g mut dyn Game, prices: Prices, work: u64) -> Self {
        let (heavy, most_nodes, is_time_up) = (game.heavy_work(), u64::MAX, &|| false);
        Self { game, prices, spent: 0, limit: work, breadth: 0, heavy, nodes: 0, most_nodes, is_time_up, without: None }
    }

    /// All of it counts as spent once the test says so.
    pub fn until(self, is_time_up: &'g dyn Fn() -> bool) -> Self {
        Self { is_time_up, ..self }
    }

    pub fn at_most(self, nodes: u64) -> Self {
        Self { most_nodes: nodes, ..self }
    }

    pub fn without(self, without: Option<Step>) -> Self {
        Self { without, ..self }
    }

    #[inline]
    pub fn uses(&self, step: Step) -> bool {
        self.without != Some(step)
    }

    pub fn clock(&self) -> &'g dyn Fn() -> bool {
        self.is_time_up
    }

    /// All that is left.
    pub fn allowance(&self) -> Allowance {
        let nodes = self.most_nodes.saturating_sub(self.nodes);
        Allowance { prices: self.prices, work: self.left(), nodes, without: self.without }
    }

    /// Counts what another thread did from when this one had spent `since`. Only the longer of the two takes time.
    pub fn join(&mut self, since: u64, (spent, nodes): (u64, u64)) {
        self.spent = self.spent.max(since.saturating_add(spent));
        self.nodes += nodes;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    pub fn is_spent(&self) -> bool {
        self.spent >= self.limit || self.nodes >= self.most_nodes
    }

    /// Lets some work use no more than a share of what is left.
    pub fn share<T>(&mut self, percent: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.limit;
        self.limit = self.spent.saturating_add(self.left() / 100 * percent);
        let result = work(self);
        self.limit = limit;
        result
    }

    pub fn list(&mut self, actions: &mut Vec<Action>) {
        self.game.actions(actions);
        let is_moves = matches!(actions.first(), Some(Action::Move(_)));
        self.breadth = if is_moves { actions.len() as u64 } else { 0 };
        self.spend(self.prices.list + if is_moves { self.prices.listed } else { OUTCOME } * actions.len() as u64);
    }

    /// In an order that does not depend on the engine, for a search that does not rank them itself.
    pub fn sorted(&mut self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.list(&mut actions);
        actions.sort_unstable();
        actions
    }

    pub fn apply(&mut self, action: Action) {
        self.game.apply(action);
        self.nodes += 1;
        self.spend(self.prices.apply);
        let heavy = self.game.heavy_work();
        if heavy != self.heavy || self.nodes.is_multiple_of(NODES_BETWEEN_GLANCES) {
            let more = heavy.saturating_sub(std::mem::replace(&mut self.heavy, heavy));
            self.spend(if (self.is_time_up)() { u64::MAX } else { HEAVY * more as u64 });
        }
    }

    pub fn undo(&mut self, actions: usize) {
        (0..actions).for_each(|_| _ = self.game.undo());
    }

    pub fn random_action(&mut self, rng: &mut Rng) -> Option<Action> {
        self.spend(self.prices.list + self.prices.listed * self.breadth.min(16) / 2);
        self.game.random_action(rng)
    }
}
