//! Games with secrets, through the commands and at a terminal that people share.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
#[cfg(unix)]
use crate::terminal::Terminal;

const ENDGAME: &str = "turn=p1; p1 hand: 9C 7D; p2 hand: 10C AD; stock: KS";

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn moves_and_why_answer_from_one_view() {
    let run = |words: &[&str]| Sandbox::new().run(&[words, &["--position", ENDGAME]].concat());
    let (own, other) = (run(&["moves", "durak", "--json"]).ok(), run(&["moves", "durak", "--json", "--as", "p2"]).ok());
    assert!(own.contains("p1 hand: 9C 7D; p2 hand: ?*2") && other.contains("p1 hand: ?*2; p2 hand: 10C AD"));
    assert_eq!([&json_of(&own)["moves"], &json_of(&other)["moves"]], [&json!(["7D", "9C"]), &json!([])]);
    assert!(run(&["moves", "durak", "--as", "p3"]).fails(2).contains("the players are p1 and p2"));

    let refusal = |words: &[&str]| Some(run(words)).filter(|run| run.status == 1).unwrap().stdout;
    assert_eq!(refusal(&["why", "durak", "AD"]).replace("AD", "6H"), refusal(&["why", "durak", "6H"]));
    assert_eq!(refusal(&["why", "durak", "9C", "--as", "p2"]), "`9C` cannot be played now: p1 is to move\n");
    // Whether the answer to it is legal would tell what the other player holds.
    assert_eq!(run(&["why", "durak", "9C 10C"]).ok(), run(&["why", "durak", "9C JC"]).ok());
}

#[test]
fn a_saved_game_holds_the_deal_and_is_replayed_for_one_player() {
    let sandbox = Sandbox::new();
    let words = ["play", "kuhn-poker", "--players", "human", "--real-deal", "--save", "deal.ron"];
    sandbox.run_with_input(&words, "k j\nq\ncheck\n").ok();
    let seen = json_of(&sandbox.run(&["replay", "deal.ron", "--as", "p2", "--json"]).ok());
    let told = ["The cards are shuffled: p1 now has 1 card; p2 gets J.", "p1 plays check."];
    assert_eq!(seen[0]["told"], json!(told));
    assert!(seen[0]["position"].as_str().unwrap().contains("stock: ?; p1 hand: ?; p2 hand: J"));
    sandbox.run(&["replay", "deal.ron", "--as", "p2", "--to", "ron"]).fails(2);
    assert!(sandbox.run_with_input(&["play", "--resume", "deal.ron"], "check\n").ok().contains("p1 wins"));
}

#[test]
fn a_program_that_plays_two_seats_hears_each_move_once() {
    let words = ["play", "durak", "--players", "human", "--json", "--position", ENDGAME];
    let events: Vec<Value> =
        Sandbox::new().run_with_input(&words, "9C\n10C\ndone\n").ok().lines().map(json_of).collect();
    let of = |event: &str, field: &str| {
        events.iter().filter(|it| it["event"] == event).map(|it| it[field].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(of("move", "move"), ["9C", "10C", "done"]);
    assert!(of("state", "position")[3].contains("p1 hand: ?*2; p2 hand: AD"));
}

#[cfg(unix)]
#[test]
fn two_people_play_durak_to_the_end_on_one_screen() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["play", "durak", "--players", "human", "--position", ENDGAME], &[]);
    let take_over = |terminal: &mut Terminal, name: &str, own: &str, others: &str| {
        let covered = terminal.see(&format!("I am {name}")).text();
        assert!(!covered.contains(['♣', '♦', '♠']), "{covered}");
        let shown = terminal.press("\r").see(own).see(&format!("{name} to move")).text();
        assert!(!shown.contains(others), "{shown}");
    };
    take_over(&mut terminal, "p1", "7♦", "A♦");
    terminal.press("ad\r").see("you do not hold AD").click_text("9♣");
    take_over(&mut terminal, "p2", "A♦", "7♦");
    terminal.press("\t\r");
    take_over(&mut terminal, "p1", "7♦", "A♦");
    terminal.press("\r").see("gets KS").click_text("hand over to p2");
    take_over(&mut terminal, "p2", "A♦", "K♠");
    terminal.press("ace of diamonds\r");
    take_over(&mut terminal, "p1", "K♠", "10♣");
    terminal.press("K♠\r").see("p2 wins");
}

#[cfg(unix)]
#[test]
fn the_plain_game_wipes_a_hand_before_the_next_player_looks() {
    let (sandbox, words) = (Sandbox::new(), ["play", "durak", "--players", "human", "--plain", "--position", ENDGAME]);
    let mut terminal = Terminal::start(&sandbox, &words, &[]);
    terminal.see("p1 is next").press("\r").see("p1> ").see("7D");
    assert!(!terminal.press("9c\r").see("p2 is next").text().contains("7D"));
    let shown = terminal.press("\r").see("p2> ").text();
    assert!(shown.contains("p1 plays 9C") && shown.contains("AD") && !shown.contains("7D"), "{shown}");
}
