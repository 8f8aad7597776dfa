//! Named choices, declined steps, shuffles, matches and seats. What is expected is worked out by hand.

use std::collections::HashSet;

use crate::sandbox::{Sandbox, unwrapped};

/// Plays the examples of a file.
#[track_caller]
fn holds(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", text).run(&["check", "mine.game", "--deny-warnings"]).ok();
    sandbox
}

/// The file has one mistake, whose report holds these words.
#[track_caller]
fn refused(text: &str, words: &str) {
    let report = Sandbox::new().write("mine.game", text).run(&["check", "mine.game"]).fails(1);
    assert!(unwrapped(&report).contains(words) && report.matches("error[").count() == 1, "{report}");
}

fn state(sandbox: &Sandbox, after: &str) -> serde_json::Value {
    sandbox.run(&["moves", "mine.game", "--json", "--after", after]).json()
}

#[test]
fn a_move_may_be_only_a_word() {
    holds(
        r#"game "A" extends chess
move sit_still "Once, a player may do nothing." once: {}
rule keen "Capture if you can.": prefer move where captures
example "once for each player" { after "sit still; sit still"; forbid "sit still"; moves 20 }
example "a duty to capture leaves it alone" { after "e4; d5"; moves "e4xd5; sit still" }
example "it may not leave the king in check" { after "e3; f6; Qh5"; forbid "sit still" }
example "it counts as a move" { after "e4; h6; e5; d5; sit still; sit still"; forbid "e5d6" }"#,
    );
}

#[test]
fn a_question_is_put_to_another_player_and_disturbs_nothing() {
    holds(
        r#"game "A" extends chess
counter agreed "Both want a draw.": no
move offer "Offer a draw." once: {}
move reply "Say what you think.": choose word in ["take it", "play on"] { if word == "take it" { agreed = yes; stop } }
rule offers "A draw may be offered.": before turn { may move offer; if offer { for opponent { move reply } } }
rule peace "It is drawn if both want it.": draw when agreed
example "black answers" { after "offer"; turn black; moves "take it; play on"; after "take it"; draw }
example "a move declines to offer" { after "e4; e5; offer; play on; d4"; turn black }
example "a check forbids no question" { after "e3; f6; Qh5; offer; play on"; moves "g7-g6" }
example "en passant outlasts a question" { after "e4; a6; e5; d5; offer; play on"; allow "e5d6" }"#,
    );
}

#[test]
fn a_checker_on_the_bar_forbids_no_double() {
    holds(
        r#"game "A" extends backgammon-match
rule shy "Black never doubles.": forbid move where double and me == black
example "on the bar" { position "turn=white; white checker: bar 6; black checker: 19"; moves "double; roll" }
example "a rule that names it holds" { position "turn=black; white checker: 6; black checker: 19"; forbid "double" }"#,
    );
}

#[test]
fn declining_a_step_goes_on_with_the_turn() {
    holds(
        r#"game "A" extends scores
players 2
turn "Throw, perhaps again, and score." { roll 2; repeat 2 { may keep }; score += die; may roll 1; score += 100 }
rule goal "A thousand win.": win when score >= 1000
example "one skip leaves the loop" { after "roll 6 5; skip"; score 11, 0; after "skip"; score 111, 0; turn p2 }
example "all throws" { after "roll 6 5; keep 6; roll 1; keep 6; roll 4"; score 10, 0; after "roll 2"; turn p2 }"#,
    );
}

#[test]
fn looking_ahead_goes_past_a_declined_step() {
    holds(
        r#"game "A" extends tic-tac-toe
move nod "Nod.": {}
turn "Perhaps nod, and mark a square." { may move nod; move }
rule middle "The middle must be taken.": forbid turn where empty on b2
example "with or without" { moves "nod b2; b2" }"#,
    );
}

