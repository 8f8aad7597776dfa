//! What tells one game from another.

mod changes;
mod names;
mod pair;
mod sight;
mod standing;
mod told;

use std::sync::Arc;

use houserules_engine::{Action, Game};
use houserules_rules::Rules;

use crate::hunt::{Hunt, Sweep, Trail};
use crate::{Quote, Route, explain};
pub use changes::{Change, changes};
pub use pair::Aspect;
pub(crate) use pair::Pair;
pub(crate) use standing::standing;
pub use told::Figure;

pub enum Parting {
    Found(Box<Difference>),
    /// The games agree in every position that can arise.
    Never,
    /// The games agree in all the positions that were tried.
    NotFound,
}

/// Where two games part.
pub struct Difference {
    /// The whole line, as the first game writes it.
    pub route: Route,
    /// The same if it is short. Otherwise its last turns from a position, if those make the games differ alike.
    pub short_route: Option<Route>,
    /// Whether no line has fewer steps.
    pub is_shortest: bool,
    pub aspect: Aspect,
    /// At the end of the line.
    pub games: [Box<dyn Game>; 2],
    /// For each game, the moves that only it allows there.
    pub only: [Vec<String>; 2],
    /// For each game, why it refuses the first move that only the other allows.
    pub refusals: [Option<Quote>; 2],
    /// For each game, what a player cannot see, or is shown, only there.
    pub sights: [Option<String>; 2],
}

/// Looks at about `effort` positions for the shortest line after which the games differ.
pub fn parting(rules: [&Arc<Rules>; 2], seed: u64, effort: usize) -> Parting {
    let mut pair = Pair::new(rules);
    let mut hunt = Hunt::new(&mut pair, seed);
    // Positions count as the same whatever led to them, and adjudications look at just that.
    let remembers = rules.iter().any(|rules| rules.sides[0].endings.iter().any(|ending| ending.adjudication));
    let (line, is_shortest) = match hunt.sweep(effort / 4) {
        Sweep::Found(line) => (line, !hunt.has_sampled),
        Sweep::Nowhere if !remembers => return if pair.blind_spots == 0 { Parting::Never } else { Parting::NotFound },
        Sweep::Nowhere | Sweep::Unsure => match hunt.wander(effort * 3 / 4) {
            Some(line) => (hunt.shorten(line, effort / 2), false),
            None => return Parting::NotFound,
        },
    };
    let actions: Vec<_> = line.iter().map(|step| step[0]).collect();
    let route = Route::whole(pair.games[0].as_mut(), &actions);
    pair.restart();
    line.into_iter().for_each(|step| pair.apply(step));
    let Some(aspect) = pair.difference(&mut Vec::new()) else { return Parting::NotFound };
    let short_route = short_route(rules, &actions, aspect);
    let only = pair.only(aspect);
    let refusals = [0, 1].map(|side| refusal(pair.games[side].as_mut(), only[1 - side].first()?));
    let Pair { games, sights, .. } = pair;
    Parting::Found(Box::new(Difference { route, short_route, is_shortest, aspect, games, only, refusals, sights }))
}

fn short_route(rules: [&Arc<Rules>; 2], line: &[Action], aspect: Aspect) -> Option<Route> {
    let (mut pair, mut is_long) = (Pair::new(rules), false);
    let route = Route::short(pair.games[0].fork().as_mut(), line, |route| {
        is_long = true;
        pair.games.iter_mut().all(|game| route.follow(game.as_mut()))
            && pair.difference(&mut Vec::new()) == Some(aspect)
    });
    Some(route).filter(|route| !is_long || route.position.is_some())
}

fn refusal(game: &dyn Game, text: &str) -> Option<Quote> {
    let mut game = game.fork();
    let error = houserules_notation::play_text(game.as_mut(), text, None).err()?;
    let mut rules = explain(game.as_mut(), text, &error).rules;
    rules.pop().filter(|_| rules.is_empty())
}
