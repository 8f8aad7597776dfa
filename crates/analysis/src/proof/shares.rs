//! Games in which the players fill the board by turns, so that none can get more than a share of it.

use houserules_rules::{Form, Holding, Node, Rules, Set, Side, Stmt};

/// The most pieces that one player can have, if each turn adds one piece to an empty place and nothing else moves.
pub(super) fn share(rules: &Rules) -> Option<i64> {
    let disturbs = |node: Node| {
        use Stmt::*;
        matches!(
            node,
            Node::Stmt(Put { .. } | Remove(_) | Send(..) | Become { .. } | Flick(_) | SetNext(_) | Stop | While(..))
        )
    };
    let (board, players) = (&rules.board, rules.players.len());
    let fills = board.holding == Holding::Single
        && board.areas.is_empty()
        && players == 2
        && rules.setup.is_empty()
        && !rules.contains(disturbs)
        && !rules.opening.iter().any(has_move)
        && rules.sides.iter().enumerate().all(|(seat, side)| puts_one_a_turn(side, seat));
    fills.then(|| board.on_board.len().div_ceil(players) as i64)
}

fn has_move(stmt: &Stmt) -> bool {
    super::has_step(stmt, |stmt| matches!(stmt, Stmt::Move { .. }))
}

fn puts_one_a_turn(side: &Side, seat: usize) -> bool {
    fn is_one_move(block: &[Stmt], seat: usize) -> bool {
        match block.iter().filter(|stmt| has_move(stmt)).collect::<Vec<_>>()[..] {
            [Stmt::Move { offer, exit: None, .. }] => offer.player.index() == seat,
            [Stmt::Rule(_, body)] => is_one_move(body, seat),
            _ => false,
        }
    }
    fn is_empty(set: &Set) -> bool {
        match set {
            Set::Intersection(items) => items.iter().any(is_empty),
            Set::Except(whole, _) | Set::Filter(_, whole, _) => is_empty(whole),
            _ => *set == Set::Empty,
        }
    }
    is_one_move(&side.turn, seat)
        && !side.after_turn.iter().chain(&side.after_round).any(has_move)
        && side.moves.iter().all(|rule| matches!(&rule.form, Form::Put { places, .. } if is_empty(places)))
}
