use std::sync::Arc;

use houserules_check::Program;
use houserules_engine::{Rng, interpreter};
use houserules_notation::read_position;
use houserules_rules::PlayerId;

use super::tactics::{HITS, HURTS, LOOMS, PINS};
use crate::judge::{Judge, Learned, Model};

/// White's value of one feature of a table.
fn seen(position: &str, table: &str, feature: usize) -> i32 {
    let rules = Arc::new(Program::built_in("chess").unwrap().resolve(&[]).unwrap());
    let (mut judge, mut game, mut terms) = (Judge::new(&rules), interpreter(rules.clone()), Vec::new());
    game.load(&read_position(&rules, &format!("{position} - - 0 1")).unwrap()).unwrap();
    judge.list(game.as_ref(), &mut terms);
    let first = judge.model.tables.all.iter().find(|it| it.name == table).unwrap().features.start;
    let own = terms.iter().filter(|term| term.owner == 0 && term.feature as usize == first + feature);
    own.map(|term| i32::from(term.value)).sum()
}

#[test]
fn tells_an_attack_on_a_guarded_piece_from_one_on_a_loose_piece() {
    let attacks = |position| [HITS, HURTS].map(|feature| seen(position, "meets.rook.knight", feature));
    assert_eq!(attacks("7k/8/2p5/3n4/8/8/8/K2R4 w"), [1, 0]);
    assert_eq!(attacks("7k/8/8/3n4/8/8/8/K2R4 w"), [0, 1]);
    assert_eq!(attacks("7k/8/8/3n4/8/8/8/K3R3 w"), [0, 0]);
}

#[test]
fn sees_an_attack_coming_only_from_a_safe_place() {
    // The knight would attack the queen from e4 and from f5, and it can reach only e4.
    assert_eq!(seen("7k/8/3q4/8/8/8/5N2/K7 w", "meets.knight.queen", LOOMS), 1);
    assert_eq!(seen("7k/8/3q4/5p2/8/8/5N2/K7 w", "meets.knight.queen", LOOMS), 0);
}

#[test]
fn sees_a_pin_through_one_piece_and_not_through_two() {
    assert_eq!(seen("3q3k/8/5n2/8/7B/8/8/K7 w", "meets.bishop.queen", PINS), 1);
    assert_eq!(seen("3q3k/4p3/5n2/8/7B/8/8/K7 w", "meets.bishop.queen", PINS), 0);
    assert_eq!(seen("3q3k/8/5N2/8/7B/8/8/K7 w", "meets.bishop.queen", PINS + 2), 1);
}

#[test]
fn knows_the_rule_of_the_square() {
    let outruns = |position| seen(position, "outruns.pawn", 0);
    assert_eq!(["8/8/8/P3k3/8/8/8/7K w", "8/8/8/P3k3/8/8/8/7K b", "8/8/8/P2k4/8/8/8/7K w"].map(outruns), [1, 0, 0]);
}

#[test]
fn a_position_is_judged_alike_with_the_colours_changed() {
    let rules = Arc::new(Program::built_in("chess").unwrap().resolve(&[]).unwrap());
    let (model, mut game, mut rng) = (Model::new(&rules), interpreter(rules.clone()), Rng::new(3));
    let mut changes: Vec<_> = model.tables.derived.iter().map(|_| [0; 2].map(|_| rng.below(81) as i32 - 40)).collect();
    changes[model.tables.all.iter().find(|it| it.name == "seat").unwrap().features.clone()].fill([0; 2]);
    let mut judge = Judge::with(&model, Some(&Learned { changes, network: None }));
    let mut lead = |position: &str, player| {
        game.load(&read_position(&rules, &format!("{position} - - 0 1")).unwrap()).unwrap();
        judge.lead(game.as_ref(), PlayerId(player))
    };
    for board in [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R",
        "r2q1rk1/pp2bppp/2n1pn2/3p2B1/2PP4/2N2N2/PP3PPP/R2QKB1R",
        "8/2p2k2/3p4/1P2b3/5p2/3B4/1K2P1P1/8",
    ] {
        let changed = |letter: char| {
            if letter.is_uppercase() { letter.to_ascii_lowercase() } else { letter.to_ascii_uppercase() }
        };
        let twin: String = board.split('/').rev().collect::<Vec<_>>().join("/").chars().map(changed).collect();
        let (one, other) = (lead(&format!("{board} w"), 0), lead(&format!("{twin} b"), 1));
        assert!(one != 0 && one.abs_diff(other) <= 1, "{board}: {one} and {other}");
    }
}
