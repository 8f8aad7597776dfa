use houserules_bots::Player;
use houserules_engine::{Action, Game, Rng};

use crate::{after, at, bot_turn, play_out, player, start, wins};

struct HoldAtTwenty;

impl Player for HoldAtTwenty {
    fn choose(&mut self, game: &mut dyn Game, _: &mut Rng) -> Option<Action> {
        let pot = game.rules().counters.iter().find(|counter| counter.name == "pot")?.first_slot;
        Some(if game.counter(pot) >= 20 { Action::Stop } else { Action::Roll })
    }
}

#[test]
fn plays_pig_within_three_points_of_holding_at_twenty() {
    const GAMES: u64 = 500;
    let mut game = start("pig", &[]);
    let mut percent = |new: &dyn Fn(&dyn Game) -> Box<dyn Player>| {
        let is_won = |&seed: &u64| {
            let mut players = [new(game.as_ref()), player(game.as_ref(), 0)];
            game.restart();
            play_out(game.as_mut(), &mut players, seed) == Some(0)
        };
        100.0 * (0..GAMES).filter(is_won).count() as f64 / GAMES as f64
    };
    let (ours, holding) = (percent(&|game| player(game, 3)), percent(&|_| Box::new(HoldAtTwenty)));
    println!("{ours}% against {holding}%");
    assert!(ours >= holding - 3.0 && holding > 70.0, "{ours}% against {holding}%");
}

#[test]
fn throws_on_when_stopping_would_lose() {
    let game = after(start("pig", &[("roll_off", "no"), ("target", "30")]), &["roll 6"; 6].join(";"));
    let mut game = after(game, "stop; roll 6; roll 6; roll 6; roll 6; roll 6");
    assert_eq!(bot_turn(game.as_mut(), 3, 0), "roll");
    assert_eq!(bot_turn(after(game, "roll 6; roll 2").as_mut(), 3, 0), "stop");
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
