//! Retrograde analysis: lists every reachable position, then works back from the endings. What that never reaches is a
//! draw, since neither player can force the game to end in their favour.

use houserules_engine::Action;
use houserules_rules::PlayerId;

use super::identity::Walker;
use super::store::Store;
use super::{Halt, Oracle, SLICE, Value, result};

/// The first nodes stand for all finished games: won by the first player, won by the second, and drawn.
const DRAWN: u32 = 2;
const ROOT: u32 = 3;
/// What working back takes for each node and each edge, beyond the graph itself.
const NODE_WORKSPACE: usize = 12;
const EDGE_WORKSPACE: usize = 4;

#[derive(Clone, Copy)]
struct Node {
    /// The node from which it was first reached, and by which of that one's actions.
    parent: u32,
    action: Action,
    /// Its edges end here, and start where those of the node before end.
    edges_end: u32,
    chooser: PlayerId,
    winner: Option<PlayerId>,
    distance: u16,
}

pub(super) struct Graph {
    walker: Walker,
    /// The nodes from the root to where the walker stands.
    path: Vec<u32>,
    index: Store<u32>,
    /// In order of their distance from the root.
    nodes: Vec<Node>,
    edges: Vec<u32>,
    /// How many nodes have their edges.
    expanded: usize,
}

impl Graph {
    pub fn new(walker: Walker) -> Self {
        let node = |winner| Node {
            parent: ROOT,
            action: Action::Pass,
            edges_end: 0,
            chooser: PlayerId(0),
            winner,
            distance: 0,
        };
        let mut nodes = [Some(PlayerId(0)), Some(PlayerId(1)), None, None].map(node).to_vec();
        nodes[ROOT as usize].chooser = walker.chooser().unwrap_or_default();
        let mut index = Store::new();
        // An empty store has room for one.
        let _ = index.set(walker.key(), ROOT, 0);
        Self { walker, path: vec![ROOT], index, nodes, edges: Vec::new(), expanded: ROOT as usize }
    }

    pub fn bytes(&self) -> usize {
        let nodes = self.nodes.len() * (size_of::<Node>() + NODE_WORKSPACE);
        self.index.bytes() + nodes + self.edges.len() * (size_of::<u32>() + EDGE_WORKSPACE)
    }

    /// Whether new positions have become so rare that the last may soon be found.
    pub fn is_closing(&self) -> bool {
        self.expanded > self.nodes.len() * 3 / 4
    }

    pub fn work(&mut self, room: usize) -> Result<Value, Halt> {
        let (pause_at, mut actions) = (self.edges.len() + SLICE as usize, Vec::new());
        while self.expanded < self.nodes.len() {
            if self.edges.len() >= pause_at {
                return Err(Halt::Paused);
            }
            if self.bytes() > room || self.edges.len() > u32::MAX as usize / 2 {
                return Err(Halt::Full);
            }
            self.walk_to(self.expanded as u32);
            self.walker.list(&mut actions)?;
            for &action in &actions {
                self.walker.apply(action);
                let child = self.find(&self.walker).map_or_else(|| self.add(action), Ok)?;
                self.walker.undo();
                self.edges.push(child);
            }
            self.nodes[self.expanded].edges_end = self.edges.len() as u32;
            self.expanded += 1;
        }
        self.work_back();
        Ok(self.nodes[ROOT as usize].winner.map_or(Value::Draw, Value::Win))
    }

    fn find(&self, walker: &Walker) -> Option<u32> {
        match result(walker.game()) {
            Some(Value::Win(winner)) => Some(winner.0.into()),
            Some(_) => Some(DRAWN),
            None => self.index.get(walker.key()),
        }
    }

    /// The room is checked between nodes, and the index grows by a sixty-fourth at a time.
    fn add(&mut self, action: Action) -> Result<u32, Halt> {
        let (child, chooser) = (self.nodes.len() as u32, self.walker.chooser().unwrap_or_default());
        self.index.set(self.walker.key(), child, usize::MAX)?;
        self.nodes.push(Node {
            parent: self.expanded as u32,
            action,
            edges_end: 0,
            chooser,
            winner: None,
            distance: 0,
        });
        Ok(child)
    }

    /// Nodes that follow each other share most of their way from the root.
    fn walk_to(&mut self, target: u32) {
        let (mut node, mut onward) = (target, Vec::new());
        while let Some(&here) = self.path.last().filter(|&&here| here != node) {
            if here > node {
                self.path.pop();
                self.walker.undo();
            } else {
                onward.push(node);
                node = self.nodes[node as usize].parent;
            }
        }
        for &node in onward.iter().rev() {
            self.walker.apply(self.nodes[node as usize].action);
            self.path.push(node);
        }
    }

    fn children(&self, node: usize) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |before| self.nodes[before].edges_end);
        &self.edges[start as usize..self.nodes[node].edges_end as usize]
    }

    /// Settles nodes in order of distance, so a winner's first winning action is the quickest, and a loser's last losing
    /// one the slowest.
    fn work_back(&mut self) {
        let mut starts = vec![0u32; self.nodes.len() + 1];
        self.edges.iter().for_each(|&child| starts[child as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut parents = vec![0; self.edges.len()];
        for node in 0..self.nodes.len() {
            for &child in self.children(node) {
                starts[child as usize] -= 1;
                parents[starts[child as usize] as usize] = node as u32;
            }
        }
        let mut hopes: Vec<u32> = (0..self.nodes.len()).map(|node| self.children(node).len() as u32).collect();
        let (mut settled, mut done) = (vec![0u32, 1], 0);
        while let Some(&node) = settled.get(done) {
            let Node { winner, distance, .. } = self.nodes[node as usize];
            for &index in &parents[starts[node as usize] as usize..starts[node as usize + 1] as usize] {
                let (parent, hopes) = (&mut self.nodes[index as usize], &mut hopes[index as usize]);
                *hopes -= 1;
                if parent.winner.is_none() && (winner == Some(parent.chooser) || *hopes == 0) {
                    (parent.winner, parent.distance) = (winner, distance.saturating_add(1));
                    settled.push(index);
                }
            }
            done += 1;
        }
    }
}

impl Oracle for Graph {
    fn best(&mut self, walker: &mut Walker, value: Value) -> Result<Option<Action>, Halt> {
        let (mut actions, chooser, mut best) = (Vec::new(), walker.chooser(), None);
        walker.list(&mut actions)?;
        for action in actions {
            walker.apply(action);
            let child = self.find(walker).map(|child| self.nodes[child as usize]);
            walker.undo();
            if let Some(child) = child.filter(|child| child.winner.map_or(Value::Draw, Value::Win) == value) {
                let delay =
                    if child.winner == chooser { i32::from(child.distance) } else { -i32::from(child.distance) };
                best = best.into_iter().chain([(delay, action)]).min();
            }
        }
        Ok(best.map(|(_, action)| action))
    }
}
