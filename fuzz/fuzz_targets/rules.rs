//! Any bytes are checked as a rule file, and played on both engines if they pass.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    houserules_fuzz::referee::judge(&houserules_records::decode_text(bytes), 0, 12);
});
