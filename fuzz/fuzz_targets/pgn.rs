//! Games of chess. The tag `Event` picks the variant.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    houserules_fuzz::replay_records(bytes, &["chess", "crazyhouse-official", "atomic-official", "two-move-chess"]);
});
