use houserules_notation::{check_typed_position, fen_move_number, read_position, write_fen, write_position};

use crate::game;

#[track_caller]
fn all_read_as(name: &str, printed: &str, spellings: &[&str]) {
    for text in spellings.iter().chain([&printed]) {
        let game = game(name, text, "");
        assert_eq!(write_position(game.rules(), &game.position()), printed, "typed as `{text}`");
    }
}

#[track_caller]
fn refusal(name: &str, text: &str) -> String {
    read_position(game(name, "", "").rules(), text).expect_err(text).to_string()
}

fn fen(name: &str, position: &str, after: &str) -> String {
    write_fen(game(name, position, after).as_ref(), 1).unwrap()
}

#[test]
fn a_position_has_many_spellings() {
    let spellings = [
        "TURN = Black ; White Man : E3, C3 ; black king: H8;",
        "“turn=black; white men: с3 е3; black K: h8”",
        "black king: h8\nwhite man: c3\u{a0}e3\nturn: black",
        "B:Wc3,e3:BKh8",
        "b:wC3, E3:bkH8.",
        "[FEN \"B:BK4:W22-23\"]",
    ];
    all_read_as("russian-draughts", "turn=black; white man: c3 e3; black king: h8", &spellings);
    let spellings = ["turn=white; white: 6 6 bar; black: 19 × 2", "white checkers: bar 6 * 2; black checker: 19*2"];
    all_read_as("backgammon", "turn=white; white checker: 6*2 bar; black checker: 19*2", &spellings);
    let spellings = ["4k3/8/8/8/8/8/8/4K2R w K - 0 1", "4k3/8/8/8/8/8/8/4K2R", " 4k3/8/8/8/8/8/8/4К2R  W  К  –"];
    all_read_as("chess", "turn=white; white king: e1; white rook: h1; black king: e8", &spellings);
}

#[test]
fn a_column_is_given_top_first() {
    all_read_as("column-draughts", "turn=white; white man: c3; d4: black man/white king/black man", &[]);
}

