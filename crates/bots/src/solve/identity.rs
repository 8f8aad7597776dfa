//! When two positions may be taken for the same.

use houserules_engine::{Action, Game, Next};
use houserules_rules::{Node, Num, PlayerId, Rules, Side, Slot};

use super::Halt;
use crate::hashed::mix;

#[derive(Clone, Default)]
pub(super) struct Identity {
    adjudicates: bool,
    /// The counters that a position's hash leaves out, because only adjudications read them.
    counters: Vec<Slot>,
    /// Whether it matters how often each earlier position arose.
    has_history: bool,
}

fn counts_repetitions(node: Node) -> bool {
    node.contains(&mut |node| matches!(node, Node::Num(Num::Repetitions)))
}

impl Identity {
    /// The game played on where an adjudication would stop it. `None` if that is no simpler than the game itself.
    pub fn without_adjudications(rules: &Rules) -> Option<Self> {
        let needs_history = |side: &Side| {
            let mut ordinary = side.endings.iter().filter(|ending| !ending.adjudication);
            let mut found = ordinary.any(|ending| counts_repetitions(Node::Cond(&ending.condition)));
            side.each_root_of_play(&mut |root| found |= counts_repetitions(root));
            found
        };
        let is_simpler = Self::exact(rules).has_history && !rules.sides.iter().any(needs_history);
        (is_simpler && rules.course.turn_number.is_none() && rules.course.closing.is_none()).then(Self::default)
    }

    /// Exact among lines in which no position comes twice.
    pub fn with_counters(rules: &Rules) -> Self {
        let hidden = rules.counters.iter().filter(|counter| !counter.identifies);
        let counters = hidden.flat_map(|counter| (0..counter.natural.len()).map(|index| counter.slot(index))).collect();
        Self { adjudicates: true, counters, has_history: false }
    }

    pub fn exact(rules: &Rules) -> Self {
        Self {
            has_history: rules.contains(|node| matches!(node, Node::Num(Num::Repetitions))),
            ..Self::with_counters(rules)
        }
    }

    pub fn can_recur(&self) -> bool {
        !self.has_history
    }
}

/// A game that knows the key of its position.
pub(super) struct Walker {
    game: Box<dyn Game>,
    identity: Identity,
    /// After each action, a sum over the positions before it.
    histories: Vec<u64>,
}

impl Walker {
    pub fn new(game: &dyn Game, identity: &Identity) -> Self {
        let mut game = game.fork();
        game.set_adjudication(identity.adjudicates);
        Self { game, identity: identity.clone(), histories: vec![0] }
    }

    pub fn game(&self) -> &dyn Game {
        self.game.as_ref()
    }

    pub fn chooser(&self) -> Option<PlayerId> {
        if let Next::Choose(player) = self.game.next() { Some(self.game.seat_of(player)) } else { None }
    }

    /// Never 0.
    pub fn key(&self) -> u64 {
        let start = mix(self.game.hash(), self.histories[self.histories.len() - 1]);
        self.identity.counters.iter().fold(start, |key, &slot| mix(key, self.game.counter(slot) as u64)).max(1)
    }

    pub fn list(&mut self, actions: &mut Vec<Action>) -> Result<(), Halt> {
        self.game.actions(actions);
        self.game.fault().map_or(Ok(()), |fault| Err(Halt::Fault(fault)))
    }

    pub fn apply(&mut self, action: Action) {
        let counts = self.identity.has_history && !self.game.turn_begun();
        let added = if counts { mix(self.game.hash(), 0) } else { 0 };
        self.histories.push(self.histories[self.histories.len() - 1].wrapping_add(added));
        self.game.apply(action);
    }

    pub fn undo(&mut self) {
        self.histories.pop();
        self.game.undo();
    }
}
