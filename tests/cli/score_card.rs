//! Each box of `yatzy` against its exact odds, which follow from counting and stand in any account of the game.

use std::collections::HashMap;

use houserules_check::Program;
use houserules_engine::{Action, Game, Next, interpreter};

/// The best that a turn can expect of `worth`, given the points that one box would score.
fn expected(game: &mut dyn Game, name: &str, worth: fn(i32) -> f64, known: &mut HashMap<u64, f64>) -> f64 {
    let rules = game.rules().clone();
    if game.turns() == 1 {
        return worth(game.counter(rules.score_slot(Default::default()).unwrap()));
    } else if let Some(&value) = known.get(&game.hash()) {
        return value;
    }
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.retain(|action| action.as_move().is_none_or(|made| rules.moves[made.rule.index()].name == name));
    let (mut best, mut sum, mut weights) = (0.0_f64, 0.0, 0.0);
    for action in actions {
        let weight = if matches!(action, Action::Throw(_)) { game.weight(&action) as f64 } else { 1.0 };
        game.apply(action);
        let value = expected(game, name, worth, known);
        game.undo();
        (best, sum, weights) = (best.max(value), sum + weight * value, weights + weight);
    }
    let value = if matches!(game.next(), Next::Throw(..)) { sum / weights } else { best };
    *known.entry(game.hash()).or_insert(value)
}

fn of_box(boxes: u8, rerolls: u8, name: &str, worth: fn(i32) -> f64) -> f64 {
    let settings = [("boxes", boxes), ("rerolls", rerolls), ("roll_off", 0)];
    let settings = settings.map(|(option, value)| (option.to_owned(), value.to_string()));
    let rules = Program::built_in("yatzy").unwrap().resolve(&settings).unwrap();
    expected(interpreter(rules.into()).as_mut(), name, worth, &mut HashMap::new())
}

fn scores_at_all(points: i32) -> f64 {
    f64::from(points > 0)
}

#[test]
fn one_throw_fits_each_box_as_often_as_counting_says() {
    // Of 7776 throws, those that score, and the points of them all. Any die shows 3.5 on average, whatever the pattern.
    let upper = ["ones", "twos", "threes", "fours", "fives", "sixes"].into_iter().zip(1..);
    let upper = upper.flat_map(|(name, face)| [15, 13].map(|boxes| (boxes, name, 7776 - 3125, 6480 * face)));
    // A face is the highest pair in 1526 throws, less 120 + 20 for each higher face that makes two pairs with it.
    let pairs: i32 = (1..=6).map(|face| 2 * face * (1526 - 140 * (6 - face))).sum();
    let lower = [
        (15, "one_pair", 7056, pairs),
        (15, "two_pairs", 2100, 2100 * 14),
        (15, "three_of_a_kind", 1656, 1656 * 21 / 2),
        (15, "four_of_a_kind", 156, 156 * 14),
        (15, "small_straight", 120, 120 * 15),
        (15, "large_straight", 120, 120 * 20),
        (15, "full_house", 300, 300 * 35 / 2),
        (15, "chance", 7776, 7776 * 35 / 2),
        (15, "yatzy", 6, 6 * 50),
        (13, "three_of_a_kind", 1656, 1656 * 35 / 2),
        (13, "four_of_a_kind", 156, 156 * 35 / 2),
        (13, "small_straight", 1200, 1200 * 30),
        (13, "large_straight", 240, 240 * 40),
        (13, "full_house", 300, 300 * 25),
        (13, "chance", 7776, 7776 * 35 / 2),
        (13, "yatzy", 6, 6 * 50),
    ];
    for (boxes, name, throws, points) in upper.chain(lower) {
        let found = [scores_at_all, f64::from].map(|worth| (7776.0 * of_box(boxes, 0, name, worth)).round() as i32);
        assert_eq!(found, [throws, points], "{name} of {boxes}");
    }
}

#[test]
fn three_throws_give_the_known_odds_under_best_play() {
    for (name, odds) in [("yatzy", 2_783_176.0 / 60_466_176.0), ("large_straight", 0.2611), ("small_straight", 0.6154)]
    {
        assert!((of_box(13, 2, name, scores_at_all) - odds).abs() < 0.00006, "{name}");
    }
    assert!((of_box(15, 2, "chance", f64::from) - 70.0 / 3.0).abs() < 1e-9);
}
