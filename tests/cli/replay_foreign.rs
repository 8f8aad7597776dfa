//! Records as other programs write them, and as the standards want them written.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, unwrapped};

fn replay(record: &str, flags: &[&str]) -> Run {
    Sandbox::new().run_with_input(&[&["replay", "-"], flags].concat(), record)
}

/// One field of each game.
fn fields(games: &Value, name: &str) -> Vec<String> {
    games.as_array().unwrap().iter().map(|game| game[name].as_str().unwrap().to_owned()).collect()
}

/// The tags that are not `?`, and the moves, on one line.
fn converted(record: &str, format: &str) -> String {
    let text = replay(record, &["--to", format]).ok();
    unwrapped(&text.lines().filter(|line| !line.contains(" \"?")).collect::<Vec<_>>().join("\n"))
}

#[test]
fn a_variant_means_what_other_programs_mean_by_it() {
    let cases = [
        ("[Variant \"Giveaway\"] 1. Nf3 Nf6 2. g3 g6 3. Bg2 Bg7 4. O-O *", "Giveaway, tournament rules"),
        ("[Variant \"Atomic chess\"] 1. e4 *", "Atomic chess, tournament rules"),
        ("[Variant \"fischerandom\"] 1. e4 *", "Chess960"),
        ("[Variant \"Chess 960\"] 1. Nf3 *", "Chess960"),
        ("[GameType \"0\"] 1. e4 *", "Chess"),
        ("[Game \"Chinese Chess\"] 1. C2=5 H8+7 *", "Xiangqi"),
        ("[Variant \"Standard\"] [GameType \"29\"] 1. c3-d4 *", "Czech draughts"),
    ];
    let (records, titles): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert_eq!(fields(&replay(&records.join("\n\n"), &["--json"]).json(), "rules"), titles);
    let booklet = replay("1. e4 *", &["--game", "giveaway", "--to", "pgn"]).ok();
    assert!(booklet.contains("[Variant \"Giveaway, house rules\"]"), "{booklet}");
    assert_eq!(fields(&replay(&booklet, &["--json"]).json(), "rules"), ["Giveaway"]);
}

#[test]
fn a_fen_tells_chess960_from_stale_rights() {
    let records = [
        "[FEN \"r2k3r/8/8/8/8/8/8/R2K3R w HAha - 0 1\"] 1. O-O *",
        "[Variant \"From Position\"] [FEN \"r2k3r/8/8/8/8/8/8/R2K3R w KQkq - 0 1\"] 1. O-O-O+ *",
        "[FEN \"6k1/8/8/8/8/8/8/R5K1 w KQkq - 0 1\"] 1. Ra7 *",
    ];
    let run = replay(&records.join("\n\n"), &["--json"]);
    assert!(run.stderr.contains("the guess is Chess960") && run.stderr.contains("game 3: its FEN has a right"));
    let reached =
        ["r2k3r/8/8/8/8/8/8/R4RK1 b kq - 1 1", "r2k3r/8/8/8/8/8/8/2KR3R b kq - 1 1", "6k1/R7/8/8/8/8/8/6K1 b - - 1 1"];
    assert_eq!(fields(&run.json(), "fen"), reached);
}

#[test]
fn an_unusable_square_passed_hides_no_repetition() {
    let record = "[FEN \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1\"]\n\
        1... Nf6 2. Nf3 Ng8 3. Ng1 Nf6 4. Nf3 Ng8 5. Ng1 *";
    assert_eq!(replay(record, &["--json"]).json()[0]["result"]["rule"], "repetition");
}