#[test]
fn a_direction_is_chosen_as_the_player_sees_it() {
    holds(
        r#"game "A" extends tic-tac-toe
move push "Push the man in the middle." once:
  choose heading in orthogonal where own on b2 and empty on ahead(b2, heading) { own on b2 goes to ahead(b2, heading) }
example "forward is down for black" {
  after "a2; b2; a1"
  allow "push forward; push backward; push right"
  forbid "push left"
  after "push forward"
  position "turn=white; white man: a1 a2; black man: b1"
}"#,
    );
}

#[test]
fn loops_in_a_list_nest() {
    holds(
        r#"game "A" extends scores
players 2
turn "Score." { roll 1; score += count([a for a in 1..3 for b in 1..a]) + sum(a * b for a in 1..2 where a < die for b in [10, 100]) }
rule goal "A thousand win.": win when score >= 1000
example "six pairs" { after "roll 1; roll 3"; score 6, 336 }"#,
    );
}

#[test]
fn the_number_of_the_turn_leaves_repetition_working() {
    holds(
        r#"game "A" extends chess
rule truce "Nothing is captured in the first five turns.": forbid move where captures and turn_number <= 5
example "five" { after "e4; d5; a3; a6"; forbid "exd5"; after "h3"; allow "dxe4" }
example "a repetition" { after "Nf3; Nf6; Ng1; Ng8; Nf3; Nf6; Ng1; Ng8"; draw }
example "a FEN says how far the game is" { position "4k3/8/8/3p4/4P3/8/8/4K3 b - - 0 3"; allow "dxe4" }
example "or is not" { position "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 3"; forbid "exd5" }"#,
    );
}

const SHUFFLED: &str = r#"game "A" extends chess
replace officers "They are shuffled.": random [rook, rook, knight, knight, bishop, bishop, queen, king] on rank 1
  where count(own bishop on dark) == 1 and own rook on ray(own king, left) and own rook on ray(own king, right)
example "black's mirrors white's" { after "BBQNNRKR"; position "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w - - 0 1" }
example "the rights wait for the deal" { after "RBBNKNQR; Ng3; a6; h3; a5; Qh2; a4"; allow "O-O" }"#;

#[test]
fn chance_arranges_a_setup_in_each_of_960_ways() {
    holds(SHUFFLED);
    let rules = houserules_check::Program::read("a", SHUFFLED, &houserules_check::NoFiles).resolve(&[]).unwrap();
    let mut deals = Vec::new();
    houserules_engine::interpreter(rules.into()).actions(&mut deals);
    assert_eq!(deals.len(), 960);
}

#[test]
fn a_large_setup_is_dealt_piece_by_piece_until_it_fits() {
    let sandbox = holds(
        r#"game "A" extends russian-draughts
replace men "They are scattered.": random 8 man on rank 1..4 where count(own on rank 4) == 1"#,
    );
    let positions: HashSet<String> = (1..=5)
        .map(|seed| {
            let seed = seed.to_string();
            sandbox.run_with_input(
                &["play", "mine.game", "--plain", "--players", "human,human", "--seed", &seed, "--save", "a.ron"],
                "",
            );
            let position = &sandbox.run(&["replay", "a.ron", "--json"]).json()[0]["position"];
            std::fs::remove_file(sandbox.path("a.ron")).unwrap();
            position.as_str().unwrap().to_owned()
        })
        .collect();
    assert_eq!(positions.len(), 5);
    for position in positions {
        let count = |rank| position.matches(rank).count();
        assert_eq!((count('4'), count('5'), count('1') + count('2') + count('3')), (1, 1, 7), "{position}");
    }
}

const FOOLS_MATE: &str = "f3; e5; g4; Qh4";
const SCHOLARS_MATE: &str = "e4; e5; Bc4; a6; Qh5; a5; Qxf7";
const REPETITION: &str = "Nf3; Nf6; Ng1; Ng8; Nf3; Nf6; Ng1; Ng8";

