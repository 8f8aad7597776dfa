//! Each mistake gets one diagnostic, at its own place. The tests of the command line show how they are drawn.

use houserules_rules::Code;

use crate::{check, page};

/// The lines added to chess, and the start of the one line that they must get.
const IN_CHESS: &[(&str, &str)] = &[
    ("rule r: win when own kign on e4", "2:22: E014 there is nothing called `kign`"),
    ("rule r: win when kign or kign on e4", "2:18: E014"),
    ("rule r: win when checkmate", "2:18: E020 `checkmate` is a rule"),
    ("rule r \"Up to {limit}.\": win when quiet > 9", "2:16: E014"),
    ("rule r \"Up to {quiet}.\": win when quiet > 9", "2:8: E022"),
    ("rule r \"Up to {count}.\": win when quiet > 9", "2:16: E021"),
    ("move m as \"{too}\": king goes to empty", "2:13: E014 the move `m` has no `too`"),
    ("replace king_stp: king goes diagonal to open", "2:9: E014 there is no `king_stp` to replace"),
    ("remove bishop", "2:8: E014 `bishop` is gone"),
    ("remove open", "2:8: E023"),
    ("replace rule king_step: win when stuck", "2:14: E020 `king_step` is a move, not a rule"),
    ("replace king_step: win when stuck", "2:20: E020"),
    ("piece king", "2:7: E013"),
    ("piece kaiser as \"K\"\nsetup s: kaiser on rank 3", "2:17: E013 `kaiser` and `king` are both written `K`"),
    ("counter last", "2:9: E013 `last` is a built-in word"),
    ("counter white", "2:9: E013"),
    ("counter c per piece", "2:11: E023"),
    ("counter c: e4", "2:12: E020 a counter cannot hold places"),
    ("counter c: 7 in 0..3", "2:12: E043"),
    ("counter c per turn: count(own)", "2:21: E022"),
    ("counter a: b\ncounter b", "2:12: E022 `b` is a counter, and is not known yet"),
    ("define a: b + 1\ndefine b: a\nrule r: win when a > 0", "3:11: E015"),
    ("replace in_check: in_check and quiet > 0", "2:19: E015"),
    ("move m: king goes to empty where not can move", "2:1: E015"),
    ("replace in_check: 3", "2:9: E020"),
    ("replace board: grid 9 by 8", "2:9: E024 this deals 8 pieces onto 9 places"),
    ("replace board: grid 8 by 8 except [e4, f4]", "2:26: E020 a size cannot leave places out"),
    ("rule r: win when own on a1..c2", "2:25: E024 no straight line joins these"),
    ("rule r: win when own on a1..passed", "2:25: E022"),
    ("rule r: win when own on i9", "2:25: E024 this board has no square `i9`"),
    ("rule r: win when own on rank 9", "2:30: E024 this board has no rank 9"),
    ("rule r: win when own on 9", "2:25: E020"),
    ("rule r: win when quiet", "2:18: E020 a condition is needed"),
    ("rule r: win when quiet > own", "2:26: E020 a number is needed"),
    ("rule r: win when quiet == king", "2:27: E020"),
    ("rule r: win when showing(king) > 0", "2:18: E023"),
    ("rule r: forbid move where showing(king) > 0", "2:27: E020"),
    ("rule r: forbid move where piece == rook or bishop", "2:44: E020 `bishop` is not compared"),
    ("rule r: win when own king on e4 or d4", "2:36: E020 nothing is asked about `d4`"),
    ("rule r: forbid move where from on rank 1 or rank 2", "2:45: E020"),
    ("rule r: forbid move where to == rank 8", "2:33: E020 one place is never equal to several"),
    ("rule r: win when own king queen", "2:22: E020"),
    ("rule r: win when count(own, enemy) > 1", "2:18: E021"),
    ("rule r: win when in_danger", "2:18: E021"),
    ("rule r: win when captures", "2:18: E023 endings are judged between turns"),
    ("rule r: win when afterwards in_check", "2:18: E023"),
    ("rule r: win when quiet / 0 > 1", "2:18: E027"),
    ("rule r if quiet > 1: win when in_check", "2:11: E022"),
    ("rule r: after move { roll 1 }", "2:22: E023"),
    ("rule r: after turn { while quiet > 0 { quiet -= 1 } }", "2:22: E023"),
    ("rule r: after turn { castling_steps = 3 }", "2:22: E020 `castling_steps` cannot be changed"),
    ("rule r: after turn { next += 1 }", "2:30: E020"),
    ("rule r: after turn { dice += 7 }", "2:30: E043"),
    ("rule r: after turn { king_step }", "2:22: E020 `king_step` is a move, not a step"),
    ("rule r: after turn { move quiet }", "2:27: E020 `quiet` is not a move"),
    ("rule r: after turn { for own king { stop } }", "2:26: E020"),
    ("rule r: after turn { own king goes to rank 4 }", "2:39: E020"),
    ("move m: enemy king goes forward to empty", "2:9: E023"),
    ("move m: king goes e4 to empty", "2:19: E020 a direction is needed"),
    ("move m: king goes forward take enemy take enemy to empty", "2:38: E023"),
    ("move m: king goes forward over empty goes left to empty", "2:27: E023"),
    ("move m: king goes to ahead(to, left)", "2:22: E023"),
    ("move m: king goes (a1 -> a2 -> a1 -> a3) to empty", "2:20: E013"),
    ("setup s: queen on rank 2 on file 1", "2:10: E025 more than one piece starts on `a2`"),
    ("setup s: queen on e4", "2:10: E025"),
    ("setup s: [queen, rook] on rank 3", "2:10: E024 this deals 2 pieces onto 8 places"),
    ("setup s: queen on empty", "2:19: E022"),
    ("setup s: queen", "2:10: E020"),
    ("show s: [\"a1 b1\"]", "2:9: E028 this layout leaves out the place `c1`"),
    ("option o: 12 in 1..9\nrule r: win when quiet > o", "2:11: E026"),
    ("option o: 12\nrule r: win when quiet > o", "2:11: E026"),
    (
        "option o: 4 in 1..9\nrule r: win when own king on rank o",
        "3:35: E024 this board has no rank 9, with `--set o=9`",
    ),
    (
        "option a: no\noption b: no\nrule r if a and b: win when quiet",
        "4:29: E020 a condition is needed here, but this is a number, with `--set a=yes --set b=yes`",
    ),
    ("option a: no\nrule r: win when a and kign", "3:24: E014"),
    ("define spare: 3", "2:8: W001"),
    ("remove checkmate, stalemate, repetition, fifty_moves, dead_material", "1:1: E029"),
];

