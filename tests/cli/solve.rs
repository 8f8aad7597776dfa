use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn tells_the_value_and_a_line() {
    let told = Sandbox::new().run(&["solve", "chess", "--after", "f3; e5; g4"]).ok();
    assert_eq!(
        told,
        "With best play black wins in 1 turn.\nA best line, after which black has won by `checkmate`:\n  d8-h4\n"
    );
}

#[test]
fn the_line_in_json_can_be_played() {
    let sandbox = Sandbox::new();
    let solution = sandbox.run(&["solve", "hex", "--set", "size=3", "--json"]).json();
    assert_eq!([&solution["value"], &solution["winner"], &solution["rule"]], ["win", "white", "bridge"]);
    let line: Vec<&str> = solution["line"].as_array().unwrap().iter().map(|turn| turn.as_str().unwrap()).collect();
    let end = sandbox.run(&["moves", "hex", "--set", "size=3", "--after", &line.join("; "), "--json"]).json();
    assert_eq!(end["result"], json!({ "winners": ["white"], "rule": "bridge" }));
}

#[test]
fn says_when_the_memory_runs_out() {
    let sandbox = Sandbox::new();
    let told = sandbox.run(&["solve", "connect-four", "--memory", "1"]).ok();
    assert!(
        told.starts_with("Not solved: the memory budget of 1 MB ran out.\n  white cannot force a win within"),
        "{told}"
    );
    assert_eq!(sandbox.run(&["solve", "connect-four", "--memory", "1", "--json"]).json()["value"], "unknown");
}

#[test]
fn refuses_dice_and_has_nothing_to_add_to_a_finished_game() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["solve", "backgammon"]).fails(1).contains("because it leaves things to chance"));
    let told = sandbox.run(&["solve", "chess", "--after", "f3; e5; g4; Qh4"]).ok();
    assert_eq!(told, "There is nothing to solve: black has won by `checkmate`.\n");
}
