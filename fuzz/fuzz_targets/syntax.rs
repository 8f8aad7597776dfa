//! Any bytes are parsed and formatted. This goes much faster than `rules`, which also checks and plays.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    houserules_fuzz::referee::reads_and_formats_safely(&String::from_utf8_lossy(bytes));
});
