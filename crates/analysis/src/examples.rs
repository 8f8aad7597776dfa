//! Playing the examples that a file holds.

use std::sync::Arc;

use houserules_check::Program;
use houserules_engine::{Game, Next, Rng};
use houserules_notation::{MoveError, list_moves, play_text, read_position, write_position};
use houserules_rules::{Code, Diagnostic, Example, ExampleStep, Rules};

use crate::start::{peek, split_line};
use crate::turns::Turns;
use crate::words::{counted, describe_state, listed, name, winners};
use crate::{describe_breakdown, explain, load_position, new_game, play_line, set_out};

/// One mistake for each example of the file that does not hold. `rules` has the options at their defaults.
pub fn run_examples(program: &Program, rules: &Arc<Rules>) -> Vec<Diagnostic> {
    rules.examples.iter().filter_map(|example| run_example(program, rules, example).err()).collect()
}

pub(crate) fn run_example(program: &Program, rules: &Arc<Rules>, example: &Example) -> Result<(), Diagnostic> {
    let failed = |span, why: String, help: String| {
        let message = format!("the example \"{}\" does not hold", example.title);
        Diagnostic::new(Code::FailedExample, span, message, help).labelled(why)
    };
    let rules = if example.settings.is_empty() {
        rules.clone()
    } else {
        Arc::new(program.resolve(&example.settings).map_err(|mistakes| {
            let (message, help) =
                mistakes.into_iter().next().map(|first| (first.message, first.help)).unwrap_or_default();
            failed(example.span, message, help)
        })?)
    };
    let (mut game, mut rng) = (new_game(&rules), Rng::new(0));
    for (index, (step, span)) in example.steps.iter().enumerate() {
        if !matches!(step, ExampleStep::After(_)) {
            set_out(game.as_mut(), &mut rng);
        }
        let result = match step {
            ExampleStep::Position(text) if index == 0 => load_position(game.as_mut(), text).map(drop),
            _ => follow(game.as_mut(), step, &mut rng),
        };
        if let Some(fault) = game.fault() {
            return Err(describe_breakdown(game.as_ref(), fault).also(*span, "this line of an example brings it out"));
        }
        result.map_err(|why| {
            let position = write_position(&rules, &game.position());
            let (why, quotes) = why.split_once('\n').unwrap_or((&why, ""));
            let advice = match step {
                ExampleStep::Position(_) if index == 0 => "mend the position".to_owned(),
                _ => format!("mend the rules or the example; the position is \"{position}\""),
            };
            let help: Vec<_> = quotes.lines().map(str::trim).chain([advice.as_str()]).collect();
            failed(*span, why.to_owned(), help.join("\n"))
        })?;
    }
    Ok(())
}

/// The error says what is so instead.
fn follow(game: &mut dyn Game, step: &ExampleStep, rng: &mut Rng) -> Result<(), String> {
    let rules = game.rules().clone();
    let state = |holds: bool, game: &dyn Game| if holds { Ok(()) } else { Err(describe_state(game)) };
    match step {
        ExampleStep::After(line) => play_line(game, line, rng).map(drop).map_err(|error| error.to_string()),
        ExampleStep::Position(text) => {
            let expected = read_position(&rules, text).map_err(|error| error.to_string())?;
            let found = game.position();
            let differs = |&place: &usize| expected.pieces[place] != found.pieces[place];
            let places: Vec<_> =
                (0..found.pieces.len()).filter(differs).map(|place| &rules.board.places[place].name).collect();
            if !places.is_empty() {
                return Err(format!("the pieces stand otherwise on {}", listed(&places)));
            }
            state(expected.mover == found.mover || matches!(game.next(), Next::Over(_)), game)
        }
        ExampleStep::Allow(line) => split_line(line).try_for_each(|text| reached_by(game, text).map(drop)),
        ExampleStep::Forbid(line) => split_line(line).try_for_each(|text| match play_text(game, text, None) {
            Ok(_) => Err(format!("`{text}` is legal")),
            Err(
                MoveError::Illegal(_)
                | MoveError::GameOver { .. }
                | MoveError::DiceCount { .. }
                | MoveError::NoSuchFace { .. },
            ) => Ok(()),
            // A slip of the pen must not pass for a forbidden move.
            Err(other) => Err(other.to_string()),
        }),
        ExampleStep::Moves(line) => {
            let expected = split_line(line).map(|text| reached_by(game, text)).collect::<Result<Vec<_>, _>>()?;
            let mut others = list_moves(game);
            others.retain(|(_, actions)| !expected.contains(&peek(game, actions, |game| game.hash())));
            let others: Vec<_> = others.iter().take(10).map(|(text, _)| format!("`{text}`")).collect();
            if others.is_empty() { Ok(()) } else { Err(format!("the player also has {}", listed(&others))) }
        }
        ExampleStep::MoveCount(expected) => match count_moves(game) {
            found if i32::try_from(found) == Ok(*expected) => Ok(()),
            found => Err(format!("the player has {}", counted(found, "move"))),
        },
        ExampleStep::Turn(expected) => {
            let is_so = matches!(game.next(), Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player)
                if name(&rules, player) == expected);
            state(is_so, game)
        }
        ExampleStep::Result(expected) => {
            let is_so = matches!(game.next(), Next::Over(outcome) if {
                let found = winners(&rules, outcome);
                found.len() == expected.len() && found.iter().all(|winner| expected.iter().any(|name| name == winner))
            });
            state(is_so, game)
        }
        ExampleStep::Scores(expected) => match crate::scores(game).unwrap_or_default() {
            found if found == *expected => Ok(()),
            found if found.is_empty() => Err("the game keeps no `score`".into()),
            found => Err(format!("the scores are {}", found.iter().map(i32::to_string).collect::<Vec<_>>().join(", "))),
        },
    }
}

/// The hash of the position after a move.
fn reached_by(game: &mut dyn Game, text: &str) -> Result<u64, String> {
    let actions = play_text(game, text, None).map_err(|error| explain(game, text, &error).to_string())?;
    let hash = game.hash();
    actions.iter().for_each(|_| _ = game.undo());
    Ok(hash)
}

/// As many as are listed, unless those are only first steps of turns that can be counted.
fn count_moves(game: &mut dyn Game) -> usize {
    let (listed, turn) = (list_moves(game), game.turns());
    let are_whole = listed.iter().all(|(_, actions)| peek(game, actions, |game| game.turns() != turn));
    if are_whole || game.rules().has_chance() {
        return listed.len();
    }
    let (mut turns, mut count) = (Turns::new(game.rules(), false), 0);
    turns.budget = 100_000;
    let counting = turns.each(game, &mut |_, _| {
        count += 1;
        Ok(())
    });
    counting.map_or(listed.len(), |()| count)
}
