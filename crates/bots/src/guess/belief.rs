//! A few worlds that are kept in step with a history, and the many that are drawn from them for a decision.
//!
//! The kept ones depend on the history alone, so keeping them only saves time: a bot that comes fresh to a saved game
//! decides as one that sat through it.

use std::sync::Arc;

use houserules_engine::{Game, Next, Rng};
use houserules_rules::{Places, limits};

use super::conform::{conformed, first_world};
use super::effort::{Effort, Rates};
use super::history::{History, Moment};
use super::wants::{self, Wants};
use super::world::{Case, Miss, Revision, World, resembles};
use super::{cards, hides_kinds, kinds};

/// The work that each moment adds to what may be spent on fitting, and the most that can be saved up.
const INCOME: u64 = 4_000_000;
const SAVINGS: u64 = 200_000_000;
/// The savings that are touched only while no world fits.
const RESERVE: u64 = SAVINGS / 10 * 9;
/// The most that is then spent on each of the others.
const SPARE: u64 = 1_000_000;
/// For so many moments, mending goes on of a whole game that had to be given up.
const LONGEST_LAG: usize = 48;
/// The most revisions that are tried for one moment, and the most where there is little hope.
const MENDINGS: usize = 160;
const FEW_MENDINGS: usize = 12;
/// A swap may break something earlier, which another swap mends. So many are followed before going back.
const DETOUR: usize = 4;
/// A world with more steps is cut loose from them, which bounds the time and the memory that each takes.
const LONGEST: usize = 512;
const FEW_WORLDS: usize = 12;
/// The most guesses that one revision stirs.
const WIDEST: usize = 64;
/// For so many moments after a start from a position, a wholly new guess at that position may well fit.
const AFRESH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Cards,
    Kinds,
    Actions,
}

impl Way {
    fn all(world: &World, case: &Case) -> Vec<Self> {
        let has_counters =
            case.moment(world.first()).seen.view.unseen.as_ref().is_some_and(|it| !it.counters.is_empty());
        let has_guesses = world.steps.iter().any(|step| step.is_guess) || world.base.is_some() && has_counters;
        let ways = [(Self::Cards, !case.rules.cards.is_empty()), (Self::Kinds, hides_kinds(&case.rules))];
        ways.into_iter().chain([(Self::Actions, has_guesses)]).filter(|way| way.1).map(|way| way.0).collect()
    }

    fn mending(self, world: &World, miss: &Miss, case: &mut Case) -> Revision {
        match self {
            Self::Cards => cards::mending(world, miss, case),
            Self::Kinds => kinds::mending(world, case),
            Self::Actions => wants::mending(world, miss, case),
        }
    }

    fn stirring(self, world: &World, size: usize, case: &mut Case) -> Revision {
        match self {
            Self::Cards => cards::stirring(world, size, case),
            Self::Kinds => kinds::stirring(world, size, case),
            Self::Actions => wants::stirring(world, size, case),
        }
    }
}

/// Revises a world until it reaches the present. False if that takes too long, and it then stays a moment short.
fn mend(world: &mut World, mut miss: Box<Miss>, tries: usize, case: &mut Case) -> bool {
    let (ways, mut detour, mut strayed) = (Way::all(world, case), None::<(World, Box<Miss>)>, 0);
    for turn in 0..tries {
        // The first way is the one that the game's secrets call for most.
        let way = if turn % 4 < 3 { ways.first().copied() } else { case.pick(&ways) };
        let Some(way) = way.filter(|_| !case.effort.is_spent()) else { break };
        let (from, its_miss) = detour.as_ref().map_or((&*world, &miss), |(world, miss)| (world, miss));
        let revised = from.revised(way.mending(from, its_miss, case), case);
        strayed = if detour.take().is_some() { strayed + 1 } else { 0 };
        match revised {
            Some((revised, None)) => {
                *world = revised;
                return true;
            }
            Some((revised, Some(again))) if revised.reach() == world.reach() => (*world, miss) = (revised, again),
            Some((revised, Some(again))) if way != Way::Actions && strayed < DETOUR => detour = Some((revised, again)),
            _ => {}
        }
    }
    false
}

fn fit(world: &mut World, tries: usize, case: &mut Case) -> bool {
    world.follow(&Wants::default(), case).err().is_none_or(|miss| mend(world, miss, tries, case))
}

