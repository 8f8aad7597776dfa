//! What holds for a game's equipment, its start and all its moves. No file says it in a sentence, since the language takes it for granted.

use std::sync::Arc;

use houserules_reading::{Readings, mentions, place_noun, player_title};
use houserules_rules::body::{Event, Noun, Op};
use houserules_rules::words::listed;
use houserules_rules::{
    EntryKind, Form, Holding, Kind, Leg, Node, PlayerId, Rules, Selection, Set, Shape, Stmt, Test, Which,
};

use super::situations;
use crate::text::spoken;

/// The words for the lines of a grid, and the pieces and the dice, which seldom have sentences.
pub(super) fn of_equipment(rules: &Rules) -> Vec<String> {
    let named = |kind: &Kind| {
        // A picture explains itself, and a word in another script does not.
        let words = kind.symbols.iter().filter(|symbol| symbol.chars().all(char::is_alphabetic));
        format!("{} ({})", spoken(&kind.name), words.fold(kind.letter.to_string(), |all, word| all + " " + word))
    };
    let kinds: Vec<_> = rules.kinds.iter().map(named).collect();
    let pieces = (kinds.len() > 1).then(|| format!("The pieces are {}.", listed(&kinds)));
    let has_dice = rules.contains(|node| matches!(node, Node::Stmt(Stmt::Roll { .. })));
    let is_told = rules.entries.iter().any(|entry| entry.kind == EntryKind::Dice && rules.has_own_sentence(entry));
    let dice = (has_dice && !is_told).then(|| match rules.faces.as_slice() {
        [first, .., last] if rules.faces.iter().copied().eq(*first..=*last) => {
            format!("A die shows {first} to {last}.")
        }
        faces => format!("A die has the faces {}.", listed(&faces.iter().map(u8::to_string).collect::<Vec<_>>())),
    });
    let is_used = |word: &str| {
        let told = || rules.entries.iter().filter(|entry| !rules.is_bookkeeping(entry));
        told().any(|entry| mentions(&entry.sentence, word) || mentions(&entry.sentence, &format!("{word}s")))
    };
    let lines = [("rank", "A rank is a row across the board."), ("file", "A file is a column.")];
    let lines: Vec<_> = lines.iter().filter(|(word, _)| is_used(word)).map(|(_, meaning)| *meaning).collect();
    let is_grid = matches!(rules.board.shape, Shape::Grid { .. }) && !lines.is_empty();
    is_grid.then(|| lines.join(" ")).into_iter().chain(pieces).chain(dice).collect()
}

/// Who starts, unless a rule says so.
pub(super) fn of_starting(rules: &Arc<Rules>) -> Option<String> {
    let picks_starter = |entry| {
        let body = rules.in_force(entry);
        !rules.is_bookkeeping(entry)
            && body.all().any(|step| step.op == Op::Set && step[0].op == Op::Noun(Noun::Starter))
    };
    let is_opening = |entry: &&_| rules.body(entry).op == Op::Trigger(Event::BeforeGame);
    if rules.players.len() < 2 || rules.entries.iter().filter(is_opening).any(picks_starter) {
        return None;
    }
    let has_names =
        rules.entries.iter().any(|entry| entry.kind == EntryKind::Players && rules.body(entry).op == Op::Values);
    Some(match player_title(&rules.players[situations::start(rules).mover.index()].name) {
        name if has_names => format!("{name} moves first."),
        _ => "The player in the first seat starts.".into(),
    })
}

/// Where a move may end, what it captures there, and what stands in its way.
pub(super) fn of_moves(rules: &Rules) -> Vec<String> {
    let moves: Vec<_> = rules.player_ids().flat_map(|mover| journeys(rules, mover)).collect();
    if moves.is_empty() {
        return Vec::new();
    }
    let place = place_noun(rules);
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