#[test]
fn hands_and_checks_are_read_as_lichess_writes_them() {
    let hands = "4k3/8/8/8/8/8/8/Q~3K3[RPPn] w - - 0 1";
    assert_eq!(fen("crazyhouse-official", hands, ""), hands);
    assert_eq!(fen("crazyhouse-official", "4k3/8/8/8/8/8/8/Q~3K3/nPRP w - - 0 1", ""), hands);
    let checks = "4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1";
    assert_eq!(fen("first-check checks=3", checks, ""), checks);
    assert_eq!(fen("first-check checks=3", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +2+0", ""), checks);
}

#[test]
fn a_fen_names_the_square_passed_only_where_a_pawn_can_take_it() {
    assert_eq!(fen("chess", "", "e4"), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
    assert_eq!(fen("chess", "4k3/8/8/8/3p4/8/4P3/4K3 w", "e4"), "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1");
}

#[test]
fn a_square_passed_that_no_pawn_can_use_is_dropped() {
    let idle = ["4k3/8/8/8/4P3/8/8/4K3 b - e3", "3k4/8/8/8/3pP3/8/8/3RK3 b - e3"];
    assert!(idle.iter().all(|text| fen("chess", text, "").ends_with(" b - - 0 1")));
    assert!(fen("chess", "4k3/8/8/8/3pP3/8/8/4K3 b - e3", "").ends_with(" b - e3 0 1"));
}

#[test]
fn rights_that_the_pieces_rule_out_are_dropped() {
    for (given, kept) in [
        ("6k1/8/8/8/8/8/8/R5K1 w KQkq", "-"),
        ("r3k3/8/8/8/8/8/8/1R2K2R w KQkq", "Kq"),
        ("r3k3/8/8/8/8/8/8/R3K2R w HAha", "KQq"),
    ] {
        assert_eq!(fen("chess", given, "").split(' ').nth(2), Some(kept), "{given}");
    }
}

#[test]
fn an_inner_rook_is_named_by_its_file() {
    let shredder = "rn2k1r1/ppp1pp1p/3p2p1/5bn1/P7/2N2B2/1PPPPP2/2BNK1RR w Gga - 4 11";
    assert_eq!(fen("chess960", shredder, "").split(' ').nth(2), Some("Gkq"));
    assert_eq!(fen("chess960", "r2k3r/8/8/8/8/8/8/R2K3R w KQkq", "O-O"), "r2k3r/8/8/8/8/8/8/R4RK1 b kq - 1 1");
}

#[test]
fn an_epd_is_a_position() {
    let epd = "4k3/P7/8/8/8/8/8/4K3 w - - bm a8=Q+; id \"a: b; c\"; hmvc 7; fmvn 30;";
    assert_eq!((fen("chess", epd, "").as_str(), fen_move_number(epd)), ("4k3/P7/8/8/8/8/8/4K3 w - - 7 1", Some(30)));
    assert_eq!(fen("chess", "4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15 ;D2 66", ""), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
}

#[test]
fn a_piece_answers_to_its_initial() {
    assert_eq!(fen("xiangqi", "3k2eh1/9/9/9/9/9/9/9/9/1HE1K4 r", ""), "3k2bn1/9/9/9/9/9/9/9/9/1NB1K4 w - - 0 1");
}

#[test]
fn a_typed_position_is_held_to_what_the_rules_can_bring_about() {
    let is_sound = |name, text| {
        let game = game(name, "", "");
        check_typed_position(game.rules(), &read_position(game.rules(), text).unwrap()).is_ok()
    };
    assert!(!is_sound("international-draughts", "white man: 3 38; black man: 12"));
    assert!(!is_sound("russian-draughts", "white man: b8; black man: h6"));
    assert!(!is_sound("chess", "white pawn: a8"));
    assert!(!is_sound("chess", "turn=black; white pawn: e6; black pawn: d6; passed=e5"));
    assert!(is_sound("chess", "turn=black; white pawn: e4; black pawn: d4; passed=e3"));
    assert!(is_sound("column-draughts", "white man: b8; black man: h6"));
}

#[test]
fn an_impossible_position_is_refused_with_its_reason() {
    let cases = [
        ("chess", "8/8/8", "has 3 ranks, and the board has 8"),
        ("chess", "4k4/8/8/8/8/8/8/4K3 w", "rank 8 of the FEN has 9 squares"),
        ("chess", "4k3/8/8/8/8/8/8/4K2X w", "no piece `X`"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 x", "`x` cannot be the side to move"),
        ("chess", "r2k3r/8/8/8/8/8/8/R2K3R w HAha", "the castling right `H` is for a king or rook off the squares"),
        ("chess", "4k3/8/8/8/8/8/8/4K2R w Z", "`Z` cannot be the castling rights"),
        ("chess", "4k3/8/3pP3/8/8/8/8/4K3 b - e5", "no pawn can just have passed `e5`"),
        ("chess", "4k3/8/8/8/3pP3/8/4N3/4K3 b - e3", "no pawn can just have passed `e3`"),
        ("international-draughts", "W:W3,38:B12", "the white man on `3` would have been promoted"),
        ("brazilian-draughts", "W:Wc3:Ba1", "the black man on `a1` would have been promoted"),
        ("turkish-draughts-official", "B:Wd8:Ba5", "the white man on `d8` would have been promoted"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn can just have passed `e6`"),
        ("chess", "P3k3/8/8/8/8/8/8/4K3 w", "the white pawn on `a8` would have been promoted"),
        ("chess", "R3k3/8/8/8/8/8/8/4K3 w", "black is in check and is not to move"),
        ("chess", "turn=white; white knihgt: a1", "did you mean `knight`?"),
        ("chess", "turn=white; white king: a1; black king: a1", "`a1` is given twice"),
        ("russian-draughts", "turn=white; white man: a2", "no place `a2`: that square is not played on"),
        ("english-draughts-official", "W:W33:B1", "its squares run from 1 to 32"),
        ("pig", "turn=p3", "this game has no player `p3`"),
        ("pig", "8/8 w", "a FEN cannot describe this game"),
    ];
    for (name, text, reason) in cases {
        let message = refusal(name, text);
        assert!(message.contains(reason), "{text}: {message}");
    }
}

#[test]
fn a_one_sided_or_odd_position_is_accepted() {
    for odd in ["8/8/8/8/8/8/8/R7 w - - 0 1", "4k3/8/8/8/8/8/PPPPPPPP/QQQQ1QQK w - - 0 1"] {
        assert_eq!(fen("chess", odd, ""), odd);
    }
    assert_eq!(fen("international-draughts", "W:WK1,31-33:B", ""), "W:WK1,31,32,33:B");
}

#[test]
fn a_finished_game_has_no_en_passant_square() {
    let (position, after) = ("8/8/8/6k1/4p3/8/5P2/4K3 w - - 0 1", "f2f4");
    assert_eq!(fen("chess", position, after), "8/8/8/6k1/4pP2/8/8/4K3 b - f3 0 1");
    assert_eq!(fen("first-check", position, after).split(' ').nth(3), Some("-"));
}
