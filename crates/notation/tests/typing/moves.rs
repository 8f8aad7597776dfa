use houserules_engine::Game;
use houserules_notation::{
    Algebraic, list_moves, play_text, play_turn, write_actions, write_as_player, write_coordinates_with,
};

use crate::game;

/// Each of the spellings, which `|` separates, is the move that is written as `listed`.
#[track_caller]
fn all_mean(mut game: Box<dyn Game>, listed: &str, spellings: &str) {
    for text in spellings.split('|').chain([listed]) {
        let actions = play_text(game.as_mut(), text, None).unwrap_or_else(|error| panic!("{error}"));
        actions.iter().for_each(|_| _ = game.undo());
        assert_eq!(write_actions(game.as_mut(), &actions), listed, "typed as `{text}`");
    }
}

#[track_caller]
fn refusal(mut game: Box<dyn Game>, text: &str) -> String {
    let before = game.position();
    let error = play_text(game.as_mut(), text, None).expect_err(text);
    assert_eq!(game.position(), before);
    error.to_string()
}

fn listed(mut game: Box<dyn Game>) -> Vec<String> {
    list_moves(game.as_mut()).into_iter().map(|(text, _)| text).collect()
}

#[test]
fn a_chess_move_has_many_spellings() {
    let start = || game("chess", "", "");
    all_mean(start(), "e2-e4", "e4|e2e4|E2E4|E4|e2 e4| e2 - e4 |e2–e4|e2—e4|е2-е4|Pe4|e4!?|e2\u{a0}e4|1. e4|1.e4");
    all_mean(start(), "g1-f3", "Nf3|nf3|NF3|Ng1f3|Ng1-f3|Ngf3|N1f3|Кf3|Кg1—f3|♘f3|♞f3|knight f3|Nf3+");
    all_mean(game("chess", "", "e4; d5"), "e4-d5", "exd5|ed5|e4xd5|e4:d5|e×d5|е:d5|exd|ed|ed5:|EXD5");
    all_mean(game("chess", "", "e4; e5"), "e1-e2", "Ke2|Крe2|Кре2|Kpe2");
    all_mean(game("chess", "", "e4; e5"), "f1-c4", "Bc4|Сс4|Cf1-c4|bc4");
    all_mean(game("chess", "", "e4; a6; e5; d5"), "e5-d6", "exd6|exd6 e.p.|exd6e.p.|exd6ep|e5xd6");
}

#[test]
fn castling_and_promotion_have_many_spellings() {
    let position = || game("chess", "8/1P6/6k1/8/8/8/8/R3K2R w KQ - 0 1", "");
    all_mean(position(), "O-O", "0-0|o-o|OO|00|О-О|0–0|e1g1|Ke1-g1|O-O+");
    all_mean(position(), "O-O-O", "0-0-0|ooo|e1c1|0—0—0");
    all_mean(position(), "b7-b8=Q", "b8=Q|b8Q|b7b8q|B7B8Q|b8(Q)|b8/Q|b8Ф|b8=queen|b8=♕");
    all_mean(position(), "b7-b8=B", "b7b8b|b8=B|b8С");
    assert_eq!(refusal(position(), "b8"), "`b8` could mean `b7-b8=Q`, `b7-b8=R`, `b7-b8=B` or `b7-b8=N`");
}

#[test]
fn a_small_b_is_a_file_where_a_pawn_fits() {
    let position = || game("chess", "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1", "");
    all_mean(position(), "b2-c3", "bxc3|bc3");
    all_mean(position(), "d2-c3", "Bxc3|Bc3");
    all_mean(position(), "d2-e3", "be3");
}

#[test]
fn a_capital_is_a_piece_before_it_is_a_file() {
    let bishops = || game("chess", "4k3/8/8/8/2B5/8/1PB5/4K3 w - - 0 1", "");
    all_mean(bishops(), "c2-b3", "B2b3|B2-b3|B2b3+");
    all_mean(bishops(), "b2-b3", "b2b3|B2B3");
    all_mean(game("chess", "", ""), "b2-b3", "B2b3");
    all_mean(game("chess", "4k3/8/8/8/3B4/2n5/1P1B4/7K w", ""), "d2-c3", "B2xc3");
    all_mean(game("capablanca-chess", "9k/10/10/10/10/10/P1A7/5K4 w", ""), "c2-a3", "A2a3");
}

