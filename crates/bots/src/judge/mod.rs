//! Says how well each player stands, in hundredths of the least piece.
//!
//! The rules decide which features a game has, and suggest a weight for each. Self-play may then change the weights.
//! A standing is the sum of a player's features times their weights, each weight lying between an early and a late one
//! by the stage of the game. The pieces of one kind that one player has are called a troop.

mod attacks;
mod battle;
mod board;
mod counts;
mod features;
mod finer;
mod lines;
mod network;
mod places;
mod race;
mod recall;
mod room;
mod royal;
mod soldiers;
mod tables;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

use houserules_engine::bits::Wide;
use houserules_engine::{Action, Game};
use houserules_rules::{PlayerId, Rules, Slot, limits};

use crate::study::{Material, Study, Traits, Wish};
pub(crate) use battle::Impression;
use features::{Eye, Features, Lens};
pub(crate) use network::{HIDDEN, LEAK, Network, Row};
pub(crate) use tables::Tables;
pub(crate) use weights::{Learned, OPENING, Term};
use weights::{Scales, Weights};

/// No lead is further from zero.
pub(crate) const MOST: i32 = 20_000;
/// The lead that makes the odds of winning e times as high.
pub(crate) const ODDS_STEP: f64 = 200.0;

pub(crate) type Standings = [i32; limits::PLAYERS];
/// For each player, the points that they can expect, from 0 to 1.
pub(crate) type Prospects = [f64; limits::PLAYERS];

/// The features of one game, and what else the search needs to know of its rules.
pub(crate) struct Model {
    lens: Arc<dyn Lens>,
    pub tables: Tables,
    pub traits: Traits,
    /// One bit for each sort of aim that a player has, and for the opposite of each.
    pub aims: u32,
    pub players: usize,
    /// Whether the derived weights say anything about who is ahead.
    pub is_guided: bool,
    pub material: Material,
    /// The kinds that somebody must keep, one bit for each.
    pub royal_kinds: u32,
    /// The counters that the endings ask the first player about.
    pub wished_counters: Vec<Slot>,
    has_captures: bool,
    has_checks: bool,
    /// Whether a check can come out of nowhere, or counts for itself.
    has_sharp_checks: bool,
    has_counted_checks: bool,
    cost: u64,
}

impl Model {
    pub fn new(rules: &Rules) -> Arc<Self> {
        let (study, mut tables) = (Study::of(rules), Tables::default());
        let lens: Arc<dyn Lens> = match rules.board.places.len() {
            ..=64 => Arc::new(Features::<u64>::new(&study, &mut tables)),
            65..=128 => Arc::new(Features::<u128>::new(&study, &mut tables)),
            _ => Arc::new(Features::<Wide>::new(&study, &mut tables)),
        };
        let (army, wishes) = (&study.army, &study.wishes);
        let aims = wishes.iter().fold(1 << army.material as u32, |aims, wish| aims | wish.bit() << 3);
        let has_checks = rules.player_ids().any(|player| !rules.check_rules(player).is_empty());
        let drops = |troop: &crate::study::Troop| rules.board.areas.iter().any(|area| troop.is_in_play(rules, area));
        let has_counted_checks = has_checks && study.check_counts.iter().any(Option::is_some);
        Arc::new(Self {
            tables,
            traits: study.traits,
            aims,
            players: rules.players.len(),
            is_guided: lens.is_guided(&study),
            material: army.material,
            royal_kinds: army
                .troops
                .iter()
                .fold(0, |kinds, troop| kinds | u32::from(troop.is_royal) << troop.piece.kind.0),
            wished_counters: wishes.iter().filter(|wish| wish.player.0 == 0).filter_map(Wish::counter).collect(),
            has_captures: army.material != Material::Idle && army.has_captures && !army.troops.is_empty(),
            has_checks,
            has_sharp_checks: has_counted_checks || has_checks && army.troops.iter().any(drops),
            has_counted_checks,
            cost: lens.cost(&study),
            lens,
        })
    }
}

pub(crate) struct Judge {
    pub traits: Traits,
    pub model: Arc<Model>,
    weights: Arc<Weights>,
    is_guided: bool,
    eye: Box<dyn Eye>,
    terms: Vec<Term>,
}

impl Clone for Judge {
    fn clone(&self) -> Self {
        let (model, weights) = (self.model.clone(), self.weights.clone());
        Self { eye: model.lens.clone().eye(), model, weights, terms: Vec::new(), ..*self }
    }
}

impl Judge {
    /// With all that has been learned of the game, or of the nearest one that it extends.
    pub fn new(rules: &Rules) -> Self {
        let model = Model::new(rules);
        Self::with(&model, crate::learn::inherited(rules, &model).as_ref().map(|(_, learned)| learned))
    }

    pub fn with(model: &Arc<Model>, learned: Option<&Learned>) -> Self {
        Self {
            traits: model.traits,
            weights: Arc::new(Weights::new(&model.tables, learned)),
            is_guided: model.is_guided || learned.is_some(),
            eye: model.lens.clone().eye(),
            model: model.clone(),
            terms: Vec::new(),
        }
    }

