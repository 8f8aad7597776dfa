//! A setup that puts several sides on a place where the rules never let them meet.

use std::collections::BTreeSet;
use std::sync::Arc;

use houserules_engine::{Action, Game, Next, Piece, Position, Rng};
use houserules_rules::words::listed;
use houserules_rules::{Code, Diagnostic, EntryKind, PlaceId, Places, Rules};

use crate::house::OWN_FILE;
use crate::new_game;

/// The decisions and throws that are played to find moves to try.
const PLAYED: usize = 1500;

fn is_mixed(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| piece.owner != pieces[0].owner)
}

pub(super) fn find(rules: &Arc<Rules>) -> Option<Diagnostic> {
    let owners =
        |place| rules.setup.iter().filter(|piece| piece.0 == place).map(|piece| piece.1).collect::<BTreeSet<_>>();
    let shared = rules.board.on_board.iter().filter(|_| rules.board.holding == houserules_rules::Holding::Shared);
    let crowded: Places = shared.filter(|&place| owners(place).len() > 1).collect();
    let setup = rules.entries.iter().find(|entry| entry.kind == EntryKind::Setup && entry.span.file == OWN_FILE)?;
    if crowded.is_empty() || !keeps_sides_apart(rules, crowded) {
        return None;
    }
    let names: Vec<_> = crowded.iter().take(8).map(|place| rules.board.name(place)).collect();
    let message =
        format!("`{}` puts several sides on {}, where no move could bring them together", setup.name, listed(&names));
    let help = format!(
        "a place has the same name for every player: name the player for each, as in `{} {} on {}`",
        rules.players[0].name,
        rules.kinds[rules.setup[0].2.index()].name,
        names[0]
    );
    Some(Diagnostic::new(Code::Crowded, setup.span, message, help).labelled("this is set out for every player"))
}

/// Whether moves do land on these places, and are refused or clear the place whenever another side is put there first.
fn keeps_sides_apart(rules: &Arc<Rules>, places: Places) -> bool {
    let (mut game, mut rng, mut actions, mut trials) = (new_game(rules), Rng::new(0), Vec::new(), 0);
    let mut trial = game.fork();
    for _ in 0..PLAYED {
        if game.heavy_work() > 10 * PLAYED {
            return false;
        }
        game.actions(&mut actions);
        let landing =
            actions.iter().filter_map(Action::as_move).find(|made| made.from().is_some() && places.contains(made.to));
        if let (Next::Choose(player), Some(made)) = (game.next(), landing) {
            let other = rules.setup.iter().find(|&&(place, owner, _)| place == made.to && owner != player);
            for (&(_, owner, kind), count) in other.into_iter().flat_map(|other| [(other, 1), (other, 2)]) {
                let mut position = game.position();
                position.pieces[made.to.index()] = vec![Piece { owner, kind }; count];
                if stay_together(trial.as_mut(), &position, Action::Move(made), made.to, &mut rng) {
                    return false;
                }
                trials += 1;
            }
        }
        match game.random_action(&mut rng).filter(|_| game.turns() < 20) {
            Some(action) => game.apply(action),
            None => game.restart(),
        }
    }
    trials > 0
}

fn stay_together(game: &mut dyn Game, position: &Position, action: Action, place: PlaceId, rng: &mut Rng) -> bool {
    let mut actions = Vec::new();
    if game.load(position).is_err() {
        return true;
    }
    game.actions(&mut actions);
    let mut next = Some(action).filter(|action| actions.contains(action));
    while let Some(action) = next {
        game.apply(action);
        next = game.turn_begun().then(|| game.random_action(rng)).flatten();
    }
    is_mixed(&game.position().pieces[place.index()])
}
