use crate::{after, at, bot_turn, start, wins};

#[test]
fn opens_pig_as_the_best_strategy_does() {
    // By the solution in bench/rivals/pig.py, the first player throws on with a pot of 12, and stops with one of 30.
    for (sixes, best) in [(1, "roll"), (2, "roll"), (5, "stop"), (6, "stop")] {
        let mut game = after(start("pig", &[("roll_off", "no")]), &vec!["roll 6"; sixes].join(";"));
        assert_eq!(bot_turn(game.as_mut(), 3, 0), best, "after {sixes} sixes");
    }
}

#[test]
fn throws_on_when_stopping_would_lose() {
    let game = after(start("pig", &[("roll_off", "no"), ("target", "30")]), &["roll 6"; 6].join(";"));
    let mut game = after(game, "stop; roll 6; roll 6; roll 6; roll 6; roll 6");
    assert_eq!(bot_turn(game.as_mut(), 3, 0), "roll");
    assert_eq!(bot_turn(after(game, "roll 6; roll 2").as_mut(), 3, 0), "stop");
}

#[test]
fn throws_on_when_no_few_throws_could_catch_up() {
    let game = after(start("pig", &[("roll_off", "no")]), &["roll 6"; 10].join(";"));
    let mut game = after(game, "stop; roll 2");
    assert!((0..8).all(|seed| bot_turn(game.fork().as_mut(), 2, seed) == "roll"));
    assert_eq!(bot_turn(game.as_mut(), 3, 0), "roll");
}

#[test]
fn keeps_four_alike_in_yacht() {
    let mut game = after(start("yacht", &[("roll_off", "no")]), "roll 6 6 6 6 1");
    assert_eq!(bot_turn(game.as_mut(), 3, 0), "keep 6 6 6 6");
}

#[test]
fn makes_a_point_in_backgammon() {
    let mut game = after(start("backgammon", &[("roll_off", "no")]), "roll 3 1");
    let expected = after(game.fork(), "8/5 6/5").position();
    let played = bot_turn(game.as_mut(), 3, 0);
    assert_eq!(game.position(), expected, "{played}");
}

#[test]
fn sends_a_leading_token_back_in_ludo() {
    let mut game = after(at("ludo", "turn=p1; p1 token: 15 30 base*2; p2 token: 18 base*3"), "roll 3");
    assert_eq!(bot_turn(game.as_mut(), 3, 0), "15-18");
}

#[test]
fn beats_random_at_long_nardy() {
    assert!(wins(start("long-nardy", &[]).as_mut(), 1, 0, 10) >= 8);
}
