//! Lines of the engine protocol.

#![no_main]

use std::time::Duration;

use houserules_records::uci::Command;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut game = houserules_fuzz::game("chess");
    for line in String::from_utf8_lossy(bytes).lines() {
        match Command::parse(line) {
            Some(Command::SetOption { value, .. }) => game = houserules_fuzz::game(&value),
            Some(Command::Position(setup)) if setup.apply(&mut *game).is_ok() => houserules_fuzz::play_on(&mut *game),
            Some(Command::Go(go)) => _ = [0, 1].map(|side| go.budget(side, Duration::from_millis(10))),
            _ => {}
        }
    }
});
