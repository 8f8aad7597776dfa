//! Which rules were at work in a move.

use houserules_engine::{Action, Game, Tally};
use houserules_rules::{EntryId, EntryKind, Node, Rules, Stmt};

/// The moves, turns and rules that came into play in the actions that were applied last.
pub(super) fn behind(game: &mut dyn Game, actions: &[Action]) -> Vec<EntryId> {
    actions.iter().for_each(|_| _ = game.undo());
    let mut tally = Tally::new(game);
    actions.iter().for_each(|&action| game.apply(action));
    let (rules, counts) = (game.rules(), tally.count(actions));
    let acts = |id: &EntryId| matches!(rules.entry(*id).kind, EntryKind::Move | EntryKind::Turn | EntryKind::Rule);
    (0..counts.len()).filter(|&index| counts[index] > 0).map(EntryId::new).filter(acts).collect()
}

/// The rules worth naming when a throw changes a score or moves a piece. One that is the only way to score is not.
pub(super) fn noteworthy(rules: &Rules) -> Vec<EntryId> {
    let scores: Vec<_> = rules.player_ids().filter_map(|player| rules.score_slot(player)).collect();
    let mut scoring = holding(rules, |stmt| matches!(stmt, Stmt::SetCounter(slot, _) if scores.contains(slot)));
    if scoring.len() == 1 {
        scoring.clear();
    }
    [scoring, holding(rules, |stmt| matches!(stmt, Stmt::Send(..)))].concat()
}

fn holding(rules: &Rules, test: impl Fn(&Stmt) -> bool) -> Vec<EntryId> {
    let mut found = Vec::new();
    rules.contains(|node| {
        if let Node::Stmt(Stmt::Rule(id, _)) = node
            && rules.entry(*id).kind == EntryKind::Rule
            && !found.contains(id)
            && node.contains(&mut |inner| matches!(inner, Node::Stmt(stmt) if test(stmt)))
        {
            found.push(*id);
        }
        false
    });
    found
}
