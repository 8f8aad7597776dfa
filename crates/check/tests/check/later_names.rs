//! What a built-in file gains after the first release stays out of the way of the names in users' files.

use houserules_check::{NoFiles, Program};
use houserules_rules::{Num, Rules, Source};

use crate::summary;

/// A user's file, as a later release reads it in which a built-in file has gained some lines.
fn later(text: &str, file: &str, gained: &str) -> Program {
    let mut sources: Vec<Source> = Program::read("mine.game", text, &NoFiles).sources().to_vec();
    sources.iter_mut().find(|source| source.name.ends_with(file)).unwrap().text += gained;
    Program::from_sources(sources)
}

#[track_caller]
fn rules(text: &str, file: &str, gained: &str) -> Rules {
    let program = later(text, file, gained);
    assert_eq!(summary(&program, &program.check()), "");
    program.resolve(&[]).unwrap()
}

fn start(rules: &Rules, counter: &str) -> Num {
    rules.counters.iter().find(|it| it.name == counter).unwrap().natural[0].clone()
}

const HEAD: &str = "game \"Mine\" extends tic-tac-toe\nrule seen: draw when mine == 9\n";
const GAINED: &str = "\ndefine size: 3\ncounter theirs: size";

#[test]
fn each_file_keeps_its_own_meaning() {
    for (declared, value) in [("define size: 7", 7), ("option size: 5 in 1..9", 5)] {
        let rules = rules(&format!("{HEAD}{declared}\ncounter mine: size"), "/tic-tac-toe.game", GAINED);
        assert_eq!((start(&rules, "mine"), start(&rules, "theirs")), (Num::Const(value), Num::Const(3)));
    }
}

#[test]
fn a_counter_that_is_set_apart_has_a_name_of_its_own() {
    let rules = rules(&format!("{HEAD}counter mine: 1"), "/tic-tac-toe.game", "\ncounter mine: 2");
    assert_eq!((start(&rules, "mine"), start(&rules, "tic_tac_toe_mine")), (Num::Const(1), Num::Const(2)));
}

#[test]
fn players_and_the_words_of_options_come_first() {
    let seats = format!("{HEAD}replace players size, other\ncounter mine: number(size)");
    let words = format!("{HEAD}option kind: size in [size, other]\ncounter mine: if kind == size then 1 else 0");
    for text in [seats, words] {
        let rules = rules(&text, "/tic-tac-toe.game", GAINED);
        assert_eq!((start(&rules, "mine"), start(&rules, "theirs")), (Num::Const(1), Num::Const(3)));
    }
    let gained = "\noption tone: low in [low, high]\ncounter theirs: if tone == low then 3 else 0";
    let rules =
        rules(&format!("{HEAD}define low: 1\ndefine high: low\ncounter mine: high"), "/tic-tac-toe.game", gained);
    assert_eq!((start(&rules, "mine"), start(&rules, "theirs")), (Num::Const(1), Num::Const(3)));
}

#[test]
fn a_word_of_standard_stays_what_it_was() {
    let rules =
        rules(&format!("{HEAD}counter mine: seat"), "/tic-tac-toe.game", "\ndefine seat: 3\ncounter theirs: seat");
    assert_eq!((start(&rules, "mine"), start(&rules, "theirs")), (Num::Const(1), Num::Const(3)));
}

#[test]
fn a_later_name_can_be_used_and_replaced() {
    let rules = rules(&format!("{HEAD}replace size: 4\ncounter mine: size"), "/tic-tac-toe.game", GAINED);
    assert_eq!((start(&rules, "mine"), start(&rules, "theirs")), (Num::Const(4), Num::Const(4)));
}

#[test]
fn a_released_name_still_collides() {
    let text = "game \"Mine\" extends chess\nrule checkmate: draw when stuck";
    assert!(crate::check(text).contains("E013 `checkmate` is declared twice"));
}