/// Gives up on how the position came about, and if that is not enough on the position.
fn force(world: &World, case: &mut Case) -> Option<World> {
    let mut game = world.game.fork();
    if world.reach() + 1 == case.now {
        case.effort.left = case.effort.left.max(INCOME);
        if let Some(mut rebased) = world.rebased(case)
            && fit(&mut rebased, 4 * FEW_MENDINGS, case)
        {
            return Some(rebased);
        }
        let (told, legal) = (case.moment(case.now).seen.told, case.effort.actions(game.as_mut()));
        let alike: Vec<_> = legal.iter().copied().filter(|&action| resembles(&case.rules, told, action)).collect();
        if let Some(action) = case.pick(&alike) {
            case.effort.apply(game.as_mut(), action);
            if game.fault().is_some() || matches!(game.next(), Next::Over(_)) {
                game.undo();
            }
        }
    }
    conformed(game.as_ref(), world.known(case), case.now, case)
}

pub(super) struct Belief {
    rates: Rates,
    /// Those that it has been through.
    moments: Vec<Arc<Moment>>,
    /// For each of them, what had come to light by then.
    noticed: Vec<[Places; limits::PLAYERS]>,
    /// One that is lost stays behind until it can be conformed.
    worlds: Vec<World>,
    savings: u64,
    /// The last whole game, after all the kept worlds were cut loose from theirs.
    straggler: Option<World>,
}

impl Belief {
    pub fn new(blank: &dyn Game, history: &History, worlds: usize) -> Self {
        let (rates, noticed) = (Rates::of(blank.rules()), [Places::NONE; limits::PLAYERS]);
        let (effort, rng) = (Effort::new(rates, SAVINGS, &|| false), Rng::new(0));
        let mut case = Case { rules: blank.rules().clone(), history, now: 0, noticed: &noticed, effort, rng };
        let worlds = (0..worlds).map(|_| first_world(blank, &mut case)).collect();
        Self {
            rates,
            moments: history.moments[..1].to_vec(),
            noticed: vec![noticed],
            worlds,
            savings: SAVINGS,
            straggler: None,
        }
    }

    pub fn rates(&self) -> Rates {
        self.rates
    }

    pub fn leads_to(&self, history: &History) -> bool {
        history.moments.starts_with(&self.moments)
    }

    /// Goes through the moments that are new. False if the time is up before that.
    pub fn catch_up(&mut self, history: &History, is_time_up: &dyn Fn() -> bool) -> bool {
        while self.moments.len() < history.moments.len() && !is_time_up() {
            self.advance(history);
        }
        self.moments.len() == history.moments.len()
    }

    fn advance(&mut self, history: &History) {
        let (now, game) = (self.moments.len(), &self.worlds[0].game);
        let rules = game.rules().clone();
        let mut noticed = self.noticed[now - 1];
        wants::notice(&mut noticed, &history.moments[now - 1], &history.moments[now], game.in_opening());
        self.moments.push(history.moments[now].clone());
        self.noticed.push(noticed);
        let (effort, rng) = (Effort::new(self.rates, 0, &|| false), Rng::new(now as u64));
        let mut case = Case { rules, history, now, noticed: &self.noticed[now], effort, rng };
        self.savings = SAVINGS.min(self.savings + INCOME);
        let mut misses = Vec::new();
        for (index, world) in self.worlds.iter_mut().enumerate().filter(|(_, world)| world.reach() + 1 == now) {
            misses.extend(world.follow(&Wants::default(), &mut case).err().map(|miss| (index, miss)));
        }
        for (index, miss) in misses {
            let has_fit = self.worlds.iter().any(|world| world.reach() == now);
            let allowed = if has_fit { self.savings.saturating_sub(RESERVE).min(SPARE) } else { self.savings };
            // Where unseen pieces roam, a fit may lie far back, and a bent position is nearly as good.
            let tries = if wants::has_roamers(&self.worlds[index]) { FEW_MENDINGS } else { MENDINGS };
            case.effort.left = allowed;
            mend(&mut self.worlds[index], miss, tries, &mut case);
            self.savings -= allowed - case.effort.left;
        }
        let fitting = self.worlds.iter().filter(|world| world.reach() == now).min_by_key(|world| world.first());
        let stand_in = fitting.filter(|_| self.worlds.iter().any(|world| world.reach() < now)).cloned();
        if self.worlds.iter().all(|world| world.reach() < now) && self.straggler.is_none() {
            self.straggler =
                self.worlds.iter().find(|world| world.base.is_none() && !wants::has_roamers(world)).cloned();
        }
        for world in self.worlds.iter_mut().filter(|world| world.reach() < now) {
            stand_in.clone().or_else(|| force(world, &mut case)).into_iter().for_each(|found| *world = found);
        }
        for world in self.worlds.iter_mut().filter(|world| world.steps.len() > LONGEST) {
            world.rebased(&mut case).into_iter().for_each(|short| *world = short);
        }
        let Some(mut straggler) = self.straggler.take().filter(|world| world.reach() + LONGEST_LAG > now) else {
            return;
        };
        case.effort.left = self.savings / 2;
        self.savings -= case.effort.left;
        while straggler.reach() < now {
            (case.now, case.noticed) = (straggler.reach() + 1, &self.noticed[straggler.reach() + 1]);
            if !fit(&mut straggler, MENDINGS, &mut case) {
                break;
            }
        }
        self.savings += case.effort.left;
        if straggler.reach() == now {
            self.worlds.fill(straggler);
        } else {
            self.straggler = Some(straggler);
        }
    }

