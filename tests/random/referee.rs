//! What must hold of any text that is given as a rule file. The fuzzer uses this too.

use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Game, Next, Rng, interpreter};
use houserules_notation::{list_moves, write_position};
use houserules_rules::{FileId, Rules, Severity};
use houserules_syntax::{format, parse};

/// How far a text got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Refused,
    Interpreted,
    Compiled,
}

/// Panics if anything is wrong with how the text is refused, formatted or played for so many steps.
pub fn judge(text: &str, seed: u64, steps: usize) -> Verdict {
    reads_and_formats_safely(text);
    let program = Program::read("test.game", text, &NoFiles);
    let mistakes = program.check();
    for label in mistakes.iter().flat_map(|mistake| mistake.related.iter().chain([&mistake.at])) {
        let source = &program.sources()[usize::from(label.span.file.0)];
        assert!(source.text.get(label.span.range()).is_some(), "{label:?} is not a piece of its file");
    }
    if program.is_part() || mistakes.iter().any(|mistake| mistake.severity() == Severity::Error) {
        return Verdict::Refused;
    }
    play(&Arc::new(program.resolve(&[]).expect("what passes the check resolves")), seed, steps)
}

pub fn reads_and_formats_safely(text: &str) {
    let mistakes = parse(FileId(0), text).1;
    assert!(mistakes.iter().all(|mistake| text.get(mistake.at.span.range()).is_some()), "{mistakes:?}");
    if mistakes.is_empty() {
        let once = format(FileId(0), text).expect("a file that parses can be formatted");
        assert_eq!(format(FileId(0), &once).as_ref(), Ok(&once), "formatting twice differs from once");
    }
}

fn play(rules: &Arc<Rules>, seed: u64, steps: usize) -> Verdict {
    let mut games: Vec<Box<dyn Game>> = vec![interpreter(rules.clone())];
    games.extend(houserules_fast::compile(rules));
    let (mut rng, mut line) = (Rng::new(seed), Vec::new());
    for step in 0..steps {
        let state = |game: &mut Box<dyn Game>| {
            let mut actions = Vec::new();
            game.actions(&mut actions);
            actions.sort();
            let position = (game.next() != Next::Broken).then(|| write_position(rules, &game.position()));
            (position, game.next(), actions)
        };
        let states: Vec<_> = games.iter_mut().map(state).collect();
        assert_eq!(states[0], states[states.len() - 1], "the engines differ after {line:?}");
        let (_, next, actions) = &states[0];
        assert_eq!(actions.is_empty(), matches!(next, Next::Over(_) | Next::Broken), "{next:?} after {line:?}");
        if actions.is_empty() {
            games.iter_mut().for_each(|game| game.restart());
            if std::mem::take(&mut line).is_empty() {
                break;
            }
            continue;
        }
        if step == 1 {
            list_moves(&mut *games[0]);
        }
        let action = actions[rng.below(actions.len())];
        for game in games.iter_mut().filter(|game| game.next() != Next::Broken) {
            let before = (game.hash(), game.position());
            game.apply(action);
            assert!(
                game.undo() && (game.hash(), game.position()) == before,
                "{} cannot undo {action:?} after {line:?}",
                game.engine()
            );
            game.apply(action);
        }
        line.push(action);
    }
    if games.len() > 1 { Verdict::Compiled } else { Verdict::Interpreted }
}
