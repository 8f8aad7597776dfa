//! Finds the counters that are no part of what makes two positions the same.

use houserules_rules::{Node, Num, Rules, Slot, Stmt};

/// A counter identifies a position if play depends on it: some rule other than an adjudication reads it, and does more
/// with it than to set counters that do not identify. The number of the turn never does, or no position could repeat.
pub fn mark_identifying(rules: &mut Rules) {
    let owners =
        rules.counters.iter().enumerate().flat_map(|(index, counter)| counter.natural.iter().map(move |_| index));
    let always =
        rules.counters.iter().map(|counter| counter.entry.is_none() || counter.per_match || counter.name == "score");
    let mut graph = Graph { owners: owners.collect(), needs: vec![Vec::new(); rules.counters.len() + 1] };
    let play = rules.counters.len();
    graph.needs[play].extend(always.enumerate().filter_map(|(index, always)| always.then_some(index)));
    let mut visit = |node: Node<'_>| {
        let user = graph.user(node).unwrap_or(play);
        if !matches!(node, Node::Stmt(_)) {
            graph.read(node, user);
        }
    };
    rules.opening.iter().map(Node::Stmt).for_each(&mut visit);
    for side in &rules.sides {
        side.each_root_of_play(&mut visit);
        side.endings
            .iter()
            .filter(|ending| !ending.adjudication)
            .for_each(|ending| visit(Node::Cond(&ending.condition)));
    }
    let mut needed = vec![false; graph.needs.len()];
    let mut waiting = vec![play];
    while let Some(index) = waiting.pop() {
        if !std::mem::replace(&mut needed[index], true) {
            waiting.extend(&graph.needs[index]);
        }
    }
    for (counter, needed) in rules.counters.iter_mut().zip(needed) {
        counter.identifies = needed && Some(counter.first_slot) != rules.course.turn_number;
    }
}

/// Has a node for each counter, then one for play itself, then one for each step that only holds other steps.
struct Graph {
    /// The counter of each slot.
    owners: Vec<usize>,
    needs: Vec<Vec<usize>>,
}

impl Graph {
    fn play(&self) -> usize {
        self.owners.last().map_or(0, |last| last + 1)
    }

    fn owner(&self, slot: Slot) -> usize {
        self.owners[slot.index()]
    }

    /// Records what a step reads, and gives the node that needs it. `None` for an expression.
    fn user(&mut self, node: Node) -> Option<usize> {
        let Node::Stmt(stmt) = node else { return None };
        let effect = match stmt {
            Stmt::SetCounter(slot, _) | Stmt::SetPlaceCounter { first: slot, .. } => Some(self.owner(*slot)),
            Stmt::Rule(..) | Stmt::If(..) | Stmt::Repeat(..) | Stmt::ForPlaces(..) => None,
            _ => Some(self.play()),
        };
        let user = effect.unwrap_or_else(|| {
            self.needs.push(Vec::new());
            self.needs.len() - 1
        });
        node.each_child(&mut |child| match self.user(child) {
            Some(inner) => self.needs[inner].push(user),
            None => self.read(child, user),
        });
        Some(user)
    }

    fn read(&mut self, node: Node, user: usize) {
        if let Node::Num(Num::Counter(slot) | Num::PlaceCounter(slot, _)) = node {
            let counter = self.owner(*slot);
            self.needs[user].push(counter);
        }
        node.each_child(&mut |child| self.read(child, user));
    }
}