    /// False if the endings gave nothing to go by, and nothing has been learned. All standings are then 0.
    pub fn is_guided(&self) -> bool {
        self.is_guided
    }

    pub fn has_network(&self) -> bool {
        self.weights.network.is_some()
    }

    pub fn standings(&mut self, game: &dyn Game) -> Standings {
        let mut standings = Standings::default();
        if !self.is_guided {
            return standings;
        }
        let (mut sums, stage) = if let Some(network) = &self.weights.network {
            let stage = self.eye.list(game, &self.weights, &self.model.tables, &mut self.terms);
            let (mover, mut scales) = (
                game.mover(),
                Scales { weights: &self.weights.features, sums: Default::default(), players: self.model.players },
            );
            for term in &self.terms {
                tables::Sink::add(&mut scales, term.owner.into(), term.feature as usize, term.value.into());
            }
            let lead = network.log_odds(&network.units(&self.terms, mover.0)) * ODDS_STEP as f32;
            standings[mover.index()] = (lead as i32).clamp(-MOST, MOST);
            (scales.sums, stage)
        } else {
            self.eye.weigh(game, &self.weights)
        };
        // Between two, only the difference is kept up exactly.
        if self.model.players == 2 {
            let second = std::mem::take(&mut sums[1]);
            sums[0].add(second, -1);
        }
        (0..self.model.players).for_each(|player| standings[player] += sums[player].at(stage));
        standings
    }

    /// How far one of two players is ahead.
    pub fn lead(&mut self, game: &dyn Game, player: PlayerId) -> i32 {
        let standings = self.standings(game);
        (standings[player.index()] - standings[1 - player.index()]).clamp(-MOST, MOST)
    }

    /// Each player's chance to win. Alone, a player plays against a standing of 0.
    pub fn prospects(&mut self, game: &dyn Game) -> Prospects {
        let leads = self.standings(game).map(|standing| f64::from(standing) / ODDS_STEP);
        shares(&leads[..self.model.players.max(2)])
    }

    /// Replaces `terms` with the features of a position, and gives the stage of the game.
    pub fn list(&mut self, game: &dyn Game, terms: &mut Vec<Term>) -> i32 {
        self.eye.list(game, &self.weights, &self.model.tables, terms)
    }

    /// Whether some move captures, and that matters.
    pub fn has_captures(&self) -> bool {
        self.is_guided && self.model.has_captures
    }

    /// Whether pieces are worth having, and nobody is made to capture.
    pub fn has_free_captures(&self) -> bool {
        self.has_captures() && self.model.material == Material::Good && !self.traits.compels
    }

    /// Whether, besides, a capture gains just what it takes.
    pub fn has_plain_captures(&self) -> bool {
        self.has_free_captures() && !self.traits.has_side_effects
    }

    /// Where the game has captures, the position must be the one last judged.
    pub fn may_be_in_check(&self, player: PlayerId) -> bool {
        self.model.has_checks && (!self.has_plain_captures() || self.eye.may_be_in_check(player))
    }

    /// In the position last judged: whether the player has a piece that is neither royal nor bound to go forward.
    pub fn has_officers(&self, player: PlayerId) -> bool {
        self.eye.has_officers(player)
    }

    pub fn has_counted_checks(&self) -> bool {
        self.model.has_counted_checks
    }

    /// In the position last judged: no less than what a capture or a promotion gains, unless that seems to lose more.
    pub fn best_gain(&self, player: PlayerId) -> Option<i32> {
        self.eye.best_gain(player)
    }

    pub fn has_sharp_checks(&self) -> bool {
        self.model.has_sharp_checks
    }

    /// Replaces `seen` with what each action seems to do in the position last judged.
    pub fn foresee(&self, me: PlayerId, actions: &[Action], seen: &mut Vec<Impression>) {
        self.eye.foresee(me, actions, seen);
    }

    /// Roughly the nanoseconds that judging a position takes.
    pub fn cost(&self) -> u64 {
        match self.weights.network {
            _ if !self.is_guided => 0,
            Some(_) => 2 * self.model.cost,
            None => self.model.cost,
        }
    }
}

/// Turns the logarithms of the players' odds into chances that add up to 1.
pub(crate) fn shares(log_odds: &[f64]) -> Prospects {
    let (best, mut shares) = (log_odds.iter().copied().fold(f64::MIN, f64::max), Prospects::default());
    shares.iter_mut().zip(log_odds).for_each(|(share, log_odds)| *share = decay(best - log_odds));
    let sum: f64 = shares.iter().sum();
    shares.map(|share| share / sum)
}

/// About e to the power of minus `x`, since `exp` differs between platforms. Far out it falls more slowly, so that a
/// lead that is already decisive still gains by growing.
fn decay(x: f64) -> f64 {
    let x = if x > 8.0 { 16.0 - 64.0 / x } else { x } / 16.0;
    1.0 / (0..4).fold(1.0 + x * (1.0 + x * (0.5 + x / 6.0)), |power, _| power * power)
}

/// The chance to win of one of two players who is so far ahead.
pub(crate) fn chance_of(lead: i32) -> f64 {
    shares(&[f64::from(lead) / ODDS_STEP, 0.0])[0]
}
