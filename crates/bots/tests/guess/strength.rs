//! A few seeded games each. The figures in the docs come from many more.

use crate::{Sitting, rules};

fn points(name: &str, levels: [u8; 2], games: u64) -> f64 {
    let mut sitting = Sitting::new(&rules(name));
    let seats = sitting.game.rules().players.len();
    (0..games).map(|seed| sitting.contest(seed as usize % seats, levels, seed)).sum()
}

#[test]
fn a_bot_beats_random_play() {
    for name in ["fog-chess", "durak", "liars-dice"] {
        let points = points(name, [2, 0], 4);
        assert!(points >= 3.0, "{name}: {points} of 4");
    }
}

#[test]
fn a_higher_level_recalls_more_of_one_look() {
    let points = points("sniper", [2, 1], 10);
    assert!(points >= 7.0, "{points} of 10");
}
