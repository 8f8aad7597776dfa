//! What docs/language.md promises, in combinations that no built-in game has.

use houserules_engine::{Action, Dice, Game, Next};
use houserules_rules::PlayerId;

use crate::{from_text, listed};

/// Each action as its places, its first choice or its word.
fn names(game: &mut dyn Game) -> Vec<String> {
    let rules = game.rules().clone();
    let name = |action| match action {
        Action::Move(made) if made.to().is_none() => made.choices[0].to_string(),
        Action::Move(made) => made.from().into_iter().chain(made.to()).map(|place| rules.board.name(place)).collect(),
        other => format!("{other:?}").to_lowercase(),
    };
    listed(game).into_iter().map(name).collect()
}

#[track_caller]
fn make(game: &mut dyn Game, moves: &str) {
    for wanted in moves.split_whitespace() {
        let index = names(game).iter().position(|name| name == wanted).unwrap_or_else(|| panic!("no move {wanted}"));
        let action = listed(game)[index];
        game.apply(action);
    }
}

#[track_caller]
fn counter(game: &dyn Game, name: &str) -> i32 {
    game.counter(game.rules().counters.iter().find(|counter| counter.name == name).unwrap().first_slot)
}

fn winners(game: &dyn Game) -> Option<u8> {
    if let Next::Over(outcome) = game.next() { Some(outcome.winners) } else { None }
}

#[test]
fn a_move_runs_its_rules_in_order_and_a_stop_lets_it_finish() {
    let mut game = from_text(
        "board: grid 2 by 2\npiece man\nsetup men: man on rank 1 on file 1\ncounter trace
        move hit: man goes forward to enemy { trace = trace * 10 + 3 }
        rule late: after move { trace = trace * 10 + 4 }
        rule taken: on capture { trace = trace * 10 + 2 }
        rule early: before move { trace = trace * 10 + 1; stop }
        rule last_of_all: after turn { trace = trace * 10 + 5 }
        turn { move; trace = 0; move }",
    );
    make(game.as_mut(), "a1a2");
    assert_eq!((counter(game.as_ref(), "trace"), game.turns()), (12345, 1));
}

#[test]
fn a_missed_turn_is_no_turn_but_still_ends_a_round() {
    let mut game = from_text(
        "players white, black, red\ncounter rounds\ncounter turns_ended\nmove say: choose word in 1..1
        turn { if me == red { stop }; move }
        rule each_turn: after turn { turns_ended += 1 }
        rule each_round: after round { rounds += 1 }",
    );
    make(game.as_mut(), "1 1 1");
    assert_eq!((game.turns(), game.mover()), (3, PlayerId(1)));
    assert_eq!(["turns_ended", "rounds"].map(|name| counter(game.as_ref(), name)), [3, 1]);
}

#[test]
fn players_leave_one_by_one_and_the_first_to_finish_wins() {
    let rules = "players white, black, red, blue\ncounter said per player
        move say: choose word in 0..2 { said = word }
        rule out: lose when said == 1
        rule home: finish when said == 2";
    let mut game = from_text(rules);
    make(game.as_mut(), "1 0 2 0");
    assert_eq!(game.next(), Next::Choose(PlayerId(1)));
    assert_eq!((game.position().lost, game.position().finished), (vec![PlayerId(0)], vec![PlayerId(2)]));
    make(game.as_mut(), "2");
    assert_eq!(winners(game.as_ref()), Some(0b100));
    game.restart();
    make(game.as_mut(), "1 1 0 1");
    assert_eq!(winners(game.as_ref()), Some(0b100));
}

#[test]
fn a_later_most_settles_ties_and_no_move_leads_to_a_turn_that_cannot_end() {
    let rules = "counter total per turn\ncounter steps per turn
        move add: choose amount in 1..4 { total += amount; steps += 1 }
        turn { move; if total < 3 { move } }
        rule not_six: forbid turn where total == 6
        rule high: most total\n";
    assert_eq!(names(from_text(rules).as_mut()), ["1", "2"]);
    let capped = format!("{rules}rule not_five: forbid turn where total == 5\n");
    assert_eq!(names(from_text(&capped).as_mut()), ["1", "2", "4"]);
    assert_eq!(names(from_text(&format!("{capped}rule quick: fewest steps")).as_mut()), ["4"]);
}

#[test]
fn prefer_compares_only_moves_that_agree_and_leaves_the_pass() {
    let mut game = from_text(
        "board: grid 3 by 3\npiece man\nsetup men: white man on [a1, c2]
        move step: man goes forward or sideways to empty
        rule second_rank: prefer move where to on rank 3 per from
        turn { move or pass }",
    );
    assert_eq!(names(game.as_mut()), ["a1b1", "a1a2", "c2c3", "pass"]);
}

#[test]
fn another_player_decides_within_a_turn_with_their_own_pieces() {
    let mut game = from_text(
        "board: grid 2 by 2\npiece man\nmove drop: put man on empty on rank 1
        turn { for players where me != mover { move } }",
    );
    assert_eq!((game.next(), game.mover()), (Next::Choose(PlayerId(1)), PlayerId(0)));
    assert_eq!(names(game.as_mut()), ["a2", "b2"]);
}

#[test]
fn kept_dice_join_those_thrown_again() {
    let mut game = from_text("counter shown\nturn { roll 3; keep; shown = sum(dice) * 10 + showing(2) }");
    let dice = |faces: &[u8]| Dice::new(faces).unwrap();
    game.apply(Action::Throw(dice(&[2, 2, 5])));
    let keeps = [&[2][..], &[2, 2], &[5], &[5, 2]].map(|kept| Action::Keep(dice(kept)));
    let mut expected = [&[Action::Roll][..], &keeps].concat();
    expected.sort();
    assert_eq!(listed(game.as_mut()), expected);
    game.apply(keeps[3]);
    assert_eq!(game.next(), Next::Throw(PlayerId(0), 1));
    game.apply(Action::Throw(dice(&[2])));
    assert_eq!(counter(game.as_ref(), "shown"), 92);
}

#[test]
fn a_question_inside_a_loop_does_not_disturb_its_variable() {
    let mut game = from_text(
        "board: grid 3 by 1\npiece man\ncounter total\nmove drop: put man on empty
        rule crowded: forbid move where afterwards count(occupied) > 5
        rule sums: after move { for step in count(occupied)..2 { if count(occupied) == 1 and can move { total += step } } }",
    );
    make(game.as_mut(), "b1");
    assert_eq!(counter(game.as_ref(), "total"), 1 + 2);
}

#[test]
fn the_way_of_a_path_is_kept_for_the_steps_of_the_turn() {
    let mut game = from_text(
        "board: grid 3 by 3\npiece man\nsetup men: white man on a1\nmark beyond
        move hook: man goes orthogonal via empty goes orthogonal to empty on b2
        turn { move; beyond = ahead(to, way) }",
    );
    assert_eq!(names(game.as_mut()), ["a1b2", "a1b2"]);
}

#[test]
fn a_move_that_would_break_a_bound_is_still_judged_by_its_outcome() {
    let mut game = from_text(
        "board: grid 3 by 3\npiece man\nsetup men: white man on a1, black man on c2\ncounter climbs: 0 in 0..0
        move climb: man goes forward to empty { climbs += 1 }
        move slide: man goes sideways over empty to open
        rule safe: forbid move where afterwards attacked(own)",
    );
    assert_eq!(names(game.as_mut()), ["a1b1", "a1c1"]);
}
