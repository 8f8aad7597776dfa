//! Tests of the interpreter, on rules that the checker has resolved.

mod allocation;
mod cards;
mod chance;
mod limits;
mod meaning;
mod observed;
mod secrets;
mod shortcuts;

use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Action, Game, Rng, interpreter};

fn start(program: &Program) -> Box<dyn Game> {
    interpreter(Arc::new(program.resolve(&[]).unwrap_or_else(|mistakes| panic!("{mistakes:?}"))))
}

fn built_in(name: &str) -> Box<dyn Game> {
    start(&Program::built_in(name).unwrap())
}

/// A game for White and Black unless the text names its players, with one declaration a line.
fn from_text(text: &str) -> Box<dyn Game> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let players = if lines[0].starts_with("players") { "" } else { "players white, black\n" };
    start(&Program::read("test.game", &format!("game \"Test\"\n{players}{}\n", lines.join("\n")), &NoFiles))
}

/// Starts afresh, and applies up to so many random actions.
fn play(game: &mut dyn Game, actions: usize, seed: u64) {
    let mut rng = Rng::new(seed);
    game.restart();
    for _ in 0..actions {
        let Some(action) = game.random_action(&mut rng) else { return };
        game.apply(action);
    }
}

/// In rising order.
fn listed(game: &mut dyn Game) -> Vec<Action> {
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.sort();
    actions
}
