//! The conversation with the editor.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use houserules_rules::Severity;
use serde_json::{Value, json};

use crate::client::Client;
use crate::documents::Documents;
use crate::transport::{Incoming, Messages, send};
use crate::{Host, diagnostics, requests};

/// How long the typing must have stopped before games are played, which takes far longer than reading.
const PAUSE: Duration = Duration::from_millis(500);

// The protocol's numbers for what is wrong with a message.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const NOT_INITIALIZED: i32 = -32002;

type Answer = Result<Value, (i32, String)>;

/// Serves one editor on standard input and output.
///
/// # Errors
/// A message, if the editor leaves without asking the server to shut down.
pub fn serve(host: &Host) -> Result<(), String> {
    let (sender, incoming) = mpsc::channel();
    std::thread::spawn(move || Messages::new(std::io::stdin().lock()).try_for_each(|message| sender.send(message)));
    let (documents, unread, unplayed) = (Documents { host, open: BTreeMap::new() }, BTreeSet::new(), BTreeSet::new());
    let mut server = Server { incoming, stage: Stage::Unstarted, documents, unread, unplayed };
    while let Some(message) = server.next_message() {
        match message {
            Ok(message) if message["method"] == "exit" => break,
            Ok(message) => server.handle(message),
            Err(reason) => reply(Value::Null, Err((PARSE_ERROR, reason))),
        }
    }
    match server.stage {
        Stage::ShutDown => Ok(()),
        _ => Err("the editor left without asking the server to shut down".into()),
    }
}

fn reply(id: Value, answer: Answer) {
    send(match answer {
        Ok(result) => json!({ "id": id, "result": result }),
        Err((code, message)) => json!({ "id": id, "error": { "code": code, "message": message } }),
    });
}

enum Stage {
    Unstarted,
    Serving(Client),
    ShutDown,
}

struct Server<'a> {
    incoming: Receiver<Incoming>,
    stage: Stage,
    documents: Documents<'a>,
    /// The URIs of the files whose text is still to be checked, and of those that are still to be played.
    unread: BTreeSet<String>,
    unplayed: BTreeSet<String>,
}

impl Server<'_> {
    fn handle(&mut self, message: Value) {
        let id = message.get("id").filter(|id| id.is_number() || id.is_string());
        let is_response = message.get("result").or(message.get("error")).is_some();
        match (message["method"].as_str(), id) {
            (Some(method), Some(id)) => reply(id.clone(), self.answer(method, &message["params"])),
            (Some(method), None) if message["id"].is_null() => _ = self.note(method, &message["params"]),
            (None, _) if is_response => {}
            _ => {
                let reason = "a request is an object with a `method`, and an `id` that is a number or a string";
                reply(id.cloned().unwrap_or_default(), Err((INVALID_REQUEST, reason.into())));
            }
        }
    }

    /// Checks files only while no message waits, so that a burst of typing costs one check.
    fn next_message(&mut self) -> Option<Incoming> {
        while matches!(self.stage, Stage::Serving(_)) && !(self.unread.is_empty() && self.unplayed.is_empty()) {
            let wait = if self.unread.is_empty() { PAUSE } else { Duration::ZERO };
            match self.incoming.recv_timeout(wait) {
                Err(RecvTimeoutError::Timeout) => self.check_one(),
                other => return other.ok(),
            }
        }
        self.incoming.recv().ok()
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

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        match (&self.stage, method) {
            (Stage::Unstarted, "initialize") => {
                self.stage = Stage::Serving(Client::new(params));
                let about = json!({ "name": "houserules", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": requests::capabilities(), "serverInfo": about }))
            }
            (Stage::Unstarted, _) => Err((NOT_INITIALIZED, "the first request must be `initialize`".into())),
            (Stage::ShutDown, _) => Err((INVALID_REQUEST, "the server has shut down, and waits for `exit`".into())),
            (Stage::Serving(_), "initialize") => Err((INVALID_REQUEST, "the server is already initialized".into())),
            (Stage::Serving(_), "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving(client), _) => {
                let handler =
                    requests::handler(method).ok_or((METHOD_NOT_FOUND, format!("there is no method `{method}`")))?;
                let loaded = params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.load(uri));
                let loaded = loaded.ok_or((INVALID_PARAMS, "that document is not open".into()))?;
                let mut params = params.clone();
                self.documents.shift_first_lines(loaded.uri, &mut params, -1);
                let mut result = handler(&loaded, &params).unwrap_or_default();
                client.fit_result(method, loaded.uri, &mut result);
                self.documents.shift_first_lines(loaded.uri, &mut result, 1);
                Ok(result)
            }
        }
    }

    /// A notification that lacks something, or comes at the wrong time, is passed over, since it cannot be answered.
    fn note(&mut self, method: &str, params: &Value) -> Option<()> {
        let document = &params["textDocument"];
        let (uri, version) = (document["uri"].as_str()?, document["version"].clone());
        match method.strip_prefix("textDocument/").filter(|_| matches!(self.stage, Stage::Serving(_)))? {
            "didOpen" => self.documents.set(uri, document["text"].as_str()?, version),
            "didChange" => {
                for change in params["contentChanges"].as_array()? {
                    self.documents.change(uri, change, version.clone());
                }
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

    fn publish(&self, mut params: Value) {
        let Stage::Serving(client) = &self.stage else { return };
        client.fit_diagnostics(&mut params);
        self.documents.shift_first_lines("", &mut params, 1);
        send(json!({ "method": "textDocument/publishDiagnostics", "params": params }));
    }
}
