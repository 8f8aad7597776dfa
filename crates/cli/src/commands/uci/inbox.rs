//! The commands of the GUI, which may come while the engine thinks.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use houserules_notation::quotable;
use houserules_records::uci::Command;

use crate::output;

/// A command, or a line that holds none.
pub type Message = Result<Command, String>;

pub struct Inbox {
    arriving: Receiver<Message>,
    /// What came during a search, and is for after it.
    deferred: VecDeque<Message>,
}

/// What a search has to heed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    Stop,
    PonderHit,
    /// No `stop` can come any more.
    Closed,
}

impl Inbox {
    pub fn of_standard_input() -> Self {
        let (sender, arriving) = mpsc::channel();
        std::thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line);
                let message = Command::parse(&line).ok_or_else(|| quotable(line.trim()));
                if !line.trim().is_empty() && sender.send(message).is_err() {
                    break;
                }
            }
        });
        Self { arriving, deferred: VecDeque::new() }
    }

    /// Waits for the next command. `None` at the end of the input.
    pub fn next(&mut self) -> Option<Message> {
        self.deferred.pop_front().or_else(|| self.arriving.recv().ok())
    }

    /// During a search: answers `isready`, and defers all that is not about the search.
    pub fn signal(&mut self, may_wait: bool) -> Option<Signal> {
        // A `stop` may have come, behind this search's own `go`, while an earlier search was on.
        let is_stop = |message: &Message| matches!(message, Ok(Command::Stop | Command::Quit));
        while !self.deferred.iter().any(is_stop) {
            let message =
                if may_wait { self.arriving.recv().map_err(TryRecvError::from) } else { self.arriving.try_recv() };
            match message {
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => return Some(Signal::Closed),
                // If the output is gone, the next line printed ends the session.
                Ok(Ok(Command::IsReady)) => _ = output::say("readyok"),
                Ok(Ok(Command::PonderHit)) => return Some(Signal::PonderHit),
                Ok(message) => self.deferred.push_back(message),
            }
        }
        Some(Signal::Stop)
    }
}
