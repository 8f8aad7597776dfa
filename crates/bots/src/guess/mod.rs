//! Playing a game with secrets from what one seat has seen.
//!
//! A *world* is one way that the game may have gone, hidden actions and all. It *fits* if playing it gives the seat's
//! very history. `belief` keeps worlds fitting, by the revisions of `cards`, `kinds` and `wants`, or else by `conform`,
//! and `search` finds the action that does best over many of them.

mod belief;
mod cards;
mod conform;
mod effort;
mod forget;
mod history;
mod kinds;
mod review;
mod search;
mod wants;
mod world;

use houserules_engine::{Action, Game, Next, Rng, Told, observe};
use houserules_rules::{Rules, Subject};

use crate::Sight;
use crate::bot::judge_of;
use crate::hashed::Hashed;
use crate::judge::Judge;
use crate::level::Level;
use belief::Belief;
use effort::Effort;
use forget::Forgotten;
pub(crate) use history::{History, Moment, by_face};
pub use review::SeatCritic;
use search::{Sample, Search};

/// The work that one more world is worth, and the most that are drawn.
const WORK_FOR_A_WORLD: u64 = 250_000;
const MOST_WORLDS: u64 = 256;
/// Drawing worlds gets as much work as the search does, up to this.
const MOST_DRAWING: u64 = 300_000_000;

fn hides(rules: &Rules, is_it: fn(&Subject) -> bool) -> bool {
    rules.sides.iter().flat_map(|side| &side.hidden).any(|hidden| is_it(&hidden.subject))
}

fn hides_kinds(rules: &Rules) -> bool {
    hides(rules, |subject| matches!(subject, Subject::Kinds(_)))
}

fn hides_places(rules: &Rules) -> bool {
    hides(rules, |subject| matches!(subject, Subject::Pieces(_)))
}

fn most_worlds(work: u64) -> usize {
    (4 + work / WORK_FOR_A_WORLD).min(MOST_WORLDS) as usize
}

/// Worlds that are drawn from one kept world share its older guesses.
fn kept_worlds(level: Level) -> usize {
    (1 + (1 + level.work / 4_000_000).ilog2() as usize).min(3)
}

/// A world, and its actions from the start if it fits all of the history.
pub type Imagined = (Box<dyn Game>, Option<Vec<Action>>);

/// The worlds that a bot of this level would draw, to test how well they fit. None in a game without secrets.
pub fn imagine(sight: &Sight, level: u8, rng: &mut Rng) -> Vec<Imagined> {
    let (Some(history), blank, level) = (&sight.history, sight.game.as_ref(), Level::numbered(level)) else {
        return Vec::new();
    };
    let mut belief = Belief::new(blank, history, kept_worlds(level));
    belief.catch_up(history, &|| false);
    let effort = Effort::new(belief.rates(), level.work.min(MOST_DRAWING), &|| false);
    let worlds =
        belief.draw(blank, most_worlds(level.work), &mut belief.case(history, effort, Rng::new(rng.next_u64())));
    let whole =
        |world: world::World| (world.game, world.base.is_none().then(|| world.plan.into_iter().flatten().collect()));
    worlds.into_iter().map(whole).collect()
}

/// The mind of one seat. What it keeps between decisions changes none of them.
pub(crate) struct Guesser {
    level: Level,
    belief: Option<Belief>,
    judge: Option<Judge>,
}

impl Guesser {
    pub fn new(level: Level) -> Self {
        Self { level, belief: None, judge: None }
    }

    pub fn decide(&mut self, sight: &Sight, rng: &mut Rng, is_time_up: &dyn Fn() -> bool) -> Option<Action> {
        let history = sight.history.as_ref()?;
        let mut actions = history.now().offered.clone();
        rng.shuffle(&mut actions);
        let first = *actions.first()?;
        let thinks = actions.len() > 1 && !self.level.guesses(rng);
        let slip = self.level.slip;
        let search = thinks.then(|| self.search(sight, first, rng, is_time_up)).flatten();
        sight.legal(search.map_or(first, |search| Search { slip, ..search }.best(&actions).0))
    }

    /// `None` if there is nothing to go by, or if actions like this one are best left to chance.
    fn search<'a>(
        &'a mut self,
        sight: &Sight,
        example: Action,
        rng: &mut Rng,
        is_time_up: &'a dyn Fn() -> bool,
    ) -> Option<Search<'a>> {
        let (history, blank) = (sight.history.as_ref()?, sight.game.as_ref());
        let Next::Choose(me) = history.now().seen.next else { return None };
        let kept = self.belief.take().filter(|belief| belief.leads_to(history));
        let belief = self.belief.insert(kept.unwrap_or_else(|| Belief::new(blank, history, kept_worlds(self.level))));
        belief.catch_up(history, is_time_up).then_some(())?;

        let rates = belief.rates();
        let mut case = belief.case(history, Effort::new(rates, 0, is_time_up), Rng::new(rng.next_u64()));
        let mut present = belief.draw(blank, 0, &mut case).pop()?.game;
        let work = self.level.for_this_decision(present.as_ref()).work;
        if sets_out_in_secret(present.as_mut(), example) {
            return None;
        }
        case.effort.left = work.min(MOST_DRAWING);
        let most = most_worlds(work);
        let mut games: Vec<_> = belief.draw(blank, most, &mut case).into_iter().map(|world| world.game).collect();
        if let Some(forgotten) = Forgotten::of(self.level.recall, &case) {
            games = games.iter().cycle().take(most).map(|game| forgotten.blur(game.as_ref(), &mut case)).collect();
        }
        // Neighbours are alike, and the first rounds should not all be played in those.
        rng.shuffle(&mut games);
        let mut effort = Effort::new(rates, work, is_time_up);
        let samples = games.into_iter().map(|game| Sample::new(game, &mut case.effort)).collect();
        effort.left += case.effort.left / 2;
        let judge = self.judge.get_or_insert_with(|| judge_of(blank.rules()));
        Some(Search { samples, judge, me, effort, seed: rng.next_u64(), slip: 0, tree: Hashed::default() })
    }
}

/// Pieces that were always set out as the judge likes best would be no secret.
fn sets_out_in_secret(game: &mut dyn Game, action: Action) -> bool {
    let mut legal = Vec::new();
    if game.in_opening() && game.rules().cards.is_empty() {
        game.actions(&mut legal);
    }
    legal.contains(&action) && !matches!(observe(game, action, &[None])[0].told, Told::Whole(_))
}
