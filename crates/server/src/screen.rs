//! The thread of one connection's screen, and that of its reports.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};

use houserules_web::{Job, Outbox, Screen};

use crate::hall::{Entrance, Hall};
use crate::{limits, threads};

/// How often the author's files are looked at.
const WATCH: Duration = Duration::from_millis(200);

/// The screen lasts until the result is dropped.
pub fn start(hall: Arc<Hall>, is_local: bool, outbox: Outbox) -> io::Result<SyncSender<String>> {
    let (inbox, messages) = mpsc::sync_channel::<String>(2 * limits::MESSAGES_AT_ONCE);
    threads::spawn(move || {
        let mut screen = Screen::new(hall.home.clone(), Arc::new(Entrance { hall, is_local }), outbox);
        let (mut reporter, mut looked): (Option<Sender<Job>>, _) = (None, Instant::now());
        loop {
            match messages.recv_timeout(WATCH) {
                Ok(message) => screen.take(&message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if looked.elapsed() >= WATCH {
                looked = Instant::now();
                screen.look_at_files();
            }
            for job in screen.jobs() {
                let unsent = match &reporter {
                    Some(reporter) => reporter.send(job).err().map(|error| error.0),
                    None => Some(job),
                };
                if let Some(job) = unsent {
                    reporter = start_reporter(job);
                }
            }
        }
    })?;
    Ok(inbox)
}

/// It takes a step of each job in turn.
fn start_reporter(first: Job) -> Option<Sender<Job>> {
    let (reporter, arrivals) = mpsc::channel();
    let work = move || {
        let mut jobs = VecDeque::from([first]);
        while let Some(job) = jobs.pop_front().or_else(|| arrivals.recv().ok()) {
            let rest = job.step();
            jobs.extend(arrivals.try_iter().chain(rest));
        }
    };
    threads::spawn_in_background(work).ok().map(|()| reporter)
}
