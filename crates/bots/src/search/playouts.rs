//! Monte Carlo tree search with chance nodes, for games whose rules say little about who is ahead.
//!
//! Where the board fills up, an action is also credited with the games in which its player made it later.

use houserules_engine::{Action, Next, Rng};
use houserules_rules::PlayerId;

use super::{points, signature};
use crate::budget::Budget;

const EXPLORATION: f32 = 0.3;
const LONGEST_PLAYOUT: usize = 400;
/// After about this many visits, an action's own games count as much as those in which it came later.
const TRUST: f32 = 60.0;
/// A node's actions are listed once it has had so many visits.
const RIPE: f32 = 2.0;

#[derive(Clone, Copy, Default)]
struct Tally {
    games: f32,
    points: f32,
}

impl Tally {
    fn add(&mut self, points: f32) {
        self.games += 1.0;
        self.points += points;
    }

    /// As if one game more had been drawn.
    fn mean(self) -> f32 {
        (self.points + 0.5) / (self.games + 1.0)
    }
}

struct Node {
    action: Action,
    own: Tally,
    later: Tally,
    children: Vec<usize>,
}

impl Node {
    fn new(action: Action) -> Self {
        Self { action, own: Tally::default(), later: Tally::default(), children: Vec::new() }
    }

    fn merit(&self) -> f32 {
        let borrowed = self.later.games / (self.later.games + self.own.games * (1.0 + self.later.games / TRUST) + 0.01);
        borrowed * self.later.mean() + (1.0 - borrowed) * self.own.mean()
    }
}

/// Puts the most promising actions first.
pub(crate) fn rank_by_playouts(budget: &mut Budget, actions: &mut [Action], fills_board: bool, rng: &mut Rng) {
    let root = Node { children: (1..=actions.len()).collect(), ..Node::new(Action::Pass) };
    let nodes = [root].into_iter().chain(actions.iter().copied().map(Node::new)).collect();
    let mut tree = Tree { nodes, fills_board, first_makers: vec![(0, PlayerId(0)); super::SIGNATURES], games: 0 };
    let seed = rng.next_u64();
    while !budget.is_spent() {
        tree.grow(budget, seed);
    }
    let ranked = &mut tree.nodes[1..=actions.len()];
    ranked.sort_by(|one, other| (other.own.games + other.merit()).total_cmp(&(one.own.games + one.merit())));
    actions.iter_mut().zip(ranked).for_each(|(action, node)| *action = node.action);
}

struct Tree {
    nodes: Vec<Node>,
    fills_board: bool,
    /// For each signature of an action, the latest game in which it was made, and who made it first.
    first_makers: Vec<(u32, PlayerId)>,
    games: u32,
}

impl Tree {
    fn grow(&mut self, budget: &mut Budget, seed: u64) {
        let rng = &mut Rng::for_game(seed, self.games.into());
        // Each action made, with who chose it unless chance did.
        let (mut path, mut made) = (vec![0], Vec::new());
        let mut is_in_tree = true;
        while made.len() < LONGEST_PLAYOUT {
            let chooser =
                if let Next::Choose(player) = budget.game.next() { Some(budget.game.seat_of(player)) } else { None };
            let child =
                if is_in_tree { self.descend(path[path.len() - 1], chooser.is_some(), budget, rng) } else { None };
            is_in_tree = child.is_some();
            path.extend(child);
            if let Some(first) = child.filter(|_| made.is_empty() && !self.fills_board) {
                // The n-th game of every first action has the same luck, so that luck does not tell them apart.
                *rng = Rng::for_game(!seed, self.nodes[first].own.games as u64);
            }
            let Some(action) = child.map(|child| self.nodes[child].action).or_else(|| budget.random_action(rng)) else {
                break;
            };
            budget.apply(action);
            made.push((action, chooser));
        }
        let outcome =
            if let Next::Over(outcome) = budget.game.next() { Some(outcome.by_seats(budget.game)) } else { None };
        self.games += 1;
        self.nodes[0].own.add(0.0);
        for (ply, &(action, chooser)) in made.iter().enumerate().rev() {
            if let Some(player) = chooser {
                self.first_makers[signature(action)] = (self.games, player);
            }
            let Some(&node) = path.get(ply + 1) else { continue };
            let points =
                outcome.zip(chooser).map_or(0.5, |(outcome, player)| points(budget.game, outcome, player) as f32);
            self.nodes[node].own.add(points);
            if let Some(player) = chooser.filter(|_| self.fills_board) {
                self.credit_later(path[ply], player, points);
            }
        }
        budget.undo(made.len());
    }

    fn credit_later(&mut self, parent: usize, player: PlayerId, points: f32) {
        for index in 0..self.nodes[parent].children.len() {
            let child = self.nodes[parent].children[index];
            if self.first_makers[signature(self.nodes[child].action)] == (self.games, player) {
                self.nodes[child].later.add(points);
            }
        }
    }

    /// `None` at the edge of the tree.
    fn descend(&mut self, index: usize, is_choice: bool, budget: &mut Budget, rng: &mut Rng) -> Option<usize> {
        if index != 0 && self.nodes[index].own.games < RIPE {
            return None;
        }
        if !is_choice {
            let outcome = budget.random_action(rng)?;
            let known = self.nodes[index].children.iter().copied().find(|&child| self.nodes[child].action == outcome);
            return known.or_else(|| Some(self.add(index, outcome)));
        }
        if self.nodes[index].children.is_empty() {
            let mut actions = Vec::new();
            budget.list(&mut actions);
            budget.spend(30 * actions.len() as u64);
            actions.into_iter().for_each(|action| _ = self.add(index, action));
        }
        let node = &self.nodes[index];
        budget.spend(12 * node.children.len() as u64);
        // A whole logarithm, because `ln` differs between platforms.
        let doubt = (node.own.games as u32 + 2).ilog2() as f32 * if self.fills_board { 0.1 } else { 2.0 };
        let promise = |child: usize| {
            self.nodes[child].merit() + EXPLORATION * (doubt / (self.nodes[child].own.games + 0.5)).sqrt()
        };
        let promises = node.children.iter().rev().map(|&child| (promise(child), child));
        promises.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, child)| child)
    }

    fn add(&mut self, parent: usize, action: Action) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node::new(action));
        self.nodes[parent].children.push(index);
        index
    }
}
