//! `play` through a pipe: the line-based game.

use serde_json::Value;

use crate::sandbox::{Sandbox, unwrapped};

/// What a game between people prints. Lines of input have `|` between them.
fn play(words: &[&str], input: &str) -> String {
    let seats = if words.contains(&"--players") { &[][..] } else { &["--players", "human"] };
    Sandbox::new().run_with_input(&[&["play", "--seed", "1"], seats, words].concat(), &input.replace('|', "\n")).ok()
}

#[track_caller]
fn assert_in_order(output: &str, parts: &[&str]) {
    parts.iter().fold(output, |rest, part| match rest.split_once(part) {
        Some((_, rest)) => rest,
        None => panic!("no `{part}` in its place in:\n{output}"),
    });
}

fn events(words: &[&str], input: &str) -> Vec<Value> {
    play(&[words, &["--json"]].concat(), input).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn moves(events: &[Value]) -> Vec<&str> {
    events.iter().filter_map(|event| event["move"].as_str()).collect()
}

#[test]
fn the_ending_names_its_rule() {
    let output = play(&["chess"], "f3|e5|g4|Qh4|never read");
    assert_in_order(&output, &["black plays d8-h4", "Game over: black wins (checkmate).", "chess/chess.game:"]);
    assert!(output.is_ascii() && !output.contains('\x1b') && !output.contains("never read"));
}

#[test]
fn every_game_is_drawn_and_played_between_computers() {
    let sandbox = Sandbox::new();
    for game in sandbox.run(&["list", "--json"]).json().as_array().unwrap() {
        let output = sandbox.run(&["play", game["id"].as_str().unwrap(), "--players", "random", "--seed", "1"]).ok();
        assert!(output.contains("\nGame over: ") && output.is_ascii(), "{output}");
        let drawing = output.split_once("\n\n").unwrap().1.split("Game over").next().unwrap();
        assert!(drawing.lines().all(|line| line.len() <= 80), "{drawing}");
    }
}

#[test]
fn an_illegal_move_gets_its_rule_and_an_ambiguous_one_its_candidates() {
    let output = play(&["russian-draughts", "--after", "c3-d4; f6-e5"], "a3-b4|why|d4:f6");
    assert_in_order(
        &output,
        &["`a3-b4` is not a legal move", "must_capture", "white> why", "must_capture", "takes man on e5"],
    );
    let output = play(&["chess", "--position", "4k3/8/8/8/8/8/4K3/R6R w - - 0 1"], "Rd1|hepl|zzz|a1");
    assert_in_order(
        &output,
        &["could mean `a1-d1` or `h1-d1`", "Did you mean `help`?", "A move looks like", "13 moves:"],
    );
}

#[test]
fn undo_takes_back_the_answer_too_and_redo_repeats_both() {
    let events = events(&["chess", "--players", "human,random"], "undo|e4|undo|redo|redo");
    let states: Vec<&Value> = events.iter().filter(|event| event["event"] == "state").collect();
    assert_eq!((states.len(), states[0], states[1]), (4, states[2], states[3]));
    assert_ne!(states[0], states[1]);
    assert_eq!(events.iter().filter(|event| event["event"] == "refused").count(), 2);
}

#[test]
fn undo_brings_no_better_dice() {
    let events = events(&["yacht", "--set", "roll_off=no"], "roll|undo|roll|undo||stop|roll");
    let [first, second, third, "stop", other] = moves(&events)[..] else { panic!("{events:?}") };
    assert!(first == second && first == third && first != other);
}

#[test]
fn a_seed_repeats_a_game_on_either_engine() {
    let game = |seed, engine| {
        Sandbox::new().run(&["play", "pig", "--players", "bot:1,random", "--seed", seed, "--engine", engine]).ok()
    };
    assert_eq!(game("7", "auto"), game("7", "interpreter"));
    assert_ne!(game("7", "auto"), game("8", "auto"));
}

#[test]
fn a_player_chooses_neither_the_dice_nor_the_time_nor_the_bots_move() {
    assert!(moves(&events(&["pig", "--set", "roll_off=no"], "roll 6|6|roll6")).is_empty());
    assert!(moves(&events(&["count-and-take", "--set", "minutes=1"], "time 1")).is_empty());
    let output = play(&["chess", "--players", "human,random"], "e4; e7-e5");
    assert_in_order(&output, &["white plays e2-e4", "black plays", "`e7-e5` is not a legal move"]);
}

#[test]
fn real_dice_are_asked_for_every_player() {
    let words = ["pig", "--real-dice", "--players", "human,bot:1", "--set", "target=10"];
    let output = play(&words, "5|2|7|6|roll|4|stop|1");
    let told = [
        "p1 starts",
        "not",
        "p1 throws 6",
        "p1 to throw 1 die",
        "p1 throws 4",
        "scores 10, now 10",
        "p2 throws 1",
        "p1 wins",
    ];
    assert_in_order(&output, &told);
}

#[test]
fn a_throw_of_backgammon_is_played_whole_or_die_by_die() {
    let words = ["backgammon", "--set", "roll_off=no", "--real-dice"];
    let last = |input| events(&words, input).pop().unwrap()["position"].clone();
    assert_eq!(last("6 5|24/13"), last("roll 65|24/18|18/13"));
    assert_eq!(last("6 5|24/18|undo|13/7 13/8"), last("6 5|13/8 13/7"));
}

#[test]
fn touch_move_holds_a_player_to_a_piece_that_can_move() {
    let input = "a1-a5|e2-e5|d2-d4|undo|moves|e2-e4|g8|e7-e5|Nf6";
    let output = play(&["chess", "--touch-move"], input);
    let held = "Touch-move: you chose the piece on e2";
    assert_in_order(
        &output,
        &[held, held, held, "2 moves:\n  e2-e3; e2-e4", "plays e2-e4", "piece on g8", "plays g8-f6"],
    );
    assert!(!output.contains("piece on a1") && !output.contains("plays d2-d4"));
    assert!(play(&["chess"], input).contains("plays d2-d4"));
}

#[test]
fn a_game_is_resigned_or_drawn_by_agreement() {
    assert_in_order(&play(&["chess"], "e4|resign"), &["white wins (resignation)", "black resigned"]);
    assert_in_order(&play(&["chess"], "draw|no|draw|e4|draw|yes"), &["declined", "plays e2-e4", "a draw (agreement)"]);
    let against_bot =
        |position| play(&["russian-draughts", "--players", "human,bot:1", "--position", position], "draw");
    assert!(against_bot("W:WKa1,Kc1,Ke1,Kg1,a3,c3:Bh8").contains("a draw (agreement)"));
    assert!(against_bot("W:Wa1:BKb8,Kd8,Kf8,Kh8,h6").contains("black declines the draw"));
}

#[test]
fn hint_finds_a_mate_and_plays_nothing() {
    let events = events(&["chess", "--after", "f3; e5; g4"], "hint");
    assert!(events.last().unwrap()["text"] == "Hint: d8-h4, which forces a win." && moves(&events).is_empty());
}

#[test]
fn nothing_that_is_typed_tells_where_hidden_pieces_stand() {
    let asked = "board|position|moves|moves a1|hint|why a1 b2|why a1 stop|why a1-b2|why|undo|redo|draw|no|history|flip|score|a9|why a1xb2|why a1, zz";
    let told = |position| play(&["sniper", "--position", position], asked);
    let one = told("turn=white; white pawn: c3; black pawn: a1 b2");
    assert_eq!(one, told("turn=white; white pawn: a1; black pawn: g7 h8"));
}

#[test]
fn calls_after_a_miss_are_dropped_but_the_miss_stands() {
    let output = play(&["sniper", "--position", "turn=white; white pawn: c3; black pawn: a1 b2"], "a1 d4 b2|undo");
    assert_in_order(
        &output,
        &[
            "a1: \"A hit!\"; scores 1",
            "d4: \"A miss.\"",
            "The turn was over before `b2`",
            "black> undo",
            "Nothing can be taken back",
        ],
    );
}

#[test]
fn time_is_called_for_the_leader() {
    let output = play(&["count-and-take", "--set", "minutes=2", "--real-dice"], "1 1|6 6|time 1|time 2");
    assert_in_order(&output, &["p1 loses 1, now 4", "The clock shows 2 minutes", "p2 wins (time_up)"]);
}

#[test]
#[ignore = "waits for a real minute"]
fn the_clock_ends_a_game_by_itself() {
    use std::io::Write;
    let sandbox = Sandbox::new();
    let mut child = sandbox.command().args(["play", "count-and-take", "--set", "minutes=1"]).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(63));
    child.stdin.take().unwrap().write_all(b"roll\n").unwrap();
    assert!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().contains("(time_up)"));
}

