//! An author's reports, which are made a step at a time so that they hold up no game.

use std::sync::Arc;

use houserules_analysis::Progress;

use crate::Outbox;
use crate::protocol::Tell;

/// What a screen has asked for and may yet call off.
#[derive(Default)]
pub(crate) struct Ticket {
    /// Stopped when what has been found so far is enough.
    pub run: Progress,
    /// Stopped when nothing more of it is wanted.
    pub interest: Progress,
}

impl Ticket {
    pub fn cancel(&self) {
        self.interest.stop();
        self.run.stop();
    }
}

/// Gives the next message, and whether more will follow.
pub(crate) type Steps = Box<dyn FnMut(&Ticket) -> (Tell, bool) + Send>;

pub struct Job {
    pub(crate) steps: Steps,
    pub(crate) ticket: Arc<Ticket>,
    pub(crate) outbox: Outbox,
}

impl Job {
    /// Does a part, and gives itself back if there is more to do.
    pub fn step(mut self) -> Option<Self> {
        if self.ticket.interest.is_stopped() {
            return None;
        }
        let (tell, goes_on) = (self.steps)(&self.ticket);
        if !self.ticket.interest.is_stopped() {
            (self.outbox)(tell);
        }
        goes_on.then_some(self)
    }
}
