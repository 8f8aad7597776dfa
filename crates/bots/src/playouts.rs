//! Monte Carlo tree search with chance nodes, for games whose rules say little about who is ahead.

use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::PlayerId;

use crate::budget::Budget;

const EXPLORATION: f32 = 0.6;
const LONGEST_PLAYOUT: usize = 400;

struct Node {
    action: Action,
    /// Who chose the action, unless chance did.
    chooser: Option<PlayerId>,
    visits: u32,
    reward: f32,
    children: Vec<usize>,
    /// `None` until the node's actions are listed.
    untried: Option<Vec<Action>>,
}

impl Node {
    fn new(action: Action, chooser: Option<PlayerId>) -> Self {
        Self { action, chooser, visits: 0, reward: 0.0, children: Vec::new(), untried: None }
    }

    fn mean(&self) -> f32 {
        self.reward / self.visits as f32
    }
}

/// The most promising of the actions.
pub(crate) fn best(game: &mut dyn Game, actions: Vec<Action>, budget: &mut Budget, rng: &mut Rng) -> Option<Action> {
    let mut tree = Tree(vec![Node { untried: Some(actions), ..Node::new(Action::Pass, None) }]);
    loop {
        tree.grow(game, budget, rng);
        if budget.is_spent() {
            break;
        }
    }
    let merit = |node: &Node| node.visits as f32 + node.mean();
    let children = tree.0[0].children.iter().map(|&child| &tree.0[child]);
    children.max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|node| node.action)
}

struct Tree(Vec<Node>);

impl Tree {
    fn grow(&mut self, game: &mut dyn Game, budget: &mut Budget, rng: &mut Rng) {
        let mut path = vec![0];
        while let Some(child) = self.descend(path[path.len() - 1], game, rng) {
            game.apply(self.0[child].action);
            path.push(child);
            if self.0[child].visits == 0 {
                break;
            }
        }
        let mut applied = path.len() - 1;
        while applied < LONGEST_PLAYOUT
            && let Some(action) = game.random_action(rng)
        {
            game.apply(action);
            applied += 1;
        }
        let even = 1.0 / game.rules().players.len() as f32;
        for index in path {
            let node = &mut self.0[index];
            node.visits += 1;
            node.reward += match (game.next(), node.chooser) {
                (Next::Over(outcome), Some(player)) if outcome.winners != 0 => f32::from(outcome.won_by(player)),
                _ => even,
            };
        }
        budget.spend(applied as u64 + 1);
        for _ in 0..applied {
            game.undo();
        }
    }

    fn descend(&mut self, index: usize, game: &mut dyn Game, rng: &mut Rng) -> Option<usize> {
        let Next::Choose(player) = game.next() else {
            let outcome = game.random_action(rng)?;
            let known = self.0[index].children.iter().copied().find(|&child| self.0[child].action == outcome);
            return known.or_else(|| Some(self.add(index, Node::new(outcome, None))));
        };
        let untried = self.0[index].untried.get_or_insert_with(|| {
            let mut actions = Vec::new();
            game.actions(&mut actions);
            actions
        });
        if !untried.is_empty() {
            let action = untried.swap_remove(rng.below(untried.len()));
            return Some(self.add(index, Node::new(action, Some(player))));
        }
        // A whole logarithm, because `ln` differs between platforms.
        let doubt = (self.0[index].visits + 1).ilog2() as f32 * std::f32::consts::LN_2;
        let promise = |child: usize| self.0[child].mean() + EXPLORATION * (doubt / self.0[child].visits as f32).sqrt();
        self.0[index].children.iter().copied().max_by(|&a, &b| promise(a).total_cmp(&promise(b)))
    }

    fn add(&mut self, parent: usize, node: Node) -> usize {
        let index = self.0.len();
        self.0.push(node);
        self.0[parent].children.push(index);
        index
    }
}
