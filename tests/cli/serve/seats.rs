//! Playing: each seat's own view and moves, coming back, and saves.

use serde_json::{Value, json};

use super::client::{Page, Server, links};
use super::{column, serve, text};
use crate::sandbox::Sandbox;

const TWO_GUESTS: &str = "chess --lan --players human,human";

fn seated<const N: usize>(server: &Server) -> [Page; N] {
    std::array::from_fn(|link| {
        let mut page = server.guest(&server.links[link]);
        page.next("table");
        page
    })
}

fn own_side(table: &Value) -> Option<&str> {
    table["view"]["sitters"].as_array()?.iter().find(|sitter| sitter["is_you"] == true)?["name"].as_str()
}

#[test]
fn the_flags_of_play_set_the_table_and_a_bot_answers() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, "chess --players bot:1,human --after e4;e5 --clock 50+3 --seed 1");
    let mut host = server.page(&server.host);
    let table = host.after_turns(3);
    assert_eq!((own_side(&table), &table["running_clock"]), (Some("black"), &json!(1)));
    host.say("hint");
    assert!(host.notice("Reply").starts_with("Hint: "));
    host.say("undo; Ke6");
    assert!(!host.notice("Refused").is_empty());
}

#[test]
fn a_flag_falls_with_no_message_from_anyone_but_not_before_all_have_come() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, &format!("{TWO_GUESTS} --clock 0.002+0"));
    let mut white = server.guest(&server.links[0]);
    let table = white.next("table");
    assert_eq!((&table["absent"], &table["running_clock"]), (&json!(["black"]), &Value::Null));
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(white.ask(json!({ "type": "flip" }), "table")["view"]["ending"], Value::Null);
    let _black = server.guest(&server.links[1]);
    let table = white.until("table", |table| table["view"]["ending"].is_object());
    assert_eq!(table["view"]["ending"]["winners"], json!(["black"]));
}

#[test]
fn a_seat_moves_only_for_itself_and_hears_only_its_own_answers() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let [mut white, mut black, mut onlooker] = seated(&server);
    black.say("e4");
    assert!(black.notice("Refused").contains("white to move"));
    for line in ["e4", "resign", "undo"] {
        onlooker.say(line);
        assert_eq!(text(&onlooker.next("refused")), "This link only lets you watch.");
    }
    white.say("Qh5");
    assert!(white.notice("Refused").contains("Qh5"));
    white.send(json!({ "type": "table", "request": { "Point": { "Place": 1 } } }));
    white.say("d4");
    for page in [&mut black, &mut onlooker] {
        assert_eq!(column(&page.after_turns(1)["view"]["turns"], "short"), ["d4"]);
        let heard = serde_json::to_string(&page.heard).unwrap();
        assert!(!heard.contains("Qh5") && !heard.contains("\"Chosen\""));
    }
}

#[test]
fn the_hosts_screen_takes_a_free_seat_and_gives_it_up_to_a_guest_for_good() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let mut host = server.page(&server.host);
    let table = host.next("table");
    assert_eq!((own_side(&table), links(&table)), (None, server.links.clone()));
    assert!(table["invitations"][0]["qr"].as_str().unwrap().starts_with("<svg"));
    host.send(json!({ "type": "sit", "seats": [0] }));
    // The address that answers the greeting may come after the table, and so still be on its way.
    let address = host.until("address", |address| address["fragment"].as_str().unwrap().contains("&s=0"));
    let mut host = server.page(address["fragment"].as_str().unwrap());
    assert_eq!(own_side(&host.next("table")), Some("white"));
    let [white] = seated(&server);
    host.until("table", |table| own_side(table).is_none());
    assert!(text(&host.ask(json!({ "type": "sit", "seats": [0] }), "refused")).contains("Somebody is playing white"));
    drop(white);
    assert_eq!(own_side(&host.until("table", |table| table["invitations"][0]["is_taken"] == false)), None);
}

#[test]
fn a_link_stays_with_its_person_through_a_reload_a_rematch_and_a_kill() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, TWO_GUESTS);
    let [mut one, _] = seated(&server);
    one.say("e4");
    one.after_turns(1);
    let mut other = server.guest(&server.links[1]);
    assert_eq!(own_side(&other.after_turns(1)), Some("black"));
    other.say("resign; yes; rematch");
    one.until("table", |table| table["view"]["question"]["proposal"] == "Rematch");
    one.say("yes");
    assert_eq!(own_side(&other.after_turns(0)), Some("white"));
    other.say("c4");
    other.after_turns(1);
    let old = (server.host.clone(), server.links.clone());
    drop(server);

    let server = serve(&sandbox, "--resume --lan");
    for (link, side) in old.1.iter().zip([Some("black"), Some("white"), None]) {
        let table = server.guest(link).next("table");
        assert_eq!((own_side(&table), column(&table["view"]["turns"], "short")), (side, vec!["c4"]));
    }
    server.page(&old.0).next("goodbye");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let rights = sandbox.path(".state/houserules/links.json").metadata().unwrap().permissions();
        assert_eq!(rights.mode() & 0o077, 0);
    }
}

#[test]
fn a_game_goes_from_a_killed_server_to_the_terminal_and_back() {
    let sandbox = Sandbox::new();
    let server = serve(&sandbox, &format!("{TWO_GUESTS} --save evening.ron"));
    let [mut white] = seated(&server);
    white.say("e4");
    white.after_turns(1);
    assert!(server.links.iter().all(|link| !sandbox.read("evening.ron").contains(&link[2..])));
    drop(server);
    sandbox.run_line("play --resume evening.ron", "c5\n").ok();

    let server = serve(&sandbox, "");
    let mut host = server.gallery();
    let table = host.ask(json!({ "type": "open", "id": "saved:evening.ron" }), "table");
    assert_eq!(column(&table["view"]["turns"], "short"), ["e4", "c5"]);
    host.say("Nf3");
    host.after_turns(3);
    assert_eq!(text(&host.ask(json!({ "type": "record" }), "file")), sandbox.read("evening.ron"));
    let offered = |page: &mut Page| page.ask(json!({ "type": "gallery", "query": "" }), "gallery")["offers"].clone();
    assert_eq!(column(&offered(&mut server.gallery()), "kind")[..2], ["table", "built_in"]);
    assert_eq!(column(&offered(&mut host), "kind")[..2], ["saved", "built_in"]);
}

#[test]
fn the_gallery_finds_and_pictures_the_folders_files_and_the_setup_is_remembered() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "game \"Zebra\" extends chess\n").write("broken.game", "game \"B\" extends chesss\n");
    let server = serve(&sandbox, "");
    let mut host = server.gallery();
    let found = host.ask(json!({ "type": "gallery", "query": "ZEBRA" }), "gallery");
    assert_eq!(column(&found["offers"], "id"), ["mine.game"]);
    assert!(host.ask(json!({ "type": "picture", "id": "mine.game" }), "picture")["svg"].to_string().contains("<svg"));
    assert_eq!(host.ask(json!({ "type": "open", "id": "broken.game" }), "mistakes")["mistakes"][0]["code"], "E010");
    host.start("mine.game", &["human", "human"]);
    let rows = &server.gallery().ask(json!({ "type": "open", "id": "mine.game" }), "setup")["rows"];
    assert_eq!(column(rows, "value")[..2], ["human", "human"]);
    assert!(text(&host.ask(json!({ "type": "choose", "row": 0, "value": "cat" }), "refused")).contains("`bot:5`"));
}