#[test]
fn the_sheet_shows_each_round() {
    let words = ["yacht", "--set", "roll_off=no", "--set", "rounds=2", "--real-dice"];
    let output = play(&words, "6 6 6 5 5|stop|1 2 3 4 5|stop|2 2 2 2 2|stop|1 1 3 4 6|stop");
    let sheet = unwrapped(output.rsplit_once("round ").unwrap().1);
    assert_in_order(
        &sheet,
        &["p1 p2", "1 40 full house 25 low straight", "2 50 five alike 2 pair", "total 90 27", "p1 wins"],
    );
}

#[test]
fn the_players_set_their_own_number() {
    assert!(play(&["ludo", "--players", "human,random,bot:1"], "").contains("p1 is human, p2 is random, p3 is bot:1."));
    let error = Sandbox::new().run(&["play", "chess", "--players", "human,bot,bot"]).fails(2);
    assert!(error.contains("names 3 players"), "{error}");
}

#[test]
fn with_no_game_the_list_is_searched() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "game \"My own\" extends tic-tac-toe\n");
    let output = sandbox.run_with_input(&[], "xyzzy\nwol\n1\n").ok();
    assert_in_order(
        &output,
        &["mine.game", "backgammon", "No game has those words", "1  sheep-and-wolves", "white to move"],
    );
    assert!(sandbox.run_with_input(&["play"], "my own\n").ok().contains("My own: white is human"));
}