#[test]
fn the_points_of_a_match_change_sides_with_the_players() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "extends chess, match\n");
    let after = |games: &[&str]| state(&sandbox, &games.join("; "));
    let second = after(&[FOOLS_MATE]);
    assert_eq!(
        (&second["to_move"], &second["scores"]),
        (&"white".into(), &serde_json::json!({"white": 1, "black": 0}))
    );
    assert_eq!(second["moves"].as_array().unwrap().len(), 20);
    let won = after(&[FOOLS_MATE, SCHOLARS_MATE]);
    assert_eq!(won["result"]["winners"], serde_json::json!(["white"]));
    let again = sandbox.run(&["moves", "mine.game", "--json", "--position", won["position"].as_str().unwrap()]).json();
    assert_eq!((&again["scores"], &again["result"]), (&serde_json::json!({"white": 2, "black": 0}), &won["result"]));
    assert_eq!(after(&[REPETITION, "Nf3; Nf6; Ng1; Ng8; e4"])["to_move"], "black");
    assert_eq!(after(&[FOOLS_MATE, FOOLS_MATE, REPETITION])["result"]["winners"], serde_json::json!([]));
}

#[test]
fn a_match_is_saved_and_resumed_in_its_second_game() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "extends chess, match\n");
    sandbox.run_line("play mine.game --plain --players human,human --save a.ron", "f3\ne5\ng4\nQh4\ne4\n").ok();
    sandbox.run_line("play --resume a.ron --plain", "f6\nd4\ng5\nQh5\n").ok();
    let replayed = sandbox.run_line("replay a.ron --json", "").json();
    assert_eq!((&replayed[0]["plies"], &replayed[0]["result"]["winners"]), (&9.into(), &serde_json::json!(["white"])));
    sandbox.run_line("replay a.ron --to pgn", "").fails(1);
}

#[test]
fn a_simulation_follows_each_person_from_side_to_side() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sure.game",
        "game \"A\" extends tic-tac-toe\nreplace three \"White wins.\": win when me == white and own\n",
    );
    sandbox.write("mine.game", "extends sure, match\n").write("skill.game", "extends tic-tac-toe, match\n");
    let wins = |line: &str| sandbox.run_line(&format!("simulate --games 10 --json {line}"), "").json()["wins"].clone();
    assert_eq!(wins("mine.game"), serde_json::json!({"white": 10, "black": 0}));
    let report = sandbox.run_line("simulate mine.game --games 10 --json", "").json();
    assert_eq!((&report["games_within"], &report["endings"]["next_game"]["games"]), (&30.into(), &10.into()));
    assert_eq!(wins("mine.game --set best_of=2"), serde_json::json!({"white": 0, "black": 0}));
    assert_eq!(
        wins("skill.game --set match_length=2 --players random,bot:3"),
        serde_json::json!({"white": 0, "black": 10})
    );
}

#[test]
fn a_result_is_changed_before_the_match_counts_it() {
    holds(&format!(
        r#"game "A" extends chess, match
replace alternate_sides: no
rule odds "A draw is Black's win.": after game if no winners {{ winners = black }}
example "two draws" {{ after "{REPETITION}"; score 0, 1; after "{REPETITION}"; win black }}"#
    ));
    holds(
        r#"game "A" extends tic-tac-toe
rule upside_down "Whoever would win loses.": after game if winners { winners = players except winners }
example "three in a row" { after "a1; b1; a2; b2; a3"; win black }"#,
    );
}

#[test]
fn the_crawford_game_comes_once() {
    holds(
        r#"game "A" extends long-nardy, cube
replace match_length: 3
replace roll_off: no
example "no double, and then again" {
  position "turn=white; white checker: 1 off*14; black checker: 12*15; white match_score=2"
  forbid "double"
}
example "after it" {
  position "turn=black; white checker: 24*15; black checker: 13 off*14; white match_score=2"
  after "roll 2 1; 13/off; roll 2 1; 24/21; roll 2 1; 24/21"
  score 2, 1
  after "double; take; roll 2 1; 12/9"
  allow "double"
  after "roll 2 1; 24/21"
  forbid "double"
}"#,
    );
}

