//! The thread of one table.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use houserules_web::{Listing, Order, Sitting, Thought};

use crate::threads::{self, lock};

/// A screen that has more for its table waits, and holds up only itself.
const WAITING_ORDERS: usize = 64;
/// So that a clock of days is no longer a wait than any system can count.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// An order, with what to drop once it has been carried out.
type Letter = (Order, Sender<()>);

#[derive(Clone)]
pub struct Handle {
    letters: SyncSender<Letter>,
    status: Arc<Mutex<Status>>,
}

#[derive(Clone)]
pub struct Status {
    pub listing: Listing,
    pub deserted_since: Option<Instant>,
    pub is_closed: bool,
}

impl Handle {
    pub fn start(mut sitting: Sitting) -> io::Result<Self> {
        let (letters, received) = mpsc::sync_channel(WAITING_ORDERS);
        let status = Status { listing: sitting.listing(), deserted_since: None, is_closed: false };
        let handle = Self { letters, status: Arc::new(Mutex::new(status)) };
        let own = handle.clone();
        threads::spawn(move || {
            let receipt = catch_unwind(AssertUnwindSafe(|| own.attend(&mut sitting, &received)));
            if receipt.is_err() {
                sitting.take(failure(), Duration::ZERO);
            }
            lock(&own.status).is_closed = true;
            if receipt.is_ok() {
                sitting.close();
            }
            received.try_iter().for_each(|(order, _)| order.turn_back());
        })?;
        Ok(handle)
    }

    pub fn status(&self) -> Status {
        lock(&self.status).clone()
    }

    /// An order that parts a screen from the table is waited for, so that nothing of the table follows what comes next.
    pub fn send(&self, order: Order) {
        let ((receipt, done), waits) = (mpsc::channel(), order.is_parting());
        match self.letters.send((order, receipt)) {
            Ok(()) if waits => _ = done.recv(),
            Ok(()) => {}
            Err(unsent) => unsent.0.0.turn_back(),
        }
    }

    /// Until the table closes. The result is the receipt for the order that closed it.
    fn attend(&self, sitting: &mut Sitting, letters: &Receiver<Letter>) -> Option<Sender<()>> {
        let (began, mut receipt) = (Instant::now(), None);
        while !sitting.is_closed() {
            for thought in sitting.advance(began.elapsed()) {
                if self.think(thought, began).is_err() {
                    sitting.take(failure(), began.elapsed());
                    return None;
                }
            }
            let deserted_since =
                sitting.is_deserted().then(|| self.status().deserted_since.unwrap_or_else(Instant::now));
            *lock(&self.status) = Status { listing: sitting.listing(), deserted_since, is_closed: false };
            receipt = None;
            let wait = sitting.wake().map_or(LONGEST_WAIT, |wake| wake.saturating_sub(began.elapsed()));
            if let Ok((order, owed)) = letters.recv_timeout(wait.min(LONGEST_WAIT)) {
                receipt = Some(owed);
                sitting.take(order, began.elapsed());
            }
        }
        receipt
    }

    fn think(&self, thought: Thought, began: Instant) -> io::Result<()> {
        let table = self.clone();
        threads::spawn_in_background(move || {
            table.send(
                catch_unwind(AssertUnwindSafe(|| thought.run(&|| began.elapsed()))).unwrap_or_else(|_| failure()),
            );
        })
    }
}

fn failure() -> Order {
    Order::close(Some("This table has failed. Its game is saved as it stood before, and can be opened again.".into()))
}
