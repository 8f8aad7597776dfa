//! Pointing, and the slips that must cost nothing.

use houserules_table::{Request, Spot, Terms};
use houserules_view::Accent;

use crate::{Sitting, assert_holds, at_a_real_table, terms};

fn marked(sitting: &Sitting, wanted: Accent) -> Vec<String> {
    let places = sitting.view().accents.into_iter().filter(|&(_, accent)| accent == wanted);
    places.map(|(place, _)| sitting.table.rules().board.name(place).to_owned()).collect()
}

fn default_button(sitting: &Sitting) -> Option<String> {
    sitting.view().buttons.into_iter().find(|button| button.is_default).map(|button| button.label)
}

#[test]
fn the_king_and_then_a_rook_castles() {
    for (clicks, played) in [("e1 h1", "O-O."), ("e1 a1", "O-O-O.")] {
        let mut sitting = Sitting::new("chess", "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", terms("human,human"));
        assert_holds(&sitting.click(clicks), played);
    }
    let mut sitting = Sitting::new("chess", "4k3/8/8/8/8/8/8/R3K2R w - - 0 1", terms("human,human"));
    assert_eq!((sitting.click("e1 h1"), marked(&sitting, Accent::Chosen)), (String::new(), vec!["h1".into()]));
}

#[test]
fn a_king_in_check_and_the_men_already_jumped_are_marked() {
    let mut sitting = at_a_real_table("chess");
    sitting.say("e4; f5; Qh5");
    assert_eq!(marked(&sitting, Accent::Check), ["e8"]);

    let position = "turn=white; white man: a1; black man: b2 d4 h8";
    let mut sitting = Sitting::new("russian-draughts", position, terms("human,human"));
    sitting.click("c3");
    assert_eq!(marked(&sitting, Accent::Jumped), ["b2"]);
}

#[test]
fn enter_gives_up_no_hand_and_no_pot() {
    let mut sitting = at_a_real_table("yacht roll_off=no");
    sitting.say("6 6 6 6 6");
    assert_eq!(
        (default_button(&sitting), sitting.say(""), sitting.buttons()[0].as_str()),
        (None, String::new(), "stop")
    );
    sitting.ask(Request::Point(Spot::Die(0)));
    assert_eq!(default_button(&sitting).unwrap(), "keep 6");

    let mut sitting = at_a_real_table("pig roll_off=no");
    sitting.say("6");
    assert_eq!(default_button(&sitting), None);
}

#[test]
fn a_forced_step_is_made_unasked_and_undone_with_the_throw() {
    let terms = Terms { real_dice: true, plays_forced: true, ..terms("human,human") };
    let mut sitting = Sitting::new("ludo roll_off=no", "", terms);
    let start = sitting.position();
    assert_holds(&sitting.say("6"), "p1 plays base-1.");
    assert_holds(&sitting.say("3"), "p2 passes.");
    sitting.say("undo; undo");
    assert_eq!(sitting.position(), start);
}

#[test]
fn a_step_of_an_unfinished_turn_is_taken_back_but_not_the_throw() {
    let mut sitting = at_a_real_table("backgammon roll_off=no");
    sitting.say("3 1");
    let thrown = sitting.position();
    sitting.click("8 5");
    assert_holds(&sitting.press("take back"), "Taken back: 8/5.");
    sitting.ask(Request::Retract);
    assert_eq!(sitting.position(), thrown);
}

#[test]
fn black_counts_the_points_from_its_own_side_but_not_for_a_program() {
    for (for_program, played, label) in
        [(false, "black plays 8/5 6/5.", Some("24")), (true, "black plays 17/20 19/20.", None)]
    {
        let mut sitting =
            Sitting::new("backgammon roll_off=no", "", Terms { real_dice: true, for_program, ..terms("human,human") });
        assert_eq!(sitting.view().sitters.iter().map(|sitter| sitter.pips).collect::<Vec<_>>(), [Some(167); 2]);
        sitting.say("6 5; 24/13; 3 1");
        assert_eq!(sitting.view().labels.first().map(|(_, label)| label.as_str()), label);
        assert_eq!(sitting.click("17 20 19 20"), played);
        assert_eq!(sitting.table.to_saved().moves.last().unwrap(), "17/20 19/20");
    }
}

#[test]
fn named_choices_are_pressed_by_name_and_decline_what_comes_before() {
    let mut sitting = at_a_real_table("yatzy roll_off=no");
    sitting.say("3 3 3 2 2");
    assert_holds(&sitting.press("full house"), "scores 13");

    let mut sitting = Sitting::new("backgammon-match", "", terms("human,human"));
    while !sitting.buttons().contains(&"double".into()) {
        let first = sitting.table.state(sitting.table.everybody()).moves.remove(0);
        sitting.say(&first);
    }
    assert_eq!(default_button(&sitting).unwrap(), "roll");
    assert_holds(&sitting.press("roll"), " throws ");
    sitting.say("undo");
    sitting.press("double");
    assert_eq!((sitting.buttons(), default_button(&sitting)), (vec!["take".into(), "drop".into()], None));
    assert_holds(&sitting.press("drop"), "game 1 goes to");
}
