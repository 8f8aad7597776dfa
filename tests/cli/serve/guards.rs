//! Nobody gets in where they do not belong.

use std::net::TcpListener;

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::client::links;
use super::{column, serve, text};
use crate::sandbox::Sandbox;

const TWO_GUESTS: &str = "tic-tac-toe --lan --players human,human";
const UPGRADE: &str = "GET /socket HTTP/1.1\nConnection: Upgrade\nUpgrade: websocket\nSec-WebSocket-Version: 13\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn without_lan_it_listens_on_loopback_alone() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "tic-tac-toe --players human,human");
    // All of 127/8 is this machine, so a listener on every address would have taken this one too.
    assert!(TcpListener::bind(("127.0.0.2", server.port)).is_ok());
    assert!(links(&server.page(&server.host).next("table")).is_empty());
}

#[test]
fn a_port_that_is_taken_and_a_wrong_game_are_told() {
    let (sandbox, taken) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let line = format!("serve --no-open --port {}", taken.local_addr().unwrap().port());
    assert!(sandbox.run_line(&line, "").fails(1).contains("`--port 0` takes any free port"));
    assert!(sandbox.run_line("serve chesss --no-open", "").fails(1).contains("did you mean `chess`?"));
    sandbox.run_line("serve --address 127.0.0.1", "").fails(2);
}

#[test]
fn the_host_header_must_be_the_address_that_was_called() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "");
    for host in ["127.0.0.1:PORT", "localhost:PORT", "LOCALHOST:PORT"] {
        assert_eq!(status(&server.request(&format!("GET / HTTP/1.1\nHost: {host}"))), "200", "{host}");
    }
    let others = ["other.test:PORT", "localhost.other.test:PORT", "127.0.0.1", "127.0.0.1:1", "127.0.0.2:PORT", ""];
    for host in others.into_iter().chain(["localhost:PORT\nHost: other.test"]) {
        assert_eq!(status(&server.request(&format!("GET / HTTP/1.1\nHost: {host}"))), "403", "{host}");
        assert_eq!(status(&server.request(&format!("{UPGRADE}\nHost: {host}\nOrigin: http://{host}"))), "403");
    }
    assert_eq!(status(&server.request("GET / HTTP/1.0")), "403");
    assert_eq!(status(&server.request("GET http://other.test/ HTTP/1.1\nHost: localhost:PORT")), "403");
}

#[test]
fn a_socket_must_come_from_the_pages_own_origin() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "");
    let from = |origin: &str| server.request(&format!("{UPGRADE}\nHost: 127.0.0.1:PORT\nOrigin: {origin}"));
    assert_eq!(status(&from("http://127.0.0.1:PORT")), "101");
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", "http://127.0.0.1:PORT.other.test", "file://"] {
        assert_eq!(status(&from(origin)), "403", "{origin}");
    }
    assert_eq!(status(&server.request(&format!("{UPGRADE}\nHost: 127.0.0.1:PORT"))), "403");
    assert_eq!(status(&server.request("GET / HTTP/1.1\nHost: 127.0.0.1:PORT\nOrigin: http://other.test")), "403");
}

#[test]
fn only_the_pages_files_are_served_and_under_a_strict_policy() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "game \"Mine\" extends pig\n").write("private.html", "private");
    let server = serve(&sandbox, "mine.game");
    let get = |path: &str| server.request(&format!("GET {path} HTTP/1.1\nHost: localhost:PORT"));
    let whole = sandbox.path("private.html").display().to_string();
    for path in ["/mine.game", "/private.html", "/../private.html", "/%2e%2e/private.html", "/./index.html", &whole] {
        assert!(["404", "400"].contains(&status(&get(path))), "{path}");
    }
    assert_eq!(status(&server.request("PUT /index.html HTTP/1.1\nHost: localhost:PORT")), "405");
    let page = get("/");
    let policy = page.lines().find_map(|line| line.strip_prefix("content-security-policy: ")).unwrap();
    for part in ["default-src 'none';", "script-src 'self';", "style-src 'self';", "frame-ancestors 'none';"] {
        assert!(policy.contains(part), "{policy}");
    }
    assert!(page.contains("x-content-type-options: nosniff") && page.contains("referrer-policy: no-referrer"));
    assert!(!page.contains(&server.host[2..34]));
}

#[test]
fn without_the_secret_one_is_told_nothing_else() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let short = &server.links[0][..33];
    for fragment in ["", "k=", "t=1", "k=00000000000000000000000000000000&t=1", short, &format!("{}0", server.links[0])]
    {
        let mut page = server.page(fragment);
        page.send(json!({ "type": "hello", "fragment": server.host }));
        while page.hear().is_some() {}
        assert_eq!(column(&page.heard.into(), "type"), ["goodbye"], "{fragment}");
    }
    let mut page = server.socket();
    assert!(text(&page.ask(json!({ "type": "gallery", "query": "" }), "goodbye")).contains("`hello`"));
}

#[test]
fn secrets_do_not_follow_from_the_seed() {
    let sandbox = Sandbox::new();
    let servers = [0, 1].map(|_| serve(&sandbox, &format!("{TWO_GUESTS} --seed 1")));
    let all = servers.iter().flat_map(|server| server.links.iter().chain([&server.host]));
    let secrets: std::collections::HashSet<&str> = all.map(|fragment| &fragment[2..34]).collect();
    assert_eq!(secrets.len(), 8);
}

