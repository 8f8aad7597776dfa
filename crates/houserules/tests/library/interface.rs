use houserules::{Error, Rules};

use crate::start;

#[test]
fn every_built_in_game_starts_and_takes_its_own_moves() {
    assert_eq!(Rules::built_in_ids().count(), 97);
    for id in Rules::built_in_ids() {
        let mut game = Rules::built_in(id).unwrap().start();
        let before = game.position();
        let first = game.moves().unwrap().remove(0);
        game.play(&first).unwrap();
        assert!(game.undo() && !game.undo(), "{id}");
        assert_eq!(game.position(), before, "{id}");
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = Rules::built_in("Русские шашки").unwrap().start();
    let before = game.position();
    assert!(matches!(game.play("c3-d4; a1-a8"), Err(Error::Move(_))));
    assert_eq!((game.position(), game.to_move()), (before, Some("white")));
    assert!(!game.undo());
}

#[test]
fn a_move_that_breaks_the_rules_is_taken_back() {
    let mut game = start("game \"A\" extends tic-tac-toe\ncounter n: 0 in 0..1\nrule up: after move { n += 1 }");
    game.play("a1").unwrap();
    assert!(matches!(game.play("b1"), Err(Error::Broken(_))));
    assert_eq!(game.to_move(), Some("black"));
}

#[test]
fn unknown_games_options_and_positions_are_told_apart() {
    assert_eq!(Rules::built_in("standard").unwrap_err(), Error::UnknownGame("standard".into()));
    let pig = Rules::built_in("pig").unwrap();
    assert!(matches!(pig.with_options([("target", "0")]), Err(Error::Rules(found)) if found[0].code == "E026"));
    assert!(matches!(pig.start_from("turn=nobody"), Err(Error::Position(_))));
}

#[test]
fn options_add_up_and_seeds_repeat() {
    let rules = Rules::built_in("ludo").unwrap().with_options([("players", "3")]).unwrap();
    let rules = rules.with_options([("roll_off", "no")]).unwrap();
    assert_eq!(rules.players().collect::<Vec<_>>(), ["p1", "p2", "p3"]);
    let play = |seed| {
        let mut game = rules.start();
        game.seed(seed);
        for _ in 0..200 {
            let first = game.moves().unwrap().remove(0);
            game.play(&first).unwrap();
        }
        game.position()
    };
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn rules_and_games_can_cross_threads() {
    let rules = Rules::built_in("chess").unwrap();
    let mut game = std::thread::scope(|scope| scope.spawn(|| rules.start()).join().unwrap());
    let copy = game.clone();
    game.play("e4").unwrap();
    assert_eq!((game.to_move(), copy.to_move()), (Some("black"), Some("white")));
}
