use houserules_notation::{fen_move_number, play_text, read_position, write_coordinates, write_fen};

use crate::game;

const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
const MIDDLE: &str = "8l/1l+R2P3/p2pBG1pp/kps1p4/Nn1P2G2/P1P1P2PP/1PS6/1KSG3+r1/LN2+p3L w Sbgn3p 124";

fn sfen(position: &str, after: &str, number: u32) -> String {
    write_fen(game("shogi", position, after).as_ref(), number).unwrap()
}

#[test]
fn an_sfen_is_written_as_it_was_read() {
    assert_eq!(sfen("", "", 1), START);
    assert_eq!(sfen(MIDDLE, "", fen_move_number(MIDDLE).unwrap()), MIDDLE);
    assert_eq!(sfen(&format!("position sfen {START}"), "", 1), START);
    assert_eq!(sfen(&format!("“{}”\r\n", START.replace(" - ", "\u{a0}– ")), "", 1), START);
    let with_brackets = "8l/1l+R2P3/p2pBG1pp/kps1p4/Nn1P2G2/P1P1P2PP/1PS6/1KSG3+r1/LN2+p3L[Sbgnppp] b - - 0 62";
    assert_eq!(sfen(with_brackets, "", 62), MIDDLE);
}

#[test]
fn a_plus_promotes_and_its_absence_does_not() {
    let board = |bishop| format!("lnsgkgsnl/1r5{bishop}1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL w B 4");
    for (bishop, spellings) in [("+B", ["8h2b+", "b2h8+", "b2-h8=H"]), ("B", ["8h2b", "b2xh8", "b2-h8=B"])] {
        for spelling in spellings {
            assert_eq!(sfen("", &format!("7g7f; 3c3d; {spelling}"), 2), board(bishop), "{spelling}");
        }
    }
    let mut game = game("shogi", "", "7g7f; 3c3d");
    for text in ["b2h8+", "b2h8"] {
        let actions = play_text(game.fork().as_mut(), text, None).unwrap();
        assert_eq!(write_coordinates(game.as_mut(), &actions), text);
    }
    for refused in ["8h5e+", "0a1a", "1z1a", "P*5e", "*", "é+"] {
        assert!(play_text(game.as_mut(), refused, None).is_err(), "{refused}");
    }
}

#[test]
fn a_faulty_sfen_is_refused_with_its_fault() {
    let game = game("shogi", "", "");
    for (rest, fault) in [
        ("4K3+G b - 1", "`+`"),
        ("4K4+ b - 1", "`+`"),
        ("4K4 x - 1", "side to move"),
        ("4K4 b 2 1", "in hand"),
        ("4K4 b +P 1", "in hand"),
        ("4K4 b 99999999999P 1", "in hand"),
        ("4K4 b X 1", "`X`"),
        ("4K4 b - one", "count of moves"),
        ("4K4 b - 1 1", "SFEN"),
    ] {
        let error = read_position(game.rules(), &format!("4k4/9/9/9/9/9/9/9/{rest}")).unwrap_err().to_string();
        assert!(error.contains(fault), "{rest}: {error}");
    }
}
