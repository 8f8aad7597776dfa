//! The server, through the messages that a page would send. `tests/browser` has the page itself.

mod author;
mod client;
mod guards;
mod limits;
mod seats;
mod secrets;

use serde_json::Value;

use crate::sandbox::Sandbox;
use client::Server;

const TIC_TAC_TOE: &str = "tic-tac-toe --lan --players human,human";

fn serve(sandbox: &Sandbox, flags: &str) -> Server {
    Server::start(sandbox.command(), &format!("--no-open {flags}"))
}

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap()
}

fn text(message: &Value) -> &str {
    message["text"].as_str().unwrap()
}

/// The given field of each item of a list.
fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
