//! Moves and positions as people type them.

mod moves;
mod positions;
mod shogi;

use std::sync::Arc;

use houserules_check::Program;
use houserules_engine::{Game, interpreter};
use houserules_notation::{play_text, read_position};

/// A built-in game, with any options after its id, like `pig roll_off=no`. The other two texts may be empty.
#[track_caller]
fn game(name: &str, position: &str, after: &str) -> Box<dyn Game> {
    let mut words = name.split(' ');
    let program = Program::built_in(words.next().unwrap()).unwrap();
    let pairs = words.map(|word| word.split_once('=').unwrap());
    let settings: Vec<_> = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let mut game = interpreter(Arc::new(program.resolve(&settings).unwrap()));
    if !position.is_empty() {
        game.load(&read_position(game.rules(), position).unwrap()).unwrap();
    }
    if !after.is_empty() {
        play_text(game.as_mut(), after, None).unwrap();
    }
    game
}
