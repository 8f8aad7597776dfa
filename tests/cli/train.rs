use crate::sandbox::{Sandbox, unwrapped};

const SHORT: &str = "game \"Short pig\" extends pig\nreplace target: 30\n";
const PLAIN: &str = "game \"Small four\" extends connect-four\nreplace board: grid 5 by 4\n";

fn weights_of_pig() -> String {
    std::fs::read_to_string(crate::sandbox::root().join("crates/bots/weights/pig.weights")).unwrap()
}

#[test]
fn a_set_that_wins_is_kept_beside_the_file_and_changes_how_the_bots_play() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", PLAIN);
    let played = || sandbox.run_line("simulate mine.game --games 6 --players bot:2 --seed 1 --json", "").json();
    let before = played();
    let told = sandbox.run_line("train mine.game --work 8 --json", "").json();
    assert_eq!([&told["kept"], &told["started_from"]], ["mine.weights", "connect-four"], "{told}");
    assert!(told["match"]["score"]["value"].as_f64() > Some(0.5));
    assert_ne!(before["turns"], played()["turns"]);
    assert_eq!(sandbox.run_line("train mine.game --work 1 --json", "").json()["started_from"], "mine");
}

#[test]
fn a_set_that_does_not_win_changes_nothing() {
    let sandbox = Sandbox::new();
    let told = unwrapped(&sandbox.run_line("train chess --work 1", "").ok());
    assert!(told.contains("starting from the weights of `chess`") && told.contains("nothing is changed"), "{told}");
    assert!(!sandbox.path(".state/houserules/weights/chess.weights").exists());
}

#[test]
fn a_damaged_or_stale_file_is_named_and_the_game_goes_on() {
    let (sandbox, whole) = (Sandbox::new(), weights_of_pig());
    sandbox.write("mine.game", SHORT);
    let cases = [
        (&whole[..200], "cannot use `mine.weights`: it is cut short, so the bots play without it"),
        ("\0\u{1b}[2J", "it is not a file of weights"),
        (&whole, "the rules have changed since `mine.weights` was learned"),
    ];
    for (text, warning) in cases {
        sandbox.write("mine.weights", text);
        for line in ["simulate mine.game --games 1 --players bot:2", "play mine.game --players bot:2"] {
            let output = sandbox.command().args(line.split(' ')).output().unwrap();
            let said = unwrapped(&String::from_utf8_lossy(&output.stderr));
            assert!(output.status.success() && said.contains(warning), "{line}: {said}");
            assert!(said.contains("`houserules train mine.game`"), "{said}");
        }
    }
}

#[test]
fn refuses_before_it_starts_what_it_cannot_do() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", SHORT);
    let refusal = |line: &str| unwrapped(&sandbox.run_line(line, "").fails(1));
    assert!(refusal("train pig --out mine.game").contains("only a file that ends in `.weights` is replaced"));
    assert!(refusal("train pig --out nowhere/pig.weights").contains("no such file or folder"));
    assert!(refusal("train goose").contains("its players never have a choice"));
    assert_eq!(sandbox.read("mine.game"), SHORT);
    sandbox.run_line("train pig --afresh", "").fails(2);
}