#[test]
fn castling_may_be_the_king_taking_its_rook() {
    let mut game = game("chess", "r3k2r/8/8/8/8/8/8/R3K2R b KQkq", "");
    let actions = play_turn(game.as_mut(), "e8a8").unwrap();
    game.undo();
    assert_eq!(write_actions(game.as_mut(), &actions), "O-O-O");
    assert_eq!([false, true].map(|flag| write_coordinates_with(game.as_mut(), &actions, flag)), ["e8c8", "e8a8"]);
    all_mean(crate::game("chess960", "r2k3r/8/8/8/8/8/8/R2K3R w HAha", ""), "O-O", "d1h1|d1g1|0-0");
}

#[test]
fn xiangqi_is_read_as_its_players_write_it() {
    let after = |moves| game("xiangqi", "", moves);
    all_mean(after(""), "h3-e3", "C2=5|C2.5|c2=5|炮二平五|Che3");
    all_mean(after(""), "h1-g3", "H2+3|N2+3|马二进三|Hg3|h0g2|H0-G2");
    all_mean(after(""), "c1-e3", "E7+5|B7+5|Ece3|相七進五");
    all_mean(after("C2=5"), "h10-g8", "H8+7|h8+7|马８进７");
    all_mean(after("C2=5"), "a10-a8", "R1+2|车1进2");
    let tandem = || game("xiangqi", "3k5/9/2P6/2P6/2P6/R8/9/R8/9/4K4 w", "");
    all_mean(tandem(), "a5-b5", "R+=8|+R.8|前车平八");
    all_mean(tandem(), "a3-a1", "R--2|-R-2|R9-2");
    all_mean(tandem(), "c7-d7", "27=6|中兵平六");
    assert_eq!(refusal(tandem(), "R9=8"), "`R9=8` could mean `a3-b3` or `a5-b5`");
    assert_eq!(refusal(after(""), "H2+4"), "`H2+4` is not a legal move");
}

#[test]
fn each_player_may_count_the_points_from_their_own_side() {
    let black = |throw: &str| game("backgammon roll_off=no", "", &format!("roll 4 2; 8/4 6/4; {throw}"));
    all_mean(black("roll 6 1"), "12/18 17/18", "13/7 8/7|13-7, 8-7");
    all_mean(black("roll 3 3"), "17/20 17/20 19/22 19/22", "8/5(2) 6/3(2)");
    let entering = || game("backgammon", "turn=black; white checker: 5 6*2; black checker: bar 19", "roll 5 2");
    all_mean(entering(), "bar/5* 19/21", "25/20* 6/4|bar/20 6/4");
    all_mean(game("backgammon", "white checker: 6 5 1; black checker: 19", "roll 6 5"), "6/off 5/off", "6/0 5/0");
    let mut game = entering();
    let actions = play_text(game.as_mut(), "bar/5 19/21", None).unwrap();
    actions.iter().for_each(|_| _ = game.undo());
    assert_eq!(write_as_player(game.as_mut(), &actions), "bar/20* 6/4");
}

#[test]
fn where_both_run_one_way_the_numbers_of_the_board_come_first() {
    let nardy = |white: &str| {
        game("long-nardy", &format!("turn=black; white checker: {white}; black checker: 12*15"), "roll 6 5")
    };
    all_mean(nardy("24*15"), "12/6/1", "24/18/13");
    let both = game("long-nardy", "turn=black; white checker: 18 23*14; black checker: 24 12*14", "roll 6 5");
    assert_eq!(refusal(both, "24/18"), "`24/18` is not a legal move");
}

#[test]
fn a_die_left_over_may_be_a_pass() {
    let position = "turn=white; white checker: bar 6*14; black checker: 19*2 20*2 21*2 22*2 23*2 18*5 5*2";
    all_mean(game("backgammon", position, "roll 6 1"), "bar/24", "bar/24 pass|25/24 Pass|bar/24; pass|pass bar/24");
    assert!(refusal(game("backgammon roll_off=no", "", "roll 6 1"), "13/7 pass").contains("not a legal move"));
    assert!(refusal(game("backgammon roll_off=no", "", "roll 6 1"), "13/7 8/7 pass").contains("turn is over"));
}

