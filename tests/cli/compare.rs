use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_house_rule(parent: &str, rule: &str, flags: &[&str]) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", format!("game \"Mine\" extends {parent}\n{rule}\n"));
    let answer = sandbox.run(&[&["compare", parent, "mine.game", "--json"], flags].concat()).json();
    (sandbox, answer)
}

#[test]
fn rules_added_removed_and_changed_are_given_as_sentences() {
    let rules = "remove full\nreplace three \"Four win.\": win when longest(own, every_way) >= 4\nrule jam \"No move loses.\": lose when stuck";
    let (_, answer) = with_house_rule("tic-tac-toe", rules, &[]);
    assert_eq!(
        answer["changes"],
        json!([
            { "change": "changed", "name": "three", "before": "Three in a row, a column or a diagonal win.", "after": "Four win." },
            { "change": "removed", "name": "full", "before": "Otherwise a full board is a draw.", "after": null },
            { "change": "added", "name": "jam", "before": null, "after": "No move loses." },
        ])
    );
    // Three in a row take five moves, and the first player now always has the last.
    assert_eq!(answer["difference"]["after"].as_str().unwrap().split(';').count(), 5);
    assert_eq!((&answer["difference"]["shortest"], &answer["difference"]["in"]), (&json!(true), &json!("state")));
    assert_eq!(answer["figures"]["first_player_wins"]["second"]["value"], 1.0);
    assert_eq!(answer["figures"]["length"]["second"]["value"], 9.0);
    assert!(answer["figures"]["draws"]["change"]["high"].as_f64().unwrap() < 0.0);
}

#[test]
fn the_line_leads_to_the_moves_that_differ() {
    let (sandbox, answer) =
        with_house_rule("chess", "rule modest: forbid move where queen on victim", &["--games=1", "--effort=40000"]);
    let line = answer["difference"]["after"].as_str().unwrap();
    let only = answer["difference"]["first"]["only"][0].as_str().unwrap();
    assert!(line.split(';').count() <= 5, "{line}");
    assert!(sandbox.run(&["why", "chess", only, "--after", line]).ok().contains("is legal"));
    assert!(sandbox.run(&["why", "mine.game", only, "--after", line]).stdout.contains("modest"));
}

#[test]
fn setups_scores_and_odds_are_differences_too() {
    for (parent, rule, aspect) in [
        ("chess", "replace pawn_row: pawn on rank 3", "position"),
        ("pig", "replace bank: after turn { score += 2 * pot }", "scores"),
        ("pig", "dice: [1, 2, 3, 4, 5, 6, 6]", "odds"),
    ] {
        assert_eq!(with_house_rule(parent, rule, &["--games=1"]).1["difference"]["in"], aspect, "{rule}");
    }
}

#[test]
fn a_rule_under_another_name_makes_no_difference() {
    let (_, answer) = with_house_rule("tic-tac-toe", "remove place_man\nmove mark_it: put man on empty", &[]);
    assert_eq!((&answer["difference"], &answer["proved_alike"]), (&Value::Null, &json!(true)));
}

#[test]
fn an_option_can_be_compared_with_itself() {
    let words = ["compare", "russian-draughts", "russian-draughts", "--set-second", "huffing=yes", "--games=20"];
    let text = Sandbox::new().run(&words).ok();
    for part in
        ["set huffing from no to yes", "--after \"", "Only the second game allows", "must_capture", "first player wins"]
    {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn the_number_of_players_is_compared_like_any_option() {
    let text = Sandbox::new().run(&["compare", "pig", "pig", "--set-second", "players=3", "--games=20"]).ok();
    assert!(text.contains("set players from 2 to 3") && !text.contains("alike"), "{text}");
}
