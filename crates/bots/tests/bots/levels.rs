use std::cell::Cell;

use houserules_bots::{Critic, Limits, Outlook, Sight, Thinker, bot, trial_bot};
use houserules_engine::{Action, Game, Next, Rng, interpreter};

use crate::{after, at, bot_turn, play_out, player, start, wins};

#[test]
fn each_of_the_lower_levels_beats_the_one_below() {
    for game in ["los-alamos-chess", "russian-draughts"] {
        assert!(wins(start(game, &[]).as_mut(), 2, 1, 6) >= 5, "{game}");
    }
    assert!(wins(start("backgammon", &[]).as_mut(), 2, 1, 12) > 6);
}

#[test]
fn level_1_overlooks_what_level_2_sees() {
    let count = |position: &str, level, played: &str| {
        let game = at("chess", position);
        (0..40).filter(|&seed| bot_turn(game.fork().as_mut(), level, seed) == played).count()
    };
    // A rook hangs at the far end of a diagonal, and the queen can take a pawn that is guarded.
    let (far, bait) = ("6k1/r4ppp/8/8/8/7P/6P1/6BK w - - 0 1", "6k1/5ppp/2p5/3p4/3Q4/8/5PPP/6K1 w - - 0 1");
    assert!((2..30).contains(&count(far, 1, "g1-a7")) && count(far, 2, "g1-a7") == 40);
    assert!(count(bait, 1, "d4-d5") >= 2 && count(bait, 2, "d4-d5") == 0);
}

#[test]
fn level_2_mates_with_a_queen_and_level_3_with_a_rook() {
    let queens = ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "7K/8/8/8/3k4/8/8/7Q b - - 0 1", "8/8/2k5/8/8/8/8/3QK3 w - - 0 1"];
    let rooks = ["8/8/8/4k3/8/8/8/KR6 w - - 0 1", "7K/8/8/8/3k4/8/8/7R b - - 0 1"];
    for (level, positions) in [(2, &queens[..]), (3, &rooks)] {
        for (seed, position) in (0..).zip(positions) {
            let mut game = at("chess", position);
            let mut players = [player(game.as_ref(), level), trial_bot(game.rules(), 8_000_000, false, None)];
            assert_eq!(play_out(game.as_mut(), &mut players, seed), Some(0), "{position}");
        }
    }
}

#[test]
fn a_level_plays_the_same_on_either_engine() {
    for name in ["crazyhouse-official", "russian-draughts", "connect-four"] {
        let compiled = start(name, &[]);
        assert_eq!(compiled.engine(), "compiled");
        let [one, other] = [interpreter(compiled.rules().clone()), compiled].map(|mut game| {
            (0..12).map(|seed| bot_turn(game.as_mut(), if seed < 10 { 2 } else { 3 }, seed)).collect::<Vec<_>>()
        });
        assert_eq!(one, other, "{name}");
    }
}

#[test]
fn two_threads_repeat_a_choice() {
    let games = [start("hex", &[("size", "7")]), after(start("backgammon", &[("roll_off", "no")]), "roll 4 3")];
    for mut game in games {
        let mut choice = || trial_bot(game.rules(), 30_000_000, true, None).choose(game.as_mut(), &mut Rng::new(1));
        assert!(choice() == choice() && choice().is_some());
    }
}

#[test]
fn the_search_finds_a_mate_in_four_and_stops_when_told() {
    // Philidor's smothered mate.
    let mut game = at("chess", "r6k/6pp/8/6N1/2Q5/8/6PP/6K1 w - - 0 1");
    let mut thinker = Thinker::new(game.rules(), 1 << 20).unwrap();
    let (limits, mut score) = (Limits { depth: Some(12), nodes: None, only: &[], is_over: &|| false }, None);
    thinker.think(game.as_mut(), &limits, &mut |_, found| score = Some(found.score));
    assert_eq!(score, Some(houserules_bots::Score::Wins(7)));
    let asked = Cell::new(0);
    let limits = Limits { depth: None, is_over: &|| asked.replace(asked.get() + 1) > 200, ..limits };
    assert_eq!(thinker.think(start("chess", &[]).as_mut(), &limits, &mut |_, _| {}).len(), 1);
}