#[test]
fn an_untagged_problem_is_guessed_from_its_squares_and_its_score() {
    for (record, title, winner) in [
        ("[FEN \"B:W22,K6:BK18,K11\"] 1-0", "English draughts, tournament rules", "black"),
        ("[FEN \"B:W22,K6:BK18,K11\"] 2-0", "International draughts", "white"),
        ("[FEN \"B:W42,K6:BK18,K11\"] 1-0", "International draughts", "white"),
        ("[FEN \"B:Wc3:BKh8\"] 1-0", "Russian draughts, tournament rules", "white"),
    ] {
        let run = replay(record, &["--json"]);
        assert!(run.stderr.contains(&format!("the guess is {title};")), "{record}: {}", run.stderr);
        let game = &run.json()[0];
        assert_eq!((&game["result"]["winners"], &game["guessed"]), (&json!([winner]), &json!(true)));
    }
    assert_eq!(replay("1. e4 *", &[]).stderr, "");
}

#[test]
fn null_moves_and_setups_are_played_and_kept() {
    let nulls = "1. e4 Z0 2. e5 d5 3. -- h6 *";
    assert_eq!(converted(nulls, "pgn"), "[Result \"*\"] 1. e4 -- 2. e5 d5 3. -- h6 *");
    let game = &replay(nulls, &["--json", "--fens"]).json()[0];
    assert_eq!(game["fens"][4], "rnbqkbnr/ppp1pppp/8/3pP3/8/8/PPPP1PPP/RNBQKBNR b KQkq - 1 3");
    assert!(replay(nulls, &["--to", "ron"]).fails(1).contains("a saved game has no null moves"));
    assert!(replay("1. e4 f6 2. Qh5+ -- *", &[]).fails(1).contains("a player who is in check"));
    let setups = "[GameType \"20\"] 1. 33-28 /FEN \"W::\"/ 2. 28-22 /FEN \"B:W31:B1,2\"/ 2... 1-7 *";
    assert!(converted(setups, "pdn").ends_with(setups));
}

#[test]
fn the_attributes_of_a_game_type_name_the_squares() {
    let cases = [
        ("[GameType \"26,W,8,8,N1,0\"] 1. 11-15 *", "B:Wa1,a3,b2,c1,d2,d4,e1,e3,f2,g1,g3,h2:B"),
        ("[GameType \"26,W,8,8,N1,0\"] [FEN \"W:W1-2,K11:B32\"] 1. 11-15 *", "B:WKd4,e1,g1:Bb8"),
        ("[GameType \"23,W,8,8,A0,0\"] 1. c3-d4 *", "B:W18,21,23,"),
        ("[GameType \"20,W,10,10,N1,0\"] 1. 3228 *", "B:W28,31,33,"),
    ];
    let (records, starts): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let run = replay(&records.join("\n\n"), &["--json"]);
    assert!(run.stderr.contains("game 4: the moves do not fit the attributes"), "{}", run.stderr);
    for (fen, start) in fields(&run.json(), "fen").iter().zip(starts) {
        assert!(fen.starts_with(start), "{fen}");
    }
    let unified = "[Result \"1-0\"] [GameType \"23,W,8,8,A0,0\"] 1. c3-d4 1-0";
    assert_eq!(converted(&replay(unified, &["--to", "ron"]).ok(), "pdn"), unified);
    assert_eq!(replay(unified, &["--json"]).json()[0]["result"]["winners"], json!(["white"]));
    assert!(replay("[GameType \"20,W,12,12,N2,0\"] 1. 32-28 *", &[]).fails(1).contains("describes another board"));
}

#[test]
fn ranks_are_counted_from_0_for_a_whole_game_or_not_at_all() {
    // The first move is legal either way.
    assert!(converted("[Variant \"Xiangqi\"] 1. b2b4 h9g7 2. h0g2 *", "pgn").ends_with("1. Cb5 Ng8 2. Ng3 *"));
    assert!(converted("[Variant \"Xiangqi\"] 1. b3b4 *", "pgn").ends_with("1. Cb4 *"));
    let listed = Sandbox::new().run(&["moves", "xiangqi", "--after", "h2e2; h9g7", "--json"]).json();
    assert!(listed["position"].as_str().unwrap().contains("black horse: b10 g8"));
}