#[test]
fn a_guest_reaches_no_file_and_no_other_table() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "game \"Mine\" extends pig\n");
    let server = serve(&sandbox, &format!("{TWO_GUESTS} --seed 987654321"));
    server.gallery().start("mine.game", &["human", "human"]);
    let mut guest = server.page(&format!("{}&t=2&g=mine.game&s=01", server.links[0]));
    assert_eq!(guest.next("table")["title"], "Tic-tac-toe");
    let fields = json!({
        "fragment": server.host, "query": "", "id": "mine.game", "files": [], "text": "extends mine", "row": 0,
        "value": "human", "seats": [1], "games": 1, "players": "random", "against": "mine.game",
    });
    let kinds = "hello gallery picture open upload draft set_up choose start sit adopt record source explain simulate \
                 compare stop share";
    for kind in kinds.split(' ') {
        let mut message = fields.clone();
        message["type"] = kind.into();
        assert_eq!(text(&guest.ask(message, "refused")), "Only the host can do that.", "{kind}");
    }
    guest.say("save theirs.ron");
    guest.next("remark");
    assert!(!sandbox.path("theirs.ron").exists());
    let heard = serde_json::to_string(&guest.heard).unwrap();
    for private in [&server.host[2..34], &server.links[1][2..], &server.links[2][2..], "987654321", "Mine"] {
        assert!(!heard.contains(private), "{private}");
    }
}

#[test]
fn the_hosts_page_opens_only_what_is_on_offer() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "private").write("below/hidden.game", "game \"Hidden\" extends pig\n");
    let server = serve(&sandbox, "");
    let mut host = server.gallery();
    for id in ["notes.txt", "./notes.txt", "below/hidden.game", "saved:notes.txt", "table:1"] {
        host.ask(json!({ "type": "open", "id": id }), "refused");
    }
    let found = host.ask(json!({ "type": "draft", "text": "game \"A\" extends \"notes.txt\"" }), "mistakes");
    assert!(found["is_playable"] == false && !found.to_string().contains("private"), "{found}");
}

#[test]
fn a_message_that_is_unreadable_too_large_or_too_soon_is_refused_in_words() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let mut guest = server.page(&server.links[0]);
    let deep = "[".repeat(4000);
    for message in ["", "{}", "[1]", r#"{"type":"table"}"#, r#"{"type":"table","request":{"Point":-1}}"#, &deep] {
        guest.socket.send(Message::text(message)).unwrap();
        assert!(text(&guest.next("refused")).starts_with("The message cannot be read"), "{message}");
    }
    for spot in [json!({ "Place": 60000 }), json!({ "Held": [60000, 200] }), json!({ "Die": u64::MAX })] {
        guest.send(json!({ "type": "table", "request": { "Point": spot } }));
    }
    guest.say("b2");
    guest.after_turns(1);
    guest.say(&"a".repeat(4096));
    assert_eq!(text(&guest.next("goodbye")), "A message may have 4096 bytes at most.");

    let mut host = server.page(&server.host);
    host.say(&"a".repeat(2 << 20));
    assert_eq!(text(&host.next("goodbye")), "A message may have 2097152 bytes at most.");

    let mut host = server.page(&server.host);
    (0..2000).for_each(|_| host.send(json!({ "type": "stop" })));
    assert!(text(&host.next("goodbye")).starts_with("More than 30 messages"));
    let head = format!("GET / HTTP/1.1\nHost: localhost:PORT\nCookie: {}", "a".repeat(40_000));
    assert_eq!(status(&server.request(&head)), "431");
}

#[test]
fn connections_past_the_limit_are_refused_and_those_before_go_on() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let mut guest = server.page(&server.links[0]);
    let idle: Vec<_> = (1..200).map(|_| server.dial()).collect();
    let refusal = server.request("GET / HTTP/1.1\nHost: localhost:PORT");
    assert!(status(&refusal) == "503" && refusal.ends_with("Try again in a moment.\n"), "{refusal}");
    guest.say("b2");
    guest.after_turns(1);
    drop(idle);
}

#[test]
fn a_link_serves_eight_screens() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let arrive = |_| {
        let mut page = server.page(&server.links[0]);
        page.next("table");
        page
    };
    let mut pages: Vec<_> = (0..9).map(arrive).collect();
    assert!(text(&pages[0].next("goodbye")).starts_with("A link serves 8 screens"));
    pages[1].say("b2");
    pages[8].after_turns(1);
}

#[test]
fn a_table_past_the_limit_is_refused_until_one_stands_empty() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "tic-tac-toe --lan");
    let (mut host, mut guests) = (server.page(&server.host), Vec::new());
    for number in 0..64 {
        if number > 0 {
            host.send(json!({ "type": "start" }));
        }
        let table = host.until("table", |table| table["invitations"][0]["is_taken"] == false);
        guests.push(server.page(&links(&table)[0]));
        guests[number].next("table");
    }
    assert_eq!(text(&host.ask(json!({ "type": "start" }), "refused")), "All 64 tables are taken. Leave one first.");
    drop(guests.remove(0));
    host.send(json!({ "type": "start" }));
    while host.hear().unwrap()["type"] != "address" {
        if host.heard.last().unwrap()["type"] == "refused" {
            std::thread::sleep(std::time::Duration::from_millis(50));
            host.send(json!({ "type": "start" }));
        }
    }
    server.page(&server.links[0]).next("goodbye");
}

#[test]
fn a_guest_that_reads_nothing_holds_nobody_up() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "chess --lan --players human,human");
    let (mut stalled, mut white) = (server.page(&server.links[1]), server.page(&server.links[0]));
    // Far more comes back than the system's buffers hold.
    (0..250).for_each(|_| stalled.send(json!({ "type": "flip" })));
    white.say("e4");
    assert_eq!(white.after_turns(1)["view"]["status"], "black to move");
}