    pub fn case<'a>(&'a self, history: &'a History, effort: Effort<'a>, rng: Rng) -> Case<'a> {
        let rules = self.worlds[0].game.rules().clone();
        let now = self.moments.len() - 1;
        Case { rules, history, now, noticed: &self.noticed[now], effort, rng }
    }

    /// Up to so many worlds at the present moment, each a few changes away from an earlier one. There may be none.
    pub fn draw(&self, blank: &dyn Game, most: usize, case: &mut Case) -> Vec<World> {
        let kept = self.worlds.iter().filter(|world| world.reach() == case.now);
        let has_exact = kept.clone().any(World::is_exact);
        let mut drawn: Vec<World> = kept.filter(|world| world.is_exact() == has_exact).cloned().collect();
        let (mut heads, mut sizes): (Vec<usize>, _) = ((0..drawn.len()).collect(), [WIDEST; 3]);
        let (late, mut is_cut_loose) = (case.effort.left / 2, false);
        let mut overdraft = Some(case.effort.left);
        for turn in 0..4 * most {
            // A search can make nothing of very few worlds, so they may take twice the work.
            if case.effort.left == 0 && drawn.len() < FEW_WORLDS.min(most / 2) {
                case.effort.left = overdraft.take().unwrap_or(0);
            }
            if heads.is_empty() || drawn.len() >= most || case.effort.is_spent() {
                break;
            }
            let ways = Way::all(&drawn[heads[0]], case);
            // Where the game is too long to play again and again, more worlds are worth more than a perfect fit.
            if !is_cut_loose
                && case.effort.left < late
                && drawn.len() < FEW_WORLDS.min(most / 2)
                && ways.first() != Some(&Way::Actions)
            {
                is_cut_loose = true;
                for &head in &heads {
                    drawn[head].rebased(case).into_iter().for_each(|world| drawn[head] = world);
                }
            }
            let chain = turn % heads.len();
            let (head, way) = (&drawn[heads[chain]], case.pick(&ways));
            let world = match way {
                _ if head.base.is_some() && case.now < AFRESH && (way.is_none() || case.one_in(2)) => {
                    let mut world = first_world(blank, case);
                    world.follow(&Wants::default(), case).ok().map(|()| world).filter(|it| it.is_exact() == has_exact)
                }
                Some(way) => {
                    let size = &mut sizes[way as usize];
                    let revised = head.revised(way.stirring(head, *size, case), case);
                    let world = revised.filter(|(_, miss)| miss.is_none()).map(|(world, _)| world);
                    *size = if world.is_some() { WIDEST.min(*size + *size / 2 + 1) } else { 1.max(*size / 3) };
                    world
                }
                None => break,
            };
            if let Some(world) = world {
                heads[chain] = drawn.len();
                drawn.push(world);
            }
        }
        drawn
    }
}
