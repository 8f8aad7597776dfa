//! Which parts of the course of play the rules can tell, and so belong to a position.

use houserules_rules::{Cond, Form, LimitKind, Node, Num, Rules, Set, Side};

use super::repetitions::asks_repetitions;
use crate::plan::Reads;

#[derive(Clone, Copy, Debug)]
pub struct Tells {
    pub previous: bool,
    pub starter: bool,
    pub round_over: bool,
    /// The latest move of a turn that is under way.
    pub last_move: bool,
    pub repetitions: bool,
    /// Whether more than adjudications ask for repetitions.
    pub repetitions_in_play: bool,
}

impl Tells {
    pub fn of(rules: &Rules) -> Self {
        let round_over = rules.contains(|node| matches!(node, Node::Cond(Cond::RoundOver)));
        let mut repetitions_in_play = false;
        for side in &rules.sides {
            let mut look = |root: Node<'_>| repetitions_in_play |= asks_repetitions(root);
            side.each_root_of_play(&mut look);
            side.endings
                .iter()
                .filter(|ending| !ending.adjudication)
                .for_each(|ending| look(Node::Cond(&ending.condition)));
        }
        Self {
            previous: rules.contains(|node| matches!(node, Node::Num(Num::Previous))),
            starter: round_over
                || rules.contains(|node| matches!(node, Node::Num(Num::Starter)))
                || rules.sides.iter().any(|side| !side.after_round.is_empty()),
            round_over,
            last_move: rules.contains(|node| matches!(node, Node::Set(Set::Last)))
                || rules.opening.iter().any(|stmt| Reads::of(Node::Stmt(stmt)).any(Reads::MOVE))
                || rules.sides.iter().any(looks_back),
            repetitions: rules.contains(|node| matches!(node, Node::Num(Num::Repetitions))),
            repetitions_in_play,
        }
    }
}

/// Whether something asks about a move when it is no longer being judged or made.
fn looks_back(side: &Side) -> bool {
    let steps = side.turn.iter().chain(&side.after_turn).chain(&side.after_round).map(Node::Stmt);
    let goals = side.limits.iter().filter_map(|limit| match &limit.kind {
        LimitKind::ForbidTurn(cond) => Some(Node::Cond(cond)),
        LimitKind::Most { value, .. } => Some(Node::Num(value)),
        _ => None,
    });
    steps.chain(goals).any(|node| Reads::of(node).any(Reads::MOVE))
        || side.moves.iter().any(|rule| match &rule.form {
            Form::Go { pieces, landings, .. } => {
                Reads::set(&pieces.places).any(Reads::PATH) || Reads::set(landings).any(Reads::TO | Reads::VICTIM)
            }
            Form::Put { places, .. } | Form::Take(places) | Form::Point(places) => Reads::set(places).any(Reads::PATH),
            Form::Plain => false,
        })
}
