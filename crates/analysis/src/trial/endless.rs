//! A game that cannot end, or that can reach a position from which it cannot.

use std::collections::HashSet;

use houserules_engine::{Action, Game, Next, Rng};
use houserules_rules::{Code, Diagnostic, ExampleStep, Node, Num, Rules};

use super::survey::MOST_TURNS;
use super::{Subject, Survey};
use crate::faults::title_line;
use crate::playout::play_out;
use crate::words::counted;
use crate::{Route, Strategy, new_game};

/// A trap with more positions than this goes unnoticed.
const LARGEST_TRAP: usize = 3000;
/// One game is played this much further than the others, in case they were only long.
const LONG_GAME: u32 = 30_000;
/// Where players have to aim at the goal, bots get so many turns to reach it.
const TURNS_OF_BOTS: u32 = 300;

pub(super) fn find(subject: &Subject, survey: &Survey) -> Option<Diagnostic> {
    let rules = &subject.rules;
    if rules.contains(|node| matches!(node, Node::Num(Num::Clock))) {
        return None;
    }
    let mut game = new_game(rules);
    let game = game.as_mut();
    let warning = |message: &str, label: &str, help: &str| {
        Diagnostic::new(Code::NeverEnds, title_line(rules), message, help).labelled(label)
    };
    let trap = survey.unfinished.iter().take(5).filter_map(|line| way_into_trap(game, line)).min_by_key(Vec::len);
    if let Some(line) = trap {
        let mut other = game.fork();
        let route = Route::short(game, &line, |route| route.follow(other.as_mut()) && is_trapped(other.as_mut()));
        let message = if line.is_empty() {
            "the game never ends"
        } else {
            "the game can reach a position from which it never ends"
        };
        let help = "add an ending for that, such as `rule repetition: adjudicate draw when repetitions >= 3`";
        return Some(subject.shown(warning(message, "no ending can be reached", help), &route));
    }
    let line = survey.unfinished.first().filter(|_| survey.first_ended.is_none() && !has_ending_example(rules))?;
    let bots = vec![Strategy::Bot(2); rules.players.len()];
    if ends(game, &[], LONG_GAME) || ends(game, &bots, TURNS_OF_BOTS) {
        return None;
    }
    let label = format!("none of {} ended within {MOST_TURNS} turns", counted(survey.games, "random game"));
    let help = "see whether the endings can hold; if only good play gets there, add an `example` that ends in `win`";
    let shown = first_circle(game, line).unwrap_or(&line[..line.len().min(4)]);
    Some(subject.shown(warning("the game never seems to end", &label, help), &Route::short(game, shown, |_| true)))
}

fn has_ending_example(rules: &Rules) -> bool {
    rules.examples.iter().flat_map(|example| &example.steps).any(|(step, _)| matches!(step, ExampleStep::Result(_)))
}

fn ends(game: &mut dyn Game, strategies: &[Strategy], turns: u32) -> bool {
    game.restart();
    play_out(game, &[], strategies, turns, &mut Rng::new(0), || false, |_| {});
    matches!(game.next(), Next::Over(_))
}

/// The shortest start of an unfinished game after which it could not have ended.
fn way_into_trap(game: &mut dyn Game, line: &[Action]) -> Option<Vec<Action>> {
    let mut is_trapped_after = |length: usize| {
        game.restart();
        line[..length].iter().for_each(|&action| game.apply(action));
        is_trapped(game)
    };
    // The second half shows that no adjudication is on its way, which the positions themselves do not.
    let lengths: Vec<usize> = (0..line.len() / 2).collect();
    is_trapped_after(lengths.len())
        .then(|| line[..lengths.partition_point(|&length| !is_trapped_after(length))].to_vec())
}

/// Whether few positions can still arise, and the game is over in none. It is left in any of them.
fn is_trapped(game: &mut dyn Game) -> bool {
    let (mut seen, mut untried) = (HashSet::new(), Vec::new());
    loop {
        let mut actions = Vec::new();
        if matches!(game.next(), Next::Over(_)) || seen.len() > LARGEST_TRAP {
            return false;
        } else if seen.insert(game.hash()) {
            game.actions(&mut actions);
        }
        untried.push(actions);
        while untried.pop_if(|actions| actions.is_empty()).is_some() && !untried.is_empty() {
            game.undo();
        }
        match untried.last_mut().and_then(Vec::pop) {
            Some(action) => game.apply(action),
            None => return true,
        }
    }
}

/// The start of a line, up to where a position comes back.
fn first_circle<'a>(game: &mut dyn Game, line: &'a [Action]) -> Option<&'a [Action]> {
    game.restart();
    let mut seen = HashSet::from([game.hash()]);
    let last = line.iter().position(|&action| {
        game.apply(action);
        !game.turn_begun() && !seen.insert(game.hash())
    })?;
    Some(&line[..=last])
}
