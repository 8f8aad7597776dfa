//! Why a word or an answer cannot be said now, and why a move that comes `once` cannot be made again.

use houserules_engine::{Action, Game, Next, Sketch, Wish};
use houserules_notation::{Illegal, write_actions};
use houserules_rules::{EntryId, Exit, ExitWord, Form, MoveId, Node, PlayerId, Rules, Stmt};

use super::causes::{Cause, cause};
use crate::words::{joined, name};

/// For a move that has been made as often as it may be.
pub(super) fn used_up(game: &dyn Game, player: PlayerId, rule: MoveId) -> Option<Cause> {
    let entry = game.rules().moves[rule.index()].entry;
    let made = game.rules().counters.iter().find(|counter| counter.entry == Some(entry))?;
    (game.counter(made.slot(player.index())) != 0)
        .then(|| cause("it comes once in a game, and you have had it", [entry]))
}

/// The declaration with a step that offers a move, and whether the player may leave that step out.
fn asker(rules: &Rules, rule: MoveId) -> Option<(EntryId, bool)> {
    let blocks = rules.sides.iter().flat_map(|side| side.turn.iter().chain(&side.after_turn)).chain(&rules.opening);
    blocks.into_iter().find_map(|block| {
        let Stmt::Rule(entry, _) = block else { return None };
        let mut is_optional = None;
        Node::Stmt(block).contains(&mut |node| {
            if let Node::Stmt(Stmt::Move { offer, exit, .. }) = node
                && offer.moves == [rule]
            {
                is_optional = Some(matches!(exit, Some(Exit { word: ExitWord::Skip { .. }, .. })));
            }
            is_optional.is_some()
        });
        Some((*entry, is_optional?))
    })
}

/// Where the step that calls for a word is not the present one. `quoted` gives a move with what its condition names.
pub(super) fn out_of_place(
    game: &dyn Game,
    illegal: &Illegal,
    quoted: impl Fn(EntryId) -> Vec<EntryId>,
) -> Option<Cause> {
    let Wish::Move(Sketch { rule: Some(rule), .. }) = illegal.wish else { return None };
    let (rules, mover) = (game.rules(), game.mover());
    let (step, is_optional) = asker(rules, rule).filter(|_| rules.sides[0].moves[rule.index()].form == Form::Plain)?;
    let entry = rules.moves[rule.index()].entry;
    Some(match (is_optional, game.turn_begun() || game.in_opening()) {
        // The step was left out by itself, since it had nothing to offer.
        (true, false) => {
            used_up(game, mover, rule).unwrap_or_else(|| cause("the conditions for it are not met", quoted(entry)))
        }
        (true, true) => cause("this is not the moment for it", [step, entry]),
        (false, _) => cause("nothing asks for it now", [step, entry]),
    })
}

/// Where something else is tried while a question waits for its answer.
pub(super) fn unanswered(game: &mut dyn Game, illegal: &Illegal) -> Option<Cause> {
    let (Next::Choose(player), rules, mut legal) = (game.next(), game.rules().clone(), Vec::new()) else { return None };
    game.actions(&mut legal);
    let asked = legal.first().and_then(Action::as_move)?.rule;
    let has_answers = rules.moves[asked.index()].choices.iter().any(|choice| !choice.words.is_empty());
    let is_an_answer = matches!(illegal.wish, Wish::Move(Sketch { rule: Some(rule), .. }) if rule == asked);
    if !has_answers
        || is_an_answer
        || !legal.iter().all(|action| action.as_move().is_some_and(|made| made.rule == asked && made.to().is_none()))
    {
        return None;
    }
    let answers = legal.iter().map(|&action| format!("`{}`", write_actions(game, &[action]))).collect::<Vec<_>>();
    Some(cause(
        format!("{} must first answer {}", name(&rules, player), joined(&answers, "or")),
        [rules.moves[asked.index()].entry],
    ))
}
