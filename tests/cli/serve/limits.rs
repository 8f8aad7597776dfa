//! Each limit that `docs/browser.md` states, and that nobody holds up another.

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::client::{HOSTS_ADDRESS, links};
use super::{TIC_TAC_TOE, serve, status, text};
use crate::sandbox::Sandbox;

#[test]
fn a_message_that_is_unreadable_too_large_or_too_soon_is_refused_in_words() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TIC_TAC_TOE);
    let mut guest = server.guest(&server.links[0]);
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
    let server = serve(&sandbox, TIC_TAC_TOE);
    let mut guest = server.page(&server.links[0]);
    let idle: Vec<_> = (1..200).map(|_| server.dial(HOSTS_ADDRESS)).collect();
    let refusal = server.request("GET / HTTP/1.1\nHost: localhost:PORT");
    assert!(status(&refusal) == "503" && refusal.ends_with("Try again in a moment.\n"), "{refusal}");
    guest.say("b2");
    guest.after_turns(1);
    drop(idle);
}

#[test]
fn a_link_serves_eight_screens() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TIC_TAC_TOE);
    let arrive = |_| {
        let mut page = server.guest(&server.links[0]);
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
    server.guest(&server.links[0]).next("goodbye");
}

#[test]
fn a_guest_that_reads_nothing_holds_nobody_up() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "chess --lan --players human,human");
    let (mut stalled, mut white) = (server.guest(&server.links[1]), server.guest(&server.links[0]));
    // Far more comes back than the system's buffers hold.
    (0..250).for_each(|_| stalled.send(json!({ "type": "flip" })));
    white.say("e4");
    assert_eq!(white.after_turns(1)["view"]["status"], "black to move");
}

#[test]
fn a_page_that_falls_far_behind_is_closed_and_nothing_more_is_held_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write("long.game", format!("game \"Long\" extends tic-tac-toe\n# {}\n", "a".repeat(900_000)));
    let server = serve(&sandbox, "long.game --players human,human");
    let (mut behind, mut other) = (server.page(&server.host), server.page(&server.host));
    (0..30).for_each(|_| behind.send(json!({ "type": "source" })));
    behind.say("b2");
    other.after_turns(1);
    while behind.hear().is_some() {}
    assert!(behind.heard.iter().filter(|message| message["type"] == "source").count() < 30);
}

#[test]
fn a_bot_that_thinks_holds_up_neither_its_own_table_nor_another() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "go --players bot:5,human");
    let mut other = server.gallery();
    other.start("tic-tac-toe", &["human", "human"]);
    // The bot begins when a screen comes.
    let mut waiting = server.page(&server.host);
    waiting.next("table");
    other.say("b2");
    other.after_turns(1);
    let table = waiting.ask(json!({ "type": "flip" }), "table");
    assert_eq!((&table["is_flipped"], &table["view"]["turns"]), (&json!(true), &json!([])));
}

#[test]
fn a_connection_that_says_nothing_is_closed_and_a_seat_that_says_nothing_is_not() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TIC_TAC_TOE);
    let mut guest = server.guest(&server.links[0]);
    let (mut mute, mut stranger) = (server.dial(HOSTS_ADDRESS), server.socket(HOSTS_ADDRESS));
    std::io::Read::read_to_end(&mut mute, &mut Vec::new()).unwrap();
    assert!(stranger.hear().is_none());
    guest.say("b2");
    guest.after_turns(1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_guest_with_too_many_connections_is_refused_and_the_host_is_not() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TIC_TAC_TOE);
    let _idle: Vec<_> = (0..32).map(|_| server.dial("127.0.0.2")).collect();
    assert_eq!(status(&server.request_at("127.0.0.2", "GET / HTTP/1.1\nHost: 127.0.0.2:PORT")), "503");
    server.page(&server.host).next("table");
}

#[test]
#[cfg(unix)]
fn a_system_that_starts_programs_with_few_open_files_takes_as_many_connections() {
    let (sandbox, mut shell) = (Sandbox::new(), std::process::Command::new("sh"));
    let binary = sandbox.command();
    shell.args(["-c", "ulimit -Sn 32 && exec \"$0\" \"$@\""]).arg(binary.get_program()).current_dir(sandbox.path(""));
    shell.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let server = super::Server::start(shell, "--no-open tic-tac-toe --players human,human --save game.ron");
    let _pages: Vec<_> = (0..60).map(|_| server.page(&server.host)).collect();
    let mut host = server.page(&server.host);
    host.say("b2");
    host.after_turns(1);
    assert!(sandbox.read("game.ron").contains("\"b2\""));
}
