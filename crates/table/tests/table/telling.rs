//! Events say which rule did what.

use crate::{Sitting, assert_holds, at_a_real_table, terms};

#[test]
fn a_throw_says_what_it_scored_and_a_bust_what_it_cost() {
    let mut sitting = at_a_real_table("thousand roll_off=no");
    assert_eq!(sitting.say("1 5 2 3 3"), "p1 throws 5 3 3 2 1: pot +15, now 15.");
    assert_holds(&sitting.view().question_line(), "50 points in one turn to open");
    let bust = sitting.say("4 3 2");
    assert_holds(&bust, "nothing scores; the pot of 15 is lost; the turn ends; failed to open now 1 (slow start).");
    assert_holds(&bust, "Every third failure");
    assert!(!sitting.say("2 2 3 3 4").contains('"'), "a rule is quoted once");
}

#[test]
fn the_sheet_keeps_every_turn_and_gives_each_figure_its_own_rules() {
    let mut sitting = at_a_real_table("thousand roll_off=no");
    let overtaking = sitting.say("2 2 3 3 4; 2 2 3 3 4; 6 6 6 2 3; stop; 1 1 1 2 3; stop");
    assert_holds(&overtaking, "scores 100, now 100 (bank); scores 50, now 150; p1 loses 50, now 10 (overtake)");
    let sheet = sitting.view().sheet.unwrap();
    let points =
        |round: usize| sheet.rounds[round].iter().map(|cell| cell.as_ref().unwrap().points).collect::<Vec<_>>();
    assert_eq!((sheet.rounds.len(), points(0), points(1)), (2, vec![0, 0], vec![10, 150]));
    assert_eq!(sheet.rounds[1][0].as_ref().unwrap().reason, "bank, overtake");
}

#[test]
fn a_rule_that_grants_or_takes_away_is_named() {
    let mut mill = at_a_real_table("mill");
    mill.say("a1; a7; d1; d7; g1");
    assert_holds(&mill.view().question_line(), "Closing a mill");
    assert_holds(&mill.say("xa7"), "men to remove +1 (row pays); takes man on a7.");

    let mut voyage = at_a_real_table("voyage roll_off=no");
    assert_holds(&voyage.say("5"), "token from 0 to 5; goes again (shell).");
    assert_holds(&voyage.say("3"), "token from 5 to 8; token from 8 to 19 (star).");
    assert_holds(&voyage.say("6; 1; 6; 1"), "p2 misses a turn (sit out).");
    assert_eq!(voyage.view().finish, [voyage.table.rules().board.find("100").unwrap()]);

    assert!(!at_a_real_table("navy roll_off=no").say("6 5 4 2 1; keep 2; 3; keep 3; 4").contains("nothing"));
}

#[test]
fn names_in_another_language_take_no_english_ending() {
    let rules = "game \"Игра\"\nplayers белые, чёрные, красные\nboard: grid 3 by 3\npiece шашка as \"Ш\"\n\
        move ход: шашка goes orthogonal to (empty or enemy)\nrule конец: lose when no own шашка";
    let position = "turn=белые; белые шашка: a1; чёрные шашка: a2 c1; красные шашка: c3";
    let mut sitting = Sitting::new(rules, position, terms("human,human,human"));
    let refused = sitting.say("c1-c2");
    assert!(refused.contains("чёрные") && !refused.contains('\''), "{refused}");
    assert_holds(&sitting.say("a1-a2"), "takes шашка of чёрные on a2");
}
