//! Bringing a game to the position that a user names.

use std::collections::VecDeque;
use std::sync::Arc;

use houserules_engine::{Action, Game, Next, Position, Rng};
use houserules_notation::{MoveError, counted_from_one, is_shuffling, may_count_from_zero, play_text, read_position};
use houserules_rules::Rules;

use crate::{Explanation, explain};

/// A game at its start, on the quickest engine that can run it.
pub fn new_game(rules: &Arc<Rules>) -> Box<dyn Game> {
    houserules_fast::compile(rules).unwrap_or_else(|_| houserules_engine::interpreter(rules.clone()))
}

/// The way to a position: from the setup or another position, by some actions.
#[derive(Clone, Debug, Default)]
pub struct Start {
    pub position: Option<Position>,
    pub actions: Vec<Action>,
}

impl Start {
    pub(crate) fn reset(&self, game: &mut dyn Game) {
        match &self.position {
            // It was loaded once, so it can be again.
            Some(position) => _ = game.load(position),
            None => game.restart(),
        }
        self.actions.iter().for_each(|&action| game.apply(action));
    }
}

/// Starts the game afresh from a typed position.
///
/// # Errors
/// A message, if the text is no position of this game.
pub fn load_position(game: &mut dyn Game, text: &str) -> Result<Position, String> {
    let position = read_position(game.rules(), text).map_err(|error| format!("cannot read the position: {error}"))?;
    game.load(&position).map_err(|fault| format!("this is no position of the game: {fault}"))?;
    Ok(position)
}

/// Makes the moves by which chance sets out the pieces, if the game is waiting for those.
pub fn set_out(game: &mut dyn Game, rng: &mut Rng) -> Vec<Action> {
    let mut actions = Vec::new();
    while game.in_opening()
        && matches!(game.next(), Next::Draw(_))
        && let Some(action) = game.random_action(rng)
    {
        game.apply(action);
        actions.push(action);
    }
    actions
}

/// Looks at the game as it would be after some actions.
pub(crate) fn peek<T>(game: &mut dyn Game, actions: &[Action], look: impl FnOnce(&mut dyn Game) -> T) -> T {
    actions.iter().for_each(|&action| game.apply(action));
    let seen = look(game);
    actions.iter().for_each(|_| _ = game.undo());
    seen
}

/// A move of a line that cannot be played.
#[derive(Debug, thiserror::Error)]
#[error("move {number}: {explanation}")]
pub struct LineError {
    /// From 1.
    pub number: usize,
    pub explanation: Explanation,
}

/// The moves of a line like `e4; e5`.
pub(crate) fn split_line(line: &str) -> impl Iterator<Item = &str> {
    line.split([';', '\n']).map(str::trim).filter(|text| !text.is_empty())
}

/// Plays a line like `e4; e5` or `1. e4 e5`. The generator sets out pieces and throws each bare `roll`.
///
/// # Errors
/// At the first move that cannot be played, where the game then stands.
pub fn play_line(game: &mut dyn Game, line: &str, rng: &mut Rng) -> Result<Vec<Action>, LineError> {
    // Whether ranks are counted from 0 can be told only from the line as a whole.
    let plays = |line: &str| play_moves(game.fork().as_mut(), line, &mut rng.clone()).is_ok();
    let raised = (may_count_from_zero(game.rules()) && !plays(line)).then(|| counted_from_one(line));
    let raised = raised.filter(|line| plays(line));
    play_moves(game, raised.as_deref().unwrap_or(line), rng)
}

/// Plays the text if it says how a `random` setup is dealt.
fn play_deal(game: &mut dyn Game, text: &str) -> Option<Vec<Action>> {
    let is_due = game.in_opening() && matches!(game.next(), Next::Draw(_));
    let played = is_due.then(|| play_text(game, text, None))?.ok()?;
    if played.first().is_some_and(|action| action.is_of_setup(game.rules())) {
        return Some(played);
    }
    played.iter().for_each(|_| _ = game.undo());
    None
}

/// Makes the moves of chance that a line leaves out. Only those that are spelled with a word of their own can be told from
/// the text that follows, so the others must be given.
fn draw_unless_given(game: &mut dyn Game, text: &str, rng: &mut Rng) -> Vec<Action> {
    let (mut drawn, mut legal, text) = (Vec::new(), Vec::new(), text.to_lowercase());
    while matches!(game.next(), Next::Draw(_)) && !text.starts_with("roll") {
        game.actions(&mut legal);
        let is_another = |action: &Action| {
            let spelling = action.as_move().and_then(|made| game.rules().moves[made.rule.index()].spelling.as_deref());
            let word = spelling.and_then(|spelling| spelling.split(|sign: char| !sign.is_alphabetic()).next());
            word.is_some_and(|word| word.chars().count() > 1 && !text.contains(&word.to_lowercase()))
        };
        let is_left_out = is_shuffling(game) || legal.iter().all(is_another);
        let Some(action) = is_left_out.then(|| game.random_action(rng)).flatten() else { break };
        game.apply(action);
        drawn.push(action);
    }
    drawn
}

fn play_moves(game: &mut dyn Game, line: &str, rng: &mut Rng) -> Result<Vec<Action>, LineError> {
    let (mut actions, mut number) = (Vec::new(), 1);
    let mut waiting: VecDeque<&str> = split_line(line).collect();
    while let Some(text) = waiting.pop_front() {
        if let Some(deal) = play_deal(game, text) {
            actions.extend(deal);
            number += 1;
            continue;
        }
        if !(is_shuffling(game) && text.to_lowercase().starts_with("shuffle")) {
            actions.extend(set_out(game, rng));
            actions.extend(draw_unless_given(game, text, rng));
        }
        match (play_text(game, text, Some(rng)), numbered_moves(text)) {
            (Ok(played), _) => {
                actions.extend(played);
                number += 1;
            }
            (Err(_), Some(moves)) => moves.into_iter().rev().for_each(|text| waiting.push_front(text)),
            (Err(error), None) => {
                let mut explanation = explain(game, text, &error);
                if matches!(error, MoveError::Illegal(illegal) if illegal.turn_over) && text.contains(' ') {
                    explanation.reason += "; put `;` between turns";
                }
                return Err(LineError { number, explanation });
            }
        }
    }
    Ok(actions)
}

/// The moves of a text that is copied from a book, where numbers and spaces part them.
fn numbered_moves(text: &str) -> Option<Vec<&str>> {
    fn after_number(word: &str) -> Option<&str> {
        let rest = word.trim_start_matches(|sign: char| sign.is_ascii_digit());
        (rest.len() < word.len() && rest.starts_with(['.', '…'])).then(|| rest.trim_start_matches(['.', '…']))
    }
    after_number(text)?;
    let words = text.split_whitespace().map(|word| after_number(word).unwrap_or(word));
    Some(words.filter(|word| !word.is_empty()).collect::<Vec<_>>()).filter(|moves| moves.len() > 1)
}
