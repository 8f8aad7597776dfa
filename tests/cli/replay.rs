use serde_json::json;

use crate::sandbox::Sandbox;

const MATE: &str = "[White \"Anna\"]\n[Black \"Boris\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n";
const MATED: &str = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3";
const RUSSIAN: &str = "1. c3-d4 f6-e5 2. d4:f6 g7:e5 3. g3-f4 e5:g3 4. h2:f4 *\n";

fn replay(contents: impl AsRef<[u8]>, flags: &[&str]) -> crate::sandbox::Run {
    Sandbox::new().write("games.txt", contents).run(&[&["replay", "games.txt"], flags].concat())
}

#[test]
fn one_game_is_shown_in_full_and_several_in_brief() {
    let one = replay(MATE, &[]).ok();
    assert!(one.starts_with("Anna – Boris (Chess)\n\n1. f3 e5 2. g4 Qh4#\n"), "{one}");
    assert!(one.ends_with(&format!("{MATED}\nblack has won by `checkmate`\n")), "{one}");
    let two = format!("{MATE}\n1. e4 e5 1-0\n");
    let brief = replay(&two, &[]).ok();
    assert!(brief.contains("\n2. Chess: 2 turns, the record gives the game to white\n"), "{brief}");
    assert_eq!(replay(&two, &["--only", "1"]).ok(), one);
    assert!(replay(&two, &["--only", "3"]).fails(1).contains("has no game 3: it holds 2 games"));
}

#[test]
fn an_illegal_move_is_placed_and_explained_and_the_next_game_is_read() {
    let run = replay(format!("{MATE}\n[Event \"?\"]\n\n1. e4 e6 2. Nf3 Bb4\n3. d3 d6 *\n\n{MATE}"), &["--json"]);
    let games: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!([0, 1, 2].map(|index| games[index]["plies"].as_u64().unwrap()), [4, 4, 4]);
    assert_eq!((&games[1]["error"]["line"], &games[1]["error"]["move"]), (&json!(9), &json!(3)));
    assert_eq!(games[2]["result"], json!({ "winners": ["black"], "rule": "checkmate" }));
    let message = run.fails(1);
    assert!(message.starts_with("error: games.txt:9: game 2, move 3 of white: `d3` is not a legal move"), "{message}");
    assert!(message.contains("No move may leave your own king attacked."), "{message}");
}

#[test]
fn other_rules_show_where_a_record_first_breaks_them() {
    let record = "[GameType \"25\"]\n[FEN \"W:Wa1,h2:Bb2,d4,g3\"]\n1. h2:f4 *";
    replay(record, &[]).ok();
    assert!(replay(record, &["--game", "russian-draughts"]).fails(1).contains("take_most"));
}

#[test]
fn tags_or_else_the_moves_choose_the_rules() {
    let cases = [
        ("[Variant \"Atomic\"]\n1. e4 *", "Atomic chess, tournament rules"),
        ("[Variant \"kingofthehill\"]\n1. e4 *", "King of the hill"),
        ("[Variant \"Three-check\"]\n1. e4 d5 2. Bb5+ c6 *", "First check"),
        ("[GameType \"20,W,10,10,N1,0\"]\n1. 32-28 *", "International draughts"),
        ("1. 11-15 24-20 *", "English draughts, tournament rules"),
        (RUSSIAN, "Russian draughts, tournament rules"),
    ];
    let (records, titles): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let games = replay(records.join("\n\n"), &["--json"]).json();
    assert_eq!(games.as_array().unwrap().iter().map(|game| &game["rules"]).collect::<Vec<_>>(), titles);
    assert!(replay("[Variant \"Duck\"]\n1. e4 *", &[]).fails(1).contains("no built-in game plays the Variant `Duck`"));
}

#[test]
fn a_house_rule_is_found_again_beside_its_record() {
    let sandbox = Sandbox::new();
    sandbox.write("club/kind.game", "game \"Kind draughts\" extends russian-draughts\nremove must_capture\n");
    sandbox.write("in.pdn", "1. c3-d4 f6-e5 2. a3-b4 *");
    sandbox.write("club/out.pdn", sandbox.run(&["replay", "in.pdn", "--game", "club/kind.game", "--to", "pdn"]).ok());
    assert_eq!(sandbox.run(&["replay", "club/out.pdn", "--json"]).json()[0]["plies"], 3);
    sandbox.write("moved.pdn", sandbox.read("club/out.pdn").replace("kind.game", "club/kind.game"));
    assert!(sandbox.run(&["replay", "moved.pdn"]).fails(1).contains("is not beside the record"));
}

