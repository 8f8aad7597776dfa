use houserules_bots::bot;
use houserules_engine::{Action, Game, Rng};

use crate::{start, wins};

fn scattered(seed: u64) -> Box<dyn Game> {
    let (mut game, mut rng) = (start("sniper", &[]), Rng::new(seed));
    while game.in_opening() {
        let action = game.random_action(&mut rng).unwrap();
        game.apply(action);
    }
    game
}

fn first_call(game: &mut dyn Game, shown: &dyn Game, level: u8, seed: u64) -> Action {
    let (mut player, mut rng) = (bot(game.rules(), level), Rng::new(seed));
    player.glimpse(&shown.position(), &mut rng);
    player.choose(game, &mut rng).unwrap()
}

#[test]
fn a_call_depends_on_what_was_shown_and_not_on_the_hidden_board() {
    for seed in 0..10 {
        let shown = scattered(seed);
        let on = |board| first_call(scattered(board).as_mut(), shown.as_ref(), 3, seed);
        assert_eq!(on(seed), on(seed + 100));
    }
}

#[test]
fn a_higher_level_recalls_more() {
    let mut game = start("sniper", &[]);
    let (higher, lower) = (wins(game.as_mut(), 4, 2, 20), wins(game.as_mut(), 2, 4, 20));
    assert!(higher >= 15 && lower <= 3, "{higher} and {lower} wins");
}
