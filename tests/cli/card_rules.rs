//! `check`, `explain` and `compare` on house rules for games with cards and secrets.

use serde_json::Value;

use crate::sandbox::{Sandbox, unwrapped};

fn house_rule(parent: &str, rules: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", format!("game \"Mine\" extends {parent}\n{rules}\n"));
    sandbox
}

#[test]
fn a_move_that_depends_on_anything_hidden_is_warned_of_by_the_rule_that_hides_it() {
    for (parent, rules, hiding) in [
        ("chess", "rule shy: hide mark nothing\nmark nothing\nrule fog: hide enemy pawn", "fog"),
        ("chess", "rule masks: hide kind of enemy\nrule truce: forbid move where enemy pawn on to", "masks"),
        ("durak", "rule fair: prefer move where lead and suit(card) in hand of defender", "secrecy"),
        ("crazy-eights", "move steal: hand of next goes to hand", "secrecy"),
        ("crazy-eights", "rule lucky: forbid move where draw and top(stock) in 8", "secrecy"),
        ("kuhn-poker", "replace pack: [2 jack, 2 queen]\nmove ask: choose card in cards {}", "secrecy"),
        ("liars-dice", "rule honest: prefer move where not (liar and found >= claimed)", "secrecy"),
        ("sea-battle", "rule sure: forbid move where fire and no enemy ship on to", "secrecy"),
    ] {
        let said = unwrapped(&house_rule(parent, rules).run(&["check", "mine.game"]).stderr);
        assert!(said.contains(&format!("[W010]: the legal moves give away what `{hiding}` hides")), "{rules}: {said}");
    }
}

#[test]
fn sound_rules_about_cards_and_sight_get_no_warning() {
    for (parent, rules) in [
        ("durak", "rule peek: after turn { show top(stock) to me }"),
        ("durak", "replace secrecy: hide hand of rivals, stock except bottom(stock)"),
        ("durak", "rule unbroken: prefer move where not (lead and card in trump) or trump in discard"),
        ("kuhn-poker", "rule taunt: after move if bet { show \"Ha!\" }"),
        ("kuhn-poker", "remove secrecy"),
        ("kuhn-poker", "replace pack: [queen, jack, king]"),
        ("dominoes", "rule spare: before game { remove top(stock) }"),
        (
            "tic-tac-toe",
            "counter moved per player\nrule count_it: after move { moved += 1 }\nrule shy: hide counter moved of rivals",
        ),
    ] {
        let run = house_rule(parent, rules).run(&["check", "mine.game", "--deny-warnings"]);
        assert_eq!(run.status, 0, "{rules}: {}", run.stderr);
    }
}

#[test]
fn explain_shows_each_effect_by_a_line_that_can_be_played() {
    for (parent, rules, words) in [
        ("durak", "rule more: before game { deal 1 from stock to hand of players }", "p1's hand has 7 cards"),
        ("durak", "replace secrecy: hide hand of rivals, stock except bottom(stock)", "in the discard"),
        ("durak", "rule peek: after turn { show top(stock) to me }", "is shown"),
        ("durak", "rule no_trumps: prefer move where not (lead and card in trump)", "may no longer play"),
        ("crazy-eights", "rule more: after turn if card in 2 { deal 2 from stock to hand of next }", "hand has"),
        ("kuhn-poker", "remove secrecy", "without it, p1 cannot see"),
        ("liars-dice", "replace secrecy: hide dice of rivals", "p2's `cup`"),
        ("fog-chess", "replace fog: hide enemy pawn except in_sight", "cannot see black's"),
    ] {
        let sandbox = house_rule(parent, rules);
        let findings = sandbox.run(&["explain", "mine.game", "--json"]).json();
        let effect: &Value = &findings[0]["effect"];
        assert!(effect["text"].as_str().is_some_and(|text| text.contains(words)), "{rules}: {effect}");
        let line = effect["after"].as_str().unwrap();
        sandbox.run(&["moves", "mine.game", "--after", line]).ok();
    }
}

#[test]
fn compare_tells_games_apart_that_differ_only_in_who_sees_what() {
    let sandbox = house_rule("kuhn-poker", "replace secrecy: hide hand of rivals");
    let said = unwrapped(&sandbox.run(&["compare", "kuhn-poker", "mine.game", "--games", "10"]).ok());
    assert!(said.contains("Only in Kuhn poker, p1 cannot see") && said.contains("in the stock"), "{said}");
}

#[test]
fn a_line_may_give_a_shuffle_or_leave_it_to_the_seed() {
    let sandbox = Sandbox::new();
    let winners =
        |line: &str| sandbox.run(&["moves", "kuhn-poker", "--json", "--after", line]).json()["result"].clone();
    assert_eq!(winners("shuffle K Q J; check; check")["winners"][0], "p1");
    assert_eq!(winners("shuffle J Q K; check; check")["winners"][0], "p2");
    assert!(winners("check; check").is_object() && winners("shuffle; check; check").is_object());
}
