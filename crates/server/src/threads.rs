use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// As much as a main thread usually has, since the engines recurse.
const STACK_BYTES: usize = 16 << 20;

pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// For thinking, which gives way to the threads that answer people. Only Linux has such a rank for a single thread.
pub fn spawn_in_background(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    spawn(|| {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
        work();
    })
}

/// What the server locks is whole between any two statements, so a panic elsewhere spoils none of it.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
