//! The conversation with the editor.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use houserules_rules::Severity;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::documents::Documents;
use crate::{Host, diagnostics, requests};

/// How long the typing must have stopped before games are played, which takes far longer than reading.
const PAUSE: Duration = Duration::from_millis(500);

/// Serves one editor on standard input and output.
///
/// # Errors
/// A message, if the editor breaks the protocol or leaves without asking the server to shut down.
pub fn serve(host: &Host) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let documents = Documents { host, open: BTreeMap::new() };
    let mut server = Server { connection, documents, unread: BTreeSet::new(), unplayed: BTreeSet::new() };
    server.run()?;
    drop(server);
    threads.join().map_err(|error| error.to_string())
}

struct Server<'a> {
    connection: Connection,
    documents: Documents<'a>,
    /// The URIs of the files whose text is still to be checked, and of those that are still to be played.
    unread: BTreeSet<String>,
    unplayed: BTreeSet<String>,
}

impl Server<'_> {
    fn run(&mut self) -> Result<(), String> {
        let (id, _) = self.connection.initialize_start().map_err(|error| error.to_string())?;
        let about = json!({ "name": "houserules", "version": env!("CARGO_PKG_VERSION") });
        let answer = json!({ "capabilities": requests::capabilities(), "serverInfo": about });
        self.connection.initialize_finish(id, answer).map_err(|error| error.to_string())?;
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request) => {
                    if self.connection.handle_shutdown(&request).map_err(|error| error.to_string())? {
                        return Ok(());
                    }
                    self.send(self.answer(request));
                }
                Message::Notification(notice) if notice.method == "exit" => break,
                Message::Notification(notice) => _ = self.note(&notice),
                Message::Response(_) => {}
            }
        }
        Err("the editor left without asking the server to shut down".into())
    }

    /// Checks files only while no message waits, so that a burst of typing costs one check.
    fn next_message(&mut self) -> Option<Message> {
        while !(self.unread.is_empty() && self.unplayed.is_empty()) {
            let wait = if self.unread.is_empty() { PAUSE } else { Duration::ZERO };
            match self.connection.receiver.recv_timeout(wait) {
                Err(silence) if silence.is_timeout() => self.check_one(),
                other => return other.ok(),
            }
        }
        self.connection.receiver.recv().ok()
    }

    fn check_one(&mut self) {
        let plays = self.unread.is_empty();
        let uri = self.unread.pop_first().or_else(|| self.unplayed.pop_first());
        let Some(loaded) = uri.and_then(|uri| self.documents.load(&uri)) else { return };
        let mut mistakes = loaded.program.check();
        if plays {
            let found = (self.documents.host.check_by_play)(&loaded.program);
            if found.is_empty() {
                return;
            }
            mistakes.extend(found);
        } else if mistakes.iter().all(|mistake| mistake.severity() == Severity::Warning) {
            self.unplayed.insert(loaded.uri.to_owned());
        }
        self.publish(diagnostics::published(&loaded, &mistakes));
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let Some(handler) = requests::handler(&method) else {
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("there is no method `{method}`"));
        };
        match params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.load(uri)) {
            Some(loaded) => Response::new_ok(id, handler(&loaded, &params)),
            None => Response::new_err(id, ErrorCode::InvalidParams as i32, "that document is not open".into()),
        }
    }

    /// A notification that lacks something is passed over, since it cannot be answered.
    fn note(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let document = &params["textDocument"];
        let (uri, version) = (document["uri"].as_str()?, document["version"].clone());
        match method.strip_prefix("textDocument/")? {
            "didOpen" => self.documents.set(uri, document["text"].as_str()?, version),
            "didChange" => {
                self.documents.set(uri, params["contentChanges"].as_array()?.last()?["text"].as_str()?, version)
            }
            "didSave" => {}
            "didClose" => {
                self.documents.open.remove(uri);
                self.publish(json!({ "uri": uri, "diagnostics": [] }));
            }
            _ => return None,
        }
        // Any open file may extend this one.
        self.unread = self.documents.open.keys().cloned().collect();
        self.unplayed.clear();
        Some(())
    }

    fn publish(&self, params: Value) {
        self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
    }

    /// If the editor has gone, the next message to be read will show it.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }
}
