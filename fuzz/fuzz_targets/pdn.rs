//! Games of draughts. The tag `Event` picks the variant.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let ids = ["russian-draughts", "english-draughts-official", "international-draughts", "column-draughts"];
    houserules_fuzz::replay_records(bytes, &ids);
});
