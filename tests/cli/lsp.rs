//! Talks to `houserules lsp` as an editor does.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

struct Editor {
    sandbox: Sandbox,
    server: Child,
    messages: Receiver<Value>,
    version: u64,
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let heading: Vec<_> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = heading.iter().find_map(|line| line.strip_prefix("Content-Length: "))?.parse().unwrap();
    Some(serde_json::from_reader(output.take(length)).unwrap())
}

impl Editor {
    fn start() -> Self {
        let markdown = json!(["markdown", "plaintext"]);
        Self::launch().initialize(json!({
            "hover": { "contentFormat": markdown },
            "completion": { "completionItem": { "documentationFormat": markdown } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "publishDiagnostics": { "relatedInformation": true },
        }))
    }

    fn launch() -> Self {
        let sandbox = Sandbox::new();
        let mut server = sandbox.command().arg("lsp").env("XDG_CACHE_HOME", sandbox.path("cache")).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|one| sender.send(one))
        });
        Self { sandbox, server, messages, version: 0 }
    }

    fn initialize(mut self, capabilities: Value) -> Self {
        let answer = self.request("initialize", json!({ "capabilities": { "textDocument": capabilities } }));
        assert_eq!(answer["result"]["capabilities"]["hoverProvider"], true);
        self.send(json!({ "method": "initialized", "params": {} }));
        self
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write(&framed(&message.to_string()));
    }

    fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn wait_for(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let next = || self.messages.recv_timeout(Duration::from_secs(60)).expect("the server is silent");
        std::iter::repeat_with(next).find(wanted).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == 1)
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.sandbox.path(name).display()).replace(' ', "%20")
    }

    fn open(&mut self, name: &str, text: &str) -> Value {
        self.version += 1;
        let document =
            json!({ "uri": self.uri(name), "languageId": "houserules", "version": self.version, "text": text });
        self.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
        self.wait_for(|message| message["params"]["version"] == self.version)["params"]["diagnostics"].take()
    }

    fn change(&mut self, name: &str, text: &str) -> Value {
        self.version += 1;
        let document = json!({ "uri": self.uri(name), "version": self.version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.send(json!({ "method": "textDocument/didChange", "params": params }));
        self.wait_for(|message| message["params"]["version"] == self.version)["params"]["diagnostics"].take()
    }

    fn ask(&mut self, what: &str, name: &str, (line, character): (u32, u32)) -> Value {
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": line, "character": character } });
        self.request(&format!("textDocument/{what}"), params)["result"].take()
    }

    /// What is offered at the end of this text.
    fn offers(&mut self, text: &str) -> Vec<String> {
        self.open("new.game", text);
        let items = self.ask("completion", "new.game", (text.matches('\n').count() as u32, 999));
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    fn leave(mut self) {
        assert_eq!(self.request("shutdown", Value::Null)["result"], Value::Null);
        self.send(json!({ "method": "exit" }));
        assert!(self.server.wait().unwrap().success());
    }
}

fn framed(body: &str) -> Vec<u8> {
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into()
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn mistakes_come_and_go_as_one_types_and_columns_count_utf16() {
    let mut editor = Editor::start();
    let text = "game \"A\" extends chess\r\nrule hill \"Царь 👑\": win when own kng on e4\r\n";
    let found = editor.open("my game.game", text);
    assert_eq!(
        (found.as_array().unwrap().len(), &found[0]["range"], &found[0]["code"]),
        (1, &range(1, 34, 37), &json!("E014"))
    );
    assert!(found[0]["message"].as_str().unwrap().contains("did you mean `king`?"));
    assert_eq!(editor.change("my game.game", &text.replace("kng", "king")), json!([]));
    assert_eq!(editor.ask("hover", "my game.game", (1, 34))["range"], range(1, 34, 38));
    editor.send(json!({ "method": "textDocument/didClose", "params": { "textDocument": { "uri": editor.uri("my game.game") } } }));
    editor.wait_for(|message| message["params"]["diagnostics"] == json!([]) && message["params"]["version"].is_null());
    editor.leave();
}

#[test]
fn piles_suits_and_ranks_are_offered_explained_and_found() {
    let mut editor = Editor::start();
    let head = "game \"A\" extends durak\ncards jokers: [2 joker]\n";
    let offers = editor.offers(&format!("{head}rule r: after turn {{ "));
    for word in ["stock", "hearts", "queen", "joker", "deal", "shuffle", "top", "suit", "card"] {
        assert!(offers.iter().any(|offer| offer == word), "{word}");
    }
    editor.open("a.game", &format!("{head}rule r: win when joker in hand and no stock"));
    assert_eq!(editor.ask("definition", "a.game", (2, 18))["range"], range(1, 17, 22));
    let mut hover = |column| editor.ask("hover", "a.game", (2, column))["contents"]["value"].to_string();
    assert!(hover(5).contains("You win when there is a joker in your hand and there is no card in the stock."));
    assert!(hover(39).contains("The stock lies face down") && hover(18).contains("There are two cards with no suit."));
    editor.leave();
}

#[test]
fn a_bad_message_gets_an_error_and_the_next_an_answer() {
    let mut editor = Editor::start();
    let said_to_have = |length: &str| format!("Content-Length: {length}\r\n\r\n{{\"id\":").into_bytes();
    let cases = [
        (framed("{\"id\": 7,"), -32700),
        (framed(""), -32700),
        (framed(&"[".repeat(100_000)), -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe".to_vec(), -32700),
        (said_to_have("3"), -32700),
        (said_to_have("5000"), -32700),
        (said_to_have("99999999999999"), -32700),
        (said_to_have("99999999999999999999999999"), -32700),
        (said_to_have("-1"), -32700),
        ([b"rubbish\r\n\r\n", &framed("[1]")[..]].concat(), -32600),
        (framed("{\"id\": [], \"method\": \"shutdown\"}"), -32600),
    ];
    for (bytes, code) in cases {
        editor.write(&bytes);
        editor.send(json!({ "id": "next", "method": "unheard" }));
        let [first, second] = [(); 2].map(|()| editor.wait_for(|_| true));
        assert_eq!((first.get("id"), &first["error"]["code"]), (Some(&Value::Null), &json!(code)), "{first}");
        assert_eq!((&second["id"], &second["error"]["code"]), (&json!("next"), &json!(-32601)), "{first}");
    }
    editor.leave();
}

#[test]
fn half_of_a_surrogate_pair_keeps_its_column() {
    let mut editor = Editor::start();
    let text = r#"game \"\ud83d \ud83d\udc51 \udc51\\ud83d\" extends chss"#;
    let params = format!(r#"{{"textDocument": {{"uri": "untitled:1", "version": 1, "text": "{text}"}}}}"#);
    editor.write(&framed(&format!(r#"{{"method": "textDocument/didOpen", "params": {params}}}"#)));
    let found = editor.wait_for(|_| true);
    assert_eq!(found["params"]["diagnostics"][0]["range"], range(0, 28, 32), "{found}");
    editor.leave();
}

#[test]
fn a_request_out_of_order_gets_the_protocols_error() {
    let mut editor = Editor::launch();
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    let mut editor = editor.initialize(json!({}));
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.send(json!({ "method": "exit" }));
    assert!(editor.server.wait().unwrap().success());
    let mut hasty = Editor::launch();
    hasty.send(json!({ "method": "exit" }));
    assert_eq!(hasty.server.wait().unwrap().code(), Some(1));
}

#[test]
fn an_editor_gets_only_what_it_can_show() {
    let mut editor = Editor::launch().initialize(json!({ "hover": { "contentFormat": ["plaintext", "markdown"] } }));
    let found = editor
        .open("a.game", "game \"A\" extends chess\ndefine hill \"The *top*.\": e4\ndefine hill: e5\nrule r: win when ");
    assert!(found[0].is_object() && !found.to_string().contains("relatedInformation"), "{found}");
    editor.change(
        "a.game",
        "game \"A\" extends chess\ndefine hill \"The *top*.\": e4\nrule r: win when own king on hill",
    );
    let hover = editor.ask("hover", "a.game", (1, 8))["contents"].take();
    let text = hover["value"].as_str().unwrap();
    assert!(hover["kind"] == "plaintext" && text.starts_with("The *top*.") && !text.contains(['`', '\\']), "{hover}");
    let offers = editor.ask("completion", "a.game", (2, 31)).to_string();
    assert!(offers.contains("plaintext") && !offers.contains("markdown"));
    let location = json!({ "uri": editor.uri("a.game"), "range": range(1, 0, 28) });
    assert_eq!(editor.ask("documentSymbol", "a.game", (0, 0))[0]["location"], location);
    editor.leave();
}

#[test]
fn a_byte_order_mark_is_the_first_column() {
    let mut editor = Editor::start();
    assert_eq!(editor.open("a.game", "\u{feff}game \"A\" extends chss\n")[0]["range"], range(0, 18, 22));
    let change = json!({ "range": range(0, 20, 20), "text": "e" });
    let params = json!({ "textDocument": { "uri": editor.uri("a.game"), "version": 2 }, "contentChanges": [change] });
    editor.send(json!({ "method": "textDocument/didChange", "params": params }));
    assert_eq!(editor.wait_for(|message| message["params"]["version"] == 2)["params"]["diagnostics"], json!([]));
    assert_eq!(editor.ask("hover", "a.game", (0, 18))["range"], range(0, 18, 23));
    assert_eq!(editor.ask("definition", "a.game", (0, 18))["range"], range(0, 0, 0));
    assert_eq!(editor.ask("formatting", "a.game", (0, 0)), json!([]));
    editor.leave();
}

#[test]
fn examples_are_played_when_the_typing_stops() {
    let mut editor = Editor::start();
    assert_eq!(editor.open("a.game", "game \"A\" extends tic-tac-toe\nexample \"start\" {\n  moves 8\n}"), json!([]));
    let found = editor.wait_for(|message| message["params"]["diagnostics"][0]["code"] == "E040");
    assert_eq!(found["params"]["diagnostics"][0]["range"]["start"]["line"], 2);
    editor.leave();
}

#[test]
fn an_unsaved_change_to_a_parent_is_seen_by_its_child() {
    let mut editor = Editor::start();
    let parent = "game \"Base\" extends chess\ndefine hill \"The *top*.\": e4\n";
    editor.sandbox.write("base.game", parent);
    assert_eq!(editor.open("a.game", "game \"A\" extends base\nrule climb: win when own king on hill"), json!([]));
    let base = editor.uri("base.game");
    assert_eq!(editor.ask("definition", "a.game", (1, 35)), json!({ "uri": base, "range": range(1, 7, 11) }));
    assert_eq!(editor.ask("definition", "a.game", (0, 18))["uri"], base);
    assert!(
        editor.ask("hover", "a.game", (1, 35))["contents"]["value"].as_str().unwrap().starts_with("The \\*top\\*.")
    );

    editor.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": base, "version": 0, "text": parent.replace("e4", "e4 +") } } }));
    let child = editor.uri("a.game");
    let found =
        editor.wait_for(|message| message["params"]["uri"] == child && message["params"]["diagnostics"][0].is_object());
    let mistake = &found["params"]["diagnostics"][0];
    assert_eq!(
        (&mistake["range"], &mistake["relatedInformation"][0]["location"]["uri"]),
        (&range(0, 9, 16), &json!(base))
    );
    editor.leave();
}

#[test]
fn names_lead_into_built_in_parents() {
    let mut editor = Editor::start();
    editor.open(
        "a.game",
        "game \"A\" extends atomic\nreplace stalemate: lose when stuck\ndefine f(n): [x + n for x in 1..3]",
    );
    let line_at = |place: Value| {
        let text = std::fs::read_to_string(place["uri"].as_str().unwrap().strip_prefix("file://").unwrap()).unwrap();
        text.lines().nth(place["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap().to_owned()
    };
    assert!(line_at(editor.ask("definition", "a.game", (1, 10))).starts_with("rule stalemate"));
    assert!(line_at(editor.ask("definition", "a.game", (1, 31))).starts_with("define stuck"));
    assert_eq!(editor.ask("definition", "a.game", (2, 14))["range"], range(2, 24, 25));
    assert_eq!(editor.ask("definition", "a.game", (2, 18))["range"], range(2, 9, 10));
    // The parent's sentence was written for a draw.
    let hover = editor.ask("hover", "a.game", (1, 10));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.starts_with("Reading: You lose when you have no legal move on your turn."), "{text}");
    assert_eq!(editor.ask("documentSymbol", "a.game", (0, 0))[1]["name"], "f");
    editor.leave();
}

#[test]
fn a_name_means_what_the_checker_takes_it_for() {
    let mut editor = Editor::start();
    editor.open(
        "a.game",
        "game \"A\" extends chess\nmove leap \"Far.\": rook goes leap(1, 3) to empty\nrule r: win when me == black",
    );
    let mut hover = |place| editor.ask("hover", "a.game", place)["contents"]["value"].as_str().unwrap().to_owned();
    assert!(hover((1, 6)).starts_with("Far.\n\nReading: A rook leaps three squares one way"));
    assert!(hover((1, 29)).contains("define in library/standard.game"), "with arguments it is not the move");
    assert!(hover((2, 25)).contains("players in chess/chess.game"));
    editor.leave();
}

#[test]
fn completion_offers_what_fits() {
    let mut editor = Editor::start();
    let cases = [
        ("game \"A\" extends russian-d", "russian-draughts", "rule"),
        ("game \"A\" extends chess\nre", "replace", "king"),
        ("game \"A\" extends chess\nremove castling, ", "stalemate", "castling"),
        ("game \"A\" extends chess\nreplace king_s", "king_safety", "goes"),
        ("game \"A\" extends chess\nremove queen\nmove m: own ", "king", "queen"),
        ("game \"A\" extends chess\ndefine f(side): ", "side", "stalemate"),
        ("game \"A\" extends chess\nrule r: win when ", "count", "checkmate"),
        ("counter c per ", "player", "own"),
    ];
    for (text, wanted, unwanted) in cases {
        let offers = editor.offers(text);
        assert!(offers.contains(&wanted.into()) && !offers.contains(&unwanted.into()), "{text}: {offers:?}");
    }
    assert!(editor.offers("# the ki").is_empty() && editor.offers("about \"the ki").is_empty());
    editor.leave();
}

#[test]
fn formatting_gives_one_edit_and_none_for_a_file_with_a_mistake() {
    let mut editor = Editor::start();
    editor.open("a.game", "GAME  \"👑\"");
    assert_eq!(
        editor.ask("formatting", "a.game", (0, 0)),
        json!([{ "range": range(0, 0, 10), "newText": "game \"👑\"\n" }])
    );
    editor.change("a.game", "GAME  \"");
    assert_eq!(editor.ask("formatting", "a.game", (0, 0)), Value::Null);
    editor.leave();
}

#[test]
fn no_question_at_any_place_of_a_half_typed_file_stops_the_server() {
    let mut editor = Editor::start();
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    editor.send(json!({ "method": "textDocument/didChange", "params": [] }));
    let text = "game \"👑\" extends pig,\nreplace f(я): { for x in (";
    for (end, _) in text.char_indices() {
        editor.open("a.game", &text[..end]);
        for what in ["completion", "hover", "definition"] {
            for place in [(0, 7), (1, end as u32 / 2), (9, 9)] {
                editor.ask(what, "a.game", place);
            }
        }
    }
    editor.leave();
}
