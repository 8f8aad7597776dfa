//! The host of the page that needs no server. `worker.js` runs it as WebAssembly, and `scripts/build-page` puts both
//! into one HTML file.
//!
//! There is one screen and one thread, so thoughts and reports take turns with the page's messages.

#[cfg(target_arch = "wasm32")]
mod exports;
mod home;
mod shelf;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use houserules_web::protocol::Tell;
use houserules_web::{Job, Screen, Thought};

use home::Tab;

/// What the browser does for the worker.
pub trait Browser: Send + Sync {
    /// Gives the page a message.
    fn post(&self, json: &str);
    /// Keeps a text for the next visit.
    fn store(&self, kept: &str);
    /// From any moment.
    fn now(&self) -> Duration;
    fn random(&self) -> u64;
}

pub struct Worker {
    tab: Arc<Tab>,
    screen: Screen,
    /// Each with the id of its table.
    thoughts: VecDeque<(String, Thought)>,
    jobs: VecDeque<Job>,
}

impl Worker {
    pub fn new(browser: Arc<dyn Browser>) -> Self {
        let tab = Arc::new(Tab::new(browser.clone()));
        let screen = Screen::new(tab.clone(), tab.clone(), Arc::new(move |tell: Tell| browser.post(&tell.to_json())));
        Self { tab, screen, thoughts: VecDeque::new(), jobs: VecDeque::new() }
    }

    /// Takes what was stored at an earlier visit, or by another tab.
    pub fn recall(&self, kept: &str) {
        self.tab.shelf.recall(kept);
    }

    /// Takes a message of the page. [`step`](Self::step) is due after it.
    pub fn take(&mut self, message: &str) {
        self.screen.take(message);
        self.jobs.extend(self.screen.jobs());
        self.advance();
    }

    /// Does one piece of work. The result is how soon the next is due, if there is any.
    pub fn step(&mut self) -> Option<Duration> {
        let now = || self.tab.browser.now();
        if let Some((id, thought)) = self.thoughts.pop_front() {
            if lock(&self.tab.sittings).contains_key(&id) {
                self.tab.send(&id, thought.run(&now));
            }
        } else if let Some(job) = self.jobs.pop_front() {
            self.jobs.extend(job.step());
        }
        let wake = self.advance().map(|wake| wake.saturating_sub(self.tab.browser.now()));
        if self.thoughts.is_empty() && self.jobs.is_empty() { wake } else { Some(Duration::ZERO) }
    }

    fn advance(&mut self) -> Option<Duration> {
        let mut sittings = lock(&self.tab.sittings);
        for (id, sitting) in sittings.iter_mut() {
            self.thoughts.extend(sitting.advance(self.tab.browser.now()).into_iter().map(|it| (id.clone(), it)));
        }
        sittings.values().filter_map(|sitting| sitting.wake()).min()
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
