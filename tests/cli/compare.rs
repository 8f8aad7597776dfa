use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_house_rule(parent: &str, rule: &str, flags: &[&str]) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", format!("game \"Mine\" extends {parent}\n{rule}\n"));
    let answer = sandbox.run(&[&["compare", parent, "mine.game", "--json", "--bot-games=0"], flags].concat()).json();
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
            { "change": "removed", "name": "full", "before": "A full board with no such line is a draw.", "after": null },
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
    let words = ["compare", "russian-draughts", "russian-draughts", "--set-second", "huffing=yes", "--games=2"];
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

#[test]
fn bots_see_what_random_players_miss() {
    // Whoever takes the last counter wins. From four the second player can force it, and from five the first.
    let sandbox = Sandbox::new();
    sandbox.write(
        "heap.game",
        "game \"Heap\"\nplayers white, black\noption size: 4 in 1..20\ncounter left: size
move draw_off: choose n in 1..3 where n <= left { left -= n }\nrule last_one: win when left == 0 and me == previous\n",
    );
    let words = ["compare", "heap.game", "heap.game", "--set-second", "size=5", "--games=30"];
    let answer = sandbox.run(&[&words[..], &["--json"]].concat()).json();
    let wins = |sample: &Value, game: &str| sample["figures"]["first_player_wins"][game]["value"].as_f64().unwrap();
    assert_eq!((wins(&answer["bots"], "first"), wins(&answer["bots"], "second")), (0.0, 1.0));
    assert!(wins(&answer, "first") > 0.0 && wins(&answer, "second") < 1.0);
    assert_eq!(
        (&answer["players"][1], &answer["bots"]["players"][0]),
        (&json!(["random", "random"]), &json!(["bot:2", "bot:2"]))
    );
    assert_eq!((&answer["games"], &answer["bots"]["games"]), (&json!([30, 30]), &json!([30, 30])));
    let text = sandbox.run(&words).ok();
    assert!(
        text.contains("Between random players, in 30 games") && text.contains("Between bots (bot:2), in 30"),
        "{text}"
    );
}

#[test]
fn the_players_given_play_alone_and_set_their_number() {
    let words = ["compare", "pig", "pig", "--players", "random,bot:1,random", "--games=2", "--effort=100", "--json"];
    let answer = Sandbox::new().run(&words).json();
    assert_eq!((&answer["players"][1], &answer["bots"]), (&json!(["random", "bot:1", "random"]), &Value::Null));
}

#[test]
fn a_long_line_is_shown_as_a_position() {
    let sandbox = Sandbox::new();
    let game = "game \"Count\"\nplayers 2\ncounter ticks\nmove tick: choose n in 1..1 { ticks += n }\nrule end: draw when ticks == 90";
    sandbox
        .write("count.game", game)
        .write("soon.game", "game \"Soon\" extends count\nreplace end: draw when ticks == 60");
    let words = ["compare", "count.game", "soon.game", "--games=1"];
    let difference = sandbox.run(&[&words[..], &["--json"]].concat()).json()["difference"].take();
    assert_eq!(difference["after"].as_str().unwrap().split(';').count(), 60);
    let [position, after] = ["position", "after"].map(|key| difference["shortcut"][key].as_str().unwrap());
    let result = |game| {
        sandbox.run(&["moves", game, "--position", position, "--after", after, "--json"]).json()["result"].take()
    };
    assert_eq!((result("count.game"), &result("soon.game")["rule"]), (Value::Null, &json!("end")));
    let text = sandbox.run(&words).ok();
    assert!(text.contains(position) && text.matches(';').count() < 10, "{text}");
    // No position of the first game can say what only the second counts.
    sandbox.write("soon.game", "game \"Soon\" extends count\ncounter mine\nrule add: after turn { mine += 1 }\nrule soon: draw when mine == 60");
    let text = sandbox.run(&words).ok();
    assert!(
        text.contains("a line of 60 turns") && text.matches("--position").count() == 2 && !text.contains("--after"),
        "{text}"
    );
}

#[test]
fn spacing_is_no_change_and_a_new_body_is_told_in_words() {
    let sandbox = Sandbox::new();
    let changes = |body: &str| {
        sandbox.write("mine.game", format!("game \"Mine\" extends tic-tac-toe\nreplace three: {body}\n"));
        let text = sandbox
            .run(&["compare", "tic-tac-toe", "mine.game", "--games", "2", "--players", "random,random", "--json"])
            .ok();
        serde_json::from_str::<serde_json::Value>(&text).unwrap()["changes"].clone()
    };
    assert_eq!(changes("win when(longest(own,every_way)>=3)"), serde_json::json!([]));
    let after = "You lose when there is an unbroken line of at least three of your pieces in any direction.";
    assert_eq!(changes("lose when longest(own, every_way) >= 3")[0]["after"], after);
}