#[test]
fn a_move_may_have_the_name_of_a_command() {
    let sandbox = Sandbox::new();
    let rules = "game \"Lots\"\nplayers 2\ncounter score per player\nmove draw: choose lot in 1..2 { score += lot }\nrule goal: win when score >= 9\n";
    let output = sandbox
        .write("lots.game", rules)
        .run_with_input(&["play", "lots.game", "--players", "human"], "draw 2\n/draw\nyes\n")
        .ok();
    assert_in_order(&output, &["p1 plays draw 2: scores 2", "a draw (agreement)"]);
}

#[test]
fn a_screen_reader_gets_no_drawings() {
    let output = play(&["tic-tac-toe", "--no-board"], "b2|position");
    assert!(output.contains("turn=black; white man: b2") && !output.contains(['|', '+']), "{output}");
}

#[test]
fn odd_input_and_odd_rules_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("loud.game", "game \"A\u{202e}B\u{9b}31m\" extends tic-tac-toe\n");
    let input = format!(
        "\u{feff}b2\r\n\x1b[31m\n{}\n\0\nwhy \x07\nmoves \x1b\nrules \x1b\nsave no/\x1b\na1",
        "x".repeat(200_000)
    );
    let run = sandbox.run_with_input(&["play", "loud.game", "--players", "human"], &input);
    let output = run.stdout + &run.stderr;
    assert!(!output.contains(['\x1b', '\x07', '\0', '\u{202e}', '\u{9b}']) && output.len() < 5000, "{output}");
    assert!(run.status != 0 || output.contains("white plays b2") && output.contains("black plays a1"), "{output}");
}

#[test]
fn rules_that_break_down_are_reported_and_the_game_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("stuck.game", "game \"Stuck\" extends tic-tac-toe\nremove full\n");
    let error =
        sandbox.run_with_input(&["play", "stuck.game", "--players", "human"], "b2;a1;a3;c1;b1;b3;a2;c2;c3\n").fails(1);
    assert_in_order(&error, &["E041", "The game is kept"]);
}

#[test]
fn a_face_that_no_die_has_is_named() {
    for (game, typed) in
        [("backgammon", "7 1"), ("backgammon", "7"), ("backgammon", "1 7"), ("pig", "7"), ("ludo", "7")]
    {
        let output = play(&[game, "--real-dice", "--set", "roll_off=no"], typed);
        assert!(output.contains(&format!("`{typed}` is not a possible throw: no die shows 7")), "{output}");
    }
    assert!(play(&["ludo", "--real-dice", "--set", "roll_off=no"], "5-8").contains("must be thrown first"));
}

#[test]
fn players_are_shown_labels_and_no_bookkeeping() {
    let sniper = play(&["sniper"], "position");
    assert!(sniper.contains("turn=white") && !sniper.contains("counter") && !sniper.contains("loop"), "{sniper}");
    let roll_off = Sandbox::new().run(&["moves", "pig", "--after", "roll 4"]).ok();
    assert!(roll_off.contains("threw 4") && !roll_off.contains("  contender"), "{roll_off}");
    assert!(!play(&["backgammon", "--set", "roll_off=no", "--real-dice"], "4 4").contains("doubled"));
    assert!(play(&["mill", "--after", "a1; a7; d1; d7"], "g1").contains("men to remove 1"));
    assert!(play(&["kalah"], "").contains("white to move (type the pit, as in `4`)."));
    assert!(play(&["chapaev"], "").contains("(type the place, angle and power, as in `"));
}

#[test]
fn a_throw_that_moves_points_says_whose_they_are() {
    let output = play(&["count-and-take", "--real-dice"], "1 2|6 6");
    assert!(output.contains("scores 1, now 6; p1 loses 1, now 4 (higher sum)."), "{output}");
}

#[test]
fn resigning_asks_a_person_but_not_a_program() {
    assert_in_order(&play(&["chess"], "resign|no|e4|resign|yes"), &["do you resign?", "plays e2-e4", "black resigned"]);
    assert!(play(&["chess"], "resign|quit").contains("white resigned"));
    let kinds: Vec<Value> = events(&["chess"], "resign").iter().map(|event| event["event"].clone()).collect();
    assert_eq!(kinds, ["start", "state", "state"]);
}

#[test]
fn a_program_is_told_the_clocks_and_keeps_the_numbers_of_the_board() {
    let words = ["backgammon", "--set", "roll_off=no", "--real-dice", "--clock", "90+0"];
    let events = events(&words, "6 5|24/13|3 1|8/5 6/5");
    assert_eq!(moves(&events).last(), Some(&"17/20 19/20"));
    assert!(events.last().unwrap()["clocks"]["black"].as_f64().is_some_and(|left| left > 5000.0 && left < 5400.0));
    assert!(Sandbox::new().run(&["play", "chess", "--clock", "soon"]).fails(2).contains("like `5+3`"));
}
