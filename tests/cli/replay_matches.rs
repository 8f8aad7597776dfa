//! Backgammon's own formats. The IDs here are GNU Backgammon's for the same positions.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const MATCH: &str = "; [Event \"Club\"]

 3 point match

 Game 1
 Anna : 0                       Boris : 0
  1)                             65: 24/18 18/13
  2) 31: 8/5 6/5                  Doubles => 2
  3)  Takes                      43: 24/20* 13/10
";

fn replay(record: &str, flags: &[&str]) -> Run {
    Sandbox::new().run_with_input(&[&["replay", "-"], flags].concat(), record)
}

/// Three games: one resigned at a doubled cube, the Crawford game, and one that is dropped.
fn whole_match() -> String {
    MATCH.replace("43: 24/20* 13/10", "43: 13/9 13/10")
        + "  4) 62: 24/16*                  61: 25/24 13/7
      Wins 2 points

 Game 2
 Anna : 2                       Boris : 0
  1) 21: 13/11 6/5                Wins 1 point

 Game 3
 Anna : 2                       Boris : 1
  1) 42: 8/4 6/4                  Doubles => 2
  2)  Drops                       Wins 1 point
"
}

#[test]
fn a_match_is_replayed_game_by_game_and_written_back() {
    let run = replay(&whole_match(), &["--json"]);
    assert_eq!(run.stderr, "");
    let games = run.json();
    let seen = [0, 1, 2].map(|index| json!([games[index]["result"], games[index]["points"]]));
    let won = |winner, rule: Option<&str>, points| json!([{ "winners": [winner], "rule": rule }, points]);
    assert_eq!(seen, [won("white", None, 2), won("black", None, 1), won("black", Some("drop_loses"), 1)]);
    assert!(games[0]["position"].as_str().unwrap().contains("cube=2; white cube_owner=yes"));
    let written = whole_match().replace("24/16*                 ", "24/18 18/16*           ") + "\n";
    assert_eq!(replay(&whole_match(), &["--to", "mat"]).ok(), written);
    assert_eq!(replay(&replay(&whole_match(), &["--to", "ron"]).ok(), &["--to", "mat"]).ok(), written);
}

#[test]
fn the_columns_are_found_without_their_spaces() {
    let squeezed = "1 point match\nGame 1\nA : 0 B : 0\n1) 65: 24/13\n2) 33: 8/5(2) 6/3(2) 21: 13/11 24/23\n";
    let game = &replay(squeezed, &["--json"]).json()[0];
    assert!(game["position"].as_str().unwrap().starts_with("turn=white; white checker: 3*2 5*2 6*3 8 13*5 24*2;"));
}

#[test]
fn a_match_that_breaks_the_rules_is_refused_at_its_line() {
    let held = replay(MATCH, &[]).fails(1);
    assert!(held.contains("-:9: game 1, move 3 of black: `24/20* 13/10` is not a legal move"), "{held}");
    let in_crawford = whole_match().replace(" Wins 1 point\n\n Game 3", " Doubles => 2\n\n Game 3");
    assert!(replay(&in_crawford, &[]).fails(1).contains("game 2, move 1 of black: `double`"));
    let missing = whole_match().replace("31: 8/5 6/5", "           ");
    assert!(replay(&missing, &[]).fails(1).contains("-:8: game 1: one player has two entries in a row"));
    let miscounted = whole_match().replace("Drops                       Wins 1", "Drops                       Wins 4");
    assert!(replay(&miscounted, &[]).stderr.contains("the record gives 4 for the game, and the rules 1"));
}

fn moves(game: &str, flags: &[&str]) -> Run {
    Sandbox::new().run(&[&["moves", game, "--json"], flags].concat())
}

#[test]
fn an_id_gives_the_checkers_the_dice_the_cube_and_the_score() {
    let (gnubg, xgid) = ("4HPwATDgc/ABMA:QYnqACAAGAAE", "XGID=-b----E-C---eE---c-e----B-:1:-1:1:52:3:2:0:7:10");
    for id in [gnubg, xgid, "Position ID: 4HPwATDgc/ABMA Match ID: QYnqACAAGAAE"] {
        let read = moves("backgammon-match", &["--set", "match_length=7", "--position", id]).json();
        assert_eq!(json!([read["gnubg_id"], read["xgid"]]), json!([gnubg, xgid]));
        assert_eq!(read["scores"], json!({ "white": 3, "black": 2 }));
        assert!(read["position"].as_str().unwrap().contains("cube=2; black cube_owner=yes"));
    }
    assert!(moves("backgammon-match", &["--position", gnubg]).fails(1).contains("`--set match_length=7`"));
    // After an opening 3-1, with the other player on roll.
    let read = moves("backgammon", &["--position", "sGfwATDgc/ABMA"]).json();
    assert_eq!(
        read["position"],
        "turn=white; white checker: 6*5 8*3 13*5 24*2; black checker: 1*2 12*5 17*2 19*4 20*2"
    );
}

#[test]
fn an_id_that_cannot_be_is_refused() {
    for (game, id, cause) in [
        ("backgammon", "/////////////w", "more than 15 checkers"),
        ("backgammon", "4HPwATDgc/ABMA:cAk", "a match ID has 12"),
        ("backgammon", "XGID=-b----E-C---eE---c-e----B-:0:0:1:72:0:0:0:0:10", "`72` are no dice"),
        ("backgammon", "XGID=-b----E-C:0", "26 letters and dashes"),
        ("long-nardy", "4HPwATDgc/ABMA", "cannot describe this game"),
    ] {
        let message = moves(game, &["--position", id]).fails(1);
        assert!(message.contains(cause), "{id}: {message}");
    }
}
