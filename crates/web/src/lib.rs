//! The host of the page, with no transport, file or thread of its own.
//!
//! Each connection is a [`Screen`], which takes the page's messages and answers through an [`Outbox`]. Each open table
//! is a [`Sitting`], which takes [`Order`]s from its screens. What takes long is a [`Thought`] or a [`Job`], which the
//! host runs where it likes. The server and the WebAssembly worker supply the rest, as a [`Home`] and its [`Tables`].

mod address;
mod host;
mod jobs;
pub mod protocol;
mod reports;
mod screen;
mod sitting;
mod subject;

pub use host::{Door, Home, Keeper, Link, Listing, Opened, Outbox, Pass, Tables};
pub use jobs::Job;
pub use screen::{GUEST_MESSAGE_BYTES, Screen};
pub use sitting::{Order, Sitting, Thought};
pub use subject::{Subject, reopen};