#[test]
fn games_go_from_format_to_format_and_names_stay_text() {
    let tricky = MATE.replace("Anna", r#"A \"q\" \\ {b} 1-0"#);
    let pgn = replay(format!("{tricky}\n{MATE}"), &["--to", "pgn"]).ok();
    assert!(pgn.contains(r#"[White "A \"q\" \\ {b} 1-0"]"#) && pgn.contains("2. g4 Qh4# 0-1"), "{pgn}");
    assert_eq!(replay(replay(&pgn, &["--to", "ron"]).ok(), &["--to", "pgn"]).ok(), pgn);
    let pdn = replay(RUSSIAN, &["--to", "pdn"]).ok();
    assert!(pdn.contains("[GameType \"25\"]") && pdn.contains("2. d4:f6 g7:e5"), "{pdn}");
    assert!(replay(RUSSIAN, &["--to", "pgn"]).fails(1).contains("fits `--to pdn` and `--to ron`"));
}

#[test]
fn a_result_that_the_rules_contradict_is_a_warning() {
    let run = replay(MATE.replace("0-1", "1-0"), &[]);
    assert!(run.stderr.contains("the record gives the game to white, but black has won"), "{}", run.stderr);
    run.ok();
}

#[test]
fn players_may_play_on_past_a_repetition() {
    let games = replay("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 1-0", &["--json"]).json();
    assert_eq!((&games[0]["plies"], &games[0]["result"]), (&json!(9), &json!({ "winners": ["white"], "rule": null })));
}

#[test]
fn stepping_without_a_terminal_prints_each_position() {
    let pages = Sandbox::new().run_with_input(&["replay", "-", "--step"], MATE).ok();
    let captions: Vec<_> =
        pages.lines().filter(|line| line.starts_with("white: ") || line.starts_with("black: ")).collect();
    assert_eq!(captions, ["white: 1. f3", "black: e5", "white: 2. g4", "black: Qh4#"]);
}

#[test]
fn a_file_with_no_game_is_refused() {
    assert!(replay("Dear Boris,\nthe games follow.\n", &[]).fails(1).contains("holds no game"));
    assert!(Sandbox::new().run(&["replay", "none.pgn"]).fails(1).contains("there is no such file"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for flags in [&[][..], &["--to", "pgn"], &["--to", "ron"], &["--step"]] {
        assert!(
            !replay(MATE.replace("Anna", "\u{1b}[2J\u{9b}\u{202e}"), flags)
                .ok()
                .contains(['\u{1b}', '\u{9b}', '\u{202e}'])
        );
    }
}

#[test]
fn a_game_may_end_in_words() {
    for (record, winners) in [
        ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7 mate 1-0", json!(["white"])),
        ("1. f3 e5 2. g4 Фh4 мат!", json!(["black"])),
        ("1. e4 e5 2. Nf3 Black resigns", json!(["white"])),
        ("1. e4 e5 2. Nf3 White resigned.", json!(["black"])),
        ("1. e4 e5 2. Nf3 сдались", json!(["white"])),
        ("1. e4 e5 2.Resigns", json!(["black"])),
        ("1. e4 e5 и чёрные\nсдались", json!(["white"])),
        ("1. e4 e5 White wins on time", json!(["white"])),
        ("1. e4 e5 Ivanov resigns 0-1", json!(["black"])),
        ("1. e4 d5 2. ed Черните се предават", json!(["white"])),
        ("1. e4 e5 draw agreed", json!([])),
        ("[GameType \"21\"]\n1. 11-15 22-18 Black resigns", json!(["white"])),
        ("1. e4 f6 draw offered 2. Qh5 check", json!(null)),
    ] {
        let games = replay(record, &["--json"]).json();
        assert_eq!((&games[0]["result"]["winners"], games.as_array().unwrap().len()), (&winners, 1), "{record}");
    }
    assert!(replay("1. e4 e5 2. Knight", &[]).fails(1).contains("`Knight`"));
}