#[test]
fn each_misuse_gets_one_error_that_says_what_to_do() {
    let with = |line: &str| format!("game \"A\" extends tic-tac-toe\n{line}\n");
    for (line, words) in [
        ("move a: choose n in 1..6 then choose f in 1..6", "put a comma between the choices"),
        (r#"move a: choose x in ["take", "drop"] { if x == "tkae" { stop } }"#, "did you mean `take`?"),
        (r#"move a: choose x in ["roll", "drop"]"#, "could not type this answer"),
        ("move a: choose x in [accept, decline] { if x == accept { stop } }", "written in quotes"),
        ("move a: choose x in [take, drop] { if x == take { stop } }", "written in quotes"),
        ("move pass: {}\nrule a: forbid move where pass and no empty", r#"add `as "pass"`"#),
        ("rule a: win when me == black and draw", "after game if no winners"),
        ("rule a: forbid move where turn < 2 and to on b2", "`turn_number`"),
        ("turn { move or skip }", "begin it with `may`"),
        ("turn { roll 2; keep or pass; move }", "write `may keep`"),
        ("turn { may mark_square }", "`move` is missing"),
        ("turn { may move or stop }", "two ways out"),
        ("rule a: after turn { restart }", "belongs in an `after game` rule"),
        ("rule a: win when no winners", "belongs in an `after game` rule"),
        ("rule a: after game { roll 1 }", "once the game is over"),
        ("rule a: after game { winners = 3 }", "one player is needed"),
        ("setup a: random 2 man on rank 1 where own on rank 2", "no arrangement"),
        ("counter a per player\nrule b: after game if no winners { a += 1 }", "for no player in particular"),
        ("move a: choose x in [\"b\", \"c\"]\nrule d: forbid move where a and x == \"b\"", "only the move `a`"),
        ("mark a per match", "only a counter is kept"),
        ("setup a: random 4 man on rank 1", "4 pieces onto 3 places"),
        ("setup a: random 2 man on board", "could start on"),
        ("replace players white, black turned 60", "a `hex` board"),
    ] {
        refused(&with(line), words);
    }
}

#[test]
fn the_new_words_remain_free_as_names() {
    holds(
        r#"game "A" extends tic-tac-toe
counter turn_number "Mine.": 7
define winners: 2
define may: 3
define once: 4
define match: { turn_number = winners + may + once }
define restart: { match }
rule count_up "It becomes nine.": after turn { restart }
rule nine "Nine draws.": draw when turn_number == 9 and count(occupied) == 5
example "mine" { after "a1; a2; a3; b1; b2"; draw }"#,
    );
}

#[test]
fn a_removal_takes_along_what_only_served_it() {
    holds(
        r#"game "A" extends chess
remove en_passant, quiet, fifty_moves, castling, castle_short, castle_long
example "no en passant" { after "e4; a6; e5; d5"; forbid "e5d6" }
example "a double step leaves no trace" { after "e4; Nf6; Nf3; Ng8; Ng1; Nf6; Nf3; Ng8; Ng1"; draw }"#,
    );
    holds("game \"A\" extends russian-draughts\nremove king\nrule far \"The far row wins.\": win when own on far_rank");
    refused("game \"A\" extends chess\nremove queen", "remove or replace `officers` and `promotion` as well");
    refused("game \"A\" extends chess\nremove quiet", "`fifty_moves`");
    refused("game \"A\" extends backgammon\nremove enter", "`bar_first` needs it");
}

#[test]
fn a_player_with_no_move_is_told_which_rule_forbids_them_all() {
    let asked = "move double: choose n in [1]\nreplace turn { move double; throw_dice; play_dice }";
    refused(&format!("game \"A\" extends backgammon\n{asked}"), "`bar_first` forbids every move there");
}

/// What a bot does first in a position.
fn bot_plays(sandbox: &Sandbox, game: &str, start: &str, players: &str) -> String {
    sandbox.run_line(&format!("play {game} --plain --seed 1 --players {players} {start}"), "").stdout
}

#[test]
fn a_bot_doubles_when_well_ahead_and_drops_when_far_behind() {
    let sandbox = Sandbox::new();
    let race =
        |white: &str, black: &str| format!("--position \"turn=white; white checker: {white}; black checker: {black}\"");
    let (ahead, level) = (race("3*5 off*10", "13*10 off*5"), race("8*15", "17*15"));
    let plays = |start: &str, players| bot_plays(&sandbox, "backgammon-match", start, players);
    assert!(plays(&ahead, "bot:2,human").contains("double"));
    assert!(!plays(&level, "bot:2,human").lines().any(|line| line.starts_with("white") && line.contains("double")));
    let answer = |start: &str| plays(&format!("{start} --after double"), "human,bot:2");
    let said =
        |start: &str, word: &str| answer(start).lines().any(|line| line.starts_with("black") && line.contains(word));
    assert!(said(&ahead, "drop") && said(&level, "take"), "{}\n{}", answer(&ahead), answer(&level));
}

#[test]
fn the_swap_gives_a_small_hex_to_the_second_player() {
    let sandbox = Sandbox::new();
    let swap = "move swap \"Swap.\": where turn_number == 2 { change_sides; next = me }";
    sandbox.write("mine.game", format!("game \"A\" extends hex\nreplace size: 3\n{swap}"));
    let solved =
        |after: &str| sandbox.run(&["solve", "mine.game", "--json", "--after", after]).json()["winner"].clone();
    assert_eq!([solved(""), solved("b2"), solved("b2; swap")], ["black", "black", "white"]);
    let simulated =
        sandbox.run_line("simulate mine.game --games 10 --after b2 --players bot:3,bot:3 --json", "").json();
    assert_eq!(simulated["wins"]["black"], 10);
}

#[test]
fn a_word_that_cannot_be_said_gets_its_reason() {
    let opening = "roll 6; roll 1; roll 3 1; 8/5 6/5";
    let filled = "roll 6; roll 1; roll 3 3 3 5 5; full house; roll 1 1 1 1 2; ones; roll 1 2 3 4 5";
    for (game, after, word, reason) in [
        ("backgammon-match", "roll 6; roll 1", "double", "unless it is the first turn"),
        ("backgammon-match", opening, "take", "nothing asks for it now"),
        ("backgammon-match", &format!("{opening}; roll 2 1"), "double", "not the moment"),
        ("backgammon-match", &format!("{opening}; double"), "roll 2 1", "white must first answer `take` or `drop`"),
        ("yatzy", filled, "full house", "it comes once in a game"),
    ] {
        let run = Sandbox::new().run(&["why", game, word, "--after", after]);
        assert!(run.status == 1 && unwrapped(&run.stdout).contains(reason), "{word}: {run:?}");
    }
}

#[test]
fn a_setup_on_the_tables_is_written_once_for_both() {
    holds(
        r#"game "A" extends backgammon
remove white_checkers, black_checkers
setup three "Each player has a checker on 24, 23 and 22.": checker on point(22..24)
example "each counts their own way" { roll_off = no; position "turn=white; white checker: 24 23 22; black checker: 1 2 3" }"#,
    );
}

#[test]
fn every_game_can_be_a_match() {
    for game in houserules_games::games().filter(|game| !game.text.contains(", cube")) {
        let text = format!("extends {}, match", game.id);
        let rules = houserules_check::Program::read("a", &text, &houserules_check::NoFiles).resolve(&[]);
        assert!(rules.is_ok_and(|rules| rules.course.is_match()), "{}", game.id);
    }
}

#[test]
fn points_that_change_sides_with_their_owners_are_not_told_as_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "extends tic-tac-toe, match\n");
    let said = sandbox.run_with_input(&["play", "mine.game", "--players", "human"], "a1; b1; a2; b2; a3\n").ok();
    assert!(
        said.contains("game 1 goes to white") && !said.contains("loses 1") && !said.contains("black scores"),
        "{said}"
    );
}
