//! A turn of draughts as PDN writes it: a capture by its two ends, unless that leaves a doubt.

use houserules_engine::{Action, Game, Move};
use houserules_rules::{Board, PlaceId};

use super::search::Reach;
use super::{read, turn};

/// The squares to write for a turn, and whether it captures. `None` unless one piece makes the whole turn, and its
/// squares say all. The game is left as it was.
pub fn pdn_squares(game: &mut dyn Game, actions: &[Action]) -> Option<(Vec<PlaceId>, bool)> {
    let steps = actions.strip_suffix(&[Action::Stop]).unwrap_or(actions);
    let steps: Vec<Move> = steps.iter().map(Action::as_move).collect::<Option<_>>()?;
    let (first, last) = (steps.first()?.from()?, steps.last()?.to()?);
    if steps.windows(2).any(|pair| pair[0].to != pair[1].from) {
        return None;
    }
    let rules = game.rules().clone();
    let captures = steps.iter().any(|step| step.victim().is_some());
    let through = |landing: &dyn Fn(&Move, &Move) -> PlaceId| {
        let between = steps.windows(2).map(|pair| landing(&pair[0], &pair[1]));
        std::iter::once(first).chain(between).chain([last]).collect::<Vec<_>>()
    };
    let standard = through(&|step, next| straight_behind(&rules.board, step, next).unwrap_or(step.to));
    let outcome = turn::outcome(game, actions);
    let reads_back = |squares: &Vec<PlaceId>| {
        let names: Vec<&str> = squares.iter().map(|&place| rules.board.name(place)).collect();
        let reading = read::read(game, &names.join(if captures { "x" } else { "-" }), Reach::WholeTurn);
        reading.is_ok_and(|reading| reading.outcome == outcome)
    };
    Some(([vec![first, last], standard, through(&|step, _| step.to)].into_iter().find(reads_back)?, captures))
}

/// The square just behind the piece taken, which stands for the landing of a king that goes straight on.
fn straight_behind(board: &Board, step: &Move, next: &Move) -> Option<PlaceId> {
    let goes_on = step.way != Move::NO_WAY && step.way == next.way;
    board.next(step.victim().filter(|_| goes_on)?, step.way)
}