#[test]
fn comments_variations_and_glyphs_survive_each_conversion() {
    let record = "{Before} 1. e2e4!? ; to the end\n e5 ({or} 1... c5 2. Кf3 ± (2. c3 $2) d6) (1... e6 2. Ke3 d5) \
        2. Nf3 $1 {[%clk 0:01]} Black resigns 1-0 {After}";
    let written = "[Result \"1-0\"] {Before} 1. e4 $5 {to the end} 1... e5 ({or} 1... c5 2. Nf3 $16 (2. c3 $2) 2... d6) \
        (1... e6 {2. Ke3 d5}) 2. Nf3 $1 {[%clk 0:01]} {Black resigns} {After} 1-0";
    assert_eq!(converted(record, "pgn"), written);
    assert_eq!(converted(written, "pgn"), written);
    assert_eq!(converted(&replay(record, &["--to", "ron"]).ok(), "pgn"), written);
    let draughts = "[Result \"*\"] [GameType \"20\"] 1. 32-28(?) 19-23!! (1... 18-22 {a}) 2. 28x19 $7 *";
    assert_eq!(
        converted(&replay(draughts, &["--to", "ron"]).ok(), "pdn"),
        draughts.replace("(?)", " {(?)} 1...").replace("!!", " $3")
    );
    assert_eq!(converted(draughts, "pdn"), draughts);
    let deep = format!("1. e4 {}{} *", "(1. d4 ".repeat(5000), ")".repeat(5000));
    assert_eq!(converted(&deep, "pgn").matches("d4").count(), 5000);
}

#[test]
fn results_are_kept_and_extra_tags_are_in_order() {
    for (record, format) in [
        ("[Result \"*\"] 1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 Nc6 4. Nb1 Nb8 *", "pgn"),
        ("[Result \"0-0\"] 1. e4 *", "pgn"),
        ("[Result \"2-0\"] [GameType \"20\"] 1. 33-28 2-0", "pdn"),
        ("[Result \"1-1\"] [GameType \"25\"] 1. c3-d4 1-1", "pdn"),
        ("[Result \"0-0\"] [GameType \"20\"] 1. 33-28 0-0", "pdn"),
        ("[Result \"1+ - 1-\"] [GameType \"20\"] 1. 33-28 *", "pdn"),
    ] {
        assert_eq!(converted(record, format), record);
        assert_eq!(converted(&replay(record, &["--to", "ron"]).ok(), format), record);
    }
    assert!(converted("[GameType \"20\"] 1. 33-28 0-1", "pdn").ends_with("0-2"));
    let tags = converted("[WhiteElo \"1\"] [Variant \"Atomic\"] [ECO \"A\"] [Annotator \"B\"] *", "pgn");
    assert_eq!(tags, "[Result \"*\"] [Annotator \"B\"] [ECO \"A\"] [Variant \"Atomic\"] [WhiteElo \"1\"] *");
}

#[test]
fn a_result_that_contradicts_the_ending_is_a_warning() {
    for record in ["[Result \"1-0\"] 1. d4 0-1", "[Result \"*\"] 1. d4 1-0", "1. d4 White resigns 1-0"] {
        assert!(replay(record, &[]).stderr.starts_with("warning: "), "{record}");
    }
    assert_eq!(replay("[Result \"2-0\"] [GameType \"20\"] 1. 32-28 *", &[]).stderr, "");
}

#[test]
fn a_capture_is_short_unless_that_is_ambiguous() {
    for (game_type, fen, played, written) in [
        (25, "W:Wc3:Bd4,f6,a7", "c3xe5xg7", "c3:g7"),
        (26, "W:Wc3:Bd4,f6,a7", "c3:e5:g7", "c3xg7"),
        (21, "W:W30:B26,25,18,17", "30x23x14", "30x23x14"),
        // The example of the standard: going straight on, a king is taken to land just behind the piece.
        (20, "W:WK47:B42,29,19,31,14", "47x33x24x13x36", "47x38x24x13x36"),
    ] {
        let text = converted(&format!("[GameType \"{game_type}\"] [FEN \"{fen}\"] 1. {played} *"), "pdn");
        assert!(text.contains(&format!(". {written} ")), "{text}");
    }
}
