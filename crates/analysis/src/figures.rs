//! What a move's rule comes to, as far as that follows from the move's own choices.

use houserules_engine::Move;
use houserules_rules::{Node, Num, PlaceId, PlayerId, Rules, Set, Slot};

pub fn value(num: &Num, made: &Move) -> Option<i32> {
    value_with(num, made.choices, &|_| None)
}

/// The same, where something is known of the counters too.
pub fn value_with(num: &Num, choices: [i16; 2], counter: &dyn Fn(Slot) -> Option<i32>) -> Option<i32> {
    let value = |num| value_with(num, choices, counter);
    match num {
        Num::Const(value) => Some(*value),
        Num::Choice(index) => Some(choices[usize::from(*index)].into()),
        Num::Counter(slot) => counter(*slot),
        Num::Arithmetic(operation, left, right) => operation.apply(value(left)?, value(right)?),
        Num::Total(total, parts) => {
            let (first, rest) = parts.split_first()?;
            rest.iter().try_fold(value(first)?, |so_far, part| total.apply(so_far, value(part)?))
        }
        _ => None,
    }
}

/// The place that a move with no place of its own is about: the first that its condition finds by a chosen number.
pub fn subject(rules: &Rules, player: PlayerId, made: &Move) -> Option<PlaceId> {
    let mut found = None;
    Node::Cond(&rules.sides[player.index()].moves[made.rule.index()].condition).contains(&mut |node| {
        if let Node::Set(Set::Numbered(number)) = node {
            found = value(number, made).and_then(|number| rules.board.numbered(number));
        }
        found.is_some()
    });
    found
}
