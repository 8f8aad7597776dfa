//! A rule against bringing back a position takes away exactly the moves that would, on both engines.

use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Action, Game, Next, Rng, interpreter};
use houserules_rules::Rules;

/// Small, so that positions do come back. Each remembers or hands over in its own way.
const GAMES: [&str; 4] = [
    "",
    "mark trodden\ncounter steps per turn\nrule note: after move { steps += 1 }\nrule tread: after turn { trodden = to }\n\
     rule never: draw when count(trodden) > 1",
    "counter beat: 0 in 0..1\nturn { move; beat = 1 - beat }\nrule never: draw when beat > count(man)",
    "counter beat: 0 in 0..1\nrule tick: after round { beat = 1 - beat }\nrule again: after move if to on b2 { next = me }\n\
     rule never: draw when beat > count(man)",
];

fn rules(game: &str, rule: &str) -> Arc<Rules> {
    let text = format!(
        "game \"Test\"\nplayers white, black\nboard: grid 3 by 2\npiece man\nsetup men: man on rank 1 on file 1
move step: man goes orthogonal over empty to empty\nrule blocked: lose when stuck\n{game}\n{rule}\n"
    );
    Arc::new(
        Program::read("test.game", &text, &NoFiles).resolve(&[]).unwrap_or_else(|mistakes| panic!("{mistakes:#?}")),
    )
}

fn sorted(game: &mut dyn Game) -> Vec<Action> {
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.sort();
    actions
}

/// Plays until the player to move has only moves that repeat, and gives how many moves were taken away.
fn play(strict: &mut dyn Game, free: &mut dyn Game, seed: u64) -> usize {
    let (mut rng, mut seen, mut taken) = (Rng::new(seed), Vec::new(), 0);
    while matches!(free.next(), Next::Choose(_)) {
        seen.push(free.position());
        let mut fresh = sorted(free);
        fresh.retain(|&action| {
            free.apply(action);
            let is_new = !seen.contains(&free.position());
            free.undo();
            taken += usize::from(!is_new);
            is_new
        });
        if fresh.is_empty() {
            break;
        }
        assert_eq!(sorted(strict), fresh, "seed {seed}, turn {}", seen.len());
        let action = strict.random_action(&mut rng).unwrap();
        assert!(fresh.contains(&action));
        strict.apply(action);
        free.apply(action);
    }
    taken
}

#[test]
fn no_position_comes_back() {
    for game in GAMES {
        for rule in ["forbid move where afterwards repetitions > 1", "forbid turn where repetitions > 1"] {
            let (strict, free) = (rules(game, &format!("rule fresh: {rule}")), rules(game, ""));
            for mut strict in [interpreter(strict.clone()), houserules_fast::compile(&strict).unwrap()] {
                let mut taken = 0;
                for seed in 0..20 {
                    strict.restart();
                    taken += play(strict.as_mut(), interpreter(free.clone()).as_mut(), seed);
                    assert!(rule.contains("turn") || matches!(strict.next(), Next::Over(_)), "{game}, seed {seed}");
                }
                assert!(taken > 0, "{game}");
            }
        }
    }
}
