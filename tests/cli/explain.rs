//! `explain`, and the lines of play by which it shows a house rule.

use serde_json::Value;

use crate::sandbox::{Sandbox, unwrapped};

/// Writes `mine.game`, and `plain.game` with only what comes before the rule.
fn house_rule(parent: &str, before: &str, rule: &str) -> Sandbox {
    let (sandbox, heading) = (Sandbox::new(), format!("game \"Mine\" extends {parent}\n{before}\n"));
    sandbox.write("mine.game", format!("{heading}{rule}\n")).write("plain.game", heading);
    sandbox
}

fn last_finding(sandbox: &Sandbox) -> Value {
    sandbox.run(&["explain", "mine.game", "--json"]).json().as_array().unwrap().last().unwrap().clone()
}

/// What `moves` answers after the effect's line and its move, or `None` if that is refused.
fn played(sandbox: &Sandbox, file: &str, effect: &Value) -> Option<Value> {
    let line = format!("{}; {}", effect["after"].as_str().unwrap(), effect["move"].as_str().unwrap_or_default());
    let mut words = vec!["moves", file, "--json", "--after", &line];
    words.extend(effect["position"].as_str().into_iter().flat_map(|position| ["--position", position]));
    words.extend(effect["set"].as_array().unwrap().iter().flat_map(|setting| ["--set", setting.as_str().unwrap()]));
    let run = sandbox.run(&words);
    (run.status == 0).then(|| run.json())
}

#[test]
fn each_line_leads_from_the_start_to_a_difference_that_random_play_may_never_reach() {
    for (parent, before, rule) in [
        ("chess", "", "replace officers: [rook, knight, bishop, none, king, bishop, knight, rook] on rank 1"),
        ("chess", "", "remove double_step"),
        ("chess", "", "rule r: win when count(own queen) >= 5"),
        ("chess", "", "rule r: forbid move where piece == king and to on a8 and me == white"),
        (
            "chess",
            "counter castled per player: no\nrule note_it: after move if castle_long { castled = yes }",
            "rule r: win when castled",
        ),
        ("chess", "", "replace stalemate: lose when stuck"),
        ("chess", "", "replace repetition: adjudicate draw when repetitions >= 9"),
        ("russian-draughts", "", "rule r: win when count(own king) >= 4"),
        ("russian-draughts", "", "remove take_most"),
        ("pig", "", "rule r: after turn if pot > 90 { score = 0 }"),
        ("ladders", "", "rule r: after turn if own token on 7 { own token goes to 27 }"),
        ("backgammon", "", "rule r: forbid move where count(own checker on to) >= 5"),
    ] {
        let sandbox = house_rule(parent, before, rule);
        let effect = &last_finding(&sandbox)["effect"];
        assert!(effect.is_object() && effect["position"].is_null(), "{rule}: {effect}");
        let [with, without] = ["mine.game", "plain.game"].map(|file| played(&sandbox, file, effect));
        assert!(with != without, "{rule}: {effect}");
        let command = effect["command"].as_str().unwrap().strip_prefix("houserules ").unwrap();
        let run = sandbox.run_line(command, "");
        assert_eq!(
            (run.status, run.stdout.is_empty()),
            (i32::from(with.is_none()), false),
            "{command}\n{}",
            run.stderr
        );
    }
}

#[test]
fn an_example_shows_the_way_to_a_very_rare_rule() {
    let example = "example \"two knights\" { position \"7k/4N3/6K1/4N3/8/8/8/8 w - - 0 1\" }";
    let rule = "rule r: draw when count(own knight) == 2 and count(occupied) == 4 and own knight on f7 and own knight on e7 and own king on g6 and enemy king on h8";
    let sandbox = house_rule("chess", example, rule);
    let effect = &last_finding(&sandbox)["effect"];
    assert_eq!(played(&sandbox, "mine.game", effect).unwrap()["result"]["rule"], "r", "{effect}");
}

#[test]
fn it_gives_the_sentence_the_reading_and_what_else_has_changed() {
    let sandbox = house_rule("chess", "", "replace pawn_row \"Nobody has pawns.\": knight on rank 2 on file 1");
    let finding = last_finding(&sandbox);
    assert_eq!((&finding["name"], &finding["line"]), (&"pawn_row".into(), &3.into()));
    assert_eq!(finding["sentence"], "Nobody has pawns.");
    assert!(finding["reading"].as_str().unwrap().contains("knight"), "{finding}");
    let text = unwrapped(&sandbox.run(&["explain", "mine.game"]).ok());
    let (examples, rules) = text.split_once("no longer hold:").unwrap().1.split_once("come into play:").unwrap();
    assert!(examples.contains("the fool's mate") && !examples.contains("stalemate is a draw"), "{text}");
    assert!(rules.contains("pawn_step") && rules.contains("promotion") && !rules.contains("king_step"), "{text}");
}

#[test]
fn a_rule_in_vain_has_a_cause_and_no_effect() {
    let finding = last_finding(&house_rule("chess", "", "rule r: win when own pawn on far_rank"));
    assert!(finding["effect"].is_null() && finding["sentence"].is_null(), "{finding}");
    assert!(finding["in_vain"]["cause"].as_str().unwrap().contains("promotion"), "{finding}");
}

#[test]
fn a_rule_that_is_off_is_shown_with_its_option_on() {
    let sandbox = house_rule("tic-tac-toe", "option strict: no", "rule r if strict: forbid move where to on b2");
    let effect = &last_finding(&sandbox)["effect"];
    assert_eq!((&effect["set"][0], &effect["move"]), (&"strict=yes".into(), &"b2".into()));
    assert_eq!(played(&sandbox, "mine.game", effect), None);
}
