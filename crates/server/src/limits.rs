//! How much the server takes. `docs/browser.md` lists these.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::threads::lock;

pub const TABLES: usize = 64;
/// To the host's address, and apart from those, of all guests together. So guests cannot shut the host out.
pub const CONNECTIONS: usize = 200;
pub const CONNECTIONS_OF_A_GUEST: usize = 32;
/// Past the limit, so many more are told why before they are closed.
const REFUSALS: usize = 16;
/// The head of a request.
pub const HEAD_BYTES: usize = 32 << 10;
/// Room for the largest rule file in base64. A guest's are at most [`houserules_web::GUEST_MESSAGE_BYTES`].
pub const MESSAGE_BYTES: usize = 2 << 20;
pub const MESSAGES_A_SECOND: usize = 30;
pub const MESSAGES_AT_ONCE: usize = 300;
/// A message counts once more for each so many of its bytes.
const BYTES_OF_A_MESSAGE: usize = 16 << 10;
/// Waiting for a page that does not read.
pub const UNSENT_BYTES: usize = 8 << 20;
/// For a request, and then for a `hello`.
pub const GREETING: Duration = Duration::from_secs(10);
/// For a page to take a message or a file, or to answer a ping.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Lets the program have a socket for every connection, and still save its games. macOS starts it with room for 256.
#[cfg(unix)]
pub(crate) fn make_room() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let (wanted, limit) = ((2 * CONNECTIONS + REFUSALS + 4 * TABLES) as u64, getrlimit(Resource::Nofile));
    let current = limit.current.map(|current| current.max(wanted).min(limit.maximum.unwrap_or(u64::MAX)));
    // If that is refused, connections past the system's limit wait for others to end.
    _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
}

/// Counts connections by their [`Origin`].
#[derive(Default)]
pub(crate) struct Crowd(Mutex<HashMap<Origin, usize>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    ThisMachine,
    Guest(IpAddr),
    Refused,
}

/// One connection's room, until it is dropped.
pub(crate) struct Place(Arc<Crowd>, Origin);

impl Crowd {
    /// A connection from `peer` to this machine's address `called`. `None` if there is not even room to refuse it.
    pub fn enter(self: &Arc<Self>, peer: IpAddr, called: IpAddr) -> Option<Place> {
        let mut counts = lock(&self.0);
        let count = |origin| counts.get(&origin).copied().unwrap_or(0);
        let guests = counts.iter().filter(|(origin, _)| matches!(origin, Origin::Guest(_))).map(|(_, count)| count);
        let origin = if peer.is_loopback() && called == Ipv4Addr::LOCALHOST {
            Some(Origin::ThisMachine).filter(|&origin| count(origin) < CONNECTIONS)
        } else {
            let has_room = guests.sum::<usize>() < CONNECTIONS;
            Some(Origin::Guest(peer)).filter(|&origin| has_room && count(origin) < CONNECTIONS_OF_A_GUEST)
        };
        let origin = origin.or((count(Origin::Refused) < REFUSALS).then_some(Origin::Refused))?;
        *counts.entry(origin).or_default() += 1;
        Some(Place(self.clone(), origin))
    }
}

impl Place {
    pub fn is_refused(&self) -> bool {
        self.1 == Origin::Refused
    }

    pub fn is_local(&self) -> bool {
        self.1 == Origin::ThisMachine
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = lock(&self.0.0);
        counts.entry(self.1).and_modify(|count| *count -= 1);
        counts.retain(|_, count| *count > 0);
    }
}

/// The rate of one connection's messages.
pub(crate) struct Pace {
    /// When all of them so far would have been sent, at the steady rate.
    paid_until: Instant,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { paid_until: now }
    }

    pub fn allows(&mut self, bytes: usize, now: Instant) -> bool {
        let time_of = |messages: usize| Duration::from_secs(messages as u64) / MESSAGES_A_SECOND as u32;
        self.paid_until = self.paid_until.max(now) + time_of(1 + bytes / BYTES_OF_A_MESSAGE);
        self.paid_until <= now + time_of(MESSAGES_AT_ONCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_guest_shuts_out_another_and_all_of_them_not_the_host() {
        let crowd = Arc::new(Crowd::default());
        let own = IpAddr::from(Ipv4Addr::LOCALHOST);
        let guest = |number: usize| crowd.enter(IpAddr::from([192, 168, 0, number as u8]), own).unwrap();
        let mut places: Vec<_> = (0..CONNECTIONS_OF_A_GUEST).map(|_| guest(0)).collect();
        assert!(guest(0).is_refused());
        places.extend((CONNECTIONS_OF_A_GUEST..CONNECTIONS).map(guest));
        assert!(places.iter().all(|place| !place.is_refused() && !place.is_local()));
        assert!(guest(1).is_refused());
        assert!(crowd.enter(own, own).unwrap().is_local());
        places.remove(0);
        assert!(!guest(0).is_refused());
    }

    #[test]
    fn a_burst_is_allowed_and_then_a_steady_rate() {
        let began = Instant::now();
        let mut pace = Pace::new(began);
        assert!((0..MESSAGES_AT_ONCE).all(|_| pace.allows(10, began)));
        let later = began + Duration::from_secs(1);
        assert_eq!((0..1000).take_while(|_| pace.allows(10, later)).count(), MESSAGES_A_SECOND);
        let mut pace = Pace::new(began);
        assert_eq!((0..1000).take_while(|_| pace.allows(MESSAGE_BYTES, began)).count(), 2);
    }
}
