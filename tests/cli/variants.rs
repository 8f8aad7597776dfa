//! The games that other programs play too, against those programs' counts.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

#[track_caller]
fn assert_count(words: &[&str], expected: u64) {
    let text = Sandbox::new().run(&[&["perft", "--threads", "1"], words].concat()).ok();
    assert_eq!(text.lines().last(), Some(expected.to_string().as_str()), "{words:?}");
}

#[test]
fn chess_variants_count_as_in_python_chess() {
    assert_count(&["horde", "4"], 23_310);
    assert_count(&["racing-kings", "3"], 11_264);
    assert_count(
        &["giveaway-official", "3", "--position", "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"],
        14_860,
    );
    for (position, count) in [
        ("b1r1k1qr/ppp1bppp/n4n2/3pp3/8/1PP1P2N/PB1PQPPP/1NRBK2R w HChc - 2 7", 29_413),
        ("nbrknqbr/pppppppp/8/8/8/4P3/PPPP1PPP/NBRKNQBR b KQkq - 0 1", 11_179),
        ("rk1br1q1/2p1p1pN/p4n2/1p1pnp2/1P6/P2PP1P1/1B1PBP1P/RK2RNQ1 w EAea - 2 13", 24_615),
    ] {
        assert_count(&["chess960", "3", "--position", position], count);
    }
}

#[test]
fn shogi_has_its_published_counts() {
    assert_count(&["shogi", "3"], 25_470);
    // The position with the most moves that shogi has.
    assert_count(&["shogi", "1", "--position", "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1"], 593);
}

/// From Rein Halbersma's dctl. Smaller depths do not tell these games from their relatives.
#[test]
fn draughts_games_count_as_in_dctl() {
    assert_count(&["czech-draughts", "9"], 3_963_671);
    assert_count(&["spanish-draughts", "9"], 3_860_866);
    assert_count(&["pool-checkers", "8"], 929_902);
    assert_count(&["thai-draughts", "9", "--set", "rows=3"], 3_963_648);
    assert_count(&["frisian-draughts", "8"], 2_907_905);
}

#[test]
fn chess960_starts_in_a_lawful_order_that_black_mirrors() {
    let mut seen = BTreeSet::new();
    for seed in 0..20 {
        let text = Sandbox::new().run(&["moves", "chess960", "--seed", &seed.to_string()]).ok();
        let rank = |label| -> String {
            let row = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
            row.chars().filter(char::is_ascii_alphabetic).collect()
        };
        let white = rank("1 |");
        assert_eq!(white.to_lowercase(), rank("8 |"));
        assert_eq!(white.replace(['Q', 'B', 'N'], ""), "RKR");
        assert_eq!((white.find('B').unwrap() + white.rfind('B').unwrap()) % 2, 1, "{white}");
        assert_eq!((white.matches('Q').count(), white.matches('N').count()), (1, 2));
        seen.insert(white);
    }
    assert!(seen.len() > 15, "{seen:?}");
}

#[test]
fn numbers_start_in_a_corner_and_nowhere_else() {
    let text = |corner| {
        format!(
            "game \"Turned\" extends russian-draughts\nreplace board: grid 8 by 8 where dark numbered from {corner}\n"
        )
    };
    for (corner, first) in [("a1", "a1"), ("h1", "g1"), ("a8", "b8"), ("h8", "h8")] {
        let sandbox = Sandbox::new();
        sandbox.write("turned.game", text(corner));
        let position = format!("turn=white; white king: {first}");
        assert!(sandbox.run(&["moves", "turned.game", "--position", &position]).ok().contains("white king: 1\n"));
    }
    let refusal = Sandbox::new().write("turned.game", text("c1")).run(&["check", "turned.game"]).fails(1);
    assert!(refusal.contains("not a corner"), "{refusal}");
}

#[test]
fn a_line_may_leave_an_unsteady_hand_to_chance_or_say_what_it_did() {
    let run = |line| Sandbox::new().run(&["moves", "chapaev", "--seed", "1", "--after", line]);
    // Whatever the error, the first flick is too weak to hit anything.
    assert!(run("d1 90 1; d8 270 1").ok().contains("aimed=d8"));
    assert!(run("d1 90 1; error 0 0; d8 270 1").ok().contains("d2"));
    assert!(run("d1 90 1; error 99 0").fails(1).contains("cannot be 99"));
}
