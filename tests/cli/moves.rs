use serde_json::json;

use crate::sandbox::Sandbox;

fn moves(words: &[&str]) -> serde_json::Value {
    Sandbox::new().run(&[&["moves", "--json"], words].concat()).json()
}

#[test]
fn json_gives_the_player_the_moves_and_the_position() {
    let position = "turn=black; white man: c5; black man: b6 f6";
    let expected =
        json!({ "to_move": "black", "moves": ["b6:d4"], "position": position, "scores": {}, "result": null });
    assert_eq!(moves(&["russian-draughts", "--position", position]), expected);
}

#[test]
fn a_finished_game_has_a_result_and_nobody_to_move() {
    let state = moves(&["chess", "--after", "f3; e5; g4; Qh4"]);
    assert_eq!(state["result"], json!({ "winners": ["black"], "rule": "checkmate" }));
    assert_eq!((&state["to_move"], &state["moves"]), (&json!(null), &json!([])));
}

#[test]
fn a_throw_is_a_move() {
    let state = moves(&["pig", "--set", "roll_off=no", "--after", "roll 4; stop; roll 3"]);
    assert_eq!((&state["moves"], &state["scores"]), (&json!(["roll", "stop"]), &json!({ "p1": 4, "p2": 0 })));
}

#[test]
fn hidden_pieces_are_not_shown() {
    let words = ["sniper", "--position", "turn=white; white pawn: a1; black pawn: c3 d4", "--after", "c3"];
    assert_eq!(moves(&words)["scores"], json!({ "white": 1, "black": 0 }));
    let shown = |position: &str| {
        let run =
            |flags: &[&str]| Sandbox::new().run(&[&["moves", "sniper", "--position", position], flags].concat()).ok();
        (run(&[]), run(&["--json"]))
    };
    assert_eq!(shown(words[2]), shown("turn=white; white pawn: b7; black pawn: h1 h2"));
}

#[test]
fn a_line_from_a_book_is_read_and_one_without_numbers_gets_a_hint() {
    let after = |line| Sandbox::new().run(&["moves", "chess", "--after", line]);
    assert_eq!(after("1. e4 e5 2.Nf3 2... Nc6").ok(), after("e4; e5; Nf3; Nc6").ok());
    assert!(after("1. e4 e5 2. Ke3").fails(1).contains("move 3: `Ke3` is not a legal move"));
    assert!(after("e4 e5").fails(1).contains("put `;` between turns"));
}
