use std::sync::Arc;

use houserules_check::{Program, built_in_names};
use houserules_engine::{Game, Next, Rng};

use super::*;
use crate::new_game;

/// What a position has that the world has ruled out, if anything.
fn excess(stock: &Stock, world: &World, game: &dyn Game) -> Option<String> {
    let real = World::of_game(stock, game);
    let fits = |real: &Range, known: &Range| known.contains(real.low);
    let piece = stock.pieces.iter().find(|&piece| {
        let index = stock.index(piece);
        let count: usize = stock.places.iter().map(|place| game.count(place, piece)).sum();
        !(real.stands[index] - world.stands[index]).is_empty()
            || !world.counts[index].contains(count as i64)
            || count as i64 > stock.most(Army::one(piece)) && !game.in_opening()
    });
    let counter = real.counters.iter().zip(&world.counters).position(|(real, known)| !fits(real, known));
    let mark = real.marks.iter().zip(&world.marks).position(|(real, known)| known.join(real) != *known);
    let is_rest_covered = (real.vacant - world.vacant).is_empty()
        && fits(&real.dice.sum, &world.dice.sum)
        && fits(&real.dice.count, &world.dice.count);
    // The engine itself writes the counters that no file declares.
    let counter = counter.filter(|&slot| {
        stock.rules.counters.iter().rfind(|counter| counter.first_slot.index() <= slot).unwrap().entry.is_some()
    });
    (piece.is_some() || counter.is_some() || mark.is_some() || !is_rest_covered)
        .then(|| format!("piece {piece:?}, counter {counter:?}, mark {mark:?}"))
}

#[test]
fn the_worlds_cover_every_position_of_random_games() {
    let mut ids: Vec<_> = built_in_names().map(|(_, id)| id).collect();
    ids.dedup();
    let mut given_up = Vec::new();
    for id in ids {
        let rules = Arc::new(Program::built_in(id).unwrap().resolve(&[]).unwrap());
        let Some(prover) = Prover::run(&rules, Vec::new()) else {
            given_up.push(id);
            continue;
        };
        let (mut game, mut rng, world) = (new_game(&rules), Rng::new(0), prover.anywhere.as_ref().unwrap());
        for _ in 0..600 {
            if matches!(game.next(), Next::Choose(_)) || matches!(game.next(), Next::Throw(..)) && !game.turn_begun() {
                assert_eq!(
                    excess(&prover.stock, world, game.as_ref()),
                    None,
                    "{id}: {}",
                    houserules_notation::write_position(&rules, &game.position())
                );
            }
            match game.random_action(&mut rng) {
                Some(action) => game.apply(action),
                None => game.restart(),
            }
        }
    }
    assert_eq!(given_up, [""; 0]);
}