#[test]
fn a_drop_names_its_piece_unless_there_is_one_kind() {
    let position = || game("crazyhouse", "4k3/8/8/8/8/8/4P3/4K3[NP] w - - 0 1", "");
    all_mean(position(), "N@f3", "n@F3|N @ f3|Nf3");
    all_mean(position(), "P@e3", "@e3");
    all_mean(position(), "e2-e3", "e3");
    all_mean(game("mill", "", ""), "d2", "D2|@d2|M@d2");
}

#[test]
fn a_chain_is_given_whole_short_or_jump_by_jump() {
    let position = || game("russian-draughts", "W:Wc3:Bd4,f6,a7", "");
    all_mean(position(), "c3:e5:g7", "c3xe5xg7|c3xg7|c3:g7|C3×G7|с3хе5хg7|c3-e5-g7|c3:e5; e5:g7|c3:e5 e5:g7|c3 : g7");
    all_mean(game("russian-draughts", "", ""), "c3-d4", "c3d4|cd4|с3–d4|22-18");
    all_mean(game("english-draughts-official", "", ""), "11-15", "11 - 15|11–15|11 15|f6-e5");
}

#[test]
fn a_short_capture_that_fits_two_chains_names_both() {
    let position = game("english-draughts", "W:Wc1:Bb2,b4,d2,d4", "");
    assert_eq!(refusal(position, "c1xc5"), "`c1xc5` could mean `c1:a3:c5` or `c1:e3:c5`");
}

#[test]
fn removals_follow_their_move_in_either_order() {
    let position = || game("mill", "turn=white; white man: hand d1 g1 a4 a7; black man: hand*2 b6 d6 f6", "");
    all_mean(position(), "a1xb6xf6", "a1 x b6 x f6|a1; xb6; xf6|a1; b6; f6|A1XB6XF6|a1:b6:f6");
    all_mean(position(), "a1xf6xb6", "a1 xf6 xb6");
}

#[test]
fn a_play_of_the_dice_is_given_whole_or_die_by_die() {
    let after = |throw| game("backgammon roll_off=no", "", throw);
    all_mean(after("roll 6 5"), "24/18/13", "24/13|24/18 18/13|24/18; 18/13|24-18, 18-13|24 / 13");
    all_mean(after("roll 3 3"), "8/5 8/5 6/3 6/3", "8/5(2) 6/3(2)|8/5 (2), 6/3 (2)|8/5; 8/5; 6/3(2)");
    all_mean(after(""), "roll 6 5", "roll 5 6|ROLL 65|roll 6-5|roll 6,5|6 5");
    let hit = game("backgammon", "turn=white; white checker: bar 6*2; black checker: 20 19*2", "roll 5 2");
    all_mean(hit, "bar/20* 6/4", "bar/20 6/4|BAR/20* 6/4|6/4 bar/20");
    let home = game("backgammon", "turn=white; white checker: 6 5 1; black checker: 19*2", "roll 6 5");
    all_mean(home, "6/off 5/off", "6/OFF 5/Off|6-off 5-off");
}

#[test]
fn a_die_that_would_spoil_the_play_is_refused() {
    let position = "turn=white; white checker: 24 9 off*13; black checker: 18*2 17*2 2*2 off*9";
    assert_eq!(refusal(game("backgammon", position, "roll 6 1"), "9/8"), "`9/8` is not a legal move");
}

#[test]
fn a_mistake_is_named() {
    let chess = |text| refusal(game("chess", "", ""), text);
    assert_eq!(chess(" "), "no move is given");
    assert_eq!(chess("hello"), "`hello` cannot be read as a move");
    assert_eq!(chess("e2-e9"), "`e2-e9` cannot be read as a move: this board has no place `e9`");
    assert_eq!(chess("Ni3"), "`Ni3` cannot be read as a move: this board has no place `i3`");
    assert_eq!(chess("e5"), "`e5` is not a legal move");
    assert_eq!(chess("e4 e5"), "`e4 e5` is not a legal move: the turn is over before `e5`");
    assert_eq!(chess("e4\u{1b}[2J"), "`e4 [2J` cannot be read as a move");
    assert_eq!(refusal(game("chess", "", "d4; a6; Nf3; a5"), "Nd2"), "`Nd2` could mean `b1-d2` or `f3-d2`");
    let tables = |text| refusal(game("backgammon roll_off=no", "", ""), text);
    assert_eq!(tables("roll 7 1"), "`roll 7 1` is not a possible throw: no die shows 7");
    assert_eq!(tables("roll 6"), "`roll 6` gives 1 die, and the throw is of 2");
    assert_eq!(tables("24/18"), "`24/18` is not a legal move: the dice must be thrown first");
}

