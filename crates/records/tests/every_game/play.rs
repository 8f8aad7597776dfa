//! Seeded random games of every setup.

use houserules_engine::{Action, Game, Rng};
use houserules_notation::write_position;

use crate::setups::SETUPS;

pub type Verdict<T = ()> = Result<T, String>;

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise()) }
}

/// Gives the test each game at its start, and the actions of a random game. Fails with every setup that has a fault.
pub fn in_games(test: impl Fn(&mut dyn Game, &[Action], u64) -> Verdict) {
    let thorough = std::env::var("EVERY_GAME").ok().map(|games| games.parse().expect("EVERY_GAME is a number"));
    let mut faults = Vec::new();
    for setup in SETUPS.iter() {
        let (games, longest) = thorough.map_or((if setup.is_default { 2 } else { 1 }, 200), |games| (games, 2000));
        let verdict = (0..games).try_for_each(|seed| {
            let (mut game, mut rng, mut actions) = (setup.game(seed), Rng::new(seed), Vec::new());
            while actions.len() < longest
                && let Some(action) = game.random_action(&mut rng)
            {
                game.apply(action);
                actions.push(action);
            }
            let played = game.fault().map_or(Ok(()), |fault| Err(fault.to_string()));
            game.restart();
            let verdict = played.and_then(|()| test(game.as_mut(), &actions, seed));
            verdict.map_err(|why| format!("{}, seed {seed}, {}: {why}", setup.name, game.engine()))
        });
        faults.extend(verdict.err());
    }
    assert!(faults.is_empty(), "{} fail, first:\n{}", faults.len(), faults[..faults.len().min(8)].join("\n"));
}

/// Gives the test every `stride`-th position of those games, and the last, with the action that follows.
pub fn at_positions(stride: usize, test: impl Fn(&mut dyn Game, Option<Action>) -> Verdict) {
    in_games(|game, actions, seed| {
        for (action, step) in actions.iter().copied().map(Some).chain([None]).zip(seed as usize..) {
            if step % stride == 0 || action.is_none() {
                let position = game.position();
                test(game, action).map_err(|why| format!("{why}\n  at {}", write_position(game.rules(), &position)))?;
            }
            action.into_iter().for_each(|action| game.apply(action));
        }
        Ok(())
    });
}
