//! Nobody gets in where they do not belong.

use std::net::TcpListener;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::client::HOSTS_ADDRESS;
use super::{TIC_TAC_TOE, column, serve, status, text};
use crate::sandbox::Sandbox;

const UPGRADE: &str = "GET /socket HTTP/1.1\nConnection: Upgrade\nUpgrade: websocket\nSec-WebSocket-Version: 13\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";

#[test]
#[cfg(target_os = "linux")]
fn without_lan_it_listens_on_loopback_alone() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "tic-tac-toe --players human,human");
    // All of 127/8 is this machine, so a listener on every address would have taken this one too.
    assert!(TcpListener::bind(("127.0.0.2", server.port)).is_ok());
    assert!(super::client::links(&server.page(&server.host).next("table")).is_empty());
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
    let server = serve(&sandbox, TIC_TAC_TOE);
    let short = &server.links[0][..33];
    for fragment in ["", "k=", "t=1", "k=00000000000000000000000000000000&t=1", short, &format!("{}0", server.links[0])]
    {
        let mut page = server.page(fragment);
        page.send(json!({ "type": "hello", "fragment": server.host }));
        while page.hear().is_some() {}
        assert_eq!(column(&page.heard.into(), "type"), ["goodbye"], "{fragment}");
    }
    let mut page = server.socket(HOSTS_ADDRESS);
    assert!(text(&page.ask(json!({ "type": "gallery", "query": "" }), "goodbye")).contains("`hello`"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_hosts_secret_is_no_good_at_the_address_of_the_links() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TIC_TAC_TOE);
    assert!(text(&server.guest(&server.host).next("goodbye")).contains("Ask the host"));
    let get = |host: &str| server.request_at("127.0.0.2", &format!("GET / HTTP/1.1\nHost: {host}:PORT"));
    assert_eq!([get("127.0.0.2"), get("127.0.0.1")].each_ref().map(|it| status(it)), ["200", "403"]);
    assert!(TcpListener::bind(("127.0.0.3", server.port)).is_ok());
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_started_with_a_secret_that_is_good_once() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >opened\n").write("opened", "");
    std::fs::set_permissions(sandbox.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = sandbox.command();
    command.env("PATH", sandbox.path("bin"));
    let server = super::Server::start(command, "pig");
    let look = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        Some(sandbox.read("opened").strip_suffix('\n')?.split_once('#')?.1.to_owned())
    };
    let ticket = (0..2000).find_map(look).expect("a browser");
    assert!(!ticket.contains(&server.host[2..34]));
    let address = server.page(&ticket).next("address");
    server.page(&ticket).next("goodbye");
    assert_eq!(server.page(address["fragment"].as_str().unwrap()).next("table")["title"], "Pig");
}

#[test]
fn secrets_do_not_follow_from_the_seed() {
    let sandbox = Sandbox::new();
    let servers = [0, 1].map(|_| serve(&sandbox, &format!("{TIC_TAC_TOE} --seed 1")));
    let all = servers.iter().flat_map(|server| server.links.iter().chain([&server.host]));
    let secrets: std::collections::HashSet<&str> = all.map(|fragment| &fragment[2..34]).collect();
    assert_eq!(secrets.len(), 8);
}

#[test]
fn a_guest_reaches_no_file_and_no_other_table() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "game \"Mine\" extends pig\n");
    let server = serve(&sandbox, &format!("{TIC_TAC_TOE} --seed 987654321"));
    server.gallery().start("mine.game", &["human", "human"]);
    let mut guest = server.guest(&format!("{}&t=2&g=mine.game&s=01", server.links[0]));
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
fn rules_from_the_page_extend_only_what_is_on_offer_and_what_that_extends() {
    let sandbox = Sandbox::new();
    for name in ["private.game", "shared.game", "served/below/private.game", "served/plain.game"] {
        sandbox.write(name, "game \"Parent\" extends pig\n");
    }
    sandbox.write("served/mine.game", "game \"Mine\" extends \"../shared\"\n");
    let mut command = sandbox.command();
    command.current_dir(sandbox.path("served"));
    let server = super::Server::start(command, "--no-open");
    let whole = sandbox.path("private.game").display().to_string().replace('\\', "/");
    let parents = [("plain", true), ("mine", true), ("../shared", true), ("../private", false), (&whole, false)];
    for (parent, is_reached) in parents.into_iter().chain([("below/private.game", false)]) {
        let text = format!("game \"Sent\" extends \"{parent}\"\n");
        let files = json!([{ "name": "../sent.game", "base64": BASE64_STANDARD.encode(&text) }]);
        for message in [json!({ "type": "draft", "text": text }), json!({ "type": "upload", "files": files })] {
            let found = server.gallery().ask(message, "mistakes");
            let is_refused = found.to_string().contains("is not in the folder that is served");
            assert_eq!((&found["is_playable"], is_refused), (&json!(is_reached), !is_reached), "{parent}: {found}");
        }
    }
}
