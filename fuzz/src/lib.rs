//! What the fuzz targets share.

#[path = "../../tests/random/referee.rs"]
pub mod referee;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use houserules_check::Program;
use houserules_engine::{Game, Rng, interpreter};
use houserules_notation::write_position;
use houserules_records::{Records, Replay, Writer};
use houserules_rules::Rules;

/// The built-in game with this id, or else chess, on each engine that can run it.
pub fn games(id: &str) -> Vec<Box<dyn Game>> {
    type Engines = OnceLock<Mutex<Vec<Box<dyn Game>>>>;
    static GAMES: LazyLock<HashMap<&str, Engines>> =
        LazyLock::new(|| houserules_games::games().map(|file| (file.id, OnceLock::new())).collect());
    let (id, engines) = GAMES.get_key_value(id).or_else(|| GAMES.get_key_value("chess")).unwrap();
    let engines = engines.get_or_init(|| {
        let rules: Arc<Rules> = Arc::new(Program::built_in(id).unwrap().resolve(&[]).unwrap());
        let compiled = houserules_fast::compile(&rules);
        std::iter::once(interpreter(rules)).chain(compiled).collect::<Vec<_>>().into()
    });
    engines.lock().unwrap().iter().map(|game| game.fork()).collect()
}

/// The built-in game on its quickest engine.
pub fn game(id: &str) -> Box<dyn Game> {
    games(id).pop().unwrap()
}

/// A position that was accepted must be one that play can go on from.
pub fn play_on(game: &mut dyn Game) {
    let mut rng = Rng::new(0);
    for _ in 0..4 {
        let Some(action) = game.random_action(&mut rng) else { return };
        game.apply(action);
    }
}

/// Replays each record as one of these games. What is then written must replay to the same position.
pub fn replay_records(bytes: &[u8], ids: &[&str]) {
    for record in Records::new(bytes).flatten().take(4) {
        let mut game = game(ids.iter().find(|&&id| record.tag("Event") == Some(id)).unwrap_or(&ids[0]));
        let rules = game.rules().clone();
        let replay = Replay::run(&mut *game, &record);
        let reached = write_position(&rules, &game.position());
        let written = Writer::new(&rules).unwrap().write(&mut *game, &record, &replay).unwrap();
        if replay.unfinished.is_empty() && replay.broken.is_none() {
            let again = Records::new(written.as_bytes()).next().unwrap().unwrap();
            Replay::run(&mut *game, &again);
            assert_eq!(write_position(&rules, &game.position()), reached, "{written}");
        }
    }
}
