//! What holds for all of a game's moves. No file says it in a sentence, since the language takes it for granted.

use houserules_rules::{Form, Holding, Leg, PlayerId, Rules, Selection, Set, Test, Which};

use crate::Layout;
use crate::layout::Look;

/// Where a move may end, what it captures there, and what stands in its way.
pub(super) fn of_moves(rules: &Rules) -> Vec<String> {
    let moves: Vec<_> = rules.player_ids().flat_map(|mover| journeys(rules, mover)).collect();
    if moves.is_empty() {
        return Vec::new();
    }
    let place = match Layout::of(rules).look {
        Look::Squares | Look::Discs => "square",
        Look::Points | Look::Piles => "point",
        Look::Hexagons => "cell",
        Look::Track => "place",
    };
    let tests = || moves.iter().flat_map(|made| made.legs).flat_map(|leg| &leg.tests);
    let mut remarks = Vec::new();
    if rules.board.holding == Holding::Shared {
        remarks.push(format!("Several pieces may share a {place}, unless a rule forbids it."));
        remarks.extend(tests().next().is_none().then(|| "Pieces on the way do not block a move.".into()));
        return remarks;
    }
    let lands_on = |is_own: bool| {
        moves.iter().any(|made| {
            let mut owners = rules.player_ids().filter(|&owner| (owner == made.mover) == is_own);
            owners.any(|owner| may_hold(rules, made.landings, owner))
        })
    };
    let just_leaves =
        rules.board.holding == Holding::Single && rules.sides.iter().all(|side| side.on_capture.is_empty());
    let captures = format!(
        "A move that ends on an enemy piece captures it{}.",
        if just_leaves { ", and that piece leaves the board" } else { "" }
    );
    match (lands_on(false), lands_on(true)) {
        (false, false) => remarks.push(format!("A piece always lands on an empty {place}.")),
        (true, false) => remarks.extend([captures, "No move ends on a piece of your own.".into()]),
        (true, true) => remarks.push(captures),
        (false, true) => {}
    }
    let needs_room =
        |test: &Test| matches!(test, Test::Over(set) if rules.player_ids().all(|owner| !may_hold(rules, set, owner)));
    if tests().any(needs_room) {
        remarks.push("A piece cannot pass over another, of either side, unless its move says so.".into());
    }
    remarks
}

struct Journey<'a> {
    mover: PlayerId,
    legs: &'a [Leg],
    landings: &'a Set,
}

fn journeys(rules: &Rules, mover: PlayerId) -> impl Iterator<Item = Journey<'_>> {
    rules.sides[mover.index()].moves.iter().filter_map(move |rule| match &rule.form {
        Form::Go { legs, landings, .. } => Some(Journey { mover, legs, landings }),
        _ => None,
    })
}

/// False only where it is certain that no place of the set on the board has a piece of this player.
fn may_hold(rules: &Rules, set: &Set, owner: PlayerId) -> bool {
    let holds = |set: &Set| may_hold(rules, set, owner);
    match set {
        Set::Empty => false,
        Set::Const(places) => !(**places & rules.board.on_board).is_empty(),
        Set::Pieces(pieces) => !matches!(pieces.owners, Which::Among(owners) if owners >> owner.0 & 1 == 0),
        Set::Union(parts) | Set::Pick(_, parts) => parts.iter().any(holds),
        Set::Intersection(parts) => parts.iter().all(holds),
        Set::Except(all, but) => holds(all) && !is_every_piece(rules, but, owner),
        Set::Filter(_, among, _) | Set::Gather(_, _, among) => holds(among),
        Set::If(_, yes, no) => holds(yes) || holds(no),
        _ => true,
    }
}

fn is_every_piece(rules: &Rules, set: &Set, owner: PlayerId) -> bool {
    let Set::Pieces(pieces) = set else { return false };
    let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places: Set::Const(places) } = &**pieces
    else {
        return false;
    };
    owners >> owner.0 & 1 == 1
        && (0..rules.kinds.len()).all(|kind| kinds >> kind & 1 == 1)
        && (rules.board.on_board - **places).is_empty()
}
