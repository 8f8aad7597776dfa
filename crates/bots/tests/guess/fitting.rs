//! The worlds that a bot imagines fit what its seat has seen.

use std::collections::HashSet;

use houserules_bots::{Imagined, imagine};
use houserules_engine::{Action, Game, Next, Observation, Rng, observe};
use houserules_notation::read_position;
use houserules_rules::PlayerId;

use crate::{Sitting, rules};

fn decider(game: &dyn Game) -> PlayerId {
    let Next::Choose(player) = game.next() else { panic!("nobody is to choose") };
    player
}

fn worlds(sitting: &mut Sitting, rng: &mut Rng) -> Vec<Imagined> {
    imagine(&sitting.sights.of(sitting.game.as_mut(), &sitting.played).unwrap(), 2, rng)
}

/// Checks that each action is legal. What is seen while chance is still dealing is left out.
fn seen_by(player: PlayerId, game: &dyn Game, actions: &[Action]) -> Vec<Observation> {
    let (mut game, mut legal, mut seen) = (game.fork(), Vec::new(), Vec::new());
    game.restart();
    for &action in actions {
        game.actions(&mut legal);
        assert!(action.is_shuffle(game.rules()) || legal.contains(&action), "{action:?} is not legal");
        seen.extend(observe(game.as_mut(), action, &[Some(player)]));
    }
    seen.retain(|it| !matches!(it.next, Next::Draw(_)));
    seen
}

#[test]
fn worlds_are_legal_games_that_give_the_seat_its_very_history() {
    let games = [
        ("durak", 70),
        ("durak players=4", 70),
        ("crazy-eights", 80),
        ("two-packs", 60),
        ("dominoes", 40),
        ("dominoes players=4 partners=yes", 42),
        ("kuhn-poker", 4),
        ("liars-dice players=3", 30),
        ("sea-battle", 70),
        ("sea-battle fleet=classic", 60),
        ("whist", 50),
        ("fish", 48),
        ("ranks", 50),
        ("bids", 7),
    ];
    for (name, length) in games {
        let (mut sitting, mut whole, mut different) = (Sitting::new(&rules(name)), 0, 0);
        for seed in 0..3 {
            let rng = &mut Rng::new(seed);
            while !sitting.wander(length, rng) {
                sitting.restart();
            }
            let (me, worlds) = (decider(sitting.game.as_ref()), worlds(&mut sitting, rng));
            let history = seen_by(me, sitting.game.as_ref(), &sitting.played);
            for actions in worlds.iter().filter_map(|world| world.1.as_ref()) {
                assert!(seen_by(me, sitting.game.as_ref(), actions) == history, "{name}, seed {seed}");
            }
            whole += usize::from(worlds.iter().any(|world| world.1.is_some()));
            different += worlds.iter().map(|world| world.0.hash()).collect::<HashSet<_>>().len();
            sitting.restart();
        }
        assert!(whole >= 2 && different >= 5, "{name}: {whole} of 3 histories fitted, {different} different worlds");
    }
}

#[test]
fn where_no_whole_game_is_found_the_worlds_still_look_like_the_view() {
    let (mut sitting, rng) = (Sitting::new(&rules("fog-chess")), &mut Rng::new(5));
    while !sitting.wander(40, rng) {
        sitting.restart();
    }
    let (me, worlds) = (decider(sitting.game.as_ref()), worlds(&mut sitting, rng));
    let pieces = |game: &dyn Game| game.position().pieces.concat().len();
    assert!(!worlds.is_empty());
    for (mut world, _) in worlds {
        assert_eq!(world.view(me), sitting.game.view(me));
        assert_eq!(pieces(world.as_ref()), pieces(sitting.game.as_ref()));
    }
}

#[test]
fn from_a_typed_position_the_unseen_cards_may_be_any() {
    let mut sitting = Sitting::new(&rules("crazy-eights"));
    let text = "turn=p1; p1 hand: 2C 9D; p2 hand: KH 3H; discard: 9C; stock: 3S 4S 5S";
    sitting.game.load(&read_position(sitting.game.rules(), text).unwrap()).unwrap();
    let mut hands = HashSet::new();
    for (mut world, _) in worlds(&mut sitting, &mut Rng::new(0)) {
        assert_eq!(world.view(PlayerId(0)), sitting.game.view(PlayerId(0)));
        hands.insert(world.view(PlayerId(1)).piles);
    }
    assert!(hands.len() >= 10, "{} different hands", hands.len());
}
