//! Plays out a nearly full board in every way, to find among the best actions the one that tempts most mistakes.

use houserules_engine::{Action, Next};
use houserules_rules::{PlaceId, PlayerId};

use super::points;
use crate::budget::Budget;
use crate::hashed::Hashed;

const MOST_EMPTY: usize = 10;
const LONGEST: usize = 4 * MOST_EMPTY;

/// The points that best play gives, and then those that a rival who plays at random gives.
type Prospect = (f64, f64);

/// `None` if there is too much left to play.
pub(crate) fn best_trap(budget: &mut Budget, me: PlayerId, actions: &[Action]) -> Option<Action> {
    let is_empty = |&place: &PlaceId| budget.game.top(place).is_none();
    if budget.game.rules().board.on_board.iter().filter(is_empty).count() > MOST_EMPTY {
        return None;
    }
    let (mut known, mut best) = (Hashed::default(), None);
    for &action in actions {
        let prospect = after(budget, &mut known, me, action, 0)?;
        if best.is_none_or(|(best, _)| prospect > best) {
            best = Some((prospect, action));
        }
    }
    best.map(|(_, action)| action)
}

fn after(
    budget: &mut Budget,
    known: &mut Hashed<Prospect>,
    me: PlayerId,
    action: Action,
    ply: usize,
) -> Option<Prospect> {
    budget.apply(action);
    let prospect = match budget.game.next() {
        Next::Over(outcome) => {
            // The sooner a win and the later a loss the better.
            let points = points(budget.game, outcome, me);
            Some((points - (points - 0.5) * ply as f64 / 1000.0, points))
        }
        Next::Choose(player) if ply < LONGEST && !budget.is_spent() => match known.get(&budget.game.hash()) {
            Some(&prospect) => Some(prospect),
            None => prospect(budget, known, me, player, ply),
        },
        _ => None,
    };
    budget.undo(1);
    prospect
}

fn prospect(
    budget: &mut Budget,
    known: &mut Hashed<Prospect>,
    me: PlayerId,
    player: PlayerId,
    ply: usize,
) -> Option<Prospect> {
    let actions = budget.sorted();
    let mut prospect = if player == me { (-1.0, 0.0) } else { (2.0, 0.0) };
    for &action in &actions {
        let next = after(budget, known, me, action, ply + 1)?;
        if player != me {
            prospect = (next.0.min(prospect.0), prospect.1 + next.1 / actions.len() as f64);
        } else if next > prospect {
            prospect = next;
        }
    }
    known.insert(budget.game.hash(), prospect);
    Some(prospect)
}
