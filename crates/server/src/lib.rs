//! Serves the page and its tables to browsers.
//!
//! One thread does all the reading and writing, and never waits for a peer. Each connection and each table has a thread
//! of its own, and so has each thought, so that none holds up another.

mod hall;
mod http;
pub mod limits;
mod page;
mod screen;
mod secret;
mod socket;
mod table;
mod threads;

use std::io;
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::sync::Arc;

use houserules_web::{Home, Opened};

use hall::Hall;

/// Unless it is taken. Links outlast a restart only on the same port.
const USUAL_PORT: u16 = 6464;

/// Who can reach the server.
#[derive(Clone, Copy)]
pub enum Reach {
    ThisMachine,
    /// By this one of the machine's addresses, or else by all of them.
    Network(Option<Ipv4Addr>),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {address}:{port}: {cause}")]
    Listen { address: Ipv4Addr, port: u16, cause: io::Error },
    #[error("this machine is on no network")]
    NoNetwork,
    #[error("the system gives no random numbers: {0}")]
    NoSecret(getrandom::Error),
}

pub struct Server {
    listeners: Vec<TcpListener>,
    port: u16,
    hall: Arc<Hall>,
}

impl Server {
    /// Port 0 is any free one.
    ///
    /// # Errors
    /// If it cannot listen.
    pub fn bind(home: Arc<dyn Home>, reach: Reach, port: Option<u16>) -> Result<Self, Error> {
        let (mut addresses, shown) = match reach {
            Reach::ThisMachine => (vec![Ipv4Addr::LOCALHOST], None),
            Reach::Network(Some(address)) if !address.is_unspecified() => {
                (vec![address, Ipv4Addr::LOCALHOST], Some(address))
            }
            Reach::Network(_) => (vec![Ipv4Addr::UNSPECIFIED], Some(own_address().ok_or(Error::NoNetwork)?)),
        };
        addresses.dedup();
        let (listeners, port) = match port {
            Some(port) => listen(&addresses, port),
            None => listen(&addresses, USUAL_PORT).or_else(|_| listen(&addresses, 0)),
        }?;
        let hall =
            Hall::new(home, shown.map(|address| format!("http://{address}:{port}/"))).map_err(Error::NoSecret)?;
        Ok(Self { listeners, port, hall: Arc::new(hall) })
    }

    /// Opens a table. The result is its id, and any links to it with the names of their sides.
    ///
    /// # Errors
    /// A sentence.
    pub fn open(&self, opened: Opened) -> Result<(String, Vec<(String, String)>), String> {
        self.hall.open(opened).map(|(door, links)| (door.id, links))
    }

    /// The host's address, for the gallery or for a table.
    pub fn address(&self, table: Option<&str>) -> String {
        self.address_with(self.hall.host_secret(), table)
    }

    /// The same for one use, soon. Every user of a machine can read the command line that starts a browser.
    pub fn address_for_once(&self, table: Option<&str>) -> Option<String> {
        Some(self.address_with(&self.hall.issue_ticket()?, table))
    }

    fn address_with(&self, secret: &str, table: Option<&str>) -> String {
        let table = table.map(|id| format!("&t={id}")).unwrap_or_default();
        format!("http://{}:{}/#k={secret}{table}", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Gives what closes every table, and returns once their games are saved.
    pub fn closer(&self) -> impl Fn() + Send + use<> {
        let hall = self.hall.clone();
        move || hall.close_all()
    }

    /// Serves until the program ends.
    ///
    /// # Errors
    /// If the system cannot watch the sockets.
    pub fn run(self) -> io::Result<()> {
        #[cfg(unix)]
        limits::make_room();
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let crowd = Arc::new(limits::Crowd::default());
            for listener in self.listeners {
                listener.set_nonblocking(true)?;
                tokio::spawn(http::accept(listener.try_into()?, self.hall.clone(), crowd.clone()));
            }
            std::future::pending().await
        })
    }
}

/// On one port, which the result tells.
fn listen(addresses: &[Ipv4Addr], mut port: u16) -> Result<(Vec<TcpListener>, u16), Error> {
    let mut listeners = Vec::new();
    for &address in addresses {
        let failed = move |cause| Error::Listen { address, port, cause };
        let listener = TcpListener::bind((address, port)).map_err(failed)?;
        port = listener.local_addr().map_err(failed)?.port();
        listeners.push(listener);
    }
    Ok((listeners, port))
}

/// The one that a phone in the same home is most likely to reach: routers give out 192.168, and containers take 172.
fn own_address() -> Option<Ipv4Addr> {
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) if !address.is_loopback() => Some(address),
        _ => None,
    });
    addresses.min_by_key(|it| (it.is_link_local(), !it.is_private(), it.octets()[0] == 172, it.octets()[0] != 192))
}
