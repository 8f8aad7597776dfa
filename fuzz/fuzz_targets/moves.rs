//! Three lines: the id of a game, a position, and moves with `;` between them. Each is played or explained.

#![no_main]

use houserules_analysis::{explain, load_position};
use houserules_engine::Rng;
use houserules_notation::{play_text, write_actions};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [id, position, moves] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else { return };
    let game = &mut *houserules_fuzz::game(id);
    _ = load_position(game, position);
    for text in moves.split(';').take(12) {
        let mut before = game.fork();
        match play_text(game, text, Some(&mut Rng::new(0))) {
            Ok(actions) => _ = write_actions(&mut *before, &actions),
            Err(error) => {
                explain(game, text, &error);
                assert_eq!(game.position(), before.position(), "a refused move changed the position");
            }
        }
    }
});