const WHOLE: &[(&str, &str)] = &[
    ("", "1:1: E028 this file holds no rules"),
    ("game \"A\" extends ches\nremove castling\nrule r: win when own king on e4", "1:18: E010"),
    ("game \"A\"\nturn { roll 1 }", "1:1: E028 this game has no players"),
    (
        "game \"A\"\nplayers 2\npiece man\nmove m: put man on empty\nrule r: draw when no empty",
        "1:1: E028 this game has places or pieces, but no board",
    ),
    ("game \"A\"\nplayers 2\nrule r: draw when repetitions > 2", "1:1: E028 there is nothing to do"),
    (
        "game \"A\" extends pig\nrule r: after turn { score of enemy += 1; next = enemy }",
        "2:50: E020 one player is needed",
    ),
    (
        "game \"A\" extends ladders\nrule r: after turn { own token goes to 101 }",
        "2:40: E024 this board has no place 101",
    ),
    ("game \"A\" extends ladders\nrule r: win when own on ahead(50, forward)", "2:35: E024"),
    ("game \"A\" extends russian-draughts\nrule r: win when own on b1", "2:25: E024 this board has no square `b1`"),
    ("game \"A\" extends hex\nreplace players red, blue", "2:9: E014 `white` is gone"),
    ("game \"A\" extends corners\noption o: up in [up, down]\nrule r: win when o == triangle", "3:23: E026"),
];

#[test]
fn each_mistake_is_reported_once_and_at_its_place() {
    let in_chess = IN_CHESS.iter().map(|&(lines, wanted)| (format!("game \"A\" extends chess\n{lines}"), wanted));
    let mut wrong = String::new();
    for (text, wanted) in in_chess.chain(WHOLE.iter().map(|&(text, wanted)| (text.to_owned(), wanted))) {
        let found = check(&text);
        if found.lines().count() != 1 || !found.starts_with(&format!("mine.game:{wanted}")) {
            wrong += &format!("{text}\nwanted {wanted}, found:\n{found}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn independent_mistakes_come_in_one_run() {
    let found = check(
        "game \"A\" extends chess
define broken: (1 +
rule a: win when broken > 0
rule b: win when kign on i9
rule c: after turn { quiet = e4; passed = 3 }
remove castlin",
    );
    let codes: Vec<&str> = found.lines().map(|line| line.split_once(": ").map_or("", |(_, rest)| &rest[..4])).collect();
    assert_eq!(codes, ["E003", "E014", "E024", "E020", "E020", "E014"], "{found}");
}

/// The test of all pages runs each example, and requires the code that it is marked with.
#[test]
fn every_code_is_described_with_an_example() {
    let page = page("errors");
    for code in Code::ALL.iter().map(|code| code.as_str()) {
        let section = page.split("\n### ").find(|section| section.starts_with(code));
        assert!(section.is_some_and(|section| section.contains(&format!("```game {code}\n"))), "{code}");
    }
    assert_eq!(page.matches("\n### ").count(), Code::ALL.len());
}