#[test]
fn a_turn_of_many_decisions_takes_little_more_than_twice_the_work_of_one() {
    // The clock is asked every few dozen nodes, which counts them without timing anything.
    let (mut game, asked) = (start("everyone-moves", &[]), Cell::new(0));
    let (mut player, mut counts) = (bot(game.rules(), 3), Vec::new());
    while game.turns() == 0 {
        let is_time_up = || asked.replace(asked.get() + 1) == u64::MAX;
        let action = player.decide(&mut Sight::of(game.as_mut(), &[]).unwrap(), &mut Rng::new(1), &is_time_up).unwrap();
        game.apply(action);
        counts.push(asked.get());
    }
    assert!(counts.len() > 5 && 2 * asked.get() < 5 * counts[0], "{counts:?}");
}

#[test]
fn the_engines_let_the_search_give_up_a_turn() {
    let compiled = after(start("chess", &[]), "e4; e5");
    for mut game in [after(interpreter(compiled.rules().clone()), "e4; e5"), compiled] {
        let before = game.position();
        game.apply(Action::Pass);
        assert!(matches!(game.next(), Next::Choose(player) if player != before.mover));
        assert_eq!(game.position().pieces, before.pieces);
        assert!(game.undo() && game.position() == before);
    }
}

/// A race in which White is to throw, with ten checkers each on so high a point.
fn race(white: u8, black: u8, more: &str) -> Box<dyn Game> {
    let side = |name: &str, point: u8, at: fn(u8) -> u8| {
        format!("{name} checker: {}*3 {}*3 {}*3 {}*3 {}*3", at(3), at(4), at(5), at(6), at(point))
    };
    let sides = [side("white", white, |point| point), side("black", black, |point| 25 - point)];
    at("backgammon-match", &format!("turn=white; {}{more}", sides.join("; ")))
}

#[test]
fn doubles_takes_and_drops_by_the_race_and_the_score() {
    let doubles = |mut game: Box<dyn Game>| bot_turn(game.as_mut(), 4, 0) == "double";
    let answer = |game| bot_turn(after(game, "double").as_mut(), 4, 0);
    // By the usual count, a lead of 8% of one's pips is a double, and one of more than 12% a drop.
    assert!(!doubles(race(9, 9, "")) && !doubles(race(11, 8, "")) && doubles(race(8, 12, "")));
    assert_eq!([answer(race(9, 10, "")), answer(race(7, 12, ""))], ["take", "drop"]);
    // The match is to 5. Who needs one point gains nothing by doubling, and who would lose it by dropping takes.
    let leading = "; white match_score=4; crawford_over=yes";
    assert!(!doubles(race(8, 12, leading)) && answer(race(7, 12, leading)) == "take");
    assert!(doubles(race(9, 9, "; black match_score=4; crawford_over=yes")));
}

#[test]
fn an_outlook_tells_a_good_move_from_a_bad_one() {
    let outlook = |mut game: Box<dyn Game>, text: &str| {
        let made = houserules_notation::play_text(game.fork().as_mut(), text, None).unwrap()[0];
        Critic::new(game.rules()).unwrap().outlook(game.as_mut(), made, 10_000_000).unwrap()
    };
    let chess = |moves| after(start("chess", &[]), moves);
    assert_eq!(outlook(chess("f3; e5; g4"), "Qh4"), Outlook::Wins);
    assert_eq!(outlook(chess("f3; e5"), "g4"), Outlook::Loses);
    assert!(matches!(outlook(chess("e4; e5"), "Nf3"), Outlook::Chance(0.35..0.7)));
    assert!(matches!(outlook(chess("e4; e5; Qh5; Nc6"), "Qxe5"), Outlook::Chance(..0.1)));
    let pig = after(start("pig", &[("roll_off", "no")]), &["roll 6"; 7].join(";"));
    assert!(matches!(outlook(pig, "stop"), Outlook::Chance(0.75..1.0)));
}
