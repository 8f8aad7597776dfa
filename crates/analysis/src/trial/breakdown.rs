//! A fault that the survey met, with a short way to it.

use std::mem::discriminant;

use houserules_engine::{Action, Fault, FaultKind, Game};
use houserules_rules::{Code, Diagnostic};

use super::{Subject, Survey};
use crate::faults::IF_NO_MOVE;
use crate::hunt::{Hunt, Sweep, Trail};
use crate::start::peek;
use crate::words::name;
use crate::{Route, describe_breakdown, describe_fault, new_game};

const EFFORT: usize = 30_000;
/// So much is shown of a turn that never ends.
const STEPS_SHOWN: usize = 6;

struct Breaking {
    game: Box<dyn Game>,
    fault: Fault,
}

impl Breaking {
    fn is_broken(&self) -> bool {
        let kind = |fault: Fault| (discriminant(&fault.kind), fault.rule);
        self.game.fault().map(kind) == Some(kind(self.fault))
    }
}

impl Trail for Breaking {
    type Step = Action;

    fn restart(&mut self) {
        self.game.restart();
    }

    fn look(&mut self, steps: &mut Vec<Action>) -> bool {
        self.game.actions(steps);
        steps.sort_unstable();
        self.is_broken()
    }

    fn apply(&mut self, step: Action) {
        self.game.apply(step);
    }

    fn undo(&mut self) {
        self.game.undo();
    }

    fn is_shuffle(&self, step: Action) -> bool {
        step.is_shuffle(self.game.rules())
    }

    fn heavy_work(&self) -> usize {
        self.game.heavy_work()
    }

    fn hash(&self) -> u64 {
        self.game.hash()
    }
}

pub(super) fn find(subject: &Subject, survey: &Survey) -> Option<Diagnostic> {
    let (line, fault) = survey.breakdown.clone()?;
    let (rules, mut trail) = (&subject.rules, Breaking { game: new_game(&subject.rules), fault });
    if let Some(start) = start_of_long_turn(trail.game.as_mut(), &line) {
        let route = Route::short(trail.game.as_mut(), &line[..start + STEPS_SHOWN], |_| true);
        return Some(subject.shown(describe_fault(rules, fault), &route));
    }
    let mut hunt = Hunt::new(&mut trail, 0);
    let line = match fault.kind {
        FaultKind::TooMuchWork => line,
        _ => match hunt.sweep(EFFORT / 2) {
            Sweep::Found(shortest) => shortest,
            Sweep::Nowhere | Sweep::Unsure => hunt.shorten(line, EFFORT),
        },
    };
    let route = Route::short(trail.game.fork().as_mut(), &line, |route| {
        route.follow(trail.game.as_mut());
        trail.look(&mut Vec::new())
    });
    trail.restart();
    line.iter().for_each(|&action| trail.apply(action));
    trail.look(&mut Vec::new());
    let fault = trail.game.fault().unwrap_or(fault);
    let mut finding = describe_breakdown(trail.game.as_ref(), fault);
    if let FaultKind::NoMove(player) = fault.kind
        && trail.game.turn_begun()
    {
        finding.code = Code::EndlessTurn;
        finding.message =
            format!("a turn cannot be finished: it asks {} for a move, and there is none", name(rules, player));
        finding.help = finding.help.replace(IF_NO_MOVE, "say what happens then, as in `move else stop`");
    }
    Some(subject.shown(finding, &route))
}

/// Where the last turn began, if it was broken off for having too many steps.
fn start_of_long_turn(game: &mut dyn Game, line: &[Action]) -> Option<usize> {
    line.len().checked_sub(houserules_rules::limits::TURN_STEPS / 2)?;
    game.restart();
    let last_turn = peek(game, line, |game| game.turns());
    let start = line.iter().position(|&action| {
        let is_there = game.turns() == last_turn;
        game.apply(action);
        is_there
    })?;
    (line.len() - start >= houserules_rules::limits::TURN_STEPS / 2).then_some(start)
}
