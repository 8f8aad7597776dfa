//! The author's reports, which must agree with the commands', and sending a game on.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{column, serve, text};
use crate::sandbox::Sandbox;

const HEAD: &str = "game \"Mine\" extends tic-tac-toe\n";
const STUCK: &str = "rule blocked \"With no square left, it is a draw.\": draw when stuck\n";
const NO_MIDDLE: &str = "rule edge \"Nobody takes the middle.\": forbid move where to == b2\n";

#[test]
fn saving_the_file_shows_its_mistakes_and_then_what_it_does_and_the_game_can_go_on_under_it() {
    let sandbox = Sandbox::new();
    sandbox.write("base.game", HEAD).write("mine.game", "game \"Mine\" extends base\n");
    let server = serve(&sandbox, "mine.game --players human,human");
    let mut host = server.page(&server.host);
    host.say("a1");
    host.after_turns(1);

    sandbox.write("base.game", format!("{HEAD}{}", NO_MIDDLE.replace("to ==", "too ==")));
    assert_eq!(host.next("source")["was_saved"], true);
    let (found, checked) = (host.next("mistakes"), sandbox.run(&["check", "mine.game", "--json"]).stdout);
    let (place, checked) =
        (&found["mistakes"][0]["places"][0], &serde_json::from_str::<serde_json::Value>(&checked).unwrap()[0]);
    assert_eq!(
        [&place["file"], &place["line"], &place["column"]],
        [&checked["file"], &checked["line"], &checked["column"]]
    );
    assert_eq!((&place["marked"], &found["is_playable"]), (&json!("too"), &json!(false)));

    sandbox.write("base.game", HEAD).write("mine.game", format!("game \"Mine\" extends base\n{NO_MIDDLE}"));
    let rule = &host.until("explanation", |told| told["rules"][0].is_object())["rules"][0];
    let explained = &sandbox.run(&["explain", "mine.game", "--json"]).json()[0];
    assert_eq!([&rule["reading"], &rule["effect"]], [&explained["reading"], &explained["effect"]["text"]]);
    assert!(rule["boards"][0]["artwork"].is_object());

    host.send(json!({ "type": "adopt" }));
    host.notice("Asked");
    host.say("yes; b2");
    assert!(host.notice("Refused").contains("Nobody takes the middle."));
}

#[test]
fn the_charts_have_the_figures_of_simulate_and_compare() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", format!("{HEAD}{NO_MIDDLE}"));
    let server = serve(&sandbox, "mine.game");
    let mut host = server.page(&server.host);
    let refusal = host.ask(json!({ "type": "simulate", "games": 500, "players": "random" }), "refused");
    assert!(text(&refusal).contains("left with no move"));
    sandbox.write("mine.game", format!("{HEAD}{NO_MIDDLE}{STUCK}"));
    host.next("explanation");
    host.send(json!({ "type": "simulate", "games": 500, "players": "random" }));
    let results = &host.until("statistics", |told| told["is_done"] == true)["charts"][0]["rows"];
    let draws = results.as_array().unwrap().iter().find(|row| row["label"] == "draw").unwrap();
    let simulated = sandbox.run_line("simulate mine.game --games 500 --json", "").json();
    assert_eq!((draws["bars"][0]["value"].as_f64().unwrap() * 5.0).round(), simulated["draws"].as_f64().unwrap());

    host.send(json!({ "type": "compare", "against": null, "games": 300, "players": "random" }));
    let told = host.until("comparison", |told| told["is_done"] == true);
    assert_eq!(told["titles"], json!(["Tic-tac-toe", "Mine"]));
    assert_eq!(column(&told["changes"], "name"), ["edge", "blocked"]);
    assert!(told["parting"].to_string().contains("Only Tic-tac-toe allows `b2`"), "{}", told["parting"]);
    let compared = sandbox.run_line("compare tic-tac-toe mine.game --games 300 --bot-games 0 --json", "").json();
    assert_eq!(told["charts"][1]["rows"][0]["bars"][0], compared["figures"]["length"]["first"]);

    host.ask(json!({ "type": "simulate", "games": 100_000, "players": "bot:2" }), "statistics");
    host.send(json!({ "type": "stop" }));
    assert!(host.until("statistics", |told| told["is_done"] == true)["games"].as_u64() < Some(100_000));
    for (games, players) in [(0, "random"), (100_001, "random"), (1, "human"), (1, "bot:5")] {
        host.ask(json!({ "type": "simulate", "games": games, "players": players }), "refused");
    }
}

#[test]
fn files_that_are_opened_together_become_a_link_that_plays_elsewhere() {
    let (here, elsewhere) = (Sandbox::new(), Sandbox::new());
    let wide = |text: String| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let files = json!([
        { "name": "Base.game.txt", "base64": BASE64_STANDARD.encode(wide(format!("{HEAD}{NO_MIDDLE}"))) },
        { "name": "mine.game", "base64": BASE64_STANDARD.encode("game \"Ёж\" extends \"../base.game\"") },
    ]);
    let server = serve(&here, "");
    let mut host = server.gallery();
    assert_eq!(host.ask(json!({ "type": "upload", "files": files }), "mistakes")["is_playable"], true);
    let shared = host.ask(json!({ "type": "share" }), "shared");

    let server = serve(&elsewhere, "");
    let link = format!("{}&{}", server.host, shared["fragment"].as_str().unwrap());
    let mut friend = server.page(&link);
    assert_eq!(friend.next("table")["title"], "Ёж");
    friend.say("b2");
    assert!(friend.notice("Refused").contains("Nobody takes the middle."));
    let mut friend = server.page(&link[..link.len() - 9]);
    friend.next("gallery");
    assert!(text(&friend.next("refused")).contains("cut short"));
}

#[test]
fn a_draft_writes_no_file_and_outlasts_a_reload() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", HEAD);
    let server = serve(&sandbox, "");
    let mut host = server.gallery();
    host.ask(json!({ "type": "open", "id": "mine.game" }), "address");
    let draft = format!("{HEAD}{NO_MIDDLE}");
    let address = host.ask(json!({ "type": "draft", "text": draft }), "address");
    assert_eq!(text(&server.page(address["fragment"].as_str().unwrap()).next("source")), draft);
    assert_eq!(sandbox.read("mine.game"), HEAD);
}
