//! Compares the compiled engine with the interpreter.

use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Action, Game, Move, Rng, interpreter};
use houserules_rules::{Form, Rules};

pub fn resolve(program: &Program, settings: &[(String, String)]) -> Arc<Rules> {
    Arc::new(
        program.resolve(settings).unwrap_or_else(|mistakes| panic!("{mistakes:#?}\n{}", program.sources()[0].text)),
    )
}

/// The rules of a file with this text.
pub fn rules_of(text: &str) -> Arc<Rules> {
    resolve(&Program::read("test.game", text, &NoFiles), &[])
}

fn sorted_actions(game: &mut dyn Game) -> Vec<Action> {
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.sort();
    actions
}

/// Counts sequences of turns by trying every action. `None` if that takes more than so many. Of two pieces
/// taken in a row by one rule, only the rising order counts.
fn count_slowly(game: &mut dyn Game, depth: u32, latest: Option<Move>, budget: &mut usize) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    let (mut actions, turns) = (sorted_actions(game), game.turns());
    if let Some(latest) = latest.filter(|it| matches!(game.rules().sides[0].moves[it.rule.index()].form, Form::Take(_)))
    {
        actions.retain(|action| action.as_move().is_none_or(|next| next.rule != latest.rule || next.to >= latest.to));
    }
    *budget = budget.checked_sub(actions.len()).filter(|_| game.fault().is_none())?;
    let mut count = |action: Action| {
        game.apply(action);
        let rest = depth - u32::from(game.turns() != turns);
        let count = count_slowly(game, rest, action.as_move().filter(|_| rest == depth), budget);
        game.undo();
        count
    };
    actions.into_iter().map(&mut count).sum()
}

fn has_fault(game: &mut dyn Game, depth: u32) -> bool {
    let turns = game.turns();
    let actions = if depth > 0 { sorted_actions(game) } else { Vec::new() };
    game.fault().is_some()
        || actions.into_iter().any(|action| {
            game.apply(action);
            let rest = depth - u32::from(game.turns() != turns);
            let found = has_fault(game, rest);
            game.undo();
            found
        })
}

/// Plays seeded games on both engines, for so many decisions in all, and requires that they never differ.
pub fn assert_same_play(rules: &Arc<Rules>, decisions: usize) {
    let name = &rules.title;
    let mut fast = houserules_fast::compile(rules).unwrap_or_else(|why| panic!("{name} is not compiled: {why:?}"));
    let (mut slow, mut rng, mut line) = (interpreter(rules.clone()), Rng::new(decisions as u64), Vec::new());
    assert_eq!((fast.engine(), slow.engine()), ("compiled", "interpreter"));
    for decision in 0..decisions {
        let (expected, found) = (sorted_actions(&mut *slow), sorted_actions(&mut *fast));
        let only = |these: &[Action], those: &[Action]| {
            these.iter().filter(|it| !those.contains(it)).copied().collect::<Vec<_>>()
        };
        assert!(
            found == expected,
            "{name} after {line:?}\nlacks {:?}\nadds {:?}",
            only(&expected, &found),
            only(&found, &expected)
        );
        assert_eq!((fast.next(), fast.position()), (slow.next(), slow.position()), "{name} after {line:?}");
        if decision % 50 == 49 {
            assert_same_counts(&mut *slow.fork(), &mut *fast.fork(), &line);
        }
        let drawn = slow.random_action(&mut rng.clone());
        assert_eq!(fast.random_action(&mut rng), drawn, "one seed draws two actions in {name} after {line:?}");
        match drawn.filter(|_| line.len() < 300) {
            Some(action) => {
                assert!(expected.contains(&action), "{name} draws {action:?} after {line:?}");
                assert_eq!(fast.apply_showing(action), slow.apply_showing(action), "{name} after {line:?}");
                line.push(action);
            }
            None => {
                assert!(expected.is_empty() || line.len() == 300, "{name} draws nothing after {line:?}");
                [&mut fast, &mut slow].into_iter().for_each(|game| game.restart());
                line.clear();
            }
        }
    }
    assert_same_playout(&mut *slow, &mut [fast], 1, 30);
}

/// A playout takes shortcuts of its own, so it is set against drawing and applying one action at a time.
pub fn assert_same_playout(stepped: &mut dyn Game, games: &mut [Box<dyn Game>], seed: u64, turns: u32) {
    let (mut rng, mut expected) = (Rng::new(seed), Vec::new());
    stepped.restart();
    while stepped.turns() < turns
        && let Some(action) = stepped.random_action(&mut rng)
    {
        stepped.apply(action);
        expected.push(action);
    }
    for game in games {
        game.restart();
        let (start, mut same_rng, mut played) = (game.position(), Rng::new(seed), Vec::new());
        game.play_out(turns, &mut same_rng, &mut |action| played.push(action));
        let name = format!("{} on the engine {}, seed {seed}", game.rules().title, game.engine());
        assert_eq!(played, expected, "{name}");
        assert_eq!((game.next(), game.position()), (stepped.next(), stepped.position()), "{name}");
        assert!(game.fault().is_some() || same_rng.next_u64() == rng.clone().next_u64(), "{name}");
        assert!(game.undo() && game.position() == start && !game.undo(), "{name}");
    }
}

/// Counting judges most moves and replies without a look, so it is checked at many positions of one game.
fn assert_counts_along(rules: &Arc<Rules>, rng: &mut Rng) {
    let (mut game, mut line) = (houserules_fast::compile(rules).unwrap(), Vec::new());
    while line.len() < 30
        && let Some(action) = game.random_action(rng)
    {
        game.apply(action);
        line.push(action);
        if line.len() % 5 == 0 {
            assert_same_counts(&mut *game.fork(), &mut *game.fork(), &line);
        }
    }
}

pub fn assert_same_counts(slow: &mut dyn Game, fast: &mut dyn Game, line: &[Action]) {
    slow.set_adjudication(false);
    fast.set_adjudication(false);
    let (before, mut budget) = (fast.position(), 3000);
    for depth in 1..=4 {
        let Some(expected) = count_slowly(slow, depth, None, &mut budget) else { break };
        let found = [fast.count_turns(depth), slow.count_turns(depth)];
        // Only a fault, which trying every action overlooks in the last turn, may keep a count from being made.
        let is_right =
            |found: &Option<u64>| found.map_or_else(|| has_fault(&mut *slow.fork(), depth), |it| it == expected);
        assert!(
            found.iter().all(is_right),
            "{}, depth {depth} after {line:?}: {found:?}, not {expected}",
            slow.rules().title
        );
        assert_eq!(fast.position(), before);
    }
}

/// The same from the real setup and from so many scrambled ones. Setting `HOUSERULES_THOROUGH` plays thirty times as many games.
pub fn assert_agreement(rules: &Arc<Rules>, scrambles: usize, scrambled: fn(&Rules, &mut Rng) -> Arc<Rules>) {
    let (mut rng, effort) = (Rng::new(1), if std::env::var_os("HOUSERULES_THOROUGH").is_some() { 30 } else { 1 });
    assert_same_play(rules, 150 * effort);
    for _ in 0..scrambles * effort {
        let rules = scrambled(rules, &mut rng);
        assert_same_counts(&mut *interpreter(rules.clone()), &mut *houserules_fast::compile(&rules).unwrap(), &[]);
        assert_same_play(&rules, 45);
        assert_counts_along(&rules, &mut rng.clone());
    }
}
