//! The server, through the messages that a page would send. `tests/browser` has the page itself.

mod author;
mod client;
mod guards;
mod seats;

use serde_json::Value;

use crate::sandbox::Sandbox;
use client::Server;

fn serve(sandbox: &Sandbox, flags: &str) -> Server {
    Server::start(sandbox.command(), flags)
}

fn text(message: &Value) -> &str {
    message["text"].as_str().unwrap()
}

/// The given field of each item of a list.
fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
