//! A decision depends on the seat's history and the seed, and on nothing else.

use houserules_bots::{SeatCritic, Sight, bot, imagine};
use houserules_engine::{Game, Rng, interpreter};
use houserules_notation::{play_text, read_position, write_actions};

use crate::{Sitting, rules};

const GAMES: [(&str, usize); 9] = [
    ("durak", 50),
    ("dominoes", 33),
    ("liars-dice", 9),
    ("sea-battle", 30),
    ("fog-chess", 6),
    ("whist", 41),
    ("fish", 40),
    ("ranks", 26),
    ("bids", 3),
];

fn decision(sitting: &mut Sitting) -> houserules_engine::Action {
    sitting.ask(bot(sitting.game.rules(), 2).as_mut(), &mut Rng::new(7))
}

fn at(game: &str, position: &str) -> Sitting {
    let mut sitting = Sitting::new(&rules(game));
    sitting.game.load(&read_position(sitting.game.rules(), position).unwrap()).unwrap();
    sitting
}

#[test]
fn games_that_differ_only_in_secrets_give_the_same_decision_on_either_engine() {
    for (name, length) in GAMES {
        let (rules, rng) = (rules(name), &mut Rng::new(1));
        let mut real = Sitting::new(&rules);
        assert!(real.wander(length, rng), "{name}");
        let worlds = imagine(&Sight::of(real.game.as_mut(), &real.played).unwrap(), 2, rng);
        let other = worlds.into_iter().filter(|world| world.0.hash() != real.game.hash()).find_map(|world| world.1);
        let mut twin = Sitting { game: interpreter(rules.clone()), ..Sitting::new(&rules) };
        other.expect(name).into_iter().for_each(|action| twin.apply(action));
        assert_ne!(twin.game.position(), real.game.position(), "{name}");
        assert_eq!(decision(&mut twin), decision(&mut real), "{name}");
    }
}

#[test]
fn the_hidden_part_of_a_typed_position_changes_nothing() {
    let mut decisions = ["KH 3H; stock: 3S 4S", "9S 2H; stock: AD 8C", "8D 8H; stock: JD QC"]
        .map(|hidden| {
            decision(&mut at("crazy-eights", &format!("turn=p1; p1 hand: 2C 9D 8S; discard: 9C; p2 hand: {hidden}")))
        })
        .to_vec();
    decisions.dedup();
    assert_eq!(decisions.len(), 1);
}

#[test]
fn a_bot_that_sat_through_the_game_decides_as_a_fresh_one_even_after_undo() {
    for (name, length) in GAMES {
        let (mut sitting, rng) = (Sitting::new(&rules(name)), &mut Rng::new(2));
        let mut old = bot(sitting.game.rules(), 1);
        for (ahead, back) in [(length, 0), (2, 0), (2, 2), (2, 0)] {
            (0..back).for_each(|_| _ = (sitting.game.undo(), sitting.played.pop()));
            if sitting.wander(ahead, rng) {
                let mut sight = Sight::of(sitting.game.as_mut(), &sitting.played).unwrap();
                let fresh = bot(sitting.game.rules(), 1).decide(&mut sight, &mut Rng::new(3), &|| false);
                assert_eq!(Some(sitting.ask(old.as_mut(), &mut Rng::new(3))), fresh, "{name}");
            }
        }
    }
}

#[test]
fn with_no_time_or_no_memory_a_bot_still_makes_a_legal_move() {
    for (name, length) in GAMES {
        let (mut sitting, rng, mut legal) = (Sitting::new(&rules(name)), &mut Rng::new(4), Vec::new());
        assert!(sitting.wander(length, rng), "{name}");
        let (game, played) = (sitting.game.as_mut(), &sitting.played);
        game.actions(&mut legal);
        let hurried = bot(game.rules(), 5).decide(&mut Sight::of(game, played).unwrap(), rng, &|| true);
        let forgetful = bot(game.rules(), 1).choose(game, rng);
        assert!([hurried, forgetful].iter().all(|action| action.is_some_and(|it| legal.contains(&it))), "{name}");
    }
}

#[test]
fn the_review_blames_a_bad_risk_and_not_bad_luck() {
    let better = |game: &mut dyn Game, text: &str| {
        let made = play_text(game.fork().as_mut(), text, None).unwrap()[0];
        let lapse = SeatCritic::default().weigh(game, &[], made, 20_000_000);
        lapse.map(|lapse| write_actions(game.fork().as_mut(), &[lapse.better]))
    };
    // With the queen, calling wins half the time and folding never, whichever card the other has.
    for hidden in ["K; stock: J", "J; stock: K"] {
        let mut sitting = at("kuhn-poker", &format!("turn=p1; p2 hand: Q; p1 hand: {hidden}"));
        play_text(sitting.game.as_mut(), "bet", None).unwrap();
        assert_eq!(better(sitting.game.as_mut(), "fold").as_deref(), Some("call"));
        assert_eq!(better(sitting.game.as_mut(), "call"), None);
    }
}
