//! The id of a game, and on the next line a position. One that is accepted reads back from how it is written.

#![no_main]

use houserules_analysis::load_position;
use houserules_notation::{write_fen, write_position};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (id, position) = text.split_once('\n').unwrap_or(("", text));
    for mut game in houserules_fuzz::games(id) {
        if load_position(&mut *game, position).is_ok() && game.fault().is_none() {
            let written = write_position(game.rules(), &game.position());
            write_fen(&*game, 1);
            houserules_fuzz::play_on(&mut *game);
            load_position(&mut *game, &written).unwrap_or_else(|error| panic!("{written}: {error}"));
            assert_eq!(write_position(game.rules(), &game.position()), written);
        }
    }
});
