use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

use crate::{Record, Records, Score};

fn read(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    Records::new(bytes.as_ref()).map(Result::unwrap).collect()
}

/// The moves of each game, with `|` between the games.
fn moves(text: &str) -> String {
    let of = |record: &Record| {
        assert_eq!(record.flaw, None);
        record.moves.iter().map(|written| written.text.as_str()).collect::<Vec<_>>().join(" ")
    };
    read(text).iter().map(of).collect::<Vec<_>>().join("|")
}

#[test]
fn comments_variations_and_glyphs_are_no_moves() {
    let text = "{a ( b} 1.e4 $1 {[%clk 0:01]} (1. d4 {)} (1. c4 1-0) d5) 1... e5 !? ; 2. a3\n% 2. b3\n2 Nf3+- +/= *";
    assert_eq!(moves(text), "e4 e5 Nf3");
    assert_eq!(moves("1. exd6 e.p. e1(Q) 2. 0-0 0-0-0 3. -- Кf6 ½–½"), "exd6 e1(Q) 0-0 0-0-0 -- Кf6");
}

#[test]
fn a_move_may_have_spaces_inside() {
    assert_eq!(moves("1. 12- 7 9 -14 2. 7 x 16x 5 1-1"), "12-7 9-14 7x16x5");
    assert_eq!(moves("1. 22 - 18 11 - 15 2. 18 x 11 1 - 0"), "22-18 11-15 18x11");
    assert_eq!(moves("1. c3 - d4 f6 — e5 2. d4 : f6 2-0"), "c3-d4 f6—e5 d4xf6");
}

#[test]
fn games_are_told_apart_without_tags_or_results() {
    assert_eq!(moves("1. e4 e5 2. d4\n\n1. c4 1-0 1. a3"), "e4 e5 d4|c4|a3");
    assert_eq!(moves("[Event \"a\"]\n1. e4\n[Event \"b\"]\n\n[Event \"c\"]\n1. d4"), "e4||d4");
    assert_eq!(moves("Club games, 2024\n\n[Event \"a\"]\n1. e4\n\nRound 2\n[Event \"b\"]\n1. d4 *\nThe end"), "e4|d4");
}

#[test]
fn the_result_after_the_moves_beats_the_tag() {
    let scores: Vec<_> =
        read("[Result \"1-0\"] 1. e4 0 - 1 [Result \"2-0\"] 1. e4").iter().map(|game| game.score).collect();
    assert_eq!(scores, [Some(Score::Second), Some(Score::First)]);
}

#[test]
fn tags_are_read_however_they_are_quoted() {
    let game = &read("[A \"x \\\"y\\\" \\\\\"][B \"\"Z\" z\"]\n[C “curly”]\n[D \"open\"\n*")[0];
    assert_eq!(["a", "B", "C", "D"].map(|name| game.tag(name).unwrap()), ["x \"y\" \\", "\"Z\" z", "curly", "open"]);
}

#[test]
fn a_tag_may_go_over_several_lines() {
    let game = &read("[A\n  \"one\"]\n[B \"two \n  words\"]\n[C \"three\"\n]\n[D \"open\"\n1. e4 *")[0];
    assert_eq!(["A", "B", "C", "D"].map(|name| game.tag(name).unwrap()), ["one", "two words", "three", "open"]);
    assert_eq!((game.moves.len(), game.moves[0].line), (1, 8));
}

#[test]
fn a_comment_may_hold_a_blank_line_and_tags() {
    assert_eq!(moves("1. e4 {as in\n\n[Event \"old\"]\n[Site \"x\"]\n\n1. d4 1-0} e5 *\n\n1. c4 {x} *"), "e4 e5|c4");
}

#[test]
fn the_commands_and_line_comments_of_pdn_are_read() {
    let text = "% 10x10\n1. 32-28(!) % 2. 1-2\n19-23%x\n/FEN \"B::\"/ /FEN \"W:W31:B1\"/ *";
    assert_eq!(moves(text), "32-28 19-23 -- /FEN \"W:W31:B1\"/");
}

#[test]
fn each_line_of_epd_is_a_game() {
    let games =
        read("4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id \"a;1\"; fmvn 9;\n4k3/8/8/8/8/8/8/4K3 b - - 3 7\n7... Kd8\n");
    let seen: Vec<_> =
        games.iter().map(|game| (game.tag("Event"), game.tag("FEN").unwrap(), game.moves.len())).collect();
    assert_eq!(seen, [(Some("a;1"), "4k3/8/8/8/8/8/8/4K2R w K - 0 9", 0), (None, "4k3/8/8/8/8/8/8/4K3 b - - 3 7", 1)]);
}

#[test]
fn what_is_never_closed_spoils_one_game_only() {
    for (opener, cause) in [("{", "comment"), ("(", "variation")] {
        let games = read(format!("[Event \"a\"]\n\n1. e4\n{opener} e5\n\n[Event \"b\"]\n\n1. d4 *"));
        let flaw = games[0].flaw.as_ref().unwrap();
        assert!(flaw.line == 4 && flaw.cause.contains(cause), "{flaw:?}");
        assert_eq!((games[1].flaw.as_ref(), games[1].moves[0].line), (None, 8));
    }
}

#[test]
fn every_encoding_and_line_end_gives_the_same_games() {
    // Long enough to cross the pieces in which a file is read.
    let russian = "[White \"Блиндер Б.\"]\n\n1. е4 Кf6 2. Фf3 *\n\n".repeat(3000);
    let german = "[White \"Van Nüss\"]\n\n1. e4 d5 2. e×d5 *\n";
    for (text, legacy) in [(russian.as_str(), WINDOWS_1251), (german, WINDOWS_1252)] {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let (marked, expected) = (format!("\u{feff}{}", text.replace('\n', "\r\n")), read(text));
        let forms = [
            legacy.encode(text).0.into_owned(),
            text.replace('\n', "\r").into_bytes(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            wide(text, u16::to_le_bytes),
            marked.into_bytes(),
        ];
        assert_eq!(forms.map(|bytes| read(bytes) == expected), [true; 6]);
    }
}
