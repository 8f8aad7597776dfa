//! What `worker.js` calls, and what it provides. Only numbers and UTF-8 cross over, so no generator of glue is needed.
//!
//! The compiler counts naming a symbol as unsafe, and nothing else here is. The invariants are that no other symbol has
//! these names, and that the script writes only into the bytes that `reserve` has just given it.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use crate::{Browser, Worker};

#[link(wasm_import_module = "browser")]
unsafe extern "C" {
    safe fn post(text: *const u8, length: usize);
    safe fn store(text: *const u8, length: usize);
    safe fn milliseconds() -> f64;
    safe fn random32() -> u32;
}

struct Script;

impl Browser for Script {
    fn post(&self, json: &str) {
        post(json.as_ptr(), json.len());
    }

    fn store(&self, kept: &str) {
        store(kept.as_ptr(), kept.len());
    }

    fn now(&self) -> Duration {
        Duration::try_from_secs_f64(milliseconds() / 1000.0).unwrap_or_default()
    }

    fn random(&self) -> u64 {
        u64::from(random32()) << 32 | u64::from(random32())
    }
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static WORKER: RefCell<Worker> = RefCell::new(Worker::new(Arc::new(Script)));
}

fn input() -> String {
    String::from_utf8_lossy(&INPUT.take()).into_owned()
}

/// Where to write the text for the next call.
#[unsafe(no_mangle)]
extern "C" fn houserules_reserve(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn houserules_recall() {
    WORKER.with_borrow(|worker| worker.recall(&input()));
}

#[unsafe(no_mangle)]
extern "C" fn houserules_take() {
    WORKER.with_borrow_mut(|worker| worker.take(&input()));
}

/// In how many milliseconds to call again, or -1.
#[unsafe(no_mangle)]
extern "C" fn houserules_step() -> f64 {
    WORKER.with_borrow_mut(Worker::step).map_or(-1.0, |wait| wait.as_secs_f64() * 1000.0)
}
