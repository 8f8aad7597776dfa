//! The compiled engine for chess agrees with the interpreter under odd house rules, with the kings in the open.

#[path = "../common/mod.rs"]
mod common;

use std::sync::Arc;

use common::{assert_agreement, rules_of};
use houserules_engine::Rng;
use houserules_fast::interpreted_rules;
use houserules_rules::{KindId, PlayerId, Rules};

/// The kings and rooks at home, and a few other pieces strewn about, so that checks and castling come at once.
fn thinned(rules: &Rules, rng: &mut Rng) -> Arc<Rules> {
    let mut setup = rules.setup.clone();
    setup.retain(|(.., kind)| ["king", "rook"].contains(&rules.kinds[kind.index()].name.as_str()));
    for place in rules.board.on_board.iter() {
        if rng.below(8) == 0 && setup.iter().all(|piece| piece.0 != place) {
            setup.push((place, PlayerId::new(rng.below(2)), KindId::new(1 + rng.below(rules.kinds.len() - 1))));
        }
    }
    Arc::new(Rules { setup, ..rules.clone() })
}

#[test]
fn odd_house_rules_agree() {
    for case in include_str!("house_rules.txt").split("\n== ").skip(1) {
        let (heading, body) = case.split_once('\n').unwrap();
        let (title, parent) = heading.split_once(" | ").unwrap();
        assert_agreement(&rules_of(&format!("game \"{title}\" extends {parent}\n{body}\n")), 4, thinned);
    }
}

#[test]
fn a_new_piece_that_moves_as_rook_and_knight_is_lowered_whole() {
    let rules = rules_of(
        r#"game "Marshal" extends chess
piece marshal as "M"
replace officers: [rook, knight, bishop, marshal, king, bishop, knight, rook] on rank 1
move marshal_slide "S": marshal goes orthogonal over empty to open
move marshal_leap "S": marshal goes leap(1, 2) to open
"#,
    );
    assert_eq!(interpreted_rules(&rules), Ok(Vec::new()));
    assert_agreement(&rules, 4, thinned);
}

/// Captures that explode are tested only once drawn, which must not make them any rarer or likelier.
/// Checks that are preferred are all tested first, and a survey takes out many candidates in the middle of a draw.
#[test]
fn every_legal_move_is_drawn_equally_often() {
    let house_rules = [
        "prefer move where afterwards (in_check of opponent)",
        "prefer move where attacked(from)",
        "prefer move where rank(to) > rank(from) + 1",
        "forbid move where attacked(to) and not captures",
    ];
    let games = house_rules.map(|rule| rules_of(&format!("game \"House\" extends chess\nrule house: {rule}\n")));
    let (atomic, mut rng) = (rules_of("game \"Blasts\" extends atomic-official\n"), Rng::new(1));
    for rules in games.iter().chain([&atomic]).flat_map(|rules| [rules; 12]) {
        let (mut game, mut actions) = (houserules_fast::compile(&thinned(rules, &mut rng)).unwrap(), Vec::new());
        game.actions(&mut actions);
        let mut times = vec![0; actions.len()];
        for _ in 0..400 * actions.len() {
            let drawn = game.random_action(&mut rng).unwrap();
            times[actions.iter().position(|&legal| legal == drawn).expect("a legal move")] += 1;
        }
        assert!(times.iter().all(|times| (310..490).contains(times)), "{times:?}");
    }
}

#[test]
fn the_rules_that_slow_a_game_are_named() {
    for slow in [
        "rule slow: fewest count(enemy)",
        "rule slow: forbid turn where own king on rank 4",
        "rule slow: prefer move where captures per from",
        "rule slow: prefer move where afterwards (in_check of opponent)",
        "rule slow: forbid move where afterwards attacked(own queen)",
    ] {
        let rules = rules_of(&format!("game \"Slow\" extends chess\n{slow}\n"));
        let named = interpreted_rules(&rules).unwrap();
        assert!(named.iter().any(|&rule| rules.entry(rule).name == "slow"), "{slow}");
    }
}

#[test]
fn a_dealt_setup_leaves_the_king_to_checks_and_pins() {
    let rules = rules_of(
        "game \"Dealt\" extends chess\nreplace officers: random [king, queen, 2 rook, 2 bishop, 2 knight] on rank 1\n",
    );
    assert!(interpreted_rules(&rules).unwrap().iter().all(|&rule| rules.entry(rule).name != "king_safety"));
}
