//! A saved game is read, written again and replayed under the rules that it holds.

#![no_main]

use houserules_analysis::new_game;
use houserules_check::Program;
use houserules_records::{Records, Replay, SavedGame, decode_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let record = Records::new(bytes).next();
    let Ok(saved) = SavedGame::from_ron(&decode_text(bytes)) else { return };
    assert_eq!(SavedGame::from_ron(&saved.to_ron()).ok().as_ref(), Some(&saved));
    if let (Ok(rules), Some(Ok(record))) = (Program::from_sources(saved.sources()).resolve(&saved.settings()), record) {
        Replay::run(&mut *new_game(&rules.into()), &record);
    }
});
