//! Monte Carlo tree search with chance nodes, for games whose rules say little about who is ahead.
//!
//! Where the board fills up, an action is also credited with the games in which its player made it later, and a
//! playout answers a move as the latest won game did.

use houserules_engine::{Action, Next, Rng};
use houserules_rules::{PlayerId, limits};

use super::memory::SIGNATURES;
use super::{Step, both, points, result_of, signature};
use crate::budget::Budget;
use crate::study::Traits;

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

/// Puts the most promising actions first, and gives the points expected of the best. A partner grows a second tree.
pub(crate) fn rank_by_playouts(
    budget: &mut Budget,
    actions: &mut [Action],
    traits: Traits,
    has_partner: bool,
    rng: &mut Rng,
) -> f64 {
    // In a won position all actions score alike, and the win should not be put off.
    if let Next::Choose(me) = budget.game.next()
        && let Some(winning) = actions.iter().position(|&action| result_of(budget, me, action) == Some(1.0))
    {
        actions.swap(0, winning);
        return 1.0;
    }
    let (seed, listed) = (rng.next_u64(), &*actions);
    let mut ranked = if has_partner {
        let (mut game, allowance, since, clock) =
            (budget.game.fork(), budget.allowance(), budget.spent(), budget.clock());
        let theirs = |is_time_up: &dyn Fn() -> bool| {
            let mut budget = allowance.on(game.as_mut(), is_time_up);
            (Tree::grown(&mut budget, listed, traits, seed.rotate_left(32)), (budget.spent(), budget.nodes))
        };
        let (mut own, (theirs, used)) = both(true, clock, || Tree::grown(budget, listed, traits, seed), theirs);
        budget.join(since, used);
        for (own, theirs) in own.iter_mut().zip(theirs) {
            own.own = Tally { games: own.own.games + theirs.own.games, points: own.own.points + theirs.own.points };
        }
        own
    } else {
        Tree::grown(budget, listed, traits, seed)
    };
    let standing = |node: &Node| node.own.games + node.merit();
    ranked.sort_by(|one, other| standing(other).total_cmp(&standing(one)));
    actions.iter_mut().zip(&ranked).for_each(|(action, node)| *action = node.action);
    ranked.first().map_or(0.5, |best| best.own.mean()).into()
}

struct Tree {
    nodes: Vec<Node>,
    traits: Traits,
    /// For each signature of an action, the latest game in which it was made, and who made it first.
    first_makers: Vec<(u32, PlayerId)>,
    /// For each place, and each of two players: how they answered a move there, if they went on to win.
    replies: Vec<[Option<Action>; 2]>,
    games: u32,
    /// Of the present game: the nodes passed, and each action with who chose it unless chance did.
    path: Vec<usize>,
    made: Vec<(Action, Option<PlayerId>)>,
}

impl Tree {
    /// Gives the nodes of the actions, in their order.
    fn grown(budget: &mut Budget, actions: &[Action], traits: Traits, seed: u64) -> Vec<Node> {
        let root = Node { children: (1..=actions.len()).collect(), ..Node::new(Action::Pass) };
        let has_replies = traits.puts_freely && traits.is_duel && budget.uses(Step::Replies);
        let mut tree = Self {
            nodes: [root].into_iter().chain(actions.iter().copied().map(Node::new)).collect(),
            traits,
            first_makers: vec![(0, PlayerId(0)); if traits.fills_board { SIGNATURES } else { 0 }],
            replies: vec![[None; 2]; if has_replies { budget.game.rules().board.places.len() } else { 0 }],
            games: 0,
            path: Vec::new(),
            made: Vec::new(),
        };
        while !budget.is_spent() {
            tree.play(budget, seed);
            tree.learn(budget);
            budget.undo(tree.made.len());
        }
        tree.nodes.drain(1..=actions.len()).collect()
    }

