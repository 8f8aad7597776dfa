use crate::sandbox::{Sandbox, unwrapped};

const MINE: &str = "game \"Mine\" extends los-alamos-chess\n";
/// Nothing in its endings shows that saving pays, and `bot:2` does not see as far as the last day.
const THRIFT: &str = r#"game "Thrift"
players white, black
counter score per player "Points."
counter savings per player "Coins put by."
counter days "Turns taken."
move spend "Spend the day's coin.": { days += 1 }
move save "Put it by.": { savings += 1; days += 1 }
rule counting "On the last day each coin is a point.": after turn if days == 40 { for players { score = savings } }
rule richer "Then the richer player wins.": win when days == 40 and score > score of opponent
rule level "Or it is a draw.": draw when days == 40
"#;

fn shipped(game: &str) -> String {
    std::fs::read_to_string(crate::sandbox::root().join(format!("crates/bots/weights/{game}.weights"))).unwrap()
}

#[test]
fn a_set_that_wins_is_kept_beside_the_file_and_changes_how_the_bots_and_those_of_a_variant_play() {
    let sandbox = Sandbox::new();
    sandbox.write("thrift.game", THRIFT);
    sandbox.write("heir.game", "game \"Heir\" extends \"thrift.game\"\nreplace level: draw when days >= 40\n");
    let spent = |file: &str| {
        let told = sandbox.run_line(&format!("simulate {file} --games 10 --players bot:2 --json"), "").json();
        told["moves"]["spend"]["times"].as_u64().unwrap()
    };
    let before = spent("thrift.game");
    let told = sandbox.run_line("train thrift.game --work 1 --json", "").json();
    assert!(told["kept"] == "thrift.weights" && told["started_from"].is_null(), "{told}");
    assert!(told["match"]["score"]["low"].as_f64() > Some(0.5), "{told}");
    let after = spent("thrift.game");
    assert!(10 * after < 9 * before, "{before} coins spent, and then {after}");
    assert_eq!(spent("heir.game"), after);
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
    let (sandbox, whole) = (Sandbox::new(), shipped("chess"));
    sandbox.write("mine.game", MINE);
    let cases = [
        (&whole[..200], "cannot use `mine.weights`: it is cut short, so the bots play without it"),
        ("\0\u{1b}[2J", "it is not a file of weights"),
        (&whole, "the rules have changed since `mine.weights` was learned"),
    ];
    for (text, warning) in cases {
        sandbox.write("mine.weights", text);
        for line in ["simulate mine.game --games 1 --players bot:1", "play mine.game --players bot:1"] {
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
    sandbox.write("mine.game", MINE);
    let refusal = |line: &str| unwrapped(&sandbox.run_line(line, "").fails(1));
    assert!(refusal("train pig --out mine.game").contains("only a file that ends in `.weights` is replaced"));
    assert!(refusal("train pig --out nowhere/pig.weights").contains("no such file or folder"));
    assert!(refusal("train goose").contains("its players never have a choice"));
    assert!(refusal("train durak").contains("it has secrets"));
    assert_eq!(sandbox.read("mine.game"), MINE);
    sandbox.run_line("train pig --afresh", "").fails(2);
}