#[test]
fn a_vast_turn_is_listed_one_decision_at_a_time() {
    let moves = listed(game("everyone-moves", "", ""));
    assert_eq!((moves.len(), moves[0].as_str()), (20, "a2-a3"));
    assert!(listed(game("everyone-moves", "", "e4")).contains(&"stop".to_owned()));
}

#[test]
fn a_jump_chain_of_corners_is_listed_by_its_ends() {
    // The men on the even files and ranks let a1 reach all the other odd squares, by thousands of paths.
    let lattice = "b2 b4 b6 d2 d4 d6 f2 f4 f6 a2 a4 a6 b1 d1 f1";
    let moves = listed(game("corners", &format!("turn=white; white man: a1; black man: {lattice}"), ""));
    assert_eq!(moves.len(), 15, "{moves:?}");
    assert!(moves.contains(&"a1-g7".to_owned()));
}

#[test]
fn the_list_of_moves_gives_away_nothing_hidden() {
    let calls = |black| listed(game("sniper", &format!("turn=white; white pawn: a1; black pawn: {black}"), ""));
    assert_eq!(calls("c3 d4"), calls("h8"));
    assert_eq!(calls("h8").len(), 64);
}

#[test]
fn algebraic_notation_says_no_more_than_it_must() {
    let written = |name, position, text| {
        let mut game = game(name, position, "");
        let actions = play_turn(game.as_mut(), text).unwrap();
        actions.iter().for_each(|_| _ = game.undo());
        Algebraic::new(&game.rules().clone()).write(game.as_mut(), &actions)
    };
    let queens = "1k6/8/8/8/4Q2Q/8/8/K6Q w - - 0 1";
    assert_eq!(written("chess", queens, "e4e1"), "Qee1");
    assert_eq!(written("chess", queens, "h1e1"), "Q1e1");
    assert_eq!(written("chess", queens, "h4e1"), "Qh4e1");
    assert_eq!(written("chess", queens, "h4h8"), "Qh8+");
    // A pinned knight is no rival.
    assert_eq!(written("chess", "4r2k/8/8/8/8/8/4N3/1N2K3 w - - 0 1", "b1c3"), "Nc3");
    assert_eq!(written("chess", "1r4k1/P4ppp/8/8/8/8/8/4K3 w - - 0 1", "a7b8q"), "axb8=Q#");
    assert_eq!(written("chess", "5k2/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1"), "O-O+");
    assert_eq!(written("capablanca-chess", "5k4/10/10/10/10/10/10/C4K4 w - - 0 1", "a1a8"), "Ca8+");
    assert_eq!(written("crazyhouse", "6rk/6pp/8/8/8/8/8/4K3[N] w - - 0 1", "N@f7"), "N@f7#");
    assert_eq!(written("two-move-chess", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "a1a2 a2a8"), "Ra2,Ra8+");
}

#[test]
fn moves_are_typed_on_a_cyrillic_keyboard() {
    let opened = "e4; e5; d4; d5";
    for (name, after, typed, meant) in [
        ("chess", "", "д4", "d2-d4"),
        ("chess", "", "б3", "b2-b3"),
        ("chess", "", "ф4", "f2-f4"),
        ("chess", "", "г3", "g2-g3"),
        ("chess", "", "ц2ц4", "c2-c4"),
        ("chess", "", "х2х4", "h2-h4"),
        ("chess", "", "Кх3", "g1-h3"),
        ("chess", "", "г1х3", "g1-h3"),
        ("chess", opened, "ехд5", "e4-d5"),
        ("chess", opened, "Фф3", "d1-f3"),
        ("chess", opened, "Дд3", "d1-d3"),
        ("chess", opened, "Цд2", "e1-d2"),
        ("chess", opened, "Об5", "f1-b5"),
        ("chess", "a4; a5", "Та3", "a1-a3"),
        ("russian-draughts", "", "г3-ф4", "g3-f4"),
        ("english-draughts-official", "11-15; 22-18", "15х22", "15x22"),
    ] {
        let [one, other] =
            [typed, meant].map(|text| houserules_notation::play_text(game(name, "", after).as_mut(), text, None));
        assert!(one.is_ok() && one == other, "{typed}: {one:?}");
    }
}