    fn play(&mut self, budget: &mut Budget, seed: u64) {
        let (rng, mut is_in_tree) = (&mut Rng::for_game(seed, self.games.into()), true);
        self.path.splice(.., [0]);
        self.made.clear();
        while self.made.len() < LONGEST_PLAYOUT {
            let chooser =
                if let Next::Choose(player) = budget.game.next() { Some(budget.game.seat_of(player)) } else { None };
            let last = self.path[self.path.len() - 1];
            let child = if is_in_tree { self.descend(last, chooser.is_some(), budget, rng) } else { None };
            is_in_tree = child.is_some();
            self.path.extend(child);
            if let Some(first) = child.filter(|_| self.made.is_empty() && !self.traits.fills_board) {
                // The n-th game of every first action has the same luck, so that luck does not tell them apart.
                *rng = Rng::for_game(!seed, self.nodes[first].own.games as u64);
            }
            let known = child.map(|child| self.nodes[child].action).or_else(|| self.reply(chooser?, budget));
            let Some(action) = known.or_else(|| budget.random_action(rng)) else { break };
            budget.apply(action);
            self.made.push((action, chooser));
        }
    }

    fn reply(&self, player: PlayerId, budget: &Budget) -> Option<Action> {
        let reply = self.replies.get(self.made.last()?.0.as_move()?.to.index())?[player.index()]?;
        budget.game.top(reply.as_move()?.to).is_none().then_some(reply)
    }

    /// Credits the game that has just been played to the actions in it.
    fn learn(&mut self, budget: &mut Budget) {
        let outcome =
            if let Next::Over(outcome) = budget.game.next() { Some(outcome.by_seats(budget.game)) } else { None };
        let (game, mut shares) = (&*budget.game, [0.5; limits::PLAYERS]);
        for (outcome, player) in outcome.into_iter().cycle().zip(game.rules().player_ids()) {
            shares[player.index()] = points(game, outcome, player) as f32;
        }
        self.games += 1;
        self.nodes[0].own.add(0.0);
        for ply in (0..self.made.len()).rev() {
            let (action, chooser) = self.made[ply];
            let points = chooser.map_or(0.5, |player| shares[player.index()]);
            if let Some(player) = chooser.filter(|_| self.traits.fills_board) {
                self.first_makers[usize::from(signature(action))] = (self.games, player);
                self.note_reply(ply, player, points);
            }
            let Some(&node) = self.path.get(ply + 1) else { continue };
            self.nodes[node].own.add(points);
            if let Some(player) = chooser.filter(|_| self.traits.fills_board) {
                self.credit_later(self.path[ply], player, points);
            }
        }
        budget.spend(200 + 15 * self.made.len() as u64);
    }

    fn note_reply(&mut self, ply: usize, player: PlayerId, points: f32) {
        let before = ply.checked_sub(1).and_then(|before| self.made[before].0.as_move());
        if let Some(replies) = before.and_then(|before| self.replies.get_mut(before.to.index())) {
            let (reply, action) = (&mut replies[player.index()], Some(self.made[ply].0));
            if points == 1.0 || *reply == action {
                *reply = action.filter(|_| points == 1.0);
            }
        }
    }

    fn credit_later(&mut self, parent: usize, player: PlayerId, points: f32) {
        for index in 0..self.nodes[parent].children.len() {
            let child = self.nodes[parent].children[index];
            if self.first_makers[usize::from(signature(self.nodes[child].action))] == (self.games, player) {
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
            let actions = budget.sorted();
            budget.spend(40 * actions.len() as u64);
            actions.into_iter().for_each(|action| _ = self.add(index, action));
        }
        let node = &self.nodes[index];
        budget.spend(20 * node.children.len() as u64);
        // A whole logarithm, because `ln` differs between platforms.
        let doubt = (node.own.games as u32 + 2).ilog2() as f32 * if self.traits.fills_board { 0.1 } else { 2.0 };
        let promise = |child: &Node| child.merit() + EXPLORATION * (doubt / (child.own.games + 0.5)).sqrt();
        let promises = node.children.iter().rev().map(|&child| (promise(&self.nodes[child]), child));
        promises.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, child)| child)
    }

    fn add(&mut self, parent: usize, action: Action) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node::new(action));
        self.nodes[parent].children.push(index);
        index
    }
}
