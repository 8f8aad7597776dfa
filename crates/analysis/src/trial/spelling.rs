//! A move that is written in a way that cannot be read back.

use std::sync::Arc;

use houserules_engine::{Action, Game, Rng};
use houserules_notation::write_actions;
use houserules_rules::{Code, Diagnostic, MoveName, Rules};

use crate::house::OWN_FILE;
use crate::start::peek;
use crate::{new_game, play_line};

/// The decisions and throws that are played to find moves to write.
const PLAYED: usize = 1500;
/// So many moves of each rule are written and read.
const TRIES: usize = 12;

pub(super) fn find(rules: &Arc<Rules>) -> Vec<Diagnostic> {
    let is_own = |rule: &MoveName| rule.spelling.is_some() && rules.entry(rule.entry).span.file == OWN_FILE;
    let mut tries: Vec<_> = rules.moves.iter().map(|rule| if is_own(rule) { TRIES } else { 0 }).collect();
    let mut faults: Vec<Option<String>> = (rules.moves.iter())
        .map(|rule| {
            rule.spelling
                .as_ref()
                .filter(|text| is_own(rule) && text.contains(';'))
                .map(|_| "`;` stands between two moves".into())
        })
        .collect();
    let (mut game, mut rng, mut actions) = (new_game(rules), Rng::new(0), Vec::new());
    for _ in 0..PLAYED {
        if tries.iter().all(|&left| left == 0) || game.heavy_work() > 10 * PLAYED {
            break;
        }
        game.actions(&mut actions);
        for (index, left) in tries.iter_mut().enumerate().filter(|(_, left)| **left > 0) {
            let own: Vec<_> = actions
                .iter()
                .filter(|action| action.as_move().is_some_and(|made| made.rule.index() == index))
                .collect();
            if !own.is_empty() && faults[index].is_none() {
                (faults[index], *left) = (misread(game.as_mut(), *own[rng.below(own.len())]), *left - 1);
            }
        }
        match game.random_action(&mut rng) {
            Some(action) => game.apply(action),
            None => game.restart(),
        }
    }
    let describe = |(rule, fault): (&MoveName, Option<String>)| {
        let message = format!("the spelling of `{}` cannot be read back: {}", rule.name, fault?);
        let help = "change what follows `as`, or a game with this move cannot be saved and opened again";
        Some(
            Diagnostic::new(Code::Unspellable, rules.entry(rule.entry).span, message, help)
                .labelled("its `as` says how it is written"),
        )
    };
    rules.moves.iter().zip(faults).filter_map(describe).collect()
}

/// What goes wrong when an action is written and then read.
fn misread(game: &mut dyn Game, action: Action) -> Option<String> {
    if !matches!(game.next(), houserules_engine::Next::Choose(_)) {
        return None;
    }
    let (text, mut reader) = (write_actions(game, &[action]), game.fork());
    match play_line(reader.as_mut(), &text, &mut Rng::new(0)).map(|read| read.first().copied()) {
        Ok(Some(read)) if peek(game, &[read], |game| game.hash()) == peek(game, &[action], |game| game.hash()) => None,
        Ok(Some(_)) => Some(format!("`{text}` is taken for another move")),
        Ok(None) => Some("nothing is written".into()),
        Err(_) => Some(format!("`{text}` is not understood")),
    }
}
